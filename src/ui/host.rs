//! The browser, as the rest of `ui` sees it: `host.js`, the address and storage.

use wasm_bindgen::prelude::*;
use web_sys::{Blob, Document, Element, Storage, Window};

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    #[wasm_bindgen(catch, js_name = text)]
    async fn asset(path: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = loadPatterns)]
    pub async fn load_patterns() -> Result<(), JsValue>;
    #[wasm_bindgen(catch)]
    pub fn matches(query: &str) -> Result<Option<String>, JsValue>;
    #[wasm_bindgen(catch)]
    pub async fn ask(
        channel: &str,
        request: &str,
        file: &Blob,
        progress: &Closure<dyn Fn(f64)>,
    ) -> Result<JsValue, JsValue>;
    pub fn cancel(channel: &str, reason: &str);
    pub fn download(name: &str, content: &JsValue);
    #[wasm_bindgen(catch)]
    pub async fn copy(text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_name = readText)]
    pub async fn read_text(file: &Blob) -> Result<JsValue, JsValue>;
    pub async fn breathe();
    #[wasm_bindgen(catch, js_name = savePicture)]
    pub async fn save_picture() -> Result<(), JsValue>;
    pub fn measure(name: &str, start: f64, end: f64);
    #[wasm_bindgen(js_name = useCatalogue)]
    pub fn use_catalogue(language: &str, source: &str);
    #[wasm_bindgen(js_name = setVariable)]
    pub fn set_variable(name: &str, value: JsValue);
    pub fn say(id: &str) -> String;
    pub fn keep(scenario: &str);
    pub fn fail(cause: &str);
    pub fn expose(call: &JsValue);
}

/// The text of a file of the site.
pub async fn text(path: &str) -> Result<String, String> {
    asset(path).await.map(|text| text.as_string().unwrap_or_default()).map_err(|error| describe(&error))
}

pub fn describe(error: &JsValue) -> String {
    error
        .as_string()
        .or_else(|| error.dyn_ref::<js_sys::Error>().map(|error| error.message().into()))
        .unwrap_or_default()
}

pub fn window() -> Window {
    web_sys::window().unwrap_throw()
}

pub fn document() -> Document {
    window().document().unwrap_throw()
}

pub fn find(selector: &str) -> Option<Element> {
    document().query_selector(selector).ok().flatten()
}

/// Milliseconds on the wall clock.
pub fn now() -> f64 {
    window().performance().map_or(0.0, |performance| performance.now())
}

pub fn media(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|list| list.matches())
}

pub fn listen(event: &str, handler: fn(web_sys::Event)) {
    let handler = Closure::<dyn Fn(web_sys::Event)>::new(handler).into_js_value();
    let _ = window().add_event_listener_with_callback(event, handler.unchecked_ref());
}

pub fn query(name: &str) -> Option<String> {
    web_sys::UrlSearchParams::new_with_str(&window().location().search().ok()?).ok()?.get(name)
}

pub fn hash() -> String {
    window().location().hash().unwrap_or_default()
}

/// The address without its fragment.
pub fn address() -> String {
    window().location().href().unwrap_or_default().split('#').next().unwrap_or_default().into()
}

pub fn replace_address(address: &str) {
    let _ = window().history().and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(address)));
}

pub fn is_offline_file() -> bool {
    window().location().protocol().is_ok_and(|protocol| protocol == "file:")
}

/// Either may be unavailable, and the page works without.
#[derive(Clone, Copy)]
pub enum Store {
    Tab,
    Browser,
}

impl Store {
    fn open(self) -> Option<Storage> {
        match self {
            Self::Tab => window().session_storage().ok()?,
            Self::Browser => window().local_storage().ok()?,
        }
    }

    pub fn get(self, name: &str) -> Option<String> {
        self.open()?.get_item(&format!("partition-lab.{name}")).ok()?
    }

    /// False if the value is too large for the storage. One that takes nothing at all counts as unavailable.
    pub fn set(self, name: &str, value: &str) -> bool {
        self.open().is_none_or(|storage| {
            storage.set_item(&format!("partition-lab.{name}"), value).is_ok() || value.len() < 10_000
        })
    }
}
