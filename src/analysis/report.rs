//! Everything that the Your keys view says about a set of keys.

use super::{KeyCounts, KeysError, Plan, Skew, plan};
use crate::kafka::{Client, MAX_PARTITIONS, Serializer};
use crate::sim::{Limit, Weights};
use serde::{Deserialize, Serialize};

const HOTTEST: usize = 10;
const LANES_SHOWN: usize = 120;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub client: Client,
    pub serializer: Serializer,
    pub partitions: u32,
    pub grown_to: u32,
    pub other_client: Client,
    pub may_split: bool,
}

impl Default for Question {
    fn default() -> Self {
        let (client, other_client) = (Client::Java, Client::Librdkafka);
        Self { client, serializer: Serializer::String, partitions: 12, grown_to: 24, other_client, may_split: false }
    }
}

/// Keys that the client does not hash have no partition, and are left out of `per_partition`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub records: u64,
    pub distinct: usize,
    pub null_keys: u64,
    pub per_partition: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub records: u64,
    pub distinct: usize,
    pub null_keys: u64,
    /// Keys that begin or end with white space, and whether `null` was read as a key.
    pub padded: usize,
    pub null_as_text: bool,
    pub skew: Skew,
    /// Key, records and partition.
    pub hottest: Vec<(String, u64, Option<u32>)>,
    /// Busiest ÷ mean by partition count.
    pub by_count: Vec<(u32, f64)>,
    /// Shares of the keys, and of their records.
    pub moved: (f64, f64),
    pub disagree: (f64, f64),
    pub plan: Plan,
}

fn check(partitions: u32) -> Result<(), KeysError> {
    (1..=MAX_PARTITIONS).contains(&partitions).then_some(()).ok_or(KeysError::BadPartitions { limit: MAX_PARTITIONS })
}

impl KeyCounts {
    fn loads(&self, numbers: &[Option<u32>], partitions: u32) -> Vec<u64> {
        let mut loads = vec![0u64; partitions as usize];
        for (number, &count) in numbers.iter().zip(&self.counts) {
            if let Some(load) = number.map(|number| &mut loads[(number % partitions) as usize]) {
                *load = load.saturating_add(count);
            }
        }
        loads
    }

    pub fn summary(&self, client: Client, serializer: Serializer, partitions: u32) -> Result<Summary, KeysError> {
        check(partitions)?;
        let per_partition = self.loads(&self.numbers(client, serializer)?, partitions);
        Ok(Summary { records: self.records(), distinct: self.distinct(), null_keys: self.nulls, per_partition })
    }

    /// The heaviest keys, as many as a key source takes.
    pub fn weights(&self) -> Weights {
        let keys = self.heaviest(Limit::SourceKeys.most() - 1).into_iter();
        let nulls = Some((None, self.nulls)).filter(|_| self.nulls > 0);
        keys.map(|key| (Some(self.key(key).to_owned()), self.counts[key])).chain(nulls).collect()
    }

    pub fn report(&self, question: &Question) -> Result<Report, KeysError> {
        let &Question { client, serializer, partitions, grown_to, other_client, may_split } = question;
        check(partitions).and(check(grown_to))?;
        let (numbers, others) = (self.numbers(client, serializer)?, self.numbers(other_client, serializer)?);
        let place = |numbers: &[Option<u32>], key: usize, count: u32| numbers[key].map(|number| number % count);
        let mut skew = Skew::new(partitions);
        for (key, text) in self.keys().enumerate() {
            skew.add(Some(text), self.counts[key] as f64, place(&numbers, key, partitions).as_slice());
        }
        let shares = |differs: &dyn Fn(usize) -> bool| {
            let differing = (0..self.distinct()).filter(|&key| differs(key));
            let (keys, records) = differing.fold((0.0, 0.0), |(k, r), key| (k + 1.0, r + self.counts[key] as f64));
            (keys / self.distinct().max(1) as f64, records / (self.records() - self.nulls).max(1) as f64)
        };
        let ratio = |count: u32| {
            let busiest = self.loads(&numbers, count).into_iter().max().unwrap_or(0);
            (count, if skew.total > 0.0 { busiest as f64 * f64::from(count) / skew.total } else { 1.0 })
        };
        // From about half the count to about twice it, in steps that include the count itself.
        let step = partitions.div_ceil(12);
        let counts = (0..19).filter_map(|index| (partitions + index * step).checked_sub(6 * step));
        let by_count = counts.filter(|count| (1..=MAX_PARTITIONS).contains(count)).map(ratio).collect();
        let describe = |key: usize| (self.key(key).to_owned(), self.counts[key], place(&numbers, key, partitions));
        let mut plan = plan(self, serializer, partitions, may_split)?;
        plan.after.keep_busiest(LANES_SHOWN);
        skew.keep_busiest(LANES_SHOWN);
        Ok(Report {
            records: self.records(),
            distinct: self.distinct(),
            null_keys: self.nulls,
            padded: self.keys().filter(|key| key.trim().len() != key.len()).count(),
            null_as_text: self.keys().any(|key| key.eq_ignore_ascii_case("null")),
            hottest: self.heaviest(HOTTEST).into_iter().map(describe).collect(),
            by_count,
            moved: shares(&|key| place(&numbers, key, partitions) != place(&numbers, key, grown_to)),
            disagree: shares(&|key| place(&numbers, key, partitions) != place(&others, key, partitions)),
            skew,
            plan,
        })
    }
}
