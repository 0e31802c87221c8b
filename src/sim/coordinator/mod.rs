//! A group's coordinator, which lives on the broker that leads the group's log. It knows its members only from their
//! requests. Each protocol has a type: [`ClassicGroup`], [`ConsumerGroup`] for KIP-848, and [`ShareGroup`].

mod classic;
mod consumer;
mod share;
mod target;

pub use classic::{ClassicGroup, Phase};
pub use consumer::ConsumerGroup;
pub use share::ShareGroup;
pub use target::Epochs;
pub(super) use target::{Counts, run_assignor};

use super::agenda::{Alarm, Message};
use super::progress::Tally;
use super::protocol::{
    Answer, Call, Caller, Committer, GroupError, MemberId, Profile, Request, Response, Target, Topics,
};
use super::{BrokerId, GroupId, Note, PartitionId, Protocol, Time, World};
use crate::kafka::assignor::Assignor;
use crate::kafka::choices;
use std::collections::BTreeMap;
use std::rc::Rc;

/// `offsets.commit.timeout.ms`: how long an answer waits for the group's log to be replicated.
const WRITE_TIMEOUT: Time = Time::seconds(5);
/// The lab's `group.max.size`. Only members that linger after their process has gone can reach it.
const MOST_MEMBERS: usize = 1000;

choices! {
    GroupState {
        Empty = "Empty",
        PreparingRebalance = "PreparingRebalance",
        CompletingRebalance = "CompletingRebalance",
        Assigning = "Assigning",
        Reconciling = "Reconciling",
        Stable = "Stable",
    }
}

#[derive(Clone, Debug, Default)]
pub struct Coordinator {
    /// Where it runs. Without a broker nothing is answered, and no timer runs.
    pub broker: Option<BrokerId>,
    pub offsets: BTreeMap<PartitionId, i64>,
    pub roster: Roster,
    /// Answers that wait for the group's log, oldest first, with the time at which each gives up.
    held: Vec<(Time, Answer)>,
    alarm_at: Option<Time>,
    admissions: u32,
}

#[derive(Clone, Debug)]
pub enum Roster {
    Classic(ClassicGroup),
    Consumer(ConsumerGroup),
    Share(ShareGroup),
}

impl Default for Roster {
    fn default() -> Self {
        Self::Classic(ClassicGroup::default())
    }
}

/// What every protocol records of a member. A crash leaves the record without its process.
#[derive(Clone, Debug)]
pub struct Member {
    pub id: MemberId,
    /// The id as Kafka's tools print it.
    pub full_id: String,
    pub caller: Caller,
    pub profile: Rc<Profile>,
    pub topics: Topics,
    pub target: Target,
    /// What it has been given, and what it has been asked to give back.
    pub assigned: Vec<PartitionId>,
    pub revoking: Vec<PartitionId>,
    /// Its generation or member epoch.
    pub epoch: u32,
    /// When its session ends, or [`Time::NEVER`] while the coordinator owes it an answer.
    pub expires: Time,
}

impl Member {
    fn new(id: MemberId, full_id: String, caller: Caller, profile: Rc<Profile>) -> Self {
        let (topics, target, assigned, revoking) = Default::default();
        Self { id, full_id, caller, profile, topics, target, assigned, revoking, epoch: 0, expires: Time::NEVER }
    }

    pub fn holds(&self, partition: PartitionId) -> bool {
        self.assigned.binary_search(&partition).is_ok() || self.revoking.contains(&partition)
    }

    pub fn target_partitions(&self) -> Vec<PartitionId> {
        self.target.iter().map(|&(partition, _)| partition).collect()
    }
}

/// What a coordinator works with, besides its own state.
pub(super) struct Desk<'a> {
    pub group: GroupId,
    pub name: &'a str,
    pub world: &'a mut World,
    pub tally: &'a mut Tally,
    pub answers: Vec<Answer>,
}

impl Desk<'_> {
    fn reply(&mut self, to: Caller, response: Response) {
        self.answers.push(Answer { to, response });
    }

    fn count_rebalance(&mut self) {
        self.tally.rebalances += u32::from(self.world.now >= Time::ZERO);
    }

    fn note_return(&mut self, member: &Member) {
        self.tally.returns += 1;
        self.world.note(Note::Returned { consumer: member.profile.client_id.clone() });
    }

    fn note_expiry(&mut self, member: &Member) {
        self.world.note(Note::SessionExpired { group: self.name.into(), consumer: member.profile.client_id.clone() });
    }
}

impl Coordinator {
    pub(super) fn new(protocol: Protocol) -> Self {
        let roster = match protocol {
            Protocol::Classic => Roster::default(),
            Protocol::Consumer => Roster::Consumer(ConsumerGroup::default()),
            Protocol::Share => Roster::Share(ShareGroup::default()),
        };
        Self { roster, ..Self::default() }
    }

    pub fn members(&self) -> Box<dyn Iterator<Item = &Member> + '_> {
        match &self.roster {
            Roster::Classic(group) => Box::new(group.members()),
            Roster::Consumer(group) => Box::new(group.members()),
            Roster::Share(group) => Box::new(group.members.iter()),
        }
    }

    pub fn member(&self, id: MemberId) -> Option<&Member> {
        self.members().find(|member| member.id == id)
    }

    pub fn state(&self) -> GroupState {
        match &self.roster {
            Roster::Classic(group) => group.state(),
            Roster::Consumer(group) => group.state(),
            Roster::Share(group) if group.members.is_empty() => GroupState::Empty,
            Roster::Share(_) => GroupState::Stable,
        }
    }

    /// The generation or, outside the classic protocol, the group epoch.
    pub fn epoch(&self) -> u32 {
        match &self.roster {
            Roster::Classic(group) => group.generation,
            Roster::Consumer(ConsumerGroup { epochs, .. }) | Roster::Share(ShareGroup { epochs, .. }) => epochs.group,
        }
    }

    /// Kafka knows no group that nobody has joined or committed for.
    pub fn has_been_used(&self) -> bool {
        let first_epoch = u32::from(!matches!(self.roster, Roster::Classic(_)));
        !self.offsets.is_empty() || self.state() != GroupState::Empty || self.epoch() > first_epoch
    }

    pub fn assignor(&self) -> Option<Assignor> {
        match &self.roster {
            Roster::Classic(group) => group.assignor,
            Roster::Consumer(ConsumerGroup { epochs, .. }) | Roster::Share(ShareGroup { epochs, .. }) => {
                epochs.assignor
            }
        }
    }

    /// The members whose answer a rebalance is waiting for.
    pub fn awaited(&self) -> impl Iterator<Item = &Member> {
        let is_unsettled = self.state() != GroupState::Stable;
        self.members().take_while(move |_| is_unsettled).filter(|member| match &self.roster {
            Roster::Classic(group) => group.awaits(member),
            Roster::Consumer(group) => member.epoch < group.epochs.group || !member.revoking.is_empty(),
            Roster::Share(_) => false,
        })
    }

    /// Whether the member's next heartbeat would bring it a change.
    pub(super) fn has_news_for(&self, member: &Member, world: &World) -> bool {
        match &self.roster {
            Roster::Classic(group) => group.awaits(member),
            Roster::Consumer(group) => group.has_news_for(member, world),
            Roster::Share(group) => group.has_news_for(member, world),
        }
    }

    pub(super) fn handle(&mut self, Call { from, to, request }: Call, desk: &mut Desk) {
        if let Request::FindCoordinator = request {
            desk.world.cluster.ensure_group_logs();
            self.relocate(desk);
            desk.reply(from, Response::FindCoordinator(self.broker));
        } else if to == self.broker {
            self.convert_for(&request);
            self.serve(from, request, desk);
        } else {
            desk.reply(from, Response::NotCoordinator);
        }
        self.finish(desk);
    }

    /// An empty consumer group takes the protocol of whoever joins, and keeps its offsets.
    fn convert_for(&mut self, request: &Request) {
        let converted = match (&self.roster, request) {
            (Roster::Consumer(_), Request::JoinGroup(_)) => Protocol::Classic,
            (Roster::Classic(_), Request::ConsumerGroupHeartbeat(_)) => Protocol::Consumer,
            _ => return,
        };
        // Kafka could keep the old members beside the new, which the lab does not model.
        self.roster = Self::new(converted).roster;
    }

    fn serve(&mut self, from: Caller, request: Request, desk: &mut Desk) {
        match (&mut self.roster, request) {
            (Roster::Classic(group), Request::JoinGroup(join)) => {
                self.admissions += u32::from(join.member.is_none());
                group.join(from, join, MemberId::granted(desk.world.seed, desk.group, self.admissions), desk);
            }
            (Roster::Classic(group), Request::SyncGroup { member, generation, shares }) => {
                group.sync(from, member, generation, shares, desk);
            }
            (Roster::Classic(group), Request::Heartbeat { member, generation }) => {
                let result = group.heartbeat(from, member, generation, desk.world.now);
                desk.reply(from, Response::Heartbeat(result));
            }
            (Roster::Classic(group), Request::LeaveGroup { member }) => group.leave(from, member),
            (Roster::Consumer(group), Request::ConsumerGroupHeartbeat(heartbeat)) => {
                if let Some(result) = group.heartbeat(from, heartbeat, desk) {
                    desk.reply(from, Response::ConsumerGroupHeartbeat(result));
                }
            }
            (Roster::Share(group), Request::ShareGroupHeartbeat(heartbeat)) => {
                if let Some(result) = group.heartbeat(from, heartbeat, desk) {
                    desk.reply(from, Response::ShareGroupHeartbeat(result));
                }
            }
            (_, Request::OffsetCommit { committer, purpose, offsets }) => {
                let result = self.commit(committer, offsets, desk.world);
                desk.reply(from, Response::OffsetCommit(purpose, result));
            }
            (_, Request::OffsetFetch { partitions }) => {
                let offsets =
                    partitions.into_iter().map(|partition| (partition, self.offsets.get(&partition).copied()));
                desk.reply(from, Response::OffsetFetch(offsets.collect()));
            }
            // From a process of another protocol, which has closed.
            _ => {}
        }
    }

    fn commit(&mut self, by: Committer, offsets: Vec<(PartitionId, i64)>, world: &World) -> Result<(), GroupError> {
        let is_empty = self.state() == GroupState::Empty;
        match (by, &mut self.roster) {
            (Committer::Member { id, epoch }, Roster::Classic(group)) => group.check_commit(id, epoch, world.now)?,
            (Committer::Member { id, .. }, _) => _ = self.member(id).ok_or(GroupError::UnknownMemberId)?,
            (Committer::Outsider, _) if !is_empty => return Err(GroupError::UnknownMemberId),
            (Committer::Outsider, _) => {}
        }
        let exists = |&(partition, _): &(PartitionId, i64)| world.cluster.exists(partition);
        self.offsets.extend(offsets.iter().copied().filter(exists));
        if offsets.iter().all(exists) { Ok(()) } else { Err(GroupError::UnknownTopicOrPartition) }
    }

    /// What an operator does with `removeMembersFromConsumerGroup`.
    pub(super) fn remove_members(&mut self, desk: &mut Desk) {
        match &mut self.roster {
            Roster::Classic(group) => group.remove_all(desk),
            Roster::Consumer(group) => group.remove_all(),
            Roster::Share(_) => {}
        }
        self.finish(desk);
    }

    pub(super) fn handle_brokers_changed(&mut self, desk: &mut Desk) {
        self.relocate(desk);
        self.finish(desk);
    }

    /// Follows the leader of the group's log. The new broker loads the group, and gives every member a fresh session.
    fn relocate(&mut self, desk: &mut Desk) {
        let cluster = &desk.world.cluster;
        let broker = cluster.coordinator_of(desk.name).filter(|&broker| cluster.brokers[broker].is_up());
        if std::mem::replace(&mut self.broker, broker) == broker {
            return;
        }
        self.held.drain(..).for_each(|(_, answer)| desk.reply(answer.to, Response::NotCoordinator));
        if let Roster::Classic(group) = &mut self.roster {
            group.turn_away_waiting(desk);
        }
        let Some(broker) = broker else {
            return desk.world.note(Note::CoordinatorLost { group: desk.name.into() });
        };
        desk.world.note(Note::Coordinating { group: desk.name.into(), broker: broker.0 });
        match &mut self.roster {
            Roster::Classic(group) => group.load(desk),
            Roster::Consumer(group) => group.load(desk.world),
            Roster::Share(group) => group.load(desk.world),
        }
    }

    pub(super) fn handle_deadline(&mut self, desk: &mut Desk) {
        if self.alarm_at.take_if(|at| *at == desk.world.now).is_some() && self.broker.is_some() {
            match &mut self.roster {
                Roster::Classic(group) => group.expire(desk),
                Roster::Consumer(group) => group.expire(desk),
                Roster::Share(group) => group.expire(desk),
            }
            self.finish(desk);
        }
    }

    /// Sends the answers that need not wait, and sets the alarm.
    fn finish(&mut self, desk: &mut Desk) {
        if let Roster::Classic(group) = &mut self.roster {
            group.remove_leavers(desk);
        }
        let (now, world) = (desk.world.now, &mut *desk.world);
        let replicates = self.broker.is_none() || world.cluster.can_replicate_for(desk.name);
        let released = if replicates { self.held.len() } else { self.held.partition_point(|&(until, _)| until <= now) };
        for (_, Answer { to, response }) in self.held.drain(..released) {
            let response = if replicates { response } else { Response::NotCoordinator };
            world.send(Message::Response(desk.group, Box::new(Answer { to, response })));
        }
        for answer in desk.answers.drain(..) {
            if replicates || !follows_a_write(&answer.response) {
                world.send(Message::Response(desk.group, Box::new(answer)));
            } else {
                self.held.push((now + WRITE_TIMEOUT, answer));
            }
        }
        let deadline = match &self.roster {
            Roster::Classic(group) => group.next_deadline(),
            Roster::Consumer(group) => group.next_deadline(),
            Roster::Share(group) => group.members.iter().map(|member| member.expires).min(),
        };
        let next = deadline.into_iter().chain(self.held.first().map(|&(until, _)| until)).min();
        if let Some(next) = next.filter(|&next| self.broker.is_some() && next < self.alarm_at.unwrap_or(Time::NEVER)) {
            self.alarm_at = Some(next.max(now));
            world.agenda.at(next.max(now), Alarm::Coordinator(desk.group));
        }
    }
}

fn follows_a_write(response: &Response) -> bool {
    matches!(
        response,
        Response::SyncGroup(Ok(_))
            | Response::OffsetCommit(_, Ok(()))
            | Response::ConsumerGroupHeartbeat(Ok(_))
            | Response::ShareGroupHeartbeat(Ok(_))
    )
}
