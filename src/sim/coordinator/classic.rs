//! The classic protocol's coordinator. It gathers every member's JoinGroup, lets one of them assign, and passes the
//! result on through SyncGroup.

use super::{Desk, GroupState, MOST_MEMBERS, Member};
use crate::kafka::assignor::{Assignor, Reason};
use crate::sim::protocol::{Caller, Candidate, GroupError, Join, Joined, MemberId, Profile, Response, Target};
use crate::sim::{Note, PartitionId, Strategies, Time};
use std::collections::VecDeque;

#[derive(Clone, Debug, Default)]
pub struct ClassicGroup {
    pub generation: u32,
    pub assignor: Option<Assignor>,
    pub phase: Phase,
    /// The leader first, then in order of joining.
    seats: Vec<Seat>,
    /// Static members whose instance id a newer process has taken.
    replaced: VecDeque<MemberId>,
    /// Ids that have been handed out and not yet used.
    offered: VecDeque<MemberId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Phase {
    #[default]
    Empty,
    /// An empty group waits for more consumers, and again while they keep arriving.
    InitialDelay {
        until: Time,
        newcomers: bool,
        give_up: Time,
    },
    AwaitingJoins {
        give_up: Time,
    },
    AwaitingAssignment {
        give_up: Time,
    },
    Stable,
}

#[derive(Clone, Debug)]
struct Seat {
    member: Member,
    waiting: Waiting,
    /// Its LeaveGroup is behind the unanswered request, since a broker serves a connection in order.
    leaving: bool,
}

/// The request of a member that has not been answered yet.
#[derive(Clone, Debug, PartialEq)]
enum Waiting {
    Nothing,
    Join { owned: Vec<PartitionId> },
    Sync,
}

impl Seat {
    fn has_joined(&self) -> bool {
        matches!(self.waiting, Waiting::Join { .. })
    }

    fn wait_for(&mut self, waiting: Waiting, from: Caller) {
        (self.waiting, self.member.caller, self.member.expires) = (waiting, from, Time::NEVER);
    }

    fn renew_session(&mut self, now: Time) {
        if self.waiting == Waiting::Nothing {
            self.member.expires = now + self.member.profile.session_timeout;
        }
    }

    fn answer(&mut self, response: Response, desk: &mut Desk) {
        self.waiting = Waiting::Nothing;
        self.renew_session(desk.world.now);
        desk.reply(self.member.caller, response);
    }

    fn refuse_waiting(&mut self, error: GroupError, desk: &mut Desk) {
        match self.waiting {
            Waiting::Nothing => {}
            Waiting::Join { .. } => self.answer(Response::JoinGroup(Err(error)), desk),
            Waiting::Sync => self.answer(Response::SyncGroup(Err(error)), desk),
        }
    }

    fn candidate(&self) -> Candidate {
        let Member { id, full_id, profile, topics, .. } = &self.member;
        let owned = if let Waiting::Join { owned } = &self.waiting { owned.clone() } else { Vec::new() };
        let instance_id = profile.instance_id.clone();
        Candidate { id: *id, sort_key: full_id.clone(), instance_id, topics: topics.clone(), owned }
    }
}

fn remember(ids: &mut VecDeque<MemberId>, id: MemberId) {
    ids.truncate(MOST_MEMBERS);
    ids.push_front(id);
}

impl ClassicGroup {
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.seats.iter().map(|seat| &seat.member)
    }

    /// The first to join of those that remain.
    pub fn leader(&self) -> Option<&Member> {
        self.members().next()
    }

    pub fn state(&self) -> GroupState {
        match self.phase {
            Phase::Empty => GroupState::Empty,
            Phase::InitialDelay { .. } | Phase::AwaitingJoins { .. } => GroupState::PreparingRebalance,
            Phase::AwaitingAssignment { .. } => GroupState::CompletingRebalance,
            Phase::Stable => GroupState::Stable,
        }
    }

    /// Whether a rebalance is waiting for this member's JoinGroup.
    pub fn awaits(&self, member: &Member) -> bool {
        matches!(self.phase, Phase::AwaitingJoins { .. }) && member.expires != Time::NEVER
    }

    fn place_of(&self, id: MemberId) -> Result<usize, GroupError> {
        let unknown =
            if self.replaced.contains(&id) { GroupError::FencedInstanceId } else { GroupError::UnknownMemberId };
        self.members().position(|member| member.id == id).ok_or(unknown)
    }

    fn current_place_of(&self, id: MemberId, generation: u32) -> Result<usize, GroupError> {
        let place = self.place_of(id)?;
        if generation == self.generation { Ok(place) } else { Err(GroupError::IllegalGeneration) }
    }

    /// A consumer that is not a member yet gets the id `fresh`.
    pub(super) fn join(&mut self, from: Caller, join: Join, fresh: MemberId, desk: &mut Desk) {
        let members = self.seats.len();
        let place = match self.seat_for(from, &join, fresh, desk) {
            Ok(place) => place,
            Err(error) => return desk.reply(from, Response::JoinGroup(Err(error))),
        };
        let (is_new, seat) = (self.seats.len() > members, &mut self.seats[place]);
        (seat.member.profile, seat.member.topics) = (join.profile, join.topics);
        seat.wait_for(Waiting::Join { owned: join.owned }, from);
        // Kafka does not look at a returning static member's topics.
        if join.member.is_none() && !is_new && self.phase == Phase::Stable && self.assignor == Some(self.vote()) {
            desk.note_return(&self.seats[place].member);
            return self.answer_join(place, true, desk);
        }
        if let Phase::InitialDelay { newcomers, .. } = &mut self.phase {
            *newcomers |= is_new;
        }
        self.prepare_rebalance(desk);
    }

    /// The member's own place, the one kept for its instance id, or a new one.
    fn seat_for(&mut self, from: Caller, join: &Join, fresh: MemberId, desk: &mut Desk) -> Result<usize, GroupError> {
        let profile = &join.profile;
        let same_instance =
            |member: &Member| profile.instance_id.is_some() && member.profile.instance_id == profile.instance_id;
        let known = match join.member {
            Some(id) if self.offered.contains(&id) => None,
            Some(id) => Some(self.place_of(id)?),
            None => self.members().position(same_instance),
        };
        let lists = |other: &Profile, assignor| {
            other.strategies.0.contains(assignor) && other.library.can_join(profile.library)
        };
        let common = |assignor| {
            self.members().enumerate().all(|(place, other)| Some(place) == known || lists(&other.profile, assignor))
        };
        if !profile.strategies.0.iter().any(common) {
            return Err(GroupError::InconsistentGroupProtocol);
        }
        if join.member.is_none() && profile.instance_id.is_none() {
            remember(&mut self.offered, fresh);
            return Err(GroupError::MemberIdRequired(fresh));
        }
        let id = join.member.unwrap_or(fresh);
        self.offered.retain(|&offered| offered != id);
        let full_id = id.prefixed(profile.instance_id.as_ref().unwrap_or(&profile.client_id));
        match known {
            Some(place) if join.member.is_none() => {
                let seat = &mut self.seats[place];
                seat.refuse_waiting(GroupError::FencedInstanceId, desk);
                remember(&mut self.replaced, seat.member.id);
                (seat.member.id, seat.member.full_id) = (id, full_id);
            }
            Some(_) => {}
            None if self.seats.len() == MOST_MEMBERS => return Err(GroupError::GroupMaxSizeReached),
            None => {
                let member = Member::new(id, full_id, from, profile.clone());
                self.seats.push(Seat { member, waiting: Waiting::Nothing, leaving: false });
            }
        }
        Ok(known.unwrap_or(self.seats.len() - 1))
    }

    /// Each member votes for its first strategy that all members list.
    fn vote(&self) -> Assignor {
        let lists = || self.members().map(|member| &member.profile.strategies.0);
        let common: Vec<Assignor> =
            Strategies::CLASSIC.into_iter().filter(|assignor| lists().all(|list| list.contains(assignor))).collect();
        let votes = |&&assignor: &&Assignor| {
            lists().filter(|list| list.iter().find(|listed| common.contains(listed)) == Some(&assignor)).count()
        };
        common.iter().rev().max_by_key(votes).copied().unwrap_or(Assignor::Range)
    }

    fn give_up_at(&self, now: Time) -> Time {
        now + self.members().map(|member| member.profile.rebalance_timeout).max().unwrap_or_default()
    }

    fn prepare_rebalance(&mut self, desk: &mut Desk) {
        if self.state() != GroupState::PreparingRebalance {
            let (now, give_up) = (desk.world.now, self.give_up_at(desk.world.now));
            self.phase = if self.phase == Phase::Empty {
                let until = now + Time::ms(desk.world.cluster.settings.initial_delay_ms).max(Time::TICK);
                Phase::InitialDelay { until, newcomers: false, give_up }
            } else {
                Phase::AwaitingJoins { give_up }
            };
            for seat in self.seats.iter_mut().filter(|seat| seat.waiting == Waiting::Sync) {
                seat.refuse_waiting(GroupError::RebalanceInProgress, desk);
            }
            if !self.seats.is_empty() {
                desk.count_rebalance();
                desk.world.note(Note::Rebalancing { group: desk.name.into() });
            }
        }
        let may_complete = self.seats.is_empty() || matches!(self.phase, Phase::AwaitingJoins { .. });
        if may_complete && self.seats.iter().all(Seat::has_joined) {
            self.complete_join(desk);
        }
    }

    /// Members that have not rejoined are dropped, unless they are static.
    fn complete_join(&mut self, desk: &mut Desk) {
        for seat in self.seats.extract_if(.., |seat| !seat.has_joined() && seat.member.profile.instance_id.is_none()) {
            desk.note_expiry(&seat.member);
        }
        let give_up = self.give_up_at(desk.world.now);
        let Some(leader) = self.seats.iter().position(Seat::has_joined) else {
            self.phase = Phase::AwaitingJoins { give_up };
            if self.seats.is_empty() {
                (self.generation, self.phase, self.assignor) = (self.generation + 1, Phase::Empty, None);
            }
            return;
        };
        self.seats[..=leader].rotate_right(1);
        let assignor = self.vote();
        (self.generation, self.assignor) = (self.generation + 1, Some(assignor));
        self.phase = Phase::AwaitingAssignment { give_up };
        let leader = self.seats[0].member.profile.client_id.clone();
        desk.world.note(Note::Generation { group: desk.name.into(), generation: self.generation, leader, assignor });
        for place in 0..self.seats.len() {
            self.seats[place].member.epoch = self.generation;
            if self.seats[place].has_joined() {
                self.answer_join(place, false, desk);
            }
        }
    }

    fn answer_join(&mut self, place: usize, skip_assignment: bool, desk: &mut Desk) {
        let joined = Joined {
            member: self.seats[place].member.id,
            generation: self.generation,
            assignor: self.assignor.unwrap_or(Assignor::Range),
            members: self.seats.iter().take_while(|_| place == 0).map(Seat::candidate).collect(),
            skip_assignment,
        };
        self.seats[place].answer(Response::JoinGroup(Ok(joined)), desk);
    }

    pub(super) fn sync(
        &mut self,
        from: Caller,
        id: MemberId,
        generation: u32,
        shares: Vec<(MemberId, Target)>,
        desk: &mut Desk,
    ) {
        let place = match self.current_place_of(id, generation) {
            Ok(_) if self.state() == GroupState::PreparingRebalance => Err(GroupError::RebalanceInProgress),
            place => place,
        };
        match place {
            Ok(place) => self.seats[place].wait_for(Waiting::Sync, from),
            Err(error) => return desk.reply(from, Response::SyncGroup(Err(error))),
        }
        if place == Ok(0) && self.phase != Phase::Stable {
            self.phase = Phase::Stable;
            for (id, target) in shares {
                let Ok(place) = self.place_of(id) else { continue };
                let given = target.iter().filter(|&&(_, reason)| reason != Reason::Withheld);
                self.seats[place].member.assigned = given.map(|&(partition, _)| partition).collect();
                self.seats[place].member.target = target;
            }
        }
        for seat in self.seats.iter_mut().filter(|seat| self.phase == Phase::Stable && seat.waiting == Waiting::Sync) {
            seat.answer(Response::SyncGroup(Ok(seat.member.assigned.clone())), desk);
        }
    }

    pub(super) fn heartbeat(
        &mut self,
        from: Caller,
        id: MemberId,
        generation: u32,
        now: Time,
    ) -> Result<(), GroupError> {
        let place = self.current_place_of(id, generation)?;
        self.seats[place].member.caller = from;
        self.seats[place].renew_session(now);
        if self.state() == GroupState::PreparingRebalance { Err(GroupError::RebalanceInProgress) } else { Ok(()) }
    }

    /// An accepted commit also counts as a heartbeat.
    pub(super) fn check_commit(&mut self, id: MemberId, generation: u32, now: Time) -> Result<(), GroupError> {
        let place = self.current_place_of(id, generation)?;
        if self.state() == GroupState::CompletingRebalance {
            return Err(GroupError::RebalanceInProgress);
        }
        self.seats[place].renew_session(now);
        Ok(())
    }

    pub(super) fn leave(&mut self, from: Caller, id: MemberId) {
        if let Ok(place) = self.place_of(id) {
            let seat = &mut self.seats[place];
            seat.leaving = true;
            if seat.member.caller != from {
                seat.waiting = Waiting::Nothing;
            }
        }
    }

    pub(super) fn remove_leavers(&mut self, desk: &mut Desk) {
        while self.seats.extract_if(.., |seat| seat.leaving && seat.waiting == Waiting::Nothing).count() > 0 {
            self.prepare_rebalance(desk);
        }
    }

    pub(super) fn remove_all(&mut self, desk: &mut Desk) {
        if !std::mem::take(&mut self.seats).is_empty() {
            self.prepare_rebalance(desk);
        }
    }

    pub(super) fn turn_away_waiting(&mut self, desk: &mut Desk) {
        for seat in self.seats.iter_mut().filter(|seat| seat.waiting != Waiting::Nothing) {
            seat.answer(Response::NotCoordinator, desk);
        }
    }

    /// Only a completed generation is in the log, so a new coordinator starts an unfinished rebalance again.
    pub(super) fn load(&mut self, desk: &mut Desk) {
        self.seats.retain(|seat| seat.member.epoch > 0);
        self.seats.iter_mut().for_each(|seat| seat.renew_session(desk.world.now));
        if self.seats.is_empty() {
            self.phase = Phase::Empty;
        } else if self.phase != Phase::Stable {
            self.phase = Phase::AwaitingJoins { give_up: self.give_up_at(desk.world.now) };
        }
    }

    pub(super) fn next_deadline(&self) -> Option<Time> {
        let own = match self.phase {
            Phase::InitialDelay { until, .. } => Some(until),
            Phase::AwaitingJoins { give_up } | Phase::AwaitingAssignment { give_up } => Some(give_up),
            Phase::Empty | Phase::Stable => None,
        };
        self.members().map(|member| member.expires).chain(own).min()
    }

    pub(super) fn expire(&mut self, desk: &mut Desk) {
        let now = desk.world.now;
        let never_synced = matches!(self.phase, Phase::AwaitingAssignment { give_up } if give_up <= now);
        let is_gone = |seat: &mut Seat| seat.member.expires <= now || never_synced && seat.waiting == Waiting::Nothing;
        if self.seats.extract_if(.., is_gone).inspect(|seat| desk.note_expiry(&seat.member)).count() > 0 {
            self.prepare_rebalance(desk);
        }
        match self.phase {
            Phase::InitialDelay { until, newcomers: true, give_up } if until <= now && give_up > now => {
                let until = (now + Time::ms(desk.world.cluster.settings.initial_delay_ms)).min(give_up);
                self.phase = Phase::InitialDelay { until, newcomers: false, give_up };
            }
            Phase::InitialDelay { until, .. } | Phase::AwaitingJoins { give_up: until } if until <= now => {
                self.complete_join(desk);
            }
            _ => {}
        }
    }
}
