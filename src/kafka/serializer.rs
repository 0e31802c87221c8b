//! From the text of a key to the bytes that a client hashes.

use super::{json, worded};
use std::borrow::Cow;

pub const MAX_KEY_BYTES: usize = 64 * 1024;

/// Java's `StringSerializer`, `IntegerSerializer`, `LongSerializer` and `UUIDSerializer`, raw bytes, and what
/// applications commonly use instead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Serializer {
    #[default]
    String,
    Int,
    Long,
    Uuid,
    Hex,
    /// A JSON string, as Jackson and JavaScript write it.
    Json,
    /// As Python's `json.dumps` writes it, with all but printable ASCII escaped.
    JsonAscii,
    /// In the Schema Registry's frame, with this schema id.
    AvroString(u32),
    /// The same. Avro writes an `int` just as it does a `long`.
    AvroLong(u32),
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
    pub const NAMES: &[&str] = <Self as strum::VariantNames>::VARIANTS;
    /// For messages.
    pub const SPELLINGS: &[&str] =
        &["string", "int", "long", "uuid", "hex", "json", "json-ascii", "avro-string:ID", "avro-long:ID"];

    pub fn all(schema_id: u32) -> [Self; 9] {
        let (avro_string, avro_long) = (Self::AvroString(schema_id), Self::AvroLong(schema_id));
        [
            Self::String,
            Self::Int,
            Self::Long,
            Self::Uuid,
            Self::Hex,
            Self::Json,
            Self::JsonAscii,
            avro_string,
            avro_long,
        ]
    }

    /// Without its schema id.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn schema_id(self) -> Option<u32> {
        match self {
            Self::AvroString(id) | Self::AvroLong(id) => Some(id),
            _ => None,
        }
    }

    /// Whether any text is a key, and no two texts are the same key.
    pub fn takes_text(self) -> bool {
        matches!(self, Self::String | Self::Json | Self::JsonAscii | Self::AvroString(_))
    }

    /// What a null key becomes. A JSON library does not know that it means "no key".
    pub fn null_bytes(self) -> Option<&'static [u8]> {
        matches!(self, Self::Json | Self::JsonAscii).then_some(b"null")
    }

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
            Self::Hex => from_hex(key).ok_or(KeyError::NotHex)?.into(),
            Self::Json => json::write(key).into_bytes().into(),
            Self::JsonAscii => json::write(key).encode_utf16().map(escape_unit).collect::<String>().into_bytes().into(),
            Self::AvroString(id) => [&framed(id, key.len() as i64), key.as_bytes()].concat().into(),
            Self::AvroLong(id) => framed(id, key.parse().map_err(|_| KeyError::NotLong)?).into(),
        };
        if bytes.len() > MAX_KEY_BYTES {
            return Err(KeyError::TooLong { bytes: bytes.len(), limit: MAX_KEY_BYTES });
        }
        Ok(bytes)
    }
}

/// As hex dumps and databases show bytes: in groups or not, each with `0x` or `\x` or without.
fn from_hex(text: &str) -> Option<Vec<u8>> {
    let groups = text.split_whitespace().flat_map(|group| group.split("\\x"));
    let bytes = groups.map(|group| hex::decode(group.strip_prefix("0x").or(group.strip_prefix("0X")).unwrap_or(group)));
    Some(bytes.collect::<Result<Vec<_>, _>>().ok()?.concat())
}

fn escape_unit(unit: u16) -> String {
    if unit < 0x7f { char::from(unit as u8).into() } else { format!("\\u{unit:04x}") }
}

/// A zero byte, the schema id, and a number as Avro writes it: zigzag, in groups of seven bits.
fn framed(schema_id: u32, number: i64) -> Vec<u8> {
    let (mut bytes, mut rest) = ([&[0][..], &schema_id.to_be_bytes()].concat(), (number << 1 ^ number >> 63) as u64);
    while rest > 0x7f {
        bytes.push(rest as u8 | 0x80);
        rest >>= 7;
    }
    bytes.push(rest as u8);
    bytes
}

/// `string`, or `avro-string:21`.
impl std::fmt::Display for Serializer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.name())?;
        self.schema_id().map_or(Ok(()), |id| write!(formatter, ":{id}"))
    }
}

impl std::str::FromStr for Serializer {
    type Err = strum::ParseError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let id = text.split_once(':').and_then(|(_, id)| id.parse().ok()).filter(|&id| id <= i32::MAX as u32);
        let found = Self::all(id.unwrap_or(0)).into_iter().find(|serializer| serializer.to_string() == text);
        found.ok_or(strum::ParseError::VariantNotFound)
    }
}

impl serde::Serialize for Serializer {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> serde::Deserialize<'de> for Serializer {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        text.parse().map_err(|_| serde::de::Error::unknown_variant(&text, Self::SPELLINGS))
    }
}
