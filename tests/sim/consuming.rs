use crate::lab::*;
use partition_lab::explain::reasons::{OrderCause, order_cause};
use partition_lab::sim::consumer::{ConsumerError, Life};
use partition_lab::sim::{Note, Refusal};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

fn subscribe(subscription: serde_json::Value) -> serde_json::Value {
    json!({"do": "subscribe", "consumer": "c1", "subscription": subscription})
}

fn create(topic: &str) -> serde_json::Value {
    json!({"do": "create-topic", "name": topic, "partitions": 1})
}

#[wasm_bindgen_test(unsupported = test)]
fn patterns_match_whole_names_and_subscriptions_do_not_mix() {
    let mut lab = Lab::new(json!({"groups": group(1, json!({}))}));
    lab.act(create("topic-1")).act(create("topic-2")).act(create("__consumer_offsets"));
    assert_eq!(lab.try_act(subscribe(json!({"pattern": "^topic"}))), Err(Refusal::MixedSubscription));
    lab.act(subscribe(json!(null)));
    assert_eq!(lab.try_act(subscribe(json!({"re2j": "t.*"}))), Err(Refusal::Re2jNeedsNewProtocol));
    for (pattern, expected) in
        [("^topic", ""), ("^topic.*", "topic-1-0, topic-2-0"), (r"^(?!orders|\Qtopic-1\E).*", "topic-2-0")]
    {
        assert_eq!(lab.act(subscribe(json!({"pattern": pattern}))).wait(4.0).assignment("c1"), expected);
    }
    assert_eq!(lab.act(create("topic-3")).wait(290.0).assignment("c1"), "topic-2-0");
    assert_eq!(lab.wait(10.0).assignment("c1"), "topic-2-0, topic-3-0");
}

#[wasm_bindgen_test(unsupported = test)]
fn the_broker_evaluates_re2j_on_a_heartbeat() {
    let mut lab = Lab::new(json!({"groups": group(1, json!({"group.protocol": "consumer"}))}));
    lab.act(subscribe(json!(null)));
    assert!(matches!(lab.try_act(subscribe(json!({"re2j": "(?!a).*"}))), Err(Refusal::BadPattern { .. })));
    lab.act(subscribe(json!({"re2j": "_.*"}))).wait(1.0).act(create("__consumer_offsets"));
    assert_eq!(lab.wait(8.0).assignment("c1"), "");
    assert_eq!(lab.wait(7.0).assignment("c1"), "__consumer_offsets-0");
}

#[wasm_bindgen_test(unsupported = test)]
fn latest_skips_what_new_partitions_got_before_the_group_noticed() {
    let mut lab = Lab::new(json!({"groups": group(1, json!({}))}));
    lab.act(json!({"do": "set-partitions", "topic": "orders", "partitions": 12}))
        .burst(100, json!({"cycle": 100}))
        .wait(310.0);
    assert_eq!(lab.group().progress.tally.skipped as i64, lab.sizes()[6..].iter().sum::<i64>());
    assert_eq!(lab.group().progress.tally.skipped + lab.group().progress.tally.processed, 100);
}

#[wasm_bindgen_test(unsupported = test)]
fn assign_cannot_commit_beside_members() {
    let mut lab = Lab::new(json!({"groups": group(2, json!({}))}));
    lab.act(subscribe(json!(null))).act(subscribe(json!({"assign": {"orders": [4]}})));
    assert_eq!(lab.assignment("c1"), "orders-4");
    lab.wait(4.0).send(Some("user-42")).wait(6.0);
    assert_eq!((lab.consumer("c1").processed, lab.consumer("c2").processed), (1, 1));
    assert_eq!(lab.consumer("c1").error, Some(ConsumerError::CommitWithoutMembership));
}

#[wasm_bindgen_test(unsupported = test)]
fn slow_processing_is_evicted_and_repeats() {
    let mut lab = Lab::new(json!({"groups": group(1, json!({"app.processing.ms": 601}))}));
    lab.consumer_does("c1", "close")
        .burst(600, json!({"list": ["a"]}))
        .wait(1.0)
        .consumer_does("c1", "start")
        .wait(302.0);
    assert_eq!(lab.group().progress.tally.evictions, 0);
    assert_eq!(lab.wait(2.0).group().progress.tally.evictions, 1);
    assert!(lab.wait(60.0).group().progress.tally.twice > 50);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_crash_repeats_work_after_a_late_commit_and_skips_it_after_an_early_one() {
    for (when, twice, skipped) in [("after-processing", 4, 0), ("before-processing", 0, 6)] {
        let config = json!({"app.processing.ms": 1000, "enable.auto.commit": false, "app.manual.commit": when, "auto.offset.reset": "earliest"});
        let mut lab = Lab::new(json!({"groups": group(2, config)}));
        lab.burst(10, json!({"list": ["user-42"]})).wait(4.5).consumer_does("c2", "crash").wait(40.0);
        assert_eq!(lab.assignment("c1"), "orders-0, orders-1, orders-2");
        let tally = lab.wait(30.0).group().progress.tally;
        assert_eq!((tally.twice, tally.skipped), (twice, skipped));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn seeking_resetting_and_retention() {
    let topics = json!([{"name": "orders", "partitions": 1, "config": {"retention.ms": 60_000}}]);
    let mut lab = Lab::new(json!({"topics": topics, "groups": group(1, json!({}))}));
    lab.burst(10, json!("none"))
        .wait(6.0)
        .act(json!({"do": "seek", "consumer": "c1", "topic": "orders", "partition": 0, "to": {"offset": 7}}));
    assert_eq!(lab.wait(1.0).group().progress.tally.twice, 3);
    let reset = json!({"do": "reset-offsets", "group": "billing", "to": "earliest"});
    assert!(matches!(lab.try_act(reset.clone()), Err(Refusal::GroupActive { .. })));
    lab.consumer_does("c1", "close").act(reset).wait(300.0);
    assert!(lab.saw(|note| matches!(note, Note::Expired { start: 10, .. })));
    lab.act(json!({"do": "set-group", "group": "billing", "config": {"auto.offset.reset": "none"}}))
        .consumer_does("c1", "start");
    assert_eq!(lab.wait(4.0).consumer("c1").life, Life::Failed);
    assert!(matches!(lab.consumer("c1").error, Some(ConsumerError::OutOfRange { .. })));
}

#[wasm_bindgen_test(unsupported = test)]
fn the_order_check_names_its_cause() {
    let cause = |lab: &Lab| order_cause(lab.group(), &lab.group().progress.order.breaks[0]);
    let mut lab = Lab::new(
        json!({"producers": producer(json!({}), 50, json!({"list": ["a"]})), "groups": group(6, json!({"app.processing.ms": 50}))}),
    );
    assert_eq!(lab.wait(5.0).group().progress.tally.reordered, 0);
    lab.act(json!({"do": "set-categories", "producer": "producer-1", "categories": {"rules": [{"keys": ["a"], "partitions": [3, 4]}]}}));
    assert_eq!(cause(lab.wait(1.0)), OrderCause::RouteChanged);
    assert_eq!(cause(lab.wait(10.0)), OrderCause::Split);
    let missing = json!({"do": "set-categories", "producer": "producer-1", "categories": {"others": [6]}});
    assert!(matches!(lab.try_act(missing), Err(Refusal::Categories { .. })));
}

#[wasm_bindgen_test(unsupported = test)]
fn share_consumers_split_a_partition_and_redeliver() {
    let mut groups =
        group(5, json!({"share.acquire.mode": "record_limit", "max.poll.records": 2, "app.processing.ms": 100}));
    groups[0]["type"] = json!("share");
    let mut lab = Lab::new(json!({"topics": [{"name": "orders", "partitions": 1}], "groups": groups}));
    assert!(lab.burst(50, json!("none")).wait(1.1).group().consumers.iter().all(|consumer| consumer.processed == 10));
    lab.act(json!({"do": "set-group", "group": "billing", "config": {"app.acknowledge": "release"}}))
        .send(None)
        .wait(2.0);
    assert_eq!((lab.group().progress.tally.processed, lab.group().progress.tally.archived), (55, 1));
    lab.act(json!({"do": "set-group", "group": "billing", "config": {"app.acknowledge": "accept"}}))
        .burst(10, json!("none"))
        .wait(0.05);
    assert_eq!(lab.consumer_does("c1", "stall").wait(29.0).group().progress.tally.processed, 63);
    assert_eq!(lab.wait(2.0).group().progress.tally.processed, 65);
    lab.burst(10, json!("none")).wait(0.05).consumer_does("c2", "crash");
    assert_eq!(lab.wait(1.0).group().progress.tally.processed, 75);
}

#[wasm_bindgen_test(unsupported = test)]
fn slowing_down_in_the_middle_of_a_batch_is_evicted_too() {
    let mut lab = Lab::new(json!({"groups": group(1, json!({"app.processing.ms": 10}))}));
    lab.burst(500, json!({"list": ["a"]})).wait(2.0);
    lab.act(json!({"do": "set-consumer", "consumer": "c1", "config": {"app.processing.ms": 2000}}));
    assert_eq!(lab.wait(301.0).group().progress.tally.evictions, 1);
}
