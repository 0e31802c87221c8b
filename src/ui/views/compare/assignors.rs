//! Every assignor side by side: first its figures, then each member's share.

use super::running::Findings;
use super::{open_button, verdicts};
use crate::analysis::compare::assignors::{Assignors, Held, Layout, Share};
use crate::analysis::compare::{Experiment, Group};
use crate::explain::marks::{Badge, Colouring};
use crate::kafka::assignor::Assignor;
use crate::ui::components::{Fold, Options, Scroller, Select, badge, hint, percent};
use crate::ui::state::{Arrival, use_dispatch};
use crate::words::{self, Text, tr};
use std::ops::Range;
use std::rc::Rc;
use yew::prelude::*;

/// Past this many in a topic, partitions are counted instead of listed.
const MOST_LISTED_PARTITIONS: u32 = 12;
const MOST_LISTED_IN_ALL: u32 = 36;
/// Members are shown a page at a time.
const ROWS_A_PAGE: usize = 40;

type Found<'a> = [(Assignor, &'a Layout)];

pub fn show(findings: Rc<Findings<Assignors>>) -> Html {
    html! { <Table {findings} /> }
}

#[derive(Properties, PartialEq)]
struct TableProps {
    findings: Rc<Findings<Assignors>>,
}

#[component]
fn Table(TableProps { findings }: &TableProps) -> Html {
    let (dispatch, page) = (use_dispatch(), use_state_eq(|| 0));
    let (experiment, found) = (&findings.experiment, findings.found());
    let refusals = findings.refusals(|assignor| assignor.name().into());
    let Some((_, first)) = found.first() else { return refusals };
    let (group, members) = (&experiment.group, first.shares.len());
    let per_page = (ROWS_A_PAGE / (1 + group.topics.len())).max(1);
    let last_page = members.saturating_sub(1) / per_page;
    let shown_page = last_page.min(*page);
    let places = |page: usize| page * per_page..members.min((page + 1) * per_page);
    let option = |page: usize| {
        let Range { start, end } = places(page);
        let name = &first.shares[start].member.name;
        (
            page.to_string(),
            tr!("members-shown", first = start + 1, last = end, count = members, name, shown = end - start),
        )
    };
    let (options, chosen): (Options, _) = ((0..=last_page).map(option).collect(), page.setter());
    let choose_page = move |page: String| chosen.set(page.parse().unwrap_or(0));
    let turn = |label: Text, to: usize| {
        let page = page.setter();
        html! {
            <button
                type="button"
                class="small"
                aria-disabled={(to == shown_page).to_string()}
                onclick={move |_| page.set(to)}
            >
                { label }
            </button>
        }
    };
    let heading = |&(assignor, _): &(Assignor, &Layout)| {
        let experiment = experiment.clone();
        let open = open_button(&dispatch, &assignor.name().into(), move || {
            (experiment.scenario(assignor), Arrival { colouring: Colouring::Owner, ..Arrival::default() })
        });
        html! { <th scope="col"><div class="stack"><span>{ assignor.name() }</span>{ open }</div></th> }
    };
    let scale = Scale::of(group, &found);
    html! {
        <>
            { verdicts::of_assignors(experiment, &found) }
            { refusals }
            <p class="hint sideways">{ tr!("assignors-sideways") }</p>
            <Scroller class="grid assignors" label={tr!("compare-assignors")}>
                <table>
                    <thead><tr><th>{ tr!("assignor") }</th>{ for found.iter().map(heading) }</tr></thead>
                    <tbody class="summary">
                        { figures(experiment, &found) }
                        if last_page > 0 { { row(tr!("member-bars").into(), &found, &|layout| scale.bars(layout)) } }
                    </tbody>
                    if last_page > 0 {
                        <tbody>
                            <tr>
                                <td colspan={(found.len() + 1).to_string()}>
                                    <div class="row pages">
                                        <Select
                                            bare=true
                                            label={tr!("members-page")}
                                            {options}
                                            value={shown_page.to_string()}
                                            onchange={choose_page}
                                        />
                                        { turn(tr!("members-previous"), shown_page.saturating_sub(1)) }
                                        { turn(tr!("members-next"), last_page.min(shown_page + 1)) }
                                    </div>
                                </td>
                            </tr>
                        </tbody>
                    }
                    { for places(shown_page).map(|place| member_rows(place, group, &found, scale)) }
                </table>
            </Scroller>
            if experiment.change.is_some() { { hint(tr!("moved-legend")) } }
            if scale.is_of_load { { hint(tr!("compare-load-legend")) } }
            { for verdicts::missing_rates(group).map(hint) }
            { hint(tr!("chance-legend")) }
            <Fold summary={tr!("assignors-explained")}>
                { for Assignor::NAMES.iter().map(|name| html! { <p>{ words::named("assignor", name) }</p> }) }
            </Fold>
        </>
    }
}

fn row(name: Html, found: &Found, cell: &dyn Fn(&Layout) -> Html) -> Html {
    html! {
        <tr>
            <th scope="row">{ name }</th>
            { for found.iter().map(|(_, layout)| html! { <td>{ cell(layout) }</td> }) }
        </tr>
    }
}

fn figure(text: impl ToString, is_bad: bool) -> Html {
    html! { <b class={is_bad.then_some("warn")}>{ text.to_string() }</b> }
}

fn per_second(rate: f64) -> Text {
    tr!("per-second", rate = verdicts::rate(rate))
}

fn figures(Assignors { group, change }: &Assignors, found: &Found) -> Html {
    let layouts = || found.iter().map(|(_, layout)| layout);
    let lightest = layouts().map(|layout| layout.top_load()).fold(f64::MAX, f64::min);
    let fewest_moved = layouts().map(|layout| layout.moved).min().unwrap_or(0);
    let row = |name: Text, cell: &dyn Fn(&Layout) -> Html| row(name.into(), found, cell);
    let range = |layout: &Layout| match (layout.least(), layout.most()) {
        (least, most) if least == most => figure(most, false),
        (least, most) => figure(format!("{least}–{most}"), most > least + 1),
    };
    let load = |layout: &Layout| figure(per_second(layout.top_load()).plain(), layout.top_load() > 1.1 * lightest);
    let gap = |layout: &Layout| figure(layout.widest_gap.width(), layout.widest_gap.width() > 1);
    html! {
        <>
            if group.rate() > 0 { { row(tr!("top-load"), &load) } }
            { row(tr!("load-range"), &range) }
            if group.topics.len() > 1 { { row(tr!("widest-gap"), &gap) } }
            { row(tr!("idle-members"), &|layout| figure(layout.idle(), layout.idle() > 0)) }
            if layouts().any(|layout| layout.unread > 0) {
                { row(tr!("unread-partitions"), &|layout| figure(layout.unread, layout.unread > 0)) }
            }
            if change.is_some() {
                { row(tr!("partitions-moved"), &|layout| figure(layout.moved, layout.moved > fewest_moved)) }
                { row(tr!("rebalances"), &|layout| figure(layout.rebalances, false)) }
            }
        </>
    }
}

/// All bars have one scale: of load where that is known, and otherwise of partitions.
#[derive(Clone, Copy)]
struct Scale {
    is_of_load: bool,
    top: f64,
}

impl Scale {
    fn of(group: &Group, found: &Found) -> Self {
        let unit = Self { is_of_load: group.rate() > 0, top: 1.0 };
        let shares = found.iter().flat_map(|(_, layout)| &layout.shares);
        Self { top: shares.map(|share| unit.length(share)).fold(f64::MIN_POSITIVE, f64::max), ..unit }
    }

    fn length(self, share: &Share) -> f64 {
        (if self.is_of_load { share.load } else { share.count() as f64 }) / self.top
    }

    fn bars(self, layout: &Layout) -> Html {
        let bar = |(place, share)| format!("M{place} 100v-{}h.8V100z", (100.0 * self.length(share)) as u32);
        let (d, view_box): (String, _) =
            (layout.shares.iter().enumerate().map(bar).collect(), format!("0 0 {} 100", layout.shares.len()));
        html! { <svg class="loads" viewBox={view_box} preserveAspectRatio="none" aria-hidden="true"><path {d} /></svg> }
    }
}

fn member_rows(place: usize, group: &Group, found: &Found, scale: Scale) -> Html {
    let Share { member, serial, .. } = &found[0].1.shares[place];
    let total = |layout: &Layout| {
        let share = &layout.shares[place];
        html! {
            <>
                <p class="total">
                    if share.count() == 0 {
                        { figure(tr!("status-idle").plain(), true) }
                    } else {
                        { figure(share.count(), false) }
                        if scale.is_of_load { <small>{ per_second(share.load) }</small> }
                    }
                </p>
                <span class="gauge"><i style={format!("width:{}", percent(scale.length(share)))} /></span>
            </>
        }
    };
    let is_listed = group.partitions() <= MOST_LISTED_IN_ALL
        && group.topics.iter().all(|topic| topic.partitions <= MOST_LISTED_PARTITIONS);
    let topics = group.topics.iter().enumerate().filter(|(_, topic)| member.reads(topic)).map(|(index, topic)| {
        let name = html! { <span title={topic.name.clone()}>{ &topic.name }</span> };
        row(name, found, &|layout| holding(&layout.shares[place].held[index], is_listed))
    });
    let name =
        html! { <>{ badge(&Badge::numbered(*serial)) }<span title={member.name.clone()}>{ &member.name }</span></> };
    html! {
        <tbody class="member-rows">
            { row(html! { <div class="who">{ name }</div> }, found, &total) }
            { for topics }
        </tbody>
    }
}

fn holding(held: &[Held], is_listed: bool) -> Html {
    let token = |&Held { number, is_new }: &Held| {
        html! { <i class={is_new.then_some("gained")}>{ format!("{}P{number}", if is_new { "+" } else { "" }) }</i> }
    };
    match held.iter().filter(|held| held.is_new).count() {
        _ if held.is_empty() => html! { <span class="muted">{ 0 }</span> },
        _ if is_listed => html! { <div class="holding">{ for held.iter().map(token) }</div> },
        0 => held.len().into(),
        gained => {
            html! {
                <div class="holding"><span>{ held.len() }</span><i class="gained">{ format!("+{gained}") }</i></div>
            }
        }
    }
}
