//! Partitions are dealt around a circle of members, passing over those not subscribed. Ownership is ignored.

use super::{AssignError, Problem, Reason, Seat};

pub fn assign(problem: &Problem) -> Vec<Seat> {
    let seating = problem.seating();
    let mut seats = Vec::with_capacity(problem.total());
    let mut next_seat = 0;
    for topic in problem.wanted() {
        let seated = problem.seated(topic, &seating);
        let first = seated.partition_point(|&member| seating[member as usize] < next_seat);
        for (partition, &member) in problem.partitions(topic).zip(seated.iter().cycle().skip(first)) {
            next_seat = seating[member as usize] + 1;
            let reason = Reason::Dealt { card: seats.len() as u32 + 1, seat: next_seat, members: seating.len() as u32 };
            seats.push(Seat { partition, member, reason });
        }
    }
    seats
}

/// kafka-python fails where it would have to pass over a member.
pub fn assign_without_passing(problem: &Problem) -> Result<Vec<Seat>, AssignError> {
    let (seats, seating) = (assign(problem), problem.seating());
    let in_turn = |(card, seat): (usize, &Seat)| seating[seat.member as usize] as usize == card % seating.len();
    if seats.iter().enumerate().all(in_turn) { Ok(seats) } else { Err(AssignError::LeaderFails) }
}

/// Sarama sorts partitions as the text `topic-number`, so that 10 comes before 2.
pub fn assign_in_text_order(problem: &Problem) -> Vec<Seat> {
    let mut deck = problem.wanted_partitions();
    let text = |partition| format!("{}-{}", problem.names[problem.topic_of(partition)], problem.number(partition));
    let texts: Vec<String> = (0..problem.total() as u32).map(text).collect();
    deck.sort_by(|&a, &b| texts[a as usize].cmp(&texts[b as usize]));
    let (mut next, members) = (0, problem.members.len() as u32);
    let deal = |(card, partition)| {
        let subscribers = &problem.subscribers[problem.topic_of(partition)];
        let member = subscribers[subscribers.partition_point(|&member| member < next) % subscribers.len()];
        next = member + 1;
        Seat { partition, member, reason: Reason::DealtAsText { card, seat: next, members } }
    };
    (1..).zip(deck).map(deal).collect()
}
