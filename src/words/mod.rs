//! Everything that is said to a person, from the Fluent catalogues in `static/locales`. Start with [`tr!`].
//!
//! In a catalogue, `` `x` `` is code, and `⟨shown|id⟩` is a term whose definition is the message `term-id`.

mod keys;
mod numbers;
mod text;

pub use keys::{Labels, quoted, visible};
pub use numbers::{bytes, compact, number, percent, ratio};
pub use text::{Piece, Text};

use fluent_bundle::types::{FluentNumber, FluentNumberOptions};
use fluent_bundle::{FluentArgs, FluentBundle, FluentResource, FluentValue};
use serde_json::Value;
use std::cell::{Cell, RefCell};

#[derive(Debug)]
pub struct Language {
    pub tag: &'static str,
    /// In the language itself.
    pub name: &'static str,
    catalogue: &'static str,
}

const fn built_in(catalogue: &str) -> &str {
    if cfg!(feature = "fetched-catalogues") { "" } else { catalogue }
}

pub static LANGUAGES: &[Language] = &[
    Language { tag: "en", name: "English", catalogue: built_in(include_str!("../../static/locales/en.ftl")) },
    Language { tag: "zh-CN", name: "中文", catalogue: built_in(include_str!("../../static/locales/zh-CN.ftl")) },
];

/// The glossary, in the order of a record's way. Each has the messages `glossary-ID` and `term-ID`.
#[rustfmt::skip]
pub const TERMS: &[&str] = &[
    "kafka", "record", "key", "timestamp", "producer", "serializer", "partitioner", "hash", "batch", "buffer", "acks",
    "metadata", "topic", "partition", "offset", "skew", "broker", "replica", "leader", "isr", "watermark", "controller",
    "consumer", "poll", "commit", "lag", "group", "coordinator", "heartbeat", "assignor", "rebalance", "share-group",
];

thread_local! {
    static LANGUAGE: Cell<&'static Language> = Cell::new(&LANGUAGES[0]);
    static BUNDLE: RefCell<Option<FluentBundle<FluentResource>>> = const { RefCell::new(None) };
}

pub fn language() -> &'static Language {
    LANGUAGE.get()
}

/// Switches this thread's language. An unknown tag means English.
pub fn speak(tag: &str) {
    let wanted = LANGUAGES.iter().find(|language| language.tag == tag).unwrap_or(&LANGUAGES[0]);
    if LANGUAGE.replace(wanted).tag != wanted.tag {
        BUNDLE.set(None);
    }
}

/// The same, with a catalogue that has been fetched.
pub fn speak_from(tag: &str, catalogue: &str) {
    speak(tag);
    BUNDLE.set(Some(load(catalogue)));
}

fn load(catalogue: &str) -> FluentBundle<FluentResource> {
    let mut bundle = FluentBundle::new(language().tag.parse().into_iter().collect());
    bundle.set_use_isolating(false);
    bundle.set_transform(Some(text::protect_markup));
    bundle.set_formatter(Some(|value, _| match value {
        FluentValue::Number(count) if count.options.use_grouping => Some(number(count.value as i64)),
        _ => None,
    }));
    let resource = FluentResource::try_new(catalogue.into()).unwrap_or_else(|(readable, _)| readable);
    bundle.add_resource_overriding(resource);
    bundle
}

/// The value of a message's variable. The one named `count` has its thousands separated.
pub trait Variable {
    fn value(&self, name: &str) -> FluentValue<'_>;
}

fn numeric(value: f64, name: &str) -> FluentValue<'static> {
    // A variant such as `[1]` matches only a number with the default options, among which is grouping.
    let use_grouping = name == "count" || value.fract() == 0.0 && value.abs() < 1000.0;
    FluentNumber::new((value * 100.0).round() / 100.0, FluentNumberOptions { use_grouping, ..Default::default() })
        .into()
}

macro_rules! numeric_variables {
    ($($type:ty),+) => {$(
        impl Variable for $type {
            fn value(&self, name: &str) -> FluentValue<'_> {
                numeric(*self as f64, name)
            }
        }
    )+};
}
numeric_variables!(u8, u16, u32, u64, usize, i64, f64);

impl Variable for str {
    fn value(&self, _: &str) -> FluentValue<'_> {
        self.into()
    }
}

impl Variable for String {
    fn value(&self, _: &str) -> FluentValue<'_> {
        self.as_str().into()
    }
}

impl Variable for Text {
    fn value(&self, _: &str) -> FluentValue<'_> {
        self.marked().into()
    }
}

impl<T: Variable + ?Sized> Variable for &T {
    fn value(&self, name: &str) -> FluentValue<'_> {
        T::value(self, name)
    }
}

/// A message that is missing shows as its id.
pub fn say(id: &str, variables: &[(&str, &dyn Variable)]) -> Text {
    BUNDLE.with_borrow_mut(|bundle| {
        let bundle = bundle.get_or_insert_with(|| load(language().catalogue));
        let Some(pattern) = bundle.get_message(id).and_then(|message| message.value()) else { return id.into() };
        let arguments: FluentArgs = variables.iter().map(|&(name, variable)| (name, variable.value(name))).collect();
        Text::from(&*bundle.format_pattern(pattern, Some(&arguments), &mut Vec::new()))
    })
}

/// `tr!("id", count, name = value)`: a message with its variables.
macro_rules! tr {
    ($id:expr $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::words::say($id, &[$((stringify!($name), $crate::words::tr!(@value $name $($value)?))),*])
    };
    (@value $name:ident) => { &$name };
    (@value $name:ident $value:expr) => { &$value };
}
pub(crate) use tr;

/// The message for one of a family, such as `life-running`.
pub fn named(family: &str, name: &str) -> Text {
    say(&format!("{family}-{}", name.replace('.', "-").to_ascii_lowercase()), &[])
}

/// Words `{kind, ...fields}` as the message `PREFIX-kind`. A field that is such an object is named after its prefix.
pub fn of_kind(prefix: &str, data: &Value) -> Text {
    let variable = |name: &str, value: &Value| -> Box<dyn Variable> {
        match value {
            Value::String(_) | Value::Null if name == "key" => Box::new(quoted(value.as_str())),
            Value::String(text) => Box::new(text.clone()),
            Value::Number(number) => Box::new(number.as_f64().unwrap_or(0.0)),
            Value::Object(_) => Box::new(of_kind(name, value)),
            other => Box::new(other.to_string()),
        }
    };
    let fields = data.as_object().into_iter().flatten();
    let values: Vec<_> = fields.map(|(name, value)| (name.as_str(), variable(name, value))).collect();
    let variables: Vec<_> = values.iter().map(|(name, value)| (*name, &**value)).collect();
    say(&format!("{prefix}-{}", data["kind"].as_str().unwrap_or_default()), &variables)
}
