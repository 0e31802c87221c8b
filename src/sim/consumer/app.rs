//! The application's loop: `poll()`, process each record, commit. Timers and answers reach a consumer here.

use super::client::{BACKOFF, Position};
use super::{Consumer, ConsumerError, Life, Membership, Surroundings};
use crate::sim::agenda::ConsumerTimer;
use crate::sim::progress::Delivery;
use crate::sim::protocol::{Answer, Caller, Committer, GroupError, Purpose, Response};
use crate::sim::{BrokerId, ManualCommit, Note, PartitionId, Protocol, Time};
use std::ops::Range;

/// `default.api.timeout.ms`.
const COMMIT_TIMEOUT: Time = Time::seconds(60);

impl Consumer {
    /// A consumer with nothing to do waits inside `poll()`, and comes here whenever there may be something.
    #[inline]
    pub(in crate::sim) fn poll(&mut self, around: &mut Surroundings) {
        if self.life != Life::Running || self.process.is_occupied() || self.subscription.is_none() {
            return;
        }
        match self.fetch(around) {
            Ok(0) => {}
            Ok(count) => {
                if count * self.settings.processing_ms >= self.settings.max_poll_interval_ms {
                    self.watch_poll_interval(around);
                }
                if !(self.settings.commits(ManualCommit::BeforeProcessing) && self.commit_sync(around)) {
                    self.take_up(around);
                }
                if count >= self.settings.max_poll_records && !self.process.is_occupied() {
                    self.client(around).wake();
                }
            }
            Err(exception) => self.throw(exception, around),
        }
    }

    /// Attends to the group's business, and returns how many records came.
    #[inline]
    fn fetch(&mut self, around: &mut Surroundings) -> Result<i64, ConsumerError> {
        let uses_assign = self.uses_assign();
        let (membership, mut client) = self.split(around);
        client.process.polled_at = client.world.now;
        client.disarm(ConsumerTimer::PollTimeout);
        match membership {
            Membership::Classic(member) if !uses_assign => member.poll(&mut client)?,
            Membership::Heartbeat(member) if !uses_assign => member.poll(&mut client),
            _ => client.auto_commit_if_due(Committer::Outsider),
        }
        match client.settings.protocol {
            _ if client.process.expelled => Ok(0),
            Protocol::Share if client.is_armed(ConsumerTimer::FetchWait) => Ok(0),
            Protocol::Share => Ok(client.acquire()),
            Protocol::Classic | Protocol::Consumer => client.fetch(),
        }
    }

    /// Starts on the next record in hand or, if they take no time, processes them all.
    #[inline]
    fn take_up(&mut self, around: &mut Surroundings) {
        while let Some((partition, offsets)) = self.process.work.front().cloned() {
            if self.settings.processing_ms > 0 {
                self.deliver(partition, offsets.start..offsets.start + 1, around);
                let delay = Time::ms(self.settings.processing_ms);
                return self.client(around).arm(ConsumerTimer::Processed, delay);
            }
            self.process.work.pop_front();
            self.deliver(partition, offsets.clone(), around);
            self.count(partition, offsets, around);
        }
        self.finish_batch(around);
    }

    /// Goes on after a record, a stall or a commit.
    pub(super) fn carry_on(&mut self, around: &mut Surroundings) {
        if !self.process.work.is_empty() && !self.process.stalled && !self.process.committing {
            self.take_up(around);
        }
        self.poll(around);
    }

    fn finish_record(&mut self, around: &mut Surroundings) {
        if let Some((partition, offsets)) = self.process.work.front_mut() {
            let (partition, offset) = (*partition, offsets.start);
            offsets.start += 1;
            self.process.work.pop_front_if(|(_, offsets)| offsets.is_empty());
            self.count(partition, offset..offset + 1, around);
        }
        if self.process.work.is_empty() {
            self.finish_batch(around);
        } else if self.settings.client.rejoins_mid_batch()
            && matches!(&self.membership, Membership::Classic(member) if member.awaits_poll())
        {
            self.put_back(around);
        }
        self.carry_on(around);
    }

    #[inline]
    fn deliver(&self, partition: PartitionId, offsets: Range<i64>, around: &mut Surroundings) {
        if !around.world.cluster.exists(partition) {
            return;
        }
        let (end, delivery) = (offsets.end, Delivery { offsets, at: around.world.now, consumer: self.id });
        let cursor = around.progress.deliver(partition, delivery, around.world);
        // An expelled consumer that works on does not move the group's marker.
        if self.settings.protocol == Protocol::Share {
            cursor.next = cursor.next.max(end);
        } else if !self.process.expelled {
            cursor.next = end;
        }
    }

    #[inline]
    fn count(&mut self, partition: PartitionId, offsets: Range<i64>, around: &mut Surroundings) {
        if around.world.cluster.exists(partition) {
            self.processed += (offsets.end - offsets.start) as u64;
            around.progress.process(self, partition, offsets, around.world);
        }
    }

    #[inline]
    fn finish_batch(&mut self, around: &mut Surroundings) {
        if self.settings.protocol == Protocol::Share {
            self.client(around).acknowledge();
        } else if self.settings.commits(ManualCommit::AfterProcessing) {
            self.commit_sync(around);
        }
    }

    /// Stops in the middle of a batch, and seeks back to its first record that is not processed.
    pub(super) fn put_back(&mut self, around: &mut Surroundings) {
        self.process.timers[ConsumerTimer::Processed as usize] = None;
        let work = std::mem::take(&mut self.process.work);
        if !work.is_empty() && self.settings.protocol != Protocol::Share {
            for (partition, offsets) in work {
                if let Some(claim) = self.process.claim_mut(partition) {
                    claim.position = Position::At(offsets.start);
                    if claim.reading && around.world.cluster.exists(partition) {
                        around.progress.cursors[partition].next = offsets.start;
                    }
                }
            }
            self.finish_batch(around);
        }
        self.process.committing = false;
    }

    /// Says whether the application now waits for the answer.
    fn commit_sync(&mut self, around: &mut Surroundings) -> bool {
        if let Membership::Classic(member) = &self.membership
            && let Err(exception) = member.check_commit()
            && !self.uses_assign()
        {
            self.complain(exception, around);
        } else if self.client(around).has_positions() {
            self.process.committing = true;
            self.send_commit(around);
        }
        self.process.committing
    }

    fn send_commit(&mut self, around: &mut Surroundings) {
        let committer = self.committer();
        let mut client = self.client(around);
        client.commit(committer, Purpose::Application);
        if !client.has_coordinator() {
            self.expect_slow_commit(around);
        }
    }

    /// Most commits take a millisecond, and need no timers.
    fn expect_slow_commit(&mut self, around: &mut Surroundings) {
        if self.due(ConsumerTimer::CommitTimeout).is_none() {
            self.client(around).arm(ConsumerTimer::CommitTimeout, COMMIT_TIMEOUT);
            self.watch_poll_interval(around);
        }
    }

    fn end_commit(&mut self, exception: Option<ConsumerError>, around: &mut Surroundings) {
        self.process.timers[ConsumerTimer::CommitTimeout as usize] = None;
        if std::mem::take(&mut self.process.committing) {
            exception.into_iter().for_each(|exception| self.complain(exception, around));
            self.carry_on(around);
        }
    }

    pub(super) fn watch_poll_interval(&mut self, around: &mut Surroundings) {
        if self.wants_group() && !self.process.expelled && self.settings.client.watches_polls() {
            let left = self.process.polled_at + Time::ms(self.settings.max_poll_interval_ms) - around.world.now;
            self.client(around).arm(ConsumerTimer::PollTimeout, left.max(Time::ZERO));
        }
    }

    pub(super) fn complain(&mut self, exception: ConsumerError, around: &mut Surroundings) {
        self.error = Some(exception.clone());
        around.world.journal.write_rarely(around.world.now, Note::Threw { consumer: self.name.clone(), exception });
    }

    pub(in crate::sim) fn handle_timer(&mut self, timer: ConsumerTimer, around: &mut Surroundings) {
        if self.process.timers[timer as usize].take_if(|at| *at == around.world.now).is_none() {
            return;
        }
        let (membership, mut client) = self.split(around);
        match (timer, membership) {
            (ConsumerTimer::Processed, _) => return self.finish_record(around),
            (ConsumerTimer::Start, _) => return self.start(around),
            (ConsumerTimer::CommitTimeout, _) => return self.end_commit(Some(ConsumerError::CommitTimeout), around),
            (ConsumerTimer::Heartbeat, _) => return self.heartbeat(around),
            (ConsumerTimer::Metadata, _) => self.refresh_metadata(around),
            (ConsumerTimer::AutoCommit, _) => client.process.commit_due = true,
            (ConsumerTimer::RetryCommit, _) if client.process.committing => self.send_commit(around),
            (ConsumerTimer::FindCoordinator, _) => client.find_coordinator(),
            (ConsumerTimer::Renew, _) if !client.process.stalled => client.renew_locks(),
            (ConsumerTimer::PollTimeout, Membership::Classic(member)) => member.handle_poll_timeout(&mut client),
            _ => {}
        }
        self.poll(around);
    }

    fn heartbeat(&mut self, around: &mut Surroundings) {
        match self.split(around) {
            (Membership::Classic(member), mut client) => member.heartbeat(&mut client),
            (Membership::Heartbeat(member), mut client) => member.heartbeat(&mut client),
            (Membership::None, _) => {}
        }
    }

    pub(super) fn refresh_metadata(&mut self, around: &mut Surroundings) {
        let wants_group = self.wants_group();
        let (membership, mut client) = self.split(around);
        client.refresh_metadata();
        if let (Membership::Classic(member), true) = (membership, wants_group) {
            member.review(&mut client);
        }
    }

    /// Where it thinks its coordinator is, and how that would reach it.
    pub(in crate::sim) fn coordinator(&self) -> Option<(BrokerId, Caller)> {
        let caller = Caller { consumer: self.id, connection: self.process.connection };
        self.process.coordinator.map(|broker| (broker, caller))
    }

    pub(in crate::sim) fn handle_response(&mut self, Answer { to, response }: Answer, around: &mut Surroundings) {
        if to.connection != self.process.connection {
            return;
        }
        match self.take_in(response, around) {
            Ok(()) => self.poll(around),
            Err(exception) => self.throw(exception, around),
        }
    }

    fn take_in(&mut self, response: Response, around: &mut Surroundings) -> Result<(), ConsumerError> {
        let (membership, mut client) = self.split(around);
        match (response, membership) {
            (Response::FindCoordinator(Some(broker)), _) if !client.has_coordinator() => {
                client.found_coordinator(broker);
                self.heartbeat(around);
                if self.process.committing {
                    self.send_commit(around);
                }
            }
            (Response::NotCoordinator, membership) => {
                client.lose_coordinator();
                match membership {
                    Membership::Classic(member) => member.handle_disconnection(),
                    Membership::Heartbeat(member) => member.handle_disconnection(),
                    Membership::None => {}
                }
                if self.process.committing {
                    self.expect_slow_commit(around);
                }
            }
            (Response::OffsetFetch(offsets), _) => client.learn_offsets(offsets),
            (Response::OffsetCommit(purpose, result), _) => self.handle_commit(purpose, result, around)?,
            (Response::JoinGroup(result), Membership::Classic(member)) => member.handle_join(result),
            (Response::SyncGroup(result), Membership::Classic(member)) => member.handle_sync(result),
            (Response::Heartbeat(Err(error)), Membership::Classic(member)) => {
                member.handle_complaint(error, &mut client)?
            }
            (
                Response::ConsumerGroupHeartbeat(result) | Response::ShareGroupHeartbeat(result),
                Membership::Heartbeat(member),
            ) => {
                member.handle_answer(result, &mut client)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn handle_commit(
        &mut self,
        purpose: Purpose,
        result: Result<(), GroupError>,
        around: &mut Surroundings,
    ) -> Result<(), ConsumerError> {
        let uses_assign = self.uses_assign();
        match self.split(around) {
            (Membership::Classic(member), mut client) if !uses_assign => {
                if purpose == Purpose::BeforeRebalance {
                    member.handle_commit(result);
                }
                result.or_else(|error| member.handle_complaint(error, &mut client))?;
            }
            (Membership::Heartbeat(member), client) if purpose == Purpose::BeforeRebalance => {
                member.handle_commit(&client)
            }
            _ => {}
        }
        let exception = match result {
            Ok(()) => None,
            Err(GroupError::UnknownTopicOrPartition) => {
                if purpose == Purpose::Application && self.process.committing {
                    self.expect_slow_commit(around);
                    self.client(around).arm(ConsumerTimer::RetryCommit, BACKOFF);
                } else if purpose == Purpose::Automatic {
                    self.client(around).arm(ConsumerTimer::AutoCommit, BACKOFF);
                }
                return Ok(());
            }
            Err(_) if uses_assign => Some(ConsumerError::CommitWithoutMembership),
            Err(GroupError::RebalanceInProgress) => Some(ConsumerError::RebalanceInProgress),
            Err(_) => Some(ConsumerError::CommitFailed),
        };
        match exception {
            None => self.error = None,
            // Auto-commit only logs its failures, but this one never mends itself.
            Some(ConsumerError::CommitWithoutMembership) if purpose != Purpose::Application => {
                self.complain(ConsumerError::CommitWithoutMembership, around);
            }
            Some(_) => {}
        }
        if purpose == Purpose::Application {
            self.end_commit(exception, around);
        }
        Ok(())
    }

    /// An election has cut the log short. The consumer learns of it from the leader epoch, and moves back.
    pub(in crate::sim) fn handle_truncated(&mut self, partition: PartitionId, end: i64) {
        if let Some(Position::At(offset)) = self.process.claim_mut(partition).map(|claim| &mut claim.position) {
            *offset = end.min(*offset);
        }
        for (_, offsets) in self.process.work.iter_mut().filter(|(other, _)| *other == partition) {
            offsets.end = offsets.end.min(end);
        }
        self.process.work.retain(|(_, offsets)| !offsets.is_empty());
        if self.process.work.is_empty() {
            self.process.timers[ConsumerTimer::Processed as usize] = None;
        }
    }
}
