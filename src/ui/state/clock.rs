//! Ties virtual time to the wall clock. It asks for frames only while something moves, and sleeps when nothing can.

use super::course::Course;
use super::{ClockAction, State, Store, View};
use crate::explain::stepping;
use crate::kafka::Worded;
use crate::scenario::{ScenarioError, Session};
use crate::sim::Time;
use crate::sim::producer::Producer;
use crate::ui::browser::host;
use gloo::render::{AnimationFrame, request_animation_frame};
use gloo::timers::callback::Timeout;

pub const SPEEDS: &[f64] = &[0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0];
/// Wall time that one frame may spend on playing, and on getting to another moment.
const PLAY_MS: f64 = 10.0;
pub const SEEK_MS: f64 = 30.0;
/// Events between two looks at the wall clock.
pub const SLICE: u64 = 2000;
/// A longer gap, as after a hidden tab, is not made up.
const LONGEST_FRAME_MS: f64 = 150.0;
/// How often what stands on the stage follows the clock: soon enough for a landing record to be seen at once, and
/// less often once there are too many to follow.
const FOLLOW_MS: f64 = 50.0;
const FOLLOW_HEAVY_MS: f64 = 330.0;
const HEAVY_RATE: u32 = 60;
/// It rests this many times as long as following took, so that a crowded stage leaves time for frames.
const REST: f64 = 15.0;
const WAITING_TICK_MS: u32 = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    pub playing: bool,
    pub speed: f64,
    /// Where a lesson's run pauses.
    pub(super) stop_at: Option<Time>,
    /// A lesson has stopped it, and lets whatever was in the air land.
    pub has_landed: bool,
    /// Nothing would happen, so it waits for the user.
    pub is_resting: bool,
    /// The run is too heavy for this speed.
    pub is_slowed: bool,
}

impl Default for Clock {
    fn default() -> Self {
        Self { playing: true, speed: 1.0, stop_at: None, has_landed: false, is_resting: true, is_slowed: false }
    }
}

#[derive(Default)]
pub(super) struct Pacer {
    frame: Option<AnimationFrame>,
    timer: Option<Timeout>,
    last_frame_at: Option<f64>,
    followed_at: f64,
    following_took: f64,
    slowed_until: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Next {
    Frame,
    Timer,
    Sleep,
}

/// Works toward the session's target for a while.
pub fn work(session: &mut Session, wall_ms: f64) -> Result<(), ScenarioError> {
    let deadline = host::now() + wall_ms;
    while !session.has_arrived() && host::now() < deadline {
        session.advance(SLICE)?;
    }
    Ok(())
}

impl Pacer {
    /// Moves the run on by the time since the last frame.
    fn advance(&mut self, state: &mut State, at: f64) {
        let elapsed =
            self.last_frame_at.replace(at).map_or(0.0, |previous| (at - previous).clamp(0.0, LONGEST_FRAME_MS));
        if !state.session.has_arrived() {
            state.catch_up(SEEK_MS);
        } else if !state.play(elapsed) {
            self.slowed_until = at + 1000.0;
        }
        state.clock.is_slowed = state.runs() && at < self.slowed_until;
    }

    fn has_rested(&self, state: &State, at: f64) -> bool {
        let is_heavy = state.sim().live_producers().map(Producer::rate).sum::<u32>() > HEAVY_RATE;
        at - self.followed_at >= (REST * self.following_took).max(if is_heavy { FOLLOW_HEAVY_MS } else { FOLLOW_MS })
    }
}

impl Store {
    pub(super) fn wake(&self) {
        let (mut pacer, store) = (self.0.pacer.borrow_mut(), self.clone());
        pacer.timer = None;
        pacer.frame.get_or_insert_with(|| request_animation_frame(move |at| store.frame(at)));
    }

    fn frame(&self, at: f64) {
        let (pacer, state) = (&self.0.pacer, &self.0.state);
        let (before, was_seeking) = self.read(|state| (state.clock, !state.session.has_arrived()));
        pacer.borrow_mut().frame = None;
        pacer.borrow_mut().advance(&mut state.borrow_mut(), at);
        let is_moving = self.notify(&self.0.painters);
        let next = state.borrow().next(is_moving);
        state.borrow_mut().clock.is_resting = next == Next::Sleep;
        match next {
            Next::Frame => self.wake(),
            Next::Timer => {
                let store = self.clone();
                pacer.borrow_mut().timer = Some(Timeout::new(WAITING_TICK_MS, move || store.wake()));
            }
            Next::Sleep => pacer.borrow_mut().last_frame_at = None,
        }
        let is_due = next != Next::Sleep && pacer.borrow().has_rested(&state.borrow(), at);
        if is_due || was_seeking || state.borrow().clock != before {
            self.follow(at);
        }
    }

    /// Brings the components up to date with the clock, and times that.
    fn follow(&self, at: f64) {
        let (began, store) = (host::now(), self.clone());
        self.publish();
        // Yew renders in a task that is already queued.
        wasm_bindgen_futures::spawn_local(async move {
            let mut pacer = store.0.pacer.borrow_mut();
            (pacer.followed_at, pacer.following_took) = (at, (pacer.following_took + host::now() - began) / 2.0);
        });
    }
}

impl State {
    pub(super) fn wind(&mut self, action: ClockAction) {
        let speed = self.clock.speed;
        self.clock.has_landed &= matches!(action, ClockAction::Speed(_) | ClockAction::Faster | ClockAction::Slower);
        match action {
            ClockAction::Toggle => self.clock.playing = !self.clock.playing,
            ClockAction::Speed(speed) => self.clock.speed = speed,
            ClockAction::Faster => self.clock.speed = *SPEEDS.iter().find(|&&other| other > speed).unwrap_or(&speed),
            ClockAction::Slower => self.clock.speed = *SPEEDS.iter().rfind(|&&other| other < speed).unwrap_or(&speed),
            ClockAction::StepForward => {
                self.clock.playing = false;
                stepping::step(&mut self.session).unwrap_or_else(|error| self.complain(error.text()));
            }
            ClockAction::StepBack => {
                self.clock.playing = false;
                self.travel(stepping::step_back);
            }
            ClockAction::Seek(moment) => {
                self.clock.playing = false;
                self.travel(|session| session.seek(moment));
            }
            ClockAction::Skip(until) => {
                // A little past the timer, so that the messages that it sets off have arrived.
                if let Some(until) = until.or_else(|| Some(stepping::next_wait(self.sim())?.until)) {
                    self.session.seek((until + Time::ms(5)).min(self.clock.stop_at.unwrap_or(Time::LIMIT)));
                }
            }
        }
    }

    /// Moves along the run or its history.
    pub(super) fn travel(&mut self, travel: impl FnOnce(&mut Session)) {
        travel(&mut self.session);
        let end = self.course.as_ref().and_then(Course::end);
        self.clock.stop_at = end.filter(|&end| end > self.session.target());
    }

    pub(super) fn catch_up(&mut self, wall_ms: f64) {
        work(&mut self.session, wall_ms).unwrap_or_else(|error| self.complain(error.text()));
    }

    fn runs(&self) -> bool {
        self.clock.playing && self.view == View::Playground && self.replaying.is_none() && !self.is_blank
    }

    /// Says whether it kept up.
    fn play(&mut self, elapsed_ms: f64) -> bool {
        if !self.runs() {
            return true;
        }
        let stop = self.clock.stop_at.unwrap_or(Time::LIMIT);
        self.session.seek((self.sim().now() + Time::from_ms(elapsed_ms * self.clock.speed)).min(stop));
        self.catch_up(PLAY_MS);
        let kept_up = self.session.has_arrived();
        self.session.halt();
        if self.sim().now() >= stop {
            (self.clock.playing, self.clock.stop_at) = (stop < Time::LIMIT && stepping::is_quiet(self.sim()), None);
            self.clock.has_landed = true;
        }
        kept_up
    }

    fn next(&self, is_moving: bool) -> Next {
        let sim = self.sim();
        let is_sending =
            |producer: &Producer| producer.blocked.is_none() && (producer.rate() > 0 || producer.memory_used > 0);
        let has_more = || sim.now() < self.session.end() || self.clock.stop_at.is_some() || !stepping::is_quiet(sim);
        if !self.session.has_arrived() || self.runs() && (is_moving || sim.live_producers().any(is_sending)) {
            Next::Frame
        } else if self.runs() && has_more() {
            Next::Timer
        } else {
            Next::Sleep
        }
    }
}
