//! As even as possible, and then as few moves as possible.

use super::ladder::Ladder;
use super::problem::Placement;
use super::{Problem, Reason, Seat};
use crate::kafka::Hash;
use std::collections::{BTreeSet, VecDeque};

pub fn assign(problem: &Problem) -> Vec<Seat> {
    if problem.equal { equal(problem) } else { unequal(problem) }.seats()
}

/// A partition that another present member owns waits for a second round.
pub fn withhold(problem: &Problem, seats: &mut [Seat]) {
    let mut owners = vec![0u16; problem.total()];
    for member in &problem.members {
        member
            .owned
            .iter()
            .chain(&member.dropped)
            .for_each(|&p| owners[p as usize] = owners[p as usize].saturating_add(1));
    }
    for seat in seats {
        let own = problem.members[seat.member as usize].owned.binary_search(&seat.partition).is_ok();
        if owners[seat.partition as usize] > u16::from(own) {
            seat.reason = Reason::Withheld;
        }
    }
}

fn equal(problem: &Problem) -> Placement {
    let wanted = problem.wanted_partitions();
    let quota = (wanted.len() / problem.members.len()) as u32;
    let mut extras = wanted.len() % problem.members.len();
    let mut placement = Placement::empty(problem);
    let (mut below, mut at_quota) = (VecDeque::new(), VecDeque::new());
    for (member, mut claims) in (0..).zip(problem.claims()) {
        let extra = claims.len() > quota as usize && extras > 0;
        extras -= usize::from(extra);
        let keep = quota as usize + usize::from(extra);
        if claims.len() > keep {
            claims.sort_by_key(|&partition| problem.number(partition));
        }
        claims.iter().take(keep).for_each(|&partition| placement.give(partition, member, Reason::Kept));
        if placement.load(member) < quota {
            below.push_back(member);
        } else if !extra {
            at_quota.push_back(member);
        }
    }
    for partition in wanted {
        if placement.holder(partition).is_some() {
            continue;
        }
        if let Some(member) = below.pop_front() {
            placement.give(partition, member, Reason::BelowQuota { quota });
            if placement.load(member) < quota { &mut below } else { &mut at_quota }.push_back(member);
        } else if let Some(member) = at_quota.pop_front() {
            placement.give(partition, member, Reason::Extra { quota });
        }
    }
    placement
}

pub fn unequal(problem: &Problem) -> Placement {
    let topics = problem.wanted_by(&|a, b| problem.subscribers[a].len().cmp(&problem.subscribers[b].len()));
    let kept = Placement::kept(problem);
    let mut homes = kept.clone();
    for &topic in &topics {
        Ladder::new(&mut homes, &problem.subscribers[topic]).fill(problem.partitions(topic));
    }
    let mut sweeper = Sweeper { problem, topics, homes: &homes, placement: homes.clone(), away: BTreeSet::new() };
    let mut dropped = problem.members.iter().flat_map(|member| &member.dropped);
    if !dropped.any(|&partition| !problem.subscribers[problem.topic_of(partition)].is_empty()) {
        sweeper.settle(&|partition| kept.holder(partition).is_none());
    }
    let moved = sweeper.settle(&|_| true);
    let placement = sweeper.placement;
    let kept_any = kept.loads.iter().any(|&load| load > 0);
    if kept_any && moved && imbalance(problem, &placement) >= imbalance(problem, &homes) { homes } else { placement }
}

/// The sum of load differences over all pairs of members that share a topic with somebody.
fn imbalance(problem: &Problem, placement: &Placement) -> i64 {
    let mut shares = vec![false; problem.members.len()];
    problem.subscribers.iter().filter(|list| list.len() > 1).flatten().for_each(|&m| shares[m as usize] = true);
    let mut loads: Vec<u32> = placement.loads.iter().zip(shares).filter(|pair| pair.1).map(|pair| *pair.0).collect();
    loads.sort_unstable();
    (0..).zip(&loads).map(|(index, &load)| i64::from(load) * (2 * index + 1 - loads.len() as i64)).sum()
}

struct Sweeper<'a> {
    problem: &'a Problem<'a>,
    topics: Vec<usize>,
    homes: &'a Placement,
    placement: Placement,
    /// Home, holder and number of each partition that is not at its home.
    away: BTreeSet<(u32, u32, u32)>,
}

impl Sweeper<'_> {
    /// Sweeps until nothing moves, and says whether anything did.
    fn settle(&mut self, movable: &dyn Fn(u32) -> bool) -> bool {
        let mut seen = Vec::new();
        let mut avoid_swaps = true;
        while self.sweep(movable, avoid_swaps) {
            // Avoiding swaps can cycle, and Kafka then never finishes.
            let holders = (0..self.problem.total() as u32).filter_map(|partition| self.placement.holder(partition));
            let fingerprint = Hash::Murmur2.of(&holders.flat_map(u32::to_le_bytes).collect::<Vec<_>>());
            avoid_swaps &= !seen.contains(&fingerprint);
            seen.push(fingerprint);
        }
        !seen.is_empty()
    }

    fn sweep(&mut self, movable: &dyn Fn(u32) -> bool, avoid_swaps: bool) -> bool {
        let mut moved = false;
        for &topic in &self.topics {
            let partitions = self.problem.partitions(topic);
            let mut ladder = Ladder::new(&mut self.placement, &self.problem.subscribers[topic]);
            for due in partitions.clone().filter(|&partition| movable(partition)) {
                let (Some(holder), Some(home)) = (ladder.placement.holder(due), self.homes.holder(due)) else {
                    continue;
                };
                let lightest = ladder.lightest();
                let (from, to) = (ladder.placement.load(holder), ladder.placement.load(lightest));
                if from < to + 2 {
                    continue;
                }
                let swap = self.away.range((lightest, home, partitions.start)..(lightest, home, partitions.end)).next();
                let (home, holder, partition) = swap.copied().filter(|_| avoid_swaps).unwrap_or((home, holder, due));
                self.away.remove(&(home, holder, partition));
                if home != lightest {
                    self.away.insert((home, lightest, partition));
                }
                ladder.give(partition, lightest, Reason::Levelled { from, to });
                moved = true;
            }
        }
        moved
    }
}
