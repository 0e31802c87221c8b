//! What the overview cannot show: inside a [`producer`], a partition's [`replicas`], and inside a [`group`].

pub mod axis;
pub mod group;
pub mod locks;
pub mod producer;
pub mod replicas;
pub mod tenures;

use crate::kafka::choices;

choices! {
    /// The overview, or one of the close-ups.
    #[derive(Default)]
    Lens { #[default] Overview, Producer, Replicas, Group }
}
