//! `Consume.java` for a share group. A test's group and topic have the same name.

use crate::broker;
use crate::consumers::start;
use crate::program::Java;
use crate::service::{each_at_once, wait_until};
use partition_lab::sim::{ConsumerSettings, Protocol, Settings, Subscription, config};
use serde_json::json;

const EARLIEST: (&str, &str) = ("share.auto.offset.reset", "earliest");

fn subscribe(name: &str, client: &str, changes: &[(&str, &str)]) -> Java {
    let settings = ConsumerSettings { protocol: Protocol::Share, ..ConsumerSettings::default() };
    let settings = settings.with(&config(changes)).unwrap();
    start(name, client, &settings, Some(&Subscription::Topics(vec![name.into()])))
}

/// Everything that the consumer printed, once the broker has nothing more to deliver.
fn lines_when_done(name: &str, consumer: &Java) -> Vec<String> {
    wait_until(&format!("{name} has no lag"), || {
        !consumer.lines().is_empty() && broker::share_lag(name, name) == Some(0)
    });
    consumer.lines()
}

#[test]
fn only_a_released_record_is_delivered_again() {
    // Five is the default `group.share.delivery.count.limit`.
    each_at_once([("accept", 1), ("reject", 1), ("renew", 1), ("release", 5)], |(acknowledge, deliveries)| {
        let name = format!("share-{acknowledge}");
        broker::create_topic_with(&name, &["a"]);
        let consumer =
            subscribe(&name, "worker", &[EARLIEST, ("app.acknowledge", acknowledge), ("max.poll.records", "7")]);
        assert_eq!(lines_when_done(&name, &consumer), vec!["0 0 a"; deliveries], "{name}");
    });
}

#[test]
fn latest_replaces_what_the_group_was_set_to_and_skips_old_records() {
    let name = "share-latest";
    broker::create_topic_with(name, &["old"]);
    broker::set_group(name, json!({ "share.auto.offset.reset": "earliest" }));
    let consumer = subscribe(name, "worker", &[]);
    // The broker does not show where the group starts until a record has been acknowledged.
    wait_until("a record is delivered", || {
        broker::write(name, 0, "new");
        !consumer.lines().is_empty()
    });
    let lines = lines_when_done(name, &consumer);
    assert!(lines.iter().all(|line| line.ends_with(" new")), "{lines:?}");
}

#[test]
fn only_renewing_keeps_a_lock_through_long_work() {
    each_at_once(["renew", "accept"], |acknowledge| {
        let name = format!("share-slow-{acknowledge}");
        broker::create_topic_with(&name, &["a", "b"]);
        broker::set_group(&name, json!({ "share.record.lock.duration.ms": "4000" }));
        let consumer =
            subscribe(&name, "worker", &[EARLIEST, ("app.acknowledge", acknowledge), ("app.processing.ms", "5000")]);
        if acknowledge == "accept" {
            assert_eq!(consumer.wait_for_lines(3)[..3], ["0 0 a", "0 1 b", "0 0 a"]);
            return;
        }
        // A rival would be given any record whose lock ran out.
        consumer.wait_for_lines(1);
        let rival = subscribe(&name, "rival", &[EARLIEST]);
        assert_eq!(lines_when_done(&name, &consumer), ["0 0 a", "0 1 b"]);
        assert_eq!(rival.lines(), [""; 0]);
    });
}
