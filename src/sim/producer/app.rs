//! The application's thread: it calls `send()`, which routes a record and may block.

use super::buffer::TopicLoad;
use super::preview::Checked;
use super::{Producer, Receipt, SendError, TopicState};
use crate::kafka::partitioner::{Decision, Spreader, Stickiness};
use crate::kafka::{Random, Serializer, batch};
use crate::sim::traffic::Flow;
use crate::sim::{
    KeyId, Note, PartitionId, Record, Refusal, Route, RoutedBy, Send, Time, TimestampType, TopicId, World,
};
use std::num::NonZeroU32;
use std::rc::Rc;

/// `metadata.max.idle.ms`: a topic that has not been sent to for this long is fetched afresh.
const METADATA_IDLE: Time = Time::seconds(300);

/// A call of `send()` that is yet to be made.
#[derive(Clone, Copy, Debug)]
pub struct Draft {
    topic: TopicId,
    key: KeyId,
    value_size: u32,
    typed: Option<NonZeroU32>,
    partition: Option<u32>,
    timestamp: Option<i64>,
}

#[derive(Clone, Debug)]
pub enum Job {
    One(Draft),
    /// Its table of keys is large, and is looked up again when its turn comes.
    Queued {
        flow: Flow,
        count: u32,
        serializer: Serializer,
    },
    Burst {
        flow: Flow,
        left: u32,
    },
}

/// A call of `send()` that has not returned.
#[derive(Clone, Debug)]
pub struct Blocked {
    pub record: Record,
    pub topic: TopicId,
    pub on: BlockedOn,
    pub since: Time,
    pub until: Time,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BlockedOn {
    Memory(PartitionId),
    /// A partition number that the topic does not have, as far as the producer knows.
    Metadata(u32),
    /// Any broker at all, for a record to this partition number.
    Brokers(u32),
}

impl Producer {
    pub(in crate::sim) fn send(&mut self, send: &Send, world: &mut World) -> Result<(), Refusal> {
        let Checked { topic, key, partition } = self.check_send(send, world)?;
        let texts = Rc::make_mut(&mut world.texts);
        let key = texts.intern(vec![key])?[0];
        let (value_size, typed) = (send.value.len() as u32, texts.add_value(&send.value));
        self.jobs.push_back(Job::One(Draft { topic, key, value_size, typed, partition, timestamp: send.timestamp }));
        self.plan_app(world.now);
        Ok(())
    }

    pub(in crate::sim) fn burst(&mut self, flow: Flow, count: u32, now: Time) {
        self.jobs.push_back(match self.jobs.len() {
            0 => Job::Burst { flow, left: count },
            _ => Job::Queued { flow: flow.without_keys(), count, serializer: self.settings.serializer },
        });
        self.plan_app(now);
    }

    pub(in crate::sim) fn waiting_calls(&self) -> usize {
        self.jobs.len()
    }

    pub(in crate::sim) fn set_steady(&mut self, flows: Vec<Flow>, now: Time) {
        if !flows.is_empty() {
            self.last_traffic = flows.iter().map(|flow| flow.traffic.clone()).collect();
        }
        self.steady = flows;
        self.plan_app(now);
    }

    pub(in crate::sim) fn forget_topic(&mut self, topic: TopicId, gone: &[PartitionId], now: Time) {
        self.steady.retain(|flow| flow.topic != topic);
        self.jobs.retain(|job| match job {
            Job::One(draft) => draft.topic != topic,
            Job::Queued { flow, .. } | Job::Burst { flow, .. } => flow.topic != topic,
        });
        for &partition in gone {
            if self.queues[partition].memory == 0 {
                self.queues.remove(partition);
            }
        }
        self.plan_app(now);
    }

    /// The partition count that the next record would be routed by.
    pub fn known_partitions(&self, topic: TopicId, world: &World) -> u32 {
        match self.known.get(topic.index()) {
            Some(Some(known)) if self.has_metadata(topic, world.now) => known.partitions,
            _ => world.cluster.topics[topic].partitions.len() as u32,
        }
    }

    #[inline]
    pub(super) fn has_metadata(&self, topic: TopicId, now: Time) -> bool {
        matches!(self.known.get(topic.index()), Some(Some(known)) if now - known.used <= METADATA_IDLE)
    }

    #[inline]
    pub(super) fn check_size(&self, bytes: u32) -> Result<(), SendError> {
        let limit = self.settings.buffer_memory.min(self.settings.max_request_size.into());
        if i64::from(bytes) > limit { Err(SendError::TooLarge { bytes, limit }) } else { Ok(()) }
    }

    pub(super) fn meet(&self, topic: TopicId, world: &World) -> Box<TopicState> {
        let random = Random::new(world.seed, (u32::from(self.id.0) + 1) << 16 | u32::from(topic.0));
        Box::new(TopicState { partitions: 0, spreader: Spreader::new(random), turns: Vec::new(), used: Time::LONG_AGO })
    }

    #[inline]
    pub(super) fn plan_app(&mut self, now: Time) {
        self.app_at = match (&self.blocked, self.jobs.front()) {
            (Some(blocked), _) => blocked.until,
            (None, Some(Job::One(_) | Job::Queued { .. })) => now,
            (None, Some(Job::Burst { flow, .. })) => flow.next_at().max(now),
            (None, None) => self.steady.iter().map(Flow::next_at).min().map_or(Time::NEVER, |at| at.max(now)),
        };
    }

    pub(super) fn run_app(&mut self, world: &mut World) {
        if let Some(Blocked { record, topic, on, .. }) = self.unblock(world.now) {
            self.time_out(record, topic, on, world);
        } else if let Some(draft) = self.next_draft(world) {
            self.call_send(draft, world);
        }
        self.plan_app(world.now);
    }

    #[inline]
    fn next_draft(&mut self, world: &mut World) -> Option<Draft> {
        let now = world.now;
        let mut from = |flow: &mut Flow| {
            let (key, value_size) = (flow.next_key(&mut self.random), flow.traffic.value_bytes);
            Draft { topic: flow.topic, key, value_size, typed: None, partition: None, timestamp: None }
        };
        let (draft, left) = match self.jobs.front_mut() {
            None => {
                return match &mut self.steady[..] {
                    [only] => Some(from(only)),
                    several => several.iter_mut().min_by_key(|flow| flow.next_at()).map(from),
                };
            }
            Some(Job::One(draft)) => (*draft, 0),
            Some(&mut Job::Queued { ref flow, count, serializer }) => {
                let flow = world.flow((*flow.traffic).clone(), flow.topic, serializer);
                self.jobs.pop_front();
                self.jobs.push_front(Job::Burst { flow: flow.ok()?, left: count });
                return None;
            }
            Some(Job::Burst { flow, left }) => {
                *left -= 1;
                flow.skip_past(now - Time::TICK);
                (from(flow), *left)
            }
        };
        if left == 0 {
            self.jobs.pop_front();
            self.steady.iter_mut().for_each(|flow| flow.skip_past(now - Time::TICK));
        }
        Some(draft)
    }

    #[inline]
    fn call_send(&mut self, draft: Draft, world: &mut World) {
        let Draft { topic, key, value_size, typed, .. } = draft;
        let now = world.now;
        if self.known.len() <= topic.index() {
            self.known.resize(topic.index() + 1, None);
        }
        if !self.has_metadata(topic, now) {
            self.known[topic] = self.known[topic].take().or_else(|| Some(self.meet(topic, world)));
            self.fetch_metadata(topic, world);
            self.metadata.lost = !world.cluster.any_is_up();
        }
        let Some(known) = &mut self.known[topic] else { return };
        known.used = now;
        let partitions = known.partitions;
        let bytes = world.texts.key(key).map(|key| &key.bytes[..]);
        let (by, number) = match (draft.partition, self.routing().decide(bytes)) {
            (Some(number), _) => (RoutedBy::Explicit, number),
            (None, Decision::Hashed(number)) => (RoutedBy::Hash, number % partitions),
            (None, decision) => {
                let Some(mut known) = self.known[topic].take() else { return };
                let load = TopicLoad::new(self, topic, partitions, world, (key_size(bytes), value_size));
                let routed = known.route(decision, self, &load, now);
                self.known[topic] = Some(known);
                routed
            }
        };
        self.sent += 1;
        world.meter.total.sent += 1;
        let record = Record {
            id: world.meter.total.sent,
            timestamp: draft.timestamp.unwrap_or(now.timestamp() + self.settings.skew_ms),
            sent: now,
            appended: Time::NEVER,
            key,
            value_size,
            typed,
            route: Route { by, client: self.settings.client, partitions: partitions as u16 },
            producer: self.id,
            acks: self.settings.acks,
            clock: TimestampType::CreateTime,
            opens_batch: false,
        };
        if let Some(on) = self.try_append(record, topic, number, world) {
            self.block(record, topic, on, world);
        }
    }

    /// Returns what the record has to wait for, if anything.
    #[inline]
    fn try_append(&mut self, record: Record, topic: TopicId, number: u32, world: &mut World) -> Option<BlockedOn> {
        if self.metadata.lost {
            return Some(BlockedOn::Brokers(number));
        }
        let known = self.known[topic].as_ref().map_or(0, |known| known.partitions);
        let Some(&partition) = world.cluster.topics[topic].partitions.get(number as usize).filter(|_| number < known)
        else {
            return Some(BlockedOn::Metadata(number));
        };
        let key_size = key_size(world.texts.key(record.key).map(|key| &key.bytes[..]));
        let bytes = batch::upper_bound(key_size, record.value_size as i32);
        if let Err(error) = self.check_size(bytes) {
            self.fail_one(record, topic, None, error, world);
            return None;
        }
        let Some(added) = self.append(partition, record, key_size, bytes, world) else {
            return Some(BlockedOn::Memory(partition));
        };
        if let RoutedBy::Spread(rule) = record.route.by
            && let Some(mut state) = self.known[topic].take()
        {
            state.spreader.appended(rule, added, &TopicLoad::new(self, topic, known, world, (0, 0)), self.stickiness());
            self.known[topic] = Some(state);
        }
        None
    }

    fn stickiness(&self) -> Stickiness {
        Stickiness { batch_size: self.settings.batch_size, linger_ms: self.settings.sticky_linger_ms }
    }

    fn block(&mut self, record: Record, topic: TopicId, on: BlockedOn, world: &mut World) {
        if self.settings.max_block_ms == 0 {
            return self.time_out(record, topic, on, world);
        }
        let until = world.now + Time::ms(self.settings.max_block_ms);
        self.blocked = Some(Blocked { record, topic, on, since: world.now, until });
        self.sender_at = world.now;
        world.journal.write_rarely(world.now, Note::SendBlocked { producer: self.name.clone() });
    }

    /// Lets a blocked `send()` try again, now that memory or metadata may have changed.
    pub(super) fn resume(&mut self, world: &mut World) {
        let Some(Blocked { record, topic, on, .. }) = self.blocked else { return };
        let number = match on {
            BlockedOn::Memory(partition) => world.cluster.partitions[partition].number,
            BlockedOn::Metadata(number) | BlockedOn::Brokers(number) => number,
        };
        match (self.try_append(record, topic, number, world), &mut self.blocked) {
            (Some(on), Some(blocked)) => blocked.on = on,
            _ => {
                self.unblock(world.now);
                self.plan_app(world.now);
            }
        }
    }

    #[inline]
    fn unblock(&mut self, now: Time) -> Option<Blocked> {
        self.blocked.as_ref()?;
        self.steady.iter_mut().for_each(|flow| flow.skip_past(now));
        self.blocked.take()
    }

    fn time_out(&mut self, record: Record, topic: TopicId, on: BlockedOn, world: &mut World) {
        let ms = self.settings.max_block_ms;
        let (partition, error) = match on {
            BlockedOn::Memory(id) => (world.cluster.partitions[id].number, SendError::BufferExhausted { ms }),
            BlockedOn::Brokers(partition) => (partition, SendError::NoBroker { ms }),
            BlockedOn::Metadata(partition) => {
                let partitions = self.known_partitions(topic, world);
                (partition, SendError::NoSuchPartition { partition, partitions, ms })
            }
        };
        self.fail_one(record, topic, Some(partition), error, world);
    }

    fn fail_one(
        &mut self,
        record: Record,
        topic: TopicId,
        partition: Option<u32>,
        error: SendError,
        world: &mut World,
    ) {
        self.failed += 1;
        world.meter.total.failed += 1;
        self.report(Receipt { record, topic, partition, at: world.now, result: Err(error) }, world);
    }

    pub(super) fn report(&mut self, receipt: Receipt, world: &mut World) {
        if let Err(failure) = receipt.result {
            let note = Note::SendFailed { producer: self.name.clone(), failure };
            match receipt.record.typed {
                Some(_) => world.journal.write(world.now, note),
                None => world.journal.write_rarely(world.now, note),
            }
        }
        self.keep_receipt(receipt);
    }
}

impl TopicState {
    pub(super) fn route(
        &mut self,
        decision: Decision,
        producer: &Producer,
        load: &TopicLoad,
        now: Time,
    ) -> (RoutedBy, u32) {
        let table = &producer.categories.table;
        let mut in_turn = |row: usize| {
            self.turns.resize(table.rules.len() + 1, 0);
            let targets = decision.targets(table, self.partitions);
            let turn = self.turns[row] as usize % targets.len();
            self.turns[row] = turn as u32 + 1;
            (targets[turn], targets.len() > 1)
        };
        match decision {
            Decision::Hashed(number) => (RoutedBy::Hash, number % self.partitions),
            Decision::Listed(row) => match in_turn(row as usize) {
                (partition, true) => (RoutedBy::Split, partition),
                (partition, false) => (RoutedBy::Listed, partition),
            },
            Decision::Pooled(Some(number)) => (RoutedBy::Pooled, table.pooled(number, self.partitions)),
            Decision::Pooled(None) => (RoutedBy::Pooled, in_turn(table.rules.len()).0),
            Decision::Spread(rule) => {
                (RoutedBy::Spread(rule), self.spreader.choose(rule, load, producer.stickiness(), now.timestamp()))
            }
        }
    }
}

/// As `RecordMetadata` gives it: -1 for null.
#[inline]
pub(super) fn key_size(key: Option<&[u8]>) -> i32 {
    key.map_or(-1, |bytes| bytes.len() as i32)
}
