//! Finds records that a group processed after a later record of the same key.

use super::{KeyId, PartitionId, Route, Time, TopicId};
use foldhash::fast::FixedState;
use hashbrown::HashMap;
use std::collections::VecDeque;

const BREAKS_KEPT: usize = 8;
/// A key is remembered until at least this many others have been processed since. It fills a table of 32,768 slots.
const KEYS_KEPT: usize = 28_000;

/// A record that has been processed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seen {
    pub id: u64,
    pub offset: i64,
    pub partition: PartitionId,
    pub route: Route,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OrderBreak {
    pub at: Time,
    pub key: KeyId,
    pub late: Seen,
    pub early: Seen,
}

/// The newest record processed, by topic and key. Keyless records count as one key.
type Newest = HashMap<(TopicId, KeyId), Seen, FixedState>;

#[derive(Clone, Debug, Default)]
pub struct Order {
    /// The latest break of the last few keys that had one.
    pub breaks: VecDeque<OrderBreak>,
    recent: Newest,
    /// What `recent` held when it last filled up.
    older: Newest,
}

impl Order {
    /// Returns the id of the record that overtook this one, if one did.
    #[inline]
    pub fn check(&mut self, topic: TopicId, key: KeyId, record: Seen, now: Time) -> Option<u64> {
        if self.recent.len() == KEYS_KEPT {
            std::mem::swap(&mut self.recent, &mut self.older);
            self.recent.clear();
        }
        let newest =
            self.recent.entry((topic, key)).or_insert_with(|| *self.older.get(&(topic, key)).unwrap_or(&record));
        if newest.id <= record.id {
            *newest = record;
            return None;
        }
        self.breaks.retain(|other| other.key != key);
        self.breaks.truncate(BREAKS_KEPT - 1);
        self.breaks.push_front(OrderBreak { at: now, key, late: record, early: *newest });
        Some(newest.id)
    }

    pub fn footprint(&self) -> usize {
        self.recent.allocation_size() + self.older.allocation_size()
    }
}
