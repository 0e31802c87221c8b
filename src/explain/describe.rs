//! What `kafka-consumer-groups --describe` prints for a group.

use crate::sim::coordinator::{GroupState, Member};
use crate::sim::group::Group;
use crate::sim::{PartitionId, World};

const HEADINGS: [&str; 9] =
    ["GROUP", "TOPIC", "PARTITION", "CURRENT-OFFSET", "LOG-END-OFFSET", "LAG", "CONSUMER-ID", "HOST", "CLIENT-ID"];
const LEAST_WIDTHS: [usize; 9] = [15, 15, 10, 15, 15, 15, 15, 15, 0];

/// `None` while the group has no coordinator, when the tool would wait and then time out.
pub fn text(group: &Group, world: &World) -> Option<String> {
    let name = &group.name;
    let mut text = match group.state() {
        _ if !world.cluster.can_coordinate(name) => return None,
        GroupState::Empty if !group.coordinator.has_been_used() => {
            let cause = format!("org.apache.kafka.common.errors.GroupIdNotFoundException: Group {name} not found.");
            return Some(format!("\nError: Executing consumer group command failed due to {cause}\n"));
        }
        GroupState::Empty => format!("\nConsumer group '{name}' has no active members.\n"),
        GroupState::Stable => String::new(),
        _ => format!("\nWarning: Consumer group '{name}' is rebalancing.\n"),
    };
    let rows = rows(group, world);
    if !rows.is_empty() {
        let length = |cell: &str| cell.encode_utf16().count();
        let widest = |column: usize| rows.iter().map(|row| length(&row[column])).fold(LEAST_WIDTHS[column], usize::max);
        let widths: [usize; 9] = std::array::from_fn(widest);
        for row in std::iter::once(&HEADINGS.map(str::to_owned)).chain(&rows) {
            text.push('\n');
            for (cell, width) in row[..8].iter().zip(widths) {
                text += &format!("{cell}{}", " ".repeat(width + 1 - length(cell)));
            }
            text += &row[8];
        }
        text.push('\n');
    }
    Some(text)
}

/// Members with the most partitions come first, then partitions that only have a commit.
fn rows(group: &Group, world: &World) -> Vec<[String; 9]> {
    let cluster = &world.cluster;
    let mut members: Vec<&Member> = group.coordinator.members().collect();
    members.sort_by_cached_key(|member| -(member.assigned.len() as i64));
    let dash = |text: Option<String>| text.unwrap_or_else(|| "-".into());
    let row = |id: PartitionId, member: Option<&Member>| {
        let (topic, number) = cluster.name_of(id);
        let end = cluster.is_readable(id).then_some(cluster.partitions[id].high_watermark);
        let committed = group.committed(id, world);
        [
            group.name.clone(),
            topic,
            number.to_string(),
            dash(committed.map(|offset| offset.to_string())),
            dash(end.map(|offset| offset.to_string())),
            dash(end.zip(committed).map(|(end, committed)| (end - committed).to_string())),
            dash(member.map(|member| member.full_id.clone())),
            dash(member.map(|_| "/127.0.0.1".into())),
            dash(member.map(|member| member.profile.client_id.clone())),
        ]
    };
    let owned = members.iter().flat_map(|&member| member.assigned.iter().map(move |&id| (id, Some(member))));
    let unowned = group.coordinator.offsets.keys().filter(|id| members.iter().all(|m| !m.assigned.contains(id)));
    let all = owned.chain(unowned.map(|&id| (id, None)));
    all.filter(|&(id, _)| cluster.exists(id)).map(|(id, member)| row(id, member)).collect()
}
