//! Holds the simulation and the lessons to recordings of a real Kafka cluster. `./dev record` makes them.

#![cfg(not(target_arch = "wasm32"))]

mod judge;
mod lessons;
mod recording;
mod simulated;
mod trace;

use recording::Recording;
use std::collections::BTreeSet;

/// Where real runs differ from each other, the simulation has to agree with one of them in full.
#[test]
fn the_simulation_agrees_with_every_recording() {
    let recordings = Recording::all();
    assert!(recordings.len() >= 100);
    let mut faults = Vec::new();
    for recording in &recordings {
        let simulated = simulated::play(&recording.json);
        let mut traces: Vec<_> = recording.runs.iter().map(|run| run.trace()).collect();
        if simulated.chance.sets_totals() {
            assert!(traces.len() >= 5, "RUNS=5 ./dev record {}", recording.name);
            let medians = trace::median_counts(&traces);
            traces.iter_mut().for_each(|trace| trace.counts.clone_from(&medians));
        }
        let verdicts = traces.iter().map(|trace| judge::differences(&simulated, trace));
        let closest = verdicts.min_by_key(Vec::len).unwrap();
        faults.extend(closest.into_iter().map(|difference| format!("{}: {difference}", recording.name)));
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn every_scenario_has_its_recording() {
    let mut names: BTreeSet<String> = lessons::predictions().into_iter().map(|prediction| prediction.name).collect();
    for entry in std::fs::read_dir("tests/kafka/scenarios").unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().display().to_string();
        let scenario: serde_json::Value = std::fs::read_to_string(path).unwrap().parse().unwrap();
        assert_eq!(Recording::named(&name).json, scenario, "./dev record {name}");
        names.insert(name);
    }
    assert_eq!(names, Recording::all().into_iter().map(|recording| recording.name).collect());
}

/// A referee that cannot tell two scenarios apart proves nothing.
#[test]
fn the_referee_tells_different_runs_apart() {
    for (played, recorded) in [
        ("eager-busy", "cooperative-busy"),
        ("eager-eviction-loop", "kip848-eviction-loop"),
        ("share-crash", "share-stall"),
        ("share-record-limit", "share-whole-batch"),
        ("crash-acks-all", "shutdown-acks-all"),
        ("unclean-by-task", "unclean-by-tool"),
        ("eager-manual-commit", "eager-commit-before-processing"),
    ] {
        let simulated = simulated::play(&Recording::named(played).json);
        let runs = Recording::named(recorded).runs;
        assert!(runs.iter().all(|run| !judge::differences(&simulated, &run.trace()).is_empty()), "{played}");
    }
}
