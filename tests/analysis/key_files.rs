use partition_lab::analysis::key_file::{self, Answers, Doubt, HEAD_BYTES, Quirk, Reader, Reading, Skip};
use partition_lab::analysis::{KeyCounts, KeysError, MAX_DISTINCT_KEYS};
use partition_lab::kafka::{Client, Random, Serializer, json};
use serde_json::Value;

fn samples(folder: &str) -> Vec<(String, Vec<u8>)> {
    let paths = std::fs::read_dir(format!("tests/data/{folder}")).unwrap().map(|entry| entry.unwrap().path());
    let mut samples: Vec<_> =
        paths.map(|p| (p.file_name().unwrap().to_string_lossy().into_owned(), std::fs::read(p).unwrap())).collect();
    samples.retain(|(name, _)| !name.ends_with("expected.json"));
    samples.sort();
    samples
}

fn data(path: &str) -> Value {
    std::fs::read_to_string(format!("tests/data/{path}")).unwrap().parse().unwrap()
}

pub fn read(bytes: &[u8], encoding: &str, answers: &Answers) -> (Reading, KeyCounts) {
    let mut keys = KeyCounts::default();
    (key_file::read(bytes.chunks(HEAD_BYTES).map(Ok), encoding, answers, &mut keys), keys)
}

fn summary(keys: &KeyCounts) -> Value {
    serde_json::to_value(keys.summary(Client::Java, Serializer::String, 12).unwrap()).unwrap()
}

/// The summary, which is the same in chunks of any size.
fn summary_of(bytes: &[u8], encoding: &str, answers: &Answers) -> Result<Value, KeysError> {
    let (Reading { preview, outcome }, keys) = read(bytes, encoding, answers);
    let (account, layout) = (outcome?, preview.unwrap().layout);
    let skipped: u64 = account.skipped.iter().map(|skipped| skipped.lines).sum();
    assert!(layout.format == key_file::Format::Json || account.lines == account.rows + skipped, "{account:?}");
    for size in [1, 7] {
        let mut again = KeyCounts::default();
        let mut reader = Reader::new(encoding, &layout, &mut again).unwrap();
        bytes.chunks(size).for_each(|chunk| reader.feed(chunk).unwrap());
        assert_eq!(reader.finish().as_ref(), Ok(&account));
        assert_eq!(summary(&again), summary(&keys));
    }
    Ok(summary(&keys))
}

/// Each key with its count, then the nulls.
fn listed(text: &str, answers: &str) -> Result<String, KeysError> {
    let (reading, keys) = read(text.as_bytes(), "utf-8", &json::from_str(answers).unwrap());
    let items: Vec<String> = keys.keys().zip(&keys.counts).map(|(key, count)| format!("{key}={count}")).collect();
    reading.outcome.map(|_| format!("{} +{}", items.join("|"), keys.nulls))
}

/// Reads without a question or, if `answers.json` has some for the file, only with them.
fn assert_read(name: &str, bytes: &[u8], expected: &Value) {
    let (unaided, answers) =
        (summary_of(bytes, "utf-8", &Answers::default()), &data("key-answers.json")[name]["layout"]);
    let expected = &data("key-answers.json")[name].get("result").unwrap_or(expected).clone();
    if answers.is_null() {
        return assert_eq!(unaided.as_ref(), Ok(expected), "{name}");
    }
    assert!(matches!(unaided, Err(KeysError::Unsure { .. })), "{name}: {unaided:?}");
    assert_eq!(
        summary_of(bytes, "utf-8", &json::from_value(answers.clone()).unwrap()).as_ref(),
        Ok(expected),
        "{name}"
    );
}

#[test]
fn ordinary_ways_of_saving_change_nothing() {
    let ways: [fn(&str) -> String; 7] = [
        |text| text.into(),
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| text.replace('\n', "\n\n"),
        |text| format!("\u{feff}\n{}", text.trim_end()),
        |text| text.replace("key,count", "KEY,Count"),
        |text| text.replace("key,count\n", "Orders, by key\nExported 2026-01-01\n\nKey,Count\n"),
    ];
    let mut expected = data("key-files/expected.json");
    expected.as_object_mut().unwrap().retain(|name, _| name != "client" && name != "partitions");
    assert_eq!(samples("key-files").len(), 10);
    for (name, bytes) in samples("key-files") {
        let encoding = if name.contains("gbk") { "gb18030" } else { "utf-8" };
        assert_eq!(summary_of(&bytes, encoding, &Answers::default()).as_ref(), Ok(&expected), "{name}");
        let Ok(text) = String::from_utf8(bytes) else { continue };
        for (index, way) in ways.iter().enumerate() {
            let saved = way(&text.trim_start_matches('\u{feff}').replace("\r\n", "\n"));
            assert_read(&format!("{name} {index}"), saved.as_bytes(), &expected);
        }
    }
}

#[test]
fn dumps_in_the_shapes_of_real_tools_give_their_results() {
    let expected = data("key-dumps/expected.json");
    assert_eq!(samples("key-dumps").len(), 27);
    for (name, bytes) in samples("key-dumps") {
        assert!(expected[&name]["mayAsk"] == true || data("key-answers.json")[&name].is_null(), "{name}");
        match (&expected[&name]["result"], read(&bytes, "utf-8", &Answers::default()).0.outcome) {
            (Value::Null, Err(KeysError::Describe)) => assert_eq!(name, "describe.txt"),
            (Value::Null, Err(KeysError::Offsets { topics })) => {
                assert_eq!(topics[0].offsets[..3], [(0, 91200), (1, 0), (2, 88417)])
            }
            (result, _) => assert_read(&name, &bytes, result),
        }
    }
}

#[test]
fn what_the_real_tools_printed_gives_what_the_broker_took() {
    assert_eq!(samples("real-dumps").len(), 18);
    for (name, bytes) in samples("real-dumps") {
        match read(&bytes, "utf-8", &Answers::default()).0.outcome {
            Err(KeysError::Offsets { topics }) => {
                assert_eq!(topics[0].offsets.iter().map(|pair| pair.1).sum::<u64>(), 45)
            }
            _ => assert_read(&name, &bytes, &data("real-dumps/expected.json")[name.split('.').next().unwrap()]),
        }
    }
}

#[test]
fn signatures_need_no_question() {
    for (text, expected) in [
        ("007\n7\n007\n", "007=2|7=1 +0"),
        ("user:1\nuser:2\n", "user:1=1|user:2=1 +0"),
        ("key\na\n\"b, c\"\n", "a=1|b, c=1 +0"),
        (
            "```\nmysql> use db\nk0\ninstall sqlite3 now\nbob@example.com: 100%\n```\n",
            "k0=1|install sqlite3 now=1|bob@example.com: 100%=1 +0",
        ),
        ("key,count\na,1\nkey,count\na,2\n", "a=3 +0"),
        ("{\"key\":\"a\",\"offset\":0,\"count\":7}\n", "a=1 +0"),
        (" key | count\n-----+------\n a   |     2\n(1 row)\n\nTime: 1.2 ms\nshop=#", "a=2 +0"),
        (
            "┌─────────┬───────┐\n│   key   │ count │\n│ varchar │ int64 │\n├─────────┼───────┤\n│ a       │     2 │\n└─────────┴───────┘\n",
            "a=2 +0",
        ),
        ("a,\nb,\n", "a=1|b=1 +0"),
        ("key,count\na,3\nb,\"1,200\"\nTotal,1203\n", "a=3|b=1200 +0"),
        ("count;key\n1.200;a\n2,0;007\n", "a=1200|007=2 +0"),
        ("sep=;\nkey;count\na;1\nb;2\n", "a=1|b=2 +0"),
        ("offset,partition,key,value\n0,1,a,x\n1,1,a,\"y\nb,\"\"z\"\"\"\n", "a=2 +0"),
        ("id,record key,count\n1,17,4\n2,18,5\n", "17=4|18=5 +0"),
        ("order_id,key,total\n1,a,250\n2,a,500\n", "a=2 +0"),
        ("CreateTime:1\tOffset:3\tNO_HEADERS\ta\tx\nb\ty\nCreateTime:2\tOffset:4\th:v\tnull\ty\n", "a=1 +1"),
        ("a\tx\n\ty\nnull\tz\nProcessed a total of 3 messages\n", "a=1|=1 +1"),
        (
            "me@box:~$ kafka-console-consumer.sh --topic t \\\n  --property print.key=true --property \"key.separator= | \"\na | 1\nb | 2\nme@box:~$ ",
            "a=1|b=1 +0",
        ),
        (
            "a\tx\n[2026-01-01 10:00:00,123] ERROR Stopping\norg.apache.kafka.TimeoutException\n\tat kafka.Main.run(Main.java:1)\n",
            "a=1 +0",
        ),
        ("{\"key\":null,\"offset\":0}\n{\"key\":\"null\",\"offset\":1}\n{\"offset\":2}\n", "null=1 +2"),
        ("[\"a\", 17,\n null, \"a\"]", "a=2|17=1 +1"),
        ("      2 12 Main St\n      1 all\n", "12 Main St=2|all=1 +0"),
        (
            "db=# select 1;\n key | note \n-----+------\n a|b | x   +\n     | y\n 王  | z\n(2 rows)\n\ndb=# ",
            "a|b=1|王=1 +0",
        ),
        ("┌─────┬───────┐\n│ key │ count │\n├─────┼───────┤\n│ a   │ 2     │\n└─────┴───────┘\n", "a=2 +0"),
        ("key    count\n-----  -----\na  b   2    \nc      1    \n", "a  b=2|c=1 +0"),
        ("| key | count |\n|---|---|\n| long key | 2 |\n", "long key=2 +0"),
    ] {
        assert_eq!(listed(text, "{}").as_deref(), Ok(expected), "{text:?}");
    }
}

#[test]
fn what_is_ambiguous_is_asked_about_and_then_read() {
    let quirk = |quirk, line, text: &str| Doubt::Quirk { quirk, line, text: text.into() };
    let null = |line, text: &str| Doubt::Null { line, text: text.into() };
    for (text, doubt, answers, expected) in [
        ("Doe, John\nRoe, Jane\n", Doubt::WhichColumn, r#"{"format":"lines"}"#, "Doe, John=1|Roe, Jane=1 +0"),
        (
            "12 Main St\n3 High St\n",
            Doubt::WhichColumn,
            r#"{"keyColumn":2,"countColumn":1}"#,
            "Main St=12|High St=3 +0",
        ),
        ("acme 900\nbeta 50\n", Doubt::WhichColumn, r#"{"keyColumn":1,"countColumn":2}"#, "acme=900|beta=50 +0"),
        ("a\t5\na\t7\n", Doubt::WhichColumn, r#"{"keyColumn":1}"#, "a=2 +0"),
        ("a       {\"n\": 1}\nbb      {\"n\": 2}\n", Doubt::WhichColumn, r#"{"keyColumn":1}"#, "a=1|bb=1 +0"),
        (" a  |  5\n bb | 12\n", Doubt::WhichColumn, r#"{"keyColumn":1,"countColumn":2}"#, "a=5|bb=12 +0"),
        ("{\"id\":1,\"idempotency_key\":\"x\"}\n", Doubt::WhichColumn, r#"{"keyColumn":1}"#, "1=1 +0"),
        ("$ kafka-console-consumer --topic t\npaid\n", Doubt::OnlyValues, r#"{"keyColumn":1}"#, "paid=1 +0"),
        (
            "0\tcart-1\n3\tcart-2\n",
            Doubt::WhichColumn,
            r#"{"keyColumn":2,"partitionColumn":1}"#,
            "cart-1=1|cart-2=1 +0",
        ),
        ("{\"id\":\"a\",\"offset\":1}\n", Doubt::WhichColumn, r#"{"keyColumn":1}"#, "a=1 +0"),
        ("{\"key\":\"a\"}\nProcessed a total of 1 messages\n", Doubt::OnlyValues, r#"{"keyColumn":1}"#, "a=1 +0"),
        (
            "a=x\nProcessed a total of 1 messages\n",
            Doubt::WhichColumn,
            r#"{"format":"console","separator":"=","keyColumn":1}"#,
            "a=1 +0",
        ),
        ("      5 \"a\"\n", quirk(Quirk::Quotes, 1, "\"a\""), r#"{"quirks":{"quotes":true}}"#, "a=5 +0"),
        ("a\nNone\n", null(2, "None"), r#"{"nulls":{"None":true}}"#, "a=1 +1"),
        (
            "key,count\na,1\nb,2\nc,4\nGesamt,7\n",
            quirk(Quirk::Totals, 5, "Gesamt 7"),
            r#"{"quirks":{"totals":true}}"#,
            "a=1|b=2|c=4 +0",
        ),
        ("key,total\na,250\nb,500\n", Doubt::Numbers { column: 2 }, r#"{"countColumn":0}"#, "a=1|b=1 +0"),
        ("My keys\n\na\nb\nc\nd\n", Doubt::Title { text: "My keys".into() }, r#"{"skip":1}"#, "a=1|b=1|c=1|d=1 +0"),
        ("tenant_id\na\nb\n", Doubt::Title { text: "tenant_id".into() }, r#"{"heading":true}"#, "a=1|b=1 +0"),
        ("a\nnull\n", null(2, "null"), r#"{"nulls":{"null":false}}"#, "a=1|null=1 +0"),
        ("a\n\\N\n", null(2, "\\N"), r#"{"nulls":{"\\N":true}}"#, "a=1 +1"),
        (" key \n-----\n a\n \n(2 rows)\n", Doubt::Empty { line: 4 }, r#"{"nulls":{"":true}}"#, "a=1 +1"),
        ("\"a\"\n\"b\"\n", quirk(Quirk::Quotes, 1, "\"a\""), r#"{"quirks":{"quotes":true}}"#, "a=1|b=1 +0"),
        (
            "key,v\na,\"x\nb,\"y\nc,z\n",
            quirk(Quirk::Quotes, 2, "a,\"x"),
            r#"{"quirks":{"quotes":false}}"#,
            "a=1|b=1|c=1 +0",
        ),
        ("a \nb \n", quirk(Quirk::Trim, 0, "a "), r#"{"quirks":{"trim":true}}"#, "a=1|b=1 +0"),
        ("a\tx\ny\nb\tz\n", quirk(Quirk::Multiline, 2, "y"), r#"{"quirks":{"multiline":true}}"#, "a=1|b=1 +0"),
        (
            "a\t{}\nb\tc\t{\"n\":1}\n",
            quirk(Quirk::SeparatorInKey, 2, "b c {\"n\":1}"),
            r#"{"quirks":{"separator-in-key":true}}"#,
            "a=1|b\tc=1 +0",
        ),
        (
            "key,count\na,1\nb,2\nTotal,90\n",
            quirk(Quirk::Totals, 4, "Total 90"),
            r#"{"quirks":{"totals":true}}"#,
            "a=1|b=2 +0",
        ),
        (
            "key,count\na,1\nb,2\nall,3\n",
            quirk(Quirk::Totals, 4, "all 3"),
            r#"{"quirks":{"totals":false}}"#,
            "a=1|b=2|all=3 +0",
        ),
        (
            "a\tx\nProcessed a total of 9 messages\n",
            Doubt::Footer { said: 9, count: 1 },
            r#"{"quirks":{"partial":true}}"#,
            "a=1 +0",
        ),
    ] {
        assert_eq!(listed(text, "{}"), Err(doubt.into()), "{text:?}");
        assert_eq!(listed(text, answers).as_deref(), Ok(expected), "{text:?}");
    }
}

#[test]
fn what_is_broken_is_named() {
    for (text, expected) in [
        ("key,count\na,1\nb,1.5\nc,2\n", KeysError::BadCount { line: 3, text: "1.5".into() }),
        ("key,count\na,1\nb,2\nAcme, Inc,4\nc,1\n", KeysError::ExtraColumn { line: 4 }),
        ("key,count\na,#N/A\nb,1\nc,2\n", KeysError::BadCount { line: 2, text: "#N/A".into() }),
        ("key,partition\na,x\n", KeysError::BadPartition { line: 2, text: "x".into() }),
        ("{\"key\":\"a\"}\n{\"key\":\"b\"}\n{\"key\":\"c", KeysError::NotJson { line: 3 }),
        ("{\"key\":{\"id\":1}}\n", KeysError::Nested { line: 1 }),
        ("Offset:0\ta\tx\nOffset:1\tb\nc\tx\n", KeysError::KeyHasLineBreak { line: 2 }),
        (
            "+-----+\n| key |\n+-----+\n| abc |\n| d   |\n+-----+\n| e   |\n+-----+\n",
            KeysError::WrappedRows { line: 7 },
        ),
        ("*** 1. row ***\n".replace('*', "****").as_str(), KeysError::Vertical),
        (
            "t:0:5\nt:2:\nt:3:7\n",
            KeysError::Offsets {
                topics: vec![key_file::TopicOffsets { topic: "t".into(), offsets: vec![(0, 5), (3, 7)] }],
            },
        ),
        ("a\0b\0", KeysError::Binary { line: 1 }),
        ("\n \n", KeysError::Empty),
        (&"k".repeat(65_537), KeysError::KeyTooLong { line: 1 }),
    ] {
        assert_eq!(listed(text, "{}"), Err(expected), "{text:.40}");
    }
    let gbk = include_bytes!("../data/key-files/counts-excel-gbk.csv");
    assert!(matches!(read(gbk, "utf-8", &Answers::default()).0.outcome, Err(KeysError::Undecodable { .. })));
}

#[test]
fn an_account_says_what_was_skipped_and_why() {
    let account =
        read(include_bytes!("../data/key-dumps/console-notice.txt"), "utf-8", &Answers::default()).0.outcome.unwrap();
    let skipped: Vec<_> = account.skipped.iter().map(|skipped| (skipped.why, skipped.first)).collect();
    assert_eq!((account.lines, account.records, skipped), (52, 50, vec![(Skip::Notice, 1), (Skip::Footer, 52)]));
    assert_eq!((account.first_keys[0].as_deref(), account.markers[0].records), (Some("hooli"), 20));
}

#[test]
fn what_comes_after_the_head_is_read_with_the_same_care() {
    let many = "user-1\t{}\n".repeat(HEAD_BYTES / 9);
    let noisy = format!("{many}% Reached end of topic t [0] at offset 9\nme@box:~$ kcat -C -t t\n{many}^C\n");
    assert_eq!(listed(&noisy, "{}"), Ok(format!("user-1={} +0", 2 * (HEAD_BYTES / 9))));
    assert!(matches!(
        listed(&format!("{many}NULL\t{{}}\n"), "{}"),
        Err(KeysError::Unsure { doubt: Doubt::Null { .. } })
    ));
    let one_line = format!("[{}{{\"key\":\"b\"}}]", "{\"key\":\"a\"},".repeat(HEAD_BYTES / 4));
    assert_eq!(listed(&one_line, "{}"), Ok(format!("a={}|b=1 +0", HEAD_BYTES / 4)));
}

#[test]
fn distinct_keys_are_limited() {
    let mut keys = KeyCounts::default();
    (0..MAX_DISTINCT_KEYS).for_each(|key| keys.add(Some(&key.to_string()), 1).unwrap());
    assert_eq!(
        (keys.add(Some("0"), 1), keys.add(Some("new"), 1)),
        (Ok(()), Err(KeysError::TooManyKeys { limit: 5_000_000 }))
    );
}

#[test]
fn mangled_files_never_panic() {
    let (samples, mut read_whole) = (["key-files", "key-dumps", "real-dumps"].map(samples).concat(), 0);
    for seed in 0..6000 {
        let mut random = Random::new(seed, 0);
        let mut bytes = samples[seed as usize % samples.len()].1.clone();
        bytes.truncate(1 + random.below(400) as usize);
        for _ in 0..random.below(5) {
            let at = random.below(bytes.len() as u32) as usize;
            bytes.insert(at, b"\n\r,;\t\" 9|#{+-\xe7"[random.below(14) as usize]);
        }
        read_whole += usize::from(read(&bytes, "utf-8", &Answers::default()).0.outcome.is_ok());
        let format = Answers::format(key_file::Format::ALL[random.below(7) as usize]);
        read(&bytes, "windows-1252", &Answers { key_column: Some(random.below(4) as usize), ..format });
    }
    assert!(read_whole > 500);
}
