//! Load per partition, stacked by its heaviest keys.

use crate::analysis::{Lane, Skew};
use crate::explain::picture;
use crate::sim::{KeySource, Population};
use crate::ui::dom::{El, el};
use crate::ui::lab::Lab;
use crate::ui::selection::Selection;
use crate::ui::why::order_break;
use crate::ui::widgets::{COLOURS, button, hint, paragraph, scroller, share};
use crate::ui::words::{self, m, t};

const MOST_BARS: usize = 120;
const MOST_LABELLED_BARS: usize = 30;
const COLLISIONS_SHOWN: usize = 3;

/// `top` is the load at full height, and `colour` gives a key's place in the palette.
pub fn skew_bars(skew: &Skew, top: f64, colour: &dyn Fn(Option<&str>) -> usize) -> El {
    let labelled = skew.lanes.len() <= MOST_LABELLED_BARS;
    let bar = |lane: &Lane| {
        let part = |(key, weight): &(Option<String>, f64)| {
            let style = format!("height:{};background:{}", share(*weight, lane.load), COLOURS[colour(key.as_deref())]);
            el("i").attr("style", style).maybe((labelled && *weight > top * 0.1).then(|| words::label(key.as_deref())))
        };
        let keys: Vec<String> = lane.top.iter().map(|(key, _)| words::label(key.as_deref())).collect();
        let title = t!(
            "bar-title",
            partition = lane.partition,
            share = words::percent(lane.load / skew.total.max(1e-9)),
            count = lane.keys,
            keys = keys.join(" ")
        );
        let parts = el("span")
            .attr("style", format!("height:{}", share(lane.load, top)))
            .children(lane.top.iter().take(if labelled { 6 } else { 1 }).map(part));
        el("div")
            .attr("title", title)
            .child(parts)
            .maybe(labelled.then(|| el("small").child(lane.partition.to_string())))
    };
    let mean = el("hr").attr("style", format!("bottom:{}", share(skew.mean(), top)));
    let name = t!("skew-label", ratio = words::ratio(skew.ratio()), empty = skew.empty);
    el("div.bars").attr("role", "img").attr("aria-label", name).children(skew.lanes.iter().map(bar)).child(mean)
}

pub fn view(lab: &Lab) -> El {
    let sim = lab.sim();
    let Some(topic) = lab.topic() else { return hint(m!("need-producer")) };
    let expected = Some(Skew::expected(sim, topic)).filter(|skew| skew.total > 0.0);
    let by_weight = expected.is_some();
    let mut skew = expected.unwrap_or_else(|| Skew::observed(sim, topic));
    if skew.total == 0.0 {
        return hint(m!("skew-empty"));
    }
    skew.keep_busiest(MOST_BARS);
    let serializer = lab.producer().map(|producer| producer.settings.serializer).unwrap_or_default();
    let colour = |key: Option<&str>| {
        key.map_or(COLOURS.len() - 1, |key| picture::colour(sim.world.texts.id_of(key, serializer)))
    };
    let mut crowded: Vec<&Lane> = skew.lanes.iter().filter(|lane| lane.keys > 1).collect();
    let collisions = std::iter::from_fn(|| {
        let lane =
            crowded.remove((0..crowded.len()).rev().max_by(|&a, &b| crowded[a].load.total_cmp(&crowded[b].load))?);
        let keys: Vec<String> = lane.top.iter().take(4).map(|(key, _)| words::label(key.as_deref())).collect();
        Some(format!("P{} ({}{})", lane.partition, keys.join(", "), if lane.keys > 4 { ", …" } else { "" }))
    });
    let collisions: Vec<String> = collisions.take(COLLISIONS_SHOWN).collect();
    let sources =
        || sim.live_producers().filter_map(|producer| producer.steady.as_ref()).map(|flow| &flow.traffic.keys);
    let approximate =
        sources().any(|keys| matches!(keys, KeySource::Population(population) if *population != Population::Zodiac));
    let broken = sim
        .live_groups()
        .filter_map(|group| Some((group, group.progress.order.breaks.front()?)))
        .max_by_key(|(_, broken)| broken.at);
    let figures = el("p.figures")
        .child(el("span").child(el("b").child(words::ratio(skew.ratio()))).child(m!("busiest-over-mean")))
        .child(el("span").child(el("b").child(skew.empty.to_string())).child(m!("empty-partitions")));
    let side = scroller(t!("chart-skew"))
        .class("stack")
        .child(figures)
        .maybe(by_weight.then(|| {
            el("p").child(button(m!("plan")).class("small").click(move |lab| lab.select(Selection::Plan(topic))))
        }))
        .maybe((!collisions.is_empty()).then(|| paragraph(m!("collisions", list = collisions.join(" ")))))
        .child(broken.map_or_else(|| hint(m!("order-kept")), |(group, broken)| order_break(lab, group, broken)));
    let source = el("p.hint")
        .child(if by_weight { m!("skew-by-weight") } else { m!("skew-observed") })
        .child(" ")
        .maybe(approximate.then(|| m!("surnames-short")));
    el("div.skew").child(el("div").child(skew_bars(&skew, skew.busiest, &colour)).child(source)).child(side)
}
