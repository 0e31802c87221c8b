//! The commands that act on a group or its consumers. Each is checked in full before anything changes.

use super::Group;
use crate::kafka::pattern::Dialect;
use crate::sim::chronicle::Chronicle;
use crate::sim::consumer::{Consumer, Life};
use crate::sim::coordinator::{Coordinator, GroupState, Roster, ShareGroup};
use crate::sim::progress::Progress;
use crate::sim::protocol::Topics;
use crate::sim::{
    Action, Config, ConsumerId, ConsumerSettings, ConsumerSpec, GroupId, GroupSpec, GroupType, Note, Offset,
    PartitionId, Protocol, Refusal, Subscription, World,
};
use std::rc::Rc;

const PROTOCOL: &str = "group.protocol";
const INSTANCE: &str = "group.instance.id";

/// A consumer's next settings, and the topics that its subscription covers under them.
type Change = (ConsumerId, ConsumerSettings, Topics);

impl Group {
    /// A group whose consumers have not been started.
    pub(in crate::sim) fn new(id: GroupId, spec: &GroupSpec, world: &World) -> Result<Self, Refusal> {
        let settings = shared_settings(&ConsumerSettings::default().for_type(spec.kind), &spec.config)?;
        world.resolve(spec.subscription.as_ref(), &settings)?;
        let mut group = Self {
            id,
            name: spec.name.clone(),
            coordinator: Coordinator::new(settings.protocol),
            settings,
            subscription: spec.subscription.clone().map(Rc::new),
            ..Self::default()
        };
        spec.consumers.iter().try_for_each(|consumer| group.add_consumer(consumer, world).map(drop))?;
        Ok(group)
    }

    /// The consumer is not started.
    pub(in crate::sim) fn add_consumer(&mut self, spec: &ConsumerSpec, world: &World) -> Result<ConsumerId, Refusal> {
        let settings = own_settings(&self.settings, &spec.config)?;
        check_size(settings.protocol, self.live_consumers().count() + 1)?;
        let subscription = spec.subscription.clone().map(Rc::new).or_else(|| self.subscription.clone());
        let matching = world.resolve(subscription.as_deref(), &settings)?;
        let subscription = subscription.filter(|subscription| !subscription.is_empty());
        let id = ConsumerId::new(self.consumers.len());
        let mut consumer = Consumer::new(id, &spec.name, settings, subscription, matching);
        for (topic, numbers) in &spec.owned {
            let partitions = world.cluster.partitions_of(topic);
            consumer.inherit(numbers.iter().filter_map(|&number| partitions.get(number as usize).copied()));
        }
        self.consumers.push(consumer);
        Ok(id)
    }

    /// For a consumer that has just been added.
    pub(in crate::sim) fn launch(&mut self, id: ConsumerId, world: &mut World) {
        self.consumers[id].serial = world.consumers_added;
        world.consumers_added += 1;
        self.start(id, world);
    }

    fn start(&mut self, id: ConsumerId, world: &mut World) {
        world.track_pattern(self.consumers[id].subscription.as_deref());
        self.with_consumer(id, world, |consumer, around| consumer.start(around));
    }

    fn ids_where(&self, wanted: impl Fn(&Consumer) -> bool) -> Vec<ConsumerId> {
        self.live_consumers().filter(|(_, consumer)| wanted(consumer)).map(|(id, _)| id).collect()
    }

    fn plan_changes(
        &self,
        change: impl Fn(&ConsumerSettings) -> Result<ConsumerSettings, Refusal>,
        world: &World,
    ) -> Result<Vec<Change>, Refusal> {
        let plan = |(id, consumer): (ConsumerId, &Consumer)| {
            let settings = change(&consumer.settings)?;
            world.resolve(consumer.subscription.as_deref(), &settings).map(|matching| (id, settings, matching))
        };
        self.live_consumers().map(plan).collect()
    }

    /// Closes these consumers, and lets the coordinator hear of it.
    fn close(&mut self, ids: &[ConsumerId], world: &mut World) {
        for &id in ids {
            self.with_consumer(id, world, |consumer, around| consumer.close(around));
        }
        while let Some(call) = world.agenda.take_due_request(self.id, world.now) {
            self.handle_request(call, world);
        }
    }

    fn adopt(&mut self, changes: Vec<Change>, restarted: &[ConsumerId], world: &mut World) {
        for (id, settings, matching) in changes {
            self.with_consumer(id, world, |consumer, around| consumer.adopt(settings, matching, around));
        }
        restarted.iter().for_each(|&id| self.start(id, world));
    }

    /// Changes every consumer. Clients read their settings once, so all but the application's own restart them.
    pub(in crate::sim) fn configure(&mut self, config: &Config, world: &mut World) -> Result<(), Refusal> {
        let settings = shared_settings(&self.settings, config)?;
        let changes = self.plan_changes(|own| own.checked_with(config), world)?;
        let restarted = self.ids_where(|consumer| consumer.is_alive() && needs_restart(config));
        self.close(&restarted, world);
        // Members that linger under the old protocol or strategy would turn the new ones away.
        if (settings.protocol, &settings.strategies) != (self.protocol(), &self.settings.strategies)
            || !settings.client.can_join(self.settings.client)
        {
            self.with_coordinator(world, |coordinator, desk| coordinator.remove_members(desk));
        }
        self.settings = settings;
        self.adopt(changes, &restarted, world);
        Ok(())
    }

    pub(in crate::sim) fn configure_one(
        &mut self,
        id: ConsumerId,
        config: &Config,
        world: &mut World,
    ) -> Result<(), Refusal> {
        let consumer = &self.consumers[id];
        let settings = own_settings(&consumer.settings, config)?;
        let matching = world.resolve(consumer.subscription.as_deref(), &settings)?;
        let restarts = needs_restart(config) && (consumer.is_alive() || consumer.life == Life::Failed);
        let restarted = restarts.then_some(id);
        self.close(restarted.as_slice(), world);
        self.adopt(vec![(id, settings, matching)], restarted.as_slice(), world);
        Ok(())
    }

    /// Starts the same applications again under a new `group.id`, which has no members and no offsets.
    pub(in crate::sim) fn replace(
        &mut self,
        name: &str,
        kind: GroupType,
        config: &Config,
        world: &mut World,
    ) -> Result<(), Refusal> {
        let settings = shared_settings(&self.settings.for_type(kind), config)?;
        let changes = self.plan_changes(|own| own.for_type(kind).checked_with(config), world)?;
        check_size(settings.protocol, changes.len())?;
        let restarted = self.ids_where(Consumer::is_alive);
        self.close(&restarted, world);
        self.forget_shares(world);
        self.former_names.insert(std::mem::replace(&mut self.name, name.into()).into());
        (self.coordinator, self.progress) = (Coordinator::new(settings.protocol), Progress::default());
        (self.settings, self.chronicle) = (settings, Chronicle::default());
        self.adopt(changes, &restarted, world);
        Ok(())
    }

    pub(in crate::sim) fn remove(&mut self, world: &mut World) {
        for id in self.ids_where(|_| true) {
            self.with_consumer(id, world, |consumer, around| consumer.end(Life::Removed, around));
            (self.consumers[id].subscription, self.consumers[id].matching) = Default::default();
        }
        self.forget_shares(world);
        let (name, consumers) = (std::mem::take(&mut self.name), std::mem::take(&mut self.consumers));
        *self = Self { id: self.id, name, consumers, removed: true, ..Self::default() };
    }

    fn forget_shares(&self, world: &mut World) {
        world.cluster.partitions.iter_mut().for_each(|partition| partition.reset_share(self.id, None));
    }

    pub(in crate::sim) fn act(&mut self, id: ConsumerId, action: Action, world: &mut World) -> Result<(), Refusal> {
        self.with_consumer(id, world, |consumer, around| consumer.act(action, around))
    }

    pub(in crate::sim) fn subscribe(
        &mut self,
        id: ConsumerId,
        wanted: Option<&Subscription>,
        world: &mut World,
    ) -> Result<(), Refusal> {
        self.with_consumer(id, world, |consumer, around| consumer.subscribe(wanted, around))
    }

    pub(in crate::sim) fn seek(
        &mut self,
        id: ConsumerId,
        topic: &str,
        number: u32,
        to: Offset,
        world: &mut World,
    ) -> Result<(), Refusal> {
        self.with_consumer(id, world, |consumer, around| consumer.seek(topic, number, to, around))
    }

    /// `--reset-offsets` of Kafka's tools, which needs an empty group.
    pub(in crate::sim) fn reset_offsets(&mut self, to: Offset, world: &mut World) -> Result<(), Refusal> {
        if self.state() != GroupState::Empty {
            return Err(Refusal::GroupActive { group: self.name.clone() });
        }
        if !world.cluster.can_coordinate(&self.name) {
            return Err(Refusal::NoCoordinator { group: self.name.clone() });
        }
        for id in self.partitions_of_interest(world) {
            let partition = &mut world.cluster.partitions[id];
            let offset = partition.offset(to).clamp(partition.log.start, partition.log.end);
            self.progress.cursors[id].next = offset;
            match self.protocol() {
                Protocol::Share => partition.reset_share(self.id, Some(offset)),
                _ => _ = self.coordinator.offsets.insert(id, offset),
            }
        }
        world.note(Note::OffsetsReset { group: self.name.clone() });
        Ok(())
    }

    /// The patterns that its consumers and its members use.
    pub(in crate::sim) fn patterns(&self) -> Vec<(&str, Dialect)> {
        let mut patterns: Vec<_> = self.consumers.iter().filter_map(|c| c.subscription.as_deref()?.pattern()).collect();
        if let Roster::Consumer(group) = &self.coordinator.roster {
            patterns.extend(group.regexes().map(|regex| (regex, Dialect::Re2j)));
        }
        patterns
    }

    pub(in crate::sim) fn handle_topic_changed(
        &mut self,
        topic: &str,
        grown: bool,
        gone: &[PartitionId],
        world: &mut World,
    ) {
        self.progress.tidy(gone, world);
        gone.iter().for_each(|partition| _ = self.coordinator.offsets.remove(partition));
        for id in self.ids_where(|_| true) {
            self.with_consumer(id, world, |consumer, around| consumer.handle_topic_changed(topic, grown, around));
        }
    }
}

fn check_size(protocol: Protocol, consumers: usize) -> Result<(), Refusal> {
    let limit = ShareGroup::MOST_MEMBERS;
    if protocol == Protocol::Share && consumers > limit { Err(Refusal::ShareGroupFull { limit }) } else { Ok(()) }
}

fn shared_settings(base: &ConsumerSettings, config: &Config) -> Result<ConsumerSettings, Refusal> {
    if config.contains_key(INSTANCE) {
        Err(Refusal::ConsumerOnly { setting: INSTANCE.into() })
    } else {
        base.checked_with(config)
    }
}

fn own_settings(base: &ConsumerSettings, config: &Config) -> Result<ConsumerSettings, Refusal> {
    if config.contains_key(PROTOCOL) {
        Err(Refusal::GroupOnly { setting: PROTOCOL.into() })
    } else {
        base.checked_with(config)
    }
}

fn needs_restart(config: &Config) -> bool {
    config.keys().any(|setting| !setting.starts_with("app."))
}
