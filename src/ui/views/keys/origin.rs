//! Which client wrote this?

use crate::analysis::Question;
use crate::analysis::origin::{Origin, Verdict, Writer};
use crate::ui::components::{Button, hint, paragraph};
use crate::ui::state::Action;
use crate::ui::state::key_file::KeysAction;
use crate::words::{self, Text, tr};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct OriginViewProps {
    pub origin: Origin,
    pub question: Question,
}

/// One line for each set of clients, with the serializers that go with it.
fn list(writers: &[Writer]) -> Html {
    let mut lines: Vec<(Vec<Text>, Vec<String>)> = Vec::new();
    for same in writers.chunk_by(|a, b| a.serializer == b.serializer) {
        let clients: Vec<Text> = same.iter().map(|writer| words::named("client", writer.client.name())).collect();
        match lines.iter_mut().find(|(others, _)| *others == clients) {
            Some((_, serializers)) => serializers.push(same[0].serializer.to_string()),
            None => lines.push((clients, vec![same[0].serializer.to_string()])),
        }
    }
    let line = |(clients, serializers): (Vec<Text>, Vec<String>)| {
        html! {
            <li>
                { for clients.iter().map(|client| html! { <><mark>{ client }</mark>{ " " }</> }) }
                { tr!("with-serializer", serializer = Text::code(&serializers.join(" / "))) }
            </li>
        }
    };
    html! { <ul>{ for lines.into_iter().map(line) }</ul> }
}

#[component]
pub fn OriginView(OriginViewProps { origin, question }: &OriginViewProps) -> Html {
    let &Origin { ref verdict, partitions, keys, records } = origin;
    let unsure = |is_sure: bool| (!is_sure).then(|| paragraph("warn", &tr!("origin-unsure", count = keys)));
    let (lead, details) = match verdict {
        Verdict::One { writers, is_sure } => {
            (tr!("origin-one", count = keys, partitions), html! { <>{ list(writers) }{ unsure(*is_sure) }</> })
        }
        Verdict::Two { first, second, records: others, is_sure } => (
            tr!("origin-two", partitions),
            html! {
                <>
                    <p>{ tr!("origin-share", count = records - others) }</p>
                    { list(first) }
                    <p>{ tr!("origin-share", count = others) }</p>
                    { list(second) }
                    { unsure(*is_sure) }
                </>
            },
        ),
        Verdict::Grew { writers, from, to } => (tr!("origin-grew", from, partitions = to), list(writers)),
        Verdict::Ignored { key, partitions } => (
            tr!("origin-ignored", key = words::quoted(Some(key)), count = partitions),
            hint(tr!("origin-ignored-hint")),
        ),
        Verdict::Unknown { closest, missed } => (
            tr!("origin-unknown", partitions),
            html! {
                <>
                    if !closest.is_empty() { <p>{ tr!("origin-closest", count = missed) }</p>{ list(closest) } }
                    { hint(tr!("origin-unknown-hint")) }
                </>
            },
        ),
    };
    html! {
        <section class="panel stack origin">
            <h3>{ tr!("origin-title") }</h3>
            <p class="lead">{ lead }</p>
            { details }
            if let Some(better) = question.corrected_by(origin) {
                <p class="warn note">
                    { tr!("origin-differs") }
                    { " " }
                    <Button class="link" action={Action::Keys(KeysAction::Ask(better))}>{ tr!("origin-adopt") }</Button>
                </p>
            } else if !matches!(verdict, Verdict::One { .. }) {
                { hint(tr!("origin-not-as-found")) }
            }
        </section>
    }
}
