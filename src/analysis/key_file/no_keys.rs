//! Output of Kafka's tools that holds no keys.

use super::signature::Head;
use crate::analysis::chatter::Listener;
use crate::analysis::{KeysError, describe};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// From `kafka-get-offsets`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TopicOffsets {
    pub topic: String,
    /// With its partition, each that is known.
    pub offsets: Vec<(u32, u64)>,
}

pub fn refuse(head: &Head, text: &str, is_whole: bool) -> Result<(), KeysError> {
    if head.lines.iter().take(15).any(|line| describe::is_heading(line)) {
        return Err(KeysError::Describe);
    }
    let is_vertical =
        |line: &&str| line.starts_with("-[ RECORD ") || line.starts_with("****") && line.contains(". row ");
    if head.lines.iter().take(3).any(is_vertical) || head.mostly(|line| line.contains(" = ") && !line.contains('\t')) {
        return Err(KeysError::Vertical);
    }
    match is_whole.then(|| offsets(text)).flatten() {
        Some(topics) => Err(KeysError::Offsets { topics }),
        None => Ok(()),
    }
}

/// Every line is `topic:partition:offset`, and each topic has most of its partitions, each once.
fn offsets(text: &str) -> Option<Vec<TopicOffsets>> {
    let (mut listener, mut topics) = (Listener::default(), BTreeMap::<&str, BTreeMap<u32, Option<u64>>>::new());
    for line in text.split(['\n', '\r']).filter(|line| listener.hear(line).is_none() && !line.trim().is_empty()) {
        let [topic, partition, offset] = line.trim().split(':').collect::<Vec<_>>()[..] else { return None };
        let offset = if offset.is_empty() { None } else { Some(offset.parse().ok()?) };
        if topics.entry(topic).or_default().insert(partition.parse().ok()?, offset).is_some() {
            return None;
        }
    }
    let listed = |(topic, offsets): (&str, BTreeMap<u32, Option<u64>>)| {
        let has_most = offsets.keys().all(|&partition| (partition as usize) < 2 * offsets.len() - 1);
        let offsets = offsets.into_iter().filter_map(|(partition, offset)| Some((partition, offset?))).collect();
        has_most.then(|| TopicOffsets { topic: topic.into(), offsets })
    };
    topics.into_iter().map(listed).collect()
}
