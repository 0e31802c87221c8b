//! The coordinator of KIP-848. It computes a target, and moves each member toward it through that member's own
//! heartbeats. A partition goes to its new owner only once the old one has let go.

use super::target::{Epochs, subscribed};
use super::{Desk, GroupState, MOST_MEMBERS, Member};
use crate::kafka::assignor::Assignor;
use crate::kafka::pattern::Dialect;
use crate::sim::protocol::{Caller, GroupError, GroupHeartbeat, Intent, Interest, Standing, Topics};
use crate::sim::{PartitionId, RemoteAssignor, Time, World};
use std::rc::Rc;

/// The broker evaluates a group's regular expressions at most this often.
const REGEX_INTERVAL: Time = Time::seconds(10);

#[derive(Clone, Debug, Default)]
pub struct ConsumerGroup {
    pub epochs: Epochs,
    seats: Vec<Seat>,
    regexes_at: Option<Time>,
}

#[derive(Clone, Debug)]
struct Seat {
    member: Member,
    /// The member's topics are what this matched when it was last evaluated.
    regex: Option<Rc<str>>,
    revoke_by: Time,
    /// A static member that has left with epoch -2.
    away: bool,
}

impl Seat {
    /// When the coordinator will drop it, unless it hears from it first.
    fn deadline(&self) -> Time {
        if self.member.revoking.is_empty() { self.member.expires } else { self.member.expires.min(self.revoke_by) }
    }

    /// What its regex matches now, if that is news.
    fn new_matches(&self, world: &World) -> Option<Topics> {
        world.matching(self.regex.as_ref()?, Dialect::Re2j).ok().filter(|topics| *topics != self.member.topics)
    }
}

impl ConsumerGroup {
    pub fn members(&self) -> impl Iterator<Item = &Member> + Clone {
        self.seats.iter().map(|seat| &seat.member)
    }

    /// The RE2/J patterns of its members, present or not.
    pub(in crate::sim) fn regexes(&self) -> impl Iterator<Item = &str> {
        self.seats.iter().filter_map(|seat| seat.regex.as_deref())
    }

    pub fn state(&self) -> GroupState {
        if self.seats.is_empty() {
            GroupState::Empty
        } else if self.epochs.target < self.epochs.group {
            GroupState::Assigning
        } else if self.members().all(|member| self.is_reconciled(member)) {
            GroupState::Stable
        } else {
            GroupState::Reconciling
        }
    }

    fn is_reconciled(&self, member: &Member) -> bool {
        member.epoch == self.epochs.group && member.revoking.is_empty() && member.assigned.len() == member.target.len()
    }

    pub(super) fn has_news_for(&self, member: &Member, world: &World) -> bool {
        let own_regex = || self.seats.iter().find(|seat| seat.member.id == member.id)?.new_matches(world);
        let counts = world.cluster.counts_as_of(Time::NEVER, |topic| member.topics.contains(topic));
        let deleted = member.assigned.iter().any(|&partition| !world.cluster.exists(partition));
        let grown = counts.iter().any(|count| !self.epochs.counts.contains(count));
        !self.is_reconciled(member) || deleted || grown || own_regex().is_some()
    }

    /// A member that leaves does not wait for the answer.
    pub(super) fn heartbeat(
        &mut self,
        from: Caller,
        heartbeat: GroupHeartbeat,
        desk: &mut Desk,
    ) -> Option<Result<Standing, GroupError>> {
        let known = self.members().position(|member| member.id == heartbeat.member);
        let place = match (heartbeat.intent, known) {
            (Intent::Leave, Some(place)) => {
                self.seats.remove(place);
                self.epochs.raise();
                self.epochs.counts = subscribed(self.members(), desk.world);
                return None;
            }
            (Intent::StepOut, Some(place)) => {
                self.seats[place].away = true;
                self.seats[place].member.revoking.clear();
                return None;
            }
            (Intent::Leave | Intent::StepOut, None) => return None,
            (Intent::Stay, _) => known.ok_or(GroupError::UnknownMemberId),
            (Intent::Join, _) => self.seat_for(from, &heartbeat, known, desk),
        };
        Some(place.map(|place| self.hear_from(place, heartbeat, desk)))
    }

    /// The place kept for its instance id, its own, or a new one.
    fn seat_for(
        &mut self,
        from: Caller,
        GroupHeartbeat { member: id, profile, .. }: &GroupHeartbeat,
        known: Option<usize>,
        desk: &mut Desk,
    ) -> Result<usize, GroupError> {
        let same_instance =
            |member: &Member| profile.instance_id.is_some() && member.profile.instance_id == profile.instance_id;
        let kept = self.members().position(same_instance);
        match kept.or(known) {
            Some(place) if self.seats[place].away => {
                let Seat { member, away, .. } = &mut self.seats[place];
                (member.id, member.full_id, member.caller, member.profile) = (*id, id.base64(), from, profile.clone());
                *away = false;
                desk.note_return(member);
                Ok(place)
            }
            Some(place) if Some(place) == known => Ok(place),
            Some(_) => Err(GroupError::UnreleasedInstanceId),
            None if self.seats.len() == MOST_MEMBERS => Err(GroupError::GroupMaxSizeReached),
            None => {
                let member = Member::new(*id, id.base64(), from, profile.clone());
                self.seats.push(Seat { member, regex: None, revoke_by: Time::NEVER, away: false });
                Ok(self.seats.len() - 1)
            }
        }
    }

    fn hear_from(&mut self, place: usize, heartbeat: GroupHeartbeat, desk: &mut Desk) -> Standing {
        let (now, settings) = (desk.world.now, &desk.world.cluster.settings);
        let heartbeat_interval = Time::ms(settings.heartbeat_ms);
        self.seats[place].member.expires = now + Time::ms(settings.session_ms);
        let resubscribed = self.subscribe(place, heartbeat.interest);
        let counts = subscribed(self.members(), desk.world);
        if resubscribed || counts != self.epochs.counts {
            self.epochs.raise();
            self.epochs.counts.clone_from(&counts);
        }
        if self.epochs.is_due(now) {
            let assignor = self.vote();
            self.epochs.compute(assignor, &counts, self.seats.iter_mut().map(|seat| &mut seat.member).collect(), desk);
        }
        self.reconcile(place, &heartbeat.owned, now);
        let member = &self.seats[place].member;
        let standing = Standing { epoch: member.epoch, assignment: member.assigned.clone(), heartbeat_interval };
        // This happens in the background, so it shows only in a later answer.
        self.evaluate_regexes(desk.world);
        standing
    }

    /// Says whether the member's topics changed. A regex that nobody else has matches nothing until it is evaluated.
    fn subscribe(&mut self, place: usize, interest: Interest) -> bool {
        let (regex, topics) = match interest {
            Interest::Topics(topics) => (None, topics),
            Interest::Regex(regex) => {
                let twin = self.seats.iter().find(|seat| seat.regex.as_ref() == Some(&regex));
                (Some(regex), twin.map(|seat| seat.member.topics.clone()).unwrap_or_default())
            }
        };
        let seat = &mut self.seats[place];
        seat.regex = regex;
        std::mem::replace(&mut seat.member.topics, topics) != seat.member.topics
    }

    fn evaluate_regexes(&mut self, world: &World) {
        if self.regexes().next().is_none() {
            self.regexes_at = None;
        } else if self.regexes_at.is_none_or(|at| world.now > at + REGEX_INTERVAL) {
            let mut changed = false;
            for seat in &mut self.seats {
                if let Some(topics) = seat.new_matches(world) {
                    (seat.member.topics, changed) = (topics, true);
                }
            }
            if changed {
                self.regexes_at = Some(world.now);
                self.epochs.raise();
                self.epochs.counts = subscribed(self.members(), world);
            }
        }
    }

    fn vote(&self) -> Assignor {
        let votes = |wanted| self.members().filter(|member| member.profile.remote_assignor == wanted).count();
        if votes(RemoteAssignor::Range) > votes(RemoteAssignor::Uniform) {
            Assignor::ServerRange
        } else {
            Assignor::Uniform
        }
    }

    /// A member first gives up what is not its target, at its old epoch. Then it gains what no other holds.
    fn reconcile(&mut self, place: usize, owned: &[PartitionId], now: Time) {
        let member = &self.seats[place].member;
        if member.revoking.iter().any(|partition| owned.contains(partition)) {
            return;
        }
        let mut target = member.target_partitions();
        let (kept, mut revoking): (Vec<_>, Vec<_>) =
            member.assigned.iter().partition(|partition| target.binary_search(partition).is_ok());
        let (assigned, epoch) = if revoking.iter().any(|partition| owned.contains(partition)) {
            (kept, member.epoch)
        } else {
            let held = |partition| self.members().any(|other| other.id != member.id && other.holds(partition));
            target.retain(|partition| kept.binary_search(partition).is_ok() || !held(*partition));
            revoking.clear();
            (target, self.epochs.target)
        };
        let Seat { member, revoke_by, .. } = &mut self.seats[place];
        *revoke_by = now + member.profile.rebalance_timeout;
        (member.assigned, member.revoking, member.epoch) = (assigned, revoking, epoch);
    }

    pub(super) fn remove_all(&mut self) {
        if !std::mem::take(&mut self.seats).is_empty() {
            self.epochs.raise();
        }
    }

    pub(super) fn load(&mut self, world: &World) {
        for Seat { member, revoke_by, .. } in &mut self.seats {
            member.expires = world.now + Time::ms(world.cluster.settings.session_ms);
            *revoke_by = world.now + member.profile.rebalance_timeout;
        }
    }

    pub(super) fn next_deadline(&self) -> Option<Time> {
        self.seats.iter().map(Seat::deadline).min()
    }

    pub(super) fn expire(&mut self, desk: &mut Desk) {
        let now = desk.world.now;
        while let Some(place) = self.seats.iter().position(|seat| seat.deadline() <= now) {
            desk.note_expiry(&self.seats.remove(place).member);
            self.epochs.raise();
            self.epochs.counts = subscribed(self.members(), desk.world);
        }
    }
}
