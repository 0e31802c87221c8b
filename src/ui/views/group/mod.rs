//! Your group: one or two describes of a real group, and what they show.

mod charts;
mod inputs;
mod remedies;

use super::diagnose::Heading;
use crate::analysis::diagnosis::{Diagnosis, Finding, Pastes};
use crate::explain::diagnosis;
use crate::explain::table::{Cell, Table};
use crate::ui::browser::worker::Request;
use crate::ui::components::{DataTable, Fold, Options, Select, hint};
use crate::ui::state::asking::use_answer;
use crate::ui::state::{Action, View, use_dispatch, use_select};
use crate::words::tr;
use std::rc::Rc;
use yew::prelude::*;

const MEMBERS_LISTED: usize = 500;

#[component]
pub fn YourGroup() -> Html {
    let dispatch = use_dispatch();
    let pastes = Rc::clone(&*use_select(|state| state.pastes.clone()));
    let is_first = pastes.first.trim().is_empty() && pastes.second.trim().is_empty();
    let answer = use_answer::<Rc<Diagnosis>>((!is_first).then(|| Request::Diagnose(pastes.clone())));
    let found = answer.last.as_deref().and_then(|result| result.as_ref().ok());
    let summary = |found: &Rc<Diagnosis>| {
        let figures = tr!("group-summary", count = found.partitions, members = found.members.len());
        tr!("group-named", group = found.group).then(&figures)
    };
    let current = pastes.clone();
    let onchange =
        dispatch.with(move |group| Action::Paste(Pastes { group: Some(group), ..(*current).clone() }.into()));
    html! {
        <div class="page your-group">
            <Heading
                view={View::Group}
                intro={found.filter(|found| !found.group.is_empty()).map_or_else(|| tr!("group-intro"), summary)}
            >
                if let Some(found) = found {
                    if found.groups.len() > 1 {
                        <Select
                            bare=true
                            label={tr!("group")}
                            options={Options::plain(&found.groups)}
                            value={found.group.clone()}
                            {onchange}
                        />
                    }
                    <button
                        type="button"
                        onclick={dispatch.copy(diagnosis::markdown(found).into())}
                    >
                        { tr!("copy-markdown") }
                    </button>
                }
            </Heading>
            <div class="results stack">
                <inputs::Inputs pastes={pastes.clone()} {is_first} />
                <div class="stack" aria-busy={(!answer.is_current).to_string()}>
                    { match answer.last.as_deref() {
                        Some(Ok(found)) => html! { <Findings {pastes} found={found.clone()} /> },
                        Some(Err(why)) => html! { <p class="bad note" role="alert">{ why }</p> },
                        None => Html::default(),
                    } }
                </div>
            </div>
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct FindingsProps {
    pastes: Rc<Pastes>,
    found: Rc<Diagnosis>,
}

#[component]
fn Findings(FindingsProps { pastes, found }: &FindingsProps) -> Html {
    let mut sentences = diagnosis::sentences(found).into_iter();
    let lead = sentences.next().unwrap_or_else(|| tr!("finding-none"));
    let (headings, rows) = diagnosis::members(found, MEMBERS_LISTED);
    let rows = rows.into_iter().map(|row| row.into_iter().map(Cell::plain).collect()).collect();
    let members = Table::new(tr!("group-members"), headings, rows, found.members.len());
    html! {
        <>
            <section
                class={classes!("panel", "verdict-panel", found.findings.first().is_some_and(Finding::is_trouble).then_some("trouble"))}
                aria-live="polite"
            >
                <p class="lead">{ lead }</p>
                { sentences.reduce(|all, next| all.then(&next)).map(hint) }
            </section>
            <charts::Charts found={found.clone()} />
            <remedies::Remedies pastes={pastes.clone()} found={found.clone()} />
            if !found.members.is_empty() {
                <section class="panel">
                    <Fold summary={tr!("group-members")}><DataTable table={members} /></Fold>
                </section>
            }
        </>
    }
}
