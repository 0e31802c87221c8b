//! The controls of the selected thing.

mod cluster;
mod group;
mod subscription;

use super::dom::{El, el};
use super::lab::Lab;
use super::selection::Selection;
use super::widgets::command;
use super::words::m;
use crate::sim::{Command, Owner};

/// Unapplied input whose effect is shown while it is typed. It lasts as long as the selection.
#[derive(Default)]
pub struct Edits {
    /// Rises with each new selection.
    pub serial: usize,
    pub may_split: bool,
    pub partitions: Option<u32>,
    pub subscription_kind: Option<String>,
    pub pattern: Option<String>,
}

pub fn view(lab: &Lab) -> Option<El> {
    let sim = lab.sim();
    Some(match lab.selection {
        Selection::Producer(id) => el("div.row").child(command(
            m!("remove-producer"),
            Command::RemoveProducer { producer: sim.producers[id].name.clone() },
        )),
        Selection::Broker(id) => cluster::broker(lab, id),
        Selection::Topic(id) => cluster::topic(lab, id),
        Selection::Partition(id) => cluster::election(lab, Owner::Topic(sim.world.cluster.partitions[id].topic))?,
        Selection::NewTopic => cluster::new_topic(),
        Selection::Group(id) => group::group(lab, &sim.groups[id]),
        Selection::Consumer(group, id) => group::consumer(lab, &sim.groups[group].consumers[id]),
        _ => return None,
    })
}
