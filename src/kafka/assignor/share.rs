//! The share group assignor, which Kafka calls `simple`. Several members may hold one partition.

use super::{Problem, Reason, Seat};
use std::collections::VecDeque;

pub fn assign(problem: &Problem) -> Vec<Seat> {
    let mut seats = Vec::new();
    if problem.equal {
        let members: Vec<u32> = (0..problem.members.len() as u32).collect();
        pool(problem, &members, &problem.wanted_partitions(), &mut seats);
    } else {
        for topic in problem.wanted() {
            pool(problem, &problem.subscribers[topic], &Vec::from_iter(problem.partitions(topic)), &mut seats);
        }
    }
    seats
}

fn pool(problem: &Problem, members: &[u32], partitions: &[u32], seats: &mut Vec<Seat>) {
    if members.is_empty() || partitions.is_empty() {
        return;
    }
    let sharing = members.len().div_ceil(partitions.len());
    let places_before =
        |index: usize| (index as u64 * (sharing * partitions.len()) as u64).div_ceil(members.len() as u64);
    let mut room: Vec<u64> = (0..members.len()).map(|index| places_before(index + 1) - places_before(index)).collect();

    let mut holders: Vec<Vec<usize>> = vec![Vec::new(); partitions.len()];
    for (index, &member) in members.iter().enumerate() {
        let owned = problem.members[member as usize].owned.iter().rev();
        for place in owned.filter_map(|partition| partitions.binary_search(partition).ok()).take(room[index] as usize) {
            holders[place].push(index);
        }
    }
    for (holders, &partition) in holders.iter_mut().zip(partitions) {
        holders.drain(..holders.len().saturating_sub(sharing));
        for &index in holders.iter() {
            room[index] -= 1;
            seats.push(Seat { partition, member: members[index], reason: Reason::Kept });
        }
    }

    let mut rotation: VecDeque<usize> = (0..members.len()).filter(|&index| room[index] > 0).collect();
    for (holders, &partition) in holders.iter_mut().zip(partitions) {
        for _ in 0..rotation.len() {
            let Some(index) = rotation.pop_front_if(|_| holders.len() < sharing) else { break };
            if !holders.contains(&index) {
                holders.push(index);
                room[index] -= 1;
                seats.push(Seat {
                    partition,
                    member: members[index],
                    reason: Reason::Shared { holders: sharing as u32 },
                });
            }
            if room[index] > 0 {
                rotation.push_back(index);
            }
        }
    }
}
