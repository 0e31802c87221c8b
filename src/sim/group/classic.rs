//! The classic protocol's coordinator: JoinGroup, SyncGroup and heartbeats.

use super::{ConsumerError, Group, GroupState};
use crate::kafka::assignor::{Assignor, Reason};
use crate::sim::agenda::{ConsumerTimer, LATENCY};
use crate::sim::{ConsumerId, Note, Protocol, Strategies, Time, World};

/// What a rebalance is waiting for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Phase {
    #[default]
    None,
    /// An empty group waits for more consumers, and again while they keep arriving.
    InitialDelay {
        until: Time,
        newcomers: bool,
        give_up: Time,
    },
    Joins {
        until: Time,
    },
    Sync {
        until: Time,
    },
}

impl Phase {
    pub fn initial_delay(self) -> Option<Time> {
        if let Self::InitialDelay { until, .. } = self { Some(until) } else { None }
    }
}

impl Group {
    pub(super) fn classic_join(&mut self, id: ConsumerId, world: &mut World) {
        let (known, old_place) = (self.place_of(id), self.static_place(id));
        let others = self.members.iter().enumerate().filter(|&(place, _)| Some(place) != known.or(old_place));
        let common = |assignor: &Assignor| others.clone().all(|(_, m)| m.settings.strategies.0.contains(assignor));
        if !self.consumers[id].settings.strategies.0.iter().any(common) {
            return self.throw(id, ConsumerError::InconsistentProtocol, world);
        }
        if let Some(old) = old_place.filter(|&old| known.is_none() && self.is_present(&self.members[old])) {
            self.throw(self.members[old].consumer, ConsumerError::FencedInstance, world);
        }
        let place = known.unwrap_or_else(|| self.admit(id, old_place, world));
        let (consumer, member) = (&mut self.consumers[id], &mut self.members[place]);
        let unchanged = member.topics == consumer.topics
            && self.assignor.is_some_and(|assignor| consumer.settings.strategies.0.contains(&assignor));
        if known.is_none() && old_place.is_some() && unchanged && self.state == GroupState::Stable {
            self.note_return(id, world);
            return self.sync(place, world);
        }
        consumer.joining = true;
        member.topics = consumer.topics.clone();
        let cooperative = consumer.settings.strategies.cooperative();
        member.rejoined = Some(if cooperative { consumer.partitions() } else { consumer.previous.clone() });
        if let Phase::InitialDelay { newcomers, .. } = &mut self.phase {
            *newcomers |= known.is_none();
        }
        self.prepare_rebalance(world);
    }

    pub(super) fn prepare_rebalance(&mut self, world: &mut World) {
        if self.state != GroupState::PreparingRebalance {
            let timeout = self.members.iter().map(|member| member.settings.max_poll_interval_ms).max().unwrap_or(0);
            let give_up = world.now + Time::ms(timeout);
            self.phase = match self.state {
                GroupState::Empty => {
                    let until = world.now + Time::ms(world.cluster.settings.initial_delay_ms).max(Time::TICK);
                    Phase::InitialDelay { until, newcomers: false, give_up }
                }
                _ => Phase::Joins { until: give_up },
            };
            if self.state == GroupState::CompletingRebalance {
                // Their SyncGroup fails, and they join again.
                self.members.iter().for_each(|member| self.wake(member.consumer, world));
                for consumer in self.consumers.iter_mut().enumerate().filter(|(index, _)| {
                    self.members.iter().any(|member| member.consumer.index() == *index && member.rejoined.is_none())
                }) {
                    consumer.1.must_join |= std::mem::take(&mut consumer.1.joining);
                }
            }
            self.state = GroupState::PreparingRebalance;
            if !self.members.is_empty() {
                self.tally.rebalances += u32::from(world.now >= Time::ZERO);
                world.note(Note::Rebalancing { group: self.name.clone() });
            }
        }
        self.advance_rebalance(world);
    }

    pub(super) fn advance_rebalance(&mut self, world: &mut World) {
        let all_joined = self.members.iter().all(|member| member.rejoined.is_some());
        match self.phase {
            Phase::None => {}
            Phase::InitialDelay { .. } | Phase::Joins { .. } if self.members.is_empty() => self.complete_join(world),
            Phase::Joins { .. } if all_joined => self.complete_join(world),
            Phase::InitialDelay { until, .. } | Phase::Joins { until } | Phase::Sync { until } if until > world.now => {
                self.check_by(until, world);
            }
            Phase::InitialDelay { newcomers: true, give_up, .. } if give_up > world.now => {
                let until = (world.now + Time::ms(world.cluster.settings.initial_delay_ms)).min(give_up);
                self.phase = Phase::InitialDelay { until, newcomers: false, give_up };
                self.check_by(until, world);
            }
            Phase::InitialDelay { .. } | Phase::Joins { .. } => self.complete_join(world),
            Phase::Sync { .. } => {
                (self.state, self.phase) = (GroupState::Stable, Phase::None);
                for place in 0..self.members.len() {
                    let member = &mut self.members[place];
                    member.assigned = member.target.iter().filter(|t| t.1 != Reason::Withheld).map(|t| t.0).collect();
                    self.sync(place, world);
                }
            }
        }
    }

    fn complete_join(&mut self, world: &mut World) {
        // The rebalance timeout has passed for those that have not rejoined. Static members keep their place.
        for place in (0..self.members.len()).rev() {
            if self.members[place].rejoined.is_none() {
                let member = self.members[place].clone();
                if self.is_present(&member) {
                    self.lose_partitions(member.consumer, world);
                }
                if member.settings.instance().is_none() {
                    self.members.remove(place);
                }
            }
        }
        let Some(leader) = self.members.iter().position(|member| member.rejoined.is_some()) else {
            if self.members.is_empty() {
                self.epoch += 1;
                (self.state, self.phase, self.assignor) = (GroupState::Empty, Phase::None, None);
            } else {
                let until = world.now + Time::ms(self.members[0].settings.max_poll_interval_ms);
                self.phase = Phase::Joins { until };
                self.check_by(until, world);
            }
            return;
        };
        self.members[..=leader].rotate_right(1);
        self.epoch += 1;
        let leader = &self.consumers[self.members[0].consumer];
        let assignor = self.elect_assignor();
        let note = Note::Generation {
            group: self.name.clone(),
            generation: self.epoch,
            leader: leader.name.clone(),
            assignor,
        };
        world.note(note);
        self.counts = self.counts_as_of(leader.metadata_at, world);
        self.run_assignor(assignor, &|member| member.rejoined.clone().unwrap_or_default(), world);
        for member in &mut self.members {
            if member.rejoined.take().is_some() {
                member.expires = world.now + Time::ms(member.settings.session_ms);
            }
            member.epoch = self.epoch;
        }
        // The JoinGroup answer, then the leader's SyncGroup.
        let until = world.now + LATENCY + LATENCY;
        (self.state, self.phase) = (GroupState::CompletingRebalance, Phase::Sync { until });
        self.check_by(until, world);
    }

    /// Each member votes for its first strategy that all members list.
    fn elect_assignor(&self) -> Assignor {
        let lists = || self.members.iter().map(|member| &member.settings.strategies.0);
        let common: Vec<Assignor> =
            Strategies::CLASSIC.into_iter().filter(|a| lists().all(|l| l.contains(a))).collect();
        let votes = |&&assignor: &&Assignor| {
            lists().filter(|list| list.iter().find(|listed| common.contains(listed)) == Some(&assignor)).count()
        };
        common.iter().rev().max_by_key(votes).copied().unwrap_or(Assignor::Range)
    }

    fn sync(&mut self, place: usize, world: &mut World) {
        let member = &self.members[place];
        if self.is_present(member) {
            let id = member.consumer;
            (self.consumers[id].inbox, self.consumers[id].joining) = (Some(member.assigned.clone()), false);
            self.wake(id, world);
            self.classic_heartbeat(id, world);
        }
    }

    pub(super) fn classic_heartbeat(&mut self, id: ConsumerId, world: &mut World) {
        let Some(place) = self.place_of(id).filter(|_| self.protocol() == Protocol::Classic) else { return };
        let consumer = &mut self.consumers[id];
        let (next, expires) = (consumer.settings.heartbeat_ms, world.now + Time::ms(consumer.settings.session_ms));
        self.members[place].expires = expires;
        if self.state == GroupState::PreparingRebalance && !consumer.joining {
            consumer.must_join = true;
            self.wake(id, world);
        }
        self.arm(id, ConsumerTimer::Heartbeat, world.now + Time::ms(next), world);
        self.check_by(expires, world);
    }
}
