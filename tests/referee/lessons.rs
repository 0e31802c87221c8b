//! Each lesson's right answers, judged by what the real cluster did.

use crate::recording::{RealRecord, RealRun, Recording};
use partition_lab::kafka::pattern::matches;
use partition_lab::kafka::{Client, json, names};
use partition_lab::lessons::{Lesson, Reading, Step, Value, holds};
use partition_lab::scenario::{Run, Scenario};
use std::collections::{BTreeMap, BTreeSet};

pub struct Prediction {
    pub name: String,
    question: Step,
    /// Up to the step that reveals the answer.
    scenario: Scenario,
}

pub fn predictions() -> Vec<Prediction> {
    let mut predictions = Vec::new();
    for path in std::fs::read_dir("static/lessons").unwrap().map(|entry| entry.unwrap().path()) {
        let Some(name) = path.file_stem().filter(|&name| name != "index") else { continue };
        let lesson = Lesson::from_json(&std::fs::read_to_string(&path).unwrap()).unwrap();
        for (step, question) in (0..lesson.steps.len()).filter_map(|step| Some((step, lesson.revealed_at(step)?))) {
            let name = format!("lesson-{}-{}", name.display(), question + 1);
            predictions.push(Prediction {
                name,
                question: lesson.steps[question].clone(),
                scenario: lesson.scenario_at(step, &[]),
            });
        }
    }
    predictions
}

#[test]
fn every_right_answer_is_what_the_real_cluster_did() {
    let (predictions, mut wrong) = (predictions(), Vec::new());
    assert!(predictions.len() >= 25);
    for Prediction { name, question, scenario } in predictions {
        let recording = Recording::named(&name);
        assert!(json::from_value::<Scenario>(recording.json).unwrap() == scenario, "./dev record {name}");
        let sim = Run::until(&scenario, matches, scenario.at_ms).unwrap().sim;
        let ours = question.right_choice(&Reading { now: &sim, start: &sim });
        for run in &recording.runs {
            let real = |measure: &str| Some(Value::Number(measure_of(run, &scenario, measure)));
            let right: Vec<usize> = (0..question.choices.len())
                .filter(|&choice| holds(question.choices[choice].when.as_ref().unwrap(), real))
                .collect();
            wrong.extend((right != ours.as_slice()).then(|| format!("{name}: choice {ours:?}, really {right:?}")));
        }
    }
    assert_eq!(wrong, [""; 0]);
}

fn number(record: &RealRecord) -> Option<u32> {
    Some(names::split_partition(record.partition.as_ref()?)?.1)
}

/// A measure of docs/lessons.md, counted from the real records and callbacks.
fn measure_of(run: &RealRun, scenario: &Scenario, measure: &str) -> f64 {
    let (name, argument) = measure.split_once(' ').unwrap_or((measure, ""));
    let records = |wanted: &dyn Fn(&RealRecord) -> bool| run.records.iter().filter(|record| wanted(record)).count();
    let (partitions, end) = (scenario.topics[0].partitions, scenario.at_ms.as_ms());
    let sizes = || (0..partitions).map(|partition| records(&|record| number(record) == Some(partition)));
    let readings = || run.records.iter().flat_map(|record| &record.processed);
    let mut landed: BTreeMap<&str, BTreeSet<u32>> = BTreeMap::new();
    for record in &run.records {
        landed.entry(record.key.as_deref().unwrap_or_default()).or_default().extend(number(record));
    }
    let count = match name {
        "skew" => return sizes().max().unwrap() as f64 * f64::from(partitions) / run.records.len() as f64,
        "moved-keys" => return moved_keys(run, argument.parse().unwrap()),
        "targets" => landed[argument].len(),
        "split-keys" => landed.values().filter(|partitions| partitions.len() > 1).count(),
        "size" => sizes().nth(argument.parse().unwrap()).unwrap(),
        "used" => sizes().filter(|&size| size > 0).count(),
        "empty" => sizes().filter(|&size| size == 0).count(),
        "failed" => records(&|record| record.failed.is_some()),
        "lost" => records(&|record| record.acked.is_some() && record.offsets.is_empty()),
        "unread" => records(&|record| !record.offsets.is_empty() && record.processed.is_empty()),
        "twice" => records(&|record| record.processed.len() > 1),
        "skipped" => skipped(run),
        "reordered" => reordered(run),
        "falls" => falls(run),
        // A hung broker acknowledges nothing, so all that count are the healthy ones.
        "healthy-rate" => {
            let seconds: usize = argument.parse().unwrap();
            records(&|record| record.acked.is_some_and(|at| at > end - 1000.0 * seconds as f64)) / seconds
        }
        "idle" => run.end.owners.values().filter(|partitions| partitions.is_empty()).count(),
        "owns" => run.end.owners[argument].len(),
        "working" => readings().map(|(consumer, _)| consumer).collect::<BTreeSet<_>>().len(),
        "processed" => readings().filter(|(consumer, _)| run.end.consumers[consumer] == argument).count(),
        "paused" => run.events.iter().filter(|e| e.at >= 0.0 && e.event == "revoked").map(|e| e.partitions.len()).sum(),
        _ => panic!("`{measure}` cannot be read from a recording yet"),
    };
    count as f64
}

/// Among the records sent once the producer used a new partition, the percentage that would have gone elsewhere.
fn moved_keys(run: &RealRun, before: u32) -> f64 {
    let later: Vec<_> = run.records.iter().skip_while(|record| number(record) < Some(before)).collect();
    let moved = |record: &&&RealRecord| {
        Client::Java.partition(record.key.as_ref().unwrap().as_bytes(), before) != number(record)
    };
    (100.0 * later.iter().filter(moved).count() as f64 / later.len() as f64).round()
}

fn skipped(run: &RealRun) -> usize {
    let passed = |(place, record): &(usize, &RealRecord)| {
        let mut later = run.records[*place..].iter().filter(|other| other.partition == record.partition);
        record.processed.is_empty() && later.any(|other| !other.processed.is_empty())
    };
    run.records.iter().enumerate().filter(passed).count()
}

fn reordered(run: &RealRun) -> usize {
    let first_processed = |record: &RealRecord| record.processed.first().map(|&(_, at)| at);
    let late = |(place, record): &(usize, &RealRecord)| {
        let mut later =
            run.records[*place..].iter().filter(|other| other.key == record.key).filter_map(first_processed);
        first_processed(record).is_some_and(|at| later.any(|other| other < at))
    };
    run.records.iter().enumerate().filter(late).count()
}

fn falls(run: &RealRun) -> usize {
    let mut stored: Vec<_> = run.records.iter().filter(|record| !record.offsets.is_empty()).collect();
    stored.sort_by_key(|record| (number(record), record.offsets[0]));
    stored.windows(2).filter(|pair| number(pair[0]) == number(pair[1]) && pair[1].timestamp < pair[0].timestamp).count()
}
