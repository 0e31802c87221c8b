//! Plans a category table: hot keys get a partition each, middling keys share, and rare keys are pooled by hash.

use super::counts::null_number;
use super::{KeyCounts, KeysError, Skew};
use crate::kafka::partitioner::{Categories, Rule};
use crate::kafka::{Client, Serializer, worded};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The busiest partition may carry this many times the mean.
pub const TARGET: f64 = 1.05;
/// The most keys that a table names.
const MOST_LISTED: usize = 1000;
/// A key under this share of the mean is rare, until the pool proves too lumpy.
const RARE: f64 = 0.05;
const MOST_SWAPS: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub categories: Categories,
    pub after: Skew,
    /// The keys that lose their order.
    pub split: Vec<String>,
    pub alone: usize,
    pub sharing: usize,
    pub pooled: usize,
    pub obstacle: Option<Obstacle>,
}

worded! {
    /// Why the plan misses the target. `ratio` is the key's own weight over the mean.
    Obstacle "obstacle", readable {
        TooBig { key: Option<String>, ratio: f64 },
        DoesNotFit { key: Option<String>, ratio: f64 },
    }
}

/// A listed key, or one part of a split key.
#[derive(Clone, Copy)]
struct Piece {
    key: usize,
    weight: f64,
    partition: usize,
    split: bool,
}

struct Packing {
    pieces: Vec<Piece>,
    pool: std::ops::Range<usize>,
    loads: Vec<f64>,
}

/// Null keys take all partitions in turn, and so need no planning, unless the serializer makes a key of them.
pub fn plan(keys: &KeyCounts, serializer: Serializer, partitions: u32, may_split: bool) -> Result<Plan, KeysError> {
    let keys = keys.merged(serializer)?;
    let hashed_nulls = null_number(Client::Java, serializer).map(|number| (number, keys.nulls as f64));
    let numbers = keys.numbers(Client::Java, serializer)?;
    let heaviest = keys.heaviest(MOST_LISTED);
    let weight = |key: usize| keys.counts[key] as f64;
    let count = partitions as usize;
    let total = (0..keys.distinct()).map(weight).sum::<f64>() + hashed_nulls.map_or(0.0, |(_, weight)| weight);
    let mean = total / count as f64;
    let in_pool = |number: u32, pool: &std::ops::Range<usize>| pool.start + number as usize % pool.len();
    let pooled = |key: usize, pool: &std::ops::Range<usize>| in_pool(numbers[key].unwrap_or(0), pool);

    let mut listed = heaviest.partition_point(|&key| weight(key) >= mean * RARE);
    let mut best: Option<Packing> = None;
    loop {
        let mut rare = vec![true; keys.distinct()];
        heaviest[..listed].iter().for_each(|&key| rare[key] = false);
        let rare_weight = total - heaviest[..listed].iter().map(|&key| weight(key)).sum::<f64>();
        let needed = ((rare_weight / mean).ceil() as usize).clamp(1, count);
        for pool in [count - needed..count, 0..count] {
            let mut loads = vec![0.0; count];
            (0..keys.distinct()).filter(|&key| rare[key]).for_each(|key| loads[pooled(key, &pool)] += weight(key));
            hashed_nulls.into_iter().for_each(|(number, weight)| loads[in_pool(number, &pool)] += weight);
            let mut packing = Packing { pieces: Vec::new(), pool, loads };
            packing.fill(heaviest[..listed].iter().map(|&key| (key, weight(key))), mean, may_split);
            packing.improve(mean);
            if best.as_ref().is_none_or(|best| best.excess(mean) > TARGET && packing.excess(mean) < best.excess(mean)) {
                best = Some(packing);
            }
        }
        if listed == heaviest.len() || best.as_ref().is_some_and(|best| best.excess(mean) <= TARGET) {
            break;
        }
        listed = (listed * 3 + 8).min(heaviest.len());
    }
    let Some(Packing { pieces, pool, loads }) = best else { return Err(KeysError::Empty) };

    let mut after = Skew::new(partitions);
    let others = (pool.start as u32..pool.end as u32).collect();
    let mut categories = Categories { rules: Vec::new(), others, spreads_nulls: true };
    let (mut split, mut alone, mut named) = (Vec::new(), 0, vec![false; keys.distinct()]);
    for parts in pieces.chunk_by(|a, b| a.key == b.key) {
        let (key, text) = (parts[0].key, keys.key(parts[0].key).to_owned());
        let partitions: Vec<u32> = parts.iter().map(|piece| piece.partition as u32).collect();
        after.add(Some(&text), weight(key), &partitions);
        named[key] = true;
        alone += usize::from(!parts[0].split && loads[parts[0].partition] <= weight(key));
        split.extend(parts[0].split.then(|| text.clone()));
        match categories.rules.iter_mut().find(|rule| rule.partitions == partitions) {
            Some(rule) => rule.keys.push(text),
            None => categories.rules.push(Rule { keys: vec![text], partitions }),
        }
    }
    for key in (0..keys.distinct()).filter(|&key| !named[key]) {
        after.add(Some(keys.key(key)), weight(key), &[pooled(key, &pool) as u32]);
    }
    if pool.len() == count {
        (categories.others, categories.spreads_nulls) = (Vec::new(), false);
    }
    match hashed_nulls {
        Some((number, weight)) => after.add(None, weight, &[in_pool(number, &pool) as u32]),
        None => after.add_evenly(None, keys.nulls as f64),
    }
    let on_each = if hashed_nulls.is_some() { 0.0 } else { keys.nulls as f64 / count as f64 };
    let top = after.busiest_lane().and_then(|lane| lane.top.iter().find(|(key, _)| key.is_some() || on_each == 0.0));
    let obstacle = top.filter(|_| after.ratio() > TARGET).map(|(key, weight)| {
        let (key, ratio) = (key.clone(), (weight + on_each) / after.mean());
        if ratio > TARGET { Obstacle::TooBig { key, ratio } } else { Obstacle::DoesNotFit { key, ratio } }
    });
    let pooled = named.iter().filter(|&&named| !named).count();
    let sharing = keys.distinct() - pooled - alone - split.len();
    Ok(Plan { categories, after, split, alone, sharing, pooled, obstacle })
}

impl Packing {
    /// Heaviest key first, each onto the lightest partition.
    fn fill(&mut self, keys: impl Iterator<Item = (usize, f64)>, mean: f64, may_split: bool) {
        // Loads are not negative, so their bits sort as they do.
        let mut lightest: BinaryHeap<_> = self.loads.iter().map(|load| load.to_bits()).zip(0..).map(Reverse).collect();
        for (key, weight) in keys {
            let parts = if may_split && weight > mean * TARGET { (weight / mean - 1e-9).ceil() as usize } else { 1 };
            let chosen: Vec<_> = std::iter::from_fn(|| lightest.pop()).take(parts).collect();
            for &Reverse((_, partition)) in &chosen {
                let weight = weight / chosen.len() as f64;
                self.loads[partition] += weight;
                lightest.push(Reverse((self.loads[partition].to_bits(), partition)));
                self.pieces.push(Piece { key, weight, partition, split: parts > 1 });
            }
        }
    }

    /// The busiest partition that could be lighter, which one holding a single oversized key cannot.
    fn worst(&self) -> Option<usize> {
        let mut movable = vec![true; self.loads.len()];
        self.pieces.iter().filter(|p| p.weight >= self.loads[p.partition]).for_each(|p| movable[p.partition] = false);
        (0..self.loads.len()).filter(|&p| movable[p]).max_by(|&a, &b| self.loads[a].total_cmp(&self.loads[b]))
    }

    fn excess(&self, mean: f64) -> f64 {
        self.worst().map_or(0.0, |partition| self.loads[partition] / mean)
    }

    /// Trades a key of the worst partition for a lighter one elsewhere, while that helps.
    fn improve(&mut self, mean: f64) {
        for _ in 0..MOST_SWAPS {
            let Some(worst) = self.worst().filter(|&worst| self.loads[worst] > mean * TARGET) else { return };
            let whole = || self.pieces.iter().enumerate().filter(|(_, piece)| !piece.split);
            let trades = whole().filter(|(_, heavy)| heavy.partition == worst).flat_map(|(a, heavy)| {
                whole().map(move |(b, light)| (a, b, heavy.weight - light.weight, light.partition))
            });
            let peak = |&(_, _, gain, other): &(usize, usize, f64, usize)| {
                (self.loads[worst] - gain).max(self.loads[other] + gain)
            };
            let best =
                trades.filter(|trade| peak(trade) < self.loads[worst]).min_by(|a, b| peak(a).total_cmp(&peak(b)));
            let Some((a, b, gain, other)) = best else { return };
            (self.pieces[a].partition, self.pieces[b].partition) = (other, worst);
            self.loads[worst] -= gain;
            self.loads[other] += gain;
        }
    }
}
