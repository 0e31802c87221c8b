//! Moments and durations as they are shown.

use crate::sim::{EPOCH_MS, Time};
use crate::words::{Text, tr};

/// `01:02.3`, with hours once there are any.
pub fn clock(time: Time) -> String {
    let tenths = time.0.max(0) / 100_000;
    let hours = if tenths >= 36_000 { format!("{}:", tenths / 36_000) } else { String::new() };
    format!("{hours}{:02}:{:02}.{}", tenths / 600 % 60, tenths / 10 % 60, tenths % 10)
}

/// Whole seconds left, rounded up.
pub fn countdown(time: Time) -> String {
    let seconds = (time.0 + 999_999) / 1_000_000;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// Milliseconds, or seconds to a tenth.
pub fn duration(time: Time) -> Text {
    match time.as_ms() {
        ms @ ..100.0 => tr!("milliseconds", ms = (ms * 10.0).round() / 10.0),
        ms => tr!("seconds", seconds = (ms / 100.0).round() / 10.0),
    }
}

/// On the run's own clock, unless it is nowhere near.
pub fn timestamp(ms: i64) -> String {
    match ms.saturating_sub(EPOCH_MS) {
        since @ -86_400_000..86_400_000 => {
            format!("{}{}", if since < 0 { "−" } else { "" }, clock(Time::ms(since.abs())))
        }
        _ => ms.to_string(),
    }
}
