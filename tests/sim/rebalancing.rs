use crate::lab::*;
use partition_lab::sim::consumer::ConsumerError;
use partition_lab::sim::coordinator::GroupState;
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

fn join(name: &str, config: serde_json::Value) -> serde_json::Value {
    json!({"do": "add-consumer", "group": "billing", "consumer": {"name": name, "config": config}})
}

#[wasm_bindgen_test(unsupported = test)]
fn eager_stops_everything_and_the_others_only_what_moves() {
    for (config, paused, rebalances) in [
        (json!({"partition.assignment.strategy": "sticky"}), 6, 1),
        (json!({"partition.assignment.strategy": "cooperative-sticky"}), 2, 2),
        (json!({"group.protocol": "consumer"}), 2, 1),
    ] {
        let mut lab = Lab::new(json!({"groups": group(2, config)}));
        assert_eq!(lab.act(join("c3", json!({}))).assignment("c3"), "");
        let group = lab.wait(15.0).group();
        assert_eq!(
            (group.state(), group.progress.tally.moved, group.progress.tally.paused, group.progress.tally.rebalances),
            (GroupState::Stable, 2, paused, rebalances)
        );
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn an_empty_group_waits_and_epochs_start_at_two() {
    let mut lab = Lab::new(json!({"groups": group(0, json!({}))}));
    lab.act(join("c1", json!({}))).wait(2.0).act(join("c2", json!({}))).wait(3.9);
    assert_eq!(lab.group().state(), GroupState::PreparingRebalance);
    assert_eq!((lab.wait(0.2).group().state(), lab.group().coordinator.epoch()), (GroupState::Stable, 1));
    assert_eq!(
        Lab::new(json!({"groups": group(1, json!({"group.protocol": "consumer"}))})).group().coordinator.epoch(),
        2
    );
}

#[wasm_bindgen_test(unsupported = test)]
fn members_vote_and_a_stranger_is_turned_away() {
    let strategy = |list: &str| json!({"partition.assignment.strategy": list});
    let mut lab = Lab::new(json!({"groups": group(1, strategy("range,roundrobin"))}));
    lab.act(join("c2", strategy("roundrobin,range"))).wait(5.0);
    assert_eq!(lab.group().coordinator.assignor().unwrap().name(), "range");
    lab.act(join("c3", strategy("roundrobin,range"))).act(join("c4", strategy("sticky"))).wait(5.0);
    assert_eq!(lab.group().coordinator.assignor().unwrap().name(), "roundrobin");
    assert_eq!(lab.consumer("c4").error, Some(ConsumerError::InconsistentProtocol));
}

#[wasm_bindgen_test(unsupported = test)]
fn static_members_return_without_a_rebalance_and_duplicates_are_fenced() {
    for (protocol, loser, error) in
        [("classic", "c2", ConsumerError::FencedInstance), ("consumer", "twin", ConsumerError::UnreleasedInstance)]
    {
        let mut lab = Lab::new(json!({"groups": group(1, json!({"group.protocol": protocol}))}));
        lab.act(join("c2", json!({"group.instance.id": "pod"}))).wait(15.0);
        let (before, epoch) = (lab.assignment("c2"), lab.group().coordinator.epoch());
        assert_eq!(lab.consumer_does("c2", "restart").wait(1.0).assignment("c2"), "");
        assert_eq!((lab.wait(2.0).assignment("c2"), lab.group().coordinator.epoch()), (before, epoch));
        lab.act(join("twin", json!({"group.instance.id": "pod"}))).wait(5.0);
        assert_eq!(lab.consumer(loser).error, Some(error));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn range_idles_twenty_of_thirty() {
    let topics: Vec<_> = (0..8).map(|n| json!({"name": format!("t{n}"), "partitions": 10})).collect();
    for (strategy, idle) in [("range", 20), ("roundrobin", 0)] {
        let mut groups = group(30, json!({"partition.assignment.strategy": strategy}));
        groups[0]["subscription"] = json!({"pattern": "t.*"});
        let lab = Lab::new(json!({"topics": topics, "groups": groups}));
        assert_eq!(
            lab.group().consumers.iter().filter(|consumer| lab.group().is_idle(consumer, &lab.sim().world)).count(),
            idle
        );
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn the_broker_uses_the_most_requested_assignor() {
    let mut lab = Lab::new(json!({"groups": group(2, json!({"group.protocol": "consumer"}))}));
    lab.act(join("c3", json!({"group.remote.assignor": "range"}))).wait(1.0);
    assert_eq!(lab.group().coordinator.assignor().unwrap().name(), "server-range");
}
