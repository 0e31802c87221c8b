//! Which client wrote this? From keys and the partitions where they were found.

use crate::kafka::{Client, MAX_PARTITIONS, Serializer};
use serde::{Deserialize, Serialize};

/// The ids that a registry of one's own hands out first, and those of Confluent Cloud.
const SCHEMA_IDS: [std::ops::RangeInclusive<u32>; 2] = [1..=2000, 100_001..=102_000];
/// A search among many explanations looks at this many sightings, and then checks what it found against all.
const SAMPLE: usize = 500;
/// How many partition counts are tried beside the one that was given.
const OTHER_COUNTS: u32 = 256;
/// How many sizes a topic is taken to have had, at most.
const MOST_COUNTS: usize = 4;
/// About as many writers as give different partitions.
const WRITERS: f64 = 30.0;
/// A finding that chance would give more often than this is not called sure.
const RARE: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting<'a> {
    pub key: &'a str,
    pub partition: u32,
    pub records: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Writer {
    pub client: Client,
    pub serializer: Serializer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub verdict: Verdict,
    /// The count that the verdict holds for, which may not be the one that was given.
    pub partitions: u32,
    pub keys: usize,
    pub records: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    /// Each of these explains every record.
    One { writers: Vec<Writer>, is_sure: bool },
    /// Between them they do. The second is needed for these records.
    Two { first: Vec<Writer>, second: Vec<Writer>, records: u64, is_sure: bool },
    /// One writer does, if the topic once had fewer partitions.
    Grew { writers: Vec<Writer>, from: u32, to: u32 },
    /// This key was found in this many partitions.
    Ignored { key: String, partitions: usize },
    /// With those that explain far more than chance would, and the records that they miss.
    Unknown { closest: Vec<Writer>, missed: u64 },
}

impl Writer {
    /// A client that ignores keys would explain anything, and so is left out.
    fn all(serializers: impl Iterator<Item = Serializer>) -> impl Iterator<Item = Self> {
        let clients = || Client::ALL.iter().filter(|client| !client.ignores_keys());
        serializers.flat_map(move |serializer| clients().map(move |&client| Self { client, serializer }))
    }

    fn plain() -> impl Iterator<Item = Self> {
        Self::all(Serializer::all(0).into_iter().filter(|serializer| serializer.schema_id().is_none()))
    }

    /// A key that it does not hash may be anywhere.
    fn explains(self, sighting: &Sighting, partitions: u32) -> bool {
        let place = self.serializer.bytes(sighting.key).map(|bytes| self.client.partition(&bytes, partitions));
        sighting.partition < partitions
            && place.is_ok_and(|place| place.is_none_or(|place| place == sighting.partition))
    }

    fn misses<'a>(self, sightings: &[Sighting<'a>], partitions: u32) -> Vec<Sighting<'a>> {
        sightings.iter().filter(|sighting| !self.explains(sighting, partitions)).copied().collect()
    }
}

/// Whether one of this many tries would rarely get that many keys right by chance.
fn is_sure(tries: f64, keys: usize, partitions: u32) -> bool {
    tries / f64::from(partitions).powi(keys.min(SAMPLE) as i32) < RARE
}

fn among(writers: impl Iterator<Item = Writer>, sightings: &[Sighting], partitions: u32) -> Vec<Writer> {
    writers.filter(|writer| sightings.iter().all(|sighting| writer.explains(sighting, partitions))).collect()
}

/// Every writer that explains all the sightings, of which no two may be the same. Schema ids are searched only if
/// nothing else fits, and there are keys enough for a hit to mean something.
pub fn writers(sightings: &[Sighting], partitions: u32) -> Vec<Writer> {
    let plain = among(Writer::plain(), sightings, partitions);
    if !plain.is_empty() || !is_sure(4000.0 * WRITERS, sightings.len(), partitions) {
        return plain;
    }
    let framed = SCHEMA_IDS.into_iter().flatten().flat_map(|id| [Serializer::AvroString(id), Serializer::AvroLong(id)]);
    among(Writer::all(framed), sightings, partitions)
}

/// The sightings of one key follow each other. `None` if there are none.
pub fn find(sightings: &[Sighting], given: u32) -> Option<Origin> {
    let least = sightings.iter().map(|sighting| sighting.partition + 1).max()?;
    let by_key = || sightings.chunk_by(|a, b| a.key == b.key);
    let (keys, records, partitions) = (by_key().count(), records_of(sightings), given.max(least));
    let origin = |verdict, partitions| Some(Origin { verdict, partitions, keys, records });

    let found = writers(sightings, partitions);
    if !found.is_empty() {
        return origin(Verdict::One { writers: found, is_sure: is_sure(WRITERS, keys, partitions) }, partitions);
    }
    let counts = (least..=MAX_PARTITIONS).take(OTHER_COUNTS as usize);
    for count in counts.filter(|&count| is_sure(WRITERS * f64::from(OTHER_COUNTS), keys, count)) {
        let found = if count == least { writers(sightings, count) } else { among(Writer::plain(), sightings, count) };
        if !found.is_empty() {
            return origin(Verdict::One { writers: found, is_sure: true }, count);
        }
    }
    if let Some(verdict) = growth(sightings, partitions) {
        return origin(verdict, partitions);
    }
    let widest = by_key().filter(|run| !run[0].key.is_empty()).max_by_key(|run| run.len()).unwrap_or(&sightings[..1]);
    let is_split = widest.len() > 1;
    for count in [partitions, least].into_iter().filter(|_| widest.len() <= 2) {
        if let Some(verdict) = two_writers(sightings, count, is_split && count == partitions) {
            return origin(verdict, count);
        }
    }
    let (best, missed) =
        ranked(sightings, partitions).into_iter().next().map(|best| (best, best.misses(sightings, partitions)))?;
    let explained: Vec<_> = sightings.iter().filter(|sighting| best.explains(sighting, partitions)).copied().collect();
    let is_close = 5 * missed.len() < sightings.len() && is_sure(WRITERS * WRITERS, explained.len(), partitions);
    let verdict = match is_split && !is_close {
        true => Verdict::Ignored { key: widest[0].key.into(), partitions: widest.len() },
        false => {
            let closest = among(Writer::plain().filter(|_| is_close), &explained, partitions);
            Verdict::Unknown { closest, missed: records_of(&missed) }
        }
    };
    origin(verdict, partitions)
}

fn records_of(sightings: &[Sighting]) -> u64 {
    sightings.iter().map(|sighting| sighting.records).fold(0, u64::saturating_add)
}

fn sample_of<'a>(sightings: &[Sighting<'a>]) -> Vec<Sighting<'a>> {
    sightings.iter().step_by(sightings.len().div_ceil(SAMPLE)).copied().collect()
}

/// The counts that a topic must have had for this writer to explain everything, if each explains more than chance would.
fn counts_for(writer: Writer, sightings: &[Sighting], partitions: u32) -> Option<Vec<u32>> {
    let number = |sighting: &Sighting| {
        Some((writer.client.hash(&writer.serializer.bytes(sighting.key).ok()?)?.number, sighting.partition))
    };
    let hashed = sightings.iter().filter(|sighting| !sighting.key.is_empty());
    let (mut rest, mut counts) = (hashed.map(number).collect::<Option<Vec<_>>>()?, Vec::new());
    while !rest.is_empty() {
        let hits = |&count: &u32| rest.iter().filter(|&&(number, found)| number % count == found).count();
        let count = (1..=partitions).rev().take(4 * OTHER_COUNTS as usize).max_by_key(hits)?;
        if counts.len() == MOST_COUNTS
            || !is_sure(WRITERS * f64::from(partitions), hits(&count), if count > 1 { count } else { partitions })
        {
            return None;
        }
        rest.retain(|&(number, found)| number % count != found);
        counts.push(count);
    }
    // At several small counts, one or another would explain almost anything.
    let chance: f64 = counts.iter().map(|&count| 1.0 / f64::from(if count > 1 { count } else { partitions })).sum();
    (counts.len() > 1 && WRITERS * chance.powi(sightings.len().min(SAMPLE) as i32) < RARE).then_some(counts)
}

fn growth(sightings: &[Sighting], partitions: u32) -> Option<Verdict> {
    let sample = sample_of(sightings);
    let counts = Writer::plain().find_map(|writer| counts_for(writer, &sample, partitions))?;
    let explains =
        |writer: &Writer| sightings.iter().all(|sighting| counts.iter().any(|&count| writer.explains(sighting, count)));
    let (writers, from, to) =
        (Writer::plain().filter(explains).collect::<Vec<_>>(), *counts.iter().min()?, *counts.iter().max()?);
    (!writers.is_empty()).then_some(Verdict::Grew { writers, from, to })
}

/// Those that explain most come first.
fn ranked(sightings: &[Sighting], partitions: u32) -> Vec<Writer> {
    let sample = sample_of(sightings);
    let mut writers: Vec<Writer> = Writer::plain().collect();
    writers.sort_by_cached_key(|writer| writer.misses(&sample, partitions).len());
    writers
}

/// The writer that explains most, and another for the rest. A key that was found in
/// two partitions proves that there are two, even where too few keys leave open which.
fn two_writers(sightings: &[Sighting], partitions: u32, is_proven: bool) -> Option<Verdict> {
    // With two partitions, any key that is ignored would seem to have two writers.
    let best = *ranked(sightings, partitions).first().filter(|_| partitions > 2 || !is_proven)?;
    let rest = best.misses(sightings, partitions);
    let own: Vec<_> = sightings.iter().filter(|sighting| best.explains(sighting, partitions)).copied().collect();
    let first = among(Writer::plain(), &own, partitions);
    let second = among(Writer::plain(), &rest, partitions);
    let is_sure = is_sure(WRITERS, rest.len(), partitions) && is_sure(WRITERS * WRITERS, own.len(), partitions);
    (!second.is_empty() && (is_sure || is_proven)).then(|| Verdict::Two {
        first,
        second,
        records: records_of(&rest),
        is_sure,
    })
}
