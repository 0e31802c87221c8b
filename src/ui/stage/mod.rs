//! The stage: producers, logs and groups as elements, ownership lines as SVG, and records in flight on a canvas.

mod canvas;
mod geometry;
mod groups;
mod lanes;
mod producers;

pub use canvas::draw;
pub use geometry::measure;
pub use groups::short_name;

use super::dom::{El, el};
use super::lab::Lab;
use super::widgets::{button, icon};
use super::words::{self, t};
use crate::explain::picture::VAST;
use crate::sim::{Owner, Timer, Wait};

/// Past this many partitions, lanes become a heat strip.
const MOST_LANES: usize = 24;

/// What the parts of the stage share during one render.
struct Scene<'a> {
    lab: &'a Lab,
    waits: Vec<Wait>,
    dense: bool,
    vast: bool,
}

pub fn view(lab: &Lab) -> El {
    let partitions = lab.sim().world.cluster.partition_count();
    let (dense, vast) = (partitions > MOST_LANES, partitions > VAST);
    let scene = Scene { lab, waits: lab.sim().waits(), dense, vast };
    let consumers: usize = lab.sim().live_groups().map(|group| group.live_consumers().count()).sum();
    el("section.stage")
        .class_if(dense, "dense")
        .class_if(vast, "vast")
        .class_if(consumers > groups::MOST_CARDS, "crowded")
        .class_if(consumers > groups::MOST_IN_ONE_COLUMN, "two-columns")
        .attr("aria-label", t!("stage"))
        .child(groups::lines(&scene))
        .child(producers::view(&scene))
        .child(lanes::view(&scene))
        .child(groups::view(&scene))
        .child(el("canvas").state("aria-hidden", true))
}

impl Scene<'_> {
    /// The owner's running timers, each a button that skips to its end.
    fn countdowns(&self, owner: Owner) -> El {
        let now = self.lab.sim().now();
        let chip = |&Wait { timer, until, .. }: &Wait| {
            let (name, left) = (timer.name(), words::countdown(until - now));
            button(icon("timer"))
                .class("wait")
                .attr("title", t!("skip-wait", what = String::from(words::named("wait", name))))
                .child(el("b").child(left))
                .child(el("span").child(timer.setting().replace('.', ".\u{200b}")))
                .click(move |lab| lab.skip_to(until))
        };
        // Auto-commit is always about to happen, and is in the consumer's details instead.
        el("div.waits")
            .children(self.waits.iter().filter(|w| w.owner == owner && w.timer != Timer::AutoCommit).map(chip))
    }
}

/// The first of `prefix-1`, `prefix-2`, … that is free.
pub fn free_name(prefix: &str, taken: &dyn Fn(&str) -> bool) -> String {
    (1..).map(|number| format!("{prefix}-{number}")).find(|name| !taken(name)).unwrap_or_default()
}
