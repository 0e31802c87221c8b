//! Kafka's waits, named, so that none looks like a fault of the page.

use super::agenda::Chore;
use super::{BrokerId, ConsumerId, GroupId, ProducerId, Sim, Time, TopicId};
use crate::kafka::choices;

choices! {
    Timer {
        MaxBlock = "max.block.ms",
        Linger = "linger.ms",
        RequestTimeout = "request.timeout.ms",
        DeliveryTimeout = "delivery.timeout.ms",
        MetadataAge = "metadata.max.age.ms",
        BrokerSession = "broker.session.timeout.ms",
        ReplicaLag = "replica.lag.time.max.ms",
        Retention = "log.retention.check.interval.ms",
        InitialDelay = "group.initial.rebalance.delay.ms",
        Lock = "group.share.record.lock.duration.ms",
        Session = "session.timeout.ms",
        MaxPollInterval = "max.poll.interval.ms",
        Heartbeat = "heartbeat.interval.ms",
        AutoCommit = "auto.commit.interval.ms",
        Restart = "restart",
        Batch = "app.processing.ms",
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Owner {
    Producer(ProducerId),
    Broker(BrokerId),
    Topic(TopicId),
    Group(GroupId),
    Consumer(GroupId, ConsumerId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wait {
    pub owner: Owner,
    pub timer: Timer,
    pub until: Time,
}

impl Sim {
    /// The running timers whose end will change something.
    pub fn waits(&self) -> Vec<Wait> {
        let (world, cluster) = (&self.world, &self.world.cluster);
        let mut waits = Vec::new();
        self.producers.iter().for_each(|producer| producer.waits(world, &mut waits));
        self.groups.iter().for_each(|group| group.waits(world, &mut waits));
        for (index, broker) in cluster.brokers.iter().enumerate() {
            let (id, mut wait) = (BrokerId::new(index), |timer, until: Option<Time>| {
                waits.extend(until.map(|until| Wait { owner: Owner::Broker(BrokerId::new(index)), timer, until }));
            });
            wait(Timer::BrokerSession, broker.fence_at);
            let partitions =
                cluster.live_partitions().filter(|&p| cluster.is_readable(p)).map(|p| &cluster.partitions[p]);
            let behind = partitions.flat_map(|p| p.in_sync().filter(move |r| r.broker == id && r.end < p.log.end));
            let since = behind.map(|replica| replica.caught_up).min().filter(|&at| at + Time::seconds(1) < world.now);
            wait(Timer::ReplicaLag, since.map(|since| self.first_isr_check_after(since)));
        }
        let check = cluster.chore_at(Chore::Retention);
        for (id, topic) in cluster.live_topics() {
            let mut expiries =
                topic.partitions.iter().filter_map(|&p| cluster.partitions[p].log.expires_at(&topic.settings));
            if expiries.any(|expiry| expiry < check.timestamp()) {
                waits.push(Wait { owner: Owner::Topic(id), timer: Timer::Retention, until: check });
            }
        }
        waits.retain(|wait| wait.until > world.now);
        waits
    }

    fn first_isr_check_after(&self, caught_up: Time) -> Time {
        let cluster = &self.world.cluster;
        let (lag, next) = (cluster.settings.replica_lag_ms, cluster.chore_at(Chore::ShrinkIsr));
        let mut checks = (0..4).map(|count| next + Time::ms(lag / 2 * count));
        checks.find(|&check| check - caught_up > Time::ms(lag)).unwrap_or(next)
    }

    /// Where "next timer" goes. Auto-commit comes round all the time, so it counts only when nothing else is running.
    pub fn next_wait(&self) -> Option<Wait> {
        self.waits().into_iter().min_by_key(|wait| (wait.timer == Timer::AutoCommit, wait.until))
    }

    /// Whether nothing more would happen however long the clock ran.
    pub fn is_quiet(&self) -> bool {
        !self.producers.iter().any(|producer| producer.is_busy())
            && !self.groups.iter().any(|group| group.is_busy())
            && self.world.agenda.next_message() == Time::NEVER
            && self.next_moment().is_none()
            && self.waits().is_empty()
    }
}
