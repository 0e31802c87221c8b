//! Tables whose cells may lead to a subject, and the whole stage as one.

use super::Subject;
use crate::sim::group::Group;
use crate::sim::{PartitionId, Sim};
use crate::words::{self, Text, tr};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub name: Text,
    pub headings: Vec<Text>,
    pub rows: Vec<Vec<Cell>>,
    /// Rows that are left out.
    pub hidden: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub text: Text,
    pub link: Option<Subject>,
}

impl Cell {
    pub fn plain(text: impl Into<Text>) -> Self {
        Self { text: text.into(), link: None }
    }

    pub fn linked(text: impl Into<Text>, subject: Subject) -> Self {
        Self { text: text.into(), link: Some(subject) }
    }
}

impl Table {
    /// Each heading is the message `head-NAME`. `count` is how many rows there would be in all.
    pub fn new(name: Text, headings: &[&str], rows: Vec<Vec<Cell>>, count: usize) -> Self {
        let headings = headings.iter().map(|id| words::named("head", id)).collect();
        Self { name, headings, hidden: count - rows.len(), rows }
    }

    pub fn of_stage(sim: &Sim, most: usize) -> Self {
        let cluster = &sim.world.cluster;
        let rows = cluster.live_partitions().take(most).map(|id| stage_row(sim, id)).collect();
        let headings = ["partition", "leader", "records", "newest"];
        let mut table = Self::new(tr!("drawer-table"), &headings, rows, cluster.partition_count());
        table.headings.extend(sim.live_groups().map(|group| group.name.as_str().into()));
        table
    }
}

fn stage_row(sim: &Sim, id: PartitionId) -> Vec<Cell> {
    let (partition, texts) = (&sim.world.cluster.partitions[id], &sim.world.texts);
    let log = &partition.log;
    let newest: Vec<_> =
        log.records(log.end - 3..log.end).map(|record| words::quoted(texts.spelling(record.key))).collect();
    let readers = |group: &Group| {
        let names: Vec<_> =
            group.progress.cursors[id].readers().iter().map(|&c| group.consumers[c].name.as_str()).collect();
        match names.is_empty() {
            true => Cell::plain(tr!("nobody")),
            false => {
                Cell::plain(tr!("table-reader", consumer = names.join(", "), count = group.unread(id, &sim.world)))
            }
        }
    };
    let own = [
        Cell::linked(sim.world.cluster.list(&[id]), Subject::Partition(id)),
        Cell::plain(partition.leader.map_or_else(|| tr!("none"), |broker| tr!("broker", broker = broker.0))),
        Cell::plain(words::number(log.end - log.start)),
        Cell::plain(newest.join(", ")),
    ];
    own.into_iter().chain(sim.live_groups().map(readers)).collect()
}
