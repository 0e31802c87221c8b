//! Upgrades scenarios and lessons of format 1, which could hold things that Kafka refuses. Each is rewritten as what
//! Kafka needs for the same run.

pub mod pattern;

use crate::kafka::json;
use crate::kafka::pattern::Dialect;
use crate::sim::{Bound, ClusterSettings};
use serde_json::{Map, Value, json};
use std::collections::{BTreeMap, BTreeSet};

const PROTOCOL: &str = "group.protocol";
const IDEMPOTENCE: &str = "enable.idempotence";
const IN_FLIGHT: &str = "max.in.flight.requests.per.connection";
/// Leaves room for a suffix within the longest name.
const STEM_LENGTH: usize = 230;

/// [`pattern::upgrade`], or a way to it. The page keeps that with the regex engine, out of its first download.
pub type Rewriter<'a> = &'a dyn Fn(&str, Dialect, usize) -> String;

type Object = Map<String, Value>;

/// What the commands so far have set, since a setting's upgrade depends on the others.
#[derive(Clone)]
struct Upgrade<'a> {
    /// The producers' settings as they were written.
    producers: BTreeMap<String, Object>,
    /// Producers whose idempotence is now spelled out.
    spelled_out: BTreeSet<String>,
    share_groups: BTreeSet<String>,
    /// Every group name in the file, and those made up for it.
    names: BTreeSet<String>,
    longest_name: usize,
    rewrite: Rewriter<'a>,
}

pub(crate) fn upgrade_scenario(scenario: &mut Value, rewrite: Rewriter) {
    Upgrade::of(scenario, rewrite).scenario(scenario);
}

/// A step's commands go on from the scenario as the earlier runs leave it.
pub(crate) fn upgrade_lesson(lesson: &mut Value, rewrite: Rewriter) {
    let fresh = Upgrade::of(lesson, rewrite);
    let mut upgrade = fresh.clone();
    lesson.get_mut("scenario").into_iter().for_each(|scenario| upgrade.scenario(scenario));
    for step in items(lesson, "steps") {
        if let Some(scenario) = step.get_mut("scenario") {
            upgrade = fresh.clone();
            upgrade.scenario(scenario);
        }
        upgrade.clone().commands(step, "solution");
        upgrade.clone().commands(step, "wrong");
        upgrade.commands(step, "commands");
    }
}

fn items<'a>(parent: &'a mut Value, field: &str) -> impl Iterator<Item = &'a mut Value> {
    parent.get_mut(field).and_then(Value::as_array_mut).into_iter().flatten()
}

fn config(parent: &mut Value) -> Option<&mut Object> {
    parent.get_mut("config")?.as_object_mut()
}

fn number(config: &Object, name: &str) -> Option<i64> {
    json::text(config.get(name)?).parse().ok()
}

fn collect_names(value: &Value, names: &mut BTreeSet<String>) {
    names.extend(value["name"].as_str().map(str::to_owned));
    let children = value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(Map::values));
    children.for_each(|child| collect_names(child, names));
}

impl<'a> Upgrade<'a> {
    fn of(file: &Value, rewrite: Rewriter<'a>) -> Self {
        let (mut names, (producers, spelled_out, share_groups)) = Default::default();
        collect_names(file, &mut names);
        let longest_name = names.iter().map(String::len).max().unwrap_or(0);
        Self { producers, spelled_out, share_groups, names, longest_name, rewrite }
    }

    fn scenario(&mut self, scenario: &mut Value) {
        if let Some(version) = scenario.get_mut("version") {
            *version = super::VERSION.into();
        }
        config(scenario).into_iter().for_each(upgrade_timers);
        items(scenario, "producers").for_each(|producer| self.producer(producer, "name"));
        items(scenario, "groups").for_each(|group| self.group(group));
        self.commands(scenario, "commands");
    }

    fn commands(&mut self, parent: &mut Value, field: &str) {
        for command in items(parent, field).filter_map(|timed| timed.get_mut(1)) {
            match command["do"].as_str().unwrap_or_default() {
                "set-cluster" => config(command).into_iter().for_each(upgrade_timers),
                "add-producer" => self.producer(command, "name"),
                "set-producer" => self.producer(command, "producer"),
                "add-group" => self.group(command),
                "set-group" => self.switch_protocol(command),
                "add-consumer" => command.get_mut("consumer").into_iter().for_each(|spec| self.pattern(spec)),
                "subscribe" => self.pattern(command),
                _ => {}
            }
        }
    }

    /// More than five requests in flight need idempotence to be turned off in so many words.
    fn producer(&mut self, spec: &mut Value, name_field: &str) {
        let name = json::text(&spec[name_field]);
        if name_field == "name" {
            self.producers.remove(&name);
            self.spelled_out.remove(&name);
        }
        let Some(changes) = config(spec) else { return };
        let all = self.producers.entry(name.clone()).or_default();
        all.extend(changes.clone());
        let idempotent = all.get("acks").is_none_or(|acks| acks == "all") && number(all, "retries") != Some(0);
        if !idempotent && number(all, IN_FLIGHT) > Some(5) {
            self.spelled_out.insert(name.clone());
        }
        if self.spelled_out.contains(&name) && !all.contains_key(IDEMPOTENCE) {
            changes.insert(IDEMPOTENCE.into(), idempotent.into());
        }
    }

    fn group(&mut self, spec: &mut Value) {
        let name = json::text(&spec["name"]);
        self.share_groups.remove(&name);
        if take_share_protocol(spec) {
            spec["type"] = json!("share");
            self.share_groups.insert(name);
        }
        self.pattern(spec);
        items(spec, "consumers").for_each(|spec| self.pattern(spec));
    }

    fn pattern(&self, parent: &mut Value) {
        for (field, dialect) in [("pattern", Dialect::Java), ("re2j", Dialect::Re2j)] {
            if let Some(Value::String(text)) = parent.pointer_mut(&format!("/subscription/{field}")) {
                *text = (self.rewrite)(text, dialect, self.longest_name);
            }
        }
    }

    /// A group cannot change its type, so its consumers move to a new one.
    fn switch_protocol(&mut self, command: &mut Value) {
        if command["config"].get(PROTOCOL).is_none() {
            return;
        }
        let (group, to_share) = (json::text(&command["group"]), take_share_protocol(command));
        let changes_type =
            if to_share { self.share_groups.insert(group.clone()) } else { self.share_groups.remove(&group) };
        if changes_type {
            let kind = if to_share { "share" } else { "consumer" };
            let stem = format!("{}-{kind}", group.chars().take(STEM_LENGTH).collect::<String>());
            let name = if self.names.contains(&stem) { format!("{stem}-{}", self.names.len()) } else { stem };
            self.names.insert(name.clone());
            (command["do"], command["name"], command["type"]) = (json!("replace-group"), json!(name), json!(kind));
        }
    }
}

fn take_share_protocol(spec: &mut Value) -> bool {
    spec["config"][PROTOCOL] == "share" && config(spec).and_then(|config| config.remove(PROTOCOL)).is_some()
}

/// Share groups took the timers of KIP-848, and no timer had the broker's bounds.
fn upgrade_timers(config: &mut Object) {
    for timer in ["heartbeat.interval.ms", "session.timeout.ms"] {
        if let Some(value) = config.get(&format!("group.consumer.{timer}")).cloned() {
            config.insert(format!("group.share.{timer}"), value);
        }
    }
    for Bound { timer, bound, beyond } in ClusterSettings::BOUNDS {
        let usual = ClusterSettings::default().number(bound);
        if let Some(value) = number(config, timer).filter(|value| value.cmp(&usual) == beyond) {
            config.insert(bound.into(), value.into());
        }
    }
}
