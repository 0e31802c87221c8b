//! Key files, describes and their diagnosis, the planner, the comparisons and exported code.

mod comparing;
mod describing;
mod diagnosing;
mod exports;
mod key_files;
mod key_properties;
mod origins;
mod planning;
