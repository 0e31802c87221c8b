//! The output of `kafka-console-consumer`, and of kcat with `-K`. Nothing in it is quoted, so the hard part is to
//! know where a record begins.

use super::count::is_numeric;
use super::rows::{Cells, Sink};
use super::signature::Head;
use super::{Format, Layout, Quirk, Skip, delimited};
use crate::analysis::KeysError;
use std::collections::BTreeMap;

/// The columns that name themselves, in the order in which they are printed.
const MARKS: [&str; 7] =
    ["CreateTime:", "LogAppendTime:", "NO_TIMESTAMP", "Partition:", "Offset:", "Delivery:", "Epoch:"];
/// The Schema Registry's magic byte, and the top byte of a schema id.
const FRAME: &str = "\0\0";

fn mark(cell: &str) -> Option<&'static str> {
    let is_value = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit() || c == '-') || rest.starts_with("NOT_");
    MARKS.into_iter().find(|mark| cell.strip_prefix(mark).is_some_and(|rest| !mark.ends_with(':') || is_value(rest)))
}

/// The value of `--property NAME=…` in the pasted command.
fn property(head: &Head, name: &str) -> Option<String> {
    let (before, rest) = head.command.split_once(&format!("{name}="))?;
    let is_quote = |character: &char| "\"'".contains(*character);
    let quote = before.chars().next_back().filter(is_quote).or(rest.chars().next().filter(is_quote));
    let value = rest.trim_start_matches(['"', '\'']).split(quote.unwrap_or(' ')).next()?;
    Some(value.replace("\\t", "\t")).filter(|value| !value.is_empty())
}

pub fn prints_values(head: &Head) -> bool {
    property(head, "print.value").is_none_or(|on| on != "false")
}

/// `None` unless the command was pasted along.
pub fn prints_keys(head: &Head) -> Option<bool> {
    head.command.contains("console-consumer").then(|| property(head, "print.key").is_some_and(|on| on == "true"))
}

/// kcat prints a null key as nothing, or as `NULL`. Only the console consumer is known to mean those as text.
pub fn nulls(head: &Head) -> BTreeMap<String, bool> {
    let texts = super::tally::NULL_MARKERS.iter().filter(|_| head.is_console || marks_first(head).is_some());
    let literal = property(head, "null.literal").unwrap_or_else(|| "null".into());
    texts.map(|&text| (text.into(), false)).chain([(literal, true)]).collect()
}

fn marks_first(head: &Head) -> Option<usize> {
    head.first(|line| mark(line).is_some() && line.contains(|c: char| !c.is_alphanumeric() && !":_-".contains(c)))
}

/// With `print.timestamp`, `print.partition` or the like. The separator shows between them.
pub fn marked(head: &Head) -> Option<Layout> {
    let skip = marks_first(head)?;
    let first = head.lines[skip];
    let after_mark = first.trim_start_matches(|c: char| c.is_alphanumeric() || ":_-".contains(c));
    let between = MARKS.iter().filter_map(|mark| after_mark.find(mark)).min().map(|end| &after_mark[..end]);
    let shown = between.filter(|between| !between.contains(char::is_alphanumeric) && !between.trim().is_empty());
    let separator = property(head, "key.separator").or(shown.map(str::to_owned));
    let is_certain = separator.is_some() || after_mark.starts_with('\t');
    let mut layout = columns(head, skip, &separator.unwrap_or_else(|| after_mark.chars().take(1).collect()));
    layout.is_marked = true;
    layout.key.take_if(|_| !is_certain);
    Some(layout)
}

/// A key, a tab and a value.
pub fn bare(head: &Head) -> Option<Layout> {
    let separator = property(head, "key.separator").unwrap_or_else(|| "\t".into());
    let skip = head.lines.iter().position(|line| line.contains(&separator))?;
    let is_in_cells = !head.is_console
        && (skip > 0 || !head.mostly(|line| line.contains(&separator)))
        && delimited::steady_separator(head).is_some();
    (!is_in_cells).then(|| Layout { has_unsure_top: skip > 0, ..columns(head, skip, &separator) })
}

/// The key follows the columns that name themselves, and the headers, which do not.
fn columns(head: &Head, skip: usize, separator: &str) -> Layout {
    let first = Cells::Split(head.lines[skip], separator).texts();
    let marks = first.iter().take_while(|cell| mark(cell).is_some()).count();
    let is_record = |line: &&&str| line.contains(separator) && (marks == 0 || mark(line).is_some());
    let rows: Vec<_> =
        head.lines[skip..].iter().filter(is_record).map(|line| Cells::Split(line, separator).texts()).collect();
    let column = |index: usize| rows.iter().filter_map(move |row| row.get(index));
    let has_headers = property(head, "print.headers").is_some_and(|on| on == "true")
        || column(marks).any(|cell| cell == "NO_HEADERS");
    let key = marks + usize::from(has_headers);
    // Headers on every record look like keys, and a value alone does too.
    let may_be_headers =
        !has_headers && marks > 0 && column(key).all(|cell| cell.contains(':') && !cell.starts_with('{'));
    let has_one_value = rows.iter().any(|row| row.len() == key + 2) || has_headers && column(key + 1).next().is_some();
    let is_numbers = |index: usize| rows.len() > 1 && column(index).skip(1).all(|cell| is_numeric(cell));
    let is_message = |cell: &String| cell.starts_with(['{', '[']) || is_binary(cell);
    let is_table = !head.is_console && key == 0 && (is_numbers(1) || is_numbers(0) && !column(1).any(is_message));
    let is_certain = prints_keys(head).unwrap_or(has_one_value && !may_be_headers && !is_table);
    Layout {
        skip,
        key: is_certain.then_some(key),
        partition: first[..marks].iter().position(|cell| cell.starts_with("Partition:")),
        nulls: nulls(head),
        ..Layout::of(Format::Console, separator)
    }
}

/// What the last record's value has been so far.
#[derive(Clone, Copy, PartialEq)]
enum Value {
    Text,
    /// Indented JSON that has not been closed.
    Open,
    Binary,
    Framed,
}

impl Value {
    fn of(value: &str) -> Self {
        match value {
            "{" | "[" | "[{" | "[ {" => Self::Open,
            _ if value.starts_with(FRAME) => Self::Framed,
            _ if is_binary(value) => Self::Binary,
            _ => Self::Text,
        }
    }
}

#[inline]
fn is_binary(text: &str) -> bool {
    let is_odd = text.bytes().fold(false, |is_odd, byte| is_odd | (byte < b' ') | (byte == 0xef));
    is_odd && text.contains(|character| character < ' ' && character != '\t' || character == '\u{fffd}')
}

pub struct Console<'a> {
    layout: &'a Layout,
    value: Value,
    /// Unknown before the first record.
    has_values: Option<bool>,
    /// The separator, and how a JSON object begins.
    before_json: String,
}

impl<'a> Console<'a> {
    pub fn new(layout: &'a Layout) -> Result<Self, KeysError> {
        let before_json = format!("{}{{\"", layout.separator);
        let console = Self { layout, value: Value::Text, has_values: None, before_json };
        if layout.separator.is_empty() { Err(KeysError::NoSeparator) } else { Ok(console) }
    }

    #[inline]
    pub fn take_line(&mut self, line: u64, text: &str, sink: &mut impl Sink) -> Result<(), KeysError> {
        let (layout, separator) = (self.layout, self.layout.separator.as_str());
        if self.is_rest(line, text)? {
            if self.value == Value::Open && text.starts_with(['}', ']']) {
                self.value = Value::Text;
            }
            sink.skipped(line, Skip::Rest, text);
            return Ok(());
        }
        let key_column = layout.key.unwrap_or(0);
        let from_key = (0..key_column).try_fold(text, |rest, _| Some(split(rest, separator)?.1)).unwrap_or_default();
        let Some((_, value)) = split(from_key, separator) else {
            // A key that holds a line break ends before its value.
            let is_cut = *self.has_values.get_or_insert(false) && layout.is_marked;
            return if is_cut {
                Err(KeysError::KeyHasLineBreak { line })
            } else {
                sink.row(line, Cells::Split(text, separator))
            };
        };
        (self.value, self.has_values) = (Value::of(value), Some(true));
        let may_be_key = self.value == Value::Text && !value.starts_with(['{', '[']) && layout.key.is_some();
        match may_be_key.then(|| value.find(&self.before_json)).flatten() {
            Some(at) if layout.has(Quirk::SeparatorInKey, line, text)? => {
                let key = &from_key[..from_key.len() - value.len() + at];
                let cells: Vec<_> = text.split(separator).take(key_column).chain([key]).map(Some).collect();
                sink.row(line, Cells::List(&cells))
            }
            _ => sink.row(line, Cells::Split(text, separator)),
        }
    }

    /// Whether the line goes on with the last record's value.
    #[inline]
    fn is_rest(&self, line: u64, text: &str) -> Result<bool, KeysError> {
        let layout = self.layout;
        let has = |quirk| Ok(layout.has(quirk, line, text)?);
        let Some(has_values) = self.has_values else { return Ok(false) };
        if layout.is_marked {
            let is_record = mark(text).is_some() && text.contains(&layout.separator);
            return if is_record || has_values { Ok(!is_record) } else { Err(KeysError::KeyHasLineBreak { line }) };
        }
        let Some((first, value)) = split(text, &layout.separator) else {
            return if matches!(self.value, Value::Open | Value::Framed) { Ok(true) } else { has(Quirk::Multiline) };
        };
        match self.value {
            Value::Open if first.trim().is_empty() || layout.separator != "\t" => Ok(true),
            Value::Framed if is_binary(first) => Ok(true),
            Value::Framed if value.starts_with(FRAME) || value == "null" || layout.key > Some(0) => Ok(false),
            Value::Framed => has(Quirk::LookAlike),
            Value::Binary if is_binary(first) => has(Quirk::Multiline),
            // Protobuf often begins with a line break, which leaves no sign in the line before.
            _ if first.bytes().any(|byte| byte < b' ' && byte != b'\t') => has(Quirk::Multiline),
            _ if !layout.says(Quirk::Multiline, false) => Ok(false),
            _ if is_binary(first) => Ok(true),
            _ if first.trim().is_empty() => has(Quirk::LookAlike),
            _ => Ok(false),
        }
    }
}

#[inline]
fn split<'a>(text: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    match separator {
        "\t" => text.split_once('\t'),
        " " => text.trim_start().split_once(' ').map(|(first, rest)| (first, rest.trim_start())),
        _ => text.split_once(separator),
    }
}
