//! What the stage shows, as a function of the state and the clock.
//!
//! A real hop takes a millisecond. The stage draws the flight to a log during the [`HOP`] after the append, and the
//! flight to a consumer during the second `HOP` after the application takes the record up. Lanes and counters are
//! held back to match.

use crate::sim::group::Group;
use crate::sim::progress::{Handover, RECENT};
use crate::sim::{Acks, ConsumerId, GroupId, KeyId, PartitionId, ProducerId, Protocol, Record, Sim, Time};

pub const HOP: Time = Time::ms(400);
const _: () = assert!(2 * HOP.0 <= RECENT.0, "a delivery must be remembered until it lands");
/// How long a partition's token flies from one holder to the next.
pub const HANDOVER: Time = Time::ms(900);
/// A partition that finds its next owner sooner than this flies straight there.
const AT_ONCE: Time = Time::ms(100);
const MOST_TOKENS: usize = 48;
/// The most marks drawn for one delivery, which keeps a consumer that catches up from hiding the stage.
const MARKS_PER_DELIVERY: i64 = 100;
/// More marks than this only cover each other.
const MOST_MARKS: i64 = 12_000;
/// Past this many partitions the stage is all small print, and a tenth as many marks already hide it.
const VAST: usize = 160;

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

/// The moment that the picture shows. A lesson stops the clock, but lets whatever is in the air land.
pub fn moment(sim: &Sim, has_landed: bool) -> Time {
    if has_landed { sim.now() + HANDOVER.max(HOP + HOP) } else { sim.now() }
}

/// The end of the log, counting only records that have landed.
pub fn shown_end(sim: &Sim, at: Time, partition: PartitionId) -> i64 {
    sim.world.cluster.partitions[partition].log.search(|record| record.appended + HOP <= at)
}

/// The group's marker: its next record, counting only records that have left the lane.
pub fn shown_next(sim: &Sim, at: Time, group: GroupId, partition: PartitionId) -> i64 {
    let start = sim.world.cluster.partitions[partition].log.start;
    let Some(cursor) = sim.groups[group].progress.cursor(partition) else { return start };
    let waiting = cursor.deliveries.iter().rev().take_while(|delivery| delivery.at + HOP > at);
    let first = waiting.last().map_or(cursor.next, |delivery| delivery.offsets.start);
    first.min(cursor.next).min(shown_end(sim, at, partition)).max(start)
}

/// Each consumer's count of processed records, counting only those that have reached it.
pub fn shown_processed(sim: &Sim, at: Time, group: GroupId) -> Vec<u64> {
    let group = &sim.groups[group];
    let mut counts: Vec<u64> = group.consumers.iter().map(|c| c.processed + u64::from(c.is_processing())).collect();
    for (_, cursor) in group.progress.cursors.iter() {
        for delivery in cursor.deliveries.iter().rev().take_while(|d| d.at + HOP + HOP > at) {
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
    let rate: i64 = sim.producers.iter().map(|producer| i64::from(producer.rate())).sum();
    let hops = 1 + sim.live_groups().count() as i64;
    let most = if cluster.partition_count() > VAST { MOST_MARKS / 10 } else { MOST_MARKS };
    let stride = 1 + rate * hops * HOP.0 / Time::seconds(most).0;
    // The same records stay in the sample from frame to frame.
    let sampled = |from: i64, to: i64| ((from + stride - 1) / stride * stride..to).step_by(stride as usize);
    for partition in cluster.live_partitions() {
        let log = &cluster.partitions[partition].log;
        for (offset, record) in sampled(shown_end(sim, now, partition), log.end).filter_map(|o| Some((o, log.get(o)?)))
        {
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

/// A partition on its way between two consumers. `None` is the group's heading, where unowned partitions wait.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token {
    pub partition: PartitionId,
    pub from: Option<ConsumerId>,
    pub to: Option<ConsumerId>,
    pub progress: f32,
}

pub fn tokens(group: &Group, now: Time) -> Vec<Token> {
    let history = || group.progress.history.iter().rev();
    let mut latest: Vec<&Handover> = Vec::new();
    for handover in history().take_while(|handover| handover.at + HANDOVER > now && group.protocol() != Protocol::Share)
    {
        if latest.len() < MOST_TOKENS && latest.iter().all(|other| other.partition != handover.partition) {
            latest.push(handover);
        }
    }
    // A consumer that is stuck or dead keeps its tokens until the coordinator gives them to another.
    let keeps = |id: ConsumerId| group.consumers[id].life.is_trouble();
    let token = |&Handover { at, partition, from, to }: &Handover| {
        let released = || history().find(|earlier| earlier.partition == partition && earlier.to.is_none());
        let from = from.or_else(|| released().and_then(|h| h.from.filter(|&id| at - h.at < AT_ONCE || keeps(id))));
        let stays = from == to || to.is_none() && from.is_some_and(keeps);
        (!stays).then_some(Token { partition, from, to, progress: (now - at).0 as f32 / HANDOVER.0 as f32 })
    };
    latest.into_iter().filter_map(token).collect()
}

/// A batch on its way to its broker or, a hop later, the answer on its way back.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub partition: PartitionId,
    pub key: KeyId,
    pub is_answer: bool,
    pub progress: f32,
}

/// Of a busy partition, only the batches that stand far enough apart to be told from each other.
pub fn for_each_request(sim: &Sim, producer: ProducerId, partition: PartitionId, mut visit: impl FnMut(Request)) {
    const APART: i64 = HOP.0 / 5;
    let (now, high_watermark, log) = (
        sim.now(),
        sim.world.cluster.partitions[partition].high_watermark,
        &sim.world.cluster.partitions[partition].log,
    );
    let mut last_slot = None;
    let first = log.search(|record| record.appended + HOP + HOP + Time(APART) <= now);
    for (offset, record) in
        (first..).zip(log.records(first..log.end)).filter(|(_, r)| r.opens_batch && r.producer == producer)
    {
        let hops = (now - record.appended).0 as f32 / HOP.0 as f32;
        let is_answered = record.acks == Acks::One || record.acks == Acks::All && offset < high_watermark;
        if last_slot.replace(record.appended.0 / APART) != Some(record.appended.0 / APART)
            && (hops < 1.0 || hops < 2.0 && is_answered)
        {
            visit(Request { partition, key: record.key, is_answer: hops >= 1.0, progress: hops.fract() });
        }
    }
}
