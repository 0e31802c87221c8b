//! Scenarios inside every limit stay within the page's memory, and can be played in small slices.

#![cfg(not(target_arch = "wasm32"))]

use partition_lab::kafka::pattern::matches;
use partition_lab::kafka::{Random, json};
use partition_lab::scenario::{Scenario, Session, SetUp};
use partition_lab::sim::Time;
use peak_alloc::PeakAlloc;
use serde_json::{Value, json};

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

/// The page's 400 MB, less what its allocator wastes and what the page itself takes.
const MOST_BYTES: usize = 300_000_000;
/// What the page asks for between two looks at the clock, and the most that it may get: about a tenth of a second.
const SLICE: u64 = 2000;
const LONGEST_SLICE: u64 = 400_000;

/// Opens it as the page does, rewinds it, and checks that what it saves opens again.
fn play(name: &str, text: &str) {
    MEMORY.reset_peak_usage();
    let scenario = Scenario::from_json(text).unwrap();
    let (mut set_up, end) = (SetUp::new(&scenario, matches).unwrap(), scenario.at_ms);
    while !set_up.advance(SLICE).unwrap() {}
    let mut session = Session::starting(scenario, set_up.finish().unwrap(), matches);
    let mut longest = 0;
    for target in [end, end - Time::ms(1)] {
        session.seek(target);
        while !session.has_arrived() {
            let before = session.sim().effort();
            session.advance(SLICE).unwrap_or_else(|error| panic!("{name}: {error}"));
            longest = longest.max(session.sim().effort() - before);
        }
        session.look_ahead(SLICE).unwrap();
    }
    assert_eq!(Scenario::from_json(&session.scenario().to_json()).unwrap().commands.len(), session.commands().len());
    assert!(MEMORY.peak_usage() < MOST_BYTES, "{name}: {} MB", MEMORY.peak_usage() / 1_000_000);
    assert!(longest < LONGEST_SLICE, "{name}: {longest} events in one slice");
}

fn pick(random: &mut Random, among: Value) -> Value {
    among[random.below(among.as_array().unwrap().len() as u32) as usize].clone()
}

fn producer(name: &str, topic: &str, random: &mut Random) -> Value {
    let config = json!({
        "buffer.memory": 64 << 20,
        "delivery.timeout.ms": i32::MAX,
        "batch.size": pick(random, json!([0, 100, 16_384, 1 << 20])),
        "acks": pick(random, json!(["all", 1, 0])),
        "request.timeout.ms": pick(random, json!([200, 30_000])),
        "serializer": pick(random, json!(["string", "int", "long", "uuid", "hex"])),
    });
    let keys = pick(random, json!(["none", {"users": 10_000}, {"zipf": 10_000}, {"cycle": 10_000}]));
    json!({"name": name, "config": config, "traffic": {"topic": topic, "rate": 12_500, "valueBytes": 0, "keys": keys}})
}

fn group(number: u32, topics: &[String], random: &mut Random) -> Value {
    let shares = random.below(3) == 0;
    let mut config = json!({"app.processing.ms": pick(random, json!([0, 1, 60_000])), "max.poll.records": pick(random, json!([1, 100_000]))});
    if !shares {
        config["group.protocol"] = pick(random, json!(["classic", "consumer"]));
        config["metadata.max.age.ms"] = json!(1000);
    }
    let consumer = |index: u32| {
        let pattern = json!({"pattern": format!(r"\w{{1,15}}|{number}-{index}")});
        let subscription = if shares || index.is_multiple_of(8) { json!({"topics": topics}) } else { pattern };
        json!({"name": format!("c{number}-{index}"), "subscription": subscription})
    };
    let consumers: Vec<Value> = (0..32).map(consumer).collect();
    json!({"name": format!("g{number}"), "type": if shares { "share" } else { "consumer" }, "config": config, "consumers": consumers})
}

/// Every count at its limit, with full buffers, failing brokers, and topics, producers and members that come and go.
fn at_the_limits(seed: u32) -> Value {
    let mut random = Random::new(seed, 5);
    let topics: Vec<String> = (0..32).map(|number| format!("t{number}")).collect();
    let topic = |name: &String| json!({"do": "create-topic", "name": name, "partitions": 32, "replicas": 3});
    let mut commands = Vec::new();
    for turn in 0..200 {
        let (at, name) = (turn * 50, format!("p{}", random.below(8)));
        let consumer = format!("c{}-{}", random.below(8), random.below(32));
        let fault = pick(&mut random, json!(["hang", "hang", "stop", "shutdown", "none", {"slow": 4_000_000}]));
        let mut fresh = producer(&name, &topics[random.below(31) as usize], &mut random);
        fresh["do"] = json!("add-producer");
        let burst = json!({"do": "burst", "producer": name, "topic": "t0", "count": 100_000, "valueBytes": 0, "keys": {"users": 9000 + turn}});
        let choices = json!([
            [{"do": "broker", "broker": 1 + random.below(15), "fault": fault}],
            [{"do": "remove-producer", "producer": name}, fresh],
            [{"do": "delete-topic", "topic": "t31"}, topic(&topics[31])],
            [{"do": "consumer", "consumer": consumer, "action": "crash"}, {"do": "consumer", "consumer": consumer, "action": "start"}],
            [burst],
        ]);
        commands.extend(pick(&mut random, choices).as_array().unwrap().iter().map(|command| json!([at, command])));
    }
    json!({
        "version": 2,
        "seed": seed,
        "brokers": 16,
        "config": {"lab.slow.requests.overlap": seed.is_multiple_of(2)},
        "topics": topics.iter().map(|name| json!({"name": name, "partitions": 32, "replicas": 3})).collect::<Vec<_>>(),
        "producers": (0..8).map(|number| producer(&format!("p{number}"), &topics[number], &mut random)).collect::<Vec<_>>(),
        "groups": (0..8).map(|number| group(number, &topics, &mut random)).collect::<Vec<_>>(),
        "commands": commands,
        "atMs": 15_000,
    })
}

/// A large set-up with long lists that every consumer inherits, 256 patterns, and as many actions as undo keeps.
fn act_on_a_large_run() {
    MEMORY.reset_peak_usage();
    let keys: Vec<String> = (0..10_000).map(|key| format!("key-{key}")).collect();
    let traffic = json!({"topic": "t", "rate": 1, "valueBytes": 0, "keys": {"list": keys}});
    let group = |number: u32| {
        let consumers = (0..32).map(|index| {
            json!({"name": format!("c{number}-{index}"), "subscription": {"pattern": format!("t.*|{number}-{index}")}})
        });
        let config = json!({"partition.assignment.strategy": vec!["range"; 100_000].join(",")});
        json!({"name": format!("g{number}"), "config": config, "consumers": consumers.collect::<Vec<_>>()})
    };
    let text = json!({
        "version": 2,
        "topics": [{"name": "t", "partitions": 1}],
        "producers": (0..8).map(|number| json!({"name": format!("p{number}"), "traffic": traffic})).collect::<Vec<_>>(),
        "groups": (0..8).map(group).collect::<Vec<_>>(),
        "commands": [[1, {"do": "create-topic", "name": "t2", "partitions": 1}]],
        "atMs": 2,
    })
    .to_string();
    play("256 patterns", &text);
    let mut session = Session::new(Scenario::from_json(&text).unwrap(), matches).unwrap();
    session.run_to(Time::ms(2)).unwrap();
    let send = json::from_value(json!({"do": "send", "producer": "p0", "topic": "t"})).unwrap();
    (0..200).for_each(|_| _ = session.act(std::slice::from_ref(&send)).unwrap());
    (0..200).for_each(|_| session.undo());
    assert_eq!(session.commands().len(), 1);
    assert!(MEMORY.peak_usage() < MOST_BYTES, "undo: {} MB", MEMORY.peak_usage() / 1_000_000);
}

/// One test, since the allocator counts for the whole process.
#[test]
fn heavy_scenarios_stay_within_bounds() {
    act_on_a_large_run();
    for entry in std::fs::read_dir("tests/data/heavy").unwrap() {
        let path = entry.unwrap().path();
        play(&path.display().to_string(), &std::fs::read_to_string(&path).unwrap());
    }
    for seed in 0..std::env::var("PARTITION_LAB_SEEDS").map_or(3, |count| count.parse().unwrap()) {
        play(&format!("seed {seed}"), &at_the_limits(seed).to_string());
    }
}
