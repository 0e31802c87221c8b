//! Solutions that the lessons do not show, tricks, and dead ends.

use crate::course::{at_start, attempt, named};
use partition_lab::kafka::pattern::matches;
use partition_lab::lessons::{Missing, Reading};
use partition_lab::scenario::{Run, Timed};
use partition_lab::sim::Time;
use serde_json::{Value, json};

fn timed(commands: Value) -> Vec<Timed> {
    serde_json::from_value(commands).unwrap()
}

/// Of the lesson's last challenge that has a goal.
fn is_solved_by(name: &str, commands: Value) -> bool {
    let lesson = named(name);
    attempt(&lesson, lesson.steps.iter().rposition(|step| !step.goal.is_empty()).unwrap(), &timed(commands)).is_some()
}

fn missing_after(name: &str, seconds: i64, commands: Value) -> Vec<Missing> {
    let lesson = named(name);
    let index = lesson.steps.len() - 1;
    let scenario = lesson.scenario_at(index, &timed(commands));
    let now = Run::until(&scenario, matches, scenario.at_ms + Time::seconds(seconds)).unwrap().sim;
    lesson.standing(index, &Reading { now: &now, start: &at_start(&lesson, index) }, None).missing
}

fn set(producer: &str, config: Value) -> Value {
    json!([0, {"do": "set-producer", "producer": producer, "config": config}])
}

fn sends(first: Value, count: usize, key: Value, partition: Value) -> Value {
    let send = |index| json!([100 + 50 * index, {"do": "send", "producer": "producer-1", "topic": "orders", "key": key, "partition": partition}]);
    [first].into_iter().chain((0..count).map(send)).collect()
}

#[test]
fn a_key_may_be_kept_in_any_partition_by_any_rule_that_is_sure() {
    let thrice =
        |first: Value, partition: Value| is_solved_by("same-key", sends(first, 3, "user-42".into(), partition));
    let table = |partitions: Value| json!([0, {"do": "set-categories", "producer": "producer-1", "categories": {"rules": [{"keys": ["user-42"], "partitions": partitions}], "others": []}}]);
    assert!(thrice(set("producer-1", json!({"client": "librdkafka"})), Value::Null));
    assert!(thrice(table(json!([1])), Value::Null));
    assert!(thrice(set("producer-1", json!({})), 2.into()));
    // These three do meet, but only until the batch is full.
    assert!(!thrice(
        set("producer-1", json!({"partitioner": "default", "partitioner.ignore.keys": true})),
        Value::Null
    ));
    assert!(!thrice(table(json!([1, 2])), Value::Null));
}

#[test]
fn either_producer_may_give_way_but_ignoring_keys_is_no_agreement() {
    assert!(is_solved_by("two-clients", json!([set("java-app", json!({"client": "librdkafka"}))])));
    let in_turn = json!({"client": "java", "partitioner": "round-robin"});
    assert!(!is_solved_by("two-clients", json!([set("java-app", in_turn.clone()), set("python-app", in_turn)])));
    assert!(!is_solved_by("two-clients", json!([[0, {"do": "remove-producer", "producer": "python-app"}]])));
}

#[test]
fn taking_the_problem_away_solves_nothing() {
    let stop = |producer: &str| json!([0, {"do": "set-traffic", "producer": producer, "traffic": null}]);
    for (name, producer) in [
        ("why-partitions", "shop"),
        ("surnames", "producer-1"),
        ("hot-key", "producer-1"),
        ("timestamps", "slow-clock"),
    ] {
        assert!(!is_solved_by(name, json!([stop(producer)])), "{name}");
    }
    let many = json!({"topic": "people", "rate": 6, "valueBytes": 9, "keys": {"users": 500}});
    assert!(!is_solved_by("zodiac", json!([[0, {"do": "set-traffic", "producer": "producer-1", "traffic": many}]])));
    assert!(!is_solved_by("timestamps", json!([set("slow-clock", json!({"app.clock.skew.ms": 0}))])));
}

#[test]
fn a_goal_says_what_is_missing_and_when_it_is_out_of_reach() {
    let said = |missing: Vec<Missing>| missing.iter().map(|part| (part.text.plain(), part.is_lost)).collect::<Vec<_>>();
    let keyless =
        |count, key: Value| missing_after("no-key", 2, sends(set("producer-1", json!({})), count, key, Value::Null));
    assert_eq!(
        said(keyless(3, Value::Null)),
        [("Records in the emptiest partition: 0 (needs at least 2).".into(), false)]
    );
    assert_eq!(said(keyless(1, "a".into())), [("Records with a key: 1 (needs exactly 0).".into(), true)]);
    // Fifteen in one partition leave only nine for the other five.
    assert_eq!([13, 14].map(|count| keyless(count, Value::Null)[0].is_lost), [false, true]);

    let grown = |count| {
        missing_after(
            "more-partitions",
            1,
            json!([[0, {"do": "set-partitions", "topic": "orders", "partitions": count}]]),
        )
    };
    assert!(!grown(12)[0].is_lost);
    assert_eq!(said(grown(21)), [("Partitions: 21 (needs at most 20).".into(), true)]);

    let crashed = missing_after("failover", 20, json!([[0, {"do": "broker", "broker": 0, "fault": "stop"}]]));
    assert!(crashed[0].is_lost && crashed[0].text.plain().starts_with("Acknowledged records lost"));
}

#[test]
fn rewinding_to_before_a_challenge_does_not_meet_it() {
    let lesson = named("crash");
    let (index, start) = (lesson.steps.len() - 1, at_start(&lesson, lesson.steps.len() - 1));
    let mut step = lesson.steps[index].clone();
    step.goal = vec!["evictions == 0".into()];
    let earlier = Run::until(&lesson.scenario_at(index, &[]), matches, Time::seconds(1)).unwrap().sim;
    let reading = Reading { now: &earlier, start: &start };
    assert!(reading.holds("evictions == 0") && !step.is_met(&reading));
}
