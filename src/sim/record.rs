//! Records, and the table of the keys and values that they refer to.

use super::{Acks, KeyId, Limit, ProducerId, Refusal, Time, TimestampType};
use crate::kafka::partitioner::Spread;
use crate::kafka::{Client, Serializer};
use hashbrown::HashMap;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Record {
    /// Rises with every `send()` in the run.
    pub id: u64,
    pub timestamp: i64,
    pub sent: Time,
    pub appended: Time,
    pub key: KeyId,
    pub value_size: u32,
    /// Where the value's text is, for a record that somebody typed.
    pub typed: Option<std::num::NonZeroU32>,
    pub route: Route,
    pub producer: ProducerId,
    pub acks: Acks,
    pub clock: TimestampType,
    /// In a log: it is the first of its batch.
    pub opens_batch: bool,
}

/// How a record came to its partition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Route {
    pub by: RoutedBy,
    pub client: Client,
    /// The count that the producer knew of.
    pub partitions: u16,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RoutedBy {
    Explicit,
    Hash,
    Listed,
    Split,
    Pooled,
    Spread(Spread),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    pub text: String,
    pub serializer: Serializer,
    pub bytes: Vec<u8>,
}

impl Key {
    pub fn new(text: &str, serializer: Serializer) -> Result<Self, Refusal> {
        let refuse = |serializer| Refusal::BadKey { text: text.chars().take(40).collect(), serializer };
        Ok(Self { text: text.into(), serializer, bytes: serializer.bytes(text).map_err(refuse)?.into_owned() })
    }

    /// What the serializer makes of a key that may be null.
    pub fn of(text: Option<&str>, serializer: Serializer) -> Result<Option<Self>, Refusal> {
        let null =
            || serializer.null_bytes().map(|bytes| Self { text: "null".into(), serializer, bytes: bytes.into() });
        text.map_or_else(|| Ok(null()), |text| Self::new(text, serializer).map(Some))
    }

    /// What the application passed: `None` for a null that its serializer wrote out.
    pub fn source(&self) -> Option<&str> {
        (self.serializer.null_bytes() != Some(&self.bytes)).then_some(&self.text)
    }
}

impl KeyId {
    pub const NULL: Self = Self(0);
}

#[derive(Clone, Default)]
pub struct Texts {
    keys: Vec<Rc<Key>>,
    /// By their bytes, since `007` and `7` are one int.
    ids: HashMap<(Serializer, Rc<[u8]>), KeyId>,
    values: Vec<Rc<str>>,
}

impl std::fmt::Debug for Texts {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        (&self.keys, &self.values).fmt(formatter)
    }
}

impl Texts {
    #[inline]
    pub fn key(&self, id: KeyId) -> Option<&Key> {
        self.keys.get(id.index().wrapping_sub(1)).map(Rc::as_ref)
    }

    /// How many ids there are, null's included.
    pub fn count(&self) -> usize {
        self.keys.len() + 1
    }

    pub fn spelling(&self, id: KeyId) -> Option<&str> {
        self.key(id).map(|key| key.text.as_str())
    }

    /// As it would be given to `send()`.
    pub fn text(&self, id: KeyId) -> Option<String> {
        self.key(id)?.source().map(str::to_owned)
    }

    /// The id that this key has, or will get if it is sent next.
    pub fn id_of(&self, text: Option<&str>, serializer: Serializer) -> KeyId {
        Key::of(text, serializer).map_or(self.next_id(), |key| key.map_or(KeyId::NULL, |key| self.id_for(&key)))
    }

    fn id_for(&self, key: &Key) -> KeyId {
        self.ids.get(&(key.serializer, key.bytes[..].into())).copied().unwrap_or(self.next_id())
    }

    fn next_id(&self) -> KeyId {
        KeyId::new(self.keys.len() + 1)
    }

    /// The value that a record's `typed` refers to.
    pub fn value(&self, typed: Option<std::num::NonZeroU32>) -> Option<&str> {
        typed.map(|number| &*self.values[number.get() as usize - 1])
    }

    pub(super) fn check_room(&self, keys: &[Option<Key>]) -> Result<(), Refusal> {
        let known = self.keys.len();
        let new = keys.iter().flatten().filter(|key| self.id_for(key).index() > known).count();
        Limit::Keys.check(known + new)
    }

    /// Adds all of the keys or, if that would pass the limit, none.
    pub(super) fn intern(&mut self, keys: Vec<Option<Key>>) -> Result<Vec<KeyId>, Refusal> {
        self.check_room(&keys)?;
        let intern = |key: Option<Key>| {
            let Some(key) = key else { return KeyId::NULL };
            *self.ids.entry((key.serializer, key.bytes[..].into())).or_insert_with(|| {
                self.keys.push(Rc::new(key));
                KeyId::new(self.keys.len())
            })
        };
        Ok(keys.into_iter().map(intern).collect())
    }

    /// What a copy takes. The texts themselves are shared.
    pub(super) fn footprint(&self) -> usize {
        size_of_val(&self.keys[..]) + self.ids.allocation_size() + size_of_val(&self.values[..])
    }

    pub(super) fn add_value(&mut self, value: &str) -> Option<std::num::NonZeroU32> {
        self.values.push(value.into());
        std::num::NonZeroU32::new(self.values.len() as u32)
    }
}
