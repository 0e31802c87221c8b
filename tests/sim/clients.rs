//! Groups whose consumers are not Java's.

use crate::claims;
use crate::lab::*;
use partition_lab::analysis::snippet::java_consumer;
use partition_lab::explain::reasons::{self, Departure, Situation, Unread};
use partition_lab::kafka::{ConsumerClient, Random};
use partition_lab::sim::consumer::{ConsumerError, Life};
use partition_lab::sim::coordinator::GroupState;
use partition_lab::sim::{Note, Refusal};
use serde_json::{Value, json};
use wasm_bindgen_test::wasm_bindgen_test;

fn set(config: Value) -> Value {
    json!({"do": "set-group", "group": "billing", "config": config})
}

fn join(name: &str, topics: &[&str]) -> Value {
    json!({"do": "add-consumer", "group": "billing", "consumer": {"name": name, "subscription": {"topics": topics}}})
}

/// `a` leads, and `b` joins it.
fn two_topics(config: Value, of_a: &[&str], of_b: &[&str]) -> Lab {
    let topics = json!([{"name": "invoices", "partitions": 4}, {"name": "refunds", "partitions": 4}]);
    let mut lab = Lab::new(json!({"topics": topics, "groups": [{"name": "billing", "config": config}]}));
    lab.act(join("a", of_a)).wait(10.0).act(join("b", of_b)).wait(20.0);
    claims::check(lab.sim(), 0);
    lab
}

fn why_unread(lab: &Lab, topic: &str, number: usize) -> Option<Unread> {
    reasons::unread(lab.group(), lab.sim().world.cluster.partitions_of(topic)[number], &lab.sim().world)
}

#[wasm_bindgen_test(unsupported = test)]
fn librdkafka_hands_over_a_whole_topic_where_java_halves_both() {
    let both = ["invoices", "refunds"];
    for (client, invoices_of_b, departure) in [("librdkafka", 4, Some(Departure::WholeTopics)), ("java", 2, None)] {
        let lab =
            two_topics(json!({"client": client, "partition.assignment.strategy": "cooperative-sticky"}), &both, &both);
        let (invoices, held) = (lab.sim().world.cluster.partitions_of("invoices"), lab.consumer("b").partitions());
        assert_eq!((held.iter().filter(|id| invoices.contains(id)).count(), held.len()), (invoices_of_b, 4));
        assert_eq!(reasons::departure(lab.group()), departure);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn kafkajs_assigns_only_its_leaders_topics() {
    let mut lab = two_topics(json!({"client": "kafkajs"}), &["invoices"], &["refunds"]);
    let (group, world) = (lab.group(), &lab.sim().world);
    assert_eq!((group.state(), reasons::stranded(group, world)), (GroupState::Stable, Some((6, 8))));
    assert_eq!(reasons::situation(group, lab.consumer("b"), world), Situation::IdleUnseen { leader: "a".into() });
    assert!(matches!(why_unread(&lab, "invoices", 1), Some(Unread::Ignored { consumer, .. }) if consumer == "b"));
    assert!(matches!(why_unread(&lab, "refunds", 0), Some(Unread::Overlooked { leader, .. }) if leader == "a"));
    assert_eq!(lab.consumer_does("a", "close").wait(10.0).consumer("b").partitions().len(), 4);
}

#[wasm_bindgen_test(unsupported = test)]
fn kafka_pythons_round_robin_fails_on_unequal_subscriptions() {
    let config = json!({"client": "kafka-python", "partition.assignment.strategy": "roundrobin"});
    let lab = two_topics(config, &["invoices", "refunds"], &["refunds"]);
    assert_eq!(
        (lab.consumer("a").life, &lab.consumer("a").error),
        (Life::Failed, &Some(ConsumerError::AssignorFailed))
    );
    assert_eq!(lab.consumer("b").partitions().len(), 4);
}

#[wasm_bindgen_test(unsupported = test)]
fn defaults_are_those_seen_on_the_wire() {
    let recorded: Vec<Value> = serde_json::from_str(include_str!("../data/conformance/client-defaults.json")).unwrap();
    assert_eq!(recorded.len(), ConsumerClient::ALL.len() - 1);
    for seen in recorded {
        let mut lab = Lab::new(json!({"groups": group(0, json!({"client": seen["client"]}))}));
        lab.act(join("c1", &["orders"]));
        let (settings, ms) = (lab.consumer("c1").settings.clone(), |name: &str| seen[name].as_i64().unwrap());
        let assignors: Vec<_> = seen["assignors"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
        assert_eq!(settings.strategies.to_string(), assignors.join(",").replace("RoundRobinAssigner", "roundrobin"));
        assert_eq!(
            (settings.session_ms, settings.max_poll_interval_ms),
            (ms("session_ms"), ms("rebalance_ms")),
            "{seen}"
        );
        assert_eq!(settings.reset.to_string(), seen["reset"], "{seen}");
        // A library that commits after or before each batch does so as often as records come.
        let commit_ms = if settings.auto_commit { settings.commit_interval_ms } else { ms("record_gap_ms") };
        for (ours, real) in [(settings.heartbeat_ms, ms("heartbeat_ms")), (commit_ms, ms("commit_ms"))] {
            assert!((ours - real).abs() * 10 <= ours, "{seen}");
        }
        lab.wait(40.0).act(json!({"do": "set-partitions", "topic": "orders", "partitions": 7}));
        let noticed =
            (5..=123).map(|tens| tens * 10_000).find(|_| lab.wait(10.0).consumer("c1").partitions().len() == 7);
        match (noticed, seen["noticed_ms"].as_i64()) {
            (Some(ours), Some(real)) => assert!((ours - real).abs() <= 20_000, "{ours} {seen}"),
            (ours, real) => {
                assert_eq!(ours, real, "{seen}");
                assert!(matches!(why_unread(&lab, "orders", 6), Some(Unread::Unwatched { .. })));
            }
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_change_of_client_keeps_what_the_user_set() {
    let mut lab = Lab::new(
        json!({"groups": group(2, json!({"session.timeout.ms": 45_000, "partition.assignment.strategy": "sticky"}))}),
    );
    let mut under = |client: &str| {
        let settings = &lab.act(set(json!({"client": client}))).consumer("c1").settings;
        (settings.session_ms, settings.commit_interval_ms, settings.strategies.to_string())
    };
    assert_eq!(under("sarama"), (45_000, 1000, "sticky".into()));
    assert_eq!(under("kafkajs"), (45_000, 5000, "roundrobin".into()));
    assert_eq!(under("java"), (45_000, 5000, "range,cooperative-sticky".into()));
}

#[wasm_bindgen_test(unsupported = test)]
fn what_a_library_lacks_is_refused() {
    let mut lab = Lab::new(json!({"groups": group(2, json!({}))}));
    for (client, setting, value, words) in [
        ("librdkafka", "partition.assignment.strategy", "sticky", "It has: range, roundrobin, cooperative-sticky"),
        ("librdkafka", "partition.assignment.strategy", "range,cooperative-sticky", "with an eager assignor"),
        ("kafkajs", "partition.assignment.strategy", "range", "KafkaJS has no assignor"),
        ("sarama", "group.protocol", "consumer", "Sarama has only the classic protocol"),
    ] {
        let refusal = lab.try_act(set(json!({"client": client, setting: value}))).unwrap_err().to_string();
        assert!(refusal.contains(words), "{refusal}");
    }
    let of_c2 = |config| json!({"do": "set-consumer", "consumer": "c2", "config": config});
    let refusal = lab.try_act(of_c2(json!({"client": "kafka-go", "group.instance.id": "i"})));
    assert_eq!(refusal, Err(Refusal::LibraryStatic { library: "kafka-go" }));
    lab.act(set(json!({"partition.assignment.strategy": "roundrobin"}))).wait(10.0);
    assert_eq!(lab.act(of_c2(json!({"client": "sarama"}))).wait(10.0).consumer("c2").partitions().len(), 3);
    lab.act(of_c2(json!({"client": "kafkajs"}))).wait(10.0);
    assert_eq!(lab.consumer("c2").error, Some(ConsumerError::InconsistentProtocol));
}

#[wasm_bindgen_test(unsupported = test)]
fn a_stuck_application_fares_as_its_library_has_it() {
    for (client, after_40_s, after_400_s) in
        [("librdkafka", 3, 6), ("kafkajs", 6, 6), ("sarama", 3, 3), ("kafka-go", 3, 3)]
    {
        let mut lab = Lab::new(json!({"groups": group(2, json!({"client": client}))}));
        assert_eq!(
            lab.consumer_does("c1", "stall").wait(40.0).consumer("c2").partitions().len(),
            after_40_s,
            "{client}"
        );
        assert_eq!(lab.wait(360.0).consumer("c2").partitions().len(), after_400_s, "{client}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_long_batch_holds_up_no_rebalance() {
    for client in ["librdkafka", "kafkajs", "sarama", "franz-go", "kafka-go"] {
        let mut lab = Lab::new(json!({"groups": group(1, json!({"client": client, "app.processing.ms": 500}))}));
        lab.burst(600, json!({"users": 50})).wait(5.0).act(join("c2", &["orders"])).wait(20.0);
        assert_eq!(lab.consumer("c2").partitions().len(), 3, "{client}");
        assert!(!lab.wait(400.0).saw(|note| matches!(note, Note::Evicted { .. } | Note::Threw { .. })), "{client}");
        assert_eq!(lab.group().progress.tally.processed, 600, "{client}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn reasons_stay_true_through_random_changes() {
    for (seed, client) in (0..90).zip(ConsumerClient::NAMES[1..].iter().cycle()) {
        let mut random = Random::new(seed, 0);
        let mut lab = Lab::new(json!({
            "topics": [{"name": "orders", "partitions": 3}, {"name": "other", "partitions": 2}],
            "producers": producer(json!({}), 2, json!({"users": 30})),
            "groups": group(2, json!({"client": client, "app.processing.ms": seed % 5 * 150})),
        }));
        for _ in 0..20 {
            let consumer = format!("c{}", 1 + random.below(5));
            let topics = [&["orders"][..], &["other"], &["orders", "other"]][random.below(3) as usize];
            let action = ["start", "close", "crash", "stall", "restart"][random.below(5) as usize];
            let commands = [
                join(&consumer, topics),
                json!({"do": "subscribe", "consumer": consumer, "subscription": {"topics": topics}}),
                json!({"do": "consumer", "consumer": consumer, "action": action}),
            ];
            let _ = lab.try_act(commands[random.below(3) as usize].clone());
            for pause in [0.0004, 0.3, 3.0, 9.0] {
                claims::check(lab.wait(pause).sim(), seed);
            }
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn generated_code_says_that_it_is_java() {
    let lab = Lab::new(json!({"groups": group(1, json!({"client": "sarama"}))}));
    let code = java_consumer("billing", "c1", &lab.consumer("c1").settings, None);
    assert!(code.starts_with("// The Java client with the settings of Sarama."), "{code}");
    assert!(code.contains(r#"props.put("session.timeout.ms", "10000");"#) && !code.contains(r#""client","#));
}
