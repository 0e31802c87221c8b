use partition_lab::analysis::key_file::{Doubt, Format, Layout, Reader, preview, read};
use partition_lab::analysis::{KeyCounts, KeysError, MAX_DISTINCT_KEYS};
use partition_lab::kafka::{Client, Random, Serializer};
use serde_json::Value;

fn samples() -> Vec<(String, Vec<u8>)> {
    let paths = std::fs::read_dir("tests/data/key-files").unwrap().map(|entry| entry.unwrap().path());
    let mut samples: Vec<_> =
        paths.map(|p| (p.file_name().unwrap().to_string_lossy().into_owned(), std::fs::read(p).unwrap())).collect();
    samples.retain(|(name, _)| name != "expected.json");
    samples.sort();
    samples
}

fn encoding_of(name: &str) -> &'static str {
    if name.contains("gbk") { "gb18030" } else { "utf-8" }
}

fn assert_expected(keys: &KeyCounts, label: &str) {
    let mut summary = serde_json::to_value(keys.summary(Client::Java, Serializer::String, 12).unwrap()).unwrap();
    (summary["client"], summary["partitions"]) = ("java".into(), 12.into());
    assert_eq!(summary, include_str!("../data/key-files/expected.json").parse::<Value>().unwrap(), "{label}");
}

/// Each key with its count, then the nulls.
fn listed(text: &str) -> Result<String, KeysError> {
    let keys = read(text.as_bytes(), "utf-8")?;
    let items: Vec<String> = keys.keys().zip(&keys.counts).map(|(key, count)| format!("{key}={count}")).collect();
    Ok(format!("{} +{}", items.join("|"), keys.nulls))
}

#[test]
fn every_sample_gives_the_same_answer_in_chunks_of_any_size() {
    assert_eq!(samples().len(), 10);
    for (name, bytes) in samples() {
        assert_expected(&read(&bytes, encoding_of(&name)).unwrap(), &name);
        for size in [1, 2, 7] {
            let layout = preview(&bytes, true, encoding_of(&name), None).unwrap().layout;
            let mut reader = Reader::new(encoding_of(&name), layout).unwrap();
            bytes.chunks(size).for_each(|chunk| reader.feed(chunk).unwrap());
            assert_expected(&reader.finish().unwrap(), &name);
        }
    }
}

#[test]
fn ordinary_ways_of_saving_change_nothing() {
    let ways: [fn(&str) -> String; 6] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| text.replace('\n', "\n\n"),
        |text| format!("\u{feff}\n{}", text.trim_end()),
        |text| text.replace("key,count", "KEY,Count"),
        |text| text.replace("key,count\n", "Orders, by key\nExported 2026-01-01\n\nKey,Count\n"),
    ];
    for (name, bytes) in samples() {
        let Ok(text) = String::from_utf8(bytes) else { continue };
        for (index, way) in ways.iter().enumerate() {
            let saved = way(&text.trim_start_matches('\u{feff}').replace("\r\n", "\n"));
            assert_expected(&read(saved.as_bytes(), "utf-8").unwrap_or_else(|e| panic!("{name} {index}: {e}")), &name);
        }
    }
}

#[test]
fn layouts_are_proposed() {
    for (text, expected) in [
        ("007\n7\n007\nnull\n", "007=2|7=1|null=1 +0"),
        ("key\na\n\"b, c\"\n", "a=1|b, c=1 +0"),
        ("a,3\nb,\"1,200\"\nTotal,1203\n", "a=3|b=1200 +0"),
        ("count;key\n1.200;a\n2,0;007\n", "a=1200|007=2 +0"),
        ("sep=;\nkey;count\na;1\nb;2\n", "a=1|b=2 +0"),
        ("offset,partition,key,value\n0,1,a,x\n1,1,a,y\n", "a=2 +0"),
        ("id,record key,count\n1,17,4\n2,18,5\n", "17=4|18=5 +0"),
        (
            "CreateTime:1\tPartition:0\tOffset:3\tNO_HEADERS\ta\tx\nCreateTime:2\tPartition:0\tOffset:4\th:v\tnull\ty\n",
            "a=1 +1",
        ),
        ("a\tx\n\ty\nnull\tz\nProcessed a total of 3 messages\n", "a=1|=1 +1"),
        ("{\"key\":null,\"offset\":0}\n{\"key\":\"null\",\"offset\":1}\n", "null=1 +1"),
        ("      2 12 Main St\n      1 \n", "12 Main St=2|=1 +0"),
    ] {
        assert_eq!(listed(text).as_deref(), Ok(expected), "{text:?}");
    }
}

#[test]
fn what_is_ambiguous_or_broken_is_named() {
    let unsure = |doubt| KeysError::Unsure { doubt };
    for (text, expected) in [
        ("Doe, John\nRoe, Jane\n", unsure(Doubt::SeparatorInKeys { separator: ",".into() })),
        ("12 Main St\n3 High St\n", unsure(Doubt::CountOrKey)),
        ("acme 900\nbeta 50\n", unsure(Doubt::SeparatorInKeys { separator: "␣".into() })),
        ("a\t5\na\t7\n", unsure(Doubt::CountOrValue { column: 2 })),
        ("\"a\"\n\"b\"\n", unsure(Doubt::Quotes)),
        ("My keys\n\na\nb\nc\nd\n", unsure(Doubt::Title { text: "My keys".into() })),
        ("a \nb \n", unsure(Doubt::Spaces)),
        ("key,count\na,1\nb,1.5\nc,2\n", KeysError::BadCount { line: 3, text: "1.5".into() }),
        ("key,count\na,1\nb,2\nAcme, Inc,4\nc,1\n", KeysError::BadCount { line: 4, text: " Inc".into() }),
        ("key,count\na,#N/A\nb,1\nc,2\n", KeysError::BadCount { line: 2, text: "#N/A".into() }),
        ("a,n/a\nb,1\nc,2\n", KeysError::BadCount { line: 1, text: "n/a".into() }),
        ("a\0b\0", KeysError::Binary),
        ("\n \n", KeysError::Empty),
        (&"k".repeat(65_537), KeysError::KeyTooLong { line: 1 }),
    ] {
        assert_eq!(listed(text), Err(expected), "{text:.40}");
    }
    let gbk = include_bytes!("../data/key-files/counts-excel-gbk.csv");
    assert_eq!(read(gbk, "utf-8").err(), Some(KeysError::Undecodable { encoding: "UTF-8".into() }));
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
    let (samples, mut read_whole) = (samples(), 0);
    for seed in 0..6000 {
        let mut random = Random::new(seed, 0);
        let mut bytes = samples[seed as usize % samples.len()].1.clone();
        bytes.truncate(1 + random.below(400) as usize);
        for _ in 0..random.below(5) {
            let at = random.below(bytes.len() as u32) as usize;
            bytes.insert(at, b"\n\r,;\t\" 9|#{"[random.below(11) as usize]);
        }
        read_whole += usize::from(read(&bytes, "utf-8").is_ok());
        let layout = Layout { key_column: random.below(3) as usize, ..Layout::of(Format::ALL[seed as usize / 10 % 5]) };
        let mut reader = Reader::new("windows-1252", layout).unwrap();
        let _ = reader.feed(&bytes).and_then(|()| reader.finish());
    }
    assert!(read_whole > 500);
}
