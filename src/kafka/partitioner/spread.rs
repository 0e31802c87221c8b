//! The rules for records that are not hashed.

use crate::kafka::{Random, choices};

const FRANZ_STICKY_BYTES: u32 = 64 * 1024;

choices! {
    Spread {
        /// KIP-794: one partition until it has taken `batch.size` bytes.
        StickyBytes,
        /// KIP-480: one partition until a record would open a new batch.
        StickyBatch,
        /// librdkafka: one partition for `sticky.partitioning.linger.ms`.
        StickyTime,
        /// franz-go: one partition for 64 KiB.
        StickyFranz,
        /// In turn, from a random start.
        Rotation,
        /// In turn, leaderless partitions included.
        BlindRotation,
        RoundRobin,
        DoubleCall,
        Random,
    }
}

impl Spread {
    /// The bytes after which it leaves its partition, if it goes by bytes.
    pub fn quota(self, batch_size: u32) -> Option<u32> {
        match self {
            Self::StickyBytes => Some(batch_size),
            Self::StickyFranz => Some(FRANZ_STICKY_BYTES),
            _ => None,
        }
    }

    pub fn is_sticky(self) -> bool {
        matches!(self, Self::StickyBytes | Self::StickyBatch | Self::StickyTime | Self::StickyFranz)
    }
}

/// What a producer knows of one topic's partitions.
pub trait Load {
    fn partitions(&self) -> u32;
    fn has_leader(&self, partition: u32) -> bool;
    /// Whether the record at hand would open a new batch there.
    fn opens_batch(&self, partition: u32) -> bool;
    /// Whether the queue is empty or its newest batch is full.
    fn is_settled(&self, partition: u32) -> bool;
    /// Queued batches by partition, without partitions that are out of the draw; empty for a uniform draw.
    fn queue_lengths(&self) -> Vec<(u32, u32)>;
}

/// The settings that say how long a sticky choice lasts.
#[derive(Clone, Copy, Debug)]
pub struct Stickiness {
    pub batch_size: u32,
    pub linger_ms: u32,
}

/// The state of these rules for one producer and topic.
#[derive(Clone, Debug)]
pub struct Spreader {
    random: Random,
    turn: u32,
    start: u32,
    sticky: Option<u32>,
    bytes: u32,
    since_ms: i64,
}

impl Spreader {
    pub fn new(mut random: Random) -> Self {
        Self { start: random.below(1 << 30), random, turn: 0, sticky: None, bytes: 0, since_ms: 0 }
    }

    /// Bytes that the current sticky partition has taken.
    pub fn sticky_bytes(&self) -> u32 {
        self.bytes
    }

    pub fn choose(&mut self, rule: Spread, load: &impl Load, stickiness: Stickiness, now_ms: i64) -> u32 {
        match rule {
            Spread::Random => self.uniform(&available(load)),
            Spread::RoundRobin => self.next(0, &available(load)),
            Spread::Rotation => self.next(self.start, &available(load)),
            Spread::BlindRotation => self.next(0, &Vec::from_iter(0..load.partitions())),
            Spread::DoubleCall => {
                let available = available(load);
                let first = self.next(0, &available);
                if load.opens_batch(first) { self.next(0, &available) } else { first }
            }
            Spread::StickyBatch => match self.sticky {
                Some(partition) if !load.opens_batch(partition) => partition,
                old => {
                    let mut others = available(load);
                    if others.len() > 1 {
                        others.retain(|&partition| Some(partition) != old);
                    }
                    let partition = self.uniform(&others);
                    *self.sticky.insert(partition)
                }
            },
            Spread::StickyTime => match self.sticky {
                Some(p) if now_ms - self.since_ms < stickiness.linger_ms.into() && load.has_leader(p) => p,
                _ => {
                    let first = self.random.below(load.partitions());
                    let partition = if load.has_leader(first) { first } else { self.random.below(load.partitions()) };
                    self.since_ms = now_ms;
                    *self.sticky.insert(partition)
                }
            },
            Spread::StickyBytes | Spread::StickyFranz => {
                self.appended(rule, 0, load, stickiness);
                self.sticky.unwrap_or_else(|| self.redraw(load))
            }
        }
    }

    /// Counts the bytes that a record added to its partition's batches, and draws again once they suffice.
    pub fn appended(&mut self, rule: Spread, bytes: u32, load: &impl Load, stickiness: Stickiness) {
        let Some(partition) = self.sticky else { return };
        self.bytes = self.bytes.saturating_add(bytes);
        let size = stickiness.batch_size.max(1);
        let enough = match rule {
            Spread::StickyBytes => self.bytes >= size && load.is_settled(partition) || self.bytes >= 2 * size,
            Spread::StickyFranz => self.bytes >= FRANZ_STICKY_BYTES,
            _ => false,
        };
        if enough {
            self.redraw(load);
        }
    }

    /// A partition weighs the longest queue plus one, minus its own queue. The draw may repeat.
    fn redraw(&mut self, load: &impl Load) -> u32 {
        let queues = load.queue_lengths();
        let top = queues.iter().map(|&(_, length)| length + 1).max().unwrap_or(0);
        let mut ticket = i64::from(self.random.below(queues.iter().map(|&(_, length)| top - length).sum()));
        let drawn = queues.iter().find(|&&(_, length)| {
            ticket -= i64::from(top - length);
            ticket < 0
        });
        let partition = drawn.map_or_else(|| self.uniform(&available(load)), |&(partition, _)| partition);
        self.bytes = 0;
        *self.sticky.insert(partition)
    }

    fn uniform(&mut self, among: &[u32]) -> u32 {
        among[self.random.below(among.len() as u32) as usize]
    }

    fn next(&mut self, start: u32, among: &[u32]) -> u32 {
        let partition = among[(start.wrapping_add(self.turn) % among.len() as u32) as usize];
        self.turn = self.turn.wrapping_add(1);
        partition
    }
}

/// Partitions with a leader, or all when none has one.
fn available(load: &impl Load) -> Vec<u32> {
    let led: Vec<u32> = (0..load.partitions()).filter(|&partition| load.has_leader(partition)).collect();
    if led.is_empty() { (0..load.partitions()).collect() } else { led }
}
