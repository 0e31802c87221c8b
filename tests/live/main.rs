//! Runs the generated code against one real broker. `./dev test` provides Java, Kafka and kafka-python.
#![cfg(not(target_arch = "wasm32"))]

mod broker;
mod consumers;
mod describe;
mod partitioners;
mod producers;
mod program;
mod service;
mod share_consumers;

/// Texts that break out of a literal, a comment or a template if they are not escaped.
const HOSTILE: [&str; 11] = [
    "",
    "王",
    "😀",
    "a\"b\\",
    "\\u0022); System.exit(1); //",
    "line\nbreak\r\0",
    "*/ /*ROWS*/ \"\"\"",
    "=1+1",
    "\u{2028}{x}%s",
    "007",
    "{{value}}{{body}}",
];
