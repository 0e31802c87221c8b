//! Reads what `kafka-consumer-groups --describe`, `kafka-topics --describe` and `rpk group describe` print. Start with
//! [`read`]. The text is cut into [`tables`], whose [`rows`] then fill a [`Description`].

mod rows;
mod tables;

use crate::kafka::assignor::Partitions;
use crate::kafka::{MAX_PARTITIONS, worded};
use rows::Row;
use serde::Serialize;
use std::collections::BTreeMap;

pub use tables::is_heading;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Description {
    pub groups: Vec<Group>,
    /// By partition. `None` for one that the paste leaves out.
    pub topics: BTreeMap<String, Vec<Option<Replicas>>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Group {
    /// Old versions print it only in the command.
    pub group: Option<String>,
    /// `None` for a member that has partitions, where the paste does not say which.
    pub members: BTreeMap<String, Option<Partitions>>,
    pub partitions: Vec<Partition>,
    pub state: Option<String>,
    pub assignor: Option<String>,
    pub member_count: Option<usize>,
    pub is_rebalancing: bool,
    /// Of static members, by member id.
    pub instances: BTreeMap<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Partition {
    pub topic: String,
    pub partition: u32,
    pub committed: Option<i64>,
    pub end: Option<i64>,
    pub lag: Option<i64>,
    pub owner: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Replicas {
    pub leader: Option<i32>,
    pub replicas: Vec<i32>,
    pub isr: Vec<i32>,
}

worded! {
    DescribeError "describe", readable {
        Nothing,
        Unreadable { line: usize, text: String },
        NoHeading { line: usize, text: String },
        UnknownColumn { line: usize, text: String },
        /// The tool itself has failed.
        Failed { line: usize, text: String },
        Repeated { line: usize, text: String },
        TooManyPartitions { count: u32 },
    }
}

pub fn read(text: &str) -> Result<Description, DescribeError> {
    let mut reader = Reader::default();
    tables::for_each_row(text, &mut |line, group, row| reader.take(line, group, row))?;
    reader.finish()
}

/// A group's partitions, by topic and number. Each is marked once its offsets have been read.
type Listed = BTreeMap<String, BTreeMap<u32, (Partition, bool)>>;

#[derive(Default)]
struct Reader {
    groups: BTreeMap<Option<String>, (Group, Listed)>,
    topics: BTreeMap<String, Vec<Option<Replicas>>>,
    /// Of groups, and of topics.
    partitions: [u32; 2],
}

fn count(total: &mut u32, more: u32) -> Result<(), DescribeError> {
    *total = total.saturating_add(more);
    (*total <= MAX_PARTITIONS).then_some(()).ok_or(DescribeError::TooManyPartitions { count: MAX_PARTITIONS })
}

fn entry<'a>(
    listed: &'a mut Listed,
    total: &mut u32,
    topic: &str,
    partition: u32,
) -> Result<&'a mut (Partition, bool), DescribeError> {
    let numbers = listed.entry(topic.into()).or_default();
    count(total, u32::from(!numbers.contains_key(&partition)))?;
    Ok(numbers
        .entry(partition)
        .or_insert_with(|| (Partition { topic: topic.into(), partition, ..Partition::default() }, false)))
}

impl Reader {
    fn take(&mut self, line: usize, name: Option<&str>, row: Row) -> Result<(), DescribeError> {
        if let Row::Replicas { topic, partition, replicas } = row {
            let list = self.topics.entry(topic.into()).or_default();
            count(&mut self.partitions[1], partition.saturating_add(1).saturating_sub(list.len() as u32))?;
            list.resize(list.len().max(partition as usize + 1), None);
            list[partition as usize] = Some(replicas);
            return Ok(());
        }
        let (group, listed) = self.groups.entry(name.map(str::to_owned)).or_default();
        match row {
            Row::Offsets { place, committed, end, lag, owner } => {
                if let Some(owner) = owner.filter(|owner| !group.members.contains_key(*owner)) {
                    group.members.insert(owner.into(), Some(Partitions::new()));
                }
                let Some((topic, number)) = place else { return Ok(()) };
                let (partition, has_offsets) = entry(listed, &mut self.partitions[0], topic, number)?;
                if std::mem::replace(has_offsets, true) {
                    return Err(DescribeError::Repeated { line, text: format!("{topic}-{number}") });
                }
                (partition.committed, partition.end, partition.lag) = (committed, end, lag);
                partition.owner = owner.map(str::to_owned).or(partition.owner.take());
            }
            Row::Member { id, instance, assignment, is_moving } => {
                group.members.insert(id.into(), assignment.as_ref().map(|_| Partitions::new()));
                group.instances.extend(instance.map(|instance| (id.into(), instance.into())));
                group.is_rebalancing |= is_moving;
                for (topic, number) in assignment.into_iter().flatten() {
                    entry(listed, &mut self.partitions[0], topic, number)?.0.owner.get_or_insert_with(|| id.into());
                }
            }
            Row::State(state) => {
                group.is_rebalancing |=
                    ["Rebalanc", "Reconciling", "Assigning", "AwaitingSync"].iter().any(|word| state.contains(word));
                group.state = Some(state.into());
            }
            Row::Assignor(name) => group.assignor = Some(name.into()),
            Row::MemberCount(count) => group.member_count = Some(count),
            Row::Rebalancing => group.is_rebalancing = true,
            Row::Replicas { .. } | Row::Mention => {}
        }
        Ok(())
    }

    fn finish(self) -> Result<Description, DescribeError> {
        let finish = |(name, (mut group, listed)): (Option<String>, (Group, Listed))| {
            group.partitions =
                listed.into_values().flat_map(BTreeMap::into_values).map(|(partition, _)| partition).collect();
            for Partition { topic, partition, owner, .. } in &group.partitions {
                if let Some(held) = owner.as_ref().and_then(|owner| group.members.get_mut(owner)) {
                    held.get_or_insert_default().entry(topic.clone()).or_default().push(*partition);
                }
            }
            Group { group: name, ..group }
        };
        let description = Description { groups: self.groups.into_iter().map(finish).collect(), topics: self.topics };
        if description == Description::default() { Err(DescribeError::Nothing) } else { Ok(description) }
    }
}
