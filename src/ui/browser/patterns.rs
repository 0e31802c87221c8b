//! The regex engine, which is a module of its own.

use super::host;
use crate::kafka::pattern::{PatternError, Query};
use crate::kafka::{Worded, json};
use crate::scenario::ScenarioError;
use crate::scenario::migration::Rewriter;
use crate::words::{Text, tr};
use std::cell::Cell;

pub async fn load() -> Result<(), Text> {
    host::load_patterns().await.map_err(|_| tr!("error-fetch", path = "patterns.wasm"))
}

/// Reads a scenario or a lesson. One whose patterns need rewriting is read again once the module has arrived.
pub async fn reading<T>(read: impl Fn(Rewriter) -> Result<T, ScenarioError>) -> Result<T, Text> {
    let has_old_pattern = Cell::new(false);
    let mut content = read(&|pattern, _, _| {
        has_old_pattern.set(true);
        pattern.into()
    });
    if has_old_pattern.get() {
        load().await?;
        content = read(&|pattern, dialect, longest| {
            host::upgrade_pattern(pattern, dialect.name(), longest).unwrap_or_default()
        });
    }
    content.map_err(|error| error.text())
}

/// The simulation's matcher. [`load`] must have finished.
pub fn matcher(query: &Query) -> Result<Vec<String>, PatternError> {
    let answer = host::matches(&json::write(query)).ok().flatten();
    answer.and_then(|json| json::from_own(&json)).unwrap_or(Err(PatternError::TooCostly))
}
