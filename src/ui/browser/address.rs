//! The address bar.

use gloo::utils::window;
use wasm_bindgen::JsValue;

fn query(name: &str) -> Option<String> {
    web_sys::UrlSearchParams::new_with_str(&window().location().search().ok()?).ok()?.get(name)
}

pub fn is_embedded() -> bool {
    query("embed").is_some_and(|value| value != "0")
}

pub fn is_offline_file() -> bool {
    window().location().protocol().is_ok_and(|protocol| protocol == "file:")
}

/// Chat tools and mail clients cut a longer link, and one from the offline file is a path on somebody's disk.
pub fn can_be_shared(link: &str) -> bool {
    link.len() <= 8000 && !is_offline_file()
}

pub fn hash() -> String {
    window().location().hash().unwrap_or_default()
}

/// Without the fragment.
pub fn base() -> String {
    window().location().href().unwrap_or_default().split('#').next().unwrap_or_default().into()
}

fn replace(address: &str) {
    let _ = gloo::utils::history().replace_state_with_url(&JsValue::NULL, "", Some(address));
}

pub fn set_hash(hash: &str) {
    replace(&(base() + hash));
}

/// The address with a parameter changed, if it has that parameter.
pub fn with(name: &str, value: &str) -> String {
    query(name).map_or_else(base, |old| base().replace(&format!("{name}={old}"), &format!("{name}={value}"))) + &hash()
}

pub fn set_language(tag: &str) {
    replace(&with("lang", tag));
}
