//! What is on the stage, as client code.

mod consumer;
mod java_producer;
mod python_producer;
mod template;

pub use consumer::java_consumer;
pub use java_producer::java_send;
pub use python_producer::python_send;

use super::export::java_string;
use crate::sim::Settings;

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
