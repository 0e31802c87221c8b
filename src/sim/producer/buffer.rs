//! The record accumulator: a queue of batches per partition, all drawing on `buffer.memory`.

use super::{Producer, Receipt, Records, SendError};
use crate::kafka::batch::{HEADER_BYTES, record_bytes};
use crate::kafka::partitioner::Load;
use crate::sim::protocol::{Part, Sequence};
use crate::sim::{Acks, BrokerId, PartitionId, Record, Time, TimestampType, TopicId, World};
use std::collections::VecDeque;
use std::rc::Rc;

const SPARE_BATCHES: usize = 256;

#[derive(Clone, Debug)]
pub struct Batch {
    pub partition: PartitionId,
    /// Shared with the request that carries it.
    pub records: Rc<Records>,
    pub bytes: u32,
    pub memory: u32,
    pub created: Time,
    pub closed: bool,
    /// It has failed with a timeout while in flight, and only holds its memory.
    pub expired: bool,
    pub attempts: u32,
    pub retry_at: Time,
    pub earliest_retry: Time,
    /// The leader epoch that it was last sent under.
    pub leader_epoch: u32,
    pub sequence: Option<Sequence>,
}

impl Batch {
    #[inline]
    pub fn is_full(&self) -> bool {
        self.closed || self.bytes >= self.memory
    }

    /// The bytes that a record would add, if it fits.
    #[inline]
    fn fit(&self, key_size: i32, value_size: u32, timestamp: i64) -> Option<u32> {
        let delta = timestamp - self.records.first().timestamp;
        let bytes = record_bytes(key_size, value_size as i32, self.records.count(), delta);
        (!self.closed && self.bytes + bytes <= self.memory).then_some(bytes)
    }
}

/// A producer's state for one partition.
#[derive(Clone, Debug, Default)]
pub struct Queue {
    /// Buffer memory held, in flight or not.
    pub memory: i64,
    pub acked: u64,
    /// As of the producer's metadata.
    pub leader: Option<BrokerId>,
    pub(super) leader_epoch: u32,
    pub(super) fetched: bool,
    pub(super) batches: VecDeque<Box<Batch>>,
    pub(super) in_flight: u32,
    pub(super) next: Sequence,
    pub(super) numbering: Numbering,
    used: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Numbering {
    #[default]
    Sound,
    /// A numbered batch has failed. The rest finish, and then numbering starts afresh.
    Unresolved,
    /// The broker has seen a gap. Once nothing is in flight, every batch is numbered afresh.
    Gap,
}

impl Queue {
    /// The batches that wait to be sent, oldest first.
    pub fn waiting(&self) -> impl ExactSizeIterator<Item = &Batch> {
        self.batches.iter().map(Box::as_ref)
    }

    /// Gives back the room that a long backlog took.
    #[inline]
    pub(super) fn tidy(&mut self) {
        if self.batches.capacity() > 64 {
            self.batches = VecDeque::new();
        }
    }
}

/// Emptied allocations, kept so that steady traffic allocates nothing. They are not state.
#[derive(Default)]
#[expect(clippy::vec_box, reason = "a batch keeps its box from queue to request and back")]
pub struct Spares {
    batches: Vec<Box<Batch>>,
    pub lists: Vec<Vec<Box<Batch>>>,
    pub parts: Vec<Vec<Part>>,
}

impl Clone for Spares {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl std::fmt::Debug for Spares {
    fn fmt(&self, _: &mut std::fmt::Formatter) -> std::fmt::Result {
        Ok(())
    }
}

impl Producer {
    /// Whether a batch could be opened for a record of at most this size.
    #[inline]
    pub(super) fn has_memory_for(&self, record_bytes: u32, world: &World) -> bool {
        self.memory_used + i64::from(self.settings.batch_size.max(record_bytes)) <= self.settings.buffer_memory
            && world.buffered.has_room_beside(self.batches_held)
    }

    /// Returns the bytes added to the partition's batches, or `None` if there is no memory for a new batch.
    #[inline]
    pub(super) fn append(
        &mut self,
        id: PartitionId,
        record: Record,
        key_size: i32,
        most: u32,
        world: &mut World,
    ) -> Option<u32> {
        let now = world.now;
        let queue = &mut self.queues[id];
        if let Some(last) = queue.batches.back_mut() {
            let fit = last.fit(key_size, record.value_size, record.timestamp);
            if let Some(bytes) = fit {
                world.buffered.add(Rc::make_mut(&mut last.records), record);
                last.bytes += bytes;
            }
            last.closed |= fit.is_none();
            if last.is_full() {
                self.sender_at = now;
            }
            if fit.is_some() {
                return fit;
            }
        }
        if !self.has_memory_for(most, world) {
            return None;
        }
        let (queue, memory) = (&mut self.queues[id], self.settings.batch_size.max(most));
        self.memory_used += i64::from(memory);
        queue.memory += i64::from(memory);
        queue.used = true;
        self.batches_held += 1;
        let bytes = HEADER_BYTES + record_bytes(key_size, record.value_size as i32, 0, 0);
        let spare = self.spare.batches.pop();
        let records = spare.as_ref().map_or_else(Rc::default, |spare| spare.records.clone());
        let batch = Batch {
            partition: id,
            records,
            bytes,
            memory,
            created: now,
            closed: false,
            expired: false,
            attempts: 0,
            retry_at: now,
            earliest_retry: now,
            leader_epoch: 0,
            sequence: None,
        };
        if queue.batches.is_empty() {
            self.backlog.push(id);
        }
        let mut batch = match spare {
            Some(mut spare) => {
                *spare = batch;
                spare
            }
            None => Box::new(batch),
        };
        world.buffered.add(Rc::make_mut(&mut batch.records), record);
        queue.batches.push_back(batch);
        self.sender_at = self.sender_at.min(now + Time::ms(self.settings.linger_ms));
        self.expiry_at = self.expiry_at.min(now + Time::ms(self.settings.delivery_timeout_ms));
        Some(bytes)
    }

    #[inline]
    pub(super) fn free_memory(&mut self, batch: &mut Batch) {
        let memory = i64::from(std::mem::take(&mut batch.memory));
        if memory > 0 {
            self.memory_used -= memory;
            self.queues[batch.partition].memory -= memory;
        }
    }

    #[inline]
    pub(super) fn release(&mut self, mut batch: Box<Batch>, world: &mut World) {
        self.free_memory(&mut batch);
        self.batches_held -= 1;
        world.buffered.remove(&batch.records);
        if self.spare.batches.len() < SPARE_BATCHES && Rc::get_mut(&mut batch.records).is_some_and(Records::clear) {
            self.spare.batches.push(batch);
        }
    }

    #[inline]
    pub(super) fn acknowledge(&mut self, batch: &Batch, broker: BrokerId, base: i64, world: &mut World) {
        self.acked += u64::from(batch.records.count());
        self.queues[batch.partition].acked += u64::from(batch.records.count());
        self.throughput.add(broker, batch.records.count());
        world.meter.total.acked_by_broker[broker.index()] += u64::from(batch.records.count());
        for (index, &record) in batch.records.numbered().filter(|(_, record)| record.typed.is_some()) {
            let partition = &world.cluster.partitions[batch.partition];
            let offset = if record.acks == Acks::Zero { -1 } else { base + i64::from(index) };
            let stamped = partition.log.get(offset).filter(|stored| stored.clock == TimestampType::LogAppendTime);
            let (record, topic) = (stamped.copied().unwrap_or(record), partition.topic);
            self.keep_receipt(Receipt {
                record,
                topic,
                partition: Some(partition.number),
                at: world.now,
                result: Ok(offset),
            });
        }
    }

    pub(super) fn fail(&mut self, batch: &Batch, error: SendError, world: &mut World) {
        self.failed += u64::from(batch.records.count());
        world.meter.total.failed += u64::from(batch.records.count());
        let numbering = &mut self.queues[batch.partition].numbering;
        // A batch that expires on its first flight may still arrive, so Java goes on numbering.
        let leaves_gap = batch.attempts > 0 || !matches!(error, SendError::DeliveryTimeout { .. });
        if batch.sequence.is_some() && leaves_gap && *numbering == Numbering::Sound {
            *numbering = Numbering::Unresolved;
        }
        let partition = &world.cluster.partitions[batch.partition];
        let (topic, partition) = (partition.topic, Some(partition.number));
        for (_, &record) in batch.records.numbered().filter(|(index, r)| *index == 0 || r.typed.is_some()) {
            let error = match error {
                SendError::BadTimestamps { from, to, .. } if (from..=to).contains(&record.timestamp) => {
                    SendError::BatchMate
                }
                SendError::BadTimestamps { offenders: 1, .. } => SendError::InvalidTimestamp,
                SendError::BadTimestamps { .. } => SendError::InvalidRecord,
                error => error,
            };
            self.report(Receipt { record, topic, partition, at: world.now, result: Err(error) }, world);
        }
    }
}

/// One topic's queues, as the keyless rules see them.
pub struct TopicLoad<'a> {
    producer: &'a Producer,
    partitions: &'a [PartitionId],
    world: &'a World,
    /// The key and value sizes of the record at hand.
    sizes: (i32, u32),
}

impl<'a> TopicLoad<'a> {
    pub fn new(producer: &'a Producer, topic: TopicId, known: u32, world: &'a World, sizes: (i32, u32)) -> Self {
        Self { producer, partitions: &world.cluster.topics[topic].partitions[..known as usize], world, sizes }
    }

    fn queue(&self, partition: u32) -> Option<&Queue> {
        self.producer.queues.get(self.partitions[partition as usize])
    }

    fn newest(&self, partition: u32) -> Option<&Batch> {
        self.queue(partition)?.batches.back().map(Box::as_ref)
    }
}

impl Load for TopicLoad<'_> {
    fn partitions(&self) -> u32 {
        self.partitions.len() as u32
    }

    fn has_leader(&self, partition: u32) -> bool {
        self.producer.leader_of(self.partitions[partition as usize], self.world).is_some()
    }

    fn opens_batch(&self, partition: u32) -> bool {
        let timestamp = self.world.now.timestamp() + self.producer.settings.skew_ms;
        self.newest(partition).and_then(|batch| batch.fit(self.sizes.0, self.sizes.1, timestamp)).is_none()
    }

    fn is_settled(&self, partition: u32) -> bool {
        self.newest(partition).is_none_or(Batch::is_full)
    }

    fn queue_lengths(&self) -> Vec<(u32, u32)> {
        let settings = &self.producer.settings;
        if !settings.adaptive || !(0..self.partitions()).all(|p| self.queue(p).is_some_and(|queue| queue.used)) {
            return Vec::new();
        }
        let length = |partition: u32| {
            let queue = self.queue(partition)?;
            let stuck_for = self.producer.links[queue.leader?].stuck_for();
            let timed_out = settings.availability_ms > 0 && stuck_for > Time::ms(settings.availability_ms);
            (queue.batches.is_empty() || !timed_out).then_some((partition, queue.batches.len() as u32))
        };
        (0..self.partitions()).filter_map(length).collect()
    }
}
