//! The browser, as the rest of the page sees it. Nothing here knows the page's state.

pub mod address;
pub mod files;
pub mod host;
pub mod patterns;
pub mod storage;
pub mod worker;
