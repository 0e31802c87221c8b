//! Why a thing is as it is. Each reason is a type whose claim a test can check.

mod cluster;
mod group;

pub use cluster::{Blockage, BrokerState, PartitionTrouble, blockage, broker_state, is_behind, partition_trouble};
pub use group::{
    CoordinatorState, Fate, OrderCause, Situation, Style, Unread, coordinator_state, fate, grant, holder, order_cause,
    situation, style, unread,
};
