//! The same deploy or change under the user's own settings, and under the other protocols.

use super::cost_chart::{self, Scale};
use super::running::Findings;
use super::{open_button, verdicts};
use crate::analysis::compare::Experiment;
use crate::analysis::compare::protocols::{Application, Cost, Protocols, Rebalancing};
use crate::explain::marks::Colouring;
use crate::explain::times;
use crate::kafka::Worded;
use crate::ui::components::{Fold, Scroller, hint, paragraph};
use crate::ui::state::{Arrival, Drawer, use_dispatch};
use crate::words::{self, Text, tr};
use std::rc::Rc;
use yew::prelude::*;

pub fn show(findings: Rc<Findings<Protocols>>) -> Html {
    html! { <Costs {findings} /> }
}

#[derive(Properties, PartialEq)]
struct CostsProps {
    findings: Rc<Findings<Protocols>>,
}

#[component]
fn Costs(CostsProps { findings }: &CostsProps) -> Html {
    let dispatch = use_dispatch();
    let (experiment, found) = (&findings.experiment, findings.found());
    let refusals = findings.refusals(verdicts::application_name);
    if found.is_empty() {
        return refusals;
    }
    let scale = Scale::of(experiment, &found.iter().map(|&(_, cost)| cost).collect::<Vec<_>>());
    let lane = |&(application, cost): &(Application, &Cost)| {
        let (name, opened) = (verdicts::application_name(application), experiment.clone());
        let open = open_button(&dispatch, &name, move || {
            let arrival =
                Arrival { colouring: Colouring::Owner, drawer: Some(Drawer::Ownership), ..Arrival::default() };
            (opened.scenario(application), arrival)
        });
        html! {
            <section class="cost">
                <h3>{ name }if application == experiment.application { { " " }<em>{ tr!("variant-own") }</em> }</h3>
                { figures(cost) }
                <div class="row">{ open }</div>
                { scale.lane(cost) }
                if let Some(error) = cost.failures.first() {
                    { paragraph("bad note", &tr!("cost-failed", count = cost.failures.len(), why = error.text())) }
                }
            </section>
        }
    };
    html! {
        <>
            { verdicts::of_protocols(experiment, &found) }
            { refusals }
            if experiment.is_overloaded() { { paragraph("warn note", &tr!("cost-overloaded")) } }
            <div class="costs panel" role="group" aria-label={tr!("cost-chart")}>
                { for found.iter().map(lane) }
                { scale.axis() }
                { cost_chart::legend(&scale, experiment.change.is_none()) }
            </div>
            { details(&found) }
            { for verdicts::missing_rates(&experiment.group).map(hint) }
            { hint(tr!("cost-assumptions", library = experiment.group.client.title())) }
            <Fold summary={tr!("protocols-explained")}>
                { for Rebalancing::NAMES.iter().map(|name| html! { <p>{ words::named("protocol", name) }</p> }) }
                <p>{ tr!("static-explained") }</p>
            </Fold>
        </>
    }
}

fn figures(cost: &Cost) -> Html {
    let pause = format!("{}{}", if cost.ends_paused { "≥ " } else { "" }, times::duration(cost.pause()).plain());
    let figure = |name: Text, value: String| html! { <div><dt>{ name }</dt><dd>{ value }</dd></div> };
    html! {
        <dl>
            { figure(tr!("longest-pause"), pause) }
            { figure(tr!("peak-lag"), words::number(cost.peak_lag())) }
            { figure(tr!("records-repeated"), words::number(cost.tally.twice as i64)) }
        </dl>
    }
}

fn details(found: &[(Application, &Cost)]) -> Html {
    let headings = [
        tr!("compare-protocols"),
        tr!("rebalances"),
        tr!("partitions-moved"),
        tr!("partitions-paused"),
        tr!("time-unread"),
    ];
    let row = |&(application, Cost { tally, time_unread, .. }): &(Application, &Cost)| {
        let counts = [tally.rebalances, tally.moved, tally.paused].map(|count| words::number(count.into()));
        html! {
            <tr>
                <th scope="row">{ verdicts::application_name(application) }</th>
                { for counts.iter().map(|count| html! { <td>{ count }</td> }) }
                <td>{ times::duration(*time_unread) }</td>
            </tr>
        }
    };
    html! {
        <Scroller class="grid" label={tr!("compare-protocols")}>
            <table>
                <thead><tr>{ for headings.iter().map(|heading| html! { <th>{ heading }</th> }) }</tr></thead>
                <tbody>{ for found.iter().map(row) }</tbody>
            </table>
        </Scroller>
    }
}
