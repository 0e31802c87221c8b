//! The line under every view of the stage: how each broker is, and everything that Kafka is waiting for.

use super::marks::{Remark, Tone};
use super::times;
use crate::sim::broker::Broker;
use crate::sim::{Fault, Owner, Sim, Time, Timer, Wait};
use crate::words::{self, Text, tr};

#[derive(Clone, Debug, PartialEq)]
pub struct Countdown {
    pub until: Time,
    pub left: String,
    /// What will happen then, and to whom.
    pub what: Text,
    pub setting: &'static str,
    pub explanation: Text,
}

impl Countdown {
    pub fn of(wait: &Wait, sim: &Sim) -> Self {
        let owner = match wait.owner {
            Owner::Producer(id) => sim.producers[id].name.clone(),
            Owner::Broker(id) => tr!("broker", broker = id.0).plain(),
            Owner::Topic(id) => sim.world.cluster.topics[id].name.clone(),
            Owner::Group(id) => sim.groups[id].name.clone(),
            Owner::Consumer(group, id) => sim.groups[group].consumers[id].name.clone(),
        };
        Self {
            until: wait.until,
            left: times::countdown(wait.until - sim.now()),
            what: tr!("timer", owner, what = words::named("timer", wait.timer.name())),
            setting: if wait.timer == Timer::Restart { "" } else { wait.timer.setting() },
            explanation: words::named("wait", wait.timer.name()),
        }
    }
}

/// The soonest first. Auto-commit is always about to happen, so it is told only with its consumer.
pub fn waits(sim: &Sim) -> Vec<Wait> {
    let mut waits = sim.waits();
    waits.retain(|wait| wait.timer != Timer::AutoCommit);
    waits.sort_by_cached_key(|wait| wait.until.0);
    waits
}

pub fn broker_health(broker: &Broker) -> Remark {
    match broker.fault {
        fault if fault.is_running() && !broker.is_up() => Tone::Warn.says(tr!("fault-starting")),
        Fault::None => Tone::Good.says(tr!("fault-none")),
        Fault::Hang => Tone::Bad.says(tr!("fault-hang")),
        Fault::Slow(ms) => Tone::Warn.says(tr!("fault-slow", ms)),
        Fault::Crash => Tone::Bad.says(tr!("fault-crash")),
        Fault::Shutdown => Tone::Bad.says(tr!("fault-shutdown")),
    }
}
