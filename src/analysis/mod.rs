//! Questions about a set of keys, without running anything: [`key_file`] reads them into [`KeyCounts`], [`Report`]
//! and [`plan`] judge them, and [`export`] and [`snippet`] write results as files and code.

mod chatter;
pub mod compare;
mod counts;
pub mod describe;
pub mod diagnosis;
pub mod export;
pub mod key_file;
pub mod origin;
mod planner;
mod report;
mod skew;
pub mod snippet;
mod stand_ins;

pub use counts::{KeyCounts, MAX_DISTINCT_KEYS};
pub use planner::{Obstacle, Plan, TARGET, plan};
pub use report::{Question, Report, Share, Summary};
pub use skew::{Lane, Move, Skew, moves, weights_on};

use crate::kafka::{Serializer, worded};

worded! {
    KeysError "keys", readable {
        FileTooLarge,
        TooManyKeys { limit: usize },
        Undecodable { line: u64 },
        UnknownEncoding { encoding: String },
        Unreadable,
        Binary { line: u64 },
        Empty,
        LineTooLong { line: u64 },
        KeyTooLong { line: u64 },
        BadCount { line: u64, text: String },
        MissingColumn { line: u64, column: usize },
        ExtraColumn { line: u64 },
        BadPartition { line: u64, text: String },
        KeyHasLineBreak { line: u64 },
        OpenQuote { line: u64 },
        WrappedRows { line: u64 },
        /// A row's cells stand one under the other.
        Vertical,
        NotJson { line: u64 },
        Nested { line: u64 },
        /// The output of a describe tool.
        Describe,
        Offsets { topics: Vec<key_file::TopicOffsets> },
        NoSeparator,
        BadKey { text: String, serializer: Serializer },
        BadPartitions { limit: u32 },
        Unsure { doubt: key_file::Doubt },
    }
}

impl KeysError {
    /// The file is sound, and only adds nothing to the others.
    pub fn is_lack_of_keys(&self) -> bool {
        matches!(self, Self::Empty | Self::Describe | Self::Offsets { .. })
    }
}

impl From<key_file::Doubt> for KeysError {
    fn from(doubt: key_file::Doubt) -> Self {
        Self::Unsure { doubt }
    }
}
