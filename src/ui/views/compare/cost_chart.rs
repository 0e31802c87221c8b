//! Lag, pauses and repeated records over time: a lane for each run, all on one time axis and one scale.

use crate::analysis::compare::Experiment;
use crate::analysis::compare::protocols::{Cost, Protocols, Second};
use crate::explain::close_up::axis::Tick;
use crate::explain::times;
use crate::sim::Time;
use crate::ui::components::{percent, ticks};
use crate::words::{Text, tr};
use std::ops::Range;
use yew::prelude::*;

/// A longer run is drawn by the worst of every few seconds.
const MOST_POINTS: usize = 400;
const TICKS: i64 = 5;
const QUIET_SHOWN: Time = Time::seconds(15);
/// A partition in a thousand that pauses must still be seen.
const LEAST_BAR: f64 = 0.25;

/// Lanes are drawn in seconds from left to right, and from 0 to 1 upward.
pub struct Scale {
    end: Time,
    top_lag: i64,
    partitions: f64,
    disturbances: String,
}

impl Scale {
    /// It leaves out the end of the runs if nothing happens there.
    pub fn of(experiment: &Protocols, costs: &[&Cost]) -> Self {
        let top_lag = costs.iter().map(|cost| cost.peak_lag()).max().unwrap_or(0);
        let is_eventful = |second: &Second| second.paused > 0.0 || second.repeated > 0 || 10 * second.lag > top_lag;
        let eventful = costs.iter().filter_map(|cost| cost.seconds.iter().rposition(is_eventful));
        let disturbances = experiment.disturbances();
        let moments =
            eventful.map(|second| Time::seconds(second as i64)).chain(disturbances.iter().map(|time| time.end));
        let end = (moments.max().unwrap_or_default() + QUIET_SHOWN).min(experiment.end());
        let band =
            |time: Range<Time>| bar(seconds(time.start), seconds(time.end - time.start).max(seconds(end) / 400.0), 1.0);
        Self {
            end,
            top_lag,
            partitions: experiment.group.partitions().into(),
            disturbances: disturbances.into_iter().map(band).collect(),
        }
    }

    pub fn lane(&self, cost: &Cost) -> Html {
        let shown = &cost.seconds[..cost.seconds.len().min(seconds(self.end) as usize)];
        let step = shown.len().div_ceil(MOST_POINTS).max(1);
        let (mut lag, mut paused, mut repeated) = (String::from("M0 0"), String::new(), String::new());
        for (index, chunk) in shown.chunks(step).enumerate() {
            let worst = |measure: fn(&Second) -> f64| chunk.iter().map(measure).fold(0.0, f64::max);
            let (from, width) = ((index * step) as f64, chunk.len() as f64);
            lag += &format!(
                "L{} {}",
                from + width,
                height(worst(|second| second.lag as f64) / self.top_lag.max(1) as f64)
            );
            let share = worst(|second| second.paused) / self.partitions;
            if share > 0.0 {
                paused += &bar(from, width, share.max(LEAST_BAR));
            }
            if chunk.iter().any(|second| second.repeated > 0) {
                repeated += &format!("M{} {}h0", from + width / 2.0, height(0.9));
            }
        }
        let view_box = format!("0 {} {} {}", height(1.0), seconds(self.end), -height(1.0));
        let place = |time: Time| percent(seconds(time) / seconds(self.end));
        let longest = format!("left:{};width:{}", place(cost.longest_pause.start), place(cost.pause()));
        html! {
            <div class="cost-lane" aria-hidden="true">
                <svg viewBox={view_box.clone()} preserveAspectRatio="none">
                    <path class="down" d={self.disturbances.clone()} />
                    <path class="lag" d={lag + "V0z"} />
                    if !repeated.is_empty() { <path class="repeated" d={repeated} /> }
                </svg>
                <svg class="pauses" viewBox={view_box} preserveAspectRatio="none">
                    if !paused.is_empty() { <path class="paused" d={paused} /> }
                </svg>
                if cost.pause() > Time::ZERO { <i class="longest" style={longest} /> }
            </div>
        }
    }

    /// Round times, and the end.
    pub fn axis(&self) -> Html {
        let end = seconds(self.end) as i64;
        let rounds = [5, 10, 15, 30, 60, 120, 300, 600, 1200, 1800, 3600, 7200, 14_400];
        let step = rounds.into_iter().find(|step| step * TICKS >= end).unwrap_or(end / TICKS);
        let moments = (0..end).step_by(step as usize).filter(|moment| end - moment > end / 6).chain([end]);
        let tick = |moment: i64| Tick {
            at: moment as f32 / end as f32,
            label: times::countdown(Time::seconds(moment)).into(),
        };
        ticks(&moments.map(tick).collect::<Vec<_>>())
    }
}

pub fn legend(scale: &Scale, is_deploy: bool) -> Html {
    let entry = |class: &'static str, name: Text| html! { <li><i {class} />{ name }</li> };
    html! {
        <ul class="cost-legend">
            { entry("lag", tr!("chart-lag", count = scale.top_lag)) }
            { entry("paused", tr!("chart-paused")) }
            { entry("longest", tr!("longest-pause")) }
            { entry("repeated", tr!("records-repeated")) }
            { entry("down", if is_deploy { tr!("chart-down") } else { tr!("chart-change") }) }
        </ul>
    }
}

fn seconds(time: Time) -> f64 {
    time.as_ms() / 1000.0
}

/// SVG's second axis points down.
fn height(share: f64) -> i32 {
    (-100.0 * share).round() as i32
}

fn bar(from: f64, width: f64, share: f64) -> String {
    format!("M{from} 0V{}h{width}V0z", height(share))
}
