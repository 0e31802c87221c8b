//! What was saved in format 1 still opens, even where it holds what Kafka refuses.

use partition_lab::kafka::pattern::matches;
use partition_lab::lessons::{Lesson, Reading};
use partition_lab::scenario::{MAX_BYTES, Run, Scenario, ScenarioError, link};
use partition_lab::sim::{Note, Protocol, Refusal, Time};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

const REFUSED: &str = include_str!("../data/frozen/refused-by-kafka-1.json");

#[wasm_bindgen_test(unsupported = test)]
fn settings_and_patterns_keep_their_meaning() {
    let scenario = link::decode(&link::pack(REFUSED)).unwrap();
    let at = |ms| Run::until(&scenario, matches, Time::ms(ms)).unwrap().sim;
    let settings = at(0).world.cluster.settings;
    assert_eq!((settings.heartbeat_ms, settings.session_ms, settings.lock_ms), (1000, 20_000, 2000));
    assert_eq!((settings.share_heartbeat_ms, settings.share_session_ms), (1000, 20_000));
    assert_eq!(at(6000).world.cluster.settings.lock_ms, 600_000);
    assert_eq!([0, 4000, 5000].map(|ms| at(ms).producers[0].settings.idempotent()), [false, true, false]);
    assert_eq!(*at(0).groups[2].consumers[0].matching, ["orders"]);
    let unchanged = REFUSED.replace(r#""version": 1"#, r#""version": 2"#);
    assert!(Run::new(&Scenario::from_json(&unchanged).unwrap(), matches).is_err());
    assert_eq!(Scenario::from_json(&scenario.to_json()).unwrap(), scenario);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_change_of_type_moves_the_consumers_to_a_new_group() {
    let scenario = Scenario::from_json(REFUSED).unwrap();
    let sim = Run::until(&scenario, matches, Time::ms(6900)).unwrap().sim;
    let [jobs, billing, _] = &sim.groups[..] else { panic!() };
    assert_eq!((jobs.name.as_str(), jobs.protocol()), ("jobs-consumer", Protocol::Consumer));
    assert!(billing.name.starts_with("billing-share-") && billing.protocol() == Protocol::Share);
    assert_eq!((billing.coordinator.members().count(), billing.settings.max_poll_records), (3, 7));
    assert!(jobs.progress.tally.processed >= 60 && billing.progress.tally.processed > 30);
}

/// In format 1 a group worked with every broker down, so the `seek` found its partition assigned.
#[wasm_bindgen_test(unsupported = test)]
fn a_command_that_now_comes_at_a_bad_moment_is_noted_and_kept() {
    let scenario = Scenario::from_json(REFUSED).unwrap();
    let sim = Run::until(&scenario, matches, scenario.at_ms).unwrap().sim;
    let refused: Vec<_> =
        sim.world.journal.entries().filter(|entry| matches!(entry.note, Note::Refused { .. })).collect();
    let refusal = Refusal::NotAssigned { topic: "orders".into(), partition: 0 };
    assert_eq!(refused.iter().map(|entry| &entry.note).collect::<Vec<_>>(), [&Note::Refused { number: 13, refusal }]);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_lesson_opens_with_its_steps_upgraded() {
    let lesson = Lesson::from_json(include_str!("../data/frozen/lesson-1.json")).unwrap();
    let last = lesson.steps.len() - 1;
    for (step, commands) in [(2, &[][..]), (last, &lesson.steps[last].solution)] {
        let scenario = lesson.scenario_at(step, commands);
        let sim = Run::until(&scenario, matches, scenario.at_ms + Time::seconds(10)).unwrap().sim;
        assert_eq!(sim.groups[0].protocol(), Protocol::Share);
        assert!(Reading { now: &sim, start: &sim }.holds("processed workers > 0"));
    }
}

/// Saving spells out what a file may leave unsaid.
#[wasm_bindgen_test(unsupported = test)]
fn whatever_opens_can_be_saved_and_opened_again() {
    let file = |value: &str, count: usize| {
        let send = json!([0, {"do": "send", "producer": "p", "topic": "t", "value": value}]);
        json!({"version": 1, "commands": vec![send; count]}).to_string()
    };
    let (large, swelling) = (file(&"v".repeat(25), 50_000), file(&"\u{fffd}".repeat(1000), 1400));
    assert!(large.len() > 3_950_000 && swelling.len() < MAX_BYTES);
    let saved = Scenario::from_json(&large).unwrap().to_json();
    assert!(saved.len() > 4 << 20);
    assert_eq!(Scenario::from_json(&saved).unwrap().commands.len(), 50_000);
    assert_eq!(Scenario::from_json(&swelling), Err(ScenarioError::TooLarge { limit: 8 }));
}

#[wasm_bindgen_test(unsupported = test)]
fn a_pattern_without_an_equivalent_does_not_keep_its_file_shut() {
    let groups = json!([{"name": "g", "subscription": {"pattern": "(o)?(?(1)rders|x)"}, "consumers": [{"name": "c"}]}]);
    let scenario = Scenario::from_json(&json!({"version": 1, "groups": groups}).to_string()).unwrap();
    assert!(scenario.to_json().contains("(o)?(?(1)rders|x)"));
    assert!(Run::new(&scenario, matches).unwrap().sim.groups[0].consumers[0].is_alive());
}
