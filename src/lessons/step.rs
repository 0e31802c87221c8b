//! One step of a lesson.

use super::{Check, Reading, Text};
use crate::explain::close_up::Lens;
use crate::explain::marks::Colouring;
use crate::kafka::{Random, choices};
use crate::scenario::{Scenario, ScenarioError, Timed};
use crate::sim::{ConsumerSettings, ProducerSettings, Settings, Time, TopicSettings};
use serde::{Deserialize, Serialize};

/// Any stream will do that favours no letter in the site's lessons, which a test checks.
const SHUFFLE: u32 = 1;

choices! {
    #[derive(Default)]
    StepKind { Predict, Run, #[default] Explain, Challenge }
}

choices! {
    /// What a step can put on the screen, besides the logs and their readers.
    Part {
        /// The key field and Send.
        Key,
        /// The rest of the record's fields.
        Record,
        /// The partitioner's card, and the list on it.
        Working,
        Partitioner,
        /// That list has only a beginner's two choices. It is not usually so.
        Basic,
        /// Traffic and More.
        Producer,
        Add,
        /// The lanes' markers of the last commit.
        Commits,
        /// On the records, in place of their values. They are not usually there.
        Timestamps,
        Brokers,
        Clock,
        /// The tabs of the stage and of the drawer.
        Views,
        /// Of the step's `focus`: its explanation, and its main controls.
        Why,
        Form,
    }
}

impl Part {
    /// `None` is what the Playground has.
    pub fn is_in(self, shown: Option<&[String]>) -> bool {
        shown.map_or(!matches!(self, Self::Timestamps | Self::Basic), |shown| {
            shown.iter().any(|name| name == self.name())
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub kind: StepKind,
    pub text: Text,
    /// The name of what to highlight, and of the chart to open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub focus: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chart: Option<String>,
    /// What the partitioner shows its working for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(default)]
    pub view: Lens,
    #[serde(default)]
    pub colour: Colouring,
    /// The names of [`Part`]s, and of the settings that are offered on the `focus`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub show: Option<Vec<String>>,
    /// Starts afresh from this scenario.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scenario: Option<Scenario>,
    /// What a run does, timed from the step's start.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<Timed>,
    /// How long a run, or a challenge's solution, takes, and how fast it is played.
    #[serde(default)]
    pub ms: Time,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<Choice>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub goal: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<Text>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub solution: Vec<Timed>,
    /// A plausible answer that must not meet the goal.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub wrong: Vec<Timed>,
    /// Shown once the challenge is met.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub done: Option<Text>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    pub text: Text,
    /// The check that makes this the right answer, unless the author simply says that it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub right: bool,
    /// For whoever chose it wrongly: why it is tempting, and what happened instead.
    #[serde(default, skip_serializing_if = "Text::is_empty")]
    pub why: Text,
}

impl Choice {
    pub fn is_right(&self, reading: &Reading) -> bool {
        self.right || self.when.as_ref().is_some_and(|check| reading.holds(check))
    }
}

impl Step {
    pub(super) fn validate(&self, number: usize) -> Result<(), ScenarioError> {
        let times = [&self.commands, &self.solution, &self.wrong].into_iter().flatten().map(|timed| timed.0);
        if !times.chain([self.ms]).all(|at| (Time::ZERO..=self.ms.min(Time::LIMIT)).contains(&at)) {
            return Err(ScenarioError::StepTime { number });
        }
        let mut checks = self.goal.iter().chain(self.choices.iter().flat_map(|choice| &choice.when));
        if let Some(check) = checks.find(|check| !Check::is_valid(check)) {
            return Err(ScenarioError::StepCheck { number, check: check.clone() });
        }
        let settings =
            || [ProducerSettings::TABLE, TopicSettings::TABLE, ConsumerSettings::TABLE].into_iter().flatten();
        let is_known = |name: &str| name.parse::<Part>().is_ok() || settings().any(|(setting, _)| *setting == name);
        match self.show.iter().flatten().find(|name| !is_known(name)) {
            Some(name) => Err(ScenarioError::StepShows { number, name: name.clone() }),
            None => Ok(()),
        }
    }

    /// `None` for everything, which a challenge needs unless it says otherwise.
    pub fn shown(&self) -> Option<Vec<String>> {
        let usual: &[Part] = match self.kind {
            StepKind::Challenge => return self.show.clone(),
            // Why? would give a prediction away, and take room from a run or a close-up.
            StepKind::Explain if self.view == Lens::Overview => &[Part::Key, Part::Working, Part::Commits, Part::Why],
            _ => &[Part::Key, Part::Working, Part::Commits],
        };
        self.show.clone().or_else(|| Some(usual.iter().map(|part| part.name().into()).collect()))
    }

    pub fn right_choice(&self, reading: &Reading) -> Option<usize> {
        self.choices.iter().position(|choice| choice.is_right(reading))
    }

    /// The choices as they are offered. The question decides the order, so a whole room sees the same letters.
    pub fn shuffled_choices(&self) -> Vec<usize> {
        let mut random = Random::new(const_fnv1a_hash::fnv1a_hash_str_32(self.text.get("en")), SHUFFLE);
        let mut order: Vec<usize> = (0..self.choices.len()).collect();
        order.sort_by_cached_key(|_| i64::from(random.below(u32::MAX)));
        order
    }

    /// Whether the challenge's goal is reached. One that has choices must then be answered too. What the run was like
    /// before the challenge was set does not count.
    pub fn is_met(&self, reading: &Reading) -> bool {
        reading.now.now() >= reading.start.now() && self.goal.iter().all(|check| reading.holds(check))
    }
}
