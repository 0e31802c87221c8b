//! What happened, as data for the event log.

use super::consumer::ConsumerError;
use super::producer::SendError;
use super::{Refusal, Time};
use crate::kafka::assignor::Assignor;
use crate::kafka::worded;
use std::collections::VecDeque;
use std::rc::Rc;

const KEPT: usize = 200;
const REPEAT_AFTER: Time = Time::seconds(10);

worded! {
    Note "note" {
        Stored { key: Option<String>, topic: String, partition: u32, offset: i64 },
        Read { consumer: String, key: Option<String>, topic: String, partition: u32, offset: i64 },
        Burst { producer: String, count: u32 },
        TrafficStarted { producer: String, rate: u32 },
        TrafficStopped { producer: String },
        Configured { target: String, changes: String },
        ClusterConfigured { changes: String },
        BrokerAdded { broker: usize },
        Added { target: String },
        Removed { target: String },
        Refused { number: usize, refusal: Refusal },
        SendFailed { producer: String, failure: SendError },
        SendBlocked { producer: String },
        RequestTimedOut { producer: String, broker: u8 },
        PartitionsAdded { topic: String, partitions: u32 },
        PartitionsNoticed { client: String, topic: String, partitions: u32 },
        BrokerHung { broker: u8 },
        BrokerSlow { broker: u8, ms: u32 },
        BrokerCrashed { broker: u8 },
        BrokerShutDown { broker: u8 },
        BrokerBack { broker: u8 },
        BrokerFenced { broker: u8 },
        BrokerUnfenced { broker: u8 },
        Elected { topic: String, partition: u32, broker: u8, clean: bool },
        Leaderless { topic: String, partition: u32 },
        LeftIsr { topic: String, partition: u32, broker: u8 },
        RejoinedIsr { topic: String, partition: u32, broker: u8 },
        Lost { topic: String, partition: u32, count: i64 },
        Expired { topic: String, partition: u32, start: i64 },
        Started { consumer: String },
        Closed { consumer: String },
        Crashed { consumer: String },
        Stalled { consumer: String },
        Threw { consumer: String, exception: ConsumerError },
        Coordinating { group: String, broker: u8 },
        CoordinatorLost { group: String },
        GroupReplaced { group: String, name: String },
        Rebalancing { group: String },
        Generation { group: String, generation: u32, leader: String, assignor: Assignor },
        Target { group: String, epoch: u32, assignor: Assignor },
        SessionExpired { group: String, consumer: String },
        Evicted { consumer: String },
        Returned { consumer: String },
        Assigned { consumer: String, partitions: String },
        Revoked { consumer: String, partitions: String },
        PartitionsLost { consumer: String, partitions: String },
        Sharing { consumer: String, partitions: String },
        Skipped { consumer: String, topic: String, partition: u32, count: i64 },
        OffsetsReset { group: String },
        LocksExpired { group: String, topic: String, partition: u32 },
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub at: Time,
    pub note: Note,
}

#[derive(Clone, Debug, Default)]
pub struct Journal {
    entries: VecDeque<Rc<Entry>>,
    /// Rises with each entry, append and delivery.
    pub activity: u64,
    /// How many entries there have been.
    pub written: u64,
}

impl Journal {
    /// Oldest first.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Rc<Entry>> {
        self.entries.iter()
    }

    /// How many entries are no longer kept.
    pub fn forgotten(&self) -> u64 {
        self.written - self.entries.len() as u64
    }

    pub(super) fn write(&mut self, at: Time, note: Note) {
        // The set-up settles before time zero, and is not news.
        if at < Time::ZERO {
            return;
        }
        self.activity += 1;
        self.written += 1;
        self.entries.push_back(Rc::new(Entry { at, note }));
        if self.entries.len() > KEPT {
            self.entries.pop_front();
        }
    }

    /// For what can happen many times a second.
    pub(super) fn write_rarely(&mut self, at: Time, note: Note) {
        if !self.entries.iter().rev().take_while(|entry| entry.at + REPEAT_AFTER > at).any(|entry| entry.note == note) {
            self.write(at, note);
        }
    }
}
