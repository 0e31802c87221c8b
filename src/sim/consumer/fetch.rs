//! Fetching: from the consumer's positions or, in a share group, under locks. A fetch reads the leader's log at once,
//! and one that finds nothing is woken by the broker.

use super::ConsumerError;
use super::client::{Client, Position};
use crate::sim::agenda::ConsumerTimer;
use crate::sim::broker::{Acquisition, SpanState};
use crate::sim::protocol::Request;
use crate::sim::{Acknowledge, OffsetReset, PartitionId, Time};

/// `fetch.max.wait.ms`.
const FETCH_WAIT: Time = Time::ms(500);

impl Client<'_> {
    /// Takes up to `max.poll.records`, starting with another partition after a full poll. Returns how many.
    #[inline]
    pub fn fetch(&mut self) -> Result<i64, ConsumerError> {
        let (claims, first, most) =
            (self.process.claims.len(), self.process.next_claim, self.settings.max_poll_records);
        let mut fetched = 0;
        self.world.effort += claims as u64 / 16;
        let mut next = first;
        for _ in 0..claims {
            let place = if next < claims { next } else { 0 };
            next = place + 1;
            let claim = self.process.claims[place];
            // Most partitions have nothing new.
            if matches!(claim.position, Position::At(at) if at == self.world.cluster.partitions[claim.partition].high_watermark)
            {
                continue;
            }
            if claim.position == Position::Unknown {
                self.ask_for_offsets();
            }
            if !claim.reading || !self.world.cluster.is_readable(claim.partition) {
                continue;
            }
            let log = &self.world.cluster.partitions[claim.partition].log;
            let from = match claim.position {
                Position::At(offset) if (log.start..=log.end).contains(&offset) => offset,
                Position::At(offset) => self.start_from(claim.partition, Some(offset))?,
                Position::Committed(offset) => self.start_from(claim.partition, offset)?,
                Position::Unknown | Position::Asked => continue,
            };
            let to = self.world.cluster.partitions[claim.partition].high_watermark.min(from + most - fetched).max(from);
            self.process.claims[place].position = Position::At(to);
            if to > from {
                self.process.work.push_back((claim.partition, from..to));
                fetched += to - from;
                if fetched == most {
                    self.process.next_claim = (place + 1) % claims;
                    break;
                }
            }
        }
        Ok(fetched)
    }

    fn ask_for_offsets(&mut self) {
        if self.has_coordinator() {
            let mut partitions = Vec::new();
            for claim in self.process.claims.iter_mut().filter(|claim| claim.position == Position::Unknown) {
                claim.position = Position::Asked;
                partitions.push(claim.partition);
            }
            self.send(Request::OffsetFetch { partitions });
        }
    }

    pub fn learn_offsets(&mut self, offsets: Vec<(PartitionId, Option<i64>)>) {
        for (partition, offset) in offsets {
            if let Some(claim) = self.process.claim_mut(partition).filter(|claim| claim.position == Position::Asked) {
                claim.position = Position::Committed(offset);
            }
        }
    }

    /// The wanted offset if the log has it, or else what `auto.offset.reset` says.
    fn start_from(&mut self, at: PartitionId, wanted: Option<i64>) -> Result<i64, ConsumerError> {
        let partition = &self.world.cluster.partitions[at];
        let log = &partition.log;
        let position = match (wanted, self.settings.reset) {
            (Some(offset), _) if (log.start..=log.end).contains(&offset) => offset,
            (_, OffsetReset::Earliest) => log.start,
            (_, OffsetReset::Latest) => partition.high_watermark,
            (_, OffsetReset::ByDuration { seconds }) => {
                log.offset_for(self.world.now.timestamp() - i64::from(seconds) * 1000)
            }
            (_, OffsetReset::None) => {
                let (topic, partition) = self.world.cluster.name_of(at);
                return Err(match wanted {
                    Some(_) => ConsumerError::OutOfRange { topic, partition },
                    None => ConsumerError::NoOffset { topic, partition },
                });
            }
        };
        self.progress.jump(self.name, at, position, self.world);
        Ok(position)
    }

    /// ShareFetch. Returns how many records it has acquired.
    pub fn acquire(&mut self) -> i64 {
        let (claims, mut acquired) = (self.process.claims.len(), 0);
        self.process.next_claim += 1;
        self.world.effort += claims as u64 / 4;
        for turn in self.process.next_claim..self.process.next_claim + claims {
            let (at, most) = (self.process.claims[turn % claims].partition, self.settings.max_poll_records - acquired);
            if most <= 0 || !self.world.cluster.is_readable(at) {
                continue;
            }
            self.start_sharing(at);
            let taken =
                self.world.acquire(self.group, at, Acquisition { by: self.id, most, mode: self.settings.acquire_mode });
            self.process.locks.extend((!taken.is_empty()).then_some(at));
            for offsets in taken {
                acquired += offsets.end - offsets.start;
                self.process.work.push_back((at, offsets));
            }
        }
        if acquired > 0 {
            self.plan_renewal();
        }
        acquired
    }

    /// The group's first fetch from a partition fixes where it starts.
    fn start_sharing(&mut self, at: PartitionId) {
        let partition = &mut self.world.cluster.partitions[at];
        if partition.share(self.group).is_none() {
            let earliest = self.settings.share_reset == OffsetReset::Earliest;
            let start = if earliest { partition.log.start } else { partition.high_watermark };
            partition.reset_share(self.group, Some(start));
            self.progress.jump(self.name, at, start, self.world);
        }
    }

    pub fn plan_renewal(&mut self) {
        if self.settings.acknowledge == Acknowledge::Renew && self.settings.processing_ms > 0 {
            self.arm(ConsumerTimer::Renew, Time::ms(self.world.cluster.settings.lock_ms / 2));
        }
    }

    pub fn renew_locks(&mut self) {
        let until = self.world.now + Time::ms(self.world.cluster.settings.lock_ms);
        for &at in &self.process.locks {
            self.world.acknowledge(self.group, at, self.id, SpanState::Acquired { by: self.id, until });
        }
        self.plan_renewal();
    }

    /// Acknowledges the last poll as the application decides.
    pub fn acknowledge(&mut self) {
        self.unlock(match self.settings.acknowledge {
            Acknowledge::Accept | Acknowledge::Renew => SpanState::Acknowledged,
            Acknowledge::Reject => SpanState::Archived,
            Acknowledge::Release => SpanState::Available,
        });
        // The release travels with its next fetch, which is already waiting when the records come free.
        if self.settings.acknowledge == Acknowledge::Release {
            self.arm(ConsumerTimer::FetchWait, FETCH_WAIT);
        }
    }

    pub fn unlock(&mut self, state: SpanState) {
        self.disarm(ConsumerTimer::Renew);
        for at in self.process.locks.drain(..) {
            self.progress.tally.archived += self.world.acknowledge(self.group, at, self.id, state);
        }
    }
}
