//! The partitioner: it is chosen here, and shows its working for the next record.

use crate::explain::Subject;
use crate::explain::working::{Rule, TableRow, Working};
use crate::kafka::Client;
use crate::kafka::partitioner::Partitioner;
use crate::lessons::Part;
use crate::sim::producer::Producer;
use crate::sim::{Command, ProducerId, config};
use crate::ui::components::{Options, Pick, Select, key_class, percent, remark, use_attention};
use crate::ui::stage::geometry::Anchor;
use crate::ui::state::use_dispatch;
use crate::words::{self, Text, tr};
use yew::prelude::*;

/// How many partitions of a turn are shown.
const TURN_SHOWN: u32 = 6;

/// A producer's choice: one of Java's partitioners, or another client with its own.
#[derive(Clone, PartialEq)]
pub struct Routing {
    pub id: ProducerId,
    pub producer: String,
    pub client: Client,
    pub partitioner: Partitioner,
}

impl Routing {
    pub fn of(producer: &Producer) -> Self {
        let settings = &producer.settings;
        Self {
            id: producer.id,
            producer: producer.name.clone(),
            client: settings.client,
            partitioner: settings.partitioner,
        }
    }

    fn choice(&self) -> (&'static str, &'static str) {
        if self.client == Client::Java {
            ("partitioner", self.partitioner.name())
        } else {
            ("client", self.client.name())
        }
    }

    pub fn name(&self) -> Text {
        words::named(self.choice().0, self.choice().1)
    }
}

#[derive(Properties, PartialEq)]
pub struct PartitionerCardProps {
    pub routing: Routing,
    pub working: Working,
}

#[component]
pub fn PartitionerCard(PartitionerCardProps { routing, working }: &PartitionerCardProps) -> Html {
    let (dispatch, attention) = (use_dispatch(), use_attention());
    let onchange = use_callback((routing.id, routing.producer.clone()), move |choice: String, (id, producer)| {
        let config = match choice.parse::<Partitioner>() {
            Ok(_) => config(&[("client", Client::Java.name()), ("partitioner", &choice)]),
            Err(_) => config(&[("client", &choice)]),
        };
        dispatch.send(Command::SetProducer { producer: producer.clone(), config });
        // Also when it was refused, since then the table needs correcting.
        if choice == Partitioner::Category.name() {
            dispatch.send(Subject::Table(*id));
        }
    });
    let options = use_memo(attention.shows(Part::Basic), |&is_basic| {
        if is_basic {
            return Options::named("basic", &[Partitioner::RoundRobin.name(), Partitioner::Default.name()]);
        }
        let others =
            Options::named("client", Client::NAMES).0.into_iter().filter(|(name, _)| name != Client::Java.name());
        Options::named("partitioner", Partitioner::NAMES).0.into_iter().chain(others).collect::<Options>()
    });
    let class =
        classes!("card", "partitioner", attention.class(Subject::Route), attention.spot(&["partitioner", "client"]));
    html! {
        <div {class} data-anchor={Anchor::Partitioner(routing.id)}>
            if attention.shows(Part::Partitioner) {
                <Select
                    bare=true
                    label={tr!("partitioner")}
                    options={(*options).clone()}
                    value={routing.choice().1}
                    {onchange}
                />
            } else {
                <strong>{ routing.name() }</strong>
            }
            <div class="working">
                <b class={classes!("pill", key_class(working.colour))}>{ &working.key }</b>
                if let Ok((rule, partition)) = &working.outcome { { steps(rule, *partition) } }
                { match &working.outcome {
                    Ok((_, partition)) => html! { <output>{ tr!("preview", partition) }</output> },
                    Err(why) => html! { <output class="refused">{ why }</output> },
                } }
                if let Some(note) = &working.remark { <p>{ remark(note) }</p> }
            </div>
            <div class="links">
                <Pick class={classes!("link", attention.spot(&["why"]))} subject={Subject::Route}>{ tr!("why") }</Pick>
                if routing.choice().1 == Partitioner::Category.name() {
                    <Pick class="link" subject={Subject::Table(routing.id)}>{ tr!("edit-table") }</Pick>
                }
            </div>
        </div>
    }
}

fn steps(rule: &Rule, partition: u32) -> Html {
    let step = |text: &Text| html! { <p class="step">{ text }</p> };
    match rule {
        Rule::Hash { how, number, partitions } => html! {
            <>
                { step(how) }
                <p class="number">{ words::number((*number).into()) }</p>
                { step(&tr!("working-modulo", partitions)) }
            </>
        },
        Rule::Sticky { how, filled } => html! {
            <>
                { step(how) }
                if let Some((bytes, quota)) = *filled {
                    <div class="gauge">
                        <i style={format!("width:{}", percent(f64::from(bytes) / f64::from(quota.max(1))))} />
                    </div>
                    <p class="amount">
                        { tr!("working-filled", bytes = words::bytes(bytes.into()), quota = words::bytes(quota.into())) }
                    </p>
                }
            </>
        },
        Rule::Turn { how, partitions } => {
            let (first, count) = (partition - partition % TURN_SHOWN, u32::from(*partitions));
            let seat = |number: u32| html! { <li class={(number == partition).then_some("applies")}>{ number }</li> };
            html! { <>{ step(how) }<ol class="turn">{ for (first..count.min(first + TURN_SHOWN)).map(seat) }</ol></> }
        }
        Rule::Table { rows, hidden } => {
            let row = |TableRow { keys, partitions, applies }: &TableRow| {
                html! {
                    <li class={applies.then_some("applies")}><span>{ keys }</span><b>{ "→ " }{ partitions }</b></li>
                }
            };
            html! {
                <>
                    { step(&tr!("working-table", count = rows.len() + hidden)) }
                    <ul class="rules">{ for rows.iter().map(row) }</ul>
                </>
            }
        }
        Rule::Stated(how) => step(how),
    }
}
