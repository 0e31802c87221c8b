//! One partition on each of its brokers: who leads, who is in sync, the high watermark, and what an election cut off.

use crate::explain::marks::{Badge, Chip, Remark, Room, Tone, Trait};
use crate::explain::{reasons, status};
use crate::sim::broker::{Partition, Replica};
use crate::sim::group::Group;
use crate::sim::producer::Producer;
use crate::sim::{BrokerId, PartitionId, ProducerId, Sim};
use crate::words::{self, Labels, Text, tr};
use std::ops::Range;

/// The width beside the chips, and that of one.
const BESIDE_CHIPS: f32 = 47.0;
const CHIP: f32 = 4.9;
const FEWEST_SLOTS: i64 = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Replicas {
    pub id: PartitionId,
    pub logs: Vec<ReplicaLog>,
    /// In chips from the left, if it is among them.
    pub watermark: Option<i64>,
    pub slots: i64,
    pub in_sync: Remark,
    /// The producer's name, its `acks`, and how it has fared.
    pub producer: Option<(ProducerId, String, Text, Remark)>,
    /// The owner in the group that is being looked at, and how far it has read.
    pub reader: Option<(Badge, String, Text)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ReplicaLog {
    pub broker: BrokerId,
    pub role: Remark,
    pub health: Option<Remark>,
    pub is_leader: bool,
    pub is_copying: bool,
    pub chips: Vec<Chip>,
    /// Its chips stand under the leader's of the same offsets.
    pub is_aligned: bool,
    /// The chips that the new leader does not have, counted from the left, and what became of them.
    pub cut: Option<(Range<i64>, Text)>,
    pub behind: Option<Text>,
}

impl Replicas {
    pub fn of(sim: &Sim, id: PartitionId, producer: Option<&Producer>, group: Option<&Group>, room: Room) -> Self {
        let (partition, topic) = (&sim.world.cluster.partitions[id], sim.world.cluster.topic_of(id));
        let slots = FEWEST_SLOTS.max(((room.width - BESIDE_CHIPS) / CHIP) as i64);
        // A tail stays in view beside the new leader's log for as long as both fit.
        let tails =
            partition.replicas.iter().filter_map(|replica| Some(replica.end_before_cut?.min(replica.end + slots / 2)));
        let first = (tails.fold(partition.log.end, i64::max) - slots).max(partition.log.start);
        let kept = partition
            .log
            .records(first..partition.log.end)
            .chain(partition.lost_records.iter().map(|(_, record)| record));
        let labels = Labels::among(kept.filter_map(|record| sim.world.texts.spelling(record.key)));
        let in_sync: Vec<String> =
            partition.in_sync().map(|replica| tr!("broker", broker = replica.broker.0).plain()).collect();
        let (brokers, minimum) =
            (if in_sync.is_empty() { tr!("none").plain() } else { in_sync.join(", ") }, topic.settings.min_in_sync);
        let reader = group.and_then(|group| {
            let (cursor, end) = (&group.progress.cursors[id], partition.high_watermark);
            let name = if let &[only] = cursor.readers() { &group.consumers[only].name } else { &group.name };
            Some((
                Badge::of_readers(group, id)?,
                name.clone(),
                tr!("replicas-read", read = words::number(cursor.next.min(end)), count = end),
            ))
        });
        Self {
            id,
            logs: partition
                .replicas
                .iter()
                .map(|replica| log(sim, id, replica, first..first + slots, &labels))
                .collect(),
            watermark: Some(partition.high_watermark - first).filter(|&place| place >= 0),
            slots,
            in_sync: match partition.has_quorum(&topic.settings) {
                true => Tone::Plain.says(tr!("replicas-in-sync", brokers)),
                false => Tone::Bad.says(tr!("replicas-too-few", brokers, minimum)),
            },
            producer: producer.map(|producer| {
                let acks = Text::code(&format!("acks={}", producer.settings.acks));
                (
                    producer.id,
                    producer.name.clone(),
                    acks,
                    Tone::Muted.says(tr!("acknowledged-count", count = producer.queues[id].acked)),
                )
            }),
            reader,
        }
    }
}

fn log(sim: &Sim, id: PartitionId, replica: &Replica, window: Range<i64>, labels: &Labels) -> ReplicaLog {
    let (cluster, slots) = (&sim.world.cluster, window.end - window.start);
    let (partition, broker) = (&cluster.partitions[id], &cluster.brokers[replica.broker]);
    let tail = replica.end..replica.end_before_cut.unwrap_or(replica.end);
    let is_aligned = replica.end >= window.start;
    // Out of line, a log shows its last two records, or only its tail where both do not fit, beside how far behind it is.
    let (kept, room) = if tail.is_empty() || slots > FEWEST_SLOTS { (2, slots - 2) } else { (0, slots - 1) };
    let first = if is_aligned { window.start } else { (replica.end - kept).max(partition.log.start.min(replica.end)) };
    let end = tail.end.min(first + if is_aligned { slots } else { room });
    let chip = |offset: i64| {
        let lost = partition.lost_records.iter().rfind(|(lost, _)| *lost == offset).map(|(_, record)| record);
        let chip = match (offset < replica.end, partition.log.get(offset), lost) {
            (true, Some(record), _) => Chip::in_log(id, offset, record, labels, &sim.world),
            (false, _, Some(record)) => Chip::new(record.key, None, offset, labels, &sim.world),
            _ => Chip::forgotten(offset),
        };
        let is_kept = offset < replica.end;
        Chip { caption: format!("#{offset}"), has_value: false, ..chip }.with([
            (Trait::Lost, !is_kept),
            (Trait::Read, is_kept && !broker.is_up()),
            (Trait::Uncommitted, is_kept && offset >= partition.high_watermark),
        ])
    };
    let (is_leader, health) = (partition.leader == Some(replica.broker), status::broker_health(broker));
    let behind = partition.log.end - replica.end;
    ReplicaLog {
        broker: replica.broker,
        role: match (is_leader, replica.in_sync) {
            (true, _) => Tone::Accent.says(tr!("role-leader")),
            (false, true) => Tone::Muted.says(tr!("role-in-sync")),
            (false, false) => Tone::Warn.says(tr!("role-out-of-sync")),
        },
        is_leader,
        is_copying: !is_leader && cluster.is_readable(id) && broker.is_up() && broker.fault != crate::sim::Fault::Hang,
        health: Some(health).filter(|health| health.tone != Tone::Good),
        chips: (first..end).map(chip).collect(),
        is_aligned,
        cut: (tail.start < end).then(|| (tail.start - first..end - first, fate_of(partition, &tail))),
        behind: reasons::is_behind(replica, partition, sim.now()).then(|| tr!("replicas-behind", count = behind)),
    }
}

fn fate_of(partition: &Partition, tail: &Range<i64>) -> Text {
    let count = tail.end - tail.start;
    let was_acknowledged = partition.lost_records.iter().any(|(offset, _)| tail.contains(offset));
    if was_acknowledged { tr!("cut-lost", count = count.min(partition.lost)) } else { tr!("cut-unacknowledged", count) }
}
