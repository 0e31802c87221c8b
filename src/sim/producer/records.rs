//! The records of a batch. Buffers can hold millions, so past a limit only their number is kept.

use crate::sim::Record;

/// Over all producers.
const DETAILED_RECORDS: usize = 131_072;
const MOST_BATCHES: usize = 65_536;
/// What a producer may hold whatever the others do.
const OWN_BATCHES: usize = 128;
/// A batch with its boxes and the least room for its records.
const BATCH_BYTES: usize = 200 + 4 * size_of::<Record>();

#[derive(Clone, Debug, Default)]
pub struct Records {
    /// Never empty once the batch is open.
    detailed: Vec<Record>,
    /// Places in `detailed`, each with the number of records that follow it and are only counted.
    counted: Vec<(u32, u32)>,
    count: u32,
}

impl Records {
    #[inline]
    pub fn count(&self) -> u32 {
        self.count
    }

    #[inline]
    pub fn first(&self) -> &Record {
        &self.detailed[0]
    }

    #[inline]
    pub fn detailed(&self) -> &[Record] {
        &self.detailed
    }

    /// Each detailed record, with the number of counted ones after it.
    #[inline]
    pub fn runs(&self) -> impl Iterator<Item = (&Record, u32)> {
        let mut counted = self.counted.iter().peekable();
        (0..).zip(&self.detailed).map(move |(place, record)| {
            (record, counted.next_if(|&&(after, _)| after == place).map_or(0, |&(_, count)| count))
        })
    }

    /// Each detailed record, with its place in the batch.
    pub fn numbered(&self) -> impl Iterator<Item = (u32, &Record)> {
        self.runs().scan(0, |next, (record, counted)| Some((std::mem::replace(next, *next + 1 + counted), record)))
    }

    /// A copy that keeps the details of its first few records only.
    pub fn abridged(&self) -> Self {
        const KEPT: usize = 8;
        let mut copy = Self::default();
        for (place, (&record, counted)) in self.runs().enumerate() {
            if place < KEPT || record.typed.is_some() {
                copy.push(record);
                copy.add_counted(counted);
            } else {
                copy.add_counted(1 + counted);
            }
        }
        copy
    }

    #[inline]
    fn push(&mut self, record: Record) {
        self.detailed.push(record);
        self.count += 1;
    }

    fn add_counted(&mut self, more: u32) {
        let last = self.detailed.len() as u32 - 1;
        match self.counted.last_mut() {
            Some((after, count)) if *after == last => *count += more,
            _ => self.counted.push((last, more)),
        }
        self.count += more;
    }

    /// Says whether its allocation is small enough to keep for another batch.
    #[inline]
    pub(super) fn clear(&mut self) -> bool {
        self.detailed.clear();
        self.counted.clear();
        self.count = 0;
        self.detailed.capacity() <= 256
    }
}

/// What all producers' buffers hold.
#[derive(Clone, Debug, Default)]
pub struct Buffered {
    detailed: usize,
    batches: usize,
}

impl Buffered {
    /// Tiny batches can outnumber what the lab can hold. A producer then waits as if its buffer were full.
    #[inline]
    pub(super) fn has_room_beside(&self, own_batches: usize) -> bool {
        self.batches < MOST_BATCHES || own_batches < OWN_BATCHES
    }

    #[inline]
    pub(super) fn add(&mut self, records: &mut Records, record: Record) {
        self.batches += usize::from(records.count == 0);
        if self.detailed < DETAILED_RECORDS || records.count == 0 || record.typed.is_some() {
            self.detailed += 1;
            records.push(record);
        } else {
            records.add_counted(1);
        }
    }

    #[inline]
    pub(super) fn remove(&mut self, records: &Records) {
        self.batches -= 1;
        self.detailed -= records.detailed.len();
    }

    pub fn footprint(&self) -> usize {
        self.batches * BATCH_BYTES + 2 * self.detailed * size_of::<Record>()
    }
}
