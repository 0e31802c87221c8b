//! A consumer: an application that polls, processes and commits (`app`), and its life as a process (`life`). It uses
//! a [`Client`] to fetch and to reach its coordinator, and is a [`ClassicMember`] or a [`HeartbeatMember`] of its group.

mod app;
mod classic;
mod client;
mod fetch;
mod heartbeat;
mod life;

pub use classic::ClassicMember;
pub use client::Claim;
pub use heartbeat::HeartbeatMember;

use super::agenda::ConsumerTimer;
use super::chronicle::Activity;
use super::coordinator::Member;
use super::progress::Progress;
use super::protocol::{Committer, MemberId, Topics};
use super::{ConsumerId, ConsumerSettings, GroupId, PartitionId, Subscription, Time, Timer, World};
use crate::kafka::{choices, worded};
use client::{Client, Process};
use std::rc::Rc;

/// A batch that takes longer than this to process counts as a wait.
const LONG_BATCH: Time = Time::seconds(15);

choices! {
    Life { Running, Stalled, Crashed, Closed, Failed, Removed }
}

impl Life {
    pub fn is_trouble(self) -> bool {
        matches!(self, Self::Stalled | Self::Crashed | Self::Failed)
    }
}

worded! {
    ConsumerError "exception" {
        InconsistentProtocol,
        AssignorFailed,
        FencedInstance,
        UnreleasedInstance,
        GroupFull,
        CommitFailed,
        CommitWithoutMembership,
        CommitTimeout,
        RebalanceInProgress,
        NoOffset { topic: String, partition: u32 },
        OutOfRange { topic: String, partition: u32 },
    }
}

#[derive(Clone, Debug)]
pub struct Consumer {
    pub id: ConsumerId,
    /// Its place among all consumers of the run, in the order in which they were added.
    pub serial: u16,
    /// Also its `client.id`.
    pub name: String,
    pub settings: ConsumerSettings,
    pub subscription: Option<Rc<Subscription>>,
    /// The topics that its subscription covers, whether or not it has noticed them.
    pub matching: Topics,
    pub life: Life,
    pub error: Option<ConsumerError>,
    pub processed: u64,
    starts: u32,
    /// What a crash loses.
    process: Process,
    membership: Membership,
}

#[derive(Clone, Debug)]
enum Membership {
    /// It is not running.
    None,
    Classic(ClassicMember),
    Heartbeat(HeartbeatMember),
}

/// What a consumer acts on.
pub(super) struct Surroundings<'a> {
    pub group: GroupId,
    pub world: &'a mut World,
    pub progress: &'a mut Progress,
}

impl Consumer {
    pub(super) fn new(
        id: ConsumerId,
        name: &str,
        settings: ConsumerSettings,
        subscription: Option<Rc<Subscription>>,
        matching: Topics,
    ) -> Self {
        Self {
            id,
            serial: 0,
            name: name.into(),
            settings,
            subscription,
            matching,
            life: Life::Closed,
            error: None,
            processed: 0,
            starts: 0,
            process: Process::default(),
            membership: Membership::None,
        }
    }

    pub(super) fn inherit(&mut self, partitions: impl Iterator<Item = PartitionId>) {
        self.process.inherited.extend(partitions);
    }

    #[inline]
    fn split<'a>(&'a mut self, around: &'a mut Surroundings) -> (&'a mut Membership, Client<'a>) {
        let client = Client {
            group: around.group,
            id: self.id,
            name: &self.name,
            settings: &self.settings,
            subscription: self.subscription.as_deref(),
            matching: &self.matching,
            process: &mut self.process,
            world: around.world,
            progress: around.progress,
        };
        (&mut self.membership, client)
    }

    #[inline]
    fn client<'a>(&'a mut self, around: &'a mut Surroundings) -> Client<'a> {
        self.split(around).1
    }

    pub fn is_alive(&self) -> bool {
        matches!(self.life, Life::Running | Life::Stalled)
    }

    pub fn uses_assign(&self) -> bool {
        matches!(self.subscription.as_deref(), Some(Subscription::Assign(_)))
    }

    pub fn wants_group(&self) -> bool {
        self.subscription.is_some() && !self.uses_assign()
    }

    /// The topics that it knows its subscription to cover.
    pub fn topics(&self) -> &[String] {
        &self.process.topics
    }

    /// `assignment()`, ascending.
    pub fn claims(&self) -> &[Claim] {
        &self.process.claims
    }

    pub fn claim(&self, partition: PartitionId) -> Option<&Claim> {
        self.process.place_of(partition).map(|place| &self.process.claims[place])
    }

    pub fn partitions(&self) -> Vec<PartitionId> {
        self.process.partitions()
    }

    /// The id under which it believes itself a member.
    pub fn member_id(&self) -> Option<MemberId> {
        match self.committer() {
            Committer::Member { id, .. } => Some(id),
            Committer::Outsider => None,
        }
    }

    fn committer(&self) -> Committer {
        match &self.membership {
            Membership::None => Committer::Outsider,
            Membership::Classic(member) => member.committer(),
            Membership::Heartbeat(member) => member.committer(),
        }
    }

    /// It is out of the group, and its application learns so in its next `poll()`.
    pub fn is_expelled(&self) -> bool {
        self.process.expelled
    }

    /// It has asked for its coordinator more than once, and found none.
    pub fn lacks_coordinator(&self) -> bool {
        self.process.searches > 1
    }

    /// Records that the last `poll()` returned and that are not yet processed.
    pub fn in_hand(&self) -> i64 {
        self.process.work.iter().map(|(_, offsets)| offsets.end - offsets.start).sum()
    }

    /// The record that the application is working on.
    pub fn at_work_on(&self) -> Option<(PartitionId, i64)> {
        self.process
            .work
            .front()
            .filter(|_| self.is_processing())
            .map(|(partition, offsets)| (*partition, offsets.start))
    }

    #[inline]
    pub fn activity(&self) -> Activity {
        let is_working = !self.process.work.is_empty();
        match &self.membership {
            _ if self.life != Life::Running => Activity::NotRunning(self.life),
            _ if !self.wants_group() => Activity::Outside,
            _ if self.process.expelled => Activity::Evicted,
            Membership::Classic(member) => member.activity(is_working),
            Membership::Heartbeat(member) => member.activity(is_working),
            Membership::None => Activity::Outside,
        }
    }

    /// The assignment in the last heartbeat's answer.
    pub(super) fn last_told(&self) -> &[PartitionId] {
        if let Membership::Heartbeat(member) = &self.membership { member.last_told() } else { &[] }
    }

    pub fn is_processing(&self) -> bool {
        self.due(ConsumerTimer::Processed).is_some()
    }

    /// It leads its group, and has not noticed that partitions were added.
    pub fn leads_on_stale_metadata(&self, world: &World) -> bool {
        matches!(&self.membership, Membership::Classic(member) if member.has_stale_counts(world))
    }

    /// Its commit before a rebalance has failed, and it will give up then.
    pub fn retries_commit_until(&self) -> Option<Time> {
        if let Membership::Classic(member) = &self.membership { member.retries_commit_until() } else { None }
    }

    /// It has not called `poll()` for `max.poll.interval.ms`.
    pub fn is_overdue(&self, world: &World) -> bool {
        self.process.is_occupied() && world.now >= self.process.polled_at + Time::ms(self.settings.poll_limit_ms())
    }

    /// Whether its next heartbeat would tell the coordinator of a new subscription, or find it overdue.
    pub(super) fn has_news_for(&self, member: &Member, world: &World) -> bool {
        let by_broker = matches!(self.subscription.as_deref(), Some(Subscription::Re2j(_)));
        matches!(self.membership, Membership::Heartbeat(_))
            && (self.is_overdue(world) || !by_broker && member.topics != self.process.topics)
    }

    pub(super) fn due(&self, timer: ConsumerTimer) -> Option<Time> {
        self.process.timers[timer as usize]
    }

    /// Its own running timers that matter. `committed` gives the group's offsets.
    pub(super) fn waits(
        &self,
        committed: impl Fn(PartitionId) -> Option<i64>,
        world: &World,
    ) -> [(Timer, Option<Time>); 7] {
        let due_if = |condition: bool, timer| self.due(timer).filter(|_| condition);
        let batch_ends = self
            .due(ConsumerTimer::Processed)
            .map(|next| next + Time::ms(self.settings.processing_ms * (self.in_hand() - 1)));
        let by_client = matches!(self.subscription.as_deref(), Some(Subscription::Pattern(_)));
        let stale = by_client && self.matching != self.process.topics || self.leads_on_stale_metadata(world);
        let refreshes = self.settings.metadata_age_ms != ConsumerSettings::NEVER_MS;
        let uncommitted = |claim: &Claim| {
            claim.position().is_some_and(|position| committed(claim.partition).unwrap_or(0) != position)
        };
        let may_commit =
            self.life == Life::Running && self.process.work.is_empty() && self.claims().iter().any(uncommitted);
        [
            (Timer::Restart, self.due(ConsumerTimer::Start)),
            (Timer::MaxPollInterval, self.due(ConsumerTimer::PollTimeout)),
            (Timer::MetadataAge, due_if(stale && refreshes, ConsumerTimer::Metadata)),
            (Timer::AutoCommit, due_if(may_commit, ConsumerTimer::AutoCommit)),
            (Timer::CommitRetries, self.retries_commit_until()),
            (Timer::FetchWait, self.due(ConsumerTimer::FetchWait)),
            (Timer::Batch, batch_ends.filter(|&end| end - self.process.polled_at > LONG_BATCH)),
        ]
    }

    pub(super) fn footprint(&self) -> usize {
        size_of::<Self>() + size_of_val(self.claims())
    }
}
