//! The one broker that all tests share. Each test has its own topics and groups.

use crate::service::{Service, rig_class_path};
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::LazyLock;

/// `Serve.java`, and the bootstrap address.
static BROKER: LazyLock<(Service, String)> = LazyLock::new(|| Service::start("Serve", &rig_class_path()));

/// A record as the broker keeps it, with its key and value in hex.
#[derive(Debug, Deserialize)]
pub struct Stored {
    pub partition: u32,
    pub offset: i64,
    pub timestamp: i64,
    pub key: Option<String>,
    pub value: String,
}

fn ask(request: Value) -> Value {
    BROKER.0.ask(request)
}

pub fn address() -> &'static str {
    &BROKER.1
}

/// Plays a scenario and gives its trace. `scope` goes before each of its names, and must begin no other test's topic.
pub fn play(scenario: &Value, scope: &str, warm_up_ms: u64) -> Value {
    ask(json!({ "do": "play", "scenario": scenario, "scope": scope, "warmUpMs": warm_up_ms }))
}

pub fn create_topic(topic: &str, partitions: u32) {
    ask(json!({ "do": "create-topic", "topic": topic, "partitions": partitions }));
}

pub fn write(topic: &str, partition: u32, value: &str) {
    ask(json!({ "do": "write", "topic": topic, "partition": partition, "value": value }));
}

/// A topic with one partition, which holds these values.
pub fn create_topic_with(topic: &str, values: &[&str]) {
    create_topic(topic, 1);
    for value in values {
        write(topic, 0, value);
    }
}

pub fn read(topic: &str) -> Vec<Stored> {
    serde_json::from_value(ask(json!({ "do": "read", "topic": topic }))).unwrap()
}

pub fn set_group(group: &str, config: Value) {
    ask(json!({ "do": "set-group", "group": group, "config": config }));
}

/// A consumer group's `type`, `assignor` and `members`, or null if the broker has not heard of it.
pub fn describe_group(group: &str) -> Value {
    ask(json!({ "do": "describe-group", "group": group }))
}

/// The group's offset in the topic's first partition.
pub fn committed(group: &str, topic: &str) -> Option<u64> {
    ask(json!({ "do": "committed", "group": group }))[format!("{topic}-0")].as_u64()
}

/// How many records of the topic's first partition the share group may still deliver, if the broker knows yet.
pub fn share_lag(group: &str, topic: &str) -> Option<u64> {
    ask(json!({ "do": "share-lag", "group": group }))[format!("{topic}-0")].as_u64()
}
