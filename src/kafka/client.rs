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
        KafkaGoHash,
        FranzGo,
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
    fn rule(self) -> (Hash, Sign) {
        match self {
            Self::Java | Self::LibrdkafkaMurmur2 | Self::KafkaPython | Self::Kafkajs | Self::FranzGo => {
                (Hash::Murmur2, Sign::Mask)
            }
            Self::Librdkafka => (Hash::Crc32, Sign::Unsigned),
            Self::KafkajsLegacy => (Hash::LegacyMurmur2, Sign::Mask),
            Self::LibrdkafkaFnv1a | Self::Sarama | Self::KafkaGoHash => (Hash::Fnv1a, Sign::Abs),
            Self::SaramaReference => (Hash::Fnv1a, Sign::Mask),
        }
    }

    /// `None` where the client does not hash this key: librdkafka's default treats an empty key as null.
    pub fn hash(self, key: &[u8]) -> Option<HashSteps> {
        if self == Self::Librdkafka && key.is_empty() {
            return None;
        }
        let (function, sign) = self.rule();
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
            Self::KafkaPython | Self::Sarama | Self::SaramaReference => Spread::Random,
            Self::Kafkajs | Self::KafkajsLegacy => Spread::Rotation,
            Self::KafkaGoHash => Spread::BlindRotation,
        }
    }

    /// The setting that makes this client place keys as Java does, or `None` if it already does.
    pub fn to_agree_with_java(self) -> Option<&'static str> {
        match self {
            Self::Librdkafka | Self::LibrdkafkaFnv1a => Some("partitioner=murmur2_random"),
            Self::KafkajsLegacy => Some("createPartitioner: Partitioners.DefaultPartitioner"),
            Self::Sarama | Self::SaramaReference => Some("Producer.Partitioner = NewMurmur2Partitioner"),
            Self::KafkaGoHash => Some("Balancer: Murmur2Balancer{}"),
            Self::Java | Self::LibrdkafkaMurmur2 | Self::KafkaPython | Self::Kafkajs | Self::FranzGo => None,
        }
    }
}
