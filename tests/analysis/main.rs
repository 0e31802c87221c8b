//! Key files, the planner, the comparisons and exported code.

mod comparing;
mod exports;
mod key_files;
mod key_properties;
mod origins;
mod planning;
