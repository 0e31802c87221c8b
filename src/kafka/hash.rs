//! The four hashes that clients apply to key bytes.

use super::choices;

static CRC32: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);

choices! {
    Hash { Murmur2 = "murmur2", LegacyMurmur2 = "legacy-murmur2", Crc32 = "CRC-32", Fnv1a = "FNV-1a" }
}

impl Hash {
    pub fn of(self, bytes: &[u8]) -> u32 {
        match self {
            Self::Murmur2 => murmur2::murmur2(bytes, murmur2::KAFKA_SEED),
            Self::LegacyMurmur2 => legacy_murmur2(bytes),
            Self::Crc32 => CRC32.checksum(bytes),
            Self::Fnv1a => const_fnv1a_hash::fnv1a_hash_32(bytes, None),
        }
    }
}

/// KafkaJS before 2.0 multiplied in JavaScript floats, and mixed leftover bytes in twice.
fn legacy_murmur2(bytes: &[u8]) -> u32 {
    let times_m = |n: u32| (f64::from(n as i32) * f64::from(0x5bd1_e995)) as i64 as u32;
    let word = |chunk: &[u8]| chunk.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
    let mut hash = murmur2::KAFKA_SEED ^ bytes.len() as u32;
    for chunk in bytes.chunks(4) {
        let k = times_m(word(chunk));
        hash = times_m(hash) ^ times_m(k ^ k >> 24);
        if chunk.len() < 4 {
            hash = times_m(hash ^ word(chunk));
        }
    }
    hash = times_m(hash ^ hash >> 13);
    hash ^ hash >> 15
}
