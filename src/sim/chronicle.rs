//! An onlooker's notes on a group's recent past: what its coordinator and each consumer were doing, and the messages
//! that changed something. No part of Kafka reads them.

use super::consumer::Life;
use super::coordinator::GroupState;
use super::protocol::GroupError;
use super::{ConsumerId, PartitionId, Time};
use std::collections::VecDeque;

const PERIODS_KEPT: usize = 24;
const SIGNALS_KEPT: usize = 256;

#[derive(Clone, Debug, Default)]
pub struct Chronicle {
    pub coordinator: Periods<Proceedings>,
    /// By `ConsumerId`.
    pub consumers: Vec<Periods<Occupation>>,
    /// As they arrived, oldest first.
    pub signals: VecDeque<(Time, ConsumerId, Signal)>,
}

/// A value's last few changes, oldest first.
#[derive(Clone, Debug)]
pub struct Periods<T>(VecDeque<(Time, T)>);

/// How many there are, and the first four.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Few<T> {
    first: [T; 4],
    pub count: u16,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Proceedings {
    /// `None` while the group has no coordinator.
    pub state: Option<GroupState>,
    pub epoch: u32,
    /// The consumers whose answer it needs in order to go on.
    pub awaited: Few<ConsumerId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Occupation {
    pub activity: Activity,
    pub reads: Few<PartitionId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activity {
    /// Nothing is asked of it.
    Settled,
    /// It has asked to join, and waits for the answer.
    Waiting,
    /// It leads, and has run the assignor.
    Assigning,
    /// It saves its positions before it rejoins.
    Committing,
    /// It has a step of a rebalance to take, and is still working through its last poll.
    Busy,
    Evicted,
    /// It has no subscription, or uses `assign()`.
    Outside,
    NotRunning(Life),
}

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr, strum::VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Signal {
    Join,
    Joined,
    Sync,
    Synced,
    Leave,
    /// The answer to a classic heartbeat during a rebalance.
    Rejoin,
    /// The heartbeats of KIP-848 and of share groups that carry news.
    Hello,
    Goodbye,
    Assignment,
    Released,
    Refused(GroupError),
}

impl Signal {
    pub fn is_request(self) -> bool {
        matches!(self, Self::Join | Self::Sync | Self::Leave | Self::Hello | Self::Goodbye | Self::Released)
    }
}

impl<T> Default for Periods<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T: Copy + PartialEq> Periods<T> {
    #[inline]
    pub fn current(&self) -> Option<&T> {
        self.0.back().map(|(_, value)| value)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Time, T)> {
        self.0.iter().copied()
    }

    /// Earlier changes have been forgotten.
    pub fn known_since(&self) -> Time {
        if self.0.len() == PERIODS_KEPT { self.0[0].0 } else { Time::ZERO }
    }

    /// Of the set-up, only the outcome is kept.
    pub(super) fn note(&mut self, now: Time, value: T) {
        self.0.pop_back_if(|(since, _)| *since == now || now <= Time::ZERO);
        if self.current() != Some(&value) {
            self.0.drain(..(self.0.len() + 1).saturating_sub(PERIODS_KEPT));
            self.0.push_back((now.max(Time::ZERO), value));
        }
    }
}

impl<T> Few<T> {
    pub fn first(&self) -> &[T] {
        &self.first[..self.first.len().min(self.count.into())]
    }
}

impl<T: Copy + Default> FromIterator<T> for Few<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut few = Self::default();
        for item in items {
            if let Some(place) = few.first.get_mut(usize::from(few.count)) {
                *place = item;
            }
            few.count += 1;
        }
        few
    }
}

impl Chronicle {
    #[inline]
    pub(super) fn of(&mut self, consumer: ConsumerId) -> &mut Periods<Occupation> {
        if self.consumers.len() <= consumer.index() {
            self.consumers.resize_with(consumer.index() + 1, Periods::default);
        }
        &mut self.consumers[consumer]
    }

    pub(super) fn note_signal(&mut self, now: Time, consumer: ConsumerId, signal: Signal) {
        if now >= Time::ZERO {
            self.signals.drain(..(self.signals.len() + 1).saturating_sub(SIGNALS_KEPT));
            self.signals.push_back((now, consumer, signal));
        }
    }

    pub(super) fn footprint(&self) -> usize {
        let periods: usize = self.consumers.iter().map(|periods| periods.0.len()).sum();
        size_of_val(&self.consumers[..]) + periods * size_of::<(Time, Occupation)>()
    }
}
