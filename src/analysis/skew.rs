//! How load falls on partitions, and which keys move when the count changes.

use crate::kafka::partitioner::Decision;
use crate::sim::{KeyId, Sim, TopicId, producer::Producer};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const TOP_KEYS: usize = 6;
const MOST_BARS: u32 = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Skew {
    /// Every partition or, after [`Skew::thin_out`], some of them.
    pub lanes: Vec<Lane>,
    pub partitions: u32,
    pub empty: u32,
    pub total: f64,
    pub busiest: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lane {
    pub partition: u32,
    pub load: f64,
    pub keys: u32,
    /// Heaviest first.
    pub top: Vec<(Option<String>, f64)>,
}

impl Skew {
    pub fn new(partitions: u32) -> Self {
        let lanes = (0..partitions).map(|partition| Lane { partition, ..Lane::default() }).collect();
        Self { lanes, partitions, empty: partitions, total: 0.0, busiest: 0.0 }
    }

    /// Where the keys are not known.
    pub fn of_loads(loads: &[(u32, u64)]) -> Self {
        let lane = |&(partition, load)| Lane { partition, load: load as f64, ..Lane::default() };
        let lanes: Vec<Lane> = loads.iter().map(lane).collect();
        Self {
            partitions: lanes.len() as u32,
            empty: loads.iter().filter(|&&(_, load)| load == 0).count() as u32,
            total: lanes.iter().map(|lane| lane.load).sum(),
            busiest: lanes.iter().map(|lane| lane.load).fold(0.0, f64::max),
            lanes,
        }
    }

    /// The key's weight is shared equally by its partitions.
    pub fn add(&mut self, key: Option<&str>, weight: f64, partitions: &[u32]) {
        let share = weight / partitions.len() as f64;
        for &partition in partitions.iter().filter(|_| weight > 0.0) {
            let Some(lane) = self.lanes.get_mut(partition as usize) else { continue };
            self.empty -= u32::from(lane.keys == 0);
            (lane.load, lane.keys) = (lane.load + share, lane.keys + 1);
            (self.total, self.busiest) = (self.total + share, self.busiest.max(lane.load));
            let place = lane.top.partition_point(|&(_, other)| other >= share);
            if place < TOP_KEYS {
                lane.top.insert(place, (key.map(str::to_owned), share));
                lane.top.truncate(TOP_KEYS);
            }
        }
    }

    pub fn mean(&self) -> f64 {
        self.total / f64::from(self.partitions)
    }

    /// Busiest ÷ mean; 1 is perfectly even.
    pub fn ratio(&self) -> f64 {
        if self.total > 0.0 { self.busiest / self.mean() } else { 1.0 }
    }

    pub fn add_evenly(&mut self, key: Option<&str>, weight: f64) {
        self.add(key, weight, &Vec::from_iter(0..self.partitions));
    }

    /// The first of the busiest.
    pub fn busiest_lane(&self) -> Option<&Lane> {
        self.lanes.iter().find(|lane| lane.load >= self.busiest)
    }

    /// Keeps only the busiest of each run of neighbours, so that a chart of them all keeps its shape.
    pub fn thin_out(&mut self) {
        let busiest = |run: &[Lane]| run.iter().rev().max_by(|a, b| a.load.total_cmp(&b.load)).cloned();
        self.lanes = self.lanes.chunks(self.partitions_per_bar() as usize).filter_map(busiest).collect();
    }

    pub fn partitions_per_bar(&self) -> u32 {
        self.partitions.div_ceil(MOST_BARS).max(1)
    }

    /// From the weights of the steady traffic, in records a second.
    pub fn expected(sim: &Sim, topic: TopicId) -> Self {
        let mut skew = Self::new(sim.world.cluster.topics[topic].partitions.len() as u32);
        // A key may stand in a list twice, or come from several producers.
        let mut rates = BTreeMap::<(Option<&str>, Vec<u32>), (usize, f64)>::new();
        for (place, (producer, key, rate)) in weights_on(sim, topic).enumerate() {
            let key = sim.world.texts.key(key);
            let decision = producer.routing().decide(key.map(|key| &key.bytes[..]));
            let targets = decision.targets(&producer.categories.table, producer.known_partitions(topic, &sim.world));
            rates.entry((key.map(|key| key.text.as_str()), targets)).or_insert((place, 0.0)).1 += rate;
        }
        let mut rates = Vec::from_iter(rates);
        rates.sort_by_cached_key(|&(_, (place, _))| place as i64);
        rates.iter().for_each(|((key, targets), (_, rate))| skew.add(*key, *rate, targets));
        skew
    }

    /// From the records in the logs.
    pub fn observed(sim: &Sim, topic: TopicId) -> Self {
        let cluster = &sim.world.cluster;
        let mut skew = Self::new(cluster.topics[topic].partitions.len() as u32);
        for (number, &id) in (0..).zip(&cluster.topics[topic].partitions) {
            let log = &cluster.partitions[id].log;
            let mut keys: Vec<u32> = log.records(log.detailed()).map(|record| record.key.0).collect();
            keys.sort_unstable();
            // Older records are taken to have the same mix of keys as those that are remembered.
            let scale = (log.end - log.start) as f64 / keys.len() as f64;
            for run in keys.chunk_by(u32::eq) {
                let key = sim.world.texts.key(KeyId(run[0])).map(|key| key.text.as_str());
                skew.add(key, run.len() as f64 * scale, &[number]);
            }
        }
        skew
    }
}

/// Each key of the steady traffic to a topic, with its records a second.
pub fn weights_on(sim: &Sim, topic: TopicId) -> impl Iterator<Item = (&Producer, KeyId, f64)> {
    let flows = sim.live_producers().flat_map(|producer| producer.steady.iter().map(move |flow| (producer, flow)));
    flows.filter(move |(_, flow)| flow.topic == topic).flat_map(|(producer, flow)| {
        let total: f64 = flow.keys.iter().map(|&(_, weight)| weight as f64).sum();
        flow.keys
            .iter()
            .map(move |&(key, weight)| (producer, key, weight as f64 / total * f64::from(flow.traffic.rate)))
    })
}

#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub key: String,
    pub from: u32,
    pub to: u32,
}

/// Where each key that is routed by its hash would go if the topic grew, whether that is a move or not. The keys are
/// those of the traffic and those in the logs.
pub fn moves(sim: &Sim, topic: TopicId, partitions: u32) -> Vec<Move> {
    let cluster = &sim.world.cluster;
    let ids = &cluster.topics[topic].partitions;
    let stored = ids.iter().map(|&id| &cluster.partitions[id].log).flat_map(|log| log.records(log.detailed()));
    let stored = stored.map(|record| (&sim.producers[record.producer], record.key));
    let mut seen = vec![false; sim.world.texts.count()];
    let keys = weights_on(sim, topic).map(|(producer, key, _)| (producer, key)).chain(stored);
    let route = |(producer, key): (&Producer, KeyId)| {
        let key = sim.world.texts.key(key)?;
        let decision = producer.routing().decide(Some(&key.bytes));
        let at = |count: u32| decision.targets(&producer.categories.table, count.max(1))[0];
        let keyed = !matches!(decision, Decision::Spread(_));
        keyed.then(|| Move { key: key.text.clone(), from: at(ids.len() as u32), to: at(partitions) })
    };
    keys.filter(|&(_, key)| !std::mem::replace(&mut seen[key], true)).filter_map(route).collect()
}
