//! Reads key files. Start with [`read`].
//!
//! A tool's output is known by its [`signature`]. Whatever that does not settle is never guessed: the reading stops
//! with a [`Doubt`], and begins again with the user's [`Answers`]. It ends with an [`Account`] of every line.

mod columns;
mod console;
mod count;
mod delimited;
mod json;
mod layout;
mod no_keys;
mod proposal;
mod rows;
mod signature;
mod sql;
mod tally;

pub use layout::{Answers, Doubt, Format, Layout, Quirk};
pub use no_keys::TopicOffsets;
pub use tally::{Account, Marker, Skip, Skipped};

use super::{KeyCounts, KeysError};
use encoding_rs::{Decoder, Encoding};
use rows::Rows;
use serde::{Deserialize, Serialize};
use signature::Head;
use tally::Tally;

pub const MAX_FILE_BYTES: u64 = 1 << 30;
/// How much of a file is looked at to recognise it.
pub const HEAD_BYTES: usize = 2 << 20;
const PREVIEW_ROWS: usize = 6;

/// What came of reading one file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// `None` if the file could not even be looked at.
    pub preview: Option<Preview>,
    pub outcome: Result<Account, KeysError>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    pub layout: Layout,
    /// Empty where the columns have no names.
    pub heading: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// Adds a file's keys to `keys`. The first chunk holds [`HEAD_BYTES`], or else the whole file.
pub fn read<B: AsRef<[u8]>>(
    chunks: impl IntoIterator<Item = Result<B, KeysError>>,
    encoding: &str,
    answers: &Answers,
    keys: &mut KeyCounts,
) -> Reading {
    let mut chunks = chunks.into_iter();
    let head = chunks.next().unwrap_or(Err(KeysError::Empty));
    match head.and_then(|head| Ok((look_at(head.as_ref(), encoding, answers)?, head))) {
        Err(error) => Reading { preview: None, outcome: Err(error) },
        Ok(((preview, Some(doubt)), _)) => Reading { preview: Some(preview), outcome: Err(doubt.into()) },
        Ok(((preview, None), head)) => {
            let outcome = Reader::new(encoding, &preview.layout, keys).and_then(|mut reader| {
                [Ok(head)].into_iter().chain(chunks).try_for_each(|chunk| reader.feed(chunk?.as_ref()))?;
                reader.finish()
            });
            Reading { preview: Some(preview), outcome }
        }
    }
}

fn look_at(head: &[u8], encoding: &str, answers: &Answers) -> Result<(Preview, Option<Doubt>), KeysError> {
    let (mut decoding, is_whole) = (Decoding::new(encoding)?, head.len() < HEAD_BYTES);
    let text = decoding.decode(head, is_whole)?;
    // The last line is cut short, but may be all there is: one long JSON array.
    let complete = text.rsplit_once(['\n', '\r']).filter(|(complete, _)| !is_whole && 2 * complete.len() > text.len());
    let text = complete.map_or(text, |(complete, _)| complete);
    let head = Head::of(text, answers);
    let first = head.lines.first().ok_or(KeysError::Empty)?;
    if answers.format.is_none() {
        no_keys::refuse(&head, text, is_whole)?;
    }
    // Before any question about a file that is not text at all.
    tally::check_text(first.split(|c| "\t,;|:{".contains(c)).next().unwrap_or(first), 1)?;
    let mut layout = signature::recognise(&head, answers);
    let mut sample = rows::sample(text, &layout);
    if answers.heading.is_none() {
        columns::propose_heading(&mut layout, &mut sample, &head);
    }
    columns::assign(&mut layout, &sample, &head, answers);
    let doubt = columns::first_doubt(&layout, &sample, &head, answers);
    let shorten = |row: &Vec<String>| row.iter().take(30).map(|cell| cell.chars().take(80).collect()).collect();
    let rows = sample.rows.iter().take(PREVIEW_ROWS).map(shorten).collect();
    Ok((Preview { layout, heading: shorten(&sample.heading), rows }, doubt))
}

/// Bytes to text. A byte-order mark overrides the chosen encoding. A value may be binary, so what cannot be decoded
/// becomes U+FFFD, and is refused only in a key.
struct Decoding {
    decoder: Decoder,
    buffer: String,
    bytes: u64,
}

impl Decoding {
    fn new(label: &str) -> Result<Self, KeysError> {
        let encoding = Encoding::for_label_no_replacement(label.as_bytes());
        let decoder = encoding.ok_or_else(|| KeysError::UnknownEncoding { encoding: label.into() })?.new_decoder();
        Ok(Self { decoder, buffer: String::new(), bytes: 0 })
    }

    fn decode(&mut self, chunk: &[u8], last: bool) -> Result<&str, KeysError> {
        self.bytes += chunk.len() as u64;
        let room = self.decoder.max_utf8_buffer_length(chunk.len());
        self.buffer.clear();
        self.buffer.reserve(room.filter(|_| self.bytes <= MAX_FILE_BYTES).ok_or(KeysError::FileTooLarge)?);
        let _ = self.decoder.decode_to_string(chunk, &mut self.buffer, last);
        Ok(&self.buffer)
    }
}

/// Takes a file whose layout is settled, in chunks of any size.
pub struct Reader<'a> {
    decoding: Decoding,
    rows: Rows<'a>,
    tally: Tally<'a>,
}

impl<'a> Reader<'a> {
    pub fn new(encoding: &str, layout: &'a Layout, keys: &'a mut KeyCounts) -> Result<Self, KeysError> {
        Ok(Self { decoding: Decoding::new(encoding)?, rows: Rows::new(layout)?, tally: Tally::new(layout, keys) })
    }

    pub fn feed(&mut self, chunk: &[u8]) -> Result<(), KeysError> {
        self.rows.feed(self.decoding.decode(chunk, false)?, &mut self.tally)
    }

    pub fn finish(mut self) -> Result<Account, KeysError> {
        self.rows.feed(self.decoding.decode(&[], true)?, &mut self.tally)?;
        let lines = self.rows.finish(&mut self.tally)?;
        self.tally.finish(lines)
    }
}
