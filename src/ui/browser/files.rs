//! Reading the site's own files and the user's, and writing to the clipboard.

use super::host;
use crate::kafka::Worded;
use crate::scenario::{MAX_BYTES, ScenarioError};
use crate::words::{Text, tr};
use wasm_bindgen::UnwrapThrowExt;
use web_sys::Blob;

const MOST_PASTED_BYTES: usize = 64 << 20;

/// `FOLDER/NAME.json`, once `read` accepts it. A portal or a cache may answer with something else, so a file that
/// cannot be read is fetched once more, past the cache.
pub async fn from_site<T>(folder: &str, name: &str, read: impl AsyncFn(&str) -> Result<T, Text>) -> Result<T, Text> {
    let unknown = || tr!("error-unknown", folder, name = name.chars().take(60).collect::<String>());
    if !name.chars().all(|character| character.is_ascii_alphanumeric() || "-_".contains(character)) {
        return Err(unknown());
    }
    let (path, mut cause) = (format!("{folder}/{name}.json"), Text::default());
    for afresh in [false, true] {
        cause = match host::text(&path, afresh).await.map(|text| text.as_string()) {
            Ok(None) => return Err(unknown()),
            Ok(Some(text)) => match read(&text).await {
                Ok(content) => return Ok(content),
                Err(cause) => cause,
            },
            Err(_) => Text::default(),
        };
    }
    Err(tr!("error-fetch", path).then(&cause))
}

pub async fn catalogue(tag: &str) -> Result<String, Text> {
    let catalogue = host::catalogue(tag).await.ok().and_then(|text| text.as_string());
    catalogue.ok_or_else(|| tr!("error-fetch", path = format!("locales/{tag}.ftl")))
}

/// A scenario or lesson file. Editors on Windows may save it as UTF-16, whose byte-order mark is honoured.
pub async fn text_of(file: web_sys::File) -> Result<String, Text> {
    if file.size() > MAX_BYTES as f64 {
        return Err(ScenarioError::TooLarge { limit: MAX_BYTES >> 20 }.text());
    }
    let text = gloo::file::futures::read_as_text(&gloo::file::Blob::from(file)).await.ok();
    text.filter(|text| !text.contains(['\u{fffd}', '\0'])).ok_or_else(|| ScenarioError::NotText.text())
}

/// A tool's output that was saved to a file.
pub async fn paste_of(blob: Blob) -> Result<String, Text> {
    if blob.size() > MOST_PASTED_BYTES as f64 {
        return Err(tr!("paste-too-large", limit = MOST_PASTED_BYTES >> 20));
    }
    gloo::file::futures::read_as_text(&blob.into()).await.map_err(|_| tr!("keys-unreadable"))
}

pub fn listed(files: Option<web_sys::FileList>) -> Vec<web_sys::File> {
    files.iter().flat_map(|files| (0..files.length()).filter_map(|index| files.get(index))).collect()
}

/// A handler for a drop, which leaves dropped text to the browser.
pub fn dropping(onfiles: yew::Callback<Vec<web_sys::File>>) -> impl Fn(web_sys::DragEvent) {
    move |event| {
        let dropped = listed(event.data_transfer().and_then(|data| data.files()));
        if !dropped.is_empty() {
            event.prevent_default();
            onfiles.emit(dropped);
        }
    }
}

pub fn blob_of(text: &str) -> Blob {
    Blob::new_with_str_sequence(&js_sys::Array::of1(&text.into())).unwrap_throw()
}

/// End to end. Nothing is copied.
pub fn joined<'a>(blobs: impl Iterator<Item = &'a Blob>) -> Blob {
    Blob::new_with_blob_sequence(&blobs.collect::<js_sys::Array>()).unwrap_throw()
}

pub async fn copy(text: &str) -> Result<(), Text> {
    host::copy(text).await.map_err(|_| tr!("error-copy"))
}
