//! The Java producer. `app` is the thread that calls `send()`, `buffer` its batches and memory, `sender` the
//! thread that drains them, and `link` its connection to one broker.

mod app;
mod buffer;
mod link;
mod preview;
mod records;
mod sender;

pub use app::{Blocked, BlockedOn};
pub use buffer::{Batch, Queue};
pub use preview::{Obstacle, Preview};
pub(super) use records::Buffered;
pub use records::Records;

use super::meter::Throughput;
use super::traffic::Flow;
use super::{
    BrokerId, ByPartition, Config, PartitionId, ProducerId, ProducerSettings, Record, Refusal, Time, TopicId, Traffic,
    World,
};
use crate::kafka::partitioner::{Categories, CategoryIndex, Partitioner, Routing, Spreader};
use crate::kafka::{Random, worded};
use std::collections::VecDeque;
use std::rc::Rc;

const RECEIPTS_KEPT: usize = 30;
/// Roughly what a key takes in a category table and its index.
const CATEGORY_KEY_BYTES: usize = 128;

worded! {
    /// Why a send failed, or why a broker refused a batch.
    #[derive(Copy)]
    SendError "failure" {
        BufferExhausted { ms: i64 },
        NoSuchPartition { partition: u32, partitions: u32, ms: i64 },
        NoBroker { ms: i64 },
        DeliveryTimeout { ms: i64 },
        TooLarge { bytes: u32, limit: i64 },
        RequestTimeout,
        Network,
        NotLeader,
        NotEnoughReplicas,
        OutOfOrder,
        /// The broker's answer for a whole batch, with the timestamps that it would take.
        BadTimestamps { offenders: u32, from: i64, to: i64 },
        InvalidTimestamp,
        InvalidRecord,
        BatchMate,
    }
}

impl SendError {
    /// Java's class for it.
    pub fn exception(self) -> &'static str {
        match self {
            Self::BufferExhausted { .. } => "BufferExhaustedException",
            Self::NoSuchPartition { .. }
            | Self::NoBroker { .. }
            | Self::DeliveryTimeout { .. }
            | Self::RequestTimeout => "TimeoutException",
            Self::TooLarge { .. } => "RecordTooLargeException",
            Self::Network => "NetworkException",
            Self::NotLeader => "NotLeaderOrFollowerException",
            Self::NotEnoughReplicas => "NotEnoughReplicasException",
            Self::OutOfOrder => "OutOfOrderSequenceException",
            Self::InvalidTimestamp => "InvalidTimestampException",
            Self::BadTimestamps { .. } | Self::InvalidRecord => "InvalidRecordException",
            Self::BatchMate => "KafkaException",
        }
    }
}

/// The outcome of a typed record, or of the first record of a batch that failed.
#[derive(Clone, Debug, PartialEq)]
pub struct Receipt {
    pub record: Record,
    pub topic: TopicId,
    pub partition: Option<u32>,
    pub at: Time,
    /// The offset in `RecordMetadata`: -1 under `acks=0`.
    pub result: Result<i64, SendError>,
}

/// What a producer remembers of a topic that it has sent to.
#[derive(Clone, Debug)]
struct TopicState {
    partitions: u32,
    spreader: Spreader,
    /// Records sent so far by row of the category table, with the pool last.
    turns: Vec<u32>,
    used: Time,
}

#[derive(Clone, Debug)]
pub struct Producer {
    pub id: ProducerId,
    pub name: String,
    pub removed: bool,
    pub settings: ProducerSettings,
    pub categories: Rc<CategoryIndex>,
    pub steady: Vec<Flow>,
    /// Its steady traffic or, once that has stopped, what it was.
    pub last_traffic: Vec<Rc<Traffic>>,
    pub blocked: Option<Blocked>,
    pub receipts: VecDeque<Receipt>,
    pub sent: u64,
    pub acked: u64,
    pub throughput: Throughput,
    pub failed: u64,
    pub queues: ByPartition<Queue>,
    pub memory_used: i64,
    /// Batches that are queued, in flight or in a socket.
    batches_held: usize,
    /// The settings that the user has given.
    config: Config,
    jobs: VecDeque<app::Job>,
    /// By `TopicId`.
    known: Vec<Option<Box<TopicState>>>,
    /// Partitions whose queue holds a batch.
    backlog: Vec<PartitionId>,
    /// By `BrokerId`.
    links: Vec<link::Link>,
    spare: buffer::Spares,
    random: Random,
    app_at: Time,
    sender_at: Time,
    /// No batch expires, and no request times out, before these.
    expiry_at: Time,
    timeout_at: Time,
    metadata: sender::Metadata,
}

impl Producer {
    pub(super) fn new(id: ProducerId, name: &str, world: &World) -> Self {
        Self {
            id,
            name: name.into(),
            removed: false,
            settings: ProducerSettings::default(),
            categories: Rc::default(),
            steady: Vec::new(),
            last_traffic: Vec::new(),
            blocked: None,
            receipts: VecDeque::new(),
            sent: 0,
            acked: 0,
            throughput: Throughput::default(),
            failed: 0,
            queues: ByPartition::default(),
            memory_used: 0,
            batches_held: 0,
            config: Config::new(),
            jobs: VecDeque::new(),
            known: Vec::new(),
            backlog: Vec::new(),
            links: Vec::new(),
            spare: buffer::Spares::default(),
            random: Random::new(world.seed, id.0.into()),
            app_at: Time::NEVER,
            sender_at: Time::NEVER,
            expiry_at: Time::NEVER,
            timeout_at: Time::NEVER,
            metadata: sender::Metadata::default(),
        }
    }

    #[inline]
    pub fn routing(&self) -> Routing<'_> {
        let ProducerSettings { client, partitioner, ignore_keys, .. } = self.settings;
        Routing { client, partitioner, ignore_keys, categories: &self.categories }
    }

    pub fn buffer_free(&self) -> i64 {
        (self.settings.buffer_memory - self.memory_used).max(0)
    }

    /// Records whose `send()` has been called and that are neither acknowledged nor failed.
    pub fn pending(&self) -> u64 {
        self.batches().filter(|batch| !batch.expired).map(|batch| u64::from(batch.records.count())).sum::<u64>()
            + u64::from(self.blocked.is_some())
    }

    /// The memory of every batch that is queued or in flight.
    pub fn memory_in_batches(&self) -> i64 {
        self.batches().map(|batch| i64::from(batch.memory)).sum()
    }

    fn batches(&self) -> impl Iterator<Item = &buffer::Batch> {
        let queued = self.backlog.iter().flat_map(|&partition| &self.queues[partition].batches).map(Box::as_ref);
        queued.chain(self.links.iter().flat_map(link::Link::batches))
    }

    pub fn in_flight_to(&self, broker: BrokerId) -> u32 {
        self.links.get(broker.index()).map_or(0, |link| link.open)
    }

    /// As its metadata has it or, for a topic that it has not sent to, as it would learn.
    pub fn leader_of(&self, id: PartitionId, world: &World) -> Option<BrokerId> {
        self.queues
            .get(id)
            .filter(|queue| queue.fetched)
            .map_or(world.cluster.partitions[id].leader, |queue| queue.leader)
    }

    /// When the oldest request that the broker has not answered was sent.
    pub fn waiting_since(&self, broker: BrokerId) -> Option<Time> {
        self.links.get(broker.index())?.oldest_request()
    }

    /// Of the topics that its steady traffic goes to.
    pub(super) fn fewest_partitions(&self, world: &World) -> Option<usize> {
        self.steady.iter().map(|flow| world.cluster.topics[flow.topic].partitions.len()).min()
    }

    /// Records a second of steady traffic.
    pub fn rate(&self) -> u32 {
        self.steady.iter().map(|flow| flow.traffic.rate).sum()
    }

    pub(super) fn footprint(&self) -> usize {
        let flows: usize = self.steady.iter().map(|flow| size_of_val(&*flow.keys)).sum();
        let table = self.categories.table.rules.iter().map(|rule| rule.keys.len() * CATEGORY_KEY_BYTES).sum::<usize>();
        self.queues.footprint() + size_of_val(&self.known[..]) + flows + table
    }

    pub(super) fn is_busy(&self) -> bool {
        self.app_at != Time::NEVER || self.memory_used > 0
    }

    #[inline]
    pub(super) fn next_at(&self) -> Time {
        self.app_at.min(self.sender_at).min(self.expiry_at)
    }

    /// The application goes first, so a record that ties with `linger.ms` still joins its batch.
    #[inline]
    pub(super) fn handle_timer(&mut self, world: &mut World) {
        if self.app_at <= world.now {
            self.run_app(world);
        } else if self.sender_at <= world.now || self.expire_batches(world) {
            self.run_sender(world);
        }
    }

    pub(super) fn configure(&mut self, config: &Config, world: &mut World) -> Result<(), Refusal> {
        let mut all = self.config.clone();
        all.extend(config.clone());
        let settings = ProducerSettings::checked(&all)?;
        let serializer_changes = settings.serializer != self.settings.serializer;
        let mut categories = self.categories.clone();
        if settings.uses_table() {
            self.fewest_partitions(world).map_or(Ok(()), |count| categories.table.check(count as u32))?;
            if serializer_changes || !self.settings.uses_table() {
                categories = Rc::new(CategoryIndex::new(categories.table.clone(), settings.serializer)?);
            }
        }
        if serializer_changes {
            let streams = self.steady.iter().map(|flow| ((*flow.traffic).clone(), flow.topic));
            self.steady = world.flows(streams.collect(), settings.serializer)?;
        }
        self.categories = categories;
        // Another client or partitioner means a new process, which fetches metadata afresh.
        if (settings.client, settings.partitioner) != (self.settings.client, self.settings.partitioner) {
            self.metadata.wanted_at = world.now;
        }
        (self.settings, self.config) = (settings, all);
        (self.expiry_at, self.timeout_at, self.sender_at) = (world.now, world.now, world.now);
        self.plan_app(world.now);
        Ok(())
    }

    /// `partitions` is the count that the table has to fit.
    pub(super) fn set_categories(&mut self, table: &Categories, partitions: u32, now: Time) -> Result<(), Refusal> {
        super::Limit::SourceKeys.check(table.rules.iter().map(|rule| rule.keys.len()).sum())?;
        table.check(partitions)?;
        self.categories = Rc::new(CategoryIndex::new(table.clone(), self.settings.serializer)?);
        self.settings.partitioner = Partitioner::Category;
        self.config.insert("partitioner".into(), Partitioner::Category.name().into());
        // New partitioner code means a new process, which fetches metadata afresh.
        self.metadata.wanted_at = now;
        self.sender_at = now;
        Ok(())
    }

    /// Like `close()`: what is already in the buffer is still delivered.
    pub(super) fn remove(&mut self, now: Time) {
        self.removed = true;
        (self.steady, self.last_traffic, self.categories) = Default::default();
        self.sender_at = now;
        self.jobs.clear();
        self.plan_app(now);
    }

    fn keep_receipt(&mut self, receipt: Receipt) {
        if self.receipts.len() == RECEIPTS_KEPT {
            let oldest = self.receipts.iter().position(|receipt| receipt.record.typed.is_none());
            self.receipts.remove(oldest.unwrap_or(0));
        }
        self.receipts.push_back(receipt);
    }

    /// A delay that doubles with each attempt up to `max_ms`, give or take 20%.
    fn backoff(random: &mut Random, first_ms: i64, max_ms: i64, attempts: u32) -> Time {
        Self::jittered(first_ms, max_ms, attempts, random.below(401))
    }

    /// A `draw` of 0 is 20 % short, and one of 400 is 20 % long.
    fn jittered(first_ms: i64, max_ms: i64, attempts: u32, draw: u32) -> Time {
        let ms = (first_ms << attempts.min(20)).min(max_ms);
        Time(ms * i64::from(800 + draw)).min(Time::ms(max_ms))
    }
}
