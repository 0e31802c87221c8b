use partition_lab::analysis::{KeyCounts, Obstacle, Plan, Question, TARGET, plan};
use partition_lab::explain::charts::SkewChart;
use partition_lab::kafka::pattern::matches;
use partition_lab::kafka::{Client, Random, Serializer};
use partition_lab::scenario::{Run, Scenario};
use partition_lab::sim::{Population, Time, TopicId};

fn planned(population: Population, may_split: bool) -> Plan {
    plan(&KeyCounts::from_weights(&population.weights()).unwrap(), Serializer::String, 12, may_split).unwrap()
}

#[test]
fn surnames_go_from_twice_the_mean_to_even_without_splitting() {
    let question = Question::default();
    let report = KeyCounts::from_weights(&Population::Surnames.weights()).unwrap().report(&question).unwrap();
    assert_eq!(format!("{:.2}", report.skew.ratio()), "2.07");
    assert_eq!(Vec::from_iter(report.culprits().into_iter().flat_map(|(key, _)| key)), ["李", "刘"]);
    let share = |keys: usize| keys as f64 / report.distinct as f64;
    assert!((0.4..0.6).contains(&share(report.moved.keys)) && share(report.disagree.keys) > 0.8);
    let plan = report.plan;
    assert!(plan.after.ratio() <= TARGET && plan.split.is_empty() && plan.obstacle.is_none());
    assert!(plan.categories.rules.iter().any(|rule| rule.keys == ["王"]));
    assert!(plan.categories.rules.iter().all(|rule| !rule.keys.contains(&"令狐".into())));
    assert_eq!(planned(Population::Zodiac, false).alone, 12);
}

#[test]
fn the_song_population_needs_its_hot_key_split() {
    assert!(
        matches!(planned(Population::Song, false).obstacle, Some(Obstacle::TooBig { key, .. }) if key.as_deref() == Some("赵"))
    );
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

/// The report's two ratios, and those of the runs that it opens.
fn promised_and_run(keys: &KeyCounts, question: &Question) -> [String; 2] {
    let report = keys.report(question).unwrap();
    let run = |with_plan| {
        let weights = keys.stand_ins(question, &report.plan.categories, with_plan).unwrap();
        let scenario = question.scenario(weights, report.plan.categories.clone(), with_plan);
        let sim =
            Run::until(&Scenario::from_json(&scenario.to_json()).unwrap(), matches, Time::seconds(1)).unwrap().sim;
        SkewChart::of(&sim, TopicId(0)).unwrap().ratio
    };
    [(report.skew.ratio(), report.plan.after.ratio()), (run(false), run(true))]
        .map(|(now, then)| format!("{now:.2} {then:.2}"))
}

#[test]
fn the_playground_shows_what_the_report_promised() {
    let mut keys = KeyCounts::default();
    keys.add(Some("hot"), 5000).unwrap();
    (0..95_000).for_each(|number| keys.add(Some(&format!("user-{number}")), 1).unwrap());
    let [promised, run] = promised_and_run(&keys, &Question::default());
    assert!(promised.starts_with("1.5") && promised == run, "{promised} {run}");
    keys.add(None, 60_000).unwrap();
    for (client, serializer, partitions) in [
        (Client::Java, Serializer::String, 12),
        (Client::Librdkafka, Serializer::Json, 30),
        (Client::Sarama, Serializer::AvroString(7), 60),
        (Client::Java, Serializer::String, 1000),
    ] {
        let [promised, run] =
            promised_and_run(&keys, &Question { client, serializer, partitions, ..Question::default() });
        assert_eq!(promised, run, "{client} {serializer}");
    }
}

#[test]
fn a_plan_spreads_keyless_records_over_every_partition() {
    let weights: Vec<_> = (0..10)
        .map(|key| (Some(format!("k{key}")), 100))
        .chain((0..400).map(|key| (Some(format!("rare{key}")), 1)))
        .collect();
    let keys = KeyCounts::from_weights(&[weights, vec![(None, 50_000)]].concat()).unwrap();
    let [promised, run] = promised_and_run(&keys, &Question::default());
    assert!(!keys.report(&Question::default()).unwrap().plan.categories.others.is_empty());
    assert!(promised == run && run.ends_with("1.00"), "{promised} {run}");
}

#[test]
fn texts_that_serialize_alike_are_one_key() {
    let uuid = "123e4567-e89b-12d3-a456-426614174000";
    for (serializer, spellings) in [
        (Serializer::Uuid, [uuid.into(), uuid.to_uppercase()]),
        (Serializer::Int, ["7".into(), "007".into()]),
        (Serializer::Hex, ["ff".into(), "0xFF".into()]),
    ] {
        let keys = KeyCounts::from_weights(&spellings.map(|key: String| (Some(key), 5))).unwrap();
        let question = Question { serializer, partitions: 2, ..Question::default() };
        assert_eq!(
            (keys.report(&question).unwrap().distinct, keys.summary(Client::Java, serializer, 2).unwrap().distinct),
            (1, 1)
        );
        assert_eq!(promised_and_run(&keys, &question), ["2.00 2.00"; 2]);
    }
}

#[test]
fn a_null_that_json_writes_out_counts_as_a_key_does() {
    let keys = KeyCounts::from_weights(&[(None, 900), (Some("a".into()), 100)]).unwrap();
    let report = keys.report(&Question { serializer: Serializer::Json, ..Question::default() }).unwrap();
    assert_eq!((&report.hottest[0], report.disagree.records), (&(None, 900, Some(11)), 1000));
}

#[test]
fn the_count_to_grow_to_is_larger() {
    let chosen = Question { grown_to: 50, ..Question::default() };
    assert_eq!(
        [Question::default().with_partitions(32), chosen.clone().with_partitions(32), chosen.with_partitions(50)]
            .map(|q| q.grown_to),
        [64, 50, 100]
    );
}
