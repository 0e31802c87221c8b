//! Share groups: the broker hands out single records under a lock, and tracks each until it is settled.

use super::{Group, Life};
use crate::sim::agenda::Event;
use crate::sim::{Acknowledge, ConsumerId, Note, OffsetReset, PartitionId, Time, World};
use std::collections::VecDeque;

/// `group.share.partition.max.record.locks`.
const IN_FLIGHT: usize = 2000;

#[derive(Clone, Debug, Default)]
pub struct SharePartition {
    /// Everything before this is settled.
    pub start: Option<i64>,
    /// The records from `start` on that have been handed out at least once.
    pub slots: VecDeque<Slot>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slot {
    pub state: SlotState,
    pub deliveries: u8,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SlotState {
    Available,
    Acquired { by: ConsumerId, until: Time },
    Acknowledged,
    Archived,
}

impl Slot {
    pub fn locked_until(&self) -> Option<Time> {
        if let SlotState::Acquired { until, .. } = self.state { Some(until) } else { None }
    }

    pub fn is_settled(&self) -> bool {
        matches!(self.state, SlotState::Acknowledged | SlotState::Archived)
    }
}

impl SharePartition {
    pub(super) fn starting_at(offset: i64) -> Self {
        Self { start: Some(offset), slots: VecDeque::new() }
    }

    pub fn slot(&self, offset: i64) -> Option<&Slot> {
        self.slots.get(usize::try_from(offset - self.start?).ok()?)
    }
}

impl Group {
    pub(super) fn acquire(&mut self, id: ConsumerId, world: &mut World) -> i64 {
        let consumer = &mut self.consumers[id];
        let until = world.now + Time::ms(world.cluster.settings.lock_ms);
        let (mut acquired, claims) = (0, consumer.claims.len());
        consumer.next_claim += 1;
        for turn in consumer.next_claim..consumer.next_claim + claims {
            let at = consumer.claims[turn % claims].partition;
            if !world.cluster.is_readable(at) {
                continue;
            }
            let (partition, cursor) = (&world.cluster.partitions[at], &mut self.cursors[at]);
            let earliest = consumer.settings.share_reset == OffsetReset::Earliest;
            let start = cursor.share.start.unwrap_or(if earliest { 0 } else { partition.high_watermark });
            let slots = &mut cursor.share.slots;
            slots.drain(..((partition.log.start - start).max(0) as usize).min(slots.len()));
            let start = *cursor.share.start.insert(start.max(partition.log.start));
            cursor.next = cursor.next.max(start);
            let before = acquired;
            for (index, offset) in (start..partition.high_watermark).enumerate().take(IN_FLIGHT) {
                if acquired == consumer.settings.max_poll_records {
                    break;
                }
                if index == slots.len() {
                    slots.push_back(Slot { state: SlotState::Available, deliveries: 0 });
                }
                let slot = &mut slots[index];
                if slot.state == SlotState::Available {
                    *slot = Slot { state: SlotState::Acquired { by: id, until }, deliveries: slot.deliveries + 1 };
                    self.tally.twice += u64::from(slot.deliveries > 1);
                    acquired += 1;
                    match consumer.work.back_mut() {
                        Some((partition, offsets)) if (*partition, offsets.end) == (at, offset) => offsets.end += 1,
                        _ => consumer.work.push_back((at, offset..offset + 1)),
                    }
                }
            }
            if acquired > before {
                consumer.locks.push(at);
                if consumer.settings.processing_ms > 0 {
                    world.agenda.at(until, Event::Locks(self.id, at));
                }
            }
        }
        acquired
    }

    /// The batch is done, and its records are acknowledged as the application decides.
    pub(super) fn acknowledge_records(&mut self, id: ConsumerId, world: &mut World) {
        let state = match self.consumers[id].settings.acknowledge {
            Acknowledge::Accept | Acknowledge::Renew => SlotState::Acknowledged,
            Acknowledge::Reject => SlotState::Archived,
            Acknowledge::Release => SlotState::Available,
        };
        self.settle_locks_of(id, state, world);
    }

    pub(super) fn release_locks(&mut self, id: ConsumerId, world: &mut World) {
        self.settle_locks_of(id, SlotState::Available, world);
    }

    fn settle_locks_of(&mut self, id: ConsumerId, state: SlotState, world: &mut World) {
        for at in std::mem::take(&mut self.consumers[id].locks) {
            self.unlock(at, &|by, _| (by == id).then_some(state), world);
        }
    }

    pub(in crate::sim) fn handle_locks(&mut self, at: PartitionId, world: &mut World) {
        let (now, renewed) = (world.now, world.now + Time::ms(world.cluster.settings.lock_ms));
        let Some(cursor) = self.cursors.get(at.index()) else { return };
        let renewing: Vec<bool> = (self.consumers.iter())
            .map(|c| c.life == Life::Running && c.settings.acknowledge == Acknowledge::Renew && c.locks.contains(&at))
            .collect();
        let expired = cursor.share.slots.iter().filter_map(|slot| match slot.state {
            SlotState::Acquired { by, until } if until <= now => Some(renewing[by]),
            _ => None,
        });
        if expired.clone().any(|renews| renews) {
            world.agenda.at(renewed, Event::Locks(self.id, at));
        }
        if expired.clone().any(|renews| !renews) {
            let (topic, partition) = world.cluster.name_of(at);
            world.journal.write_rarely(now, Note::LocksExpired { group: self.name.clone(), topic, partition });
        }
        let outcome = |by| if renewing[by] { SlotState::Acquired { by, until: renewed } } else { SlotState::Available };
        self.unlock(at, &|by, until| (until <= now).then(|| outcome(by)), world);
    }

    /// Gives each acquired record the state that `outcome` names for its holder and deadline.
    fn unlock(&mut self, at: PartitionId, outcome: &dyn Fn(ConsumerId, Time) -> Option<SlotState>, world: &mut World) {
        let share = &mut self.cursors[at].share;
        let mut freed = share.slots.len() == IN_FLIGHT;
        for slot in &mut share.slots {
            let SlotState::Acquired { by, until } = slot.state else { continue };
            slot.state = match outcome(by, until) {
                Some(SlotState::Available) if slot.deliveries >= world.cluster.settings.delivery_limit => {
                    SlotState::Archived
                }
                state => state.unwrap_or(slot.state),
            };
            freed |= slot.state == SlotState::Available;
            self.tally.archived += u64::from(slot.state == SlotState::Archived);
        }
        while share.slots.pop_front_if(|slot| slot.is_settled()).is_some() {
            share.start = share.start.map(|start| start + 1);
        }
        if freed {
            world.wake_readers(at);
        }
    }
}
