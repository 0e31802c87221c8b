//! Who decides a record's partition. [`Routing::decide`] applies Kafka's precedence to a key; a [`Spreader`] holds
//! the state of the rules that do not look at keys.

mod category;
mod spread;

pub use category::{Categories, CategoryError, CategoryIndex, Rule};
pub use spread::{Load, Spread, Spreader, Stickiness};

use super::{Client, choices};

choices! {
    /// The Java producer's partitioner. Other clients always use their own default.
    Partitioner {
        /// The built-in rule from 3.3 on.
        Default,
        Default24 = "default-2.4",
        Default23 = "default-2.3",
        RoundRobin,
        /// `RoundRobinPartitioner` of 2.4.0 to 3.9.1 (KAFKA-9965).
        RoundRobinDoubleCall,
        Random,
        Category,
    }
}

/// Everything that decides where a producer's keys go.
#[derive(Clone, Copy, Debug)]
pub struct Routing<'a> {
    pub client: Client,
    pub partitioner: Partitioner,
    pub ignore_keys: bool,
    pub categories: &'a CategoryIndex,
}

/// What a key decides, before the partition count and the producer's state come in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Decision {
    /// This number modulo the partition count.
    Hashed(u32),
    /// The partitions of this row of the category table, in turn.
    Listed(u32),
    /// The table's pool, at this number modulo its size. Null keys take turns.
    Pooled(Option<u32>),
    Spread(Spread),
}

impl Routing<'_> {
    /// An explicit partition outranks all of this.
    pub fn decide(&self, key: Option<&[u8]>) -> Decision {
        let partitioner = if self.client == Client::Java { self.partitioner } else { Partitioner::Default };
        let (hashes_keys, keyless) = match partitioner {
            Partitioner::Category => return self.categories.decide(key),
            Partitioner::RoundRobin => (false, Spread::RoundRobin),
            Partitioner::RoundRobinDoubleCall => (false, Spread::DoubleCall),
            Partitioner::Random => (false, Spread::Random),
            // `partitioner.ignore.keys` arrived in 3.3, and only in Java.
            Partitioner::Default23 => (true, Spread::Rotation),
            Partitioner::Default24 => (true, Spread::StickyBatch),
            Partitioner::Default => (!self.ignore_keys || self.client != Client::Java, self.client.keyless()),
        };
        match key.filter(|_| hashes_keys).and_then(|key| self.client.hash(key)) {
            Some(steps) => Decision::Hashed(steps.number),
            None => Decision::Spread(keyless),
        }
    }
}

impl Decision {
    /// The partitions that share such records equally in the long run.
    pub fn targets(self, categories: &Categories, partitions: u32) -> Vec<u32> {
        match self {
            Self::Hashed(number) => vec![number % partitions],
            Self::Listed(row) => categories.rules[row as usize].partitions.clone(),
            Self::Pooled(Some(number)) => vec![categories.pooled(number, partitions)],
            Self::Pooled(None) if !categories.others.is_empty() && !categories.spreads_nulls => {
                categories.others.clone()
            }
            Self::Spread(Spread::DoubleCall) if partitions.is_multiple_of(2) => (1..partitions).step_by(2).collect(),
            Self::Pooled(None) | Self::Spread(_) => (0..partitions).collect(),
        }
    }
}
