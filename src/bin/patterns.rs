//! The regex engine, as a module of its own that the page loads when it first meets a pattern.

use partition_lab::kafka::pattern;
use partition_lab::scenario::migration;
use wasm_bindgen::prelude::wasm_bindgen;

/// JSON of a `Query` to JSON of its result.
#[wasm_bindgen]
pub fn matches(query: &str) -> Option<String> {
    serde_json::to_string(&pattern::matches(&serde_json::from_str(query).ok()?)).ok()
}

/// What a pattern of format 1 is in its real dialect.
#[wasm_bindgen]
pub fn upgrade(pattern: &str, dialect: &str, longest_name: usize) -> Option<String> {
    Some(migration::pattern::upgrade(pattern, dialect.parse().ok()?, longest_name))
}

fn main() {}
