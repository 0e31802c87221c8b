//! The one way in: everything that can be done to a simulation, in the form that scenario files store.

use super::{Config, Traffic};
use crate::kafka::choices;
use crate::kafka::partitioner::Categories;
use crate::kafka::pattern::Dialect;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, strum::IntoStaticStr, strum::VariantNames)]
#[serde(tag = "do", rename_all = "kebab-case", rename_all_fields = "camelCase", deny_unknown_fields)]
#[strum(serialize_all = "kebab-case")]
pub enum Command {
    Send(Send),
    Burst {
        producer: String,
        topic: String,
        count: u32,
        value_bytes: u32,
        keys: super::KeySource,
    },
    SetTraffic {
        producer: String,
        #[serde(default, with = "one_or_many")]
        traffic: Vec<Traffic>,
    },
    SetCategories {
        producer: String,
        categories: Categories,
    },
    AddProducer(ProducerSpec),
    SetProducer {
        producer: String,
        config: Config,
    },
    RemoveProducer {
        producer: String,
    },
    CreateTopic(TopicSpec),
    SetPartitions {
        topic: String,
        partitions: u32,
    },
    SetTopic {
        topic: String,
        config: Config,
    },
    DeleteTopic {
        topic: String,
    },
    SetCluster {
        config: Config,
    },
    AddBroker,
    Broker {
        broker: u32,
        fault: Fault,
    },
    /// `kafka-leader-election`, for all partitions.
    ElectLeaders {
        #[serde(rename = "type")]
        election: Election,
    },
    AddGroup(GroupSpec),
    /// Restarts the group's consumers under the new id `name`, as a group of this type.
    ReplaceGroup {
        group: String,
        name: String,
        #[serde(rename = "type", default)]
        kind: GroupType,
        #[serde(default, skip_serializing_if = "Config::is_empty")]
        config: Config,
    },
    SetGroup {
        group: String,
        config: Config,
    },
    ResetOffsets {
        group: String,
        to: Offset,
    },
    RemoveGroup {
        group: String,
    },
    AddConsumer {
        group: String,
        consumer: ConsumerSpec,
    },
    SetConsumer {
        consumer: String,
        config: Config,
    },
    /// No subscription is `unsubscribe()`.
    Subscribe {
        consumer: String,
        subscription: Option<Subscription>,
    },
    Seek {
        consumer: String,
        topic: String,
        partition: u32,
        to: Offset,
    },
    Consumer {
        consumer: String,
        action: Action,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Send {
    pub producer: String,
    pub topic: String,
    pub key: Option<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub value: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partition: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timestamp: Option<i64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    #[default]
    None,
    /// Heartbeats go on, and nothing is written or answered.
    Hang,
    /// Milliseconds per request.
    Slow(u32),
    /// Its process dies, and the controller has to miss it.
    #[serde(rename = "stop")]
    Crash,
    /// It hands over its leaderships, and then ends.
    Shutdown,
}

impl Fault {
    pub fn is_running(self) -> bool {
        !matches!(self, Self::Crash | Self::Shutdown)
    }
}

choices! {
    Election { Preferred, Unclean }
}

choices! {
    #[derive(Default)]
    GroupType { #[default] Consumer, Share }
}

choices! {
    Action { Start, Close, Crash, Stall, Restart, Remove }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Offset {
    Earliest,
    Latest,
    Offset(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Subscription {
    Topics(Vec<String>),
    Pattern(String),
    Re2j(String),
    Assign(BTreeMap<String, BTreeSet<u32>>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TopicSpec {
    pub name: String,
    pub partitions: u32,
    #[serde(default = "one")]
    pub replicas: u32,
    /// `--replica-assignment`: each partition's brokers, leader first. The list repeats, and overrides `replicas`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assignment: Vec<Vec<u8>>,
    #[serde(default, skip_serializing_if = "Config::is_empty")]
    pub config: Config,
}

/// Traffic is saved as null, as one stream, or as a list of them.
mod one_or_many {
    use super::Traffic;
    use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
    use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
    use serde::{Serialize, Serializer};

    pub fn serialize<S: Serializer>(streams: &[Traffic], serializer: S) -> Result<S::Ok, S::Error> {
        if streams.len() > 1 { streams.serialize(serializer) } else { streams.first().serialize(serializer) }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Traffic>, D::Error> {
        deserializer.deserialize_any(Streams)
    }

    /// An untagged enum would lose the path to a bad value.
    struct Streams;

    impl<'de> Visitor<'de> for Streams {
        type Value = Vec<Traffic>;

        fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
            formatter.write_str("a map")
        }

        fn visit_unit<E>(self) -> Result<Self::Value, E> {
            Ok(Vec::new())
        }

        fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
            Traffic::deserialize(MapAccessDeserializer::new(map)).map(|one| vec![one])
        }

        fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
            Vec::deserialize(SeqAccessDeserializer::new(list))
        }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn one() -> u32 {
    1
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProducerSpec {
    pub name: String,
    #[serde(default, skip_serializing_if = "Config::is_empty")]
    pub config: Config,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub categories: Option<Categories>,
    #[serde(default, with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    pub traffic: Vec<Traffic>,
}

/// The group's `config` and `subscription` are what its consumers start from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupSpec {
    pub name: String,
    #[serde(rename = "type", default, skip_serializing_if = "is_default")]
    pub kind: GroupType,
    #[serde(default, skip_serializing_if = "Config::is_empty")]
    pub config: Config,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subscription: Option<Subscription>,
    #[serde(default)]
    pub consumers: Vec<ConsumerSpec>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ConsumerSpec {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subscription: Option<Subscription>,
    #[serde(default, skip_serializing_if = "Config::is_empty")]
    pub config: Config,
    /// What it claims when it first joins, as if from an earlier generation.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub owned: BTreeMap<String, Vec<u32>>,
}

impl TopicSpec {
    pub fn new(name: &str, partitions: u32) -> Self {
        Self { name: name.into(), partitions, replicas: 1, assignment: Vec::new(), config: Config::new() }
    }
}

impl Subscription {
    /// What `assign()` was given, as Kafka prints it.
    pub fn partition_names(topics: &BTreeMap<String, BTreeSet<u32>>) -> Vec<String> {
        topics
            .iter()
            .flat_map(|(topic, numbers)| numbers.iter().map(move |number| format!("{topic}-{number}")))
            .collect()
    }

    /// Kafka takes an empty list as `unsubscribe()`.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Topics(topics) => topics.is_empty(),
            Self::Assign(partitions) => partitions.values().all(BTreeSet::is_empty),
            Self::Pattern(_) | Self::Re2j(_) => false,
        }
    }

    pub fn pattern(&self) -> Option<(&str, Dialect)> {
        match self {
            Self::Pattern(pattern) => Some((pattern, Dialect::Java)),
            Self::Re2j(pattern) => Some((pattern, Dialect::Re2j)),
            Self::Topics(_) | Self::Assign(_) => None,
        }
    }
}

impl GroupSpec {
    pub fn has_pattern(&self) -> bool {
        is_pattern(&self.subscription) || self.consumers.iter().any(|consumer| is_pattern(&consumer.subscription))
    }
}

impl Command {
    /// Whether it lists keys other than the lab's own: its letters, its surnames and its numbered users.
    pub fn lists_real_keys(&self) -> bool {
        let is_generated = |key: &str| {
            ["user-", "key-"].iter().filter_map(|kind| key.strip_prefix(kind)).any(|n| n.parse::<u16>().is_ok())
        };
        let is_real = |key: &String| key.chars().count() > 2 && !is_generated(key);
        let has_real = |source: &super::KeySource| match source {
            super::KeySource::List(keys) => keys.iter().any(is_real),
            super::KeySource::Weighted(weights) => weights.iter().flat_map(|(key, _)| key).any(is_real),
            _ => false,
        };
        match self {
            Self::Burst { keys, .. } => has_real(keys),
            Self::SetTraffic { traffic, .. } => traffic.iter().any(|traffic| has_real(&traffic.keys)),
            Self::SetCategories { categories, .. } => categories.rules.iter().flat_map(|rule| &rule.keys).any(is_real),
            _ => false,
        }
    }

    /// Whether applying this needs the pattern matcher.
    pub fn has_pattern(&self) -> bool {
        match self {
            Self::AddGroup(group) => group.has_pattern(),
            Self::AddConsumer { consumer, .. } => is_pattern(&consumer.subscription),
            Self::Subscribe { subscription, .. } => is_pattern(subscription),
            _ => false,
        }
    }

    /// It takes nothing away that a later command could be about.
    pub fn only_sends(&self) -> bool {
        matches!(self, Self::Send(_) | Self::Burst { .. })
    }

    pub fn is_fault(&self) -> bool {
        match self {
            Self::Broker { fault, .. } => *fault != Fault::None,
            Self::Consumer { action, .. } => matches!(action, Action::Crash | Action::Stall),
            _ => false,
        }
    }
}

fn is_pattern(subscription: &Option<Subscription>) -> bool {
    subscription.as_ref().is_some_and(|subscription| subscription.pattern().is_some())
}
