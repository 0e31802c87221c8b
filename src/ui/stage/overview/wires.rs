//! Draws the rails and the ribbons under the overview, and over it the records and tokens that travel on them.

use super::lanes::SLOT;
use super::producers::Senders;
use super::routes::{Rail, RibbonRoute, Routes};
use crate::explain::Subject;
use crate::explain::marks::{self, Badge, Colouring, KEY_COLOURS, Room, key_colour};
use crate::explain::overview::lanes::{Size, Track};
use crate::explain::overview::{Logs, Overview};
use crate::explain::picture::{self, Flight, Leg};
use crate::lessons::Part;
use crate::sim::producer::Producer;
use crate::sim::{KeyId, PartitionId, Sim};
use crate::ui::components::{owner_class, use_attention};
use crate::ui::stage::canvas::{Frame, TOKEN, use_canvas};
use crate::ui::stage::geometry::{Anchor, Geometry, Point, use_geometry};
use crate::ui::state::{State, use_dispatch};
use crate::words::Labels;
use std::rc::Rc;
use yew::prelude::*;

/// Records a second up to which they carry their keys, and up to which they are single marks over a grid.
const MOST_LABELLED: u32 = 20;
const MOST_OVER_GRID: u32 = 60;
/// Of a burst, too, only the first few carry their keys.
const MOST_LABELS: usize = 16;

#[derive(Properties, PartialEq)]
pub struct WiresProps {
    /// The element that holds the anchors. The other props are also what makes them move.
    pub frame: NodeRef,
    pub overview: Rc<Overview>,
    pub senders: Rc<Senders>,
    pub room: Room,
    /// Tells how many chips fit in a lane.
    pub onslots: Callback<i64>,
}

#[component]
pub fn Wires(WiresProps { frame, overview, senders, room, onslots }: &WiresProps) -> Html {
    let (attention, dispatch) = (use_attention(), use_dispatch());
    let geometry = use_geometry(frame.clone());
    let onslots = onslots.clone();
    use_effect_with(slots(overview, &geometry), move |slots| slots.iter().for_each(|&slots| onslots.emit(slots)));
    let routes = Rc::new(Routes::of(overview, senders, &geometry, room.is_narrow()));
    let has_room = matches!(&overview.logs, Logs::Lanes(lanes) if lanes.size == Size::Full);
    let (ways, places) = (routes.clone(), geometry.clone());
    let compose = move |state: &State, frame: &mut Frame| {
        draw_records(state, &ways, places.em, has_room, frame);
        draw_tokens(state.sim(), &places, frame);
    };
    let canvas = use_canvas(geometry.clone(), Box::new(compose));

    let (hub, em) = (routes.hub, geometry.em);
    let path = |class: &'static str, d: String| html! { <path {class} {d} /> };
    let along = |rail: &Rail, to: f32| format!("{}H{}", hub.path_to(rail.entry), to as i32);
    let target = senders
        .active
        .as_ref()
        .filter(|_| attention.shows(Part::Working))
        .and_then(|active| routes.rail(active.working.target?));
    let chosen = target.map(|rail| {
        let (x, y, turn) = (rail.landing.x as i32, rail.entry.y as i32, (rail.edge - rail.entry.y).min(0.7 * em));
        format!("{}Q{x} {y} {x} {}V{}", along(rail, rail.landing.x - turn), y + turn as i32, rail.edge as i32)
    });
    let busiest = routes.flows.iter().map(|&(.., rate)| rate).fold(1, u32::max) as f32;
    let flow = |&(_, to, rate): &(_, Point, u32)| {
        let width = 2 + (em * rate as f32 / busiest * (6.0 / routes.flows.len() as f32).min(0.6)) as i32;
        html! {
            <path class={if rate > 0 { "flow" } else { "rail" }} d={hub.path_to(to)} stroke-width={width.to_string()} />
        }
    };
    let ribbon = |&RibbonRoute { ribbon, from, to, spacing }: &RibbonRoute| {
        let subject = Subject::Ribbon(ribbon.group, ribbon.consumer, ribbon.partition);
        let ends = [subject, Subject::Partition(ribbon.partition), Subject::Consumer(ribbon.group, ribbon.consumer)];
        let class = classes!(
            "ribbon",
            owner_class(Badge::numbered(ribbon.serial).colour),
            (!ribbon.reads).then_some("broken"),
            ribbon.is_thin.then_some("thin"),
            ends.into_iter().any(|end| attention.is_on(end)).then_some("selected"),
        );
        let style = format!("--room:{}px", (0.85 * spacing).max(2.0) as i32);
        html! { <path {class} {style} d={from.path_to(to)} onclick={dispatch.on(subject.into())} /> }
    };
    html! {
        <>
            <svg class="wires" aria-hidden="true">
                if !routes.sources.is_empty() {
                    { for routes.sources.iter().map(|(_, source)| path("rail", source.path_to(hub))) }
                    { path("rail", routes.rails.iter().map(|rail| along(rail, rail.end)).collect()) }
                    { for routes.flows.iter().map(flow) }
                    { for chosen.map(|d| path("rail chosen", routes.sources[0].1.path_to(hub) + &d)) }
                }
                { for routes.ribbons.iter().map(ribbon) }
            </svg>
            { canvas }
        </>
    }
}

fn slots(overview: &Overview, geometry: &Geometry) -> Option<i64> {
    let Logs::Lanes(lanes) = &overview.logs else { return None };
    let with_chips = lanes
        .sections
        .iter()
        .flat_map(|section| &section.lanes)
        .filter(|lane| matches!(lane.track, Track::Chips { .. }));
    let narrowest =
        with_chips.filter_map(|lane| geometry.get(Anchor::Track(lane.id))).map(|track| track.width).reduce(f32::min)?;
    Some(((narrowest / geometry.em / SLOT) as i64).clamp(2, 14))
}

fn draw_records(state: &State, routes: &Routes, em: f32, has_room: bool, frame: &mut Frame) {
    let (sim, by_key) = (state.sim(), state.staging.colouring == Colouring::Key);
    let rate: u32 = sim.live_producers().map(Producer::rate).sum();
    if routes.rails.is_empty() && rate > MOST_OVER_GRID {
        return;
    }
    let mut labelled = Vec::new();
    let mut rail: Option<(PartitionId, Option<Rail>)> = None;
    picture::for_each_flight(sim, |flight| {
        if rail.is_none_or(|(partition, _)| partition != flight.partition) {
            rail = Some((flight.partition, routes.rail(flight.partition).copied()));
        }
        let key = flight.record.map_or(KeyId::NULL, |record| record.key);
        let has_label = has_room && rate <= MOST_LABELLED && labelled.len() < MOST_LABELS && !frame.is_still;
        let scatter = if has_label { 0.0 } else { 0.7 * em };
        let Some(at) = place(&flight, rail.and_then(|(_, rail)| rail), routes, sim, scatter, frame.is_still) else {
            return;
        };
        let colour = if by_key { key_colour(key) } else { KEY_COLOURS };
        let is_clear = rail.and_then(|(_, rail)| rail).is_none_or(|rail| at.x >= rail.labelled_from);
        if has_label && is_clear { labelled.push((at, colour, key)) } else { frame.dot(at, colour) }
    });
    let spelling = |key| sim.world.texts.spelling(key);
    let labels = Labels::among(labelled.iter().filter_map(|&(.., key)| spelling(key)));
    labelled.iter().for_each(|&(at, colour, key)| frame.label(at, colour, labels.of(spelling(key))));
}

/// Records that were sent together stray by up to `scatter`, so that they do not hide each other.
#[inline]
fn place(
    flight: &Flight,
    rail: Option<Rail>,
    routes: &Routes,
    sim: &Sim,
    scatter: f32,
    is_still: bool,
) -> Option<Point> {
    let noise = (flight.offset as u32 ^ u32::from(flight.partition.0) << 20).wrapping_mul(0x9e37_79b9);
    let (across, ahead) = ((noise >> 16) as f32 / 65_536.0 - 0.5, (noise >> 6 & 0x3ff) as f32 / 1024.0 - 0.5);
    let t = if is_still { 1.0 } else { flight.progress + 0.4 * ahead * flight.progress * (1.0 - flight.progress) };
    let at = match (flight.leg, rail) {
        (Leg::ToLog(producer), Some(rail)) => {
            rail.place(routes.sources.iter().find(|(id, _)| *id == producer)?.1, routes.hub, t)
        }
        (Leg::ToLog(_), None) => {
            let topic = sim.world.cluster.partitions[flight.partition].topic;
            routes.hub.bend(routes.flows.iter().find(|(id, ..)| *id == topic)?.1, t)
        }
        (Leg::ToConsumer(group, consumer), _) => {
            routes.ribbon(flight.partition, group, consumer).map(|route| route.from.bend(route.to, t))?
        }
    };
    let clearance =
        rail.filter(|_| matches!(flight.leg, Leg::ToLog(_))).map_or(scatter, |rail| rail.edge - rail.entry.y);
    Some(Point { y: at.y + across * scatter.min(clearance), ..at })
}

/// They swing out to the left of the cards, where they cover no label.
fn draw_tokens(sim: &Sim, geometry: &Geometry, frame: &mut Frame) {
    for group in sim.live_groups().take_while(|_| !frame.is_still).collect::<Vec<_>>() {
        let end = |holder: Option<_>| {
            geometry.get(holder.map_or(Anchor::Group(group.id), |id| Anchor::Consumer(group.id, id)))
        };
        for (rank, token) in picture::tokens(group, sim.now()).into_iter().enumerate() {
            let Some((from, to)) = end(token.from).zip(end(token.to)) else { continue };
            let (t, name) = (token.progress, marks::short_name(&sim.world.cluster, token.partition));
            let at = from.at(0.0, 0.3).bend(to.at(0.0, 0.3), t);
            let swing =
                (4.0 * t * (1.0 - t)).sqrt() * (1.4 + 0.3 * name.len() as f32 + 1.1 * (rank % 3) as f32) * geometry.em;
            frame.label(Point { x: at.x - swing, ..at }, TOKEN, name);
        }
    }
}
