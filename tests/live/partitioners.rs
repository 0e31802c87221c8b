//! The exported `CategoryPartitioner.java` and `category_partitioner.py`, in real producers.

use crate::{HOSTILE, broker, program};
use partition_lab::analysis::export;
use partition_lab::kafka::Serializer;
use partition_lab::kafka::partitioner::{Categories, Rule};
use partition_lab::kafka::pattern::matches;
use partition_lab::scenario::{Run, Scenario};
use partition_lab::sim::{Command, Send, Time};

const PARTITIONS: u32 = 12;

fn simulated(table: &Categories, keys: &[Option<String>]) -> Vec<u32> {
    let mut scenario = Scenario::playground();
    scenario.topics[0].partitions = PARTITIONS;
    scenario.producers[0].categories = Some(table.clone());
    let mut sim = Run::until(&scenario, matches, Time::ZERO).unwrap().sim;
    let mut partitions = Vec::new();
    for key in keys {
        let send = Send { producer: "producer-1".into(), topic: "orders".into(), key: key.clone(), ..Send::default() };
        sim.apply(&Command::Send(send)).unwrap();
        sim.run_until(sim.now() + Time::seconds(1));
        partitions.push(sim.producers[0].receipts.back().unwrap().partition.unwrap());
    }
    partitions
}

/// The partition of each record, in the order of sending.
fn stored(topic: &str) -> Vec<u32> {
    let mut records = broker::read(topic);
    records.sort_by(|a, b| a.value.cmp(&b.value));
    records.iter().map(|record| record.partition).collect()
}

#[test]
fn exported_partitioners_route_as_the_page_does() {
    let long = "王".repeat(9000);
    let row = |(key, partition): (&&str, u32)| Rule { keys: vec![key.to_string()], partitions: vec![partition] };
    let mut rules: Vec<Rule> = HOSTILE.iter().zip(0..).map(row).collect();
    rules.push(Rule { keys: vec!["hot".into(), long.clone()], partitions: vec![3, 4, 5] });
    let others = ["hot", "hot", "hot", "hot", "x", "user-42", "李", "abcd"];
    let mut keys: Vec<Option<String>> = HOSTILE.iter().chain(&others).map(|key| Some(key.to_string())).collect();
    keys.extend([None, None, Some(long)]);
    let lines: String = keys.iter().map(|key| key.as_ref().map_or("null".into(), hex::encode) + "\n").collect();

    for (name, pool) in [("pool", vec![9, 10, 11]), ("spread", vec![9, 10]), ("all", vec![])] {
        let table = Categories { rules: rules.clone(), others: pool, spreads_nulls: name == "spread" };
        let expected = simulated(&table, &keys);

        // Each driver sends to the topic that its folder is named after.
        let topic = format!("route-{name}-java");
        let code = export::java(&table, Serializer::String);
        broker::create_topic(&topic, PARTITIONS);
        program::run_java(
            &topic,
            &[("Route.java", include_str!("Route.java")), ("CategoryPartitioner.java", &code), ("keys.txt", &lines)],
        );
        assert_eq!(stored(&topic), expected, "{topic}");

        let topic = format!("route-{name}-python");
        let code = export::python(&table, Serializer::String);
        broker::create_topic(&topic, PARTITIONS);
        program::run_python(
            &topic,
            &[("route.py", include_str!("route.py")), ("category_partitioner.py", &code), ("keys.txt", &lines)],
        );
        assert_eq!(stored(&topic), expected, "{topic}");
    }
}
