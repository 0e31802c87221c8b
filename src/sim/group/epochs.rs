//! The coordinator of KIP-848 and of share groups: the broker computes a target, and each member moves toward it
//! through its own heartbeats.

use super::{ConsumerError, Group, GroupState, Member};
use crate::kafka::assignor::Assignor;
use crate::sim::agenda::{ConsumerTimer, LATENCY};
use crate::sim::{ConsumerId, Note, PartitionId, Protocol, RemoteAssignor, Subscription, Time, World};

/// `group.consumer.assignment.interval.ms`.
const ASSIGNMENT_INTERVAL: Time = Time::seconds(1);
const PATTERN_INTERVAL: Time = Time::seconds(10);

impl Group {
    pub(super) fn epoch_join(&mut self, id: ConsumerId, world: &mut World) {
        if self.place_of(id).is_none() {
            let old_place = self.static_place(id);
            if old_place.is_some_and(|place| !self.members[place].away) {
                return self.throw(id, ConsumerError::UnreleasedInstance, world);
            }
            self.admit(id, old_place, world);
            match old_place {
                Some(_) => self.note_return(id, world),
                None => self.raise_epoch(),
            }
        }
        self.epoch_heartbeat(id, world);
    }

    pub(super) fn raise_epoch(&mut self) {
        self.epoch = self.epoch.max(1) + 1;
        self.update_state();
    }

    /// Tells the coordinator at once that an assignment has been applied.
    pub(super) fn acknowledge_assignment(&mut self, id: ConsumerId, world: &mut World) {
        self.arm(id, ConsumerTimer::Heartbeat, world.now + LATENCY, world);
    }

    pub(super) fn epoch_heartbeat(&mut self, id: ConsumerId, world: &mut World) {
        let Some(place) = self.place_of(id) else { return };
        let (now, settings) = (world.now, &world.cluster.settings);
        let (next, expires) = (now + Time::ms(settings.heartbeat_ms), now + Time::ms(settings.session_ms));
        self.members[place].expires = expires;
        self.evaluate_pattern(id, now);
        let changed = self.members[place].topics != self.consumers[id].topics;
        self.members[place].topics.clone_from(&self.consumers[id].topics);
        let recount = changed || self.epoch != self.target_epoch || std::mem::take(&mut self.topics_changed);
        let counts = if recount { self.counts_as_of(Time::NEVER, world) } else { self.counts.clone() };
        if (changed || counts != self.counts) && (self.members[place].epoch > 0 || self.epoch == self.target_epoch) {
            self.raise_epoch();
        }
        self.counts = counts;
        if self.target_epoch < self.epoch && self.target_at.is_none_or(|at| now >= at + ASSIGNMENT_INTERVAL) {
            self.compute_target(world);
        }
        self.reconcile(place, world);
        self.update_state();
        self.arm(id, ConsumerTimer::Heartbeat, next, world);
        self.check_by(self.members[place].deadline(), world);
    }

    /// The broker looks for new topics that match only if it has not done so for ten seconds.
    fn evaluate_pattern(&mut self, id: ConsumerId, now: Time) {
        let by_broker = |subscription: &Option<_>| matches!(subscription, Some(Subscription::Re2j(_)));
        let consumer = &self.consumers[id];
        let stale = by_broker(&consumer.subscription) && consumer.topics != consumer.matching;
        if stale && self.patterns_at.is_none_or(|at| now > at + PATTERN_INTERVAL) {
            self.patterns_at = Some(now);
            self.consumers
                .iter_mut()
                .filter(|c| by_broker(&c.subscription))
                .for_each(|c| c.topics = c.matching.clone());
        }
    }

    fn compute_target(&mut self, world: &mut World) {
        let votes = |wanted| self.members.iter().filter(|member| member.settings.remote_assignor == wanted).count();
        let assignor = match self.protocol() {
            Protocol::Share => Assignor::Share,
            _ if votes(RemoteAssignor::Range) > votes(RemoteAssignor::Uniform) => Assignor::ServerRange,
            _ => Assignor::Uniform,
        };
        self.run_assignor(assignor, &Member::target_partitions, world);
        (self.target_epoch, self.target_at) = (self.epoch, Some(world.now));
        self.tally.rebalances += u32::from(world.now >= Time::ZERO);
        world.note(Note::Target { group: self.name.clone(), epoch: self.epoch, assignor });
    }

    fn reconcile(&mut self, place: usize, world: &mut World) {
        let member = &self.members[place];
        let (id, target) = (member.consumer, member.target_partitions());
        let consumer = &self.consumers[id];
        if member.revoking.iter().any(|&partition| consumer.claim(partition).is_some()) {
            return;
        }
        let shared = self.protocol() == Protocol::Share;
        let (kept, revoking): (Vec<_>, Vec<_>) = member.assigned.iter().partition(|&p| target.contains(p));
        let (assigned, revoking, epoch) = if shared || revoking.is_empty() {
            let others = || self.members.iter().filter(|other| other.token != member.token);
            let held = |p: &PartitionId| others().any(|other| other.assigned.contains(p) || other.revoking.contains(p));
            let free = target.into_iter().filter(|p| shared || kept.contains(p) || !held(p));
            (free.collect(), Vec::new(), self.target_epoch)
        } else {
            (kept, revoking, member.epoch)
        };
        if assigned != consumer.partitions() || consumer.inbox.is_some() || !revoking.is_empty() {
            self.consumers[id].inbox = Some(assigned.clone());
            self.wake(id, world);
        }
        let member = &mut self.members[place];
        member.revoke_by = world.now + Time::ms(member.settings.max_poll_interval_ms);
        (member.assigned, member.revoking, member.epoch) = (assigned, revoking, epoch);
    }

    pub(super) fn is_reconciled(&self, member: &Member) -> bool {
        member.epoch == self.epoch && member.revoking.is_empty() && member.assigned.len() == member.target.len()
    }

    pub(super) fn update_state(&mut self) {
        self.state = if self.members.is_empty() {
            GroupState::Empty
        } else if self.protocol() == Protocol::Share || self.members.iter().all(|member| self.is_reconciled(member)) {
            GroupState::Stable
        } else if self.target_epoch < self.epoch {
            GroupState::Assigning
        } else {
            GroupState::Reconciling
        };
    }
}

impl Member {
    fn target_partitions(&self) -> Vec<PartitionId> {
        self.target.iter().map(|&(partition, _)| partition).collect()
    }
}
