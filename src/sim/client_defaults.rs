//! A consumer library's own defaults, under the Java names of its settings, and the settings that it lacks.

use super::{Config, ConsumerSettings, ManualCommit, OffsetReset, Protocol, Refusal, Settings, Strategies};
use crate::kafka::ConsumerClient;
use crate::kafka::assignor::{Assignor, check_offered};

const STRATEGY: &str = "partition.assignment.strategy";

impl ConsumerSettings {
    /// The `metadata.max.age.ms` of a library that does not look for new partitions.
    pub const NEVER_MS: i64 = i32::MAX as i64;

    fn defaults_of(client: ConsumerClient, protocol: Protocol) -> Self {
        let java =
            Self { client, protocol, strategies: Strategies(client.default_assignors().into()), ..Self::default() };
        match client {
            _ if protocol == Protocol::Share => java,
            ConsumerClient::Java | ConsumerClient::KafkaPython => java,
            ConsumerClient::Librdkafka => Self { max_poll_records: 1, ..java },
            ConsumerClient::Kafkajs => {
                Self { session_ms: 30_000, max_poll_interval_ms: 60_000, auto_commit: false, ..java }
            }
            ConsumerClient::Sarama => Self {
                session_ms: 10_000,
                max_poll_interval_ms: 60_000,
                commit_interval_ms: 1000,
                metadata_age_ms: 600_000,
                max_poll_records: 1,
                ..java
            },
            ConsumerClient::FranzGo => Self { max_poll_interval_ms: 60_000, reset: OffsetReset::Earliest, ..java },
            ConsumerClient::KafkaGo => Self {
                session_ms: 30_000,
                max_poll_interval_ms: 30_000,
                auto_commit: false,
                manual_commit: ManualCommit::BeforeProcessing,
                metadata_age_ms: Self::NEVER_MS,
                reset: OffsetReset::Earliest,
                max_poll_records: 1,
                ..java
            },
        }
    }

    /// What the user has set.
    pub fn chosen(&self) -> Config {
        let chosen = Self::TABLE.iter().enumerate().filter(|(place, _)| self.chosen >> place & 1 == 1);
        let mut config = Config::new();
        chosen.for_each(|(_, &(name, _))| _ = config.insert(name.into(), self.get(name).into()));
        config
    }

    /// These settings with `config` applied, and their library's defaults wherever the user has set nothing. An assignor
    /// that was chosen for another library, and that this one lacks, gives way too.
    pub(super) fn with_library_defaults(&self, config: &Config) -> Result<Self, Refusal> {
        let asked = self.with(config)?;
        let mut new = Self::defaults_of(asked.client, asked.protocol);
        let keeps_strategies = asked.client == self.client || asked.check_strategies().is_ok();
        for (place, &(name, _)) in Self::TABLE.iter().enumerate() {
            if config.contains_key(name) || self.chosen >> place & 1 == 1 && (name != STRATEGY || keeps_strategies) {
                new.chosen |= 1 << place;
                new.set(name, &asked.get(name));
            }
        }
        let library = new.client.title();
        if new.protocol != Protocol::Classic && !new.client.has_newer_protocols() {
            return Err(Refusal::LibraryProtocol { library });
        }
        if new.instance().is_some() && !new.client.has_static_members() {
            return Err(Refusal::LibraryStatic { library });
        }
        new.check_strategies().map(|()| new)
    }

    fn check_strategies(&self) -> Result<(), Refusal> {
        for &assignor in &self.strategies.0 {
            check_offered(self.client, assignor, &Strategies::CLASSIC).map_err(|assign| Refusal::Library { assign })?;
        }
        let mixes = self.strategies.0.contains(&Assignor::CooperativeSticky) && !self.strategies.cooperative();
        if mixes && matches!(self.client, ConsumerClient::Librdkafka | ConsumerClient::KafkaPython) {
            return Err(Refusal::LibraryMixes { library: self.client.title() });
        }
        Ok(())
    }

    /// How long the application may go without polling before its library leaves the group.
    pub fn poll_limit_ms(&self) -> i64 {
        if self.client.watches_polls() { self.max_poll_interval_ms } else { Self::NEVER_MS }
    }
}

impl Strategies {
    /// The library's default list, and then each of its assignors alone.
    pub fn usual(client: ConsumerClient) -> Vec<String> {
        let default = Self(client.default_assignors().into()).to_string();
        let alone = Assignor::ALL.iter().filter(|&assignor| Self::CLASSIC.contains(assignor) && client.has(*assignor));
        let others = alone.map(Assignor::to_string).filter(|name| *name != default);
        [default.clone()].into_iter().chain(others).collect()
    }
}
