//! Results as files: per-key CSV, and a category table as Java and Python.

use super::{KeyCounts, KeysError, Question};
use crate::kafka::Serializer;
use crate::kafka::partitioner::Categories;

/// With a byte-order mark, so that Excel reads it as UTF-8. A key that a spreadsheet would run as a formula gets a
/// leading apostrophe, and `key_bytes` holds every key exactly.
pub fn csv(keys: &KeyCounts, question: &Question) -> Result<Vec<u8>, KeysError> {
    let keys = keys.merged(question.serializer)?;
    let numbers = keys.numbers(question.client, question.serializer)?;
    let others = keys.numbers(question.other_client, question.serializer)?;
    let mut writer =
        csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer("\u{feff}".as_bytes().to_vec());
    let (grown, other) =
        (format!("partition_of_{}", question.grown_to), format!("partition_{}", question.other_client));
    let header = ["key", "records", "partition", &grown, &other, "key_bytes"].map(str::to_owned);
    let rows = keys.keys().enumerate().map(|(index, key)| {
        let place = |number: Option<u32>, count: u32| {
            number.and_then(|n| n.checked_rem(count)).map_or(String::new(), |p| p.to_string())
        };
        let guard = if key.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
            || key.starts_with(['\t', '\r', '\n'])
        {
            "'"
        } else {
            ""
        };
        [
            format!("{guard}{key}"),
            keys.counts[index].to_string(),
            place(numbers[index], question.partitions),
            place(numbers[index], question.grown_to),
            place(others[index], question.partitions),
            format!("0x{}", hex::encode(question.serializer.bytes(key).unwrap_or_default())),
        ]
    });
    std::iter::once(header)
        .chain(rows)
        .try_for_each(|row| writer.write_record(row))
        .or(Err(KeysError::FileTooLarge))?;
    writer.into_inner().or(Err(KeysError::FileTooLarge))
}

/// A Java constant holds at most 65,535 bytes, and a character takes up to six.
const CONSTANT_CHARACTERS: usize = 8000;

/// A Java expression for a text of any length.
pub fn java_string(text: &str) -> String {
    if text.chars().count() <= CONSTANT_CHARACTERS {
        java_literal(text)
    } else {
        format!("String.join(\"\", {})", java_parts(text))
    }
}

/// The text as a list of arguments.
fn java_parts(text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    let parts = characters.chunks(CONSTANT_CHARACTERS).map(|part| java_literal(&String::from_iter(part)));
    parts.collect::<Vec<_>>().join(", ")
}

/// A Java string literal in ASCII, so that the source file's encoding cannot change a key. Control characters are
/// octal, since `javac` would turn their Unicode escapes into real line breaks.
fn java_literal(text: &str) -> String {
    let escape = |unit: u16| match unit {
        0x22 | 0x5c => format!("\\{}", unit as u8 as char),
        0x20..0x7f => (unit as u8 as char).to_string(),
        0..0x20 => format!("\\{unit:03o}"),
        _ => format!("\\u{unit:04x}"),
    };
    format!("\"{}\"", text.encode_utf16().map(escape).collect::<String>())
}

pub fn python_string(text: &str) -> String {
    let escape = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if character.is_alphanumeric() || matches!(character, ' '..='~') => character.to_string(),
        _ => format!("\\U{:08x}", u32::from(character)),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

fn numbers(partitions: &[u32]) -> String {
    partitions.iter().map(u32::to_string).collect::<Vec<_>>().join(", ")
}

fn key_hex(key: &str, serializer: Serializer) -> String {
    hex::encode(serializer.bytes(key).unwrap_or_default())
}

pub fn java(table: &Categories, serializer: Serializer) -> String {
    // A method holds at most 65,535 bytes, so lists of partitions are written as text.
    let key = |key: &String| match serializer {
        Serializer::String => format!("text({})", java_parts(key)),
        _ => format!("hex({})", java_parts(&key_hex(key, serializer))),
    };
    let rows = table.rules.iter().map(|rule| {
        let keys: Vec<String> = rule.keys.iter().map(key).collect();
        format!("        row(to({}), {});\n", java_parts(&numbers(&rule.partitions)), keys.join(", "))
    });
    let (head, rest) = include_str!("templates/CategoryPartitioner.java").split_once("/*POOL*/").unwrap_or_default();
    let (middle, tail) = rest.split_once("        /*ROWS*/\n").unwrap_or_default();
    let middle = middle.replace("/*SPREADS*/", &table.spreads_nulls.to_string());
    [head, &java_parts(&numbers(&table.others)), &middle, &rows.collect::<String>(), tail].concat()
}

pub fn python(table: &Categories, serializer: Serializer) -> String {
    let key = |key: &String| match serializer {
        Serializer::String => format!("{}.encode()", python_string(key)),
        _ => format!("bytes.fromhex(\"{}\")", key_hex(key, serializer)),
    };
    let rows = table.rules.iter().map(|rule| {
        let keys: Vec<String> = rule.keys.iter().map(key).collect();
        format!("    ([{}], [{}]),\n", numbers(&rule.partitions), keys.join(", "))
    });
    let (head, tail) = include_str!("templates/category_partitioner.py")
        .split_once("POOL = []\nSPREADS_NULLS = False\nROWS = []\n")
        .unwrap_or_default();
    let spreads = if table.spreads_nulls { "True" } else { "False" };
    format!(
        "{head}POOL = [{}]\nSPREADS_NULLS = {spreads}\nROWS = [\n{}]\n{tail}",
        numbers(&table.others),
        rows.collect::<String>()
    )
}
