//! Partitions as a grid, coloured by lag.

use crate::explain::Subject;
use crate::explain::overview::grid::{Cell, Grid, HOTTEST, Row};
use crate::sim::PartitionId;
use crate::ui::components::{Button, Pick, owner_class, remark, use_attention};
use crate::ui::stage::geometry::Anchor;
use crate::ui::state::{Action, Drawer, use_dispatch};
use crate::words::{self, tr};
use std::rc::Rc;
use yew::html::IntoPropValue;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct LagGridProps {
    pub grid: Grid,
    pub target: Option<PartitionId>,
    /// Its colours are owners, and not lag.
    #[prop_or_default]
    pub by_owner: bool,
}

#[component]
pub fn LagGrid(LagGridProps { grid, target, by_owner }: &LagGridProps) -> Html {
    let is_numbered = grid.is_numbered;
    let row = |row: &Rc<Row>| {
        let target = target.filter(|&target| row.cells.iter().any(|cell| cell.id == target));
        html! { <GridRow row={row.clone()} has_labels={grid.has_labels} {is_numbered} {target} /> }
    };
    html! {
        <div
            class={classes!("lag-grid", (!grid.has_labels).then_some("bare"))}
            style={format!("--columns:{}", grid.columns)}
        >
            <h2>{ if *by_owner { tr!("grid-owners") } else { tr!("grid-title") } }</h2>
            <p class="summary">{ remark(&grid.summary) }</p>
            if is_numbered {
                <div class="numbers" aria-hidden="true">
                    { for (0..grid.columns).map(|number| html! { <span>{ number }</span> }) }
                </div>
            }
            <>
                { for grid.rows.iter().map(row) }
            </>
            <p class="scale">
                if !by_owner {
                    <span>{ tr!("grid-scale") }{ " 0" }</span>
                    { for (0..=HOTTEST).map(|heat| html! { <i class={format!("heat-{heat}")} /> }) }
                    <span>{ words::number(grid.scale) }</span>
                }
                if grid.has_labels {
                    <span>{ tr!("grid-letters") }</span>
                }
                if grid.hidden > 0 {
                    <Button class="link" action={Action::OpenDrawer(Some(Drawer::Table))}>
                        { tr!("more-rows", count = grid.hidden) }
                    </Button>
                }
            </p>
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct GridRowProps {
    row: Rc<Row>,
    has_labels: bool,
    /// The columns have numbers, so the cells need none.
    is_numbered: bool,
    target: Option<PartitionId>,
}

#[component]
fn GridRow(GridRowProps { row, has_labels, is_numbered, target }: &GridRowProps) -> Html {
    let (attention, dispatch) = (use_attention(), use_dispatch());
    let cell = |Cell { id, topic, number, heat, lag, owner, is_offline }: &Cell| {
        let class = classes!(
            format!("heat-{heat}"),
            attention.class(Subject::Partition(*id)),
            is_offline.then_some("offline"),
            (*target == Some(*id)).then_some("target"),
            owner.as_ref().map(|owner| owner_class(owner.colour)),
        );
        let (title, onclick) = (format!("{topic}-{number}"), dispatch.on(Subject::Partition(*id).into()));
        // A cell without a label is too small to be a button. The keyboard finds its partition in the table.
        if !has_labels {
            return html! { <i {class} {title} {onclick} /> };
        }
        html! {
            <button type="button" {class} {title} {onclick}>
                if !is_numbered { <span>{ number }{ ":" }</span> }
                <span>{ owner.as_ref().map_or("–", |owner| &owner.letter) }</span>
                if let Some(lag) = lag { <b>{ lag }</b> }
            </button>
        }
    };
    let anchor: Option<AttrValue> =
        row.subject.and_then(Subject::topic).and_then(|id| Anchor::Topic(id).into_prop_value());
    html! {
        <div class="grid-row" data-anchor={anchor}>
            if let Some(subject) = row.subject {
                <Pick class={classes!("name", attention.class(subject))} {subject}>{ &row.name }</Pick>
            } else {
                <b class="name bad">{ &row.name }</b>
            }
            <div class="cells">{ for row.cells.iter().map(cell) }</div>
        </div>
    }
}
