//! The model against the 18 experiments recorded from the real Java producer.

use crate::lab::Lab;
use partition_lab::sim::Time;
use partition_lab::sim::producer::SendError;
use serde_json::{Value, json};

const SEEDS: u32 = 41;

struct Outcome {
    blocked_after: Option<f64>,
    healthy_rate: f64,
    failed: f64,
}

fn replay(settings: &Value, seed: u32) -> Outcome {
    let (fault, kind) = (&settings["fault"], settings["fault"]["kind"].as_str().unwrap());
    let ms = |name: &str| fault[name].as_i64().map(|seconds| seconds * 1000);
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
    let mut blocked_at = None;
    while lab.sim().now() < Time::seconds(settings["durationS"].as_i64().unwrap()) {
        let producer = &lab.wait(0.005).sim().producers[0];
        let exhausted = producer.receipts.iter().find(|r| matches!(r.result, Err(SendError::BufferExhausted { .. })));
        blocked_at = blocked_at.or(producer.blocked.as_ref().map(|b| b.since)).or(exhausted.map(|r| r.record.sent));
    }
    let meter = &lab.sim().world.meter;
    let healthy: u64 =
        meter.seconds.iter().skip(16).map(|s| s.counts.acked_by_broker[0] + s.counts.acked_by_broker[2]).sum();
    Outcome {
        blocked_after: blocked_at.map(|at| at.as_ms() / 1000.0 - 5.0),
        healthy_rate: healthy as f64 / 24.0,
        failed: meter.total.failed as f64,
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
        let random = runs > 3;
        let outcomes: Vec<_> =
            (0..if random { SEEDS } else { 1 }).map(|seed| replay(&experiment["settings"], seed)).collect();
        let bounds = |figure: &Value| {
            let [low, high] = if random { ["min", "max"] } else { ["median"; 2] };
            (figure[low].as_f64().unwrap(), figure[high].as_f64().unwrap())
        };

        let rate = median(outcomes.iter().map(|outcome| outcome.healthy_rate)).unwrap();
        let (low, high) = bounds(&summary["healthyAckedPerSAfter"]);
        if !(low * 0.8..=high * 1.2).contains(&rate) {
            wrong.push(format!("{id}: healthy rate {rate} against {low}..{high}"));
        }

        let real = &summary["faultToFirstBlockedSendS"];
        let real_blocks = !real.is_null() && 2 * real["inRuns"].as_u64().unwrap_or(runs) > runs;
        let blocks = 2 * outcomes.iter().filter(|outcome| outcome.blocked_after.is_some()).count() > outcomes.len();
        let blocked = median(outcomes.iter().filter_map(|outcome| outcome.blocked_after)).filter(|_| blocks);
        if blocks != real_blocks
            || blocked.is_some_and(|at| !(bounds(real).0 - 1.0..=bounds(real).1 + 1.0).contains(&at))
        {
            wrong.push(format!("{id}: first blocked send {blocked:?} against {real}"));
        }

        let seconds = |at: Option<f64>| at.map_or("no".into(), |at| format!("{at:.1}"));
        let failures = summary["failures"].as_object().unwrap().values();
        table += &format!(
            "| {} | {} | {} | {} | {:.0} | {rate:.0} | {} | {} |\n",
            id.as_str().unwrap(),
            experiment["title"].as_str().unwrap(),
            seconds(real["median"].as_f64().filter(|_| real_blocks)),
            seconds(blocked),
            summary["healthyAckedPerSAfter"]["median"].as_f64().unwrap(),
            failures.map(|failure| failure["records"]["median"].as_u64().unwrap()).sum::<u64>(),
            median(outcomes.iter().map(|outcome| outcome.failed)).unwrap(),
        );
    }
    assert!(wrong.is_empty(), "{wrong:#?}\n{table}");
    assert!(include_str!("../../docs/fidelity.md").contains(&table), "docs/fidelity.md should hold:\n{table}");
}
