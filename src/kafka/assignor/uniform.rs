//! The default of KIP-848, run by the broker.

use super::ladder::Ladder;
use super::problem::Placement;
use super::{Problem, Reason, Seat};
use std::collections::BTreeSet;

const MAX_ROUNDS: usize = 16;

pub fn assign(problem: &Problem) -> Vec<Seat> {
    if problem.members.is_empty() {
        return Vec::new();
    }
    if problem.equal { equal(problem) } else { unequal(problem) }.seats()
}

fn equal(problem: &Problem) -> Placement {
    let wanted = problem.wanted_partitions();
    let members = problem.members.len();
    let (quota, mut extras) = (wanted.len() / members, wanted.len() % members);
    let mut placement = Placement::empty(problem);
    let mut claimed = vec![false; problem.total()];
    let (mut targets, mut surrendered) = (Vec::new(), Vec::new());
    for (member, claims) in problem.claims().into_iter().enumerate() {
        let extra = extras > 0 && (claims.len() > quota || members - member <= extras);
        extras -= usize::from(extra);
        let target = quota + usize::from(extra);
        claims.iter().for_each(|&partition| claimed[partition as usize] = true);
        claims.iter().take(target).for_each(|&partition| placement.give(partition, member as u32, Reason::Kept));
        surrendered.extend(claims.into_iter().skip(target));
        targets.push(target as u32);
    }
    let mut free = wanted.into_iter().filter(|&partition| !claimed[partition as usize]).chain(surrendered);
    let quota = quota as u32;
    for (member, target) in (0..).zip(targets) {
        for (load, partition) in (placement.load(member)..target).zip(&mut free) {
            let reason = if load < quota { Reason::BelowQuota { quota } } else { Reason::Extra { quota } };
            placement.give(partition, member, reason);
        }
    }
    placement
}

fn unequal(problem: &Problem) -> Placement {
    let size = |topic: usize| (problem.partitions(topic).len() as u64, problem.subscribers[topic].len().max(1) as u64);
    let topics = problem.wanted_by(&|a, b| {
        let ((partitions_a, readers_a), (partitions_b, readers_b)) = (size(a), size(b));
        (partitions_b * readers_a).cmp(&(partitions_a * readers_b)).then(readers_a.cmp(&readers_b))
    });
    let mut placement = Placement::kept(problem);
    for &topic in &topics {
        let ranked = ranked(problem, &placement, topic);
        Ladder::new(&mut placement, &ranked).fill(problem.partitions(topic));
    }
    for _ in 0..MAX_ROUNDS {
        let moves: usize = topics.iter().map(|&topic| level(problem, &mut placement, topic)).sum();
        if moves == 0 {
            break;
        }
    }
    placement
}

fn ranked(problem: &Problem, placement: &Placement, topic: usize) -> Vec<u32> {
    let mut ranked = problem.subscribers[topic].clone();
    ranked.sort_by_key(|&member| placement.load(member));
    ranked
}

/// Passes partitions from the topic's most loaded holder to its lightest subscriber, and counts the moves.
fn level(problem: &Problem, placement: &mut Placement, topic: usize) -> usize {
    let ranked = ranked(problem, placement, topic);
    let mut ladder = Ladder::new(placement, &ranked);
    let mut held = vec![Vec::new(); ranked.len()];
    let mut givers = BTreeSet::new();
    for partition in problem.partitions(topic) {
        if let Some(rung) = ladder.placement.holder(partition).map(|holder| ladder.rung(holder)) {
            held[rung.1 as usize].push(partition);
            givers.insert(rung);
        }
    }
    let mut moves = 0;
    while let Some((from, rank)) = givers.pop_last() {
        let lightest = ladder.lightest();
        let to = ladder.placement.load(lightest);
        if from < to + 2 {
            break;
        }
        if let Some(partition) = held[rank as usize].pop() {
            ladder.give(partition, lightest, Reason::Levelled { from, to });
            givers.insert((from - 1, rank));
            moves += 1;
        }
    }
    moves
}
