//! Output of Kafka's tools that holds no keys.

use super::signature::Head;
use crate::analysis::KeysError;
use crate::analysis::chatter::Listener;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Words that stand together in a heading of the describe tools.
const DESCRIBE: [[&str; 2]; 6] = [
    ["CURRENT-OFFSET", "LAG"],
    ["CONSUMER-ID", "#PARTITIONS"],
    ["COORDINATOR", "#MEMBERS"],
    ["PartitionCount", "ReplicationFactor"],
    ["Leader:", "Replicas:"],
    ["logSize", "Lag"],
];

/// From `kafka-get-offsets`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TopicOffsets {
    pub topic: String,
    /// By partition.
    pub offsets: Vec<u64>,
}

pub fn refuse(head: &Head, text: &str, is_whole: bool) -> Result<(), KeysError> {
    let is_heading =
        |line: &&str| !line.contains('"') && DESCRIBE.iter().any(|words| words.iter().all(|word| line.contains(word)));
    if head.lines.iter().take(15).any(is_heading) {
        return Err(KeysError::Describe);
    }
    match is_whole.then(|| offsets(text)).flatten() {
        Some(topics) => Err(KeysError::Offsets { topics }),
        None => Ok(()),
    }
}

/// Every line is `topic:partition:offset`, and each topic has each of its partitions once.
fn offsets(text: &str) -> Option<Vec<TopicOffsets>> {
    let (mut listener, mut topics) = (Listener::default(), BTreeMap::<&str, BTreeMap<usize, u64>>::new());
    for line in text.split(['\n', '\r']).filter(|line| listener.hear(line).is_none() && !line.trim().is_empty()) {
        let [topic, partition, offset] = line.trim().split(':').collect::<Vec<_>>()[..] else { return None };
        if topics.entry(topic).or_default().insert(partition.parse().ok()?, offset.parse().ok()?).is_some() {
            return None;
        }
    }
    let whole = |(topic, offsets): (&str, BTreeMap<usize, u64>)| {
        let has_all = offsets.keys().copied().eq(0..offsets.len());
        has_all.then(|| TopicOffsets { topic: topic.into(), offsets: offsets.into_values().collect() })
    };
    topics.into_iter().map(whole).collect()
}
