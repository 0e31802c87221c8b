//! One partition's records. Offsets and retention are Kafka's; only the newest records are remembered in detail.

use crate::sim::{Record, TopicSettings};
use std::collections::VecDeque;
use std::ops::Range;

const MAX_SEGMENTS: usize = 256;

#[derive(Clone, Debug, Default)]
pub struct Log {
    pub start: i64,
    pub end: i64,
    newest: VecDeque<Record>,
    segments: Vec<Segment>,
}

#[derive(Clone, Debug)]
struct Segment {
    base: i64,
    first_timestamp: i64,
    max_timestamp: i64,
    bytes: i64,
}

impl Log {
    /// The offsets of the records that are remembered in detail.
    #[inline]
    pub fn detailed(&self) -> Range<i64> {
        self.end - self.newest.len() as i64..self.end
    }

    #[inline]
    pub fn get(&self, offset: i64) -> Option<&Record> {
        self.newest.get(usize::try_from(offset - self.detailed().start).ok()?)
    }

    /// The remembered records among these offsets.
    pub fn records(&self, offsets: Range<i64>) -> impl DoubleEndedIterator<Item = &Record> + ExactSizeIterator {
        let Range { start, end } = self.detailed();
        let index = |offset: i64| (offset.clamp(start, end) - start) as usize;
        self.newest.range(index(offsets.start)..index(offsets.end.max(offsets.start)))
    }

    /// The offset of the first remembered record for which `earlier` is false.
    pub fn search(&self, earlier: impl Fn(&Record) -> bool) -> i64 {
        self.detailed().start + self.newest.partition_point(earlier) as i64
    }

    /// The first offset whose timestamp is at least this, to the nearest segment among forgotten records.
    pub fn offset_for(&self, timestamp: i64) -> i64 {
        let Some(segment) = self.segments.iter().find(|segment| segment.max_timestamp >= timestamp) else {
            return self.end;
        };
        let first = self.detailed().start;
        match self.newest.iter().position(|record| record.timestamp >= timestamp) {
            Some(index) if index > 0 => first + index as i64,
            _ => segment.base,
        }
    }

    #[inline]
    pub(super) fn push(&mut self, record: Record, detail: usize) {
        if self.newest.len() >= detail {
            self.newest.pop_front();
        }
        self.newest.push_back(record);
        self.end += 1;
    }

    /// Appends records of which only the number is known. The details of all before them go too.
    pub(super) fn push_counted(&mut self, count: u32) {
        self.newest.clear();
        self.end += i64::from(count);
    }

    /// The first offset from this one on at which a batch starts. Among forgotten records, any offset does.
    pub(super) fn batch_boundary_from(&self, offset: i64) -> i64 {
        if self.get(offset).is_none() {
            return offset;
        }
        offset + self.records(offset..self.end).take_while(|record| !record.opens_batch).count() as i64
    }

    pub(super) fn footprint(&self) -> usize {
        self.newest.len() * size_of::<Record>() + size_of_val(&self.segments[..])
    }

    /// Accounts for a batch that is about to be pushed.
    #[inline]
    pub(super) fn make_room(&mut self, settings: &TopicSettings, bytes: i64, timestamp: i64) {
        let crowded = self.segments.len() >= MAX_SEGMENTS;
        match self.segments.last_mut() {
            Some(active)
                if crowded
                    || timestamp - active.first_timestamp <= settings.segment_ms
                        && active.bytes + bytes <= settings.segment_bytes =>
            {
                active.bytes += bytes;
                active.max_timestamp = active.max_timestamp.max(timestamp);
            }
            _ => self.segments.push(Segment {
                base: self.end,
                first_timestamp: timestamp,
                max_timestamp: timestamp,
                bytes,
            }),
        }
    }

    pub(super) fn forget_beyond(&mut self, detail: usize) {
        if self.newest.len() > detail {
            self.newest.drain(..self.newest.len() - detail);
            self.newest.shrink_to_fit();
        }
    }

    pub(super) fn truncate(&mut self, end: i64) {
        self.newest.truncate((end - self.detailed().start).max(0) as usize);
        self.segments.retain(|segment| segment.base < end);
        self.end = end;
        self.start = self.start.min(end);
    }

    /// When the oldest segment passes `retention.ms`, as a timestamp; the distant past if the log is too large.
    pub fn expires_at(&self, settings: &TopicSettings) -> Option<i64> {
        let oldest = self.segments.first()?;
        let rest: i64 = self.segments[1..].iter().map(|segment| segment.bytes).sum();
        if (0..=rest).contains(&settings.retention_bytes) {
            return Some(0);
        }
        (settings.retention_ms >= 0).then(|| oldest.max_timestamp.saturating_add(settings.retention_ms))
    }

    /// Deletes whole segments below the high watermark, and says whether any went.
    pub(super) fn expire(&mut self, settings: &TopicSettings, timestamp: i64, high_watermark: i64) -> bool {
        let before = self.start;
        while self.expires_at(settings).is_some_and(|expiry| expiry < timestamp) {
            let end = self.segments.get(1).map_or(self.end, |next| next.base);
            if end > high_watermark {
                break;
            }
            self.segments.remove(0);
            self.start = end;
        }
        self.forget_beyond((self.end - self.start).min(i32::MAX.into()) as usize);
        self.start > before
    }
}
