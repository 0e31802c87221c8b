//! One topic's subscribers, ordered by load while partitions move among them.

use super::Reason;
use super::problem::Placement;
use std::collections::BTreeSet;

pub struct Ladder<'a> {
    pub placement: &'a mut Placement,
    /// Subscribers in the order that settles ties.
    ranked: &'a [u32],
    ranks: Vec<u32>,
    /// Load and rank.
    rungs: BTreeSet<(u32, u32)>,
}

impl<'a> Ladder<'a> {
    /// `ranked` must not be empty.
    pub fn new(placement: &'a mut Placement, ranked: &'a [u32]) -> Self {
        let mut ranks = vec![0; placement.loads.len()];
        let mut rungs = BTreeSet::new();
        for (rank, &member) in (0..).zip(ranked) {
            ranks[member as usize] = rank;
            rungs.insert((placement.load(member), rank));
        }
        Self { placement, ranked, ranks, rungs }
    }

    pub fn lightest(&self) -> u32 {
        self.ranked[self.rungs.first().map_or(0, |&(_, rank)| rank as usize)]
    }

    pub fn rung(&self, member: u32) -> (u32, u32) {
        (self.placement.load(member), self.ranks[member as usize])
    }

    /// Gives each partition that has no holder to the lightest subscriber at that moment.
    pub fn fill(&mut self, partitions: impl Iterator<Item = u32>) {
        for partition in partitions {
            if self.placement.holder(partition).is_none() {
                let member = self.lightest();
                self.give(partition, member, Reason::Lightest { load: self.placement.load(member) });
            }
        }
    }

    pub fn give(&mut self, partition: u32, member: u32, reason: Reason) {
        let changed = [Some(member), self.placement.holder(partition)];
        for member in changed.into_iter().flatten() {
            self.rungs.remove(&self.rung(member));
        }
        self.placement.give(partition, member, reason);
        for member in changed.into_iter().flatten() {
            self.rungs.insert(self.rung(member));
        }
    }
}
