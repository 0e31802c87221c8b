//! A whole scenario as text for `#s=…`: its JSON, zlib-compressed, in URL-safe base64.

use super::{MAX_BYTES, Scenario, ScenarioError};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

pub fn encode(scenario: &Scenario) -> String {
    pack(&scenario.to_json())
}

pub fn decode(text: &str) -> Result<Scenario, ScenarioError> {
    Scenario::from_json(&unpack(text)?)
}

pub fn pack(json: &str) -> String {
    URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec_zlib(json.as_bytes(), 9))
}

pub fn unpack(text: &str) -> Result<String, ScenarioError> {
    let compressed = URL_SAFE_NO_PAD.decode(text).or(Err(ScenarioError::DamagedLink))?;
    let json = decompress_to_vec_zlib_with_limit(&compressed, MAX_BYTES).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => ScenarioError::TooLarge { limit: MAX_BYTES >> 20 },
        _ => ScenarioError::DamagedLink,
    })?;
    String::from_utf8(json).or(Err(ScenarioError::DamagedLink))
}
