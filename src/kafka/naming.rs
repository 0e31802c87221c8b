//! How enums are named in files, in the API and in the message catalogues.

use crate::words::{self, Text};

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

/// Declares an enum of reasons or events. It serializes as `{kind, ...fields}`, and is worded by the
/// catalogue's message `PREFIX-kind`, whose variables are the fields. A field that holds another
/// such enum is named after that enum's prefix.
macro_rules! worded {
    ($(#[$meta:meta])* $name:ident $prefix:literal, readable { $($body:tt)* }) => {
        $crate::kafka::worded! { $(#[$meta])* #[derive(serde::Deserialize)] $name $prefix { $($body)* } }
    };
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
                formatter.write_str(&$crate::kafka::Worded::text(self).plain())
            }
        }

        impl std::error::Error for $name {}
    };
}
pub(crate) use worded;

/// Data that can be put into words.
pub trait Worded: serde::Serialize + strum::VariantNames {
    const PREFIX: &str;

    fn text(&self) -> Text {
        words::of_kind(Self::PREFIX, &serde_json::to_value(self).unwrap_or_default())
    }
}
