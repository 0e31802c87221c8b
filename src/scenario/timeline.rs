//! Snapshots of any state along a run. They thin out as the run grows, so their number stays bounded.

use crate::sim::Time;

#[derive(Clone, Debug)]
pub struct Timeline<State> {
    /// Time, work done so far, and state. The first is never dropped.
    snapshots: Vec<(Time, u64, State)>,
    /// Snapshots are spaced by work, not by time, since work is what a replay costs.
    spacing: u64,
}

impl<State: Clone> Timeline<State> {
    pub fn new(start: State) -> Self {
        Self { snapshots: vec![(Time::ZERO, 0, start)], spacing: 20_000 }
    }

    /// Keeps the state if enough work has been done since the last snapshot, and thins out to `most`.
    pub fn offer(&mut self, at: Time, work: u64, state: &State, most: usize) {
        let &(last_at, last_work, _) = &self.snapshots[self.snapshots.len() - 1];
        if at > last_at && work >= last_work + self.spacing {
            self.snapshots.push((at, work, state.clone()));
        }
        while self.snapshots.len() > most.max(2) {
            let gap = |&index: &usize| self.snapshots[index + 1].1 - self.snapshots[index - 1].1;
            let least_missed = (1..self.snapshots.len() - 1).min_by_key(gap).unwrap_or(1);
            self.snapshots.remove(least_missed);
            self.spacing = self.spacing.max(work / (2 * most as u64));
        }
    }

    pub fn stop_recording(&mut self) {
        self.spacing = u64::MAX / 2;
    }

    /// The last snapshot at or before that time.
    pub fn before(&self, time: Time) -> &(Time, u64, State) {
        &self.snapshots[self.snapshots.partition_point(|snapshot| snapshot.0 <= time).max(1) - 1]
    }

    /// Drops the snapshots that a change at that time makes wrong.
    pub fn fork(&mut self, time: Time) {
        self.snapshots.truncate(self.snapshots.partition_point(|snapshot| snapshot.0 < time).max(1));
    }
}
