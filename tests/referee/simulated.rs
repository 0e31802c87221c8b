//! Plays a scenario in the simulation, and notes what the rig would have noted.

use crate::trace::{Count, Trace, Track, median_counts, replicas};
use partition_lab::kafka::assignor::Assignor;
use partition_lab::kafka::pattern::matches;
use partition_lab::kafka::{Worded, json};
use partition_lab::scenario::{Run, Scenario};
use partition_lab::sim::group::{Direction, Group};
use partition_lab::sim::{Command, Note, PartitionId, Protocol, RoutedBy, Sim, Time};
use serde_json::Value;
use std::collections::BTreeMap;

const STEP: Time = Time::ms(2);
const SEEDS: u32 = 21;

/// A simulated run, and what in it Kafka leaves to chance.
#[derive(Default)]
pub struct Simulated {
    pub trace: Trace,
    pub chance: Chance,
}

#[derive(Default)]
pub struct Chance {
    /// Which member gets which partition, or which record.
    pub owners: bool,
    /// Which partition a record goes to.
    pub routing: bool,
    /// A broker crashes, ends or comes back.
    pub outage: bool,
    /// A broker's disk hangs or is slow, and the rig has kept the groups' logs away from it.
    pub slow_disk: bool,
    /// Topics that were created during an outage, whose leaders Kafka chose.
    pub placed: Vec<String>,
    /// In seconds: the longest heartbeat interval of the groups, of those where the first to join sets the phase, and
    /// the longest time between two polls.
    pub heartbeat: f64,
    pub racing_heartbeat: f64,
    pub poll: f64,
}

struct Onlooker {
    simulated: Simulated,
    entries_seen: u64,
    exchanges_seen: BTreeMap<String, u64>,
    replicas: BTreeMap<PartitionId, String>,
    offsets: BTreeMap<(String, PartitionId), i64>,
    processed: u64,
    last_processed: Option<Time>,
}

pub fn play(json: &Value) -> Simulated {
    let scenario: Scenario = json::from_value(json.clone()).unwrap();
    let mut simulated = play_once(&scenario);
    if simulated.chance.sets_totals() {
        let traces: Vec<_> = (1..=SEEDS).map(|seed| play_once(&Scenario { seed, ..scenario.clone() }).trace).collect();
        simulated.trace.counts = median_counts(&traces);
    }
    simulated
}

fn play_once(scenario: &Scenario) -> Simulated {
    let mut sim = Run::new(scenario, matches).unwrap().sim;
    let mut onlooker = Onlooker {
        simulated: Simulated::default(),
        entries_seen: 0,
        exchanges_seen: BTreeMap::new(),
        replicas: BTreeMap::new(),
        offsets: BTreeMap::new(),
        processed: 0,
        last_processed: None,
    };
    onlooker.look(&sim, true);
    for (number, timed) in (1..).zip(&scenario.commands) {
        onlooker.watch(&mut sim, timed.0);
        onlooker.simulated.chance.consider(&timed.1);
        if sim.apply(&timed.1).is_err() {
            onlooker.simulated.trace.refused.insert(number);
        }
    }
    onlooker.watch(&mut sim, scenario.at_ms);
    onlooker.finish(&sim)
}

impl Chance {
    /// Random partitions meet a bad disk. Single runs then differ widely, so their medians are compared.
    pub fn sets_totals(&self) -> bool {
        self.routing && self.slow_disk
    }

    fn consider(&mut self, command: &Command) {
        match command {
            Command::Broker { fault, .. } if !fault.is_running() => self.outage = true,
            Command::Broker { .. } => self.slow_disk |= command.is_fault(),
            Command::CreateTopic(topic) if self.outage && topic.assignment.is_empty() => {
                self.placed.push(topic.name.clone())
            }
            _ => {}
        }
    }

    fn consider_group(&mut self, group: &Group, sim: &Sim) {
        let by_name = |assignor| matches!(assignor, Assignor::Range | Assignor::RoundRobin);
        let all_static = || group.live_consumers().all(|(_, consumer)| consumer.settings.instance().is_some());
        self.owners |= match group.coordinator.assignor() {
            Some(Assignor::ServerRange) => !all_static(),
            assignor => !assignor.is_none_or(by_name) && group.live_consumers().count() > 1,
        };
        let seconds = |ms: i64| ms as f64 / 1000.0;
        let cluster = &sim.world.cluster.settings;
        let heartbeat =
            if group.protocol() == Protocol::Classic { group.settings.heartbeat_ms } else { cluster.heartbeat_ms };
        self.heartbeat = self.heartbeat.max(seconds(heartbeat));
        if group.protocol() == Protocol::Consumer {
            self.racing_heartbeat = seconds(heartbeat);
        }
        for (_, consumer) in group.live_consumers().filter(|(_, consumer)| consumer.settings.max_poll_records == 1) {
            self.poll = self.poll.max(seconds(consumer.settings.processing_ms));
        }
    }
}

/// The exception that the page names.
fn exception<T: Worded>(error: &T) -> String {
    let id = format!("{}-{} = ", T::PREFIX, serde_json::to_value(error).unwrap()["kind"].as_str().unwrap());
    let message = include_str!("../../static/locales/en.ftl").lines().find_map(|line| line.strip_prefix(&id));
    message.unwrap().split(':').next().unwrap().into()
}

impl Onlooker {
    fn watch(&mut self, sim: &mut Sim, until: Time) {
        while sim.now() < until {
            sim.run_until(until.min(sim.now() + STEP));
            self.look(sim, false);
        }
    }

    fn look(&mut self, sim: &Sim, at_start: bool) {
        let ms = if at_start { -1.0 } else { sim.now().as_ms() };
        self.read_journal(sim);
        for group in sim.live_groups() {
            self.simulated.chance.consider_group(group, sim);
            self.read_exchanges(group);
            self.read_offsets(group, ms);
            if let Some(broker) = group.coordinator.broker.filter(|_| group.live_consumers().next().is_some()) {
                self.simulated.trace.note_change(
                    Track::Coordinators(group.name.clone()),
                    ms.max(0.0),
                    broker.0.to_string(),
                );
            }
        }
        let cluster = &sim.world.cluster;
        for id in cluster.live_partitions() {
            let partition = &cluster.partitions[id];
            let eligible = partition.replicas.iter().filter(|replica| replica.eligible).map(|replica| replica.broker.0);
            let in_sync = partition.in_sync().map(|replica| replica.broker.0);
            let state = replicas(partition.leader.map(|broker| broker.0), in_sync.collect(), eligible.collect());
            if self.replicas.insert(id, state.clone()).as_ref() != Some(&state) {
                self.simulated.trace.note(Track::Replicas(cluster.list(&[id])), ms, state, Vec::new());
            }
        }
        if std::mem::replace(&mut self.processed, sim.world.meter.total.consumed) != self.processed {
            self.last_processed = Some(sim.now());
        }
    }

    fn read_journal(&mut self, sim: &Sim) {
        let (journal, trace) = (&sim.world.journal, &mut self.simulated.trace);
        let new = (journal.written - std::mem::replace(&mut self.entries_seen, journal.written)) as usize;
        for entry in journal.entries().rev().take(new).collect::<Vec<_>>().into_iter().rev() {
            let ms = entry.at.as_ms();
            let mut callback = |consumer: &String, what: &str, list: &str| {
                let partitions = list.split(", ").filter(|name| !name.is_empty()).map(str::to_owned).collect();
                trace.note(Track::Callbacks(consumer.clone()), ms, what, partitions);
            };
            match &entry.note {
                Note::Assigned { consumer, partitions } => callback(consumer, "assigned", partitions),
                Note::Revoked { consumer, partitions } => callback(consumer, "revoked", partitions),
                Note::PartitionsLost { consumer, partitions } => callback(consumer, "lost", partitions),
                Note::Threw { consumer, exception: thrown } => callback(consumer, &exception(thrown), ""),
                Note::SendFailed { failure, .. } => {
                    trace.note_change(Track::FirstFailure, ms, String::new());
                    trace.exceptions.insert(exception(failure));
                }
                _ => {}
            }
        }
    }

    fn read_exchanges(&mut self, group: &Group) {
        let new = group.exchanged - self.exchanges_seen.insert(group.name.clone(), group.exchanged).unwrap_or(0);
        let seen = group.exchanges.len().saturating_sub(new as usize);
        for exchange in group.exchanges.range(seen..) {
            let (consumer, ms) = (&group.consumers[exchange.consumer].name, exchange.at.as_ms());
            match exchange.direction {
                Direction::Request if ["JoinGroup", "SyncGroup", "LeaveGroup"].contains(&exchange.api) => {
                    self.simulated.trace.note(Track::Requests(consumer.clone()), ms, exchange.api, Vec::new());
                }
                Direction::Response { epoch: Some(epoch), .. } => {
                    self.simulated.trace.note_epoch(&group.name, consumer, ms, epoch.into());
                }
                _ => {}
            }
        }
    }

    fn read_offsets(&mut self, group: &Group, ms: f64) {
        let mut moved = false;
        for (&partition, &offset) in &group.coordinator.offsets {
            moved |= self.offsets.insert((group.name.clone(), partition), offset) != Some(offset);
        }
        if moved {
            self.simulated.trace.note(Track::Commits(group.name.clone()), ms, "", Vec::new());
        }
    }

    fn finish(mut self, sim: &Sim) -> Simulated {
        let Simulated { trace, chance } = &mut self.simulated;
        let (world, total) = (&sim.world, &sim.world.meter.total);
        self.last_processed.into_iter().for_each(|at| trace.note(Track::LastProcessed, at.as_ms(), "", Vec::new()));
        for (count, value) in [
            (Count::Sent, total.sent),
            (Count::Acked, total.acked()),
            (Count::Failed, total.failed),
            (Count::Processed, total.consumed),
        ] {
            trace.add(count, value as f64);
        }
        for id in world.cluster.live_partitions() {
            let partition = &world.cluster.partitions[id];
            trace.add(Count::Lost, partition.lost as f64);
            trace.add(Count::Stored, partition.log.end as f64);
            trace.add(Count::StoredIn(world.cluster.list(&[id])), partition.log.end as f64);
            chance.routing |= partition
                .log
                .records(0..partition.log.end)
                .any(|record| matches!(record.route.by, RoutedBy::Spread(_)));
        }
        for group in sim.live_groups() {
            trace.add(Count::Repeated, group.progress.tally.twice as f64);
            trace.add(Count::Committed(group.name.clone()), group.coordinator.offsets.values().sum::<i64>() as f64);
            if group.coordinator.has_been_used() {
                trace.states.insert(group.name.clone(), group.state().to_string());
            }
            for consumer in &group.consumers {
                trace.add(Count::ProcessedBy(consumer.name.clone()), consumer.processed as f64);
                let partitions = consumer.partitions().into_iter().map(|id| world.cluster.list(&[id]));
                trace.owners.insert(consumer.name.clone(), partitions.collect());
            }
            // A share consumer cannot tell what it holds, so the rig asks the coordinator.
            for member in group.coordinator.members().filter(|_| group.protocol() == Protocol::Share) {
                let partitions = member.assigned.iter().map(|&id| world.cluster.list(&[id]));
                trace.owners.insert(member.profile.client_id.clone(), partitions.collect());
            }
        }
        self.simulated
    }
}
