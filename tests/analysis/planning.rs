use partition_lab::analysis::compare::{Change, Rebalancing, end_of, outcome, request_of, scenario};
use partition_lab::analysis::{KeyCounts, Obstacle, Plan, Question, TARGET, plan};
use partition_lab::kafka::assignor::Assignor;
use partition_lab::kafka::pattern::matches;
use partition_lab::kafka::{Random, Serializer};
use partition_lab::scenario::{Run, Scenario};
use partition_lab::sim::{Population, Time};

fn planned(population: Population, may_split: bool) -> Plan {
    plan(&KeyCounts::from_weights(&population.weights()).unwrap(), Serializer::String, 12, may_split).unwrap()
}

#[test]
fn surnames_go_from_twice_the_mean_to_even_without_splitting() {
    let question = Question::default();
    let report = KeyCounts::from_weights(&Population::Surnames.weights()).unwrap().report(&question).unwrap();
    assert_eq!(format!("{:.2}", report.skew.ratio()), "2.07");
    assert!((0.4..0.6).contains(&report.moved.0) && report.disagree.0 > 0.8);
    let plan = report.plan;
    assert!(plan.after.ratio() <= TARGET && plan.split.is_empty() && plan.obstacle.is_none());
    assert!(plan.categories.rules.iter().any(|rule| rule.keys == ["王"]));
    assert!(plan.categories.rules.iter().all(|rule| !rule.keys.contains(&"令狐".into())));
    assert_eq!(planned(Population::Zodiac, false).alone, 12);
}

#[test]
fn the_song_population_needs_its_hot_key_split() {
    assert!(matches!(planned(Population::Song, false).obstacle, Some(Obstacle::TooBig { key, .. }) if key == "赵"));
    let plan = planned(Population::Song, true);
    assert!(plan.after.ratio() <= TARGET && plan.split == ["赵"]);
}

#[test]
fn random_plans_are_valid_and_honest() {
    for seed in 0..300 {
        let mut random = Random::new(seed, 0);
        let (keys, partitions) = (1 + random.below(80), 1 + random.below(20));
        let weights: Vec<_> =
            (0..keys).map(|key| (Some(format!("k{key}")), 1 + 1000 / u64::from(1 + random.below(60)))).collect();
        let plan =
            plan(&KeyCounts::from_weights(&weights).unwrap(), Serializer::String, partitions, seed % 2 == 0).unwrap();
        assert_eq!(plan.categories.check(partitions), Ok(()), "seed {seed}");
        assert_eq!(plan.obstacle.is_some(), plan.after.ratio() > TARGET, "seed {seed}");
        assert!(seed % 2 == 0 || plan.split.is_empty(), "seed {seed}");
        assert_eq!(plan.after.total.round() as u64, weights.iter().map(|pair| pair.1).sum::<u64>(), "seed {seed}");
    }
}

#[test]
fn a_comparison_agrees_with_the_run_that_it_opens() {
    let sim = Run::until(&Scenario::playground(), matches, Time::ZERO).unwrap().sim;
    let request = request_of(&sim, &sim.groups[0]);
    let assignors =
        Rebalancing::ALL.iter().map(|protocol| protocol.assignor()).chain([Assignor::Range, Assignor::RoundRobin]);
    for (assignor, change) in assignors.flat_map(|assignor| [(assignor, Change::Join), (assignor, Change::Leave(0))]) {
        let scenario = scenario(assignor, &request, &change, 7000);
        let run = Run::until(&scenario, matches, end_of(&scenario, 7000)).unwrap();
        assert_eq!(
            run.sim.groups[0].progress.tally.moved as usize,
            outcome(assignor, &request, &change).unwrap().moved,
            "{assignor}"
        );
    }
}
