//! The ways across the overview: a rail over each lane, and a ribbon from each lane to its owner.

use super::lanes::SLOT;
use super::producers::Senders;
use crate::explain::overview::lanes::{Lane, Track};
use crate::explain::overview::{Logs, Overview, Ribbon};
use crate::sim::{ConsumerId, GroupId, PartitionId, ProducerId, TopicId};
use crate::ui::stage::geometry::{Anchor, Geometry, Point, Rect};

#[derive(Default)]
pub struct Routes {
    /// Where each partitioner lets its records go, and where all rails begin.
    pub sources: Vec<(ProducerId, Point)>,
    pub hub: Point,
    /// By partition.
    pub rails: Vec<Rail>,
    /// To each topic of a grid, with its records a second.
    pub flows: Vec<(TopicId, Point, u32)>,
    /// By partition.
    pub ribbons: Vec<RibbonRoute>,
}

#[derive(Clone, Copy)]
pub struct Rail {
    pub partition: PartitionId,
    pub entry: Point,
    pub end: f32,
    /// Before this, a record is too near the lanes' numbers to carry its key.
    pub labelled_from: f32,
    /// The end of the log, where the next record lands, and the lane's edge above it.
    pub landing: Point,
    pub edge: f32,
}

#[derive(Clone, Copy)]
pub struct RibbonRoute {
    pub ribbon: Ribbon,
    pub from: Point,
    pub to: Point,
    /// The distance to the next that arrives at the same card.
    pub spacing: f32,
}

impl Rail {
    /// Part of the way from a partitioner, through the hub and along the rail, into the log.
    #[inline]
    pub fn place(&self, source: Point, hub: Point, t: f32) -> Point {
        let above = Point { x: self.landing.x, y: self.entry.y };
        let lead = if source == hub { 0.0 } else { 0.12 };
        match t {
            _ if t < lead => source.bend(hub, t / lead),
            ..0.5 => hub.bend(self.entry, (t - lead) / (0.5 - lead)),
            ..0.88 => self.entry.bend(above, (t - 0.5) / 0.38),
            _ => above.bend(self.landing, ((t - 0.88) / 0.12).min(1.0)),
        }
    }
}

impl Routes {
    pub fn of(overview: &Overview, senders: &Senders, geometry: &Geometry, is_stacked: bool) -> Self {
        let (em, card) = (geometry.em, |id| Some((id, geometry.get(Anchor::Partitioner(id))?)));
        let exit = |rect: Rect| if is_stacked { Point { x: 0.3 * em, ..rect.at(0.0, 1.0) } } else { rect.at(1.0, 0.5) };
        let sources: Vec<_> = senders.ids().filter_map(card).map(|(id, rect)| (id, exit(rect))).collect();
        let hub = match sources[..] {
            [] => Point::default(),
            [(_, first), _, ..] if !is_stacked => Point { x: first.x + 1.2 * em, y: first.y },
            [(_, only), ..] => only,
        };
        let (mut rails, mut flows) = (Vec::new(), Vec::new());
        match &overview.logs {
            Logs::Lanes(lanes) => {
                let lanes = lanes.sections.iter().flat_map(|section| &section.lanes);
                rails.extend(lanes.filter_map(|lane| rail(lane, geometry, is_stacked.then_some(hub.x))));
                rails.sort_by_cached_key(|rail| i64::from(rail.partition.0));
            }
            Logs::Grid(grid) => {
                let rows = grid.rows.iter().take_while(|_| !is_stacked);
                flows.extend(rows.filter_map(|row| {
                    let topic = row.subject?.topic()?;
                    Some((topic, geometry.get(Anchor::Topic(topic))?.at(0.0, 0.5), row.rate))
                }));
            }
        }
        Self { sources, hub, rails, flows, ribbons: ribbons(&overview.ribbons, geometry) }
    }

    pub fn rail(&self, partition: PartitionId) -> Option<&Rail> {
        self.rails.binary_search_by_key(&partition, |rail| rail.partition).ok().map(|place| &self.rails[place])
    }

    #[inline]
    pub fn ribbon(&self, partition: PartitionId, group: GroupId, consumer: ConsumerId) -> Option<&RibbonRoute> {
        let first = self.ribbons.partition_point(|route| route.ribbon.partition < partition);
        let mut own = self.ribbons[first..].iter().take_while(|route| route.ribbon.partition == partition);
        own.find(|route| (route.ribbon.group, route.ribbon.consumer) == (group, consumer))
    }
}

/// Stacked, a rail branches off a line down the side.
fn rail(lane: &Lane, geometry: &Geometry, side: Option<f32>) -> Option<Rail> {
    let (rect, track) = (geometry.get(Anchor::Lane(lane.id))?, geometry.get(Anchor::Track(lane.id))?);
    let along = match &lane.track {
        Track::Chips { chips, .. } => (chips.len() as f32 + 0.5) * SLOT * geometry.em / track.width,
        Track::Bar { length, .. } => *length,
    };
    let entry = Point { x: side.unwrap_or(rect.left), y: rect.top - 0.18 * rect.height };
    Some(Rail {
        partition: lane.id,
        entry,
        end: track.at(1.0, 0.0).x,
        labelled_from: side.map_or(0.0, |_| track.left + 2.0 * geometry.em),
        landing: track.at(along.min(1.0), 0.5),
        edge: rect.top,
    })
}

/// Those that reach one card arrive side by side, in the order of their lanes.
fn ribbons(ribbons: &[Ribbon], geometry: &Geometry) -> Vec<RibbonRoute> {
    let mut routes = Vec::new();
    for own in ribbons.chunk_by(|a, b| (a.group, a.consumer) == (b.group, b.consumer)) {
        let Some(card) = geometry.get(Anchor::Consumer(own[0].group, own[0].consumer)) else { continue };
        let mut starts: Vec<_> =
            own.iter().filter_map(|ribbon| Some((*ribbon, geometry.get(Anchor::Lane(ribbon.partition))?))).collect();
        starts.sort_by_cached_key(|(_, lane)| lane.top as i64);
        let spacing = (0.7 * card.height / starts.len() as f32).min(1.9 * geometry.em);
        let (middle, first) = (card.at(0.0, 0.5), (1.0 - starts.len() as f32) / 2.0);
        routes.extend(starts.into_iter().enumerate().map(|(place, (ribbon, lane))| RibbonRoute {
            ribbon,
            from: lane.at(1.0, 0.5),
            to: Point { y: middle.y + (first + place as f32) * spacing, ..middle },
            spacing: spacing.min(0.6 * lane.height),
        }));
    }
    routes.sort_by_cached_key(|route| i64::from(route.ribbon.partition.0));
    routes
}
