//! The functions of `host.js`, and the wall clock.

use crate::kafka::json;
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use web_sys::Blob;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    #[wasm_bindgen(catch)]
    pub(super) async fn text(path: &str, afresh: bool) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch)]
    pub(super) async fn catalogue(tag: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = loadPatterns)]
    pub(super) async fn load_patterns() -> Result<(), JsValue>;
    #[wasm_bindgen(catch)]
    pub(super) fn matches(query: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(js_name = upgradePattern)]
    pub(super) fn upgrade_pattern(pattern: &str, dialect: &str, longest_name: usize) -> Option<String>;
    #[wasm_bindgen(catch)]
    pub(super) async fn ask(
        channel: &str,
        request: &str,
        file: &Blob,
        progress: &Closure<dyn Fn(f64)>,
    ) -> Result<JsValue, JsValue>;
    pub fn cancel(channel: &str, reason: &str);
    pub fn download(name: &str, content: &JsValue);
    #[wasm_bindgen(catch)]
    pub(super) async fn copy(text: &str) -> Result<(), JsValue>;
    /// Lets the browser handle input and paint.
    pub async fn breathe();
    #[wasm_bindgen(catch, js_name = savePicture)]
    pub async fn save_picture() -> Result<(), JsValue>;
    pub fn measure(name: &str, start: f64, end: f64);
    /// Gives the failure screen a scenario to offer.
    pub fn keep(scenario: &str);
    pub fn fail(cause: &str);
    pub fn expose(call: &JsValue);
    #[wasm_bindgen(js_name = takeOver)]
    async fn take_over_json() -> JsValue;
    /// Back to the field that had it on the first screen, or else to the key if `by_default`.
    #[wasm_bindgen(js_name = restoreFocus)]
    pub fn restore_focus(by_default: bool);
}

#[wasm_bindgen(js_namespace = performance)]
extern "C" {
    /// Milliseconds on the wall clock.
    pub fn now() -> f64;
}

/// What `boot.js` decided, and what was done on the first screen before the wasm arrived.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Early {
    pub language: String,
    pub catalogue: String,
    /// Something other than the first screen is about to open.
    pub is_opening: bool,
    pub key: Option<String>,
    pub value: Option<String>,
    pub no_key: bool,
    pub submitted: bool,
}

pub async fn take_over() -> Early {
    json::from_own(&take_over_json().await.as_string().unwrap_or_default()).unwrap_or_default()
}

pub fn describe(error: &JsValue) -> String {
    error
        .as_string()
        .or_else(|| error.dyn_ref::<js_sys::Error>().map(|error| error.message().into()))
        .unwrap_or_default()
}

pub fn prefers_reduced_motion() -> bool {
    gloo::utils::window()
        .match_media("(prefers-reduced-motion: reduce)")
        .ok()
        .flatten()
        .is_some_and(|list| list.matches())
}
