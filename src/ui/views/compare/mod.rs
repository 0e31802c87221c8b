//! Compare: one group under every assignor or protocol, and one key under every client.

mod assignors;
mod clients;
mod protocols;
mod set_up;

use crate::kafka::choices;
use crate::scenario::Scenario;
use crate::ui::components::{Tabs, hint, use_kept};
use crate::ui::state::{Arrival, Dispatch};
use crate::words::{self, Text, tr};
use yew::prelude::*;

choices! {
    #[derive(Default)]
    Tab { #[default] Assignors, Protocols, Clients }
}

#[component]
pub fn Compare() -> Html {
    let tab = use_kept::<Tab>("compare tab");
    let names: Vec<_> = Tab::NAMES.iter().map(|name| words::named("compare", name)).collect();
    html! {
        <div class="page compare">
            <header>
                <h2>{ tr!("view-compare") }</h2>
                <Tabs
                    label={tr!("view-compare")}
                    {names}
                    chosen={*tab as usize}
                    onchoose={tab.change(|tab, index: usize| *tab = Tab::ALL[index])}
                />
                { hint(words::named("compare-intro", tab.name())) }
            </header>
            if *tab == Tab::Clients {
                <clients::Clients />
            } else {
                <set_up::GroupComparison of_protocols={*tab == Tab::Protocols} />
            }
        </div>
    }
}

/// The scenario is made only when it is asked for.
fn open_button(dispatch: &Dispatch, what: &Text, open: impl Fn() -> (Scenario, Arrival) + 'static) -> Html {
    let onclick = dispatch.with(move |_| {
        let (scenario, arrival) = open();
        arrival.of(scenario)
    });
    html! { <button type="button" class="small" aria-label={tr!("open-what", what)} {onclick}>{ tr!("open") }</button> }
}
