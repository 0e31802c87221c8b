//! Who reads what under each assignor, once the group has settled.

use super::script::{self, CHANGE_AT, SETTLE};
use super::{Change, Experiment, Group, Member, Observer};
use crate::kafka::assignor::Assignor;
use crate::scenario::Scenario;
use crate::sim::{ConsumerId, Sim, Time};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub struct Assignors {
    pub group: Rc<Group>,
    pub change: Option<Change>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// The members that are there in the end.
    pub shares: Vec<Share>,
    /// Partitions that one member lost and another gained.
    pub moved: usize,
    pub unread: usize,
    pub rebalances: u32,
    /// The topic that its subscribers share least evenly.
    pub widest_gap: Gap,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Share {
    pub member: Member,
    /// Which gives its letter in the run.
    pub serial: u16,
    /// For each of the group's topics.
    pub held: Vec<Vec<Held>>,
    /// Records a second. Members that hold the same partition are taken to read equal parts of it.
    pub load: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Held {
    pub number: u32,
    pub is_new: bool,
}

/// The fewest and the most partitions of one topic that a subscriber has.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gap {
    pub topic: usize,
    pub least: usize,
    pub most: usize,
}

impl Gap {
    pub fn width(self) -> usize {
        self.most - self.least
    }
}

impl Share {
    pub fn count(&self) -> usize {
        self.held.iter().map(Vec::len).sum()
    }
}

impl Layout {
    pub fn least(&self) -> usize {
        self.shares.iter().map(Share::count).min().unwrap_or(0)
    }

    pub fn most(&self) -> usize {
        self.shares.iter().map(Share::count).max().unwrap_or(0)
    }

    pub fn idle(&self) -> usize {
        self.shares.iter().filter(|share| share.count() == 0).count()
    }

    pub fn top_load(&self) -> f64 {
        self.shares.iter().map(|share| share.load).fold(0.0, f64::max)
    }
}

impl Experiment for Assignors {
    type Variant = Assignor;
    type Observer = Before;

    fn variants(&self) -> Vec<Assignor> {
        Assignor::ALL.iter().copied().filter(|&assignor| self.group.client.has(assignor)).collect()
    }

    fn scenario(&self, assignor: Assignor) -> Scenario {
        let commands = self.change.iter().map(|change| script::change(&self.group, change)).collect();
        Scenario { commands, ..script::steady(&self.group, assignor) }
    }

    fn end(&self) -> Time {
        let is_static = |name| self.group.member(name).is_some_and(|member| member.instance.is_some());
        match &self.change {
            None => Time::ZERO,
            Some(Change::Leave(name)) if is_static(name) => CHANGE_AT + script::session_timeout() + SETTLE,
            Some(_) => CHANGE_AT + SETTLE,
        }
    }

    fn observe(&self, at_zero: &Sim) -> Before {
        Before { group: self.group.clone(), readers: readers(&self.group, at_zero) }
    }
}

/// By topic and partition.
type Readers = Vec<Vec<Vec<ConsumerId>>>;

fn readers(group: &Group, sim: &Sim) -> Readers {
    let of_topic = |name| {
        let partitions = sim.world.cluster.partitions_of(name).iter();
        partitions.map(|&id| sim.groups[0].progress.cursors[id].readers().to_vec()).collect()
    };
    group.topics.iter().map(|topic| of_topic(&topic.name)).collect()
}

/// The group before the change.
pub struct Before {
    group: Rc<Group>,
    readers: Readers,
}

impl Observer for Before {
    type Finding = Layout;

    fn finish(self, sim: &Sim) -> Layout {
        let (group, running) = (&self.group, &sim.groups[0]);
        let after = readers(group, sim);
        let members = group.members.iter().cloned().chain([group.newcomer()]).zip(&running.consumers);
        let empty = vec![Vec::new(); group.topics.len()];
        let mut shares: Vec<Share> = members
            .map(|(member, consumer)| Share { member, serial: consumer.serial, held: empty.clone(), load: 0.0 })
            .collect();
        let (mut moved, mut unread) = (0, 0);
        for (index, topic) in group.topics.iter().enumerate() {
            for (number, (old, new)) in self.readers[index].iter().zip(&after[index]).enumerate() {
                for reader in new {
                    let share = &mut shares[reader.index()];
                    share.held[index].push(Held { number: number as u32, is_new: !old.contains(reader) });
                    share.load += topic.partition_rate(number) / new.len() as f64;
                }
                let is_lost = old.iter().any(|reader| !new.contains(reader));
                moved += usize::from(is_lost && new.iter().any(|reader| !old.contains(reader)));
                unread += usize::from(new.is_empty());
            }
        }
        shares.retain(|share| running.consumers[usize::from(share.serial)].is_alive());
        let (widest_gap, rebalances) = (widest_gap(group, &shares), running.progress.tally.rebalances);
        Layout { shares, moved, unread, rebalances, widest_gap }
    }
}

fn widest_gap(group: &Group, shares: &[Share]) -> Gap {
    let gaps = group.topics.iter().enumerate().map(|(index, topic)| {
        let subscribers = shares.iter().filter(|share| share.member.reads(topic));
        let counts: Vec<usize> = subscribers.map(|share| share.held[index].len()).collect();
        let (least, most) = (counts.iter().min(), counts.iter().max());
        Gap { topic: index, least: least.copied().unwrap_or(0), most: most.copied().unwrap_or(0) }
    });
    gaps.rev().max_by_key(|gap| gap.width()).unwrap_or_default()
}
