//! The application's loop: `poll()`, process each record, commit.

use super::{ConsumerError, Group, GroupState, Life};
use crate::sim::agenda::ConsumerTimer;
use crate::sim::{ConsumerId, ManualCommit, Note, Offset, OffsetReset, PartitionId, Protocol, Refusal, Time, World};

impl Group {
    /// A consumer with nothing to do waits inside `poll()`, and is woken when there may be something.
    #[inline]
    pub(super) fn poll(&mut self, id: ConsumerId, world: &mut World) {
        let consumer = &mut self.consumers[id];
        if consumer.life != Life::Running || !consumer.work.is_empty() || consumer.is_processing() {
            return;
        }
        let now = world.now;
        consumer.polled_at = now;
        consumer.timers[ConsumerTimer::PollTimeout as usize] = None;
        if now >= consumer.commit_at {
            let interval = Time::ms(consumer.settings.commit_interval_ms);
            consumer.commit_at = now + interval - Time((now - consumer.commit_at).0 % interval.0);
            consumer.timers[ConsumerTimer::Commit as usize] = None;
            self.auto_commit(id, world);
        }
        let consumer = &self.consumers[id];
        if consumer.lost || consumer.must_join || consumer.inbox.is_some() {
            self.take_part(id, world);
        }
        let fetched = if self.protocol() == Protocol::Share { self.acquire(id, world) } else { self.fetch(id, world) };
        if fetched > 0 {
            let settings = &self.consumers[id].settings;
            let (more, slow) = (
                fetched == settings.max_poll_records,
                fetched * settings.processing_ms >= settings.max_poll_interval_ms,
            );
            if settings.commits(ManualCommit::BeforeProcessing) {
                self.commit(id, true, world);
            }
            if slow {
                self.watch_poll_interval(id, world);
            }
            if self.consumers[id].settings.processing_ms > 0 {
                self.work_on(id, world);
            } else {
                self.finish_batch(id, world);
                if more {
                    self.wake(id, world);
                }
            }
        }
    }

    /// The group's business, which a consumer attends to only inside `poll()`.
    fn take_part(&mut self, id: ConsumerId, world: &mut World) {
        let classic = self.protocol() == Protocol::Classic;
        let consumer = &mut self.consumers[id];
        let cooperative = consumer.settings.strategies.cooperative();
        if std::mem::take(&mut consumer.lost) {
            world.note(Note::PartitionsLost { consumer: consumer.name.clone() });
            consumer.must_join = consumer.wants_group();
        }
        if let Some(assignment) = consumer.inbox.take() {
            let revoked = self.revoke(id, &assignment, world);
            let consumer = &mut self.consumers[id];
            let added: Vec<_> = assignment.iter().copied().filter(|&p| consumer.claim(p).is_none()).collect();
            let (name, list) = (consumer.name.clone(), |partitions| world.cluster.list(partitions));
            if consumer.settings.protocol == Protocol::Share {
                world.note(Note::Sharing { consumer: name, partitions: list(&assignment) });
            } else if !added.is_empty() {
                world.note(Note::Assigned { consumer: name, partitions: list(&added) });
            }
            consumer.must_join |= classic && revoked;
            consumer.previous.clone_from(&assignment);
            self.set_claims(id, &assignment, world);
            if !classic {
                self.acknowledge_assignment(id, world);
            }
        }
        let consumer = &mut self.consumers[id];
        if consumer.joining || !std::mem::take(&mut consumer.must_join) || !consumer.wants_group() {
            return;
        }
        if !classic {
            return self.epoch_join(id, world);
        }
        let subscribed = |&partition: &PartitionId| consumer.topics.contains(&world.cluster.topic_of(partition).name);
        let keep: Vec<_> = consumer.partitions().into_iter().filter(|p| cooperative && subscribed(p)).collect();
        self.auto_commit(id, world);
        self.revoke(id, &keep, world);
        self.classic_join(id, world);
    }

    /// Takes up to `max.poll.records` from the consumer's partitions, starting with another one each time.
    #[inline]
    fn fetch(&mut self, id: ConsumerId, world: &mut World) -> i64 {
        let claims = self.consumers[id].claims.len();
        let (first, most) = (self.consumers[id].next_claim, self.consumers[id].settings.max_poll_records);
        let (mut fetched, mut moved) = (0, false);
        for turn in first..first + claims {
            let place = turn % claims;
            let claim = self.consumers[id].claims[place];
            if !world.cluster.is_readable(claim.partition) {
                continue;
            }
            let log = &world.cluster.partitions[claim.partition].log;
            let from = match claim.position {
                Some(position) if (log.start..=log.end).contains(&position) => position,
                position => match self.find_position(id, claim.partition, position, world) {
                    Some(position) => position,
                    None => return 0,
                },
            };
            let to = world.cluster.partitions[claim.partition].high_watermark.min(from + most - fetched).max(from);
            let consumer = &mut self.consumers[id];
            consumer.claims[place].position = Some(to);
            moved |= claim.position != Some(to);
            if to > from {
                consumer.work.push_back((claim.partition, from..to));
                fetched += to - from;
                if fetched == most {
                    consumer.next_claim = (place + 1) % claims;
                    break;
                }
            }
        }
        let consumer = &self.consumers[id];
        if moved && consumer.settings.auto_commit && consumer.due(ConsumerTimer::Commit).is_none() {
            self.arm(id, ConsumerTimer::Commit, consumer.commit_at.max(world.now), world);
        }
        fetched
    }

    /// The commit, or else `auto.offset.reset`. Gives `None` if the consumer throws instead.
    fn find_position(
        &mut self,
        id: ConsumerId,
        at: PartitionId,
        position: Option<i64>,
        world: &mut World,
    ) -> Option<i64> {
        let partition = &world.cluster.partitions[at];
        let (log, wanted) = (&partition.log, position.or(self.cursors[at].committed));
        let position = match (wanted, self.consumers[id].settings.reset) {
            (Some(offset), _) if (log.start..=log.end).contains(&offset) => offset,
            (_, OffsetReset::Earliest) => log.start,
            (_, OffsetReset::Latest) => partition.high_watermark,
            (_, OffsetReset::ByDuration { seconds }) => {
                log.offset_for(world.now.timestamp() - i64::from(seconds) * 1000)
            }
            (_, OffsetReset::None) => {
                let (topic, partition) = world.cluster.name_of(at);
                let exception = match wanted {
                    Some(_) => ConsumerError::OutOfRange { topic, partition },
                    None => ConsumerError::NoOffset { topic, partition },
                };
                self.throw(id, exception, world);
                return None;
            }
        };
        self.jump(id, at, position, world);
        Some(position)
    }

    /// Takes up the next record, or polls again when the batch is done.
    pub(super) fn work_on(&mut self, id: ConsumerId, world: &mut World) {
        let consumer = &self.consumers[id];
        let Some((partition, offsets)) = consumer.work.front().cloned() else { return self.poll(id, world) };
        let done_at = world.now + Time::ms(consumer.settings.processing_ms);
        self.deliver(id, partition, offsets.start..offsets.start + 1, world);
        self.arm(id, ConsumerTimer::Processed, done_at, world);
    }

    pub(super) fn finish_record(&mut self, id: ConsumerId, world: &mut World) {
        let work = &mut self.consumers[id].work;
        if let Some((partition, offsets)) = work.front_mut() {
            let (partition, offset) = (*partition, offsets.start);
            offsets.start += 1;
            work.pop_front_if(|(_, offsets)| offsets.is_empty());
            self.process(id, partition, offset..offset + 1, world);
            if self.consumers[id].work.is_empty() {
                self.settle_batch(id, world);
            }
        }
        self.work_on(id, world);
    }

    /// Stops in the middle of a batch, and seeks back to its first record that is not processed.
    pub(super) fn put_back(&mut self, id: ConsumerId, world: &mut World) {
        let consumer = &mut self.consumers[id];
        consumer.timers[ConsumerTimer::Processed as usize] = None;
        let work = std::mem::take(&mut consumer.work);
        if work.is_empty() || consumer.settings.protocol == Protocol::Share {
            return;
        }
        for (partition, offsets) in work {
            if let Some(claim) = consumer.claims.iter_mut().find(|claim| claim.partition == partition) {
                (claim.position, self.cursors[partition].next) = (Some(offsets.start), offsets.start);
            }
        }
        self.settle_batch(id, world);
    }

    /// Processes all the records in hand at once.
    #[inline]
    fn finish_batch(&mut self, id: ConsumerId, world: &mut World) {
        while let Some((partition, offsets)) = self.consumers[id].work.pop_front() {
            self.deliver(id, partition, offsets.clone(), world);
            self.process(id, partition, offsets, world);
        }
        self.settle_batch(id, world);
    }

    #[inline]
    fn settle_batch(&mut self, id: ConsumerId, world: &mut World) {
        if self.protocol() == Protocol::Share {
            self.acknowledge_records(id, world);
        } else if self.consumers[id].settings.commits(ManualCommit::AfterProcessing) {
            self.commit(id, true, world);
        }
    }

    pub(super) fn auto_commit(&mut self, id: ConsumerId, world: &mut World) {
        if self.consumers[id].settings.auto_commit && self.protocol() != Protocol::Share {
            self.commit(id, false, world);
        }
    }

    fn commit(&mut self, id: ConsumerId, manual: bool, world: &mut World) {
        let consumer = &mut self.consumers[id];
        let exception = if consumer.uses_assign() && !self.members.is_empty() {
            ConsumerError::CommitWithoutMembership
        } else if consumer.lost {
            ConsumerError::CommitFailed
        } else if consumer.joining && manual {
            ConsumerError::RebalanceInProgress
        } else {
            for claim in &consumer.claims {
                // Records still in hand are committed only on purpose.
                let in_hand = consumer.work.iter().find(|(partition, _)| *partition == claim.partition && !manual);
                let offset = in_hand.map(|(_, offsets)| offsets.start).or(claim.position);
                let committed = &mut self.cursors[claim.partition].committed;
                *committed = offset.or(*committed);
            }
            consumer.error = None;
            return;
        };
        if manual || consumer.uses_assign() {
            self.complain(id, exception, world);
        }
    }

    pub(in crate::sim) fn seek(
        &mut self,
        id: ConsumerId,
        topic: &str,
        number: u32,
        to: Offset,
        world: &mut World,
    ) -> Result<(), Refusal> {
        if self.protocol() == Protocol::Share {
            return Err(Refusal::ShareTopicsOnly);
        }
        let partition = world.cluster.partitions_of(topic).get(number as usize).copied();
        let claim = self.consumers[id].claims.iter_mut().find(|claim| Some(claim.partition) == partition);
        let claim = claim.ok_or(Refusal::NotAssigned { topic: topic.into(), partition: number })?;
        let (partition, position) = (claim.partition, world.offset(claim.partition, to));
        claim.position = Some(position);
        if position <= world.cluster.partitions[partition].log.end {
            self.jump(id, partition, position, world);
        }
        if self.consumers[id].settings.auto_commit {
            self.arm(id, ConsumerTimer::Commit, self.consumers[id].commit_at.max(world.now), world);
        }
        self.wake(id, world);
        Ok(())
    }

    /// `kafka-consumer-groups --reset-offsets`, which needs an empty group.
    pub(in crate::sim) fn reset_offsets(&mut self, to: Offset, world: &mut World) -> Result<(), Refusal> {
        if self.state != GroupState::Empty {
            return Err(Refusal::GroupActive { group: self.name.clone() });
        }
        self.cursors.resize_with(world.cluster.partitions.len(), Default::default);
        for id in self.partitions_of_interest(world) {
            let log = &world.cluster.partitions[id].log;
            let (offset, cursor) = (world.offset(id, to).clamp(log.start, log.end), &mut self.cursors[id]);
            (cursor.committed, cursor.next) = (Some(offset), offset);
            cursor.share = super::SharePartition::starting_at(offset);
        }
        world.note(Note::OffsetsReset { group: self.name.clone() });
        Ok(())
    }

    /// An election has cut the log short. Consumers learn of it from the leader epoch, and move back.
    pub(in crate::sim) fn handle_truncated(&mut self, id: PartitionId, world: &World) {
        let end = world.cluster.partitions[id].log.end;
        for consumer in &mut self.consumers {
            for claim in consumer.claims.iter_mut().filter(|claim| claim.partition == id) {
                claim.position = claim.position.map(|position| position.min(end));
            }
            consumer
                .work
                .iter_mut()
                .filter(|(p, _)| *p == id)
                .for_each(|(_, offsets)| offsets.end = offsets.end.min(end));
            consumer.work.retain(|(_, offsets)| !offsets.is_empty());
        }
        if let Some(cursor) = self.cursors.get_mut(id.index()) {
            cursor.truncate(end);
        }
    }
}

impl World {
    fn offset(&self, partition: PartitionId, offset: Offset) -> i64 {
        let partition = &self.cluster.partitions[partition];
        match offset {
            Offset::Earliest => partition.log.start,
            Offset::Latest => partition.high_watermark,
            Offset::Offset(offset) => offset.into(),
        }
    }
}
