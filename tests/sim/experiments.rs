//! The model against the 18 experiments recorded from the real Java producer.

use crate::lab::Lab;
use partition_lab::sim::Time;
use partition_lab::sim::producer::SendError;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

/// For the experiments whose outcome varies widely, which were recorded more often, and for the rest.
const SEEDS: u32 = 101;
const FEW_SEEDS: u32 = 9;
/// The referee's margins, on the medians.
const SECONDS: f64 = 1.0;
const COUNT_SHARE: f64 = 0.1;

struct Outcome {
    blocked_after: Option<f64>,
    healthy_rate: f64,
    failed: f64,
    /// Seconds from the fault to the first of each.
    exceptions: BTreeMap<&'static str, f64>,
}

fn replay(settings: &Value, seed: u32) -> Outcome {
    let (fault, kind) = (&settings["fault"], settings["fault"]["kind"].as_str().unwrap());
    // A few milliseconds decide which batches are in flight, and no real fault strikes on the dot.
    let late = i64::from(seed * 7 % 50);
    let ms = |name: &str| fault[name].as_i64().map(|seconds| seconds * 1000 + late);
    let effect = match kind {
        "hang" => json!("hang"),
        "leaderless" | "failover" => json!("stop"),
        "slow" | "slow-serial" => json!({"slow": fault["delayMs"]}),
        _ => json!("none"),
    };
    let changes = [(ms("atS"), effect), (ms("recoverAtS"), json!("none"))];
    let commands: Vec<Value> = (changes.into_iter())
        .filter_map(|(at, effect)| Some(json!([at?, {"do": "broker", "broker": fault["broker"], "fault": effect}])))
        .collect();
    let keys = if settings["keys"] == "cycle" { json!({"cycle": 1000}) } else { json!("none") };
    // The stand-in brokers did not replicate, so no healthy leader may have to wait for broker 1.
    let assignment = if kind == "failover" { json!([[0, 2], [1, 2], [2, 0]]) } else { json!([]) };
    let mut lab = Lab::new(json!({
        "seed": seed,
        "brokers": settings["brokers"],
        "config": {
            "broker.session.timeout.ms": ms("leadersMoveAtS").map_or(0, |at| at - ms("atS").unwrap()),
            "lab.slow.requests.overlap": kind == "slow",
        },
        "topics": [{"name": "orders", "partitions": settings["partitions"], "assignment": assignment}],
        "producers": [{
            "name": "producer-1",
            "config": settings["producer"],
            "traffic": {"topic": "orders", "rate": settings["recordsPerS"], "valueBytes": settings["valueBytes"], "keys": keys},
        }],
        "groups": [],
        "commands": commands,
    }));
    let (mut blocked_at, mut exceptions) = (None, BTreeMap::new());
    while lab.sim().now() < Time::seconds(settings["durationS"].as_i64().unwrap()) {
        let producer = &lab.wait(0.005).sim().producers[0];
        let exhausted = producer.receipts.iter().find(|r| matches!(r.result, Err(SendError::BufferExhausted { .. })));
        blocked_at = blocked_at.or(producer.blocked.as_ref().map(|b| b.since)).or(exhausted.map(|r| r.record.sent));
        for (error, at) in producer.receipts.iter().filter_map(|receipt| Some((receipt.result.err()?, receipt.at))) {
            let exception = match error {
                SendError::BufferExhausted { .. } => "BufferExhaustedException",
                SendError::DeliveryTimeout { .. } => "TimeoutException",
                other => panic!("{other}"),
            };
            exceptions.entry(exception).or_insert(at.as_ms() / 1000.0 - 5.0);
        }
    }
    let meter = &lab.sim().world.meter;
    let healthy: u64 =
        meter.seconds.iter().skip(16).map(|s| s.counts.acked_by_broker[0] + s.counts.acked_by_broker[2]).sum();
    Outcome {
        blocked_after: blocked_at.map(|at| at.as_ms() / 1000.0 - 5.0),
        healthy_rate: healthy as f64 / 24.0,
        failed: meter.total.failed as f64,
        exceptions,
    }
}

fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

/// Also checks that the fidelity page shows these very figures.
#[test]
fn the_model_matches_the_real_producer() {
    let recorded: Value = serde_json::from_str(include_str!("../data/conformance/producer-faults.json")).unwrap();
    let experiments = recorded["experiments"].as_array().unwrap();
    assert_eq!(experiments.len(), 18);
    let (mut wrong, mut table) = (Vec::new(), String::new());
    for experiment in experiments {
        let (id, summary, runs) = (&experiment["id"], &experiment["summary"], experiment["runs"].as_u64().unwrap());
        let seeds = if runs > 3 { SEEDS } else { FEW_SEEDS };
        let outcomes: Vec<_> = (0..seeds).map(|seed| replay(&experiment["settings"], seed)).collect();
        let mut compare = |what: &str, ours: Option<f64>, real: Option<f64>, margin: fn(f64) -> f64| {
            let agrees = ours.zip(real).map_or(ours == real, |(ours, real)| (ours - real).abs() <= margin(real));
            wrong.extend((!agrees).then(|| format!("{id}: {what} {ours:?}, really {real:?}")));
        };
        // What happens in fewer than half of the runs counts as not happening.
        let usual = |values: Vec<f64>| median(values.iter().copied()).filter(|_| 2 * values.len() > outcomes.len());

        let (rate, real_rate) =
            (median(outcomes.iter().map(|o| o.healthy_rate)), summary["healthyAckedPerSAfter"]["median"].as_f64());
        compare("healthy rate", rate, real_rate, |real| real * COUNT_SHARE);

        let real = &summary["faultToFirstBlockedSendS"];
        let real_blocked = real["median"].as_f64().filter(|_| 2 * real["inRuns"].as_u64().unwrap_or(runs) > runs);
        let blocked = usual(outcomes.iter().filter_map(|outcome| outcome.blocked_after).collect());
        compare("first blocked send", blocked, real_blocked, |_| SECONDS);

        let failures = summary["failures"].as_object().unwrap();
        let count = |failure: &Value| failure["records"]["median"].as_f64().unwrap();
        let (failed, real_failed) =
            (median(outcomes.iter().map(|o| o.failed)), failures.values().map(count).fold(0.0, |a, b| a + b));
        compare("failed", failed, Some(real_failed), |real| real * COUNT_SHARE);
        let ours = outcomes.iter().flat_map(|outcome| outcome.exceptions.keys().copied());
        for exception in ours.chain(failures.keys().map(String::as_str)).collect::<BTreeSet<_>>() {
            let first =
                usual(outcomes.iter().filter_map(|outcome| outcome.exceptions.get(exception).copied()).collect());
            let real = failures.get(exception).filter(|failure| count(failure) > 0.0);
            compare(exception, first, real.and_then(|failure| failure["faultToFirstS"]["median"].as_f64()), |_| {
                SECONDS
            });
        }

        let seconds = |at: Option<f64>| at.map_or("no".into(), |at| format!("{at:.1}"));
        table += &format!(
            "| {} | {} | {} | {} | {:.0} | {:.0} | {real_failed} | {} |\n",
            id.as_str().unwrap(),
            experiment["title"].as_str().unwrap(),
            seconds(real_blocked),
            seconds(blocked),
            real_rate.unwrap(),
            rate.unwrap(),
            failed.unwrap(),
        );
    }
    assert!(wrong.is_empty(), "{wrong:#?}\n{table}");
    assert!(include_str!("../../docs/fidelity.md").contains(&table), "docs/fidelity.md should hold:\n{table}");
}
