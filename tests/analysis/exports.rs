//! Runs the exported code. Python uses the real kafka-python; Java is compiled against the stand-ins in `kafka-stubs`.

use partition_lab::analysis::{KeyCounts, Question, export, snippet};
use partition_lab::kafka::partitioner::{Categories, Rule};
use partition_lab::kafka::pattern::matches;
use partition_lab::kafka::{Client, Serializer};
use partition_lab::scenario::{Run, Scenario};
use partition_lab::sim::{Command, ProducerSettings, Send, Settings, Subscription, Time, config};
use std::path::{Path, PathBuf};

const HOSTILE: [&str; 10] = [
    "",
    "王",
    "😀",
    "a\"b\\",
    "\\u0022); System.exit(1); //",
    "line\nbreak\r\0",
    "*/ /*ROWS*/ \"\"\"",
    "=1+1",
    "\u{2028}{x}%s",
    "007",
];

fn folder(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

fn run(folder: &Path, program: &str, arguments: &[String]) -> String {
    let output = std::process::Command::new(program).args(arguments).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn javac(folder: &Path, file: &str, source: &str) {
    std::fs::write(folder.join(file), source).unwrap();
    let stubs = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/analysis/kafka-stubs")).unwrap();
    let stubs = stubs.map(|entry| entry.unwrap().path().display().to_string());
    let stubs = stubs.filter(|path| file == "CategoryPartitioner.java" || !path.ends_with("Route.java"));
    run(folder, "javac", &["-d", ".", file].map(String::from).into_iter().chain(stubs).collect::<Vec<_>>());
}

#[test]
fn exported_partitioners_route_as_the_page_does() {
    let row = |(key, partition): (&&str, u32)| Rule { keys: vec![key.to_string()], partitions: vec![partition] };
    let mut rules: Vec<Rule> = HOSTILE.iter().zip(0..).map(row).collect();
    rules.push(Rule { keys: vec!["hot".into(), "王".repeat(9000)], partitions: vec![3, 4, 5] });
    let others = ["hot", "hot", "hot", "hot", "x", "user-42", "李", "abcd"].map(|key| Some(key.to_owned()));
    let keys: Vec<Option<String>> = HOSTILE
        .map(|key| Some(key.to_owned()))
        .into_iter()
        .chain(others)
        .chain([None, None, Some("王".repeat(9000))])
        .collect();
    let in_hex: Vec<String> = keys.iter().map(|key| key.as_ref().map_or("null".into(), hex::encode)).collect();
    for pool in [vec![9, 10, 11], vec![]] {
        let table = Categories { rules: rules.clone(), others: pool };
        let mut scenario = Scenario::playground();
        (scenario.topics[0].partitions, scenario.producers[0].categories) = (12, Some(table.clone()));
        let mut sim = Run::until(&scenario, matches, Time::ZERO).unwrap().sim;
        let mut expected = String::new();
        for key in &keys {
            sim.apply(&Command::Send(Send {
                producer: "producer-1".into(),
                topic: "orders".into(),
                key: key.clone(),
                ..Send::default()
            }))
            .unwrap();
            sim.run_until(sim.now() + Time::seconds(1));
            expected += &format!("{}\n", sim.producers[0].receipts.back().unwrap().partition.unwrap());
        }

        let folder = folder("partitioners");
        javac(&folder, "CategoryPartitioner.java", &export::java(&table, Serializer::String));
        assert_eq!(
            run(&folder, "java", &[&["-cp".into(), ".".into(), "Route".into()], &in_hex[..]].concat()),
            expected
        );
        std::fs::write(folder.join("category_partitioner.py"), export::python(&table, Serializer::String)).unwrap();
        let driver = "import sys, category_partitioner as c\nfor k in sys.argv[1:]: print(c.partition_for(None if k == 'null' else bytes.fromhex(k), 12))";
        assert_eq!(run(&folder, "python3", &[&["-Bc".into(), driver.into()], &in_hex[..]].concat()), expected);
    }
}

/// Takes kafka-python's place, after checking the arguments against the real class.
const PYTHON_PRODUCER: &str = "
import inspect, kafka, types
real = kafka.KafkaProducer
class Producer:
    def __init__(self, **settings): assert settings.keys() <= real.DEFAULT_CONFIG.keys()
    def close(self): pass
    def send(self, *args, **named):
        inspect.signature(real.send).bind(self, *args, **named)
        print(named['key'].hex())
        return types.SimpleNamespace(get=lambda: types.SimpleNamespace(partition=named['partition'], offset=0, timestamp=named['timestamp_ms']))
kafka.KafkaProducer = Producer
";

#[test]
fn snippets_send_the_drafted_record() {
    let changes =
        [("acks", "1"), ("linger.ms", "9"), ("buffer.memory", "65536"), ("retries", "3"), ("max.block.ms", "7")];
    for (serializer, key) in [("string", HOSTILE.concat()), ("hex", "00ff".into())] {
        let settings = ProducerSettings::default()
            .with(&config(&changes))
            .unwrap()
            .with(&config(&[("serializer", serializer)]))
            .unwrap();
        let send = Send {
            topic: "orders".into(),
            key: Some(key.clone()),
            value: HOSTILE.concat(),
            partition: Some(2),
            timestamp: Some(5),
            ..Send::default()
        };
        let (folder, expected) =
            (folder("snippets"), format!("{}\n2 0 5\n", hex::encode(settings.serializer.bytes(&key).unwrap())));
        javac(&folder, "Send.java", &snippet::java_send(&send, &settings));
        assert_eq!(run(&folder, "java", &["-cp", ".", "Send"].map(String::from)), expected);
        assert_eq!(
            run(
                &folder,
                "python3",
                &["-c".into(), format!("{PYTHON_PRODUCER}{}", snippet::python_send(&send, &settings))]
            ),
            expected
        );
    }
}

#[test]
fn a_consumer_compiles_and_its_group_is_described() {
    let mut scenario = Scenario::playground();
    scenario.groups[0].subscription = Some(Subscription::Pattern(r"ord\w+".into()));
    scenario.groups[0].config =
        config(&[("partition.assignment.strategy", "roundrobin"), ("enable.auto.commit", "false")]);
    let sim = Run::until(&scenario, matches, Time::ZERO).unwrap().sim;
    let code = snippet::java_consumer(&sim.groups[0], &sim.groups[0].consumers[0]);
    assert!(code.contains("consumer.RoundRobinAssignor") && code.contains("commitSync"));
    javac(&folder("consumer"), "Consume.java", &code);
    let row = &snippet::describe(&sim, &sim.groups[0])[2];
    assert_eq!([&row[..6], &row[7..]].concat(), ["billing", "orders", "1", "-", "0", "-", "/127.0.0.1", "consumer-2"]);
}

#[test]
fn csv_holds_no_formula_and_every_key_exactly() {
    let keys = KeyCounts::from_weights(
        &[&HOSTILE[..], &["@a", "-1", " +b"]].concat().iter().map(|key| (Some(key.to_string()), 1)).collect::<Vec<_>>(),
    )
    .unwrap();
    let question = Question {
        client: Client::Java,
        serializer: Serializer::String,
        partitions: 12,
        grown_to: 24,
        other_client: Client::Sarama,
        may_split: false,
    };
    let bytes = export::csv(&keys, &question).unwrap();
    let rows: Vec<csv::StringRecord> = csv::Reader::from_reader(&bytes[..]).records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), keys.distinct());
    for (row, key) in rows.iter().zip(keys.keys()) {
        assert!(!row[0].trim_start().starts_with(['=', '+', '-', '@']));
        assert_eq!(
            (row[2].parse().ok(), &row[5][2..]),
            (Client::Java.partition(key.as_bytes(), 12), &hex::encode(key)[..])
        );
    }
}
