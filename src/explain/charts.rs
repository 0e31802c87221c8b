//! The charts in the drawer: load by partition, the last minute, and ownership over time.

use super::close_up::axis::{Axis, Tick};
use super::close_up::tenures::{self, Row};
use super::marks::{KEY_COLOURS, Remark, Tone, key_colour};
use super::{times, why};
use crate::analysis::{self, Lane, Skew};
use crate::kafka::partitioner::Decision;
use crate::scenario::Session;
use crate::sim::group::Group;
use crate::sim::{KeySource, Population, Protocol, Second, Sim, Time, TopicId};
use crate::words::{self, Labels, Text, tr};

const MOST_LABELLED_BARS: usize = 30;
const NUMBERS_SHOWN: usize = 6;
const COLLISIONS_SHOWN: usize = 3;
const SECONDS_SHOWN: usize = 60;

/// Load per partition, each bar stacked by its heaviest keys.
#[derive(Clone, Debug, PartialEq)]
pub struct Bars {
    pub name: Text,
    pub bars: Vec<Bar>,
    pub mean: f64,
}

/// Heights are shares: of the chart for a bar, and of the bar for its parts.
#[derive(Clone, Debug, PartialEq)]
pub struct Bar {
    pub partition: u32,
    pub height: f64,
    pub title: Text,
    /// Its number stands under it.
    pub is_numbered: bool,
    pub is_busiest: bool,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub height: f64,
    pub colour: usize,
    pub label: Option<String>,
}

impl Bars {
    /// `top` is the load at full height.
    pub fn of(skew: &Skew, top: f64, colour: &dyn Fn(Option<&str>) -> usize) -> Self {
        let (is_labelled, top) = (skew.lanes.len() <= MOST_LABELLED_BARS, top.max(f64::MIN_POSITIVE));
        let labels = Labels::among(skew.lanes.iter().flat_map(|lane| &lane.top).filter_map(|(key, _)| key.as_deref()));
        let busiest = skew.lanes.iter().position(|lane| lane.load >= skew.busiest).unwrap_or(0);
        let step = if is_labelled { 1 } else { skew.lanes.len().div_ceil(NUMBERS_SHOWN) };
        let bar = |(index, lane): (usize, &Lane)| {
            let part = |(key, weight): &(Option<String>, f64)| Part {
                height: weight / lane.load,
                colour: colour(key.as_deref()),
                label: (is_labelled && *weight > top * 0.14).then(|| labels.of(key.as_deref())),
            };
            let keys: Vec<String> = lane.top.iter().map(|(key, _)| words::quoted(key.as_deref())).collect();
            let share = words::percent(lane.load / skew.total.max(f64::MIN_POSITIVE));
            Bar {
                partition: lane.partition,
                height: lane.load / top,
                title: tr!("bar-title", partition = lane.partition, share, count = lane.keys, keys = keys.join(" ")),
                is_numbered: index == busiest || index % step == 0 && 2 * index.abs_diff(busiest) > step,
                is_busiest: index == busiest && skew.ratio() > analysis::TARGET,
                parts: lane.top.iter().take(if is_labelled { usize::MAX } else { 1 }).map(part).collect(),
            }
        };
        let name = tr!("skew-label", ratio = words::ratio(skew.ratio()), count = skew.empty);
        Self { name, bars: skew.lanes.iter().enumerate().map(bar).collect(), mean: skew.mean() / top }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SkewChart {
    pub topic: TopicId,
    pub bars: Bars,
    pub ratio: f64,
    pub empty: u32,
    /// There are key weights to plan from.
    pub can_plan: bool,
    pub source: Text,
    pub remarks: Vec<Remark>,
}

impl SkewChart {
    /// `None` while the topic has neither records nor traffic.
    pub fn of(sim: &Sim, topic: TopicId) -> Option<Self> {
        // Weights tell where keys go. With nothing but a sticky partitioner, its lumps are what there is to see.
        let is_sticky = analysis::weights_on(sim, topic).all(|(producer, key, _)| {
            let decision = producer.routing().decide(sim.world.texts.key(key).map(|key| &key.bytes[..]));
            matches!(decision, Decision::Spread(spread) if spread.is_sticky())
        });
        let can_plan = analysis::weights_on(sim, topic).any(|(_, key, _)| sim.world.texts.key(key).is_some());
        let by_weight = !is_sticky;
        let mut skew = Some(if by_weight { Skew::expected(sim, topic) } else { Skew::observed(sim, topic) })
            .filter(|skew| skew.total > 0.0)?;
        skew.thin_out();
        let senders = || {
            sim.live_producers().flat_map(|producer| {
                producer.steady.iter().filter(|flow| flow.topic == topic).map(move |flow| (producer, flow))
            })
        };
        let serializer = senders().next().map(|(producer, _)| producer.settings.serializer).unwrap_or_default();
        let colour =
            |key: Option<&str>| key.map_or(KEY_COLOURS, |key| key_colour(sim.world.texts.id_of(Some(key), serializer)));
        let mut source = tr!(
            if by_weight { "skew-by-weight" } else { "skew-observed" },
            topic = sim.world.cluster.topics[topic].name
        );
        if senders()
            .any(|(_, flow)| matches!(flow.traffic.keys, KeySource::Population(people) if people != Population::Zodiac))
        {
            source = source.then(&tr!("surnames-short"));
        }
        if skew.lanes.len() < skew.partitions as usize {
            source = source.then(&tr!("remark-busiest", count = skew.partitions_per_bar()));
        }
        let remarks = collisions(&skew).into_iter().chain([order(sim, topic)]).collect();
        let bars = Bars::of(&skew, skew.busiest, &colour);
        Some(Self { topic, bars, ratio: skew.ratio(), empty: skew.empty, can_plan, source, remarks })
    }
}

/// Different keys that each have one partition, and the same one.
fn collisions(skew: &Skew) -> Option<Remark> {
    let is_at_home = |key: &str| {
        skew.lanes.iter().filter(|lane| lane.top.iter().any(|(other, _)| other.as_deref() == Some(key))).count() == 1
    };
    let mut lanes: Vec<&Lane> = skew.lanes.iter().filter(|lane| lane.keys > 1).collect();
    lanes.sort_by(|a, b| b.load.total_cmp(&a.load));
    let describe = |lane: &&Lane| {
        let keys = lane.top.iter().filter_map(|(key, _)| key.as_deref()).filter(|key| is_at_home(key));
        let keys: Vec<String> = keys.take(4).map(|key| words::visible(key, 14)).collect();
        let more = if lane.keys as usize > keys.len() { ", …" } else { "" };
        (keys.len() > 1).then(|| tr!("collision", partition = lane.partition, keys = keys.join(", ") + more).plain())
    };
    let list: Vec<String> =
        lanes.iter().take(4 * COLLISIONS_SHOWN).filter_map(describe).take(COLLISIONS_SHOWN).collect();
    (!list.is_empty()).then(|| Tone::Plain.says(tr!("collisions", list = list.join("; "))))
}

fn order(sim: &Sim, topic: TopicId) -> Remark {
    let breaks =
        sim.live_groups().flat_map(|group| group.progress.order.breaks.iter().map(move |broken| (group, broken)));
    let here = breaks.filter(|(_, broken)| sim.world.cluster.partitions[broken.late.partition].topic == topic);
    match here.max_by_key(|(_, broken)| broken.at) {
        Some((group, broken)) => Tone::Warn.says(why::order_break(sim, group, broken)),
        None if sim.live_groups().all(|group| group.progress.tally.reordered == 0) => {
            Tone::Muted.says(tr!("order-kept"))
        }
        None => Remark::default(),
    }
}

/// The last minute. Places run from 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct TimeCharts {
    pub plots: Vec<Plot>,
    pub faults: Vec<f32>,
    pub ends: [String; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Plot {
    pub title: Text,
    pub top: String,
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub name: Text,
    pub is_trouble: bool,
    pub points: Vec<(f32, f32)>,
    pub latest: String,
}

impl TimeCharts {
    /// `None` in the first second.
    pub fn of(session: &Session) -> Option<Self> {
        let world = &session.sim().world;
        let seconds: Vec<&Second> =
            world.meter.seconds.iter().skip(world.meter.seconds.len().saturating_sub(SECONDS_SHOWN)).collect();
        let (start, latest) = (seconds.first()?.end, *seconds.last()?);
        let axis = Axis::linear(start, latest.end.max(start + Time::seconds(20)));
        type Value<'a> = &'a dyn Fn(&Second, usize) -> i64;
        let plot = |title: Text, lines: Vec<(Text, bool)>, value: Value, show: fn(i64) -> String| {
            let all = || seconds.iter().flat_map(|second| (0..lines.len()).map(|line| value(second, line)));
            let top = all().max().filter(|&top| top > 0)?;
            let line = |(index, (name, is_trouble)): (usize, &(Text, bool))| Line {
                name: name.clone(),
                is_trouble: *is_trouble,
                points: seconds
                    .iter()
                    .map(|second| (axis.place(second.end), value(second, index) as f32 / top as f32))
                    .collect(),
                latest: show(value(latest, index)),
            };
            Some(Plot { title, top: show(top), lines: lines.iter().enumerate().map(line).collect() })
        };
        let brokers = world
            .cluster
            .brokers
            .iter()
            .enumerate()
            .map(|(id, broker)| (format!("B{id}").into(), broker.fault != crate::sim::Fault::None));
        let one = |is_trouble| vec![(Text::default(), is_trouble)];
        let plots = [
            plot(
                tr!("time-acked"),
                brokers.collect(),
                &|second, broker| second.counts.acked_by_broker[broker] as i64,
                words::number,
            ),
            plot(tr!("buffer-free"), one(false), &|second, _| second.buffer_free, words::bytes),
            plot(tr!("time-failed"), one(true), &|second, _| second.counts.failed as i64, words::number),
            plot(tr!("time-lag"), one(false), &|second, _| second.unread, words::number),
        ];
        let past = &session.commands()
            [session.commands().partition_point(|timed| timed.0 < start).min(session.applied())..session.applied()];
        let mut faults: Vec<f32> =
            past.iter().filter(|timed| timed.1.is_fault()).map(|timed| axis.place(timed.0)).collect();
        faults.dedup_by(|a, b| *a - *b < 0.01);
        Some(Self {
            plots: plots.into_iter().flatten().collect(),
            faults,
            ends: [axis.start(), axis.end()].map(times::clock),
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct OwnershipChart {
    pub summary: Text,
    pub rows: Vec<Row>,
    pub hidden: usize,
    pub ticks: Vec<Tick>,
}

impl OwnershipChart {
    /// Up to the last two minutes.
    pub fn recent(sim: &Sim, group: &Group, most: usize) -> Self {
        Self::between(
            sim,
            group,
            (sim.now() - Time::seconds(120)).max(Time::ZERO),
            sim.now().max(Time::seconds(30)),
            most,
        )
    }

    pub fn between(sim: &Sim, group: &Group, from: Time, to: Time, most: usize) -> Self {
        if group.protocol() == Protocol::Share {
            return Self { summary: tr!("ownership-share"), rows: Vec::new(), hidden: 0, ticks: Vec::new() };
        }
        let (axis, tally, seconds) =
            (Axis::linear(from, to), &group.progress.tally, group.progress.seconds_unread(sim.now()));
        let (rows, hidden) = tenures::rows(sim, group, &axis, sim.now(), most);
        let summary = tr!("ownership-summary", group = group.name, moved = tally.moved, paused = tally.paused, seconds);
        Self { summary, rows, hidden, ticks: axis.ticks(0.1) }
    }
}
