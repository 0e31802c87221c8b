//! The cluster's periodic tasks, and what its brokers and topics are waiting for.

use super::{Cluster, Status};
use crate::sim::agenda::{Alarm, Chore};
use crate::sim::{BrokerId, Election, Note, Owner, PartitionId, Time, Timer, Wait, World};

/// `leader.imbalance.check.interval.seconds`.
const PREFERRED_LEADER_INTERVAL: Time = Time::seconds(300);
/// A follower that is behind for less than this is only copying.
const NOTICEABLE_LAG: Time = Time::seconds(1);

impl World {
    /// Starts the periodic tasks, or brings one forward whose interval has been shortened.
    pub(in crate::sim) fn plan_chores(&mut self) {
        let settings = &self.cluster.settings;
        for (chore, interval) in [
            (Chore::ShrinkIsr, Time::ms(settings.replica_lag_ms / 2)),
            (Chore::Retention, Time::ms(settings.retention_check_ms)),
            (Chore::PreferredLeaders, PREFERRED_LEADER_INTERVAL),
            (Chore::UncleanElections, Time::ms(settings.unclean_interval_ms)),
        ] {
            let (due, next) = (&mut self.cluster.chores[chore as usize], self.now.max(Time::ZERO) + interval);
            if *due <= Time::ZERO || next < *due {
                *due = next;
                self.agenda.at(next, Alarm::Chore(chore));
            }
        }
    }

    pub(in crate::sim) fn handle_chore(&mut self, chore: Chore) {
        if self.cluster.chore_at(chore) != self.now {
            return;
        }
        match chore {
            Chore::ShrinkIsr => self.each_partition().into_iter().for_each(|id| self.shrink_isr(id)),
            Chore::Retention => self.each_partition().into_iter().for_each(|id| self.apply_retention(id)),
            Chore::PreferredLeaders => self.elect_leaders(Election::Preferred),
            Chore::UncleanElections => self.elect_for_leaderless(|settings| settings.unclean_election),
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

impl Cluster {
    fn chore_at(&self, chore: Chore) -> Time {
        self.chores[chore as usize]
    }

    pub(in crate::sim) fn waits(&self, now: Time, waits: &mut Vec<Wait>) {
        (0..self.brokers.len()).for_each(|index| self.broker_waits(BrokerId::new(index), now, waits));
        let (retention, election) = (self.chore_at(Chore::Retention), self.chore_at(Chore::UncleanElections));
        for (id, topic) in self.live_topics() {
            let mut expiries =
                topic.partitions.iter().filter_map(|&p| self.partitions[p].log.expires_at(&topic.settings));
            let expires = expiries.any(|expiry| expiry < retention.timestamp());
            let elects =
                topic.settings.unclean_election && topic.partitions.iter().any(|&p| self.awaits_unclean_election(p));
            waits.extend(Owner::Topic(id).waits_for(Timer::Retention, expires.then_some(retention)));
            waits.extend(Owner::Topic(id).waits_for(Timer::UncleanElection, elects.then_some(election)));
        }
    }

    fn broker_waits(&self, id: BrokerId, now: Time, waits: &mut Vec<Wait>) {
        let owner = Owner::Broker(id);
        let readable = || self.live_partitions().filter(|&p| self.is_readable(p)).map(|p| &self.partitions[p]);
        waits.extend(match self.brokers[id].status {
            Status::Silent { until } => owner.waits_for(Timer::BrokerSession, Some(until)),
            Status::Starting { until } => owner.waits_for(Timer::BrokerStart, Some(until)),
            Status::Fenced { .. } => None,
            Status::Up => owner.waits_for(
                Timer::PreferredLeaders,
                self.is_passed_over(id).then(|| self.chore_at(Chore::PreferredLeaders)),
            ),
        });
        let behind = readable().flat_map(|p| p.in_sync().filter(move |r| r.broker == id && r.end < p.log.end));
        let since = behind.map(|replica| replica.caught_up).min().filter(|&at| at + NOTICEABLE_LAG < now);
        waits.extend(owner.waits_for(Timer::ReplicaLag, since.map(|since| self.first_isr_check_after(since))));
    }

    fn first_isr_check_after(&self, caught_up: Time) -> Time {
        let (lag, next) = (self.settings.replica_lag_ms, self.chore_at(Chore::ShrinkIsr));
        let mut checks = (0..4).map(|count| next + Time::ms(lag / 2 * count));
        checks.find(|&check| check - caught_up > Time::ms(lag)).unwrap_or(next)
    }
}
