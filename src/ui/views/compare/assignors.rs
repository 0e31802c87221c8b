//! Every assignor side by side.

use super::open_button;
use crate::analysis::compare::{self, Change, Outcome, holds};
use crate::explain::marks::Colouring;
use crate::kafka::Worded;
use crate::kafka::assignor::{Assignor, Request};
use crate::ui::components::{Scroller, hint, paragraph, percent};
use crate::ui::state::{Arrival, use_dispatch};
use crate::words::{self, Text, tr};
use std::rc::Rc;
use yew::prelude::*;

/// Past these, a column shows a bar per member instead of each partition.
const MOST_LISTED_MEMBERS: usize = 10;
const MOST_LISTED_PARTITIONS: u32 = 36;

#[derive(Properties, PartialEq)]
pub struct AssignorsProps {
    pub request: Rc<Request>,
    pub change: Change,
}

#[component]
pub fn Assignors(AssignorsProps { request, change }: &AssignorsProps) -> Html {
    let dispatch = use_dispatch();
    let outcomes = use_memo((request.clone(), change.clone()), |(request, change)| {
        Assignor::ALL.iter().map(|&assignor| compare::outcome(assignor, request, change)).collect::<Result<Vec<_>, _>>()
    });
    let outcomes = match &*outcomes {
        Ok(outcomes) => outcomes,
        Err(error) => return paragraph("warn note", &error.text()),
    };
    let row = |name: Text, cell: &dyn Fn(Assignor, &Outcome) -> Html| {
        let cells = Assignor::ALL
            .iter()
            .zip(outcomes)
            .map(|(&assignor, outcome)| html! { <td>{ cell(assignor, outcome) }</td> });
        html! { <tr><th scope="row">{ name }</th>{ for cells }</tr> }
    };
    let figure = |number: String, is_bad: bool| html! { <b class={is_bad.then_some("warn")}>{ number }</b> };
    let range = |_, &Outcome { least, most, .. }: &Outcome| {
        figure(if least == most { most.to_string() } else { format!("{least}–{most}") }, most > least + 1)
    };
    let heading =
        |assignor: &Assignor| html! { <th title={words::named("assignor", assignor.name())}>{ assignor.name() }</th> };
    let open = |assignor: Assignor, _: &Outcome| {
        let (request, change) = (request.clone(), change.clone());
        let arrival = Arrival { colouring: Colouring::Owner, ..Arrival::default() };
        open_button(&dispatch, &assignor.name().into(), move || {
            (compare::scenario(assignor, &request, &change, 0), arrival.clone())
        })
    };
    let fewest_moved = outcomes.iter().map(|outcome| outcome.moved).min().unwrap_or(0);
    let top = outcomes.iter().map(|outcome| outcome.most).max().unwrap_or(0);
    let members = outcomes[0].after.keys();
    let of_member = |member: &String| {
        row(member.as_str().into(), &|_, outcome| holdings(member, outcome, request.topics.len() > 1))
    };
    html! {
        <>
            <Scroller class="grid" label={tr!("compare-assignors")}>
                <table>
                    <thead><tr><th>{ tr!("assignor") }</th>{ for Assignor::ALL.iter().map(heading) }</tr></thead>
                    <tbody>
                        { row(tr!("load-range"), &range) }
                        { row(tr!("idle-members"), &|_, outcome| figure(outcome.idle.to_string(), outcome.idle > 0)) }
                        if *change != Change::None {
                            { row(tr!("partitions-moved"), &|_, outcome| figure(outcome.moved.to_string(), outcome.moved > fewest_moved)) }
                            { row(tr!("rounds"), &|_, outcome| outcome.rounds.into()) }
                        }
                        if members.len() <= MOST_LISTED_MEMBERS && request.topics.values().sum::<u32>() <= MOST_LISTED_PARTITIONS {
                            { for members.map(of_member) }
                        } else {
                            { row(tr!("member-bars"), &|_, outcome| loads(outcome, top)) }
                        }
                        { row(tr!("view-playground"), &open) }
                    </tbody>
                </table>
            </Scroller>
            if *change != Change::None { { hint(tr!("moved-legend")) } }
        </>
    }
}

fn holdings(member: &str, outcome: &Outcome, names_topics: bool) -> Html {
    let topic = |(topic, numbers): (&String, &Vec<u32>)| {
        let token = |&number: &u32| {
            let is_gained = !holds(&outcome.before, member, topic, number);
            html! { <i class={is_gained.then_some("gained")}>{ if is_gained { "+" } else { "" } }{ number }</i> }
        };
        html! { <div class="holding">if names_topics { <small>{ topic }</small> }{ for numbers.iter().map(token) }</div> }
    };
    let share = &outcome.after[member];
    if share.is_empty() { paragraph("warn", &tr!("status-idle")) } else { share.iter().map(topic).collect() }
}

fn loads(outcome: &Outcome, top: usize) -> Html {
    let bars = outcome.after.iter().map(|(member, held)| {
        let load: usize = held.values().map(Vec::len).sum();
        let style = format!("width:{}", percent(load as f64 / top.max(1) as f64));
        html! { <i class={(load == 0).then_some("none")} title={format!("{member}: {load}")} {style} /> }
    });
    html! { <div class="loads">{ for bars }</div> }
}
