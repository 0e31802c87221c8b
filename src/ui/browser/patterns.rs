//! The regex engine, which is a module of its own.

use super::host;
use crate::kafka::json;
use crate::kafka::pattern::{PatternError, Query};
use crate::words::{Text, tr};

pub async fn load() -> Result<(), Text> {
    host::load_patterns().await.map_err(|_| tr!("error-fetch", path = "patterns.wasm"))
}

/// The simulation's matcher. [`load`] must have finished.
pub fn matcher(query: &Query) -> Result<Vec<String>, PatternError> {
    let answer = host::matches(&serde_json::to_string(query).unwrap_or_default()).ok().flatten();
    answer.and_then(|json| json::from_str(&json).ok()).unwrap_or(Err(PatternError::TooCostly))
}
