//! A scenario being played: acting on it, travelling along it, and undoing.

use super::timeline::Timeline;
use super::{MAX_BYTES, MAX_COMMANDS, Run, Scenario, ScenarioError, Timed, check_size, to_json};
use crate::kafka::pattern::Matcher;
use crate::sim::{Command, Sim, Time};
use std::rc::Rc;

const UNDO_DEPTH: usize = 200;
/// Runs that were replaced and futures that were dropped are forgotten beyond this, the oldest first.
const UNDO_BYTES: usize = MAX_BYTES;
/// Events between two chances to take a snapshot.
const SLICE: u64 = 10_000;

/// What undo or redo returns to, as its difference from the version beside it.
#[derive(Clone)]
struct Version {
    set_up: Rc<Scenario>,
    story: Rc<[Timed]>,
    /// How many commands the two have in common, and the ones that follow here.
    shared: usize,
    commands: Vec<Timed>,
    at: Time,
    end: Time,
    /// The saved size of all of it, and of what it alone holds.
    saved_bytes: usize,
    own_bytes: usize,
}

#[derive(Clone)]
pub struct Session {
    set_up: Rc<Scenario>,
    commands: Vec<Timed>,
    /// The commands that are told to the user, and so come whatever is done before them.
    story: Rc<[Timed]>,
    run: Run,
    timeline: Timeline,
    matcher: Matcher,
    /// Where the clock is headed. A long way takes several calls of [`Session::advance`].
    target: Time,
    /// The furthest moment seen.
    end: Time,
    saved_bytes: usize,
    undo: Vec<Version>,
    redo: Vec<Version>,
}

impl Session {
    /// Starts at time zero, headed for the moment at which the scenario opens.
    pub fn new(scenario: Scenario, matcher: Matcher) -> Result<Self, ScenarioError> {
        let run = Run::new(&scenario, matcher)?;
        Ok(Self::starting(scenario, run, matcher))
    }

    /// `run` is the scenario's finished set-up.
    pub fn starting(scenario: Scenario, run: Run, matcher: Matcher) -> Self {
        Self {
            timeline: Timeline::new(run.clone()),
            run,
            matcher,
            target: scenario.at_ms,
            end: scenario.at_ms,
            saved_bytes: scenario.saved_bytes(),
            set_up: Rc::new(scenario.without_commands()),
            story: scenario.commands.iter().filter(|timed| timed.0 > scenario.at_ms).cloned().collect(),
            commands: scenario.commands,
            undo: Vec::new(),
            redo: Vec::new(),
        }
    }

    /// For a run that will not be rewound, and needs no snapshots.
    pub fn unseen(mut self) -> Self {
        self.timeline.stop_recording();
        self
    }

    pub fn sim(&self) -> &Sim {
        &self.run.sim
    }

    pub fn commands(&self) -> &[Timed] {
        &self.commands
    }

    /// At first, the commands that were still to come when the scenario opened.
    pub fn story(&self) -> Rc<[Timed]> {
        self.story.clone()
    }

    pub fn set_story(&mut self, story: Rc<[Timed]>) {
        self.story = story;
    }

    /// The run as it would be saved, opening at the present moment.
    pub fn scenario(&self) -> Scenario {
        let imported_keys = self.has_own_keys();
        Scenario { commands: self.commands.clone(), at_ms: self.target, imported_keys, ..(*self.set_up).clone() }
    }

    /// Whether the user has brought in a list of keys, from a file or by hand.
    pub fn has_own_keys(&self) -> bool {
        let is_own = |timed: &Timed| timed.1.lists_real_keys() && !self.story.contains(timed);
        self.set_up.imported_keys || self.commands.iter().any(is_own)
    }

    pub fn target(&self) -> Time {
        self.target
    }

    /// The end of the timeline.
    pub fn end(&self) -> Time {
        self.end.max(self.commands().last().map_or(Time::ZERO, |timed| timed.0))
    }

    /// The run without its commands, which tells one opened scenario from another.
    pub fn set_up(&self) -> Rc<Scenario> {
        self.set_up.clone()
    }

    /// How many of the commands have been applied.
    pub fn applied(&self) -> usize {
        self.run.applied
    }

    pub fn has_future(&self) -> bool {
        self.run.applied < self.commands().len()
    }

    pub fn has_arrived(&self) -> bool {
        self.sim().has_reached(self.target)
            && self.commands().get(self.run.applied).is_none_or(|next| next.0 > self.target)
    }

    /// Heads for a moment, from the nearest snapshot if that is shorter.
    pub fn seek(&mut self, to: Time) {
        self.target = to.clamp(Time::ZERO, Time::LIMIT);
        let run = self.timeline.before(self.target);
        if self.target < self.sim().now() || run.sim.now() > self.sim().now() {
            self.run = run.clone();
        }
    }

    /// Gives up on the way there.
    pub fn halt(&mut self) {
        self.target = self.sim().now();
    }

    /// Works toward the target for about `budget` events. After an error it can go on.
    pub fn advance(&mut self, budget: u64) -> Result<(), ScenarioError> {
        let limit = self.sim().effort().saturating_add(budget);
        while self.sim().effort() < limit && !self.has_arrived() {
            let outcome = self.run.advance(&self.commands, self.target, SLICE.min(limit - self.sim().effort()));
            self.end = self.end.max(self.sim().now());
            if outcome.is_err() {
                // Left in, the refused command would keep the saved run from opening.
                self.run.applied -= 1;
                self.commands.remove(self.run.applied);
            }
            self.timeline.offer(&self.run);
            outcome?;
        }
        Ok(())
    }

    /// Tries the commands that are still to come, on a copy, as far as `budget` events reach.
    pub fn look_ahead(&self, budget: u64) -> Result<(), ScenarioError> {
        let last = self.commands().last().map_or(Time::ZERO, |timed| timed.0);
        self.run.clone().advance(&self.commands, last, budget).map(drop)
    }

    /// Runs to a moment in one go.
    pub fn run_to(&mut self, to: Time) -> Result<(), ScenarioError> {
        self.seek(to);
        self.advance(u64::MAX)
    }

    /// Applies commands now, as one step of undo: all of them or, if one is refused, none. Of what was to come, only
    /// the story goes on. Says whether anything was dropped, which undo brings back.
    pub fn act(&mut self, commands: &[Command]) -> Result<bool, ScenarioError> {
        if self.has_future() && !self.has_arrived() {
            return Err(ScenarioError::Replaying);
        }
        let now = self.sim().now();
        let timed: Vec<Timed> = commands.iter().map(|command| Timed(now, Rc::new(command.clone()))).collect();
        let mut story = self.story[self.story.partition_point(|timed| timed.0 <= now)..].to_vec();
        if self.run.applied + commands.len() + story.len() > MAX_COMMANDS {
            return Err(ScenarioError::TooManyCommands { limit: MAX_COMMANDS });
        }
        // A list's brackets stand for the commas around it.
        let size = |commands: &[Timed]| to_json(commands).len() - 1;
        let dropped_bytes = size(&self.commands[self.run.applied..]);
        let saved_bytes = (self.saved_bytes + size(&timed) + size(&story)).saturating_sub(dropped_bytes);
        check_size(saved_bytes)?;
        let before = (commands.len() > 1).then(|| self.run.sim.clone());
        if let Err(refusal) = commands.iter().try_for_each(|command| self.run.sim.apply(command)) {
            if let Some(before) = before {
                self.run.sim = before;
            }
            return Err(ScenarioError::Refused { refusal });
        }
        if !story.is_empty() && !commands.iter().all(Command::only_sends) {
            // Left in, a command about something that is gone would keep the saved run from opening.
            let mut later = self.run.sim.clone();
            story.retain(|timed| later.apply(&timed.1).err().is_none_or(|refusal| refusal.is_of_the_moment()));
        }
        let drops = self.commands.len() - self.run.applied > story.len();
        self.halt();
        self.remember(self.run.applied, dropped_bytes);
        self.commands.extend(timed);
        self.run.applied = self.commands.len();
        self.commands.extend_from_slice(&story);
        if drops {
            self.story = self.story.iter().take_while(|timed| timed.0 <= now).cloned().chain(story).collect();
        }
        self.timeline.fork(now);
        (self.end, self.saved_bytes) = (now, saved_bytes);
        Ok(drops)
    }

    /// Replaces this run with another, as one step of undo.
    pub fn replace(&mut self, other: Self) {
        self.remember(0, self.saved_bytes);
        *self = Self { undo: std::mem::take(&mut self.undo), ..other };
    }

    pub fn forget_history(&mut self) {
        self.undo.clear();
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    pub fn undo(&mut self) {
        if let Some(version) = self.undo.pop() {
            let left = self.restore(version);
            self.redo.push(left);
        }
    }

    pub fn redo(&mut self) {
        if let Some(version) = self.redo.pop() {
            let left = self.restore(version);
            self.undo.push(left);
        }
    }

    /// The present version, which takes the commands after the first `shared` with it.
    fn split_off(&mut self, shared: usize, own_bytes: usize) -> Version {
        let (set_up, story, commands) = (self.set_up.clone(), self.story(), self.commands.split_off(shared));
        let (at, end, saved_bytes) = (self.target, self.end, self.saved_bytes);
        Version { set_up, story, shared, commands, at, end, saved_bytes, own_bytes }
    }

    fn remember(&mut self, shared: usize, own_bytes: usize) {
        let version = self.split_off(shared, own_bytes);
        self.undo.push(version);
        let bytes = |versions: &[Version]| versions.iter().map(|version| version.own_bytes).sum::<usize>();
        while self.undo.len() > UNDO_DEPTH || bytes(&self.undo[..self.undo.len() - 1]) > UNDO_BYTES {
            self.undo.remove(0);
        }
        self.redo.clear();
    }

    /// Returns the version that it leaves. Snapshots from before the two runs part are kept.
    fn restore(&mut self, version: Version) -> Version {
        let Version { set_up, story, shared, commands, at, end, saved_bytes, own_bytes } = version;
        let left = self.split_off(shared, own_bytes);
        if set_up == left.set_up {
            let alike = commands.iter().zip(&left.commands).take_while(|(a, b)| a == b).count();
            let parting = [&commands, &left.commands].into_iter().filter_map(|list| Some(list.get(alike)?.0)).min();
            self.timeline.fork(parting.unwrap_or(Time::NEVER));
        } else if let Ok(run) = Run::new(&set_up, self.matcher) {
            self.timeline = Timeline::new(run);
        }
        self.commands.extend(commands);
        (self.run, self.target, self.end) = (self.timeline.before(at).clone(), at, end);
        (self.set_up, self.story, self.saved_bytes) = (set_up, story, saved_bytes);
        left
    }
}
