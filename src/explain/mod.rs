//! What the page shows of a simulation and says about it, as plain data and without a browser.
//!
//! The [`overview`] and each [`close_up`] describe what stands on the stage at a moment, and [`picture`] what moves.
//! [`reasons`] finds out why a thing is as it is, and [`why`] words that for a [`Subject`].

pub mod charts;
pub mod close_up;
pub mod describe;
pub mod diagnosis;
pub mod draft;
pub mod event_log;
pub mod marks;
pub mod overview;
pub mod picture;
pub mod reasons;
pub mod status;
pub mod stepping;
mod subject;
pub mod table;
pub mod times;
pub mod why;
pub mod working;

pub use subject::Subject;
