//! A column of Compare is the run that it opens.

use partition_lab::analysis::compare::assignors::{Assignors, Layout};
use partition_lab::analysis::compare::protocols::{Application, Cost, Deploy, Protocols, Stop};
use partition_lab::analysis::compare::{Change, Comparison, Experiment, Group, Lines, Trials};
use partition_lab::kafka::assignor::Assignor;
use partition_lab::kafka::pattern::matches;
use partition_lab::kafka::{ConsumerClient, Random};
use partition_lab::scenario::{Address, Run, Scenario, Timed, link};
use partition_lab::sim::consumer::ConsumerError;
use partition_lab::sim::{Action, Command, KeySource, Sim, Time, Traffic};
use std::collections::{BTreeMap, BTreeSet};

fn read(topics: &str, members: &str) -> Result<Group, String> {
    Lines { topics: topics.into(), members: members.into() }.read().map_err(|why| why.plain())
}

fn layout(topics: &str, members: &str, change: Option<Change>, assignor: Assignor) -> Layout {
    let columns = Trials::new(Assignors { group: read(topics, members).unwrap().into(), change }, matches).finish();
    columns.into_iter().find(|column| column.variant == assignor).unwrap().finding.unwrap()
}

fn deploy(topics: &str, members: usize, application: Application, deploy: Deploy) -> Protocols {
    let members: String = (1..=members).map(|number| format!("app-{number}\n")).collect();
    Protocols { group: read(topics, &members).unwrap().into(), change: None, application, deploy }
}

fn costs(protocols: &Protocols) -> Vec<Cost> {
    Trials::new(protocols.clone(), matches).finish().into_iter().map(|column| column.finding.unwrap()).collect()
}

/// By way of its saved form, and in one go.
fn opened(scenario: &Scenario, until: Time) -> Sim {
    Run::until(&Scenario::from_json(&scenario.to_json()).unwrap(), matches, until).unwrap().sim
}

/// What each running consumer's `assignment()` gives.
fn assignments(sim: &Sim) -> BTreeMap<String, BTreeSet<(String, u32)>> {
    let running = sim.groups[0].consumers.iter().filter(|consumer| consumer.is_alive());
    running
        .map(|c| (c.name.clone(), c.partitions().iter().map(|&id| sim.world.cluster.name_of(id)).collect()))
        .collect()
}

fn random_group(random: &mut Random) -> (Group, Option<Change>) {
    let topics = &["orders", "a.b", "payments"][..1 + random.below(3) as usize];
    let mut names = vec!["app", "app-1", "app-2", "app-10", "consumer-3", "Z", "订单"];
    let (mut topic_lines, mut member_lines) = (String::new(), String::new());
    for topic in topics {
        topic_lines += &format!("{topic} {} {}/s\n", 1 + random.below(9), random.below(8));
    }
    for number in 0..1 + random.below(5) {
        let name = names.remove(random.below(names.len().min(4) as u32) as usize);
        let own: Vec<&str> = topics.iter().copied().filter(|_| random.below(3) == 0).collect();
        let instance =
            if random.below(6) == 0 { format!("group.instance.id=pod-{}", 9 - number) } else { String::new() };
        member_lines += &format!("{name}: {} {instance}\n", own.join(", "));
    }
    let group = read(&topic_lines, &member_lines).unwrap();
    let leaver = group.members[random.below(group.members.len() as u32) as usize].name.clone();
    (group, [None, Some(Change::Join), Some(Change::Leave(leaver))][random.below(3) as usize].clone())
}

fn seeds(usually: u32) -> impl Iterator<Item = Random> {
    let count = std::env::var("PARTITION_LAB_SEEDS").map_or(usually, |count| count.parse().unwrap());
    (0..count).map(|seed| Random::new(seed, 0))
}

#[test]
fn an_assignors_column_is_where_its_run_settles() {
    for mut random in seeds(80) {
        let (group, change) = random_group(&mut random);
        let experiment = Assignors { group: group.clone().into(), change };
        for column in Trials::new(experiment.clone(), matches).finish() {
            let (assignor, layout) = (column.variant, column.finding.unwrap());
            let sim = opened(&experiment.scenario(assignor), experiment.end() + Time::seconds(60));
            let mut shown = BTreeMap::new();
            for share in &layout.shares {
                let by_topic = group.topics.iter().zip(&share.held);
                let held = by_topic.flat_map(|(topic, held)| held.iter().map(|held| (topic.name.clone(), held.number)));
                shown.insert(share.member.name.clone(), held.collect());
            }
            let tally = sim.groups[0].progress.tally;
            assert_eq!((shown, layout.rebalances), (assignments(&sim), tally.rebalances), "{assignor} {experiment:?}");
            if assignor != Assignor::Share {
                assert_eq!(layout.moved, tally.moved as usize, "{assignor} {experiment:?}");
            }
        }
    }
}

#[test]
fn a_protocols_column_is_what_its_run_costs() {
    for mut random in seeds(25) {
        let (group, change) = random_group(&mut random);
        let application = Application {
            assignor: Assignor::ALL[random.below(6) as usize],
            is_static: random.below(2) == 0,
            processing_ms: 10 * random.below(3),
        };
        let stop = Stop::ALL[random.below(2) as usize];
        let deploy = Deploy { stop, down_seconds: random.below(60), wait_seconds: random.below(20) };
        let experiment = Protocols { group: group.into(), change, application, deploy };
        for column in Trials::new(experiment.clone(), matches).finish() {
            let (cost, end) = (column.finding.unwrap(), experiment.end());
            let sim = opened(&experiment.scenario(column.variant), end);
            let (progress, mut longest) = (&sim.groups[0].progress, Time::ZERO);
            for partition in sim.world.cluster.live_partitions() {
                let tenures = [progress.tenures(partition, Time::ZERO), vec![(end, None)]].concat();
                let pauses = tenures.windows(2).skip(1).filter(|pair| pair[0].1.is_none());
                longest = pauses.map(|pair| pair[1].0 - pair[0].0).fold(longest, Time::max);
            }
            let peak = sim.world.meter.seconds.iter().map(|second| second.unread).max().unwrap();
            assert_eq!((cost.pause(), cost.peak_lag(), cost.tally), (longest, peak, progress.tally), "{experiment:?}");
            let later = opened(&experiment.scenario(column.variant), end + Time::seconds(60));
            assert_eq!(assignments(&later), assignments(&sim), "{experiment:?} had not settled");
        }
    }
}

#[test]
fn a_library_is_compared_in_what_it_offers_and_as_it_assigns() {
    let mut comparison = Comparison::default();
    comparison.set_group(read("invoices 4\nrefunds 4", "a: invoices\nb: refunds").unwrap());
    for (&client, columns) in ConsumerClient::ALL.iter().zip([(7, 4), (6, 4), (1, 1), (4, 3), (4, 3), (7, 4), (2, 1)]) {
        comparison.set_client(client);
        let layouts = Trials::new(comparison.assignors(), matches).finish();
        assert_eq!((layouts.len(), costs(&comparison.protocols()).len()), columns, "{client}");
        assert_eq!(layouts[0].finding.as_ref().unwrap().unread, if client == ConsumerClient::Kafkajs { 6 } else { 0 });
        assert_eq!(Comparison::from_json(&comparison.to_json()).unwrap().group.client, client);
    }
}

#[test]
fn a_partition_that_nobody_owned_has_not_moved() {
    let layout = |change| layout("orders 2\nrefunds 4", "a: orders\nb: orders", change, Assignor::Sticky);
    let (before, after) = (layout(None), layout(Some(Change::Join)));
    assert_eq!((before.unread, after.unread, after.moved, after.shares[2].count()), (4, 0, 0, 4));
}

#[test]
fn equal_counts_can_hide_unequal_topics_and_load() {
    let layout = |assignor| layout("a 24 240/s\nb 24 240/s\nc 96 96/s", "one\ntwo", None, assignor);
    let (range, uniform) = (layout(Assignor::Range), layout(Assignor::Uniform));
    assert_eq!((range.most(), range.widest_gap.width(), range.top_load()), (72, 0, 288.0));
    assert_eq!((uniform.most(), uniform.widest_gap.width(), uniform.top_load()), (72, 48, 504.0));
    let joined = self::layout("a 24\nb 24\nc 96", "one", Some(Change::Join), Assignor::Sticky);
    let by_topic = |place: usize| joined.shares[place].held.iter().map(Vec::len).collect::<Vec<_>>();
    assert_eq!([by_topic(0), by_topic(1)], [[24, 24, 24], [0, 0, 72]]);
}

#[test]
fn a_members_load_is_what_it_processes_in_the_run() {
    let experiment = Assignors { group: read("hot 3 100+10+0/s\neven 4 80/s", "a\nb").unwrap().into(), change: None };
    for column in Trials::new(experiment.clone(), matches).finish() {
        let sim = opened(&experiment.scenario(column.variant), Time::seconds(100));
        for (share, consumer) in column.finding.unwrap().shares.iter().zip(&sim.groups[0].consumers) {
            let rate = consumer.processed as f64 / 100.0;
            assert!((rate - share.load).abs() < 2.0, "{}: {rate} for {}", column.variant, share.load);
        }
    }
}

#[test]
fn a_deploy_restarts_every_member_and_keeps_count_past_the_historys_end() {
    let experiment = deploy("orders 200 50/s", 20, Application::default(), Deploy::default());
    let scenario = experiment.scenario(experiment.application);
    let starts =
        scenario.commands.iter().filter(|timed| matches!(*timed.1, Command::Consumer { action: Action::Start, .. }));
    let eager = &costs(&experiment)[0];
    assert_eq!((starts.count(), eager.tally.rebalances), (20, 40));
    assert!(eager.tally.paused > 4096 && !eager.ends_paused);
    assert!(eager.pause() > Time::ZERO && eager.pause() < Time::ms(3100), "one heartbeat, not {:?}", eager.pause());
}

#[test]
fn static_members_pause_for_their_downtime_and_only_killed_ones_repeat_records() {
    let application = Application { is_static: true, ..Application::default() };
    let cost = |stop| {
        costs(&deploy("orders 6 60/s", 3, application, Deploy { stop, down_seconds: 20, wait_seconds: 12 })).remove(0)
    };
    let (closed, killed) = (cost(Stop::Close), cost(Stop::Kill));
    assert_eq!((closed.pause().0 / 1_000_000, closed.tally.rebalances, closed.tally.twice), (20, 0, 0));
    assert!((380..=420).contains(&closed.peak_lag()), "a third of 60 a second for 20 s, not {}", closed.peak_lag());
    assert!((1..=300).contains(&killed.tally.twice), "up to 5 s of each member's records, not {}", killed.tally.twice);
}

#[test]
fn a_killed_static_member_of_kip_848_cannot_return_within_its_session() {
    let application = Application { assignor: Assignor::Uniform, is_static: true, processing_ms: 0 };
    let cost = |down_seconds| {
        costs(&deploy("orders 4", 2, application, Deploy { stop: Stop::Kill, down_seconds, wait_seconds: 10 }))
            .remove(0)
    };
    let (early, late) = (cost(10), cost(50));
    assert_eq!((early.failures, early.ends_paused), (vec![ConsumerError::UnreleasedInstance; 2], true));
    assert_eq!((late.failures, late.ends_paused), (Vec::new(), false));
}

#[test]
fn a_refusal_costs_only_its_own_column() {
    let members: String = (0..201).map(|number| format!("m{number}\n")).collect();
    let columns =
        Trials::new(Assignors { group: read("t 4", &members).unwrap().into(), change: None }, matches).finish();
    let refused: Vec<_> =
        columns.iter().filter(|column| column.finding.is_err()).map(|column| column.variant).collect();
    assert_eq!(refused, [Assignor::Share]);
}

#[test]
fn the_playground_gives_its_running_members_and_its_rates() {
    let mut scenario = Scenario::playground();
    let (topic, closed) = (scenario.topics[0].name.clone(), scenario.groups[0].consumers[1].name.clone());
    scenario.producers[0].traffic =
        vec![Traffic { topic, rate: 30, value_bytes: 1, keys: KeySource::List(vec!["hot".into()]) }];
    scenario.commands =
        vec![Timed(Time::ZERO, Command::Consumer { consumer: closed.clone(), action: Action::Close }.into())];
    let (sim, mut comparison) = (opened(&scenario, Time::seconds(1)), Comparison::default());
    comparison.copy_from(&sim, sim.groups.first());
    assert_eq!((comparison.group.members.len(), comparison.group.member(&closed)), (2, None));
    let range = Trials::new(comparison.assignors(), matches).finish().remove(0).finding.unwrap();
    assert_eq!(range.top_load(), 30.0);
}

#[test]
fn what_kafka_refuses_is_refused_as_it_is_read() {
    for (topics, members, complaint) in [
        ("my orders 6", "a", "“my orders” is not a valid name"),
        ("订单 6", "a", "“订单” is not a valid name"),
        (".. 6", "a", "“..” is not a valid name"),
        ("a.b 1\na_b 1", "a", "a_b"),
        ("t 1\nt 2", "a", "“t” is taken"),
        ("t 1", "a\na", "“a” is taken"),
        ("t 1", ": t", "is not a valid name"),
        ("t 1", "a: group.instance.id=x/y", "“x/y” is not a valid name"),
        ("t 1", "a: group.instance.id=x\nb: group.instance.id=x", "“x” is taken"),
        ("t 1", "a: u", "“u”"),
        ("t 0", "a", "partition"),
        ("t 1,000", "a", "“t 1,000”"),
        ("t 4294967295\nu 2", "a", "limit"),
        ("t 3 1+2/s", "a", "rate"),
        ("t 3 -1/s", "a", "rate"),
        ("t 3 NaN/s", "a", "rate"),
        ("t 3 100001/s", "a", "limit"),
    ] {
        let why = read(topics, members).unwrap_err();
        assert!(why.contains(complaint), "{topics} / {members}: {why}");
    }
}

#[test]
fn a_comparison_comes_back_from_its_lines_and_from_its_link() {
    let group =
        read("orders：3，2.5+1+0/s\nb 2 7/s", "host:1:\n<b>: b b\n甲：orders、group.instance.id=pod-1").unwrap();
    assert_eq!(Lines::of(&group).read().ok(), Some(group.clone()));
    let mut comparison = Comparison::default();
    comparison.set_group(group);
    comparison.assignors_change = Some(Change::Leave("host:1".into()));
    let address = Address { comparison: Some(link::pack(&comparison.to_json())), ..Address::default() };
    let json = link::unpack(&Address::read(&format!("{address}).")).comparison.unwrap()).unwrap();
    assert_eq!(Comparison::from_json(&json).ok().map(|read| read.assignors()), Some(comparison.assignors()));
    assert!(Comparison::from_json(&json.replace("orders", "or ders")).is_err());
    assert!(Comparison::from_json(&json.replace(r#""downSeconds":10"#, r#""downSeconds":4294967295"#)).is_err());
}
