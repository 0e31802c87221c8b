//! Distinct keys with their record counts, packed so that millions fit.

use super::KeysError;
use crate::kafka::{Client, Hash, Serializer};
use hashbrown::HashTable;

pub const MAX_DISTINCT_KEYS: usize = 5_000_000;

#[derive(Clone, Debug, Default)]
pub struct KeyCounts {
    /// All keys, end to end, in the order they first came.
    text: String,
    ends: Vec<u32>,
    pub counts: Vec<u64>,
    pub nulls: u64,
    /// Hash and index of each key.
    table: HashTable<(u32, u32)>,
}

fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

fn slice<'a>(text: &'a str, ends: &[u32], index: usize) -> &'a str {
    &text[index.checked_sub(1).map_or(0, |previous| ends[previous] as usize)..ends[index] as usize]
}

impl KeyCounts {
    pub fn from_weights(weights: &[(Option<String>, u64)]) -> Result<Self, KeysError> {
        let mut counts = Self::default();
        weights.iter().try_for_each(|(key, weight)| counts.add(key.as_deref(), *weight)).map(|()| counts)
    }

    #[inline]
    pub fn add(&mut self, key: Option<&str>, count: u64) -> Result<(), KeysError> {
        let Some(key) = key.filter(|_| count > 0) else {
            self.nulls = self.nulls.saturating_add(count);
            return Ok(());
        };
        let hash = Hash::Murmur2.of(key.as_bytes());
        let same = |&(other, index): &(u32, u32)| other == hash && slice(&self.text, &self.ends, index as usize) == key;
        if let Some(&(_, index)) = self.table.find(widen(hash), same) {
            self.counts[index as usize] = self.counts[index as usize].saturating_add(count);
        } else if self.ends.len() == MAX_DISTINCT_KEYS {
            return Err(KeysError::TooManyKeys { limit: MAX_DISTINCT_KEYS });
        } else {
            self.text
                .try_reserve(key.len())
                .or_else(|_| self.text.try_reserve_exact(key.len() + (64 << 20)))
                .or(Err(KeysError::FileTooLarge))?;
            self.table.insert_unique(widen(hash), (hash, self.ends.len() as u32), |entry| widen(entry.0));
            self.text.push_str(key);
            self.ends.push(self.text.len() as u32);
            self.counts.push(count);
        }
        Ok(())
    }

    pub fn distinct(&self) -> usize {
        self.ends.len()
    }

    /// Null keys included.
    pub fn records(&self) -> u64 {
        self.counts.iter().fold(self.nulls, |sum, &count| sum.saturating_add(count))
    }

    pub fn key(&self, index: usize) -> &str {
        slice(&self.text, &self.ends, index)
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        (0..self.distinct()).map(|index| self.key(index))
    }

    /// What the client takes modulo the partition count, for each key.
    pub fn numbers(&self, client: Client, serializer: Serializer) -> Result<Vec<Option<u32>>, KeysError> {
        let mut numbers = Vec::with_capacity(self.distinct());
        for key in self.keys() {
            let refuse = |_| KeysError::BadKey { text: key.chars().take(60).collect(), serializer };
            numbers.push(client.hash(&serializer.bytes(key).map_err(refuse)?).map(|steps| steps.number));
        }
        Ok(numbers)
    }

    /// The indexes of the heaviest keys, heaviest first.
    pub fn heaviest(&self, most: usize) -> Vec<usize> {
        let mut best = std::collections::BinaryHeap::new();
        for (index, &count) in self.counts.iter().enumerate() {
            let rank = (u64::MAX - count, index);
            if best.len() < most {
                best.push(rank);
            } else if let Some(mut lightest) = best.peek_mut().filter(|lightest| rank < **lightest) {
                *lightest = rank;
            }
        }
        best.into_sorted_vec().into_iter().map(|(_, index)| index).collect()
    }
}
