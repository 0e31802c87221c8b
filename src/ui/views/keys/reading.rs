//! How a file is read: its encoding, its first rows, and its layout.

use crate::analysis::key_file::{Format, Layout, Preview};
use crate::kafka::Worded;
use crate::ui::components::{Button, Checkbox, Form, Options, Scroller, Select, TextField};
use crate::ui::state::key_file::{ENCODINGS, KeysAction};
use crate::ui::state::{Action, use_dispatch};
use crate::words::{self, Text, tr};
use std::rc::Rc;
use yew::prelude::*;

const SEPARATORS: [(&str, &str); 6] =
    [(",", "comma"), (";", "semicolon"), ("\t", "tab"), ("|", "bar"), (":", "colon"), (" ", "space")];
const MOST_SKIPPED: usize = 1000;

#[derive(Properties, PartialEq)]
pub struct ReadingProps {
    pub name: String,
    pub encoding: String,
    pub error: Option<Text>,
    pub preview: Option<Rc<Preview>>,
}

#[component]
pub fn Reading(ReadingProps { name, encoding, error, preview }: &ReadingProps) -> Html {
    let onchange = use_dispatch().with(|encoding| Action::Keys(KeysAction::Decode(encoding)));
    html! {
        <section class="panel stack">
            <h3>{ name }</h3>
            <Select label={tr!("encoding")} options={Options::plain(ENCODINGS)} value={encoding.clone()} {onchange} />
            if let Some(error) = error { <p class="bad note" role="alert">{ error }</p> }
            if let Some(preview) = preview {
                if let Some(doubt) = &preview.doubt {
                    <div class="warn note stack" role="alert">
                        <p>{ doubt.text() }</p>
                        <Button class="primary" action={Action::Keys(KeysAction::Arrange(preview.layout.clone()))}>
                            { tr!("confirm-layout") }
                        </Button>
                    </div>
                }
                { first_rows(preview) }
                <LayoutForm
                    layout={preview.layout.clone()}
                    columns={columns(preview)}
                />
            }
        </section>
    }
}

fn columns(preview: &Preview) -> usize {
    preview.rows.iter().map(Vec::len).max().unwrap_or(1)
}

fn first_rows(preview: &Preview) -> Html {
    let layout = &preview.layout;
    let heading = |column: usize| match column {
        _ if column == layout.key_column => tr!("key"),
        _ if Some(column) == layout.count_column => tr!("head-records"),
        _ => tr!("column", number = column + 1),
    };
    let row = |(index, cells): (usize, &Vec<String>)| {
        let tag = |column| {
            if index < layout.skip {
                "s"
            } else if column == layout.key_column {
                "mark"
            } else {
                "span"
            }
        };
        html! {
            <tr>
                { for cells.iter().enumerate().map(|(column, text)| html! { <td><@{tag(column)}>{ text }</@></td> }) }
            </tr>
        }
    };
    html! {
        <Scroller class="preview" label={tr!("preview-title")}>
            <table>
                <thead>
                    <tr>{ for (0..columns(preview)).map(|column| html! { <th>{ heading(column) }</th> }) }</tr>
                </thead>
                <tbody>{ for preview.rows.iter().enumerate().map(row) }</tbody>
            </table>
        </Scroller>
    }
}

#[derive(Properties, PartialEq)]
struct LayoutFormProps {
    layout: Layout,
    columns: usize,
}

#[component]
fn LayoutForm(LayoutFormProps { layout, columns }: &LayoutFormProps) -> Html {
    let dispatch = use_dispatch();
    let arrange = |change: fn(Layout, String) -> Result<Layout, Text>| {
        let layout = layout.clone();
        dispatch.checked(move |text| Ok(Action::Keys(KeysAction::Arrange(change(layout.clone(), text)?))))
    };
    let skip = arrange(|layout, text| {
        let skip =
            text.trim().parse().ok().filter(|&rows| rows <= MOST_SKIPPED).ok_or_else(|| tr!("error-number", text))?;
        Ok(Layout { skip, ..layout })
    });
    let toggled = Layout { null_marker: layout.null_marker.is_none().then(|| "null".into()), ..layout.clone() };
    let numbered = || (0..*columns).map(|column| (column.to_string(), tr!("column", number = column + 1)));
    let separators: Options =
        SEPARATORS.iter().map(|&(text, name)| (text.into(), words::named("separator", name))).collect();
    html! {
        <Form class="pair">
            <Select
                label={tr!("layout")}
                options={Options::named("format", Format::NAMES)}
                value={layout.format.name()}
                onchange={arrange(|_, name| Ok(Layout::of(name.parse().unwrap_or_default())))}
            />
            <TextField label={tr!("skip-rows")} numeric=true value={layout.skip.to_string()} onchange={skip} />
            if matches!(layout.format, Format::Table | Format::Console) {
                <Select
                    label={tr!("separator")}
                    options={separators}
                    value={layout.separator.clone()}
                    onchange={arrange(|layout, separator| Ok(Layout { separator, ..layout }))}
                />
                <Select
                    label={tr!("key-column")}
                    options={numbered().collect::<Options>()}
                    value={layout.key_column.to_string()}
                    onchange={arrange(|layout, column| Ok(Layout { key_column: column.parse().unwrap_or(0), ..layout }))}
                />
                <Select
                    label={tr!("count-column")}
                    options={[(String::new(), tr!("one-record-each"))].into_iter().chain(numbered()).collect::<Options>()}
                    value={layout.count_column.map(|column| column.to_string()).unwrap_or_default()}
                    onchange={arrange(|layout, column| Ok(Layout { count_column: column.parse().ok(), ..layout }))}
                />
            }
            <Checkbox
                label={tr!("has-nulls")}
                checked={layout.null_marker.is_some()}
                onchange={dispatch.on(Action::Keys(KeysAction::Arrange(toggled)))}
            />
            if let Some(value) = layout.null_marker.clone() {
                <TextField
                    label={tr!("null-marker")}
                    {value}
                    onchange={arrange(|layout, text| Ok(Layout { null_marker: Some(text), ..layout }))}
                />
            }
        </Form>
    }
}
