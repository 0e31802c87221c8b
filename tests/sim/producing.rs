use crate::lab::*;
use partition_lab::explain::{draft::Draft, working};
use partition_lab::sim::Timer;
use partition_lab::sim::producer::SendError;
use partition_lab::sim::{EPOCH_MS, Refusal};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

fn with(config: serde_json::Value, partitions: u32) -> Lab {
    Lab::new(
        json!({"topics": [{"name": "orders", "partitions": partitions}], "producers": producer(config, 0, json!("none"))}),
    )
}

fn results(lab: &Lab) -> Vec<Result<i64, SendError>> {
    lab.sim().producers[0].receipts.iter().map(|receipt| receipt.result).collect()
}

fn used(lab: &Lab) -> usize {
    lab.sizes().iter().filter(|&&size| size > 0).count()
}

#[wasm_bindgen_test(unsupported = test)]
fn keyless_records_stick_for_97_awaited_sends() {
    let mut lab = with(json!({}), 200);
    for _ in 0..97 {
        lab.send(None).wait(0.1);
    }
    assert_eq!(used(&lab), 1);
    assert_eq!(used(lab.send(None).wait(0.1)), 2);
}

#[wasm_bindgen_test(unsupported = test)]
fn the_second_era_switches_with_each_batch() {
    let mut lab = with(json!({"partitioner": "default-2.4"}), 2);
    assert_eq!(lab.send(None).wait(0.1).send(None).wait(0.1).sizes(), [1, 1]);
    let mut sizes = lab.burst(200, json!("none")).wait(1.0).sizes();
    sizes.sort_unstable();
    assert_eq!(sizes, [1 + 52, 1 + 148]);
}

#[wasm_bindgen_test(unsupported = test)]
fn round_robin_is_even_unless_it_is_asked_twice() {
    let sizes = |partitioner, count| {
        with(json!({"partitioner": partitioner}), count).burst(48, json!("none")).wait(1.0).sizes()
    };
    assert_eq!(sizes("default-2.3", 4), [12; 4]);
    assert_eq!(sizes("round-robin", 4), [12; 4]);
    assert_eq!(sizes("round-robin-double-call", 16).iter().filter(|&&size| size == 0).count(), 8);
    let mut odd = with(json!({"partitioner": "round-robin-double-call"}), 3);
    (0..6).for_each(|_| _ = odd.send(None).wait(0.1));
    assert_eq!(odd.sizes(), [2; 3]);
}

#[wasm_bindgen_test(unsupported = test)]
fn the_empty_key_is_a_key_except_to_librdkafka() {
    for (client, scatters) in [("java", false), ("librdkafka", true)] {
        let mut lab = with(json!({"client": client}), 12);
        for _ in 0..20 {
            lab.send(Some("")).wait(0.1);
        }
        assert_eq!(lab.sizes()[9] < 20, scatters);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_preview_is_where_the_record_goes() {
    for config in [
        json!({}),
        json!({"partitioner": "random"}),
        json!({"client": "kafkajs"}),
        json!({"partitioner": "default-2.4"}),
    ] {
        let mut lab = with(config, 7);
        for _ in 0..10 {
            let draft = Draft { value: "v".repeat(100), ..Draft::keyed("orders", None) };
            let partition = working::preview(&draft, &lab.sim().producers[0], lab.sim()).unwrap().partition as usize;
            let before = lab.sizes()[partition];
            assert_eq!(lab.send(None).wait(0.1).sizes()[partition], before + 1);
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_partition_out_of_range_blocks_and_a_negative_one_throws() {
    let send = |extra: &str, value: i64| json!({"do": "send", "producer": "producer-1", "topic": "orders", "key": "a", extra: value});
    let mut lab = with(json!({}), 3);
    assert_eq!(lab.try_act(send("partition", -1)), Err(Refusal::NegativePartition { partition: -1 }));
    assert_eq!(lab.try_act(send("timestamp", -1)), Err(Refusal::NegativeTimestamp));
    assert_eq!(results(lab.act(send("partition", 3)).wait(59.9)), []);
    assert_eq!(results(lab.wait(0.2)), [Err(SendError::NoSuchPartition { partition: 3, partitions: 3, ms: 60_000 })]);
    lab.act(send("partition", 3)).wait(5.0).act(json!({"do": "set-partitions", "topic": "orders", "partitions": 4}));
    assert_eq!(lab.wait(2.0).sizes(), [0, 0, 0, 1]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_producer_notices_new_partitions_when_its_metadata_ages() {
    let mut lab = with(json!({}), 6);
    lab.send(Some("牛")).wait(1.0).act(json!({"do": "set-partitions", "topic": "orders", "partitions": 12})).wait(1.0);
    assert!(lab.sim().waits().iter().any(|wait| wait.timer == Timer::MetadataAge));
    let known = |lab: &Lab| lab.sim().producers[0].known_partitions(Default::default(), &lab.sim().world);
    assert_eq!(known(lab.wait(200.0).send(Some("牛"))), 6);
    assert_eq!(known(lab.wait(100.0)), 12);
    let shrink = lab.try_act(json!({"do": "set-partitions", "topic": "orders", "partitions": 3}));
    assert_eq!(shrink, Err(Refusal::Shrink { topic: "orders".into(), partitions: 12 }));
}

#[wasm_bindgen_test(unsupported = test)]
fn one_bad_timestamp_fails_its_whole_batch_unless_the_broker_stamps() {
    let send = |timestamp: i64| json!({"do": "send", "producer": "producer-1", "topic": "orders", "key": "a", "timestamp": timestamp});
    let late = EPOCH_MS + 7_200_000;
    let mut lab = with(json!({}), 1);
    lab.act(send(0)).act(send(late)).wait(1.0).act(send(late)).act(send(late)).wait(1.0).act(send(0)).wait(1.0);
    let errors =
        [SendError::BatchMate, SendError::InvalidTimestamp, SendError::InvalidRecord, SendError::InvalidRecord];
    assert_eq!(results(&lab), [&errors.map(Err)[..], &[Ok(0)]].concat());
    lab.act(json!({"do": "set-topic", "topic": "orders", "config": {"message.timestamp.type": "LogAppendTime"}}));
    let stamp = |lab: &Lab| lab.sim().producers[0].receipts.back().map(|r| (r.result, r.record.timestamp)).unwrap();
    assert_eq!(stamp(lab.act(send(late)).wait(1.0)), (Ok(1), EPOCH_MS + 3005));
    lab.act(json!({"do": "set-producer", "producer": "producer-1", "config": {"acks": 0}}));
    assert_eq!(stamp(lab.act(send(late)).wait(1.0)), (Ok(-1), late));
}

#[wasm_bindgen_test(unsupported = test)]
fn only_settings_that_were_left_alone_give_way() {
    let set = |config| json!({"do": "set-producer", "producer": "producer-1", "config": config});
    let mut lab = with(json!({}), 1);
    assert_eq!(
        lab.act(set(json!({"request.timeout.ms": 200_000}))).sim().producers[0].settings.delivery_timeout_ms,
        200_005
    );
    lab.act(set(json!({"request.timeout.ms": 1000, "delivery.timeout.ms": 40_000, "enable.idempotence": true})));
    assert_eq!(
        lab.try_act(set(json!({"request.timeout.ms": 60_000}))),
        Err(Refusal::DeliveryTimeout { least: 60_005 })
    );
    assert_eq!(lab.try_act(set(json!({"acks": 1}))), Err(Refusal::IdempotenceNeedsAcks));
}
