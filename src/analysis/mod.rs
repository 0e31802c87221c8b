//! Questions about a set of keys, without running anything: [`key_file`] reads them into [`KeyCounts`], [`Report`]
//! and [`plan`] judge them, and [`export`] and [`snippet`] write results as files and code.

pub mod compare;
mod counts;
pub mod export;
pub mod key_file;
mod planner;
mod report;
mod skew;
pub mod snippet;

pub use counts::{KeyCounts, MAX_DISTINCT_KEYS};
pub use planner::{Obstacle, Plan, TARGET, plan};
pub use report::{Question, Report, Summary};
pub use skew::{Lane, Move, Skew, moves, weights_on};

use crate::kafka::{Serializer, worded};

worded! {
    KeysError "keys" {
        FileTooLarge,
        TooManyKeys { limit: usize },
        Undecodable { encoding: String },
        UnknownEncoding { encoding: String },
        Unreadable,
        Binary,
        Empty,
        LineTooLong { line: u64 },
        KeyTooLong { line: u64 },
        BadCount { line: u64, text: String },
        MissingColumn { line: u64, column: usize },
        ExtraColumn { line: u64 },
        NotKcat { line: u64 },
        NoSeparator,
        BadKey { text: String, serializer: Serializer },
        BadPartitions { limit: u32 },
        Unsure { doubt: key_file::Doubt },
    }
}
