//! What a leader does with a batch.

use crate::sim::producer::SendError;
use crate::sim::protocol::{Part, Sequence, Verdict};
use crate::sim::{Acks, BrokerId, Note, ProducerId, Record, TimestampType, World};

const REMEMBERED_BATCHES: u32 = 5;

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

impl World {
    #[inline]
    pub(super) fn produce(&mut self, broker: BrokerId, part: &Part) -> Verdict {
        let Part { partition: id, bytes, sequence, .. } = *part;
        let records = part.records.detailed();
        let Record { producer, acks, .. } = *part.records.first();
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
        for (record, counted) in part.records.runs() {
            let opens_batch = partition.log.end == base;
            let mut record = Record { appended: self.now, clock: settings.timestamp_type, opens_batch, ..*record };
            if record.clock == TimestampType::LogAppendTime {
                record.timestamp = clock;
            }
            if record.typed.is_some() {
                let (key, topic) = (self.texts.text(record.key), self.cluster.topics[partition.topic].name.clone());
                let note = Note::Stored { key, topic, partition: partition.number, offset: partition.log.end };
                self.journal.write(self.now, note);
            }
            partition.log.push(record, self.cluster.detail);
            if counted > 0 {
                partition.log.push_counted(counted);
            }
        }
        self.journal.activity += 1;
        self.appended(id, base);
        if acks == Acks::All { Verdict::Replicating { base, leader_epoch } } else { Verdict::Stored { base } }
    }

    /// What has become of a batch that was waiting for the followers. While the in-sync set is too small the high
    /// watermark stands still, so the batch goes on waiting.
    #[inline]
    pub(super) fn review(&self, part: &Part) -> Verdict {
        let Verdict::Replicating { base, leader_epoch } = part.verdict else { return part.verdict };
        let partition = &self.cluster.partitions[part.partition];
        if partition.leader.is_none() || partition.leader_epoch != leader_epoch {
            Verdict::Refused(SendError::NotLeader)
        } else if partition.high_watermark >= base + i64::from(part.records.count()) {
            Verdict::Stored { base }
        } else {
            part.verdict
        }
    }
}
