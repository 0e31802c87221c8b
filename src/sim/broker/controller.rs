//! The controller: it fences and unfences brokers, and elects leaders, those of the groups' logs included.

use super::{Broker, Cluster, Partition, Replica};
use crate::kafka::names;
use crate::sim::agenda::Alarm;
use crate::sim::{Acks, BrokerId, Election, Fault, Limit, Note, PartitionId, Refusal, Time, TopicSettings, World};

/// A broker that has registered loads its logs, and is unfenced at about its next heartbeat.
const START_UP: Time = Time::seconds(2);
/// `offsets.topic.replication.factor`.
const GROUP_LOG_REPLICAS: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Status {
    #[default]
    Up,
    /// It has crashed, and the controller will miss it then. A new process cannot register before that.
    Silent {
        until: Time,
    },
    Fenced {
        crashed: bool,
    },
    /// Registered again, and still fenced.
    Starting {
        until: Time,
    },
}

impl Status {
    pub fn is_fenced(self) -> bool {
        matches!(self, Self::Fenced { .. } | Self::Starting { .. })
    }
}

impl Partition {
    pub(super) fn leave_isr(&mut self, broker: BrokerId, minimum: usize) {
        let falls_short = self.in_sync().count() <= minimum.min(self.replicas.len());
        if let Some(replica) = self.replicas.iter_mut().find(|replica| replica.broker == broker && replica.in_sync) {
            (replica.in_sync, replica.eligible) = (false, falls_short);
        }
    }

    /// Says whether the broker led it.
    fn fence(&mut self, broker: BrokerId, minimum: usize) -> bool {
        self.leave_isr(broker, minimum);
        self.leader.take_if(|leader| *leader == broker).is_some()
    }

    /// The replica that an election would choose, first in assignment order, and whether it has every committed record.
    fn candidate(&self, brokers: &[Broker], unclean: bool) -> Option<(BrokerId, bool)> {
        let unfenced = || self.replicas.iter().filter(|replica| !brokers[replica.broker.index()].status.is_fenced());
        let nobody_safe = !self.replicas.iter().any(|replica| replica.in_sync || replica.eligible);
        let safe = unfenced()
            .find(|replica| replica.in_sync)
            .or_else(|| unfenced().find(|replica| replica.eligible))
            .or_else(|| unfenced().find(|replica| nobody_safe && Some(replica.broker) == self.last_leader));
        let any = unfenced().next().filter(|_| unclean);
        safe.map(|replica| (replica.broker, true)).or(any.map(|replica| (replica.broker, false)))
    }

    fn crown(&mut self, leader: BrokerId, clean: bool) {
        (self.leader, self.last_leader) = (Some(leader), Some(leader));
        self.leader_epoch += 1;
        for replica in &mut self.replicas {
            replica.in_sync |= replica.broker == leader;
            replica.eligible &= clean && !replica.in_sync;
        }
    }

    /// The preferred leader, if it is in sync and does not lead.
    pub(super) fn passed_over(&self) -> Option<&Replica> {
        self.replicas.first().filter(|preferred| preferred.in_sync && self.leader != Some(preferred.broker))
    }
}

impl Cluster {
    fn group_log(&self, group: &str) -> Option<&Partition> {
        self.group_logs.get(names::offsets_partition(group).checked_rem(self.group_logs.len())?)
    }

    /// The leader of the group's partition of `__consumer_offsets`, which may have crashed unnoticed.
    pub fn coordinator_of(&self, group: &str) -> Option<BrokerId> {
        self.group_log(group)?.leader
    }

    /// Whether a tool would find a coordinator for the group.
    pub fn can_coordinate(&self, group: &str) -> bool {
        self.group_logs.is_empty() || self.coordinator_of(group).is_some_and(|broker| self.brokers[broker].is_up())
    }

    /// The coordinator writes with `acks=all`, so it waits for an in-sync follower that has crashed.
    pub fn can_replicate_for(&self, group: &str) -> bool {
        self.group_log(group).is_some_and(|log| log.in_sync().all(|replica| self.brokers[replica.broker].is_up()))
    }

    /// Kafka creates `__consumer_offsets` when the first group needs it.
    pub(in crate::sim) fn ensure_group_logs(&mut self) {
        if self.group_logs.is_empty() && self.any_is_up() {
            let count = self.brokers.len();
            // Placement starts each partition on a broker that can lead it.
            let is_fenced = |turn: &usize| self.brokers[turn % count].status.is_fenced();
            let in_turn = |first| {
                let turns = (first..first + 2 * count).skip_while(is_fenced);
                turns.take(GROUP_LOG_REPLICAS.min(count)).map(|turn| BrokerId::new(turn % count))
            };
            self.group_logs = (0..count).map(|first| self.new_partition(in_turn(first))).collect();
        }
    }

    /// The groups' logs are small, so a replica that is up is in sync at once.
    fn settle_group_logs(&mut self, prefer_first: bool) {
        for log in &mut self.group_logs {
            if let Some((leader, clean)) = log.candidate(&self.brokers, false)
                && (log.leader.is_none() || prefer_first && log.passed_over().is_some())
            {
                log.crown(leader, clean);
            }
            if log.leader.is_some_and(|leader| self.brokers[leader].is_up()) {
                for replica in &mut log.replicas {
                    (replica.in_sync, replica.eligible) =
                        (replica.in_sync || self.brokers[replica.broker].is_up(), false);
                }
            }
        }
    }

    /// Whether the broker is the preferred leader of a partition that another leads, and is ready to take it back.
    pub fn is_passed_over(&self, broker: BrokerId) -> bool {
        let preferred = |id: PartitionId| self.partitions[id].passed_over().map(|replica| replica.broker);
        self.live_partitions().any(|id| preferred(id) == Some(broker))
    }

    /// Whether an unclean election would give the partition a leader.
    pub fn awaits_unclean_election(&self, id: PartitionId) -> bool {
        let partition = &self.partitions[id];
        partition.leader.is_none() && partition.candidate(&self.brokers, true).is_some()
    }
}

impl World {
    pub(in crate::sim) fn add_broker(&mut self) -> Result<(), Refusal> {
        Limit::Brokers.check(self.cluster.brokers.len() + 1)?;
        self.cluster.brokers.push(Broker::default());
        self.agenda.at(self.now, Alarm::BrokersChanged);
        Ok(())
    }

    pub(in crate::sim) fn set_fault(&mut self, id: BrokerId, fault: Fault) {
        self.cluster.brokers[id].fault = fault;
        self.note(match fault {
            Fault::None => Note::BrokerBack { broker: id.0 },
            Fault::Hang => Note::BrokerHung { broker: id.0 },
            Fault::Slow(ms) => Note::BrokerSlow { broker: id.0, ms },
            Fault::Crash => Note::BrokerCrashed { broker: id.0 },
            Fault::Shutdown => Note::BrokerShutDown { broker: id.0 },
        });
        match (self.cluster.brokers[id].status, fault) {
            (Status::Up, Fault::Crash) => {
                let until = self.now + Time::ms(self.cluster.settings.broker_session_ms);
                self.cluster.brokers[id].status = Status::Silent { until };
                self.agenda.at(until, Alarm::Controller(id));
            }
            (Status::Up | Status::Starting { .. }, Fault::Crash | Fault::Shutdown) => {
                self.fence(id, fault == Fault::Crash)
            }
            (Status::Fenced { crashed }, _) if fault.is_running() => self.register(id, crashed),
            _ => {}
        }
        if !fault.is_running() {
            self.drop_connections(id);
        }
        self.restart_fetches(id);
        self.brokers_changed();
    }

    pub(in crate::sim) fn handle_deadline(&mut self, id: BrokerId) {
        match self.cluster.brokers[id].status {
            Status::Silent { until } if until == self.now => {
                self.note(Note::BrokerFenced { broker: id.0 });
                self.fence(id, true);
                if self.cluster.brokers[id].fault.is_running() {
                    self.register(id, true);
                }
            }
            Status::Starting { until } if until == self.now => {
                self.cluster.brokers[id].status = Status::Up;
                self.note(Note::BrokerUnfenced { broker: id.0 });
                self.elect_for_leaderless(|settings| settings.unclean_election);
            }
            _ => return,
        }
        self.brokers_changed();
    }

    fn fence(&mut self, broker: BrokerId, crashed: bool) {
        self.cluster.brokers[broker].status = Status::Fenced { crashed };
        self.cluster.group_logs.iter_mut().for_each(|log| _ = log.fence(broker, 1));
        for id in self.each_partition() {
            let TopicSettings { min_in_sync, unclean_election, .. } = self.cluster.topic_of(id).settings;
            if self.cluster.partitions[id].fence(broker, min_in_sync) && !self.elect(id, unclean_election) {
                let (topic, partition) = self.cluster.name_of(id);
                self.note(Note::Leaderless { topic, partition });
            }
        }
    }

    /// A crash may have lost writes that were not yet on disk, so such a broker is no longer an eligible leader.
    fn register(&mut self, broker: BrokerId, crashed: bool) {
        let until = self.now + START_UP;
        self.cluster.brokers[broker].status = Status::Starting { until };
        self.agenda.at(until, Alarm::Controller(broker));
        if crashed {
            let partitions = self.cluster.partitions.iter_mut().chain(&mut self.cluster.group_logs);
            let replicas = partitions.flat_map(|partition| &mut partition.replicas);
            replicas.filter(|replica| replica.broker == broker).for_each(|replica| replica.eligible = false);
            self.elect_for_leaderless(|settings| settings.unclean_election);
        }
    }

    fn brokers_changed(&mut self) {
        self.cluster.settle_group_logs(false);
        self.agenda.at(self.now, Alarm::BrokersChanged);
        self.reconsider_all();
    }

    /// `kafka-leader-election --all-topic-partitions`.
    pub(in crate::sim) fn elect_leaders(&mut self, election: Election) {
        match election {
            Election::Unclean => self.elect_for_leaderless(|_| true),
            Election::Preferred => {
                self.cluster.settle_group_logs(true);
                self.agenda.at(self.now, Alarm::BrokersChanged);
                self.each_partition().into_iter().for_each(|id| self.restore_preferred_leader(id));
            }
        }
    }

    pub(super) fn elect_for_leaderless(&mut self, unclean: impl Fn(&TopicSettings) -> bool) {
        for id in self.each_partition() {
            if self.cluster.partitions[id].leader.is_none() {
                self.elect(id, unclean(&self.cluster.topic_of(id).settings));
            }
        }
    }

    fn restore_preferred_leader(&mut self, id: PartitionId) {
        let partition = &self.cluster.partitions[id];
        // What it lacks must be unacknowledged, and so will be sent again.
        let lacks_nothing = |preferred: &Replica| {
            partition.log.records(preferred.end..partition.log.end).all(|record| record.acks == Acks::All)
        };
        if partition.passed_over().is_some_and(lacks_nothing) {
            self.elect(id, false);
        }
    }

    /// Says whether a leader was found.
    fn elect(&mut self, id: PartitionId, unclean: bool) -> bool {
        let Some((leader, clean)) = self.cluster.partitions[id].candidate(&self.cluster.brokers, unclean) else {
            return false;
        };
        let previous = self.cluster.partitions[id].leader;
        self.cluster.partitions[id].crown(leader, clean);
        let (topic, partition) = self.cluster.name_of(id);
        self.note(Note::Elected { topic, partition, broker: leader.0, clean });
        self.follow_new_leader(id, leader);
        previous.into_iter().for_each(|broker| self.agenda.at(self.now, Alarm::Recheck(broker)));
        true
    }
}
