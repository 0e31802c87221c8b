//! What can be selected, and so explained.

use crate::kafka::names::split_partition;
use crate::sim::consumer::Life;
use crate::sim::{BrokerId, ConsumerId, GroupId, PartitionId, ProducerId, Sim, TopicId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    /// Where the record being typed would go.
    Route,
    Producer(ProducerId),
    Traffic(ProducerId),
    /// The category partitioner's table.
    Table(ProducerId),
    /// The outcome of the send with this record id.
    Receipt(ProducerId, u64),
    Record(PartitionId, i64),
    Partition(PartitionId),
    Topic(TopicId),
    NewTopic,
    Plan(TopicId),
    Broker(BrokerId),
    Group(GroupId),
    Consumer(GroupId, ConsumerId),
    Subscription(GroupId, ConsumerId),
    /// A consumer's hold on a partition.
    Ribbon(GroupId, ConsumerId, PartitionId),
}

impl Subject {
    /// What a lesson means by a name: `orders`, `orders-4`, `broker-1`, or a producer, group or consumer.
    pub fn named(sim: &Sim, name: &str) -> Option<Self> {
        let cluster = &sim.world.cluster;
        let numbered = split_partition(name).map(|(owner, number)| (owner, number as usize));
        let partition = numbered.and_then(|(topic, number)| cluster.partitions_of(topic).get(number).copied());
        let broker = numbered.filter(|&(owner, number)| owner == "broker" && number < cluster.brokers.len());
        (cluster.topic_named(name).ok().map(Self::Topic))
            .or(sim.producer_named(name).ok().map(Self::Producer))
            .or(sim.group_named(name).ok().map(Self::Group))
            .or(sim.consumer_named(name).ok().map(|(group, id)| Self::Consumer(group, id)))
            .or(partition.map(Self::Partition))
            .or(broker.map(|(_, number)| Self::Broker(BrokerId::new(number))))
    }

    /// The name by which [`named`](Self::named) finds it, or the thing that it belongs to.
    pub fn name(self, sim: &Sim) -> Option<String> {
        let cluster = &sim.world.cluster;
        let broker = if let Self::Broker(id) = self { Some(format!("broker-{}", id.0)) } else { None };
        (self.consumer().map(|(group, id)| sim.groups[group].consumers[id].name.clone()))
            .or(self.group().map(|id| sim.groups[id].name.clone()))
            .or(self.producer().map(|id| sim.producers[id].name.clone()))
            .or(self.partition().map(|id| cluster.list(&[id])))
            .or(self.topic().map(|id| cluster.topics[id].name.clone()))
            .or(broker)
    }

    pub fn producer(self) -> Option<ProducerId> {
        match self {
            Self::Producer(id) | Self::Traffic(id) | Self::Table(id) | Self::Receipt(id, _) => Some(id),
            _ => None,
        }
    }

    pub fn partition(self) -> Option<PartitionId> {
        match self {
            Self::Record(id, _) | Self::Partition(id) | Self::Ribbon(_, _, id) => Some(id),
            _ => None,
        }
    }

    pub fn topic(self) -> Option<TopicId> {
        if let Self::Topic(id) | Self::Plan(id) = self { Some(id) } else { None }
    }

    pub fn consumer(self) -> Option<(GroupId, ConsumerId)> {
        match self {
            Self::Consumer(group, id) | Self::Subscription(group, id) | Self::Ribbon(group, id, _) => Some((group, id)),
            _ => None,
        }
    }

    pub fn group(self) -> Option<GroupId> {
        if let Self::Group(id) = self { Some(id) } else { self.consumer().map(|(group, _)| group) }
    }

    /// Rewinding or deleting can take the thing away.
    pub fn exists(self, sim: &Sim) -> bool {
        let cluster = &sim.world.cluster;
        let is_present = |(group, id): (GroupId, ConsumerId)| {
            sim.groups[group].consumers.get(id.index()).is_some_and(|consumer| consumer.life != Life::Removed)
        };
        self.producer().is_none_or(|id| sim.live_producers().any(|producer| producer.id == id))
            && self.partition().is_none_or(|id| id.index() < cluster.partitions.len() && cluster.exists(id))
            && self.topic().is_none_or(|id| cluster.live_topics().any(|(live, _)| live == id))
            && self.group().is_none_or(|id| sim.live_groups().any(|group| group.id == id))
            && self.consumer().is_none_or(is_present)
            && !matches!(self, Self::Broker(id) if id.index() >= cluster.brokers.len())
    }
}
