//! Who reads which partition. [`assign`] takes a [`Request`] and gives an [`Assignment`], in which every
//! [`Grant`] carries its [`Reason`]. Each assignor has a file, and works on the numbered form in `problem`.
//! [`assign_as`] does the same for a library other than Java's.

mod chains;
mod franz_go;
mod kafka_go;
mod kafkajs;
mod ladder;
mod problem;
mod range;
mod round_robin;
mod share;
mod sticky;
mod sticky_by_turns;
mod uniform;

use super::{ConsumerClient, choices, worded};
use problem::Problem;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const MAX_MEMBERS: usize = 5000;

choices! {
    Assignor { Range, RoundRobin = "roundrobin", Sticky, CooperativeSticky, Uniform, ServerRange, Share }
}

/// Partition numbers by topic.
pub type Partitions = BTreeMap<String, Vec<u32>>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Request {
    /// Partition counts.
    pub topics: BTreeMap<String, u32>,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Member {
    pub id: String,
    #[serde(default)]
    pub instance_id: Option<String>,
    pub topics: Vec<String>,
    /// What the member brings from the previous generation.
    #[serde(default)]
    pub owned: Partitions,
}

impl Member {
    pub fn new(id: &str, topics: &[&str]) -> Self {
        Self { id: id.into(), topics: topics.iter().map(|&topic| topic.into()).collect(), ..Self::default() }
    }
}

worded! {
    AssignError "assign" {
        TooManyMembers { limit: usize },
        TooManyPartitions { limit: u32 },
        RepeatedMember { id: String },
        NoSuchAssignor { library: &'static str, assignor: &'static str, choices: String },
        NoStaticMembers { library: &'static str },
        /// kafka-python's round robin throws when a member's turn comes for a topic that it does not subscribe to.
        LeaderFails,
    }
}

worded! {
    #[derive(Copy)]
    Reason "grant" {
        /// `seat` counts from 1 among the topic's subscribers.
        Run { seat: u32, subscribers: u32, partitions: u32, first: u32, last: u32, count: u32 },
        /// `card` counts from 1 in the deal of all partitions.
        Dealt { card: u32, seat: u32, members: u32 },
        /// kafka-go's range. `seat` counts from 1 among the topic's subscribers.
        Slice { seat: u32, subscribers: u32, partitions: u32, count: u32 },
        /// kafka-go's round robin, which starts again with each topic.
        DealtPerTopic { seat: u32, subscribers: u32 },
        /// Sarama's round robin.
        DealtAsText { card: u32, seat: u32, members: u32 },
        /// KafkaJS's round robin.
        DealtByLeader { card: u32, seat: u32, members: u32 },
        /// Given to a member that does not subscribe to its topic, and so read by nobody.
        Ignored,
        Kept,
        BelowQuota { quota: u32 },
        Extra { quota: u32 },
        Lightest { load: u32 },
        Levelled { from: u32, to: u32 },
        /// franz-go with unequal subscriptions. `load` is what the member ends with.
        Evened { load: u32 },
        Shared { holders: u32 },
        /// Meant for this member, but not handed over until its present owner has let go.
        Withheld,
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grant<'a> {
    pub topic: &'a str,
    pub partition: u32,
    /// An index into the request's members.
    pub member: usize,
    pub reason: Reason,
}

/// One partition's holder, in the numbered form.
#[derive(Clone, Copy, Debug)]
struct Seat {
    partition: u32,
    member: u32,
    reason: Reason,
}

pub struct Assignment<'a> {
    problem: Problem<'a>,
    seats: Vec<Seat>,
}

/// As the Java client or the broker assigns.
pub fn assign(assignor: Assignor, request: &Request) -> Result<Assignment<'_>, AssignError> {
    assign_as(ConsumerClient::Java, assignor, request)
}

/// As a group assigns whose leader is the first member, and is written with this library.
pub fn assign_as(client: ConsumerClient, assignor: Assignor, request: &Request) -> Result<Assignment<'_>, AssignError> {
    use ConsumerClient::{FranzGo, Java, KafkaGo, KafkaPython, Kafkajs, Sarama};
    check_offered(client, assignor, Assignor::ALL)?;
    if !client.has_static_members() && request.members.iter().any(|member| member.instance_id.is_some()) {
        return Err(AssignError::NoStaticMembers { library: client.title() });
    }
    let by_broker = matches!(assignor, Assignor::Uniform | Assignor::ServerRange | Assignor::Share);
    let problem = Problem::new(request, if by_broker { Java } else { client })?;
    let mut seats = match (assignor, client) {
        _ if problem.members.is_empty() => Vec::new(),
        (Assignor::Range, KafkaGo) => kafka_go::range(&problem),
        (Assignor::Range | Assignor::ServerRange, _) => range::assign(&problem),
        (Assignor::RoundRobin, KafkaGo) => kafka_go::round_robin(&problem),
        (Assignor::RoundRobin, Kafkajs) => kafkajs::assign(&problem),
        (Assignor::RoundRobin, KafkaPython) => round_robin::assign_without_passing(&problem)?,
        (Assignor::RoundRobin, Sarama) => round_robin::assign_in_text_order(&problem),
        (Assignor::RoundRobin, _) => round_robin::assign(&problem),
        (Assignor::Sticky | Assignor::CooperativeSticky, Java) => sticky::assign(&problem),
        (Assignor::Sticky | Assignor::CooperativeSticky, FranzGo) => franz_go::assign(&problem),
        (Assignor::Sticky | Assignor::CooperativeSticky, _) => sticky_by_turns::assign(&problem),
        (Assignor::Uniform, _) => uniform::assign(&problem),
        (Assignor::Share, _) => share::assign(&problem),
    };
    if assignor == Assignor::CooperativeSticky {
        sticky::withhold(&problem, &mut seats);
    }
    Ok(Assignment { problem, seats })
}

/// A refusal lists those of `choices` that the library has.
pub fn check_offered(client: ConsumerClient, assignor: Assignor, choices: &[Assignor]) -> Result<(), AssignError> {
    if client.has(assignor) {
        return Ok(());
    }
    let offered: Vec<_> = choices.iter().filter(|&&other| client.has(other)).map(|other| other.name()).collect();
    Err(AssignError::NoSuchAssignor { library: client.title(), assignor: assignor.name(), choices: offered.join(", ") })
}

impl<'a> Assignment<'a> {
    /// Withheld and ignored partitions included.
    pub fn grants(&self) -> impl Iterator<Item = Grant<'a>> {
        self.seats.iter().map(|seat| {
            let topic = self.problem.topic_of(seat.partition);
            Grant {
                topic: self.problem.names[topic],
                partition: seat.partition - self.problem.starts[topic],
                member: self.problem.members[seat.member as usize].index,
                reason: seat.reason,
            }
        })
    }

    /// What each member receives and reads, by member id.
    pub fn by_member(&self) -> BTreeMap<String, Partitions> {
        let members = &self.problem.request.members;
        let mut shares = vec![Partitions::new(); members.len()];
        for grant in self.grants().filter(|grant| !matches!(grant.reason, Reason::Withheld | Reason::Ignored)) {
            let list = shares[grant.member].entry(grant.topic.into()).or_default();
            list.insert(list.partition_point(|&other| other < grant.partition), grant.partition);
        }
        let mut by_member = BTreeMap::new();
        by_member.extend(members.iter().map(|member| member.id.clone()).zip(shares));
        by_member
    }
}
