//! Reads typed data from JSON. An error names the path to the bad value, such as `topics[0].partitions`.

use serde::de::DeserializeOwned;
use serde_json::Value;

/// Every whole number up to this is exact as a float.
const EXACT: f64 = (1_u64 << 53) as f64;

pub fn from_value<T: DeserializeOwned>(value: Value) -> serde_json::Result<T> {
    serde_path_to_error::deserialize(value).map_err(serde::de::Error::custom)
}

pub fn from_str<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    from_value(parse(text)?)
}

pub fn parse(text: &str) -> serde_json::Result<Value> {
    let mut value = text.parse()?;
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
