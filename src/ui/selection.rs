//! The subject of Why?.

use crate::kafka::names::split_partition;
use crate::sim::consumer::Life;
use crate::sim::{BrokerId, ConsumerId, GroupId, PartitionId, ProducerId, Sim, TopicId};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Selection {
    /// The record being typed.
    #[default]
    Draft,
    Record(PartitionId, i64),
    /// The outcome of the send with this record id.
    Receipt(ProducerId, u64),
    Producer(ProducerId),
    Partition(PartitionId),
    Topic(TopicId),
    NewTopic,
    Plan(TopicId),
    Broker(BrokerId),
    Group(GroupId),
    Consumer(GroupId, ConsumerId),
    Line(GroupId, ConsumerId, PartitionId),
}

impl Selection {
    /// What a lesson means by a name: `orders`, `orders-4`, `broker-1`, or a producer, group or consumer.
    pub fn named(sim: &Sim, name: &str) -> Option<Self> {
        let cluster = &sim.world.cluster;
        let numbered = split_partition(name).map(|(owner, number)| (owner, number as usize));
        (cluster.topic_named(name).ok().map(Self::Topic))
            .or(sim.producer_named(name).ok().map(Self::Producer))
            .or(sim.group_named(name).ok().map(Self::Group))
            .or(sim.consumer_named(name).ok().map(|(group, id)| Self::Consumer(group, id)))
            .or(numbered
                .and_then(|(topic, number)| cluster.partitions_of(topic).get(number).copied().map(Self::Partition)))
            .or(numbered.filter(|&(owner, _)| owner == "broker").map(|(_, number)| Self::Broker(BrokerId::new(number))))
    }

    /// Rewinding or deleting can take the thing away.
    pub fn exists(self, sim: &Sim) -> bool {
        let cluster = &sim.world.cluster;
        let consumer = |group: GroupId, id: ConsumerId| {
            sim.groups
                .get(group.index())
                .and_then(|g| g.consumers.get(id.index()))
                .is_some_and(|c| c.life != Life::Removed)
        };
        match self {
            Self::Draft | Self::NewTopic => true,
            Self::Record(id, _) | Self::Partition(id) => cluster.live_partitions().any(|live| live == id),
            Self::Receipt(id, _) | Self::Producer(id) => sim.live_producers().any(|producer| producer.id == id),
            Self::Topic(id) | Self::Plan(id) => cluster.live_topics().any(|(live, _)| live == id),
            Self::Broker(id) => id.index() < cluster.brokers.len(),
            Self::Group(id) => sim.live_groups().any(|group| group.id == id),
            Self::Consumer(group, id) => consumer(group, id),
            Self::Line(group, id, partition) => consumer(group, id) && Self::Partition(partition).exists(sim),
        }
    }
}
