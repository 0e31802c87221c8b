//! A cluster on a virtual clock. Start with [`Sim`] and [`Command`].
//!
//! This is a discrete-event simulation with integer time and seeded random streams, so the same commands at the same
//! times give the same run on every platform.

mod agenda;
mod apply;
pub mod cluster;
mod command;
pub mod group;
mod ids;
mod journal;
mod limits;
mod meter;
pub mod picture;
pub mod producer;
mod record;
mod refusal;
mod settings;
mod time;
mod traffic;
pub mod waits;

pub use command::{
    Action, Command, ConsumerSpec, Fault, GroupSpec, Offset, ProducerSpec, Send, Subscription, TopicSpec,
};
pub use ids::{BrokerId, ConsumerId, GroupId, KeyId, PartitionId, ProducerId, TopicId};
pub use journal::{Entry, Journal, Note};
pub use limits::Limit;
pub use meter::{Counts, Meter, Second};
pub use record::{Key, Record, Route, RoutedBy, Texts};
pub use refusal::Refusal;
pub use settings::*;
pub use time::{EPOCH_MS, Time};
pub use traffic::{Flow, KeySource, Population, Traffic, Weights};

use crate::kafka::pattern::Matcher;
use agenda::{Agenda, Event};
use cluster::Cluster;
use group::{ConsumerError, Group};
use producer::{Producer, SendError};
use std::rc::Rc;

/// The set-up is given this long before time zero, so that a run starts with stable groups.
const WARM_UP: Time = Time::seconds(30);

#[derive(Clone, Debug)]
pub struct Sim {
    pub world: World,
    pub producers: Vec<Producer>,
    pub groups: Vec<Group>,
}

/// What producers and groups act on.
#[derive(Clone, Debug)]
pub struct World {
    pub now: Time,
    pub cluster: Cluster,
    pub texts: Rc<Texts>,
    pub journal: Journal,
    pub meter: Meter,
    seed: u32,
    agenda: Agenda,
    matcher: Matcher,
}

impl World {
    fn note(&mut self, note: Note) {
        self.journal.write(self.now, note);
    }
}

fn unknown(name: &str) -> Refusal {
    Refusal::Unknown { text: name.chars().take(60).collect() }
}

impl Sim {
    /// An empty cluster before time zero: apply the set-up, then run to [`Time::ZERO`].
    pub fn new(seed: u32, matcher: Matcher) -> Self {
        let mut world = World {
            now: Time::ZERO - WARM_UP,
            cluster: Cluster::default(),
            texts: Rc::default(),
            journal: Journal::default(),
            meter: Meter::default(),
            seed,
            agenda: Agenda::default(),
            matcher,
        };
        world.plan_chores();
        Self { world, producers: Vec::new(), groups: Vec::new() }
    }

    pub fn now(&self) -> Time {
        self.world.now
    }

    pub fn live_producers(&self) -> impl Iterator<Item = &Producer> {
        self.producers.iter().filter(|producer| !producer.removed)
    }

    pub fn live_groups(&self) -> impl Iterator<Item = &Group> {
        self.groups.iter().filter(|group| !group.removed)
    }

    pub fn producer_named(&self, name: &str) -> Result<ProducerId, Refusal> {
        self.live_producers().find(|producer| producer.name == name).map(|p| p.id).ok_or_else(|| unknown(name))
    }

    pub fn group_named(&self, name: &str) -> Result<GroupId, Refusal> {
        self.live_groups().find(|group| group.name == name).map(|group| group.id).ok_or_else(|| unknown(name))
    }

    /// Consumer names are unique across groups.
    pub fn consumer_named(&self, name: &str) -> Result<(GroupId, ConsumerId), Refusal> {
        let find = |group: &Group| Some((group.id, group.live_consumers().find(|(_, c)| c.name == name)?.0));
        self.live_groups().find_map(find).ok_or_else(|| unknown(name))
    }

    /// Handles everything up to and including `until`.
    pub fn run_until(&mut self, until: Time) {
        self.run(until, &mut { u64::MAX });
    }

    /// Like [`Sim::run_until`], but stops early, between two moments, once it has used up `budget` events.
    pub fn run(&mut self, until: Time, budget: &mut u64) {
        loop {
            let (mut at, mut producer) = (self.world.agenda.next_at(), None);
            for (index, candidate) in self.producers.iter().enumerate().rev() {
                if candidate.next_at() <= at {
                    (at, producer) = (candidate.next_at(), Some(index));
                }
            }
            if at > self.world.now {
                if *budget == 0 || self.world.now >= until {
                    return;
                }
                self.world.now = at.min(until).min(self.world.meter.closes_at());
                if self.world.now == self.world.meter.closes_at() {
                    self.close_second();
                    *budget = budget.saturating_sub(10);
                }
                if at > self.world.now {
                    continue;
                }
            }
            *budget = budget.saturating_sub(1);
            match producer {
                Some(index) => self.producers[index].handle_timer(&mut self.world),
                None => self.handle_event(),
            }
        }
    }

    /// Rises whenever something happens that is worth a step of the clock.
    pub fn beats(&self) -> u64 {
        self.world.journal.beats
    }

    /// Roughly the bytes that a copy takes: the parts that grow with traffic.
    pub fn bulk(&self) -> usize {
        let buffered: u64 = self.producers.iter().map(|p| p.sent - p.acked - p.failed).sum();
        let stored: usize = self.world.cluster.partitions.iter().map(|p| p.log.records(p.log.detailed()).len()).sum();
        (buffered as usize + stored) * size_of::<Record>() + self.groups.iter().map(Group::bulk).sum::<usize>()
    }

    fn close_second(&mut self) {
        let buffer_free = self.live_producers().map(Producer::buffer_free).sum();
        let unread = self.live_groups().map(|group| group.total_unread(&self.world)).sum();
        self.world.meter.close_second(buffer_free, unread);
    }

    #[inline]
    fn handle_event(&mut self) {
        let world = &mut self.world;
        let Some(event) = world.agenda.pop(world.now) else { return };
        let mut recheck = |broker, world: &mut World| {
            self.producers.iter_mut().for_each(|producer| producer.handle_serve(broker, world));
        };
        match event {
            Event::Recheck(broker) => recheck(broker, world),
            Event::Replicated(partition, follower) => {
                if let Some(leader) = world.handle_replicated(partition, follower) {
                    recheck(leader, world);
                }
            }
            Event::Serve(producer, broker) => self.producers[producer].handle_serve(broker, world),
            Event::Respond(producer, broker) => self.producers[producer].handle_response(broker, world),
            Event::Truncated(partition) => self.groups.iter_mut().for_each(|g| g.handle_truncated(partition, world)),
            Event::Fence(broker) => world.handle_fence(broker),
            Event::Chore(chore) => world.handle_chore(chore),
            Event::Coordinator(group) => self.groups[group].handle_check(world),
            Event::Locks(group, partition) => self.groups[group].handle_locks(partition, world),
            Event::Consumer(group, consumer, timer) => self.groups[group].handle_timer(consumer, timer, world),
        }
    }
}
