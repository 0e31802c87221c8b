use crate::lab::*;
use partition_lab::explain::reasons::{Situation, situation};
use partition_lab::sim::{BrokerId, Note};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

fn replicated(producer_config: serde_json::Value, topic_config: serde_json::Value) -> Lab {
    Lab::new(json!({
        "topics": [{"name": "orders", "partitions": 1, "replicas": 3, "config": topic_config}],
        "producers": producer(producer_config, 10, json!({"users": 5})),
    }))
}

fn partition(lab: &Lab) -> &partition_lab::sim::broker::Partition {
    &lab.sim().world.cluster.partitions[0]
}

#[wasm_bindgen_test(unsupported = test)]
fn acks_1_loses_what_a_lagging_follower_lacks() {
    for (acks, loses) in [("1", true), ("all", false)] {
        let mut lab = replicated(json!({"acks": acks}), json!({}));
        lab.wait(1.0).broker(1, json!({"slow": 3000})).wait(5.0).broker(0, json!("stop")).wait(8.9);
        assert_eq!(partition(&lab).leader, Some(BrokerId(0)));
        assert_eq!(partition(lab.wait(0.2)).leader, Some(BrokerId(1)));
        assert_eq!(partition(&lab).lost > 0, loses);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn consumers_stop_at_the_high_watermark_until_the_isr_shrinks() {
    let mut lab = replicated(json!({"acks": 1}), json!({}));
    lab.wait(0.95).broker(2, json!("hang")).wait(20.0);
    assert_eq!((partition(&lab).high_watermark, lab.group().progress.tally.processed), (10, 10));
    assert_eq!(partition(lab.wait(25.0)).in_sync().count(), 2);
    assert_eq!(lab.group().progress.tally.processed as i64, partition(&lab).log.end);
    assert_eq!(partition(lab.broker(2, json!("none")).wait(1.0)).in_sync().count(), 3);
}

#[wasm_bindgen_test(unsupported = test)]
fn only_an_unclean_election_takes_a_replica_that_is_out_of_sync() {
    let mut lab = replicated(json!({}), json!({}));
    lab.broker(1, json!("stop")).broker(2, json!("stop")).wait(20.0).broker(0, json!("stop")).wait(10.0);
    assert_eq!(partition(lab.broker(1, json!("none")).wait(5.0)).leader, None);
    lab.act(json!({"do": "set-topic", "topic": "orders", "config": {"unclean.leader.election.enable": true}}));
    assert_eq!(partition(lab.wait(260.0)).leader, None);
    lab.wait(10.0);
    assert!(lab.saw(|note| matches!(note, Note::Elected { broker: 1, clean: false, .. })));
    assert!(partition(&lab).lost >= 190);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_retry_duplicates_only_without_idempotence() {
    for idempotent in [true, false] {
        let config = json!({"enable.idempotence": idempotent, "request.timeout.ms": 1000});
        let mut lab = Lab::new(json!({"producers": producer(config, 0, json!("none"))}));
        lab.broker(1, json!({"slow": 1500})).send(Some("user-42")).wait(1.6).broker(1, json!("none")).wait(5.0);
        assert_eq!(lab.sizes()[4], if idempotent { 1 } else { 2 });
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_first_group_gets_a_coordinator_whichever_brokers_are_down() {
    for survivor in 0..5 {
        let mut lab = Lab::new(json!({"brokers": 5, "groups": []}));
        (0..5).filter(|&broker| broker != survivor).for_each(|broker| _ = lab.broker(broker, json!("shutdown")));
        let mut billing = group(1, json!({}))[0].take();
        billing["do"] = json!("add-group");
        assert_eq!(lab.wait(5.0).act(billing).wait(5.0).group().consumers[0].partitions().len(), 6);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_member_that_closes_unheard_is_not_called_static() {
    let mut lab = Lab::new(json!({"groups": group(2, json!({}))}));
    let close = |consumer| json!({"do": "consumer", "consumer": consumer, "action": "close"});
    lab.act(close("c1")).wait(5.0).broker(0, json!("stop")).wait(1.0).act(close("c2")).wait(1.0);
    let situations: Vec<_> =
        lab.group().consumers.iter().map(|consumer| situation(lab.group(), consumer, &lab.sim().world)).collect();
    assert_eq!(situations, [Situation::Closed, Situation::ClosedUnheard]);
}
