//! How large a simulation may grow.

use super::Refusal;
use crate::kafka::choices;

choices! {
    Limit { Brokers, Topics, Partitions, Producers, Groups, Consumers, Rate, Burst, SourceKeys, Keys, ValueBytes, Backlog }
}

/// Deleted things keep their slots, so a run may create this many times a limit in all.
const TURNOVER: usize = 30;

impl Limit {
    pub const fn most(self) -> usize {
        match self {
            Self::Brokers => 16,
            Self::Topics => 32,
            Self::Partitions => 1024,
            Self::Producers | Self::Groups => 8,
            Self::Consumers => 256,
            Self::Rate | Self::Burst => 100_000,
            Self::SourceKeys => 10_000,
            Self::Keys => 200_000,
            Self::ValueBytes => 2 << 20,
            Self::Backlog => 100,
        }
    }

    pub fn check(self, wanted: usize) -> Result<(), Refusal> {
        if wanted > self.most() { Err(Refusal::Limit { what: self, limit: self.most() }) } else { Ok(()) }
    }

    /// Checks adding `more` to `live` things, in a table that has `slots` entries.
    pub(super) fn check_adding(self, more: usize, live: usize, slots: usize) -> Result<(), Refusal> {
        self.check(live.saturating_add(more))?;
        let limit = self.most() * TURNOVER;
        if slots + more > limit { Err(Refusal::Turnover { limit }) } else { Ok(()) }
    }
}
