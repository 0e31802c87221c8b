//! franz-go's sticky assignor. It takes topics in Go's map order, which is chance; name order stands in for that.

use super::problem::Placement;
use super::{Problem, Reason, Seat, chains};
use std::collections::{BTreeMap, VecDeque};

pub fn assign(problem: &Problem) -> Vec<Seat> {
    let is_equal = problem.wanted().all(|topic| problem.subscribers[topic].len() == problem.members.len());
    let (mut placement, mut heap) = (Placement::kept(problem), Vec::new());
    // Free partitions go to the top of a binary heap of subscribers, whose shape settles ties.
    for topic in problem.wanted() {
        if !is_equal || heap.is_empty() {
            heap.clone_from(&problem.subscribers[topic]);
            (0..heap.len() / 2).rev().for_each(|place| sink(&mut heap, place, &placement));
        }
        for partition in problem.partitions(topic) {
            if placement.holder(partition).is_none() {
                placement.give(partition, heap[0], Reason::Lightest { load: placement.load(heap[0]) });
                sink(&mut heap, 0, &placement);
            }
        }
    }
    if is_equal { level(problem, placement) } else { chains::level(problem, &placement) }.seats()
}

/// The heaviest members give their highest partition numbers to the lightest.
fn level(problem: &Problem, mut placement: Placement) -> Placement {
    let mut held = problem.claims();
    let mut levels: BTreeMap<u32, VecDeque<u32>> = BTreeMap::new();
    for (member, held) in (0..).zip(&mut held) {
        held.sort_by_cached_key(|&partition| i64::from(problem.number(partition)) << 32 | i64::from(partition));
        levels.entry(placement.load(member)).or_default().push_back(member);
    }
    while let (Some(&to), Some(&from)) = (levels.keys().next(), levels.keys().next_back())
        && from >= to + 2
        && let (Some(giver), Some(taker)) = (take_first(&mut levels, from), take_first(&mut levels, to))
        && let Some(partition) = held[giver as usize].pop()
    {
        placement.give(partition, taker, Reason::Levelled { from, to });
        levels.entry(to + 1).or_default().push_back(taker);
        levels.entry(from - 1).or_default().push_back(giver);
    }
    placement
}

fn take_first(levels: &mut BTreeMap<u32, VecDeque<u32>>, load: u32) -> Option<u32> {
    let mut level = levels.remove(&load)?;
    let first = level.pop_front();
    levels.extend((!level.is_empty()).then_some((load, level)));
    first
}

fn sink(heap: &mut [u32], mut place: usize, placement: &Placement) {
    while let Some(child) = (2 * place + 1..heap.len()).take(2).min_by_key(|&child| placement.load(heap[child]))
        && placement.load(heap[child]) < placement.load(heap[place])
    {
        heap.swap(place, child);
        place = child;
    }
}
