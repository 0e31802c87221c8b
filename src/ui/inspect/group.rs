//! Controls for groups and consumers.

use super::subscription;
use crate::kafka::names::split_partition;
use crate::sim::consumer::{Consumer, Life};
use crate::sim::group::Group;
use crate::sim::{
    Action, Command, Config, ConsumerSettings, ConsumerSpec, GroupSpec, GroupType, Offset, Protocol, Settings,
};
use crate::ui::dom::{El, el};
use crate::ui::lab::Lab;
use crate::ui::stage::free_name;
use crate::ui::widgets::{
    self, Fields, command, config, field, fold, form, hint, labelled, plain, rows_of, select, submit, worded,
};
use crate::ui::words::{self, Message, m};
use std::rc::Rc;

const PROTOCOL: &str = "group.protocol";
const STRATEGY: &str = "partition.assignment.strategy";
const REMOTE: &str = "group.remote.assignor";
const ACQUIRE: &str = "share.acquire.mode";
const PROCESSING: &str = "app.processing.ms";

fn settings(
    settings: &ConsumerSettings,
    wanted: &dyn Fn(&str) -> bool,
    to_command: Rc<dyn Fn(Config) -> Command>,
) -> El {
    widgets::settings(rows_of(settings, &|name| settings.protocol.takes(name) && wanted(name)), to_command)
}

fn processing(current: &ConsumerSettings, to_command: Rc<dyn Fn(Config) -> Command>) -> El {
    let rate = (current.processing_ms > 0).then(|| m!("processing-rate", rate = 1000.0 / current.processing_ms as f64));
    el("div")
        .child(settings(current, &|name| name == PROCESSING, to_command))
        .child(hint(rate.unwrap_or_else(|| m!("processing-instant"))))
}

fn offset(fields: &Fields) -> Result<Offset, Message> {
    match fields.text("offset").trim() {
        "earliest" => Ok(Offset::Earliest),
        "latest" => Ok(Offset::Latest),
        text => text.parse().map(Offset::Offset).map_err(|_| m!("error-offset", text)),
    }
}

/// A form that asks for `earliest`, `latest` or an offset.
fn offset_form(label: Message, to_command: impl Fn(&Fields, Offset) -> Command + 'static) -> El {
    let submitted = move |lab: &mut Lab, fields: &Fields| match offset(fields) {
        Ok(to) => _ = lab.act(to_command(fields, to)),
        Err(message) => lab.complain(message),
    };
    form(submitted)
        .class("stack")
        .child(el("div.inline").child(field(m!("to-offset"), "offset", "earliest".into())).child(submit(label)))
}

pub fn group(lab: &Lab, group: &Group) -> El {
    let name = group.name.clone();
    let to_command: Rc<dyn Fn(Config) -> Command> =
        Rc::new(move |config| Command::SetGroup { group: name.clone(), config });
    let choice = |label, setting: &'static str, options| {
        let to_command = to_command.clone();
        select(label, options, &group.settings.get(setting), move |lab, value| {
            _ = lab.act(to_command(config(setting, value)))
        })
    };
    let dealing = match group.protocol() {
        Protocol::Classic => {
            let current = group.settings.get(STRATEGY);
            let usual = crate::sim::Strategies::USUAL;
            let unusual = Some(current.as_str()).filter(|current| !usual.contains(current));
            choice(m!("assignor"), STRATEGY, [plain(usual), plain(unusual.as_slice())].concat())
        }
        Protocol::Consumer => choice(m!("assignor"), REMOTE, plain(crate::sim::RemoteAssignor::NAMES)),
        Protocol::Share => choice(m!("acquire-mode"), ACQUIRE, plain(crate::sim::AcquireMode::NAMES)),
    };
    let name = group.name.clone();
    let everyone = |action| {
        group
            .live_consumers()
            .filter(move |(_, c)| c.is_alive() == (action == Action::Close))
            .map(move |(_, c)| Command::Consumer { consumer: c.name.clone(), action })
    };
    let all = |label, action| {
        let commands: Vec<Command> = everyone(action).collect();
        widgets::button(label).flag("disabled", commands.is_empty()).click(move |lab| _ = lab.act_all(commands.clone()))
    };
    let reset = fold(lab, "reset", m!("reset-offsets"))
        .child(el("p.row").child(all(m!("close-all"), Action::Close)).child(all(m!("start-all"), Action::Start)))
        .child(offset_form(m!("reset"), move |_, to| Command::ResetOffsets { group: name.clone(), to }));
    let rest = |name: &str| ![PROTOCOL, REMOTE, ACQUIRE, PROCESSING, "group.instance.id"].contains(&name);
    el("div.stack")
        .maybe(
            (group.protocol() != Protocol::Share)
                .then(|| choice(m!("protocol"), PROTOCOL, worded("kind", Protocol::VALUES))),
        )
        .child(dealing)
        .child(processing(&group.settings, to_command.clone()))
        .child(fold(lab, "consumer-settings", m!("group-settings")).child(hint(m!("restarts-hint"))).child(settings(
            &group.settings,
            &rest,
            to_command.clone(),
        )))
        .child(reset)
        .child(replace(lab, group))
        .child(el("p").child(command(m!("remove-group"), Command::RemoveGroup { group: group.name.clone() })))
}

/// A group cannot change its type, so its applications start again under a new id.
fn replace(lab: &Lab, group: &Group) -> El {
    let (kind, label) = match group.settings.group_type() {
        GroupType::Consumer => (GroupType::Share, m!("restart-as-share")),
        GroupType::Share => (GroupType::Consumer, m!("restart-as-consumer")),
    };
    let is_taken = |name: &str| lab.sim().group_named(name).is_ok();
    let stem = group.name.trim_end_matches("-share").trim_end_matches("-consumer");
    let name = Some(format!("{stem}-{kind}"))
        .filter(|name| !is_taken(name))
        .unwrap_or_else(|| free_name(kind.name(), &is_taken));
    let why = hint(m!("restart-as-hint", name = name.as_str()));
    let replace = Command::ReplaceGroup { group: group.name.clone(), name, kind, config: Config::new() };
    el("div.stack").child(el("p").child(command(label, replace))).child(why)
}

pub fn consumer(lab: &Lab, consumer: &Consumer) -> El {
    let actions: &[Action] = match consumer.life {
        Life::Running => &[Action::Crash, Action::Stall, Action::Close, Action::Restart, Action::Remove],
        Life::Stalled => &[Action::Start, Action::Crash, Action::Remove],
        _ => &[Action::Start, Action::Remove],
    };
    let act = |&action: &Action| {
        let label = if action == Action::Start && consumer.is_alive() {
            m!("resume")
        } else {
            words::named("action", action.name())
        };
        command(label, Command::Consumer { consumer: consumer.name.clone(), action }).class("small")
    };
    let name = consumer.name.clone();
    let to_command: Rc<dyn Fn(Config) -> Command> =
        Rc::new(move |config| Command::SetConsumer { consumer: name.clone(), config });
    let own = settings(&consumer.settings, &|name| name != PROTOCOL && name != PROCESSING, to_command.clone());
    let folded =
        fold(lab, "consumer-settings", m!("consumer-settings")).child(processing(&consumer.settings, to_command));
    el("div.stack")
        .child(el("div.row").children(actions.iter().map(act)).child(move_out(consumer)))
        .child(subscription::editor(lab, consumer))
        .child(folded.child(hint(m!("restarts-hint"))).child(own))
        .maybe((consumer.settings.protocol != Protocol::Share).then(|| seek(lab, consumer)))
}

/// The same application, started again under a new `group.id`.
fn move_out(consumer: &Consumer) -> El {
    let Consumer { name, subscription, settings, .. } = consumer.clone();
    widgets::button(m!("own-group")).class("small").click(move |lab| {
        let mut config = settings.changes_from(&ConsumerSettings::default());
        config.retain(|name, _| settings.protocol.takes(name) && name != "group.instance.id");
        let consumers = vec![ConsumerSpec { name: name.clone(), ..ConsumerSpec::default() }];
        let (kind, subscription) = (settings.group_type(), subscription.as_deref().cloned());
        let group = GroupSpec { name: lab.new_group_name(), kind, config, subscription, consumers };
        lab.act_all(vec![
            Command::Consumer { consumer: name.clone(), action: Action::Remove },
            Command::AddGroup(group),
        ]);
    })
}

fn seek(lab: &Lab, consumer: &Consumer) -> El {
    let (cluster, name) = (&lab.sim().world.cluster, consumer.name.clone());
    let first = consumer.claims().first().map_or_else(String::new, |claim| cluster.list(&[claim.partition]));
    let to_command = move |fields: &Fields, to| {
        let text = fields.text("partition");
        let (topic, number) = split_partition(text.trim()).unwrap_or((&text, 0));
        Command::Seek { consumer: name.clone(), topic: topic.into(), partition: number, to }
    };
    let partition = labelled(m!("partition"), widgets::input("text").attr("name", "partition").attr("value", first));
    fold(lab, "seek", m!("seek")).child(offset_form(m!("seek-now"), to_command).class("reversed").child(partition))
}
