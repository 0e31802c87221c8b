//! How franz-go evens unequal subscriptions. Light members take from heavy ones through chains of members in between,
//! and then any moves that the same balance can do without are undone. Only counts matter until the end.

use super::problem::Placement;
use super::{Problem, Reason};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;

/// One member's part of one topic.
struct Stake {
    topic: usize,
    member: usize,
    has: u32,
    owned: u32,
}

struct Table {
    stakes: Vec<Stake>,
    by_topic: Vec<Range<usize>>,
    by_member: Vec<Vec<usize>>,
    loads: Vec<u32>,
}

pub fn level(problem: &Problem, filled: &Placement) -> Placement {
    let kept = Placement::kept(problem);
    let mut table = Table::new(problem, filled, &kept);
    table.even_out();
    while let Some(changes) = table.find_saving() {
        changes.into_iter().for_each(|(stake, by)| table.change(stake, by));
    }
    table.place(problem, &kept)
}

impl Table {
    fn new(problem: &Problem, filled: &Placement, kept: &Placement) -> Self {
        let (mut stakes, mut by_topic, mut by_member) = (Vec::new(), Vec::new(), vec![Vec::new(); filled.loads.len()]);
        for (topic, subscribers) in problem.subscribers.iter().enumerate() {
            let first = stakes.len();
            for &member in subscribers {
                by_member[member as usize].push(stakes.len());
                stakes.push(Stake { topic, member: member as usize, has: 0, owned: 0 });
            }
            for partition in problem.partitions(topic) {
                if let Some(Ok(place)) = filled.holder(partition).map(|holder| subscribers.binary_search(&holder)) {
                    stakes[first + place].has += 1;
                    stakes[first + place].owned += u32::from(kept.holder(partition).is_some());
                }
            }
            by_topic.push(first..stakes.len());
        }
        Self { stakes, by_topic, by_member, loads: filled.loads.clone() }
    }

    fn change(&mut self, stake: usize, by: i32) {
        let Stake { member, has, .. } = &mut self.stakes[stake];
        *has = has.saturating_add_signed(by);
        self.loads[*member] = self.loads[*member].saturating_add_signed(by);
    }

    /// The lightest members take in turn. One that can reach nobody heavy enough drops out.
    fn even_out(&mut self) {
        let mut levels: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
        self.loads.iter().enumerate().for_each(|(member, &load)| levels.entry(load).or_default().push(member));
        while let Some((&lightest, waiting)) = levels.first_key_value()
            && levels.keys().next_back().is_some_and(|&heaviest| heaviest > lightest + 1)
        {
            let member = waiting[0];
            let chain = self.find_chain(member);
            if chain.is_empty() {
                leave_level(&mut levels, lightest, member);
            }
            for (stake, by) in chain {
                let member = self.stakes[stake].member;
                leave_level(&mut levels, self.loads[member], member);
                self.change(stake, by);
                levels.entry(self.loads[member]).or_default().push(member);
            }
        }
    }

    /// Changes by which `start` gains a partition from a member with at least two more. The heaviest are asked first.
    fn find_chain(&self, start: usize) -> Vec<(usize, i32)> {
        let mut passes: Vec<Option<(usize, usize)>> = vec![None; self.loads.len()];
        let mut searched = vec![false; self.by_topic.len()];
        let mut queue = BinaryHeap::from([(self.loads[start], Reverse((0, start)))]);
        while let Some((load, Reverse((distance, member)))) = queue.pop() {
            if load > self.loads[start] + 1 {
                let links = std::iter::successors(passes[member], |&(_, taking)| passes[self.stakes[taking].member]);
                return links.flat_map(|(giving, taking)| [(giving, -1), (taking, 1)]).collect();
            }
            for &taking in &self.by_member[member] {
                let topic = self.stakes[taking].topic;
                if std::mem::replace(&mut searched[topic], true) {
                    continue;
                }
                for giving in self.by_topic[topic].clone() {
                    let Stake { member: giver, has, .. } = self.stakes[giving];
                    if has > 0 && giver != start && passes[giver].is_none() {
                        passes[giver] = Some((giving, taking));
                        queue.push((self.loads[giver], Reverse((distance + 1, giver))));
                    }
                }
            }
        }
        Vec::new()
    }

    /// Changes that move fewer partitions and are as even: a negative cycle, by Bellman-Ford, among members, topics and
    /// loads. A step through a load lets two members that are one apart change places.
    fn find_saving(&self) -> Option<Vec<(usize, i32)>> {
        let (members, first_load) = (self.loads.len(), self.loads.len() + self.by_topic.len());
        let nodes = first_load + *self.loads.iter().max()? as usize + 2;
        let (mut costs, mut steps) = (vec![0; nodes], vec![None; nodes]);
        loop {
            let mut improved = None;
            let mut relax = |from: usize, to: usize, cost: i32, change: Option<(usize, i32)>| {
                if costs[from] + cost < costs[to] {
                    (costs[to], steps[to], improved) = (costs[from] + cost, Some((from, change)), Some(to));
                }
            };
            for &stake in self.by_member.iter().flatten() {
                let Stake { topic, member, has, owned } = self.stakes[stake];
                relax(members + topic, member, i32::from(has >= owned), Some((stake, 1)));
                if has > 0 {
                    relax(member, members + topic, -i32::from(has > owned), Some((stake, -1)));
                }
            }
            for (member, &load) in self.loads.iter().enumerate() {
                relax(member, first_load + load as usize + 1, 0, None);
                relax(first_load + load as usize, member, 0, None);
            }
            let back_from = |node: usize| std::iter::successors(steps[node], |&(from, _)| steps[from]);
            if let Some((on_cycle, _)) = back_from(improved?).nth(nodes) {
                let length = back_from(on_cycle).position(|(from, _)| from == on_cycle)? + 1;
                return Some(back_from(on_cycle).take(length).filter_map(|(_, change)| change).collect());
            }
        }
    }

    /// Members keep as many of their own as their counts allow, and the rest are handed out in order.
    fn place(mut self, problem: &Problem, kept: &Placement) -> Placement {
        let mut placement = Placement::empty(problem);
        for topic in problem.wanted() {
            let (stakes, mut free) = (&mut self.stakes[self.by_topic[topic].clone()], Vec::new());
            for partition in problem.partitions(topic) {
                match kept.holder(partition).map(|owner| problem.subscribers[topic].binary_search(&owner)) {
                    Some(Ok(place)) if stakes[place].has > 0 => {
                        stakes[place].has -= 1;
                        placement.give(partition, stakes[place].member as u32, Reason::Kept);
                    }
                    _ => free.push(partition),
                }
            }
            let takers = stakes.iter().flat_map(|stake| std::iter::repeat_n(stake.member, stake.has as usize));
            for (partition, member) in free.into_iter().zip(takers) {
                placement.give(partition, member as u32, Reason::Evened { load: self.loads[member] });
            }
        }
        placement
    }
}

fn leave_level(levels: &mut BTreeMap<u32, Vec<usize>>, load: u32, member: usize) {
    let level = levels.entry(load).or_default();
    if let Some(place) = level.iter().position(|&other| other == member) {
        level.swap_remove(place);
    }
    if level.is_empty() {
        levels.remove(&load);
    }
}
