//! Snapshots along a run. They thin out as the run grows, so that their number and their memory stay bounded.

use super::Run;
use crate::sim::Time;

const MOST_SNAPSHOTS: usize = 40;
const MOST_BYTES: usize = 100 << 20;

#[derive(Clone, Debug)]
pub struct Timeline {
    /// Each with its footprint. The first, at time zero, is never dropped.
    snapshots: Vec<(Run, usize)>,
    /// Snapshots are spaced by effort, not by time, since that is what a replay costs.
    spacing: u64,
    /// The effort at which the last was offered and due.
    taken_at: u64,
}

impl Timeline {
    pub fn new(start: Run) -> Self {
        Self { taken_at: start.sim.effort(), snapshots: vec![(start, 0)], spacing: 20_000 }
    }

    fn last(&self) -> &Run {
        &self.snapshots[self.snapshots.len() - 1].0
    }

    /// Keeps the state if enough has been done since the last snapshot, and if others can make room for it.
    pub fn offer(&mut self, run: &Run) {
        let effort = run.sim.effort();
        if run.sim.now() <= self.last().sim.now() || effort < self.taken_at.saturating_add(self.spacing) {
            return;
        }
        self.taken_at = effort;
        let bytes = run.sim.footprint();
        if bytes > MOST_BYTES {
            return;
        }
        while self.snapshots.len() >= MOST_SNAPSHOTS || bytes + self.bytes() > MOST_BYTES {
            let effort_of = |index: usize| self.snapshots.get(index).map_or(effort, |(run, _)| run.sim.effort());
            let least_missed =
                (1..self.snapshots.len()).min_by_key(|&index| effort_of(index + 1) - effort_of(index - 1));
            self.snapshots.remove(least_missed.unwrap_or(1));
            self.spacing = self.spacing.max(effort / (2 * (self.snapshots.len() as u64 + 1)));
        }
        self.snapshots.push((run.clone(), bytes));
    }

    fn bytes(&self) -> usize {
        self.snapshots.iter().map(|&(_, bytes)| bytes).sum()
    }

    pub fn stop_recording(&mut self) {
        self.spacing = u64::MAX;
    }

    /// The last snapshot at or before that time.
    pub fn before(&self, time: Time) -> &Run {
        &self.snapshots[self.snapshots.partition_point(|(run, _)| run.sim.now() <= time).max(1) - 1].0
    }

    /// Drops the snapshots that a change at that time makes wrong.
    pub fn fork(&mut self, time: Time) {
        self.snapshots.truncate(self.snapshots.partition_point(|(run, _)| run.sim.now() < time).max(1));
        self.taken_at = self.last().sim.effort();
    }
}
