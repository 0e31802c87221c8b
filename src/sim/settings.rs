//! Settings, under Kafka's names and defaults. Names that start with `app.` or `lab.` are not Kafka's: they describe
//! the application or the experiment.

use super::{GroupType, Refusal};
use crate::kafka::assignor::Assignor;
use crate::kafka::partitioner::Partitioner;
use crate::kafka::{Client, ConsumerClient, Serializer, choices, json, names};
use serde_json::Value;
use std::cmp::Ordering;

/// Settings to change, by name.
pub type Config = serde_json::Map<String, Value>;

pub fn config(pairs: &[(&str, &str)]) -> Config {
    let mut config = Config::new();
    pairs.iter().for_each(|&(name, value)| _ = config.insert(name.into(), value.into()));
    config
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Number {
        min: i64,
        max: i64,
    },
    Flag,
    Choice(&'static [&'static str]),
    /// Free text, with the usual values.
    Text(&'static [&'static str]),
}

pub trait Settings: Clone + Default + PartialEq {
    const TABLE: &[(&str, Kind)];
    fn get(&self, name: &str) -> String;
    fn set(&mut self, name: &str, text: &str) -> Option<()>;

    /// These settings with `config` applied.
    fn with(&self, config: &Config) -> Result<Self, Refusal> {
        let mut changed = self.clone();
        for (name, value) in config {
            let text = checked_text(Self::TABLE, name, value)?;
            changed.set(name, &text).ok_or(Refusal::BadSetting { setting: name.clone(), value: text })?;
        }
        Ok(changed)
    }

    /// The settings that differ from `base`.
    fn changes_from(&self, base: &Self) -> Config {
        let changed = Self::TABLE.iter().filter(|(name, _)| self.get(name) != base.get(name));
        let mut config = Config::new();
        changed.for_each(|&(name, _)| _ = config.insert(name.into(), self.get(name).into()));
        config
    }
}

fn checked_text(table: &[(&str, Kind)], name: &str, value: &Value) -> Result<String, Refusal> {
    let text = json::text(value);
    // Kafka has two spellings for this one.
    let text = if name == "acks" && text == "-1" { Acks::All.to_string() } else { text };
    let setting = name.to_owned();
    match table.iter().find(|(known, _)| *known == name).map(|&(_, kind)| kind) {
        None => Err(Refusal::UnknownSetting { setting }),
        Some(Kind::Number { min, max }) if !text.parse().is_ok_and(|n: i64| (min..=max).contains(&n)) => {
            Err(Refusal::SettingRange { setting, min: min.to_string(), max: max.to_string() })
        }
        Some(Kind::Choice(choices)) if !choices.contains(&text.as_str()) => {
            Err(Refusal::SettingChoice { setting, choices: choices.join(", ") })
        }
        Some(_) => Ok(text),
    }
}

macro_rules! settings {
    ($(#[$meta:meta])* $name:ident { $($key:literal $field:ident: $type:ty = $default:expr, $kind:expr;)+ }
     $($(#[$extra_meta:meta])* and $extra:ident: $extra_type:ty)?) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name { $(pub $field: $type,)+ $($(#[$extra_meta])* pub $extra: $extra_type)? }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)+ $($extra: Default::default())? }
            }
        }

        impl Settings for $name {
            const TABLE: &[(&str, Kind)] = &[$(($key, $kind)),+];

            fn get(&self, name: &str) -> String {
                match name { $($key => self.$field.to_string(),)+ _ => String::new() }
            }

            fn set(&mut self, name: &str, text: &str) -> Option<()> {
                match name { $($key => self.$field = text.parse().ok()?,)+ _ => return None }
                Some(())
            }
        }
    };
}

const INT: i64 = i32::MAX as i64;
const MIB: i64 = 1 << 20;
const WEEK_MS: i64 = 604_800_000;

const fn number(min: i64, max: i64) -> Kind {
    Kind::Number { min, max }
}

choices! { Acks { All, One = "1", Zero = "0" } }
choices! { TimestampType { CreateTime = "CreateTime", LogAppendTime = "LogAppendTime" } }
choices! { Protocol { Classic, Consumer, Share } }
choices! { RemoteAssignor { Unset, Uniform, Range } }
choices! { AcquireMode { BatchOptimized = "batch_optimized", RecordLimit = "record_limit" } }
choices! { ManualCommit { AfterProcessing, BeforeProcessing, Never } }
choices! {
    /// What a share consumer does with each record. `Renew` keeps the lock alive while working, then accepts.
    Acknowledge { Accept, Release, Reject, Renew }
}

settings! {
    ClusterSettings {
        "broker.session.timeout.ms" broker_session_ms: i64 = 9000, number(0, INT);
        "replica.lag.time.max.ms" replica_lag_ms: i64 = 30_000, number(100, INT);
        "unclean.leader.election.interval.ms" unclean_interval_ms: i64 = 300_000, number(1000, INT);
        "log.retention.check.interval.ms" retention_check_ms: i64 = 300_000, number(1000, INT);
        "group.initial.rebalance.delay.ms" initial_delay_ms: i64 = 3000, number(0, INT);
        "group.consumer.heartbeat.interval.ms" heartbeat_ms: i64 = 5000, number(100, 15_000);
        "group.consumer.min.heartbeat.interval.ms" min_heartbeat_ms: i64 = 5000, number(100, 15_000);
        "group.consumer.session.timeout.ms" session_ms: i64 = 45_000, number(15_001, 60_000);
        "group.consumer.min.session.timeout.ms" min_session_ms: i64 = 45_000, number(15_001, 60_000);
        "group.share.heartbeat.interval.ms" share_heartbeat_ms: i64 = 5000, number(100, 15_000);
        "group.share.min.heartbeat.interval.ms" share_min_heartbeat_ms: i64 = 5000, number(100, 15_000);
        "group.share.session.timeout.ms" share_session_ms: i64 = 45_000, number(15_001, 60_000);
        "group.share.min.session.timeout.ms" share_min_session_ms: i64 = 45_000, number(15_001, 60_000);
        "group.share.record.lock.duration.ms" lock_ms: i64 = 30_000, number(1000, 3_600_000);
        "group.share.min.record.lock.duration.ms" min_lock_ms: i64 = 15_000, number(1000, 30_000);
        "group.share.max.record.lock.duration.ms" max_lock_ms: i64 = 60_000, number(30_000, 3_600_000);
        "group.share.delivery.count.limit" delivery_limit: u8 = 5, number(2, 10);
        "lab.slow.requests.overlap" slow_overlaps: bool = false, Kind::Flag;
    }
}

/// A timer of the broker's groups, and a setting that bounds it from one side.
pub struct Bound {
    pub timer: &'static str,
    pub bound: &'static str,
    /// The side of the bound on which the timer may not be.
    pub beyond: Ordering,
}

impl ClusterSettings {
    pub const BOUNDS: [Bound; 6] = {
        const fn least(timer: &'static str, bound: &'static str) -> Bound {
            Bound { timer, bound, beyond: Ordering::Less }
        }
        const LOCK: &str = "group.share.record.lock.duration.ms";
        [
            least("group.consumer.heartbeat.interval.ms", "group.consumer.min.heartbeat.interval.ms"),
            least("group.consumer.session.timeout.ms", "group.consumer.min.session.timeout.ms"),
            least("group.share.heartbeat.interval.ms", "group.share.min.heartbeat.interval.ms"),
            least("group.share.session.timeout.ms", "group.share.min.session.timeout.ms"),
            least(LOCK, "group.share.min.record.lock.duration.ms"),
            Bound { timer: LOCK, bound: "group.share.max.record.lock.duration.ms", beyond: Ordering::Greater },
        ]
    };

    pub fn number(&self, name: &str) -> i64 {
        self.get(name).parse().unwrap_or(0)
    }

    pub(super) fn checked_with(&self, config: &Config) -> Result<Self, Refusal> {
        let new = self.with(config)?;
        match Self::BOUNDS.iter().find(|each| new.number(each.timer).cmp(&new.number(each.bound)) == each.beyond) {
            Some(&Bound { timer, bound, .. }) => {
                Err(Refusal::BrokerBound { setting: timer.into(), bound: bound.into(), value: new.number(bound) })
            }
            None => Ok(new),
        }
    }
}

settings! {
    TopicSettings {
        "min.insync.replicas" min_in_sync: usize = 1, number(1, 16);
        "unclean.leader.election.enable" unclean_election: bool = false, Kind::Flag;
        "message.timestamp.type" timestamp_type: TimestampType = TimestampType::CreateTime, Kind::Choice(TimestampType::NAMES);
        "message.timestamp.before.max.ms" before_ms: i64 = i64::MAX, number(0, i64::MAX);
        "message.timestamp.after.max.ms" after_ms: i64 = 3_600_000, number(0, i64::MAX);
        "retention.ms" retention_ms: i64 = WEEK_MS, number(-1, i64::MAX);
        "retention.bytes" retention_bytes: i64 = -1, number(-1, i64::MAX);
        "segment.ms" segment_ms: i64 = WEEK_MS, number(1, i64::MAX);
        "segment.bytes" segment_bytes: i64 = 1024 * MIB, number(MIB, INT);
    }
}

settings! {
    ProducerSettings {
        "client" client: Client = Client::Java, Kind::Choice(Client::NAMES);
        "serializer" serializer: Serializer = Serializer::String, Kind::Text(Serializer::SPELLINGS);
        "partitioner" partitioner: Partitioner = Partitioner::Default, Kind::Choice(Partitioner::NAMES);
        "partitioner.ignore.keys" ignore_keys: bool = false, Kind::Flag;
        "acks" acks: Acks = Acks::All, Kind::Choice(Acks::NAMES);
        "enable.idempotence" idempotence: bool = true, Kind::Flag;
        "linger.ms" linger_ms: i64 = 5, number(0, INT);
        "batch.size" batch_size: u32 = 16_384, number(0, MIB);
        "buffer.memory" buffer_memory: i64 = 32 * MIB, number(1024, 64 * MIB);
        "max.block.ms" max_block_ms: i64 = 60_000, number(0, INT);
        "request.timeout.ms" request_timeout_ms: i64 = 30_000, number(10, INT);
        "delivery.timeout.ms" delivery_timeout_ms: i64 = 120_000, number(10, INT);
        "retries" retries: u32 = INT as u32, number(0, INT);
        "retry.backoff.ms" backoff_ms: i64 = 100, number(1, INT);
        "retry.backoff.max.ms" backoff_max_ms: i64 = 1000, number(1, INT);
        "max.in.flight.requests.per.connection" max_in_flight: u32 = 5, number(1, 1000);
        "max.request.size" max_request_size: u32 = MIB as u32, number(1, MIB);
        "metadata.max.age.ms" metadata_age_ms: i64 = 300_000, number(100, INT);
        "partitioner.adaptive.partitioning.enable" adaptive: bool = true, Kind::Flag;
        "partitioner.availability.timeout.ms" availability_ms: i64 = 0, number(0, INT);
        "sticky.partitioning.linger.ms" sticky_linger_ms: u32 = 10, number(0, 900_000);
        "app.clock.skew.ms" skew_ms: i64 = 0, number(-WEEK_MS * 520, WEEK_MS * 520);
    }
}

impl ProducerSettings {
    /// Other clients always use their own partitioner.
    pub fn uses_table(&self) -> bool {
        self.client == Client::Java && self.partitioner == Partitioner::Category
    }

    /// Java turns idempotence off by itself when `acks` or `retries` rule it out.
    pub fn idempotent(&self) -> bool {
        self.idempotence && self.acks == Acks::All && self.retries > 0
    }

    /// `config` is everything that the user has set, since Java treats a setting that is left alone more leniently.
    pub(super) fn checked(config: &Config) -> Result<Self, Refusal> {
        let mut new = Self::default().with(config)?;
        if new.idempotence && !new.idempotent() && config.contains_key("enable.idempotence") {
            return Err(Refusal::IdempotenceNeedsAcks);
        }
        // Java checks this even where it has turned idempotence off by itself.
        if new.idempotence && new.max_in_flight > 5 {
            return Err(Refusal::IdempotenceInFlight);
        }
        let least = new.linger_ms + new.request_timeout_ms;
        if new.delivery_timeout_ms < least && config.contains_key("delivery.timeout.ms") {
            return Err(Refusal::DeliveryTimeout { least });
        }
        // Java raises a delivery timeout that the user has not set.
        new.delivery_timeout_ms = new.delivery_timeout_ms.max(least);
        if i64::from(new.batch_size) > new.buffer_memory {
            return Err(Refusal::BatchOverBuffer);
        }
        Ok(new)
    }
}

const RESETS: &[&str] = &["latest", "earliest", "none", "by_duration:PT30S"];

settings! {
    ConsumerSettings {
        "client" client: ConsumerClient = ConsumerClient::Java, Kind::Choice(ConsumerClient::NAMES);
        "group.protocol" protocol: Protocol = Protocol::Classic, Kind::Choice(Protocol::VALUES);
        "partition.assignment.strategy" strategies: Strategies = Strategies::default(), Kind::Text(Strategies::USUAL);
        "group.remote.assignor" remote_assignor: RemoteAssignor = RemoteAssignor::Unset, Kind::Choice(RemoteAssignor::NAMES);
        "app.processing.ms" processing_ms: i64 = 0, number(0, 3_600_000);
        "group.instance.id" instance_id: String = String::new(), Kind::Text(&[]);
        "auto.offset.reset" reset: OffsetReset = OffsetReset::Latest, Kind::Text(RESETS);
        "share.auto.offset.reset" share_reset: OffsetReset = OffsetReset::Latest, Kind::Choice(&["latest", "earliest"]);
        "share.acquire.mode" acquire_mode: AcquireMode = AcquireMode::BatchOptimized, Kind::Choice(AcquireMode::NAMES);
        "app.acknowledge" acknowledge: Acknowledge = Acknowledge::Accept, Kind::Choice(Acknowledge::NAMES);
        "enable.auto.commit" auto_commit: bool = true, Kind::Flag;
        "auto.commit.interval.ms" commit_interval_ms: i64 = 5000, number(10, INT);
        "app.manual.commit" manual_commit: ManualCommit = ManualCommit::AfterProcessing, Kind::Choice(ManualCommit::NAMES);
        "max.poll.records" max_poll_records: i64 = 500, number(1, 100_000);
        "max.poll.interval.ms" max_poll_interval_ms: i64 = 300_000, number(100, INT);
        "session.timeout.ms" session_ms: i64 = 45_000, number(6000, 1_800_000);
        "heartbeat.interval.ms" heartbeat_ms: i64 = 3000, number(100, INT);
        "metadata.max.age.ms" metadata_age_ms: i64 = 300_000, number(100, INT);
        "exclude.internal.topics" exclude_internal: bool = true, Kind::Flag;
    }
    /// A bit for each row of the table that the user has set, and that a change of client therefore leaves alone.
    and chosen: u32
}

impl Protocol {
    /// Of `group.protocol`. A share consumer is another class, and has no such setting.
    pub const VALUES: &[&str] = &["classic", "consumer"];

    /// Whether a consumer of this protocol may be given the setting.
    pub fn takes(self, setting: &str) -> bool {
        match setting {
            "partition.assignment.strategy" | "session.timeout.ms" | "heartbeat.interval.ms" => self == Self::Classic,
            "group.remote.assignor" => self == Self::Consumer,
            "share.auto.offset.reset" | "share.acquire.mode" | "app.acknowledge" => self == Self::Share,
            "client" | "app.processing.ms" | "max.poll.records" | "max.poll.interval.ms" => true,
            _ => self != Self::Share,
        }
    }
}

impl ConsumerSettings {
    pub fn instance(&self) -> Option<&str> {
        Some(self.instance_id.as_str()).filter(|id| !id.is_empty() && self.protocol != Protocol::Share)
    }

    pub fn group_type(&self) -> GroupType {
        if self.protocol == Protocol::Share { GroupType::Share } else { GroupType::Consumer }
    }

    /// The same settings, on the class of consumer that such a group needs.
    pub(super) fn for_type(&self, kind: GroupType) -> Self {
        let protocol = match kind {
            _ if kind == self.group_type() => self.protocol,
            GroupType::Share => Protocol::Share,
            GroupType::Consumer => Protocol::Classic,
        };
        Self { protocol, ..self.clone() }
    }

    pub fn auto_commits(&self) -> bool {
        self.auto_commit && self.protocol != Protocol::Share
    }

    pub fn commits(&self, when: ManualCommit) -> bool {
        !self.auto_commit && self.manual_commit == when && self.protocol != Protocol::Share
    }

    pub(super) fn checked_with(&self, config: &Config) -> Result<Self, Refusal> {
        let new = self.with_library_defaults(config)?;
        if new.group_type() != self.group_type() {
            return Err(Refusal::WrongProtocol { setting: "group.protocol".into(), protocol: self.protocol });
        }
        // Other consumers do not read these, and so do not object to them.
        let is_elsewhere = |setting: &str| setting.starts_with("share.") || setting.starts_with("app.");
        if let Some(setting) = config.keys().find(|setting| !new.protocol.takes(setting) && !is_elsewhere(setting)) {
            return Err(Refusal::WrongProtocol { setting: setting.clone(), protocol: new.protocol });
        }
        if new.heartbeat_ms >= new.session_ms {
            return Err(Refusal::HeartbeatOverSession);
        }
        if let Some(id) = new.instance() {
            names::check_topic_name(id).map_err(|name| Refusal::BadName { text: id.into(), name })?;
        }
        Ok(new)
    }
}

/// `partition.assignment.strategy`, in order of preference.
#[derive(Clone, Debug, PartialEq)]
pub struct Strategies(pub Vec<Assignor>);

impl Strategies {
    pub const USUAL: &[&str] = &["range,cooperative-sticky", "range", "roundrobin", "sticky", "cooperative-sticky"];
    /// In the order that settles a tied vote.
    pub const CLASSIC: [Assignor; 4] =
        [Assignor::Sticky, Assignor::Range, Assignor::RoundRobin, Assignor::CooperativeSticky];

    pub fn cooperative(&self) -> bool {
        self.0.iter().all(|&assignor| assignor == Assignor::CooperativeSticky)
    }
}

impl Default for Strategies {
    fn default() -> Self {
        Self(ConsumerClient::Java.default_assignors().into())
    }
}

impl std::str::FromStr for Strategies {
    type Err = ();
    fn from_str(text: &str) -> Result<Self, ()> {
        let classic = |name: &str| name.trim().parse().ok().filter(|assignor| Self::CLASSIC.contains(assignor));
        let mut strategies = Vec::new();
        for name in text.split(',') {
            let assignor = classic(name).ok_or(())?;
            if !strategies.contains(&assignor) {
                strategies.push(assignor);
            }
        }
        Ok(Self(strategies))
    }
}

impl std::fmt::Display for Strategies {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0.iter().map(|assignor| assignor.name()).collect::<Vec<_>>().join(","))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OffsetReset {
    Latest,
    Earliest,
    None,
    ByDuration { seconds: u32 },
}

impl std::str::FromStr for OffsetReset {
    type Err = ();
    fn from_str(text: &str) -> Result<Self, ()> {
        match text {
            "latest" => Ok(Self::Latest),
            "earliest" => Ok(Self::Earliest),
            "none" => Ok(Self::None),
            _ => {
                let duration: iso8601_duration::Duration =
                    text.strip_prefix("by_duration:").ok_or(())?.parse().or(Err(()))?;
                duration.num_seconds().map(|seconds| Self::ByDuration { seconds: seconds as u32 }).ok_or(())
            }
        }
    }
}

impl std::fmt::Display for OffsetReset {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Latest => formatter.write_str("latest"),
            Self::Earliest => formatter.write_str("earliest"),
            Self::None => formatter.write_str("none"),
            Self::ByDuration { seconds } => write!(formatter, "by_duration:PT{seconds}S"),
        }
    }
}
