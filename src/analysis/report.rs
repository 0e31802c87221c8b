//! Everything that the Your keys view says about a set of keys.

use super::counts::null_number;
use super::origin::{self, Origin, Verdict, Writer};
use super::{KeyCounts, KeysError, Plan, Skew, plan};
use crate::kafka::{Client, MAX_PARTITIONS, Serializer};
use serde::{Deserialize, Serialize};

const HOTTEST: usize = 10;
const MOST_CULPRITS: usize = 3;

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

impl Question {
    /// A topic can only grow. A count to grow to that the user chose stays while it is larger.
    pub fn with_partitions(self, partitions: u32) -> Self {
        let doubled = |count: u32| count.saturating_mul(2).min(MAX_PARTITIONS);
        let stays = self.grown_to > partitions && self.grown_to != doubled(self.partitions);
        Self { partitions, grown_to: if stays { self.grown_to } else { doubled(partitions) }, ..self }
    }

    /// The question that fits what a dump shows, if this one does not.
    pub fn corrected_by(&self, origin: &Origin) -> Option<Self> {
        let mut question = self.clone();
        if origin.partitions != self.partitions {
            question = question.with_partitions(origin.partitions);
        }
        if let Verdict::One { writers, is_sure: true } = &origin.verdict
            && !writers.contains(&Writer { client: self.client, serializer: self.serializer })
        {
            question = Self { serializer: writers.first()?.serializer, ..question.with_client(writers[0].client) };
        }
        (question != *self).then_some(question)
    }

    /// The client to compare with stays another one.
    pub fn with_client(self, client: Client) -> Self {
        let other_client = if client == self.other_client { self.client } else { self.other_client };
        Self { client, other_client, ..self }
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
    /// Keys that begin or end with white space.
    pub padded: usize,
    /// Records that are not hashed are spread evenly in it, as they are in the long run.
    pub skew: Skew,
    pub unhashed: u64,
    /// Busiest ÷ mean without those records.
    pub hashed_ratio: f64,
    /// Key, records and partition.
    pub hottest: Vec<(Option<String>, u64, Option<u32>)>,
    /// Busiest ÷ mean by partition count.
    pub by_count: Vec<(u32, f64)>,
    pub moved: Share,
    pub disagree: Share,
    pub plan: Plan,
    /// If the file says where its keys were found.
    pub origin: Option<Origin>,
}

/// Some of the keys, and their records.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub keys: usize,
    pub records: u64,
}

impl Report {
    /// The fewest keys that make up most of what the busiest partition has above the mean. None if it takes many.
    pub fn culprits(&self) -> Vec<(Option<String>, f64)> {
        let spread = self.unhashed as f64 / f64::from(self.skew.partitions);
        let usual = (self.records - self.unhashed) as f64 / self.distinct.max(1) as f64;
        let is_few = self.skew.busiest_lane().is_some_and(|lane| lane.keys as usize <= MOST_CULPRITS);
        let top = self.skew.busiest_lane().into_iter().flat_map(|lane| &lane.top);
        let (excess, mut keys, mut sum) = (self.skew.busiest - self.skew.mean(), Vec::new(), 0.0);
        for (key, weight) in top.filter(|(key, _)| key.is_some() || spread == 0.0).take(MOST_CULPRITS) {
            if sum < excess && 6.0 * weight >= excess && (is_few || *weight > 1.5 * usual) {
                sum += weight;
                keys.push((key.clone(), *weight));
            }
        }
        if 2.0 * sum >= excess { keys } else { Vec::new() }
    }
}

fn check(partitions: u32) -> Result<(), KeysError> {
    (1..=MAX_PARTITIONS).contains(&partitions).then_some(()).ok_or(KeysError::BadPartitions { limit: MAX_PARTITIONS })
}

/// Keys as one client and serializer see them.
struct Hashed<'a> {
    keys: &'a KeyCounts,
    numbers: Vec<Option<u32>>,
    null: Option<u32>,
}

impl<'a> Hashed<'a> {
    fn of(keys: &'a KeyCounts, client: Client, serializer: Serializer) -> Result<Self, KeysError> {
        Ok(Self { keys, numbers: keys.numbers(client, serializer)?, null: null_number(client, serializer) })
    }

    /// Numbers with their records, the null key's last.
    fn weighted(&self) -> impl Iterator<Item = (Option<u32>, u64)> {
        self.numbers.iter().copied().zip(self.keys.counts.iter().copied()).chain([(self.null, self.keys.nulls)])
    }

    fn place(&self, key: usize, partitions: u32) -> Option<u32> {
        self.numbers[key].map(|number| number % partitions)
    }

    fn loads(&self, partitions: u32) -> Vec<u64> {
        let mut loads = vec![0u64; partitions as usize];
        for (number, count) in self.weighted() {
            if let Some(load) = number.map(|number| &mut loads[(number % partitions) as usize]) {
                *load = load.saturating_add(count);
            }
        }
        loads
    }

    fn differing(&self, partitions: u32, other: &Self, other_partitions: u32) -> Share {
        let mut share = Share::default();
        for (index, ((number, count), (other, _))) in self.weighted().zip(other.weighted()).enumerate() {
            if number.map(|number| number % partitions) != other.map(|number| number % other_partitions) {
                share.keys += usize::from(index < self.keys.distinct());
                share.records = share.records.saturating_add(count);
            }
        }
        share
    }
}

impl KeyCounts {
    pub fn summary(&self, client: Client, serializer: Serializer, partitions: u32) -> Result<Summary, KeysError> {
        check(partitions)?;
        let keys = self.merged(serializer)?;
        let per_partition = Hashed::of(&keys, client, serializer)?.loads(partitions);
        Ok(Summary { records: keys.records(), distinct: keys.distinct(), null_keys: keys.nulls, per_partition })
    }

    pub fn report(&self, question: &Question) -> Result<Report, KeysError> {
        let &Question { client, serializer, partitions, grown_to, other_client, may_split } = question;
        check(partitions).and(check(grown_to))?;
        let keys = self.merged(serializer)?;
        let (hashed, other) = (Hashed::of(&keys, client, serializer)?, Hashed::of(&keys, other_client, serializer)?);
        let mut skew = Skew::new(partitions);
        for (key, (number, count)) in keys.keys().map(Some).chain([None]).zip(hashed.weighted()) {
            skew.add(key, count as f64, number.map(|number| number % partitions).as_slice());
        }
        let unhashed = hashed
            .weighted()
            .filter(|(number, _)| number.is_none())
            .map(|(_, count)| count)
            .fold(0, u64::saturating_add);
        let hashed_ratio = skew.ratio();
        skew.add_evenly(None, unhashed as f64);
        let ratio = |count: u32| {
            let busiest = hashed.loads(count).into_iter().max().unwrap_or(0);
            (count, (busiest as f64 * f64::from(count) + unhashed as f64) / skew.total)
        };
        // From about half the count to about twice it, in steps that include the count itself.
        let step = partitions.div_ceil(12);
        let counts = (0..19).filter_map(|index| (partitions + index * step).checked_sub(6 * step));
        let by_count = counts.filter(|count| (1..=MAX_PARTITIONS).contains(count)).map(ratio).collect();
        let describe = |key: usize| (Some(keys.key(key).to_owned()), keys.counts[key], hashed.place(key, partitions));
        let mut hottest: Vec<_> = keys.heaviest(HOTTEST).into_iter().map(describe).collect();
        if let Some(number) = hashed.null.filter(|_| keys.nulls > 0) {
            hottest.insert(
                hottest.partition_point(|hot| hot.1 > keys.nulls),
                (None, keys.nulls, Some(number % partitions)),
            );
        }
        let mut plan = plan(self, serializer, partitions, may_split)?;
        plan.after.thin_out();
        skew.thin_out();
        Ok(Report {
            records: keys.records(),
            distinct: keys.distinct(),
            null_keys: keys.nulls,
            padded: keys.keys().filter(|key| key.trim().len() != key.len()).count(),
            hottest,
            moved: hashed.differing(partitions, &hashed, grown_to),
            disagree: hashed.differing(partitions, &other, partitions),
            origin: origin::find(&self.sightings(), partitions),
            by_count,
            skew,
            unhashed,
            hashed_ratio,
            plan,
        })
    }
}
