//! How enums are named in files, in the API and in the message catalogues.

use serde_json::{Map, Value};

/// Declares a set of choices whose kebab-case names are the same in files, in the API and in the page.
macro_rules! choices {
    ($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident $(= $text:literal)?),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(strum::EnumString, strum::IntoStaticStr, strum::VariantArray, strum::VariantNames)]
        #[strum(serialize_all = "kebab-case")]
        pub enum $name { $($(#[$variant_meta])* $(#[strum(serialize = $text)])? $variant),+ }

        impl $name {
            pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;
            pub const NAMES: &[&str] = <Self as strum::VariantNames>::VARIANTS;

            pub fn name(self) -> &'static str {
                self.into()
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str(self.name())
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::kafka::naming::choose(deserializer, Self::NAMES).map(|index| Self::ALL[index])
            }
        }
    };
}
pub(crate) use choices;

pub(crate) fn choose<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
    names: &'static [&str],
) -> Result<usize, D::Error> {
    let name: String = serde::Deserialize::deserialize(deserializer)?;
    names.iter().position(|known| *known == name).ok_or_else(|| serde::de::Error::unknown_variant(&name, names))
}

/// Declares an enum of reasons or events. It serializes as `{kind, ...fields}`, and the page words it with the
/// catalogue's message `PREFIX-kind`, whose variables are the fields. A field that holds another
/// such enum is named after that enum's prefix.
macro_rules! worded {
    ($(#[$meta:meta])* $name:ident $prefix:literal, readable { $($body:tt)* }) => {
        $crate::kafka::worded! { $(#[$meta])* #[derive(serde::Deserialize)] $name $prefix { $($body)* } }
        $crate::kafka::naming::tagged!(read $name, "kind");
    };
    ($(#[$meta:meta])* $name:ident $prefix:literal { $($body:tt)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, strum::VariantNames)]
        #[serde(remote = "Self", rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case")]
        pub enum $name { $($body)* }

        $crate::kafka::naming::tagged!(write $name, "kind");

        impl $crate::kafka::Worded for $name {
            const PREFIX: &str = $prefix;
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                std::fmt::Debug::fmt(self, formatter)
            }
        }

        impl std::error::Error for $name {}
    };
}
pub(crate) use worded;

/// Data that the page puts into words.
pub trait Worded: serde::Serialize + strum::VariantNames {
    const PREFIX: &str;
}

/// Gives an enum that derives with `remote = "Self"` the form `{TAG: variant, ...fields}`. Serde's own `tag` does
/// the same, but compiles every field's type a second time, which the page would have to download.
macro_rules! tagged {
    (write $name:ident, $tag:literal) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let wrapped = Self::serialize(self, serde_json::value::Serializer).unwrap_or_default();
                serde::Serialize::serialize(&$crate::kafka::naming::flatten(wrapped, $tag), serializer)
            }
        }
    };
    (read $name:ident, $tag:literal) => {
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let flat = serde::Deserialize::deserialize(deserializer)?;
                let wrapped = $crate::kafka::naming::unflatten(flat, $tag).map_err(serde::de::Error::custom)?;
                Self::deserialize($crate::kafka::json::Reader(&wrapped)).map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use tagged;

pub(crate) fn flatten(wrapped: Value, tag: &str) -> Value {
    let (variant, mut fields) = match wrapped {
        Value::Object(wrapper) => wrapper.into_iter().next().unwrap_or_default(),
        unit => (unit.as_str().unwrap_or_default().into(), Value::Null),
    };
    fields[tag] = variant.into();
    fields
}

pub(crate) fn unflatten(flat: Value, tag: &str) -> Result<Value, String> {
    let mut fields = if let Value::Object(fields) = flat { fields } else { Map::new() };
    let Some(Value::String(variant)) = fields.remove(tag) else { return Err(format!("missing field `{tag}`")) };
    let mut wrapped = Value::Null;
    wrapped[variant] = fields.into();
    Ok(wrapped)
}
