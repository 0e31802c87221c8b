//! Reading what the describe tools print.

use partition_lab::analysis::describe::{DescribeError, Description, read};
use partition_lab::analysis::diagnosis::Pastes;
use partition_lab::kafka::Random;
use serde_json::Value;

pub const HEADING: &str = "GROUP TOPIC PARTITION CURRENT-OFFSET LOG-END-OFFSET LAG CONSUMER-ID HOST CLIENT-ID\n";

pub fn text(path: &str) -> String {
    std::fs::read_to_string(format!("tests/data/{path}")).unwrap()
}

fn pastes(folder: &str) -> Vec<(String, String)> {
    let names = std::fs::read_dir(format!("tests/data/{folder}"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<_> = names.filter(|name| name.ends_with(".txt")).collect();
    names.sort();
    names.into_iter().map(|name| (text(&format!("{folder}/{name}")), name)).map(|(text, name)| (name, text)).collect()
}

/// The fields of `found` that `expected` has. Names that the paste supplies are all kept.
fn projected(found: &Value, expected: &Value, is_of_names: bool) -> Value {
    match (found, expected) {
        (Value::Object(found), Value::Object(expected)) => {
            let kept = found.iter().filter(|(name, _)| is_of_names || expected.contains_key(*name));
            let field = |name: &String, value| {
                projected(
                    value,
                    expected.get(name).unwrap_or(value),
                    name == "members" || name == "topics" || is_of_names,
                )
            };
            kept.map(|(name, value)| (name.clone(), field(name, value))).collect()
        }
        (Value::Array(found), Value::Array(expected)) if found.len() == expected.len() => {
            found.iter().zip(expected).map(|(found, expected)| projected(found, expected, false)).collect()
        }
        _ => found.clone(),
    }
}

#[test]
fn every_sample_gives_its_expected_result() {
    let (expected, samples): (Value, _) = (text("describe/expected.json").parse().unwrap(), pastes("describe"));
    assert_eq!(samples.len(), expected.as_object().unwrap().len());
    for (name, text) in samples {
        let found = serde_json::to_value(read(&text).unwrap_or_else(|why| panic!("{name}: {why:?}"))).unwrap();
        assert_eq!(projected(&found, &expected[&name]["result"], false), expected[&name]["result"], "{name}");
    }
}

#[test]
fn the_real_tools_agree_with_each_other() {
    for (group, members, partitions) in [("billing", 10, 48), ("shipping", 3, 12)] {
        let of = |option: &str| read(&text(&format!("incidents/{group}-{option}.txt"))).unwrap();
        let offsets = of("1").groups.remove(0);
        assert_eq!(
            (offsets.group.as_deref(), offsets.members.len(), offsets.partitions.len()),
            (Some(group), members, partitions)
        );
        assert!(offsets.partitions.iter().all(|own| own.lag == Some(own.end.unwrap() - own.committed.unwrap())));
        for option in ["2", "verbose", "members-verbose"] {
            assert_eq!(of(option).groups[0].members, offsets.members, "{option}");
        }
        assert!(
            of("verbose").groups[0]
                .partitions
                .iter()
                .all(|own| own.lag == Some(own.end.unwrap() - own.committed.unwrap()))
        );
        assert!(of("members").groups[0].members.keys().eq(offsets.members.keys()));
        for option in ["state", "state-verbose"] {
            let state = of(option).groups.remove(0);
            assert_eq!(
                (state.state.as_deref(), state.assignor.as_deref(), state.member_count),
                (Some("Stable"), Some("range"), Some(members))
            );
        }
        assert_eq!(
            of("topics").topics.values().flatten().flatten().filter(|own| own.leader == Some(0)).count(),
            partitions
        );
    }
}

#[test]
fn a_paste_reads_the_same_however_it_was_carried() {
    let wrapped = |text: &str, width| {
        let lines =
            text.lines().flat_map(|line| line.as_bytes().chunks(width).map(|part| str::from_utf8(part).unwrap()));
        lines.collect::<Vec<_>>().join("\n")
    };
    let each_line = |text: &str, change: fn(&str) -> String| text.lines().map(change).collect::<Vec<_>>().join("\n");
    let mut faults = Vec::new();
    for (name, text) in pastes("incidents") {
        let mut variants = vec![
            ("CRLF".to_owned(), text.replace('\n', "\r\n")),
            ("byte order mark".into(), format!("\u{feff}{text}")),
            ("prompts".into(), format!("$ kafka-consumer-groups.sh --describe\n{text}\nme@host:~$ \n")),
            (
                "late prompts".into(),
                format!(
                    "{}{text}me@mac ~ % kafka-topics --list\n❯ rpk group list\nC:\\k> dir\nme@mac ~ % ",
                    "\n".repeat(60)
                ),
            ),
            ("fenced".into(), format!("Here is what we see:\n```text\n{text}```\nany ideas?")),
            ("timed".into(), format!("{text}pod \"k\" deleted\n\nreal\t0m2.1s\nuser\t0m3.0s\n")),
            ("coloured".into(), text.replace("ing ", "\x1b[01;31m\x1b[King\x1b[m\x1b[K ")),
            ("indented".into(), each_line(&text, |line| format!("    {line}"))),
            ("quoted".into(), each_line(&text, |line| format!("> {line}"))),
            ("single spaces".into(), each_line(&text, |line| line.split_whitespace().collect::<Vec<_>>().join(" "))),
            ("tabs".into(), each_line(&text, |line| line.split_whitespace().collect::<Vec<_>>().join("\t"))),
            ("unbreakable spaces".into(), text.replace("  ", " \u{a0}")),
        ];
        if !name.contains("topics") {
            variants.extend([60, 80, 100, 120, 132].map(|width| (format!("{width} columns"), wrapped(&text, width))));
        }
        let clean = read(&text).unwrap();
        for (variant, text) in variants {
            faults.extend(
                (read(&text).as_ref() != Ok(&clean)).then(|| format!("{name}, {variant}: {:?}", read(&text).err())),
            );
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn what_cannot_be_read_is_refused_with_its_line() {
    let row = "g orders 0 5 9 4 app-1 /10.0.0.1 app\n";
    let refusal = |text: String| read(&text).unwrap_err();
    assert!(matches!(refusal(format!("\n{HEADING}{row}g orders 1 5\n")), DescribeError::Unreadable { line: 4, .. }));
    assert!(matches!(
        refusal(format!("{HEADING}g orders 0 5 9x 4 app-1 /10.0.0.1 app")),
        DescribeError::Unreadable { line: 2, .. }
    ));
    assert!(matches!(refusal(format!("{HEADING}{row}\n{HEADING}{row}")), DescribeError::Repeated { line: 5, .. }));
    assert!(matches!(refusal(row.into()), DescribeError::NoHeading { line: 1, .. }));
    assert!(matches!(refusal("GROUP TOPIC PARTITION COLOUR\n".into()), DescribeError::UnknownColumn { line: 1, .. }));
    assert!(matches!(
        refusal("\nError: Consumer group 'g' does not exist.".into()),
        DescribeError::Failed { line: 2, .. }
    ));
    assert!(read(&format!("{HEADING}Errorlo{row}")).is_ok());
    assert_eq!(refusal("hello".into()), DescribeError::Nothing);
}

#[test]
fn the_limit_is_a_hundred_thousand_partitions() {
    let rows = |count| {
        (0..count)
            .map(|number| format!("g t{} {} 1 2 1 app-{} /10.0.0.1 app\n", number / 100, number % 100, number % 7))
    };
    let of = |count| read(&rows(count).fold(HEADING.to_owned(), |all, row| all + &row));
    assert_eq!(of(100_000).unwrap().groups[0].partitions.len(), 100_000);
    assert_eq!(of(100_001), Err(DescribeError::TooManyPartitions { count: 100_000 }));
    assert!(matches!(
        read("Topic: t Partition: 4000000000 Leader: 1 Replicas: 1 Isr: 1"),
        Err(DescribeError::TooManyPartitions { .. })
    ));
}

#[test]
fn a_damaged_paste_is_read_or_refused() {
    let (samples, mut read_whole) = ([pastes("describe"), pastes("incidents")].concat(), 0);
    for seed in 0..3000 {
        let mut random = Random::new(seed, 0);
        let (_, clean) = &samples[random.below(samples.len() as u32) as usize];
        let mut words: Vec<&str> = clean.split_inclusive([' ', '\n']).collect();
        for _ in 0..=random.below(3) {
            let others = [
                "",
                "- ",
                "\n",
                "王 ",
                "-1 ",
                "0 ",
                "9223372036854775807 ",
                "/ ",
                "Topic: ",
                "GROUP ",
                "' ",
                "\u{3000}",
            ];
            let place = random.below(words.len() as u32) as usize;
            words[place] = others[random.below(others.len() as u32) as usize];
        }
        let pastes = Pastes { first: clean.clone(), second: words.concat(), seconds: Some(60.0), group: None };
        assert_ne!(read(&pastes.second), Ok(Description::default()));
        read_whole += u32::from(pastes.diagnose().is_ok());
    }
    assert!((300..2900).contains(&read_whole), "{read_whole}");
}
