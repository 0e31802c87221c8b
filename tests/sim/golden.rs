//! What `simulate()` and the event log give for every example and lesson, so that each change to a run is a decision.
//! The same files hold natively and in wasm. `PARTITION_LAB_BLESS=1` rewrites them.

use include_dir::{Dir, include_dir};
use partition_lab::explain::event_log;
use partition_lab::kafka::pattern::matches;
use partition_lab::lessons::{Lesson, StepKind};
use partition_lab::scenario::{Run, Scenario};
use partition_lab::sim::Time;
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/static/examples");
static LESSONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/static/lessons");
static GOLDEN: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/data/golden");

/// Long enough for a crashed consumer's session to expire.
const EXAMPLE_LENGTH: Time = Time::seconds(75);

/// The event log, with a line for each second that differs from the one before.
fn story(scenario: &Scenario, until: Time) -> String {
    let mut run = Run::new(scenario, matches).unwrap();
    let (mut lines, mut previous) = (String::new(), String::new());
    for end in (1..).map(Time::seconds).take_while(|&end| end < until + Time::seconds(1)) {
        run.advance(&scenario.commands, end, u64::MAX).unwrap();
        let world = &run.sim.world;
        let start = if end == Time::seconds(1) { Time::LONG_AGO } else { end - Time::seconds(1) };
        for (at, note) in event_log::until(&run.sim, end).into_iter().filter(|&(at, _)| start < at) {
            lines += &format!("{:.4} {}\n", at.as_ms() / 1000.0, json!(note));
        }
        let second = world.meter.seconds.back().unwrap();
        let counts = &second.counts;
        let line = format!(
            "sent {} acked {:?} failed {} consumed {} free {}",
            counts.sent,
            &counts.acked_by_broker[..world.cluster.brokers.len()],
            counts.failed,
            counts.consumed,
            second.buffer_free
        );
        if line != previous {
            lines += &format!("{} s: {line}\n", end.0 / 1_000_000);
        }
        previous = line;
    }
    lines
}

/// Each run and each challenge's solution, from the start of its scenario.
fn lesson_story(lesson: &Lesson) -> String {
    let mut lines = String::new();
    for (index, step) in lesson.steps.iter().enumerate() {
        let commands = match step.kind {
            StepKind::Run => &step.commands,
            StepKind::Challenge => &step.solution,
            StepKind::Predict | StepKind::Explain => continue,
        };
        let scenario = lesson.scenario_at(index, commands);
        lines += &format!("# step {}\n{}", index + 1, story(&scenario, scenario.at_ms + step.ms));
    }
    lines
}

#[wasm_bindgen_test(unsupported = test)]
fn examples_and_lessons_play_as_recorded() {
    let mut stories = Vec::new();
    for (kind, folder) in [("example", &EXAMPLES), ("lesson", &LESSONS)] {
        for file in folder.files().filter(|file| !file.path().ends_with("index.json")) {
            let (name, text) = (file.path().file_stem().unwrap().display(), file.contents_utf8().unwrap());
            let story = match kind {
                "example" => story(&Scenario::from_json(text).unwrap(), EXAMPLE_LENGTH),
                _ => lesson_story(&Lesson::from_json(text).unwrap()),
            };
            stories.push((format!("{kind}-{name}.txt"), story));
        }
    }
    if std::env::var("PARTITION_LAB_BLESS").is_ok() {
        return stories
            .iter()
            .for_each(|(name, story)| std::fs::write(format!("tests/data/golden/{name}"), story).unwrap());
    }
    assert_eq!(stories.len(), GOLDEN.files().count());
    for (name, story) in stories {
        let golden = GOLDEN.get_file(&name).unwrap().contents_utf8().unwrap();
        assert_eq!(story.lines().zip(golden.lines()).find(|(now, before)| now != before), None, "{name}");
        assert_eq!(story.len(), golden.len(), "{name}");
    }
}
