//! Who reads which partition. [`assign`] takes a [`Request`] and gives an [`Assignment`], in which every
//! [`Grant`] carries its [`Reason`]. Each assignor has a file, and works on the numbered form in `problem`.

mod ladder;
mod problem;
mod range;
mod round_robin;
mod share;
mod sticky;
mod uniform;

use super::{choices, worded};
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
    }
}

worded! {
    #[derive(Copy)]
    Reason "grant" {
        /// `seat` counts from 1 among the topic's subscribers.
        Run { seat: u32, subscribers: u32, partitions: u32, first: u32, last: u32, count: u32 },
        /// `card` counts from 1 in the deal of all partitions.
        Dealt { card: u32, seat: u32, members: u32 },
        Kept,
        BelowQuota { quota: u32 },
        Extra { quota: u32 },
        Lightest { load: u32 },
        Levelled { from: u32, to: u32 },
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

pub fn assign(assignor: Assignor, request: &Request) -> Result<Assignment<'_>, AssignError> {
    let problem = Problem::new(request)?;
    let seats = match assignor {
        Assignor::Range | Assignor::ServerRange => range::assign(&problem),
        Assignor::RoundRobin => round_robin::assign(&problem),
        Assignor::Sticky => sticky::assign(&problem),
        Assignor::CooperativeSticky => sticky::assign_cooperatively(&problem),
        Assignor::Uniform => uniform::assign(&problem),
        Assignor::Share => share::assign(&problem),
    };
    Ok(Assignment { problem, seats })
}

impl<'a> Assignment<'a> {
    /// Withheld partitions included.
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

    /// What each member receives, by member id.
    pub fn by_member(&self) -> BTreeMap<String, Partitions> {
        let members = &self.problem.request.members;
        let mut shares = vec![Partitions::new(); members.len()];
        for grant in self.grants().filter(|grant| grant.reason != Reason::Withheld) {
            let list = shares[grant.member].entry(grant.topic.into()).or_default();
            list.insert(list.partition_point(|&other| other < grant.partition), grant.partition);
        }
        let mut by_member = BTreeMap::new();
        by_member.extend(members.iter().map(|member| member.id.clone()).zip(shares));
        by_member
    }
}
