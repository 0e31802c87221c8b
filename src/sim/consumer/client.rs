//! What every protocol needs of `KafkaConsumer`: the assignment, timers, metadata, commits, and the way to the
//! coordinator.

use crate::sim::agenda::{Alarm, ConsumerTimer, Message};
use crate::sim::progress::Progress;
use crate::sim::protocol::{Call, Caller, Committer, Profile, Purpose, Request, Topics};
use crate::sim::{BrokerId, ConsumerId, ConsumerSettings, GroupId, Note, PartitionId, Subscription, Time, World};
use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;
use strum::EnumCount;

/// `retry.backoff.ms` and `retry.backoff.max.ms`.
pub const BACKOFF: Time = Time::ms(100);
const LONGEST_BACKOFF: Time = Time::seconds(1);

#[derive(Clone, Debug, Default)]
pub struct Process {
    pub topics: Topics,
    pub claims: Vec<Claim>,
    /// What the scenario says it owned before the run, until its first assignment.
    pub inherited: Vec<PartitionId>,
    /// The records of the last `poll()` that are not yet processed.
    pub work: VecDeque<(PartitionId, Range<i64>)>,
    /// The partitions in which it holds share locks.
    pub locks: Vec<PartitionId>,
    /// The application is inside `commitSync()`.
    pub committing: bool,
    pub stalled: bool,
    pub expelled: bool,
    /// Where the next fetch starts among the claims.
    pub next_claim: usize,
    pub coordinator: Option<BrokerId>,
    /// Rises with each new connection to a coordinator, so that late answers are dropped.
    pub connection: u32,
    /// FindCoordinator requests since it last had one.
    pub searches: u32,
    pub polled_at: Time,
    pub metadata_at: Time,
    /// The auto-commit timer has run out, and the next `poll()` commits.
    pub commit_due: bool,
    /// When each timer is due, by `ConsumerTimer`.
    pub timers: [Option<Time>; ConsumerTimer::COUNT],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Claim {
    pub partition: PartitionId,
    pub(super) position: Position,
    /// It is about to be revoked, and is no longer fetched.
    pub(super) paused: bool,
    /// Nor is a partition of a topic that the consumer has dropped.
    pub(super) subscribed: bool,
    /// Whether records of it are being taken up.
    pub reading: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Position {
    Unknown,
    /// OffsetFetch is under way.
    Asked,
    /// The group's commit, if it has one, which is not yet checked against the log.
    Committed(Option<i64>),
    At(i64),
}

impl Claim {
    /// The next offset that `poll()` will return.
    pub fn position(&self) -> Option<i64> {
        if let Position::At(offset) = self.position { Some(offset) } else { None }
    }
}

impl Process {
    pub fn place_of(&self, partition: PartitionId) -> Option<usize> {
        self.claims.binary_search_by_key(&partition, |claim| claim.partition).ok()
    }

    pub fn claim_mut(&mut self, partition: PartitionId) -> Option<&mut Claim> {
        self.place_of(partition).map(|place| &mut self.claims[place])
    }

    pub fn partitions(&self) -> Vec<PartitionId> {
        self.claims.iter().map(|claim| claim.partition).collect()
    }

    /// The application is neither waiting inside `poll()` nor about to call it.
    #[inline]
    pub fn is_occupied(&self) -> bool {
        self.stalled || self.committing || !self.work.is_empty()
    }
}

pub struct Client<'a> {
    pub group: GroupId,
    pub id: ConsumerId,
    pub name: &'a str,
    pub settings: &'a ConsumerSettings,
    pub subscription: Option<&'a Subscription>,
    pub matching: &'a Topics,
    pub process: &'a mut Process,
    pub world: &'a mut World,
    pub progress: &'a mut Progress,
}

impl Client<'_> {
    pub fn arm(&mut self, timer: ConsumerTimer, delay: Time) {
        let at = self.world.now + delay;
        self.process.timers[timer as usize] = Some(at);
        self.world.agenda.at(at, Alarm::Consumer(self.group, self.id, timer));
    }

    #[inline]
    pub fn disarm(&mut self, timer: ConsumerTimer) {
        self.process.timers[timer as usize] = None;
    }

    pub fn is_armed(&self, timer: ConsumerTimer) -> bool {
        self.process.timers[timer as usize].is_some()
    }

    /// Has `poll()` go round again in a moment. A busy application gets there only with its next call.
    #[inline]
    pub fn wake(&mut self) {
        self.world.send(Message::Wake(self.group, self.id));
    }

    pub fn profile(&self) -> Rc<Profile> {
        Rc::new(Profile {
            client_id: self.name.into(),
            library: self.settings.client,
            instance_id: self.settings.instance().map(str::to_owned),
            strategies: self.settings.strategies.clone(),
            remote_assignor: self.settings.remote_assignor,
            session_timeout: Time::ms(self.settings.session_ms),
            rebalance_timeout: Time::ms(self.settings.max_poll_interval_ms),
        })
    }

    fn call(&mut self, to: Option<BrokerId>, request: Request) {
        let from = Caller { consumer: self.id, connection: self.process.connection };
        self.world.send(Message::Request(self.group, Box::new(Call { from, to, request })));
    }

    /// Without a coordinator, nothing is sent.
    pub fn send(&mut self, request: Request) {
        if self.has_coordinator() {
            self.call(self.process.coordinator, request);
        }
    }

    pub fn has_coordinator(&self) -> bool {
        self.process.coordinator.is_some()
    }

    pub fn find_coordinator(&mut self) {
        let reachable = self.world.cluster.any_is_up();
        if reachable {
            self.call(None, Request::FindCoordinator);
        }
        self.arm(ConsumerTimer::FindCoordinator, if reachable { BACKOFF } else { LONGEST_BACKOFF });
        self.process.searches += 1;
    }

    pub fn found_coordinator(&mut self, broker: BrokerId) {
        (self.process.coordinator, self.process.searches) = (Some(broker), 0);
        self.disarm(ConsumerTimer::FindCoordinator);
    }

    /// Whatever was under way will not be answered.
    pub fn lose_coordinator(&mut self) {
        self.process.coordinator = None;
        self.process.connection += 1;
        for claim in self.process.claims.iter_mut().filter(|claim| claim.position == Position::Asked) {
            claim.position = Position::Unknown;
        }
        self.arm(ConsumerTimer::FindCoordinator, BACKOFF);
    }

    pub fn refresh_metadata(&mut self) {
        self.process.metadata_at = self.world.now + Time::TICK;
        self.process.topics = self.matching.clone();
        self.arm(ConsumerTimer::Metadata, Time::ms(self.settings.metadata_age_ms));
    }

    pub fn is_subscribed_to(&self, partition: PartitionId) -> bool {
        self.process.topics.contains(&self.world.cluster.topic_of(partition).name)
    }

    /// Makes this the consumer's `assignment()`. Partitions that it keeps keep their positions.
    pub fn set_claims(&mut self, partitions: &[PartitionId]) {
        let (old, reader) = (std::mem::take(&mut self.process.claims), (self.group, self.id));
        for claim in old.iter().filter(|claim| partitions.binary_search(&claim.partition).is_err()) {
            self.world.cluster.partitions[claim.partition].readers.retain(|&other| other != reader);
            self.progress.set_reading(self.id, claim.partition, false, self.world);
        }
        for &partition in partitions {
            let kept = old.binary_search_by_key(&partition, |claim| claim.partition).map(|place| old[place]);
            self.process.claims.push(kept.unwrap_or_else(|_| {
                self.world.cluster.partitions[partition].readers.push(reader);
                Claim { partition, position: Position::Unknown, paused: false, subscribed: true, reading: false }
            }));
        }
        self.world.effort += (old.len() + partitions.len()) as u64;
        self.show_reading();
    }

    /// Stops fetching all but these partitions.
    pub fn pause_all_but(&mut self, kept: &[PartitionId]) {
        self.process.claims.iter_mut().for_each(|claim| claim.paused = kept.binary_search(&claim.partition).is_err());
        self.show_reading();
    }

    /// Tells the onlooker which partitions it reads.
    pub fn show_reading(&mut self) {
        let active = !self.process.stalled && !self.process.expelled;
        for claim in &mut self.process.claims {
            let reading = active && !claim.paused && claim.subscribed;
            if std::mem::replace(&mut claim.reading, reading) != reading {
                self.progress.set_reading(self.id, claim.partition, reading, self.world);
            }
        }
    }

    /// After the list of topics changed.
    pub fn review_claims(&mut self) {
        for place in 0..self.process.claims.len() {
            self.process.claims[place].subscribed = self.is_subscribed_to(self.process.claims[place].partition);
        }
        self.show_reading();
    }

    pub fn subscribed_claims(&self) -> Vec<PartitionId> {
        self.process.partitions().into_iter().filter(|&partition| self.is_subscribed_to(partition)).collect()
    }

    /// `onPartitionsRevoked` for everything that is not in `kept`. Says whether there was anything.
    pub fn revoke_all_but(&mut self, kept: &[PartitionId]) -> bool {
        let (kept, revoked): (Vec<_>, Vec<_>) =
            self.process.partitions().into_iter().partition(|partition| kept.binary_search(partition).is_ok());
        if !revoked.is_empty() {
            self.world
                .note(Note::Revoked { consumer: self.name.into(), partitions: self.world.cluster.list(&revoked) });
            self.set_claims(&kept);
        }
        !revoked.is_empty()
    }

    /// `onPartitionsAssigned` for what is new. It also restarts the auto-commit timer.
    pub fn assign(&mut self, partitions: &[PartitionId]) {
        let added: Vec<_> = partitions.iter().copied().filter(|&p| self.process.place_of(p).is_none()).collect();
        if !added.is_empty() {
            self.world.note(Note::Assigned { consumer: self.name.into(), partitions: self.world.cluster.list(&added) });
        }
        self.set_claims(partitions);
        self.pause_all_but(partitions);
        self.restart_commit_timer();
    }

    /// The consumer is no longer a member, which its application does not know yet.
    pub fn expel(&mut self) {
        self.process.expelled = true;
        self.disarm(ConsumerTimer::PollTimeout);
        self.disarm(ConsumerTimer::Heartbeat);
        self.show_reading();
    }

    /// `onPartitionsLost`.
    pub fn lose_partitions(&mut self) {
        let partitions = self.process.partitions();
        if !partitions.is_empty() {
            let partitions = self.world.cluster.list(&partitions);
            self.world.note(Note::PartitionsLost { consumer: self.name.into(), partitions });
        }
        self.set_claims(&[]);
        self.process.expelled = false;
    }

    pub fn note_eviction(&mut self) {
        self.world.note(Note::Evicted { consumer: self.name.into() });
        self.progress.tally.evictions += 1;
    }

    pub fn restart_commit_timer(&mut self) {
        self.process.commit_due = false;
        if self.settings.auto_commits() {
            self.arm(ConsumerTimer::AutoCommit, Time::ms(self.settings.commit_interval_ms));
        }
    }

    #[inline]
    pub fn auto_commit_if_due(&mut self, committer: Committer) {
        if self.process.commit_due && self.has_coordinator() {
            self.restart_commit_timer();
            self.commit(committer, Purpose::Automatic);
        }
    }

    pub fn has_positions(&self) -> bool {
        self.process.claims.iter().any(|claim| claim.position().is_some())
    }

    pub fn commit(&mut self, committer: Committer, purpose: Purpose) {
        let positions = self.process.claims.iter().filter_map(|claim| Some((claim.partition, claim.position()?)));
        let offsets: Vec<_> = positions.collect();
        if !offsets.is_empty() {
            self.send(Request::OffsetCommit { committer, purpose, offsets });
        }
    }
}
