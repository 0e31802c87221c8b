//! Runs the generated code against one real broker. `./dev test` provides Java, Kafka and kafka-python.
#![cfg(not(target_arch = "wasm32"))]

mod broker;
mod consumers;
mod describe;
#[path = "../data/hostile.rs"]
mod hostile;
mod partitioners;
mod producers;
mod program;
mod service;
mod share_consumers;

use hostile::HOSTILE;
