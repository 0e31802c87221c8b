//! What is due to happen, in order of time and then of scheduling.
//!
//! Timers are never cancelled. Their owner stores when each is due, and ignores one that fires at another time.

use super::{BrokerId, ConsumerId, GroupId, PartitionId, ProducerId, Time};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

/// One way across the network.
pub const LATENCY: Time = Time(500);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Event {
    /// A broker looks at a producer's requests.
    Serve(ProducerId, BrokerId),
    Respond(ProducerId, BrokerId),
    Replicated(PartitionId, BrokerId),
    /// Requests that wait on replication at this broker may be answerable.
    Recheck(BrokerId),
    Truncated(PartitionId),
    Fence(BrokerId),
    Chore(Chore),
    Coordinator(GroupId),
    Locks(GroupId, PartitionId),
    Consumer(GroupId, ConsumerId, ConsumerTimer),
}

/// The brokers' periodic tasks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Chore {
    ShrinkIsr,
    Retention,
    PreferredLeaders,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ConsumerTimer {
    Poll,
    Processed,
    Heartbeat,
    Commit,
    PollTimeout,
    Metadata,
    Start,
}

#[derive(Clone, Debug, Default)]
pub struct Agenda {
    /// Latency is constant, so messages need no sorting.
    network: VecDeque<(Time, Event)>,
    timers: BinaryHeap<Reverse<(Time, u64, Event)>>,
    scheduled: u64,
}

impl Agenda {
    #[inline]
    pub fn send(&mut self, now: Time, event: Event) {
        self.network.push_back((now + LATENCY, event));
    }

    pub fn at(&mut self, at: Time, event: Event) {
        self.scheduled += 1;
        self.timers.push(Reverse((at, self.scheduled, event)));
    }

    #[inline]
    pub fn next_at(&self) -> Time {
        self.next_message().min(self.timers.peek().map_or(Time::NEVER, |timer| timer.0.0))
    }

    #[inline]
    pub fn next_message(&self) -> Time {
        self.network.front().map_or(Time::NEVER, |message| message.0)
    }

    /// The next event, which is due `now`.
    #[inline]
    pub fn pop(&mut self, now: Time) -> Option<Event> {
        if self.next_message() == now {
            self.network.pop_front().map(|message| message.1)
        } else {
            self.timers.pop().map(|timer| timer.0.2)
        }
    }
}
