//! Creating a topic, growing it with a look at which keys would move, and its settings.

use super::{election_button, remove_button, submit_button};
use crate::analysis::{Move, moves};
use crate::explain::Subject;
use crate::sim::{Command, Election, Limit, Sim, TopicId, TopicSettings, TopicSpec};
use crate::ui::components::{Fold, Form, Setting, SettingsForm, TextField, hint, use_edit, whole_number};
use crate::ui::state::{State, use_dispatch, use_select, use_select_with};
use crate::words::{self, tr};
use std::rc::Rc;
use yew::prelude::*;

const MOVES_SHOWN: usize = 8;

#[derive(Clone, PartialEq)]
struct NewTopic {
    name: String,
    partitions: String,
    replicas: String,
    /// Once a topic has been made, the form starts afresh.
    topics_so_far: usize,
}

#[component]
pub fn NewTopicForm() -> Html {
    let topics_so_far = *use_select(|state| state.sim().world.cluster.topics.len());
    let blank = NewTopic { name: String::new(), partitions: "3".into(), replicas: "1".into(), topics_so_far };
    let form = use_edit("new topic".into(), Rc::new(blank));
    let typed = form.shown();
    let onsubmit = use_dispatch().checked(move |()| {
        let spec = TopicSpec::new(&typed.name, whole_number(tr!("head-partitions"), &typed.partitions)?);
        Ok(Command::CreateTopic(TopicSpec { replicas: whole_number(tr!("replicas"), &typed.replicas)?, ..spec }).into())
    });
    html! {
        <Form {onsubmit}>
            <TextField label={tr!("topic-name")} value={form.name.clone()} oninput={form.text(|form| &mut form.name)} />
            <div class="pair">
                <TextField
                    label={tr!("head-partitions")}
                    numeric=true
                    value={form.partitions.clone()}
                    oninput={form.text(|form| &mut form.partitions)}
                />
                <TextField
                    label={tr!("replicas")}
                    numeric=true
                    value={form.replicas.clone()}
                    oninput={form.text(|form| &mut form.replicas)}
                />
            </div>
            { submit_button("primary", tr!("create-topic")) }
        </Form>
    }
}

#[derive(Clone, Properties, PartialEq)]
pub struct TopicFormProps {
    pub id: TopicId,
    pub name: String,
    pub partitions: u32,
    pub settings: TopicSettings,
    pub awaits_unclean_election: bool,
}

impl TopicFormProps {
    pub fn of(sim: &Sim, id: TopicId) -> Self {
        let (cluster, topic) = (&sim.world.cluster, &sim.world.cluster.topics[id]);
        Self {
            id,
            name: topic.name.clone(),
            partitions: topic.partitions.len() as u32,
            settings: topic.settings.clone(),
            awaits_unclean_election: topic
                .partitions
                .iter()
                .any(|&partition| cluster.awaits_unclean_election(partition)),
        }
    }
}

#[component]
pub fn TopicForm(TopicFormProps { id, name, partitions, settings, awaits_unclean_election }: &TopicFormProps) -> Html {
    let dispatch = use_dispatch();
    let wanted = use_edit(format!("grow {name}"), Rc::new((partitions + 1).to_string()));
    let (topic, typed) = (name.clone(), wanted.shown());
    let grow = dispatch.checked(move |()| {
        Ok(Command::SetPartitions { topic: topic.clone(), partitions: whole_number(tr!("grow-to"), &typed)? }.into())
    });
    let topic = name.clone();
    let onchange = dispatch.with(move |config| Command::SetTopic { topic: topic.clone(), config }.into());
    let count = wanted.trim().parse().unwrap_or(0);
    html! {
        <>
            if *awaits_unclean_election { { election_button(Election::Unclean) } }
            <Form class="inline" onsubmit={grow}>
                <TextField
                    label={tr!("grow-to")}
                    numeric=true
                    value={(*wanted).clone()}
                    oninput={wanted.text(|count| count)}
                />
                { submit_button("primary", tr!("add-partitions")) }
            </Form>
            if count <= *partitions {
                { hint(tr!("cannot-shrink")) }
            } else if Limit::Partitions.check(count as usize).is_ok() {
                <Moves topic={*id} partitions={count} />
            }
            <Fold summary={tr!("topic-settings")}>
                <SettingsForm settings={Setting::list(&[settings], &|_| true)} {onchange} />
            </Fold>
            { remove_button(tr!("delete-topic"), Command::DeleteTopic { topic: name.clone() }) }
        </>
    }
}

#[derive(Properties, PartialEq)]
struct MovesProps {
    topic: TopicId,
    partitions: u32,
}

#[component]
fn Moves(&MovesProps { topic, partitions }: &MovesProps) -> Html {
    let keys = use_select_with((topic, partitions), |state: &State, &(topic, partitions)| {
        if Subject::Topic(topic).exists(state.sim()) { moves(state.sim(), topic, partitions) } else { Vec::new() }
    });
    if keys.is_empty() {
        return hint(tr!("moves-unknown"));
    }
    let moved: Vec<&Move> = keys.iter().filter(|key| key.from != key.to).collect();
    let share = words::percent(moved.len() as f64 / keys.len() as f64);
    let item =
        |Move { key, from, to }: &&Move| html! { <li>{ format!("{} {from} → {to}", words::quoted(Some(key))) }</li> };
    html! {
        <div>
            <p>{ tr!("moves", partitions, moved = moved.len(), count = keys.len(), share) }</p>
            <ul class="moves">
                { for moved.iter().take(MOVES_SHOWN).map(item) }
                if moved.len() > MOVES_SHOWN { <li>{ tr!("and-more", count = moved.len() - MOVES_SHOWN) }</li> }
            </ul>
        </div>
    }
}
