//! The client profiles: how each turns key bytes into a partition.

use super::partitioner::Spread;
use super::{Hash, choices};

choices! {
    #[derive(Default)]
    Client {
        #[default]
        Java,
        Librdkafka,
        LibrdkafkaMurmur2 = "librdkafka-murmur2",
        LibrdkafkaFnv1a = "librdkafka-fnv1a",
        KafkaPython,
        Kafkajs,
        KafkajsLegacy,
        Sarama,
        SaramaReference,
        KafkaGo,
        KafkaGoHash,
        FranzGo,
        RubyKafka,
        Murmur2Unsigned = "murmur2-unsigned",
    }
}

choices! {
    /// How a 32-bit hash becomes a number that is not negative.
    Sign { Mask, Abs, Unsigned }
}

/// The steps from key bytes to the number that is taken modulo the partition count.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HashSteps {
    pub function: Hash,
    /// As the client's language would print it: signed, unless the sign rule is [`Sign::Unsigned`].
    pub hash: i64,
    pub sign: Sign,
    pub number: u32,
}

impl Client {
    /// `None` where the key is ignored.
    fn rule(self) -> Option<(Hash, Sign)> {
        Some(match self {
            Self::Java | Self::LibrdkafkaMurmur2 | Self::KafkaPython | Self::Kafkajs | Self::FranzGo => {
                (Hash::Murmur2, Sign::Mask)
            }
            Self::Murmur2Unsigned => (Hash::Murmur2, Sign::Unsigned),
            Self::Librdkafka | Self::RubyKafka => (Hash::Crc32, Sign::Unsigned),
            Self::KafkajsLegacy => (Hash::LegacyMurmur2, Sign::Mask),
            Self::LibrdkafkaFnv1a | Self::Sarama | Self::KafkaGoHash => (Hash::Fnv1a, Sign::Abs),
            Self::SaramaReference => (Hash::Fnv1a, Sign::Mask),
            Self::KafkaGo => return None,
        })
    }

    pub fn ignores_keys(self) -> bool {
        self.rule().is_none()
    }

    /// Whether it places every key as Java does.
    pub fn agrees_with_java(self) -> bool {
        self.rule() == Self::Java.rule()
    }

    /// `None` where the client does not hash this key: librdkafka's default treats an empty key as null.
    pub fn hash(self, key: &[u8]) -> Option<HashSteps> {
        if self == Self::Librdkafka && key.is_empty() {
            return None;
        }
        let (function, sign) = self.rule()?;
        let bits = function.of(key);
        let (hash, number) = match sign {
            Sign::Mask => (i64::from(bits as i32), bits & 0x7fff_ffff),
            Sign::Abs => (i64::from(bits as i32), (bits as i32).unsigned_abs()),
            Sign::Unsigned => (i64::from(bits), bits),
        };
        Some(HashSteps { function, hash, sign, number })
    }

    /// The key's partition, or `None` where it is not hashed or there are no partitions.
    pub fn partition(self, key: &[u8], partitions: u32) -> Option<u32> {
        self.hash(key)?.number.checked_rem(partitions)
    }

    /// What the client does with a record that it does not hash.
    pub fn keyless(self) -> Spread {
        match self {
            Self::Java => Spread::StickyBytes,
            Self::FranzGo => Spread::StickyFranz,
            Self::Librdkafka | Self::LibrdkafkaMurmur2 | Self::LibrdkafkaFnv1a => Spread::StickyTime,
            Self::KafkaPython | Self::Sarama | Self::SaramaReference | Self::RubyKafka | Self::Murmur2Unsigned => {
                Spread::Random
            }
            Self::Kafkajs | Self::KafkajsLegacy => Spread::Rotation,
            Self::KafkaGo | Self::KafkaGoHash => Spread::BlindRotation,
        }
    }
}
