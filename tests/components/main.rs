//! Components mounted in the headless browser: what they show, and what they emit.

#![cfg(target_arch = "wasm32")]

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

mod forms;
mod mount;
mod stage;
