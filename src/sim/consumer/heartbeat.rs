//! A member's side of KIP-848 and of share groups. A background thread sends the heartbeats, whose answers carry the
//! assignment. A share consumer takes that at once. Any other needs a `poll()` to commit, one to revoke and one to assign.

use super::ConsumerError;
use super::client::Client;
use crate::sim::agenda::ConsumerTimer;
use crate::sim::chronicle::Activity;
use crate::sim::protocol::{
    Committer, GroupError, GroupHeartbeat, Intent, Interest, MemberId, Purpose, Request, Standing,
};
use crate::sim::{Note, PartitionId, Protocol, Subscription, Time};
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct HeartbeatMember {
    id: MemberId,
    state: State,
    step: Step,
    /// The latest assignment that it has heard of, and the last that it has applied in full.
    target: Option<Rc<[PartitionId]>>,
    applied: Option<Rc<[PartitionId]>>,
    interval: Time,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Outside,
    Joining,
    Member { epoch: u32 },
}

/// How far it has come in applying an assignment.
#[derive(Clone, Debug, Default)]
enum Step {
    #[default]
    None,
    Committing(Rc<[PartitionId]>),
    Revoking(Rc<[PartitionId]>),
    Assigning(Rc<[PartitionId]>),
}

impl HeartbeatMember {
    pub fn new(id: MemberId) -> Self {
        Self { id, state: State::Outside, step: Step::None, target: None, applied: None, interval: Time::ZERO }
    }

    pub fn last_told(&self) -> &[PartitionId] {
        self.target.as_deref().unwrap_or_default()
    }

    #[inline]
    pub fn activity(&self, is_working: bool) -> Activity {
        match self.state {
            State::Outside | State::Joining => Activity::Waiting,
            State::Member { .. } if is_working && self.target != self.applied => Activity::Busy,
            State::Member { .. } => Activity::Settled,
        }
    }

    pub fn committer(&self) -> Committer {
        if let State::Member { epoch } = self.state {
            Committer::Member { id: self.id, epoch }
        } else {
            Committer::Outsider
        }
    }

    #[inline]
    pub fn poll(&mut self, client: &mut Client) {
        // Even an expelled member tries, and succeeds if the group is empty.
        client.auto_commit_if_due(self.committer());
        if self.state == State::Outside {
            Self::drop_partitions(client);
            self.state = State::Joining;
            self.heartbeat(client);
        }
        self.step = match std::mem::take(&mut self.step) {
            Step::None => match &self.target {
                Some(target) if self.target != self.applied => self.begin(target.clone(), client),
                _ => Step::None,
            },
            Step::Committing(target) => Step::Committing(target),
            Step::Revoking(target) => {
                client.revoke_all_but(&target);
                client.wake();
                Step::Assigning(target)
            }
            Step::Assigning(target) => {
                client.assign(&target);
                self.acknowledge(target, client);
                Step::None
            }
        };
    }

    fn drop_partitions(client: &mut Client) {
        if client.settings.protocol == Protocol::Share {
            client.set_claims(&[]);
        }
        client.lose_partitions();
    }

    fn begin(&self, target: Rc<[PartitionId]>, client: &mut Client) -> Step {
        if !client.has_coordinator() {
            return Step::None;
        }
        client.pause_all_but(&target);
        if client.settings.auto_commits() && client.has_positions() {
            client.commit(self.committer(), Purpose::BeforeRebalance);
            return Step::Committing(target);
        }
        client.wake();
        Self::after_commit(target, client)
    }

    fn after_commit(target: Rc<[PartitionId]>, client: &Client) -> Step {
        let keeps_all = client.process.claims.iter().all(|claim| target.binary_search(&claim.partition).is_ok());
        if keeps_all { Step::Assigning(target) } else { Step::Revoking(target) }
    }

    pub fn handle_commit(&mut self, client: &Client) {
        if let Step::Committing(target) = &self.step {
            self.step = Self::after_commit(target.clone(), client);
        }
    }

    /// Tells the coordinator at once.
    fn acknowledge(&mut self, assignment: Rc<[PartitionId]>, client: &mut Client) {
        self.applied = Some(assignment);
        self.heartbeat(client);
    }

    /// The background thread looks at `max.poll.interval.ms` only when it wakes for a heartbeat.
    pub fn heartbeat(&mut self, client: &mut Client) {
        let overdue = client.world.now - client.process.polled_at >= Time::ms(client.settings.poll_limit_ms());
        match self.state {
            State::Outside => {}
            State::Joining => self.send(Intent::Join, client),
            State::Member { .. } if overdue && client.process.is_occupied() => {
                client.note_eviction();
                self.send_leave(client);
            }
            State::Member { .. } => {
                self.send(Intent::Stay, client);
                client.arm(ConsumerTimer::Heartbeat, self.interval);
            }
        }
    }

    fn send(&self, intent: Intent, client: &mut Client) {
        let interest = match client.subscription {
            Some(Subscription::Re2j(pattern)) => Interest::Regex(pattern.as_str().into()),
            _ => Interest::Topics(client.process.topics.clone()),
        };
        let owned = self.applied.clone().unwrap_or_default();
        let heartbeat = GroupHeartbeat { member: self.id, intent, profile: client.profile(), interest, owned };
        client.send(match client.settings.protocol {
            Protocol::Share => Request::ShareGroupHeartbeat(heartbeat),
            _ => Request::ConsumerGroupHeartbeat(heartbeat),
        });
    }

    pub fn handle_answer(
        &mut self,
        result: Result<Standing, GroupError>,
        client: &mut Client,
    ) -> Result<(), ConsumerError> {
        match result {
            _ if self.state == State::Outside => {}
            Ok(standing) => self.adopt(standing, client),
            Err(GroupError::UnreleasedInstanceId) => return Err(ConsumerError::UnreleasedInstance),
            Err(GroupError::GroupMaxSizeReached) => return Err(ConsumerError::GroupFull),
            Err(_) => self.reset(client),
        }
        Ok(())
    }

    fn adopt(&mut self, Standing { epoch, assignment, heartbeat_interval }: Standing, client: &mut Client) {
        (self.state, self.interval) = (State::Member { epoch }, heartbeat_interval);
        client.arm(ConsumerTimer::Heartbeat, heartbeat_interval);
        if self.target.as_deref() == Some(&assignment) {
            return;
        }
        let target: Rc<[PartitionId]> = assignment.into();
        self.target = Some(target.clone());
        if client.settings.protocol == Protocol::Share {
            if client.process.partitions() != *target {
                client.world.note(Note::Sharing {
                    consumer: client.name.into(),
                    partitions: client.world.cluster.list(&target),
                });
            }
            client.set_claims(&target);
            self.acknowledge(target, client);
        }
    }

    pub fn handle_disconnection(&mut self) {
        if let Step::Committing(_) = self.step {
            self.step = Step::None;
        }
    }

    fn reset(&mut self, client: &mut Client) {
        *self = Self::new(self.id);
        client.expel();
    }

    /// As `close()` and `unsubscribe()` do.
    pub fn leave(&mut self, client: &mut Client) {
        if matches!(self.state, State::Member { .. }) && client.settings.protocol != Protocol::Share {
            client.revoke_all_but(&[]);
        }
        self.send_leave(client);
        Self::drop_partitions(client);
    }

    fn send_leave(&mut self, client: &mut Client) {
        if self.state != State::Outside {
            self.send(if client.settings.instance().is_some() { Intent::StepOut } else { Intent::Leave }, client);
        }
        self.reset(client);
    }
}
