//! The sender thread: it drains ready batches into requests, expires old ones and keeps metadata fresh.

use super::buffer::{Batch, Numbering, Queue};
use super::link::Link;
use super::{BlockedOn, Producer, SendError};
use crate::sim::agenda::LATENCY;
use crate::sim::protocol::Sequence;
use crate::sim::{BrokerId, Limit, Note, Owner, PartitionId, Time, Timer, TopicId, Wait, World};

#[derive(Clone, Debug)]
pub struct Metadata {
    fetched: Time,
    /// When a refresh that something asked for may go out.
    pub wanted_at: Time,
    /// Refreshes in a row that brought no news.
    fruitless: u32,
    /// No broker answered, so it has gone back to `bootstrap.servers` and knows no topic.
    pub lost: bool,
}

impl Default for Metadata {
    fn default() -> Self {
        Self { fetched: Time::NEVER, wanted_at: Time::NEVER, fruitless: 0, lost: false }
    }
}

impl Producer {
    pub(super) fn run_sender(&mut self, world: &mut World) {
        let now = world.now;
        if self.removed && self.batches_held == 0 && self.blocked.is_none() {
            return self.shut_down();
        }
        world.effort += self.backlog.len() as u64 / 16;
        if now >= self.metadata_at() {
            self.refresh_metadata(world);
        }
        if now >= self.expiry_at {
            self.expire_batches(world);
        }
        if now >= self.timeout_at {
            self.time_out_requests(world);
        }
        if let Some(on) = self.blocked.as_ref().map(|blocked| blocked.on) {
            if let BlockedOn::Metadata(_) | BlockedOn::Brokers(_) = on {
                self.want_metadata(now);
            }
            self.resume(world);
        }
        while self.send_ready(world) {}
        // Java's poll does not wake for a request's deadline, so a quiet sender notices a timeout late.
        let poll_ends =
            if self.memory_used > 0 { now + Time::ms(self.settings.request_timeout_ms) } else { Time::NEVER };
        self.sender_at = self.sender_at.min(poll_ends).min(self.metadata_at()).max(now);
    }

    /// A removed producer has delivered its last batch.
    fn shut_down(&mut self) {
        (self.queues, self.known, self.spare) = Default::default();
        (self.sender_at, self.expiry_at) = (Time::NEVER, Time::NEVER);
    }

    /// Sends one request to each broker that has a ready batch and room for it. Says whether to look again.
    fn send_ready(&mut self, world: &mut World) -> bool {
        let now = world.now;
        let hurried = self.blocked.as_ref().is_some_and(|blocked| matches!(blocked.on, BlockedOn::Memory(_)));
        let linger = Time::ms(if hurried { 0 } else { self.settings.linger_ms });
        // When each broker's first batch becomes ready.
        let mut ready_at = [Time::NEVER; Limit::Brokers.most()];
        let mut leaderless = false;
        for &partition in &self.backlog {
            let queue = &self.queues[partition];
            let (Some(leader), Some(first)) = (queue.leader, queue.batches.front()) else {
                leaderless = true;
                continue;
            };
            let at = if first.is_full() { queue.sendable_at(first) } else { first.created + linger };
            ready_at[leader.index()] = ready_at[leader.index()].min(at);
        }
        if leaderless {
            self.want_metadata(now);
        }
        self.sender_at = Time::NEVER;
        let mut again = false;
        for (broker, &at) in ready_at.iter().enumerate().take(self.links.len()) {
            if at > now {
                self.sender_at = self.sender_at.min(at);
            } else if self.connect(BrokerId::new(broker), world) {
                again |= self.drain(BrokerId::new(broker), world);
            }
        }
        again
    }

    /// Takes the first batch of each partition that the broker leads. Says whether more may be ready.
    fn drain(&mut self, broker: BrokerId, world: &mut World) -> bool {
        let mut batches = self.spare.lists.pop().unwrap_or_default();
        let (mut bytes, mut kept, mut more) = (0, 0, false);
        let mut cut = None;
        for index in 0..self.backlog.len() {
            let id = self.backlog[index];
            if self.queues[id].leader == Some(broker) {
                let size = self.queues[id].batches.front().map_or(0, |first| first.bytes);
                if bytes > 0 && bytes + size > self.settings.max_request_size {
                    cut = cut.or(Some(kept));
                } else if let Some(batch) = self.take_first(id, world.now) {
                    bytes += size;
                    batches.push(batch);
                }
                more |= !self.queues[id].batches.is_empty();
            }
            if self.queues[id].batches.is_empty() {
                self.queues[id].tidy();
            } else {
                self.backlog[kept] = id;
                kept += 1;
            }
        }
        self.backlog.truncate(kept);
        if let Some(cut) = cut {
            // The next request starts where this one was full.
            self.backlog.rotate_left(cut);
        }
        if batches.is_empty() {
            self.spare.lists.push(batches);
            // With ready batches that may not leave yet, Java's sender spins, and so sees a request's deadline on time.
            self.sender_at = self.sender_at.min(self.timeout_at);
            return false;
        }
        self.send_request(broker, batches, world);
        more
    }

    #[inline]
    fn take_first(&mut self, id: PartitionId, now: Time) -> Option<Box<Batch>> {
        let queue = &self.queues[id];
        let first = queue.batches.front()?;
        // Java draws the backoff's jitter anew at every look, so a retry joins any request from the shortest draw on.
        let at = queue.sendable_at(first).min(first.earliest_retry);
        if at > now {
            self.sender_at = self.sender_at.min(at);
            return None;
        }
        let sequence = first.sequence;
        match queue.numbering {
            Numbering::Sound | Numbering::Unresolved if sequence.is_some() => {
                if self.has_older_in_flight(id, sequence) {
                    return None;
                }
            }
            Numbering::Sound => {}
            _ if queue.in_flight > 0 => return None,
            Numbering::Unresolved | Numbering::Gap => {
                let queue = &mut self.queues[id];
                queue.batches.iter_mut().for_each(|batch| batch.sequence = None);
                (queue.next, queue.numbering) = (Sequence { epoch: queue.next.epoch + 1, number: 0 }, Numbering::Sound);
            }
        }
        let queue = &mut self.queues[id];
        let mut batch = queue.batches.pop_front()?;
        if batch.sequence.is_none() && self.settings.idempotent() {
            batch.sequence = Some(queue.next);
            queue.next.number += 1;
        }
        (batch.closed, batch.leader_epoch) = (true, queue.leader_epoch);
        queue.in_flight += 1;
        Some(batch)
    }

    fn has_older_in_flight(&self, id: PartitionId, sequence: Option<Sequence>) -> bool {
        let older = |batch: &Batch| batch.partition == id && !batch.expired && batch.sequence < sequence;
        self.queues[id].in_flight > 0 && self.links.iter().flat_map(Link::batches).any(older)
    }

    /// Requeues a batch that came back with an error, or fails it for good.
    pub(super) fn retry(&mut self, mut batch: Box<Batch>, error: SendError, world: &mut World) {
        if matches!(error, SendError::BadTimestamps { .. }) || batch.attempts >= self.settings.retries {
            self.fail(&batch, error, world);
            return self.release(batch, world);
        }
        let id = batch.partition;
        let place = match batch.sequence {
            None => 0,
            sequence => self.queues[id].batches.partition_point(|b| b.sequence.is_some() && b.sequence < sequence),
        };
        if error == SendError::OutOfOrder && place == 0 && !self.has_older_in_flight(id, batch.sequence) {
            self.queues[id].numbering = Numbering::Gap;
        }
        if error == SendError::NotLeader {
            self.want_metadata(world.now);
        }
        let (first, max) = (self.settings.backoff_ms, self.settings.backoff_max_ms);
        batch.retry_at = world.now + Self::backoff(&mut self.random, first, max, batch.attempts);
        batch.earliest_retry = world.now + Self::jittered(first, max, batch.attempts, 0);
        batch.attempts += 1;
        if self.queues[id].batches.is_empty() {
            self.backlog.push(id);
        }
        self.queues[id].batches.insert(place, batch);
    }

    /// Says whether any batch expired.
    pub(super) fn expire_batches(&mut self, world: &mut World) -> bool {
        let failed = self.failed;
        let ms = self.settings.delivery_timeout_ms;
        let (error, cutoff) = (SendError::DeliveryTimeout { ms }, world.now - Time::ms(ms));
        let mut links = std::mem::take(&mut self.links);
        for batch in links.iter_mut().flat_map(Link::batches_mut).filter(|b| !b.expired && b.created <= cutoff) {
            batch.expired = true;
            self.queues[batch.partition].in_flight -= 1;
            self.fail(batch, error, world);
        }
        self.links = links;
        let mut oldest = Time::NEVER;
        for id in std::mem::take(&mut self.backlog) {
            while let Some(batch) = self.queues[id].batches.pop_front_if(|batch| batch.created <= cutoff) {
                self.fail(&batch, error, world);
                self.release(batch, world);
            }
            if let Some(first) = self.queues[id].batches.front() {
                oldest = oldest.min(first.created);
                self.backlog.push(id);
            } else {
                self.queues[id].tidy();
            }
        }
        let in_flight = self.links.iter().flat_map(Link::batches).filter(|batch| !batch.expired);
        self.expiry_at = in_flight.fold(oldest, |oldest, batch| oldest.min(batch.created)) + Time::ms(ms);
        self.failed > failed
    }

    #[inline]
    fn metadata_at(&self) -> Time {
        self.metadata.wanted_at.min(self.metadata.fetched + Time::ms(self.settings.metadata_age_ms))
    }

    pub(super) fn want_metadata(&mut self, now: Time) {
        if self.metadata.wanted_at == Time::NEVER {
            let (first, max) = (self.settings.backoff_ms, self.settings.backoff_max_ms);
            let backoff = Self::backoff(&mut self.random, first, max, self.metadata.fruitless.saturating_sub(1));
            self.metadata.wanted_at = (self.metadata.fetched.min(now) + backoff).max(now + LATENCY);
        }
    }

    fn refresh_metadata(&mut self, world: &mut World) {
        let (fruitless, lost) = (self.metadata.fruitless + 1, !world.cluster.any_is_up());
        self.metadata = Metadata { fetched: world.now, wanted_at: Time::NEVER, fruitless, lost };
        if lost {
            self.want_metadata(world.now);
        } else {
            for topic in (0..self.known.len()).map(TopicId::new) {
                self.fetch_metadata(topic, world);
            }
        }
    }

    pub(super) fn fetch_metadata(&mut self, id: TopicId, world: &mut World) {
        let Some(known) = &mut self.known[id] else { return };
        let (cluster, topic) = (&world.cluster, &world.cluster.topics[id]);
        self.links.resize_with(cluster.brokers.len(), Link::default);
        let partitions = topic.partitions.len() as u32;
        if (1..partitions).contains(&std::mem::replace(&mut known.partitions, partitions)) {
            let note = Note::PartitionsNoticed { client: self.name.clone(), topic: topic.name.clone(), partitions };
            world.journal.write(world.now, note);
        }
        world.effort += topic.partitions.len() as u64 / 16;
        // Batches for a deleted topic are left without a leader.
        let orphans = self.backlog.iter().filter(|&&id| !cluster.exists(id)).take_while(|_| partitions == 0);
        for &id in topic.partitions.iter().chain(orphans) {
            let (queue, partition) = (&mut self.queues[id], &cluster.partitions[id]);
            queue.fetched = true;
            if (queue.leader, queue.leader_epoch) != (partition.leader, partition.leader_epoch) {
                (queue.leader, queue.leader_epoch) = (partition.leader, partition.leader_epoch);
                self.metadata.fruitless = 0;
            }
        }
        self.metadata.fetched = self.metadata.fetched.min(world.now);
    }

    pub(in crate::sim) fn waits(&self, world: &World, waits: &mut Vec<Wait>) {
        let settings = &self.settings;
        let mut wait = |timer, until| waits.push(Wait { owner: Owner::Producer(self.id), timer, until });
        if let Some(blocked) = &self.blocked {
            wait(Timer::MaxBlock, blocked.until);
        }
        // Ordinary traffic is through long before this, and is not a wait.
        let noticeable = world.now - Time::ms(250);
        let firsts = || self.backlog.iter().filter_map(|&id| self.queues[id].batches.front().map(Box::as_ref));
        let linger = Time::ms(settings.linger_ms);
        let lingering = firsts().filter(|batch| !batch.is_full()).map(|batch| batch.created + linger).min();
        if let Some(until) = lingering.filter(|_| settings.linger_ms > 250) {
            wait(Timer::Linger, until);
        }
        if let Some(sent) = self.links.iter().filter_map(Link::oldest_request).min().filter(|&sent| sent < noticeable) {
            wait(Timer::RequestTimeout, (sent + Time::ms(settings.request_timeout_ms)).max(self.sender_at));
        }
        let unfinished = firsts().chain(self.links.iter().flat_map(Link::batches)).filter(|batch| !batch.expired);
        if let Some(created) = unfinished.map(|batch| batch.created).min().filter(|&at| at + linger < noticeable) {
            wait(Timer::DeliveryTimeout, created + Time::ms(settings.delivery_timeout_ms));
        }
        if world.cluster.live_topics().any(|(id, t)| self.known_partitions(id, world) < t.partitions.len() as u32) {
            wait(Timer::MetadataAge, self.metadata_at());
        }
    }
}

impl Queue {
    /// Whether its first batch may be waiting for an answer about an earlier one.
    #[inline]
    pub(super) fn needs_care(&self) -> bool {
        self.batches.front().is_some_and(|first| first.attempts > 0 || self.numbering != Numbering::Sound)
    }

    /// A retry waits out its backoff, unless the leader has changed.
    #[inline]
    fn sendable_at(&self, batch: &Batch) -> Time {
        if batch.leader_epoch == self.leader_epoch { batch.retry_at } else { batch.created }
    }
}
