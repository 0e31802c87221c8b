//! Text, arriving in chunks, to rows of cells. Empty rows are dropped.

use super::{Format, Layout};
use crate::analysis::KeysError;
use csv_core::ReadRecordResult;
use serde::Deserialize;

const MAX_ROW_BYTES: usize = 32 << 20;

#[derive(Clone, Copy)]
pub enum Cells<'a> {
    Line(&'a str),
    /// A count and a key.
    Pair(&'a str, &'a str),
    /// A line and its separator; nothing is quoted.
    Split(&'a str, &'a str),
    /// Cells end to end, and where each ends.
    Table(&'a str, &'a [usize]),
    /// The key, or `None` if the line is not a record.
    Kcat(Option<Option<&'a str>>),
}

impl<'a> Cells<'a> {
    #[inline]
    pub fn get(self, column: usize) -> Option<&'a str> {
        match self {
            Self::Line(line) => (column == 0).then_some(line),
            Self::Pair(count, key) => [count, key].get(column).copied(),
            Self::Split(line, separator) => line.split(separator).nth(column),
            Self::Table(text, ends) => {
                text.get(column.checked_sub(1).map_or(Some(&0), |c| ends.get(c)).copied()?..*ends.get(column)?)
            }
            Self::Kcat(key) => (column == 0).then_some(key.map_or("?", |key| key.unwrap_or("null"))),
        }
    }

    pub fn iter(self) -> impl Iterator<Item = &'a str> {
        (0..1000).map_while(move |column| self.get(column))
    }
}

#[derive(Deserialize)]
struct KcatRecord {
    #[serde(deserialize_with = "Option::deserialize", alias = "Key", alias = "KEY")]
    key: Option<String>,
}

pub fn kcat_key(line: &str) -> Option<Option<String>> {
    serde_json::from_str(line).ok().map(|record: KcatRecord| record.key).filter(|_| line.trim_start().starts_with('{'))
}

/// What the console consumer and kcat print beside the records.
fn is_chatter(line: &str) -> bool {
    line.trim_start_matches("^C").starts_with("Processed a total of ") || line.starts_with("% Reached end of topic")
}

type Visit<'a> = dyn FnMut(u64, Cells) -> Result<(), KeysError> + 'a;

pub struct Rows {
    format: Format,
    separator: String,
    line: u64,
    /// The start of a line whose end is in a later chunk.
    partial: String,
    after_cr: bool,
    csv: csv_core::Reader,
    cells: Vec<u8>,
    ends: Vec<usize>,
    filled: (usize, usize),
}

impl Rows {
    pub fn new(layout: &Layout) -> Self {
        Self {
            format: layout.format,
            separator: layout.separator.clone(),
            line: 0,
            partial: String::new(),
            after_cr: false,
            csv: csv_core::ReaderBuilder::new().delimiter(layout.separator.bytes().next().unwrap_or(b',')).build(),
            cells: vec![0; 256],
            ends: vec![0; 16],
            filled: (0, 0),
        }
    }

    pub fn feed(&mut self, text: &str, last: bool, visit: &mut Visit) -> Result<(), KeysError> {
        if self.format == Format::Table {
            return self.feed_table(text.as_bytes(), last, visit);
        }
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()) {
            let piece = &text[std::mem::replace(&mut start, end + 1)..end];
            let is_cr = text.as_bytes()[end] == b'\r';
            let after_cr = std::mem::replace(&mut self.after_cr, is_cr);
            if !self.partial.is_empty() {
                let line = std::mem::take(&mut self.partial) + piece;
                self.visit_line(&line, visit)?;
            } else if !after_cr || is_cr || !piece.is_empty() {
                self.visit_line(piece, visit)?;
            }
        }
        self.partial += &text[start..];
        if self.partial.len() > MAX_ROW_BYTES {
            return Err(KeysError::LineTooLong { line: self.line + 1 });
        }
        if last {
            let line = std::mem::take(&mut self.partial);
            self.visit_line(&line, visit)?;
        }
        Ok(())
    }

    #[inline]
    fn visit_line(&mut self, line: &str, visit: &mut Visit) -> Result<(), KeysError> {
        self.line += 1;
        if line.bytes().all(|byte| byte == b' ' || byte == b'\t') || is_chatter(line) {
            return Ok(());
        }
        match self.format {
            Format::Lines | Format::Table => visit(self.line, Cells::Line(line)),
            Format::Console => visit(self.line, Cells::Split(line, &self.separator)),
            Format::Kcat => visit(self.line, Cells::Kcat(kcat_key(line).as_ref().map(Option::as_deref))),
            Format::UniqC => {
                let (count, key) = line.trim_start().split_once([' ', '\t']).unwrap_or((line.trim_start(), ""));
                visit(self.line, Cells::Pair(count, key))
            }
        }
    }

    fn feed_table(&mut self, mut input: &[u8], last: bool, visit: &mut Visit) -> Result<(), KeysError> {
        // To the CSV reader, empty input means the end of the file.
        while last || !input.is_empty() {
            let (bytes, cells) = self.filled;
            let (result, read, more_bytes, more_cells) =
                self.csv.read_record(input, &mut self.cells[bytes..], &mut self.ends[cells..]);
            let ended_line = input[..read].last() == Some(&b'\n');
            input = &input[read..];
            self.filled = (bytes + more_bytes, cells + more_cells);
            let line = self.csv.line() - u64::from(ended_line);
            match result {
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::End => break,
                _ if self.cells.len() + self.ends.len() > MAX_ROW_BYTES => return Err(KeysError::LineTooLong { line }),
                ReadRecordResult::OutputFull => self.cells.resize(self.cells.len() * 2, 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(self.ends.len() * 2, 0),
                ReadRecordResult::Record => {
                    let (bytes, cells) = std::mem::take(&mut self.filled);
                    let text = std::str::from_utf8(&self.cells[..bytes]).or(Err(KeysError::NoSeparator))?;
                    if !text.trim().is_empty() {
                        visit(line, Cells::Table(text, &self.ends[..cells]))?;
                    }
                }
            }
        }
        Ok(())
    }
}

/// The first rows of a text.
pub fn sample(text: &str, layout: &Layout, most: usize) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    let mut visit = |_, cells: Cells| {
        rows.push(cells.iter().map(str::to_owned).collect());
        if rows.len() < most { Ok(()) } else { Err(KeysError::Empty) }
    };
    // The error is only how the visit stops.
    let _ = Rows::new(layout).feed(text, true, &mut visit);
    rows
}
