//! Plays an experiment's scenarios one after another, a slice at a time.

use crate::kafka::pattern::Matcher;
use crate::scenario::{Run, Scenario, ScenarioError, SetUp};
use crate::sim::{Sim, Time};

/// Effort between two looks at a run. It is too little for more handovers than a group's history keeps.
const SLICE: u64 = 500;

pub trait Experiment: Clone + PartialEq + 'static {
    /// What differs between the columns.
    type Variant: Copy + PartialEq;
    type Observer: Observer;

    fn variants(&self) -> Vec<Self::Variant>;
    /// What is measured, and what the column opens.
    fn scenario(&self, variant: Self::Variant) -> Scenario;
    /// When its runs have settled, in whole seconds.
    fn end(&self) -> Time;
    fn observe(&self, at_zero: &Sim) -> Self::Observer;
}

/// Takes notes on a run, and changes nothing that Kafka would notice.
pub trait Observer {
    type Finding: PartialEq;

    /// After every slice.
    fn glance(&mut self, _sim: &mut Sim) {}
    fn close_second(&mut self, _sim: &Sim) {}
    fn finish(self, sim: &Sim) -> Self::Finding;
}

#[derive(PartialEq)]
pub struct Column<E: Experiment> {
    pub variant: E::Variant,
    /// An error is Kafka's or the lab's refusal of this one scenario.
    pub finding: Result<<E::Observer as Observer>::Finding, ScenarioError>,
}

pub struct Trials<E: Experiment> {
    experiment: E,
    matcher: Matcher,
    variants: Vec<E::Variant>,
    columns: Vec<Column<E>>,
    stage: Stage<E::Observer>,
}

enum Stage<O> {
    Waiting,
    SettingUp(Scenario, SetUp),
    Running { scenario: Scenario, run: Run, observer: O, closed: Time },
}

impl<E: Experiment> Trials<E> {
    pub fn new(experiment: E, matcher: Matcher) -> Self {
        Self { variants: experiment.variants(), experiment, matcher, columns: Vec::new(), stage: Stage::Waiting }
    }

    /// Does a slice of the work, and says whether all of it is done.
    pub fn advance(&mut self) -> bool {
        let Some(&variant) = self.variants.get(self.columns.len()) else { return true };
        if let Err(error) = self.step(variant) {
            self.columns.push(Column { variant, finding: Err(error) });
        }
        false
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        let within = match self.stage {
            Stage::Running { closed, .. } => closed.as_ms() / self.experiment.end().as_ms().max(1.0),
            _ => 0.0,
        };
        (self.columns.len() as f64 + within) / self.variants.len() as f64
    }

    /// Does whatever is left in one go.
    pub fn finish(mut self) -> Vec<Column<E>> {
        while !self.advance() {}
        self.columns
    }

    fn step(&mut self, variant: E::Variant) -> Result<(), ScenarioError> {
        self.stage = match std::mem::replace(&mut self.stage, Stage::Waiting) {
            Stage::Waiting => {
                let scenario = self.experiment.scenario(variant);
                let set_up = SetUp::new(&scenario, self.matcher)?;
                Stage::SettingUp(scenario, set_up)
            }
            Stage::SettingUp(scenario, mut set_up) => match set_up.advance(SLICE)? {
                false => Stage::SettingUp(scenario, set_up),
                true => {
                    let run = set_up.finish()?;
                    Stage::Running { scenario, observer: self.experiment.observe(&run.sim), run, closed: Time::ZERO }
                }
            },
            Stage::Running { run, observer, closed, .. } if closed >= self.experiment.end() => {
                self.columns.push(Column { variant, finding: Ok(observer.finish(&run.sim)) });
                Stage::Waiting
            }
            Stage::Running { scenario, mut run, mut observer, mut closed } => {
                let has_arrived = run.advance(&scenario.commands, closed + Time::seconds(1), SLICE)?;
                observer.glance(&mut run.sim);
                if has_arrived {
                    observer.close_second(&run.sim);
                    closed = run.sim.now();
                }
                Stage::Running { scenario, run, observer, closed }
            }
        };
        Ok(())
    }
}
