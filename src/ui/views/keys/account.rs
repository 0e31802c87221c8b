//! What became of one file: an account of its lines, or the question or the fault that stopped the reading.

use super::layout::{FirstRows, LayoutForm, answer};
use crate::analysis::diagnosis::Pastes;
use crate::analysis::key_file::{
    Account, Answers, Doubt, Format, Layout, Marker, Preview, Quirk, Reading, Skip, Skipped, TopicOffsets,
};
use crate::analysis::{KeysError, Skew};
use crate::explain::charts::Bars;
use crate::explain::marks::KEY_COLOURS;
use crate::kafka::Worded;
use crate::ui::browser::files;
use crate::ui::components::{BarChart, Button, Fold, hint};
use crate::ui::state::key_file::File;
use crate::ui::state::{Action, View, use_dispatch, use_select};
use crate::words::{self, Text, tr};
use yew::prelude::*;

const TOPICS_SHOWN: usize = 12;

#[derive(Properties, PartialEq)]
pub struct FileAccountProps {
    pub place: usize,
    pub file: File,
    pub reading: Reading,
}

#[component]
pub fn FileAccount(&FileAccountProps { place, ref file, ref reading }: &FileAccountProps) -> Html {
    let preview = reading.preview.as_ref();
    let rows = preview.map(|preview| html! { <FirstRows {place} preview={preview.clone()} /> });
    let form =
        html! { <LayoutForm {place} encoding={file.source.encoding.clone()} preview={reading.preview.clone()} /> };
    let folded = |content: Html| html! { <Fold summary={tr!("change-reading")}>{ content }</Fold> };
    let (summary, body) = match (&reading.outcome, preview) {
        (Ok(account), Some(Preview { layout, .. })) => {
            let format = words::named("read-as", layout.format.name());
            let summary =
                tr!("account", lines = tr!("account-lines", count = account.lines), count = account.records, format);
            (
                summary,
                html! {
                    <>
                        { items(place, account, layout, &file.source.answers) }
                        { folded(html! { <>{ rows }{ form }</> }) }
                    </>
                },
            )
        }
        (Err(KeysError::Unsure { doubt }), Some(preview)) => {
            (Text::default(), html! { <>{ question(place, doubt, preview, rows) }{ folded(form) }</> })
        }
        (Err(KeysError::Describe), _) => (Text::default(), html! { <ToYourGroup blob={file.blob.clone()} /> }),
        (Err(KeysError::Offsets { topics }), _) => (tr!("read-as-offsets"), offsets(place, topics)),
        (outcome, _) => {
            let why = outcome.as_ref().err().map(Worded::text).unwrap_or_default();
            (Text::default(), html! { <>{ super::alert(&why) }{ rows }{ form }</> })
        }
    };
    html! {
        <section class="panel stack account">
            <header><h3>{ &file.name }</h3><p>{ summary }</p></header>
            { body }
        </section>
    }
}

#[derive(Properties, PartialEq)]
struct ToYourGroupProps {
    blob: web_sys::Blob,
}

#[component]
fn ToYourGroup(ToYourGroupProps { blob }: &ToYourGroupProps) -> Html {
    let (dispatch, blob, pastes) = (use_dispatch(), blob.clone(), use_select(|state| state.pastes.clone()));
    let onclick = move |_| {
        let (blob, sender, mut pastes) = (blob.clone(), dispatch.clone(), Pastes::clone(&pastes));
        dispatch.attempt(Box::pin(async move {
            let place = if pastes.first.trim().is_empty() { &mut pastes.first } else { &mut pastes.second };
            *place = files::paste_of(blob).await?;
            sender.send(Action::Paste(pastes.into()));
            sender.send(Action::Show(View::Group));
            Ok(())
        }));
    };
    html! {
        <div class="asking stack">
            <p role="alert">{ KeysError::Describe.text() }</p>
            <div class="row"><button type="button" class="primary" {onclick}>{ tr!("to-your-group") }</button></div>
        </div>
    }
}

fn link(place: usize, label: Text, answers: Answers) -> Html {
    html! { <>{ " " }<Button class="link" action={answer(place, answers)}>{ label }</Button></> }
}

fn question(place: usize, doubt: &Doubt, preview: &Preview, rows: Option<Html>) -> Html {
    let is_of_column = matches!(doubt, Doubt::WhichColumn | Doubt::OnlyValues);
    // A column is chosen in the table itself.
    let options = doubt.options(preview).into_iter().filter(|(_, answers)| answers.key_column.is_none());
    let button = |(name, answers): (String, Answers)| {
        html! { <Button action={answer(place, answers)}>{ words::named("answer", &name) }</Button> }
    };
    html! {
        <div class="asking stack">
            <p role="alert">{ doubt.text() }</p>
            if is_of_column { { rows.clone() } }
            <div class="row">{ for options.map(button) }</div>
            if !is_of_column { { rows } }
        </div>
    }
}

/// Each with the one click that changes it.
fn items(place: usize, account: &Account, layout: &Layout, given: &Answers) -> Html {
    let skipped = |Skipped { why, lines, first, text }: &Skipped| {
        let undo = match why {
            Skip::Title | Skip::Heading if layout.format == Format::Json => None,
            Skip::Title => Some(Answers { skip: Some(0), ..Answers::default() }),
            Skip::Heading => Some(Answers { heading: Some(false), ..Answers::default() }),
            Skip::Total => Some(Answers::quirk(Quirk::Totals, false)),
            Skip::Empty if matches!(layout.format, Format::Lines | Format::Table) && layout.count.is_none() => {
                Some(Answers::quirk(Quirk::EmptyLines, true))
            }
            Skip::Prompt | Skip::Notice | Skip::Log | Skip::Footer => Some(Answers::quirk(Quirk::Chatter, false)),
            Skip::Empty | Skip::Rule | Skip::Rest => None,
        };
        html! {
            <li>
                { tr!("lines-skipped", count = lines, why = words::named("skipped-as", why.name()), line = first) }
                if !text.trim().is_empty() && *why != Skip::Rule { { " " }<code>{ text }</code> }
                { for undo.map(|answers| link(place, tr!("do-not-skip"), answers)) }
            </li>
        }
    };
    let marker = |Marker { text, is_null, records }: &Marker| {
        let (id, other) = if *is_null { ("taken-as-null", "text") } else { ("taken-as-text", "null") };
        let change = link(place, words::named("answer", other), Answers::null(text, !is_null));
        html! { <li>{ tr!(id, text = words::quoted(Some(text)), count = records) }{ change }</li> }
    };
    let quirk = |(&quirk, &is_so): (&Quirk, &bool)| {
        let change = link(place, words::named("answer", &format!("{quirk}-{}", !is_so)), Answers::quirk(quirk, !is_so));
        html! { <li>{ tr!("you-said", answer = words::named("answer", &format!("{quirk}-{is_so}"))) }{ change }</li> }
    };
    let may_have_heading = !layout.heading && !matches!(layout.format, Format::Json | Format::Labelled);
    let heading = Answers { heading: Some(true), ..Answers::default() };
    html! {
        <ul>
            <li>
                { tr!("first-keys") }
                { for account.first_keys.iter().map(|key| html! { <>{ " " }<mark>{ words::quoted(key.as_deref()) }</mark></> }) }
                if may_have_heading { { link(place, tr!("first-is-heading"), heading) } }
            </li>
            if let Some(column) = layout.count {
                <li>
                    { tr!("counted-by", count = account.rows, column = column + 1) }
                    { link(place, tr!("one-record-each"), Answers { count_column: Some(0), ..Answers::default() }) }
                </li>
            }
            { for account.skipped.iter().map(skipped) }
            { for account.markers.iter().map(marker) }
            { for given.quirks.iter().map(quirk) }
            if layout.format == Format::Console && layout.says(Quirk::Multiline, false) {
                <li class="warn">{ tr!("multiline-caveat") }</li>
            }
        </ul>
    }
}

fn offsets(place: usize, topics: &[TopicOffsets]) -> Html {
    let chart = |TopicOffsets { topic, offsets }: &TopicOffsets| {
        let mut skew = Skew::of_loads(offsets);
        skew.thin_out();
        let (partition, ratio) = (skew.busiest_lane().map_or(0, |lane| lane.partition), words::ratio(skew.ratio()));
        let lead =
            if skew.total > 0.0 { tr!("offsets-lead", topic, partition, ratio) } else { tr!("offsets-none", topic) };
        html! {
            <>
                <p class="lead">{ lead }</p>
                { hint(tr!("offsets-figures", count = skew.total, partitions = skew.partitions, empty = skew.empty)) }
                <BarChart bars={Bars::of(&skew, skew.busiest, &|_| KEY_COLOURS)} />
            </>
        }
    };
    html! {
        <>
            { for topics.iter().take(TOPICS_SHOWN).map(chart) }
            if topics.len() > TOPICS_SHOWN {
                <Fold summary={tr!("and-more", count = topics.len() - TOPICS_SHOWN)}>
                    { for topics.iter().skip(TOPICS_SHOWN).take(200).map(chart) }
                </Fold>
            }
            <p
                class="hint"
            >
                { tr!("offsets-hint") }
                { link(place, tr!("answer-whole-line"), Answers::format(Format::Lines)) }
            </p>
        </>
    }
}
