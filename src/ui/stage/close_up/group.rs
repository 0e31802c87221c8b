//! Inside a group.

use crate::explain::close_up::group::{Arrow, InsideGroup, Side};
use crate::explain::close_up::tenures::Row;
use crate::ui::components::{SpanRow, hint, owner_class, percent, ticks};
use crate::ui::stage::RoomProps;
use crate::ui::state::{State, use_select_with};
use crate::words::tr;
use std::rc::Rc;
use yew::prelude::*;

#[component]
pub fn GroupStage(&RoomProps { room }: &RoomProps) -> Html {
    let in_full = use_state_eq(|| false);
    let onmore = use_callback(in_full.setter(), |_, set| set.set(true));
    let inside = use_select_with((room, *in_full), |state: &State, &(room, in_full)| {
        state.group().map(|group| Rc::new(InsideGroup::of(state.sim(), group, room, in_full)))
    });
    (*inside).clone().map_or_else(|| hint(tr!("why-no-groups")), |inside| html! { <GroupView {inside} {onmore} /> })
}

#[derive(Properties, PartialEq)]
pub struct GroupViewProps {
    pub inside: Rc<InsideGroup>,
    /// Asks for the rows that are left out.
    pub onmore: Callback<MouseEvent>,
}

#[component]
pub fn GroupView(GroupViewProps { inside, onmore }: &GroupViewProps) -> Html {
    let width = inside.width;
    let member = |(index, row): (usize, &Row)| {
        let beats = inside.heartbeats.iter().filter(|&&(member, _)| member == index);
        html! {
            <SpanRow row={row.clone()} {width}>
                { for beats.map(|&(_, at)| html! { <i class="heartbeat" style={format!("left:{}", percent(at))} /> }) }
            </SpanRow>
        }
    };
    let arrow = |Arrow { at, member, rank, is_request, colour, label, side }: &Arrow| {
        let class = classes!("arrow", if *is_request { "up" } else { "down" }, owner_class(*colour));
        let style = format!("left:{};--member:{member};--rank:{}", percent(*at), rank.min(&3));
        html! {
            <div {class} {style} title={label.clone()}>
                if let Some(side) = side { <span class={(*side == Side::Before).then_some("before")}>{ label }</span> }
            </div>
        }
    };
    let more = |id: &str, count: usize| {
        html! { if count > 0 { <button type="button" class="link" onclick={onmore.clone()}>{ tr!(id, count) }</button> } }
    };
    html! {
        <div class="inside-group">
            <div class="coordinator"><SpanRow row={inside.coordinator.clone()} {width} /></div>
            <div class="members" style={format!("--members:{}", inside.members.len())}>
                { for inside.members.iter().enumerate().map(member) }
                <div class="arrows">{ for inside.arrows.iter().map(arrow) }</div>
            </div>
            if inside.shows_locks { { ticks(&inside.ticks) } }
            <div class="between">
                <h2>{ if inside.shows_locks { tr!("who-locks") } else { tr!("who-reads") } }</h2>
                if let Some(repeats) = &inside.repeats { <b class="warn">{ repeats }</b> }
                { more("more-consumers", inside.hidden_members) }
                { more("more-partitions", inside.hidden_partitions) }
                <span class="muted">{ &inside.detail }{ " · " }<i class="heartbeat" />{ tr!("legend-heartbeat") }</span>
            </div>
            { for inside.partitions.iter().map(|row| html! { <SpanRow row={row.clone()} {width} /> }) }
            if !inside.shows_locks { { ticks(&inside.ticks) } }
        </div>
    }
}
