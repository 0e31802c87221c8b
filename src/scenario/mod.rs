//! The saved form of a run: a set-up, a seed and timed commands. Start with [`Scenario`], then [`Session`], which
//! plays one with rewind and undo.

mod address;
pub mod link;
pub mod migration;
mod run;
mod session;
mod timeline;

pub use address::Address;
pub use run::{Run, SetUp};
pub use session::Session;

use crate::kafka::{json, worded};
use crate::sim::{Command, Config, GroupSpec, ProducerSpec, Refusal, Time, TopicSpec};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::rc::Rc;

use json::JsonError;

pub const VERSION: u32 = 2;
/// It holds for a file, and for the form in which the lab saves it.
pub const MAX_BYTES: usize = 8 << 20;
pub const MAX_COMMANDS: usize = 50_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Scenario {
    pub version: u32,
    pub seed: u32,
    pub brokers: u32,
    #[serde(skip_serializing_if = "Config::is_empty")]
    pub config: Config,
    pub topics: Vec<TopicSpec>,
    pub producers: Vec<ProducerSpec>,
    pub groups: Vec<GroupSpec>,
    pub commands: Vec<Timed>,
    /// The moment at which it opens.
    pub at_ms: Time,
    /// Whether it carries somebody's real keys, so that sharing it needs a warning.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub imported_keys: bool,
}

/// A command and its time, saved as `[milliseconds, command]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timed(pub Time, pub Rc<Command>);

worded! {
    ScenarioError "scenario" {
        TooLarge { limit: usize },
        NotText,
        NotJson { json: JsonError },
        NoVersion,
        Newer { version: u64, supported: u32 },
        Invalid { json: JsonError },
        StepCount { limit: usize },
        StepTime { number: usize },
        StepCheck { number: usize, check: String },
        StepShows { number: usize, name: String },
        TooManyCommands { limit: usize },
        BadTime { number: usize },
        TooLong,
        BadSetUp { refusal: Refusal },
        BadCommand { number: usize, refusal: Refusal },
        Refused { refusal: Refusal },
        Replaying,
        DamagedLink,
    }
}

impl Default for Scenario {
    fn default() -> Self {
        Self {
            version: VERSION,
            seed: 1,
            brokers: 3,
            config: Config::new(),
            topics: Vec::new(),
            producers: Vec::new(),
            groups: Vec::new(),
            commands: Vec::new(),
            at_ms: Time::ZERO,
            imported_keys: false,
        }
    }
}

/// Reads a JSON file that has a format version, as scenarios and lessons do. The version is checked first, so that a
/// newer file is named as such instead of as invalid, and an older one is upgraded.
pub fn read_versioned<T: DeserializeOwned>(
    text: &str,
    supported: u32,
    upgrade: impl FnOnce(&mut Value),
) -> Result<T, ScenarioError> {
    check_size(text.len())?;
    let mut value = json::parse(text.trim_start_matches('\u{feff}')).map_err(|json| ScenarioError::NotJson { json })?;
    match value["version"].as_u64() {
        None | Some(0) => return Err(ScenarioError::NoVersion),
        Some(version) if version > supported.into() => return Err(ScenarioError::Newer { version, supported }),
        Some(version) if version < supported.into() => upgrade(&mut value),
        Some(_) => {}
    }
    json::from_value(value).map_err(|json| ScenarioError::Invalid { json })
}

pub(crate) fn to_json(value: &(impl Serialize + ?Sized)) -> String {
    // Escaped, since the page takes a literal U+FFFD in a file for a wrong encoding.
    json::write(value).replace('\u{fffd}', r"\ufffd")
}

impl Scenario {
    /// The Playground as it first opens, with a few records in it.
    pub fn welcome() -> Self {
        json::from_str(include_str!("../../static/examples/welcome.json")).unwrap_or_default()
    }

    /// One topic, one producer and one group, with nothing sent.
    pub fn playground() -> Self {
        json::from_str(include_str!("../../static/examples/playground.json")).unwrap_or_default()
    }

    pub fn from_json(text: &str) -> Result<Self, ScenarioError> {
        Self::from_json_with(text, &migration::pattern::upgrade)
    }

    pub fn from_json_with(text: &str, rewrite: migration::Rewriter) -> Result<Self, ScenarioError> {
        let scenario: Self = read_versioned(text, VERSION, |old| migration::upgrade_scenario(old, rewrite))?;
        scenario.check_times()?;
        check_size(scenario.saved_bytes())?;
        Ok(scenario)
    }

    pub fn to_json(&self) -> String {
        to_json(self)
    }

    /// The most that it can take when saved, whatever the moment and the warning.
    fn saved_bytes(&self) -> usize {
        Self { at_ms: Time::LIMIT - Time::TICK, imported_keys: true, ..self.clone() }.to_json().len()
    }

    pub(crate) fn without_commands(&self) -> Self {
        Self { commands: Vec::new(), at_ms: Time::ZERO, ..self.clone() }
    }

    fn check_times(&self) -> Result<(), ScenarioError> {
        if self.commands.len() > MAX_COMMANDS {
            return Err(ScenarioError::TooManyCommands { limit: MAX_COMMANDS });
        }
        let mut previous = Time::ZERO;
        for (number, &Timed(at, _)) in (1..).zip(&self.commands) {
            if !(std::mem::replace(&mut previous, at)..=Time::LIMIT).contains(&at) {
                return Err(ScenarioError::BadTime { number });
            }
        }
        if (Time::ZERO..=Time::LIMIT).contains(&self.at_ms) { Ok(()) } else { Err(ScenarioError::TooLong) }
    }

    /// Whether running it needs the pattern matcher.
    pub fn has_pattern(&self) -> bool {
        self.groups.iter().any(GroupSpec::has_pattern) || self.commands.iter().any(|timed| timed.1.has_pattern())
    }
}

/// Whatever opens must open again once it is saved.
fn check_size(saved_bytes: usize) -> Result<(), ScenarioError> {
    if saved_bytes > MAX_BYTES { Err(ScenarioError::TooLarge { limit: MAX_BYTES >> 20 }) } else { Ok(()) }
}
