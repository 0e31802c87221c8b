//! How Apache Kafka routes records and shares them among consumers.
//!
//! [`kafka`] holds the rules as pure functions, [`sim`] runs them on a virtual clock, and [`scenario`] saves and
//! replays a run. With default features off, nothing touches a browser.
//!
//! ```
//! use partition_lab::kafka::Client;
//! use partition_lab::kafka::assignor::{Assignor, Member, Request, assign};
//!
//! assert_eq!(Client::Java.partition("牛".as_bytes(), 12), Some(1));
//!
//! let members = vec![Member::new("a", &["orders"]), Member::new("b", &["orders"])];
//! let request = Request { topics: [("orders".into(), 3)].into(), members };
//! assert_eq!(assign(Assignor::Range, &request)?.by_member()["a"]["orders"], [0, 1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod analysis;
pub mod explain;
pub mod kafka;
pub mod lessons;
pub mod scenario;
pub mod sim;
#[cfg(feature = "web")]
pub mod ui;
pub mod words;
