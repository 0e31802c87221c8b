//! Why a thing is as it is. Each reason is a type whose claim a test can check.

mod cluster;
mod group;

pub use cluster::{Blockage, BrokerState, PartitionTrouble, blockage, broker_state, is_behind, partition_trouble};
pub use group::{
    CoordinatorState, Departure, Fate, OrderCause, Situation, Style, Unread, assigning_library, coordinator_state,
    departure, fate, grant, holder, order_cause, situation, stranded, style, unread,
};
