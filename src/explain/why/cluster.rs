//! Why? for producers, brokers, topics and partitions.

use super::{Block, Explanation, group, list_or_none, route};
use crate::analysis::Skew;
use crate::explain::marks::Tone;
use crate::explain::table::{Cell, Table};
use crate::explain::{Subject, reasons};
use crate::kafka::{Client, Worded};
use crate::sim::broker::Replica;
use crate::sim::producer::{BlockedOn, Producer};
use crate::sim::{BrokerId, Owner, PartitionId, RoutedBy, Sim, Time, TopicId};
use crate::words::{self, Text, tr};

const LISTED: usize = 12;

pub fn producer(sim: &Sim, producer: &Producer) -> Explanation {
    let (cluster, settings) = (&sim.world.cluster, &producer.settings);
    let holders: Vec<PartitionId> = cluster.live_partitions().filter(|&id| producer.queues[id].memory > 0).collect();
    let (tone, reason) = match producer.blocked.as_ref().map(|blocked| blocked.on) {
        Some(BlockedOn::Memory(partition)) => {
            let hog = holders.iter().copied().max_by_key(|&id| producer.queues[id].memory);
            let share =
                words::percent(hog.map_or(0, |id| producer.queues[id].memory) as f64 / settings.buffer_memory as f64);
            (
                Tone::Bad,
                tr!(
                    "why-blocked-memory",
                    partition = cluster.list(&[partition]),
                    hog = cluster.list(hog.as_slice()),
                    share
                ),
            )
        }
        Some(BlockedOn::Metadata(partition)) => (Tone::Bad, tr!("why-blocked-metadata", partition)),
        Some(BlockedOn::Brokers(_)) => (Tone::Bad, tr!("why-blocked-brokers")),
        None => (
            Tone::Plain,
            tr!("why-producer", linger = settings.linger_ms, buffer = words::bytes(settings.buffer_memory)),
        ),
    };
    let holder = |&id: &PartitionId| {
        let queue = &producer.queues[id];
        let in_flight = queue.leader.map_or(0, |leader| producer.in_flight_to(leader));
        [cluster.list(&[id]), words::bytes(queue.memory), queue.waiting().len().to_string(), in_flight.to_string()]
            .map(Cell::plain)
            .into()
    };
    let buffer = holders.iter().take(LISTED).map(holder).collect();
    let receipts = producer
        .receipts
        .iter()
        .rev()
        .map(|receipt| vec![Cell::linked(route::outcome(sim, receipt), route::subject_of(receipt))]);
    let count = |count: u64| words::number(count as i64);
    Explanation::new(producer.name.as_str().into())
        .say(tone, reason)
        .say(Tone::Muted, (settings.client != Client::Java).then(|| tr!("java-model")))
        .waiting(sim, Owner::Producer(producer.id))
        .facts(vec![
            (tr!("acknowledged"), count(producer.acked)),
            (tr!("failed"), count(producer.failed)),
            (tr!("pending"), count(producer.pending())),
            (tr!("buffer-free"), words::bytes(producer.buffer_free())),
        ])
        .table(Table::new(tr!("head-outcomes"), &["outcomes"], receipts.collect(), producer.receipts.len()))
        .table(Table::new(tr!("buffer"), &["partition", "memory", "batches", "in-flight"], buffer, holders.len()))
}

pub fn broker(sim: &Sim, id: BrokerId) -> Explanation {
    let cluster = &sim.world.cluster;
    let held = cluster
        .live_partitions()
        .filter(|&p| cluster.partitions[p].replicas.iter().any(|replica| replica.broker == id));
    let (led, followed): (Vec<_>, Vec<_>) = held.partition(|&p| cluster.partitions[p].leader == Some(id));
    let list =
        |partitions: &[PartitionId]| if partitions.is_empty() { tr!("none").plain() } else { cluster.list(partitions) };
    let coordinated = sim.live_groups().filter(|group| cluster.coordinator_of(&group.name) == Some(id));
    Explanation::new(tr!("broker", broker = id.0))
        .say(Tone::Plain, reasons::broker_state(cluster, id).text())
        .waiting(sim, Owner::Broker(id))
        .facts(vec![
            (tr!("leads"), list(&led)),
            (tr!("follows"), list(&followed)),
            (tr!("coordinates"), list_or_none(coordinated.map(|group| group.name.clone()).collect())),
        ])
}

/// The rule behind the topic's latest record, if that was not its key's hash.
fn unhashed_rule(sim: &Sim, topic: TopicId) -> Option<Text> {
    let cluster = &sim.world.cluster;
    let logs = cluster.topics[topic].partitions.iter().map(|&id| &cluster.partitions[id].log);
    let latest = logs.filter_map(|log| log.get(log.end - 1)).max_by_key(|record| record.id)?;
    let RoutedBy::Spread(spread) = latest.route.by else { return None };
    Some(words::named("spread", spread.name()))
}

pub fn topic(sim: &Sim, id: TopicId) -> Explanation {
    let (topic, skew) = (&sim.world.cluster.topics[id], Skew::observed(sim, id));
    let balance =
        (skew.total > 0.0).then(|| tr!("why-topic-balance", ratio = words::ratio(skew.ratio()), count = skew.empty));
    Explanation::new(topic.name.as_str().into())
        .say(Tone::Plain, tr!("why-topic", count = topic.partitions.len(), replicas = topic.replicas))
        .say(Tone::Plain, balance)
        .say(Tone::Warn, unhashed_rule(sim, id))
        .waiting(sim, Owner::Topic(id))
}

fn trouble(sim: &Sim, id: PartitionId) -> Option<Text> {
    let cluster = &sim.world.cluster;
    let (partition, settings) = (&cluster.partitions[id], &cluster.topic_of(id).settings);
    let is_slow = |replica: &Replica| sim.now() - replica.caught_up > Time::ms(100) && replica.end < partition.log.end;
    let waiting = partition.log.end - partition.high_watermark;
    match partition.leader {
        None if cluster.awaits_unclean_election(id) => Some(tr!("why-leaderless-unclean")),
        None => Some(tr!("why-leaderless")),
        Some(leader) if !cluster.is_readable(id) => Some(tr!("why-leader-down", broker = leader.0)),
        Some(_) if !partition.has_quorum(settings) => {
            Some(tr!("why-under-minimum", count = partition.in_sync().count(), minimum = settings.min_in_sync))
        }
        Some(_) => (waiting > 0 && partition.in_sync().any(is_slow)).then(|| tr!("why-watermark", count = waiting)),
    }
}

pub fn partition(sim: &Sim, id: PartitionId) -> Explanation {
    let (world, partition) = (&sim.world, &sim.world.cluster.partitions[id]);
    let (log, key_of) = (&partition.log, |key| words::quoted(world.texts.spelling(key)));
    let lost = (partition.lost > 0).then(|| {
        let last = partition.lost_records.iter().rev().take(5);
        let records: Vec<_> = last.map(|(offset, record)| format!("{}@{offset}", key_of(record.key))).collect();
        tr!("why-lost", count = partition.lost, records = records.join(", "))
    });
    let brokers = |wanted: fn(&&Replica) -> bool| {
        list_or_none(partition.replicas.iter().filter(wanted).map(|replica| replica.broker.0.to_string()).collect())
    };
    let leader = partition.leader.map(|broker| tr!("leader-epoch", broker = broker.0, epoch = partition.leader_epoch));
    let row = |offset: i64| {
        let record = log.get(offset)?;
        let time = format!("{} {}", route::timestamp(record.timestamp), record.clock);
        Some(vec![
            Cell::linked(offset.to_string(), Subject::Record(id, offset)),
            Cell::plain(key_of(record.key)),
            Cell::plain(time),
        ])
    };
    let newest: Vec<_> = log.detailed().rev().take(LISTED).filter_map(row).collect();
    let count = newest.len();
    let owners: Vec<Block> = sim.live_groups().flat_map(|group| group::ownership(sim, group, id)).collect();
    Explanation::new(world.cluster.list(&[id]).into())
        .say(Tone::Warn, trouble(sim, id))
        .say(Tone::Bad, lost)
        .say(Tone::Warn, unhashed_rule(sim, partition.topic).filter(|_| log.end == 0))
        .say(Tone::Plain, owners.is_empty().then(|| tr!("why-no-groups")))
        .with(owners)
        .table(Table::new(tr!("newest-records"), &["offset", "newest", "timestamp"], newest, count))
        .facts(vec![
            (tr!("leader"), leader.unwrap_or_else(|| tr!("none")).plain()),
            (tr!("replicas"), brokers(|_| true)),
            (tr!("isr"), brokers(|replica| replica.in_sync)),
            (tr!("elr"), brokers(|replica| replica.eligible)),
            (tr!("log-start"), log.start.to_string()),
            (tr!("high-watermark"), partition.high_watermark.to_string()),
            (tr!("log-end"), log.end.to_string()),
        ])
}
