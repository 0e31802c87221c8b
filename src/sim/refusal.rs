//! Why a command was not carried out.

use super::{Limit, Protocol};
use crate::kafka::assignor::AssignError;
use crate::kafka::names::NameError;
use crate::kafka::partitioner::CategoryError;
use crate::kafka::pattern::PatternError;
use crate::kafka::{KeyError, worded};

worded! {
    Refusal "refusal" {
        Limit { what: Limit, limit: usize },
        Turnover { limit: usize },
        Unknown { text: String },
        UnknownBroker { broker: u32 },
        NameTaken { text: String },
        BadName { text: String, name: NameError },
        TopicCollides { text: String, other: String },
        NoPartitions,
        Shrink { topic: String, partitions: u32 },
        Replicas { brokers: usize },
        ReplicaAssignment,
        BrokersDown,
        BadKey { text: String, serializer: KeyError },
        NegativePartition { partition: i32 },
        NegativeTimestamp,
        NoKeys,
        NoRate,
        Categories { category: CategoryError },
        UnknownSetting { setting: String },
        BadSetting { setting: String, value: String },
        SettingRange { setting: String, min: String, max: String },
        SettingChoice { setting: String, choices: String },
        BrokerBound { setting: String, bound: String, value: i64 },
        IdempotenceNeedsAcks,
        IdempotenceInFlight,
        DeliveryTimeout { least: i64 },
        BatchOverBuffer,
        WrongProtocol { setting: String, protocol: Protocol },
        Library { assign: AssignError },
        LibraryProtocol { library: &'static str },
        LibraryStatic { library: &'static str },
        LibraryMixes { library: &'static str },
        HeartbeatOverSession,
        GroupOnly { setting: String },
        ConsumerOnly { setting: String },
        MixedSubscription,
        BlankTopic,
        BadPattern { pattern: PatternError },
        Re2jNeedsNewProtocol,
        ShareTopicsOnly,
        ShareGroupFull { limit: usize },
        NotAssigned { topic: String, partition: u32 },
        NotRunning { consumer: String },
        GroupActive { group: String },
        NoCoordinator { group: String },
    }
}

impl Refusal {
    /// Whether it is for the state of the cluster or a client at that instant, and not a fault of the command.
    pub fn is_of_the_moment(&self) -> bool {
        matches!(
            self,
            Self::NotAssigned { .. }
                | Self::NotRunning { .. }
                | Self::GroupActive { .. }
                | Self::NoCoordinator { .. }
                | Self::BrokersDown
                | Self::Limit { what: Limit::Backlog, .. }
        )
    }
}

impl From<CategoryError> for Refusal {
    fn from(category: CategoryError) -> Self {
        Self::Categories { category }
    }
}
