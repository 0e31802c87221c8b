//! Creating, growing and deleting topics, and placing their replicas.

use super::{Cluster, Partition, Replica, Topic};
use crate::kafka::names;
use crate::sim::{BrokerId, Limit, PartitionId, Refusal, Settings, Time, TopicId, TopicSettings, TopicSpec, World};

/// Records whose key and timestamps are remembered, over all partitions. Older ones keep only their offsets.
const DETAILED_RECORDS: usize = 32_768;

impl Cluster {
    /// A replica on a fenced broker starts outside the in-sync set.
    pub(super) fn new_partition(&self, brokers: impl Iterator<Item = BrokerId>) -> Partition {
        let replica =
            |broker| Replica { broker, in_sync: !self.brokers[broker].status.is_fenced(), ..Replica::default() };
        let replicas: Vec<Replica> = brokers.map(replica).collect();
        let leader = replicas.iter().find(|replica| replica.in_sync).map(|replica| replica.broker);
        Partition { leader, last_leader: leader, replicas, ..Partition::default() }
    }

    /// Round robin over the unfenced brokers. Fenced ones are used only when there are too few of those.
    fn place(&self, topic: &Topic, number: usize) -> Result<Partition, Refusal> {
        let all = || (0..self.brokers.len()).map(BrokerId::new);
        let (fenced, mut chosen): (Vec<_>, Vec<_>) = all().partition(|&id| self.brokers[id].status.is_fenced());
        if !(1..=self.brokers.len()).contains(&(topic.replicas as usize)) {
            return Err(Refusal::Replicas { brokers: self.brokers.len() });
        }
        if let Some(row) = number.checked_rem(topic.assignment.len()) {
            let partition = self.new_partition(topic.assignment[row].iter().copied().map(BrokerId));
            return if partition.leader.is_some() { Ok(partition) } else { Err(Refusal::BrokersDown) };
        }
        let first = (topic.first_broker + number).checked_rem(chosen.len()).ok_or(Refusal::BrokersDown)?;
        chosen.rotate_left(first);
        Ok(self.new_partition(chosen.into_iter().chain(fenced).take(topic.replicas as usize)))
    }

    fn share_detail(&mut self) {
        self.partition_count = self.live_partitions().count();
        self.detail = (DETAILED_RECORDS / self.partition_count.max(2)).max(64);
        self.partitions.iter_mut().for_each(|partition| partition.log.forget_beyond(self.detail));
    }
}

impl World {
    pub(in crate::sim) fn create_topic(&mut self, spec: &TopicSpec) -> Result<(), Refusal> {
        let cluster = &mut self.cluster;
        let text = spec.name.clone();
        names::check_topic_name(&text)
            .map_err(|name| Refusal::BadName { text: text.chars().take(40).collect(), name })?;
        if let Some((_, other)) = cluster.live_topics().find(|(_, topic)| names::collide(&topic.name, &text)) {
            let other = other.name.clone();
            return Err(if other == text {
                Refusal::NameTaken { text }
            } else {
                Refusal::TopicCollides { text, other }
            });
        }
        Limit::Topics.check_adding(1, cluster.live_topics().count(), cluster.topics.len())?;
        if spec.partitions == 0 {
            return Err(Refusal::NoPartitions);
        }
        let replicas = spec.assignment.first().map_or(spec.replicas as usize, Vec::len);
        let different = |row: &Vec<u8>| (0..cluster.brokers.len() as u8).filter(|broker| row.contains(broker)).count();
        if !spec.assignment.iter().all(|row| row.len() == replicas && different(row) == replicas) {
            return Err(Refusal::ReplicaAssignment);
        }
        cluster.topics.push(Topic {
            name: text,
            settings: TopicSettings::default().with(&spec.config)?,
            replicas: replicas as u32,
            assignment: spec.assignment.iter().take(Limit::Partitions.most()).cloned().collect(),
            partitions: Vec::new(),
            first_broker: cluster.partition_count,
        });
        let id = TopicId::new(cluster.topics.len() - 1);
        self.grow(id, spec.partitions).inspect_err(|_| self.cluster.topics.truncate(id.index()))
    }

    pub(in crate::sim) fn grow(&mut self, id: TopicId, count: u32) -> Result<(), Refusal> {
        let cluster = &mut self.cluster;
        let topic = &cluster.topics[id];
        let old = topic.partitions.len() as u32;
        if count <= old {
            return Err(Refusal::Shrink { topic: topic.name.clone(), partitions: old });
        }
        Limit::Partitions.check_adding((count - old) as usize, cluster.partition_count, cluster.partitions.len())?;
        let placed = (old..count).map(|number| cluster.place(topic, number as usize)).collect::<Result<Vec<_>, _>>()?;
        for (number, partition) in (old..).zip(placed) {
            cluster.topics[id].partitions.push(PartitionId::new(cluster.partitions.len()));
            // A tick ahead, so that metadata fetched earlier in this same moment does not know of it.
            cluster.partitions.push(Partition { topic: id, number, created: self.now + Time::TICK, ..partition });
        }
        cluster.share_detail();
        Ok(())
    }

    /// Returns the partitions that are gone.
    pub(in crate::sim) fn delete_topic(&mut self, id: TopicId) -> Vec<PartitionId> {
        let gone = std::mem::take(&mut self.cluster.topics[id].partitions);
        for &partition in &gone {
            let partition = &mut self.cluster.partitions[partition];
            *partition = Partition { topic: id, number: partition.number, ..Partition::default() };
        }
        self.cluster.share_detail();
        self.recheck_all();
        gone
    }
}
