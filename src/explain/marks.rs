//! The small things that every view of the stage is made of.

use super::Subject;
use crate::kafka::choices;
use crate::sim::broker::Cluster;
use crate::sim::consumer::Consumer;
use crate::sim::group::Group;
use crate::sim::{KeyId, PartitionId, Record, World};
use crate::words::{self, Labels, Text, tr};
use std::num::NonZeroU32;

pub const KEY_COLOURS: usize = 12;
pub const OWNER_COLOURS: u16 = 8;

choices! {
    /// What colour stands for.
    #[derive(Default)]
    Colouring { #[default] Key, Owner }
}

choices! {
    #[derive(Default)]
    Tone { #[default] Plain, Muted, Good, Accent, Warn, Bad }
}

/// The space that something has, in multiples of the font size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Room {
    pub width: f32,
    pub height: f32,
    /// What does not fit makes the page longer, as on a phone outside lessons.
    pub grows: bool,
}

impl Default for Room {
    /// The stage on a laptop.
    fn default() -> Self {
        Self { width: 94.0, height: 38.0, grows: false }
    }
}

impl Room {
    /// Columns are stacked, as on a phone.
    pub fn is_narrow(self) -> bool {
        self.width < 50.0
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Remark {
    pub tone: Tone,
    pub text: Text,
}

impl Tone {
    pub fn says(self, text: Text) -> Remark {
        Remark { tone: self, text }
    }
}

/// A consumer's letter, which stands for it everywhere.
#[derive(Clone, Debug, PartialEq)]
pub struct Badge {
    pub letter: String,
    pub colour: u16,
}

impl Badge {
    pub fn of(consumer: &Consumer) -> Self {
        Self::numbered(consumer.serial)
    }

    /// The one consumer that reads the partition, or how many do.
    pub fn of_readers(group: &Group, id: PartitionId) -> Option<Self> {
        match group.progress.cursors[id].readers() {
            [] => None,
            &[only] => Some(Self::of(&group.consumers[only])),
            several => Some(Self { letter: format!("×{}", several.len()), colour: OWNER_COLOURS }),
        }
    }

    pub fn numbered(serial: u16) -> Self {
        Self { letter: letters(serial), colour: serial % OWNER_COLOURS }
    }
}

/// A to Z, then AA.
fn letters(serial: u16) -> String {
    let first = (serial / 26).checked_sub(1).map(letters).unwrap_or_default();
    format!("{first}{}", char::from(b'A' + (serial % 26) as u8))
}

/// Keys take colours in the order they first appear, so a few keys never share one. Null has the one after the last.
#[inline]
pub fn key_colour(key: KeyId) -> usize {
    key.index().checked_sub(1).map_or(KEY_COLOURS, |index| index % KEY_COLOURS)
}

/// At most `most` of the items, in their order, preferring the notable ones. Also says how many are left out.
pub(super) fn choose<T: Copy>(mut items: Vec<T>, most: usize, is_notable: impl Fn(T) -> bool) -> (Vec<T>, usize) {
    let hidden = items.len().saturating_sub(most);
    let mut room_for_dull = most.saturating_sub(items.iter().filter(|&&item| is_notable(item)).count());
    items.retain(|&item| is_notable(item) || room_for_dull.checked_sub(1).map(|left| room_for_dull = left).is_some());
    items.truncate(most);
    (items, hidden)
}

/// A partition's number, after its topic once there are several.
pub fn short_name(cluster: &Cluster, id: PartitionId) -> String {
    let number = cluster.partitions[id].number;
    if cluster.live_topics().nth(1).is_some() {
        format!("{} {number}", cluster.topic_of(id).name)
    } else {
        number.to_string()
    }
}

choices! {
    /// What sets a record apart.
    Trait { Read, Uncommitted, Skipped, Again, Locked, Stamped, InHand, Overtook, Late, Lost }
}

/// A record: its key over its value or, if it has none to show, its offset.
#[derive(Clone, Debug, PartialEq)]
pub struct Chip {
    pub subject: Option<Subject>,
    pub key: String,
    pub caption: String,
    pub has_value: bool,
    pub offset: i64,
    pub colour: usize,
    pub title: Text,
    pub traits: Vec<Trait>,
}

impl Chip {
    pub fn new(key: KeyId, typed: Option<NonZeroU32>, offset: i64, labels: &Labels, world: &World) -> Self {
        let spelling = world.texts.spelling(key);
        let value = world.texts.value(typed).filter(|value| !value.is_empty());
        Self {
            subject: None,
            key: labels.of(spelling),
            caption: value.map_or_else(|| format!("#{offset}"), |value| value.chars().take(20).collect()),
            has_value: value.is_some(),
            offset,
            colour: key_colour(key),
            title: tr!("record-title", key = words::quoted(spelling), offset),
            traits: Vec::new(),
        }
    }

    pub fn in_log(id: PartitionId, offset: i64, record: &Record, labels: &Labels, world: &World) -> Self {
        Self {
            subject: Some(Subject::Record(id, offset)),
            ..Self::new(record.key, record.typed, offset, labels, world)
        }
    }

    /// A record of which only the offset is remembered.
    pub fn forgotten(offset: i64) -> Self {
        let (key, caption, title) = ("…".into(), format!("#{offset}"), tr!("record-gone"));
        Self { subject: None, key, caption, has_value: false, offset, colour: KEY_COLOURS, title, traits: Vec::new() }
    }

    pub fn with(mut self, traits: impl IntoIterator<Item = (Trait, bool)>) -> Self {
        self.traits.extend(traits.into_iter().filter(|&(_, applies)| applies).map(|(mark, _)| mark));
        self
    }
}
