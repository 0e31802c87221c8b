//! A share partition: its leader hands out records under a lock, and tracks each until it is settled.

use super::{Log, Partition};
use crate::sim::agenda::{Alarm, Message};
use crate::sim::{AcquireMode, ConsumerId, GroupId, PartitionId, Time, World};
use std::ops::Range;

/// `group.share.partition.max.record.locks`.
const IN_FLIGHT: i64 = 2000;
/// Past this many spans, settled neighbours are merged even if they were settled differently.
const DISTINCT_SPANS: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct SharePartition {
    /// Everything before this is settled.
    pub start: i64,
    /// The records from `start` on that have been handed out at least once, without gaps.
    pub spans: Vec<Span>,
    alarm_at: Option<Time>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub offsets: Range<i64>,
    pub state: SpanState,
    pub deliveries: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SpanState {
    Available,
    Acquired { by: ConsumerId, until: Time },
    Acknowledged,
    Archived,
}

/// What a ShareFetch asks for.
#[derive(Clone, Copy)]
pub struct Acquisition {
    pub by: ConsumerId,
    pub most: i64,
    pub mode: AcquireMode,
}

impl Span {
    pub fn locked_until(&self) -> Option<Time> {
        if let SpanState::Acquired { until, .. } = self.state { Some(until) } else { None }
    }

    fn is_settled(&self) -> bool {
        matches!(self.state, SpanState::Acknowledged | SpanState::Archived)
    }
}

impl SharePartition {
    pub fn span(&self, offset: i64) -> Option<&Span> {
        self.spans.iter().find(|span| span.offsets.contains(&offset))
    }

    pub fn next_expiry(&self) -> Option<Time> {
        self.spans.iter().filter_map(Span::locked_until).min()
    }

    fn end(&self) -> i64 {
        self.spans.last().map_or(self.start, |span| span.offsets.end)
    }

    /// Forgets what is not within these offsets.
    fn clamp(&mut self, kept: Range<i64>) {
        self.start = self.start.clamp(kept.start, kept.end);
        self.spans.retain_mut(|span| {
            span.offsets = span.offsets.start.max(kept.start)..span.offsets.end.min(kept.end);
            !span.offsets.is_empty()
        });
    }

    /// Released records go first, then new ones.
    fn acquire(&mut self, log: &Log, readable: i64, wish: Acquisition, until: Time) -> Vec<Range<i64>> {
        if self.start < log.start {
            self.clamp(log.start..log.end);
        }
        let state = SpanState::Acquired { by: wish.by, until };
        let reach = |offset: i64| match wish.mode {
            AcquireMode::BatchOptimized => log.batch_boundary_from(offset),
            AcquireMode::RecordLimit => offset,
        };
        let (mut taken, mut left) = (Vec::new(), wish.most);
        while left > 0
            && let Some(place) = self.spans.iter().position(|span| span.state == SpanState::Available)
        {
            let Span { offsets: Range { start, end }, deliveries, .. } = self.spans[place];
            let cut = reach(start + left).min(end);
            if cut < end {
                self.spans.insert(place + 1, Span { offsets: cut..end, state: SpanState::Available, deliveries });
            }
            self.spans[place] = Span { offsets: start..cut, state, deliveries: deliveries + 1 };
            taken.push(start..cut);
            left -= cut - start;
        }
        let start = self.end();
        let room = left.min(self.start + IN_FLIGHT - start);
        if room > 0 && start < readable {
            let offsets = start..reach(start + room).min(readable);
            self.spans.push(Span { offsets: offsets.clone(), state, deliveries: 1 });
            taken.push(offsets);
        }
        taken
    }

    /// Gives each locked span the state that `outcome` names for its holder and deadline. Returns how many records
    /// were archived.
    fn unlock(&mut self, limit: u8, outcome: impl Fn(ConsumerId, Time) -> Option<SpanState>) -> u64 {
        let mut archived = 0;
        for span in &mut self.spans {
            let SpanState::Acquired { by, until } = span.state else { continue };
            span.state = match outcome(by, until) {
                Some(SpanState::Available) if span.deliveries >= limit => SpanState::Archived,
                state => state.unwrap_or(span.state),
            };
            if span.state == SpanState::Archived {
                archived += (span.offsets.end - span.offsets.start) as u64;
            }
        }
        let settled = self.spans.iter().take_while(|span| span.is_settled()).count();
        self.start = self.spans.drain(..settled).next_back().map_or(self.start, |span| span.offsets.end);
        let crowded = self.spans.len() > DISTINCT_SPANS;
        self.spans.dedup_by(|next, span| {
            let alike = (next.state, next.deliveries) == (span.state, span.deliveries);
            let merges = next.is_settled() && span.is_settled() && (alike || crowded);
            if merges {
                span.offsets.end = next.offsets.end;
            }
            merges
        });
        archived
    }
}

impl Partition {
    pub fn share(&self, group: GroupId) -> Option<&SharePartition> {
        self.shares.iter().find(|(id, _)| *id == group).map(|(_, share)| share)
    }

    fn share_mut(&mut self, group: GroupId) -> Option<&mut SharePartition> {
        self.shares.iter_mut().find(|(id, _)| *id == group).map(|(_, share)| share)
    }

    /// Sets, or with `None` forgets, the group's start offset.
    pub(in crate::sim) fn reset_share(&mut self, group: GroupId, start: Option<i64>) {
        self.shares.retain(|(id, _)| *id != group);
        self.shares.extend(start.map(|start| (group, SharePartition { start, ..SharePartition::default() })));
    }

    /// Locks live in the leader's memory, so a new leader has none.
    pub(super) fn reload_shares(&mut self) {
        for (_, share) in &mut self.shares {
            share.clamp(self.log.start..self.log.end);
            for span in share.spans.iter_mut().filter(|span| span.locked_until().is_some()) {
                (span.state, span.deliveries) = (SpanState::Available, span.deliveries - 1);
            }
        }
    }
}

impl World {
    pub(in crate::sim) fn acquire(&mut self, group: GroupId, at: PartitionId, wish: Acquisition) -> Vec<Range<i64>> {
        let until = self.now + Time::ms(self.cluster.settings.lock_ms);
        let Partition { log, high_watermark, shares, .. } = &mut self.cluster.partitions[at];
        let Some((_, share)) = shares.iter_mut().find(|(id, _)| *id == group) else { return Vec::new() };
        let taken = share.acquire(log, *high_watermark, wish, until);
        if !taken.is_empty() && share.alarm_at.is_none_or(|planned| until < planned) {
            share.alarm_at = Some(until);
            self.agenda.at(until, Alarm::Locks(group, at));
        }
        taken
    }

    /// Applies one state to all that a consumer holds. Returns how many records were archived.
    pub(in crate::sim) fn acknowledge(
        &mut self,
        group: GroupId,
        at: PartitionId,
        by: ConsumerId,
        state: SpanState,
    ) -> u64 {
        self.unlock(group, at, Some(by), |holder, _| (holder == by).then_some(state))
    }

    /// Returns how many records were archived, if any lock has expired.
    pub(in crate::sim) fn expire_locks(&mut self, group: GroupId, at: PartitionId) -> Option<u64> {
        let now = self.now;
        let share = self.cluster.partitions[at].share_mut(group)?;
        share.alarm_at.take_if(|planned| *planned == now)?;
        let expired = share.next_expiry().is_some_and(|until| until <= now);
        share.alarm_at = share.spans.iter().filter_map(Span::locked_until).filter(|&until| until > now).min();
        if let Some(next) = share.alarm_at {
            self.agenda.at(next, Alarm::Locks(group, at));
        }
        expired.then(|| self.unlock(group, at, None, |_, until| (until <= now).then_some(SpanState::Available)))
    }

    fn unlock(
        &mut self,
        group: GroupId,
        at: PartitionId,
        asker: Option<ConsumerId>,
        outcome: impl Fn(ConsumerId, Time) -> Option<SpanState>,
    ) -> u64 {
        let partition = &mut self.cluster.partitions[at];
        let Some(share) = partition.share_mut(group) else { return 0 };
        let was_full = share.end() - share.start >= IN_FLIGHT;
        let archived = share.unlock(self.cluster.settings.delivery_limit, outcome);
        if was_full || share.spans.iter().any(|span| span.state == SpanState::Available) {
            let others = partition.readers.iter().filter(|&&(id, reader)| id == group && Some(reader) != asker);
            others.for_each(|&(_, reader)| self.agenda.send(self.now, Message::Wake(group, reader)));
        }
        archived
    }
}
