//! The clock's controls and the timeline.

use super::clock::SPEEDS;
use super::dom::{El, el};
use super::lab::Lab;
use super::widgets::{button, dropdown, icon, icon_button, input, share};
use super::words::{self, m, t};
use crate::explain::stepping;
use crate::scenario::{Session, Timed};
use crate::sim::Time;
use yew::virtual_dom::ListenerKind;

/// The timeline is at least this long, so that a new run's thumb has somewhere to go.
const SHORTEST: Time = Time::seconds(10);
const MARK_SLOTS: i64 = 150;

pub fn view(lab: &Lab) -> El {
    let (name, label) = if lab.playing { ("pause", t!("pause")) } else { ("play", t!("play")) };
    let play = button(icon(name)).class("primary square").named(label).click(|lab| lab.playing = !lab.playing);
    let skip = button(icon("timer"))
        .class("quiet")
        .child(el("span").child(m!("next-timer")))
        .attr("aria-label", t!("next-timer"));
    let speeds = SPEEDS.iter().enumerate().map(|(index, &speed)| (index.to_string(), t!("times", speed))).collect();
    let current = SPEEDS.iter().rposition(|&speed| speed <= lab.speed).unwrap_or(0).to_string();
    let speed = dropdown(speeds, &current, Box::new(|lab, index| lab.speed = SPEEDS[index.parse().unwrap_or(0)]));
    let status = match () {
        () if !lab.playing => Some(m!("paused")),
        () if lab.pace.is_slowed() => Some(m!("slowed")),
        () => lab.pace.resting.then(|| m!("resting")),
    };
    let time = el("div.time").child(el("strong").child(words::clock(lab.sim().now()))).child(el("small").maybe(status));
    let history = |name, label, possible: bool, travel: fn(&mut Session)| {
        icon_button(name, label).flag("disabled", !possible).click(move |lab| lab.revisit(travel))
    };
    el("section.transport")
        .attr("aria-label", t!("clock"))
        .child(play)
        .child(icon_button("back", t!("step-back")).click(|lab| lab.step(false)))
        .child(icon_button("step", t!("step")).click(|lab| lab.step(true)))
        .child(lab.spot("next-timer", skip.flag("disabled", stepping::next_wait(lab.sim()).is_none()).click(Lab::skip)))
        .child(speed.named(t!("speed")))
        .child(lab.spot("timeline", timeline(lab)))
        .child(time)
        .child(history("undo", t!("undo"), lab.session.can_undo(), Session::undo))
        .child(history("redo", t!("redo"), lab.session.can_redo(), Session::redo))
        .maybe(lab.presenting.then(|| icon_button("close", t!("stop-presenting")).click(Lab::toggle_presenting)))
}

fn timeline(lab: &Lab) -> El {
    let (end, at) = (lab.session.end().max(SHORTEST), lab.session.target());
    let slot = |timed: &Timed| timed.0.0 * MARK_SLOTS / end.0;
    let marks = lab.session.commands().chunk_by(|a, b| slot(a) == slot(b)).map(|commands| {
        let fault = commands.iter().any(|timed| timed.1.is_fault());
        el("i").class_if(fault, "fault").attr("style", format!("left:{}", share(commands[0].0.as_ms(), end.as_ms())))
    });
    let seek = |lab: &mut Lab, ms: &str| {
        lab.playing = false;
        lab.travel(|session| session.seek(Time::ms(ms.parse().unwrap_or(0))));
    };
    let slider = input("range")
        .attr("max", (end.0 / 100_000 * 100).to_string())
        .attr("step", "100")
        .attr("aria-label", t!("timeline"))
        .attr("aria-valuetext", words::clock(at))
        .property("valueAsNumber", at.as_ms().into())
        .on_text(ListenerKind::oninput, Box::new(seek));
    el("div.timeline").child(el("div.marks").children(marks)).child(slider)
}
