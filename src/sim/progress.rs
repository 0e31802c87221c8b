//! What an onlooker knows of a group: who read each partition when, and what was repeated or skipped. No part of Kafka
//! reads it.

use super::consumer::Consumer;
use super::order::{Order, Seen};
use super::{ByPartition, ConsumerId, KeyId, Note, PartitionId, Record, Time, World};
use std::collections::VecDeque;
use std::num::NonZeroU32;
use std::ops::Range;

/// How long a delivery is remembered.
pub const RECENT: Time = Time::seconds(1);
pub const TRAY_KEPT: usize = 16;
const RANGES_KEPT: usize = 32;
/// More than a share group has members, each of which may be behind the others.
const OVERTAKEN_KEPT: usize = 256;
const HISTORY_KEPT: usize = 4096;
/// In one partition, and in all.
const DELIVERIES_KEPT: (usize, usize) = (8192, 65_536);

#[derive(Clone, Debug, Default)]
pub struct Progress {
    pub cursors: ByPartition<Cursor>,
    pub history: VecDeque<Handover>,
    pub tally: Tally,
    pub order: Order,
    /// Each consumer's last few records, in the order in which it processed them.
    trays: Vec<VecDeque<Processed>>,
    /// A consumer has begun or ceased to read a partition since the chronicle last looked.
    pub(super) reassigned: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Processed {
    pub id: u64,
    pub key: KeyId,
    pub typed: Option<NonZeroU32>,
    pub partition: PartitionId,
    pub offset: i64,
    pub taken_up: Time,
    pub again: bool,
    /// The id of a later record of its key that was processed first.
    pub overtaken_by: Option<u64>,
}

/// A group's place in one partition.
#[derive(Clone, Debug, Default)]
pub struct Cursor {
    /// The next record that the application will take up.
    pub next: i64,
    pub skipped: Vec<Range<i64>>,
    pub twice: Vec<Range<i64>>,
    /// The last delivery, and the others of the [`RECENT`] past.
    pub deliveries: VecDeque<Delivery>,
    /// The first of the consumers that read it.
    pub owner: Option<ConsumerId>,
    readers: Vec<ConsumerId>,
    /// Everything below has been processed, or is in `skipped` or `overtaken`.
    reached: i64,
    /// Records that one share consumer holds while another processes later ones.
    overtaken: Vec<Range<i64>>,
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

impl Cursor {
    pub fn was_skipped(&self, offset: i64) -> bool {
        self.skipped.iter().any(|offsets| offsets.contains(&offset))
    }

    pub fn was_processed(&self, offset: i64) -> bool {
        offset < self.reached && !self.skipped.iter().chain(&self.overtaken).any(|offsets| offsets.contains(&offset))
    }

    /// The consumers that read it. Only in a share group, or with `assign()`, are there several.
    pub fn readers(&self) -> &[ConsumerId] {
        &self.readers
    }

    pub fn was_repeated(&self, offset: i64) -> bool {
        self.twice.iter().any(|offsets| offsets.contains(&offset))
    }

    pub(super) fn truncate(&mut self, end: i64) {
        (self.next, self.reached) = (self.next.min(end), self.reached.min(end));
        self.deliveries.retain(|delivery| delivery.offsets.end <= end);
        for ranges in [&mut self.skipped, &mut self.twice, &mut self.overtaken] {
            ranges.retain(|offsets| offsets.end <= end);
        }
    }

    /// Says whether this is the first time that the record is processed.
    #[inline]
    fn count(&mut self, offset: i64, tally: &mut Tally) -> bool {
        if offset >= self.reached {
            if offset > self.reached {
                add_range(&mut self.overtaken, self.reached..offset, OVERTAKEN_KEPT);
            }
            self.reached = offset + 1;
        } else if remove_offset(&mut self.skipped, offset) {
            tally.skipped -= 1;
        } else if !remove_offset(&mut self.overtaken, offset) {
            add_range(&mut self.twice, offset..offset + 1, RANGES_KEPT);
            tally.twice += 1;
            return false;
        }
        true
    }
}

fn add_range(ranges: &mut Vec<Range<i64>>, new: Range<i64>, most: usize) {
    match ranges.last_mut() {
        Some(last) if last.end == new.start => last.end = new.end,
        _ => ranges.push(new),
    }
    ranges.drain(..ranges.len().saturating_sub(most));
}

fn remove_offset(ranges: &mut Vec<Range<i64>>, offset: i64) -> bool {
    let Some(place) = ranges.iter().position(|offsets| offsets.contains(&offset)) else { return false };
    let Range { start, end } = ranges[place];
    ranges.splice(place..=place, [start..offset, offset + 1..end].into_iter().filter(|part| !part.is_empty()));
    true
}

fn most_deliveries(world: &World) -> usize {
    (DELIVERIES_KEPT.1 / world.cluster.partition_count().max(1)).min(DELIVERIES_KEPT.0)
}

impl Progress {
    pub fn cursor(&self, partition: PartitionId) -> Option<&Cursor> {
        self.cursors.get(partition)
    }

    pub fn tray(&self, consumer: ConsumerId) -> impl DoubleEndedIterator<Item = &Processed> {
        self.trays.get(consumer.index()).into_iter().flatten()
    }

    /// The time that partitions which once had a reader have spent without one, added up.
    pub fn time_unread(&self, now: Time) -> Time {
        let gaps = self.cursors.iter().filter_map(|(_, cursor)| cursor.unread_since);
        gaps.fold(self.tally.unread, |sum, since| sum + now - since)
    }

    /// The same in seconds, to a tenth.
    pub fn seconds_unread(&self, now: Time) -> f64 {
        (self.time_unread(now).as_ms() / 100.0).round() / 10.0
    }

    /// Who read a partition from when, oldest first, beginning with its reader at `since`.
    pub fn tenures(&self, partition: PartitionId, since: Time) -> Vec<(Time, Option<ConsumerId>)> {
        let changes = || self.history.iter().filter(|handover| handover.partition == partition && handover.at > since);
        let first = changes().next().map_or(self.cursors[partition].owner, |handover| handover.from);
        std::iter::once((since, first)).chain(changes().map(|handover| (handover.at, handover.to))).collect()
    }

    pub(super) fn footprint(&self) -> usize {
        let lists = self.cursors.iter().map(|(_, cursor)| {
            let ranges = cursor.skipped.len() + cursor.twice.len() + cursor.overtaken.len();
            cursor.deliveries.len() * size_of::<Delivery>() + ranges * size_of::<Range<i64>>()
        });
        let trays = self.trays.iter().map(VecDeque::len).sum::<usize>() * size_of::<Processed>();
        self.cursors.footprint() + self.order.footprint() + trays + lists.sum::<usize>()
    }

    /// After the topics changed.
    pub(super) fn tidy(&mut self, gone: &[PartitionId], world: &World) {
        gone.iter().for_each(|&partition| self.cursors.remove(partition));
        let most = most_deliveries(world);
        for Cursor { deliveries, .. } in self.cursors.values_mut() {
            deliveries.drain(..deliveries.len().saturating_sub(most));
            deliveries.shrink_to(most);
        }
    }

    pub(super) fn set_reading(&mut self, consumer: ConsumerId, partition: PartitionId, reads: bool, world: &World) {
        self.reassigned = true;
        if !world.cluster.exists(partition) {
            return;
        }
        let (at, cursor) = (world.now.max(Time::ZERO), &mut self.cursors[partition]);
        cursor.readers.retain(|&reader| reader != consumer);
        cursor.readers.extend(reads.then_some(consumer));
        let to = cursor.readers.iter().copied().min();
        let from = std::mem::replace(&mut cursor.owner, to);
        if from == to {
            return;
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

    /// A consumer starts, or goes on, at this offset.
    pub(super) fn jump(&mut self, consumer: &str, at: PartitionId, position: i64, world: &mut World) {
        let cursor = &mut self.cursors[at];
        cursor.next = position;
        if position > cursor.reached {
            let count = position - cursor.reached;
            add_range(&mut cursor.skipped, std::mem::replace(&mut cursor.reached, position)..position, RANGES_KEPT);
            self.tally.skipped += count as u64;
            let (topic, partition) = world.cluster.name_of(at);
            world.note(Note::Skipped { consumer: consumer.into(), topic, partition, count });
        }
    }

    /// Returns the cursor, whose `next` the caller moves.
    #[inline]
    pub(super) fn deliver(&mut self, at: PartitionId, delivery: Delivery, world: &mut World) -> &mut Cursor {
        let (cursor, most) = (&mut self.cursors[at], most_deliveries(world));
        while cursor.deliveries.len() >= most
            || cursor.deliveries.front().is_some_and(|old| old.at + RECENT < delivery.at)
        {
            cursor.deliveries.pop_front();
        }
        cursor.deliveries.push_back(delivery);
        world.journal.activity += 1;
        cursor
    }

    #[inline]
    pub(super) fn process(&mut self, consumer: &Consumer, at: PartitionId, offsets: Range<i64>, world: &mut World) {
        let count = (offsets.end - offsets.start) as u64;
        self.tally.processed += count;
        world.meter.total.consumed += count;
        world.effort += count / 16;
        let (partition, cursor) = (&world.cluster.partitions[at], &mut self.cursors[at]);
        if self.trays.len() <= consumer.id.index() {
            self.trays.resize_with(consumer.id.index() + 1, VecDeque::new);
        }
        let (tray, taken_up) = (&mut self.trays[consumer.id], world.now - Time::ms(consumer.settings.processing_ms));
        for offset in offsets {
            let first_time = cursor.count(offset, &mut self.tally);
            let Some(record) = partition.log.get(offset) else { continue };
            let seen = Seen { id: record.id, offset, partition: at, route: record.route };
            let overtaken_by =
                first_time.then(|| self.order.check(partition.topic, record.key, seen, world.now)).flatten();
            self.tally.reordered += u64::from(overtaken_by.is_some());
            if tray.len() == TRAY_KEPT {
                tray.pop_front();
            }
            let Record { id, key, typed, .. } = *record;
            tray.push_back(Processed {
                id,
                key,
                typed,
                partition: at,
                offset,
                taken_up,
                again: !first_time,
                overtaken_by,
            });
            if record.typed.is_some() {
                let (key, (topic, partition)) = (world.texts.text(record.key), world.cluster.name_of(at));
                world
                    .journal
                    .write(world.now, Note::Read { consumer: consumer.name.clone(), key, topic, partition, offset });
            }
        }
    }
}
