//! Groups. A [`Consumer`] is a process and a [`Member`] is the coordinator's record of it; a crash leaves the second
//! without the first. `classic` and `epochs` are the coordinator's protocols, `life` and `poll` the consumer's side,
//! `share` the record locks of share groups, and `progress` what has been read and processed.

mod classic;
mod epochs;
mod life;
mod poll;
mod progress;
mod share;
mod subscription;

pub use progress::{Cursor, Delivery, Handover, OrderBreak, OrderCause, Tally};
pub use share::{SharePartition, Slot, SlotState};

use super::agenda::{ConsumerTimer, Event};
use super::waits::{Owner, Timer, Wait};
use super::{ConsumerId, ConsumerSettings, GroupId, Note, PartitionId, Protocol, Subscription, Time, World};
use crate::kafka::assignor::{self, Assignor, Partitions, Reason, Request};
use crate::kafka::{Random, choices, worded};
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

/// A batch that takes longer than this to process counts as a wait.
const LONG_BATCH: Time = Time::seconds(15);

choices! {
    #[derive(Default)]
    GroupState {
        #[default]
        Empty = "Empty",
        PreparingRebalance = "PreparingRebalance",
        CompletingRebalance = "CompletingRebalance",
        Assigning = "Assigning",
        Reconciling = "Reconciling",
        Stable = "Stable",
    }
}

choices! {
    #[derive(Default)]
    Life { Running, Stalled, Crashed, #[default] Closed, Failed, Removed }
}

worded! {
    ConsumerError "exception" {
        InconsistentProtocol,
        FencedInstance,
        UnreleasedInstance,
        CommitFailed,
        CommitWithoutMembership,
        RebalanceInProgress,
        NoOffset { topic: String, partition: u32 },
        OutOfRange { topic: String, partition: u32 },
    }
}

#[derive(Clone, Debug, Default)]
pub struct Group {
    pub id: GroupId,
    pub name: String,
    pub removed: bool,
    /// What new consumers start from. All consumers of a group use its protocol.
    pub settings: ConsumerSettings,
    pub subscription: Option<Subscription>,
    pub consumers: Vec<Consumer>,
    pub members: Vec<Member>,
    pub state: GroupState,
    /// The generation or, outside the classic protocol, the group epoch.
    pub epoch: u32,
    pub target_epoch: u32,
    pub assignor: Option<Assignor>,
    /// By `PartitionId`.
    pub cursors: Vec<Cursor>,
    pub history: VecDeque<Handover>,
    pub tally: Tally,
    pub order: progress::Order,
    /// The partition counts that the last assignment was computed from.
    counts: BTreeMap<String, u32>,
    topics_changed: bool,
    phase: classic::Phase,
    target_at: Option<Time>,
    patterns_at: Option<Time>,
    check_at: Option<Time>,
    joins: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Member {
    pub id: String,
    /// The process that joined, which may since have died or joined again as another member.
    pub consumer: ConsumerId,
    pub topics: Vec<String>,
    /// What the assignor means it to have.
    pub target: Vec<(PartitionId, Reason)>,
    /// What the coordinator has given it, and what it has been asked to give back.
    pub assigned: Vec<PartitionId>,
    pub revoking: Vec<PartitionId>,
    pub epoch: u32,
    pub expires: Time,
    /// Tells this member from others of the same consumer.
    token: u32,
    settings: ConsumerSettings,
    /// What it brought to this rebalance, once it has rejoined.
    rejoined: Option<Vec<PartitionId>>,
    revoke_by: Time,
    /// A static member that has left with epoch -2.
    away: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Consumer {
    pub name: String,
    pub settings: ConsumerSettings,
    pub subscription: Option<Subscription>,
    pub life: Life,
    pub error: Option<ConsumerError>,
    /// The topics that its subscription covers, and those of them that it has noticed.
    pub matching: Vec<String>,
    pub topics: Vec<String>,
    /// `assignment()`, ascending.
    pub claims: Vec<Claim>,
    /// It has asked to join and has no answer yet.
    pub joining: bool,
    /// It has been put out of the group, and will learn so in its next `poll()`.
    pub lost: bool,
    pub processed: u64,
    token: Option<u32>,
    must_join: bool,
    /// An assignment that its next `poll()` will apply.
    inbox: Option<Vec<PartitionId>>,
    /// What the eager sticky assignor remembers.
    previous: Vec<PartitionId>,
    /// The records of the last `poll()` that are not yet processed.
    work: VecDeque<(PartitionId, Range<i64>)>,
    /// The partitions in which it holds share locks.
    locks: Vec<PartitionId>,
    next_claim: usize,
    polled_at: Time,
    metadata_at: Time,
    commit_at: Time,
    /// When each timer is due, by `ConsumerTimer`.
    timers: [Option<Time>; 7],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Claim {
    pub partition: PartitionId,
    /// The next offset that `poll()` will return.
    pub position: Option<i64>,
}

impl Consumer {
    pub fn is_alive(&self) -> bool {
        matches!(self.life, Life::Running | Life::Stalled)
    }

    pub fn uses_assign(&self) -> bool {
        matches!(self.subscription, Some(Subscription::Assign(_)))
    }

    pub fn partitions(&self) -> Vec<PartitionId> {
        self.claims.iter().map(|claim| claim.partition).collect()
    }

    pub fn claim(&self, partition: PartitionId) -> Option<&Claim> {
        self.claims.iter().find(|claim| claim.partition == partition)
    }

    /// Records that the last `poll()` returned and that are not yet processed.
    pub fn in_hand(&self) -> i64 {
        self.work.iter().map(|(_, offsets)| offsets.end - offsets.start).sum()
    }

    pub fn is_processing(&self) -> bool {
        self.due(ConsumerTimer::Processed).is_some()
    }

    fn due(&self, timer: ConsumerTimer) -> Option<Time> {
        self.timers[timer as usize]
    }

    fn wants_group(&self) -> bool {
        self.subscription.is_some() && !self.uses_assign()
    }
}

impl Group {
    pub(super) fn new(id: GroupId, spec: &super::GroupSpec) -> Self {
        Self { id, name: spec.name.clone(), subscription: spec.subscription.clone(), ..Self::default() }
    }

    pub fn protocol(&self) -> Protocol {
        self.settings.protocol
    }

    pub fn live_consumers(&self) -> impl Iterator<Item = (ConsumerId, &Consumer)> {
        let numbered = self.consumers.iter().enumerate().map(|(index, consumer)| (ConsumerId::new(index), consumer));
        numbered.filter(|(_, consumer)| consumer.life != Life::Removed)
    }

    fn consumer_ids(&self) -> Vec<ConsumerId> {
        self.live_consumers().map(|(id, _)| id).collect()
    }

    pub fn member_of(&self, consumer: ConsumerId) -> Option<&Member> {
        self.place_of(consumer).map(|place| &self.members[place])
    }

    fn place_of(&self, consumer: ConsumerId) -> Option<usize> {
        let token = self.consumers[consumer].token?;
        self.members.iter().position(|member| member.token == token)
    }

    /// Whether the member's process is alive and still acts for it.
    pub fn is_present(&self, member: &Member) -> bool {
        self.consumers[member.consumer].token == Some(member.token)
    }

    /// The classic group's leader: the first to join of those that remain.
    pub fn leader(&self) -> Option<&Member> {
        self.members.first().filter(|_| self.protocol() == Protocol::Classic)
    }

    /// Running consumers that have no partition and are not in the middle of getting one.
    pub fn is_idle(&self, consumer: &Consumer) -> bool {
        let settled = self.state == GroupState::Stable || !consumer.wants_group();
        settled && consumer.life == Life::Running && consumer.claims.is_empty() && !consumer.lost
    }

    fn arm(&mut self, consumer: ConsumerId, timer: ConsumerTimer, at: Time, world: &mut World) {
        self.consumers[consumer].timers[timer as usize] = Some(at);
        world.agenda.at(at, Event::Consumer(self.id, consumer, timer));
    }

    fn wake(&self, consumer: ConsumerId, world: &mut World) {
        world.agenda.send(world.now, Event::Consumer(self.id, consumer, ConsumerTimer::Poll));
    }

    #[inline]
    pub(super) fn handle_timer(&mut self, id: ConsumerId, timer: ConsumerTimer, world: &mut World) {
        let now = world.now;
        if timer != ConsumerTimer::Poll && self.consumers[id].timers[timer as usize].take_if(|at| *at == now).is_none()
        {
            return;
        }
        match timer {
            ConsumerTimer::Poll | ConsumerTimer::Commit => self.poll(id, world),
            ConsumerTimer::Processed => self.finish_record(id, world),
            ConsumerTimer::Heartbeat if self.protocol() == Protocol::Classic => self.classic_heartbeat(id, world),
            ConsumerTimer::Heartbeat => self.epoch_heartbeat(id, world),
            ConsumerTimer::PollTimeout => self.evict(id, world),
            ConsumerTimer::Metadata => self.refresh_metadata(id, world),
            ConsumerTimer::Start => self.start(id, world),
        }
    }

    /// Has the coordinator look at its deadlines no later than this.
    fn check_by(&mut self, at: Time, world: &mut World) {
        if self.check_at.is_none_or(|planned| at < planned) {
            self.check_at = Some(at);
            world.agenda.at(at, Event::Coordinator(self.id));
        }
    }

    pub(super) fn handle_check(&mut self, world: &mut World) {
        let now = world.now;
        if self.check_at.take_if(|at| *at == now).is_none() {
            return;
        }
        while let Some(place) = self.members.iter().position(|member| member.deadline() <= now) {
            let consumer = self.consumers[self.members[place].consumer].name.clone();
            world.note(Note::SessionExpired { group: self.name.clone(), consumer });
            self.remove_member(place, world);
        }
        self.advance_rebalance(world);
        if let Some(next) = self.members.iter().map(Member::deadline).min().filter(|&next| next < Time::NEVER) {
            self.check_by(next, world);
        }
    }

    /// A new member, or a static one taking over its old place under a new id.
    fn admit(&mut self, id: ConsumerId, old_place: Option<usize>, world: &World) -> usize {
        self.joins += 1;
        let consumer = &mut self.consumers[id];
        consumer.token = Some(self.joins);
        let mut random = Random::new(world.seed, 1 << 30 | u32::from(self.id.0) << 20 | self.joins);
        let uuid = uuid::Builder::from_random_bytes(std::array::from_fn(|_| random.bits() as u8)).into_uuid();
        let place = old_place.unwrap_or_else(|| {
            self.members.push(Member::default());
            self.members.len() - 1
        });
        let member = &mut self.members[place];
        member.id = match consumer.settings.protocol {
            Protocol::Classic => format!("{}-{uuid}", consumer.settings.instance().unwrap_or(&consumer.name)),
            Protocol::Consumer | Protocol::Share => uuid.to_string(),
        };
        (member.consumer, member.token, member.away) = (id, self.joins, false);
        member.settings = consumer.settings.clone();
        place
    }

    fn note_return(&mut self, id: ConsumerId, world: &mut World) {
        self.tally.returns += 1;
        world.note(Note::Returned { consumer: self.consumers[id].name.clone() });
    }

    fn static_place(&self, id: ConsumerId) -> Option<usize> {
        let instance = self.consumers[id].settings.instance()?;
        self.members.iter().position(|member| member.settings.instance() == Some(instance))
    }

    fn remove_member(&mut self, place: usize, world: &mut World) {
        let member = self.members.remove(place);
        if self.is_present(&member) {
            self.lose_partitions(member.consumer, world);
        }
        match self.protocol() {
            Protocol::Classic => self.prepare_rebalance(world),
            Protocol::Consumer | Protocol::Share => self.raise_epoch(),
        }
    }

    /// Runs the assignor over `self.counts`, and stores each member's target.
    fn run_assignor(&mut self, assignor: Assignor, owned: &dyn Fn(&Member) -> Vec<PartitionId>, world: &World) {
        let describe = |member: &Member| {
            let mut partitions = Partitions::new();
            for (topic, number) in owned(member).into_iter().map(|id| world.cluster.name_of(id)) {
                partitions.entry(topic).or_default().push(number);
            }
            // Outside the classic protocol ids are random and their order arbitrary, so names stand in.
            let id = match self.protocol() {
                Protocol::Classic => member.id.clone(),
                _ => format!("{}-{}", self.consumers[member.consumer].name, member.token),
            };
            let instance_id = member.settings.instance().map(str::to_owned);
            assignor::Member { id, instance_id, topics: member.topics.clone(), owned: partitions }
        };
        let request = Request { topics: self.counts.clone(), members: self.members.iter().map(describe).collect() };
        self.members.iter_mut().for_each(|member| member.target.clear());
        self.assignor = Some(assignor);
        for grant in assignor::assign(assignor, &request).iter().flat_map(|assignment| assignment.grants()) {
            let partition = world.cluster.partitions_of(grant.topic)[grant.partition as usize];
            let target = &mut self.members[grant.member].target;
            target.insert(target.partition_point(|&(other, _)| other < partition), (partition, grant.reason));
        }
    }

    /// The partition counts of the members' topics, in metadata fetched at that time.
    fn counts_as_of(&self, time: Time, world: &World) -> BTreeMap<String, u32> {
        let mut counts = BTreeMap::new();
        for (_, topic) in world.cluster.live_topics() {
            if self.members.iter().any(|member| member.topics.contains(&topic.name)) {
                counts.insert(topic.name.clone(), world.cluster.count_as_of(&topic.name, time));
            }
        }
        counts
    }

    pub(super) fn is_busy(&self) -> bool {
        self.consumers.iter().any(Consumer::is_processing) || self.state == GroupState::CompletingRebalance
    }

    pub(super) fn waits(&self, world: &World, waits: &mut Vec<Wait>) {
        let mut wait =
            |owner, timer, until: Option<Time>| waits.extend(until.map(|until| Wait { owner, timer, until }));
        wait(Owner::Group(self.id), Timer::InitialDelay, self.phase.initial_delay());
        let locks = self.cursors.iter().flat_map(|cursor| &cursor.share.slots).filter_map(Slot::locked_until);
        wait(Owner::Group(self.id), Timer::Lock, locks.min().filter(|_| self.protocol() == Protocol::Share));
        for member in self.members.iter().filter(|member| !self.is_present(member) && member.rejoined.is_none()) {
            wait(Owner::Consumer(self.id, member.consumer), Timer::Session, Some(member.expires));
        }
        let stale = !self.members.is_empty() && self.counts != self.counts_as_of(Time::NEVER, world);
        for (id, consumer) in self.live_consumers() {
            let mut wait_for = |timer, due| wait(Owner::Consumer(self.id, id), timer, consumer.due(due));
            wait_for(Timer::Restart, ConsumerTimer::Start);
            if consumer.life == Life::Stalled || !consumer.work.is_empty() {
                wait_for(Timer::MaxPollInterval, ConsumerTimer::PollTimeout);
            }
            let batch_ms = consumer.settings.processing_ms * (consumer.in_hand() - 1);
            let batch_ends = consumer.due(ConsumerTimer::Processed).map(|next| next + Time::ms(batch_ms));
            let by_broker = matches!(consumer.subscription, Some(Subscription::Re2j(_)));
            let unnoticed = consumer.matching != consumer.topics;
            let member = self.member_of(id);
            let leads = member.zip(self.leader()).is_some_and(|(member, leader)| member.token == leader.token);
            if unnoticed && !by_broker || leads && stale && self.state == GroupState::Stable {
                wait_for(Timer::MetadataAge, ConsumerTimer::Metadata);
            }
            let has_news = member.is_some_and(|member| match self.protocol() {
                Protocol::Classic => {
                    self.state == GroupState::PreparingRebalance && !consumer.joining && !consumer.must_join
                }
                _ => stale || unnoticed && by_broker || !self.is_reconciled(member),
            });
            if has_news {
                wait_for(Timer::Heartbeat, ConsumerTimer::Heartbeat);
            }
            if consumer.work.is_empty() && consumer.life == Life::Running {
                wait_for(Timer::AutoCommit, ConsumerTimer::Commit);
            }
            wait(
                Owner::Consumer(self.id, id),
                Timer::Batch,
                batch_ends.filter(|&end| end - consumer.polled_at > LONG_BATCH),
            );
        }
    }
}

impl Member {
    /// When the coordinator will drop it, unless it hears from it first.
    fn deadline(&self) -> Time {
        match (&self.rejoined, self.revoking.is_empty()) {
            (Some(_), _) => Time::NEVER,
            (None, true) => self.expires,
            (None, false) => self.expires.min(self.revoke_by),
        }
    }
}
