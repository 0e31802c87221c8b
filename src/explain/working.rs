//! The partitioner's working for the next record, from the code that `send()` itself runs.

use super::draft::Draft;
use super::marks::{Remark, Tone, key_colour};
use crate::kafka::Worded;
use crate::kafka::partitioner::{Decision, Spread};
use crate::sim::producer::{Obstacle, Preview, Producer};
use crate::sim::{PartitionId, RoutedBy, Sim};
use crate::words::{self, Text, tr};

const TABLE_ROWS_SHOWN: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Working {
    pub key: String,
    pub has_key: bool,
    pub colour: usize,
    /// How it comes to a partition, or why `send()` would not get it there.
    pub outcome: Result<(Rule, u32), Text>,
    pub remark: Option<Remark>,
    pub target: Option<PartitionId>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    Hash {
        how: Text,
        number: u32,
        partitions: u16,
    },
    /// With the bytes that the partition has taken, and those after which the producer moves on.
    Sticky {
        how: Text,
        filled: Option<(u32, u32)>,
    },
    Turn {
        how: Text,
        partitions: u16,
    },
    Table {
        rows: Vec<TableRow>,
        hidden: usize,
    },
    Stated(Text),
}

#[derive(Clone, Debug, PartialEq)]
pub struct TableRow {
    pub keys: Text,
    pub partitions: String,
    pub applies: bool,
}

pub fn preview(draft: &Draft, producer: &Producer, sim: &Sim) -> Result<Preview, Text> {
    producer.preview(&draft.to_send(producer, sim)?, &sim.world).map_err(|refusal| refusal.text())
}

/// What stands in the record's way, if anything does.
pub fn obstacle(preview: &Preview, producer: &Producer) -> Option<Text> {
    Some(match preview.obstacle? {
        Obstacle::Blocked => tr!("preview-blocked"),
        Obstacle::NoBroker => tr!("preview-no-broker"),
        Obstacle::BufferFull => tr!("preview-buffer-full"),
        Obstacle::Fails(error) => error.text(),
        Obstacle::NoSuchPartition => {
            tr!("route-out-of-range", count = preview.route.partitions, ms = producer.settings.max_block_ms)
        }
    })
}

impl Working {
    pub fn of(draft: &Draft, producer: &Producer, sim: &Sim) -> Self {
        let spelling = (!draft.no_key).then_some(draft.key.as_str());
        let id = sim.world.texts.id_of(spelling, producer.settings.serializer);
        let key = match spelling {
            None => tr!("null-key").plain(),
            Some("") => "\"\"".into(),
            Some(key) => words::visible(key, 14),
        };
        let refused = |why| Self {
            key: key.clone(),
            has_key: !draft.no_key,
            colour: key_colour(id),
            outcome: Err(why),
            remark: None,
            target: None,
        };
        let preview = match preview(draft, producer, sim) {
            Ok(preview) => preview,
            Err(why) => return refused(why),
        };
        let (partitions, known) = (&sim.world.cluster.topics[preview.topic].partitions, preview.route.partitions);
        let remark = match obstacle(&preview, producer) {
            Some(why) if matches!(preview.obstacle, Some(Obstacle::Fails(_) | Obstacle::NoSuchPartition)) => {
                return refused(why);
            }
            Some(why) => Some(Tone::Bad.says(why)),
            None if usize::from(known) < partitions.len() => Some(Tone::Warn.says(tr!("preview-stale", known))),
            None => (spelling == Some("")).then(|| Tone::Muted.says(tr!("empty-key"))),
        };
        let target = partitions.get(preview.partition as usize).copied();
        Self { outcome: Ok((rule(&preview, producer), preview.partition)), remark, target, ..refused(Text::default()) }
    }
}

fn rule(preview: &Preview, producer: &Producer) -> Rule {
    let (bytes, partitions) = (preview.key.as_ref().map(|key| &key.bytes[..]), preview.route.partitions);
    match (preview.route.by, bytes.and_then(|bytes| preview.route.client.hash(bytes))) {
        (RoutedBy::Hash, Some(steps)) => {
            let id = if steps.hash == i64::from(steps.number) { "working-hash" } else { "working-hash-unsigned" };
            Rule::Hash { how: tr!(id, function = steps.function.name()), number: steps.number, partitions }
        }
        (RoutedBy::Spread(spread), _) => {
            let how = words::named("working", spread.name());
            let filled = spread.quota(producer.settings.batch_size).map(|quota| (preview.sticky_bytes, quota));
            match spread {
                Spread::Random => Rule::Stated(how),
                _ if spread.is_sticky() => Rule::Sticky { how, filled },
                _ => Rule::Turn { how, partitions },
            }
        }
        (RoutedBy::Listed | RoutedBy::Split | RoutedBy::Pooled, _) => table(producer, bytes),
        (RoutedBy::Explicit | RoutedBy::Hash, _) => Rule::Stated(tr!("working-explicit")),
    }
}

/// The row that applies, among its neighbours. The pool is the last row.
fn table(producer: &Producer, key: Option<&[u8]>) -> Rule {
    let table = &producer.categories.table;
    let applies =
        if let Decision::Listed(row) = producer.routing().decide(key) { row as usize } else { table.rules.len() };
    let row = |index: usize| {
        let (keys, partitions) = match table.rules.get(index) {
            Some(rule) => {
                let keys: Vec<_> = rule.keys.iter().take(4).map(|key| words::visible(key, 10)).collect();
                (keys.join(" ").into(), ranges(&rule.partitions))
            }
            None if table.others.is_empty() => (tr!("working-others"), tr!("all").plain()),
            None => (tr!("working-others"), ranges(&table.others)),
        };
        TableRow { keys, partitions, applies: index == applies }
    };
    let count = table.rules.len() + 1;
    let first = applies.saturating_sub(1).min(count.saturating_sub(TABLE_ROWS_SHOWN));
    let rows: Vec<_> = (first..count).take(TABLE_ROWS_SHOWN).map(row).collect();
    Rule::Table { hidden: count - rows.len(), rows }
}

/// `0, 3-5`.
pub fn ranges(numbers: &[u32]) -> String {
    let show = |run: &[u32]| match run {
        [first, _, _, .., last] => format!("{first}-{last}"),
        _ => run.iter().map(u32::to_string).collect::<Vec<_>>().join(", "),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(show).collect::<Vec<_>>().join(", ")
}
