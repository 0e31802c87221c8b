//! Reads key files. [`preview`] proposes a [`Layout`] from a file's head, and a [`Reader`] then takes the whole file
//! in chunks. Where a file can be read in two ways, the preview carries a [`Doubt`].

mod count;
mod propose;
mod rows;

use super::{KeyCounts, KeysError};
use crate::kafka::{MAX_KEY_BYTES, choices, worded};
use encoding_rs::{Decoder, DecoderResult, Encoding};
use rows::{Cells, Rows};
use serde::{Deserialize, Serialize};

pub const MAX_FILE_BYTES: u64 = 1 << 30;
/// How much of a file the preview needs.
pub const HEAD_BYTES: usize = 2 << 20;
const PREVIEW_ROWS: usize = 8;

choices! {
    #[derive(Default)]
    Format { #[default] Lines, Table, UniqC, Console, Kcat }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    pub format: Format,
    pub separator: String,
    /// Title and header rows; empty rows do not count.
    pub skip: usize,
    pub key_column: usize,
    pub count_column: Option<usize>,
    /// The text that stands for a null key.
    pub null_marker: Option<String>,
}

impl Layout {
    /// The usual layout of a format.
    pub fn of(format: Format) -> Self {
        let plain = Self { format, ..Self::default() };
        match format {
            Format::Lines | Format::Kcat => plain,
            Format::Table => Self { separator: ",".into(), ..plain },
            Format::UniqC => Self { key_column: 1, count_column: Some(0), ..plain },
            Format::Console => Self { separator: "\t".into(), null_marker: Some("null".into()), ..plain },
        }
    }
}

worded! {
    Doubt "doubt", readable {
        WhichColumn,
        SeparatorInKeys { separator: String },
        CountOrValue { column: usize },
        CountOrKey,
        Title { text: String },
        Quotes,
        Spaces,
        Json,
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    pub layout: Layout,
    pub doubt: Option<Doubt>,
    /// The first rows, skipped ones included.
    pub rows: Vec<Vec<String>>,
}

/// Bytes to text. A byte-order mark overrides the chosen encoding.
struct Text {
    decoder: Decoder,
    buffer: String,
    bytes: u64,
}

impl Text {
    fn new(label: &str) -> Result<Self, KeysError> {
        let encoding = Encoding::for_label_no_replacement(label.as_bytes());
        let decoder = encoding.ok_or_else(|| KeysError::UnknownEncoding { encoding: label.into() })?.new_decoder();
        Ok(Self { decoder, buffer: String::new(), bytes: 0 })
    }

    fn decode(&mut self, chunk: &[u8], last: bool) -> Result<&str, KeysError> {
        self.bytes += chunk.len() as u64;
        let room = self.decoder.max_utf8_buffer_length_without_replacement(chunk.len());
        self.buffer.clear();
        self.buffer.reserve(room.filter(|_| self.bytes <= MAX_FILE_BYTES).ok_or(KeysError::FileTooLarge)?);
        match self.decoder.decode_to_string_without_replacement(chunk, &mut self.buffer, last).0 {
            DecoderResult::InputEmpty => Ok(&self.buffer),
            _ => Err(KeysError::Undecodable { encoding: self.decoder.encoding().name().into() }),
        }
    }
}

/// Shows the head of a file under the given layout, or under a proposed one. `whole` says that there is no more.
pub fn preview(head: &[u8], whole: bool, encoding: &str, layout: Option<Layout>) -> Result<Preview, KeysError> {
    let mut text = Text::new(encoding)?;
    let text = text.decode(head, whole)?;
    if text.contains('\0') {
        return Err(KeysError::Binary);
    }
    let text = if whole { text } else { text.rsplit_once(['\n', '\r']).map_or(text, |(complete, _)| complete) };
    let (layout, doubt) = layout.map_or_else(|| propose::propose(text), |layout| (layout, None));
    let rows = rows::sample(text, &layout, layout.skip.min(50) + PREVIEW_ROWS);
    if rows.is_empty() {
        return Err(KeysError::Empty);
    }
    let shorten = |cell: String| cell.chars().take(80).collect();
    Ok(Preview {
        rows: rows.into_iter().map(|row| row.into_iter().take(30).map(shorten).collect()).collect(),
        layout,
        doubt,
    })
}

pub struct Reader {
    text: Text,
    rows: Rows,
    tally: Tally,
}

struct Tally {
    layout: Layout,
    keys: KeyCounts,
    skipped: usize,
    /// How many cells the header has, or else the first row.
    width: Option<usize>,
    total: u64,
}

impl Reader {
    pub fn new(encoding: &str, layout: Layout) -> Result<Self, KeysError> {
        if matches!(layout.format, Format::Table | Format::Console) && layout.separator.is_empty()
            || layout.format == Format::Table && layout.separator.len() > 1
        {
            return Err(KeysError::NoSeparator);
        }
        let rows = Rows::new(&layout);
        let tally = Tally { layout, keys: KeyCounts::default(), skipped: 0, width: None, total: 0 };
        Ok(Self { text: Text::new(encoding)?, rows, tally })
    }

    pub fn feed(&mut self, chunk: &[u8]) -> Result<(), KeysError> {
        self.rows.feed(self.text.decode(chunk, false)?, false, &mut |line, cells| self.tally.add(line, cells))
    }

    pub fn finish(mut self) -> Result<KeyCounts, KeysError> {
        self.rows.feed(self.text.decode(&[], true)?, true, &mut |line, cells| self.tally.add(line, cells))?;
        if self.tally.keys.records() == 0 { Err(KeysError::Empty) } else { Ok(self.tally.keys) }
    }
}

impl Tally {
    #[inline]
    fn add(&mut self, line: u64, cells: Cells) -> Result<(), KeysError> {
        let layout = &self.layout;
        if self.skipped < layout.skip {
            self.skipped += 1;
            self.width = Some(cells.iter().count()).filter(|&width| layout.format == Format::Table && width > 1);
            return Ok(());
        }
        let cell = |column: usize| cells.get(column).ok_or(KeysError::MissingColumn { line, column: column + 1 });
        let key = match cells {
            Cells::Line(key) => Some(key),
            Cells::Kcat(key) => key.ok_or(KeysError::NotKcat { line })?,
            // A line without the separator is the rest of a value that has a line break.
            Cells::Split(..) if *self.width.get_or_insert_with(|| cells.iter().count()) > layout.key_column + 1 => {
                cell(layout.key_column + 1).and(cell(layout.key_column).map(Some))?
            }
            _ => Some(cell(layout.key_column)?),
        };
        let mut count = 1;
        if let Some(column) = layout.count_column {
            let text = cell(column)?;
            let refuse = || KeysError::BadCount { line, text: text.chars().take(40).collect() };
            count = count::parse(text, &layout.separator).ok_or_else(refuse)?;
            if count == self.total && self.keys.distinct() > 1 && key.is_some_and(count::is_total) {
                return Ok(());
            }
            self.total = self.total.saturating_add(count);
        }
        if let Cells::Table(_, ends) = cells
            && cells.iter().skip(*self.width.get_or_insert(ends.len())).any(|cell| !cell.is_empty())
        {
            return Err(KeysError::ExtraColumn { line });
        }
        if key.is_some_and(|key| key.len() > MAX_KEY_BYTES) {
            return Err(KeysError::KeyTooLong { line });
        }
        self.keys.add(key.filter(|&key| layout.null_marker.as_deref() != Some(key)), count)
    }
}

/// Reads a whole file with the proposed layout, and refuses if that is in doubt.
pub fn read(bytes: &[u8], encoding: &str) -> Result<KeyCounts, KeysError> {
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    let mut reader = Reader::new(encoding, preview(head, head.len() == bytes.len(), encoding, None)?.certain()?)?;
    bytes.chunks(HEAD_BYTES).try_for_each(|chunk| reader.feed(chunk))?;
    reader.finish()
}

impl Preview {
    pub fn certain(self) -> Result<Layout, KeysError> {
        self.doubt.map_or(Ok(self.layout), |doubt| Err(KeysError::Unsure { doubt }))
    }
}
