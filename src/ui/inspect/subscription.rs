//! A consumer's subscription: a list of topics, a pattern, or `assign()`.

use crate::kafka::names::split_partition;
use crate::sim::consumer::Consumer;
use crate::sim::{Command, Subscription};
use crate::ui::dom::{El, el};
use crate::ui::lab::{self, Lab};
use crate::ui::widgets::{Fields, command, field, form, hint, input, labelled, parse_list, select, submit, worded};
use crate::ui::words::{Message, m, word};
use std::collections::{BTreeMap, BTreeSet};
use yew::virtual_dom::ListenerKind;

const KINDS: &[&str] = &["topics", "pattern", "re2j", "assign"];

fn read(kind: &str, fields: &Fields) -> Result<Subscription, Message> {
    let text = fields.text("text");
    Ok(match kind {
        "pattern" => Subscription::Pattern(text),
        "re2j" => Subscription::Re2j(text),
        "assign" if text.trim().is_empty() => return Err(m!("error-partition-name", text)),
        "assign" => {
            let mut partitions = BTreeMap::<String, BTreeSet<u32>>::new();
            for text in parse_list(&text) {
                let parts = split_partition(&text);
                let (topic, number) = parts.ok_or_else(|| m!("error-partition-name", text = text.as_str()))?;
                partitions.entry(topic.into()).or_default().insert(number);
            }
            Subscription::Assign(partitions)
        }
        _ => Subscription::Topics(fields.all("topic")),
    })
}

pub fn editor(lab: &Lab, consumer: &Consumer) -> El {
    let (current, text) = match consumer.subscription.as_deref() {
        None | Some(Subscription::Topics(_)) => ("topics", String::new()),
        Some(Subscription::Pattern(pattern)) => ("pattern", pattern.clone()),
        Some(Subscription::Re2j(pattern)) => ("re2j", pattern.clone()),
        Some(Subscription::Assign(topics)) => {
            let each = topics
                .iter()
                .flat_map(|(topic, numbers)| numbers.iter().map(move |number| format!("{topic}-{number}")));
            ("assign", each.collect::<Vec<_>>().join(", "))
        }
    };
    let kind = lab.edits.subscription_kind.clone().unwrap_or_else(|| current.into());
    let text = if kind == current { text } else { String::new() };
    let fields = match kind.as_str() {
        "topics" => topic_boxes(lab, consumer),
        "assign" => field(m!("assign-partitions"), "text", text),
        _ => pattern_field(lab, consumer, &kind, text),
    };
    let (name, chosen) = (consumer.name.clone(), kind.clone());
    let submitted = move |lab: &mut Lab, fields: &Fields| match read(&chosen, fields) {
        Ok(subscription) => {
            _ = lab.act(Command::Subscribe { consumer: name.clone(), subscription: Some(subscription) })
        }
        Err(message) => lab.complain(message),
    };
    let choose = |lab: &mut Lab, kind: &str| {
        (lab.edits.subscription_kind, lab.edits.pattern) = (Some(kind.into()), None);
        if matches!(kind, "pattern" | "re2j") {
            lab::attempt(lab::load_patterns());
        }
    };
    let unsubscribe =
        command(m!("unsubscribe"), Command::Subscribe { consumer: consumer.name.clone(), subscription: None });
    let apply = submit(if kind == "assign" { m!("call-assign") } else { m!("call-subscribe") });
    form(submitted)
        .class("stack panel")
        .child(select(m!("subscription"), worded("subscription", KINDS), &kind, choose))
        .maybe((kind != current && consumer.subscription.is_some()).then(|| hint(m!("mixing-hint"))))
        .child(fields.key(KINDS.iter().position(|&known| known == kind).unwrap_or(0)))
        .child(
            el("div.row")
                .child(apply.class("small"))
                .child(unsubscribe.class("small").flag("disabled", consumer.subscription.is_none())),
        )
}

fn topic_boxes(lab: &Lab, consumer: &Consumer) -> El {
    let listed: &[String] =
        if let Some(Subscription::Topics(topics)) = consumer.subscription.as_deref() { topics } else { &[] };
    let mut names: Vec<&String> = lab.sim().world.cluster.live_topics().map(|(_, topic)| &topic.name).collect();
    let missing: Vec<&String> = listed.iter().filter(|name| !names.contains(name)).collect();
    names.extend(missing);
    el("div.row").children(names.into_iter().map(|name| {
        let tick = input("checkbox").attr("name", "topic").attr("value", name).flag("checked", listed.contains(name));
        el("label.check").child(tick).child(el("span").child(name.as_str()))
    }))
}

/// Shows what the pattern matches while it is typed.
fn pattern_field(lab: &Lab, consumer: &Consumer, kind: &str, current: String) -> El {
    let pattern = lab.edits.pattern.clone().unwrap_or_else(|| current.clone());
    let subscription =
        if kind == "re2j" { Subscription::Re2j(pattern.clone()) } else { Subscription::Pattern(pattern.clone()) };
    let matches = match (lab.patterns_loaded && !pattern.is_empty())
        .then(|| lab.sim().world.resolve(Some(&subscription), &consumer.settings))
    {
        None => hint(m!("pattern-hint")),
        Some(Ok(topics)) if topics.is_empty() => hint(m!("pattern-matches-none")),
        Some(Ok(topics)) => hint(m!("pattern-matches", topics = topics.join(", "))),
        Some(Err(refusal)) => el("p.bad").child(word(&refusal)),
    };
    let typed = Box::new(|lab: &mut Lab, text: &str| lab.edits.pattern = Some(text.into()));
    let control = input("text").attr("name", "text").attr("value", current).on_text(ListenerKind::oninput, typed);
    el("div").child(labelled(m!("pattern"), control)).child(matches)
}
