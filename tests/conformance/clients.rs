//! The assignors of libraries other than Java's, against what their leaders sent to a real broker.

use partition_lab::kafka::assignor::{AssignError, Assignor, Member, Partitions, Reason, Request, assign_as};
use partition_lab::kafka::{ConsumerClient, Random};
use serde::Deserialize;
use std::collections::BTreeMap;
use wasm_bindgen_test::wasm_bindgen_test;

type Shares = BTreeMap<String, Partitions>;

#[derive(Deserialize)]
struct Case {
    client: ConsumerClient,
    assignor: Assignor,
    #[serde(flatten)]
    request: Request,
    /// Missing where the leader failed.
    shares: Option<Shares>,
    /// Where the library goes by chance, every outcome that it gave, in the form of `counts`.
    counts: Option<Vec<String>>,
}

fn cases() -> Vec<Case> {
    serde_json::from_str(include_str!("../data/conformance/client-assignments.json")).unwrap()
}

/// As on the wire: with what members will ignore, and without members that get nothing.
fn sent(case: &Case) -> Option<Shares> {
    let assignment = assign_as(case.client, case.assignor, &case.request).ok()?;
    let mut shares = Shares::new();
    for grant in assignment.grants().filter(|grant| grant.reason != Reason::Withheld) {
        let share = shares.entry(case.request.members[grant.member].id.clone()).or_default();
        share.entry(grant.topic.into()).or_default().push(grant.partition);
    }
    shares.values_mut().flat_map(BTreeMap::values_mut).for_each(|list| list.sort_unstable());
    Some(shares)
}

/// A word per member and a digit per topic, both in name order.
fn counts(case: &Case) -> String {
    let shares = assign_as(case.client, case.assignor, &case.request).unwrap().by_member();
    let digit = |share: &Partitions, topic| char::from_digit(share.get(topic).map_or(0, Vec::len) as u32, 36).unwrap();
    let word = |share| case.request.topics.keys().map(|topic| digit(share, topic)).collect::<String>();
    shares.values().map(word).collect::<Vec<_>>().join(" ")
}

#[wasm_bindgen_test(unsupported = test)]
fn every_recorded_generation() {
    let is_right = |case: &Case| match &case.counts {
        Some(seen) => seen.contains(&counts(case)),
        None => sent(case) == case.shares,
    };
    let wrong: Vec<_> = (2..).zip(cases()).filter(|(_, case)| !is_right(case)).map(|(line, _)| line).collect();
    assert_eq!(wrong, [0; 0], "lines of client-assignments.json");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_library_has_the_recorded_assignors_and_refuses_the_others() {
    let cases = cases();
    let request = Request { topics: [("t".into(), 2)].into(), members: vec![Member::new("a", &["t"])] };
    for &client in &ConsumerClient::ALL[1..] {
        for assignor in [Assignor::Range, Assignor::RoundRobin, Assignor::Sticky, Assignor::CooperativeSticky] {
            let recorded = cases.iter().filter(|case| (case.client, case.assignor) == (client, assignor)).count();
            match assign_as(client, assignor, &request) {
                Ok(_) => assert!(recorded >= 25, "{client} {assignor}: {recorded}"),
                Err(error) => assert!(recorded == 0 && matches!(error, AssignError::NoSuchAssignor { .. })),
            }
        }
    }
}

/// Each wanted partition has one reader, and a sticky assignor that is asked again moves nothing.
#[wasm_bindgen_test(unsupported = test)]
fn random_groups_get_valid_and_lasting_assignments() {
    use ConsumerClient::{FranzGo, KafkaGo, KafkaPython, Sarama};
    let (sticky, round_robin) = (Assignor::Sticky, Assignor::RoundRobin);
    let kinds = [
        (FranzGo, sticky),
        (Sarama, sticky),
        (KafkaPython, sticky),
        (Sarama, round_robin),
        (KafkaGo, round_robin),
        (KafkaGo, Assignor::Range),
    ];
    for (seed, &(client, assignor)) in (0..900).zip(kinds.iter().cycle()) {
        let (mut random, mut request) = (Random::new(seed, 0), Request::default());
        for round in 0..8 {
            *request.topics.entry(format!("t{}", random.below(4))).or_default() += random.below(9);
            let topics = (0..5).filter(|_| seed % 5 == 0 || random.below(2) == 0).map(|t| format!("t{t}")).collect();
            request.members.push(Member { id: format!("c{round}"), topics, ..Member::default() });
            if random.below(4) == 0 {
                request.members.remove(0);
            }
            let shares = assign_as(client, assignor, &request).unwrap().by_member();
            for (topic, &count) in &request.topics {
                let subscribers: Vec<_> =
                    request.members.iter().filter(|member| member.topics.contains(topic)).collect();
                let mut read: Vec<u32> =
                    subscribers.iter().filter_map(|m| shares[&m.id].get(topic)).flatten().copied().collect();
                read.sort_unstable();
                assert_eq!(read, Vec::from_iter(0..if subscribers.is_empty() { 0 } else { count }), "seed {seed}");
            }
            request.members.iter_mut().for_each(|member| member.owned = shares[&member.id].clone());
            assert_eq!(assign_as(client, assignor, &request).unwrap().by_member(), shares, "seed {seed}");
        }
    }
}
