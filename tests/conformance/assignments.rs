use partition_lab::kafka::Random;
use partition_lab::kafka::assignor::{Assignor, Member, Partitions, Reason, Request, assign};
use serde_json::Value;
use std::collections::BTreeMap;
use wasm_bindgen_test::wasm_bindgen_test;

type Shares = BTreeMap<String, Partitions>;

fn holds(partitions: &Partitions, topic: &str, partition: u32) -> bool {
    partitions.get(topic).is_some_and(|list| list.contains(&partition))
}

/// Assigns, and checks that members hold only what they subscribe to and that everything wanted has a holder.
fn valid_shares(assignor: Assignor, request: &Request, label: &str) -> Shares {
    let assignment = assign(assignor, request).unwrap();
    let shares = assignment.by_member();
    for member in &request.members {
        for (topic, partitions) in &shares[&member.id] {
            assert!(member.topics.contains(topic) && partitions.iter().all(|&p| p < request.topics[topic]), "{label}");
        }
    }
    for (topic, &count) in request.topics.iter().filter(|(t, _)| request.members.iter().any(|m| m.topics.contains(t))) {
        for partition in 0..count {
            let holders = shares.values().filter(|share| holds(share, topic, partition)).count();
            let withheld = assignment.grants().any(|grant| {
                (grant.topic, grant.partition, grant.reason) == (topic.as_str(), partition, Reason::Withheld)
            });
            match assignor {
                Assignor::Share => assert!(holders >= 1, "{label}"),
                _ => assert_eq!(holders, usize::from(!withheld), "{label}"),
            }
        }
    }
    shares
}

#[wasm_bindgen_test(unsupported = test)]
fn every_recorded_assignment() {
    let recorded: Value = serde_json::from_str(include_str!("../data/conformance/assignments.json")).unwrap();
    let mut wrong = Vec::new();
    for case in recorded["cases"].as_array().unwrap() {
        let request: Request = serde_json::from_value(case.clone()).unwrap();
        let id = case["id"].as_str().unwrap();
        let shares = valid_shares(case["assignor"].as_str().unwrap().parse().unwrap(), &request, id);
        let loads = || shares.values().map(|share| share.values().map(Vec::len).sum::<usize>() as u64);
        let lost = |member: &Member| {
            let owned =
                member.owned.iter().filter(|(t, _)| member.topics.contains(t) && request.topics.contains_key(*t));
            owned
                .map(|(t, list)| list.iter().filter(|&&p| !holds(&shares[&member.id], t, p)).count() as u64)
                .sum::<u64>()
        };
        let right = if case["exact"] == true {
            serde_json::to_value(&shares).unwrap() == case["expected"]
        } else {
            loads().max().unwrap() - loads().min().unwrap() <= case["observed"]["max_spread"].as_u64().unwrap()
                && request.members.iter().map(lost).sum::<u64>() <= case["observed"]["max_moved"].as_u64().unwrap()
        };
        if !right {
            wrong.push(id);
        }
    }
    assert_eq!(wrong, [""; 0]);
}

fn carry_over(request: &mut Request, shares: &Shares) {
    request.members.iter_mut().for_each(|member| member.owned = shares[&member.id].clone());
}

#[wasm_bindgen_test(unsupported = test)]
fn sticky_ends_where_kafka_loops_forever() {
    let mut request = Request {
        topics: [("t0".into(), 11), ("t1".into(), 6), ("t2".into(), 7)].into(),
        members: vec![
            Member::new("c9", &["t0"]),
            Member::new("c6", &["t0", "t1"]),
            Member::new("c11", &["t0", "t1"]),
            Member::new("c2", &["t2"]),
            Member::new("c7", &["t2"]),
        ],
    };
    let before = valid_shares(Assignor::Sticky, &request, "before");
    carry_over(&mut request, &before);
    request.topics.insert("t1".into(), 8);
    request.members.push(Member::new("c10", &["t0", "t2"]));
    let after = valid_shares(Assignor::Sticky, &request, "after");
    assert!(after.values().all(|share| (3..=5).contains(&share.values().map(Vec::len).sum::<usize>())));
}

#[wasm_bindgen_test(unsupported = test)]
fn random_groups_get_valid_assignments() {
    for (seed, &assignor) in (0..350).zip(Assignor::ALL.iter().cycle()) {
        let mut random = Random::new(seed, 0);
        let mut request = Request::default();
        for round in 0..6 {
            *request.topics.entry(format!("t{}", random.below(3))).or_default() += random.below(6);
            let topics = (0..4).filter(|_| seed % 2 == 0 || random.below(2) == 0).map(|t| format!("t{t}")).collect();
            request.members.push(Member { id: format!("c{round}"), topics, ..Member::default() });
            if random.below(4) == 0 {
                request.members.remove(0);
            }
            let shares = valid_shares(assignor, &request, &format!("seed {seed}"));
            carry_over(&mut request, &shares);
        }
    }
}
