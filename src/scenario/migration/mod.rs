//! Upgrades of saved files from older formats.

pub mod pattern;
