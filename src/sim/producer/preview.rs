//! What `send()` would do with a record, found without changing anything.

use super::app::key_size;
use super::buffer::TopicLoad;
use super::{Producer, SendError};
use crate::kafka::batch;
use crate::kafka::partitioner::Load;
use crate::sim::{Key, Limit, Refusal, Route, RoutedBy, Send, TopicId, World};

#[derive(Debug, PartialEq)]
pub struct Preview {
    pub topic: TopicId,
    pub key: Option<Key>,
    pub route: Route,
    pub partition: u32,
    /// Bytes that the sticky partition has taken so far.
    pub sticky_bytes: u32,
    pub obstacle: Option<Obstacle>,
}

/// Why the record would not go into a batch at once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Obstacle {
    /// The application is still inside an earlier `send()`.
    Blocked,
    NoBroker,
    NoSuchPartition,
    BufferFull,
    Fails(SendError),
}

/// A record that `send()` accepts.
pub(super) struct Checked {
    pub topic: TopicId,
    pub key: Option<Key>,
    pub partition: Option<u32>,
}

impl Producer {
    pub(super) fn check_send(&self, send: &Send, world: &World) -> Result<Checked, Refusal> {
        let topic = self.check_topic(&send.topic, world)?;
        let partition = send.partition.map(|p| u32::try_from(p).or(Err(Refusal::NegativePartition { partition: p })));
        let partition = partition.transpose()?;
        if send.timestamp.is_some_and(|timestamp| timestamp < 0) {
            return Err(Refusal::NegativeTimestamp);
        }
        Limit::ValueBytes.check(send.value.len())?;
        Limit::Backlog.check(self.jobs.len() + 1)?;
        let key = Key::of(send.key.as_deref(), self.settings.serializer)?;
        world.texts.check_room(std::slice::from_ref(&key))?;
        Ok(Checked { topic, key, partition })
    }

    /// A category table that is in use must fit each topic that is sent to.
    pub(in crate::sim) fn check_topic(&self, name: &str, world: &World) -> Result<TopicId, Refusal> {
        let topic = world.cluster.topic_named(name)?;
        if self.settings.uses_table() {
            self.categories.table.check(world.cluster.topics[topic].partitions.len() as u32)?;
        }
        Ok(topic)
    }

    /// Routes a record exactly as `send()` would now, or refuses it as `send()` would.
    pub fn preview(&self, send: &Send, world: &World) -> Result<Preview, Refusal> {
        let Checked { topic, key, partition } = self.check_send(send, world)?;
        let bytes = key.as_ref().map(|key| &key.bytes[..]);
        let sizes = (key_size(bytes), send.value.len() as u32);
        let mut known = self.known.get(topic.index()).cloned().flatten().unwrap_or_else(|| self.meet(topic, world));
        known.partitions = self.known_partitions(topic, world);
        let load = TopicLoad::new(self, topic, known.partitions, world, sizes);
        let (by, partition) = match partition {
            Some(named) => (RoutedBy::Explicit, named),
            None => known.route(self.routing().decide(bytes), self, &load, world.now),
        };
        let most = batch::upper_bound(sizes.0, sizes.1 as i32);
        let obstacle = if self.blocked.is_some() {
            Some(Obstacle::Blocked)
        } else if !world.cluster.any_is_up() && (self.metadata.lost || !self.has_metadata(topic, world.now)) {
            Some(Obstacle::NoBroker)
        } else if partition >= known.partitions {
            Some(Obstacle::NoSuchPartition)
        } else if let Err(error) = self.check_size(most) {
            Some(Obstacle::Fails(error))
        } else {
            (load.opens_batch(partition) && !self.has_memory_for(most, world)).then_some(Obstacle::BufferFull)
        };
        let route = Route { by, client: self.settings.client, partitions: known.partitions as u16 };
        Ok(Preview { topic, key, route, partition, sticky_bytes: known.spreader.sticky_bytes(), obstacle })
    }
}
