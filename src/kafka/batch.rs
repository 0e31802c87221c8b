//! Sizes in the uncompressed record batch format.

pub const HEADER_BYTES: u32 = 61;

/// Varints are zigzag: one byte up to 63, two up to 8,191.
fn varint(n: i64) -> u32 {
    let zigzag = (n << 1 ^ n >> 63) as u64;
    (70 - (zigzag | 1).leading_zeros()) / 7
}

/// Bytes of a key or value with its length prefix; a size of -1 is null.
fn field(size: i32) -> u32 {
    varint(size.into()) + size.max(0) as u32
}

/// Bytes of a record without headers, at `index` in its batch.
pub fn record_bytes(key_size: i32, value_size: i32, index: u32, timestamp_delta: i64) -> u32 {
    let body = 1 + varint(timestamp_delta) + varint(index.into()) + field(key_size) + field(value_size) + 1;
    varint(body.into()) + body
}

/// The Java producer's upper bound for a batch of this one record, which it takes for an oversized record.
pub fn upper_bound(key_size: i32, value_size: i32) -> u32 {
    HEADER_BYTES + 21 + field(key_size) + field(value_size) + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_match_the_real_producer() {
        assert_eq!(record_bytes(-1, 1000, 0, 0), 1009);
        assert_eq!(HEADER_BYTES + record_bytes(-1, 100, 0, 0), 170);
        assert_eq!([0, -1, 63, 64, 8191, 8192, i64::MIN].map(varint), [1, 1, 1, 2, 2, 3, 10]);
    }
}
