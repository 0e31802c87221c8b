//! Moving the clock to the next thing worth seeing.

use super::event_log;
use super::picture::{HANDOVER, HOP};
use crate::scenario::{ScenarioError, Session};
use crate::sim::{Sim, Time, Timer, Wait};

/// A step gives up after this long without anything happening.
const STEP_REACH: Time = Time::seconds(600);
/// It also gives up after this many events, so that a vast and quiet run does not hold the page.
const STEP_EFFORT: u64 = 200_000;

/// Moments around now at which the picture changes: take-offs, landings and entries of the event log.
fn moments(sim: &Sim) -> Vec<Time> {
    let (now, cluster) = (sim.now(), &sim.world.cluster);
    let mut moments: Vec<Time> = sim.world.journal.entries().map(|entry| event_log::shown_at(entry)).collect();
    let handovers = sim.live_groups().filter_map(|group| group.progress.history.back());
    moments.extend(handovers.map(|handover| handover.at + HANDOVER));
    for id in cluster.live_partitions() {
        let log = &cluster.partitions[id].log;
        for delay in [Time::ZERO, HOP] {
            let (before, after) = (log.search(|r| r.appended + delay < now), log.search(|r| r.appended + delay <= now));
            moments.extend([before - 1, after].into_iter().filter_map(|o| log.get(o)).map(|r| r.appended + delay));
        }
        for cursor in sim.groups.iter().filter_map(|group| group.progress.cursor(id)) {
            moments.extend(cursor.deliveries.iter().map(|delivery| delivery.at + HOP + HOP));
        }
    }
    moments
}

fn next_moment(sim: &Sim) -> Option<Time> {
    moments(sim).into_iter().filter(|&moment| moment > sim.now()).min()
}

/// Where "next timer" goes. Auto-commit comes round all the time, so it counts only when nothing else is running.
pub fn next_wait(sim: &Sim) -> Option<Wait> {
    sim.waits().into_iter().min_by_key(|wait| (wait.timer == Timer::AutoCommit, wait.until))
}

/// Whether nothing more would happen however long the clock ran.
pub fn is_quiet(sim: &Sim) -> bool {
    !sim.is_busy() && next_moment(sim).is_none() && sim.waits().is_empty()
}

/// Moves to the next moment at which something happens or lands.
pub fn step(session: &mut Session) -> Result<(), ScenarioError> {
    let seen = |session: &Session| (session.sim().world.journal.activity, session.applied());
    let (before, next, limit) = (seen(session), next_moment(session.sim()), session.sim().effort() + STEP_EFFORT);
    if session.has_future() || !is_quiet(session.sim()) {
        session.seek(next.unwrap_or(session.sim().now() + STEP_REACH));
    }
    while !session.has_arrived() && seen(session) == before && session.sim().effort() < limit {
        session.advance(1)?;
    }
    session.halt();
    session.advance(u64::MAX)
}

pub fn step_back(session: &mut Session) {
    let now = session.sim().now();
    let commands = session.commands().iter().map(|timed| timed.0);
    let previous = moments(session.sim()).into_iter().chain(commands).filter(|&moment| moment < now).max();
    session.seek(previous.unwrap_or(Time::ZERO));
}
