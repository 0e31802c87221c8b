//! Skew, the last minute, and ownership over time.

use crate::explain::Subject;
use crate::explain::charts::{Line, OwnershipChart, Plot, SkewChart, TimeCharts};
use crate::ui::components::{BarChart, Pick, Scroller, SpanRow, hint, remark, ticks};
use crate::ui::state::{State, use_select, use_select_with};
use crate::words::{self, tr};
use yew::prelude::*;

const ROWS_AT_FIRST: usize = 48;
/// Brokers have no hue, so their lines differ by their dashes.
const DASHES: [&str; 4] = ["none", "7 4", "2 3", "9 3 2 3"];

#[component]
pub fn SkewView() -> Html {
    let chart = use_select(|state| SkewChart::of(state.sim(), state.topic()?));
    let Some(chart) = &*chart else { return hint(tr!("skew-empty")) };
    html! {
        <div class="skew">
            <div><BarChart bars={chart.bars.clone()} />{ hint(chart.source.clone()) }</div>
            <Scroller class="stack" label={tr!("drawer-skew")}>
                <p class="figures">
                    <span><b>{ words::ratio(chart.ratio) }</b>{ tr!("busiest-over-mean") }</span>
                    <span><b>{ chart.empty }</b>{ tr!("empty-partitions", count = chart.empty) }</span>
                    if chart.can_plan {
                        <Pick class="button small" subject={Subject::Plan(chart.topic)}>{ tr!("plan") }</Pick>
                    }
                </p>
                { for chart.remarks.iter().map(|note| html! { <p>{ remark(note) }</p> }) }
            </Scroller>
        </div>
    }
}

#[component]
pub fn TimeView() -> Html {
    let charts = use_select(|state| TimeCharts::of(&state.session));
    let Some(charts) = &*charts else { return hint(tr!("time-empty")) };
    let stroke = |index: usize, line: &Line, d: String| {
        html! { <path class={line.is_trouble.then_some("bad")} stroke-dasharray={DASHES[index % DASHES.len()]} {d} /> }
    };
    let plot = |Plot { title, top, lines }: &Plot| {
        let curve = |(index, line): (usize, &Line)| {
            let points =
                line.points.iter().map(|(x, y)| format!("{},{} ", (1000.0 * x) as i32, (100.0 - 100.0 * y) as i32));
            stroke(index, line, format!("M{}", points.collect::<String>()))
        };
        let latest = |(index, line): (usize, &Line)| {
            html! {
                <span>
                    if lines.len() > 1 {
                        <svg viewBox="0 0 24 8" aria-hidden="true">{ stroke(index, line, "M0 4H24".into()) }</svg>
                    }
                    { &line.name }
                    { " " }
                    <b>
                        { &line.latest }
                    </b>
                </span>
            }
        };
        let faults: String = charts.faults.iter().map(|x| format!("M{} -4V104", (1000.0 * x) as i32)).collect();
        html! {
            <figure>
                <figcaption>{ title }<span class="muted">{ tr!("time-top", top) }</span></figcaption>
                <svg class="plot" viewBox="0 -4 1000 108" preserveAspectRatio="none" aria-hidden="true">
                    if !faults.is_empty() { <path class="fault" d={faults} /> }
                    { for lines.iter().enumerate().map(curve) }
                </svg>
                <p class="ends">{ for charts.ends.iter().map(|end| html! { <span>{ end }</span> }) }</p>
                <p class="legend">{ for lines.iter().enumerate().map(latest) }</p>
            </figure>
        }
    };
    html! { <div class="series" title={tr!("time-legend")}>{ for charts.plots.iter().map(plot) }</div> }
}

fn ownership_rows(chart: &OwnershipChart) -> Html {
    html! {
        <div class="tenures">
            { for chart.rows.iter().map(|row| html! { <SpanRow row={row.clone()} width=40.0 /> }) }
            { ticks(&chart.ticks) }
        </div>
    }
}

#[component]
pub fn OwnershipView() -> Html {
    let in_full = use_state_eq(|| false);
    let most = if *in_full { usize::MAX } else { ROWS_AT_FIRST };
    let chart =
        use_select_with(most, |state: &State, &most| Some(OwnershipChart::recent(state.sim(), state.group()?, most)));
    let Some(chart) = &*chart else { return hint(tr!("why-no-groups")) };
    html! {
        <Scroller label={tr!("drawer-ownership")}>
            <p class="hint">
                { &chart.summary }
                { " " }
                if chart.hidden > 0 {
                    <button type="button" class="link" onclick={move |_| in_full.set(true)}>
                        { tr!("more-partitions", count = chart.hidden) }
                    </button>
                }
            </p>
            { ownership_rows(chart) }
        </Scroller>
    }
}
