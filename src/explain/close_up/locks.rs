//! A share group's locks in one partition, from its start offset to the end of the log.

use super::tenures::{Look, Row, Span};
use crate::explain::marks::Badge;
use crate::explain::{Subject, times};
use crate::sim::broker::SpanState;
use crate::sim::group::Group;
use crate::sim::{ConsumerId, PartitionId, Sim};
use crate::words::{Text, tr};
use std::ops::Range;

struct Run {
    offsets: Range<i64>,
    look: Look,
    colour: Option<u16>,
    /// The longest wording first.
    state: Vec<Text>,
}

/// How many records a member has locked.
pub fn held_by(sim: &Sim, group: &Group, id: ConsumerId) -> i64 {
    let shares = group.consumers[id]
        .claims()
        .iter()
        .filter_map(|claim| sim.world.cluster.partitions[claim.partition].share(group.id));
    let own = shares
        .flat_map(|share| &share.spans)
        .filter(|span| matches!(span.state, SpanState::Acquired { by, .. } if by == id));
    own.map(|span| span.offsets.end - span.offsets.start).sum()
}

pub fn row(sim: &Sim, group: &Group, id: PartitionId) -> Row {
    let partition = &sim.world.cluster.partitions[id];
    let plain = |offsets, look, state: Text| Run { offsets, look, colour: None, state: vec![state] };
    let mut runs = Vec::new();
    let mut next = partition.log.start;
    if let Some(share) = partition.share(group.id) {
        runs.push(plain(next..share.start, Look::Calm, tr!("lock-behind")));
        runs.extend(share.spans.iter().map(|span| match span.state {
            SpanState::Acquired { by, until } => {
                let Badge { letter, colour } = Badge::of(&group.consumers[by]);
                let full =
                    tr!("lock-held", letter, left = times::countdown(until - sim.now()), deliveries = span.deliveries);
                Run {
                    offsets: span.offsets.clone(),
                    look: Look::Active,
                    colour: Some(colour),
                    state: vec![full, tr!("lock-held-brief", letter), letter.into()],
                }
            }
            SpanState::Available => plain(span.offsets.clone(), Look::Pending, tr!("lock-released")),
            SpanState::Acknowledged => plain(span.offsets.clone(), Look::Calm, tr!("lock-accepted")),
            SpanState::Archived => plain(span.offsets.clone(), Look::Trouble, tr!("lock-archived")),
        }));
        next = share.spans.last().map_or(share.start, |span| span.offsets.end);
    }
    runs.push(plain(next..partition.high_watermark, Look::Waiting, tr!("lock-new")));
    runs.retain(|run| !run.offsets.is_empty());
    // A lock has more to say, so it gets more room.
    let weight = |run: &Run| if run.colour.is_some() { 1.0 } else { 0.6 };
    let (total, mut place) = (runs.iter().map(weight).sum::<f32>(), 0.0);
    let span = |run: Run| {
        let from = place;
        place = f32::min(place + weight(&run) / total, 1.0);
        let Range { start, end } = run.offsets;
        let offsets =
            Text::from(if end - start == 1 { format!("{start}:") } else { format!("{start}–{}:", end - 1) });
        let labels = run.state.iter().map(|state| offsets.then(state)).chain(run.state.last().cloned()).collect();
        Span { from, to: place, look: run.look, colour: run.colour, labels }
    };
    let (topic, number) = sim.world.cluster.name_of(id);
    Row {
        subject: Subject::Partition(id),
        badge: None,
        name: format!("{topic} {number}").into(),
        spans: runs.into_iter().map(span).collect(),
    }
}
