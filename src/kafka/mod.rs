//! Kafka's rules as pure functions: no clock, no network and no state beyond their arguments.
//!
//! Start with [`Client::partition`] for "which partition?" and [`assignor::assign`] for "which consumer?".

pub mod assignor;
pub mod batch;
mod client;
mod hash;
pub mod names;
pub mod partitioner;
pub mod pattern;
mod random;
mod serializer;

pub use client::{Client, HashSteps, Sign};
pub use hash::Hash;
pub use random::Random;
pub use serializer::{KeyError, MAX_KEY_BYTES, Serializer};

/// The most partitions that routing, assignment and key analysis accept.
pub const MAX_PARTITIONS: u32 = 100_000;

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
                let name = String::deserialize(deserializer)?;
                name.parse().map_err(|_| serde::de::Error::unknown_variant(&name, Self::NAMES))
            }
        }
    };
}
pub(crate) use choices;

/// Declares an enum of reasons or events. It serializes as `{kind, ...fields}`, and the page words it with the
/// catalogue's message `PREFIX-kind`, whose variables are the fields. A field that holds another
/// such enum is named after that enum's prefix.
macro_rules! worded {
    ($(#[$meta:meta])* $name:ident $prefix:literal { $($body:tt)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, strum::VariantNames)]
        #[serde(tag = "kind", rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case")]
        pub enum $name { $($body)* }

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
