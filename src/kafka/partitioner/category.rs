//! A custom partitioner that treats partitions as categories.

use super::Decision;
use crate::kafka::{Client, Serializer, worded};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Categories {
    pub rules: Vec<Rule>,
    /// The pool that all other keys are hashed over; empty means every partition.
    pub others: Vec<u32>,
    /// Null keys take all partitions in turn, and not only the pool's.
    #[serde(rename = "spreadNulls", skip_serializing_if = "std::ops::Not::not")]
    pub spreads_nulls: bool,
}

/// These keys go to this partition or, in turn, to these partitions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub keys: Vec<String>,
    pub partitions: Vec<u32>,
}

worded! {
    CategoryError "category" {
        MissingPartition { partition: u32, last: u32 },
        EmptyRow { row: usize },
        RepeatedKey { key: String },
        BadKey { key: String, serializer: Serializer },
    }
}

impl Categories {
    pub fn check(&self, partitions: u32) -> Result<(), CategoryError> {
        if let Some(row) = self.rules.iter().position(|rule| rule.keys.is_empty() || rule.partitions.is_empty()) {
            return Err(CategoryError::EmptyRow { row: row + 1 });
        }
        match self.rules.iter().flat_map(|rule| &rule.partitions).chain(&self.others).find(|&&p| p >= partitions) {
            Some(&partition) => Err(CategoryError::MissingPartition { partition, last: partitions - 1 }),
            None => Ok(()),
        }
    }

    pub fn pooled(&self, number: u32, partitions: u32) -> u32 {
        match self.others.len() as u32 {
            0 => number % partitions,
            size => self.others[(number % size) as usize],
        }
    }
}

/// A table, looked up by key bytes.
#[derive(Clone, Debug, Default)]
pub struct CategoryIndex {
    pub table: Categories,
    /// Each key's bytes and row, sorted.
    rows: Vec<(Vec<u8>, u32)>,
}

impl CategoryIndex {
    pub fn new(table: Categories, serializer: Serializer) -> Result<Self, CategoryError> {
        let mut rows: Vec<(Vec<u8>, u32)> = Vec::new();
        for (row, rule) in (0..).zip(&table.rules) {
            for key in &rule.keys {
                let bytes =
                    serializer.bytes(key).map_err(|_| CategoryError::BadKey { key: key.clone(), serializer })?;
                match rows.binary_search_by(|(other, _)| other[..].cmp(&bytes)) {
                    Ok(_) => return Err(CategoryError::RepeatedKey { key: key.clone() }),
                    Err(place) => rows.insert(place, (bytes.into_owned(), row)),
                }
            }
        }
        Ok(Self { table, rows })
    }

    pub(super) fn decide(&self, key: Option<&[u8]>) -> Decision {
        match key.and_then(|key| self.rows.binary_search_by(|(other, _)| other[..].cmp(key)).ok()) {
            Some(place) => Decision::Listed(self.rows[place].1),
            None => Decision::Pooled(key.and_then(|key| Client::Java.hash(key)).map(|steps| steps.number)),
        }
    }
}
