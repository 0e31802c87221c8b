//! Reads typed data from JSON. An error names the path to the bad value, such as `topics[0].partitions`.

use super::worded;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Every whole number up to this is exact as a float.
const EXACT: f64 = (1_u64 << 53) as f64;

worded! {
    JsonError "json" {
        Syntax { line: usize, column: usize },
        Unfinished,
        UnknownField { path: String, field: String },
        MissingField { path: String, field: String },
        UnknownChoice { path: String, value: String, choices: String },
        WrongValue { path: String, expected: &'static str },
    }
}

impl JsonError {
    /// Serde tells its errors apart only by their English, in which names stand between backticks.
    fn at(path: String, english: &str) -> Self {
        let mut names = english.split('`').skip(1).step_by(2);
        let name: String = names.next().unwrap_or_default().chars().take(60).collect();
        let expected = match english.rsplit("expected ").next().unwrap_or_default() {
            "u8" | "u32" | "u64" | "usize" => "count",
            "i32" | "i64" | "f64" => "number",
            "a string" => "text",
            "a boolean" => "flag",
            "a sequence" => "list",
            other if other == "a map" || other.starts_with("struct") => "object",
            _ => "other",
        };
        match english.split('`').next() {
            Some("unknown field ") => Self::UnknownField { path, field: name },
            Some("missing field ") => Self::MissingField { path, field: name },
            Some("unknown variant ") => {
                Self::UnknownChoice { path, value: name, choices: names.collect::<Vec<_>>().join(", ") }
            }
            _ => Self::WrongValue { path, expected },
        }
    }
}

pub fn from_value<T: DeserializeOwned>(value: Value) -> Result<T, JsonError> {
    serde_path_to_error::deserialize(&value)
        .map_err(|error| JsonError::at(error.path().to_string(), &error.inner().to_string()))
}

pub fn from_str<T: DeserializeOwned>(text: &str) -> Result<T, JsonError> {
    from_value(parse(text)?)
}

/// For what the lab itself has written, where no error needs a path.
pub fn from_own<T: DeserializeOwned>(text: &str) -> Option<T> {
    T::deserialize(&text.parse::<Value>().ok()?).ok()
}

pub fn parse(text: &str) -> Result<Value, JsonError> {
    let mut value = text.parse().map_err(|error: serde_json::Error| match error.is_eof() {
        true => JsonError::Unfinished,
        false => JsonError::Syntax { line: error.line(), column: error.column() },
    })?;
    make_whole(&mut value);
    Ok(value)
}

/// Some tools write 6 as `6.0`.
fn make_whole(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(fields) => fields.values_mut().for_each(make_whole),
        _ => {
            if let Some(number) = value.as_f64().filter(|number| number.fract() == 0.0 && number.abs() < EXACT) {
                *value = (number as i64).into();
            }
        }
    }
}

/// A string's own text, and any other value as JSON.
pub fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// The project's own types always serialize.
pub fn write(value: &(impl serde::Serialize + ?Sized)) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
