//! Reads typed data from parsed JSON. An error names the path to the bad value, such as `topics[0].partitions`.
//!
//! `serde_json` can do this itself, but it compiles its parser into every type, and the page has to download that.

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Unexpected, Visitor};
use serde_json::Value;

#[derive(Debug)]
pub struct Error(Box<(String, String)>);

impl Error {
    fn within(mut self, step: &str) -> Self {
        self.0.0.insert_str(0, step);
        self
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (path, cause) = &*self.0;
        if path.is_empty() {
            formatter.write_str(cause)
        } else {
            write!(formatter, "{}: {cause}", path.trim_start_matches('.'))
        }
    }
}

impl std::error::Error for Error {}

impl de::Error for Error {
    fn custom<T: std::fmt::Display>(cause: T) -> Self {
        Self(Box::new((String::new(), cause.to_string())))
    }
}

pub fn from_value<T: DeserializeOwned>(value: &Value) -> Result<T, Error> {
    T::deserialize(Reader(value))
}

pub fn from_str<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    from_value(&parse(text)?)
}

pub fn parse(text: &str) -> Result<Value, Error> {
    text.parse().map_err(de::Error::custom)
}

/// A string's own text, and any other value as JSON.
pub fn text(value: &Value) -> String {
    let whole = integer(value).map(|number| number.to_string());
    whole.unwrap_or_else(|| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

#[derive(Clone, Copy)]
pub struct Reader<'a>(pub &'a Value);

struct Items<'a>(&'a [Value], usize);
struct Entries<'a>(serde_json::map::Iter<'a>, (&'a str, &'a Value));

impl<'a> Reader<'a> {
    fn wrong(self, expected: &dyn de::Expected) -> Error {
        de::Error::invalid_type(Unexpected::Other(&self.0.to_string().chars().take(40).collect::<String>()), expected)
    }

    fn entries(self, expected: &dyn de::Expected) -> Result<Entries<'a>, Error> {
        self.0.as_object().map(|map| Entries(map.iter(), ("", self.0))).ok_or_else(|| self.wrong(expected))
    }
}

/// Methods that take one kind of JSON value, so that a type's visitor is compiled for that kind alone.
macro_rules! only {
    ($get:path, $visit:ident: $($method:ident)+) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            expect($get(self.0), self, &visitor).and_then(|value| visitor.$visit(value))
        }
    )+};
}

/// Some tools write 6 as `6.0`.
fn integer(value: &Value) -> Option<i64> {
    value.as_i64().or_else(|| value.as_f64().filter(|n| n.fract() == 0.0 && n.abs() < 9e15).map(|n| n as i64))
}

pub fn natural(value: &Value) -> Option<u64> {
    value.as_u64().or_else(|| integer(value)?.try_into().ok())
}

fn expect<T>(value: Option<T>, reader: Reader, expected: &dyn de::Expected) -> Result<T, Error> {
    value.ok_or_else(|| reader.wrong(expected))
}

impl<'de> de::Deserializer<'de> for Reader<'de> {
    type Error = Error;

    only!(Value::as_bool, visit_bool: deserialize_bool);
    only!(natural, visit_u64: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);
    only!(integer, visit_i64: deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64);
    only!(Value::as_f64, visit_f64: deserialize_f32 deserialize_f64);
    only!(Value::as_str, visit_str: deserialize_str deserialize_string deserialize_char deserialize_identifier);
    serde::forward_to_deserialize_any!(bytes byte_buf unit unit_struct ignored_any);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(_) => self.deserialize_bool(visitor),
            Value::Number(number) if number.is_u64() => self.deserialize_u64(visitor),
            Value::Number(number) if number.is_i64() => self.deserialize_i64(visitor),
            Value::Number(_) => self.deserialize_f64(visitor),
            Value::String(_) => self.deserialize_str(visitor),
            Value::Array(_) => self.deserialize_seq(visitor),
            Value::Object(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        expect(self.0.as_array(), self, &visitor).and_then(|items| visitor.visit_seq(Items(items, 0)))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        let items = self.0.as_array().filter(|items| items.len() == length);
        expect(items, self, &visitor).and_then(|items| visitor.visit_seq(Items(items, 0)))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, length: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.entries(&visitor).and_then(|entries| visitor.visit_map(entries))
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        self.deserialize_map(visitor)
    }

    /// A variant is its name, or an object of its name and its content.
    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        let variant = match self.0 {
            Value::String(name) => Some(Variant(name, &Value::Null)),
            Value::Object(map) if map.len() == 1 => map.iter().next().map(|(name, content)| Variant(name, content)),
            _ => None,
        };
        expect(variant, self, &visitor).and_then(|variant| visitor.visit_enum(variant))
    }
}

impl<'de> de::SeqAccess<'de> for Items<'de> {
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Error> {
        let Some(item) = self.0.get(self.1) else { return Ok(None) };
        self.1 += 1;
        seed.deserialize(Reader(item)).map(Some).map_err(|error| self.blame(error))
    }
}

impl Items<'_> {
    fn blame(&self, error: Error) -> Error {
        error.within(&format!("[{}]", self.1 - 1))
    }
}

impl<'de> de::MapAccess<'de> for Entries<'de> {
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Error> {
        let Some((name, value)) = self.0.next() else { return Ok(None) };
        self.1 = (name, value);
        seed.deserialize(StrDeserializer::new(name)).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Error> {
        seed.deserialize(Reader(self.1.1)).map_err(|error| error.within(self.1.0).within("."))
    }
}

struct Variant<'a>(&'a str, &'a Value);

impl<'de> de::EnumAccess<'de> for Variant<'de> {
    type Error = Error;
    type Variant = Reader<'de>;

    fn variant_seed<V: DeserializeSeed<'de>>(self, seed: V) -> Result<(V::Value, Reader<'de>), Error> {
        seed.deserialize(StrDeserializer::new(self.0)).map(|variant| (variant, Reader(self.1)))
    }
}

impl<'de> de::VariantAccess<'de> for Reader<'de> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        let empty = self.0.is_null() || self.0.as_object().is_some_and(|fields| fields.is_empty());
        if empty { Ok(()) } else { Err(self.wrong(&"nothing")) }
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Error> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_tuple(self, length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_map(self, visitor)
    }
}
