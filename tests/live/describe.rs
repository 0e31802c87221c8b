//! `kafka-consumer-groups --describe`.

use crate::broker;
use serde_json::json;

#[test]
fn the_tool_describes_a_played_group() {
    let send = json!({ "do": "send", "producer": "till", "topic": "orders", "key": "a", "value": "b" });
    let scenario = json!({
        "version": 2,
        "brokers": 1,
        "topics": [{ "name": "orders", "partitions": 1 }],
        "producers": [{ "name": "till" }],
        "groups": [{
            "name": "billing",
            "config": { "group.protocol": "consumer", "auto.offset.reset": "earliest", "enable.auto.commit": "false" },
            "subscription": { "topics": ["orders"] },
            "consumers": [{ "name": "clerk" }]
        }],
        "commands": [[0, send], [0, send]],
        "atMs": 15_000
    });
    let trace = broker::play(&scenario, "described.", 0);
    let table = trace["end"]["groups"]["billing"]["describe"].as_str().unwrap();
    let row = table.lines().find(|line| line.starts_with("described.billing")).unwrap_or_else(|| panic!("{trace}"));
    let cells: Vec<&str> = row.split_whitespace().collect();
    assert_eq!(cells[1..6], ["described.orders", "0", "2", "2", "0"]);
    assert_eq!(cells[7..], ["/127.0.0.1", "described.clerk"]);
}
