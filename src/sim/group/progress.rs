//! What a group has read: its place in each partition, what it repeated or skipped, where a key's order broke, and
//! who owned what when.

use super::{Group, Life, SharePartition};
use crate::kafka::choices;
use crate::sim::picture::HOP;
use crate::sim::{ConsumerId, KeyId, Note, PartitionId, Protocol, Record, Route, RoutedBy, Time, World};
use std::collections::VecDeque;
use std::ops::Range;

const RANGES_KEPT: usize = 32;
const HISTORY_KEPT: usize = 4096;
const BREAKS_KEPT: usize = 8;
/// Enough for every mark that the stage can show in one lane.
const DELIVERIES_KEPT: usize = 8192;

/// A group's place in one partition.
#[derive(Clone, Debug, Default)]
pub struct Cursor {
    pub committed: Option<i64>,
    /// The next record that the application will take up.
    pub next: i64,
    pub skipped: Vec<Range<i64>>,
    pub twice: Vec<Range<i64>>,
    /// The last delivery, and all that are still flying.
    pub deliveries: VecDeque<Delivery>,
    /// A running consumer that reads it.
    pub owner: Option<ConsumerId>,
    pub share: SharePartition,
    /// Everything below has been processed or is in `skipped`.
    reached: i64,
    last_owner: Option<ConsumerId>,
    unread_since: Option<Time>,
}

/// Records that an application took up at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Delivery {
    pub offsets: Range<i64>,
    pub at: Time,
    pub consumer: ConsumerId,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Handover {
    pub at: Time,
    pub partition: PartitionId,
    pub from: Option<ConsumerId>,
    pub to: Option<ConsumerId>,
}

/// Since time zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub processed: u64,
    pub twice: u64,
    pub skipped: u64,
    pub archived: u64,
    pub reordered: u64,
    pub rebalances: u32,
    pub evictions: u32,
    /// Static members that came back without a rebalance.
    pub returns: u32,
    /// Partitions that went from one consumer to another.
    pub moved: u32,
    /// Times that a partition lost its reader, if only for a moment.
    pub paused: u32,
    unread: Time,
}

choices! {
    OrderCause { Split, Spread, AddedPartitions, Explicit, RouteChanged, Retried, Shared, Reread }
}

/// A record that was processed after a later record of the same key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OrderBreak {
    pub at: Time,
    pub key: KeyId,
    pub cause: OrderCause,
    pub late: (PartitionId, i64),
    pub early: (PartitionId, i64),
}

#[derive(Clone, Debug, Default)]
pub struct Order {
    /// The latest break of the last few keys that had one.
    pub breaks: VecDeque<OrderBreak>,
    /// The newest record processed, by topic and key. Keyless records count as one key.
    newest: Vec<Vec<Option<Seen>>>,
}

#[derive(Clone, Copy, Debug)]
struct Seen {
    id: u64,
    offset: i64,
    partition: PartitionId,
    route: Route,
}

impl Cursor {
    pub fn was_skipped(&self, offset: i64) -> bool {
        self.skipped.iter().any(|offsets| offsets.contains(&offset))
    }

    pub fn was_repeated(&self, offset: i64) -> bool {
        self.twice.iter().any(|offsets| offsets.contains(&offset))
    }

    pub(super) fn truncate(&mut self, end: i64) {
        (self.next, self.reached) = (self.next.min(end), self.reached.min(end));
        self.deliveries.retain(|delivery| delivery.offsets.end <= end);
        self.skipped.retain(|offsets| offsets.end <= end);
        self.twice.retain(|offsets| offsets.end <= end);
        self.share.start = self.share.start.map(|start| start.min(end));
        self.share.slots.truncate((end - self.share.start.unwrap_or(end)) as usize);
    }

    pub(super) fn forget_offsets(&mut self) {
        *self = Self { last_owner: self.last_owner, unread_since: self.unread_since, ..Self::default() };
    }
}

fn add_range(ranges: &mut Vec<Range<i64>>, new: Range<i64>) {
    match ranges.last_mut() {
        Some(last) if last.end == new.start => last.end = new.end,
        _ => ranges.push(new),
    }
    ranges.drain(..ranges.len().saturating_sub(RANGES_KEPT));
}

impl Group {
    pub(in crate::sim) fn bulk(&self) -> usize {
        let deliveries =
            self.cursors.iter().map(|cursor| size_of::<Cursor>() + cursor.deliveries.len() * size_of::<Delivery>());
        deliveries.chain(self.order.newest.iter().map(|keys| size_of_val(&keys[..]))).sum()
    }

    pub fn cursor(&self, partition: PartitionId) -> Option<&Cursor> {
        self.cursors.get(partition.index())
    }

    /// The partitions of the topics that its consumers want, and any others that it has a commit for.
    pub fn partitions_of_interest(&self, world: &World) -> Vec<PartitionId> {
        let mut partitions = Vec::new();
        for (_, topic) in world.cluster.live_topics() {
            let wanted = self.live_consumers().any(|(_, consumer)| consumer.matching.contains(&topic.name));
            let committed = |id: &&PartitionId| wanted || self.cursor(**id).is_some_and(|c| c.committed.is_some());
            partitions.extend(topic.partitions.iter().filter(committed));
        }
        partitions
    }

    /// Records that are there to be read and that no application has taken up.
    pub fn unread(&self, id: PartitionId, world: &World) -> i64 {
        let partition = &world.cluster.partitions[id];
        (partition.high_watermark - self.cursor(id).map_or(0, |cursor| cursor.next).max(partition.log.start)).max(0)
    }

    pub fn total_unread(&self, world: &World) -> i64 {
        self.partitions_of_interest(world).into_iter().map(|id| self.unread(id, world)).sum()
    }

    /// Log end offset minus committed offset, as Kafka's tools give it.
    pub fn lag(&self, id: PartitionId, world: &World) -> Option<i64> {
        let cursor = self.cursor(id)?;
        let committed = if self.protocol() == Protocol::Share { cursor.share.start } else { cursor.committed };
        Some((world.cluster.partitions[id].high_watermark - committed?).max(0))
    }

    /// The time that partitions which once had a reader have spent without one, added up.
    pub fn time_unread(&self, now: Time) -> Time {
        self.cursors
            .iter()
            .filter_map(|cursor| cursor.unread_since)
            .fold(self.tally.unread, |sum, since| sum + now - since)
    }

    /// Who read a partition from when, oldest first, beginning with its reader at `since`.
    pub fn tenures(&self, partition: PartitionId, since: Time) -> Vec<(Time, Option<ConsumerId>)> {
        let changes = || self.history.iter().filter(|handover| handover.partition == partition && handover.at > since);
        let first = changes().next().map_or_else(|| self.cursor(partition)?.owner, |handover| handover.from);
        std::iter::once((since, first)).chain(changes().map(|handover| (handover.at, handover.to))).collect()
    }

    pub(super) fn note_owners(&mut self, partitions: &[PartitionId], world: &World) {
        let at = world.now.max(Time::ZERO);
        for &partition in partitions {
            let readers = world.cluster.partitions[partition].readers.iter();
            let running = readers.filter(|&&(group, id)| group == self.id && self.consumers[id].life == Life::Running);
            let cursor = &mut self.cursors[partition];
            let to = running.map(|&(_, id)| id).min();
            let from = std::mem::replace(&mut cursor.owner, to);
            if from == to {
                continue;
            }
            self.tally.unread = self.tally.unread + cursor.unread_since.map_or(Time::ZERO, |since| at - since);
            cursor.unread_since = to.is_none().then_some(at);
            let moved = to.is_some() && cursor.last_owner.is_some() && cursor.last_owner != to;
            cursor.last_owner = to.or(cursor.last_owner);
            if world.now >= Time::ZERO {
                self.tally.moved += u32::from(moved);
                self.tally.paused += u32::from(to.is_none());
                if self.history.len() == HISTORY_KEPT {
                    self.history.pop_front();
                }
                self.history.push_back(Handover { at, partition, from, to });
            }
        }
    }

    /// A consumer starts, or goes on, at this offset.
    pub(super) fn jump(&mut self, id: ConsumerId, at: PartitionId, position: i64, world: &mut World) {
        let cursor = &mut self.cursors[at];
        cursor.next = position;
        if position > cursor.reached {
            let count = position - cursor.reached;
            add_range(&mut cursor.skipped, std::mem::replace(&mut cursor.reached, position)..position);
            self.tally.skipped += count as u64;
            let (topic, partition) = world.cluster.name_of(at);
            world.note(Note::Skipped { consumer: self.consumers[id].name.clone(), topic, partition, count });
        }
    }

    #[inline]
    pub(super) fn deliver(&mut self, consumer: ConsumerId, at: PartitionId, offsets: Range<i64>, world: &mut World) {
        let shared = self.protocol() == Protocol::Share;
        let cursor = &mut self.cursors[at];
        // An evicted consumer that works on does not move the group's marker.
        if shared {
            cursor.next = cursor.next.max(offsets.end);
        } else if !self.consumers[consumer].lost {
            cursor.next = offsets.end;
        }
        let landed = world.now - HOP - HOP;
        while cursor.deliveries.len() >= DELIVERIES_KEPT || cursor.deliveries.front().is_some_and(|d| d.at < landed) {
            cursor.deliveries.pop_front();
        }
        cursor.deliveries.push_back(Delivery { offsets, at: world.now, consumer });
        world.journal.beats += 1;
    }

    #[inline]
    pub(super) fn process(&mut self, id: ConsumerId, at: PartitionId, offsets: Range<i64>, world: &mut World) {
        let count = (offsets.end - offsets.start) as u64;
        self.consumers[id].processed += count;
        self.tally.processed += count;
        world.meter.total.consumed += count;
        let shared = self.protocol() == Protocol::Share;
        let partition = &world.cluster.partitions[at];
        for offset in offsets {
            let cursor = &mut self.cursors[at];
            let first_time = if shared {
                cursor.share.slot(offset).is_some_and(|slot| slot.deliveries == 1)
            } else if offset >= cursor.reached {
                cursor.reached = offset + 1;
                true
            } else {
                self.count_again(at, offset)
            };
            let Some(record) = partition.log.get(offset) else { continue };
            if first_time {
                self.check_order(record, at, offset, world);
            }
            if record.typed.is_some() {
                let (consumer, key) = (self.consumers[id].name.clone(), world.texts.text(record.key));
                let (topic, partition) = world.cluster.name_of(at);
                world.journal.write(world.now + HOP + HOP, Note::Read { consumer, key, topic, partition, offset });
            }
        }
    }

    /// A record below the group's furthest point. Says whether it had been skipped, rather than processed.
    fn count_again(&mut self, at: PartitionId, offset: i64) -> bool {
        let cursor = &mut self.cursors[at];
        let Some(place) = cursor.skipped.iter().position(|offsets| offsets.contains(&offset)) else {
            add_range(&mut cursor.twice, offset..offset + 1);
            self.tally.twice += 1;
            return false;
        };
        let Range { start, end } = cursor.skipped[place];
        cursor
            .skipped
            .splice(place..=place, [start..offset, offset + 1..end].into_iter().filter(|part| !part.is_empty()));
        self.tally.skipped -= 1;
        true
    }

    #[inline]
    fn check_order(&mut self, record: &Record, partition: PartitionId, offset: i64, world: &World) {
        let (topic, key) = (world.cluster.partitions[partition].topic, record.key);
        let topics = &mut self.order.newest;
        if topics.len() <= topic.index() {
            topics.resize(topic.index() + 1, Vec::new());
        }
        if topics[topic].len() <= key.index() {
            topics[topic].resize(key.index() + 1, None);
        }
        match &mut topics[topic][key] {
            Some(early) if early.id > record.id => {
                let early = *early;
                let cause = self.cause(&early, record.route, partition, offset);
                let (late, early) = ((partition, offset), (early.partition, early.offset));
                self.tally.reordered += 1;
                let breaks = &mut self.order.breaks;
                breaks.retain(|other| other.key != key);
                breaks.truncate(BREAKS_KEPT - 1);
                breaks.push_front(OrderBreak { at: world.now, key, cause, late, early });
            }
            newest => *newest = Some(Seen { id: record.id, offset, partition, route: record.route }),
        }
    }

    fn cause(&self, early: &Seen, late: Route, partition: PartitionId, offset: i64) -> OrderCause {
        match (early.route.by, late.by) {
            _ if early.partition == partition && early.offset < offset => OrderCause::Retried,
            _ if early.partition == partition && self.protocol() == Protocol::Share => OrderCause::Shared,
            _ if early.partition == partition => OrderCause::Reread,
            (RoutedBy::Explicit, _) | (_, RoutedBy::Explicit) => OrderCause::Explicit,
            (RoutedBy::Split, RoutedBy::Split) => OrderCause::Split,
            (RoutedBy::Spread(_), _) | (_, RoutedBy::Spread(_)) => OrderCause::Spread,
            _ if early.route.partitions != late.partitions => OrderCause::AddedPartitions,
            _ => OrderCause::RouteChanged,
        }
    }
}
