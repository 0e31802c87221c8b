//! Carries out commands. Each is checked in full before anything changes.

use super::group::Group;
use super::producer::Producer;
use super::{
    BrokerId, Command, Config, ConsumerId, ConsumerSpec, Fault, Flow, GroupId, GroupSpec, Limit, Note, PartitionId,
    ProducerId, ProducerSpec, Refusal, Settings, Sim, Time, TopicId, Traffic, World,
};
use crate::kafka::partitioner::Categories;
use crate::kafka::{Serializer, json, names};
use std::rc::Rc;

/// A command is reckoned as this many events.
const COMMAND_EFFORT: u64 = 500;

impl Sim {
    /// Applies a command now, with whatever it sets off at once. A refusal changes nothing.
    pub fn apply(&mut self, command: &Command) -> Result<(), Refusal> {
        self.run_until(self.now());
        self.dispatch(command)?;
        self.world.effort += COMMAND_EFFORT;
        self.run_until(self.now());
        Ok(())
    }

    /// Notes a command of a scenario that was refused.
    pub(crate) fn pass_over(&mut self, note: Note) {
        self.world.note(note);
        self.world.effort += COMMAND_EFFORT;
    }

    fn dispatch(&mut self, command: &Command) -> Result<(), Refusal> {
        let now = self.now();
        match command {
            Command::Send(send) => {
                let id = self.producer_named(&send.producer)?;
                self.producers[id].send(send, &mut self.world)?;
            }
            &Command::Burst { ref producer, ref topic, count, value_bytes, ref keys } => {
                let id = self.producer_named(producer)?;
                Limit::Burst.check(count as usize)?;
                Limit::Backlog.check(self.producers[id].waiting_calls() + 1)?;
                // A burst is a loop that calls `send()` as fast as the simulation allows.
                let rate = if count == 0 { 0 } else { Limit::Rate.most() as u32 };
                let traffic = Traffic { topic: topic.clone(), rate, value_bytes, keys: keys.clone() };
                let topic_id = self.producers[id].check_topic(topic, &self.world)?;
                let flow = self.world.flow(traffic, topic_id, self.producers[id].settings.serializer)?;
                self.producers[id].burst(flow, count, now);
                self.world.note(Note::Burst { producer: producer.clone(), count });
            }
            Command::SetTraffic { producer, traffic } => self.set_traffic(self.producer_named(producer)?, traffic)?,
            Command::SetCategories { producer, categories } => {
                self.set_categories(self.producer_named(producer)?, categories)?
            }
            Command::AddProducer(spec) => self.add_producer(spec)?,
            Command::SetProducer { producer, config } => {
                let id = self.producer_named(producer)?;
                self.producers[id].configure(config, &mut self.world)?;
                self.world.configured(producer, config);
            }
            Command::RemoveProducer { producer } => {
                let id = self.producer_named(producer)?;
                self.producers[id].remove(now);
                self.world.note(Note::Removed { target: producer.clone() });
            }
            Command::CreateTopic(spec) => {
                self.world.create_topic(spec)?;
                self.world.note(Note::Added { target: spec.name.clone() });
                self.topic_changed(&spec.name, false, &[]);
            }
            &Command::SetPartitions { ref topic, partitions } => {
                self.world.grow(self.world.cluster.topic_named(topic)?, partitions)?;
                self.world.note(Note::PartitionsAdded { topic: topic.clone(), partitions });
                self.topic_changed(topic, true, &[]);
            }
            Command::SetTopic { topic, config } => {
                let id = self.world.cluster.topic_named(topic)?;
                self.world.cluster.topics[id].settings = self.world.cluster.topics[id].settings.with(config)?;
                self.world.configured(topic, config);
                self.world.reconsider_all();
            }
            Command::DeleteTopic { topic } => {
                let id = self.world.cluster.topic_named(topic)?;
                let gone = self.world.delete_topic(id);
                self.producers.iter_mut().for_each(|producer| producer.forget_topic(id, &gone, now));
                self.world.note(Note::Removed { target: topic.clone() });
                self.topic_changed(topic, false, &gone);
            }
            Command::SetCluster { config } => {
                self.world.cluster.settings = self.world.cluster.settings.checked_with(config)?;
                self.world.note(Note::ClusterConfigured { changes: list(config) });
                self.world.plan_chores();
            }
            Command::AddBroker => {
                self.world.add_broker()?;
                self.world.note(Note::BrokerAdded { broker: self.world.cluster.brokers.len() - 1 });
            }
            &Command::Broker { broker, fault } => self.set_fault(broker, fault)?,
            &Command::ElectLeaders { election } => self.world.elect_leaders(election),
            Command::AddGroup(spec) => self.add_group(spec)?,
            Command::ReplaceGroup { group, name, kind, config } => {
                let id = self.group_named(group)?;
                check_new_name(name, self.group_named(name).is_ok())?;
                let note = Note::GroupReplaced { group: self.groups[id].name.clone(), name: name.clone() };
                self.groups[id].replace(name, *kind, config, &mut self.world)?;
                self.world.note(note);
            }
            Command::SetGroup { group, config } => {
                let id = self.group_named(group)?;
                self.groups[id].configure(config, &mut self.world)?;
                self.world.configured(group, config);
            }
            Command::ResetOffsets { group, to } => {
                let id = self.group_named(group)?;
                self.groups[id].reset_offsets(*to, &mut self.world)?;
            }
            Command::RemoveGroup { group } => {
                let id = self.group_named(group)?;
                self.groups[id].remove(&mut self.world);
                self.world.note(Note::Removed { target: group.clone() });
            }
            Command::AddConsumer { group, consumer } => {
                let id = self.group_named(group)?;
                self.check_consumers(std::slice::from_ref(consumer))?;
                let consumer = self.groups[id].add_consumer(consumer, &self.world)?;
                self.groups[id].launch(consumer, &mut self.world);
            }
            Command::SetConsumer { consumer, config } => {
                let (group, id) = self.consumer_named(consumer)?;
                self.groups[group].configure_one(id, config, &mut self.world)?;
                self.world.configured(consumer, config);
            }
            Command::Subscribe { consumer, subscription } => {
                let (group, id) = self.consumer_named(consumer)?;
                self.groups[group].subscribe(id, subscription.as_ref(), &mut self.world)?;
                if command.has_pattern() {
                    self.forget_unused_patterns();
                }
            }
            Command::Seek { consumer, topic, partition, to } => {
                let (group, id) = self.consumer_named(consumer)?;
                self.groups[group].seek(id, topic, *partition, *to, &mut self.world)?;
            }
            Command::Consumer { consumer, action } => {
                let (group, id) = self.consumer_named(consumer)?;
                self.groups[group].act(id, *action, &mut self.world)?;
            }
        }
        Ok(())
    }

    fn topic_changed(&mut self, topic: &str, grown: bool, gone: &[PartitionId]) {
        if !grown {
            self.forget_unused_patterns();
            self.world.update_patterns(topic);
        }
        for group in self.groups.iter_mut().filter(|group| !group.removed) {
            group.handle_topic_changed(topic, grown, gone, &mut self.world);
        }
    }

    pub(super) fn forget_unused_patterns(&mut self) {
        self.world.keep_patterns(self.groups.iter().filter(|group| !group.removed).flat_map(Group::patterns));
    }

    fn set_fault(&mut self, broker: u32, fault: Fault) -> Result<(), Refusal> {
        if broker as usize >= self.world.cluster.brokers.len() {
            return Err(Refusal::UnknownBroker { broker });
        }
        self.world.set_fault(BrokerId(broker as u8), fault);
        Ok(())
    }

    fn set_traffic(&mut self, id: ProducerId, streams: &[Traffic]) -> Result<(), Refusal> {
        Limit::Topics.check(streams.len())?;
        let others = self.producers.iter().filter(|other| other.id != id).flat_map(|other| &other.steady);
        let rates = others.map(|flow| &*flow.traffic).chain(streams).map(|traffic| traffic.rate as usize);
        Limit::Rate.check(rates.fold(0, usize::saturating_add))?;
        let producer = &mut self.producers[id];
        let addressed =
            streams.iter().map(|traffic| Ok((traffic.clone(), producer.check_topic(&traffic.topic, &self.world)?)));
        let flows = self.world.flows(addressed.collect::<Result<_, Refusal>>()?, producer.settings.serializer)?;
        producer.set_steady(flows, self.world.now);
        let producer = producer.name.clone();
        self.world.note(match streams.iter().map(|traffic| traffic.rate).sum() {
            0 => Note::TrafficStopped { producer },
            rate => Note::TrafficStarted { producer, rate },
        });
        Ok(())
    }

    /// Installs a table and makes it the producer's partitioner.
    fn set_categories(&mut self, id: ProducerId, table: &Categories) -> Result<(), Refusal> {
        let (producer, cluster) = (&mut self.producers[id], &self.world.cluster);
        let largest = cluster.live_topics().map(|(_, topic)| topic.partitions.len()).max().unwrap_or(1);
        let partitions = producer.fewest_partitions(&self.world).unwrap_or(largest);
        producer.set_categories(table, partitions as u32, self.world.now)?;
        let note = Note::Configured { target: producer.name.clone(), changes: "partitioner=category".into() };
        self.world.note(note);
        Ok(())
    }

    fn add_producer(&mut self, spec: &ProducerSpec) -> Result<(), Refusal> {
        check_new_name(&spec.name, self.producer_named(&spec.name).is_ok())?;
        Limit::Producers.check_adding(1, self.live_producers().count(), self.producers.len())?;
        let id = ProducerId::new(self.producers.len());
        let mut next = self.clone();
        next.producers.push(Producer::new(id, &spec.name, &self.world));
        next.world.note(Note::Added { target: spec.name.clone() });
        next.producers[id].configure(&spec.config, &mut next.world)?;
        if let Some(table) = &spec.categories {
            next.set_categories(id, table)?;
        }
        if !spec.traffic.is_empty() {
            next.set_traffic(id, &spec.traffic)?;
        }
        *self = next;
        Ok(())
    }

    fn add_group(&mut self, spec: &GroupSpec) -> Result<(), Refusal> {
        check_new_name(&spec.name, self.group_named(&spec.name).is_ok())?;
        Limit::Groups.check_adding(1, self.live_groups().count(), self.groups.len())?;
        self.check_consumers(&spec.consumers)?;
        let mut group = Group::new(GroupId::new(self.groups.len()), spec, &self.world)?;
        self.world.note(Note::Added { target: spec.name.clone() });
        (0..spec.consumers.len()).for_each(|index| group.launch(ConsumerId::new(index), &mut self.world));
        self.groups.push(group);
        Ok(())
    }

    fn check_consumers(&self, specs: &[ConsumerSpec]) -> Result<(), Refusal> {
        let live = self.live_groups().map(|group| group.live_consumers().count()).sum();
        Limit::Consumers.check_adding(
            specs.len(),
            live,
            self.groups.iter().map(|group| group.consumers.len()).sum(),
        )?;
        specs.iter().enumerate().try_for_each(|(index, ConsumerSpec { name, .. })| {
            check_new_name(
                name,
                self.consumer_named(name).is_ok() || specs[..index].iter().any(|other| other.name == *name),
            )
        })
    }
}

impl World {
    /// Traffic in the set-up starts at time zero.
    pub(super) fn flow(&mut self, traffic: Traffic, topic: TopicId, serializer: Serializer) -> Result<Flow, Refusal> {
        let flow = Flow::new(traffic, topic, serializer, Rc::make_mut(&mut self.texts), self.now.max(Time::ZERO))?;
        self.effort += 4 * flow.keys.len() as u64;
        Ok(flow)
    }

    /// All of a producer's streams or, if one is refused, none. Together they are held to one key source's limit.
    pub(super) fn flows(
        &mut self,
        streams: Vec<(Traffic, TopicId)>,
        serializer: Serializer,
    ) -> Result<Vec<Flow>, Refusal> {
        let (before, mut keys) = ((streams.len() > 1).then(|| (self.texts.clone(), self.effort)), 0);
        let start = |(traffic, topic)| {
            let flow = self.flow(traffic, topic, serializer)?;
            keys += flow.keys.len();
            Limit::SourceKeys.check(keys).map(|()| flow)
        };
        let flows: Result<_, _> = streams.into_iter().map(start).collect();
        if let Some(before) = before.filter(|_| flows.is_err()) {
            (self.texts, self.effort) = before;
        }
        flows
    }

    fn configured(&mut self, target: &str, config: &Config) {
        self.note(Note::Configured { target: target.into(), changes: list(config) });
    }
}

fn list(config: &Config) -> String {
    config.iter().map(|(name, value)| format!("{name}={}", json::text(value))).collect::<Vec<_>>().join(", ")
}

fn check_new_name(name: &str, taken: bool) -> Result<(), Refusal> {
    let text = name.chars().take(60).collect();
    match names::check_label(name) {
        Err(name) => Err(Refusal::BadName { text, name }),
        Ok(()) if taken => Err(Refusal::NameTaken { text }),
        Ok(()) => Ok(()),
    }
}
