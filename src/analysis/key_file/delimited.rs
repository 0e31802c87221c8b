//! CSV, with any separator.

use super::columns::{self, Name};
use super::count::is_numeric;
use super::rows::{Cells, MAX_ROW_BYTES, Sink, sample};
use super::signature::Head;
use super::{Doubt, Format, Layout, Quirk, Skip};
use crate::analysis::KeysError;
use csv_core::ReadRecordResult;

pub const SEPARATORS: [&str; 3] = [",", ";", "|"];

#[inline]
pub fn is_quoted(line: &str) -> bool {
    matches!(line.as_bytes(), [b'"', .., b'"']) && !line[1..line.len() - 1].replace("\"\"", "").contains('"')
}

/// A table whose heading plainly names its key or its count.
pub fn headed(head: &Head) -> Option<Layout> {
    let heads = |skip: usize, separator: &str| {
        let layout = Layout::of(Format::Table, separator);
        let filled = |line: &str| -> Vec<String> {
            sample(line, &layout).rows.into_iter().flatten().filter(|cell| !cell.trim().is_empty()).collect()
        };
        let cells = filled(head.lines[skip]);
        let names: Vec<Name> = cells.iter().filter_map(|cell| columns::name(cell)).collect();
        let is_heading = names.iter().any(|name| matches!(name, Name::Key | Name::Count))
            && cells.iter().all(|cell| !is_numeric(cell) && !cell.contains(['{', '[', '\0']));
        let has_only_titles_above = names.len() > 1 || head.lines[..skip].iter().all(|line| filled(line).len() < 2);
        let is_prose = separator == " " && names.len() < cells.len();
        let has_columns = cells.len() > 1 && !is_prose && head.lines.get(skip + 1)?.contains(separator);
        // `key` may also be the first record's key, or its value.
        let comes_again = |line: &&str| {
            line.split(separator).zip(head.lines[skip].split(separator)).any(|(a, b)| a == b && !a.is_empty())
        };
        (is_heading && has_only_titles_above && has_columns).then(|| Layout {
            skip,
            heading: true,
            has_unsure_top: names.len() < cells.len().max(2) && head.lines[skip + 1..].iter().any(comes_again),
            ..layout.clone()
        })
    };
    let top = (0..head.lines.len().min(10)).filter(|_| !head.is_console && !head.has_no_heading);
    top.flat_map(|skip| ["\t", ";", ",", "|", " "].map(|separator| (skip, separator)))
        .filter(|&(skip, separator)| head.lines[skip].contains(separator))
        .find_map(|(skip, separator)| heads(skip, separator))
}

/// One that gives most rows, which may each span lines, as many cells as the first.
pub fn steady_separator(head: &Head) -> Option<&'static str> {
    let text = head.lines.join("\n");
    let steady_rows = |separator: &'static str| {
        let rows = sample(&text, &Layout::of(Format::Table, separator)).rows;
        let is_like_first = |row: &&Vec<String>| row.len() > 1 && row.len() == rows[0].len();
        let steady = rows.iter().filter(is_like_first).count();
        (2 * steady > rows.len().max(head.lines.len().min(2))).then(|| ((steady, rows[0].len()), separator))
    };
    SEPARATORS
        .into_iter()
        .rev()
        .filter_map(steady_rows)
        .max_by_key(|&(steadiness, _)| steadiness)
        .map(|(_, separator)| separator)
}

pub struct Delimited<'a> {
    layout: &'a Layout,
    csv: csv_core::Reader,
    /// The row as it is written, and the line where it began.
    written: String,
    first_line: u64,
    cells: Vec<u8>,
    ends: Vec<usize>,
    filled: (usize, usize),
    /// How many cells the first row has.
    width: Option<usize>,
}

impl<'a> Delimited<'a> {
    pub fn new(layout: &'a Layout) -> Result<Self, KeysError> {
        let &[separator] = layout.separator.as_bytes() else { return Err(KeysError::NoSeparator) };
        let has_quotes = layout.says(Quirk::Quotes, true);
        let csv = csv_core::ReaderBuilder::new().delimiter(separator).quoting(has_quotes).build();
        let (cells, ends) = (vec![0; 256], vec![0; 16]);
        Ok(Self { layout, csv, written: String::new(), first_line: 0, cells, ends, filled: (0, 0), width: None })
    }

    pub fn is_in_cell(&self) -> bool {
        !self.written.is_empty()
    }

    pub fn take_line(&mut self, line: u64, text: &str, sink: &mut impl Sink) -> Result<(), KeysError> {
        match self.is_in_cell() {
            true => sink.skipped(line, Skip::Rest, text),
            false => self.first_line = line,
        }
        let mut start = self.written.len();
        self.written.extend([text, "\n"]);
        while start < self.written.len() {
            let (bytes, cells) = self.filled;
            let (result, read, more_bytes, more_cells) = self.csv.read_record(
                &self.written.as_bytes()[start..],
                &mut self.cells[bytes..],
                &mut self.ends[cells..],
            );
            (start, self.filled) = (start + read, (bytes + more_bytes, cells + more_cells));
            match result {
                _ if self.written.len() > MAX_ROW_BYTES => return Err(self.stray_quote()),
                ReadRecordResult::InputEmpty | ReadRecordResult::End => {}
                ReadRecordResult::OutputFull => self.cells.resize(self.cells.len() * 2, 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(self.ends.len() * 2, 0),
                ReadRecordResult::Record => self.end_row(sink)?,
            }
        }
        // The reader passes over a line that is quite empty.
        if self.written == "\n" {
            self.written.clear();
            return sink.row(line, Cells::List(&vec![Some(""); self.width.unwrap_or(1)]));
        }
        Ok(())
    }

    fn end_row(&mut self, sink: &mut impl Sink) -> Result<(), KeysError> {
        let (line, (bytes, count)) = (self.first_line, std::mem::take(&mut self.filled));
        let (text, ends) = (str::from_utf8(&self.cells[..bytes]).or(Err(KeysError::NoSeparator))?, &self.ends[..count]);
        let cells = Cells::Packed(text, ends);
        let has_quotes = self.written.contains('"');
        if has_quotes && !self.layout.quirks.contains_key(&Quirk::Quotes) && !self.is_well_quoted(cells) {
            return Err(self.stray_quote());
        }
        let width = *self.width.get_or_insert(count);
        if text.trim().is_empty() && (count > 1 || !has_quotes) && !self.layout.says(Quirk::EmptyLines, false) {
            sink.skipped(line, Skip::Empty, "");
        } else if count > width && !text[ends[width - 1]..].trim().is_empty() && self.layout.key.is_some() {
            return Err(KeysError::ExtraColumn { line });
        } else {
            sink.row(line, cells)?;
        }
        self.written.clear();
        Ok(())
    }

    /// A CSV reader takes anything, so a stray quote would swallow the rows up to the next, or change a key. Each
    /// cell has to stand in the row as it is, or properly quoted.
    fn is_well_quoted(&self, cells: Cells) -> bool {
        let stands = |cell: &String| {
            !cell.contains('\n') && self.written.contains(cell)
                || self.written.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
        };
        cells.texts().iter().all(stands)
    }

    fn stray_quote(&self) -> KeysError {
        match self.layout.quirks.get(&Quirk::Quotes) {
            None => {
                Doubt::about(Quirk::Quotes, self.first_line, self.written.lines().next().unwrap_or_default()).into()
            }
            Some(_) => KeysError::OpenQuote { line: self.first_line },
        }
    }

    pub fn finish(self) -> Result<(), KeysError> {
        if self.is_in_cell() { Err(self.stray_quote()) } else { Ok(()) }
    }
}
