//! The remedies in their order, and what they rest on.

use crate::analysis::diagnosis::{Diagnosis, Outcome, Pastes, Remedy};
use crate::explain::diagnosis::Advice;
use crate::kafka::Worded;
use crate::ui::browser::worker::{self, Request};
use crate::ui::components::{hint, percent};
use crate::ui::state::{Action, Arrival, Drawer, Notice, use_dispatch};
use crate::words::{self, tr};
use std::rc::Rc;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct RemediesProps {
    pub pastes: Rc<Pastes>,
    pub found: Rc<Diagnosis>,
}

#[component]
pub fn Remedies(RemediesProps { pastes, found }: &RemediesProps) -> Html {
    let dispatch = use_dispatch();
    let watch = |remedy: Remedy, is_best: bool| {
        let (request, dispatch) = (Request::Watch(pastes.clone(), remedy), dispatch.clone());
        let onclick = move |_| {
            let (request, sender) = (request.clone(), dispatch.clone());
            let arrival = Arrival { drawer: Some(Drawer::Time), ..Arrival::default() };
            dispatch.attempt(Box::pin(async move {
                sender.send(arrival.of(worker::ask_for(&request).await?));
                sender.send(Action::Notify(Some(Notice::news(tr!("watching", what = remedy.text())))));
                Ok(())
            }));
        };
        html! {
            <button
                type="button"
                class={is_best.then_some("primary")}
                aria-label={tr!("watch-what", what = remedy.text())}
                {onclick}
            >
                { tr!("watch-it") }
            </button>
        }
    };
    let top = found.remedies.iter().map(|outcome| outcome.load).fold(1.25, f64::max);
    let row = |(rank, outcome): (usize, &Outcome)| {
        let (Advice { what, load, time, cost }, clears) = (Advice::of(outcome), outcome.seconds.is_some());
        html! {
            <tr class={classes!(if clears { "clears" } else { "fails" }, (rank == 0 && clears).then_some("best"))}>
                <th scope="row">{ what }</th>
                <td data-label={tr!("head-busiest")}>
                    <span
                        class="load-bar"
                        style={format!("--load:{};--full:{}", percent(outcome.load / top), percent(1.0 / top))}
                    />
                    { load }
                </td>
                <td data-label={tr!("head-cleared")}><b>{ time }</b></td>
                <td>{ cost }</td>
                <td>if outcome.can_watch { { watch(outcome.remedy, rank == 0 && clears) } }</td>
            </tr>
        }
    };
    let heading = |name: &&str| html! { <th>{ words::named("head", name) }</th> };
    html! {
        <section class="panel stack remedies">
            if found.remedies.first().is_some_and(|best| best.seconds.is_none()) {
                <p class="warn note">{ tr!("no-remedy-clears") }</p>
            }
            if !found.remedies.is_empty() {
                <table>
                    <thead><tr>{ for ["cure", "busiest", "cleared", "cost", "open"].iter().map(heading) }</tr></thead>
                    <tbody>{ for found.remedies.iter().enumerate().map(row) }</tbody>
                </table>
            }
            <header>
                <h3>{ tr!("caveats") }</h3>
                if found.remedies.is_empty() && found.can_watch { { watch(Remedy::Nothing, false) } }
            </header>
            <ul>{ for found.caveats.iter().map(|caveat| html! { <li>{ caveat.text() }</li> }) }</ul>
            if found.capacity.is_none() && found.can_watch { { hint(tr!("watch-without-pace")) } }
            if found.remedies.iter().any(|outcome| !outcome.can_watch) { { hint(tr!("too-large-to-watch")) } }
        </section>
    }
}
