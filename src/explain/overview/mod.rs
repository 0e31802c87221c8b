//! The overview: logs as [`lanes`] or as a [`grid`], and the [`groups`] that read them. Detail gives way as a run
//! outgrows its room.

pub mod grid;
pub mod groups;
pub mod lanes;

use super::marks::{Colouring, Room};
use super::{Subject, picture};
use crate::sim::group::Group;
use crate::sim::progress::TRAY_KEPT;
use crate::sim::{BrokerId, ConsumerId, GroupId, PartitionId, Protocol, Sim, Time};
use crate::words::{Labels, Text, tr};

/// More would only be a tangle, and the letters on the lanes still say who reads what.
const MOST_RIBBONS: usize = 72;

/// How the overview is being looked at.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Look {
    pub room: Room,
    /// How many records fit in a lane.
    pub slots: i64,
    pub colouring: Colouring,
    pub by_broker: bool,
    /// The group whose owners give their colours, and whose lag a grid shows.
    pub group: Option<GroupId>,
    /// Nothing is shown in the air.
    pub has_landed: bool,
    /// A lane's records show their timestamps in place of their values.
    pub has_timestamps: bool,
    /// A lane's last slot is kept for the record being typed.
    pub has_preview: bool,
}

impl Look {
    fn moment(self, sim: &Sim) -> Time {
        picture::moment(sim, self.has_landed)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Overview {
    pub logs: Logs,
    pub groups: groups::Groups,
    pub ribbons: Vec<Ribbon>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Logs {
    Lanes(lanes::Lanes),
    Grid(grid::Grid),
}

/// From a partition to a consumer that holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ribbon {
    pub partition: PartitionId,
    pub group: GroupId,
    pub consumer: ConsumerId,
    pub serial: u16,
    /// False where only the coordinator believes that it does.
    pub reads: bool,
    /// Its group is not the one being looked at, or shares its partitions.
    pub is_thin: bool,
}

impl Overview {
    pub fn of(sim: &Sim, look: Look) -> Self {
        let size = lanes::Size::fitting(sim, look);
        let labels = Labels::among(visible_keys(sim, look.moment(sim), size.map_or(0, |_| look.slots)));
        let logs = match size {
            Some(size) => Logs::Lanes(lanes::Lanes::of(sim, look, size, &labels)),
            None => Logs::Grid(grid::Grid::of(sim, look)),
        };
        let groups = groups::Groups::of(sim, look, size.is_none(), &labels);
        let has_ribbons = size.is_some() && groups.size != groups::Size::Tile && !look.room.is_narrow();
        Self { logs, groups, ribbons: if has_ribbons { ribbons(sim, look) } else { Vec::new() } }
    }
}

/// A topic or a broker, its name, and its partitions. Those without a leader have no subject.
type Section = (Option<Subject>, Text, Vec<PartitionId>);

fn sections(sim: &Sim, by_broker: bool) -> Vec<Section> {
    let cluster = &sim.world.cluster;
    if !by_broker {
        let topics = cluster.live_topics();
        return topics
            .map(|(id, topic)| (Some(Subject::Topic(id)), topic.name.as_str().into(), topic.partitions.clone()))
            .collect();
    }
    let led_by = |leader: Option<BrokerId>| {
        let name = leader.map_or_else(|| tr!("no-leader"), |id| tr!("broker", broker = id.0));
        let led: Vec<_> = cluster.live_partitions().filter(|&id| cluster.partitions[id].leader == leader).collect();
        (leader.is_some() || !led.is_empty()).then(|| (leader.map(Subject::Broker), name, led))
    };
    (0..cluster.brokers.len()).map(|index| Some(BrokerId::new(index))).chain([None]).filter_map(led_by).collect()
}

/// The keys that may be on the stage together.
fn visible_keys(sim: &Sim, at: Time, slots: i64) -> impl Iterator<Item = &str> {
    let cluster = &sim.world.cluster;
    let in_lanes = cluster.live_partitions().take_while(move |_| slots > 0).flat_map(move |id| {
        let end = picture::shown_end(sim, at, id);
        cluster.partitions[id].log.records(end - slots..end).map(|record| record.key)
    });
    let trays = sim.live_groups().flat_map(|group| group.live_consumers().flat_map(|(id, _)| group.progress.tray(id)));
    in_lanes.chain(trays.take(6 * TRAY_KEPT).map(|record| record.key)).filter_map(|key| sim.world.texts.spelling(key))
}

fn ribbons(sim: &Sim, look: Look) -> Vec<Ribbon> {
    let of_group = |group: &Group| {
        let is_thin = look.group != Some(group.id) || group.protocol() == Protocol::Share;
        let ribbon = |(consumer, partition, reads): (ConsumerId, PartitionId, bool)| Ribbon {
            partition,
            group: group.id,
            consumer,
            serial: group.consumers[consumer].serial,
            reads,
            is_thin,
        };
        let holds = group
            .live_consumers()
            .flat_map(|(id, _)| groups::holdings(group, id).map(move |(p, reads)| (id, p, reads)));
        holds.map(ribbon).collect::<Vec<_>>()
    };
    let mut ribbons: Vec<Ribbon> = sim.live_groups().flat_map(of_group).collect();
    if ribbons.len() > MOST_RIBBONS {
        ribbons.retain(|ribbon| !ribbon.is_thin);
    }
    ribbons
}
