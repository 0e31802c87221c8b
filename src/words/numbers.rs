//! Numbers as both languages write them.

/// With thousands separated.
pub fn number(number: i64) -> String {
    let (thousands, rest) = (number / 1000, (number % 1000).abs());
    if thousands == 0 { number.to_string() } else { format!("{},{rest:03}", self::number(thousands)) }
}

/// In at most four characters: `950`, `2.3k`, `41k`, `1.2M`.
pub fn compact(number: i64) -> String {
    match number {
        ..1000 => number.to_string(),
        1000..10_000 => format!("{}.{}k", number / 1000, number / 100 % 10),
        10_000..1_000_000 => format!("{}k", number / 1000),
        1_000_000..10_000_000 => format!("{}.{}M", number / 1_000_000, number / 100_000 % 10),
        _ => format!("{}M", number / 1_000_000),
    }
}

/// With two decimals.
pub fn ratio(ratio: f64) -> String {
    let hundredths = (ratio * 100.0).round() as i64;
    format!("{}.{:02}×", hundredths / 100, hundredths % 100)
}

pub fn percent(share: f64) -> String {
    let tenths = (share * 1000.0).round() as i64;
    format!("{}.{}%", tenths / 10, tenths % 10)
}

pub fn bytes(bytes: i64) -> String {
    match bytes {
        ..10_240 => format!("{} B", number(bytes)),
        10_240..10_485_760 => format!("{} KiB", number(bytes >> 10)),
        _ => format!("{} MiB", number(bytes >> 20)),
    }
}
