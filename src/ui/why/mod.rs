//! Why?: the selected thing explained with its own numbers, then its controls. Below it, the event log.

mod cluster;
mod group;
mod plan;
mod route;

pub use group::order_break;
pub use plan::plan_summary;

use super::dom::{Child, El, el};
use super::inspect;
use super::lab::Lab;
use super::selection::Selection;
use super::widgets::{self, hint, icon_button, paragraph, scroller};
use super::words::{self, m, t, word};
use crate::explain::event_log;
use crate::sim::Owner;
use crate::sim::Time;

const ENTRIES_SHOWN: usize = 60;
/// A screen reader is told the latest event at most this often.
const ANNOUNCE_EVERY: Time = Time::seconds(4);

/// The parts of an explanation. The controls go between the last two.
struct Why {
    title: String,
    reasons: El,
    details: Option<El>,
}

impl Why {
    fn new(title: impl Into<String>, reasons: El) -> Self {
        Self { title: title.into(), reasons, details: None }
    }

    fn with(self, details: El) -> Self {
        Self { details: Some(details), ..self }
    }
}

pub fn view(lab: &Lab) -> El {
    let sim = lab.sim();
    let why = match lab.selection {
        Selection::Draft => route::draft(lab),
        Selection::Record(partition, offset) => route::stored(lab, partition, offset),
        Selection::Receipt(producer, id) => route::receipt(lab, &sim.producers[producer], id),
        Selection::Producer(id) => cluster::producer(lab, &sim.producers[id]),
        Selection::Partition(id) => cluster::partition(lab, id),
        Selection::Topic(id) => cluster::topic(lab, id),
        Selection::NewTopic => Why::new(m!("new-topic"), paragraph(m!("why-new-topic"))),
        Selection::Plan(id) => plan::view(lab, id),
        Selection::Broker(id) => cluster::broker(lab, id),
        Selection::Group(id) => group::group(lab, &sim.groups[id]),
        Selection::Consumer(group, id) => group::consumer(lab, &sim.groups[group], id),
        Selection::Line(group, _, partition) => {
            Why::new(sim.world.cluster.list(&[partition]), group::ownership(lab, &sim.groups[group], partition))
        }
    };
    let close = (lab.selection != Selection::Draft)
        .then(|| icon_button("close", t!("deselect")).click(|lab| lab.select(Selection::Draft)));
    let head = el("header")
        .child(el("h2").child(m!("why")))
        .maybe((!why.title.is_empty()).then(|| el("h3").child(why.title)))
        .maybe(close);
    let body = el("div.stack")
        .key(lab.revision + lab.edits.serial)
        .child(why.reasons)
        .maybe(inspect::view(lab))
        .maybe(why.details);
    lab.spot(
        "why",
        el("section.why").attr("aria-label", t!("why")).child(head).child(scroller(t!("explanation")).child(body)),
    )
}

/// What the owner's timers are waiting for.
fn waiting(lab: &Lab, owner: Owner) -> El {
    let waits = lab.sim().waits().into_iter().filter(|wait| wait.owner == owner);
    el("div.stack").children(waits.map(|wait| {
        let left = el("b").child(words::countdown(wait.until - lab.sim().now()));
        el("p.waiting").child(left).child(" ").child(words::named("wait", wait.timer.name()))
    }))
}

/// A button that moves the selection to something related.
fn link(label: impl Child, selection: Selection) -> El {
    widgets::button(label).class("link").click(move |lab| lab.select(selection))
}

pub fn journal(lab: &Lab) -> El {
    let now = lab.sim().now();
    let past = |until: Time| event_log::until(lab.sim(), until).into_iter().rev();
    let rows = past(now)
        .take(ENTRIES_SHOWN)
        .map(|(at, note)| el("li").child(el("time").child(words::clock(at))).child(el("span").child(word(note))));
    let content = if past(now).next().is_some() { el("ol").children(rows) } else { hint(m!("journal-empty")) };
    let calm = lab.pace.resting || !lab.playing;
    let announced = past(if calm { now } else { Time(now.0 / ANNOUNCE_EVERY.0 * ANNOUNCE_EVERY.0) }).next();
    el("section.journal")
        .attr("aria-label", t!("journal"))
        .child(el("h2").child(m!("journal")))
        .child(scroller(t!("events")).child(content))
        .child(el("p.unseen").attr("aria-live", "polite").maybe(announced.map(|(_, note)| String::from(word(note)))))
}
