//! A cluster on a virtual clock. Start with [`Sim`] and [`Command`].
//!
//! This is a discrete-event simulation with integer time and seeded random streams, so the same commands at the same
//! times give the same run on every platform. Its parts are Kafka's: [`producer`], [`broker`], [`consumer`] and
//! [`coordinator`]. They reach each other through the messages in [`protocol`].

mod agenda;
mod apply;
pub mod broker;
pub mod chronicle;
mod client_defaults;
mod command;
pub mod consumer;
pub mod coordinator;
pub mod group;
mod ids;
mod journal;
mod limits;
mod meter;
mod order;
mod patterns;
pub mod producer;
pub mod progress;
pub mod protocol;
mod record;
mod refusal;
mod settings;
mod time;
mod traffic;
mod wait;

pub use command::{
    Action, Command, ConsumerSpec, Election, Fault, GroupSpec, GroupType, Offset, ProducerSpec, Send, Subscription,
    TopicSpec,
};
pub use ids::{BrokerId, ByPartition, ConsumerId, GroupId, KeyId, PartitionId, ProducerId, TopicId};
pub use journal::{Entry, Journal, Note};
pub use limits::Limit;
pub use meter::{Counts, Meter, Second, Throughput};
pub use order::{OrderBreak, Seen};
pub use record::{Key, Record, Route, RoutedBy, Texts};
pub use refusal::Refusal;
pub use settings::*;
pub use time::{EPOCH_MS, Time};
pub use traffic::{Flow, KeySource, Population, Traffic, Weights};
pub use wait::{Owner, Timer, Wait};

use crate::kafka::pattern::Matcher;
use agenda::{Agenda, Alarm, Event, Message};
use broker::Cluster;
use group::Group;
use producer::{Buffered, Producer};
use std::rc::Rc;

/// The set-up is made 30 s before time zero, so that a run starts with stable groups. Real clients need about a tenth of
/// a second of that to connect, so their timers never fall on the whole seconds of steady traffic.
const WARM_UP: Time = Time::ms(29_900);
/// A run that has used up its budget still finishes the moment, unless that takes more than this.
const OVERDRAFT: u64 = 20_000;
const SECOND_EFFORT: u64 = 10;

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
    patterns: patterns::Patterns,
    buffered: Buffered,
    effort: u64,
    /// How many consumers have ever been added.
    consumers_added: u16,
}

impl World {
    fn note(&mut self, note: Note) {
        self.journal.write(self.now, note);
    }

    #[inline]
    fn send(&mut self, message: Message) {
        self.agenda.send(self.now, message);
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
            patterns: patterns::Patterns::new(matcher),
            buffered: Buffered::default(),
            effort: 0,
            consumers_added: 0,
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
        self.live_groups().find(|group| group.answers_to(name)).map(|group| group.id).ok_or_else(|| unknown(name))
    }

    /// Consumer names are unique across groups.
    pub fn consumer_named(&self, name: &str) -> Result<(GroupId, ConsumerId), Refusal> {
        let find = |group: &Group| Some((group.id, group.live_consumers().find(|(_, c)| c.name == name)?.0));
        self.live_groups().find_map(find).ok_or_else(|| unknown(name))
    }

    /// The work that the run has taken so far, in ordinary events. Costly ones count as several.
    pub fn effort(&self) -> u64 {
        self.world.effort
    }

    /// Handles everything up to and including `until`.
    pub fn run_until(&mut self, until: Time) {
        self.run(until, u64::MAX);
    }

    /// Like [`Sim::run_until`], but stops early once [`Sim::effort`] has reached `limit`.
    pub fn run(&mut self, until: Time, limit: u64) {
        loop {
            let (at, producer) = self.next_due();
            if at > self.world.now {
                if self.world.effort >= limit || self.world.now >= until {
                    return;
                }
                self.world.now = at.min(until).min(self.world.meter.closes_at());
                if self.world.now == self.world.meter.closes_at() {
                    self.close_second();
                }
                if at > self.world.now {
                    continue;
                }
            } else if self.world.effort.saturating_sub(OVERDRAFT) >= limit {
                return;
            }
            self.world.effort += 1;
            match producer {
                Some(id) => self.producers[id].handle_timer(&mut self.world),
                None => match self.world.agenda.pop(self.world.now) {
                    Some(Event::Message(message)) => self.deliver(message),
                    Some(Event::Alarm(alarm)) => self.ring(alarm),
                    None => {}
                },
            }
        }
    }

    /// Does the costly part of a command ahead of it, until the effort reaches `limit`. Says whether that is done.
    pub fn prepare(&mut self, command: &Command, limit: u64) -> bool {
        match command {
            Command::CreateTopic(topic) => {
                self.forget_unused_patterns();
                self.world.try_patterns(&topic.name, limit)
            }
            _ => true,
        }
    }

    /// Whether everything up to and including that moment has been handled.
    pub fn has_reached(&self, moment: Time) -> bool {
        self.now() >= moment && self.next_due().0 > self.now()
    }

    /// Producers keep their own timers, since those move with every record. They go first in a tie.
    #[inline]
    fn next_due(&self) -> (Time, Option<ProducerId>) {
        let mut next = (self.world.agenda.next_at(), None);
        for producer in self.producers.iter().rev() {
            if producer.next_at() <= next.0 {
                next = (producer.next_at(), Some(producer.id));
            }
        }
        next
    }

    /// The running timers whose end will change something.
    pub fn waits(&self) -> Vec<Wait> {
        let mut waits = Vec::new();
        self.producers.iter().for_each(|producer| producer.waits(&self.world, &mut waits));
        self.live_groups().for_each(|group| group.waits(&self.world, &mut waits));
        self.world.cluster.waits(self.now(), &mut waits);
        waits.retain(|wait| wait.until > self.now());
        waits
    }

    /// Whether some part is in the middle of its work.
    pub fn is_busy(&self) -> bool {
        self.producers.iter().any(Producer::is_busy)
            || self.live_groups().any(Group::is_busy)
            || self.world.agenda.next_message() != Time::NEVER
    }

    /// Roughly the bytes that a copy keeps alive.
    pub fn footprint(&self) -> usize {
        let world = &self.world;
        let shared = world.cluster.footprint() + world.texts.footprint() + world.agenda.footprint();
        let producers: usize = self.producers.iter().map(Producer::footprint).sum();
        shared + world.buffered.footprint() + producers + self.groups.iter().map(Group::footprint).sum::<usize>()
    }

    fn close_second(&mut self) {
        let buffer_free = self.live_producers().map(Producer::buffer_free).sum();
        let unread = self.live_groups().map(|group| group.total_unread(&self.world)).sum();
        self.world.meter.close_second(buffer_free, unread);
        self.producers.iter_mut().for_each(|producer| producer.throughput.close_second());
        self.world.effort += SECOND_EFFORT;
    }

    #[inline]
    fn deliver(&mut self, message: Message) {
        let world = &mut self.world;
        match message {
            Message::Produce(request) => world.receive(request),
            Message::Produced(answer) => self.producers[answer.producer].handle_response(answer, world),
            Message::Hangup(producer, broker) => world.hang_up(producer, broker),
            Message::Dropped(producer, broker, connection) => {
                self.producers[producer].handle_dropped(broker, connection, world);
            }
            Message::Wake(group, consumer) => self.groups[group].wake(consumer, world),
            Message::Request(group, call) => self.groups[group].handle_request(*call, world),
            Message::Response(group, answer) => self.groups[group].handle_response(*answer, world),
        }
    }

    #[inline]
    fn ring(&mut self, alarm: Alarm) {
        let world = &mut self.world;
        match alarm {
            Alarm::Serve(broker, producer) => world.serve(broker, producer),
            Alarm::Replicated(partition, follower) => world.handle_replicated(partition, follower),
            Alarm::Recheck(broker) => world.serve_all(broker),
            Alarm::Truncated(partition) => self.groups.iter_mut().for_each(|g| g.handle_truncated(partition, world)),
            Alarm::Controller(broker) => world.handle_deadline(broker),
            Alarm::BrokersChanged => self.groups.iter_mut().for_each(|group| group.handle_brokers_changed(world)),
            Alarm::Chore(chore) => world.handle_chore(chore),
            Alarm::Coordinator(group) => self.groups[group].handle_deadline(world),
            Alarm::Locks(group, partition) => self.groups[group].handle_locks(partition, world),
            Alarm::Consumer(group, consumer, timer) => self.groups[group].handle_timer(consumer, timer, world),
        }
    }
}
