//! A group's protocol, assignor and settings, resetting its offsets, and replacing it.

use super::{EXTRA, command_button, remove_button, submit_button};
use crate::kafka::ConsumerClient;
use crate::sim::group::Group;
use crate::sim::{
    self, AcquireMode, Command, Config, ConsumerSettings, GroupType, Offset, Protocol, RemoteAssignor, Sim, Strategies,
    config,
};
use crate::ui::components::{Button, Fold, Form, Options, Select, Setting, SettingsForm, TextField, hint, use_edit};
use crate::ui::state::{Action, free_name, use_dispatch};
use crate::words::{self, Text, tr};
use std::rc::Rc;
use yew::prelude::*;

pub const PROTOCOL: &str = "group.protocol";
pub const PROCESSING: &str = "app.processing.ms";
const CLIENT: &str = "client";
const STRATEGY: &str = "partition.assignment.strategy";
const REMOTE: &str = "group.remote.assignor";
const ACQUIRE: &str = "share.acquire.mode";

#[derive(Clone, Properties, PartialEq)]
pub struct GroupFormProps {
    pub name: String,
    pub protocol: Protocol,
    /// As its consumers have them, whether they were set together or one by one.
    pub settings: Vec<Setting>,
    /// Each with whether it is running.
    pub consumers: Vec<(String, bool)>,
    /// A group cannot change its type, so its applications start again under a new id.
    pub replacement: (GroupType, String),
}

impl GroupFormProps {
    pub fn of(sim: &Sim, group: &Group) -> Self {
        let consumers = || group.live_consumers().map(|(_, consumer)| consumer);
        let mut owners: Vec<&ConsumerSettings> = consumers().map(|consumer| &consumer.settings).collect();
        owners.extend(owners.is_empty().then_some(&group.settings));
        let kind = if group.protocol() == Protocol::Share { GroupType::Consumer } else { GroupType::Share };
        let (stem, is_taken) = (group.name.trim_end_matches("-share").trim_end_matches("-consumer"), |name: &str| {
            sim.group_named(name).is_ok()
        });
        let name = format!("{stem}-{kind}");
        Self {
            name: group.name.clone(),
            protocol: group.protocol(),
            settings: Setting::list(&owners, &|name| group.protocol().takes(name) && name != "group.instance.id"),
            consumers: consumers().map(|consumer| (consumer.name.clone(), consumer.is_alive())).collect(),
            replacement: (kind, if is_taken(&name) { free_name(&name, &is_taken) } else { name }),
        }
    }
}

#[component]
pub fn GroupForm(GroupFormProps { name, protocol, settings, consumers, replacement }: &GroupFormProps) -> Html {
    let dispatch = use_dispatch();
    let group = name.clone();
    let onchange = dispatch.with(move |config| Command::SetGroup { group: group.clone(), config }.into());
    let value_of = |name: &str| settings.iter().find(|setting| setting.name == name)?.value.clone();
    // Where its consumers differ, everything is on offer, and what one of them lacks is refused.
    let client: ConsumerClient = value_of(CLIENT).and_then(|name| name.parse().ok()).unwrap_or_default();
    let choice = |label: Text, setting: &'static str, options: Options| {
        let value = value_of(setting).unwrap_or_default();
        let onchange = onchange.reform(move |value: String| config(&[(setting, &value)]));
        html! { <Select {label} {options} {value} blank={tr!("differs")} {onchange} /> }
    };
    let everyone = |label: Text, action: sim::Action| {
        let affected = consumers.iter().filter(|&&(_, is_alive)| is_alive == (action == sim::Action::Close));
        let commands: Vec<_> = affected.map(|(name, _)| Command::Consumer { consumer: name.clone(), action }).collect();
        html! { <Button disabled={commands.is_empty()} action={Action::Run(commands.clone())}>{ label }</Button> }
    };
    let group = name.clone();
    let onoffset = dispatch.with(move |to| Command::ResetOffsets { group: group.clone(), to }.into());
    let rest: Vec<_> = settings
        .iter()
        .filter(|setting| ![CLIENT, PROTOCOL, REMOTE, ACQUIRE, PROCESSING].contains(&setting.name))
        .cloned()
        .collect();
    let (kind, new_name) = replacement;
    let replace =
        Command::ReplaceGroup { group: name.clone(), name: new_name.clone(), kind: *kind, config: Config::new() };
    html! {
        <>
            <div class={EXTRA}>{ choice(tr!("client"), CLIENT, Options::libraries()) }</div>
            if *protocol != Protocol::Share && client.has_newer_protocols() {
                <div class={EXTRA}>{ choice(tr!("protocol"), PROTOCOL, Options::named("kind", Protocol::VALUES)) }</div>
            }
            { match protocol {
                    Protocol::Classic => choice(tr!("assignor"), STRATEGY, Options::plain(&Strategies::usual(client))),
                    Protocol::Consumer => choice(tr!("assignor"), REMOTE, Options::plain(RemoteAssignor::NAMES)),
                    Protocol::Share => choice(tr!("acquire-mode"), ACQUIRE, Options::plain(AcquireMode::NAMES)),
                } }
            { processing(settings, &onchange) }
            <Fold
                summary={tr!("group-settings")}
            >
                { hint(tr!("restarts-hint")) }
                if client != ConsumerClient::Java { { hint(tr!("java-names-hint", library = client.title())) } }
                <SettingsForm settings={rest} onchange={onchange.clone()} />
            </Fold>
            <Fold summary={tr!("reset-offsets")}>
                <div class="row">
                    { everyone(tr!("close-all"), sim::Action::Close) }
                    { everyone(tr!("start-all"), sim::Action::Start) }
                </div>
                <OffsetForm name={format!("reset {name}")} label={tr!("reset")} {onoffset} />
            </Fold>
            if client.has_newer_protocols() {
                { command_button(words::named("restart-as", kind.name()), replace) }
                { hint(tr!("restart-as-hint", name = new_name)) }
            }
            { remove_button(tr!("remove-group"), Command::RemoveGroup { group: name.clone() }) }
        </>
    }
}

/// The time that a record takes, with the rate that this comes to.
pub fn processing(settings: &[Setting], onchange: &Callback<Config>) -> Html {
    let settings: Vec<_> = settings.iter().filter(|setting| setting.name == PROCESSING).cloned().collect();
    let ms = settings.first().and_then(|setting| setting.value.as_ref()?.parse::<u32>().ok()).filter(|&ms| ms > 0);
    html! {
        <div class={EXTRA}>
            <SettingsForm {settings} onchange={onchange.clone()} />
            { hint(ms.map_or_else(|| tr!("processing-instant"), |ms| tr!("processing-rate", rate = 1000.0 / f64::from(ms)))) }
        </div>
    }
}

#[derive(Properties, PartialEq)]
pub struct OffsetFormProps {
    /// Under which what is typed is kept.
    pub name: String,
    pub label: Text,
    pub onoffset: Callback<Offset>,
}

/// Asks for `earliest`, `latest` or an offset.
#[component]
pub fn OffsetForm(OffsetFormProps { name, label, onoffset }: &OffsetFormProps) -> Html {
    let offset = use_edit(name.clone(), Rc::new("earliest".to_owned()));
    let (typed, onoffset, complain) = (offset.shown(), onoffset.clone(), use_dispatch().checked(Err));
    let onsubmit = move |()| match (typed.trim(), typed.trim().parse()) {
        ("earliest", _) => onoffset.emit(Offset::Earliest),
        ("latest", _) => onoffset.emit(Offset::Latest),
        (_, Ok(offset)) => onoffset.emit(Offset::Offset(offset)),
        (text, Err(_)) => complain.emit(tr!("error-offset", text)),
    };
    html! {
        <Form class="inline" {onsubmit}>
            <TextField label={tr!("to-offset")} value={(*offset).clone()} oninput={offset.text(|offset| offset)} />
            { submit_button("", label.clone()) }
        </Form>
    }
}
