//! A file's first rows, in which the key is clicked, and the form for the rest of its layout.

use crate::analysis::key_file::{Answers, Format, Preview};
use crate::ui::components::{Button, Checkbox, Form, Options, Scroller, Select, TextField, whole_number};
use crate::ui::state::key_file::{ENCODINGS, KeysAction};
use crate::ui::state::{Action, use_dispatch};
use crate::words::{self, tr};
use yew::prelude::*;

const SEPARATORS: [(&str, &str); 6] =
    [(",", "comma"), (";", "semicolon"), ("\t", "tab"), ("|", "bar"), (":", "colon"), (" ", "space")];

pub fn answer(place: usize, answers: Answers) -> Action {
    Action::Keys(KeysAction::Answer(place, answers))
}

#[derive(Properties, PartialEq)]
pub struct FirstRowsProps {
    pub place: usize,
    pub preview: Preview,
}

#[component]
pub fn FirstRows(&FirstRowsProps { place, ref preview }: &FirstRowsProps) -> Html {
    let (dispatch, layout) = (use_dispatch(), &preview.layout);
    let heading = |column: usize| {
        let name = preview.heading.get(column).map(|name| name.trim()).filter(|name| !name.is_empty());
        let name = name.map_or_else(|| tr!("column", number = column + 1), Into::into);
        let (action, pressed) = (answer(place, preview.choosing(column)), layout.key == Some(column));
        html! { <th><Button class="small" {action} {pressed} label={tr!("key-is-in", name)}>{ name }</Button></th> }
    };
    // The headings do the same for the keyboard.
    let cell = |(column, text): (usize, &String)| {
        let (tag, onclick) = (
            if layout.key == Some(column) { "mark" } else { "span" },
            dispatch.on(answer(place, preview.choosing(column))),
        );
        html! { <td {onclick}><@{tag}>{ text.replace(char::is_control, "·") }</@></td> }
    };
    html! {
        <Scroller class="preview" label={tr!("preview-title")}>
            <table>
                <thead><tr>{ for (0..preview.columns()).map(heading) }</tr></thead>
                <tbody>
                    { for preview.rows.iter().map(|row| html! { <tr>{ for row.iter().enumerate().map(cell) }</tr> }) }
                </tbody>
            </table>
        </Scroller>
    }
}

#[derive(Properties, PartialEq)]
pub struct LayoutFormProps {
    pub place: usize,
    pub encoding: String,
    pub preview: Option<Preview>,
}

#[component]
pub fn LayoutForm(&LayoutFormProps { place, ref encoding, ref preview }: &LayoutFormProps) -> Html {
    let dispatch = use_dispatch();
    let say = |change: fn(String) -> Answers| dispatch.with(move |text| answer(place, change(text)));
    let skip = dispatch.checked(move |text: String| {
        Ok(answer(place, Answers { skip: Some(whole_number(tr!("skip-rows"), &text)? as usize), ..Answers::default() }))
    });
    let separators: Options =
        SEPARATORS.iter().map(|&(text, name)| (text.into(), words::named("separator", name))).collect();
    let columns: Options = (0..=preview.as_ref().map_or(0, Preview::columns))
        .map(|number| (number.to_string(), if number == 0 { tr!("none") } else { tr!("column", number) }))
        .collect();
    let number = |column: Option<usize>| column.map_or(0, |column| column + 1).to_string();
    html! {
        <Form class="question">
            <Select
                label={tr!("encoding")}
                options={Options::plain(ENCODINGS)}
                value={encoding.clone()}
                onchange={dispatch.with(move |encoding| Action::Keys(KeysAction::Decode(place, encoding)))}
            />
            <Select
                label={tr!("layout")}
                options={Options::named("format", Format::NAMES)}
                value={preview.as_ref().map_or("", |preview| preview.layout.format.name())}
                onchange={say(|name| Answers::format(name.parse().unwrap_or_default()))}
            />
            if let Some(Preview { layout, .. }) = preview {
                if matches!(layout.format, Format::Table | Format::Console) {
                    <Select
                        label={tr!("separator")}
                        options={separators}
                        value={layout.separator.clone()}
                        onchange={say(|separator| Answers { separator: Some(separator), ..Answers::default() })}
                    />
                }
                if matches!(layout.format, Format::Console | Format::Lines) {
                    <TextField
                        label={tr!("own-separator")}
                        value=""
                        onchange={say(|text| Answers { separator: Some(text).filter(|text| !text.is_empty()), ..Answers::format(Format::Console) })}
                    />
                }
                <TextField label={tr!("skip-rows")} numeric=true value={layout.skip.to_string()} onchange={skip} />
                if columns.0.len() > 2 {
                    <Select
                        label={tr!("count-column")}
                        options={columns.clone()}
                        value={number(layout.count)}
                        onchange={say(|column| Answers { count_column: column.parse().ok(), ..Answers::default() })}
                    />
                    <Select
                        label={tr!("partition-column")}
                        options={columns}
                        value={number(layout.partition)}
                        onchange={say(|column| Answers { partition_column: column.parse().ok(), ..Answers::default() })}
                    />
                }
                if layout.format != Format::Json {
                    <Checkbox
                        label={tr!("first-is-heading")}
                        checked={layout.heading}
                        onchange={dispatch.with(move |on| answer(place, Answers { heading: Some(on), ..Answers::default() }))}
                    />
                }
            }
        </Form>
    }
}
