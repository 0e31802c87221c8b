//! The site's lessons and examples.

use partition_lab::kafka::Random;
use partition_lab::kafka::pattern::matches;
use partition_lab::lessons::{Lesson, Reading, Step, StepKind, Text};
use partition_lab::scenario::{Run, Scenario, Timed};
use partition_lab::sim::{Command, Sim, Time};
use partition_lab::words::{self, Piece};
use std::collections::BTreeSet;
use std::fs::{read_dir, read_to_string};

const LANGUAGES: [&str; 2] = ["en", "zh-CN"];

fn lesson_names() -> Vec<String> {
    let index: Vec<serde_json::Value> =
        serde_json::from_str(&read_to_string("static/lessons/index.json").unwrap()).unwrap();
    index.iter().map(|entry| entry["name"].as_str().unwrap().into()).collect()
}

pub fn named(name: &str) -> Lesson {
    Lesson::from_json(&read_to_string(format!("static/lessons/{name}.json")).unwrap()).unwrap()
}

pub fn at_start(lesson: &Lesson, step: usize) -> Sim {
    let scenario = lesson.scenario_at(step, &lesson.steps[step].commands);
    Run::until(&scenario, matches, scenario.at_ms).unwrap().sim
}

/// The first state in which the goal is met after doing this, if there is one.
pub fn attempt(lesson: &Lesson, index: usize, commands: &[Timed]) -> Option<Sim> {
    let (scenario, step, start) = (lesson.scenario_at(index, commands), &lesson.steps[index], at_start(lesson, index));
    let mut run = Run::new(&scenario, matches).unwrap();
    (0..=step.ms.0 / 100_000).find_map(|tenth| {
        run.advance(&scenario.commands, scenario.at_ms + Time::ms(100 * tenth), u64::MAX).unwrap();
        step.is_met(&Reading { now: &run.sim, start: &start }).then(|| run.sim.clone())
    })
}

fn right_answers(step: &Step, reading: &Reading) -> usize {
    assert!(step.choices.len() >= 2);
    step.choices.iter().filter(|choice| choice.is_right(reading)).count()
}

fn answers_wrong_choices(step: &Step, reading: &Reading) -> bool {
    step.choices.iter().all(|choice| choice.why.is_empty() == choice.is_right(reading))
}

#[test]
fn no_place_on_the_screen_gives_the_answers_away() {
    let (mut first, mut last, mut count) = (0, 0, 0);
    for lesson in lesson_names().iter().map(|name| named(name)) {
        for (step, question) in (0..lesson.steps.len()).filter_map(|step| Some((step, lesson.revealed_at(step)?))) {
            let (sim, order) = (at_start(&lesson, step), lesson.steps[question].shuffled_choices());
            let right = lesson.steps[question].right_choice(&Reading { now: &sim, start: &sim });
            first += usize::from(order.first().copied() == right);
            last += usize::from(order.last().copied() == right);
            count += 1;
        }
    }
    assert!(count >= 25 && [first, last].iter().all(|n| (count / 4..=count / 2).contains(n)), "{first} {last} {count}");
}

#[test]
fn each_lesson_has_a_picture_and_an_example_with_a_story() {
    let index: Vec<serde_json::Value> =
        serde_json::from_str(&read_to_string("static/lessons/index.json").unwrap()).unwrap();
    assert_eq!((index.len(), index[0]["name"].as_str()), (19, Some("why-partitions")));
    for entry in index {
        let example = entry["example"].as_str().unwrap();
        assert!(std::fs::exists(format!("static/examples/{example}.json")).unwrap(), "{entry}");
        assert_ne!(words::named("story", example).plain(), format!("story-{example}"));
        assert!(entry["picture"].as_array().unwrap().len() >= 2, "{entry}");
    }
}

#[test]
fn every_lesson_plays() {
    assert_eq!(lesson_names().len(), read_dir("static/lessons").unwrap().count() - 1);
    let mut faults = Vec::new();
    for name in lesson_names() {
        let lesson = named(&name);
        let kinds: BTreeSet<StepKind> = lesson.steps.iter().map(|step| step.kind).collect();
        assert_eq!((kinds.len(), lesson.steps.last().unwrap().kind), (4, StepKind::Challenge), "{name}");
        for (index, step) in lesson.steps.iter().enumerate() {
            let mut check =
                |holds: bool, what: &str| faults.extend((!holds).then(|| format!("{name} step {}: {what}", index + 1)));
            let sim = at_start(&lesson, index);
            let reading = Reading { now: &sim, start: &sim };
            println!("{name}: {}", reading.fill(step.text.get("en")));
            let texts = [&lesson.title, &lesson.summary, &step.text].into_iter().chain(&step.hints).chain(&step.done);
            let of_choices = step.choices.iter().flat_map(|choice| [&choice.text, &choice.why]);
            check(step.focus.is_some(), "points at nothing");
            for Text(by_language) in texts.chain(of_choices.filter(|text| !text.is_empty())) {
                let is_defined = |piece: &Piece| !matches!(piece, Piece::Term { id, .. } if !words::TERMS.contains(id));
                let has_terms = |text: &String| words::Text::with_markup(text).pieces().iter().all(is_defined);
                check(by_language.values().all(has_terms), "a term is not in the glossary");
                check(by_language.keys().eq(LANGUAGES), "a language is missing");
                check(by_language.values().all(|text| !reading.fill(text).contains('{')), "a measure has no value");
            }
            if let Some(question) = lesson.revealed_at(index) {
                check(right_answers(&lesson.steps[question], &reading) == 1, "the run does not single out one answer");
                check(answers_wrong_choices(&lesson.steps[question], &reading), "a wrong choice gets no answer");
            }
            match step.kind {
                StepKind::Predict => {
                    check(
                        (index..lesson.steps.len()).any(|later| lesson.revealed_at(later) == Some(index)),
                        "never answered",
                    );
                }
                StepKind::Challenge if step.goal.is_empty() => {
                    check(right_answers(step, &reading) == 1, "no single answer");
                    check(answers_wrong_choices(step, &reading), "a wrong choice gets no answer");
                }
                StepKind::Challenge => {
                    check(attempt(&lesson, index, &[]).is_none(), "met by doing nothing");
                    check(attempt(&lesson, index, &step.solution).is_some(), "not met by its solution");
                    check(
                        !step.wrong.is_empty() && attempt(&lesson, index, &step.wrong).is_none(),
                        "met by its wrong answer",
                    );
                    check(!step.hints.is_empty(), "no hint");
                    let missing = lesson.standing(index, &reading, None).missing;
                    check(!missing.is_empty() && missing.iter().all(|part| !part.is_lost), "is not open at first");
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
