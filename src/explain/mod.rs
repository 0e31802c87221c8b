//! What the page shows of a simulation and says about it, without a browser: the [`picture`] at a moment, the
//! [`event_log`], [`stepping`] from moment to moment, typed [`reasons`], and Kafka's own [`describe`] table.

pub mod describe;
pub mod event_log;
pub mod picture;
pub mod reasons;
pub mod stepping;
