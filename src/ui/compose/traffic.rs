//! Steady traffic and bursts.

use crate::kafka::Serializer;
use crate::kafka::json;
use crate::sim::producer::Producer;
use crate::sim::{Command, KeySource, Population, TopicId, Traffic, Weights};
use crate::ui::dom::{El, el};
use crate::ui::lab::Lab;
use crate::ui::widgets::{
    self, Fields, button, field, fold, form, hint, number_field, select, submit, text_area, worded,
};
use crate::ui::words::{Message, m};

const SOURCES: &[&str] =
    &["users", "zipf", "list", "cycle", "none", "zodiac", "initials", "surnames", "song", "weighted"];

fn source_name(keys: &KeySource) -> &'static str {
    match keys {
        KeySource::None => "none",
        KeySource::List(_) => "list",
        KeySource::Cycle(_) => "cycle",
        KeySource::Users(_) => "users",
        KeySource::Zipf(_) => "zipf",
        KeySource::Population(population) => population.name(),
        KeySource::Weighted(_) => "weighted",
    }
}

/// One key a line, then its weight. A key that would not survive that is written as JSON, as is a null key.
fn show_weights(weights: &Weights) -> String {
    let line = |(key, weight): &(Option<String>, u64)| match key {
        Some(key) if parse_weights(&format!("{key} 1")).is_ok_and(|parsed| parsed == [(Some(key.clone()), 1)]) => {
            format!("{key} {weight}\n")
        }
        _ => format!("{} {weight}\n", serde_json::Value::from(key.clone())),
    };
    weights.iter().map(line).collect()
}

fn parse_weights(text: &str) -> Result<Weights, Message> {
    let parse = |(line, text): (usize, &str)| {
        let parts =
            text.trim().rsplit_once([' ', '\t', ',', '，']).and_then(|(key, weight)| Some((key, weight.parse().ok()?)));
        let (key, weight) = parts.ok_or_else(|| m!("error-weight", line, text))?;
        let key = key.trim_end_matches([' ', '\t', ',', '，']);
        Ok((json::from_str(key).unwrap_or_else(|_| Some(key.to_owned())), weight))
    };
    (1..).zip(text.split(['\n', '\r']).filter(|line| !line.trim().is_empty())).map(parse).collect()
}

fn read_keys(source: &str, fields: &Fields) -> Result<KeySource, Message> {
    Ok(match source {
        "none" => KeySource::None,
        "list" => KeySource::List(widgets::parse_list(&fields.text("list"))),
        "cycle" => KeySource::Cycle(fields.number("count")),
        "users" => KeySource::Users(fields.number("count")),
        "zipf" => KeySource::Zipf(fields.number("count")),
        _ => {
            let weights = parse_weights(&fields.text("weights"))?;
            let unedited = source.parse().ok().filter(|population: &Population| population.weights() == weights);
            unedited.map_or(KeySource::Weighted(weights), KeySource::Population)
        }
    })
}

fn key_fields(source: &str, running: Option<&KeySource>) -> El {
    let fields = el("div.stack").key(SOURCES.iter().position(|&known| known == source).unwrap_or(0));
    match (source, running) {
        ("none", _) => fields,
        ("list", Some(KeySource::List(keys))) => fields.child(field(m!("key-list"), "list", widgets::show_list(keys))),
        ("list", _) => fields.child(field(m!("key-list"), "list", "A, B, C".into())),
        (
            "cycle" | "users" | "zipf",
            Some(&(KeySource::Cycle(count) | KeySource::Users(count) | KeySource::Zipf(count))),
        ) => fields.child(number_field(m!("key-count"), "count", count.into())),
        ("cycle" | "users" | "zipf", _) => fields.child(number_field(m!("key-count"), "count", 20)),
        _ => {
            let population = source.parse().ok().map(KeySource::Population);
            let weights = population.as_ref().or(running).and_then(|keys| keys.weights(Serializer::String).ok());
            let text = weights.map_or("A 5\nB 1\n".into(), |weights| show_weights(&weights));
            let approximate =
                matches!(source, "initials" | "surnames" | "song").then(|| hint(m!("surnames-approximate")));
            fields.child(text_area(m!("weights"), "weights", &text)).maybe(approximate)
        }
    }
}

pub fn view(lab: &Lab, producer: &Producer, topic: TopicId) -> El {
    let running = producer.steady.as_ref().map(|flow| &*flow.traffic);
    let source = lab.draft.source.clone().unwrap_or_else(|| {
        running.map_or(if lab.draft.no_key { "none" } else { "users" }, |t| source_name(&t.keys)).into()
    });
    let (name, topic, chosen) =
        (producer.name.clone(), lab.sim().world.cluster.topics[topic].name.clone(), source.clone());
    let submitted = move |lab: &mut Lab, fields: &Fields| {
        let (producer, topic, value_bytes) = (name.clone(), topic.clone(), fields.number("bytes"));
        match read_keys(&chosen, fields) {
            Err(message) => lab.complain(message),
            Ok(keys) if fields.pressed == "burst" => {
                _ = lab.act(Command::Burst { producer, topic, count: fields.number("burst"), value_bytes, keys })
            }
            Ok(keys) => {
                _ = lab.act(Command::SetTraffic {
                    producer,
                    traffic: Some(Traffic { topic, rate: fields.number("rate"), value_bytes, keys }),
                })
            }
        }
    };
    let stop = running.map(|_| {
        widgets::command(m!("stop-traffic"), Command::SetTraffic { producer: producer.name.clone(), traffic: None })
    });
    let steady = el("div.inline")
        .child(number_field(m!("rate"), "rate", running.map_or(5, |traffic| traffic.rate.into())))
        .child(submit(if running.is_some() { m!("apply") } else { m!("start-traffic") }))
        .maybe(stop);
    let burst = el("div.inline")
        .child(number_field(m!("burst-count"), "burst", 12))
        .child(button(m!("burst")).attr("type", "submit").attr("value", "burst"));
    let fields = form(submitted)
        .class("stack")
        .child(select(m!("key-source"), worded("source", SOURCES), &source, |lab, source| {
            lab.draft.source = Some(source.into())
        }))
        .child(key_fields(&source, running.map(|traffic| &traffic.keys)))
        .child(number_field(m!("value-bytes"), "bytes", running.map_or(100, |traffic| traffic.value_bytes.into())))
        .child(steady)
        .child(burst);
    fold(lab, "traffic", running.map_or_else(|| m!("traffic"), |traffic| m!("traffic-running", rate = traffic.rate)))
        .child(fields)
}
