//! The worker that reads key files.

use wasm_bindgen::prelude::wasm_bindgen;

/// Answers a request about a file of `size` bytes, which `read(start, end)` supplies. An error is thrown as JSON.
#[wasm_bindgen]
pub fn answer(request: &str, size: f64, read: &js_sys::Function) -> Result<Vec<u8>, String> {
    partition_lab::ui::browser::worker::answer(request, size, read)
}

fn main() {}
