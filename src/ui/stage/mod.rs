//! The stage: the [`overview`] or a [`close_up`], with the [`Toolbar`] above it and the [`StatusLine`] below.
//!
//! What stands is Yew, drawn from the plain data of `explain`. What moves is on a canvas, between places that are
//! measured once the browser has laid them out.

mod canvas;
pub mod close_up;
mod geometry;
mod links;
pub mod overview;
mod status;
mod toolbar;

pub use status::StatusLine;
pub use toolbar::Toolbar;

use super::components::use_attention;
use super::state::use_select;
use crate::explain::close_up::Lens;
use crate::explain::marks::Room;
use crate::words::tr;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct StageProps {
    /// What stands in for the overview: a [`CloseUp`], whose code the first screen need not carry.
    pub children: Html,
}

#[component]
pub fn Stage(StageProps { children }: &StageProps) -> Html {
    let element = use_node_ref();
    let (is_trimmed, embedded) = (use_attention().shown.is_some(), *use_select(|state| state.embedded));
    let room = geometry::use_room(element.clone(), is_trimmed || embedded);
    let (lens, colouring) = *use_select(|state| (state.staging.lens, state.staging.colouring));
    let colouring = (lens == Lens::Overview).then(|| format!("by-{colouring}"));
    html! {
        <section
            ref={element}
            class={classes!("stage", colouring, (room.is_narrow() && !room.grows).then_some("tight"))}
            aria-label={tr!("stage")}
        >
            if lens == Lens::Overview {
                <overview::OverviewStage {room} />
            } else {
                <ContextProvider<Room> context={room}>{ children.clone() }</ContextProvider<Room>>
            }
        </section>
    }
}

#[component]
pub fn CloseUp() -> Html {
    let (lens, room) = (*use_select(|state| state.staging.lens), use_context::<Room>());
    match (lens, room) {
        (Lens::Producer, Some(room)) => html! { <close_up::ProducerStage {room} /> },
        (Lens::Replicas, Some(room)) => html! { <close_up::ReplicasStage {room} /> },
        (Lens::Group, Some(room)) => html! { <close_up::GroupStage {room} /> },
        _ => Html::default(),
    }
}

#[derive(Properties, PartialEq)]
pub struct RoomProps {
    pub room: Room,
}
