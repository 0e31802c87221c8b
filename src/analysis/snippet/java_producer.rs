//! A drafted record, sent with `KafkaProducer`.

use super::template::fill;
use super::{java_properties, overrides};
use crate::analysis::export::java_string;
use crate::kafka::partitioner::Partitioner;
use crate::kafka::{Client, Serializer};
use crate::sim::{Key, ProducerSettings, Send};

const SERIALIZATION: &str = "org.apache.kafka.common.serialization";
const ROUND_ROBIN: &str = "org.apache.kafka.clients.producer.RoundRobinPartitioner";

/// The key must be valid for the serializer.
pub fn java_send(send: &Send, settings: &ProducerSettings) -> String {
    let (serializer, key_type) = match settings.serializer {
        Serializer::String => ("StringSerializer", "String"),
        Serializer::Int => ("IntegerSerializer", "Integer"),
        Serializer::Long => ("LongSerializer", "Long"),
        Serializer::Uuid => ("UUIDSerializer", "UUID"),
        _ => ("ByteArraySerializer", "byte[]"),
    };
    let mut properties = vec![
        ("key.serializer".into(), format!("{SERIALIZATION}.{serializer}")),
        ("value.serializer".into(), format!("{SERIALIZATION}.StringSerializer")),
    ];
    properties.extend(overrides(settings, |name| applies(name, settings)));
    let (class, remark) = partitioner(settings);
    properties.extend(class.map(|class| ("partitioner.class".into(), class.into())));

    let topic = java_string(&send.topic);
    let partition = match send.partition {
        Some(partition) => partition.to_string(),
        None if settings.partitioner == Partitioner::Random && settings.client == Client::Java => {
            format!("new Random().nextInt(producer.partitionsFor({topic}).size())")
        }
        None => "null".into(),
    };
    fill(
        include_str!("../templates/Send.java.in"),
        &[
            ("properties", &java_properties(&properties)),
            ("remark", &remark),
            ("key_type", key_type),
            ("topic", &topic),
            ("partition", &partition),
            ("timestamp", &send.timestamp.map_or("null".into(), |timestamp| format!("{timestamp}L"))),
            ("key", &Key::of(send.key.as_deref(), settings.serializer).ok().flatten().map_or("null".into(), key)),
            ("value", &java_string(&send.value)),
        ],
    )
}

fn applies(setting: &str, settings: &ProducerSettings) -> bool {
    match setting {
        // Only librdkafka has it.
        "sticky.partitioning.linger.ms" => false,
        // The other clients and the older partitioners hash keys in spite of it, but a new Java client would obey it.
        "partitioner.ignore.keys" => settings.client == Client::Java && settings.partitioner == Partitioner::Default,
        _ => true,
    }
}

/// `partitioner.class`, and a comment on what else it takes to route as the lab does.
fn partitioner(settings: &ProducerSettings) -> (Option<&'static str>, String) {
    if settings.client != Client::Java {
        return (None, format!("// Java places keys by its own rule, not by {}'s.", settings.client));
    }
    let (class, remark) = match settings.partitioner {
        Partitioner::Default | Partitioner::Random => (None, ""),
        Partitioner::Default24 => (None, "// With kafka-clients 2.4 to 3.2."),
        Partitioner::Default23 => (None, "// With kafka-clients up to 2.3."),
        Partitioner::RoundRobin => (Some(ROUND_ROBIN), ""),
        Partitioner::RoundRobinDoubleCall => (Some(ROUND_ROBIN), "// With kafka-clients 2.4.0 to 3.9.1."),
        Partitioner::Category => (Some("CategoryPartitioner"), "// With the exported CategoryPartitioner.java."),
    };
    (class, remark.into())
}

/// One that takes a library is given as the bytes that the library would write.
fn key(Key { text, serializer, bytes }: Key) -> String {
    match serializer {
        Serializer::String => java_string(&text),
        Serializer::Int => text.parse::<i32>().unwrap_or(0).to_string(),
        Serializer::Long => format!("{}L", text.parse::<i64>().unwrap_or(0)),
        Serializer::Uuid => format!("UUID.fromString({})", java_string(&String::from_utf8_lossy(&bytes))),
        _ => format!("HexFormat.of().parseHex({})", java_string(&hex::encode(bytes))),
    }
}
