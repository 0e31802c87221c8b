//! A request with its names replaced by numbers: topics and members in the library's name order, and partitions numbered
//! through all topics.

use super::{AssignError, MAX_MEMBERS, Reason, Request, Seat};
use crate::kafka::names::java_order;
use crate::kafka::{ConsumerClient, MAX_PARTITIONS};
use hashbrown::HashMap;
use std::cmp::Ordering;
use std::ops::Range;

pub struct Problem<'a> {
    pub request: &'a Request,
    pub client: ConsumerClient,
    pub names: Vec<&'a str>,
    /// Each topic's first partition, then the total.
    pub starts: Vec<u32>,
    pub members: Vec<Subscriber>,
    /// Members by topic, in id order.
    pub subscribers: Vec<Vec<u32>>,
    /// Whether all members list the same names, missing topics included.
    pub equal: bool,
}

pub struct Subscriber {
    pub index: usize,
    /// Owned partitions that exist and that it still subscribes to, ascending.
    pub owned: Vec<u32>,
    /// Owned partitions that exist and that it no longer subscribes to.
    pub dropped: Vec<u32>,
}

impl<'a> Problem<'a> {
    pub fn new(request: &'a Request, client: ConsumerClient) -> Result<Self, AssignError> {
        if request.members.len() > MAX_MEMBERS {
            return Err(AssignError::TooManyMembers { limit: MAX_MEMBERS });
        }
        if request.topics.values().map(|&count| u64::from(count)).sum::<u64>() > MAX_PARTITIONS.into() {
            return Err(AssignError::TooManyPartitions { limit: MAX_PARTITIONS });
        }
        let mut names: Vec<&str> = request.topics.keys().map(String::as_str).collect();
        names.sort_by(|a, b| java_order(a, b));
        let mut starts = vec![0];
        for name in &names {
            starts.push(starts[starts.len() - 1] + request.topics[*name]);
        }
        let id = |index: u32| request.members[index as usize].id.as_str();
        let mut order: Vec<u32> = (0..request.members.len() as u32).collect();
        let by_code_unit = matches!(client, ConsumerClient::Java | ConsumerClient::Kafkajs);
        order.sort_by(|&a, &b| if by_code_unit { java_order(id(a), id(b)) } else { id(a).cmp(id(b)) });
        if let Some(pair) = order.windows(2).find(|pair| id(pair[0]) == id(pair[1])) {
            return Err(AssignError::RepeatedMember { id: id(pair[0]).into() });
        }

        // Missing topics get numbers past the real ones, since they count when subscriptions are compared.
        let mut numbers: HashMap<&str, usize> = names.iter().copied().zip(0..).collect();
        let mut subscribers: Vec<Vec<u32>> = vec![Vec::new(); names.len()];
        let mut members = Vec::with_capacity(order.len());
        for (member, &index) in (0..).zip(&order) {
            let given = &request.members[index as usize];
            for name in &given.topics {
                let topic = *numbers.entry(name).or_insert_with(|| {
                    subscribers.push(Vec::new());
                    subscribers.len() - 1
                });
                if subscribers[topic].last() != Some(&member) {
                    subscribers[topic].push(member);
                }
            }
            let (mut owned, mut dropped) = (Vec::new(), Vec::new());
            for (name, partitions) in &given.owned {
                let Some(&topic) = numbers.get(name.as_str()).filter(|&&topic| topic < names.len()) else { continue };
                let list = if subscribers[topic].last() == Some(&member) { &mut owned } else { &mut dropped };
                let count = starts[topic + 1] - starts[topic];
                list.extend(partitions.iter().filter(|&&p| p < count).map(|p| starts[topic] + p));
            }
            owned.sort_unstable();
            owned.dedup();
            members.push(Subscriber { index: index as usize, owned, dropped });
        }
        let equal = subscribers.iter().all(|list| list.is_empty() || list.len() == members.len());
        subscribers.truncate(names.len());
        Ok(Self { request, client, names, starts, members, subscribers, equal })
    }

    pub fn total(&self) -> usize {
        self.starts[self.names.len()] as usize
    }

    pub fn partitions(&self, topic: usize) -> Range<u32> {
        self.starts[topic]..self.starts[topic + 1]
    }

    pub fn topic_of(&self, partition: u32) -> usize {
        self.starts.partition_point(|&start| start <= partition) - 1
    }

    /// A partition's number within its topic.
    pub fn number(&self, partition: u32) -> u32 {
        partition - self.starts[self.topic_of(partition)]
    }

    /// Topics that somebody subscribes to.
    pub fn wanted(&self) -> impl Iterator<Item = usize> {
        (0..self.names.len()).filter(|&topic| !self.subscribers[topic].is_empty())
    }

    pub fn wanted_partitions(&self) -> Vec<u32> {
        self.wanted().flat_map(|topic| self.partitions(topic)).collect()
    }

    /// Wanted topics in the given order, ties by name.
    pub fn wanted_by(&self, order: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
        let mut topics: Vec<usize> = self.wanted().collect();
        topics.sort_by(|&a, &b| order(a, b));
        topics
    }

    /// Each member's seat: static members by instance id, then the rest by member id. Sarama looks only at member
    /// ids, and so does librdkafka unless all members are static.
    pub fn seating(&self) -> Vec<u32> {
        let instance = |member: u32| self.request.members[self.members[member as usize].index].instance_id.as_deref();
        let mut order: Vec<u32> = (0..self.members.len() as u32).collect();
        let by_id = match self.client {
            ConsumerClient::Librdkafka => order.iter().any(|&member| instance(member).is_none()),
            client => client == ConsumerClient::Sarama,
        };
        order.sort_by(|&a, &b| match (instance(a), instance(b)) {
            _ if by_id => Ordering::Equal,
            (Some(a), Some(b)) => java_order(a, b),
            (a, b) => b.is_some().cmp(&a.is_some()),
        });
        let mut seats = vec![0; order.len()];
        (0..).zip(order).for_each(|(seat, member)| seats[member as usize] = seat);
        seats
    }

    /// The subscribers of a topic in seating order.
    pub fn seated(&self, topic: usize, seating: &[u32]) -> Vec<u32> {
        let mut subscribers = self.subscribers[topic].clone();
        subscribers.sort_by_key(|&member| seating[member as usize]);
        subscribers
    }

    /// What each member may keep. Nobody keeps a partition that several claim.
    pub fn claims(&self) -> Vec<Vec<u32>> {
        let mut claimants = vec![0u16; self.total()];
        self.members.iter().flat_map(|member| &member.owned).for_each(|&p| claimants[p as usize] += 1);
        let sole = |p: &u32| claimants[*p as usize] == 1;
        self.members.iter().map(|member| member.owned.iter().copied().filter(sole).collect()).collect()
    }
}

/// Who holds each partition so far, and how many each member holds.
#[derive(Clone)]
pub struct Placement {
    holders: Vec<Option<(u32, Reason)>>,
    pub loads: Vec<u32>,
}

impl Placement {
    pub fn empty(problem: &Problem) -> Self {
        Self { holders: vec![None; problem.total()], loads: vec![0; problem.members.len()] }
    }

    /// Every member keeps all that it may.
    pub fn kept(problem: &Problem) -> Self {
        let mut placement = Self::empty(problem);
        for (member, claims) in (0..).zip(problem.claims()) {
            claims.into_iter().for_each(|partition| placement.give(partition, member, Reason::Kept));
        }
        placement
    }

    pub fn holder(&self, partition: u32) -> Option<u32> {
        self.holders[partition as usize].map(|(member, _)| member)
    }

    pub fn load(&self, member: u32) -> u32 {
        self.loads[member as usize]
    }

    pub fn give(&mut self, partition: u32, member: u32, reason: Reason) {
        if let Some((old, _)) = self.holders[partition as usize].replace((member, reason)) {
            self.loads[old as usize] -= 1;
        }
        self.loads[member as usize] += 1;
    }

    pub fn seats(self) -> Vec<Seat> {
        let seat =
            |(partition, held): (u32, Option<_>)| held.map(|(member, reason)| Seat { partition, member, reason });
        (0..).zip(self.holders).filter_map(seat).collect()
    }
}
