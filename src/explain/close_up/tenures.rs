//! Who read each partition when, and when nobody did.

use super::axis::Axis;
use crate::explain::marks::{Badge, choose};
use crate::explain::{Subject, times};
use crate::kafka::choices;
use crate::sim::group::Group;
use crate::sim::{ConsumerId, PartitionId, Sim, Time};
use crate::words::{Text, tr};

choices! {
    Look { Calm, Pending, Trouble, Active, Waiting, Unread }
}

/// A stretch of a row, from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub from: f32,
    pub to: f32,
    pub look: Look,
    pub colour: Option<u16>,
    /// The longest first. The first that fits is shown.
    pub labels: Vec<Text>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub subject: Subject,
    pub badge: Option<Badge>,
    pub name: Text,
    pub spans: Vec<Span>,
}

/// Each period with its end, which for the last is `until`.
pub(super) fn with_ends<T: Copy>(periods: &[(Time, T)], until: Time) -> impl Iterator<Item = (Time, Time, T)> {
    let ends = periods.iter().skip(1).map(|&(start, _)| start).chain([until]);
    periods.iter().zip(ends).map(|(&(start, value), end)| (start, end, value))
}

/// `until` is where the last span ends, which may be short of the axis.
pub fn row(sim: &Sim, group: &Group, id: PartitionId, axis: &Axis, until: Time) -> Row {
    let span = |(start, end, owner): (Time, Time, Option<ConsumerId>)| {
        let (look, colour, labels) = match owner.map(|id| Badge::of(&group.consumers[id])) {
            Some(Badge { letter, colour }) if end == until && !sim.world.cluster.is_readable(id) => {
                (Look::Waiting, Some(colour), vec![tr!("owner-without-leader", letter), letter.into()])
            }
            Some(badge) => (Look::Active, Some(badge.colour), vec![badge.letter.into()]),
            None => {
                let began =
                    group.progress.history.iter().rfind(|h| h.partition == id && h.at <= start).map_or(start, |h| h.at);
                let duration = times::duration(end.min(sim.now()) - began);
                (Look::Unread, None, vec![tr!("nobody-for", duration), duration])
            }
        };
        Span { from: axis.place(start), to: axis.place(end), look, colour, labels }
    };
    let tenures = group.progress.tenures(id, axis.start());
    let (topic, number) = sim.world.cluster.name_of(id);
    let spans = with_ends(&tenures, until).filter(|(start, end, _)| start < end).map(span).collect();
    Row { subject: Subject::Partition(id), badge: None, name: format!("{topic} {number}").into(), spans }
}

/// The group's partitions, preferring those that changed hands on this axis.
pub fn rows(sim: &Sim, group: &Group, axis: &Axis, until: Time, most: usize) -> (Vec<Row>, usize) {
    let mut changed = vec![false; sim.world.cluster.partitions.len()];
    group.progress.history.iter().rev().take_while(|h| h.at > axis.start()).for_each(|h| changed[h.partition] = true);
    let (partitions, hidden) = choose(group.partitions_of_interest(&sim.world), most, |id| changed[id]);
    (partitions.into_iter().map(|id| row(sim, group, id, axis, until)).collect(), hidden)
}
