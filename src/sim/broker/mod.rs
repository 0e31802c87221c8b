//! Brokers, and the topics and partitions on them. `requests` serves producers, `produce` accepts a batch into a `log`,
//! `replication` copies it, and `share` locks its records for share groups. `controller` decides who is alive and who
//! leads, `topics` places replicas, and `chores` runs the periodic tasks.

mod chores;
mod controller;
mod log;
mod produce;
mod replication;
mod requests;
mod share;
mod topics;

pub use controller::Status;
pub use log::Log;
pub(super) use share::Acquisition;
pub use share::{SharePartition, Span, SpanState};

use super::agenda::{Chore, Message};
use super::{
    BrokerId, ClusterSettings, ConsumerId, Fault, GroupId, Offset, PartitionId, Record, Refusal, Time, TopicId,
    TopicSettings, World,
};
use strum::EnumCount;

#[derive(Clone, Debug, Default)]
pub struct Cluster {
    pub settings: ClusterSettings,
    pub brokers: Vec<Broker>,
    pub topics: Vec<Topic>,
    pub partitions: Vec<Partition>,
    /// The partitions of `__consumer_offsets`, whose leaders coordinate the groups. Those that are placed alike are one.
    group_logs: Vec<Partition>,
    partition_count: usize,
    /// How many records each log remembers in detail.
    detail: usize,
    chores: [Time; Chore::COUNT],
}

#[derive(Clone, Debug, Default)]
pub struct Broker {
    /// What the scenario has done to it.
    pub fault: Fault,
    /// What the controller makes of it.
    pub status: Status,
    /// By `ProducerId`.
    connections: Vec<requests::Connection>,
}

#[derive(Clone, Debug)]
pub struct Topic {
    pub name: String,
    pub settings: TopicSettings,
    pub replicas: u32,
    /// Empty once the topic is deleted.
    pub partitions: Vec<PartitionId>,
    first_broker: usize,
    assignment: std::rc::Rc<[Vec<u8>]>,
}

#[derive(Clone, Debug, Default)]
pub struct Partition {
    pub topic: TopicId,
    pub number: u32,
    pub created: Time,
    pub log: Log,
    pub high_watermark: i64,
    pub leader: Option<BrokerId>,
    pub leader_epoch: u32,
    /// The first is the preferred leader.
    pub replicas: Vec<Replica>,
    /// How many acknowledged records elections have lost, and the last few with their offsets.
    pub lost: i64,
    pub lost_records: Vec<(i64, Record)>,
    /// The consumers that fetch from it, the longest waiting first.
    pub readers: Vec<(GroupId, ConsumerId)>,
    last_leader: Option<BrokerId>,
    writers: Vec<produce::Writer>,
    shares: Vec<(GroupId, SharePartition)>,
}

/// Every replica holds a prefix of the leader's log.
#[derive(Clone, Debug, Default)]
pub struct Replica {
    pub broker: BrokerId,
    pub end: i64,
    pub in_sync: bool,
    /// An eligible leader replica: it left the in-sync set while the high watermark was frozen.
    pub eligible: bool,
    pub caught_up: Time,
    /// Where its log ended before an election cut it back to `end`. It drops that tail when it next fetches.
    pub end_before_cut: Option<i64>,
    fetch: Option<replication::Fetch>,
}

impl Broker {
    /// Whether it takes connections.
    #[inline]
    pub fn is_up(&self) -> bool {
        self.status == Status::Up
    }
}

impl Partition {
    pub fn offset(&self, offset: Offset) -> i64 {
        match offset {
            Offset::Earliest => self.log.start,
            Offset::Latest => self.high_watermark,
            Offset::Offset(offset) => offset.into(),
        }
    }
}

impl Cluster {
    pub fn live_topics(&self) -> impl Iterator<Item = (TopicId, &Topic)> {
        let numbered = self.topics.iter().enumerate().map(|(index, topic)| (TopicId::new(index), topic));
        numbered.filter(|(_, topic)| !topic.partitions.is_empty())
    }

    pub fn live_partitions(&self) -> impl Iterator<Item = PartitionId> {
        self.topics.iter().flat_map(|topic| topic.partitions.iter().copied())
    }

    #[inline]
    pub fn partition_count(&self) -> usize {
        self.partition_count
    }

    /// False once its topic is deleted, though clients may go on asking for it.
    #[inline]
    pub fn exists(&self, partition: PartitionId) -> bool {
        !self.partitions[partition].replicas.is_empty()
    }

    pub fn topic_named(&self, name: &str) -> Result<TopicId, Refusal> {
        self.live_topics().find(|(_, topic)| topic.name == name).map(|(id, _)| id).ok_or_else(|| super::unknown(name))
    }

    pub fn partitions_of(&self, topic: &str) -> &[PartitionId] {
        self.topic_named(topic).map_or(&[], |id| &self.topics[id].partitions)
    }

    pub fn topic_of(&self, partition: PartitionId) -> &Topic {
        &self.topics[self.partitions[partition].topic]
    }

    /// The topic's name and the partition's number.
    pub fn name_of(&self, partition: PartitionId) -> (String, u32) {
        (self.topic_of(partition).name.clone(), self.partitions[partition].number)
    }

    /// As Kafka prints partitions: `orders-0, orders-1`.
    pub fn list(&self, partitions: &[PartitionId]) -> String {
        const SHOWN: usize = 12;
        let name = |&id: &PartitionId| format!("{}-{}", self.topic_of(id).name, self.partitions[id].number);
        let mut names: Vec<String> = partitions.iter().take(SHOWN).map(name).collect();
        if partitions.len() > SHOWN {
            names.push(format!("… +{}", partitions.len() - SHOWN));
        }
        names.join(", ")
    }

    /// The partition counts of the wanted topics, in metadata fetched at that time. A client keeps asking for a topic
    /// that it cannot find, so it knows at least the partitions that each was created with.
    pub fn counts_as_of(&self, time: Time, wanted: impl Fn(&String) -> bool) -> Vec<(TopicId, u32)> {
        let count = |topic: &Topic| {
            let time = time.max(self.partitions[topic.partitions[0]].created);
            topic.partitions.partition_point(|&id| self.partitions[id].created <= time) as u32
        };
        self.live_topics().filter(|(_, topic)| wanted(&topic.name)).map(|(id, topic)| (id, count(topic))).collect()
    }

    #[inline]
    pub fn is_readable(&self, partition: PartitionId) -> bool {
        self.partitions[partition].leader.is_some_and(|leader| self.brokers[leader].is_up())
    }

    pub fn any_is_up(&self) -> bool {
        self.brokers.iter().any(Broker::is_up)
    }

    pub(super) fn footprint(&self) -> usize {
        let held = self.live_partitions().map(|id| {
            let Partition { log, replicas, writers, shares, .. } = &self.partitions[id];
            let locks: usize = shares.iter().map(|(_, share)| share.spans.len() * size_of::<Span>()).sum();
            log.footprint() + size_of_val(&replicas[..]) + size_of_val(&writers[..]) + locks
        });
        size_of_val(&self.partitions[..]) + held.sum::<usize>()
    }
}

impl World {
    #[inline]
    pub(super) fn wake_readers(&mut self, partition: PartitionId) {
        let readers = &mut self.cluster.partitions[partition].readers;
        for &(group, consumer) in readers.iter() {
            self.agenda.send(self.now, Message::Wake(group, consumer));
        }
        // The fetch that has waited longest is served first, which matters to share groups.
        if readers.len() > 1 {
            readers.rotate_left(1);
        }
    }

    /// A copy, for a loop that changes the cluster. It counts as an event a partition.
    fn each_partition(&mut self) -> Vec<PartitionId> {
        self.effort += self.cluster.partition_count as u64;
        self.cluster.live_partitions().collect()
    }
}
