//! Ties virtual time to the wall clock. It asks for frames only while something moves, and sleeps when nothing can.

use super::lab::{self, Lab, View};
use super::words::word;
use super::{host, region, stage};
use crate::explain::stepping;
use crate::scenario::{ScenarioError, Session};
use crate::sim::Time;
use std::cell::Cell;
use wasm_bindgen::prelude::*;

pub const SPEEDS: &[f64] = &[0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0];
/// Wall time that one frame may spend on playing, and on getting to another moment.
const PLAY_MS: f64 = 10.0;
pub const SEEK_MS: f64 = 45.0;
/// Events between two looks at the wall clock.
pub const SLICE: u64 = 2000;
const PUBLISH_MS: f64 = 100.0;
/// A longer gap, as after a hidden tab, is not made up.
const LONGEST_FRAME_MS: f64 = 150.0;

#[derive(Default)]
pub struct Pace {
    frame_at: Option<f64>,
    published_at: f64,
    /// Until when the page says that it cannot keep up.
    slowed_until: f64,
    /// Nothing would happen, so the clock waits for the user.
    pub resting: bool,
}

impl Pace {
    pub fn is_slowed(&self) -> bool {
        self.slowed_until > host::now()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Next {
    Frame,
    Timer,
    Sleep,
}

thread_local! {
    static FRAME_ASKED: Cell<bool> = const { Cell::new(false) };
    static ON_FRAME: JsValue = Closure::<dyn Fn(f64)>::new(frame).into_js_value();
    static ON_TIMER: JsValue = Closure::<dyn Fn()>::new(wake).into_js_value();
    static TIMER: Cell<i32> = const { Cell::new(0) };
}

pub fn wake() {
    if !FRAME_ASKED.replace(true) {
        host::window().clear_timeout_with_handle(TIMER.get());
        let _ = ON_FRAME.with(|callback| host::window().request_animation_frame(callback.unchecked_ref()));
    }
}

/// Works toward the session's target for a while.
pub fn work(session: &mut Session, wall_ms: f64) -> Result<(), ScenarioError> {
    let deadline = host::now() + wall_ms;
    while !session.has_arrived() && host::now() < deadline {
        session.advance(SLICE)?;
    }
    Ok(())
}

fn frame(at: f64) {
    FRAME_ASKED.set(false);
    let (next, publish) = lab::with(|lab| {
        let (was_playing, was_seeking, was_resting) = (lab.playing, !lab.session.has_arrived(), lab.pace.resting);
        let elapsed =
            lab.pace.frame_at.replace(at).map_or(0.0, |previous| (at - previous).clamp(0.0, LONGEST_FRAME_MS));
        if was_seeking {
            lab.catch_up(SEEK_MS)
        } else {
            lab.play(elapsed)
        }
        let next = lab.next(stage::draw(lab) > 0);
        let settled = next == Next::Sleep && (!was_resting || lab.playing) || was_playing != lab.playing || was_seeking;
        if next == Next::Sleep {
            lab.pace.frame_at = None;
        }
        let due = settled || next != Next::Sleep && at - lab.pace.published_at >= PUBLISH_MS;
        if due {
            lab.pace.published_at = at;
            lab.tidy();
        }
        (next, due.then_some(!settled))
    });
    if let Some(tick) = publish {
        region::publish(tick);
    }
    match next {
        Next::Frame => wake(),
        Next::Timer => ON_TIMER.with(|callback| {
            let timer =
                host::window().set_timeout_with_callback_and_timeout_and_arguments_0(callback.unchecked_ref(), 100);
            TIMER.set(timer.unwrap_or(0));
        }),
        Next::Sleep => {}
    }
}

impl Lab {
    pub(super) fn catch_up(&mut self, wall_ms: f64) {
        if let Err(error) = work(&mut self.session, wall_ms) {
            self.complain(word(&error));
        }
    }

    fn runs(&self) -> bool {
        self.playing && self.view == View::Playground && self.opening.is_none()
    }

    fn play(&mut self, elapsed_ms: f64) {
        if !self.runs() {
            return;
        }
        let stop = self.stop_at.unwrap_or(Time::LIMIT);
        self.session.seek((self.sim().now() + Time::from_ms(elapsed_ms * self.speed)).min(stop));
        self.catch_up(PLAY_MS);
        if !self.session.has_arrived() {
            self.session.halt();
            self.pace.slowed_until = host::now() + 1000.0;
        }
        if self.sim().now() >= stop {
            (self.playing, self.stop_at) = (stop < Time::LIMIT && stepping::is_quiet(self.sim()), None);
        }
    }

    fn next(&mut self, flying: bool) -> Next {
        let sim = self.sim();
        let flowing =
            || flying || sim.live_producers().any(|p| p.blocked.is_none() && (p.steady.is_some() || p.memory_used > 0));
        let next = if !self.session.has_arrived() || self.runs() && flowing() {
            Next::Frame
        } else if self.runs() && (sim.now() < self.session.end() || self.stop_at.is_some() || !stepping::is_quiet(sim))
        {
            Next::Timer
        } else {
            Next::Sleep
        };
        self.pace.resting = next == Next::Sleep;
        next
    }

    pub fn step(&mut self, forward: bool) {
        self.playing = false;
        if !forward {
            self.travel(stepping::step_back);
        } else if let Err(error) = stepping::step(&mut self.session) {
            self.complain(word(&error));
        }
    }

    /// Skips to the end of the next wait.
    pub fn skip(&mut self) {
        if let Some(wait) = stepping::next_wait(self.sim()) {
            self.skip_to(wait.until);
        }
    }

    /// A little past the timer, so that the messages that it sets off have arrived.
    pub fn skip_to(&mut self, until: Time) {
        self.session.seek((until + Time::ms(5)).min(self.stop_at.unwrap_or(Time::LIMIT)));
    }
}
