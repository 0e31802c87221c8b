//! What pastes show, which remedy comes first, and whether it works.

use crate::describing::{HEADING, text};
use partition_lab::analysis::diagnosis::{Caveat, Diagnosis, Finding, PasteError, Pastes, Remedy};
use partition_lab::explain::diagnosis::markdown;
use partition_lab::kafka::Worded;
use partition_lab::kafka::pattern::matches;
use partition_lab::scenario::{Run, Scenario};
use partition_lab::sim::{Sim, Time};
use serde_json::{Value, json};

fn incident(name: &str) -> (Pastes, Value) {
    let facts: Value = text(&format!("incidents/{name}.json")).parse().unwrap();
    let [first, second] = [1, 2].map(|number| text(&format!("incidents/{name}-{number}.txt")));
    (Pastes { first, second, seconds: facts["secondsBetween"].as_f64(), group: None }, facts)
}

fn alone(first: String) -> Diagnosis {
    Pastes { first, ..Pastes::default() }.diagnose().unwrap()
}

/// Each partition's owner, its lag at first, and the records a second that arrive and are finished.
type Row = (u32, i64, i64, i64);

fn paste(rows: &[Row], seconds: i64) -> String {
    let line = |(number, &(owner, lag, arriving, finishing)): (usize, &Row)| {
        let (committed, end) = ((1 << 33) + finishing * seconds, (1 << 33) + lag + arriving * seconds);
        format!("g orders {number} {committed} {end} {} app-{owner} /10.0.0.1 app\n", end - committed)
    };
    HEADING.to_owned() + &rows.iter().enumerate().map(line).collect::<String>()
}

fn twice(rows: &[Row]) -> Pastes {
    Pastes { first: paste(rows, 0), second: paste(rows, 100), seconds: Some(100.0), group: None }
}

#[test]
fn the_top_remedy_cleared_real_incidents_within_a_fifth_of_the_predicted_time() {
    for name in ["billing", "shipping"] {
        let (pastes, facts) = incident(name);
        let best = pastes.diagnose().unwrap().remedies[0];
        assert_eq!(json!(best.remedy), facts["remedy"]);
        let ratio = best.seconds.unwrap() / facts["secondsToClear"].as_f64().unwrap();
        assert!((0.8..=1.2).contains(&ratio), "{name}: {ratio}");
    }
}

#[test]
fn the_pastes_may_come_in_either_order() {
    let (pastes, _) = incident("billing");
    assert_eq!(
        Pastes { first: pastes.second.clone(), second: pastes.first.clone(), ..pastes.clone() }.diagnose(),
        pastes.diagnose()
    );
}

#[test]
fn one_paste_says_what_stands_out_and_ranks_nothing() {
    let sample = |name: &str| alone(text(&format!("describe/{name}.txt"))).findings.remove(0);
    assert_eq!(sample("no-group-column-idle"), Finding::Idle { idle: 3, members: 4, partitions: 1 });
    assert_eq!(sample("rebalancing-ragged"), Finding::Rebalancing);
    assert_eq!(sample("no-active-members-dashes"), Finding::NoMembers { count: 60 });
    assert_eq!(sample("zk-offset-checker"), Finding::Unowned { partitions: 1, count: 18_000 });
    assert_eq!(sample("topics-old"), Finding::Leaderless { count: 1 });

    let billing = alone(text("incidents/billing-2.txt"));
    assert!(
        matches!(&billing.findings[..], [Finding::OnMember { member, .. }, Finding::RangeLayout { least: 4, most: 8 }] if member == "A")
    );
    assert!(billing.remedies.is_empty() && billing.caveats.contains(&Caveat::OnePaste));

    let lags = |lags: [i64; 4], owners: [u32; 4]| paste(&[0, 1, 2, 3].map(|at| (owners[at], lags[at], 0, 0)), 0);
    let found = alone(lags([900, 10, 50, 40], [0, 1, 0, 1])).findings;
    assert_eq!(found[0], Finding::OnPartition { partition: "orders-0".into(), percent: 90, count: 900 });
    assert!(matches!(&found[1], Finding::Layout { assignors } if assignors.starts_with("roundrobin, sticky")));
    assert!(alone(lags([0; 4], [0, 1, 1, 1])).findings.contains(&Finding::StrangeLayout));
    let leaders =
        (0..4).map(|at| format!("Topic: orders Partition: {at} Leader: {0} Replicas: {0} Isr: {0}\n", 1001 + at % 2));
    let with_leaders = lags([500, 0, 500, 0], [0, 0, 1, 1]) + &leaders.collect::<String>();
    assert_eq!(alone(with_leaders).findings[0], Finding::OnBroker { broker: 1001, percent: 100 });
}

#[test]
fn only_splitting_cures_a_hot_key() {
    let found = twice(&[(0, 50_000, 150, 100), (1, 0, 10, 10), (2, 0, 10, 10)]).diagnose().unwrap();
    let cures: Vec<_> =
        found.remedies.iter().filter(|outcome| outcome.seconds.is_some()).map(|outcome| outcome.remedy).collect();
    assert_eq!(cures, [Remedy::SplitKey]);
    assert!(found.caveats.contains(&Caveat::Keys));
}

#[test]
fn no_verdict_goes_beyond_the_evidence() {
    let lead = |rows: &[Row]| {
        twice(rows).diagnose().map(|mut found| (found.findings.remove(0), found.remedies.len())).unwrap()
    };
    assert_eq!(lead(&[(0, 40, 20, 20), (1, 60, 20, 20)]), (Finding::KeepingUp, 0));
    assert_eq!(lead(&[(0, 5000, 20, 0), (1, 0, 20, 20)]), (Finding::Stopped { member: "A".into(), count: 7000 }, 0));
    assert_eq!(lead(&[(0, 0, 50, 20), (1, 0, 20, 20)]), (Finding::Growing { count: 3000 }, 0));
    assert!(matches!(lead(&[(0, 5000, 50, 20), (1, 0, 50, 50)]).0, Finding::Slow { .. }));

    let frozen = Finding::Frozen { partition: "orders-0".into(), member: "A".into(), count: 14_000 };
    assert_eq!(lead(&[(0, 9000, 50, 0), (0, 10, 50, 50)]).0, frozen);

    let steady = twice(&[(0, 5000, 50, 20), (1, 5000, 50, 20)]);
    let caveat = |pastes: Pastes| pastes.diagnose().map(|mut found| (found.caveats.remove(0), found.remedies.len()));
    assert_eq!(caveat(Pastes { seconds: None, ..steady.clone() }), Ok((Caveat::NoTime, 0)));
    assert_eq!(
        caveat(Pastes { second: steady.second.replace("app-1", "app-7"), ..steady.clone() }),
        Ok((Caveat::NewOwners, 0))
    );
    assert_eq!(caveat(Pastes { second: steady.first.clone(), ..steady.clone() }).unwrap().1, 0);
    assert_eq!(
        caveat(Pastes { second: steady.second.replace("g orders", "h orders"), ..steady }),
        Err(PasteError::GroupMissing { group: "g".into() })
    );
}

#[test]
fn a_member_that_keeps_up_does_not_stand_in_the_way() {
    let unaided = |rows: &[Row]| {
        let remedies = twice(rows).diagnose().unwrap().remedies;
        remedies.iter().find(|outcome| outcome.remedy == Remedy::Nothing).unwrap().seconds
    };
    assert_eq!(unaided(&[(0, 5000, 80, 100), (1, 0, 110, 110)]), Some(150.0));
    assert_eq!(unaided(&[(0, 5000, 10, 20), (1, 0, 50, 50)]), Some(400.0));
    // A transaction's marker is never committed.
    assert_eq!(unaided(&[(0, 5000, 10, 20), (1, 1, 0, 0)]), Some(400.0));
}

#[test]
fn what_is_unknown_or_unsettled_is_no_finding() {
    let dashed = |end| format!("{HEADING}g t 0 - {end} - app /10.0.0.1 app\n");
    let found = Pastes { first: dashed(1000), second: dashed(7000), seconds: Some(60.0), group: None }.diagnose();
    assert!(!found.unwrap().findings.iter().any(Finding::is_trouble));
    let rebalancing = format!("Warning: Consumer group 'g' is rebalancing.\n{HEADING}g t 0 1 9 8 - - -\n");
    assert_eq!(alone(rebalancing).findings, [Finding::Rebalancing]);
    assert!(!alone(paste(&[(0, 1, 0, 0), (1, 0, 0, 0)], 0)).findings.iter().any(Finding::is_trouble));
}

#[test]
fn a_stated_assignor_limits_the_advice() {
    let diagnose = |assignor: &str| {
        let mut pastes = twice(&[(0, 5000, 80, 50), (0, 5000, 80, 50), (1, 0, 5, 5), (1, 0, 5, 5)]);
        for text in [&mut pastes.first, &mut pastes.second] {
            *text = text.replace("orders 2", "refunds 0").replace("orders 3", "refunds 1");
            *text += &format!(
                "GROUP COORDINATOR (ID) ASSIGNMENT-STRATEGY STATE #MEMBERS\ng b:9092 (1) {assignor} Stable 2\n"
            );
        }
        let found = pastes.diagnose().unwrap();
        let change = found.remedies.iter().find(|outcome| matches!(outcome.remedy, Remedy::Assignor { .. }));
        (change.map(|outcome| outcome.seconds.is_some()), found.caveats.contains(&Caveat::Subscriptions))
    };
    // Range gives this layout only to members with different subscriptions, which no assignor can even out.
    assert_eq!(diagnose("range"), (Some(false), false));
    assert_eq!(diagnose("sticky"), (Some(true), true));
    assert_eq!([diagnose("stream").0, diagnose("uniform").0], [None, None]);
}

fn lag(sim: &Sim) -> i64 {
    sim.groups[0].total_unread(&sim.world)
}

#[test]
fn a_watched_run_has_the_owners_and_the_backlog_and_clears_as_predicted() {
    let hot = twice(&[(0, 5000, 150, 100), (1, 0, 10, 10), (2, 0, 10, 10)]);
    let large = twice(&[(0, 900_000, 9000, 12_000), (0, 900_000, 9000, 0), (1, 0, 3000, 3000), (1, 0, 3000, 3000)]);
    for pastes in [incident("billing").0, incident("shipping").0, hot, large] {
        let found = pastes.diagnose().unwrap();
        for outcome in &found.remedies {
            let scenario = Scenario::from_json(&pastes.watch(outcome.remedy).unwrap().to_json()).unwrap();
            let at = |seconds: f64| Run::until(&scenario, matches, Time::seconds(seconds as _)).unwrap().sim;
            let start = at(4.0);
            let counts = start.groups[0].consumers.iter().map(|consumer| Some(consumer.partitions().len()));
            assert!(counts.eq(found.members.iter().map(|member| member.partitions)));
            assert!(scenario.imported_keys);
            let Some(seconds) = outcome.seconds else {
                assert!(lag(&at(200.0)) > lag(&at(100.0)), "{outcome:?}");
                continue;
            };
            // The remedy comes five seconds in, and a rebalance takes a few more.
            let second_of_traffic: u32 = scenario.producers[0].traffic.iter().map(|traffic| traffic.rate).sum();
            let (early, late) = (lag(&at(5.0 + 0.6 * seconds)), lag(&at(10.0 + 1.2 * seconds)));
            assert!(
                early > late && late < second_of_traffic.into() && early > lag(&start) / 20,
                "{outcome:?}: {early}, {late}"
            );
        }
    }
}

#[test]
fn a_sentence_agrees_with_each_of_its_numbers() {
    let said =
        |others| Finding::Overloaded { member: "A".into(), arriving: 2.5, finishing: 2.0, others }.text().plain();
    assert_eq!(said(0), "Member A receives 2.5 records a second and finishes 2, so it never catches up.");
    assert!(said(1).ends_with("Nor does 1 other.") && said(2).ends_with("Nor do 2 others."));
}

#[test]
fn pasted_names_stay_text_in_a_ticket() {
    let report = markdown(&alone(
        paste(&[(0, 5, 0, 0)], 0).replace("app-0", "<b>|[x](y)@all").replace("g orders", "*g* orders"),
    ));
    assert!(report.starts_with("## Consumer group \\*g\\*\n"), "{report}");
    assert!(report.contains("| A | \\<b\\>\\|\\[x\\](y)@\u{200b}all | 1 | 5 |"), "{report}");
}
