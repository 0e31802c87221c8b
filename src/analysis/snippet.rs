//! What is on the stage, as client code and as Kafka's tools would print it.

use super::export::{java_string, python_string};
use crate::kafka::partitioner::Partitioner;
use crate::kafka::{Client, Serializer};
use crate::sim::group::{Consumer, Group};
use crate::sim::{
    Acknowledge, Acks, ConsumerSettings, ManualCommit, PartitionId, ProducerSettings, Protocol, Send, Settings, Sim,
    Subscription,
};

const KAFKA: &str = "org.apache.kafka";

/// The Kafka settings that differ from the defaults.
fn overrides<S: Settings>(settings: &S, wanted: impl Fn(&str) -> bool) -> Vec<(String, String)> {
    let changes = settings.changes_from(&S::default()).into_iter().map(|(name, _)| (settings.get(&name), name));
    let is_kafkas = |name: &str| name.contains('.') && !name.starts_with("app.") || name == "acks" || name == "retries";
    changes.filter(|(_, name)| is_kafkas(name) && wanted(name)).map(|(value, name)| (name, value)).collect()
}

fn java_class(name: &str, imports: &[&str], settings: &[(String, String)], body: &str) -> String {
    let imports: String = imports.iter().map(|import| format!("import {import};\n")).collect();
    let put = |(name, value): &(String, String)| format!("        props.put(\"{name}\", {});\n", java_string(value));
    let body: String = body.lines().map(|line| format!("        {line}\n")).collect();
    format!(
        "{imports}\npublic class {name} {{\n    public static void main(String[] args) throws Exception {{\n        \
         Properties props = new Properties();\n        props.put(\"bootstrap.servers\", \"localhost:9092\");\n\
         {}{body}    }}\n}}\n",
        settings.iter().map(put).collect::<String>()
    )
}

/// The key must be valid for the serializer.
pub fn java_send(send: &Send, settings: &ProducerSettings) -> String {
    let text = send.key.as_deref().unwrap_or_default();
    let bytes = settings.serializer.bytes(text).unwrap_or_default();
    let (class, kind, key) = match settings.serializer {
        Serializer::String => ("String", "String", java_string(text)),
        Serializer::Int => ("Integer", "Integer", text.parse::<i32>().unwrap_or(0).to_string()),
        Serializer::Long => ("Long", "Long", format!("{}L", text.parse::<i64>().unwrap_or(0))),
        Serializer::Uuid => ("UUID", "UUID", format!("UUID.fromString(\"{}\")", String::from_utf8_lossy(&bytes))),
        Serializer::Hex => ("ByteArray", "byte[]", format!("HexFormat.of().parseHex(\"{}\")", hex::encode(bytes))),
    };
    let key = if send.key.is_some() { key } else { "null".into() };
    let mut all = vec![
        ("key.serializer".into(), format!("{KAFKA}.common.serialization.{class}Serializer")),
        ("value.serializer".into(), format!("{KAFKA}.common.serialization.StringSerializer")),
    ];
    all.extend(overrides(settings, |name| !name.starts_with("sticky.")));
    let round_robin = format!("{KAFKA}.clients.producer.RoundRobinPartitioner");
    let (partitioner, remark) = match settings.partitioner {
        _ if settings.client != Client::Java => {
            (None, format!("// Java places keys by its own rule, not by {}'s.\n", settings.client))
        }
        Partitioner::Default | Partitioner::Random => (None, String::new()),
        Partitioner::Default24 => (None, "// With kafka-clients 2.4 to 3.2.\n".into()),
        Partitioner::Default23 => (None, "// With kafka-clients up to 2.3.\n".into()),
        Partitioner::RoundRobin => (Some(round_robin), String::new()),
        Partitioner::RoundRobinDoubleCall => (Some(round_robin), "// With kafka-clients 2.4.0 to 3.9.1.\n".into()),
        Partitioner::Category => {
            (Some("CategoryPartitioner".into()), "// With the exported CategoryPartitioner.java.\n".into())
        }
    };
    all.extend(partitioner.map(|class| ("partitioner.class".into(), class)));
    let topic = java_string(&send.topic);
    let partition = match send.partition {
        Some(partition) => partition.to_string(),
        None if settings.partitioner == Partitioner::Random && settings.client == Client::Java => {
            format!("new Random().nextInt(producer.partitionsFor({topic}).size())")
        }
        None => "null".into(),
    };
    let timestamp = send.timestamp.map_or("null".into(), |timestamp| format!("{timestamp}L"));
    let body = format!(
        "{remark}try (KafkaProducer<{kind}, String> producer = new KafkaProducer<>(props)) {{\n    \
         Integer partition = {partition};\n    Long timestamp = {timestamp};\n    \
         RecordMetadata sent = producer.send(\n        \
         new ProducerRecord<>({topic}, partition, timestamp, {key}, {})).get();\n    \
         System.out.println(sent.partition() + \" \" + sent.offset() + \" \" + sent.timestamp());\n}}",
        java_string(&send.value)
    );
    java_class("Send", &["java.util.*", "org.apache.kafka.clients.producer.*"], &all, &body)
}

pub fn python_send(send: &Send, settings: &ProducerSettings) -> String {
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
    let mut arguments = String::from("bootstrap_servers=\"localhost:9092\"");
    for (name, value) in overrides(settings, |name| SHARED.contains(&name)) {
        arguments += &format!(",\n    {}={value}", name.replace('.', "_"));
    }
    if settings.acks != Acks::All {
        arguments += &format!(",\n    acks={}", settings.acks);
    }
    if !settings.idempotent() {
        arguments += ",\n    enable_idempotence=False";
    }
    let key = send.key.as_deref().map_or("None".into(), |text| {
        let (bytes, number) = (settings.serializer.bytes(text).unwrap_or_default(), text.parse::<i64>().unwrap_or(0));
        match settings.serializer {
            Serializer::String | Serializer::Uuid => {
                format!("{}.encode()", python_string(&String::from_utf8_lossy(&bytes)))
            }
            Serializer::Int | Serializer::Long => format!("({number}).to_bytes({}, \"big\", signed=True)", bytes.len()),
            Serializer::Hex => format!("bytes.fromhex(\"{}\")", hex::encode(bytes)),
        }
    });
    let topic = python_string(&send.topic);
    let java = settings.client == Client::Java;
    let count = format!("len(producer.partitions_for({topic}))");
    let (import, partition) = match (send.partition, settings.partitioner) {
        (Some(partition), _) => ("", partition.to_string()),
        (None, Partitioner::Category) if java => {
            ("from category_partitioner import partition_for\n", format!("partition_for(key, {count})"))
        }
        (None, Partitioner::Random) if java => ("from random import randrange\n", format!("randrange({count})")),
        (None, Partitioner::RoundRobin | Partitioner::RoundRobinDoubleCall) if java => {
            ("from itertools import count\n", format!("next(turn) % {count}"))
        }
        (None, _) => ("", "None".into()),
    };
    let turn = if partition.starts_with("next") { "turn = count()\n" } else { "" };
    let hashes_alike = settings.client.to_agree_with_java().is_none() && !(java && settings.ignore_keys);
    let remark = if hashes_alike || partition != "None" {
        ""
    } else {
        "# kafka-python always hashes a key as Java does by default.\n"
    };
    format!(
        "{import}from kafka import KafkaProducer\n\nproducer = KafkaProducer(\n    {arguments},\n)\n{turn}{remark}key = {key}\n\
         sent = producer.send(\n    {topic},\n    key=key,\n    value={}.encode(),\n    partition={partition},\n    timestamp_ms={},\n).get()\n\
         print(sent.partition, sent.offset, sent.timestamp)\nproducer.close()\n",
        python_string(&send.value),
        send.timestamp.map_or("None".into(), |timestamp| timestamp.to_string()),
    )
}

pub fn java_consumer(group: &Group, consumer: &Consumer) -> String {
    let settings: &ConsumerSettings = &consumer.settings;
    let shared = settings.protocol == Protocol::Share;
    let deserializer = |kind: &str| format!("{KAFKA}.common.serialization.{kind}Deserializer");
    let mut all = vec![
        ("group.id".into(), group.name.clone()),
        ("client.id".into(), consumer.name.clone()),
        ("key.deserializer".into(), deserializer("ByteArray")),
        ("value.deserializer".into(), deserializer("String")),
    ];
    let on_client = |name: &str| !(name.starts_with("share.") || shared && name == "group.protocol");
    all.extend(overrides(settings, |name| settings.protocol.takes(name) && on_client(name)));
    if let Some((_, value)) = all.iter_mut().find(|(name, _)| name == "partition.assignment.strategy") {
        let class = |assignor| format!("{KAFKA}.clients.consumer.{assignor:?}Assignor");
        *value = settings.strategies.0.iter().map(class).collect::<Vec<_>>().join(",");
    }
    let list = |items: Vec<String>| format!("List.of({})", items.join(", "));
    let subscribe = match &consumer.subscription {
        None => "unsubscribe()".into(),
        Some(Subscription::Topics(topics)) => {
            format!("subscribe({})", list(topics.iter().map(|t| java_string(t)).collect()))
        }
        Some(Subscription::Pattern(pattern)) => {
            format!("subscribe(java.util.regex.Pattern.compile({}))", java_string(pattern))
        }
        Some(Subscription::Re2j(pattern)) => format!("subscribe(new SubscriptionPattern({}))", java_string(pattern)),
        Some(Subscription::Assign(topics)) => {
            let each = |(topic, numbers): (&String, &Vec<u32>)| {
                numbers
                    .iter()
                    .map(|number| format!("new TopicPartition({}, {number})", java_string(topic)))
                    .collect::<Vec<_>>()
            };
            format!("assign({})", list(topics.iter().flat_map(each).collect()))
        }
    };
    let mut work =
        String::from("System.out.println(record.partition() + \" \" + record.offset() + \" \" + record.value());");
    if settings.processing_ms > 0 {
        work += &format!("\n            Thread.sleep({});", settings.processing_ms);
    }
    if shared && matches!(settings.acknowledge, Acknowledge::Release | Acknowledge::Reject) {
        all.push(("share.acknowledgement.mode".into(), "explicit".into()));
        work += &format!(
            "\n            consumer.acknowledge(record, AcknowledgeType.{});",
            settings.acknowledge.name().to_uppercase()
        );
    }
    let commit = |when| if !shared && settings.commits(when) { "        consumer.commitSync();\n" } else { "" };
    let class = if shared { "KafkaShareConsumer" } else { "KafkaConsumer" };
    let body = format!(
        "try ({class}<byte[], String> consumer = new {class}<>(props)) {{\n    consumer.{subscribe};\n    while (true) {{\n        \
         ConsumerRecords<byte[], String> records = consumer.poll(Duration.ofSeconds(1));\n{}        \
         for (ConsumerRecord<byte[], String> record : records) {{\n            {work}\n        }}\n{}    }}\n}}",
        commit(ManualCommit::BeforeProcessing),
        commit(ManualCommit::AfterProcessing),
    );
    let imports = [
        "java.time.Duration",
        "java.util.*",
        "org.apache.kafka.clients.consumer.*",
        "org.apache.kafka.common.TopicPartition",
    ];
    java_class("Consume", &imports, &all, &body)
}

/// The table of `kafka-consumer-groups --describe`, header first.
pub fn describe(sim: &Sim, group: &Group) -> Vec<[String; 9]> {
    let header =
        ["GROUP", "TOPIC", "PARTITION", "CURRENT-OFFSET", "LOG-END-OFFSET", "LAG", "CONSUMER-ID", "HOST", "CLIENT-ID"];
    let dash = |text: Option<String>| text.unwrap_or_else(|| "-".into());
    let row = |id: PartitionId| {
        let member = group.members.iter().find(|member| member.assigned.contains(&id) || member.revoking.contains(&id));
        let committed = group.cursor(id).and_then(|cursor| cursor.committed);
        let (topic, number) = sim.world.cluster.name_of(id);
        (member.is_some() || committed.is_some()).then(|| {
            [
                group.name.clone(),
                topic,
                number.to_string(),
                dash(committed.map(|offset| offset.to_string())),
                sim.world.cluster.partitions[id].high_watermark.to_string(),
                dash(group.lag(id, &sim.world).map(|lag| lag.to_string())),
                dash(member.map(|member| member.id.clone())),
                dash(member.map(|_| "/127.0.0.1".into())),
                dash(member.map(|member| group.consumers[member.consumer].name.clone())),
            ]
        })
    };
    std::iter::once(header.map(str::to_owned)).chain(sim.world.cluster.live_partitions().filter_map(row)).collect()
}
