//! A whole scenario or lesson as text for an [`Address`](super::Address): its JSON, zlib-compressed, in URL-safe base64.

use super::{MAX_BYTES, Scenario, ScenarioError};
use base64::Engine;
use base64::alphabet::URL_SAFE;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use qrcodegen::{QrCode, QrCodeEcc};

const BASE64: GeneralPurpose = GeneralPurpose::new(&URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));

pub fn encode(scenario: &Scenario) -> String {
    pack(&scenario.to_json())
}

pub fn decode(text: &str) -> Result<Scenario, ScenarioError> {
    Scenario::from_json(&unpack(text)?)
}

pub fn pack(json: &str) -> String {
    BASE64.encode(miniz_oxide::deflate::compress_to_vec_zlib(json.as_bytes(), 9))
}

/// The compressed data knows its own end, so letters that have got stuck to the link do no harm.
pub fn unpack(text: &str) -> Result<String, ScenarioError> {
    let whole_bytes = &text.as_bytes()[..text.len() - usize::from(text.len() % 4 == 1)];
    let compressed = BASE64.decode(whole_bytes).or(Err(ScenarioError::DamagedLink))?;
    let json = decompress_to_vec_zlib_with_limit(&compressed, MAX_BYTES).map_err(|error| match error.status {
        TINFLStatus::HasMoreOutput => ScenarioError::TooLarge { limit: MAX_BYTES >> 20 },
        _ => ScenarioError::DamagedLink,
    })?;
    String::from_utf8(json).or(Err(ScenarioError::DamagedLink))
}

/// A link as a QR code: the length of its side, and an SVG path of its dark squares. `None` if the link is too long.
pub fn qr_code(link: &str) -> Option<(i32, String)> {
    let code = QrCode::encode_text(link, QrCodeEcc::Low).ok()?;
    let squares = (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y)));
    let dark = squares.filter(|&(x, y)| code.get_module(x, y));
    Some((code.size(), dark.map(|(x, y)| format!("M{x} {y}h1v1h-1z")).collect()))
}
