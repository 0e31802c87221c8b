//! The simulation's behaviour, as short stories. Like the conformance suite, they run natively and in the browser.

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

mod brokers;
mod claims;
mod clients;
mod consuming;
#[cfg(not(target_arch = "wasm32"))]
mod experiments;
mod explaining;
mod golden;
mod lab;
mod migrating;
mod producing;
mod properties;
mod rebalancing;
mod saving;
mod staging;
