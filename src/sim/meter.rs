//! Counters, and their history second by second.

use super::{BrokerId, Limit, Time};
use std::collections::VecDeque;

const SECONDS_KEPT: usize = 600;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    pub sent: u64,
    pub acked_by_broker: [u64; Limit::Brokers.most()],
    pub failed: u64,
    pub consumed: u64,
}

impl Counts {
    pub fn acked(&self) -> u64 {
        self.acked_by_broker.iter().sum()
    }
}

/// What happened in one second, and how things stood at its end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Second {
    pub end: Time,
    pub counts: Counts,
    pub buffer_free: i64,
    pub unread: i64,
}

/// One producer's acknowledged records by broker, in each of the last few seconds.
#[derive(Clone, Debug, Default)]
pub struct Throughput {
    pub seconds: VecDeque<[u32; Limit::Brokers.most()]>,
    open: [u32; Limit::Brokers.most()],
}

impl Throughput {
    pub const SECONDS: usize = 15;

    #[inline]
    pub(super) fn add(&mut self, broker: BrokerId, count: u32) {
        self.open[broker.index()] += count;
    }

    pub(super) fn close_second(&mut self) {
        if self.seconds.len() == Self::SECONDS {
            self.seconds.pop_front();
        }
        self.seconds.push_back(std::mem::take(&mut self.open));
    }
}

#[derive(Clone, Debug, Default)]
pub struct Meter {
    pub total: Counts,
    pub seconds: VecDeque<Second>,
    closed: Counts,
    opened_at: Time,
}

impl Meter {
    #[inline]
    pub(super) fn closes_at(&self) -> Time {
        self.opened_at + Time::seconds(1)
    }

    pub(super) fn close_second(&mut self, buffer_free: i64, unread: i64) {
        let (total, closed) = (self.total, std::mem::replace(&mut self.closed, self.total));
        let counts = Counts {
            sent: total.sent - closed.sent,
            acked_by_broker: std::array::from_fn(|broker| {
                total.acked_by_broker[broker] - closed.acked_by_broker[broker]
            }),
            failed: total.failed - closed.failed,
            consumed: total.consumed - closed.consumed,
        };
        self.opened_at = self.closes_at();
        if self.seconds.len() == SECONDS_KEPT {
            self.seconds.pop_front();
        }
        self.seconds.push_back(Second { end: self.opened_at, counts, buffer_free, unread });
    }
}
