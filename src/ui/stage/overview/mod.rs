//! The overview, left to right: [`producers`] with their [`partitioner`], [`lanes`] or a [`grid`], and [`groups`].

pub mod grid;
pub mod groups;
pub mod lanes;
pub mod partitioner;
pub mod producers;
mod routes;
mod wires;

use super::RoomProps;
use crate::explain::Subject;
use crate::explain::marks::{Colouring, Room};
use crate::explain::overview::{Logs, Look, Overview};
use crate::lessons::Part;
use crate::ui::components::{Attention, Checkbox, Pick, use_attention};
use crate::ui::state::{Action, Staging, State, use_dispatch, use_select, use_select_with};
use crate::words::tr;
use yew::prelude::*;

/// Until the lanes have been measured.
const USUAL_SLOTS: i64 = 6;

#[component]
pub fn OverviewStage(&RoomProps { room }: &RoomProps) -> Html {
    let frame = use_node_ref();
    let slots = use_state_eq(|| USUAL_SLOTS);
    let onslots = use_callback(slots.setter(), |slots, set| set.set(slots));
    let senders = use_select(producers::Senders::of);
    let attention = use_attention();
    let room = room_under(&senders, &attention, room);
    let overview = use_select_with((room, *slots), |state: &State, &(room, slots)| {
        let (Staging { colouring, by_broker, .. }, has_landed) = (state.staging, state.clock.has_landed);
        let group = state.group().map(|group| group.id);
        let has_timestamps = state.course.as_ref().is_some_and(|course| course.shows(Part::Timestamps));
        let has_preview = state.course.as_ref().is_none_or(|course| course.shows(Part::Working));
        let look = Look { room, slots, colouring, by_broker, group, has_landed, has_timestamps, has_preview };
        Overview::of(state.sim(), look)
    });
    let target =
        senders.active.as_ref().filter(|_| attention.shows(Part::Working)).and_then(|active| active.working.target);
    let is_grid = matches!(overview.logs, Logs::Grid(_));
    let readers_only = *use_select(State::is_about_ownership);
    let by_owner = *use_select(|state| state.staging.colouring == Colouring::Owner);
    let class = classes!("overview", is_grid.then_some("with-grid"), readers_only.then_some("readers-only"));
    html! {
        <div ref={frame.clone()} {class}>
            if !readers_only { <producers::Producers senders={senders.clone()} /> }
            <div class="logs">
                { match &overview.logs {
                    Logs::Lanes(lanes) => html! { <lanes::LaneList lanes={lanes.clone()} {target} /> },
                    Logs::Grid(grid) => html! { <grid::LagGrid grid={grid.clone()} {target} {by_owner} /> },
                } }
                <LogsFoot {is_grid} />
            </div>
            <groups::GroupList groups={overview.groups.clone()} />
            <wires::Wires {frame} {overview} {senders} {room} {onslots} />
        </div>
    }
}

/// Stacked in a stage that has to fit, the producers take their share of its height first.
fn room_under(senders: &producers::Senders, attention: &Attention, room: Room) -> Room {
    let has_list = attention.shows(Part::Partitioner) && attention.shown.is_some();
    let has_form = attention.shows(Part::Partitioner) && attention.shows(Part::Key);
    let lines = [(true, 3.4), (has_list, 2.6), (has_form, 3.8), (attention.shows(Part::Add), 2.0)];
    let own: f32 = lines.iter().filter(|(is_there, _)| *is_there).map(|(_, height)| height).sum();
    let taken = senders
        .active
        .as_ref()
        .map_or(0.0, |_| own + 2.2 * senders.others.len() as f32 + if senders.others.is_empty() { 0.0 } else { 1.4 });
    if room.is_narrow() && !room.grows { Room { height: room.height - taken, ..room } } else { room }
}

#[derive(Properties, PartialEq)]
struct LogsFootProps {
    is_grid: bool,
}

#[component]
fn LogsFoot(&LogsFootProps { is_grid }: &LogsFootProps) -> Html {
    let (topic, by_broker) = *use_select(|state| (state.topic(), state.staging.by_broker));
    let onchange = use_dispatch().with(Action::GroupByBroker);
    html! {
        <div class="foot">
            if let Some(topic) = topic {
                <Pick class="add" subject={Subject::Topic(topic)} label={tr!("add", what = tr!("partition"))}>
                    { tr!("partition") }
                </Pick>
            }
            <Pick
                class="add"
                subject={Subject::NewTopic}
                label={tr!("add", what = tr!("topic"))}
            >
                { tr!("topic") }
            </Pick>
            <Checkbox label={tr!("by-broker")} checked={by_broker} {onchange} />
            if !is_grid {
                <span class="key-to-marks">
                    <span><i class="position" />{ tr!("legend-position") }</span>
                    <span><i class="commit" />{ tr!("legend-commit") }</span>
                </span>
            }
        </div>
    }
}
