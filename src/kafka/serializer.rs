//! From the text of a key to the bytes that a client hashes.

use super::{choices, worded};
use std::borrow::Cow;

pub const MAX_KEY_BYTES: usize = 64 * 1024;

choices! {
    /// Java's `StringSerializer`, `IntegerSerializer`, `LongSerializer`, `UUIDSerializer` and raw bytes.
    #[derive(Default)]
    Serializer { #[default] String, Int, Long, Uuid, Hex }
}

worded! {
    KeyError "serializer" {
        NotInt,
        NotLong,
        NotUuid,
        NotHex,
        TooLong { bytes: usize, limit: usize },
    }
}

impl Serializer {
    /// Nothing is trimmed or normalised, since no client does either.
    pub fn bytes(self, key: &str) -> Result<Cow<'_, [u8]>, KeyError> {
        let bytes: Cow<[u8]> = match self {
            Self::String => key.as_bytes().into(),
            Self::Int => key.parse::<i32>().map_err(|_| KeyError::NotInt)?.to_be_bytes().to_vec().into(),
            Self::Long => key.parse::<i64>().map_err(|_| KeyError::NotLong)?.to_be_bytes().to_vec().into(),
            Self::Uuid => {
                let uuid = uuid::Uuid::try_parse(key).map_err(|_| KeyError::NotUuid)?;
                uuid.hyphenated().encode_lower(&mut [0; 36]).as_bytes().to_vec().into()
            }
            Self::Hex => hex::decode(key).map_err(|_| KeyError::NotHex)?.into(),
        };
        if bytes.len() > MAX_KEY_BYTES {
            return Err(KeyError::TooLong { bytes: bytes.len(), limit: MAX_KEY_BYTES });
        }
        Ok(bytes)
    }
}
