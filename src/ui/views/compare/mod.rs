//! Compare: one group under every assignor or protocol, and one key under every client.

mod assignors;
mod clients;
mod cost_chart;
mod group_form;
mod part;
mod protocols;
mod running;
mod set_up;
mod verdicts;

use crate::analysis::compare::{Comparison, Tab};
use crate::scenario::Scenario;
use crate::ui::components::{Button, Tabs, hint};
use crate::ui::state::compare::{CompareAction, Comparing};
use crate::ui::state::sharing::Purpose;
use crate::ui::state::{Action, Arrival, Dispatch, Notice, Store, use_dispatch, use_select};
use crate::words::{self, Text, tr};
use part::Part;
use std::rc::Rc;
use yew::prelude::*;

#[component]
pub fn Compare() -> Html {
    let (dispatch, comparison) = (use_dispatch(), use_comparison());
    let Some(value) = comparison else { return Html::default() };
    let onchange = Callback::from(move |comparison: Comparison| match comparison.check() {
        Ok(()) => {
            dispatch.send(keep(&comparison));
            dispatch.send(Action::Notify(None));
        }
        Err(why) => dispatch.send(Action::Notify(Some(Notice::error(why)))),
    });
    let comparison = Part { value, onchange };
    let names: Vec<_> = Tab::NAMES.iter().map(|name| words::named("compare", name)).collect();
    html! {
        <div class="page compare">
            <header>
                <h2>{ tr!("view-compare") }</h2>
                <Tabs
                    label={tr!("view-compare")}
                    {names}
                    chosen={comparison.tab as usize}
                    onchoose={comparison.change(|comparison, index: usize| comparison.tab = Tab::ALL[index])}
                />
                { hint(words::named("compare-intro", comparison.tab.name())) }
                <Button action={Action::Share(Purpose::Copy)}>{ tr!("copy-link") }</Button>
            </header>
            if comparison.tab == Tab::Clients {
                <clients::Clients question={comparison.part(|comparison| &mut comparison.key)} />
            } else {
                <set_up::GroupComparison {comparison} />
            }
        </div>
    }
}

fn keep(comparison: &Comparison) -> Action {
    Action::Compare(CompareAction::Keep(comparison.to_json().into()))
}

/// The link's comparison, or else the one that was kept, or else one made of the Playground's group.
#[hook]
fn use_comparison() -> Option<Rc<Comparison>> {
    let (store, comparing) = (use_context::<Store>(), use_select(|state| state.comparing.clone()));
    let read = use_memo(comparing.clone(), |comparing| {
        let Comparing { kept, linked } = &**comparing;
        let (linked, kept) = (linked.as_deref().map(Comparison::from_json), kept.as_deref().map(Comparison::from_json));
        let complaint = linked.clone().and_then(Result::err);
        (linked.into_iter().chain(kept).find_map(Result::ok).map(Rc::new), complaint)
    });
    let (sound, complaint) = (*read).clone();
    use_effect_with(comparing, move |comparing| {
        let Some(store) = store.filter(|_| sound.is_none() || comparing.linked.is_some()) else { return };
        let mut comparison = sound.as_deref().cloned().unwrap_or_default();
        if sound.is_none() {
            store.read(|state| comparison.copy_from(state.sim(), state.group()));
        }
        let flaw = comparison.check().err();
        store.dispatch(keep(&if flaw.is_none() { comparison } else { Comparison::default() }));
        if let Some(why) = complaint.map(|why| tr!("compare-bad-link").then(&why)).or(flaw) {
            store.dispatch(Action::Notify(Some(Notice::error(why))));
        }
    });
    read.0.clone()
}

/// The scenario is made only when it is asked for.
fn open_button(dispatch: &Dispatch, what: &Text, open: impl Fn() -> (Scenario, Arrival) + 'static) -> Html {
    let onclick = dispatch.with(move |_| {
        let (scenario, arrival) = open();
        arrival.of(scenario)
    });
    html! { <button type="button" class="small" aria-label={tr!("open-what", what)} {onclick}>{ tr!("open") }</button> }
}
