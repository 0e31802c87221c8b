//! Distinct keys with their record counts, packed so that millions fit.

use super::KeysError;
use super::origin::Sighting;
use crate::kafka::{Client, Hash, Serializer};
use hashbrown::{HashMap, HashTable};
use std::borrow::Cow;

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
    /// Records by key index and the partition where they were found, if the file says.
    found: HashMap<(u32, u32), u64>,
}

fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

fn slice<'a>(text: &'a str, ends: &[u32], index: usize) -> &'a str {
    &text[index.checked_sub(1).map_or(0, |previous| ends[previous] as usize)..ends[index] as usize]
}

fn serialize(key: &str, serializer: Serializer) -> Result<Cow<'_, [u8]>, KeysError> {
    serializer.bytes(key).map_err(|_| KeysError::BadKey { text: key.chars().take(60).collect(), serializer })
}

/// The number for a null key, which has one only if the serializer writes it out.
pub(super) fn null_number(client: Client, serializer: Serializer) -> Option<u32> {
    Some(client.hash(serializer.null_bytes()?)?.number)
}

impl KeyCounts {
    pub fn from_weights(weights: &[(Option<String>, u64)]) -> Result<Self, KeysError> {
        let mut counts = Self::default();
        weights.iter().try_for_each(|(key, weight)| counts.add(key.as_deref(), *weight)).map(|()| counts)
    }

    pub fn add(&mut self, key: Option<&str>, count: u64) -> Result<(), KeysError> {
        self.add_found(key, count, None)
    }

    #[inline]
    pub fn add_found(&mut self, key: Option<&str>, count: u64, partition: Option<u32>) -> Result<(), KeysError> {
        let Some(key) = key.filter(|_| count > 0) else {
            self.nulls = self.nulls.saturating_add(count);
            return Ok(());
        };
        let index = self.index_of(key)?;
        self.counts[index as usize] = self.counts[index as usize].saturating_add(count);
        // Beyond this, more pairs would say nothing new about who wrote them.
        if let Some(partition) = partition.filter(|_| self.found.len() < MAX_DISTINCT_KEYS) {
            let found = self.found.entry((index, partition)).or_default();
            *found = found.saturating_add(count);
        }
        Ok(())
    }

    /// Adds the key if it is new.
    #[inline]
    fn index_of(&mut self, key: &str) -> Result<u32, KeysError> {
        let hash = Hash::Murmur2.of(key.as_bytes());
        let same = |&(other, index): &(u32, u32)| other == hash && slice(&self.text, &self.ends, index as usize) == key;
        if let Some(&(_, index)) = self.table.find(widen(hash), same) {
            return Ok(index);
        }
        if self.ends.len() == MAX_DISTINCT_KEYS {
            return Err(KeysError::TooManyKeys { limit: MAX_DISTINCT_KEYS });
        }
        self.text
            .try_reserve(key.len())
            .or_else(|_| self.text.try_reserve_exact(key.len() + (64 << 20)))
            .or(Err(KeysError::FileTooLarge))?;
        let index = self.ends.len() as u32;
        self.table.insert_unique(widen(hash), (hash, index), |entry| widen(entry.0));
        self.text.push_str(key);
        self.ends.push(self.text.len() as u32);
        self.counts.push(0);
        Ok(index)
    }

    /// With the texts that a serializer writes alike, such as one UUID in either case, as one key in its first spelling.
    pub fn merged(&self, serializer: Serializer) -> Result<Cow<'_, Self>, KeysError> {
        if serializer.takes_text() {
            return Ok(Cow::Borrowed(self));
        }
        let (mut merged, mut by_bytes) = (Self { nulls: self.nulls, ..Self::default() }, HashTable::new());
        for (key, &count) in self.keys().zip(&self.counts) {
            let bytes = serialize(key, serializer)?;
            let hash = Hash::Murmur2.of(&bytes);
            let same = |&(other, first): &(u32, &str)| {
                other == hash && serializer.bytes(first).is_ok_and(|first| first == bytes)
            };
            let &(_, first) = by_bytes.entry(widen(hash), same, |entry| widen(entry.0)).or_insert((hash, key)).get();
            merged.add(Some(first), count)?;
        }
        Ok(Cow::Owned(merged))
    }

    /// Each key with a partition where it was found and its records there, in the order of the keys.
    pub fn sightings(&self) -> Vec<Sighting<'_>> {
        let mut found: Vec<_> = self.found.iter().collect();
        found.sort_unstable();
        found
            .into_iter()
            .map(|(&(key, partition), &records)| Sighting { key: self.key(key as usize), partition, records })
            .collect()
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
            numbers.push(client.hash(&serialize(key, serializer)?).map(|steps| steps.number));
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
