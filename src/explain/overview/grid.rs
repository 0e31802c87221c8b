//! Too many partitions for lanes: a row of cells for each topic or broker, coloured by one group's lag on one scale.

use super::{Look, Section, sections};
use crate::explain::Subject;
use crate::explain::marks::{Badge, Remark, Tone, choose};
use crate::sim::group::Group;
use crate::sim::{PartitionId, Sim};
use crate::words::{self, Text, tr};
use std::rc::Rc;

/// The hottest colour takes at least this much lag, so that a healthy run stays cool.
const LEAST_SCALE: i64 = 100;
pub const HOTTEST: u8 = 4;
const NAMED_IN_SUMMARY: usize = 3;
/// The height beside the rows, and the least that a cell takes with and without a label.
const MARGINS: f32 = 8.0;
const LABELLED_CELL: f32 = 1.7;
const BARE_CELL: f32 = 0.7;

#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub columns: usize,
    pub has_labels: bool,
    /// Each column holds one partition number.
    pub is_numbered: bool,
    pub rows: Vec<Rc<Row>>,
    /// Rows that are left out.
    pub hidden: usize,
    /// The lag of the hottest colour.
    pub scale: i64,
    pub summary: Remark,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// A topic or a broker. `None` holds the partitions that have no leader.
    pub subject: Option<Subject>,
    pub name: Text,
    /// Records a second of steady traffic.
    pub rate: u32,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub id: PartitionId,
    pub topic: Rc<str>,
    pub number: u32,
    /// Up to [`HOTTEST`].
    pub heat: u8,
    /// Of a warm cell, where there is room.
    pub lag: Option<String>,
    pub owner: Option<Badge>,
    pub is_offline: bool,
}

impl Grid {
    pub(super) fn of(sim: &Sim, look: Look) -> Self {
        let (cluster, group) = (&sim.world.cluster, look.group.map(|id| &sim.groups[id]));
        let mut lags = vec![0; cluster.partitions.len()];
        if let Some(group) = group {
            group.partitions_of_interest(&sim.world).into_iter().for_each(|id| lags[id] = group.unread(id, &sim.world));
        }
        let scale = lags.iter().copied().fold(LEAST_SCALE, i64::max);
        let heat = |id: PartitionId| (lags[id] * i64::from(HOTTEST) + scale / 2).div_euclid(scale) as u8;
        let sections = sections(sim, look.by_broker);
        let (columns, has_labels, most_rows) = shape(&sections, look);
        let topics: Vec<Rc<str>> = cluster.topics.iter().map(|topic| topic.name.as_str().into()).collect();
        let cell = |&id: &PartitionId| Cell {
            id,
            topic: topics[cluster.partitions[id].topic].clone(),
            number: cluster.partitions[id].number,
            heat: heat(id),
            lag: (has_labels && heat(id) > 0).then(|| words::compact(lags[id])),
            owner: group.and_then(|group| Badge::of_readers(group, id)),
            is_offline: !cluster.is_readable(id),
        };
        let is_hot = |id: PartitionId| heat(id) >= HOTTEST / 2;
        let (shown, hidden) = choose(sections.iter().collect(), most_rows, |(.., ids)| ids.iter().copied().any(is_hot));
        let rows = shown.into_iter().map(|(subject, name, partitions)| {
            let flows = sim.producers.iter().flat_map(|producer| &producer.steady);
            let rate =
                flows.filter(|flow| *subject == Some(Subject::Topic(flow.topic))).map(|flow| flow.traffic.rate).sum();
            Rc::new(Row { subject: *subject, name: name.clone(), rate, cells: partitions.iter().map(cell).collect() })
        });
        let mut hot: Vec<PartitionId> = cluster.live_partitions().filter(|&id| is_hot(id)).collect();
        hot.sort_by_cached_key(|&id| -i64::from(heat(id)));
        let is_numbered = has_labels && !look.by_broker && sections.iter().all(|(.., ids)| ids.len() <= columns);
        let summary = summary(sim, group, &hot, lags.iter().copied().max().unwrap_or(0));
        Self { columns, has_labels, is_numbered, rows: rows.collect(), hidden, scale, summary }
    }
}

/// The fewest columns that fit, whether their cells can be labelled, and how many rows can be named.
fn shape(sections: &[Section], look: Look) -> (usize, bool, usize) {
    let counts = || sections.iter().map(|(.., partitions)| partitions.len().max(1));
    let (widest, height) = (counts().max().unwrap_or(1), (look.room.height - MARGINS).max(12.0));
    let labelled = if look.room.is_narrow() {
        if look.room.grows || sections.len() <= 2 || widest > 10 { 6 } else { widest }
    } else if widest <= 16 {
        16
    } else {
        12
    };
    let needs = |columns: usize, cell: f32| {
        counts().map(|count| (count.div_ceil(columns) as f32 * cell).max(LABELLED_CELL)).sum::<f32>()
    };
    if needs(labelled, LABELLED_CELL) <= height {
        return (labelled.min(widest), true, usize::MAX);
    }
    let columns = [16, 24, 32].into_iter().find(|&columns| needs(columns, BARE_CELL) <= height).unwrap_or(48);
    (columns.min(widest), false, (height / LABELLED_CELL) as usize)
}

fn summary(sim: &Sim, group: Option<&Group>, hot: &[PartitionId], most_lag: i64) -> Remark {
    let Some(group) = group else { return Tone::Muted.says(tr!("why-no-groups")) };
    let Some(&first) = hot.first() else { return without_lag(sim, group, most_lag) };
    let mut partitions = sim.world.cluster.list(&hot[..hot.len().min(NAMED_IN_SUMMARY)]);
    partitions.extend((hot.len() > NAMED_IN_SUMMARY).then_some(", …"));
    let readers = |id: PartitionId| group.progress.cursors[id].readers();
    Tone::Bad.says(match readers(first) {
        &[owner] if hot.iter().all(|&id| readers(id) == [owner]) => {
            let (consumer, letter) = (&group.consumers[owner].name, Badge::of(&group.consumers[owner]).letter);
            tr!("grid-one-owner", count = hot.len(), partitions, consumer, letter)
        }
        _ => tr!("grid-lagging", count = hot.len(), partitions),
    })
}

/// Little lag is no sign of health where nothing can be written, or nobody reads.
fn without_lag(sim: &Sim, group: &Group, most_lag: i64) -> Remark {
    let offline = sim.world.cluster.live_partitions().filter(|&id| !sim.world.cluster.is_readable(id)).count();
    let wanted = group.partitions_of_interest(&sim.world);
    match (offline, wanted.iter().filter(|&&id| group.progress.cursors[id].readers().is_empty()).count()) {
        (0, 0) => Tone::Muted.says(tr!("grid-healthy", group = group.name, count = most_lag)),
        (0, count) => Tone::Warn.says(tr!("grid-unread", group = group.name, count)),
        (count, _) => Tone::Bad.says(tr!("grid-offline", count)),
    }
}
