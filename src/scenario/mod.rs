//! The saved form of a run: a set-up, a seed and timed commands. Start with [`Scenario`], then [`Session`], which
//! plays one with rewind and undo.

pub mod link;
pub mod migration;
mod session;
mod timeline;

pub use session::Session;

use crate::kafka::pattern::Matcher;
use crate::kafka::{json, worded};
use crate::sim::{Command, Config, GroupSpec, ProducerSpec, Refusal, Sim, Time, TopicSpec};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

pub const VERSION: u32 = 1;
pub const MAX_BYTES: usize = 4 << 20;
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
    /// Whether it carries keys from somebody's file, so that sharing it needs a warning.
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
        NotJson { detail: String },
        NoVersion,
        Newer { version: u64, supported: u32 },
        Invalid { detail: String },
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
/// newer file is named as such instead of as invalid.
pub fn read_versioned<T: DeserializeOwned>(text: &str, supported: u32) -> Result<T, ScenarioError> {
    if text.len() > MAX_BYTES {
        return Err(ScenarioError::TooLarge { limit: MAX_BYTES >> 20 });
    }
    let value = json::parse(text.trim_start_matches('\u{feff}'))
        .map_err(|error| ScenarioError::NotJson { detail: error.to_string() })?;
    match value["version"].as_u64() {
        None | Some(0) => Err(ScenarioError::NoVersion),
        Some(version) if version > supported.into() => Err(ScenarioError::Newer { version, supported }),
        Some(_) => json::from_value(value).map_err(|error| ScenarioError::Invalid { detail: error.to_string() }),
    }
}

impl Scenario {
    /// The Playground as it first opens.
    pub fn playground() -> Self {
        Self::from_json(include_str!("../../static/examples/playground.json")).unwrap_or_default()
    }

    pub fn from_json(text: &str) -> Result<Self, ScenarioError> {
        read_versioned::<Self>(text, VERSION).and_then(|scenario| scenario.check_times().map(|()| scenario))
    }

    pub fn to_json(&self) -> String {
        // Escaped, since the page takes a literal U+FFFD in a file for a wrong encoding.
        serde_json::to_string(self).unwrap_or_default().replace('\u{fffd}', r"\ufffd")
    }

    fn without_commands(&self) -> Self {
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

    /// The simulation at time zero, before any timed command.
    pub fn set_up(&self, matcher: Matcher) -> Result<Sim, ScenarioError> {
        self.check_times()?;
        let commands = std::iter::once(Command::SetCluster { config: self.config.clone() })
            .chain((0..self.brokers).map(|_| Command::AddBroker))
            .chain(self.topics.iter().cloned().map(Command::CreateTopic))
            .chain(self.producers.iter().cloned().map(Command::AddProducer))
            .chain(self.groups.iter().cloned().map(Command::AddGroup));
        let mut sim = Sim::new(self.seed, matcher);
        for command in commands {
            sim.apply(&command).map_err(|refusal| ScenarioError::BadSetUp { refusal })?;
        }
        sim.run_until(Time::ZERO);
        Ok(sim)
    }
}

/// A simulation working through a scenario's commands.
#[derive(Clone, Debug)]
pub struct Run {
    pub sim: Sim,
    /// How many of the commands have been applied.
    applied: usize,
}

/// Applying a command is reckoned as this many events.
const COMMAND_COST: u64 = 500;

impl Run {
    pub fn new(scenario: &Scenario, matcher: Matcher) -> Result<Self, ScenarioError> {
        Ok(Self { sim: scenario.set_up(matcher)?, applied: 0 })
    }

    /// A scenario run up to a moment.
    pub fn until(scenario: &Scenario, matcher: Matcher, until: Time) -> Result<Self, ScenarioError> {
        let mut run = Self::new(scenario, matcher)?;
        run.advance(scenario, until, &mut { u64::MAX })?;
        Ok(run)
    }

    /// Runs toward `until` for about `budget` events, and says whether it got there. After an error it can go on.
    pub fn advance(&mut self, scenario: &Scenario, until: Time, budget: &mut u64) -> Result<bool, ScenarioError> {
        while let Some(Timed(at, command)) = scenario.commands.get(self.applied).filter(|timed| timed.0 <= until) {
            self.sim.run(*at, budget);
            if self.sim.now() < *at || *budget == 0 {
                return Ok(false);
            }
            self.applied += 1;
            *budget = budget.saturating_sub(COMMAND_COST);
            self.sim.apply(command).map_err(|refusal| ScenarioError::BadCommand { number: self.applied, refusal })?;
        }
        self.sim.run(until, budget);
        Ok(self.sim.now() >= until)
    }
}
