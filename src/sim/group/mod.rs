//! A group: its consumers, its coordinator, and the network between them. `commands` changes it.

mod commands;
mod watch;

use super::agenda::{ConsumerTimer, Message};
use super::chronicle::Chronicle;
use super::consumer::{Consumer, Life};
use super::coordinator::{Coordinator, GroupState, Member, Phase, Roster};
use super::progress::Progress;
use super::protocol::{Answer, Call, GroupError, Request, Response};
use super::{
    ConsumerId, ConsumerSettings, GroupId, Note, Owner, PartitionId, Protocol, Subscription, Time, Timer, Wait, World,
};
use crate::kafka::assignor::Reason;
use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

const EXCHANGES_KEPT: usize = 1024;

#[derive(Clone, Debug, Default)]
pub struct Group {
    pub id: GroupId,
    /// Its `group.id`.
    pub name: String,
    pub removed: bool,
    /// What new consumers start from. All consumers of a group use its protocol.
    pub settings: ConsumerSettings,
    pub subscription: Option<Rc<Subscription>>,
    pub consumers: Vec<Consumer>,
    pub coordinator: Coordinator,
    pub progress: Progress,
    pub chronicle: Chronicle,
    /// The latest messages between its consumers and its coordinator, oldest first.
    pub exchanges: VecDeque<Exchange>,
    /// How many there have been.
    pub exchanged: u64,
    /// The ids that its consumers ran under before they were moved to this one.
    former_names: BTreeSet<Rc<str>>,
}

/// A message, as it arrived.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exchange {
    pub at: Time,
    pub consumer: ConsumerId,
    /// Kafka's name for it, such as `JoinGroup`.
    pub api: &'static str,
    pub direction: Direction,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Request,
    Response { error: Option<GroupError>, epoch: Option<u32> },
}

impl Group {
    pub fn protocol(&self) -> Protocol {
        self.settings.protocol
    }

    pub fn answers_to(&self, name: &str) -> bool {
        self.name == name || self.former_names.contains(name)
    }

    pub fn state(&self) -> GroupState {
        self.coordinator.state()
    }

    pub fn live_consumers(&self) -> impl Iterator<Item = (ConsumerId, &Consumer)> {
        self.consumers.iter().filter(|consumer| consumer.life != Life::Removed).map(|consumer| (consumer.id, consumer))
    }

    pub fn member_of(&self, consumer: ConsumerId) -> Option<&Member> {
        self.coordinator.member(self.consumers[consumer].member_id()?)
    }

    /// The consumer that joined as this member, which may since have died or joined again as another.
    pub fn consumer_of(&self, member: &Member) -> &Consumer {
        &self.consumers[member.caller.consumer]
    }

    /// Whether the member's process is alive and still acts for it.
    pub fn is_present(&self, member: &Member) -> bool {
        let consumer = self.consumer_of(member);
        // A static consumer learns its id only from the answer to its JoinGroup.
        let awaits_id =
            member.expires == Time::NEVER && consumer.coordinator().is_some_and(|(_, caller)| caller == member.caller);
        consumer.member_id() == Some(member.id) || awaits_id
    }

    /// Running consumers that have no partition and are not in the middle of getting one.
    pub fn is_idle(&self, consumer: &Consumer, world: &World) -> bool {
        let has_none = |member: &Member| {
            member.target.iter().all(|&(_, reason)| reason == Reason::Ignored)
                && self.state() == GroupState::Stable
                && !self.coordinator.has_news_for(member, world)
        };
        let settled = || !consumer.wants_group() || self.member_of(consumer.id).is_some_and(has_none);
        consumer.life == Life::Running && consumer.claims().is_empty() && settled()
    }

    /// The group's commit or, for a share group, its start offset.
    pub fn committed(&self, partition: PartitionId, world: &World) -> Option<i64> {
        match self.protocol() {
            Protocol::Share => world.cluster.partitions[partition].share(self.id).map(|share| share.start),
            _ => self.coordinator.offsets.get(&partition).copied(),
        }
    }

    /// Whether a running consumer's subscription covers the partition.
    pub fn consumers_want(&self, id: PartitionId, world: &World) -> bool {
        let topic = &world.cluster.topic_of(id).name;
        self.live_consumers()
            .any(|(_, consumer)| consumer.is_alive() && consumer.wants_group() && consumer.matching.contains(topic))
    }

    /// The partitions of the topics that its consumers want, and any others that it has a commit for.
    pub fn partitions_of_interest(&self, world: &World) -> Vec<PartitionId> {
        let mut partitions = Vec::new();
        for (_, topic) in world.cluster.live_topics() {
            let wanted = self.live_consumers().any(|(_, consumer)| consumer.matching.contains(&topic.name));
            partitions.extend(topic.partitions.iter().filter(|id| wanted || self.coordinator.offsets.contains_key(id)));
        }
        partitions
    }

    /// Records that are there to be read and that no application has taken up.
    pub fn unread(&self, id: PartitionId, world: &World) -> i64 {
        let partition = &world.cluster.partitions[id];
        (partition.high_watermark - self.progress.cursors[id].next.max(partition.log.start)).max(0)
    }

    pub fn total_unread(&self, world: &World) -> i64 {
        self.partitions_of_interest(world).into_iter().map(|id| self.unread(id, world)).sum()
    }

    /// Log end offset minus committed offset, as Kafka's tools give it.
    pub fn lag(&self, id: PartitionId, world: &World) -> Option<i64> {
        Some((world.cluster.partitions[id].high_watermark - self.committed(id, world)?).max(0))
    }

    pub fn total_lag(&self, world: &World) -> i64 {
        self.partitions_of_interest(world).into_iter().filter_map(|id| self.lag(id, world)).sum()
    }

    pub(super) fn is_busy(&self) -> bool {
        self.consumers.iter().any(Consumer::is_processing)
    }

    pub(super) fn footprint(&self) -> usize {
        let consumers: usize = self.consumers.iter().map(Consumer::footprint).sum();
        let members: usize =
            self.coordinator.members().map(|member| size_of_val(member) + size_of_val(&member.target[..])).sum();
        consumers
            + members
            + self.former_names.len() * 2 * size_of::<Rc<str>>()
            + self.progress.footprint()
            + self.chronicle.footprint()
    }

    #[inline]
    pub(super) fn wake(&mut self, id: ConsumerId, world: &mut World) {
        self.with_consumer(id, world, |consumer, around| consumer.poll(around));
    }

    pub(super) fn handle_timer(&mut self, id: ConsumerId, timer: ConsumerTimer, world: &mut World) {
        self.with_consumer(id, world, |consumer, around| consumer.handle_timer(timer, around));
    }

    pub(super) fn handle_request(&mut self, call: Call, world: &mut World) {
        if !self.removed {
            self.log(world.now, call.from.consumer, <&Request>::into(&call.request), Direction::Request);
            if let Some(signal) = self.news_in_request(&call.request) {
                self.chronicle.note_signal(world.now, call.from.consumer, signal);
            }
            self.with_coordinator(world, |coordinator, desk| coordinator.handle(call, desk));
        }
    }

    pub(super) fn handle_response(&mut self, answer: Answer, world: &mut World) {
        let Answer { to, ref response } = answer;
        self.log(
            world.now,
            to.consumer,
            response.into(),
            Direction::Response { error: response.error(), epoch: response.epoch() },
        );
        if let Some(signal) = self.news_in_response(to.consumer, response) {
            self.chronicle.note_signal(world.now, to.consumer, signal);
        }
        self.with_consumer(to.consumer, world, |consumer, around| consumer.handle_response(answer, around));
    }

    fn log(&mut self, at: Time, consumer: ConsumerId, api: &'static str, direction: Direction) {
        if self.exchanges.len() == EXCHANGES_KEPT {
            self.exchanges.pop_front();
        }
        self.exchanged += 1;
        self.exchanges.push_back(Exchange { at, consumer, api, direction });
    }

    pub(super) fn handle_deadline(&mut self, world: &mut World) {
        self.with_coordinator(world, |coordinator, desk| coordinator.handle_deadline(desk));
    }

    pub(super) fn handle_brokers_changed(&mut self, world: &mut World) {
        if self.removed {
            return;
        }
        for (broker, to) in self.consumers.iter().filter_map(Consumer::coordinator) {
            if !world.cluster.brokers[broker].is_up() {
                world.send(Message::Response(self.id, Box::new(Answer { to, response: Response::NotCoordinator })));
            }
        }
        self.with_coordinator(world, |coordinator, desk| coordinator.handle_brokers_changed(desk));
    }

    pub(super) fn handle_locks(&mut self, at: PartitionId, world: &mut World) {
        if let Some(archived) = world.expire_locks(self.id, at) {
            self.progress.tally.archived += archived;
            let (topic, partition) = world.cluster.name_of(at);
            world.journal.write_rarely(world.now, Note::LocksExpired { group: self.name.clone(), topic, partition });
        }
    }

    pub(super) fn handle_truncated(&mut self, id: PartitionId, world: &World) {
        let end = world.cluster.partitions[id].log.end;
        self.consumers.iter_mut().for_each(|consumer| consumer.handle_truncated(id, end));
        if self.progress.cursor(id).is_some() {
            self.progress.cursors[id].truncate(end);
        }
    }

    pub(super) fn waits(&self, world: &World, waits: &mut Vec<Wait>) {
        for (id, consumer) in self.live_consumers() {
            let own = consumer.waits(|partition| self.committed(partition, world), world);
            waits.extend(
                own.into_iter().filter_map(|(timer, until)| Owner::Consumer(self.id, id).waits_for(timer, until)),
            );
        }
        if self.protocol() == Protocol::Share {
            let shares = world.cluster.live_partitions().filter_map(|id| world.cluster.partitions[id].share(self.id));
            waits.extend(
                Owner::Group(self.id).waits_for(Timer::Lock, shares.filter_map(|share| share.next_expiry()).min()),
            );
        }
        if self.coordinator.broker.is_some() {
            self.coordinator_waits(world, waits);
        }
    }

    fn coordinator_waits(&self, world: &World, waits: &mut Vec<Wait>) {
        let (session, heartbeat) = match &self.coordinator.roster {
            Roster::Classic(group) => {
                waits.extend(match group.phase {
                    Phase::InitialDelay { until, .. } => {
                        Owner::Group(self.id).waits_for(Timer::InitialDelay, Some(until))
                    }
                    Phase::AwaitingJoins { give_up } => {
                        Owner::Group(self.id).waits_for(Timer::RebalanceTimeout, Some(give_up))
                    }
                    _ => None,
                });
                (Timer::Session, Timer::Heartbeat)
            }
            Roster::Consumer(_) => (Timer::ConsumerSession, Timer::ConsumerHeartbeat),
            Roster::Share(_) => (Timer::ShareSession, Timer::ShareHeartbeat),
        };
        for member in self.coordinator.members().filter(|member| member.expires != Time::NEVER) {
            let consumer = self.consumer_of(member);
            // A removed consumer has no card to show its countdown on.
            let owner = if consumer.life == Life::Removed {
                Owner::Group(self.id)
            } else {
                Owner::Consumer(self.id, consumer.id)
            };
            if !self.is_present(member) {
                waits.extend(owner.waits_for(session, Some(member.expires)));
            } else if self.coordinator.has_news_for(member, world) || consumer.has_news_for(member, world) {
                waits.extend(owner.waits_for(heartbeat, consumer.due(ConsumerTimer::Heartbeat)));
            }
        }
    }
}
