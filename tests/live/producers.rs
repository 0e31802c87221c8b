//! `Send.java` and `send.py`.

use crate::broker::{self, Stored};
use crate::service::{each_at_once, wait_until};
use crate::{HOSTILE, program};
use partition_lab::analysis::{export, snippet};
use partition_lab::kafka::Client;
use partition_lab::kafka::partitioner::{Categories, CategoryIndex, Routing, Rule};
use partition_lab::sim::{Acks, ProducerSettings, Send, Settings, config};
use std::collections::BTreeSet;
use std::time::{SystemTime, UNIX_EPOCH};

const PARTITIONS: u32 = 12;

#[derive(Clone, Copy, Debug)]
enum Language {
    Java,
    Python,
}

/// A topic for the records of one test in one language.
struct Sender {
    language: Language,
    topic: String,
    sent: usize,
}

fn in_both_languages(name: &str, test: impl Fn(&mut Sender) + Sync) {
    each_at_once([Language::Java, Language::Python], |language| {
        let topic = format!("send-{name}-{language:?}");
        broker::create_topic(&topic, PARTITIONS);
        test(&mut Sender { language, topic, sent: 0 });
    });
}

fn settings(changes: &[(&str, &str)]) -> ProducerSettings {
    ProducerSettings::default().with(&config(changes)).unwrap()
}

fn keyed(key: &str) -> Send {
    Send { key: Some(key.into()), ..Send::default() }
}

fn table() -> Categories {
    Categories {
        rules: vec![Rule { keys: vec!["42".into()], partitions: vec![5] }],
        others: vec![9, 10],
        spreads_nulls: false,
    }
}

fn now_ms() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_millis() as i64
}

impl Sender {
    fn run(&self, name: &str, send: &Send, settings: &ProducerSettings) -> String {
        match self.language {
            Language::Java => {
                let code = snippet::java_send(send, settings);
                let partitioner = export::java(&table(), settings.serializer);
                program::run_java(name, &[("Send.java", &code), ("CategoryPartitioner.java", &partitioner)])
            }
            Language::Python => {
                let code = snippet::python_send(send, settings);
                let partitioner = export::python(&table(), settings.serializer);
                program::run_python(name, &[("send.py", &code), ("category_partitioner.py", &partitioner)])
            }
        }
    }

    /// Checks all of the stored record but its partition, and that the program reports it truly.
    fn send(&mut self, draft: &Send, settings: &ProducerSettings) -> Stored {
        self.sent += 1;
        let name = format!("{}-{}", self.topic, self.sent);
        let send = Send { topic: self.topic.clone(), value: format!("{}{name}", draft.value), ..draft.clone() };
        let started = now_ms();
        let printed = self.run(&name, &send, settings);

        let mut records = Vec::new();
        wait_until(&format!("{name} is stored"), || {
            records = broker::read(&self.topic);
            records.len() >= self.sent
        });
        assert_eq!(records.len(), self.sent, "{name} was stored twice");
        let value = hex::encode(&send.value);
        let stored = records.into_iter().find(|record| record.value == value);
        let stored = stored.unwrap_or_else(|| panic!("{name} was stored with another value"));
        let key = send.key.as_ref().map(|key| hex::encode(settings.serializer.bytes(key).unwrap()));
        assert_eq!(stored.key, key, "{name}");
        match send.timestamp {
            Some(timestamp) => assert_eq!(stored.timestamp, timestamp, "{name}"),
            None => assert!((started..=now_ms()).contains(&stored.timestamp), "{name}"),
        }
        let offset = if settings.acks == Acks::Zero { -1 } else { stored.offset };
        assert_eq!(printed, format!("{} {offset} {}\n", stored.partition, stored.timestamp), "{name}");
        stored
    }

    /// Also checks that the record is where the lab's routing puts it.
    fn send_as_routed(&mut self, draft: &Send, settings: &ProducerSettings) {
        // The table's key is no UUID, and no test gives the category partitioner one.
        let categories = CategoryIndex::new(table(), settings.serializer).unwrap_or_default();
        let routing = Routing {
            client: settings.client,
            partitioner: settings.partitioner,
            ignore_keys: settings.ignore_keys,
            categories: &categories,
        };
        let key = draft.key.as_ref().map(|key| settings.serializer.bytes(key).unwrap());
        let targets = routing.decide(key.as_deref()).targets(&table(), PARTITIONS);
        let partition = self.send(draft, settings).partition;
        assert!(targets.contains(&partition), "{}-{}: {partition} is not in {targets:?}", self.topic, self.sent);
    }
}

#[test]
fn every_serializer_gives_the_labs_bytes_and_partition() {
    let keys = [
        ("string", "user-42"),
        ("int", "-2147483648"),
        ("int", "+010"),
        ("long", "-9223372036854775808"),
        ("uuid", "123E4567E89B12D3A456426614174000"),
        ("hex", "0x00 fF80"),
        ("json-ascii", "王 \"a\""),
        ("avro-string:21", "acct-17"),
    ];
    in_both_languages("serializers", |sender| {
        for (serializer, key) in keys {
            sender.send_as_routed(&keyed(key), &settings(&[("serializer", serializer)]));
        }
    });
}

#[test]
fn null_and_empty_keys_stay_apart() {
    in_both_languages("null", |sender| {
        for serializer in ["string", "int", "long", "uuid", "hex"] {
            sender.send_as_routed(&Send::default(), &settings(&[("serializer", serializer)]));
        }
        for serializer in ["string", "hex"] {
            sender.send_as_routed(&keyed(""), &settings(&[("serializer", serializer)]));
        }
    });
}

#[test]
fn hostile_and_long_texts_stay_text() {
    in_both_languages("hostile", |sender| {
        sender.send_as_routed(&Send { value: HOSTILE.concat(), ..keyed(&HOSTILE.concat()) }, &settings(&[]));
        sender.send_as_routed(&Send { value: "😀".repeat(20_000), ..keyed(&"k".repeat(65_536)) }, &settings(&[]));
        sender.send_as_routed(&keyed(&"ab".repeat(65_536)), &settings(&[("serializer", "hex")]));
    });
}

#[test]
fn an_explicit_partition_and_timestamp_outrank_the_producer() {
    in_both_languages("explicit", |sender| {
        for (partitioner, partition, timestamp) in
            [("default", 0, 0), ("category", 11, 1_700_000_000_000), ("random", 3, 5)]
        {
            let draft = Send { partition: Some(partition), timestamp: Some(timestamp), ..keyed("42") };
            assert_eq!(sender.send(&draft, &settings(&[("partitioner", partitioner)])).partition, partition as u32);
        }
    });
}

#[test]
fn partitioners_that_read_the_key_agree_with_the_lab() {
    in_both_languages("by-key", |sender| {
        for partitioner in ["default-2.4", "default-2.3"] {
            let older = settings(&[("partitioner", partitioner), ("partitioner.ignore.keys", "true")]);
            sender.send_as_routed(&keyed("user-42"), &older);
        }
        let other_client = [("client", "kafkajs"), ("partitioner", "category"), ("partitioner.ignore.keys", "true")];
        sender.send_as_routed(&keyed("42"), &settings(&other_client));
        for (serializer, key) in [("string", "42"), ("string", "other"), ("long", "42")] {
            sender.send_as_routed(&keyed(key), &settings(&[("partitioner", "category"), ("serializer", serializer)]));
        }
    });
}

#[test]
fn a_client_that_hashes_differently_is_warned_of() {
    let settings = settings(&[("client", "librdkafka")]);
    assert!(snippet::java_send(&keyed("a"), &settings).contains("not by librdkafka's"));
    assert!(snippet::python_send(&keyed("a"), &settings).contains("as Java does"));
    in_both_languages("other-client", |sender| {
        assert_eq!(Some(sender.send(&keyed("a"), &settings).partition), Client::Java.partition(b"a", PARTITIONS));
    });
}

#[test]
fn random_routing_spreads_one_key() {
    in_both_languages("random", |sender| {
        for change in [("partitioner", "random"), ("partitioner.ignore.keys", "true")] {
            let first = sender.send(&keyed("a"), &settings(&[change])).partition;
            // Chance fails this once in 12⁸ runs.
            assert!((0..8).any(|_| sender.send(&keyed("a"), &settings(&[change])).partition != first), "{change:?}");
        }
    });
}

/// Each program is a new producer, so each takes the first turn.
#[test]
fn round_robin_starts_in_one_place_whatever_the_key() {
    assert_ne!(Client::Java.partition(b"a", PARTITIONS), Client::Java.partition(b"c", PARTITIONS));
    in_both_languages("round-robin", |sender| {
        let mut partitions = BTreeSet::new();
        for (partitioner, key) in [("round-robin", "a"), ("round-robin", "c"), ("round-robin-double-call", "a")] {
            partitions.insert(sender.send(&keyed(key), &settings(&[("partitioner", partitioner)])).partition);
        }
        assert_eq!(partitions.len(), 1, "{partitions:?}");
    });
}

#[test]
fn changed_settings_are_taken() {
    let changes: [&[(&str, &str)]; 5] = [
        &[("acks", "0")],
        &[("acks", "1")],
        &[("retries", "0"), ("batch.size", "0")],
        &[("enable.idempotence", "false"), ("max.in.flight.requests.per.connection", "9")],
        &[
            ("acks", "all"),
            ("linger.ms", "9"),
            ("batch.size", "1000"),
            ("buffer.memory", "65536"),
            ("max.block.ms", "70000"),
            ("request.timeout.ms", "40000"),
            ("delivery.timeout.ms", "50000"),
            ("retries", "3"),
            ("retry.backoff.ms", "50"),
            ("retry.backoff.max.ms", "500"),
            ("max.in.flight.requests.per.connection", "1"),
            ("max.request.size", "4096"),
            ("metadata.max.age.ms", "60000"),
            ("partitioner.adaptive.partitioning.enable", "false"),
            ("partitioner.availability.timeout.ms", "1000"),
            ("sticky.partitioning.linger.ms", "20"),
        ],
    ];
    for change in changes {
        let code = snippet::java_send(&keyed("a"), &settings(change));
        for (name, value) in change {
            let left_out = *value == "all" || name.starts_with("sticky.");
            assert_eq!(code.contains(&format!("props.put({name:?}, {value:?});")), !left_out, "{name}");
        }
    }
    in_both_languages("settings", |sender| {
        for change in changes {
            sender.send_as_routed(&keyed("user-42"), &settings(change));
        }
    });
}
