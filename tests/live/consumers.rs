//! `Consume.java` for a consumer group. A test's group and topic have the same name.

use crate::program::Java;
use crate::service::{each_at_once, wait_until};
use crate::{HOSTILE, broker};
use partition_lab::analysis::snippet::java_consumer;
use partition_lab::sim::{ConsumerSettings, Protocol, Settings, Subscription, config};
use serde_json::json;

const FOREVER: (&str, &str) = ("app.processing.ms", "3600000");
const MANUAL: (&str, &str) = ("enable.auto.commit", "false");

fn settings(changes: &[(&str, &str)]) -> ConsumerSettings {
    let earliest = ConsumerSettings::default().with(&config(&[("auto.offset.reset", "earliest")])).unwrap();
    earliest.with(&config(changes)).unwrap()
}

pub fn start(group: &str, client: &str, settings: &ConsumerSettings, subscription: Option<&Subscription>) -> Java {
    let code = java_consumer(group, client, settings, subscription);
    Java::start(&format!("{group}-{client}"), &[("Consume.java", &code)])
}

fn subscribe(name: &str, client: &str, changes: &[(&str, &str)]) -> Java {
    start(name, client, &settings(changes), Some(&Subscription::Topics(vec![name.into()])))
}

fn wait_for_commit(name: &str, offset: u64) {
    wait_until(&format!("{name} commits {offset}"), || broker::committed(name, name) == Some(offset));
}

#[test]
fn each_subscription_reads_what_it_names() {
    for topic in ["named.a", "named.b", "named-c"] {
        broker::create_topic(topic, 2);
        broker::write(topic, 0, topic);
        broker::write(topic, 1, topic);
    }
    let a_and_b = vec!["0 0 named.a", "0 0 named.b", "1 0 named.a", "1 0 named.b"];
    let assigned = [("named.a".into(), [1].into()), ("named-c".into(), [0, 1].into())];
    let cases = [
        ("topics", "classic", Subscription::Topics(vec!["named.a".into(), "named.b".into()]), a_and_b.clone()),
        ("pattern", "classic", Subscription::Pattern(r#"named(?!-).\w|"\\u0022"#.into()), a_and_b.clone()),
        ("re2j", "consumer", Subscription::Re2j(r#"named\.[[:alpha:]]|""#.into()), a_and_b),
        ("assign", "classic", Subscription::Assign(assigned.into()), vec!["0 0 named-c", "1 0 named-c", "1 0 named.a"]),
    ];
    each_at_once(cases, |(group, protocol, subscription, expected)| {
        let settings = settings(&[("group.protocol", protocol), MANUAL]);
        let consumer = start(group, "reader", &settings, Some(&subscription));
        let mut lines = consumer.wait_for_lines(expected.len());
        lines.sort();
        assert_eq!(lines, expected, "{group}");
        let joined = broker::describe_group(group)["members"].as_array().is_some_and(|members| !members.is_empty());
        assert_eq!(joined, group != "assign");
    });
}

#[test]
fn a_consumer_with_no_subscription_ends_without_joining() {
    let share = ConsumerSettings { protocol: Protocol::Share, ..ConsumerSettings::default() };
    let cases = [
        ("none", settings(&[]), None),
        ("no-topics", settings(&[("group.protocol", "consumer")]), Some(Subscription::Topics(vec![]))),
        ("no-partitions", settings(&[MANUAL]), Some(Subscription::Assign([("a".into(), [].into())].into()))),
        ("no-share", share, None),
    ];
    for (group, settings, subscription) in cases {
        assert_eq!(start(group, "idle", &settings, subscription.as_ref()).finish(), "Subscribed to []\n");
        assert!(broker::describe_group(group).is_null(), "{group}");
    }
}

#[test]
fn the_broker_sees_each_protocol_and_assignor() {
    let classic = |strategy| vec![("partition.assignment.strategy", strategy), ("session.timeout.ms", "40000")];
    let remote = |assignor| vec![("group.protocol", "consumer"), ("group.remote.assignor", assignor)];
    let cases = [
        ("assignor-default", vec![], "Classic", "range"),
        ("assignor-range", classic("range"), "Classic", "range"),
        ("assignor-roundrobin", classic("roundrobin"), "Classic", "roundrobin"),
        ("assignor-sticky", classic("sticky,range"), "Classic", "sticky"),
        ("assignor-cooperative", classic("cooperative-sticky"), "Classic", "cooperative-sticky"),
        ("assignor-unset", remote("unset"), "Consumer", "uniform"),
        ("assignor-uniform", remote("uniform"), "Consumer", "uniform"),
        ("assignor-server-range", remote("range"), "Consumer", "range"),
    ];
    each_at_once(cases, |(name, changes, kind, assignor)| {
        broker::create_topic_with(name, &["a"]);
        let consumer = subscribe(name, "reader", &changes);
        assert_eq!(consumer.wait_for_lines(1), ["0 0 a"]);
        let members = json!([{ "client": "reader", "instance": null }]);
        assert_eq!(broker::describe_group(name), json!({ "type": kind, "assignor": assignor, "members": members }));
    });
}

#[test]
fn hostile_names_stay_text() {
    let name = HOSTILE.concat();
    broker::create_topic_with("hostile", &["a"]);
    let settings = settings(&[("group.protocol", "consumer")]);
    let code = java_consumer(&name, &name, &settings, Some(&Subscription::Topics(vec!["hostile".into()])));
    let consumer = Java::start("hostile", &[("Consume.java", &code)]);
    assert_eq!(consumer.wait_for_lines(1), ["0 0 a"]);
    assert_eq!(broker::describe_group(&name)["members"][0]["client"], name);
}

#[test]
fn the_offset_reset_decides_where_a_new_group_starts() {
    let cases =
        [("reset-latest", "latest", vec!["0 1 new"]), ("reset-hour", "by_duration:PT1H", vec!["0 0 old", "0 1 new"])];
    each_at_once(cases, |(name, reset, expected)| {
        broker::create_topic_with(name, &["old"]);
        let consumer = subscribe(name, "reader", &[("auto.offset.reset", reset), ("auto.commit.interval.ms", "100")]);
        wait_for_commit(name, 1);
        broker::write(name, 0, "new");
        wait_for_commit(name, 2);
        assert_eq!(consumer.lines(), expected);
    });
}

/// A static member is stopped and started again, which needs no rebalance.
#[test]
fn a_manual_commit_decides_what_a_restart_reads_again() {
    let cases = [
        ("commit-before", "before-processing", false, Some(1)),
        ("commit-after", "after-processing", true, Some(1)),
        ("commit-after-unfinished", "after-processing", false, None),
        ("commit-never", "never", true, None),
    ];
    each_at_once(cases, |(name, moment, finishes, committed)| {
        broker::create_topic_with(name, &["a"]);
        let fast = [MANUAL, ("app.manual.commit", moment), ("group.instance.id", "desk-1")];
        let slow = [&fast[..], &[FOREVER]].concat();
        let first = subscribe(name, "first", if finishes { &fast } else { &slow });
        assert_eq!(first.wait_for_lines(1), ["0 0 a"]);
        assert_eq!(broker::describe_group(name)["members"], json!([{ "client": "first", "instance": "desk-1" }]));
        if let Some(offset) = committed {
            wait_for_commit(name, offset);
        }
        drop(first);
        assert_eq!(broker::committed(name, name), committed, "{name}");

        broker::write(name, 0, "b");
        let expected: &[&str] = if committed.is_some() { &["0 1 b"] } else { &["0 0 a", "0 1 b"] };
        let second = subscribe(name, "second", &fast);
        assert_eq!(second.wait_for_lines(expected.len()), expected, "{name}");

        // Once a later record is printed, any commit of the earlier ones has been made.
        broker::write(name, 0, "c");
        second.wait_for_lines(expected.len() + 1);
        assert_eq!(broker::committed(name, name) >= Some(2), moment != "never", "{name}");
    });
}

#[test]
fn a_consumer_outlives_a_failed_commit_and_reads_the_record_again() {
    let slow = [
        MANUAL,
        ("app.processing.ms", "4000"),
        ("max.poll.interval.ms", "1500"),
        ("max.poll.records", "1"),
        ("heartbeat.interval.ms", "200"),
        ("metadata.max.age.ms", "60000"),
        ("exclude.internal.topics", "false"),
    ];
    broker::create_topic_with("evicted", &["a", "b"]);
    let consumer = subscribe("evicted", "slow", &slow);
    assert_eq!(consumer.wait_for_lines(2)[..2], ["0 0 a", "0 0 a"]);
    assert_eq!(broker::committed("evicted", "evicted"), None);
}
