//! The stage in text: as Kafka's tool prints it, as code, as a table, and as a log of events.

use crate::analysis::{export, snippet};
use crate::explain::status::{self, Countdown};
use crate::explain::table::Table;
use crate::explain::{describe, event_log, times, working};
use crate::kafka::Worded;
use crate::kafka::partitioner::Categories;
use crate::kafka::{ConsumerClient, Serializer};
use crate::sim::{Note, Protocol, Time};
use crate::ui::components::{CodeBlock, DataTable, Scroller, WaitButton, hint};
use crate::ui::state::{State, use_select, use_select_with};
use crate::words::{Text, tr};
use yew::prelude::*;

const ROWS_AT_FIRST: usize = 200;

#[component]
pub fn DescribeView() -> Html {
    let output = use_select(|state| match state.group() {
        None => Err(tr!("why-no-groups")),
        Some(group) if group.protocol() == Protocol::Share => Err(tr!("describe-share")),
        Some(group) => describe::text(group, &state.sim().world).ok_or_else(|| tr!("describe-no-coordinator")),
    });
    match &*output {
        Ok(text) => {
            html! { <CodeBlock title="kafka-consumer-groups --describe" code={text.trim_start().to_owned()} /> }
        }
        Err(why) => hint(why.clone()),
    }
}

/// For the selected consumer, or else for the record being typed.
fn programs(state: &State) -> Result<Vec<(&'static str, String)>, Text> {
    if let Some((group, id)) = state.staging.selection.and_then(|subject| subject.consumer()) {
        let group = &state.sim().groups[group];
        let consumer = &group.consumers[id];
        let code =
            snippet::java_consumer(&group.name, &consumer.name, &consumer.settings, consumer.subscription.as_deref());
        return Ok(vec![("Consume.java", code)]);
    }
    let (producer, draft) = (state.producer().ok_or_else(|| tr!("need-producer"))?, state.draft());
    let (send, settings) = (
        working::preview(&draft, producer, state.sim()).and(draft.to_send(producer, state.sim()))?,
        &producer.settings,
    );
    Ok(vec![("Send.java", snippet::java_send(&send, settings)), ("send.py", snippet::python_send(&send, settings))])
}

/// The selected consumer's library, unless that is Java's.
fn other_library(state: &State) -> Option<&'static str> {
    let (group, id) = state.staging.selection?.consumer()?;
    let client = state.sim().groups[group].consumers[id].settings.client;
    (client != ConsumerClient::Java).then(|| client.title())
}

/// The partitioner that those programs call.
fn table_code(state: &State) -> Option<(Categories, Serializer)> {
    let is_of_consumer = state.staging.selection.is_some_and(|subject| subject.consumer().is_some());
    let producer = state.producer().filter(|producer| producer.settings.uses_table() && !is_of_consumer)?;
    Some((producer.categories.table.clone(), producer.settings.serializer))
}

#[component]
pub fn CodeView() -> Html {
    let (programs, table, library) = (use_select(programs), use_select(table_code), use_select(other_library));
    let partitioners = use_memo(table, |table| {
        let codes = |(table, serializer): &(Categories, Serializer)| {
            [
                ("CategoryPartitioner.java", export::java(table, *serializer)),
                ("category_partitioner.py", export::python(table, *serializer)),
            ]
        };
        table.iter().flat_map(codes).collect::<Vec<_>>()
    });
    let block = |(title, code): &(&'static str, String)| html! { <CodeBlock title={*title} code={code.clone()} /> };
    match &*programs {
        Ok(programs) => html! {
            <div class="captioned">
                { for library.map(|library| hint(tr!("code-is-java", library))) }
                <div class="pair">{ for partitioners.iter().chain(programs).map(block) }</div>
            </div>
        },
        Err(why) => hint(why.clone()),
    }
}

#[component]
pub fn TableView() -> Html {
    let in_full = use_state_eq(|| false);
    let most = if *in_full { usize::MAX } else { ROWS_AT_FIRST };
    let table = use_select_with(most, |state: &State, &most| Table::of_stage(state.sim(), most));
    html! { <DataTable table={(*table).clone()} onmore={move |_| in_full.set(true)} /> }
}

#[component]
pub fn LogView() -> Html {
    let waits = use_select(|state| {
        status::waits(state.sim()).iter().map(|wait| Countdown::of(wait, state.sim())).collect::<Vec<_>>()
    });
    html! {
        <div class="pair">
            <Events />
            if !waits.is_empty() {
                <Scroller class="waits" label={tr!("waits")}>
                    { for waits.iter().map(|wait| html! { <WaitButton wait={wait.clone()} /> }) }
                </Scroller>
            }
        </div>
    }
}

#[component]
fn Events() -> Html {
    let events = use_select(|state| {
        let events =
            event_log::until(state.sim(), state.sim().now()).into_iter().rev().map(|(at, note)| (at, note.clone()));
        (events.collect::<Vec<_>>(), state.sim().world.journal.forgotten())
    });
    let (events, forgotten) = &*events;
    let event =
        |(at, note): &(Time, Note)| html! { <li><time>{ times::clock(*at) }</time><span>{ note.text() }</span></li> };
    html! {
        <Scroller class="journal" label={tr!("journal")}>
            <ol>{ for events.iter().map(event) }</ol>
            if events.is_empty() { { hint(tr!("journal-empty")) } }
            if *forgotten > 0 { { hint(tr!("journal-earlier", count = forgotten)) } }
        </Scroller>
    }
}
