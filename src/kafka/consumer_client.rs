//! The libraries that a consumer may be written with: what each offers, and how it is set up unless told otherwise.
//! docs/fidelity.md has the versions.

use super::assignor::Assignor;
use super::choices;

choices! {
    #[derive(Default)]
    ConsumerClient { #[default] Java, Librdkafka, Kafkajs, KafkaPython, Sarama, FranzGo, KafkaGo }
}

impl ConsumerClient {
    /// As its makers spell it.
    pub fn title(self) -> &'static str {
        match self {
            Self::Java => "Java",
            Self::Kafkajs => "KafkaJS",
            Self::Sarama => "Sarama",
            _ => self.name(),
        }
    }

    /// The broker's assignors count where the library speaks their protocol.
    pub fn has(self, assignor: Assignor) -> bool {
        match assignor {
            Assignor::RoundRobin => true,
            Assignor::Range => self != Self::Kafkajs,
            Assignor::Sticky => !matches!(self, Self::Librdkafka | Self::Kafkajs | Self::KafkaGo),
            Assignor::CooperativeSticky => !matches!(self, Self::Kafkajs | Self::KafkaGo),
            Assignor::Uniform | Assignor::ServerRange | Assignor::Share => self.has_newer_protocols(),
        }
    }

    /// KIP-848 and share groups.
    pub fn has_newer_protocols(self) -> bool {
        matches!(self, Self::Java | Self::Librdkafka | Self::FranzGo)
    }

    pub fn has_static_members(self) -> bool {
        !matches!(self, Self::Kafkajs | Self::KafkaGo)
    }

    /// In order of preference.
    pub fn default_assignors(self) -> &'static [Assignor] {
        match self {
            Self::Java => &[Assignor::Range, Assignor::CooperativeSticky],
            Self::Librdkafka | Self::KafkaPython | Self::KafkaGo => &[Assignor::Range, Assignor::RoundRobin],
            Self::Kafkajs => &[Assignor::RoundRobin],
            Self::Sarama => &[Assignor::Range],
            Self::FranzGo => &[Assignor::CooperativeSticky],
        }
    }

    /// KafkaJS gives its assignor a name of its own on the wire, which no other library lists.
    pub fn can_join(self, other: Self) -> bool {
        (self == Self::Kafkajs) == (other == Self::Kafkajs)
    }

    /// Whether it leaves its group when the application does not poll. The others have only a rebalance timeout.
    pub fn watches_polls(self) -> bool {
        matches!(self, Self::Java | Self::Librdkafka | Self::KafkaPython)
    }

    /// KafkaJS heartbeats only between records.
    pub fn heartbeats_in_background(self) -> bool {
        self != Self::Kafkajs
    }

    /// Whether a rebalance can begin while the application still has records of a batch to process.
    pub fn rejoins_mid_batch(self) -> bool {
        matches!(self, Self::Kafkajs | Self::FranzGo)
    }

    /// Whether a leader asks for partition counts each time that it assigns.
    pub fn refreshes_to_assign(self) -> bool {
        matches!(self, Self::Librdkafka | Self::Kafkajs | Self::Sarama | Self::KafkaGo)
    }
}
