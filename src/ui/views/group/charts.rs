//! Lag by partition, and what each member receives.

use crate::analysis::diagnosis::{Diagnosis, Member, TopicLag};
use crate::explain::diagnosis::{busiest, rate};
use crate::explain::marks::Badge;
use crate::explain::overview::grid::HOTTEST;
use crate::ui::components::{Scroller, hint, percent};
use crate::words::{self, tr};
use std::rc::Rc;
use yew::prelude::*;

const BARS_SHOWN: usize = 16;
const COLUMNS: usize = 16;

#[derive(Properties, PartialEq)]
pub struct ChartsProps {
    pub found: Rc<Diagnosis>,
}

#[component]
pub fn Charts(ChartsProps { found }: &ChartsProps) -> Html {
    let has_bars = found.members.iter().any(|member| member.lag > 0 || member.arriving > Some(0.0));
    html! { if !found.topics.is_empty() { <div class="evidence">{ grid(found) }if has_bars { { bars(found) } }</div> } }
}

fn grid(found: &Diagnosis) -> Html {
    let cells = || found.topics.iter().flat_map(|topic| &topic.cells);
    let worst = cells().flat_map(|cell| cell.1).max().unwrap_or(0).max(1);
    let columns = found.topics.iter().map(|topic| topic.cells.len()).max().unwrap_or(1);
    let is_numbered = columns <= COLUMNS
        && found.topics.iter().all(|topic| (0..).zip(&topic.cells).all(|(place, cell)| cell.0 == place));
    let row = |TopicLag { name, cells, hidden }: &TopicLag| {
        let cell = |&(number, lag, owner): &(u32, Option<i64>, Option<usize>)| {
            let heat = (lag.unwrap_or(0).max(0) as f64 / worst as f64 * f64::from(HOTTEST)).round() as u8;
            let letter = owner.map_or("–".into(), |owner| Badge::numbered(owner as u16).letter);
            let title = tr!(
                "cell-title",
                partition = format!("{name}-{number}"),
                lag = lag.map_or("?".into(), words::number),
                letter
            );
            html! {
                <span class={classes!(format!("heat-{heat}"), owner.is_none().then_some("unowned"))} {title}>
                    <span>if !is_numbered { { number }{ ":" } }{ letter }</span>
                    if let Some(lag) = lag.filter(|_| heat > 0) { <b>{ words::compact(lag) }</b> }
                </span>
            }
        };
        html! {
            <>
                <p title={name.clone()}>{ name }</p>
                <div>{ for cells.iter().map(cell) }</div>
                if *hidden > 0 { <small>{ tr!("more-calm-partitions", count = hidden) }</small> }
            </>
        }
    };
    html! {
        <section class="panel">
            <header><h3>{ tr!("grid-title") }</h3>{ hint(tr!("grid-legend")) }</header>
            <Scroller label={tr!("grid-title")}>
                <div
                    class="lag-cells"
                    style={format!("--columns:{}", if is_numbered { columns } else { columns.min(12) })}
                >
                    if is_numbered {
                        <div class="numbers" aria-hidden="true">
                            { for (0..columns).map(|number| html! { <span>{ number }</span> }) }
                        </div>
                    }
                    { for found.topics.iter().map(row) }
                </div>
            </Scroller>
            if found.hidden_topics > 0 { { hint(tr!("more-calm-topics", count = found.hidden_topics)) } }
        </section>
    }
}

/// Without rates, the bars are of lag.
fn bars(found: &Diagnosis) -> Html {
    let has_rates = found.members.iter().any(|member| member.arriving.is_some());
    let (members, value) = (busiest(found, BARS_SHOWN), |member: &Member| member.arriving.unwrap_or(member.lag as f64));
    let top = members.iter().map(|(_, member)| value(member)).chain(found.capacity).fold(f64::MIN_POSITIVE, f64::max);
    let label = |member: &Member| {
        member.arriving.filter(|&arriving| arriving < 1000.0).map_or_else(|| words::compact(value(member) as i64), rate)
    };
    let bar = |(letter, member): &(String, &Member)| {
        html! {
            <div class={member.is_behind.then_some("behind")} title={member.id.clone()}>
                <span style={format!("height:{}", percent(value(member) / top))}><b>{ label(member) }</b></span>
                <small>{ letter }</small>
            </div>
        }
    };
    let title = if has_rates { tr!("rates-title") } else { tr!("lag-title") };
    html! {
        <section class="panel">
            <header>
                <h3>{ &title }</h3>
                { found.capacity.map(|capacity| hint(tr!("capacity-line", rate = rate(capacity)))) }
            </header>
            <div class="bars" role="img" aria-label={title}>
                { for members.iter().map(bar) }
                if let Some(capacity) = found.capacity { <hr style={format!("bottom:{}", percent(capacity / top))} /> }
            </div>
            if found.members.len() > BARS_SHOWN {
                { hint(tr!("more-calm-members", count = found.members.len() - BARS_SHOWN)) }
            }
        </section>
    }
}
