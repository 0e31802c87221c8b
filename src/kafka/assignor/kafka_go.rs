//! kafka-go's two assignors. Both treat each topic by itself, with its subscribers in order of member id.

use super::{Problem, Reason, Seat};

/// Runs end at even fractions of the topic, rounded down, so the last subscriber always has one of the longest.
pub fn range(problem: &Problem) -> Vec<Seat> {
    let mut seats = Vec::with_capacity(problem.total());
    for topic in problem.wanted() {
        let (partitions, subscribers) =
            (problem.partitions(topic).len() as u32, problem.subscribers[topic].len() as u32);
        let end_of = |seat: u32| problem.starts[topic] + seat * partitions / subscribers;
        for (seat, &member) in (1..).zip(&problem.subscribers[topic]) {
            let run = end_of(seat - 1)..end_of(seat);
            let reason = Reason::Slice { seat, subscribers, partitions, count: run.len() as u32 };
            seats.extend(run.map(|partition| Seat { partition, member, reason }));
        }
    }
    seats
}

pub fn round_robin(problem: &Problem) -> Vec<Seat> {
    let mut seats = Vec::with_capacity(problem.total());
    for topic in problem.wanted() {
        let subscribers = problem.subscribers[topic].len() as u32;
        let turns = (1..).zip(&problem.subscribers[topic]).cycle();
        for (partition, (seat, &member)) in problem.partitions(topic).zip(turns) {
            seats.push(Seat { partition, member, reason: Reason::DealtPerTopic { seat, subscribers } });
        }
    }
    seats
}
