//! A running timer whose end will change something. Each part reports its own.

use super::{BrokerId, ConsumerId, GroupId, ProducerId, Time, TopicId};
use crate::kafka::choices;

choices! {
    Timer {
        MaxBlock = "max.block.ms",
        Linger = "linger.ms",
        RequestTimeout = "request.timeout.ms",
        DeliveryTimeout = "delivery.timeout.ms",
        MetadataAge = "metadata.max.age.ms",
        BrokerSession = "broker.session.timeout.ms",
        BrokerStart = "broker.heartbeat.interval.ms",
        PreferredLeaders = "leader.imbalance.check.interval.seconds",
        UncleanElection = "unclean.leader.election.interval.ms",
        ReplicaLag = "replica.lag.time.max.ms",
        Retention = "log.retention.check.interval.ms",
        InitialDelay = "group.initial.rebalance.delay.ms",
        Lock = "group.share.record.lock.duration.ms",
        Session = "session.timeout.ms",
        ConsumerSession = "group.consumer.session.timeout.ms",
        ShareSession = "group.share.session.timeout.ms",
        MaxPollInterval = "max.poll.interval.ms",
        RebalanceTimeout = "rebalance.timeout",
        CommitRetries = "commit.retries",
        Heartbeat = "heartbeat.interval.ms",
        ConsumerHeartbeat = "group.consumer.heartbeat.interval.ms",
        ShareHeartbeat = "group.share.heartbeat.interval.ms",
        FetchWait = "fetch.max.wait.ms",
        AutoCommit = "auto.commit.interval.ms",
        Restart = "restart",
        Batch = "app.processing.ms",
    }
}

impl Timer {
    /// The setting that gives its length.
    pub fn setting(self) -> &'static str {
        match self {
            Self::RebalanceTimeout | Self::CommitRetries => Self::MaxPollInterval.name(),
            _ => self.name(),
        }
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

impl Owner {
    pub(super) fn waits_for(self, timer: Timer, until: Option<Time>) -> Option<Wait> {
        until.map(|until| Wait { owner: self, timer, until })
    }
}
