//! Virtual time.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::ops::{Add, Sub};

/// A moment or a duration, in microseconds. Saved as milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(pub i64);

/// What the brokers' clocks read at time zero: 2026-01-01T00:00:00Z.
pub const EPOCH_MS: i64 = 1_767_225_600_000;

impl Time {
    pub const ZERO: Self = Self(0);
    pub const TICK: Self = Self(1);
    pub const NEVER: Self = Self(i64::MAX / 2);
    pub const LONG_AGO: Self = Self(i64::MIN / 4);
    /// The end of every run.
    pub const LIMIT: Self = Self::seconds(24 * 60 * 60);

    pub const fn ms(ms: i64) -> Self {
        Self(ms * 1000)
    }

    pub const fn seconds(seconds: i64) -> Self {
        Self::ms(seconds * 1000)
    }

    pub fn from_ms(ms: f64) -> Self {
        Self((ms * 1000.0).round() as i64)
    }

    pub fn as_ms(self) -> f64 {
        self.0 as f64 / 1000.0
    }

    pub fn timestamp(self) -> i64 {
        EPOCH_MS + self.0 / 1000
    }
}

impl Add for Time {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Time {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0 % 1000 == 0 {
            serializer.serialize_i64(self.0 / 1000)
        } else {
            serializer.serialize_f64(self.as_ms())
        }
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        f64::deserialize(deserializer).map(Self::from_ms)
    }
}
