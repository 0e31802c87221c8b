//! What is compared of a run, real or simulated.

use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Default)]
pub struct Trace {
    /// From time zero on, for each consumer, partition and so on.
    pub tracks: BTreeMap<Track, Vec<Event>>,
    pub counts: BTreeMap<Count, f64>,
    /// At the end, by consumer.
    pub owners: BTreeMap<String, Vec<String>>,
    pub states: BTreeMap<String, String>,
    /// Of the producers.
    pub exceptions: BTreeSet<String>,
    /// The commands' numbers.
    pub refused: BTreeSet<u64>,
    /// Each consumer's last epoch, and how far its group had come by time zero.
    epochs: BTreeMap<String, i64>,
    epochs_at_zero: BTreeMap<String, i64>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Track {
    /// A consumer's callbacks and exceptions.
    Callbacks(String),
    /// A consumer's generations or member epochs, counted from time zero.
    Epochs(String),
    /// A consumer's JoinGroup, SyncGroup and LeaveGroup requests.
    Requests(String),
    /// A group's commits that moved an offset.
    Commits(String),
    /// The brokers that coordinate a group.
    Coordinators(String),
    /// A partition's leader, in-sync set and eligible leaders.
    Replicas(String),
    FirstFailure,
    LastProcessed,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Count {
    Sent,
    Acked,
    Failed,
    Lost,
    Processed,
    Repeated,
    Stored,
    StoredIn(String),
    ProcessedBy(String),
    Committed(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub seconds: f64,
    pub what: String,
    pub partitions: Vec<String>,
}

impl Trace {
    pub fn note(&mut self, track: Track, ms: f64, what: impl Into<String>, partitions: Vec<String>) {
        if ms >= 0.0 {
            self.tracks.entry(track).or_default().push(Event { seconds: ms / 1000.0, what: what.into(), partitions });
        }
    }

    /// Notes it unless the track's last event says the same.
    pub fn note_change(&mut self, track: Track, ms: f64, what: String) {
        if self.tracks.get(&track).and_then(|events| events.last()).is_none_or(|last| last.what != what) {
            self.note(track, ms, what, Vec::new());
        }
    }

    /// How many epochs the set-up takes depends on which consumer wins a race, so they are counted from there.
    pub fn note_epoch(&mut self, group: &str, consumer: &str, ms: f64, epoch: i64) {
        if epoch <= 0 || self.epochs.insert(consumer.into(), epoch) == Some(epoch) {
            return;
        }
        let at_zero = self.epochs_at_zero.entry(group.into()).or_default();
        if ms < 0.0 {
            *at_zero = epoch.max(*at_zero);
        }
        let since = epoch - *at_zero;
        self.note(Track::Epochs(consumer.into()), ms, format!("{since:+}"), Vec::new());
    }

    pub fn add(&mut self, count: Count, more: f64) {
        *self.counts.entry(count).or_default() += more;
    }
}

pub fn replicas(leader: Option<u8>, mut in_sync: Vec<u8>, mut eligible: Vec<u8>) -> String {
    in_sync.sort_unstable();
    eligible.sort_unstable();
    format!("leader {leader:?} isr {in_sync:?} elr {eligible:?}")
}

pub fn median_counts(traces: &[Trace]) -> BTreeMap<Count, f64> {
    let median = |count: &Count| {
        let mut values: Vec<f64> = traces.iter().map(|trace| trace.counts.get(count).copied().unwrap_or(0.0)).collect();
        values.sort_by(f64::total_cmp);
        (count.clone(), values[values.len() / 2])
    };
    traces.iter().flat_map(|trace| trace.counts.keys()).map(median).collect()
}
