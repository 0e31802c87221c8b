//! The controls of the selected thing. Each form is given what is in force as its props, keeps what is typed over
//! that to itself, and emits commands.

pub mod broker;
pub mod consumer;
pub mod group;
pub mod lists;
mod offered;
pub mod plan;
pub mod producer;
pub mod subscription;
pub mod table;
pub mod topic;
pub mod traffic;

use crate::explain::Subject;
use crate::lessons::Part;
use crate::sim::{Command, Election};
use crate::ui::components::{Button, use_attention};
use crate::ui::state::{Action, State, use_select};
use crate::words::{self, Text};
use yew::prelude::*;

/// The class of what a lesson's step leaves out of a form.
const EXTRA: &str = "extra";

#[derive(PartialEq)]
enum Chosen {
    Producer(producer::ProducerFormProps),
    Traffic(traffic::TrafficFormProps),
    Table(table::TableFormProps),
    Plan(plan::PlanFormProps),
    Broker(broker::BrokerFormProps),
    Topic(topic::TopicFormProps),
    NewTopic,
    Election(Election),
    Group(group::GroupFormProps),
    Consumer(consumer::ConsumerFormProps),
    Subscription(subscription::SubscriptionFormProps),
}

fn chosen(state: &State) -> Option<Chosen> {
    let sim = state.sim();
    Some(match state.staging.selection? {
        Subject::Producer(id) => Chosen::Producer(producer::ProducerFormProps::of(state, &sim.producers[id])),
        Subject::Traffic(id) => Chosen::Traffic(traffic::TrafficFormProps::of(state, &sim.producers[id])),
        Subject::Table(id) => Chosen::Table(table::TableFormProps::of(state, &sim.producers[id])),
        Subject::Plan(topic) => Chosen::Plan(plan::PlanFormProps::of(sim, topic)),
        Subject::Broker(id) => Chosen::Broker(broker::BrokerFormProps::of(sim, id)),
        Subject::Topic(id) => Chosen::Topic(topic::TopicFormProps::of(sim, id)),
        Subject::NewTopic => Chosen::NewTopic,
        Subject::Partition(id) if sim.world.cluster.awaits_unclean_election(id) => Chosen::Election(Election::Unclean),
        Subject::Group(id) => Chosen::Group(group::GroupFormProps::of(sim, &sim.groups[id])),
        Subject::Consumer(group, id) => Chosen::Consumer(consumer::ConsumerFormProps::of(sim, &sim.groups[group], id)),
        Subject::Subscription(group, id) => {
            Chosen::Subscription(subscription::SubscriptionFormProps::of(sim, &sim.groups[group].consumers[id]))
        }
        Subject::Route | Subject::Receipt(..) | Subject::Record(..) | Subject::Partition(_) | Subject::Ribbon(..) => {
            return None;
        }
    })
}

#[component]
pub fn Controls() -> Html {
    let (chosen, attention) = (use_select(chosen), use_attention());
    let Some(chosen) = &*chosen else { return Html::default() };
    let form = match chosen {
        Chosen::Producer(props) => html! { <producer::ProducerForm ..props.clone() /> },
        Chosen::Traffic(props) => html! { <traffic::TrafficForm ..props.clone() /> },
        Chosen::Table(props) => html! { <table::TableForm ..props.clone() /> },
        Chosen::Plan(props) => html! { <plan::PlanForm ..props.clone() /> },
        Chosen::Broker(props) => html! { <broker::BrokerForm ..props.clone() /> },
        Chosen::Topic(props) => html! { <topic::TopicForm ..props.clone() /> },
        Chosen::NewTopic => html! { <topic::NewTopicForm /> },
        Chosen::Election(election) => election_button(*election),
        Chosen::Group(props) => html! { <group::GroupForm ..props.clone() /> },
        Chosen::Consumer(props) => html! { <consumer::ConsumerForm ..props.clone() /> },
        Chosen::Subscription(props) => html! { <subscription::SubscriptionForm ..props.clone() /> },
    };
    let Some(names) = attention.trimmed_to() else { return html! { <div class="controls stack">{ form }</div> } };
    html! {
        <div class="controls trimmed stack">
            <offered::OfferedSettings names={names.to_vec()} />
            if attention.shows(Part::Form) { { form } }
        </div>
    }
}

fn command_button(label: Text, command: Command) -> Html {
    html! { <Button action={Action::from(command)}>{ label }</Button> }
}

fn remove_button(label: Text, command: Command) -> Html {
    html! { <Button class={EXTRA} action={Action::from(command)}>{ label }</Button> }
}

fn submit_button(class: &'static str, label: Text) -> Html {
    html! { <button type="submit" {class}>{ label }</button> }
}

/// Kafka's election tool.
fn election_button(election: Election) -> Html {
    command_button(words::named("elect", election.name()), Command::ElectLeaders { election })
}
