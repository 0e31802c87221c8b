//! The message catalogues. In a message, text between backticks is code.

use super::dom::el;
use super::host::{self, Store};
use crate::kafka::Worded;
use crate::sim::Time;
use serde_json::Value;
use std::cell::Cell;
use wasm_bindgen::JsValue;
use yew::Html;

/// Tags, each with the language's own name.
pub const LANGUAGES: &[(&str, &str)] = &[("en", "English"), ("zh-CN", "中文")];
/// Stands in for the catalogue's backticks, so that those in a user's text stay as they are.
const CODE: char = '\u{fdd0}';

thread_local! {
    static LANGUAGE: Cell<&'static str> = const { Cell::new("en") };
}

pub fn language() -> &'static str {
    LANGUAGE.get()
}

/// From the address, else as chosen before, else the browser's.
pub fn preferred_language() -> &'static str {
    let browsers = host::window().navigator().languages().to_vec().into_iter().filter_map(|tag| tag.as_string());
    let wishes = host::query("lang").into_iter().chain(Store::Browser.get("language")).chain(browsers);
    let known = |wish: String| {
        LANGUAGES.iter().find(|(tag, _)| wish.get(..2).is_some_and(|w| tag[..2].eq_ignore_ascii_case(w)))
    };
    wishes.filter_map(known).next().map_or("en", |(tag, _)| tag)
}

pub async fn load(tag: &'static str) -> Result<(), String> {
    let source = host::text(&format!("locales/{tag}.ftl")).await?.replace('`', CODE.encode_utf8(&mut [0; 4]));
    host::use_catalogue(tag, &source);
    LANGUAGE.set(tag);
    Ok(())
}

/// A message, which becomes plain text or elements.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message(Box<str>);

impl From<Message> for String {
    fn from(message: Message) -> Self {
        message.0.replace(CODE, "")
    }
}

impl From<Message> for Html {
    fn from(message: Message) -> Self {
        with_code(&message.0, CODE)
    }
}

pub fn with_code(text: &str, mark: char) -> Html {
    let part =
        |(index, part): (usize, &str)| if index % 2 == 1 { el("code").child(part).into() } else { Html::from(part) };
    if text.contains(mark) { text.split(mark).enumerate().map(part).collect() } else { text.into() }
}

/// The value of a message's variable.
pub trait Variable {
    fn value(&self) -> JsValue;
}

macro_rules! variables {
    ($($($type:ty),+ => |$self:ident| $value:expr;)+) => {$($(
        impl Variable for $type {
            fn value(&$self) -> JsValue {
                $value.into()
            }
        }
    )+)+};
}

variables! {
    u8, u16, u32, u64, usize, i64 => |self| *self as f64;
    f64 => |self| (self * 100.0).round() / 100.0;
    String, &str => |self| &**self;
    Message => |self| &*self.0;
}

#[inline(never)]
pub fn say(id: &str, variables: &[(&str, &dyn Variable)]) -> Message {
    variables.iter().for_each(|(name, variable)| host::set_variable(name, variable.value()));
    Message(host::say(id).into())
}

/// `m!("id", count, name = value)`: a message with its variables.
macro_rules! m {
    ($id:expr $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::ui::words::say($id, &[$((stringify!($name), $crate::ui::words::m!(@value $name $($value)?))),*])
    };
    (@value $name:ident) => { &$name };
    (@value $name:ident $value:expr) => { &$value };
}
pub(crate) use m;

/// Like `m!`, as plain text.
macro_rules! t {
    ($($arguments:tt)*) => { String::from($crate::ui::words::m!($($arguments)*)) };
}
pub(crate) use t;

/// The message for one of a family, such as `life-running`.
pub fn named(family: &str, name: &str) -> Message {
    say(&format!("{family}-{}", name.replace('.', "-").to_ascii_lowercase()), &[])
}

pub fn word<T: Worded>(data: &T) -> Message {
    of_kind(T::PREFIX, &serde_json::to_value(data).unwrap_or_default())
}

pub fn of_kind(prefix: &str, data: &Value) -> Message {
    let shown = |name: &str, value: &Value| -> Box<dyn Variable> {
        match value {
            Value::String(_) | Value::Null if name == "key" => Box::new(key(value.as_str())),
            Value::String(text) => Box::new(text.clone()),
            Value::Number(number) => Box::new(number.as_f64().unwrap_or(0.0)),
            Value::Object(_) => Box::new(of_kind(name, value)),
            other => Box::new(other.to_string()),
        }
    };
    let values: Vec<_> =
        data.as_object().into_iter().flatten().map(|(name, value)| (name, shown(name, value))).collect();
    let fields: Vec<_> = values.iter().map(|(name, value)| (name.as_str(), &**value)).collect();
    say(&format!("{prefix}-{}", data["kind"].as_str().unwrap_or_default()), &fields)
}

/// Text with its spaces and invisible characters made visible, cut to a length.
pub fn visible(text: &str, most: usize) -> String {
    let show = |character: char| match character {
        ' ' => "␣".into(),
        '\t' => "⇥".into(),
        '\n' => "↵".into(),
        '"' | '\'' | '\\' => character.to_string(),
        _ if character.escape_debug().len() > 1 || character.is_whitespace() => {
            format!("‹U+{:04X}›", u32::from(character))
        }
        _ => character.to_string(),
    };
    text.chars().take(most).map(show).chain(text.chars().nth(most).map(|_| "…".into())).collect()
}

/// A key in a sentence.
pub fn key(key: Option<&str>) -> String {
    key.map_or_else(|| t!("null-key"), |text| format!("\"{}\"", visible(text, 40)))
}

/// A key on a mark.
pub fn label(key: Option<&str>) -> String {
    key.map_or("∅".into(), |text| if text.is_empty() { "\"\"".into() } else { visible(text, 10) })
}

/// With thousands separated.
pub fn number(number: i64) -> String {
    let (thousands, rest) = (number / 1000, (number % 1000).abs());
    if thousands == 0 { number.to_string() } else { format!("{},{rest:03}", self::number(thousands)) }
}

/// With two decimals.
pub fn ratio(ratio: f64) -> String {
    let hundredths = (ratio * 100.0).round() as i64;
    format!("{}.{:02}×", hundredths / 100, hundredths % 100)
}

pub fn percent(share: f64) -> String {
    let tenths = (share * 1000.0).round() as i64;
    format!("{}.{}%", tenths / 10, tenths % 10)
}

pub fn bytes(bytes: i64) -> String {
    match bytes {
        ..10_240 => format!("{bytes} B"),
        10_240..10_485_760 => format!("{} KiB", bytes >> 10),
        _ => format!("{} MiB", bytes >> 20),
    }
}

/// `01:02.3`, with hours once there are any.
pub fn clock(time: Time) -> String {
    let tenths = time.0.max(0) / 100_000;
    let hours = if tenths >= 36_000 { format!("{}:", tenths / 36_000) } else { String::new() };
    format!("{hours}{:02}:{:02}.{}", tenths / 600 % 60, tenths / 10 % 60, tenths % 10)
}

/// Whole seconds left, rounded up.
pub fn countdown(time: Time) -> String {
    let seconds = (time.0 + 999_999) / 1_000_000;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

pub fn timestamp(ms: i64) -> String {
    let date = js_sys::Date::new(&(ms as f64).into());
    if date.get_time().is_nan() { ms.to_string() } else { format!("{ms} ({})", String::from(date.to_iso_string())) }
}
