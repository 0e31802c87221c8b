//! Millions of keys as the few thousand that a run can take, with the same load on every partition.

use super::{KeyCounts, KeysError, Question};
use crate::kafka::Client;
use crate::kafka::partitioner::{Categories, Partitioner};
use crate::scenario::{Scenario, Timed};
use crate::sim::{Command, KeySource, Limit, Time, Traffic, Weights, config};
use hashbrown::HashMap;

/// More than a plan lists.
const EXACT_KEYS: usize = 2000;

impl Question {
    /// A run of these keys. The producer holds the plan's table either way, so that one click switches to it.
    pub fn scenario(&self, weights: Weights, plan: Categories, with_plan: bool) -> Scenario {
        let mut scenario = Scenario { imported_keys: true, ..Scenario::playground() };
        scenario.topics[0].partitions = self.partitions;
        let (topic, producer) = (scenario.topics[0].name.clone(), &mut scenario.producers[0]);
        producer.config = config(&[("serializer", &self.serializer.to_string())]);
        producer.categories = Some(plan);
        producer.traffic = vec![Traffic { topic, rate: 24, value_bytes: 100, keys: KeySource::Weighted(weights) }];
        if !with_plan {
            let config = config(&[("client", self.client.name()), ("partitioner", Partitioner::Default.name())]);
            let as_today = Command::SetProducer { producer: producer.name.clone(), config };
            scenario.commands = vec![Timed(Time::ZERO, as_today.into())];
        }
        scenario
    }
}

impl KeyCounts {
    /// The heaviest keys keep their own weights. Each other key gives its weight to one that goes to the same
    /// partition, both today and under the plan. With too many partitions for that, only the one that the
    /// run starts with is kept.
    pub fn stand_ins(&self, question: &Question, plan: &Categories, with_plan: bool) -> Result<Weights, KeysError> {
        let (keys, most) = (self.merged(question.serializer)?, Limit::SourceKeys.most() - 1);
        let exact = keys.heaviest(if keys.distinct() <= most { most } else { EXACT_KEYS });
        let mut weights: Weights = exact.iter().map(|&key| (Some(keys.key(key).into()), keys.counts[key])).collect();
        let mut is_light = vec![true; keys.distinct()];
        exact.iter().for_each(|&key| is_light[key] = false);

        let (today, planned) =
            (keys.numbers(question.client, question.serializer)?, keys.numbers(Client::Java, question.serializer)?);
        let (room, partitions) = ((most - EXACT_KEYS) as u32, question.partitions);
        let places =
            |key: usize| (today[key].map(|n| n % partitions), planned[key].map(|n| plan.pooled(n, partitions)));
        let light = || (0..keys.distinct()).filter(|&key| is_light[key]);
        let group_of = |key: usize, keeps_both: bool| {
            let (today, planned) = places(key);
            (today.filter(|_| keeps_both || !with_plan), planned.filter(|_| keeps_both || with_plan))
        };
        let count_groups = |keeps_both| {
            light().map(|key| group_of(key, keeps_both)).collect::<hashbrown::HashSet<_>>().len().max(1) as u32
        };
        let keeps_both = count_groups(true) <= room;
        // As many stand-ins as fit, or they would pass for hot keys.
        let per_group = (room / count_groups(keeps_both)).max(1);
        let (mut turns, mut stand_ins) = (HashMap::<_, u32>::new(), HashMap::new());
        for key in light() {
            let group = group_of(key, keeps_both);
            let turn = turns.entry(group).and_modify(|turn| *turn = (*turn + 1) % per_group).or_default();
            let place = *stand_ins.entry((group, *turn)).or_insert_with(|| {
                weights.push((Some(keys.key(key).into()), 0));
                weights.len() - 1
            });
            weights[place].1 = weights[place].1.saturating_add(keys.counts[key]);
        }
        weights.extend(Some((None, keys.nulls)).filter(|_| keys.nulls > 0));
        Ok(weights)
    }
}

/// For each partition, a key that the Java client sends there.
pub(super) fn key_per_partition(prefix: &str, partitions: usize) -> Vec<String> {
    let (mut keys, mut missing) = (vec![String::new(); partitions], partitions);
    let mut candidates = (0..).map(|number| format!("{prefix}-{number}"));
    while missing > 0
        && let Some(key) = candidates.next()
    {
        let place = &mut keys[Client::Java.partition(key.as_bytes(), partitions as u32).unwrap_or(0) as usize];
        if place.is_empty() {
            (*place, missing) = (key, missing - 1);
        }
    }
    keys
}
