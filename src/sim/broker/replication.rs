//! Followers, the in-sync set and the high watermark.

use super::{Partition, Replica};
use crate::sim::agenda::{Alarm, LATENCY};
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
    /// After a broker's fault changed.
    pub(super) fn restart_fetches(&mut self, broker: BrokerId) {
        let replicas = self.cluster.partitions.iter_mut().flat_map(|partition| &mut partition.replicas);
        replicas.filter(|replica| replica.broker == broker).for_each(|replica| replica.fetch = None);
    }

    /// After a broker or a topic's settings changed.
    pub(in crate::sim) fn reconsider_all(&mut self) {
        for id in self.each_partition() {
            self.follow(id);
            self.raise_watermark(id);
            self.wake_readers(id);
        }
        self.recheck_all();
    }

    pub(super) fn recheck_all(&mut self) {
        for broker in 0..self.cluster.brokers.len() {
            self.agenda.at(self.now, Alarm::Recheck(BrokerId::new(broker)));
        }
    }

    pub(super) fn shrink_isr(&mut self, id: PartitionId) {
        let (partition, lag) = (&self.cluster.partitions[id], Time::ms(self.cluster.settings.replica_lag_ms));
        let lagging = partition.in_sync().filter(|r| r.end < partition.log.end && self.now - r.caught_up > lag);
        let Some(leader) = partition.leader.filter(|_| self.cluster.is_readable(id)) else { return };
        for broker in lagging.map(|replica| replica.broker).collect::<Vec<_>>() {
            let minimum = self.cluster.topic_of(id).settings.min_in_sync;
            self.cluster.partitions[id].leave_isr(broker, minimum);
            let (topic, partition) = self.cluster.name_of(id);
            self.note(Note::LeftIsr { topic, partition, broker: broker.0 });
            self.raise_watermark(id);
            self.agenda.at(self.now, Alarm::Recheck(leader));
        }
    }

    /// Every replica drops what the new leader lacks.
    pub(super) fn follow_new_leader(&mut self, id: PartitionId, leader: BrokerId) {
        let (topic, number) = self.cluster.name_of(id);
        let replicas = &mut self.cluster.partitions[id].replicas;
        let end = replicas.iter().find(|replica| replica.broker == leader).map_or(0, |replica| replica.end);
        for replica in replicas {
            replica.end_before_cut =
                replica.end_before_cut.or(Some(replica.end)).filter(|&old| old > end && replica.broker != leader);
            (replica.end, replica.fetch, replica.caught_up) = (replica.end.min(end), None, self.now);
        }
        let partition = &mut self.cluster.partitions[id];
        // Without their details, records above the high watermark are taken to be like the oldest one remembered.
        let (detailed, committed) = (partition.log.detailed(), partition.high_watermark.max(end));
        let acknowledged = |offset: i64| {
            offset < committed || partition.log.get(offset.max(detailed.start)).is_some_and(|r| r.acks != Acks::All)
        };
        let forgotten = committed..detailed.start.max(committed);
        let mut count = committed - end + i64::from(acknowledged(forgotten.start)) * (forgotten.end - forgotten.start);
        count += (forgotten.end..detailed.end).filter(|&offset| acknowledged(offset)).count() as i64;
        let newest = (end.max(detailed.end - LOST_RECORDS_KEPT as i64)..detailed.end).filter(|&o| acknowledged(o));
        partition.lost_records.extend(newest.filter_map(|offset| Some((offset, *partition.log.get(offset)?))));
        partition.lost += count;
        partition.lost_records.drain(..partition.lost_records.len().saturating_sub(LOST_RECORDS_KEPT));
        partition.log.truncate(end);
        partition.writers.iter_mut().for_each(|writer| writer.forget_from(end));
        partition.high_watermark = partition.high_watermark.min(end);
        partition.reload_shares();
        self.agenda.at(self.now, Alarm::Truncated(id));
        if count > 0 {
            self.note(Note::Lost { topic, partition: number, count });
        }
        self.follow(id);
        self.raise_watermark(id);
        self.wake_readers(id);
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
            let broker = &self.cluster.brokers[replica.broker];
            let delay = match broker.fault {
                Fault::None if broker.is_up() => Time::ZERO,
                Fault::Slow(ms) if broker.is_up() => Time::ms(ms.into()),
                _ => continue,
            };
            let due = self.now + LATENCY + LATENCY + delay;
            replica.fetch = Some(Fetch { started: self.now, due, end });
            self.agenda.at(due, Alarm::Replicated(id, replica.broker));
        }
    }

    pub(in crate::sim) fn handle_replicated(&mut self, id: PartitionId, broker: BrokerId) {
        let readable = self.cluster.is_readable(id);
        let partition = &mut self.cluster.partitions[id];
        let Some(replica) = partition.replicas.iter_mut().find(|replica| replica.broker == broker) else { return };
        let Some(fetch) = replica.fetch.take_if(|fetch| fetch.due == self.now) else { return };
        (replica.end, replica.caught_up) = (fetch.end, replica.caught_up.max(fetch.started));
        replica.end_before_cut = None;
        if readable && !replica.in_sync && replica.end >= partition.high_watermark {
            replica.in_sync = true;
            let quorum = partition.has_quorum(&self.cluster.topics[partition.topic].settings);
            partition.replicas.iter_mut().for_each(|replica| replica.eligible &= !quorum && !replica.in_sync);
            let (topic, partition) = self.cluster.name_of(id);
            self.note(Note::RejoinedIsr { topic, partition, broker: broker.0 });
        }
        self.follow(id);
        if let (true, Some(leader)) = (self.raise_watermark(id), self.cluster.partitions[id].leader) {
            self.serve_all(leader);
        }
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
