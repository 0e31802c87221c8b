//! Brokers, topics and partitions. `log` stores records, `produce` accepts batches, and `replication` keeps the
//! in-sync set, the high watermark and the leader.

mod log;
mod produce;
mod replication;

pub use log::Log;
pub(super) use produce::{Sequence, Verdict};

use super::agenda::{Chore, ConsumerTimer, Event};
use super::{
    BrokerId, ClusterSettings, ConsumerId, Fault, GroupId, Limit, Note, PartitionId, Record, Refusal, Settings, Time,
    TopicId, TopicSettings, TopicSpec, World,
};
use crate::kafka::names;

/// Records whose key and timestamps are remembered, over all partitions. Older ones keep only their offsets.
const DETAILED_RECORDS: usize = 32_768;
const PREFERRED_LEADER_INTERVAL: Time = Time::seconds(300);

#[derive(Clone, Debug, Default)]
pub struct Cluster {
    pub settings: ClusterSettings,
    pub brokers: Vec<Broker>,
    pub topics: Vec<Topic>,
    pub partitions: Vec<Partition>,
    detail: usize,
    chores: [Time; 3],
}

#[derive(Clone, Debug, Default)]
pub struct Broker {
    pub fault: Fault,
    pub fenced: bool,
    /// When the controller will miss a stopped broker.
    pub fence_at: Option<Time>,
}

#[derive(Clone, Debug)]
pub struct Topic {
    pub name: String,
    pub settings: TopicSettings,
    pub replicas: u32,
    /// Empty once the topic is deleted.
    pub partitions: Vec<PartitionId>,
    first_broker: usize,
    assignment: Vec<Vec<u8>>,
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
    pub readers: Vec<(GroupId, ConsumerId)>,
    writers: Vec<produce::Writer>,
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
    fetch: Option<replication::Fetch>,
}

impl Cluster {
    pub fn live_topics(&self) -> impl Iterator<Item = (TopicId, &Topic)> {
        self.topics
            .iter()
            .enumerate()
            .filter(|(_, topic)| !topic.partitions.is_empty())
            .map(|(i, t)| (TopicId::new(i), t))
    }

    pub fn live_partitions(&self) -> impl Iterator<Item = PartitionId> {
        self.topics.iter().flat_map(|topic| topic.partitions.iter().copied())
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

    /// The partition count in metadata fetched at that time. An unknown topic is always looked up again.
    pub fn count_as_of(&self, topic: &str, time: Time) -> u32 {
        let partitions = self.partitions_of(topic);
        let time = partitions.first().map_or(time, |&first| time.max(self.partitions[first].created));
        partitions.partition_point(|&id| self.partitions[id].created <= time) as u32
    }

    #[inline]
    pub fn is_readable(&self, partition: PartitionId) -> bool {
        self.partitions[partition].leader.is_some_and(|leader| self.brokers[leader].fault != Fault::Stop)
    }

    pub(super) fn chore_at(&self, chore: Chore) -> Time {
        self.chores[chore as usize]
    }

    fn share_detail(&mut self) {
        self.detail = (DETAILED_RECORDS / self.live_partitions().count().max(2)).max(64);
        self.partitions.iter_mut().for_each(|partition| partition.log.forget_beyond(self.detail));
    }
}

impl World {
    pub(super) fn add_broker(&mut self) -> Result<(), Refusal> {
        Limit::Brokers.check(self.cluster.brokers.len() + 1)?;
        self.cluster.brokers.push(Broker::default());
        Ok(())
    }

    pub(super) fn create_topic(&mut self, spec: &TopicSpec) -> Result<(), Refusal> {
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
        let topic = Topic {
            name: text,
            settings: TopicSettings::default().with(&spec.config)?,
            replicas: spec.assignment.first().map_or(spec.replicas, |brokers| brokers.len() as u32),
            assignment: spec.assignment.clone(),
            partitions: Vec::new(),
            first_broker: cluster.live_partitions().count(),
        };
        cluster.topics.push(topic);
        let id = TopicId::new(cluster.topics.len() - 1);
        self.grow(id, spec.partitions).inspect_err(|_| self.cluster.topics.truncate(id.index()))
    }

    pub(super) fn grow(&mut self, id: TopicId, count: u32) -> Result<(), Refusal> {
        let cluster = &mut self.cluster;
        let Topic { ref name, ref partitions, replicas, first_broker, .. } = cluster.topics[id];
        let old = partitions.len() as u32;
        if count <= old {
            return Err(Refusal::Shrink { topic: name.clone(), partitions: old });
        }
        let live = cluster.live_partitions().count();
        Limit::Partitions.check_adding((count - old) as usize, live, cluster.partitions.len())?;
        let brokers: Vec<_> =
            (0..cluster.brokers.len()).map(BrokerId::new).filter(|&b| !cluster.brokers[b].fenced).collect();
        if replicas == 0 || replicas as usize > brokers.len() {
            return Err(Refusal::Replicas { brokers: brokers.len() });
        }
        let assignment = cluster.topics[id].assignment.clone();
        let usable = |row: &Vec<u8>| {
            row.len() == replicas as usize && brokers.iter().filter(|b| row.contains(&b.0)).count() == row.len()
        };
        if !assignment.iter().all(usable) {
            return Err(Refusal::ReplicaAssignment);
        }
        for number in old..count {
            let in_turn = brokers.iter().cycle().skip((first_broker + number as usize) % brokers.len());
            let placed: Vec<BrokerId> = match (number as usize).checked_rem(assignment.len()) {
                Some(row) => assignment[row].iter().copied().map(BrokerId).collect(),
                None => in_turn.take(replicas as usize).copied().collect(),
            };
            let replica = |broker| Replica { broker, in_sync: true, ..Replica::default() };
            let replicas: Vec<Replica> = placed.into_iter().map(replica).collect();
            let leader = Some(replicas[0].broker);
            cluster.topics[id].partitions.push(PartitionId::new(cluster.partitions.len()));
            // A tick ahead, so that metadata fetched earlier in this same moment does not know of it.
            let created = self.now + Time::TICK;
            cluster.partitions.push(Partition { topic: id, number, created, leader, replicas, ..Partition::default() });
        }
        cluster.share_detail();
        Ok(())
    }

    /// Returns the partitions that are gone.
    pub(super) fn delete_topic(&mut self, id: TopicId) -> Vec<PartitionId> {
        let gone = std::mem::take(&mut self.cluster.topics[id].partitions);
        for &partition in &gone {
            let partition = &mut self.cluster.partitions[partition];
            *partition = Partition { topic: id, number: partition.number, ..Partition::default() };
        }
        self.cluster.share_detail();
        self.recheck_all();
        gone
    }

    #[inline]
    pub(super) fn wake_readers(&mut self, partition: PartitionId) {
        let readers = &mut self.cluster.partitions[partition].readers;
        for &(group, consumer) in readers.iter() {
            self.agenda.send(self.now, Event::Consumer(group, consumer, ConsumerTimer::Poll));
        }
        // The fetch that has waited longest is served first, which matters to share groups.
        if readers.len() > 1 {
            readers.rotate_left(1);
        }
    }

    /// Starts the periodic tasks, or brings one forward whose interval has been shortened.
    pub(super) fn plan_chores(&mut self) {
        let settings = &self.cluster.settings;
        for (chore, interval) in [
            (Chore::ShrinkIsr, Time::ms(settings.replica_lag_ms / 2)),
            (Chore::Retention, Time::ms(settings.retention_check_ms)),
            (Chore::PreferredLeaders, PREFERRED_LEADER_INTERVAL),
        ] {
            let (due, next) = (&mut self.cluster.chores[chore as usize], self.now.max(Time::ZERO) + interval);
            if *due <= Time::ZERO || next < *due {
                *due = next;
                self.agenda.at(next, Event::Chore(chore));
            }
        }
    }

    pub(super) fn handle_chore(&mut self, chore: Chore) {
        if self.cluster.chore_at(chore) != self.now {
            return;
        }
        for id in self.cluster.live_partitions().collect::<Vec<_>>() {
            match chore {
                Chore::ShrinkIsr => self.shrink_isr(id),
                Chore::PreferredLeaders => self.restore_preferred_leader(id),
                Chore::Retention => self.apply_retention(id),
            }
        }
        self.cluster.chores[chore as usize] = Time::ZERO;
        self.plan_chores();
    }

    fn apply_retention(&mut self, id: PartitionId) {
        let partition = &mut self.cluster.partitions[id];
        let settings = &self.cluster.topics[partition.topic].settings;
        if partition.log.expire(settings, self.now.timestamp(), partition.high_watermark) {
            let start = partition.log.start;
            let (topic, partition) = self.cluster.name_of(id);
            self.note(Note::Expired { topic, partition, start });
            self.wake_readers(id);
        }
    }
}
