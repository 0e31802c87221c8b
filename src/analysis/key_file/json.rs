//! JSON: objects one after another, as kcat and rpk print them, or an array of objects or of keys.

use super::rows::{Cell, Cells, MAX_ROW_BYTES, Sink};
use super::signature::Head;
use super::{Format, Layout};
use crate::analysis::KeysError;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use std::borrow::Cow;

/// Text is parsed once this much has gathered.
const BATCH_BYTES: usize = 64 << 10;
/// Between two values, wherever an array begins or ends.
const BETWEEN: [char; 6] = [' ', '\t', '\n', ',', '[', ']'];

const RPK_FIELDS: [&str; 6] = ["topic", "value", "headers", "timestamp", "partition", "offset"];

/// An object's fields in their order, with the values unparsed.
struct Fields<'a>(Vec<(Cow<'a, str>, &'a RawValue)>);

#[derive(serde::Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Fields(Vec::with_capacity(12)))
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((Text(name), value)) = map.next_entry()? {
            self.0.push((name, value));
        }
        Ok(self)
    }
}

/// The value that the text begins with, and its length. One that is no object is a single field without a name.
fn first_value(text: &str) -> Option<serde_json::Result<(Fields<'_>, usize)>> {
    let values = serde_json::Deserializer::from_str(text);
    if text.starts_with('{') {
        let mut objects = values.into_iter();
        Some(objects.next()?.map(|fields| (fields, objects.byte_offset())))
    } else {
        let mut values = values.into_iter();
        Some(values.next()?.map(|value| (Fields(vec![("".into(), value)]), values.byte_offset())))
    }
}

pub fn cell(value: &RawValue) -> Cell<'_> {
    match value.get() {
        "null" => Cell::Null,
        json if json.starts_with(['{', '[']) => Cell::Nested(json),
        json if json.starts_with('"') => {
            serde_json::from_str(json).map_or(Cell::Nested(json), |Text(text)| Cell::Text(text))
        }
        number => Cell::Text(number.into()),
    }
}

pub fn signature(head: &Head) -> Option<Layout> {
    let skip = head.first(|line| line.trim_start().starts_with(['{', '[']))?;
    let has_value_column = head.lines.iter().any(|line| line.trim_start().contains('\t') && !line.contains(":\t"));
    let text = head.lines[skip..].join("\n");
    let mut rest = text.trim_start_matches(BETWEEN);
    let (mut fields, mut values) = (Vec::<String>::new(), 0);
    while let Some(Ok((found, length))) = first_value(rest) {
        let new: Vec<_> = found.0.into_iter().filter(|(name, _)| !fields.iter().any(|field| field == name)).collect();
        fields.extend(new.into_iter().map(|(name, _)| name.into_owned()).take(100_usize.saturating_sub(fields.len())));
        (rest, values) = (rest[length..].trim_start_matches(BETWEEN), values + 1);
    }
    // rpk leaves out a key that is null.
    if fields.iter().any(|field| field == "offset") && fields.iter().all(|field| RPK_FIELDS.contains(&field.as_str())) {
        fields.push("key".into());
    }
    let is_nested = text.trim_start().strip_prefix('[').is_some_and(|inner| inner.trim_start().starts_with('['));
    let is_one_array = serde_json::from_str::<Vec<&RawValue>>(&text).map_or_else(|error| error.is_eof(), |_| true);
    let is_stream = !fields.contains(&String::new()) && (rest.is_empty() || rest.starts_with('{') || values > 1);
    let is_json = values > skip && !has_value_column && !is_nested && (is_one_array || is_stream);
    is_json.then(|| Layout { skip, fields, ..Layout::of(Format::Json, "") })
}

pub struct Json<'a> {
    fields: &'a [String],
    /// What has not been parsed, and its first and last line.
    pending: String,
    lines: (u64, u64),
    /// A long value is tried again only when its text has doubled.
    next_try: usize,
}

impl<'a> Json<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self { fields: &layout.fields, pending: String::new(), lines: (1, 1), next_try: BATCH_BYTES }
    }

    /// A line, or a part of one.
    pub fn push(&mut self, line: u64, text: &str, sink: &mut impl Sink) -> Result<(), KeysError> {
        self.pending.extend((std::mem::replace(&mut self.lines.1, line)..line).map(|_| '\n'));
        self.pending += text;
        if self.pending.len() < self.next_try { Ok(()) } else { self.parse(false, sink) }
    }

    pub fn finish(mut self, sink: &mut impl Sink) -> Result<(), KeysError> {
        self.parse(true, sink)
    }

    fn parse(&mut self, is_last: bool, sink: &mut impl Sink) -> Result<(), KeysError> {
        let (mut done, mut cells) = (0, Vec::new());
        let count_lines = |text: &str| memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64;
        loop {
            let rest = self.pending[done..].trim_start_matches(BETWEEN);
            let start = self.pending.len() - rest.len();
            let line = self.lines.0 + count_lines(&self.pending[done..start]);
            let (Fields(found), length) = match first_value(rest) {
                // A number at the very end may go on.
                Some(Ok((fields, length))) if is_last || length < rest.len() => (fields, length),
                Some(Err(error)) if is_last || !error.is_eof() => {
                    return Err(KeysError::NotJson { line: line + (error.line() as u64).saturating_sub(1) });
                }
                _ if rest.len() > MAX_ROW_BYTES => return Err(KeysError::LineTooLong { line }),
                _ => break,
            };
            let field = |wanted: &str| found.iter().find(|(name, _)| name == wanted).map(|&(_, value)| value);
            let left_out = || field("offset").map(|_| RawValue::NULL);
            cells.clear();
            cells.extend(self.fields.iter().map(|name| field(name).or_else(left_out)));
            sink.row(line, Cells::Json(&cells))?;
            (done, self.lines.0) = (start + length, line + count_lines(&rest[..length]));
        }
        self.pending.drain(..done);
        self.next_try = BATCH_BYTES.max(2 * self.pending.len());
        Ok(())
    }
}
