//! Text, arriving in chunks, to rows of cells. Every line that is not part of a row is reported too.

use super::console::Console;
use super::delimited::Delimited;
use super::json::Json;
use super::sql::Sql;
use super::{Format, Layout, Quirk, Skip};
use crate::analysis::KeysError;
use crate::analysis::chatter::{self, Chatter, Listener};
use serde_json::value::RawValue;
use std::borrow::Cow;

pub const MAX_ROW_BYTES: usize = 32 << 20;
const MOST_COLUMNS: usize = 200;
const SAMPLE_ROWS: usize = 400;

#[derive(Clone, Copy)]
pub enum Cells<'a> {
    Whole(&'a str),
    /// `None` for a cell that is cut short.
    List(&'a [Option<&'a str>]),
    /// A line and its separator.
    Split(&'a str, &'a str),
    /// Cells end to end, and where each ends.
    Packed(&'a str, &'a [usize]),
    Json(&'a [Option<&'a RawValue>]),
}

pub enum Cell<'a> {
    Text(Cow<'a, str>),
    Null,
    /// An object or an array, whose bytes in Kafka cannot be known from this.
    Nested(&'a str),
}

impl<'a> Cells<'a> {
    #[inline]
    pub fn get(self, column: usize) -> Option<Cell<'a>> {
        let text = match self {
            Self::Whole(line) => (column == 0).then_some(line),
            Self::List(cells) => *cells.get(column)?,
            Self::Split(line, " ") => line.split(' ').filter(|cell| !cell.is_empty()).nth(column),
            Self::Split(line, "\t") => line.split('\t').nth(column),
            Self::Split(line, separator) => line.split(separator).nth(column),
            Self::Packed(text, ends) => {
                let start = column.checked_sub(1).map_or(Some(&0), |previous| ends.get(previous));
                text.get(*start?..*ends.get(column)?)
            }
            Self::Json(values) => return values.get(column)?.map(super::json::cell),
        };
        text.map(|text| Cell::Text(text.into()))
    }

    /// As they are shown.
    pub fn texts(self) -> Vec<String> {
        let width = match self {
            Self::Whole(_) => 1,
            Self::Split(line, separator) => {
                let cells = line.split(separator).filter(|cell| separator != " " || !cell.is_empty());
                return cells.take(MOST_COLUMNS).map(str::to_owned).collect();
            }
            Self::List(cells) => cells.len(),
            Self::Packed(_, ends) => ends.len(),
            Self::Json(values) => values.len(),
        };
        let show = |column| match self.get(column) {
            Some(Cell::Text(text)) => text.into_owned(),
            Some(Cell::Nested(json)) => json.into(),
            Some(Cell::Null) => "null".into(),
            None => String::new(),
        };
        (0..width).map(show).collect()
    }
}

/// Takes what the lines turn out to be.
pub trait Sink {
    fn row(&mut self, line: u64, cells: Cells) -> Result<(), KeysError>;
    fn skipped(&mut self, _line: u64, _why: Skip, _text: &str) {}
    fn footer(&mut self, _count: u64) {}
}

enum Splitter<'a> {
    Lines,
    UniqC,
    Labelled,
    Table(Box<Delimited<'a>>),
    Console(Console<'a>),
    Json(Json<'a>),
    Sql(Sql),
}

pub struct Rows<'a> {
    layout: &'a Layout,
    splitter: Splitter<'a>,
    listener: Listener,
    has_chatter: bool,
    line: u64,
    titles: usize,
    /// The start of a line whose end is in a later chunk.
    partial: String,
    after_cr: bool,
}

#[inline]
pub fn is_blank(line: &str) -> bool {
    line.bytes().all(|byte| byte == b' ' || byte == b'\t')
}

/// `Key: a` or `Key (1 bytes): a`, up to any tab.
pub fn labelled_key(line: &str) -> Option<&str> {
    let (label, key) = line.strip_prefix("Key")?.split_once(':')?;
    let key = key.trim_start_matches(' ').split('\t').find(|key| !key.is_empty()).unwrap_or_default();
    (label.trim().is_empty() || label.ends_with(" bytes)")).then_some(key)
}

impl<'a> Rows<'a> {
    pub fn new(layout: &'a Layout) -> Result<Self, KeysError> {
        let splitter = match layout.format {
            Format::Lines => Splitter::Lines,
            Format::UniqC => Splitter::UniqC,
            Format::Labelled => Splitter::Labelled,
            Format::Table => Splitter::Table(Delimited::new(layout)?.into()),
            Format::Console => Splitter::Console(Console::new(layout)?),
            Format::Json => Splitter::Json(Json::new(layout)),
            Format::Sql => Splitter::Sql(Sql::new(layout)),
        };
        let (listener, partial) = Default::default();
        let has_chatter = layout.says(Quirk::Chatter, true);
        Ok(Self { layout, splitter, listener, has_chatter, line: 0, titles: layout.skip, partial, after_cr: false })
    }

    pub fn feed(&mut self, text: &str, sink: &mut impl Sink) -> Result<(), KeysError> {
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()) {
            let piece = &text[std::mem::replace(&mut start, end + 1)..end];
            let is_cr = text.as_bytes()[end] == b'\r';
            let after_cr = std::mem::replace(&mut self.after_cr, is_cr);
            if !self.partial.is_empty() {
                let line = std::mem::take(&mut self.partial) + piece;
                self.take_line(&line, sink)?;
            } else if !after_cr || is_cr || !piece.is_empty() {
                self.take_line(piece, sink)?;
            }
        }
        self.partial += &text[start..];
        match &mut self.splitter {
            // A whole array may stand on one line.
            Splitter::Json(json) if self.partial.len() > 1 << 20 => {
                json.push(self.line + 1, &std::mem::take(&mut self.partial), sink)
            }
            _ if self.partial.len() > MAX_ROW_BYTES => Err(KeysError::LineTooLong { line: self.line + 1 }),
            _ => Ok(()),
        }
    }

    /// Returns the number of lines.
    pub fn finish(mut self, sink: &mut impl Sink) -> Result<u64, KeysError> {
        if !self.partial.is_empty() {
            let line = std::mem::take(&mut self.partial);
            self.take_line(&line, sink)?;
        }
        match self.splitter {
            Splitter::Json(json) => json.finish(sink)?,
            Splitter::Table(table) => table.finish()?,
            _ => {}
        }
        Ok(self.line)
    }

    #[inline]
    fn take_line(&mut self, text: &str, sink: &mut impl Sink) -> Result<(), KeysError> {
        self.line += 1;
        let line = self.line;
        if let Some(at) = chatter::interruption(text).filter(|_| self.has_chatter) {
            self.partial = text[..at].into();
            sink.skipped(line, Skip::Notice, &text[at..]);
            return Ok(());
        }
        if let Some(why) = self.reason_to_skip(text, sink) {
            sink.skipped(line, why, text);
            return Ok(());
        }
        match &mut self.splitter {
            Splitter::Lines => sink.row(line, Cells::Whole(text)),
            Splitter::UniqC => {
                let (count, key) = text.trim_start().split_once([' ', '\t']).unwrap_or((text.trim_start(), ""));
                sink.row(line, Cells::List(&[Some(count), Some(key)]))
            }
            Splitter::Labelled => match labelled_key(text) {
                Some(key) => sink.row(line, Cells::Whole(key)),
                None => {
                    sink.skipped(line, Skip::Rest, text);
                    Ok(())
                }
            },
            Splitter::Table(table) => table.take_line(line, text, sink),
            Splitter::Console(console) => console.take_line(line, text, sink),
            Splitter::Json(json) => json.push(line, text, sink),
            Splitter::Sql(sql) => sql.take_line(line, text, sink),
        }
    }

    #[inline]
    fn reason_to_skip(&mut self, text: &str, sink: &mut impl Sink) -> Option<Skip> {
        if matches!(&self.splitter, Splitter::Table(table) if table.is_in_cell()) {
            return None;
        }
        let why = match self.listener.hear(text).filter(|_| self.has_chatter) {
            Some(Chatter::Prompt) => Skip::Prompt,
            Some(Chatter::Notice) => Skip::Notice,
            Some(Chatter::Log) => Skip::Log,
            Some(Chatter::Footer(count)) => {
                sink.footer(count);
                Skip::Footer
            }
            None if is_blank(text) => return (self.titles > 0 || !self.is_empty_row(text)).then_some(Skip::Empty),
            None => {
                self.titles = self.titles.checked_sub(1)?;
                Skip::Title
            }
        };
        Some(why)
    }

    /// Whether a blank line is a row of empty cells.
    fn is_empty_row(&self, text: &str) -> bool {
        match self.layout.format {
            Format::Console => text.contains('\t'),
            Format::Sql => !text.is_empty(),
            Format::Lines | Format::Table => self.layout.says(Quirk::EmptyLines, false),
            _ => false,
        }
    }
}

/// The first rows of a file.
#[derive(Default)]
pub struct Sample {
    pub heading: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Sink for Sample {
    fn row(&mut self, _: u64, cells: Cells) -> Result<(), KeysError> {
        self.rows.push(cells.texts());
        // Any error stops the splitting, and this one is never shown.
        if self.rows.len() < SAMPLE_ROWS { Ok(()) } else { Err(KeysError::Empty) }
    }
}

/// Up to anything that goes wrong, which the reading itself will report.
pub fn sample(text: &str, layout: &Layout) -> Sample {
    let (mut sample, mut lenient) = (Sample::default(), layout.clone());
    let assumed =
        [(Quirk::Multiline, true), (Quirk::LookAlike, false), (Quirk::SeparatorInKey, false), (Quirk::Quotes, true)];
    assumed.into_iter().for_each(|(quirk, is_so)| _ = lenient.quirks.entry(quirk).or_insert(is_so));
    let _ =
        Rows::new(&lenient).and_then(|mut rows| rows.feed(text, &mut sample).and_then(|()| rows.finish(&mut sample)));
    if layout.format == Format::Json {
        sample.heading.clone_from(&layout.fields);
    } else if layout.heading && !sample.rows.is_empty() {
        sample.heading = sample.rows.remove(0);
    }
    sample
}
