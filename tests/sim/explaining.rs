//! What Why?, the charts and the errors say, in words.

use crate::lab::*;
use partition_lab::explain::charts::SkewChart;
use partition_lab::explain::draft::Draft;
use partition_lab::explain::why::{Block, Explanation};
use partition_lab::explain::working::Working;
use partition_lab::explain::{Subject, status};
use partition_lab::scenario::Scenario;
use partition_lab::words::{self, Labels};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

impl Lab {
    fn explain(&self, subject: Subject) -> String {
        let said = |block: Block| match block {
            Block::Remark(remark) => remark.text.plain(),
            Block::Link(_, name, rest) => name.then(&rest).plain(),
            _ => String::new(),
        };
        Explanation::of(subject, self.sim(), &Draft::default(), None)
            .reasons
            .into_iter()
            .map(said)
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn why(&self, name: &str) -> String {
        self.explain(Subject::named(self.sim(), name).unwrap())
    }

    fn working(&self, key: &str) -> Working {
        Working::of(&Draft::keyed("orders", Some(key.into())), &self.sim().producers[0], self.sim())
    }

    fn skew(&self, topic: &str) -> (f64, String) {
        let chart = SkewChart::of(self.sim(), self.sim().world.cluster.topic_named(topic).unwrap()).unwrap();
        (chart.ratio, chart.remarks.iter().map(|remark| remark.text.plain()).collect())
    }

    fn waits(&self) -> String {
        let show = |wait: &_| status::Countdown::of(wait, self.sim());
        status::waits(self.sim()).iter().map(show).map(|wait| format!("{} {}\n", wait.left, wait.setting)).collect()
    }
}

#[track_caller]
fn says(text: impl AsRef<str>, wanted: &str, unwanted: &str) {
    assert!(text.as_ref().contains(wanted) && !text.as_ref().contains(unwanted), "{}", text.as_ref());
}

#[wasm_bindgen_test(unsupported = test)]
fn a_stalled_consumer_is_trusted_only_until_its_eviction() {
    for protocol in ["classic", "consumer"] {
        let mut lab =
            Lab::new(json!({"groups": group(2, json!({"group.protocol": protocol, "max.poll.interval.ms": 10_000}))}));
        says(lab.consumer_does("c1", "stall").wait(5.0).why("c1"), "still trusts", "out of the group");
        says(lab.wait(20.0).why("c1"), "out of the group", "still trusts");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn an_idle_consumer_is_told_the_real_cause() {
    let mut lab = Lab::new(json!({"groups": group(7, json!({}))}));
    says(lab.why("c7"), "6 partitions", "metadata");
    lab.act(json!({"do": "set-partitions", "topic": "orders", "partitions": 12})).wait(5.0);
    says(lab.why("c7"), "metadata", "7 members");

    let mut groups = group(3, json!({"group.protocol": "consumer", "group.remote.assignor": "range"}));
    groups[0]["subscription"] = json!({"topics": ["orders", "other"]});
    let topics = json!([{"name": "orders", "partitions": 2}, {"name": "other", "partitions": 2}]);
    let lab = Lab::new(json!({"topics": topics, "groups": groups}));
    let idle = ["c1", "c2", "c3"].into_iter().find(|name| lab.assignment(name).is_empty()).unwrap();
    says(lab.why(idle), "uniform", "roundrobin");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_group_is_cooperative_once_each_consumer_is() {
    let mut lab = Lab::new(json!({"groups": group(2, json!({}))}));
    let mut upgrade = |consumer: &str| {
        lab.act(json!({"do": "set-consumer", "consumer": consumer, "config": {"partition.assignment.strategy": "cooperative-sticky"}}));
        lab.wait(20.0).why("billing")
    };
    says(upgrade("c1"), &words::named("protocol", "mixed").plain(), &words::named("protocol", "eager").plain());
    says(upgrade("c2"), &words::named("protocol", "cooperative").plain(), &words::named("protocol", "eager").plain());
}

#[wasm_bindgen_test(unsupported = test)]
fn a_share_group_has_no_single_owner_and_settles_only_what_it_read() {
    let mut lab = Lab::new(json!({"topics": [{"name": "orders", "partitions": 1}], "groups": []}));
    let consumers = (1..=5).map(|n| json!({"name": format!("c{n}")})).collect::<Vec<_>>();
    lab.send(Some("early")).wait(1.0);
    lab.act(json!({"do": "add-group", "name": "jobs", "type": "share", "subscription": {"topics": ["orders"]}, "consumers": consumers}));
    lab.wait(30.0).send(Some("late")).wait(5.0).consumer_does("c1", "crash").wait(1.0);
    says(lab.why("orders-0"), "c5 is one of several", "obody");
    says(lab.explain(Subject::Record(Default::default(), 0)), "without processing it", "settled");
    says(lab.explain(Subject::Record(Default::default(), 1)), "settled", "without");
}

#[wasm_bindgen_test(unsupported = test)]
fn skew_speaks_of_its_own_topic_and_of_what_really_arrived() {
    let (ratio, _) = Lab::new(json!({"producers": producer(json!({}), 5, json!("none"))})).wait(10.0).skew("orders");
    assert!(ratio > 5.0, "{ratio}");
    let (_, remarks) =
        Lab::new(json!({"producers": producer(json!({}), 5, json!({"list": ["A", "A", "A"]}))})).skew("orders");
    assert!(!remarks.contains("A, A"), "{remarks}");

    let mut lab = Lab::new(json!({
        "topics": [{"name": "orders", "partitions": 6}, {"name": "calm", "partitions": 2}],
        "producers": producer(json!({"partitioner": "round-robin"}), 20, json!({"list": ["a"]})),
    }));
    lab.act(json!({"do": "set-consumer", "consumer": "consumer-1", "config": {"app.processing.ms": 900}}));
    lab.act(json!({"do": "send", "producer": "producer-1", "topic": "calm", "key": "b"})).wait(20.0);
    assert_eq!(["orders", "calm"].map(|topic| lab.skew(topic).1.contains("Order broke")), [true, false]);
}

#[wasm_bindgen_test(unsupported = test)]
fn the_preview_refuses_what_send_refuses_and_tells_of_a_blocked_send() {
    let mut lab = Lab::new(json!({"producers": producer(json!({"serializer": "int"}), 0, json!("none"))}));
    says(lab.working("x").outcome.unwrap_err().plain(), "whole number", "partition");
    assert_eq!(lab.working("7").remark, None);
    lab.act(json!({"do": "send", "producer": "producer-1", "topic": "orders", "key": "7", "partition": 9})).wait(1.0);
    says(lab.working("7").remark.unwrap().text.plain(), "blocked", "{");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_category_table_that_is_switched_off_stands_in_nobodys_way() {
    for off in [json!({"partitioner": "default"}), json!({"client": "librdkafka"})] {
        let mut lab =
            Lab::new(json!({"topics": [{"name": "orders", "partitions": 6}, {"name": "small", "partitions": 1}]}));
        let set = |config| json!({"do": "set-producer", "producer": "producer-1", "config": config});
        let send = json!({"do": "send", "producer": "producer-1", "topic": "small", "key": "1"});
        lab.act(json!({"do": "set-categories", "producer": "producer-1", "categories": {"rules": [{"keys": ["a"], "partitions": [5]}], "others": []}}));
        lab.act(set(json!({"partitioner": "category"})));
        assert!(lab.try_act(send.clone()).is_err() && lab.try_act(set(json!({"serializer": "int"}))).is_err());
        lab.act(set(off)).act(send).act(set(json!({"serializer": "int"})));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_removed_consumer_and_a_recovered_broker_count_down() {
    let mut lab = Lab::new(json!({"topics": [{"name": "orders", "partitions": 6, "replicas": 3}]}));
    lab.consumer_does("consumer-1", "crash").consumer_does("consumer-1", "remove").wait(10.0);
    says(lab.waits(), "session.timeout.ms", "imbalance");
    lab.broker(1, json!("shutdown")).wait(5.0).broker(1, json!("none")).wait(60.0);
    says(lab.waits(), "leader.imbalance.check.interval.seconds", "session");
}

#[wasm_bindgen_test(unsupported = test)]
fn long_keys_keep_what_tells_them_apart() {
    for keys in
        [["customer-1001", "customer-1002"], ["1001-customer", "1002-customer"], ["tenant-a-orders", "tenant-b-orders"]]
    {
        let labels = Labels::among(keys);
        assert_ne!(labels.of(Some(keys[0])), labels.of(Some(keys[1])));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn errors_and_counts_read_well_in_both_languages() {
    let error = |json: &str| Scenario::from_json(json).unwrap_err().to_string();
    says(error(r#"{"version": 2, "topics": [{"name": "t", "partitions": "6"}]}"#), "topics[0].partitions", "Invalid");
    assert_eq!(
        [1, 2000].map(|count| words::say("partition-count", &[("count", &(count as u32))]).plain()),
        ["1 partition", "2,000 partitions"]
    );
    words::speak("zh-CN");
    let refusal = Lab::new(json!({})).try_act(
        json!({"do": "add-group", "name": "g", "subscription": {"pattern": "(a"}, "consumers": [{"name": "c"}]}),
    );
    let texts = [error("{,"), error(r#"{"version": 2, "brokers": true}"#), refusal.unwrap_err().to_string()];
    words::speak("en");
    for text in texts {
        let english = text.replace("JSON", "").replace("brokers", "");
        assert!(english.split(|c: char| !c.is_ascii_alphabetic()).all(|word| word.len() < 3), "{text}");
    }
}
