//! The `--describe` tab against `kafka-consumer-groups --describe`, for the same scenario.

use crate::broker;
use partition_lab::explain::describe;
use partition_lab::kafka::pattern::matches;
use partition_lab::scenario::{Run, Scenario};
use serde_json::{Value, json};

/// As in the lab. The last changes come early enough for a loaded machine to settle.
const WARM_UP_MS: u64 = 30_000;

fn scenario(scope: &str, protocol: &str, commands: &dyn Fn(&str) -> Value) -> Value {
    let topic = format!("{scope}orders");
    let burst =
        json!({"do": "burst", "producer": "p", "topic": topic, "count": 30, "valueBytes": 9, "keys": {"cycle": 30}});
    let mut all = vec![json!([0, burst])];
    all.extend(commands(scope).as_array().unwrap().iter().cloned());
    let mut config = json!({"group.protocol": protocol, "auto.offset.reset": "earliest"});
    if protocol == "consumer" {
        config["group.remote.assignor"] = json!("range");
    }
    let consumer = |name: &str| {
        let config =
            if protocol == "consumer" { json!({"group.instance.id": format!("{scope}{name}")}) } else { json!({}) };
        json!({"name": format!("{scope}{name}"), "config": config})
    };
    json!({
        "version": 2,
        "brokers": 1,
        "topics": [{"name": topic, "partitions": 3}],
        "producers": [{"name": "p"}],
        "groups": [
            {"name": format!("{scope}g"), "config": config, "subscription": {"topics": [topic]}, "consumers": [consumer("a"), consumer("b")]},
            {"name": format!("{scope}unused")},
        ],
        "commands": all,
        "atMs": 22_000,
    })
}

/// The random part of each member id is masked, and the rows are sorted, since the tool's order is a hash table's.
fn comparable(text: &str) -> Vec<String> {
    let mask = |line: &str| match line.find("/127.0.0.1") {
        Some(host) => {
            let id_end = line[..host].trim_end().len();
            let random = if line[..id_end].rsplit(' ').next().unwrap().len() == 22 { 22 } else { 36 };
            format!("{}{}{}", &line[..id_end - random], "?".repeat(random), &line[id_end..])
        }
        None => line.into(),
    };
    let mut lines: Vec<String> = text.lines().map(mask).collect();
    let rows = lines.iter().position(|line| line.starts_with("GROUP")).map_or(lines.len(), |heading| heading + 1);
    lines[rows..].sort();
    lines
}

fn check(scope: &str, protocol: &str, expected: &str, commands: &dyn Fn(&str) -> Value) {
    let trace = broker::play(&scenario("", protocol, commands), scope, WARM_UP_MS);
    let ours = Scenario::from_json(&scenario(scope, protocol, commands).to_string()).unwrap();
    let sim = Run::until(&ours, matches, ours.at_ms).unwrap().sim;
    let real =
        |group: &str| trace["end"]["groups"][group]["describe"].as_str().unwrap_or_else(|| panic!("{}", trace["end"]));
    assert!(real("g").contains(expected), "{}", real("g"));
    assert_eq!(comparable(&describe::text(&sim.groups[0], &sim.world).unwrap()), comparable(real("g")));
    // The tool goes on with a stack trace.
    let unused = describe::text(&sim.groups[1], &sim.world).unwrap();
    assert!(real("unused").starts_with(&unused), "{unused} {}", real("unused"));
}

fn act(scope: &str, ms: u32, consumer: &str, action: &str) -> Value {
    json!([ms, {"do": "consumer", "consumer": format!("{scope}{consumer}"), "action": action}])
}

#[test]
fn the_tab_equals_the_tool() {
    let more =
        |scope: &str| json!([14_000, {"do": "send", "producer": "p", "topic": format!("{scope}orders"), "key": "k"}]);
    let join = |scope: &str| json!([12_000, {"do": "add-consumer", "group": format!("{scope}g"), "consumer": {"name": format!("{scope}c")}}]);
    std::thread::scope(|threads| {
        threads.spawn(|| check("d1.", "classic", "d1.b-", &|_| json!([])));
        threads.spawn(|| check("d2.", "consumer", "d2.b", &|_| json!([])));
        threads.spawn(|| {
            check("d3.", "classic", "is rebalancing", &|scope| {
                json!([act(scope, 11_000, "b", "stall"), join(scope), more(scope)])
            });
        });
        threads.spawn(|| {
            let close = |scope: &str, name| act(scope, 11_000, name, "close");
            check("d4.", "classic", "no active members", &|scope| {
                json!([close(scope, "a"), close(scope, "b"), more(scope)])
            });
        });
    });
}
