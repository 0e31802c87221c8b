//! What Kafka accepts as a name, and how it orders names.

use super::worded;
use std::cmp::Ordering;

pub const MAX_NAME_LENGTH: usize = 249;

worded! {
    NameError "name" {
        Empty,
        Dots,
        TooLong { limit: usize },
        BadCharacter { character: char },
    }
}

/// The rule for topic names, which `group.instance.id` follows too.
pub fn check_topic_name(name: &str) -> Result<(), NameError> {
    if let Some(character) = name.chars().find(|c| !c.is_ascii_alphanumeric() && !"._-".contains(*c)) {
        return Err(NameError::BadCharacter { character });
    }
    if name == "." || name == ".." {
        return Err(NameError::Dots);
    }
    check_label(name)
}

/// The rule for group and client ids, which may hold any character.
pub fn check_label(name: &str) -> Result<(), NameError> {
    if name.trim().is_empty() {
        Err(NameError::Empty)
    } else if name.chars().count() > MAX_NAME_LENGTH {
        Err(NameError::TooLong { limit: MAX_NAME_LENGTH })
    } else {
        Ok(())
    }
}

/// Metric names write `.` as `_`, so Kafka refuses a topic that differs from another only there.
pub fn collide(a: &str, b: &str) -> bool {
    a.replace('.', "_") == b.replace('.', "_")
}

/// Reads a partition as Kafka prints it: `orders-4`.
pub fn split_partition(name: &str) -> Option<(&str, u32)> {
    name.rsplit_once('-').and_then(|(topic, number)| Some((topic, number.parse().ok()?)))
}

pub fn is_internal(topic: &str) -> bool {
    matches!(topic, "__consumer_offsets" | "__transaction_state" | "__share_group_state")
}

/// The partition of `__consumer_offsets` that holds a group: its id's `hashCode()`, over the default of 50.
pub fn offsets_partition(group: &str) -> usize {
    let hash = group.encode_utf16().fold(0_i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
    hash.checked_abs().unwrap_or(0) as usize % 50
}

/// Java's `String.compareTo`: by UTF-16 code unit.
pub fn java_order(a: &str, b: &str) -> Ordering {
    match a.bytes().zip(b.bytes()).find(|(x, y)| x != y) {
        None => a.len().cmp(&b.len()),
        Some((x, y)) if x.is_ascii() || y.is_ascii() => x.cmp(&y),
        Some(_) => a.encode_utf16().cmp(b.encode_utf16()),
    }
}
