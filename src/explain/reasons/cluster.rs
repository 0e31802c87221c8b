//! Reasons about brokers, producers and partitions.

use crate::kafka::worded;
use crate::sim::broker::{Cluster, Partition, Replica, Status};
use crate::sim::producer::{BlockedOn, Producer};
use crate::sim::{BrokerId, Fault, PartitionId, Time, World};
use crate::words;

worded! {
    BrokerState "why-broker" {
        Healthy,
        Hung,
        Slow { ms: u32 },
        /// It has crashed, and the controller has not missed it.
        Unnoticed,
        /// A new process waits for the old one's session to expire.
        LockedOut,
        Starting,
        Fenced,
        ShutDown,
        /// It is down, and some of its partitions have no leader.
        Orphans,
    }
}

pub fn broker_state(cluster: &Cluster, id: BrokerId) -> BrokerState {
    let orphaned = |partition: PartitionId| {
        let partition = &cluster.partitions[partition];
        partition.leader.is_none() && partition.replicas.iter().any(|replica| replica.broker == id)
    };
    match (cluster.brokers[id].status, cluster.brokers[id].fault) {
        (Status::Up, Fault::Hang) => BrokerState::Hung,
        (Status::Up, Fault::Slow(ms)) => BrokerState::Slow { ms },
        (Status::Up, _) => BrokerState::Healthy,
        (Status::Silent { .. }, fault) if fault.is_running() => BrokerState::LockedOut,
        (Status::Silent { .. }, _) => BrokerState::Unnoticed,
        (Status::Starting { .. }, _) => BrokerState::Starting,
        (Status::Fenced { .. }, _) if cluster.live_partitions().any(orphaned) => BrokerState::Orphans,
        (Status::Fenced { crashed: true }, _) => BrokerState::Fenced,
        (Status::Fenced { crashed: false }, _) => BrokerState::ShutDown,
    }
}

worded! {
    Blockage "why-blocked" {
        /// The waiting record's partition, and the one that holds the largest share of the buffer.
        Memory { partition: String, hog: String, share: String },
        Metadata { partition: u32 },
        Brokers,
    }
}

/// Why `send()` waits. With `acks=0` the buffer may empty a moment before the application notices.
pub fn blockage(producer: &Producer, cluster: &Cluster) -> Option<Blockage> {
    Some(match producer.blocked.as_ref()?.on {
        BlockedOn::Memory(partition) => {
            let holders = producer.queues.iter().filter(|(_, queue)| queue.memory > 0);
            let (hog, queue) = holders.max_by_key(|(_, queue)| queue.memory)?;
            let share = words::percent(queue.memory as f64 / producer.settings.buffer_memory as f64);
            Blockage::Memory { partition: cluster.list(&[partition]), hog: cluster.list(&[hog]), share }
        }
        BlockedOn::Metadata(partition) => Blockage::Metadata { partition },
        BlockedOn::Brokers(_) => Blockage::Brokers,
    })
}

worded! {
    PartitionTrouble "why" {
        Leaderless,
        LeaderlessUnclean,
        LeaderDown { broker: u8 },
        UnderMinimum { count: usize, minimum: usize },
        /// This many records wait for a slow follower that is in sync.
        Watermark { count: i64 },
    }
}

/// A follower that has lacked records for less than this is only copying.
const NOTICEABLE: Time = Time::ms(100);

pub fn is_behind(replica: &Replica, partition: &Partition, now: Time) -> bool {
    replica.end < partition.log.end && now - replica.caught_up > NOTICEABLE
}

pub fn partition_trouble(id: PartitionId, world: &World) -> Option<PartitionTrouble> {
    let cluster = &world.cluster;
    let (partition, settings) = (&cluster.partitions[id], &cluster.topic_of(id).settings);
    let count = partition.log.end - partition.high_watermark;
    Some(match partition.leader {
        None if cluster.awaits_unclean_election(id) => PartitionTrouble::LeaderlessUnclean,
        None => PartitionTrouble::Leaderless,
        Some(leader) if !cluster.is_readable(id) => PartitionTrouble::LeaderDown { broker: leader.0 },
        Some(_) if !partition.has_quorum(settings) => {
            PartitionTrouble::UnderMinimum { count: partition.in_sync().count(), minimum: settings.min_in_sync }
        }
        Some(_) if count > 0 && partition.in_sync().any(|replica| is_behind(replica, partition, world.now)) => {
            PartitionTrouble::Watermark { count }
        }
        Some(_) => return None,
    })
}
