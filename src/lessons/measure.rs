//! Measures, such as `idle billing`. `docs/lessons.md` lists them.

use crate::analysis::{Skew, weights_on};
use crate::kafka::json;
use crate::kafka::{Client, choices};
use crate::sim::group::Group;
use crate::sim::producer::Producer;
use crate::sim::{Acks, Fault, Record, RoutedBy, Settings, Sim, TopicId};

#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub enum Value {
    Number(f64),
    Text(String),
}

/// A measure is judged as it is shown.
fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

impl std::fmt::Display for Value {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Number(number) => write!(formatter, "{}", rounded(*number)),
            Self::Text(text) => formatter.write_str(text),
        }
    }
}

/// Producers are compared on this many keys.
const SAMPLE_KEYS: u32 = 100;

choices! {
    Measure {
        Seconds, Topics, Partitions, Records, Keyed, Sizes, Size, Smallest, ToFill, Used, Busiest, Landed, Steady,
        Displaced, Falls, Rising, Writers, Keys, Share, Skew, Empty, EmptyList, SplitKeys, Targets, PartitionOf,
        MovedKeys, Disagree, Sent, Acked, Failed, Blocked, WeakAcks, Faults, HealthyRate, Leader, Failovers, Lost, Setting,
        Groups, Covering, Consumers, Working, Idle, Unread, Lag, Processed, Twice, Skipped, Reordered,
        Rebalances, Moved, Paused, SecondsUnread, Evictions, Archived, Returns, Owns, Assignment, Subscription,
    }
}

impl Measure {
    pub fn needs_argument(self) -> bool {
        use Measure::*;
        let of_key = matches!(self, Landed | Steady | Share | Targets | PartitionOf);
        let of_number = matches!(self, Size | ToFill | Writers | MovedKeys | HealthyRate | Leader);
        of_key || of_number || matches!(self, Setting | Owns | Assignment | Subscription)
    }

    /// It is a number, and says something by itself.
    pub fn is_simple(self) -> bool {
        !self.needs_argument() && !matches!(self, Self::Sizes | Self::EmptyList)
    }

    /// Short of deleting what it counts.
    pub(super) fn only_grows(self) -> bool {
        use Measure::*;
        let of_topic = matches!(self, Partitions | Records | Keyed | Size | ToFill | Used | Displaced | Lost);
        let of_groups = matches!(self, Twice | Skipped | Reordered | Rebalances | Evictions | Archived);
        of_topic || of_groups || matches!(self, Seconds | Sent | Acked | Failed)
    }
}

pub(super) fn literal(text: &str) -> Option<Value> {
    let quoted = text.strip_prefix('\'').and_then(|text| text.strip_suffix('\''));
    quoted.map(|text| Value::Text(text.into())).or_else(|| json::from_str(text).ok().map(Value::Number))
}

pub(super) fn of(sim: &Sim, text: &str) -> Option<Value> {
    let mut words = text.split(' ');
    let (measure, arguments): (Measure, Vec<&str>) = (words.next()?.parse().ok()?, words.collect());
    let (world, cluster, total) = (&sim.world, &sim.world.cluster, &sim.world.meter.total);
    let first = arguments.first().copied();
    let number = || first?.parse::<usize>().ok();
    let (topic_id, topic) = cluster.live_topics().next()?;
    let partitions = || topic.partitions.iter().map(|&id| &cluster.partitions[id]);
    let records = || partitions().flat_map(|p| p.log.records(p.log.detailed()).map(|record| (p.number, record)));
    let list = |numbers: Vec<i64>| Some(Value::Text(numbers.iter().map(i64::to_string).collect::<Vec<_>>().join(", ")));
    let consumer = || sim.consumer_named(first?).ok().map(|(group, id)| &sim.groups[group].consumers[id]);
    let count = |count: usize| count as f64;
    Some(Value::Number(match measure {
        Measure::Seconds => rounded(sim.now().as_ms() / 1000.0),
        Measure::Topics => count(cluster.live_topics().count()),
        Measure::Partitions => count(topic.partitions.len()),
        Measure::Records => partitions().map(|p| p.log.end).sum::<i64>() as f64,
        Measure::Sizes => return list(partitions().map(|p| p.log.end).collect()),
        Measure::Size => partitions().nth(number()?)?.log.end as f64,
        Measure::Smallest => partitions().map(|p| p.log.end).min()? as f64,
        Measure::ToFill => partitions().map(|p| Some(count(number()?).max(p.log.end as f64))).sum::<Option<f64>>()?,
        Measure::Steady => {
            let of_key = records().filter(|(_, record)| world.texts.text(record.key).as_deref() == first);
            let of_key = newest_first(of_key.collect());
            let is_kept = |(number, record): &&(u32, &Record)| {
                *number == of_key[0].0 && !matches!(record.route.by, RoutedBy::Spread(_) | RoutedBy::Split)
            };
            count(of_key.iter().take_while(is_kept).count())
        }
        Measure::Rising => {
            let all = newest_first(records().collect());
            count(all.chunk_by(|newer, older| newer.1.timestamp >= older.1.timestamp).next().map_or(0, <[_]>::len))
        }
        Measure::Writers => {
            let (all, last) = (newest_first(records().collect()), number()?);
            let wrote = |producer: &&Producer| all.iter().take(last).any(|(_, record)| record.producer == producer.id);
            count(sim.producers.iter().filter(wrote).count())
        }
        Measure::Keys => count(weights_on(sim, topic_id).count()),
        Measure::Disagree => {
            let differs = |key: &u32| {
                let of = |producer| targets_of(sim, topic_id, producer, Some(&key.to_string()));
                let all: Vec<_> = sim.live_producers().map(of).collect();
                all.len() < 2 || all.iter().any(|own| *own != all[0] || own.as_ref().is_none_or(|own| own.len() > 1))
            };
            count((0..SAMPLE_KEYS).filter(differs).count())
        }
        Measure::WeakAcks => count(sim.live_producers().filter(|producer| producer.settings.acks != Acks::All).count()),
        Measure::Used => count(partitions().filter(|p| p.log.end > 0).count()),
        Measure::Busiest => partitions().max_by_key(|p| p.log.end)?.number.into(),
        Measure::Falls => {
            let falls = |(a, b): &((u32, &Record), (u32, &Record))| a.0 == b.0 && b.1.timestamp < a.1.timestamp;
            let older = number().map_or(0, |last| records().count().saturating_sub(last));
            count(records().zip(records().skip(1)).skip(older).filter(falls).count())
        }
        Measure::Keyed => count(records().filter(|(_, record)| world.texts.key(record.key).is_some()).count()),
        Measure::Share => {
            let rate = |wanted: &dyn Fn(Option<String>) -> bool| -> f64 {
                weights_on(sim, topic_id)
                    .filter(|&(_, key, _)| wanted(world.texts.text(key)))
                    .map(|(.., rate)| rate)
                    .sum()
            };
            (100.0 * rate(&|key| key.as_deref() == first) / rate(&|_| true)).round()
        }
        Measure::Lost => partitions().map(|p| p.lost).sum::<i64>() as f64,
        Measure::Leader => partitions().nth(number()?)?.leader.map_or(-1.0, |broker| broker.0.into()),
        Measure::Failovers => {
            count(partitions().filter(|p| p.leader.is_some_and(|leader| leader != p.replicas[0].broker)).count())
        }
        Measure::Skew => rounded(Skew::expected(sim, topic_id).ratio()),
        Measure::Empty => Skew::expected(sim, topic_id).empty.into(),
        Measure::EmptyList => {
            return list(
                Skew::expected(sim, topic_id)
                    .lanes
                    .iter()
                    .filter(|l| l.keys == 0)
                    .map(|l| l.partition.into())
                    .collect(),
            );
        }
        Measure::SplitKeys => count(
            weights_on(sim, topic_id)
                .filter(|&(producer, key, _)| {
                    let decision = producer.routing().decide(world.texts.key(key).map(|key| &key.bytes[..]));
                    decision.targets(&producer.categories.table, topic.partitions.len() as u32).len() > 1
                })
                .count(),
        ),
        Measure::Targets => count(targets(sim, topic_id, &arguments)?.len()),
        Measure::PartitionOf => targets(sim, topic_id, &arguments)?[0].into(),
        Measure::Landed => {
            let of_key = records().filter(|(_, record)| world.texts.text(record.key).as_deref() == first);
            let mut numbers: Vec<i64> = of_key.map(|(number, _)| number.into()).collect();
            numbers.dedup();
            return list(numbers);
        }
        Measure::Displaced => count(
            records()
                .filter(|&(number, record)| {
                    let hashed = world
                        .texts
                        .key(record.key)
                        .and_then(|k| record.route.client.partition(&k.bytes, record.route.partitions.into()));
                    hashed.is_some_and(|hashed| hashed != number)
                })
                .count(),
        ),
        Measure::MovedKeys => {
            let keys = || weights_on(sim, topic_id).filter_map(|(_, key, _)| world.texts.key(key));
            let (from, to) = (number()? as u32, topic.partitions.len() as u32);
            let moved =
                keys().filter(|key| Client::Java.partition(&key.bytes, from) != Client::Java.partition(&key.bytes, to));
            (100.0 * count(moved.count()) / count(keys().count().max(1))).round()
        }
        Measure::Sent => total.sent as f64,
        Measure::Acked => total.acked() as f64,
        Measure::Failed => total.failed as f64,
        Measure::Blocked => count(sim.live_producers().filter(|producer| producer.blocked.is_some()).count()),
        Measure::Faults => count(cluster.brokers.iter().filter(|broker| broker.fault != Fault::None).count()),
        Measure::HealthyRate => {
            let healthy = || (0..cluster.brokers.len()).filter(|&broker| cluster.brokers[broker].fault == Fault::None);
            let seconds = world.meter.seconds.iter().rev().take(number()?);
            let acked: u64 =
                seconds.flat_map(|second| healthy().map(|broker| second.counts.acked_by_broker[broker])).sum();
            (acked as f64 / count(number()?.max(1))).round()
        }
        Measure::Setting => {
            let (owner, name) = (first?, *arguments.get(1)?);
            let of_producer = sim.producer_named(owner).ok().map(|id| sim.producers[id].settings.get(name));
            let of_topic = cluster.topic_named(owner).ok().map(|id| cluster.topics[id].settings.get(name));
            let text = of_producer.or(of_topic).or_else(|| Some(consumer()?.settings.get(name)))?;
            return literal(&text).or(Some(Value::Text(text)));
        }
        Measure::Groups => count(sim.live_groups().count()),
        Measure::Covering => {
            let covers = |group: &&Group| topic.partitions.iter().all(|&id| group.progress.cursors[id].owner.is_some());
            count(sim.live_groups().filter(covers).count())
        }
        Measure::Owns => count(consumer()?.claims().len()),
        Measure::Assignment => return Some(Value::Text(cluster.list(&consumer()?.partitions()))),
        Measure::Subscription => {
            return Some(Value::Text(serde_json::to_string(&consumer()?.subscription).ok()?.replace('"', "")));
        }
        _ => {
            let groups = sim.live_groups().filter(|group| first.is_none_or(|name| group.answers_to(name)));
            groups.map(|group| of_group(sim, group, measure)).reduce(|sum, value| sum + value)?
        }
    }))
}

/// Records with their partitions. Those that were stored in the same instant keep their order in the log.
fn newest_first(mut records: Vec<(u32, &Record)>) -> Vec<(u32, &Record)> {
    records.sort_by_cached_key(|(_, record)| record.appended.0);
    records.reverse();
    records
}

/// The partitions that a key's records go to, from the named producer or else the first.
fn targets(sim: &Sim, topic: TopicId, arguments: &[&str]) -> Option<Vec<u32>> {
    let producer = sim.live_producers().find(|producer| arguments.get(1).is_none_or(|&name| producer.name == name))?;
    targets_of(sim, topic, producer, arguments.first().copied())
}

fn targets_of(sim: &Sim, topic: TopicId, producer: &Producer, key: Option<&str>) -> Option<Vec<u32>> {
    let key = key.map(|key| producer.settings.serializer.bytes(key)).transpose().ok()?;
    let decision = producer.routing().decide(key.as_deref());
    Some(decision.targets(&producer.categories.table, producer.known_partitions(topic, &sim.world)))
}

fn of_group(sim: &Sim, group: &Group, measure: Measure) -> f64 {
    let (tally, consumers) = (&group.progress.tally, || group.live_consumers().map(|(_, consumer)| consumer));
    match measure {
        Measure::Consumers => consumers().count() as f64,
        Measure::Working => consumers().filter(|consumer| consumer.processed > 0).count() as f64,
        Measure::Idle => consumers().filter(|consumer| consumer.claims().is_empty()).count() as f64,
        Measure::Unread => group.total_unread(&sim.world) as f64,
        Measure::Lag => group.total_lag(&sim.world) as f64,
        Measure::Processed => tally.processed as f64,
        Measure::Twice => tally.twice as f64,
        Measure::Skipped => tally.skipped as f64,
        Measure::Reordered => tally.reordered as f64,
        Measure::Rebalances => tally.rebalances.into(),
        Measure::Moved => tally.moved.into(),
        Measure::Paused => tally.paused.into(),
        Measure::SecondsUnread => rounded(group.progress.seconds_unread(sim.now())),
        Measure::Returns => tally.returns.into(),
        Measure::Evictions => tally.evictions.into(),
        _ => tally.archived as f64,
    }
}
