//! What a consumer asks for, and when it notices that the topics have changed.

use super::{Group, GroupState};
use crate::kafka::names;
use crate::kafka::pattern::{Dialect, Query};
use crate::sim::agenda::ConsumerTimer;
use crate::sim::{ConsumerId, ConsumerSettings, Note, PartitionId, Protocol, Refusal, Subscription, Time, World};
use std::mem::discriminant;

impl World {
    /// The topics that a subscription covers now, or why a consumer with these settings cannot have it.
    pub fn resolve(
        &self,
        subscription: Option<&Subscription>,
        settings: &ConsumerSettings,
    ) -> Result<Vec<String>, Refusal> {
        let Some(subscription) = subscription else { return Ok(Vec::new()) };
        if settings.protocol == Protocol::Share && !matches!(subscription, Subscription::Topics(_)) {
            return Err(Refusal::ShareTopicsOnly);
        }
        let named = |topics: Vec<String>| {
            crate::sim::Limit::Topics.check(topics.len())?;
            if topics.iter().any(|topic| topic.trim().is_empty()) {
                return Err(Refusal::BlankTopic);
            }
            for topic in &topics {
                names::check_topic_name(topic).map_err(|name| Refusal::BadName { text: topic.clone(), name })?;
            }
            Ok(topics)
        };
        let (pattern, dialect) = match subscription {
            Subscription::Topics(topics) => return named(topics.clone()),
            Subscription::Assign(partitions) => return named(partitions.keys().cloned().collect()),
            Subscription::Re2j(_) if settings.protocol == Protocol::Classic => {
                return Err(Refusal::Re2jNeedsNewProtocol);
            }
            Subscription::Re2j(pattern) => (pattern.clone(), Dialect::Re2j),
            Subscription::Pattern(pattern) => (pattern.clone(), Dialect::Java),
        };
        let hidden = |topic: &str| dialect == Dialect::Java && settings.exclude_internal && names::is_internal(topic);
        let topics =
            self.cluster.live_topics().map(|(_, topic)| topic.name.clone()).filter(|name| !hidden(name)).collect();
        (self.matcher)(&Query { pattern, dialect, topics }).map_err(|pattern| Refusal::BadPattern { pattern })
    }
}

impl Group {
    pub(in crate::sim) fn subscribe(
        &mut self,
        id: ConsumerId,
        subscription: Option<&Subscription>,
        world: &mut World,
    ) -> Result<(), Refusal> {
        let subscription = subscription.filter(|subscription| match subscription {
            Subscription::Topics(topics) => !topics.is_empty(),
            Subscription::Assign(partitions) => partitions.values().any(|numbers| !numbers.is_empty()),
            Subscription::Pattern(_) | Subscription::Re2j(_) => true,
        });
        let consumer = &self.consumers[id];
        let matching = world.resolve(subscription, &consumer.settings)?;
        let alive = consumer.is_alive();
        if alive
            && subscription.zip(consumer.subscription.as_ref()).is_some_and(|(a, b)| discriminant(a) != discriminant(b))
        {
            return Err(Refusal::MixedSubscription);
        }
        if alive && subscription.is_none() {
            self.leave(id, world);
        }
        let consumer = &mut self.consumers[id];
        let unchanged = consumer.subscription.as_ref() == subscription;
        (consumer.subscription, consumer.topics, consumer.matching) =
            (subscription.cloned(), matching.clone(), matching);
        if alive && !unchanged {
            self.begin_subscription(id, world);
        }
        Ok(())
    }

    /// `assign()` takes effect at once; `subscribe()` only in `poll()`.
    pub(super) fn begin_subscription(&mut self, id: ConsumerId, world: &mut World) {
        let consumer = &mut self.consumers[id];
        consumer.must_join = consumer.wants_group();
        if let Some(Subscription::Re2j(_)) = consumer.subscription {
            self.patterns_at = Some(world.now);
        }
        consumer.topics = consumer.matching.clone();
        self.fetch_metadata(id, world);
        self.claim_assigned(id, world);
        self.wake(id, world);
    }

    fn claim_assigned(&mut self, id: ConsumerId, world: &mut World) {
        let Some(Subscription::Assign(wanted)) = &self.consumers[id].subscription else { return };
        let listed = |&id: &PartitionId| {
            let numbers = wanted.get(&world.cluster.topic_of(id).name);
            numbers.is_some_and(|numbers| numbers.contains(&world.cluster.partitions[id].number))
        };
        let partitions: Vec<_> = world.cluster.live_partitions().filter(listed).collect();
        self.revoke(id, &partitions, world);
        self.set_claims(id, &partitions, world);
    }

    fn fetch_metadata(&mut self, id: ConsumerId, world: &mut World) {
        let consumer = &mut self.consumers[id];
        consumer.metadata_at = world.now + Time::TICK;
        let next = world.now.max(Time::ZERO) + Time::ms(consumer.settings.metadata_age_ms);
        self.arm(id, ConsumerTimer::Metadata, next, world);
    }

    pub(super) fn refresh_metadata(&mut self, id: ConsumerId, world: &mut World) {
        self.fetch_metadata(id, world);
        let leads = self.leader().is_some_and(|leader| self.consumers[id].token == Some(leader.token));
        let counts = if leads && self.state != GroupState::PreparingRebalance {
            self.counts_as_of(Time::NEVER, world)
        } else {
            self.counts.clone()
        };
        let consumer = &mut self.consumers[id];
        for (topic, &partitions) in counts.iter().filter(|&(topic, count)| self.counts.get(topic) != Some(count)) {
            world.note(Note::PartitionsNoticed { client: consumer.name.clone(), topic: topic.clone(), partitions });
        }
        let unnoticed =
            consumer.topics != consumer.matching && !matches!(consumer.subscription, Some(Subscription::Re2j(_)));
        if unnoticed {
            consumer.topics = consumer.matching.clone();
        }
        if unnoticed || counts != self.counts {
            consumer.must_join = true;
            self.wake(id, world);
        }
    }

    /// After a topic was created, grown or deleted. A client keeps asking about a topic or partition that it has
    /// named and cannot find, so it notices those at once; the rest wait for its metadata to age.
    pub(in crate::sim) fn handle_topic_changed(
        &mut self,
        topic: &str,
        created: bool,
        gone: &[PartitionId],
        world: &mut World,
    ) {
        self.cursors.resize_with(world.cluster.partitions.len(), Default::default);
        self.topics_changed = true;
        for member in &mut self.members {
            member.target.retain(|(partition, _)| !gone.contains(partition));
            for list in [&mut member.assigned, &mut member.revoking].into_iter().chain(&mut member.rejoined) {
                list.retain(|partition| !gone.contains(partition));
            }
        }
        for id in self.consumer_ids() {
            let consumer = &mut self.consumers[id];
            consumer.matching = world.resolve(consumer.subscription.as_ref(), &consumer.settings).unwrap_or_default();
            let affected = consumer.topics.iter().any(|name| name == topic);
            consumer.topics.retain(|name| consumer.matching.contains(name));
            consumer.claims.retain(|claim| !gone.contains(&claim.partition));
            consumer.work.retain(|(partition, _)| !gone.contains(partition));
            consumer
                .inbox
                .iter_mut()
                .chain([&mut consumer.previous])
                .for_each(|list| list.retain(|p| !gone.contains(p)));
            if !consumer.is_alive() {
                consumer.topics = consumer.matching.clone();
            } else if affected {
                consumer.must_join |= consumer.wants_group() && (created || !gone.is_empty());
                self.claim_assigned(id, world);
                self.wake(id, world);
            }
        }
        gone.iter().for_each(|&partition| self.cursors[partition] = Default::default());
    }
}
