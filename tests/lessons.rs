//! Plays every lesson and example, and checks the message catalogues.

use partition_lab::explain::{close_up::Lens, marks::Colouring, reasons};
use partition_lab::kafka::pattern::matches;
use partition_lab::kafka::{Random, Worded};
use partition_lab::lessons::{Lesson, Reading, Step, StepKind, Text};
use partition_lab::scenario::{Run, Scenario, Timed};
use partition_lab::sim::{Command, Sim, Time};
use partition_lab::{analysis, kafka, scenario, sim};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{read_dir, read_to_string};

const LANGUAGES: [&str; 2] = ["en", "zh-CN"];

fn lesson_names() -> Vec<String> {
    let index: Vec<serde_json::Value> =
        serde_json::from_str(&read_to_string("static/lessons/index.json").unwrap()).unwrap();
    index.iter().map(|entry| entry["name"].as_str().unwrap().into()).collect()
}

fn at_start(lesson: &Lesson, step: usize) -> Sim {
    let scenario = lesson.scenario_at(step, &lesson.steps[step].commands);
    Run::until(&scenario, matches, scenario.at_ms).unwrap().sim
}

/// The first state in which the goal is met after doing this, if there is one.
fn attempt(lesson: &Lesson, index: usize, commands: &[Timed]) -> Option<Sim> {
    let (scenario, step, start) = (lesson.scenario_at(index, commands), &lesson.steps[index], at_start(lesson, index));
    let mut run = Run::new(&scenario, matches).unwrap();
    (0..=step.ms.0 / 100_000).find_map(|tenth| {
        run.advance(&scenario.commands, scenario.at_ms + Time::ms(100 * tenth), u64::MAX).unwrap();
        step.is_met(&Reading { now: &run.sim, start: &start }).then(|| run.sim.clone())
    })
}

fn right_answers(step: &Step, reading: &Reading) -> usize {
    assert!(step.choices.len() >= 2);
    step.choices.iter().filter(|choice| reading.holds(&choice.when)).count()
}

#[test]
fn every_lesson_plays() {
    assert_eq!(lesson_names().len(), read_dir("static/lessons").unwrap().count() - 1);
    let mut faults = Vec::new();
    for name in lesson_names() {
        let lesson = Lesson::from_json(&read_to_string(format!("static/lessons/{name}.json")).unwrap()).unwrap();
        let kinds: BTreeSet<StepKind> = lesson.steps.iter().map(|step| step.kind).collect();
        assert_eq!((kinds.len(), lesson.steps.last().unwrap().kind), (4, StepKind::Challenge), "{name}");
        for (index, step) in lesson.steps.iter().enumerate() {
            let mut check =
                |holds: bool, what: &str| faults.extend((!holds).then(|| format!("{name} step {}: {what}", index + 1)));
            let sim = at_start(&lesson, index);
            let reading = Reading { now: &sim, start: &sim };
            println!("{name}: {}", reading.fill(step.text.get("en")));
            let texts = [&lesson.title, &lesson.summary, &step.text].into_iter().chain(&step.hints).chain(&step.done);
            for Text(by_language) in texts.chain(step.choices.iter().map(|choice| &choice.text)) {
                check(by_language.keys().eq(LANGUAGES), "a language is missing");
                check(by_language.values().all(|text| !reading.fill(text).contains('{')), "a measure has no value");
            }
            if let Some(question) = lesson.revealed_at(index) {
                check(right_answers(&lesson.steps[question], &reading) == 1, "the run does not single out one answer");
            }
            match step.kind {
                StepKind::Predict => {
                    check(
                        (index..lesson.steps.len()).any(|later| lesson.revealed_at(later) == Some(index)),
                        "never answered",
                    );
                }
                StepKind::Challenge if step.goal.is_empty() => {
                    check(right_answers(step, &reading) == 1, "no single answer")
                }
                StepKind::Challenge => {
                    check(attempt(&lesson, index, &[]).is_none(), "met by doing nothing");
                    check(attempt(&lesson, index, &step.solution).is_some(), "not met by its solution");
                    check(
                        !step.wrong.is_empty() && attempt(&lesson, index, &step.wrong).is_none(),
                        "met by its wrong answer",
                    );
                    check(!step.hints.is_empty(), "no hint");
                }
                StepKind::Run | StepKind::Explain => {}
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn mangled_lessons_never_panic() {
    let mut opened = 0;
    for (seed, name) in (0..400).zip(lesson_names().iter().cycle()) {
        let (mut random, mut text) =
            (Random::new(seed, 0), read_to_string(format!("static/lessons/{name}.json")).unwrap());
        let digits: Vec<usize> = text.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at).collect();
        let at = digits[random.below(digits.len() as u32) as usize];
        text.replace_range(at..=at, ["0", "-1", "99999999999999999", "1e300", "{", "}"][random.below(6) as usize]);
        let Ok(lesson) = Lesson::from_json(&text) else { continue };
        for (index, step) in lesson.steps.iter().enumerate() {
            let scenario = lesson.scenario_at(index, &step.solution);
            let Ok(mut run) = Run::new(&scenario, matches) else { continue };
            let _ = run.advance(&scenario.commands, scenario.at_ms, 3000);
            let reading = Reading { now: &run.sim, start: &run.sim };
            opened += usize::from(!reading.fill(step.text.get("en")).is_empty() || step.is_met(&reading));
        }
    }
    assert!(opened > 200);
}

#[test]
fn every_example_runs() {
    for file in read_dir("static/examples").unwrap() {
        let path = file.unwrap().path();
        let scenario = Scenario::from_json(&read_to_string(&path).unwrap()).unwrap();
        let sim = Run::until(&scenario, matches, Time::seconds(25)).unwrap().sim;
        let flows = scenario.producers.iter().any(|producer| !producer.traffic.is_empty())
            || scenario.commands.iter().any(|timed| matches!(*timed.1, Command::Send(_)));
        assert_eq!(sim.world.meter.total.consumed > 0, flows, "{path:?}");
    }
}

/// Each message's variables, by id.
fn catalogue(language: &str) -> BTreeMap<String, BTreeSet<String>> {
    let source = read_to_string(format!("static/locales/{language}.ftl")).unwrap();
    assert_eq!(fluent_bundle::FluentResource::try_new(source.clone()).err().map(|(_, errors)| errors), None);
    let source = source.replace("\n    ", " ");
    let variables = |text: &str| text.split('$').skip(1).map(|rest| rest.split(' ').next().unwrap().into()).collect();
    source.lines().filter_map(|line| line.split_once(" = ")).map(|(id, text)| (id.into(), variables(text))).collect()
}

fn sources(folder: &std::path::Path) -> String {
    let read = |path: std::path::PathBuf| if path.is_dir() { sources(&path) } else { read_to_string(path).unwrap() };
    read_dir(folder).unwrap().map(|entry| read(entry.unwrap().path())).collect()
}

#[test]
fn no_message_is_missing_in_either_language() {
    fn of<T: Worded>() -> (&'static str, &'static [&'static str]) {
        (T::PREFIX, T::VARIANTS)
    }
    let english = catalogue("en");
    assert_eq!(english, catalogue("zh-CN"));
    let families = [
        of::<kafka::KeyError>(),
        of::<kafka::names::NameError>(),
        of::<kafka::json::JsonError>(),
        of::<kafka::pattern::PatternError>(),
        of::<kafka::pattern::Problem>(),
        of::<kafka::partitioner::CategoryError>(),
        of::<kafka::assignor::AssignError>(),
        of::<kafka::assignor::Reason>(),
        of::<sim::Refusal>(),
        of::<sim::Note>(),
        of::<sim::producer::SendError>(),
        of::<sim::consumer::ConsumerError>(),
        of::<reasons::BrokerState>(),
        of::<reasons::CoordinatorState>(),
        of::<reasons::PartitionTrouble>(),
        of::<reasons::Blockage>(),
        of::<reasons::Situation>(),
        of::<reasons::Unread>(),
        of::<reasons::Fate>(),
        of::<scenario::ScenarioError>(),
        of::<analysis::KeysError>(),
        of::<analysis::Obstacle>(),
        of::<analysis::key_file::Doubt>(),
        ("client", kafka::Client::NAMES),
        ("step", kafka::Sign::NAMES),
        ("partitioner", kafka::partitioner::Partitioner::NAMES),
        ("spread", kafka::partitioner::Spread::NAMES),
        ("assignor", kafka::assignor::Assignor::NAMES),
        ("wait", sim::Timer::NAMES),
        ("timer", sim::Timer::NAMES),
        ("working", kafka::partitioner::Spread::NAMES),
        ("lens", Lens::NAMES),
        ("welcome", Lens::NAMES),
        ("colour", Colouring::NAMES),
        ("style", reasons::Style::NAMES),
        ("action", sim::Action::NAMES),
        ("order", reasons::OrderCause::NAMES),
        ("protocol", reasons::Style::NAMES),
        ("format", analysis::key_file::Format::NAMES),
    ];
    let named = families
        .iter()
        .flat_map(|(family, names)| names.iter().map(move |name| format!("{family}-{}", name.replace('.', "-"))));
    let source: String = sources("src".as_ref()).replace("include_str!", "").split_whitespace().collect();
    let used =
        source.split("tr!(\"").skip(1).map(|rest| rest.split('"').next().unwrap().to_owned()).filter(|id| id != "id");
    assert_eq!(named.chain(used).filter(|id| !english.contains_key(id)).collect::<Vec<_>>(), [""; 0]);
}
