//! Each topic is cut into consecutive runs, one per subscriber in seating order. Ownership is ignored.

use super::{Problem, Reason, Seat};

pub fn assign(problem: &Problem) -> Vec<Seat> {
    let seating = problem.seating();
    let mut seats = Vec::with_capacity(problem.total());
    for topic in problem.wanted() {
        let seated = problem.seated(topic, &seating);
        let (partitions, subscribers) = (problem.partitions(topic).len() as u32, seated.len() as u32);
        let mut first = 0;
        for (seat, member) in (0..partitions).zip(seated) {
            let last = first + partitions / subscribers + u32::from(seat < partitions % subscribers) - 1;
            let reason = Reason::Run { seat: seat + 1, subscribers, partitions, first, last, count: last + 1 - first };
            for number in first..last + 1 {
                seats.push(Seat { partition: problem.starts[topic] + number, member, reason });
            }
            first = last + 1;
        }
    }
    seats
}
