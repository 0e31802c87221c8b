//! Reads what the rig wrote.

use crate::trace::{Count, Trace, Track, replicas};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

const FOLDER: &str = "tests/kafka/recordings";

#[derive(Deserialize)]
pub struct Recording {
    #[serde(skip)]
    pub name: String,
    #[serde(rename = "scenario")]
    pub json: Value,
    pub runs: Vec<RealRun>,
}

#[derive(Deserialize)]
pub struct RealRun {
    pub events: Vec<RealEvent>,
    pub records: Vec<RealRecord>,
    pub end: End,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct RealEvent {
    pub at: f64,
    pub event: String,
    pub consumer: String,
    pub partitions: Vec<String>,
    partition: String,
    api: String,
    exception: String,
    epoch: i64,
    command: u64,
    broker: u8,
    leader: Option<u8>,
    isr: Vec<u8>,
    elr: Vec<u8>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct RealRecord {
    pub key: Option<String>,
    pub sent: f64,
    pub acked: Option<f64>,
    pub failed: Option<f64>,
    exception: Option<String>,
    pub partition: Option<String>,
    pub offsets: Vec<i64>,
    pub timestamp: i64,
    /// By whom, and when.
    pub processed: Vec<(String, f64)>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct End {
    pub owners: BTreeMap<String, Vec<String>>,
    /// Each consumer's group.
    pub consumers: BTreeMap<String, String>,
    groups: BTreeMap<String, GroupEnd>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct GroupEnd {
    state: Option<String>,
    committed: BTreeMap<String, i64>,
    shares: BTreeMap<String, Vec<String>>,
}

impl Recording {
    pub fn named(name: &str) -> Self {
        let text = std::fs::read_to_string(format!("{FOLDER}/{name}.json"));
        let recording = serde_json::from_str(&text.unwrap_or_else(|_| panic!("./dev record {name}"))).unwrap();
        Self { name: name.into(), ..recording }
    }

    pub fn all() -> Vec<Self> {
        let name = |entry: std::fs::DirEntry| entry.path().file_stem().unwrap().display().to_string();
        let mut names: Vec<String> = std::fs::read_dir(FOLDER).unwrap().map(Result::unwrap).map(name).collect();
        names.sort();
        names.iter().map(|name| Self::named(name)).collect()
    }
}

impl RealRun {
    pub fn trace(&self) -> Trace {
        let mut trace = Trace::default();
        self.events.iter().for_each(|event| self.add_event(event, &mut trace));
        self.records.iter().for_each(|record| add_record(record, &self.end.consumers, &mut trace));
        let first_failure = self.records.iter().filter_map(|record| record.failed).reduce(f64::min);
        let last_processed =
            self.records.iter().flat_map(|record| &record.processed).map(|&(_, at)| at).reduce(f64::max);
        for (track, at) in [(Track::FirstFailure, first_failure), (Track::LastProcessed, last_processed)] {
            at.into_iter().for_each(|at| trace.note(track.clone(), at, "", Vec::new()));
        }
        trace.owners.clone_from(&self.end.owners);
        for (name, group) in &self.end.groups {
            trace.owners.extend(group.shares.clone());
            trace.states.extend(group.state.clone().map(|state| (name.clone(), state)));
            trace.add(Count::Committed(name.clone()), group.committed.values().sum::<i64>() as f64);
        }
        trace
    }

    fn add_event(&self, event: &RealEvent, trace: &mut Trace) {
        let (at, consumer) = (event.at, event.consumer.clone());
        let group = self.end.consumers.get(&consumer).cloned().unwrap_or_default();
        match event.event.as_str() {
            "assigned" | "revoked" | "lost" => {
                trace.note(Track::Callbacks(consumer), at, &event.event, event.partitions.clone())
            }
            "threw" => trace.note(Track::Callbacks(consumer), at, &event.exception, Vec::new()),
            "request" => trace.note(Track::Requests(consumer), at, &event.api, Vec::new()),
            "committed" => trace.note(Track::Commits(group), at, "", Vec::new()),
            "epoch" => trace.note_epoch(&group, &consumer, at, event.epoch),
            "coordinator" => trace.note_change(Track::Coordinators(group), at.max(0.0), event.broker.to_string()),
            "refused" => _ = trace.refused.insert(event.command),
            "replicas" => {
                let state = replicas(event.leader, event.isr.clone(), event.elr.clone());
                trace.note_change(Track::Replicas(event.partition.clone()), at, state);
            }
            _ => {}
        }
    }
}

fn add_record(record: &RealRecord, group_of: &BTreeMap<String, String>, trace: &mut Trace) {
    let (acked, copies) = (record.acked.is_some(), record.offsets.len() as f64);
    trace.add(Count::Sent, 1.0);
    trace.add(Count::Acked, acked.into());
    trace.add(Count::Failed, record.failed.is_some().into());
    trace.add(Count::Lost, (acked && copies == 0.0).into());
    trace.add(Count::Stored, copies);
    record.partition.iter().for_each(|partition| trace.add(Count::StoredIn(partition.clone()), copies));
    trace.add(Count::Processed, record.processed.len() as f64);
    record.processed.iter().for_each(|(consumer, _)| trace.add(Count::ProcessedBy(consumer.clone()), 1.0));
    trace.exceptions.extend(record.exception.clone());
    let mut groups: Vec<_> = record.processed.iter().map(|(consumer, _)| &group_of[consumer]).collect();
    groups.sort_unstable();
    groups.dedup();
    trace.add(Count::Repeated, (record.processed.len() - groups.len()) as f64);
}
