//! The journal in the order in which the stage shows it: a record's entries wait for it to land.

use super::picture::HOP;
use crate::sim::{Entry, Note, Sim, Time};

pub(super) fn shown_at(entry: &Entry) -> Time {
    match entry.note {
        Note::Stored { .. } => entry.at + HOP,
        Note::Read { .. } => entry.at + HOP + HOP,
        _ => entry.at,
    }
}

/// The entries that have been shown by that moment, oldest first.
pub fn until(sim: &Sim, moment: Time) -> Vec<(Time, &Note)> {
    let timed = sim.world.journal.entries().map(|entry| (shown_at(entry), &entry.note));
    let mut entries: Vec<_> = timed.filter(|&(at, _)| at <= moment).collect();
    entries.sort_by_cached_key(|(at, _)| at.0);
    entries
}

pub fn latest(sim: &Sim, moment: Time) -> Option<&Note> {
    let shown = sim.world.journal.entries().filter(|entry| shown_at(entry) <= moment);
    shown.max_by_key(|entry| shown_at(entry)).map(|entry| &entry.note)
}
