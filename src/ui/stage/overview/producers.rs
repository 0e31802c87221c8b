//! The producers. One of them holds the record that is being typed, and the others are a line each.

use super::partitioner::{PartitionerCard, Routing};
use crate::explain::Subject;
use crate::explain::close_up::producer::status_of;
use crate::explain::draft::Draft;
use crate::explain::marks::{KEY_COLOURS, Remark, Tone, key_colour};
use crate::explain::working::Working;
use crate::lessons::Part;
use crate::sim::ProducerId;
use crate::sim::producer::Producer;
use crate::ui::components::{Button, Checkbox, Form, Options, Select, TextField, key_class, remark, use_attention};
use crate::ui::stage::geometry::Anchor;
use crate::ui::stage::links::ProducerLinks;
use crate::ui::state::{Action, Addition, State, use_dispatch};
use crate::words::{Text, tr};
use std::rc::Rc;
use yew::prelude::*;

const SAMPLES: [&str; 3] = ["bob", "user-42", "牛"];

#[derive(PartialEq)]
pub struct Senders {
    pub active: Option<Active>,
    pub others: Vec<Other>,
}

#[derive(Clone, PartialEq)]
pub struct Active {
    pub card: ProducerCardProps,
    pub routing: Routing,
    pub working: Working,
}

#[derive(Clone, PartialEq)]
pub struct Other {
    pub id: ProducerId,
    name: String,
    status: Remark,
    routing: Text,
    /// The key that it sends, with its colour and its partition.
    route: Option<(String, usize, u32)>,
}

impl Senders {
    pub fn of(state: &State) -> Self {
        let (sim, active) = (state.sim(), state.producer().filter(|_| !state.is_about_ownership()));
        let other = |producer: &Producer| {
            let working = Working::of(&Draft::suggested(&state.session, producer), producer, sim);
            Other {
                id: producer.id,
                name: producer.name.clone(),
                status: status_of(producer),
                routing: Routing::of(producer).name(),
                route: working
                    .outcome
                    .ok()
                    .filter(|_| producer.sent > 0)
                    .map(|(_, partition)| (working.key, working.colour, partition)),
            }
        };
        let others = sim.live_producers().filter(|producer| active.is_some_and(|active| active.id != producer.id));
        let active = active.map(|producer| Active {
            card: ProducerCardProps::of(state, producer),
            routing: Routing::of(producer),
            working: Working::of(&state.draft(), producer, sim),
        });
        Self { active, others: others.map(other).collect() }
    }

    pub fn ids(&self) -> impl Iterator<Item = ProducerId> {
        self.active.iter().map(|active| active.card.id).chain(self.others.iter().map(|other| other.id))
    }
}

#[derive(Properties, PartialEq)]
pub struct ProducersProps {
    pub senders: Rc<Senders>,
}

#[component]
pub fn Producers(ProducersProps { senders }: &ProducersProps) -> Html {
    let attention = use_attention();
    let other = |Other { id, name, status, routing, route }: &Other| {
        let subject = Subject::Producer(*id);
        html! {
            <div key={id.0} class="sender other">
                <Button class={classes!("card", attention.class(subject))} action={Action::Focus(subject)}>
                    <strong>{ name }</strong>
                    { remark(status) }
                </Button>
                <div class="card" data-anchor={Anchor::Partitioner(*id)}>
                    <span class="muted">{ routing }</span>
                    if let Some((key, colour, partition)) = route {
                        <span>
                            <b class={classes!("pill", key_class(*colour))}>{ key }</b>
                            { " → " }
                            <b>{ partition }</b>
                        </span>
                    }
                </div>
            </div>
        }
    };
    let has_working = attention.shows(Part::Working);
    let (before, after) =
        senders.others.split_at(senders.others.partition_point(|other| senders.ids().next() > Some(other.id)));
    html! {
        <div class={classes!("producers", (senders.others.len() > 2).then_some("many"))}>
            <div class="sender headings"><h2>{ tr!("producer") }</h2><h2>{ tr!("partitioner") }</h2></div>
            <>{ for before.iter().map(other) }</>
            if let Some(Active { card, routing, working }) = senders.active.clone() {
                <div
                    class="sender active"
                    data-anchor={(!has_working).then(|| AttrValue::from(Anchor::Partitioner(card.id)))}
                >
                    <ProducerCard ..card />
                    if has_working { <PartitionerCard {routing} {working} /> }
                </div>
            }
            <>
                { for after.iter().map(other) }
            </>
            <div class="foot">
                <Button
                    class="add"
                    action={Action::Add(Addition::Producer)}
                    label={tr!("add", what = tr!("producer"))}
                >
                    { tr!("producer") }
                </Button>
            </div>
        </div>
    }
}

#[derive(Clone, Properties, PartialEq)]
pub struct ProducerCardProps {
    pub id: ProducerId,
    /// Once there are several producers, or a lesson shows little else of it.
    pub name: Option<String>,
    pub draft: Draft,
    /// Once there is a choice, with the chosen one.
    pub topics: Option<(Options, String)>,
    pub sample_colours: [usize; SAMPLES.len()],
    pub status: Option<Remark>,
}

impl ProducerCardProps {
    pub fn of(state: &State, producer: &Producer) -> Self {
        let (world, draft, status) = (&state.sim().world, state.draft(), status_of(producer));
        let topics: Vec<&str> = world.cluster.live_topics().map(|(_, topic)| topic.name.as_str()).collect();
        let topic = draft.topic_in(state.sim()).filter(|_| topics.len() > 1);
        let colour = |key| {
            Some(world.texts.id_of(Some(key), producer.settings.serializer)).filter(|&id| world.texts.key(id).is_some())
        };
        let has_peer = state.sim().live_producers().nth(1).is_some();
        let has_no_fields = state.course.as_ref().is_some_and(|course| !course.shows(Part::Key));
        let is_held = !state.clock.playing && producer.memory_used > 0 && producer.rate() == 0;
        Self {
            id: producer.id,
            name: (has_peer || has_no_fields).then(|| producer.name.clone()),
            topics: topic.map(|id| (Options::plain(&topics), world.cluster.topics[id].name.clone())),
            draft,
            sample_colours: SAMPLES.map(|key| colour(key).map_or(KEY_COLOURS, key_colour)),
            status: match status.tone {
                Tone::Muted if is_held && !state.clock.has_landed => Some(Tone::Warn.says(tr!("send-paused"))),
                Tone::Muted if producer.rate() == 0 => None,
                _ => Some(status),
            },
        }
    }
}

#[component]
pub fn ProducerCard(ProducerCardProps { id, name, draft, topics, sample_colours, status }: &ProducerCardProps) -> Html {
    let (dispatch, attention) = (use_dispatch(), use_attention());
    let edit = |change| dispatch.editing(draft, change);
    let toggled = Action::EditDraft(Draft { no_key: !draft.no_key, ..draft.clone() });
    let sample = |(&key, &colour): (&&str, &usize)| {
        html! {
            <Button class={classes!("pill", key_class(colour))} action={Action::SendKey(key.into())}>{ key }</Button>
        }
    };
    let is_troubled = status.as_ref().is_some_and(|status| status.tone == Tone::Bad);
    let class = classes!("card", "producer", attention.class(Subject::Producer(*id)), is_troubled.then_some("trouble"));
    html! {
        <Form {class} onsubmit={dispatch.on(Action::Send)}>
            if let Some(name) = name { <strong>{ name }</strong> }
            if let Some((options, value)) = topics.clone() {
                <Select
                    class="beside"
                    label={tr!("topic")}
                    {options}
                    {value}
                    onchange={edit(|draft, topic| Draft { topic, ..draft })}
                />
            }
            <div
                class={classes!("key-field", attention.spot(&["key"]))}
            >
                <TextField
                    id="key"
                    label={tr!("key")}
                    value={if draft.no_key { String::new() } else { draft.key.clone() }}
                    placeholder={if draft.no_key { tr!("null-key") } else { tr!("key-placeholder") }}
                    oninput={edit(|draft, key| Draft { key, no_key: false, ..draft })}
                />
                <Checkbox id="no-key" label={tr!("no-key")} checked={draft.no_key} onchange={dispatch.on(toggled)} />
            </div>
            <div class="samples" role="group" aria-label={tr!("try-key")}>
                { for SAMPLES.iter().zip(sample_colours).map(sample) }
            </div>
            <TextField
                id="value"
                label={tr!("value")}
                value={draft.value.clone()}
                oninput={edit(|draft, value| Draft { value, ..draft })}
            />
            <button type="submit" class="primary">{ tr!("send") }</button>
            if let Some(status) = status { <p class="status">{ remark(status) }</p> }
            <ProducerLinks id={*id} />
        </Form>
    }
}
