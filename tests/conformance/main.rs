//! The outputs recorded from real clients. These tests run natively and, through wasm-bindgen-test, in the browser.

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

mod assignments;
mod clients;
mod keys;
mod patterns;
