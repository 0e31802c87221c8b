//! A consumer's life: starting, leaving, failing, and changing its settings.

use super::{Claim, Consumer, ConsumerError, Group, GroupState, Life};
use crate::sim::agenda::ConsumerTimer;
use crate::sim::{
    Action, Config, ConsumerId, ConsumerSettings, ConsumerSpec, Note, PartitionId, Protocol, Refusal, Time, World,
};

/// How long a restarted process is down.
pub const RESTART: Time = Time::seconds(2);
/// `group.share.max.size`.
const SHARE_GROUP_SIZE: usize = 200;
const PROTOCOL: &str = "group.protocol";
const INSTANCE: &str = "group.instance.id";

impl Group {
    pub(in crate::sim) fn add_consumer(&mut self, consumer: Consumer, world: &mut World) {
        self.consumers.push(consumer);
        self.start(ConsumerId::new(self.consumers.len() - 1), world);
    }

    /// A consumer that is ready to be added.
    pub(in crate::sim) fn prepare(
        &self,
        spec: &ConsumerSpec,
        others: usize,
        world: &World,
    ) -> Result<Consumer, Refusal> {
        let settings = own_settings(&self.settings, &spec.config)?;
        Self::check_size(settings.protocol, others + 1)?;
        let subscription = spec.subscription.clone().or_else(|| self.subscription.clone());
        let matching = world.resolve(subscription.as_ref(), &settings)?;
        Ok(Consumer { name: spec.name.clone(), settings, subscription, matching, ..Consumer::default() })
    }

    fn check_size(protocol: Protocol, consumers: usize) -> Result<(), Refusal> {
        let full = protocol == Protocol::Share && consumers > SHARE_GROUP_SIZE;
        if full { Err(Refusal::ShareGroupFull { limit: SHARE_GROUP_SIZE }) } else { Ok(()) }
    }

    /// Changes every consumer. Clients read their settings once, so all but the application's own restart them.
    pub(in crate::sim) fn configure(&mut self, config: &Config, world: &mut World) -> Result<(), Refusal> {
        if config.contains_key(INSTANCE) {
            return Err(Refusal::ConsumerOnly { setting: INSTANCE.into() });
        }
        let settings = self.settings.checked_with(config)?;
        let mut changes = Vec::new();
        for (id, consumer) in self.live_consumers() {
            let settings = consumer.settings.checked_with(config)?;
            changes.push((id, world.resolve(consumer.subscription.as_ref(), &settings)?, settings));
        }
        Self::check_size(settings.protocol, changes.len())?;
        let restarts = needs_restart(config);
        let running: Vec<_> =
            self.live_consumers().filter(|(_, c)| restarts && c.is_alive()).map(|(id, _)| id).collect();
        running.iter().for_each(|&id| self.close(id, Life::Closed, world));
        // Members that linger under the old protocol or strategy would turn the new ones away.
        let incompatible = (settings.protocol, &settings.strategies) != (self.protocol(), &self.settings.strategies);
        while incompatible && !self.members.is_empty() {
            self.remove_member(0, world);
        }
        if settings.protocol != self.protocol() {
            let was_shared = self.protocol() == Protocol::Share;
            (self.epoch, self.target_epoch, self.assignor, self.state) = (0, 0, None, GroupState::Empty);
            // A share group and a consumer group are different things, with no offsets in common.
            if was_shared || settings.protocol == Protocol::Share {
                self.cursors.iter_mut().for_each(super::Cursor::forget_offsets);
            }
        }
        self.settings = settings;
        for (id, matching, settings) in changes {
            self.adopt(id, settings, matching, world);
        }
        running.iter().for_each(|&id| self.start(id, world));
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
        let matching = world.resolve(consumer.subscription.as_ref(), &settings)?;
        let restarts = needs_restart(config) && (consumer.is_alive() || consumer.life == Life::Failed);
        if restarts {
            self.close(id, Life::Closed, world);
        }
        self.adopt(id, settings, matching, world);
        if restarts {
            self.start(id, world);
        }
        Ok(())
    }

    fn adopt(&mut self, id: ConsumerId, settings: ConsumerSettings, matching: Vec<String>, world: &mut World) {
        (self.consumers[id].matching, self.consumers[id].settings) = (matching, settings);
        // Slower processing may make the batch in hand overrun.
        if !self.consumers[id].work.is_empty() {
            self.watch_poll_interval(id, world);
        }
    }

    pub(in crate::sim) fn act(&mut self, id: ConsumerId, action: Action, world: &mut World) -> Result<(), Refusal> {
        let consumer = self.consumers[id].name.clone();
        match action {
            Action::Crash | Action::Stall | Action::Close if !self.consumers[id].is_alive() => {
                return Err(Refusal::NotRunning { consumer });
            }
            Action::Start => self.start(id, world),
            Action::Close => self.close(id, Life::Closed, world),
            Action::Remove => self.close(id, Life::Removed, world),
            Action::Restart => {
                self.close(id, Life::Closed, world);
                self.arm(id, ConsumerTimer::Start, world.now + RESTART, world);
            }
            Action::Crash => {
                world.note(Note::Crashed { consumer });
                self.stop(id, Life::Crashed, world);
            }
            Action::Stall => {
                world.note(Note::Stalled { consumer });
                let consumer = &mut self.consumers[id];
                if consumer.work.is_empty() && consumer.life == Life::Running {
                    consumer.polled_at = world.now;
                }
                consumer.life = Life::Stalled;
                consumer.timers[ConsumerTimer::Processed as usize] = None;
                self.watch_poll_interval(id, world);
                self.note_owners(&self.consumers[id].partitions(), world);
            }
        }
        Ok(())
    }

    /// Starts a process, or lets a stalled one go on.
    pub(super) fn start(&mut self, id: ConsumerId, world: &mut World) {
        let consumer = &mut self.consumers[id];
        let life = std::mem::replace(&mut consumer.life, Life::Running);
        if life == Life::Running {
            return;
        }
        world.note(Note::Started { consumer: consumer.name.clone() });
        if life == Life::Stalled {
            self.note_owners(&self.consumers[id].partitions(), world);
            return self.work_on(id, world);
        }
        (consumer.error, consumer.timers) = (None, Default::default());
        consumer.commit_at = world.now + Time::ms(consumer.settings.commit_interval_ms);
        self.begin_subscription(id, world);
    }

    /// `close()`, from an application that shuts down gracefully.
    fn close(&mut self, id: ConsumerId, life: Life, world: &mut World) {
        if self.consumers[id].is_alive() {
            world.note(Note::Closed { consumer: self.consumers[id].name.clone() });
            self.leave(id, world);
        }
        self.stop(id, life, world);
    }

    /// Revokes everything and leaves the group, as `close()` and `unsubscribe()` do.
    pub(super) fn leave(&mut self, id: ConsumerId, world: &mut World) {
        self.put_back(id, world);
        self.auto_commit(id, world);
        self.revoke(id, &[], world);
        self.release_locks(id, world);
        self.send_leave(id, world);
    }

    /// A static member keeps its place until its session expires.
    fn send_leave(&mut self, id: ConsumerId, world: &mut World) {
        let place = self.place_of(id);
        let consumer = &mut self.consumers[id];
        (consumer.token, consumer.inbox, consumer.joining) = (None, None, false);
        match place {
            Some(place) if consumer.settings.instance().is_some() => {
                self.members[place].away = true;
                self.members[place].revoking.clear();
            }
            Some(place) => self.remove_member(place, world),
            None => {}
        }
    }

    /// The process ends without a word to anyone.
    fn stop(&mut self, id: ConsumerId, life: Life, world: &mut World) {
        self.set_claims(id, &[], world);
        let Consumer { name, settings, subscription, matching, processed, error, .. } =
            std::mem::take(&mut self.consumers[id]);
        let topics = matching.clone();
        self.consumers[id] =
            Consumer { name, settings, subscription, matching, topics, processed, error, life, ..Consumer::default() };
    }

    /// `poll()` throws, and the application ends.
    pub(super) fn throw(&mut self, id: ConsumerId, exception: ConsumerError, world: &mut World) {
        if matches!(exception, ConsumerError::NoOffset { .. } | ConsumerError::OutOfRange { .. }) {
            self.leave(id, world);
        }
        self.stop(id, Life::Failed, world);
        self.complain(id, exception, world);
    }

    pub(super) fn complain(&mut self, id: ConsumerId, exception: ConsumerError, world: &mut World) {
        let consumer = &mut self.consumers[id];
        consumer.error = Some(exception.clone());
        world.journal.write_rarely(world.now, Note::Threw { consumer: consumer.name.clone(), exception });
    }

    pub(super) fn watch_poll_interval(&mut self, id: ConsumerId, world: &mut World) {
        let consumer = &self.consumers[id];
        if consumer.token.is_some() {
            let due = consumer.polled_at + Time::ms(consumer.settings.max_poll_interval_ms);
            self.arm(id, ConsumerTimer::PollTimeout, due.max(world.now), world);
        }
    }

    /// No `poll()` for `max.poll.interval.ms`: the background thread leaves the group.
    pub(super) fn evict(&mut self, id: ConsumerId, world: &mut World) {
        if self.consumers[id].token.is_some() {
            world.note(Note::Evicted { consumer: self.consumers[id].name.clone() });
            self.tally.evictions += 1;
            self.send_leave(id, world);
            self.lose_partitions(id, world);
        }
    }

    pub(super) fn lose_partitions(&mut self, id: ConsumerId, world: &mut World) {
        self.set_claims(id, &[], world);
        let consumer = &mut self.consumers[id];
        (consumer.token, consumer.inbox, consumer.joining, consumer.lost) = (None, None, false, true);
        consumer.previous.clear();
        consumer.timers[ConsumerTimer::PollTimeout as usize] = None;
        self.wake(id, world);
    }

    /// Calls `onPartitionsRevoked` for everything that is not in `keep`, and says whether there was anything.
    pub(super) fn revoke(&mut self, id: ConsumerId, keep: &[PartitionId], world: &mut World) -> bool {
        let consumer = &self.consumers[id];
        let (kept, revoked): (Vec<_>, Vec<_>) = consumer.partitions().into_iter().partition(|p| keep.contains(p));
        if revoked.is_empty() {
            return false;
        }
        if consumer.wants_group() && self.protocol() != Protocol::Share {
            world.note(Note::Revoked { consumer: consumer.name.clone(), partitions: world.cluster.list(&revoked) });
        }
        self.auto_commit(id, world);
        self.set_claims(id, &kept, world);
        true
    }

    /// Makes this the consumer's `assignment()`. Partitions that it keeps keep their positions.
    pub(super) fn set_claims(&mut self, id: ConsumerId, partitions: &[PartitionId], world: &mut World) {
        self.cursors.resize_with(world.cluster.partitions.len(), Default::default);
        let old = std::mem::take(&mut self.consumers[id].claims);
        let mut changed: Vec<_> = old.iter().map(|claim| claim.partition).filter(|p| !partitions.contains(p)).collect();
        changed.iter().for_each(|&p| world.cluster.partitions[p].readers.retain(|&reader| reader != (self.id, id)));
        for &partition in partitions {
            let kept = old.iter().find(|claim| claim.partition == partition).copied();
            if kept.is_none() {
                world.cluster.partitions[partition].readers.push((self.id, id));
                changed.push(partition);
            }
            self.consumers[id].claims.push(kept.unwrap_or(Claim { partition, position: None }));
        }
        self.note_owners(&changed, world);
    }

    pub(in crate::sim) fn remove(&mut self, world: &mut World) {
        self.consumer_ids().into_iter().for_each(|id| self.stop(id, Life::Removed, world));
        *self = Self {
            id: self.id,
            name: std::mem::take(&mut self.name),
            removed: true,
            consumers: std::mem::take(&mut self.consumers),
            ..Self::default()
        };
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
