//! What the overview and the close-ups show.

use crate::lab::*;
use partition_lab::explain::close_up::group::InsideGroup;
use partition_lab::explain::close_up::producer::InsideProducer;
use partition_lab::explain::close_up::replicas::Replicas;
use partition_lab::explain::close_up::tenures::{self, Row};
use partition_lab::explain::draft::Draft;
use partition_lab::explain::marks::{Room, Trait};
use partition_lab::explain::overview::{Logs, Look, Overview};
use partition_lab::explain::working::{Rule, Working};
use partition_lab::kafka::pattern::matches;
use partition_lab::scenario::{Scenario, Session};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

fn example(json: &str, seconds: f64) -> Lab {
    let mut lab = Lab(Session::new(Scenario::from_json(json).unwrap(), matches).unwrap());
    lab.wait(seconds);
    lab
}

fn overview(lab: &Lab) -> Overview {
    Overview::of(lab.sim(), Look { slots: 6, group: Some(lab.group().id), ..Look::default() })
}

fn story(row: &Row) -> Vec<String> {
    row.spans.iter().map(|span| span.labels[0].plain()).collect()
}

#[wasm_bindgen_test(unsupported = test)]
fn a_large_run_names_its_lagging_partitions_and_their_owner() {
    let overview = overview(&example(include_str!("../../static/examples/lagging.json"), 40.0));
    let Logs::Grid(grid) = overview.logs else { panic!("48 partitions are drawn as lanes") };
    let hot = grid.rows.iter().flat_map(|row| row.cells.iter().filter(|cell| cell.heat > 1).map(|_| row.name.plain()));
    assert_eq!(hot.collect::<Vec<_>>(), ["orders", "payments", "refunds"]);
    assert!(grid.summary.text.plain().contains("consumer-01"));
    let overloaded = overview.groups.boxes[0].cards.iter().filter(|card| card.load.as_ref().unwrap().is_over);
    assert_eq!(overloaded.map(|card| card.name.as_str()).collect::<Vec<_>>(), ["consumer-01"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_producer_sends_to_several_topics_at_their_own_rates() {
    let traffic = |topic: &str, rate: u32| json!({"topic": topic, "rate": rate, "valueBytes": 1, "keys": {"users": 9}});
    let mut lab =
        Lab::new(json!({"topics": [{"name": "orders", "partitions": 1}, {"name": "clicks", "partitions": 1}]}));
    lab.act(json!({"do": "set-traffic", "producer": "producer-1", "traffic": [traffic("orders", 2), traffic("clicks", 30)]})).wait(9.99);
    assert_eq!(
        lab.sim().world.cluster.partitions.iter().map(|partition| partition.log.end).collect::<Vec<_>>(),
        [20, 300]
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn a_tray_marks_the_record_that_overtook() {
    let mut lab = Lab::new(json!({"topics": [{"name": "orders", "partitions": 2}], "groups": group(2, json!({}))}));
    lab.act(json!({"do": "set-consumer", "consumer": "c1", "config": {"app.processing.ms": 3000}})).wait(10.0);
    for (partition, value) in [(0, "first"), (1, "second"), (1, "third")] {
        lab.act(json!({"do": "send", "producer": "producer-1", "topic": "orders", "key": "k", "value": value, "partition": partition})).wait(0.1);
    }
    let cards = &overview(lab.wait(8.0)).groups.boxes[0].cards;
    let chips: Vec<_> =
        cards.iter().flat_map(|card| &card.tray).map(|chip| (chip.caption.as_str(), chip.traits.clone())).collect();
    assert_eq!(
        chips,
        [("first", vec![Trait::Late]), ("second", vec![Trait::Overtook]), ("third", vec![Trait::Overtook])]
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn the_partitioner_shows_the_rule_that_it_follows() {
    let rule = |config, key: Option<&str>| {
        let lab = Lab::new(json!({"producers": producer(config, 0, json!("none"))}));
        Working::of(&Draft::keyed("orders", key.map(Into::into)), &lab.sim().producers[0], lab.sim()).outcome.unwrap()
    };
    assert_eq!(
        rule(json!({}), Some("alice")),
        (Rule::Hash { how: "murmur2 hash".into(), number: 1_951_417_749, partitions: 6 }, 3)
    );
    assert!(matches!(rule(json!({}), None).0, Rule::Sticky { filled: Some((0, 16_384)), .. }));
    assert!(matches!(rule(json!({"partitioner": "round-robin"}), Some("alice")).0, Rule::Turn { partitions: 6, .. }));
    assert!(matches!(rule(json!({"partitioner": "category"}), Some("alice")).0, Rule::Table { .. }));
}

#[wasm_bindgen_test(unsupported = test)]
fn in_an_avalanche_the_hung_brokers_partitions_hold_the_whole_buffer() {
    let lab = example(include_str!("../../static/examples/avalanche.json"), 14.0);
    let (sim, producer) = (lab.sim(), &lab.sim().producers[0]);
    let inside =
        InsideProducer::of(sim, producer, &Working::of(&Draft::default(), producer, sim), Room::default(), false);
    assert!(inside.buffer.iter().all(|cell| matches!(cell, Some((1 | 4, true)))));
    let busy = inside.links.iter().map(|link| link.queues.iter().any(|queue| !queue.batches.is_empty()));
    assert_eq!(busy.collect::<Vec<_>>(), [false, true, false]);
    assert_eq!(inside.wait.unwrap().setting, "max.block.ms");
}

#[wasm_bindgen_test(unsupported = test)]
fn an_election_cuts_off_the_tail_that_only_the_leader_had() {
    let topics = json!([{"name": "orders", "partitions": 1, "assignment": [[0, 1]]}]);
    let mut lab = Lab::new(json!({"topics": topics, "producers": producer(json!({"acks": 1}), 0, json!("none"))}));
    lab.burst(2, json!({"users": 3}))
        .wait(1.0)
        .broker(1, json!({"slow": 5000}))
        .send(None)
        .wait(0.2)
        .burst(3, json!({"users": 3}))
        .wait(0.5);
    let shown = |lab: &Lab| Replicas::of(lab.sim(), Default::default(), None, None, Room::default());
    assert_eq!((shown(&lab).watermark, shown(&lab).logs[0].chips.len()), (Some(2), 6));
    let after = shown(lab.broker(0, json!("stop")).wait(12.0));
    let (cut, fate) = after.logs[0].cut.clone().unwrap();
    assert_eq!((cut, after.logs[1].is_leader, after.logs[1].chips.len()), (3..6, true, 3));
    assert!(fate.plain().contains("acknowledged, and lost"), "{}", fate.plain());
}

#[wasm_bindgen_test(unsupported = test)]
fn a_rebalance_names_who_is_waited_for() {
    let mut lab = Lab::new(json!({"groups": group(2, json!({}))}));
    lab.wait(1.0)
        .consumer_does("c1", "stall")
        .act(json!({"do": "add-consumer", "group": "billing", "consumer": {"name": "c3"}}))
        .wait(8.0);
    let inside = InsideGroup::of(lab.sim(), lab.group(), Room::default(), false);
    assert_eq!(story(&inside.coordinator).pop().unwrap(), "Preparing a rebalance: waiting for A");
    assert_eq!(story(&inside.members[1]), ["reading partitions 3, 4, 5", "gave up 3, 4, 5; waiting"]);
    let unread = inside.partitions.iter().map(|row| row.spans.last().unwrap().look == tenures::Look::Unread);
    assert_eq!(unread.skip(3).collect::<Vec<_>>(), [true; 3]);
}

#[wasm_bindgen_test(unsupported = test)]
fn each_protocol_is_drawn_with_its_own_messages() {
    for (protocol, joins) in [("classic", true), ("consumer", false)] {
        let mut lab = Lab::new(json!({"groups": group(2, json!({"group.protocol": protocol}))}));
        lab.wait(1.0).act(json!({"do": "add-consumer", "group": "billing", "consumer": {"name": "c3"}})).wait(15.0);
        let labels: String = InsideGroup::of(lab.sim(), lab.group(), Room::default(), false)
            .arrows
            .iter()
            .map(|arrow| arrow.label.plain())
            .collect();
        assert_eq!(
            [labels.contains("JoinGroup"), labels.contains("SyncGroup"), labels.contains("Heartbeat")],
            [joins, joins, true],
            "{labels}"
        );
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_producers_close_up_counts_only_its_own_records() {
    let mut lab = Lab::new(json!({"producers": producer(json!({}), 60, json!({"users": 50}))}));
    let sim = lab.act(json!({"do": "add-producer", "name": "quiet"})).wait(3.0).sim();
    let is_busy = |producer| {
        let inside =
            InsideProducer::of(sim, producer, &Working::of(&Draft::default(), producer, sim), Room::default(), false);
        inside.links.iter().flat_map(|link| &link.history).any(|&share| share > 0.0)
    };
    assert_eq!(sim.producers.iter().map(is_busy).collect::<Vec<_>>(), [true, false]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_grid_tells_of_sharers_of_missing_readers_and_of_leaders() {
    let grid = |lab: &Lab, by_broker| match Overview::of(
        lab.sim(),
        Look { by_broker, group: Some(lab.group().id), ..Look::default() },
    )
    .logs
    {
        Logs::Grid(grid) => grid,
        Logs::Lanes(_) => panic!("30 partitions are drawn as lanes"),
    };
    let (topics, mut sharing) = (json!([{"name": "orders", "partitions": 30}]), group(60, json!({})));
    sharing[0]["type"] = json!("share");
    let shared = grid(&Lab::new(json!({"topics": topics, "groups": sharing})), false);
    assert!(shared.rows[0].cells.iter().all(|cell| cell.owner.as_ref().unwrap().letter == "×2"));

    let mut lab = Lab::new(json!({"topics": topics}));
    let summary = grid(lab.consumer_does("consumer-1", "crash").wait(1.0), false).summary.text.plain();
    assert_eq!(summary, "Nobody in billing reads 10 of its partitions.");
    let by_broker = grid(lab.broker(2, json!("shutdown")).wait(1.0), true);
    assert_eq!(by_broker.rows.iter().map(|row| row.cells.len()).collect::<Vec<_>>(), [10, 10, 0, 10]);
    assert_eq!(by_broker.summary.text.plain(), "10 partitions have no working leader.");
}
