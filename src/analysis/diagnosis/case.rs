//! A group as its pastes show it: who owns what, the lag and, from two pastes, the rates.

use super::Member;
use crate::analysis::describe::{self, Replicas};
use crate::kafka::assignor::{self, Assignor, Partitions, Request, assign};
use crate::kafka::names::java_order;
use hashbrown::HashMap;
use std::collections::BTreeMap;
use std::rc::Rc;

/// `auto.commit.interval.ms`: this much of a healthy member's traffic shows as lag.
pub const COMMIT_SECONDS: f64 = 5.0;
/// Members whose paces differ by less are taken to be equally fast.
const ALIKE: f64 = 1.25;

#[derive(Clone, Debug)]
pub struct Partition {
    pub topic: Rc<str>,
    pub number: u32,
    pub lag: Option<i64>,
    pub owner: Option<usize>,
    /// Records a second.
    pub arriving: f64,
    pub finishing: f64,
    earlier_lag: f64,
}

impl Partition {
    pub fn name(&self) -> String {
        format!("{}-{}", self.topic, self.number)
    }

    pub fn has_stopped(&self) -> bool {
        self.finishing == 0.0 && self.earlier_lag.min(self.backlog()) > 2.0 * COMMIT_SECONDS * self.arriving + 1.0
    }

    /// The tool reads the commit and the end at different moments, so its lag can be negative.
    pub fn backlog(&self) -> f64 {
        self.lag.unwrap_or(0).max(0) as f64
    }
}

impl Member {
    /// Twice the commit interval, since a commit also waits for the end of a poll, and a transaction's marker, which
    /// may end each partition and is never committed.
    pub(super) fn healthy_lag(&self) -> f64 {
        let pace = self.arriving.unwrap_or(0.0).max(self.finishing.unwrap_or(0.0));
        2.0 * COMMIT_SECONDS * pace + self.partitions.unwrap_or(0) as f64
    }

    pub(super) fn has_stopped(&self) -> bool {
        self.is_behind && self.finishing == Some(0.0)
    }
}

/// Why two pastes give no rates, or poor ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rates {
    Known {
        seconds: f64,
    },
    OnePaste,
    NoTime,
    /// The two are the same.
    Unchanged,
    /// Some offsets rose and others fell.
    Reset,
}

pub struct Case {
    pub name: String,
    pub members: Vec<Member>,
    /// By topic and number.
    pub partitions: Vec<Partition>,
    pub rates: Rates,
    pub has_new_owners: bool,
    pub is_rebalancing: bool,
    pub state: Option<String>,
    pub member_count: usize,
    pub stated_assignor: Option<String>,
    /// Those that give this layout.
    pub assignors: Vec<Assignor>,
    /// The layout is explained only if each member subscribes to just the topics that it holds.
    pub has_own_topics: bool,
    pub replicas: BTreeMap<String, Vec<Option<Replicas>>>,
}

fn has_offsets(group: &describe::Group) -> bool {
    group.partitions.iter().any(|partition| partition.end.is_some())
}

type Place<'a> = (&'a str, u32);

fn by_place(group: &describe::Group) -> HashMap<Place<'_>, &describe::Partition> {
    group.partitions.iter().map(|partition| ((partition.topic.as_str(), partition.partition), partition)).collect()
}

/// Whether any offset is higher in `after`.
fn has_risen(before: &describe::Group, after: &describe::Group) -> bool {
    let (earlier, rose) =
        (by_place(before), |from: Option<i64>, to: Option<i64>| from.zip(to).is_some_and(|(from, to)| to > from));
    let mut pairs =
        after.partitions.iter().filter_map(|now| Some((earlier.get(&(now.topic.as_str(), now.partition))?, now)));
    pairs.any(|(then, now)| rose(then.end, now.end) || rose(then.committed, now.committed))
}

impl Case {
    /// The pastes may come in either order. One without offsets only adds what it knows.
    pub fn of(
        first: &describe::Group,
        second: Option<&describe::Group>,
        seconds: Option<f64>,
        replicas: BTreeMap<String, Vec<Option<Replicas>>>,
    ) -> Self {
        let (earlier, now) = match second {
            Some(second) if !has_offsets(second) && (has_offsets(first) || second.members.is_empty()) => (None, first),
            Some(second) if !has_offsets(first) => (None, second),
            Some(second) if !has_risen(first, second) => (Some(second), first),
            Some(second) => (Some(first), second),
            None => (None, first),
        };
        let rates = match (earlier, seconds) {
            (None, _) => Rates::OnePaste,
            (Some(earlier), _) if has_risen(now, earlier) => Rates::Reset,
            (Some(earlier), _) if earlier == now => Rates::Unchanged,
            (_, Some(seconds)) if seconds > 0.0 => Rates::Known { seconds },
            _ => Rates::NoTime,
        };
        let both = || [Some(now), Some(first), second].into_iter().flatten();
        let mut case = Self {
            name: both().find_map(|group| group.group.clone()).unwrap_or_default(),
            members: members(now, both().flat_map(|group| &group.instances).collect()),
            partitions: Vec::new(),
            rates,
            has_new_owners: false,
            is_rebalancing: both()
                .any(|group| group.is_rebalancing && Some(group) != earlier.filter(|_| earlier != Some(now))),
            state: both().find_map(|group| group.state.clone()),
            member_count: both().find_map(|group| group.member_count).unwrap_or(0).max(now.members.len()),
            stated_assignor: both().find_map(|group| group.assignor.clone()),
            assignors: Vec::new(),
            has_own_topics: false,
            replicas,
        };
        // Newer tools leave idle members out of the offsets, and list them under `--members`.
        let listed = both().filter(|group| !has_offsets(group)).flat_map(|group| &group.members);
        let idle = listed
            .filter(|(id, held)| held.as_ref().is_some_and(Partitions::is_empty) && !now.members.contains_key(*id));
        case.members.extend(idle.map(|(id, _)| Member { id: id.clone(), partitions: Some(0), ..Member::default() }));
        case.member_count = case.member_count.max(case.members.len());
        case.add_partitions(earlier, now);
        case.sum_up_members();
        case.explain_layout();
        case
    }

    fn add_partitions(&mut self, earlier: Option<&describe::Group>, now: &describe::Group) {
        let earlier = earlier.map(by_place).unwrap_or_default();
        let places: HashMap<&str, usize> = self.members.iter().map(|member| member.id.as_str()).zip(0..).collect();
        for same_topic in now.partitions.chunk_by(|a, b| a.topic == b.topic) {
            let topic: Rc<str> = same_topic[0].topic.as_str().into();
            for partition in same_topic {
                let then = earlier.get(&(&*topic, partition.partition));
                let is_known = partition.lag.is_some() && then.is_some_and(|then| then.lag.is_some());
                let rate = |offset: fn(&describe::Partition) -> Option<i64>| match (
                    self.rates,
                    then.and_then(|then| offset(then)),
                    offset(partition),
                ) {
                    (Rates::Known { seconds }, Some(from), Some(to)) if is_known => (to - from) as f64 / seconds,
                    _ => 0.0,
                };
                self.has_new_owners |= then.is_some_and(|then| then.owner != partition.owner);
                self.partitions.push(Partition {
                    topic: topic.clone(),
                    number: partition.partition,
                    lag: partition.lag,
                    owner: partition.owner.as_deref().and_then(|owner| places.get(owner).copied()),
                    arriving: rate(|partition| partition.end),
                    finishing: rate(|partition| partition.committed),
                    earlier_lag: then.and_then(|then| then.lag).unwrap_or(0) as f64,
                });
            }
        }
    }

    fn sum_up_members(&mut self) {
        let mut sums = vec![[0.0; 4]; self.members.len()];
        for (partition, owner) in self.partitions.iter().filter_map(|partition| Some((partition, partition.owner?))) {
            let own = [partition.backlog(), partition.earlier_lag, partition.arriving, partition.finishing];
            sums[owner].iter_mut().zip(own).for_each(|(sum, part)| *sum += part);
        }
        let has_rates = matches!(self.rates, Rates::Known { .. });
        for (member, [lag, earlier_lag, arriving, finishing]) in self.members.iter_mut().zip(sums) {
            (member.lag, member.arriving, member.finishing) =
                (lag as i64, has_rates.then_some(arriving), has_rates.then_some(finishing));
            member.is_behind = has_rates && lag.min(earlier_lag) > member.healthy_lag();
        }
    }

    pub fn by_topic(&self) -> impl Iterator<Item = &[Partition]> {
        self.partitions.chunk_by(|a, b| a.topic == b.topic)
    }

    /// Topics of which somebody holds a partition. Any other is probably no longer subscribed to.
    pub fn read_topics(&self) -> impl Iterator<Item = &[Partition]> {
        self.by_topic().filter(|topic| topic.iter().any(|partition| partition.owner.is_some()))
    }

    /// Whether every partition of those topics is listed, with an owner.
    pub fn is_whole(&self) -> bool {
        let is_whole =
            |topic: &[Partition]| (0..).zip(topic).all(|(number, own)| own.number == number && own.owner.is_some());
        self.read_topics().next().is_some()
            && self.read_topics().all(is_whole)
            && self.member_count == self.members.len()
    }

    /// It sorts as the member's real id does.
    pub fn member_name(index: usize) -> String {
        format!("member-{:04}", index + 1)
    }

    /// With this many members, and topics this many times as large.
    pub fn request(&self, members: usize, growth: u32) -> Request {
        let topics: BTreeMap<_, _> =
            self.read_topics().map(|topic| (topic[0].topic.to_string(), topic.len() as u32 * growth)).collect();
        let mut held = vec![Partitions::new(); members];
        for partition in &self.partitions {
            if let Some(held) = partition.owner.and_then(|owner| held.get_mut(owner)) {
                held.entry(partition.topic.to_string()).or_default().push(partition.number);
            }
        }
        let member = |(index, owned): (usize, Partitions)| assignor::Member {
            id: Self::member_name(index),
            instance_id: None,
            topics: if self.has_own_topics && !owned.is_empty() {
                owned.keys().cloned().collect()
            } else {
                topics.keys().cloned().collect()
            },
            owned,
        };
        Request { members: held.into_iter().enumerate().map(member).collect(), topics }
    }

    /// A sticky assignor explains any layout that it would leave as it is.
    fn explain_layout(&mut self) {
        for has_own_topics in
            [false, true].into_iter().filter(|_| self.is_whole() && !self.is_rebalancing).collect::<Vec<_>>()
        {
            self.has_own_topics = has_own_topics;
            let request = self.request(self.members.len(), 1);
            let gives_layout = |&assignor: &Assignor| {
                assign(assignor, &request).is_ok_and(|assignment| {
                    assignment.by_member().values().eq(request.members.iter().map(|member| &member.owned))
                })
            };
            self.assignors =
                [Assignor::Range, Assignor::RoundRobin, Assignor::Sticky].into_iter().filter(gives_layout).collect();
            if self.stated().map_or(!self.assignors.is_empty(), |stated| self.assignors.contains(&stated)) {
                return;
            }
        }
        (self.has_own_topics, self.assignors) = (false, Vec::new());
    }

    /// The assignor that a paste names, if it is known. All sticky ones count as one.
    pub fn stated(&self) -> Option<Assignor> {
        match self.stated_assignor.as_deref()?.parse().ok()? {
            Assignor::CooperativeSticky | Assignor::Uniform => Some(Assignor::Sticky),
            stated @ (Assignor::Range | Assignor::RoundRobin | Assignor::Sticky) => Some(stated),
            Assignor::ServerRange | Assignor::Share => None,
        }
    }

    /// The one that the group is taken to use. Range is the most common default.
    pub fn assignor(&self) -> Assignor {
        self.stated().or(self.assignors.first().copied()).unwrap_or(Assignor::Sticky)
    }

    /// Kafka Streams and Connect bring their own, and under KIP-848 the broker does.
    pub fn may_change_assignor(&self) -> bool {
        self.stated_assignor.as_deref().is_none_or(|name| name != Assignor::Uniform.name() && self.stated().is_some())
    }

    /// What the members that are behind finish, on average. Members that have stopped do not count.
    pub fn usual_capacity(&self) -> Option<f64> {
        let paces: Vec<f64> = self
            .members
            .iter()
            .filter(|member| member.is_behind)
            .flat_map(|member| member.finishing)
            .filter(|&pace| pace > 0.0)
            .collect();
        let fastest = paces.iter().copied().reduce(f64::max)?;
        let usual: Vec<f64> = paces.into_iter().filter(|pace| pace * ALIKE >= fastest).collect();
        let seen = self.members.iter().flat_map(|member| member.finishing).fold(0.0, f64::max);
        Some(if seen > fastest * ALIKE { seen } else { usual.iter().sum::<f64>() / usual.len() as f64 })
    }

    /// Whether a member is behind, and yet finishes clearly less than others do.
    pub fn is_slow(member: &Member, usual: f64) -> bool {
        member.is_behind && member.finishing.is_some_and(|pace| pace * ALIKE < usual)
    }

    /// For this many members, of which the last are new.
    pub fn capacities(&self, members: usize) -> Option<Vec<f64>> {
        let usual = self.usual_capacity()?;
        let own = |index: usize| {
            let member = self.members.get(index)?;
            member.finishing.filter(|&pace| Self::is_slow(member, usual) || pace > usual)
        };
        Some((0..members).map(|index| own(index).unwrap_or(usual)).collect())
    }
}

/// In the order in which assignors seat them: static members first.
fn members(group: &describe::Group, instances: HashMap<&String, &String>) -> Vec<Member> {
    let mut ids: Vec<_> = group.members.iter().map(|(id, held)| (instances.get(id), id, held)).collect();
    ids.sort_by(|a, b| {
        b.0.is_some().cmp(&a.0.is_some()).then_with(|| java_order(a.0.unwrap_or(&a.1), b.0.unwrap_or(&b.1)))
    });
    let count = |held: &Partitions| held.values().map(Vec::len).sum();
    ids.into_iter()
        .map(|(_, id, held)| Member { id: id.clone(), partitions: held.as_ref().map(count), ..Member::default() })
        .collect()
}
