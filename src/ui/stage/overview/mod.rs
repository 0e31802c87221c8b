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
use crate::explain::overview::{Logs, Look, Overview};
use crate::ui::components::{Checkbox, Pick};
use crate::ui::state::{Action, State, use_dispatch, use_select, use_select_with};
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
    let overview = use_select_with((room, *slots), |state: &State, &(room, slots)| {
        let (staging, group) = (state.staging, state.group().map(|group| group.id));
        Overview::of(
            state.sim(),
            Look { room, slots, colouring: staging.colouring, by_broker: staging.by_broker, group },
        )
    });
    let target = senders.active.as_ref().and_then(|active| active.working.target);
    let is_grid = matches!(overview.logs, Logs::Grid(_));
    let readers_only = *use_select(State::is_about_ownership);
    let class = classes!("overview", is_grid.then_some("with-grid"), readers_only.then_some("readers-only"));
    html! {
        <div ref={frame.clone()} {class}>
            if !readers_only { <producers::Producers senders={senders.clone()} /> }
            <div class="logs">
                { match &overview.logs {
                    Logs::Lanes(lanes) => html! { <lanes::LaneList lanes={lanes.clone()} {target} /> },
                    Logs::Grid(grid) => html! { <grid::LagGrid grid={grid.clone()} {target} /> },
                } }
                <LogsFoot {is_grid} />
            </div>
            <groups::GroupList groups={overview.groups.clone()} />
            <wires::Wires {frame} {overview} {senders} {room} {onslots} />
        </div>
    }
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
