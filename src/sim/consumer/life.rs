//! What can be done to a consumer: starting and ending its process, and changing what it reads.

use super::client::{Position, Process};
use super::{ClassicMember, Consumer, ConsumerError, HeartbeatMember, Life, Membership, Surroundings};
use crate::sim::agenda::ConsumerTimer;
use crate::sim::broker::SpanState;
use crate::sim::protocol::{MemberId, Purpose, Topics};
use crate::sim::{Action, ConsumerSettings, Note, Offset, PartitionId, Protocol, Refusal, Subscription, Time};
use std::collections::BTreeSet;
use std::mem::discriminant;
use std::rc::Rc;

/// How long a restarted process is down.
const RESTART: Time = Time::seconds(2);

impl Consumer {
    pub(in crate::sim) fn act(&mut self, action: Action, around: &mut Surroundings) -> Result<(), Refusal> {
        let consumer = self.name.clone();
        match action {
            Action::Crash | Action::Stall | Action::Close if !self.is_alive() => {
                return Err(Refusal::NotRunning { consumer });
            }
            Action::Start => self.start(around),
            Action::Close => self.close(around),
            Action::Remove => {
                self.close(around);
                (self.life, self.subscription, self.matching) = (Life::Removed, None, Topics::default());
            }
            Action::Restart => {
                self.close(around);
                self.client(around).arm(ConsumerTimer::Start, RESTART);
            }
            Action::Crash => {
                around.world.note(Note::Crashed { consumer });
                self.end(Life::Crashed, around);
            }
            Action::Stall => self.stall(around),
        }
        Ok(())
    }

    fn stall(&mut self, around: &mut Surroundings) {
        around.world.note(Note::Stalled { consumer: self.name.clone() });
        if !self.process.is_occupied() {
            self.process.polled_at = around.world.now;
        }
        (self.life, self.process.stalled) = (Life::Stalled, true);
        self.watch_poll_interval(around);
        let mut client = self.client(around);
        client.disarm(ConsumerTimer::Processed);
        client.show_reading();
    }

    /// Starts a process, or lets a stalled one go on.
    pub(in crate::sim) fn start(&mut self, around: &mut Surroundings) {
        let life = std::mem::replace(&mut self.life, Life::Running);
        if life == Life::Running {
            return;
        }
        around.world.note(Note::Started { consumer: self.name.clone() });
        if life == Life::Stalled {
            self.process.stalled = false;
            let mut client = self.client(around);
            client.show_reading();
            client.plan_renewal();
            return self.carry_on(around);
        }
        (self.error, self.starts) = (None, self.starts + 1);
        self.membership = match self.settings.protocol {
            Protocol::Classic => Membership::Classic(ClassicMember::default()),
            Protocol::Consumer | Protocol::Share => {
                let id = MemberId::chosen(around.world.seed, around.group, self.id, self.starts);
                Membership::Heartbeat(HeartbeatMember::new(id))
            }
        };
        let mut client = self.client(around);
        client.disarm(ConsumerTimer::Start);
        client.restart_commit_timer();
        client.find_coordinator();
        self.apply_subscription(around);
    }

    /// `close()`, from an application that shuts down gracefully. Unlike `unsubscribe()`, it auto-commits.
    pub(in crate::sim) fn close(&mut self, around: &mut Surroundings) {
        if self.is_alive() {
            around.world.note(Note::Closed { consumer: self.name.clone() });
            self.put_back(around);
            self.close_client(around);
        }
        self.end(Life::Closed, around);
    }

    /// `close()` returns only when the coordinator has heard, so nothing that follows can overtake it.
    fn close_client(&mut self, around: &mut Surroundings) {
        self.process.connection += 1;
        let may_commit = match &self.membership {
            Membership::Classic(member) => self.uses_assign() || member.check_commit().is_ok(),
            _ => true,
        };
        if may_commit && self.settings.auto_commits() {
            let committer = self.committer();
            self.client(around).commit(committer, Purpose::Automatic);
        }
        self.leave(around);
        around.world.agenda.hurry(around.group, around.world.now);
    }

    fn leave(&mut self, around: &mut Surroundings) {
        let wants_group = self.wants_group();
        let (membership, mut client) = self.split(around);
        match membership {
            Membership::Classic(member) if wants_group => member.leave(&mut client),
            Membership::Heartbeat(member) if wants_group => member.leave(&mut client),
            _ => client.set_claims(&[]),
        }
        client.unlock(SpanState::Available);
    }

    /// The process ends. Its connections close, and with them the broker frees its share locks.
    pub(in crate::sim) fn end(&mut self, life: Life, around: &mut Surroundings) {
        let mut client = self.client(around);
        client.set_claims(&[]);
        client.unlock(SpanState::Available);
        self.process = Process { connection: self.process.connection + 1, ..Process::default() };
        (self.life, self.membership) = (life, Membership::None);
    }

    /// `poll()` throws, and the application closes the consumer and ends.
    pub(super) fn throw(&mut self, exception: ConsumerError, around: &mut Surroundings) {
        self.complain(exception, around);
        self.put_back(around);
        self.close_client(around);
        self.end(Life::Failed, around);
    }

    pub(in crate::sim) fn adopt(&mut self, settings: ConsumerSettings, matching: Topics, around: &mut Surroundings) {
        (self.settings, self.matching) = (settings, matching);
        // Slower processing may make the batch in hand overrun.
        if !self.process.work.is_empty() {
            self.watch_poll_interval(around);
            self.client(around).plan_renewal();
        }
    }

    pub(in crate::sim) fn subscribe(
        &mut self,
        wanted: Option<&Subscription>,
        around: &mut Surroundings,
    ) -> Result<(), Refusal> {
        let wanted = wanted.filter(|subscription| !subscription.is_empty());
        let matching = around.world.resolve(wanted, &self.settings)?;
        let (alive, current) = (self.is_alive(), self.subscription.as_deref());
        if wanted == current {
            return Ok(());
        }
        if alive && wanted.zip(current).is_some_and(|(a, b)| discriminant(a) != discriminant(b)) {
            return Err(Refusal::MixedSubscription);
        }
        if alive && wanted.is_none() {
            self.put_back(around);
            self.leave(around);
        }
        around.world.track_pattern(wanted);
        (self.subscription, self.matching) = (wanted.cloned().map(Rc::new), matching);
        if alive {
            self.apply_subscription(around);
        }
        Ok(())
    }

    /// `assign()` takes effect at once; `subscribe()` only in `poll()`, though dropped topics are no longer fetched.
    fn apply_subscription(&mut self, around: &mut Surroundings) {
        self.refresh_metadata(around);
        let mut client = self.client(around);
        match client.subscription {
            Some(Subscription::Assign(wanted)) => {
                let cluster = &client.world.cluster;
                let existing = wanted.iter().flat_map(|(topic, numbers)| {
                    let partitions = cluster.partitions_of(topic);
                    numbers.range(..partitions.len() as u32).map(|&number| partitions[number as usize])
                });
                let partitions = BTreeSet::from_iter(existing);
                client.set_claims(&Vec::from_iter(partitions));
            }
            Some(Subscription::Topics(_)) => client.review_claims(),
            _ => {}
        }
        client.wake();
    }

    /// After a topic was created, grown or deleted. A client keeps asking about a topic or partition that it has
    /// named and cannot find, so it notices those at once; the rest wait for its metadata to age.
    pub(in crate::sim) fn handle_topic_changed(&mut self, topic: &str, grown: bool, around: &mut Surroundings) {
        if self.subscription.as_deref().is_some_and(|subscription| subscription.pattern().is_some()) {
            self.matching = around.world.resolve(self.subscription.as_deref(), &self.settings).unwrap_or_default();
        }
        let watches = matches!(&self.membership, Membership::Classic(member) if member.watches(topic));
        if watches || self.topics().iter().any(|name| name == topic) {
            if self.uses_assign() {
                self.apply_subscription(around);
            } else if !grown {
                self.refresh_metadata(around);
                self.client(around).wake();
            }
        }
    }

    pub(in crate::sim) fn seek(
        &mut self,
        topic: &str,
        number: u32,
        to: Offset,
        around: &mut Surroundings,
    ) -> Result<(), Refusal> {
        if self.settings.protocol == Protocol::Share {
            return Err(Refusal::ShareTopicsOnly);
        }
        let cluster = &around.world.cluster;
        let partition: Option<PartitionId> = cluster.partitions_of(topic).get(number as usize).copied();
        let claim = partition.and_then(|partition| self.process.claim_mut(partition));
        let claim = claim.ok_or(Refusal::NotAssigned { topic: topic.into(), partition: number })?;
        let (partition, position) = (claim.partition, cluster.partitions[claim.partition].offset(to));
        claim.position = Position::At(position);
        if position <= cluster.partitions[partition].log.end {
            around.progress.jump(&self.name, partition, position, around.world);
        }
        self.client(around).wake();
        Ok(())
    }
}
