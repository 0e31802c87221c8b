//! The address bar, and the tab's history.

use gloo::utils::{history, window};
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
fn base() -> String {
    window().location().href().unwrap_or_default().split('#').next().unwrap_or_default().into()
}

/// With a parameter changed, if it has that parameter.
fn base_with(name: &str, value: &str) -> String {
    query(name).map_or_else(base, |old| base().replace(&format!("{name}={old}"), &format!("{name}={value}")))
}

/// The page in a window of its own, at this fragment.
pub fn link_to(hash: &str) -> String {
    base_with("embed", "0") + hash
}

/// What [`mark`] left in the present entry of the history.
pub fn entry() -> Option<String> {
    history().state().ok()?.as_string()
}

/// Rewrites the present entry of the history, or adds one after it.
pub fn mark(entry: &str, hash: &str, is_new: bool) {
    let (entry, address) = (JsValue::from(entry), Some(base() + hash));
    let _ = match is_new {
        true => history().push_state_with_url(&entry, "", address.as_deref()),
        false => history().replace_state_with_url(&entry, "", address.as_deref()),
    };
}

pub fn set_language(tag: &str) {
    let _ = history().replace_state_with_url(&entry().into(), "", Some(&(base_with("lang", tag) + &hash())));
}

pub fn open_window(link: &str) {
    let _ = window().open_with_url_and_target_and_features(link, "_blank", "noopener");
}
