//! Followers, the in-sync set, the high watermark, broker failures and leader election.

use super::{Partition, Replica};
use crate::sim::agenda::{Event, LATENCY};
use crate::sim::{Acks, BrokerId, Fault, Note, PartitionId, Time, TopicSettings, World};

const LOST_RECORDS_KEPT: usize = 20;

/// A follower's fetch that is under way.
#[derive(Clone, Copy, Debug)]
pub struct Fetch {
    started: Time,
    due: Time,
    end: i64,
}

impl Partition {
    pub fn in_sync(&self) -> impl Iterator<Item = &Replica> {
        self.replicas.iter().filter(|replica| replica.in_sync)
    }

    #[inline]
    pub fn has_quorum(&self, settings: &TopicSettings) -> bool {
        settings.min_in_sync == 1 && self.leader.is_some()
            || self.in_sync().count() >= settings.min_in_sync.min(self.replicas.len())
    }
}

impl World {
    pub(in crate::sim) fn set_fault(&mut self, id: BrokerId, fault: Fault) {
        let broker = &mut self.cluster.brokers[id];
        let was_stopped = std::mem::replace(&mut broker.fault, fault) == Fault::Stop;
        if fault != Fault::Stop {
            (broker.fenced, broker.fence_at) = (false, None);
        } else if !was_stopped {
            let at = self.now + Time::ms(self.cluster.settings.broker_session_ms);
            broker.fence_at = Some(at);
            self.agenda.at(at, Event::Fence(id));
        }
        self.note(match fault {
            Fault::None => Note::BrokerBack { broker: id.0 },
            Fault::Hang => Note::BrokerHung { broker: id.0 },
            Fault::Slow(ms) => Note::BrokerSlow { broker: id.0, ms },
            Fault::Stop => Note::BrokerStopped { broker: id.0 },
        });
        for partition in self.cluster.live_partitions().collect::<Vec<_>>() {
            self.cluster.partitions[partition]
                .replicas
                .iter_mut()
                .filter(|r| r.broker == id)
                .for_each(|r| r.fetch = None);
        }
        self.reconsider_all();
    }

    /// After a broker or a topic's settings changed.
    pub(in crate::sim) fn reconsider_all(&mut self) {
        for id in self.cluster.live_partitions().collect::<Vec<_>>() {
            if self.cluster.partitions[id].leader.is_none() {
                self.elect(id);
            }
            self.follow(id);
            self.raise_watermark(id);
            self.wake_readers(id);
        }
        self.recheck_all();
    }

    pub(super) fn recheck_all(&mut self) {
        for broker in 0..self.cluster.brokers.len() {
            self.agenda.at(self.now, Event::Recheck(BrokerId::new(broker)));
        }
    }

    pub(in crate::sim) fn handle_fence(&mut self, broker: BrokerId) {
        if self.cluster.brokers[broker].fence_at.take_if(|at| *at == self.now).is_none() {
            return;
        }
        self.cluster.brokers[broker].fenced = true;
        self.note(Note::BrokerFenced { broker: broker.0 });
        for id in self.cluster.live_partitions().collect::<Vec<_>>() {
            self.leave_isr(id, broker);
            if self.cluster.partitions[id].leader.take_if(|leader| *leader == broker).is_some() && !self.elect(id) {
                let (topic, partition) = self.cluster.name_of(id);
                self.note(Note::Leaderless { topic, partition });
            }
        }
        self.reconsider_all();
    }

    fn leave_isr(&mut self, id: PartitionId, broker: BrokerId) {
        let partition = &mut self.cluster.partitions[id];
        let minimum = self.cluster.topics[partition.topic].settings.min_in_sync.min(partition.replicas.len());
        let falls_short = partition.in_sync().count() <= minimum;
        if let Some(replica) = partition.replicas.iter_mut().find(|r| r.broker == broker && r.in_sync) {
            (replica.in_sync, replica.eligible) = (false, falls_short);
        }
    }

    pub(super) fn shrink_isr(&mut self, id: PartitionId) {
        let (partition, lag) = (&self.cluster.partitions[id], Time::ms(self.cluster.settings.replica_lag_ms));
        let lagging = partition.in_sync().filter(|r| r.end < partition.log.end && self.now - r.caught_up > lag);
        let Some(leader) = partition.leader.filter(|_| self.cluster.is_readable(id)) else { return };
        for broker in lagging.map(|replica| replica.broker).collect::<Vec<_>>() {
            self.leave_isr(id, broker);
            let (topic, partition) = self.cluster.name_of(id);
            self.note(Note::LeftIsr { topic, partition, broker: broker.0 });
            self.raise_watermark(id);
            self.agenda.at(self.now, Event::Recheck(leader));
        }
    }

    pub(super) fn restore_preferred_leader(&mut self, id: PartitionId) {
        let partition = &self.cluster.partitions[id];
        let preferred = &partition.replicas[0];
        // What it lacks must be unacknowledged, and so will be sent again.
        let lacking = preferred.end..partition.log.end;
        let ready = preferred.in_sync && partition.log.records(lacking).all(|record| record.acks == Acks::All);
        if ready && partition.leader != Some(preferred.broker) && self.elect(id) {
            self.recheck_all();
        }
    }

    /// Says whether a leader was found.
    fn elect(&mut self, id: PartitionId) -> bool {
        let (topic, number) = self.cluster.name_of(id);
        let partition = &mut self.cluster.partitions[id];
        let unclean = self.cluster.topics[partition.topic].settings.unclean_election;
        let first = |wanted: &dyn Fn(&Replica) -> bool| {
            partition
                .replicas
                .iter()
                .position(|replica| !self.cluster.brokers[replica.broker].fenced && wanted(replica))
        };
        let clean = first(&|replica| replica.in_sync).or_else(|| first(&|replica| replica.eligible));
        let Some(place) = clean.or_else(|| first(&|_| unclean)) else { return false };
        let Replica { broker, end, .. } = partition.replicas[place];
        partition.leader = Some(broker);
        partition.leader_epoch += 1;
        for replica in &mut partition.replicas {
            replica.in_sync |= replica.broker == broker;
            replica.eligible &= clean.is_some() && !replica.in_sync;
            (replica.end, replica.fetch, replica.caught_up) = (replica.end.min(end), None, self.now);
        }
        self.note(Note::Elected { topic: topic.clone(), partition: number, broker: broker.0, clean: clean.is_some() });

        let partition = &mut self.cluster.partitions[id];
        let mut count = 0;
        for offset in end..partition.log.end {
            // Without its details, a record above the high watermark is taken to be like the oldest one remembered.
            let record = partition.log.get(offset.max(partition.log.detailed().start));
            if offset < partition.high_watermark || record.is_some_and(|record| record.acks != Acks::All) {
                count += 1;
                let kept = partition.log.get(offset).filter(|_| partition.log.end - offset <= LOST_RECORDS_KEPT as i64);
                partition.lost_records.extend(kept.map(|&record| (offset, record)));
            }
        }
        partition.lost += count;
        partition.lost_records.drain(..partition.lost_records.len().saturating_sub(LOST_RECORDS_KEPT));
        partition.log.truncate(end);
        partition.writers.iter_mut().for_each(|writer| writer.forget_from(end));
        partition.high_watermark = partition.high_watermark.min(end);
        self.agenda.at(self.now, Event::Truncated(id));
        if count > 0 {
            self.note(Note::Lost { topic, partition: number, count });
        }
        true
    }

    /// The leader has appended from offset `base` on.
    #[inline]
    pub(super) fn appended(&mut self, id: PartitionId, base: i64) {
        let partition = &mut self.cluster.partitions[id];
        if let [only] = &mut partition.replicas[..] {
            (only.end, partition.high_watermark) = (partition.log.end, partition.log.end);
            return self.wake_readers(id);
        }
        for replica in partition.replicas.iter_mut().filter(|replica| replica.end == base) {
            replica.caught_up = self.now;
            if Some(replica.broker) == partition.leader {
                replica.end = partition.log.end;
            }
        }
        self.follow(id);
        self.raise_watermark(id);
    }

    fn follow(&mut self, id: PartitionId) {
        if !self.cluster.is_readable(id) {
            return;
        }
        let partition = &mut self.cluster.partitions[id];
        let end = partition.log.end;
        for replica in partition.replicas.iter_mut().filter(|r| r.fetch.is_none() && (r.end < end || !r.in_sync)) {
            let delay = match self.cluster.brokers[replica.broker].fault {
                Fault::None => Time::ZERO,
                Fault::Slow(ms) => Time::ms(ms.into()),
                Fault::Hang | Fault::Stop => continue,
            };
            let due = self.now + LATENCY + LATENCY + delay;
            replica.fetch = Some(Fetch { started: self.now, due, end });
            self.agenda.at(due, Event::Replicated(id, replica.broker));
        }
    }

    /// Returns the leader if its high watermark rose.
    pub(in crate::sim) fn handle_replicated(&mut self, id: PartitionId, broker: BrokerId) -> Option<BrokerId> {
        let readable = self.cluster.is_readable(id);
        let partition = &mut self.cluster.partitions[id];
        let replica = partition.replicas.iter_mut().find(|replica| replica.broker == broker)?;
        let fetch = replica.fetch.take_if(|fetch| fetch.due == self.now)?;
        (replica.end, replica.caught_up) = (fetch.end, replica.caught_up.max(fetch.started));
        if readable && !replica.in_sync && replica.end >= partition.high_watermark {
            replica.in_sync = true;
            let quorum = partition.has_quorum(&self.cluster.topics[partition.topic].settings);
            partition.replicas.iter_mut().for_each(|replica| replica.eligible &= !quorum && !replica.in_sync);
            let (topic, partition) = self.cluster.name_of(id);
            self.note(Note::RejoinedIsr { topic, partition, broker: broker.0 });
        }
        self.follow(id);
        self.raise_watermark(id).then_some(self.cluster.partitions[id].leader?)
    }

    fn raise_watermark(&mut self, id: PartitionId) -> bool {
        let readable = self.cluster.is_readable(id);
        let partition = &mut self.cluster.partitions[id];
        let lowest = partition.in_sync().map(|replica| replica.end).min().unwrap_or(0);
        let quorum = partition.has_quorum(&self.cluster.topics[partition.topic].settings);
        let rises = readable && quorum && lowest > partition.high_watermark;
        if rises {
            partition.high_watermark = lowest;
            self.wake_readers(id);
        }
        rises
    }
}
