//! Lessons: a scenario and steps that predict, run, explain and challenge. Start with [`Lesson`]. Measures and
//! checks are the small language in which a lesson reads the simulation, and [`making`] records one from a run.

mod check;
pub mod making;
mod measure;
mod step;
mod telling;

pub use check::{Check, Missing, Reading, Relation, holds};
pub use measure::{Measure, Value};
pub use step::{Choice, Part, Step, StepKind};
pub use telling::{Offered, Standing, Telling};

use crate::scenario::{Scenario, ScenarioError, Timed, migration, read_versioned, to_json};
use crate::sim::Time;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const VERSION: u32 = 2;
pub const MOST_STEPS: usize = 100;

/// Text by language tag. Measures in braces are replaced by their values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Text(pub BTreeMap<String, String>);

impl Text {
    /// In that language, or else in English, or else in whichever there is.
    pub fn get(&self, language: &str) -> &str {
        self.0.get(language).or(self.0.get("en")).or(self.0.values().next()).map_or("", String::as_str)
    }

    pub fn set(&mut self, language: &str, text: String) {
        self.0.insert(language.into(), text);
    }

    pub fn is_empty(&self) -> bool {
        self.0.values().all(|text| text.trim().is_empty())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    pub version: u32,
    pub title: Text,
    #[serde(default, skip_serializing_if = "Text::is_empty")]
    pub summary: Text,
    pub scenario: Scenario,
    pub steps: Vec<Step>,
}

impl Lesson {
    pub fn from_json(text: &str) -> Result<Self, ScenarioError> {
        Self::from_json_with(text, &migration::pattern::upgrade)
    }

    pub fn from_json_with(text: &str, rewrite: migration::Rewriter) -> Result<Self, ScenarioError> {
        let lesson: Self = read_versioned(text, VERSION, |old| migration::upgrade_lesson(old, rewrite))?;
        if !(1..=MOST_STEPS).contains(&lesson.steps.len()) {
            return Err(ScenarioError::StepCount { limit: MOST_STEPS });
        }
        (1..).zip(&lesson.steps).try_for_each(|(number, step)| step.validate(number))?;
        Ok(lesson)
    }

    pub fn to_json(&self) -> String {
        to_json(self)
    }

    /// The scripted run, opening at the start of a step or after the last, with `next` as what happens from there.
    pub fn scenario_at(&self, step: usize, next: &[Timed]) -> Scenario {
        let afresh = self.steps.iter().take(step + 1).rposition(|step| step.scenario.is_some());
        let own = afresh.and_then(|fresh| self.steps[fresh].scenario.as_ref());
        let (fresh, mut scenario) = (afresh.unwrap_or(0), own.unwrap_or(&self.scenario).clone());
        let append = |scenario: &mut Scenario, commands: &[Timed]| {
            let start = scenario.at_ms.clamp(Time::ZERO, Time::LIMIT);
            scenario.commands.extend(commands.iter().map(|Timed(at, command)| Timed(start + *at, command.clone())));
            scenario.at_ms = start;
        };
        for run in self.steps[fresh..step].iter().filter(|step| step.kind == StepKind::Run) {
            append(&mut scenario, &run.commands);
            scenario.at_ms = scenario.at_ms + run.ms;
        }
        append(&mut scenario, next);
        scenario
    }

    /// The prediction that this step reveals: the first explanation after a run answers the question before it.
    pub fn revealed_at(&self, step: usize) -> Option<usize> {
        let kinds = |range: std::ops::Range<usize>| self.steps[range].iter().map(|step| step.kind);
        let question = kinds(0..step).rposition(|kind| kind != StepKind::Run)?;
        let reveals = self.steps[question].kind == StepKind::Predict && self.steps[step].kind == StepKind::Explain;
        reveals.then_some(question)
    }
}
