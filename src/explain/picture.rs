//! What the stage shows, as a function of the state and the clock.
//!
//! A real hop takes a millisecond. The stage draws the flight to a log during the [`HOP`] after the append, and the
//! flight to a consumer during the second `HOP` after the application takes the record up. Lanes and counters are
//! held back to match.

use crate::sim::progress::RECENT;
use crate::sim::{ConsumerId, GroupId, KeyId, PartitionId, ProducerId, Record, Sim, Time};

pub const HOP: Time = Time::ms(400);
const _: () = assert!(2 * HOP.0 <= RECENT.0, "a delivery must be remembered until it lands");
/// Keys take these many colours in turn, and null has one more.
pub const KEY_COLOURS: usize = 10;
/// The most marks drawn for one delivery, which keeps a consumer that catches up from hiding the stage.
const MARKS_PER_DELIVERY: i64 = 100;
/// More marks than this only cover each other.
const MOST_MARKS: i64 = 12_000;
/// Past this many partitions the stage is all small print, and a tenth as many marks already hide it.
pub const VAST: usize = 160;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Leg {
    ToLog(ProducerId),
    ToConsumer(GroupId, ConsumerId),
}

#[derive(Clone, Copy, Debug)]
pub struct Flight<'a> {
    pub leg: Leg,
    pub partition: PartitionId,
    pub offset: i64,
    /// `None` for a record that is too old to be remembered in detail.
    pub record: Option<&'a Record>,
    /// From 0 up to 1.
    pub progress: f32,
}

/// The end of the log, counting only records that have landed.
pub fn shown_end(sim: &Sim, partition: PartitionId) -> i64 {
    sim.world.cluster.partitions[partition].log.search(|record| record.appended + HOP <= sim.world.now)
}

/// The group's marker: its next record, counting only records that have left the lane.
pub fn shown_next(sim: &Sim, group: GroupId, partition: PartitionId) -> i64 {
    let start = sim.world.cluster.partitions[partition].log.start;
    let Some(cursor) = sim.groups[group].progress.cursor(partition) else { return start };
    let waiting = cursor.deliveries.iter().rev().take_while(|delivery| delivery.at + HOP > sim.world.now);
    let first = waiting.last().map_or(cursor.next, |delivery| delivery.offsets.start);
    first.min(cursor.next).min(shown_end(sim, partition)).max(start)
}

/// Each consumer's count of processed records, counting only those that have reached it.
pub fn shown_processed(sim: &Sim, group: GroupId) -> Vec<u64> {
    let group = &sim.groups[group];
    let mut counts: Vec<u64> = group.consumers.iter().map(|c| c.processed + u64::from(c.is_processing())).collect();
    for (_, cursor) in group.progress.cursors.iter() {
        for delivery in cursor.deliveries.iter().rev().take_while(|d| d.at + HOP + HOP > sim.world.now) {
            let count = &mut counts[delivery.consumer];
            *count = count.saturating_sub((delivery.offsets.end - delivery.offsets.start) as u64);
        }
    }
    counts
}

/// Every record in flight or, when traffic would make too many marks, an even sample of them.
pub fn for_each_flight<'a>(sim: &'a Sim, mut visit: impl FnMut(Flight<'a>)) {
    let (now, cluster) = (sim.world.now, &sim.world.cluster);
    let since = |start: Time| (now - start).0 as f32 / HOP.0 as f32;
    let rate: i64 = sim.producers.iter().filter_map(|p| p.steady.as_ref()).map(|f| i64::from(f.traffic.rate)).sum();
    let hops = 1 + sim.live_groups().count() as i64;
    let most = if cluster.partition_count() > VAST { MOST_MARKS / 10 } else { MOST_MARKS };
    let stride = 1 + rate * hops * HOP.0 / Time::seconds(most).0;
    // The same records stay in the sample from frame to frame.
    let sampled = |from: i64, to: i64| ((from + stride - 1) / stride * stride..to).step_by(stride as usize);
    for partition in cluster.live_partitions() {
        let log = &cluster.partitions[partition].log;
        for (offset, record) in sampled(shown_end(sim, partition), log.end).filter_map(|o| Some((o, log.get(o)?))) {
            let (leg, progress) = (Leg::ToLog(record.producer), since(record.appended));
            visit(Flight { leg, partition, offset, record: Some(record), progress });
        }
        for group in &sim.groups {
            let Some(deliveries) = group.progress.cursor(partition).map(|cursor| &cursor.deliveries) else { continue };
            let [first, last] = [HOP + HOP, HOP].map(|age| deliveries.partition_point(|d| d.at + age <= now));
            for delivery in deliveries.range(first..last) {
                let (leg, offsets) = (Leg::ToConsumer(group.id, delivery.consumer), &delivery.offsets);
                for offset in sampled(offsets.start.max(offsets.end - MARKS_PER_DELIVERY), offsets.end) {
                    let progress = since(delivery.at + HOP);
                    visit(Flight { leg, partition, offset, record: log.get(offset), progress });
                }
            }
        }
    }
}

pub fn in_flight(sim: &Sim) -> usize {
    let mut count = 0;
    for_each_flight(sim, |_| count += 1);
    count
}

/// Keys take colours in the order they first appear, so a few keys never share one.
pub fn colour(key: KeyId) -> usize {
    key.index().checked_sub(1).map_or(KEY_COLOURS, |index| index % KEY_COLOURS)
}
