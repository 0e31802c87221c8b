//! Making a lesson from what its author does on the stage.

use super::{Choice, Lesson, Step, StepKind, Text, VERSION};
use crate::kafka::worded;
use crate::scenario::{Scenario, Session, Timed};
use crate::sim::Time;

/// A shorter wait, in which nothing was done, is not worth a step.
const NOTICEABLE: Time = Time::seconds(1);
/// A longer run is played faster.
const LONGEST_WATCH: Time = Time::seconds(12);
/// After the last thing done, time for a record to be stored and read.
const AFTERMATH: Time = Time::seconds(1);

worded! {
    /// What keeps a lesson from being tried or shared.
    Flaw "flaw" {
        NoTitle,
        NoSteps,
        NoText { number: usize },
        FewChoices { number: usize },
        NoRightChoice { number: usize },
        NoGoal { number: usize },
        BadGoal { number: usize },
    }
}

/// What has been done so far, without what is still to come.
fn so_far(session: &Session) -> Scenario {
    let commands = session.commands()[..session.applied()].to_vec();
    Scenario { commands, at_ms: session.sim().now(), ..session.scenario() }
}

/// What leads from one moment of a run to a later one, and how long it takes. `None` if they are not of one run.
fn between(from: &Scenario, to: &Scenario) -> Option<(Vec<Timed>, Time)> {
    let added = to.commands.strip_prefix(&from.commands[..])?;
    let goes_on = from.without_commands() == to.without_commands()
        && from.at_ms <= added.first().map_or(to.at_ms, |timed| timed.0);
    let added = added.iter().map(|Timed(at, command)| Timed(*at - from.at_ms, command.clone()));
    goes_on.then(|| (added.collect(), to.at_ms - from.at_ms))
}

impl Step {
    fn take(&mut self, ms: Time) {
        self.ms = ms;
        self.speed = (ms > LONGEST_WATCH).then(|| (ms.as_ms() / LONGEST_WATCH.as_ms()).ceil());
    }
}

impl Lesson {
    /// An empty lesson that begins where the run now is.
    pub fn beginning(session: &Session) -> Self {
        let (title, summary, steps) = Default::default();
        Self { version: VERSION, title, summary, scenario: so_far(session), steps }
    }

    /// Where the script leaves the run.
    pub fn end(&self) -> Scenario {
        self.scenario_at(self.steps.len(), &[])
    }

    /// How many things have been done since the last step, and in how long. `None` if this is another run.
    pub fn unrecorded(&self, session: &Session) -> Option<(usize, Time)> {
        between(&self.end(), &so_far(session)).map(|(commands, ms)| (commands.len(), ms))
    }

    /// Adds `step` at the run's present moment. A run plays what was done since the last step, and any other kind
    /// gets such a run before it, with `caption`. After a rewind, or on another run, the step starts afresh.
    pub fn record(&mut self, mut step: Step, session: &Session, caption: Text) {
        let now = so_far(session);
        let is_run = step.kind == StepKind::Run;
        match between(&self.end(), &now) {
            Some((commands, ms)) if is_run => {
                step.commands = commands;
                step.take(ms);
            }
            None if is_run => {
                step.take(now.at_ms);
                (step.scenario, step.commands) = (Some(now.without_commands()), now.commands);
            }
            _ if self.steps.is_empty() => self.scenario = now,
            Some((commands, ms)) if commands.is_empty() && ms < NOTICEABLE => {}
            Some((commands, ms)) => {
                let mut run = Step { kind: StepKind::Run, text: caption, commands, ..step.clone() };
                run.take(ms);
                self.steps.push(run);
            }
            None => step.scenario = Some(now),
        }
        if step.kind == StepKind::Predict {
            step.choices = vec![Choice::default(); 2];
        }
        self.steps.push(step);
    }

    /// Takes what has been done since a challenge as its solution. Says whether anything has.
    pub fn record_solution(&mut self, index: usize, session: &Session) -> bool {
        let done = between(&self.scenario_at(index, &[]), &so_far(session));
        let Some((solution, ms)) = done.filter(|(commands, _)| !commands.is_empty()) else { return false };
        self.steps[index].solution = solution;
        self.steps[index].take(ms + AFTERMATH);
        true
    }

    /// Later steps rest on what a run did, and on where a step starts afresh.
    pub fn can_remove(&self, index: usize) -> bool {
        let step = &self.steps[index];
        index + 1 == self.steps.len() || step.kind != StepKind::Run && step.scenario.is_none()
    }

    /// The lesson as it is given: without blank choices and hints, and with every question answered.
    pub fn finished(&self) -> Result<Self, Flaw> {
        let mut lesson = Self { steps: Vec::new(), ..self.clone() };
        for (number, mut step) in (1..).zip(self.steps.clone()) {
            step.choices.retain(|choice| !choice.text.is_empty());
            step.hints.retain(|hint| !hint.is_empty());
            step.flaw(number).map_or(Ok(()), Err)?;
            if step.kind != StepKind::Run && step.kind != StepKind::Explain {
                lesson.answer_last_question();
            }
            lesson.steps.push(step);
        }
        lesson.answer_last_question();
        match lesson {
            _ if lesson.steps.is_empty() => Err(Flaw::NoSteps),
            _ if lesson.title.is_empty() => Err(Flaw::NoTitle),
            lesson => Ok(lesson),
        }
    }

    fn answer_last_question(&mut self) {
        let asked = self.steps.iter().rfind(|step| step.kind != StepKind::Run).map(|step| step.kind);
        if let Some(last) = self.steps.last().filter(|_| asked == Some(StepKind::Predict)) {
            self.steps.push(Step {
                view: last.view,
                colour: last.colour,
                chart: last.chart.clone(),
                ..Step::default()
            });
        }
    }
}

impl Step {
    fn flaw(&self, number: usize) -> Option<Flaw> {
        let has_answer = self.choices.iter().any(|choice| choice.right || choice.when.is_some());
        Some(match self.kind {
            StepKind::Predict | StepKind::Challenge if self.text.is_empty() => Flaw::NoText { number },
            StepKind::Predict if self.choices.len() < 2 => Flaw::FewChoices { number },
            StepKind::Predict if !has_answer => Flaw::NoRightChoice { number },
            StepKind::Challenge if self.goal.is_empty() && !has_answer => Flaw::NoGoal { number },
            _ if self.validate(number).is_err() => Flaw::BadGoal { number },
            _ => return None,
        })
    }
}
