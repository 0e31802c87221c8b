//! The three close-ups.

mod group;
mod producer;
mod replicas;

pub use group::{GroupStage, GroupView, GroupViewProps};
pub use producer::ProducerStage;
pub use replicas::{ReplicasStage, ReplicasView, ReplicasViewProps};
