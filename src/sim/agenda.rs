//! What is due to happen, in order of time and then of scheduling: messages on the network, and alarms.

use super::protocol::{Answer, Call, Produce};
use super::{BrokerId, ConsumerId, GroupId, PartitionId, ProducerId, Time};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};

/// One way across the network.
pub const LATENCY: Time = Time(500);
/// Superseded alarms are swept out when there are this many more than twice those left by the last sweep.
const SWEEP_SLACK: usize = 4096;

pub enum Event {
    Message(Message),
    Alarm(Alarm),
}

#[derive(Clone, Debug)]
pub enum Message {
    Produce(Produce),
    /// The request comes back with a verdict on each batch.
    Produced(Produce),
    /// The producer has closed its connection.
    Hangup(ProducerId, BrokerId),
    /// The broker's end of the numbered connection has gone.
    Dropped(ProducerId, BrokerId, u32),
    /// A waiting fetch returns, or a consumer's background thread has work for its `poll()`.
    Wake(GroupId, ConsumerId),
    Request(GroupId, Box<Call>),
    Response(GroupId, Box<Answer>),
}

impl Message {
    fn is_request_to(&self, group: GroupId) -> bool {
        matches!(self, Self::Request(to, _) if *to == group)
    }
}

/// Setting an alarm again supersedes it. The old setting may still ring, and its owner then finds nothing due.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Alarm {
    /// A broker looks at a producer's requests.
    Serve(BrokerId, ProducerId),
    Replicated(PartitionId, BrokerId),
    /// Requests that wait on replication at this broker may be answerable.
    Recheck(BrokerId),
    Truncated(PartitionId),
    /// The controller fences or unfences this broker.
    Controller(BrokerId),
    BrokersChanged,
    Chore(Chore),
    Coordinator(GroupId),
    Locks(GroupId, PartitionId),
    Consumer(GroupId, ConsumerId, ConsumerTimer),
}

/// The cluster's periodic tasks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::EnumCount)]
pub enum Chore {
    ShrinkIsr,
    Retention,
    PreferredLeaders,
    UncleanElections,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::EnumCount)]
pub enum ConsumerTimer {
    Processed,
    Heartbeat,
    AutoCommit,
    RetryCommit,
    CommitTimeout,
    FindCoordinator,
    PollTimeout,
    Metadata,
    Renew,
    FetchWait,
    Start,
}

#[derive(Clone, Debug, Default)]
pub struct Agenda {
    /// Latency is constant, so messages need no sorting.
    network: VecDeque<(Time, Message)>,
    alarms: BinaryHeap<Reverse<(Time, u64, Alarm)>>,
    scheduled: u64,
    swept: usize,
}

impl Agenda {
    #[inline]
    pub fn send(&mut self, now: Time, message: Message) {
        self.network.push_back((now + LATENCY, message));
    }

    /// Has the requests that are on their way to a group's coordinator arrive now, in their order.
    pub fn hurry(&mut self, group: GroupId, now: Time) {
        for (at, message) in &mut self.network {
            if message.is_request_to(group) {
                *at = now;
            }
        }
        self.network.make_contiguous().sort_by_cached_key(|(at, _)| at.0);
    }

    /// The next of the requests that were hurried.
    pub fn take_due_request(&mut self, group: GroupId, now: Time) -> Option<Call> {
        let mut due = self.network.iter().take_while(|(at, _)| *at == now);
        let place = due.position(|(_, message)| message.is_request_to(group))?;
        if let (_, Message::Request(_, call)) = self.network.remove(place)? { Some(*call) } else { None }
    }

    pub fn at(&mut self, at: Time, alarm: Alarm) {
        self.scheduled += 1;
        self.alarms.push(Reverse((at, self.scheduled, alarm)));
        if self.alarms.len() > 2 * self.swept + SWEEP_SLACK {
            self.sweep();
        }
    }

    #[cold]
    fn sweep(&mut self) {
        let mut latest = BTreeMap::new();
        for &Reverse((_, number, alarm)) in &self.alarms {
            latest.entry(alarm).and_modify(|other| *other = number.max(*other)).or_insert(number);
        }
        self.alarms.retain(|Reverse((_, number, alarm))| latest.get(alarm) == Some(number));
        self.swept = self.alarms.len();
    }

    #[inline]
    pub fn next_at(&self) -> Time {
        self.next_message().min(self.alarms.peek().map_or(Time::NEVER, |alarm| alarm.0.0))
    }

    #[inline]
    pub fn next_message(&self) -> Time {
        self.network.front().map_or(Time::NEVER, |message| message.0)
    }

    /// The next event, which is due `now`.
    #[inline]
    pub fn pop(&mut self, now: Time) -> Option<Event> {
        if self.next_message() == now {
            self.network.pop_front().map(|(_, message)| Event::Message(message))
        } else {
            self.alarms.pop().map(|Reverse((_, _, alarm))| Event::Alarm(alarm))
        }
    }

    pub fn footprint(&self) -> usize {
        self.network.len() * size_of::<(Time, Message)>() + size_of_val(self.alarms.as_slice())
    }
}
