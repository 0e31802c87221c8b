//! A simulation working through a scenario, a slice at a time: first its set-up, then its commands.

use super::{Scenario, ScenarioError, Timed};
use crate::kafka::pattern::Matcher;
use crate::sim::{Command, GroupSpec, Limit, Note, Sim, Time};
use std::collections::VecDeque;

/// A run before time zero.
pub struct SetUp {
    sim: Sim,
    commands: VecDeque<Command>,
}

impl SetUp {
    pub fn new(scenario: &Scenario, matcher: Matcher) -> Result<Self, ScenarioError> {
        scenario.check_times()?;
        // One more than the limit is enough to be refused.
        let brokers = scenario.brokers.min(Limit::Brokers.most() as u32 + 1);
        let mut commands = VecDeque::from([Command::SetCluster { config: scenario.config.clone() }]);
        commands.extend((0..brokers).map(|_| Command::AddBroker));
        commands.extend(scenario.topics.iter().cloned().map(Command::CreateTopic));
        commands.extend(scenario.producers.iter().cloned().map(Command::AddProducer));
        for group in &scenario.groups {
            commands.push_back(Command::AddGroup(GroupSpec { consumers: Vec::new(), ..group.clone() }));
            let add = |consumer| Command::AddConsumer { group: group.name.clone(), consumer };
            commands.extend(group.consumers.iter().cloned().map(add));
        }
        Ok(Self { sim: Sim::new(scenario.seed, matcher), commands })
    }

    /// Works for about `budget` events, and says whether it has reached time zero.
    pub fn advance(&mut self, budget: u64) -> Result<bool, ScenarioError> {
        let limit = self.sim.effort().saturating_add(budget);
        while self.sim.effort() < limit {
            let Some(command) = self.commands.pop_front() else {
                self.sim.run(Time::ZERO, limit);
                return Ok(self.sim.has_reached(Time::ZERO));
            };
            self.sim.apply(&command).map_err(|refusal| ScenarioError::BadSetUp { refusal })?;
        }
        Ok(false)
    }

    /// Does whatever is left in one go.
    pub fn finish(mut self) -> Result<Run, ScenarioError> {
        self.advance(u64::MAX)?;
        Ok(Run { sim: self.sim, applied: 0 })
    }
}

#[derive(Clone, Debug)]
pub struct Run {
    pub sim: Sim,
    /// How many of the commands have been applied.
    pub(super) applied: usize,
}

impl Run {
    /// At time zero, before any timed command.
    pub fn new(scenario: &Scenario, matcher: Matcher) -> Result<Self, ScenarioError> {
        SetUp::new(scenario, matcher)?.finish()
    }

    /// A scenario run up to a moment.
    pub fn until(scenario: &Scenario, matcher: Matcher, until: Time) -> Result<Self, ScenarioError> {
        let mut run = Self::new(scenario, matcher)?;
        run.advance(&scenario.commands, until, u64::MAX)?;
        Ok(run)
    }

    /// Runs toward `until` for about `budget` events, and says whether it got there. After an error it can go on.
    ///
    /// A command that only comes at a bad moment is no error. It goes into the event log, as Kafka's exception would.
    pub fn advance(&mut self, commands: &[Timed], until: Time, budget: u64) -> Result<bool, ScenarioError> {
        let limit = self.sim.effort().saturating_add(budget);
        while let Some(Timed(at, command)) = commands.get(self.applied).filter(|timed| timed.0 <= until) {
            self.sim.run(*at, limit);
            if !self.sim.has_reached(*at) || self.sim.effort() >= limit || !self.sim.prepare(command, limit) {
                return Ok(false);
            }
            self.applied += 1;
            match self.sim.apply(command) {
                Ok(()) => {}
                Err(refusal) if refusal.is_of_the_moment() => {
                    self.sim.pass_over(Note::Refused { number: self.applied, refusal })
                }
                Err(refusal) => return Err(ScenarioError::BadCommand { number: self.applied, refusal }),
            }
        }
        self.sim.run(until, limit);
        Ok(self.sim.has_reached(until))
    }
}
