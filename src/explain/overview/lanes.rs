//! A lane for each partition: the end of its log, how far each group has come, and who reads it.

use super::Look;
use crate::explain::marks::{self, Badge, Chip, Remark, Tone, Trait};
use crate::explain::{Subject, picture, status, times};
use crate::sim::group::Group;
use crate::sim::{PartitionId, Protocol, Sim, Time, TimestampType};
use crate::words::{Labels, Text, tr};
use std::rc::Rc;

/// Records a second in one lane above which single records cannot be read, and it becomes a bar.
const FASTEST_CHIPS: u32 = 3;
const MOST_BADGES: usize = 3;
/// The height that a heading or the foot takes, and the least that a lane of each size does with its rail.
const HEADING: f32 = 2.0;
const FULL_LANE: f32 = 3.7;
const FULL_STACKED_LANE: f32 = 3.3;
const SLIM_LANE: f32 = 1.45;
/// On a phone, lanes this thin still show more than a grid would.
const SLIMMEST_LANE: f32 = 0.7;
const GRID_TRIMMINGS: f32 = 7.0;
/// What a group takes when it is under the lanes.
const STRIP: f32 = 4.8;
/// On a phone the page scrolls, up to a point.
const MOST_STACKED_LANES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    /// A chip has two lines.
    Full,
    Slim,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Lanes {
    pub size: Size,
    pub sections: Vec<Section>,
}

/// A topic's partitions, or those that a broker leads.
#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub subject: Option<Subject>,
    pub name: Text,
    pub detail: Remark,
    pub lanes: Vec<Rc<Lane>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Lane {
    pub id: PartitionId,
    pub name: String,
    pub title: String,
    pub track: Track,
    /// The records in the log, once the track cannot show them all.
    pub count: Option<Text>,
    pub note: Option<Remark>,
    pub readers: Vec<Badge>,
    pub more_readers: usize,
    /// The owner's colour in the group that is being looked at.
    pub tint: Option<u16>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Track {
    Chips {
        chips: Vec<Chip>,
        cursors: Vec<Cursor>,
    },
    /// As shares of the longest log of any topic.
    Bar {
        length: f32,
        read: f32,
    },
}

/// A group's place, counted in chips from the left.
#[derive(Clone, Debug, PartialEq)]
pub struct Cursor {
    pub position: i64,
    /// It is before the first chip that is shown.
    pub is_earlier: bool,
    /// Its reader's, where several groups have to be told apart.
    pub letter: Option<String>,
    /// Where another consumer would start, if that is earlier.
    pub commit: Option<i64>,
    pub title: Text,
}

impl Size {
    /// `None` if even slim lanes would not fit.
    pub fn fitting(sim: &Sim, look: Look) -> Option<Self> {
        let cluster = &sim.world.cluster;
        let (count, topics) = (cluster.partition_count(), cluster.live_topics().count());
        if look.room.grows {
            return (count <= MOST_STACKED_LANES).then_some(if count <= 8 { Self::Full } else { Self::Slim });
        }
        let headings = 1 + if look.by_broker { cluster.brokers.len() } else { topics };
        let (under, full) = if look.room.is_narrow() {
            (STRIP * sim.live_groups().count() as f32, FULL_STACKED_LANE)
        } else {
            (0.0, FULL_LANE)
        };
        match (look.room.height - under - HEADING * headings as f32) / count.max(1) as f32 {
            each if each >= full => Some(Self::Full),
            SLIM_LANE.. => Some(Self::Slim),
            SLIMMEST_LANE.. if look.room.is_narrow() && count <= MOST_STACKED_LANES => Some(Self::Slim),
            _ => (count <= 6).then_some(Self::Slim),
        }
    }
}

/// What the logs must be left when their readers are under them.
pub(super) fn least_height(sim: &Sim, is_grid: bool) -> f32 {
    let (count, topics) = (sim.world.cluster.partition_count() as f32, sim.world.cluster.live_topics().count() as f32);
    if is_grid { GRID_TRIMMINGS + SLIM_LANE * topics } else { SLIM_LANE * count + HEADING * topics }
}

struct Painter<'a> {
    sim: &'a Sim,
    at: Time,
    look: Look,
    labels: &'a Labels<'a>,
    longest: i64,
}

impl Lanes {
    pub(super) fn of(sim: &Sim, look: Look, size: Size, labels: &Labels) -> Self {
        let cluster = &sim.world.cluster;
        let lengths =
            cluster.live_partitions().map(|id| cluster.partitions[id].log.end - cluster.partitions[id].log.start);
        let painter = Painter { sim, at: look.moment(sim), look, labels, longest: lengths.max().unwrap_or(0).max(1) };
        let sections =
            super::sections(sim, look.by_broker).into_iter().map(|section| painter.section(section)).collect();
        Self { size, sections }
    }
}

impl Painter<'_> {
    fn section(&self, (subject, name, partitions): super::Section) -> Section {
        let cluster = &self.sim.world.cluster;
        let detail = match subject {
            Some(Subject::Topic(id)) => Tone::Muted.says(match cluster.topics[id].settings.timestamp_type {
                stamp @ TimestampType::LogAppendTime => {
                    tr!("topic-detail", count = partitions.len()).then(&Text::code(stamp.name()))
                }
                TimestampType::CreateTime => tr!("topic-detail", count = partitions.len()),
            }),
            Some(Subject::Broker(id)) => status::broker_health(&cluster.brokers[id]),
            _ => Remark::default(),
        };
        Section { subject, name, detail, lanes: partitions.into_iter().map(|id| self.lane(id)).collect() }
    }

    fn lane(&self, id: PartitionId) -> Rc<Lane> {
        let (sim, cluster) = (self.sim, &self.sim.world.cluster);
        let (partition, topic) = (&cluster.partitions[id], cluster.topic_of(id));
        let wants =
            |group: &&Group| group.live_consumers().any(|(_, consumer)| consumer.matching.contains(&topic.name));
        let groups: Vec<&Group> = sim.live_groups().filter(wants).collect();
        let (start, end) = (partition.log.start, picture::shown_end(sim, self.at, id));
        let read = groups.iter().map(|group| picture::shown_next(sim, self.at, group.id, id)).min();
        let flows =
            sim.producers.iter().flat_map(|producer| &producer.steady).filter(|flow| flow.topic == partition.topic);
        let is_fast = flows.map(|flow| flow.traffic.rate).sum::<u32>() > FASTEST_CHIPS * topic.partitions.len() as u32;
        let slots = (self.look.slots - i64::from(self.look.has_preview)).max(1);
        let first = if is_fast { end } else { (end - slots).max(start) };
        let share = |offset: i64| (offset - start) as f32 / self.longest as f32;
        let track = match is_fast {
            true => Track::Bar { length: share(end), read: share(read.unwrap_or(end)) },
            false => Track::Chips {
                chips: (first..end).map(|offset| self.chip(id, offset, &groups, read)).collect(),
                cursors: groups.iter().map(|group| self.cursor(group, id, first, groups.len() > 1)).collect(),
            },
        };
        let readers =
            || sim.live_groups().flat_map(|g| g.progress.cursors[id].readers().iter().map(|&c| &g.consumers[c]));
        let owner = self.look.group.map(|group| &sim.groups[group]).and_then(|group| {
            match group.progress.cursors[id].readers() {
                &[only] => Some(Badge::of(&group.consumers[only]).colour),
                _ => None,
            }
        });
        let is_behind = groups.iter().any(|group| group.unread(id, &sim.world) > 0);
        let unread = read.filter(|_| is_behind).map_or(0, |read| end.min(partition.high_watermark) - read);
        let unread_note = (unread > 0).then(|| Tone::Warn.says(tr!("unread-count", count = unread)));
        Rc::new(Lane {
            id,
            name: if self.look.by_broker { marks::short_name(cluster, id) } else { partition.number.to_string() },
            title: cluster.list(&[id]),
            track,
            count: (first > start).then(|| tr!("in-all", count = end - start)),
            note: self.trouble(id).filter(|note| note.tone == Tone::Bad || unread == 0).or(unread_note),
            readers: readers().take(MOST_BADGES).map(Badge::of).collect(),
            more_readers: readers().count().saturating_sub(MOST_BADGES),
            tint: owner,
        })
    }

    fn trouble(&self, id: PartitionId) -> Option<Remark> {
        let cluster = &self.sim.world.cluster;
        let partition = &cluster.partitions[id];
        let text = match partition.leader.map(|leader| status::broker_health(&cluster.brokers[leader])) {
            None => tr!("no-leader"),
            Some(health) if health.tone != Tone::Good => tr!("leader-is", health = health.text),
            Some(_) if partition.lost > 0 => tr!("lost-count", count = partition.lost),
            Some(_) => {
                let (count, replicas) = (partition.in_sync().count(), partition.replicas.len());
                return (count < replicas).then(|| Tone::Warn.says(tr!("under-replicated", count, replicas)));
            }
        };
        Some(Tone::Bad.says(text))
    }

    fn cursor(&self, group: &Group, id: PartitionId, first: i64, is_one_of_several: bool) -> Cursor {
        let position = picture::shown_next(self.sim, self.at, group.id, id);
        let commit = group
            .committed(id, &self.sim.world)
            .filter(|&commit| commit < position && group.protocol() != Protocol::Share);
        let title = match commit {
            Some(commit) => tr!("cursor-ahead", group = group.name, position, commit),
            None => tr!("cursor", group = group.name, position),
        };
        let reader = group.progress.cursors[id].readers().first().filter(|_| is_one_of_several);
        Cursor {
            position: (position - first).max(0),
            is_earlier: position < first,
            commit: commit.map(|commit| (commit - first).max(0)),
            letter: reader.map(|&reader| Badge::of(&group.consumers[reader]).letter),
            title,
        }
    }

    fn chip(&self, id: PartitionId, offset: i64, groups: &[&Group], read: Option<i64>) -> Chip {
        let partition = &self.sim.world.cluster.partitions[id];
        let Some(record) = partition.log.get(offset) else { return Chip::forgotten(offset) };
        let cursors = || groups.iter().map(|group| &group.progress.cursors[id]);
        let spans = || groups.iter().filter_map(|group| partition.share(group.id)?.span(offset));
        let is_locked = spans().any(|span| span.locked_until().is_some());
        let mut chip = Chip::in_log(id, offset, record, self.labels, &self.sim.world);
        if self.look.has_timestamps {
            chip.caption = times::timestamp(record.timestamp).chars().take_while(|&digit| digit != '.').collect();
        }
        chip.with([
            (Trait::Read, read.is_some_and(|read| offset < read) && !is_locked),
            (Trait::Uncommitted, offset >= partition.high_watermark),
            (Trait::Skipped, cursors().any(|cursor| cursor.was_skipped(offset))),
            (
                Trait::Again,
                cursors().any(|cursor| cursor.was_repeated(offset)) || spans().any(|span| span.deliveries > 1),
            ),
            (Trait::Locked, is_locked),
            (Trait::Stamped, record.clock == TimestampType::LogAppendTime),
        ])
    }
}
