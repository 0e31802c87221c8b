//! Partitions are dealt around a circle of members, passing over those not subscribed. Ownership is ignored.

use super::{Problem, Reason, Seat};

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
