//! Kafka's rules as pure functions: no clock, no network and no state beyond their arguments.
//!
//! Start with [`Client::partition`] for "which partition?" and [`assignor::assign`] for "which consumer?".

pub mod assignor;
pub mod batch;
mod client;
mod consumer_client;
mod hash;
pub mod json;
pub mod libraries;
pub mod names;
pub(crate) mod naming;
pub mod partitioner;
pub mod pattern;
mod random;
mod serializer;

pub use client::{Client, HashSteps, Sign};
pub use consumer_client::ConsumerClient;
pub use hash::Hash;
pub use naming::Worded;
pub(crate) use naming::{choices, worded};
pub use random::Random;
pub use serializer::{KeyError, MAX_KEY_BYTES, Serializer};

/// The most partitions that routing, assignment and key analysis accept.
pub const MAX_PARTITIONS: u32 = 100_000;
