//! Known keys, written in every layout beside hostile values, are read right or asked about, and never misread.

use crate::key_files::read;
use partition_lab::analysis::key_file::{Answers, Reading};
use partition_lab::analysis::{KeyCounts, KeysError};
use partition_lab::kafka::{Random, json};
use std::collections::BTreeMap;

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "acme", "user-42", "007", "王", "Acme, Inc", "a|b", "a:b", "a;b", "New York", "12 Main St", "key", "count", "Total", "all",
    "\"quoted\"", "5\" nail", "{\"id\":1}", "[1]", "=1+1", "C++", "#tag", "$5", "NULL", "\\N", "😀", "tenant_id", "-",
];
#[rustfmt::skip]
const VALUES: &[&str] = &[
    "paid", "", "17", "key", "count", "null", "a,b", "a;b", "a|b", "a:b", "a\tb", "\"open", "close\"", "API key rotated",
    "{\"idempotency_key\":\"k\",\"count\":3}", "{\n  \"key\": \"k\"\n}", "{\n\t\"a\": [\n\t\t1\n\t]\n}", "two\nlines", "gap\n\nafter",
    "\0\0\0\0\u{15}\n\u{1}\t\u{fffd}\r\u{2}", "\n\u{5}alice\u{12}\t\u{1}", "Offset:7", "$ ls", "Processed a total of 1 messages",
];

type Record = (Option<&'static str>, &'static str);

fn csv(cell: &str, separator: &str) -> String {
    let needs_quotes = cell.contains(['"', '\n', '\r']) || cell.contains(separator);
    if needs_quotes { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell.into() }
}

fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width - unicode_width::UnicodeWidthStr::width(text)))
}

fn counted(records: &[Record]) -> BTreeMap<Option<&'static str>, u64> {
    records.iter().fold(BTreeMap::new(), |mut counts, &(key, _)| {
        *counts.entry(key).or_default() += 1;
        counts
    })
}

const LAYOUTS: usize = 20;

fn write(layout: usize, records: &[Record]) -> String {
    let each = |line: &dyn Fn(usize, Option<&str>, &str) -> String| {
        records.iter().enumerate().map(|(offset, &(key, value))| line(offset, key, value) + "\n").collect::<String>()
    };
    let by_key = |line: &dyn Fn(Option<&str>, u64) -> String| {
        counted(records).into_iter().map(|(key, count)| line(key, count) + "\n").collect::<String>()
    };
    let console = |separator: &str| each(&|_, key, value| format!("{}{separator}{value}", key.unwrap_or("null")));
    let table = |separator: &str| {
        each(&|at, key, value| {
            [&at.to_string(), key.unwrap_or(""), value].map(|cell| csv(cell, separator)).join(separator)
        })
    };
    let object =
        |at: usize, key: Option<&str>, value: &str| serde_json::json!({"offset": at, "key": key, "payload": value});
    let footer = format!("Processed a total of {} messages\n", records.len());
    let rule = format!("+{}+{}+\n", "-".repeat(14), "-".repeat(10));
    match layout {
        0 => each(&|_, key, _| key.unwrap_or("null").into()),
        1 => console("\t"),
        2 => format!("$ kafka-console-consumer.sh --topic t --property print.key=true\n{}^C{footer}$ ", console("\t")),
        3 => each(&|at, key, value| format!("CreateTime:17\tOffset:{at}\t{}\t{value}", key.unwrap_or("null"))),
        4 => each(&|at, key, value| {
            format!("Offset:{at}\t{}\t{}\t{value}", ["NO_HEADERS", "h:v"][at % 2], key.unwrap_or("null"))
        }),
        5 => {
            each(&|_, key, value| format!("{}\t{value}", key.unwrap_or("")))
                + "% Reached end of topic t [0] at offset 9\n"
        }
        6 => each(&|at, key, value| object(at, key, value).to_string()),
        7 => each(&|at, key, value| format!("{:#}", object(at, key, value))),
        8 => json::write(&Vec::from_iter(records.iter().map(|&(key, value)| object(0, key, value)))),
        9 => json::write(&Vec::from_iter(records.iter().map(|&(key, _)| key))),
        10 => format!("id,key,note\n{}", table(",")),
        11 => format!("order_id;customer_key;total\n{}", table(";")),
        12 => format!("id\tkey\tnote\n{}", table("\t")),
        13 => table("|"),
        14 => format!("key,count\n{}", by_key(&|key, count| format!("{},{count}", csv(key.unwrap_or(""), ",")))),
        15 => by_key(&|key, count| format!("{count:7} {}", key.unwrap_or("null"))),
        16 => {
            let rows = by_key(&|key, count| format!(" {} | {count:5}", padded(key.unwrap_or(""), 12)));
            format!("    tenant    | count \n--------------+-------\n{rows}({} rows)\n", counted(records).len())
        }
        17 => by_key(&|key, count| format!(" {} | {count:5}", padded(key.unwrap_or(""), 12))),
        18 => {
            let rows = by_key(&|key, count| format!("| {} | {count:8} |", padded(key.unwrap_or("(null)"), 12)));
            format!("{rule}| tenant       | count(*) |\n{rule}{rows}{rule}")
        }
        _ => console("\t") + &footer,
    }
}

fn is_right(keys: &KeyCounts, records: &[Record]) -> bool {
    let nulls = Some((None, keys.nulls)).filter(|_| keys.nulls > 0);
    keys.keys().map(Some).zip(keys.counts.iter().copied()).chain(nulls).collect::<BTreeMap<_, _>>() == counted(records)
}

/// Whether some of the offered answers lead to the right keys.
fn can_be_answered(text: &str, answers: Answers, records: &[Record], questions: u32) -> bool {
    match read(text.as_bytes(), "utf-8", &answers) {
        (Reading { outcome: Ok(_), .. }, keys) => is_right(&keys, records),
        (Reading { outcome: Err(KeysError::Unsure { doubt }), preview: Some(preview) }, _) if questions > 0 => {
            let mut options = doubt.options(&preview).into_iter();
            options.any(|(_, answer)| can_be_answered(text, answers.clone().and(answer), records, questions - 1))
        }
        _ => false,
    }
}

#[test]
fn keys_are_read_right_or_asked_about() {
    let (mut unasked, mut answered, mut stuck) = ([0; LAYOUTS], [0; LAYOUTS], [0; LAYOUTS]);
    let mut misread = Vec::new();
    for seed in 0..4000 {
        let (mut random, layout) = (Random::new(seed, 0), seed as usize % LAYOUTS);
        let mut some = |of: &[&'static str], most: u32| {
            Vec::from_iter((0..=random.below(most)).map(|_| of[random.below(of.len() as u32) as usize]))
        };
        let (keys, values) = (some(KEYS, 6), some(VALUES, 3));
        let mut records = Vec::from_iter((0..8 + random.below(20)).map(|_| {
            let key = keys[random.below(keys.len() as u32) as usize];
            (
                Some(key).filter(|_| seed % 3 > 0 || random.below(5) > 0),
                values[random.below(values.len() as u32) as usize],
            )
        }));
        // A first line that reads as a heading is one, unless its key comes again.
        records.push(records[0]);
        // A table with a tab in every row is, byte for byte, a console dump.
        records.extend((layout == 13).then_some((Some("acme"), "paid")));
        let text = write(layout, &records);
        match read(text.as_bytes(), "utf-8", &Answers::default()) {
            (Reading { outcome: Ok(_), .. }, keys) => {
                misread.extend(
                    (!is_right(&keys, &records))
                        .then(|| (text.len(), format!("seed {seed}, layout {layout}: {text:?}"))),
                );
                unasked[layout] += 1;
            }
            _ if can_be_answered(&text, Answers::default(), &records, 6) => answered[layout] += 1,
            _ => stuck[layout] += 1,
        }
    }
    misread.sort();
    assert!(
        misread.is_empty(),
        "{} misread:\n{}",
        misread.len(),
        Vec::from_iter(misread.iter().take(25).map(|(_, case)| &**case)).join("\n")
    );
    // Asking every time would pass the above.
    assert!(unasked.iter().sum::<u32>() > 2000, "{unasked:?}");
    // The rest need the form, to name the separator, or have two kinds of line that one answer cannot both settle.
    assert!(stuck.iter().all(|&stuck| stuck <= 20), "{unasked:?} {answered:?} {stuck:?}");
}
