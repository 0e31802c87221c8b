//! Lists as they are typed: of keys, of partitions, and of keys with weights.

use crate::kafka::json;
use crate::sim::Weights;
use crate::words::{Text, tr};

const GAPS: [char; 4] = [' ', '\t', ',', '，'];

/// Items separated by commas, Chinese ones too. A JSON array gives them exactly.
pub fn parse_list(text: &str) -> Vec<String> {
    let split =
        || text.split([',', '，', '、']).map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned).collect();
    json::from_str(text).unwrap_or_else(|_| split())
}

pub fn show_list(items: &[String]) -> String {
    let simple = items.join(", ");
    let survives = parse_list(&simple) == items && !simple.contains(char::is_control);
    if survives { simple } else { json::write(items) }
}

/// Partition numbers and ranges: `0, 3-5`.
pub fn parse_numbers(text: &str) -> Result<Vec<u32>, Text> {
    let mut numbers = Vec::new();
    for text in parse_list(&text.replace(' ', ",")) {
        let (first, last) = text.split_once('-').unwrap_or((&text, &text));
        let range = first.parse::<u16>().ok().zip(last.parse::<u16>().ok()).filter(|(first, last)| first <= last);
        let (first, last) = range.ok_or_else(|| tr!("error-number", text))?;
        numbers.extend(u32::from(first)..=u32::from(last));
    }
    Ok(numbers)
}

/// One key a line, then its weight. A key that would not survive that is written as JSON, as is a null key.
pub fn show_weights(weights: &Weights) -> String {
    let survives =
        |key: &String| parse_weights(&format!("{key} 1")).is_ok_and(|parsed| parsed == [(Some(key.clone()), 1)]);
    let line = |(key, weight): &(Option<String>, u64)| match key {
        Some(key) if survives(key) => format!("{key} {weight}\n"),
        _ => format!("{} {weight}\n", serde_json::Value::from(key.clone())),
    };
    weights.iter().map(line).collect()
}

pub fn parse_weights(text: &str) -> Result<Weights, Text> {
    let parse = |(line, text): (usize, &str)| {
        let parts = text.trim().rsplit_once(GAPS).and_then(|(key, weight)| Some((key, weight.parse().ok()?)));
        let (key, weight) = parts.ok_or_else(|| tr!("error-weight", line, text))?;
        let key = key.trim_end_matches(GAPS);
        Ok((json::from_str(key).unwrap_or_else(|_| Some(key.to_owned())), weight))
    };
    (1..).zip(text.split(['\n', '\r']).filter(|line| !line.trim().is_empty())).map(parse).collect()
}
