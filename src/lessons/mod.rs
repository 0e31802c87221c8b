//! Lessons: a scenario and steps that predict, run, explain and challenge. Start with [`Lesson`]; `measure` is the
//! small language in which a lesson reads the simulation.

mod measure;

pub use measure::{Reading, Value, holds};

use crate::explain::close_up::Lens;
use crate::explain::marks::Colouring;
use crate::kafka::choices;
use crate::scenario::{Scenario, ScenarioError, Timed, migration, read_versioned};
use crate::sim::Time;
use serde::Deserialize;
use std::collections::BTreeMap;

pub const VERSION: u32 = 2;
const MOST_STEPS: usize = 100;

/// Text by language tag. Measures in braces are replaced by their values.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Text(pub BTreeMap<String, String>);

impl Text {
    /// In that language, or else in English, or else in whichever there is.
    pub fn get(&self, language: &str) -> &str {
        self.0.get(language).or(self.0.get("en")).or(self.0.values().next()).map_or("", String::as_str)
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    pub version: u32,
    pub title: Text,
    #[serde(default)]
    pub summary: Text,
    pub scenario: Scenario,
    pub steps: Vec<Step>,
}

choices! {
    StepKind { Predict, Run, Explain, Challenge }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub kind: StepKind,
    pub text: Text,
    /// The name of what to highlight, and of the chart to open.
    pub focus: Option<String>,
    pub chart: Option<String>,
    #[serde(default)]
    pub view: Lens,
    #[serde(default)]
    pub colour: Colouring,
    /// Starts afresh from this scenario.
    pub scenario: Option<Scenario>,
    /// What a run does, timed from the step's start.
    #[serde(default)]
    pub commands: Vec<Timed>,
    /// How long a run, or a challenge's solution, takes, and how fast it is played.
    #[serde(default)]
    pub ms: Time,
    pub speed: Option<f64>,
    #[serde(default)]
    pub choices: Vec<Choice>,
    #[serde(default)]
    pub goal: Vec<String>,
    #[serde(default)]
    pub hints: Vec<Text>,
    #[serde(default)]
    pub solution: Vec<Timed>,
    /// A plausible answer that must not meet the goal.
    #[serde(default)]
    pub wrong: Vec<Timed>,
    /// Shown once the challenge is met.
    pub done: Option<Text>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    pub text: Text,
    /// The check that makes this the right answer.
    pub when: String,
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
        for (number, step) in (1..).zip(&lesson.steps) {
            let times = [&step.commands, &step.solution, &step.wrong].into_iter().flatten().map(|timed| timed.0);
            if !times.chain([step.ms]).all(|at| (Time::ZERO..=step.ms.min(Time::LIMIT)).contains(&at)) {
                return Err(ScenarioError::StepTime { number });
            }
            let checks = step.goal.iter().chain(step.choices.iter().map(|choice| &choice.when));
            if let Some(check) = checks.into_iter().find(|check| !measure::is_valid(check)) {
                return Err(ScenarioError::StepCheck { number, check: check.clone() });
            }
        }
        Ok(lesson)
    }

    /// The scripted run, opening at the start of a step, with `next` as what happens from there.
    pub fn scenario_at(&self, step: usize, next: &[Timed]) -> Scenario {
        let fresh = self.steps[..=step].iter().rposition(|step| step.scenario.is_some()).unwrap_or(0);
        let mut scenario = self.steps[fresh].scenario.clone().unwrap_or_else(|| self.scenario.clone());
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

impl Step {
    pub fn right_choice(&self, reading: &Reading) -> Option<usize> {
        self.choices.iter().position(|choice| reading.holds(&choice.when))
    }

    /// Whether the challenge's goal is reached. One that has choices must then be answered too.
    pub fn is_met(&self, reading: &Reading) -> bool {
        self.goal.iter().all(|check| reading.holds(check))
    }
}
