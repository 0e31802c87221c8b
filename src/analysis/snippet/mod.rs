//! What is on the stage, as client code.

mod consumer;
mod java_producer;
mod python_producer;
mod template;

pub use consumer::java_consumer;
pub use java_producer::java_send;
pub use python_producer::python_send;

use super::export::java_string;
use crate::sim::group::Group;
use crate::sim::{PartitionId, Settings, Sim};

/// A client's settings, by Kafka's names.
type Properties = Vec<(String, String)>;

/// The Kafka settings that differ from the defaults.
fn overrides<S: Settings>(settings: &S, wanted: impl Fn(&str) -> bool) -> Properties {
    let changes = settings.changes_from(&S::default()).into_iter().map(|(name, _)| (settings.get(&name), name));
    let is_kafkas = |name: &str| name.contains('.') && !name.starts_with("app.") || name == "acks" || name == "retries";
    changes.filter(|(_, name)| is_kafkas(name) && wanted(name)).map(|(value, name)| (name, value)).collect()
}

fn java_properties(properties: &Properties) -> String {
    properties.iter().map(|(name, value)| format!("props.put(\"{name}\", {});\n", java_string(value))).collect()
}

/// The table of `kafka-consumer-groups --describe`, header first.
pub fn describe(sim: &Sim, group: &Group) -> Vec<[String; 9]> {
    let header =
        ["GROUP", "TOPIC", "PARTITION", "CURRENT-OFFSET", "LOG-END-OFFSET", "LAG", "CONSUMER-ID", "HOST", "CLIENT-ID"];
    let dash = |text: Option<String>| text.unwrap_or_else(|| "-".into());
    let row = |id: PartitionId| {
        let member = group.members.iter().find(|member| member.assigned.contains(&id) || member.revoking.contains(&id));
        let committed = group.cursor(id).and_then(|cursor| cursor.committed);
        let (topic, number) = sim.world.cluster.name_of(id);
        (member.is_some() || committed.is_some()).then(|| {
            [
                group.name.clone(),
                topic,
                number.to_string(),
                dash(committed.map(|offset| offset.to_string())),
                sim.world.cluster.partitions[id].high_watermark.to_string(),
                dash(group.lag(id, &sim.world).map(|lag| lag.to_string())),
                dash(member.map(|member| member.id.clone())),
                dash(member.map(|_| "/127.0.0.1".into())),
                dash(member.map(|member| group.consumers[member.consumer].name.clone())),
            ]
        })
    };
    std::iter::once(header.map(str::to_owned)).chain(sim.world.cluster.live_partitions().filter_map(row)).collect()
}
