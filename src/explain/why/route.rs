//! Why a record goes, or went, where it does.

use super::{Block, Explanation, remark};
use crate::explain::draft::Draft;
use crate::explain::marks::Tone;
use crate::explain::{Subject, reasons, times, working};
use crate::kafka::partitioner::Spread;
use crate::kafka::{Sign, Worded};
use crate::sim::producer::{Preview, Producer, Receipt};
use crate::sim::{Key, PartitionId, Record, Route, RoutedBy, Sim, TopicId};
use crate::words::{self, Text, tr};

const BYTES_SHOWN: usize = 24;

/// Bytes, hash, sign rule and modulo, or the rule that took their place.
fn steps(key: Option<&Key>, route: Route, partition: u32) -> Vec<Block> {
    let mut steps = vec![(tr!("key"), words::quoted(key.map(|key| key.text.as_str())))];
    let hashed = key.filter(|_| matches!(route.by, RoutedBy::Hash | RoutedBy::Pooled));
    if let Some((key, hash)) = hashed.and_then(|key| Some((key, route.client.hash(&key.bytes)?))) {
        let mut bytes: Vec<String> = key.bytes.iter().take(BYTES_SHOWN).map(|byte| format!("{byte:02x}")).collect();
        bytes.extend((key.bytes.len() > BYTES_SHOWN).then(|| "…".into()));
        let shown = if bytes.is_empty() { tr!("no-bytes").plain() } else { bytes.join(" ") };
        let (signed, number) = (hash.hash, hash.number);
        let positive = match hash.sign {
            Sign::Mask => format!("& 0x7fffffff = {number}"),
            Sign::Abs => format!("|{signed}| = {number}"),
            Sign::Unsigned => number.to_string(),
        };
        steps.push((tr!("step-bytes", count = key.bytes.len(), serializer = key.serializer.to_string()), shown));
        steps.push((tr!("step-hash", function = hash.function.name()), signed.to_string()));
        steps.push((words::named("step", hash.sign.name()), positive));
        if route.by == RoutedBy::Hash {
            steps.push((
                tr!("step-modulo", count = route.partitions),
                format!("{number} mod {} = {partition}", route.partitions),
            ));
        }
    }
    let rule = match route.by {
        RoutedBy::Hash => tr!("route-hash"),
        RoutedBy::Explicit => tr!("route-explicit"),
        RoutedBy::Listed => tr!("route-listed"),
        RoutedBy::Split => tr!("route-split"),
        RoutedBy::Pooled => tr!("route-pooled"),
        RoutedBy::Spread(spread) => words::named("spread", spread.name()),
    };
    let unhashed =
        key.filter(|_| matches!(route.by, RoutedBy::Spread(_))).map(|key| match route.client.hash(&key.bytes) {
            Some(_) => tr!("route-key-ignored"),
            None if route.client.ignores_keys() => tr!("route-no-balancer"),
            None => tr!("route-empty-as-null"),
        });
    let written_null = key.filter(|key| key.source().is_none()).map(|_| tr!("route-json-null"));
    let remarks = [written_null, unhashed, Some(rule)].into_iter().filter_map(|text| remark(Tone::Plain, text));
    [Block::Steps(steps, tr!("result-partition", partition))].into_iter().chain(remarks).collect()
}

pub fn next(sim: &Sim, draft: &Draft, producer: &Producer) -> Explanation {
    let explanation = Explanation::new(tr!("next-record"));
    let preview = match working::preview(draft, producer, sim) {
        Ok(preview) => preview,
        Err(why) => return explanation.say(Tone::Bad, why),
    };
    let Preview { topic, ref key, route, partition, sticky_bytes, .. } = preview;
    let (partitions, known) = (&sim.world.cluster.topics[topic].partitions, usize::from(route.partitions));
    let aside = if known < partitions.len() {
        Some(tr!("route-stale", known, count = partitions.len()))
    } else if route.by == RoutedBy::Spread(Spread::StickyBytes) {
        Some(tr!("route-sticky-bytes", bytes = sticky_bytes, size = producer.settings.batch_size))
    } else {
        key.as_ref().filter(|key| key.text.is_empty() && route.by == RoutedBy::Hash).map(|_| tr!("route-empty-key"))
    };
    let target = partitions.get(partition as usize).copied();
    let readers =
        target.into_iter().flat_map(|id| sim.live_groups().flat_map(move |group| super::group::holders(group, id)));
    let last = producer.receipts.iter().rfind(|receipt| receipt.record.typed.is_some());
    explanation
        .say(Tone::Bad, working::obstacle(&preview, producer))
        .with(steps(key.as_ref(), route, partition))
        .say(Tone::Warn, aside)
        .with(readers.map(|(subject, who)| Block::Link(subject, who, Text::default())))
        .with(last.map(|receipt| {
            Block::Link(subject_of(receipt), tr!("last-send", outcome = outcome(sim, receipt)), Text::default())
        }))
}

pub fn subject_of(receipt: &Receipt) -> Subject {
    Subject::Receipt(receipt.record.producer, receipt.record.id)
}

/// `"alice" → orders-3@0`, or the exception's class.
pub fn outcome(sim: &Sim, receipt: &Receipt) -> String {
    let key = words::quoted(sim.world.texts.spelling(receipt.record.key));
    match receipt.result {
        Ok(offset) => format!(
            "{key} → {}-{}@{offset}",
            sim.world.cluster.topics[receipt.topic].name,
            receipt.partition.unwrap_or(0)
        ),
        Err(error) => format!("{key} → {}", error.exception()),
    }
}

/// `RecordMetadata`, which holds -1 for whatever is unknown.
fn metadata(
    sim: &Sim,
    record: &Record,
    topic: TopicId,
    partition: Option<u32>,
    offset: Option<i64>,
) -> Vec<(Text, String)> {
    let known = |value: String| if offset.is_some() { value } else { "-1".into() };
    let key_size = sim.world.texts.key(record.key).map_or(-1, |key| key.bytes.len() as i64);
    let (ms, on_clock) = (record.timestamp.to_string(), times::timestamp(record.timestamp));
    vec![
        (tr!("topic"), sim.world.cluster.topics[topic].name.clone()),
        (tr!("partition"), partition.map_or(-1, i64::from).to_string()),
        (tr!("offset"), offset.unwrap_or(-1).to_string()),
        (record.clock.name().into(), known(if ms == on_clock { ms } else { format!("{ms} ({on_clock})") })),
        (tr!("key-size"), known(key_size.to_string())),
        (tr!("value-size"), known(record.value_size.to_string())),
    ]
}

pub fn receipt(sim: &Sim, producer: &Producer, id: u64) -> Explanation {
    let explanation = Explanation::new("RecordMetadata".into());
    let Some(receipt) = producer.receipts.iter().find(|receipt| receipt.record.id == id) else {
        return explanation.say(Tone::Muted, tr!("record-gone"));
    };
    let record = &receipt.record;
    let (tone, outcome) = match receipt.result {
        Ok(-1) => (Tone::Plain, tr!("outcome-unconfirmed")),
        Ok(_) => (
            Tone::Plain,
            tr!("outcome-acknowledged", ms = (receipt.at - record.sent).as_ms(), acks = record.acks.name()),
        ),
        Err(error) => (Tone::Bad, error.text()),
    };
    let route = receipt
        .partition
        .into_iter()
        .flat_map(|partition| steps(sim.world.texts.key(record.key), record.route, partition));
    explanation.say(tone, outcome).with(route).facts(metadata(
        sim,
        record,
        receipt.topic,
        receipt.partition,
        receipt.result.ok(),
    ))
}

pub fn stored(sim: &Sim, id: PartitionId, offset: i64) -> Explanation {
    let (world, partition) = (&sim.world, &sim.world.cluster.partitions[id]);
    let explanation = Explanation::new(format!("{}@{offset}", world.cluster.list(&[id])).into());
    let Some(record) = partition.log.get(offset) else { return explanation.say(Tone::Muted, tr!("record-gone")) };
    let value = world.texts.value(record.typed).map(|value| format!("\"{}\"", words::visible(value, 200)));
    let mut rows = vec![
        (tr!("value"), value.unwrap_or_else(|| tr!("generated-value").plain())),
        (tr!("producer"), sim.producers[record.producer].name.clone()),
    ];
    rows.extend(metadata(sim, record, partition.topic, Some(partition.number), Some(offset)));
    let fates = sim
        .live_groups()
        .filter_map(|group| remark(Tone::Plain, reasons::fate(group, id, offset, world).map(|fate| fate.text())));
    let watermark = partition.high_watermark;
    explanation
        .with(steps(world.texts.key(record.key), record.route, partition.number))
        .say(Tone::Warn, (offset >= watermark).then(|| tr!("record-uncommitted", watermark)))
        .with(fates)
        .facts(rows)
}
