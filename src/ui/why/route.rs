//! Why a record goes, or went, where it does.

use super::{Why, link};
use crate::explain::reasons;
use crate::kafka::Sign;
use crate::kafka::partitioner::Spread;
use crate::sim::producer::{Producer, Receipt};
use crate::sim::{Key, PartitionId, Record, Route, RoutedBy, TopicId};
use crate::ui::compose::Destination;
use crate::ui::dom::{El, el};
use crate::ui::lab::Lab;
use crate::ui::selection::Selection;
use crate::ui::widgets::{facts, hint, paragraph};
use crate::ui::words::{self, Message, m, t, word};

const BYTES_SHOWN: usize = 24;

fn step(name: Message, value: String) -> El {
    el("li").child(el("span").child(name)).child(el("code").child(value))
}

/// Bytes, hash, sign rule and modulo, or the rule that took their place.
fn steps(key: Option<&Key>, route: Route, partition: u32) -> El {
    let mut steps = vec![step(m!("key"), words::key(key.map(|key| key.text.as_str())))];
    let hashed = key.filter(|_| matches!(route.by, RoutedBy::Hash | RoutedBy::Pooled));
    if let Some((key, hash)) = hashed.and_then(|key| Some((key, route.client.hash(&key.bytes)?))) {
        let mut bytes: Vec<String> = key.bytes.iter().take(BYTES_SHOWN).map(|byte| format!("{byte:02x}")).collect();
        bytes.extend((key.bytes.len() > BYTES_SHOWN).then(|| "…".into()));
        let shown = if bytes.is_empty() { t!("no-bytes") } else { bytes.join(" ") };
        steps.push(step(m!("step-bytes", count = key.bytes.len(), serializer = key.serializer.name()), shown));
        steps.push(step(m!("step-hash", function = hash.function.name()), hash.hash.to_string()));
        let (signed, number) = (hash.hash, hash.number);
        steps.push(step(
            words::named("step", hash.sign.name()),
            match hash.sign {
                Sign::Mask => format!("& 0x7fffffff = {number}"),
                Sign::Abs => format!("|{signed}| = {number}"),
                Sign::Unsigned => number.to_string(),
            },
        ));
        if route.by == RoutedBy::Hash {
            steps.push(step(
                m!("step-modulo", count = route.partitions),
                format!("{number} mod {} = {partition}", route.partitions),
            ));
        }
    }
    let rule = match route.by {
        RoutedBy::Hash => m!("route-hash"),
        RoutedBy::Explicit => m!("route-explicit"),
        RoutedBy::Listed => m!("route-listed"),
        RoutedBy::Split => m!("route-split"),
        RoutedBy::Pooled => m!("route-pooled"),
        RoutedBy::Spread(spread) => words::named("spread", spread.name()),
    };
    let unhashed =
        key.filter(|_| matches!(route.by, RoutedBy::Spread(_))).map(|key| match route.client.hash(&key.bytes) {
            Some(_) => paragraph(m!("route-key-ignored")),
            None => paragraph(m!("route-empty-as-null")),
        });
    let result = el("li.result").child(m!("result-partition", partition));
    el("div.stack")
        .child(el("ol.steps").children(steps.into_iter()).child(result))
        .maybe(unhashed)
        .child(paragraph(rule))
}

pub fn draft(lab: &Lab) -> Why {
    if !lab.draft.touched && (lab.course.is_some() || lab.sim().world.meter.total.sent > 0) {
        return Why::new(String::new(), paragraph(m!("tour-select")));
    }
    if !lab.draft.touched {
        let tour = ["tour-key", "tour-log", "tour-select"].map(|id| el("li").child(m!(id)));
        return Why::new(m!("tour-title"), el("ol.tour").children(tour.into_iter()));
    }
    let (Destination { topic, key, preview }, producer) = match lab.destination().map(|to| (to, lab.producer())) {
        Ok((destination, Some(producer))) => (destination, producer),
        Ok(_) => return Why::new(m!("next-record"), paragraph(m!("need-producer"))),
        Err(message) => return Why::new(m!("next-record"), paragraph(message)),
    };
    let partitions = &lab.sim().world.cluster.topics[topic].partitions;
    let known = usize::from(preview.route.partitions);
    let remark = if preview.partition as usize >= known {
        Some(m!("route-out-of-range", count = known, ms = producer.settings.max_block_ms))
    } else if known < partitions.len() {
        Some(m!("route-stale", known, count = partitions.len()))
    } else if preview.route.by == RoutedBy::Spread(Spread::StickyBytes) {
        Some(m!("route-sticky-bytes", bytes = preview.sticky_bytes, size = producer.settings.batch_size))
    } else {
        key.as_ref()
            .filter(|key| key.text.is_empty() && preview.route.by == RoutedBy::Hash)
            .map(|_| m!("route-empty-key"))
    };
    let partition = partitions.get(preview.partition as usize).copied();
    let readers = lab.sim().live_groups().filter_map(|group| {
        let (partition, owner) = partition.and_then(|id| Some((id, group.progress.cursor(id)?.owner?)))?;
        let text = m!("route-reader", consumer = group.consumers[owner].name.as_str(), group = group.name.as_str());
        Some(el("p").child(link(text, Selection::Line(group.id, owner, partition))))
    });
    let last = producer.receipts.iter().rfind(|receipt| receipt.record.typed.is_some());
    let reasons =
        steps(key.as_ref(), preview.route, preview.partition).maybe(remark.map(|remark| el("p.waiting").child(remark)));
    let outcome = last.map(|receipt| el("p").child(m!("last-send")).child(" ").child(receipt_link(lab, receipt)));
    Why::new(m!("next-record"), reasons.children(readers).maybe(outcome))
}

pub fn receipt_link(lab: &Lab, receipt: &Receipt) -> El {
    let topic = &lab.sim().world.cluster.topics[receipt.topic].name;
    let key = words::key(lab.sim().world.texts.key(receipt.record.key).map(|key| key.text.as_str()));
    let outcome = match receipt.result {
        Ok(offset) => format!("{topic}-{}@{offset}", receipt.partition.unwrap_or(0)),
        Err(error) => String::from(word(&error)).split([':', '：']).next().unwrap_or_default().into(),
    };
    link(format!("{key} → {outcome}"), Selection::Receipt(receipt.record.producer, receipt.record.id))
        .class_if(receipt.result.is_err(), "bad")
}

/// `RecordMetadata`, which holds -1 for whatever is unknown.
fn metadata(
    lab: &Lab,
    record: &Record,
    topic: TopicId,
    partition: Option<u32>,
    offset: Option<i64>,
) -> Vec<(Message, String)> {
    let world = &lab.sim().world;
    let known = |value: String| if offset.is_some() { value } else { "-1".into() };
    let key_size = world.texts.key(record.key).map_or(-1, |key| key.bytes.len() as i64);
    vec![
        (m!("topic"), world.cluster.topics[topic].name.clone()),
        (m!("partition"), partition.map_or(-1, i64::from).to_string()),
        (m!("offset"), offset.unwrap_or(-1).to_string()),
        (m!("timestamp-kind", clock = record.clock.name()), known(words::timestamp(record.timestamp))),
        (m!("key-size"), known(key_size.to_string())),
        (m!("value-size"), known(record.value_size.to_string())),
    ]
}

pub fn receipt(lab: &Lab, producer: &Producer, id: u64) -> Why {
    let Some(receipt) = producer.receipts.iter().find(|receipt| receipt.record.id == id) else {
        return Why::new("RecordMetadata", hint(m!("record-gone")));
    };
    let outcome = match receipt.result {
        Ok(-1) => paragraph(m!("outcome-unconfirmed")),
        Ok(_) => paragraph(m!(
            "outcome-acknowledged",
            ms = (receipt.at - receipt.record.sent).as_ms(),
            acks = receipt.record.acks.name()
        )),
        Err(error) => el("p.bad").child(word(&error)),
    };
    let rows = metadata(lab, &receipt.record, receipt.topic, receipt.partition, receipt.result.ok());
    let key = lab.sim().world.texts.key(receipt.record.key);
    let route = receipt.partition.map(|partition| steps(key, receipt.record.route, partition));
    Why::new("RecordMetadata", el("div.stack").child(outcome).child(facts(rows)).maybe(route))
}

pub fn stored(lab: &Lab, id: PartitionId, offset: i64) -> Why {
    let (sim, world) = (lab.sim(), &lab.sim().world);
    let partition = &world.cluster.partitions[id];
    let title = format!("{}@{offset}", world.cluster.list(&[id]));
    let Some(record) = partition.log.get(offset) else { return Why::new(title, hint(m!("record-gone"))) };
    let value = world
        .texts
        .value(record)
        .map_or_else(|| t!("generated-value"), |value| format!("\"{}\"", words::visible(value, 200)));
    let mut rows = vec![(m!("value"), value), (m!("producer"), sim.producers[record.producer].name.clone())];
    rows.extend(metadata(lab, record, partition.topic, Some(partition.number), Some(offset)));
    let fates = sim
        .live_groups()
        .filter_map(|group| reasons::fate(group, id, offset, world))
        .map(|fate| paragraph(word(&fate)));
    let reasons = steps(world.texts.key(record.key), record.route, partition.number).maybe(
        (offset >= partition.high_watermark)
            .then(|| paragraph(m!("record-uncommitted", watermark = partition.high_watermark))),
    );
    Why::new(title, reasons).with(el("div.stack").children(fates).child(facts(rows)))
}
