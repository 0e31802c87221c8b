//! A member's side of the classic protocol. A rebalance moves on only inside `poll()`, one answer at a time, so a busy
//! application needs several polls for it. A background thread sends the heartbeats.

use super::ConsumerError;
use super::client::{BACKOFF, Client};
use crate::kafka::ConsumerClient;
use crate::sim::agenda::{ConsumerTimer, LATENCY};
use crate::sim::chronicle::Activity;
use crate::sim::coordinator::{Counts, run_assignor};
use crate::sim::protocol::{Committer, GroupError, Join, Joined, MemberId, Purpose, Request, Topics};
use crate::sim::{Note, PartitionId, Subscription, Time, World};

/// `poll()` wakes the heartbeat thread on time. Left alone, it looks every `retry.backoff.ms`, and is half of that late.
const THREAD_DELAY: Time = Time(BACKOFF.0 / 2);

#[derive(Clone, Debug, Default)]
pub struct ClassicMember {
    id: Option<MemberId>,
    generation: Option<u32>,
    step: Step,
    must_rejoin: bool,
    joined_topics: Topics,
    /// The topics of the whole group, while it leads.
    group_topics: Option<Vec<String>>,
    /// The partition counts that it last assigned.
    assigned_counts: Option<Counts>,
    /// What the eager sticky assignor remembers.
    previous: Vec<PartitionId>,
    /// A heartbeat is due, and the thread has not looked yet.
    dozing: bool,
}

/// How far it has come in a rebalance.
#[derive(Clone, Debug, Default)]
enum Step {
    #[default]
    None,
    /// Auto-commit saves its positions first, and tries again until the rebalance timeout.
    Committing {
        commit: Commit,
        give_up: Time,
    },
    ReadyToJoin,
    Joining,
    Joined(Result<Joined, GroupError>),
    Syncing,
    Synced(Result<Vec<PartitionId>, GroupError>),
    /// It has left with a request unanswered, and can start again only after that answer.
    Abandoned,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Commit {
    Sent,
    Failed,
    Done,
}

impl ClassicMember {
    pub fn committer(&self) -> Committer {
        self.id.map_or(Committer::Outsider, |id| Committer::Member { id, epoch: self.generation.unwrap_or(0) })
    }

    #[inline]
    pub fn activity(&self, is_working: bool) -> Activity {
        match self.step {
            Step::None if !self.must_rejoin => Activity::Settled,
            Step::Syncing if self.group_topics.is_some() => Activity::Assigning,
            Step::Joining | Step::Syncing | Step::Abandoned => Activity::Waiting,
            _ if is_working => Activity::Busy,
            Step::None if self.generation.is_some() => Activity::Settled,
            Step::Committing { .. } if self.generation.is_some() => Activity::Committing,
            _ => Activity::Waiting,
        }
    }

    pub fn retries_commit_until(&self) -> Option<Time> {
        if let Step::Committing { commit: Commit::Failed, give_up } = self.step { Some(give_up) } else { None }
    }

    pub fn has_stale_counts(&self, world: &World) -> bool {
        let present = |topics: &Vec<String>| world.cluster.counts_as_of(Time::NEVER, |topic| topics.contains(topic));
        self.group_topics.is_some() && self.group_topics.as_ref().map(present) != self.assigned_counts
    }

    /// Whether its metadata covers the topic.
    pub fn watches(&self, topic: &str) -> bool {
        self.group_topics.iter().flatten().any(|name| name == topic)
    }

    /// A rebalance waits for its next `poll()`.
    pub fn awaits_poll(&self) -> bool {
        match self.step {
            Step::None => self.must_rejoin,
            Step::Committing { commit, .. } => commit == Commit::Done,
            Step::ReadyToJoin | Step::Joined(_) | Step::Synced(_) => true,
            Step::Joining | Step::Syncing | Step::Abandoned => false,
        }
    }

    fn is_rebalancing(&self) -> bool {
        matches!(self.step, Step::ReadyToJoin | Step::Joining | Step::Joined(_) | Step::Syncing)
    }

    /// What `commitSync()` would throw without asking the coordinator.
    pub fn check_commit(&self) -> Result<(), ConsumerError> {
        match self.generation {
            _ if self.is_rebalancing() => Err(ConsumerError::RebalanceInProgress),
            None => Err(ConsumerError::CommitFailed),
            Some(_) => Ok(()),
        }
    }

    fn known_counts(&self, client: &Client) -> Counts {
        let topics = self.group_topics.as_deref().unwrap_or(&client.process.topics);
        client.world.cluster.counts_as_of(client.process.metadata_at, |topic| topics.contains(topic))
    }

    /// After its subscription or its metadata changed.
    pub fn review(&mut self, client: &mut Client) {
        self.must_rejoin |= self.generation.is_none() || self.joined_topics != client.process.topics;
        let Some(assigned) = &self.assigned_counts else { return };
        let known = self.known_counts(client);
        self.must_rejoin |= known != *assigned;
        for &(topic, partitions) in known.iter().filter(|count| !assigned.contains(count)) {
            let topic = client.world.cluster.topics[topic].name.clone();
            let note = Note::PartitionsNoticed { client: client.name.into(), topic, partitions };
            client.world.journal.write_rarely(client.world.now, note);
        }
    }

    /// Takes every step that needs no further answer.
    #[inline]
    pub fn poll(&mut self, client: &mut Client) -> Result<(), ConsumerError> {
        loop {
            self.step = match std::mem::take(&mut self.step) {
                Step::None if !self.must_rejoin => {
                    client.auto_commit_if_due(self.committer());
                    return Ok(());
                }
                Step::None if client.has_coordinator() => self.begin(client),
                Step::Committing { commit, give_up } if commit == Commit::Done || client.world.now >= give_up => {
                    self.give_up_partitions(client)
                }
                Step::Committing { commit: Commit::Failed, give_up }
                    if !client.is_armed(ConsumerTimer::RetryCommit) =>
                {
                    client.commit(self.committer(), Purpose::BeforeRebalance);
                    client.arm(ConsumerTimer::RetryCommit, BACKOFF);
                    Step::Committing { commit: Commit::Failed, give_up }
                }
                Step::ReadyToJoin if client.has_coordinator() => self.join(client),
                Step::Joined(Ok(joined)) if client.has_coordinator() => self.sync(joined, client)?,
                Step::Synced(Ok(assignment)) => self.complete(assignment, client),
                Step::Joined(Err(error)) | Step::Synced(Err(error)) => {
                    self.step = Step::ReadyToJoin;
                    self.handle_error(error, client)?;
                    continue;
                }
                waiting => {
                    self.step = waiting;
                    return Ok(());
                }
            };
        }
    }

    fn begin(&mut self, client: &mut Client) -> Step {
        if let Some(Subscription::Pattern(_)) = client.subscription {
            client.refresh_metadata();
        }
        if !client.settings.auto_commits() || self.generation.is_none() || !client.has_positions() {
            return self.give_up_partitions(client);
        }
        if !client.settings.strategies.cooperative() {
            client.pause_all_but(&[]);
        }
        client.commit(self.committer(), Purpose::BeforeRebalance);
        Step::Committing {
            commit: Commit::Sent,
            give_up: client.world.now + Time::ms(client.settings.max_poll_interval_ms),
        }
    }

    fn give_up_partitions(&mut self, client: &mut Client) -> Step {
        if self.generation.is_none() {
            client.lose_partitions();
            self.previous.clear();
        }
        client.revoke_all_but(&if client.settings.strategies.cooperative() {
            client.subscribed_claims()
        } else {
            Vec::new()
        });
        self.group_topics = None;
        Step::ReadyToJoin
    }

    /// There are no heartbeats while it waits for the answer.
    fn join(&mut self, client: &mut Client) -> Step {
        let mut owned =
            if client.settings.strategies.cooperative() { client.process.partitions() } else { self.previous.clone() };
        owned.extend(&client.process.inherited);
        self.joined_topics = client.process.topics.clone();
        let join = Join { member: self.id, profile: client.profile(), topics: self.joined_topics.clone(), owned };
        client.send(Request::JoinGroup(join));
        client.disarm(ConsumerTimer::Heartbeat);
        Step::Joining
    }

    fn sync(
        &mut self,
        Joined { member, generation, assignor, members, skip_assignment }: Joined,
        client: &mut Client,
    ) -> Result<Step, ConsumerError> {
        (self.id, self.generation) = (Some(member), Some(generation));
        let mut shares = Vec::new();
        if !members.is_empty() {
            let mut topics: Vec<&String> = members.iter().flat_map(|member| member.topics.iter()).collect();
            topics.sort_unstable();
            topics.dedup();
            let library = client.settings.client;
            topics.retain(|topic| library != ConsumerClient::Kafkajs || client.process.topics.contains(topic));
            if library.refreshes_to_assign() || topics.iter().any(|topic| !client.process.topics.contains(topic)) {
                client.refresh_metadata();
            }
            self.group_topics = Some(topics.into_iter().cloned().collect());
            let counts = self.known_counts(client);
            if !skip_assignment {
                let targets = run_assignor(library, assignor, &counts, &members, client.world)
                    .or(Err(ConsumerError::AssignorFailed))?;
                shares = members.iter().map(|member| member.id).zip(targets).collect();
            }
            self.assigned_counts = Some(counts);
        }
        client.send(Request::SyncGroup { member, generation, shares });
        client.arm(ConsumerTimer::Heartbeat, Time::ms(client.settings.heartbeat_ms));
        Ok(Step::Syncing)
    }

    fn complete(&mut self, mut assignment: Vec<PartitionId>, client: &mut Client) -> Step {
        if let Some(Subscription::Pattern(_)) = client.subscription {
            client.refresh_metadata();
        }
        // A former leader, too, compares its metadata with what it once assigned, and may rejoin for that alone.
        self.review(client);
        self.assigned_counts.take_if(|_| self.group_topics.is_none());
        if client.settings.client == ConsumerClient::Kafkajs {
            assignment.retain(|&partition| client.is_subscribed_to(partition));
        }
        let by_list = matches!(client.subscription, Some(Subscription::Topics(_)));
        if by_list && !assignment.iter().all(|&partition| client.is_subscribed_to(partition)) {
            self.must_rejoin = true;
            return Step::None;
        }
        let gives_up_inherited = client.process.inherited.drain(..).any(|partition| !assignment.contains(&partition));
        self.must_rejoin |=
            client.revoke_all_but(&assignment) || gives_up_inherited && client.settings.strategies.cooperative();
        client.assign(&assignment);
        self.previous = assignment;
        Step::None
    }

    pub fn handle_join(&mut self, result: Result<Joined, GroupError>) {
        self.step = if let Step::Joining = self.step { Step::Joined(result) } else { Step::None };
    }

    pub fn handle_sync(&mut self, result: Result<Vec<PartitionId>, GroupError>) {
        if let Step::Syncing = self.step {
            self.must_rejoin = result.is_err();
            self.step = Step::Synced(result);
        } else {
            self.step = Step::None;
        }
    }

    pub fn handle_commit(&mut self, result: Result<(), GroupError>) {
        if let Step::Committing { commit, .. } = &mut self.step {
            *commit = if result == Err(GroupError::UnknownTopicOrPartition) { Commit::Failed } else { Commit::Done };
        }
    }

    /// An error in the answer to a heartbeat or a commit. One from before this rebalance is out of date.
    pub fn handle_complaint(&mut self, error: GroupError, client: &mut Client) -> Result<(), ConsumerError> {
        let outdated = self.is_rebalancing() || self.generation.is_none();
        if outdated && error != GroupError::FencedInstanceId { Ok(()) } else { self.handle_error(error, client) }
    }

    fn handle_error(&mut self, error: GroupError, client: &mut Client) -> Result<(), ConsumerError> {
        match error {
            GroupError::RebalanceInProgress => self.must_rejoin = true,
            GroupError::MemberIdRequired(id) => self.id = Some(id),
            GroupError::IllegalGeneration => self.reset(self.id, client),
            GroupError::UnknownMemberId => self.reset(None, client),
            GroupError::UnknownTopicOrPartition => {}
            GroupError::InconsistentGroupProtocol => return Err(ConsumerError::InconsistentProtocol),
            GroupError::GroupMaxSizeReached => return Err(ConsumerError::GroupFull),
            GroupError::FencedInstanceId | GroupError::UnreleasedInstanceId => {
                self.reset(None, client);
                return Err(ConsumerError::FencedInstance);
            }
        }
        Ok(())
    }

    fn reset(&mut self, id: Option<MemberId>, client: &mut Client) {
        let unanswered = matches!(self.step, Step::Joining | Step::Syncing | Step::Abandoned);
        (self.id, self.generation, self.must_rejoin) = (id, None, true);
        self.step = if unanswered { Step::Abandoned } else { Step::None };
        client.expel();
    }

    pub fn handle_disconnection(&mut self) {
        match &mut self.step {
            Step::Committing { commit: commit @ Commit::Sent, .. } => *commit = Commit::Failed,
            Step::Joining | Step::Syncing => self.step = Step::ReadyToJoin,
            Step::Abandoned => self.step = Step::None,
            _ => {}
        }
    }

    fn has_heartbeat_thread(&self) -> bool {
        self.generation.is_some() && !matches!(self.step, Step::ReadyToJoin | Step::Joining | Step::Joined(_))
    }

    /// Puts a heartbeat off until the record in hand is done, or a stuck application may be going again.
    fn awaits_application(&mut self, client: &mut Client) -> bool {
        let record_ends = client.process.timers[ConsumerTimer::Processed as usize].filter(|_| !self.dozing);
        let delay = if client.process.stalled { Some(BACKOFF) } else { record_ends.map(|at| at - client.world.now) };
        self.dozing = delay.is_some();
        delay.inspect(|&delay| client.arm(ConsumerTimer::Heartbeat, delay)).is_some()
    }

    pub fn heartbeat(&mut self, client: &mut Client) {
        if !client.settings.client.heartbeats_in_background() && self.awaits_application(client) {
            return;
        }
        self.dozing = !self.dozing && client.process.is_occupied() && client.settings.client.heartbeats_in_background();
        if self.dozing {
            client.arm(ConsumerTimer::Heartbeat, THREAD_DELAY);
        } else if let (Some(member), Some(generation), true) = (self.id, self.generation, self.has_heartbeat_thread()) {
            client.send(Request::Heartbeat { member, generation });
            // The interval starts after the answer, so a dead member's session ends just before its peers' heartbeats.
            client.arm(ConsumerTimer::Heartbeat, Time::ms(client.settings.heartbeat_ms) + LATENCY + LATENCY);
        }
    }

    /// No `poll()` for `max.poll.interval.ms`: the heartbeat thread leaves the group.
    pub fn handle_poll_timeout(&mut self, client: &mut Client) {
        if self.has_heartbeat_thread() {
            client.note_eviction();
            self.send_leave(client);
        }
    }

    /// As `close()` and `unsubscribe()` do.
    pub fn leave(&mut self, client: &mut Client) {
        if self.generation.is_some() && !self.is_rebalancing() {
            client.revoke_all_but(&[]);
        }
        self.send_leave(client);
        client.lose_partitions();
        (self.group_topics, self.must_rejoin) = (None, false);
    }

    /// A static member says nothing, and keeps its place until its session expires.
    fn send_leave(&mut self, client: &mut Client) {
        if let Some(member) = self.id.filter(|_| client.settings.instance().is_none()) {
            client.send(Request::LeaveGroup { member });
        }
        self.reset(None, client);
    }
}
