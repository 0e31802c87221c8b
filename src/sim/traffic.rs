//! Generated records: how fast they come and which keys they carry.

use super::{Key, KeyId, Limit, Refusal, Texts, Time, TopicId};
use crate::kafka::{Random, Serializer, choices};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Traffic {
    pub topic: String,
    /// Records a second.
    pub rate: u32,
    pub value_bytes: u32,
    pub keys: KeySource,
}

/// Keys, `None` for null, with their weights.
pub type Weights = Vec<(Option<String>, u64)>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum KeySource {
    None,
    /// These keys in turn.
    List(Vec<String>),
    /// `key-0` up to this count, in turn.
    Cycle(u32),
    /// `user-1` up to this count, at random.
    Users(u32),
    /// The same users, each as likely as one over its number.
    Zipf(u32),
    Population(Population),
    Weighted(Weights),
}

choices! {
    Population { Zodiac, Initials, Surnames, Song }
}

impl Population {
    pub fn weights(self) -> Weights {
        let column = usize::from(self == Self::Initials);
        let mut weights: Weights = Vec::new();
        if self == Self::Zodiac {
            return "鼠牛虎兔龙蛇马羊猴鸡狗猪".chars().map(|sign| (Some(sign.into()), 1)).collect();
        }
        for line in include_str!("../../static/data/surnames.csv").lines().skip(1) {
            let cells: Vec<&str> = line.split(',').collect();
            let people = cells[2].parse().unwrap_or(0);
            match weights.iter_mut().find(|(key, _)| key.as_deref() == Some(cells[column])) {
                Some((_, weight)) => *weight += people,
                None => weights.push((Some(cells[column].into()), people)),
            }
        }
        if let Some(place) = weights.iter().position(|(key, _)| self == Self::Song && key.as_deref() == Some("赵")) {
            let (zhao, _) = weights.remove(place);
            weights.insert(0, (zhao, weights.iter().map(|(_, weight)| weight).sum::<u64>() * 3 / 7));
        }
        weights
    }
}

impl KeySource {
    /// The first key that it gives, or `None` for null.
    pub fn example(&self, serializer: Serializer) -> Option<String> {
        let fewest = match self {
            Self::Cycle(_) => Self::Cycle(1),
            Self::Users(_) | Self::Zipf(_) => Self::Users(1),
            Self::List(keys) => return keys.first().cloned(),
            Self::Weighted(weights) => return weights.first()?.0.clone(),
            Self::None | Self::Population(_) => self.clone(),
        };
        fewest.weights(serializer).ok()?.into_iter().next()?.0
    }

    /// Generated keys are written in a form that the serializer takes.
    pub fn weights(&self, serializer: Serializer) -> Result<Weights, Refusal> {
        let numbered = |prefix: &str, first: u32, count: u32, weight: fn(u32) -> u64| {
            Limit::SourceKeys.check(count as usize)?;
            let key = |number: u32| match serializer {
                Serializer::Int | Serializer::Long | Serializer::AvroLong(_) => number.to_string(),
                Serializer::Uuid => format!("00000000-0000-4000-8000-{number:012}"),
                Serializer::Hex => format!("{number:08x}"),
                _ => format!("{prefix}-{number}"),
            };
            Ok::<Weights, Refusal>((first..first + count).map(|number| (Some(key(number)), weight(number))).collect())
        };
        let weights = match self {
            Self::None => vec![(None, 1)],
            Self::List(keys) => keys.iter().map(|key| (Some(key.clone()), 1)).collect(),
            Self::Cycle(count) => numbered("key", 0, *count, |_| 1)?,
            Self::Users(count) => numbered("user", 1, *count, |_| 1)?,
            Self::Zipf(count) => numbered("user", 1, *count, |number| 1_000_000 / u64::from(number))?,
            Self::Population(population) => population.weights(),
            Self::Weighted(weights) => weights.clone(),
        };
        Limit::SourceKeys.check(weights.len())?;
        if weights.iter().all(|&(_, weight)| weight == 0) { Err(Refusal::NoKeys) } else { Ok(weights) }
    }
}

/// Traffic that is running: steady, or a burst.
#[derive(Clone, Debug)]
pub struct Flow {
    pub traffic: Rc<Traffic>,
    pub topic: TopicId,
    pub keys: Rc<[(KeyId, u64)]>,
    /// Where each key's share of the 32-bit draws ends; empty when keys come in turn or are equally likely.
    bounds: Rc<[u32]>,
    in_turn: bool,
    start: Time,
    tick: i64,
    calls: u32,
}

impl Flow {
    pub(super) fn new(
        traffic: Traffic,
        topic: TopicId,
        serializer: Serializer,
        texts: &mut Texts,
        start: Time,
    ) -> Result<Self, Refusal> {
        if traffic.rate == 0 {
            return Err(Refusal::NoRate);
        }
        Limit::ValueBytes.check(traffic.value_bytes as usize)?;
        let weights = traffic.keys.weights(serializer)?;
        let keys = weights.iter().map(|(text, _)| Key::of(text.as_deref(), serializer));
        let ids = texts.intern(keys.collect::<Result<_, _>>()?)?;
        let total: f64 = weights.iter().map(|&(_, weight)| weight as f64).sum();
        let even = weights.iter().all(|&(_, weight)| weight == weights[0].1);
        let bounds = weights.iter().filter(|_| !even).scan(0.0, |sum, &(_, weight)| {
            *sum += weight as f64;
            Some((*sum / total * f64::from(u32::MAX)) as u32)
        });
        Ok(Self {
            in_turn: matches!(traffic.keys, KeySource::List(_) | KeySource::Cycle(_)),
            bounds: bounds.collect(),
            keys: ids.into_iter().zip(weights.iter().map(|&(_, weight)| weight)).collect(),
            traffic: Rc::new(traffic),
            topic,
            start,
            tick: 0,
            calls: 0,
        })
    }

    pub(super) fn without_keys(self) -> Self {
        Self { keys: Rc::default(), bounds: Rc::default(), ..self }
    }

    #[inline]
    pub(super) fn next_at(&self) -> Time {
        self.start + Time(self.tick * 1_000_000 / i64::from(self.traffic.rate))
    }

    /// Ticks that were missed while `send()` was blocked are not made up.
    pub(super) fn skip_past(&mut self, now: Time) {
        self.tick = self.tick.max((now - self.start).0 * i64::from(self.traffic.rate) / 1_000_000 + 1);
    }

    #[inline]
    pub(super) fn next_key(&mut self, random: &mut Random) -> KeyId {
        let count = self.keys.len() as u32;
        let index = if self.in_turn {
            self.calls
        } else if self.bounds.is_empty() {
            random.below(count)
        } else {
            let draw = random.below(u32::MAX);
            self.bounds.partition_point(|&bound| bound <= draw) as u32
        };
        self.tick += 1;
        self.calls = if self.calls + 1 == count { 0 } else { self.calls + 1 };
        self.keys[index.min(count - 1) as usize].0
    }
}
