//! A case as a run: its owners, its backlog and its rates, and then the remedy.

use super::Remedy;
use super::case::{Case, Partition};
use super::remedies::hot_rates;
use crate::analysis::stand_ins::key_per_partition;
use crate::kafka::assignor::{Assignor, Member};
use crate::kafka::names::check_label;
use crate::scenario::{Scenario, Timed};
use crate::sim::{
    Command, ConsumerSpec, GroupSpec, KeySource, Limit, ProducerSpec, Subscription, Time, TopicSpec, Traffic, Weights,
    config,
};

const PRODUCER: &str = "producer-1";
const REMEDY_AT: Time = Time::seconds(5);
const VALUE_BYTES: u32 = 20;
/// Beyond these, traffic and backlog are scaled down together, which leaves every time as it was.
const MOST_RATE: f64 = 5000.0;
const MOST_BACKLOG: f64 = 100_000.0;

pub fn fits(case: &Case, remedy: Remedy) -> bool {
    let sizes = [
        (Limit::Topics, case.read_topics().count()),
        (Limit::Partitions, case.read_topics().map(<[_]>::len).sum::<usize>() * remedy.growth() as usize),
        (Limit::Consumers, case.members.len() + remedy.added()),
    ];
    case.is_whole() && sizes.into_iter().all(|(limit, size)| limit.check(size).is_ok())
}

/// A key for each partition of a topic twice as large, so that doubling moves half of a partition's keys.
fn keys(prefix: &str, partitions: usize) -> Vec<String> {
    key_per_partition(prefix, 2 * partitions)
}

fn weighted(keys: impl Iterator<Item = (String, f64)>) -> KeySource {
    let weights: Weights =
        keys.map(|(key, weight)| (Some(key), (weight * 1000.0) as u64)).filter(|&(_, weight)| weight > 0).collect();
    KeySource::Weighted(weights)
}

/// With `splits`, each hot key has become one for every partition, as a suffix would make it.
fn traffic(topic: &[Partition], scale: f64, splits: bool) -> Option<Traffic> {
    let (count, hot) = (topic.len(), hot_rates(topic));
    let usual = keys("key", count)
        .into_iter()
        .enumerate()
        .map(|(place, key)| (key, (topic[place % count].arriving - hot[place % count]) / 2.0));
    let share = hot.iter().sum::<f64>() / count as f64;
    let hot_keys =
        keys("hot", count).into_iter().zip(&hot).map(|(key, &rate)| (key, if splits { share } else { rate }));
    let rate = (scale * topic.iter().map(|partition| partition.arriving).sum::<f64>()).round() as u32;
    (rate > 0).then(|| Traffic {
        topic: topic[0].topic.to_string(),
        rate,
        value_bytes: VALUE_BYTES,
        keys: weighted(usual.chain(hot_keys)),
    })
}

fn backlog(topic: &[Partition], scale: f64) -> Option<Command> {
    let count = (scale * topic.iter().map(Partition::backlog).sum::<f64>()).round() as u32;
    let keys = weighted(keys("key", topic.len()).into_iter().zip(topic.iter().map(Partition::backlog)));
    (count > 0).then(|| Command::Burst {
        producer: PRODUCER.into(),
        topic: topic[0].topic.to_string(),
        count,
        value_bytes: VALUE_BYTES,
        keys,
    })
}

pub fn scenario(case: &Case, remedy: Remedy) -> Scenario {
    let partitions = || case.read_topics().flatten();
    let (rate, lag): (f64, f64) =
        (partitions().map(|own| own.arriving).sum(), partitions().map(Partition::backlog).sum());
    let most_scale = (MOST_RATE / rate).min(MOST_BACKLOG / lag).min(1.0);
    // A record takes a whole number of milliseconds, so the scale follows from that.
    let usual = case.usual_capacity();
    let record_ms = usual.map_or(0.0, |capacity| (1000.0 / (capacity * most_scale)).ceil().max(1.0));
    let scale = usual.map_or(most_scale, |capacity| 1000.0 / (record_ms * capacity));

    let (members, capacities) =
        (case.request(case.members.len() + remedy.added(), 1).members, case.capacities(case.members.len()));
    let consumer = |(index, member): (usize, Member)| {
        let own = capacities.as_ref().and_then(|all| all.get(index).copied()).filter(|&own| Some(own) != usual);
        let own = own.or(case.members.get(index).filter(|member| member.has_stopped()).map(|_| 0.0));
        let ms = own.map(|own| (1000.0 / (own * scale)).round().min(200_000.0).to_string());
        ConsumerSpec {
            name: member.id,
            subscription: case.has_own_topics.then_some(Subscription::Topics(member.topics)),
            config: ms.map(|ms| config(&[("app.processing.ms", &ms), ("max.poll.records", "1")])).unwrap_or_default(),
            owned: member.owned,
        }
    };
    let mut consumers: Vec<ConsumerSpec> = members.into_iter().enumerate().map(consumer).collect();
    let name = Some(case.name.clone()).filter(|name| check_label(name).is_ok()).unwrap_or_else(|| "group".into());
    let steady = |splits| case.read_topics().filter_map(|topic| traffic(topic, scale, splits)).collect();

    let added = consumers
        .split_off(case.members.len())
        .into_iter()
        .map(|consumer| Command::AddConsumer { group: name.clone(), consumer });
    let grow = |topic: &[Partition]| Command::SetPartitions {
        topic: topic[0].topic.to_string(),
        partitions: 2 * topic.len() as u32,
    };
    let strategy = |assignor: Assignor| config(&[("partition.assignment.strategy", assignor.name())]);
    let cure: Vec<Command> = match remedy {
        Remedy::Nothing => Vec::new(),
        Remedy::Assignor { assignor } => vec![Command::SetGroup { group: name.clone(), config: strategy(assignor) }],
        Remedy::Consumers { .. } => added.collect(),
        Remedy::Partitions { .. } => case.read_topics().map(grow).chain(added).collect(),
        Remedy::SplitKey => vec![Command::SetTraffic { producer: PRODUCER.into(), traffic: steady(true) }],
    };
    let bursts =
        case.read_topics().filter_map(|topic| backlog(topic, scale)).map(|burst| Timed(Time::ZERO, burst.into()));

    let prompt = config(&[("metadata.max.age.ms", "2000")]);
    let per_poll = (1000.0 / record_ms.max(2.0)).ceil().to_string();
    let mut settings = config(&[
        ("app.processing.ms", &record_ms.to_string()),
        ("max.poll.records", &per_poll),
        ("auto.offset.reset", "earliest"),
    ]);
    settings.extend(strategy(case.assignor()).into_iter().chain(prompt.clone()));
    let topics: Vec<TopicSpec> =
        case.read_topics().map(|topic| TopicSpec::new(&topic[0].topic, topic.len() as u32)).collect();
    let subscription = Some(Subscription::Topics(topics.iter().map(|topic| topic.name.clone()).collect()));
    Scenario {
        producers: vec![ProducerSpec {
            name: PRODUCER.into(),
            config: prompt,
            traffic: steady(false),
            ..ProducerSpec::default()
        }],
        commands: bursts.chain(cure.into_iter().map(|command| Timed(REMEDY_AT, command.into()))).collect(),
        groups: vec![GroupSpec { name, config: settings, subscription, consumers, ..GroupSpec::default() }],
        topics,
        imported_keys: true,
        ..Scenario::default()
    }
}
