//! The sticky assignor of librdkafka, kafka-python and Sarama. It has no quotas: with equal subscriptions, the members
//! with most partitions take turns to give one up. With unequal ones it sweeps as Java's does.

use super::ladder::Ladder;
use super::problem::Placement;
use super::{Problem, Reason, Seat, sticky};
use crate::kafka::ConsumerClient;

pub fn assign(problem: &Problem) -> Vec<Seat> {
    let everyone: Vec<u32> = (0..problem.members.len() as u32).collect();
    if problem.wanted().any(|topic| problem.subscribers[topic] != everyone) {
        return sticky::unequal(problem).seats();
    }
    let mut placement = Placement::kept(problem);
    let (turns, mut free) = (turns(problem), problem.wanted_partitions());
    if problem.client == ConsumerClient::Librdkafka && !turns.is_empty() {
        free.reverse();
    }
    let mut ladder = Ladder::new(&mut placement, &everyone);
    ladder.fill(free.into_iter());
    let mut moved = true;
    while std::mem::take(&mut moved) {
        for &partition in &turns {
            let lightest = ladder.lightest();
            let from = ladder.placement.holder(partition).map_or(0, |holder| ladder.placement.load(holder));
            let to = ladder.placement.load(lightest);
            if from >= to + 2 {
                ladder.give(partition, lightest, Reason::Levelled { from, to });
                moved = true;
            }
        }
    }
    placement.seats()
}

/// Owned partitions in the order in which they are offered: always one of the member that has most left, and of the
/// last such member.
fn turns(problem: &Problem) -> Vec<u32> {
    let mut turns = Vec::new();
    for (member, mut claims) in (0..).zip(problem.claims()) {
        // A member offers from the end of this list.
        match problem.client {
            ConsumerClient::Librdkafka => claims.reverse(),
            // Its order is chance, so the topics mostly mix.
            ConsumerClient::Sarama => claims.sort_by_cached_key(|&partition| i64::from(problem.number(partition))),
            _ => {}
        }
        turns.extend((0..).zip(claims).map(|(left, partition): (i64, u32)| (-(left << 32 | member), partition)));
    }
    turns.sort_by_cached_key(|&(turn, _)| turn);
    turns.into_iter().map(|(_, partition)| partition).collect()
}
