//! The rest of the record being typed, and the producer's settings.

use super::{EXTRA, remove_button, submit_button};
use crate::explain::draft::Draft;
use crate::kafka::partitioner::{Partitioner, Spread};
use crate::kafka::{Client, Serializer};
use crate::sim::producer::Producer;
use crate::sim::{Command, ProducerSettings, config};
use crate::ui::components::{Fold, Form, SerializerField, Setting, SettingsForm, TextField, hint, use_attention};
use crate::ui::state::{Action, State, use_dispatch};
use crate::words::tr;
use yew::prelude::*;

#[derive(Clone, Properties, PartialEq)]
pub struct ProducerFormProps {
    pub name: String,
    pub settings: ProducerSettings,
    pub draft: Draft,
}

impl ProducerFormProps {
    pub fn of(state: &State, producer: &Producer) -> Self {
        Self { name: producer.name.clone(), settings: producer.settings.clone(), draft: state.draft() }
    }
}

fn is_offered(name: &str, settings: &ProducerSettings) -> bool {
    match name {
        "client" | "serializer" | "partitioner" => false,
        "partitioner.ignore.keys" => (settings.client, settings.partitioner) == (Client::Java, Partitioner::Default),
        "sticky.partitioning.linger.ms" => settings.client.keyless() == Spread::StickyTime,
        _ => true,
    }
}

#[component]
pub fn ProducerForm(ProducerFormProps { name, settings, draft }: &ProducerFormProps) -> Html {
    let (dispatch, attention) = (use_dispatch(), use_attention());
    let producer = name.clone();
    let onchange = dispatch.with(move |config| Command::SetProducer { producer: producer.clone(), config }.into());
    let edit = |change| dispatch.editing(draft, change);
    html! {
        <>
            <Form class={classes!("stack", attention.spot(&["more"]))} onsubmit={dispatch.on(Action::Send)}>
                <div class={EXTRA}>
                    <TextField
                        label={tr!("timestamp")}
                        value={draft.timestamp.clone()}
                        oninput={edit(|draft, timestamp| Draft { timestamp, ..draft })}
                    />
                </div>
                <div class="inline">
                    <TextField
                        label={tr!("explicit-partition")}
                        value={draft.partition.clone()}
                        oninput={edit(|draft, partition| Draft { partition, ..draft })}
                    />
                    { submit_button("", tr!("send-it")) }
                </div>
            </Form>
            <SerializerField
                class={EXTRA}
                value={settings.serializer}
                onchange={onchange.reform(|chosen: Serializer| config(&[("serializer", &chosen.to_string())]))}
            />
            <Fold summary={tr!("producer-settings")} spot="settings">
                if settings.idempotence && !settings.idempotent() { { hint(tr!("idempotence-off")) } }
                <SettingsForm settings={Setting::list(&[settings], &|name| is_offered(name, settings))} {onchange} />
            </Fold>
            { remove_button(tr!("remove-producer"), Command::RemoveProducer { producer: name.clone() }) }
        </>
    }
}
