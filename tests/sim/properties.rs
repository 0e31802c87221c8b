use crate::claims;
use crate::lab::*;
use partition_lab::kafka::Random;
use partition_lab::kafka::pattern::matches;
use partition_lab::scenario::{Run, Session, link};
use partition_lab::sim::consumer::Life;
use partition_lab::sim::coordinator::GroupState;
use partition_lab::sim::{Sim, Time};
use serde_json::Value;
use serde_json::json;
use std::collections::BTreeSet;
use wasm_bindgen_test::wasm_bindgen_test;

fn pick(random: &mut Random, among: Value) -> Value {
    among[random.below(among.as_array().unwrap().len() as u32) as usize].clone()
}

fn seeds(usual: u32) -> std::ops::Range<u32> {
    0..std::env::var("PARTITION_LAB_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

fn check_accounts(sim: &Sim, seed: u32) {
    for producer in &sim.producers {
        assert_eq!(producer.sent, producer.acked + producer.failed + producer.pending(), "seed {seed}");
        assert_eq!(producer.memory_used, producer.memory_in_batches(), "seed {seed}");
        assert_eq!(
            producer.memory_used,
            producer.queues.iter().map(|(_, queue)| queue.memory).sum::<i64>(),
            "seed {seed}"
        );
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn random_faults_keep_the_producers_promises() {
    for seed in seeds(60) {
        let mut random = Random::new(seed, 1);
        let one_broker = seed % 2 == 0;
        let config = json!({"buffer.memory": 131_072, "request.timeout.ms": 1000, "delivery.timeout.ms": pick(&mut random, json!([3000, 60_000])), "max.block.ms": 2000});
        let mut lab = Lab::new(json!({
            "seed": seed,
            "config": {"broker.session.timeout.ms": 2000, "replica.lag.time.max.ms": 2000, "lab.slow.requests.overlap": seed % 3 == 0},
            "topics": [{"name": "orders", "partitions": 3, "replicas": 3, "config": {"min.insync.replicas": 2, "unclean.leader.election.enable": !one_broker && seed % 5 == 0}}],
            "producers": producer(config, 60, pick(&mut random, json!(["none", {"users": 9}]))),
        }));
        for _ in 0..14 {
            let fault =
                pick(&mut random, json!(["none", "none", "hang", "stop", "shutdown", {"slow": 300}, {"slow": 1500}]));
            lab.broker(if one_broker { seed % 3 } else { random.below(3) }, fault)
                .wait(f64::from(random.below(4000)) / 1000.0);
            check_accounts(lab.sim(), seed);
            claims::check(lab.sim(), seed);
        }
        (0..3).for_each(|broker| _ = lab.broker(broker, json!("none")));
        lab.act(json!({"do": "set-traffic", "producer": "producer-1"})).wait(12.0);
        let (producer, partitions) = (&lab.sim().producers[0], &lab.sim().world.cluster.partitions);
        assert_eq!((producer.pending(), producer.memory_used), (0, 0), "seed {seed}");
        if one_broker || seed % 5 != 0 {
            assert!(
                partitions.iter().all(|p| p.log.records(0..p.log.end).is_sorted_by(|a, b| a.id < b.id)),
                "seed {seed}"
            );
            assert!(partitions.iter().all(|partition| partition.lost == 0), "seed {seed}");
            assert!(lab.sizes().iter().sum::<i64>() as u64 >= producer.acked, "seed {seed}");
        }
    }
}

fn check_single_owners(sim: &Sim, seed: u32) {
    let group = &sim.groups[0];
    let (mut given, mut read) = (BTreeSet::new(), BTreeSet::new());
    assert!(
        group.coordinator.members().flat_map(|m| m.assigned.iter().chain(&m.revoking)).all(|p| given.insert(p)),
        "seed {seed}"
    );
    assert!(
        group
            .consumers
            .iter()
            .filter(|c| group.member_of(c.id).is_some())
            // A static member that sleeps through a rebalance stays a member, and learns of it in its next poll.
            .filter(|c| c.life != Life::Stalled || c.settings.instance().is_none())
            .flat_map(|c| c.partitions())
            .all(|p| read.insert(p)),
        "seed {seed}"
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn random_group_changes_keep_each_protocols_promises() {
    for seed in seeds(150) {
        let mut random = Random::new(seed, 2);
        let mut config = [
            json!({"partition.assignment.strategy": "range"}),
            json!({"partition.assignment.strategy": "sticky"}),
            json!({"partition.assignment.strategy": "cooperative-sticky"}),
            json!({"group.protocol": "consumer"}),
            json!({"group.protocol": "consumer", "group.remote.assignor": "range"}),
        ][seed as usize % 5]
            .clone();
        let common = json!({"enable.auto.commit": false, "auto.offset.reset": "earliest", "max.poll.interval.ms": 20_000, "max.poll.records": 5, "app.processing.ms": seed % 3 * 150});
        config.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
        let mut lab = Lab::new(json!({
            "topics": [{"name": "orders", "partitions": 5}, {"name": "other", "partitions": 3}],
            "producers": producer(json!({}), 2, json!({"users": 30})),
            "groups": group(3, config),
        }));
        for _ in 0..25 {
            let consumer = format!("c{}", 1 + random.below(6));
            let instance = if random.below(3) == 0 { consumer.as_str() } else { "" };
            let (topics, action) = (
                pick(&mut random, json!([["orders"], ["other"], ["orders", "other"]])),
                pick(&mut random, json!(["start", "start", "close", "crash", "stall", "restart", "remove"])),
            );
            let _ = lab.try_act(pick(&mut random, json!([
                {"do": "add-consumer", "group": "billing", "consumer": {"name": consumer, "config": {"group.instance.id": instance}}},
                {"do": "subscribe", "consumer": consumer, "subscription": {"topics": topics}},
                {"do": "consumer", "consumer": consumer, "action": action},
            ])));
            let pause = pick(&mut random, json!([0.0004, 0.3, 1.0, 4.0])).as_f64().unwrap();
            for _ in 0..5 {
                check_single_owners(lab.wait(pause).sim(), seed);
                claims::check(lab.sim(), seed);
            }
        }
        lab.act(json!({"do": "add-consumer", "group": "billing", "consumer": {"name": "last"}}));
        lab.act(json!({"do": "set-traffic", "producer": "producer-1"})).wait(300.0);
        let (group, cluster) = (lab.group(), &lab.sim().world.cluster);
        assert_eq!(group.state(), GroupState::Stable, "seed {seed}");
        for topic in group
            .consumers
            .iter()
            .filter(|consumer| consumer.life == Life::Running)
            .flat_map(|consumer| consumer.topics())
        {
            assert!(
                cluster.partitions_of(topic).iter().all(|&p| group.progress.cursors[p].owner.is_some()),
                "seed {seed}"
            );
        }
        assert_eq!(group.progress.tally.skipped, 0, "seed {seed}");
        assert_eq!(
            (group.progress.tally.processed - group.progress.tally.twice) as i64,
            lab.sizes().iter().sum::<i64>(),
            "seed {seed}"
        );
    }
}

/// Any command at all, often a bad one.
fn any_command(random: &mut Random) -> Value {
    let mut one = |among: Value| pick(random, among);
    let (topic, group, producer) =
        (one(json!(["orders", "orders", "t", "a b"])), one(json!(["billing", "g"])), one(json!(["producer-1", "p"])));
    let (consumer, number) =
        (one(json!(["consumer-1", "consumer-2", "x", "y"])), one(json!([0, 1, 2, 3, 7, 9, 4_000_000_000_u32])));
    let keys = one(
        json!(["none", {"users": 20}, {"zipf": 5}, {"list": []}, {"list": ["", "1"]}, {"population": "song"}, {"weighted": [[null, 1], ["1", u64::MAX]]}]),
    );
    let subscription = one(
        json!([null, {"topics": [topic]}, {"topics": ["t", "orders"]}, {"pattern": ".*"}, {"pattern": "("}, {"re2j": "t"}, {"assign": {"orders": [0, 8]}}]),
    );
    let to = one(json!(["earliest", "latest", {"offset": number}]));
    let for_producer = one(
        json!([{"client": "librdkafka"}, {"client": "java"}, {"serializer": "int"}, {"acks": 0}, {"acks": 1}, {"acks": "all"}, {"partitioner": "round-robin-double-call"}, {"partitioner": "category"}, {"partitioner": "default-2.4"}, {"batch.size": number}, {"buffer.memory": 20_000}, {"max.block.ms": number}, {"retries": number}, {"linger.ms": 900}, {"request.timeout.ms": 50, "delivery.timeout.ms": 1000}, {"app.clock.skew.ms": 9_000_000}]),
    );
    let for_group = one(
        json!([{"share.acquire.mode": "record_limit"}, {"group.protocol": "consumer"}, {"group.protocol": "classic"}, {"partition.assignment.strategy": "cooperative-sticky"}, {"app.processing.ms": 700}, {"app.processing.ms": 0}, {"max.poll.interval.ms": 1000}, {"group.instance.id": "i"}, {"auto.offset.reset": "none"}, {"auto.offset.reset": "by_duration:PT5S"}, {"enable.auto.commit": false}, {"app.acknowledge": "release"}, {"app.acknowledge": "renew"}]),
    );
    let for_topic = one(
        json!([{"min.insync.replicas": 2}, {"unclean.leader.election.enable": true}, {"retention.ms": 1000, "segment.ms": 500}, {"retention.bytes": 0}]),
    );
    let (fault, action) = (
        one(json!(["none", "none", "hang", "stop", "shutdown", {"slow": number}])),
        one(json!(["start", "close", "crash", "stall", "restart", "remove"])),
    );
    let (kind, election) = (one(json!(["share", "consumer"])), one(json!(["preferred", "unclean"])));
    let partition = one(json!([null, null, -1, 1, 7]));
    one(json!([
        {"do": "send", "producer": producer, "topic": topic, "key": "1", "partition": partition},
        {"do": "burst", "producer": producer, "topic": topic, "count": number, "valueBytes": 9000, "keys": keys},
        {"do": "set-traffic", "producer": producer, "traffic": {"topic": topic, "rate": number, "valueBytes": 10, "keys": keys}},
        {"do": "set-categories", "producer": producer, "categories": {"rules": [{"keys": ["1"], "partitions": [0, number]}], "others": [number]}},
        {"do": "add-producer", "name": producer, "config": for_producer},
        {"do": "set-producer", "producer": producer, "config": for_producer},
        {"do": "set-producer", "producer": "producer-1", "config": for_producer},
        {"do": "remove-producer", "producer": "p"},
        {"do": "create-topic", "name": topic, "partitions": 2, "replicas": number},
        {"do": "set-partitions", "topic": topic, "partitions": number},
        {"do": "set-topic", "topic": topic, "config": for_topic},
        {"do": "delete-topic", "topic": topic},
        {"do": "set-cluster", "config": {"log.retention.check.interval.ms": 2000, "broker.session.timeout.ms": number, "group.share.record.lock.duration.ms": 1000, "group.share.min.record.lock.duration.ms": 1000}},
        {"do": "add-broker"},
        {"do": "broker", "broker": number, "fault": fault},
        {"do": "add-group", "name": group, "config": for_group, "subscription": subscription, "consumers": [{"name": consumer}]},
        {"do": "replace-group", "group": group, "name": format!("{kind}{number}"), "type": kind},
        {"do": "elect-leaders", "type": election},
        {"do": "set-group", "group": group, "config": for_group},
        {"do": "reset-offsets", "group": group, "to": to},
        {"do": "remove-group", "group": "g"},
        {"do": "add-consumer", "group": group, "consumer": {"name": consumer, "subscription": subscription}},
        {"do": "set-consumer", "consumer": consumer, "config": for_group},
        {"do": "subscribe", "consumer": consumer, "subscription": subscription},
        {"do": "seek", "consumer": consumer, "topic": topic, "partition": 0, "to": to},
        {"do": "consumer", "consumer": consumer, "action": action},
    ]))
}

/// The whole state as text, less the matcher's address.
fn state(sim: &Sim) -> String {
    format!("{sim:?}")
        .split("matcher: ")
        .map(|part| part.trim_start_matches(|c: char| c.is_ascii_alphanumeric()))
        .collect()
}

fn random_run(seed: u32, commands: u32) -> (Lab, Vec<(Time, String)>) {
    let mut random = Random::new(seed, 3);
    let topics = json!([{"name": "orders", "partitions": 3, "replicas": 1 + seed % 3}]);
    let mut lab =
        Lab::new(json!({"seed": seed, "topics": topics, "producers": producer(json!({}), 40, json!({"users": 9}))}));
    let mut states = Vec::new();
    for step in 0..commands {
        let before = (step % 16 == 0).then(|| state(lab.sim()));
        if let (Err(refusal), Some(before)) = (lab.try_act(any_command(&mut random)), before) {
            assert!(before == state(lab.sim()), "seed {seed}: {refusal} changed something");
        }
        lab.wait(pick(&mut random, json!([0.0, 0.0007, 0.1, 2.0, 9.0])).as_f64().unwrap());
        check_accounts(lab.sim(), seed);
        claims::check(lab.sim(), seed);
        if step % 8 == seed % 8 {
            claims::check_views(&lab.0, seed);
        }
        if step % 40 == 39 {
            states.push((lab.wait(0.5).sim().now(), state(lab.sim())));
            lab.wait(0.5);
        }
    }
    (lab, states)
}

#[wasm_bindgen_test(unsupported = test)]
fn rewinding_and_links_give_the_same_state_as_running_straight_through() {
    for seed in seeds(25) {
        let (mut lab, states) = random_run(seed, 120);
        let linked = link::decode(&link::encode(&lab.0.scenario())).unwrap();
        assert!(state(&Run::until(&linked, matches, linked.at_ms).unwrap().sim) == state(lab.sim()), "seed {seed}");
        for (at, expected) in states.iter().rev().chain(&states) {
            lab.0.run_to(*at).unwrap();
            assert!(state(lab.sim()) == *expected, "seed {seed} at {at:?}");
        }
        let mut in_small_steps = Session::new(linked, matches).unwrap();
        in_small_steps.seek(states[0].0);
        while !in_small_steps.has_arrived() {
            in_small_steps.advance(7).unwrap();
        }
        assert!(state(in_small_steps.sim()) == states[0].1, "seed {seed}");
    }
}
