//! The views beside the Playground.

pub mod compare;
mod compare_results;
pub mod keys;
mod keys_report;
pub mod lessons;
