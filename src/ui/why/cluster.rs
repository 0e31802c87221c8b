//! Why? for producers, brokers, topics and partitions.

use super::{Why, group, link, route, waiting};
use crate::analysis::Skew;
use crate::explain::reasons;
use crate::sim::Owner;
use crate::sim::broker::Replica;
use crate::sim::producer::{BlockedOn, Producer};
use crate::sim::{BrokerId, EPOCH_MS, PartitionId, RoutedBy, Time, TopicId};
use crate::ui::dom::{El, el};
use crate::ui::lab::Lab;
use crate::ui::selection::Selection;
use crate::ui::widgets::{self, facts, fold, headings, paragraph};
use crate::ui::words::{self, m, t, word};

const LISTED: usize = 12;

pub fn producer(lab: &Lab, producer: &Producer) -> Why {
    let cluster = &lab.sim().world.cluster;
    let mut holders: Vec<PartitionId> =
        cluster.live_partitions().filter(|id| producer.queues[*id].memory > 0).collect();
    let hog = holders.iter().copied().max_by_key(|&id| producer.queues[id].memory);
    let reason = match producer.blocked.as_ref().map(|blocked| blocked.on) {
        Some(BlockedOn::Memory(partition)) => m!(
            "why-blocked-memory",
            partition = cluster.list(&[partition]),
            hog = cluster.list(hog.as_slice()),
            share = words::percent(
                hog.map_or(0, |id| producer.queues[id].memory) as f64 / producer.settings.buffer_memory as f64
            ),
        ),
        Some(BlockedOn::Metadata(partition)) => m!("why-blocked-metadata", partition),
        Some(BlockedOn::Brokers(_)) => m!("why-blocked-brokers"),
        None => m!(
            "why-producer",
            linger = producer.settings.linger_ms,
            buffer = words::bytes(producer.settings.buffer_memory)
        ),
    };
    holders.truncate(LISTED);
    let holder = |id: PartitionId| {
        let queue = &producer.queues[id];
        let leader =
            queue.leader.map_or_else(|| t!("no-leader-short"), |b| format!("B{} ({})", b.0, producer.in_flight_to(b)));
        [cluster.list(&[id]), words::bytes(queue.memory), queue.queued_batches().to_string(), leader]
            .map(Into::into)
            .into()
    };
    let rows = std::iter::once(headings(&["partition", "memory", "batches", "in-flight"]))
        .chain(holders.iter().copied().map(holder));
    let count = |count: u64| words::number(count as i64);
    let counts = facts(vec![
        (m!("acknowledged"), count(producer.acked)),
        (m!("failed"), count(producer.failed)),
        (m!("pending"), count(producer.pending())),
        (m!("buffer-free"), words::bytes(producer.buffer_free())),
    ]);
    let receipts =
        producer.receipts.iter().rev().take(LISTED).map(|receipt| el("li").child(route::receipt_link(lab, receipt)));
    let reasons = el("div.stack")
        .child(paragraph(reason))
        .maybe((producer.settings.client != crate::kafka::Client::Java).then(|| paragraph(m!("java-model"))))
        .child(waiting(lab, Owner::Producer(producer.id)))
        .child(counts)
        .maybe(
            (!producer.receipts.is_empty())
                .then(|| fold(lab, "outcomes", m!("outcomes")).child(el("ul").children(receipts))),
        )
        .maybe((!holders.is_empty()).then(|| widgets::table(t!("buffer"), rows.collect())));
    Why::new(producer.name.as_str(), reasons)
}

pub fn broker(lab: &Lab, id: BrokerId) -> Why {
    let cluster = &lab.sim().world.cluster;
    let led: Vec<_> = cluster.live_partitions().filter(|&p| cluster.partitions[p].leader == Some(id)).collect();
    let follows = |p: &PartitionId| {
        !led.contains(p) && cluster.partitions[*p].replicas.iter().any(|replica| replica.broker == id)
    };
    let followed: Vec<_> = cluster.live_partitions().filter(follows).collect();
    let reason = word(&reasons::broker_state(cluster, id));
    let coordinated = lab.sim().live_groups().filter(|group| cluster.coordinator_of(&group.name) == Some(id));
    let groups: Vec<&str> = coordinated.map(|group| group.name.as_str()).collect();
    let list = |partitions: &[PartitionId]| if partitions.is_empty() { t!("none") } else { cluster.list(partitions) };
    let roles = facts(vec![
        (m!("leads"), list(&led)),
        (m!("follows"), list(&followed)),
        (m!("coordinates"), if groups.is_empty() { t!("none") } else { groups.join(", ") }),
    ]);
    Why::new(
        m!("broker", broker = id.0),
        el("div.stack").child(paragraph(reason)).child(waiting(lab, Owner::Broker(id))).child(roles),
    )
}

/// The rule behind the topic's latest record, if that was not its key's hash.
fn unhashed_rule(lab: &Lab, topic: TopicId) -> Option<El> {
    let cluster = &lab.sim().world.cluster;
    let logs = cluster.topics[topic].partitions.iter().map(|&id| &cluster.partitions[id].log);
    let latest = logs.filter_map(|log| log.get(log.end - 1)).max_by_key(|record| record.id)?;
    let RoutedBy::Spread(spread) = latest.route.by else { return None };
    Some(el("p.waiting").child(words::named("spread", spread.name())))
}

pub fn topic(lab: &Lab, id: TopicId) -> Why {
    let (sim, topic) = (lab.sim(), &lab.sim().world.cluster.topics[id]);
    let skew = Skew::observed(sim, id);
    let reason = m!("why-topic", count = topic.partitions.len(), replicas = topic.replicas);
    let balance = (skew.total > 0.0)
        .then(|| paragraph(m!("why-topic-balance", ratio = words::ratio(skew.ratio()), empty = skew.empty)));
    Why::new(
        topic.name.as_str(),
        el("div.stack")
            .child(paragraph(reason))
            .maybe(balance)
            .maybe(unhashed_rule(lab, id))
            .child(waiting(lab, Owner::Topic(id))),
    )
}

pub fn partition(lab: &Lab, id: PartitionId) -> Why {
    let (sim, world) = (lab.sim(), &lab.sim().world);
    let (partition, settings) = (&world.cluster.partitions[id], &world.cluster.topic_of(id).settings);
    let log = &partition.log;
    let key_of = |record: &crate::sim::Record| words::key(world.texts.key(record.key).map(|key| key.text.as_str()));
    let trouble = match partition.leader {
        None if world.cluster.awaits_unclean_election(id) => Some(m!("why-leaderless-unclean")),
        None => Some(m!("why-leaderless")),
        Some(_) if !partition.has_quorum(settings) => {
            Some(m!("why-under-minimum", count = partition.in_sync().count(), minimum = settings.min_in_sync))
        }
        Some(_) => (log.end - partition.high_watermark > 0
            && partition.in_sync().any(|r| sim.now() - r.caught_up > Time::ms(100) && r.end < log.end))
        .then(|| m!("why-watermark", count = log.end - partition.high_watermark)),
    };
    let lost = (partition.lost > 0).then(|| {
        let records: Vec<_> =
            partition.lost_records.iter().rev().take(5).map(|(offset, r)| format!("{}@{offset}", key_of(r))).collect();
        el("p.bad").child(m!("why-lost", count = partition.lost, records = records.join(", ")))
    });
    let owners = sim.live_groups().map(|group| group::ownership(lab, group, id));
    let reasons = el("div.stack")
        .maybe(trouble.map(|trouble| el("p.waiting").child(trouble)))
        .maybe(lost)
        .maybe(unhashed_rule(lab, partition.topic).filter(|_| log.end == 0))
        .children(owners)
        .maybe(sim.live_groups().next().is_none().then(|| paragraph(m!("why-no-groups"))));
    let brokers = |wanted: fn(&&Replica) -> bool| {
        let replicas = partition.replicas.iter().filter(wanted);
        let names: Vec<String> = replicas.map(|replica| format!("B{}", replica.broker.0)).collect();
        if names.is_empty() { t!("none") } else { names.join(" ") }
    };
    let details = facts(vec![
        (
            m!("leader"),
            partition
                .leader
                .map_or_else(|| t!("none"), |b| t!("leader-epoch", broker = b.0, epoch = partition.leader_epoch)),
        ),
        (m!("replicas"), brokers(|_| true)),
        (m!("isr"), brokers(|replica| replica.in_sync)),
        (m!("elr"), brokers(|replica| replica.eligible)),
        (m!("log-start"), log.start.to_string()),
        (m!("high-watermark"), partition.high_watermark.to_string()),
        (m!("log-end"), log.end.to_string()),
    ]);
    let row = |offset: i64| {
        let record = log.get(offset)?;
        // On the run's own clock, unless it is nowhere near.
        let since = record.timestamp - EPOCH_MS;
        let time = match since.abs() {
            0..86_400_000 => format!("{}{}", if since < 0 { "−" } else { "" }, words::clock(Time::ms(since.abs()))),
            _ => record.timestamp.to_string(),
        };
        Some(vec![
            link(offset.to_string(), Selection::Record(id, offset)).into(),
            key_of(record).into(),
            el("span").child(time).child(" ").child(el("small").child(record.clock.name())).into(),
        ])
    };
    let rows: Vec<_> = std::iter::once(headings(&["offset", "key", "timestamp"]))
        .chain(log.detailed().rev().take(LISTED).filter_map(row))
        .collect();
    let newest = (rows.len() > 1).then(|| widgets::table(t!("newest-records"), rows));
    Why::new(world.cluster.list(&[id]), reasons).with(el("div.stack").maybe(newest).child(details))
}
