//! Why? for producers, brokers, topics and partitions.

use super::{Block, Explanation, group, list_or_none, route};
use crate::analysis::Skew;
use crate::explain::marks::Tone;
use crate::explain::table::{Cell, Table};
use crate::explain::times;
use crate::explain::{Subject, reasons};
use crate::kafka::{Client, Worded};
use crate::sim::broker::Replica;
use crate::sim::producer::Producer;
use crate::sim::{BrokerId, Owner, PartitionId, RoutedBy, Sim, TopicId};
use crate::words::{self, Text, tr};

const RECORDS_LISTED: usize = 100;

pub fn producer(sim: &Sim, producer: &Producer) -> Explanation {
    let (cluster, settings) = (&sim.world.cluster, &producer.settings);
    let holders: Vec<PartitionId> = cluster.live_partitions().filter(|&id| producer.queues[id].memory > 0).collect();
    let (tone, reason) = match reasons::blockage(producer, cluster) {
        Some(blockage) => (Tone::Bad, blockage.text()),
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
    let buffer = holders.iter().map(holder).collect();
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

pub fn partition(sim: &Sim, id: PartitionId) -> Explanation {
    let (world, partition) = (&sim.world, &sim.world.cluster.partitions[id]);
    let (log, key_of) = (&partition.log, |key| words::quoted(world.texts.spelling(key)));
    let lost = (partition.lost > 0).then(|| {
        let last = partition.lost_records.iter().rev().take(5);
        let records: Vec<_> = last.map(|(offset, record)| format!("{}@{offset}", key_of(record.key))).collect();
        tr!("why-lost", count = partition.lost, records = records.join(", "))
    });
    let brokers = |wanted: fn(&&Replica) -> bool| {
        list_or_none(
            partition
                .replicas
                .iter()
                .filter(wanted)
                .map(|replica| tr!("broker", broker = replica.broker.0).plain())
                .collect(),
        )
    };
    let leader = partition.leader.map(|broker| tr!("leader-epoch", broker = broker.0, epoch = partition.leader_epoch));
    let row = |offset: i64| {
        let record = log.get(offset)?;
        let time = format!("{} {}", times::timestamp(record.timestamp), record.clock);
        Some(vec![
            Cell::linked(offset.to_string(), Subject::Record(id, offset)),
            Cell::plain(key_of(record.key)),
            Cell::plain(time),
        ])
    };
    let newest: Vec<_> = log.detailed().rev().take(RECORDS_LISTED).filter_map(row).collect();
    let count = (log.end - log.start) as usize;
    let owners: Vec<Block> = sim.live_groups().flat_map(|group| group::ownership(sim, group, id)).collect();
    Explanation::new(world.cluster.list(&[id]).into())
        .say(Tone::Warn, reasons::partition_trouble(id, world).map(|trouble| trouble.text()))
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
