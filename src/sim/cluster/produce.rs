//! What a leader does with a batch.

use crate::sim::picture::HOP;
use crate::sim::{Acks, BrokerId, Note, PartitionId, ProducerId, Record, SendError, TimestampType, World};

const REMEMBERED_BATCHES: u32 = 5;

/// Kafka numbers records; numbering batches tells the same repeats and gaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sequence {
    pub epoch: u32,
    pub number: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Writer {
    producer: ProducerId,
    next: Sequence,
    /// Sequence number and base offset, by sequence number modulo five.
    recent: [(u32, i64); REMEMBERED_BATCHES as usize],
}

impl Writer {
    pub fn forget_from(&mut self, end: i64) {
        while let Some(last) = self.next.number.checked_sub(1) {
            match self.recent[(last % REMEMBERED_BATCHES) as usize] {
                (number, base) if number == last && base >= end => self.next.number = last,
                _ => break,
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Unread,
    /// Appended, and waiting for the followers.
    Replicating {
        base: i64,
        leader_epoch: u32,
    },
    Stored {
        base: i64,
    },
    Refused(SendError),
}

impl World {
    /// `records` is one batch, and not empty.
    #[inline]
    pub(in crate::sim) fn produce(
        &mut self,
        broker: BrokerId,
        id: PartitionId,
        records: &[Record],
        bytes: u32,
        sequence: Option<Sequence>,
    ) -> Verdict {
        let Record { producer, acks, .. } = records[0];
        let partition = &mut self.cluster.partitions[id];
        let settings = &self.cluster.topics[partition.topic].settings;
        if partition.leader != Some(broker) {
            return Verdict::Refused(SendError::NotLeader);
        }
        if acks == Acks::All && !partition.has_quorum(settings) {
            return Verdict::Refused(SendError::NotEnoughReplicas);
        }
        let clock = self.now.timestamp();
        let mut newest = clock;
        if settings.timestamp_type == TimestampType::CreateTime {
            let invalid =
                |r: &&Record| clock - r.timestamp > settings.before_ms || r.timestamp - clock > settings.after_ms;
            let offenders = records.iter().filter(invalid).count() as u32;
            if offenders > 0 {
                let (from, to) = (clock.saturating_sub(settings.before_ms), clock.saturating_add(settings.after_ms));
                return Verdict::Refused(SendError::BadTimestamps { offenders, from, to });
            }
            newest = records.iter().fold(0, |newest, record| record.timestamp.max(newest));
        }
        let (base, leader_epoch) = (partition.log.end, partition.leader_epoch);
        if let Some(sequence) = sequence {
            let place = partition.writers.iter().position(|writer| writer.producer == producer).unwrap_or_else(|| {
                partition.writers.push(Writer { producer, ..Writer::default() });
                partition.writers.len() - 1
            });
            let writer = &mut partition.writers[place];
            let remembered = &mut writer.recent[(sequence.number % REMEMBERED_BATCHES) as usize];
            if sequence.epoch == writer.next.epoch && sequence < writer.next && remembered.0 == sequence.number {
                return Verdict::Replicating { base: remembered.1, leader_epoch };
            }
            if sequence != writer.next && (sequence.epoch <= writer.next.epoch || sequence.number != 0) {
                return Verdict::Refused(SendError::OutOfOrder);
            }
            *remembered = (sequence.number, base);
            writer.next = Sequence { number: sequence.number + 1, ..sequence };
        }

        partition.log.make_room(settings, bytes.into(), newest);
        for record in records {
            let mut record = Record { appended: self.now, clock: settings.timestamp_type, ..*record };
            if record.clock == TimestampType::LogAppendTime {
                record.timestamp = clock;
            }
            if record.typed.is_some() {
                let (key, topic) = (self.texts.text(record.key), self.cluster.topics[partition.topic].name.clone());
                let note = Note::Stored { key, topic, partition: partition.number, offset: partition.log.end };
                self.journal.write(self.now + HOP, note);
            }
            partition.log.push(record, self.cluster.detail);
        }
        self.journal.beats += 1;
        self.appended(id, base);
        if acks == Acks::All { Verdict::Replicating { base, leader_epoch } } else { Verdict::Stored { base } }
    }

    /// What has become of a batch that was waiting for the followers.
    #[inline]
    pub(in crate::sim) fn review(&self, id: PartitionId, verdict: Verdict, count: usize) -> Verdict {
        let Verdict::Replicating { base, leader_epoch } = verdict else { return verdict };
        let partition = &self.cluster.partitions[id];
        if partition.leader.is_none() || partition.leader_epoch != leader_epoch {
            Verdict::Refused(SendError::NotLeader)
        } else if partition.high_watermark >= base + count as i64 {
            Verdict::Stored { base }
        } else if partition.has_quorum(&self.cluster.topics[partition.topic].settings) {
            verdict
        } else {
            Verdict::Refused(SendError::NotEnoughReplicasAfterAppend)
        }
    }
}
