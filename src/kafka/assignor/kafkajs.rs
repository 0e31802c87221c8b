//! KafkaJS deals the leader's topics, in the order in which it subscribed, around all members. It never looks at what
//! the others subscribe to.

use super::{Problem, Reason, Seat};

pub fn assign(problem: &Problem) -> Vec<Seat> {
    let members = problem.members.len() as u32;
    let mut seats = Vec::new();
    let mut dealt = vec![false; problem.names.len()];
    for name in &problem.request.members[0].topics {
        let Some(topic) = problem.names.iter().position(|known| known == name) else { continue };
        if std::mem::replace(&mut dealt[topic], true) {
            continue;
        }
        for partition in problem.partitions(topic) {
            let card = seats.len() as u32;
            let member = card % members;
            let reason = match problem.subscribers[topic].binary_search(&member) {
                Ok(_) => Reason::DealtByLeader { card: card + 1, seat: member + 1, members },
                Err(_) => Reason::Ignored,
            };
            seats.push(Seat { partition, member, reason });
        }
    }
    seats
}
