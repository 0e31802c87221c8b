//! The last minute, second by second, with faults marked.

use crate::sim::{Second, Time};
use crate::ui::dom::{El, el};
use crate::ui::lab::Lab;
use crate::ui::widgets::{colour, hint};
use crate::ui::words::{self, Message, m};

const SECONDS: usize = 60;
const HEIGHT: i64 = 100;
const DASHES: [&str; 3] = ["none", "6 3", "2 3"];

pub fn view(lab: &Lab) -> El {
    let world = &lab.sim().world;
    let seconds: Vec<&Second> =
        world.meter.seconds.iter().skip(world.meter.seconds.len().saturating_sub(SECONDS)).collect();
    let Some(start) = seconds.first().map(|second| second.end) else { return hint(m!("time-empty")) };
    let x = |at: Time| (at - start).0 / 100_000;
    let faults =
        || lab.session.commands().iter().filter(|timed| timed.1.is_fault() && (start..=world.now).contains(&timed.0));
    let chart = |title: Message, lines: usize, value: &dyn Fn(&Second, usize) -> i64, show: fn(i64) -> String| {
        let top =
            seconds.iter().flat_map(|second| (0..lines).map(|line| value(second, line))).max().unwrap_or(0).max(1);
        let path = |line: usize| {
            let points: Vec<String> =
                seconds.iter().map(|s| format!("{},{}", x(s.end), HEIGHT - HEIGHT * value(s, line) / top)).collect();
            let style = (lines > 1)
                .then(|| format!("stroke:{};stroke-dasharray:{}", colour(line), DASHES[line % DASHES.len()]));
            el("polyline").attr("points", points.join(" ")).attr("style", style.unwrap_or_default())
        };
        let marks = faults().map(|timed| el("path.fault").attr("d", format!("M{} -4V{}", x(timed.0), HEIGHT + 4)));
        let plot = el("svg")
            .attr("viewBox", format!("0 -4 {} {}", 10 * seconds.len().max(SECONDS / 3), HEIGHT + 8))
            .attr("preserveAspectRatio", "none");
        let latest = |line: usize| {
            let swatch = (lines > 1)
                .then(|| el("i").attr("style", format!("background:{}", colour(line))).child(format!("B{line}")));
            el("span").maybe(swatch).child(el("b").child(show(value(seconds[seconds.len() - 1], line))))
        };
        let frame = el("div.plot")
            .child(plot.state("aria-hidden", true).children(marks).children((0..lines).map(path)))
            .child(el("small").child(show(top)));
        el("figure")
            .child(el("figcaption").child(title))
            .child(frame)
            .child(el("p.legend").children((0..lines).map(latest)))
    };
    let charts = el("div.series")
        .child(chart(
            m!("time-acked"),
            world.cluster.brokers.len(),
            &|s, broker| s.counts.acked_by_broker[broker] as i64,
            words::number,
        ))
        .child(chart(m!("buffer-free"), 1, &|s, _| s.buffer_free, words::bytes))
        .child(chart(m!("time-failed"), 1, &|s, _| s.counts.failed as i64, words::number))
        .child(chart(m!("time-lag"), 1, &|s, _| s.unread, words::number));
    el("div.over-time").child(charts).child(hint(m!("time-legend")))
}
