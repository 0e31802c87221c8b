//! What a rolling deploy, or one change, costs under the user's own settings and under the other protocols.

use super::script::{self, CHANGE_AT, SETTLE};
use super::{Change, Experiment, Group, Observer};
use crate::kafka::assignor::Assignor;
use crate::kafka::{ConsumerClient, choices, names};
use crate::scenario::{Scenario, Timed};
use crate::sim::consumer::{ConsumerError, Life};
use crate::sim::progress::Tally;
use crate::sim::{self, Action, ConsumerSettings, PartitionId, Protocol, RemoteAssignor, Sim, Time, config};
use crate::words::{Text, tr};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

/// Records a second over all topics, where no rate is known. Slow members get what keeps them half busy.
const ASSUMED_RATE: f64 = 100.0;
/// With these, the largest group's deploy still ends within a run's day.
const MOST_DOWN_SECONDS: u32 = 180;
const MOST_WAIT_SECONDS: u32 = 120;
const MOST_PROCESSING_MS: u32 = 3_600_000;
/// A member takes part in a rebalance only between two batches, and a cooperative one has two rounds.
const BATCHES_TO_SETTLE: i64 = 3;

choices! {
    Rebalancing { Eager, Cooperative, Kip848 = "kip-848" }
}

choices! {
    /// How a process ends: by `close()`, or without a word.
    Stop { Close, Kill }
}

impl Rebalancing {
    /// `None` for a share group, which has no owners to pause.
    pub fn of(assignor: Assignor) -> Option<Self> {
        match assignor {
            Assignor::Range | Assignor::RoundRobin | Assignor::Sticky => Some(Self::Eager),
            Assignor::CooperativeSticky => Some(Self::Cooperative),
            Assignor::Uniform | Assignor::ServerRange => Some(Self::Kip848),
            Assignor::Share => None,
        }
    }

    /// The library's assignor for this protocol: a sticky one, if it has that.
    fn assignor_of(self, client: ConsumerClient) -> Option<Assignor> {
        let preferred = [Assignor::Sticky, Assignor::CooperativeSticky, Assignor::Uniform, Assignor::Range];
        preferred.into_iter().find(|&assignor| Self::of(assignor) == Some(self) && client.has(assignor))
    }
}

/// How the members are set up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Application {
    pub assignor: Assignor,
    pub is_static: bool,
    /// For each record.
    pub processing_ms: u32,
}

impl Default for Application {
    fn default() -> Self {
        Self { assignor: Assignor::Range, is_static: false, processing_ms: 0 }
    }
}

impl Application {
    /// After the group's first member.
    pub(super) fn running(group: &sim::group::Group) -> Self {
        let first = group.consumers.iter().find(|consumer| consumer.is_alive() && consumer.wants_group());
        let settings = first.map_or(&group.settings, |consumer| &consumer.settings);
        let wanted = match settings.protocol {
            Protocol::Consumer if settings.remote_assignor == RemoteAssignor::Range => Some(Assignor::ServerRange),
            Protocol::Consumer => Some(Assignor::Uniform),
            Protocol::Classic => group.coordinator.assignor().or(settings.strategies.0.first().copied()),
            Protocol::Share => None,
        };
        Self {
            assignor: wanted.unwrap_or(Self::default().assignor),
            is_static: settings.instance().is_some(),
            processing_ms: settings.processing_ms as u32,
        }
    }

    pub(super) fn check(self) -> Result<(), Text> {
        Rebalancing::of(self.assignor).ok_or_else(|| tr!("compare-no-share"))?;
        check_at_most(tr!("compare-processing"), self.processing_ms, MOST_PROCESSING_MS)
    }
}

/// Each member in turn stops, stays down, and starts. The next one stops after a wait.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Deploy {
    pub stop: Stop,
    pub down_seconds: u32,
    pub wait_seconds: u32,
}

impl Default for Deploy {
    fn default() -> Self {
        Self { stop: Stop::Close, down_seconds: 10, wait_seconds: 15 }
    }
}

impl Deploy {
    pub(super) fn check(self) -> Result<(), Text> {
        check_at_most(tr!("deploy-down"), self.down_seconds, MOST_DOWN_SECONDS)?;
        check_at_most(tr!("deploy-wait"), self.wait_seconds, MOST_WAIT_SECONDS)
    }

    /// When the member at this place is down.
    fn downtime(self, place: usize) -> Range<Time> {
        let stop = CHANGE_AT + Time::seconds(place as i64 * i64::from(self.down_seconds + self.wait_seconds));
        stop..stop + Time::seconds(self.down_seconds.into())
    }
}

fn check_at_most(label: Text, value: u32, most: u32) -> Result<(), Text> {
    if value > most { Err(tr!("compare-at-most", label, count = most)) } else { Ok(()) }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Protocols {
    pub group: Rc<Group>,
    /// Without one, it is the deploy.
    pub change: Option<Change>,
    pub application: Application,
    pub deploy: Deploy,
}

impl Protocols {
    /// The group with traffic, since lag needs some.
    pub fn loaded_group(&self) -> Group {
        let mut group = Group::clone(&self.group);
        if self.assumes_rate() {
            let half_busy = 500.0 * group.members.len() as f64 / f64::from(self.application.processing_ms.max(1));
            let each = ASSUMED_RATE.min(half_busy) / f64::from(group.partitions());
            for topic in &mut group.topics {
                topic.rates = vec![(each * f64::from(topic.partitions)).round().max(1.0)];
            }
        }
        group
    }

    pub fn assumes_rate(&self) -> bool {
        self.group.topics.iter().all(|topic| topic.rates.is_empty())
    }

    /// More records arrive than all of the members together can process.
    pub fn is_overloaded(&self) -> bool {
        let group = self.loaded_group();
        let read = group.topics.iter().filter(|topic| group.members.iter().any(|member| member.reads(topic)));
        let rate: u64 = read.map(|topic| u64::from(topic.rate())).sum();
        rate * u64::from(self.application.processing_ms) > 1000 * group.members.len() as u64
    }

    /// When a member is down or, for a single change, its moment.
    pub fn disturbances(&self) -> Vec<Range<Time>> {
        match self.change {
            Some(_) => vec![Range { start: CHANGE_AT, end: CHANGE_AT }],
            None => (0..self.group.members.len()).map(|place| self.deploy.downtime(place)).collect(),
        }
    }

    fn commands(&self) -> Vec<Timed> {
        if let Some(change) = &self.change {
            return vec![script::change(&self.group, change)];
        }
        let stop = if self.deploy.stop == Stop::Kill { Action::Crash } else { Action::Close };
        let turns = self.group.members.iter().zip(self.disturbances());
        turns
            .flat_map(|(member, down)| {
                [script::act(down.start, &member.name, stop), script::act(down.end, &member.name, Action::Start)]
            })
            .collect()
    }
}

/// A member keeps the instance id that it has. Otherwise its name serves, if that is free and Kafka takes it as one.
fn make_static(group: &mut Group) {
    let mut taken: Vec<String> = group.members.iter().filter_map(|member| member.instance.clone()).collect();
    for member in group.members.iter_mut().filter(|member| member.instance.is_none()) {
        let numbered = (taken.len() + 1..).map(|number| format!("instance-{number}"));
        let mut candidates = std::iter::once(member.name.clone()).chain(numbered);
        member.instance = candidates.find(|id| names::check_topic_name(id).is_ok() && !taken.contains(id));
        taken.extend(member.instance.clone());
    }
}

impl Experiment for Protocols {
    type Variant = Application;
    type Observer = Stopwatch;

    /// The user's own, the other protocols, and for a deploy the user's own with static membership the other way.
    fn variants(&self) -> Vec<Application> {
        let (own, client) = (self.application, self.group.client);
        let others = Rebalancing::ALL.iter().filter(|&&protocol| Some(protocol) != Rebalancing::of(own.assignor));
        let others = others.filter_map(|protocol| Some(Application { assignor: protocol.assignor_of(client)?, ..own }));
        let flipped = (self.change.is_none() && client.has_static_members())
            .then_some(Application { is_static: !own.is_static, ..own });
        std::iter::once(own).chain(others).chain(flipped).collect()
    }

    fn scenario(&self, Application { assignor, is_static, processing_ms }: Application) -> Scenario {
        let mut group = self.loaded_group();
        match is_static {
            true => make_static(&mut group),
            false => group.members.iter_mut().for_each(|member| member.instance = None),
        }
        let mut scenario = Scenario { commands: self.commands(), ..script::steady(&group, assignor) };
        if processing_ms > 0 {
            scenario.groups[0].config.extend(config(&[("app.processing.ms", &processing_ms.to_string())]));
        }
        scenario
    }

    fn end(&self) -> Time {
        let last = self.disturbances().last().map_or(CHANGE_AT, |time| time.end);
        let sessions = match self.change {
            // A member that dies while it waits for a rebalance is given a new session when that ends.
            None if self.deploy.stop == Stop::Kill => 2,
            Some(Change::Leave(_)) if self.application.is_static => 1,
            _ => 0,
        };
        let defaults = ConsumerSettings::default();
        let batch_ms = defaults.max_poll_records * i64::from(self.application.processing_ms);
        let batches = Time::seconds(BATCHES_TO_SETTLE * batch_ms.min(defaults.max_poll_interval_ms) / 1000);
        last + SETTLE + batches + Time(sessions * script::session_timeout().0)
    }

    fn observe(&self, _: &Sim) -> Stopwatch {
        Stopwatch::default()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cost {
    /// The longest time for which one partition had no reader.
    pub longest_pause: Range<Time>,
    /// Some partition has still no reader when the run ends.
    pub ends_paused: bool,
    /// What ended each member that is not running by then, and should be.
    pub failures: Vec<ConsumerError>,
    /// Each second of the run.
    pub seconds: Vec<Second>,
    /// The pauses of all partitions, added up.
    pub time_unread: Time,
    pub tally: Tally,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Second {
    /// At its end.
    pub lag: i64,
    /// Partitions without a reader, on average.
    pub paused: f64,
    pub repeated: u64,
}

impl Cost {
    pub fn pause(&self) -> Time {
        self.longest_pause.end - self.longest_pause.start
    }

    pub fn peak_lag(&self) -> i64 {
        self.seconds.iter().map(|second| second.lag).max().unwrap_or(0)
    }

    fn note_pause(&mut self, pause: Range<Time>) {
        if pause.end - pause.start > self.pause() {
            self.longest_pause = pause;
        }
    }
}

#[derive(Default)]
pub struct Stopwatch {
    cost: Cost,
    paused_since: BTreeMap<PartitionId, Time>,
}

impl Observer for Stopwatch {
    type Finding = Cost;

    /// A long deploy has more handovers than the history keeps, so they are taken out as they come.
    fn glance(&mut self, sim: &mut Sim) {
        for handover in sim.groups[0].progress.history.drain(..) {
            if handover.to.is_none() {
                self.paused_since.insert(handover.partition, handover.at);
            } else if let Some(since) = self.paused_since.remove(&handover.partition) {
                self.cost.note_pause(since..handover.at);
            }
        }
    }

    fn close_second(&mut self, sim: &Sim) {
        let (progress, cost) = (&sim.groups[0].progress, &mut self.cost);
        let time_unread = progress.time_unread(sim.now());
        cost.seconds.push(Second {
            lag: sim.world.meter.seconds.back().map_or(0, |second| second.unread),
            paused: (time_unread - cost.time_unread).as_ms() / 1000.0,
            repeated: progress.tally.twice - cost.tally.twice,
        });
        (cost.time_unread, cost.tally) = (time_unread, progress.tally);
    }

    fn finish(mut self, sim: &Sim) -> Cost {
        self.paused_since.values().for_each(|&since| self.cost.note_pause(since..sim.now()));
        let failed = sim.groups[0].consumers.iter().filter(|consumer| consumer.life == Life::Failed);
        let failures = failed.filter_map(|consumer| consumer.error.clone()).collect();
        Cost { ends_paused: !self.paused_since.is_empty(), failures, ..self.cost }
    }
}
