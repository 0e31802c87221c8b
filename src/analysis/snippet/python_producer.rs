//! A drafted record, sent with kafka-python.

use super::overrides;
use super::template::fill;
use crate::analysis::export::python_string;
use crate::kafka::partitioner::Partitioner;
use crate::kafka::{Client, Serializer};
use crate::sim::{Acks, Key, ProducerSettings, Send};

/// The settings that kafka-python has too.
const SHARED: &[&str] = &[
    "linger.ms",
    "batch.size",
    "max.block.ms",
    "request.timeout.ms",
    "delivery.timeout.ms",
    "retries",
    "retry.backoff.ms",
    "max.in.flight.requests.per.connection",
    "max.request.size",
    "metadata.max.age.ms",
];

/// Code that picks the partition, where kafka-python's own partitioner will not do.
struct Choice {
    import: &'static str,
    before: &'static str,
    partition: String,
}

/// The key must be valid for the serializer.
pub fn python_send(send: &Send, settings: &ProducerSettings) -> String {
    let topic = python_string(&send.topic);
    let choice = choose(send, settings, &format!("len(producer.partitions_for({topic}))"));
    let (offset, offset_remark) = match settings.acks {
        Acks::Zero => ("-1", "# With acks=0 the broker does not answer, so sent.offset is not the record's offset."),
        Acks::One | Acks::All => ("sent.offset", ""),
    };
    fill(
        include_str!("../templates/send.py.in"),
        &[
            ("import", choice.import),
            ("arguments", &arguments(settings)),
            ("before", choice.before),
            ("topic", &topic),
            ("partition", &choice.partition),
            ("timestamp", &send.timestamp.map_or("None".into(), |timestamp| timestamp.to_string())),
            ("key", &Key::of(send.key.as_deref(), settings.serializer).ok().flatten().map_or("None".into(), key)),
            ("value", &python_string(&send.value)),
            ("offset_remark", offset_remark),
            ("offset", offset),
        ],
    )
}

fn arguments(settings: &ProducerSettings) -> String {
    let mut arguments = overrides(settings, |name| SHARED.contains(&name));
    if settings.acks != Acks::All {
        arguments.push(("acks".into(), settings.acks.to_string()));
    }
    if !settings.idempotent() {
        arguments.push(("enable.idempotence".into(), "False".into()));
    }
    arguments.iter().map(|(name, value)| format!("{}={value},\n", name.replace('.', "_"))).collect()
}

fn choose(send: &Send, settings: &ProducerSettings, count: &str) -> Choice {
    let java = settings.client == Client::Java;
    let partitioner = if java { settings.partitioner } else { Partitioner::Default };
    let (import, before, partition) = match (send.partition, partitioner) {
        (Some(partition), _) => ("", "", partition.to_string()),
        (None, Partitioner::Category) => {
            ("from category_partitioner import partition_for", "", format!("partition_for(key, {count})"))
        }
        (None, Partitioner::RoundRobin | Partitioner::RoundRobinDoubleCall) => {
            ("from itertools import count", "turn = count()", format!("next(turn) % {count}"))
        }
        (None, Partitioner::Random) => ("from random import randrange", "", format!("randrange({count})")),
        (None, Partitioner::Default) if java && settings.ignore_keys => (
            "from random import randrange",
            "# kafka-python has no partitioner.ignore.keys.",
            format!("randrange({count})"),
        ),
        (None, _) if !settings.client.agrees_with_java() => {
            ("", "# kafka-python always hashes a key as Java does by default.", "None".into())
        }
        (None, _) => ("", "", "None".into()),
    };
    Choice { import, before, partition }
}

fn key(Key { text, serializer, bytes }: Key) -> String {
    match serializer {
        Serializer::String | Serializer::Uuid | Serializer::Json | Serializer::JsonAscii => {
            format!("{}.encode()", python_string(&String::from_utf8_lossy(&bytes)))
        }
        Serializer::Int | Serializer::Long => {
            format!("({}).to_bytes({}, \"big\", signed=True)", text.parse::<i64>().unwrap_or(0), bytes.len())
        }
        _ => format!("bytes.fromhex(\"{}\")", hex::encode(bytes)),
    }
}
