//! The drawer under the stage: charts, the stage as text, or the event log.

mod charts;
mod text;

use crate::ui::components::{Button, Tabs, use_attention};
use crate::ui::state::{Action, Drawer, use_dispatch, use_select};
use crate::words::{self, tr};
use yew::prelude::*;

/// Each button's message, with the tabs that it opens.
const SHELVES: [(&str, &[Drawer]); 3] = [
    ("charts", &[Drawer::Skew, Drawer::Time, Drawer::Ownership]),
    ("as-text", &[Drawer::Describe, Drawer::Code, Drawer::Table]),
    ("log", &[Drawer::Log]),
];

#[component]
pub fn DrawerButtons() -> Html {
    let open = *use_select(|state| state.staging.drawer);
    let spot = use_attention().spot(&["chart"]).filter(|_| open.is_none());
    let button = |&(name, tabs): &(&str, &[Drawer])| {
        let expanded = open.is_some_and(|open| tabs.contains(&open));
        html! {
            <Button class="quiet" {expanded} action={Action::OpenDrawer((!expanded).then_some(tabs[0]))}>
                { tr!(name) }
            </Button>
        }
    };
    html! { <div class={classes!("drawer-buttons", spot)}>{ for SHELVES.iter().map(button) }</div> }
}

#[component]
pub fn DrawerPanel() -> Html {
    let (dispatch, attention) = (use_dispatch(), use_attention());
    let open = *use_select(|state| state.staging.drawer);
    let shelf = open.and_then(|open| {
        SHELVES.iter().find_map(|&(name, tabs)| Some((name, tabs, tabs.iter().position(|&tab| tab == open)?)))
    });
    let Some((name, tabs, chosen)) = shelf else { return Html::default() };
    let names: Vec<_> = tabs.iter().map(|tab| words::named("drawer", tab.name())).collect();
    let onchoose = dispatch.with(|index: usize| Action::OpenDrawer(Some(tabs[index])));
    html! {
        <section class={classes!("drawer", name, attention.spot(&["chart"]))} aria-label={tr!(name)}>
            if tabs.len() > 1 { <Tabs label={tr!("drawer-tabs")} {names} {chosen} {onchoose} /> }
            <div class="content">
                { match tabs[chosen] {
                    Drawer::Skew => html! { <charts::SkewView /> },
                    Drawer::Time => html! { <charts::TimeView /> },
                    Drawer::Ownership => html! { <charts::OwnershipView /> },
                    Drawer::Describe => html! { <text::DescribeView /> },
                    Drawer::Code => html! { <text::CodeView /> },
                    Drawer::Table => html! { <text::TableView /> },
                    Drawer::Log => html! { <text::LogView /> },
                } }
            </div>
        </section>
    }
}
