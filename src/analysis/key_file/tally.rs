//! Counts the keys in rows, and accounts for every line.

use super::rows::{Cell, Cells, Sink};
use super::{Doubt, Format, Layout, Quirk, count};
use crate::analysis::chatter::excerpt;
use crate::analysis::{KeyCounts, KeysError};
use crate::kafka::{MAX_KEY_BYTES, MAX_PARTITIONS, choices};
use serde::{Deserialize, Serialize};

/// How tools write a null, which may as well be somebody's key.
#[rustfmt::skip]
pub const NULL_MARKERS: [&str; 18] = [
    "", "null", "NULL", "Null", "\\N", "(null)", "(NULL)", "<null>", "[NULL]", "None", "nil", "<nil>", "nan", "NaN", "<NA>", "#N/A",
    "undefined", "(blank)",
];
const FIRST_KEYS: usize = 5;

choices! {
    /// Why a line holds no record.
    Skip { Prompt, Notice, Log, Footer, Title, Heading, Rule, Empty, Rest, Total }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Account {
    pub lines: u64,
    pub rows: u64,
    /// Rows, times their counts.
    pub records: u64,
    pub skipped: Vec<Skipped>,
    pub markers: Vec<Marker>,
    pub first_keys: Vec<Option<String>>,
}

/// The lines that were skipped for one reason, and the first of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Skipped {
    pub why: Skip,
    pub lines: u64,
    pub first: u64,
    pub text: String,
}

/// A text that may stand for a null key, and how it was taken.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Marker {
    pub text: String,
    pub is_null: bool,
    pub records: u64,
}

#[inline]
pub fn may_be_null(text: &str) -> bool {
    let may_be = matches!(text.as_bytes(), [] | [b'n' | b'N' | b'\\' | b'(' | b'<' | b'[' | b'#', ..] | b"undefined");
    may_be && NULL_MARKERS.contains(&text)
}

pub fn check_text(key: &str, line: u64) -> Result<(), KeysError> {
    match () {
        () if key.contains('\0') => Err(KeysError::Binary { line }),
        () if key.contains('\u{fffd}') => Err(KeysError::Undecodable { line }),
        () => Ok(()),
    }
}

/// One row's worth of records.
struct Row<T> {
    line: u64,
    key: Option<T>,
    count: u64,
    partition: Option<u32>,
}

pub struct Tally<'a> {
    layout: &'a Layout,
    keys: &'a mut KeyCounts,
    account: Account,
    awaits_heading: bool,
    heading: Vec<String>,
    trims: bool,
    /// A layout may name a marker of its own.
    has_long_marker: bool,
    /// What the footers say, together.
    said: Option<u64>,
    /// Rows that may add up the others, which shows only at the end.
    totals: Vec<Row<String>>,
    /// The lines of the first and the last row with a count.
    span: (u64, u64),
}

impl Sink for Tally<'_> {
    #[inline]
    fn row(&mut self, line: u64, cells: Cells) -> Result<(), KeysError> {
        let layout = self.layout;
        if std::mem::take(&mut self.awaits_heading) {
            self.heading = cells.texts();
            self.skipped(line, Skip::Heading, &self.heading.join(" "));
            return Ok(());
        }
        let cell = |column: usize| match cells.get(column) {
            Some(Cell::Text(text)) => Ok(Some(text)),
            Some(Cell::Null) => Ok(None),
            Some(Cell::Nested(_)) => Err(KeysError::Nested { line }),
            None => Err(KeysError::MissingColumn { line, column: column + 1 }),
        };
        let key = cell(layout.key.unwrap_or(0))?;
        let key = key.as_deref().map(|key| if self.trims { key.trim() } else { key });
        // Exports that were joined repeat their heading.
        if self.heading.len() > 1
            && key == self.heading.get(layout.key.unwrap_or(0)).map(String::as_str)
            && cells.texts() == self.heading
        {
            self.skipped(line, Skip::Heading, "");
            return Ok(());
        }
        let unquoted = key.map(|key| self.unquoted(line, key)).transpose()?.flatten();
        let key = unquoted.as_deref().or(key);
        let mut row = Row { line, key, count: 1, partition: None };
        if let Some(column) = layout.partition {
            let text = cell(column)?.unwrap_or_default();
            let number =
                text.trim().trim_start_matches("Partition:").parse().ok().filter(|&number| number < MAX_PARTITIONS);
            row.partition = Some(number.ok_or_else(|| KeysError::BadPartition { line, text: excerpt(&text) })?);
        }
        if let Some(column) = layout.count {
            let text = cell(column)?.unwrap_or_default();
            row.count = count::parse(&text, &layout.separator)
                .ok_or_else(|| KeysError::BadCount { line, text: excerpt(&text) })?;
            self.span = (self.span.0.min(line), line);
            let adds_up = row.count == self.account.records && self.account.rows > 2;
            let may_be_total =
                |key: &&str| count::is_total(key) || may_be_null(key) || key.eq_ignore_ascii_case("all") || adds_up;
            if let Some(key) = key.filter(may_be_total).filter(|_| layout.format != Format::UniqC) {
                self.totals.push(Row { line, key: Some(key.into()), count: row.count, partition: row.partition });
                return Ok(());
            }
        }
        self.add(row)
    }

    fn skipped(&mut self, line: u64, why: Skip, text: &str) {
        match self.account.skipped.iter_mut().find(|skipped| skipped.why == why) {
            Some(skipped) => skipped.lines += 1,
            None => self.account.skipped.push(Skipped { why, lines: 1, first: line, text: excerpt(text) }),
        }
    }

    fn footer(&mut self, count: u64) {
        self.said = Some(self.said.unwrap_or(0).saturating_add(count));
    }
}

impl<'a> Tally<'a> {
    pub fn new(layout: &'a Layout, keys: &'a mut KeyCounts) -> Self {
        Self {
            layout,
            keys,
            account: Account::default(),
            awaits_heading: layout.heading && layout.format != Format::Json,
            heading: Vec::new(),
            trims: layout.says(Quirk::Trim, false),
            has_long_marker: layout.nulls.keys().any(|text| !may_be_null(text)),
            said: None,
            totals: Vec::new(),
            span: (u64::MAX, 0),
        }
    }

    /// `None` if it stays as it is. Other formats have rules of their own for quotes.
    #[inline]
    fn unquoted(&self, line: u64, key: &str) -> Result<Option<String>, Doubt> {
        let is_open = matches!(self.layout.format, Format::Lines | Format::UniqC | Format::Sql);
        match key.as_bytes() {
            [first @ (b'"' | b'\'' | b'`'), .., last]
                if first == last && is_open && self.layout.has(Quirk::Quotes, line, key)? =>
            {
                Ok(Some(key[1..key.len() - 1].replace(&key[..1].repeat(2), &key[..1])))
            }
            _ => Ok(None),
        }
    }

    #[inline]
    fn add(&mut self, Row { line, mut key, count, partition }: Row<&str>) -> Result<(), KeysError> {
        let is_marker =
            |text: &&str| may_be_null(text) || self.has_long_marker && self.layout.nulls.contains_key(*text);
        // JSON has a null of its own, and says exactly what its texts are.
        let is_json = self.layout.format == Format::Json;
        if let Some(text) = key.filter(is_marker).filter(|_| !is_json)
            && self.is_null(line, text, count)?
        {
            key = None;
        }
        if key.is_some_and(|key| key.len() > MAX_KEY_BYTES) {
            return Err(KeysError::KeyTooLong { line });
        }
        let known = self.keys.distinct();
        self.keys.add_found(key, count, partition)?;
        if let Some(new) = key.filter(|_| self.keys.distinct() > known) {
            check_text(new, line)
                .or_else(|error| if is_json && !new.contains('\u{fffd}') { Ok(()) } else { Err(error) })?;
        }
        let account = &mut self.account;
        (account.rows, account.records) = (account.rows + 1, account.records.saturating_add(count));
        if account.first_keys.len() < FIRST_KEYS {
            account.first_keys.push(key.map(|key| key.chars().take(80).collect()));
        }
        Ok(())
    }

    fn is_null(&mut self, line: u64, text: &str, count: u64) -> Result<bool, KeysError> {
        let doubt = || if text.is_empty() { Doubt::Empty { line } } else { Doubt::Null { line, text: text.into() } };
        let is_null = *self.layout.nulls.get(text).ok_or_else(doubt)?;
        match self.account.markers.iter_mut().find(|marker| marker.text == text) {
            Some(marker) => marker.records = marker.records.saturating_add(count),
            None => self.account.markers.push(Marker { text: text.into(), is_null, records: count }),
        }
        Ok(is_null)
    }

    /// A first or last row that is labelled as a total, and adds up the others, is one. With less, the user is asked.
    fn settle_totals(&mut self) -> Result<(), KeysError> {
        let rows = std::mem::take(&mut self.totals);
        let sum = rows.iter().fold(self.account.records, |sum, row| sum.saturating_add(row.count));
        let has_others = self.account.rows + rows.len() as u64 > 2;
        for Row { line, key, count, partition } in rows {
            let label = key.as_deref().unwrap_or_default();
            let (is_labelled, adds_up) = (count::is_total(label), has_others && count == sum - count);
            let is_total = match self.layout.has(Quirk::Totals, line, &format!("{label} {count}")) {
                _ if !is_labelled && !adds_up => false,
                Err(_) if is_labelled && adds_up && [self.span.0, self.span.1].contains(&line) => true,
                answer => answer?,
            };
            match is_total {
                true => self.skipped(line, Skip::Total, &format!("{label} {count}")),
                false => self.add(Row { line, key: Some(label), count, partition })?,
            }
        }
        Ok(())
    }

    pub fn finish(mut self, lines: u64) -> Result<Account, KeysError> {
        self.settle_totals()?;
        let Account { rows, records, ref skipped, .. } = self.account;
        let rows = rows
            + skipped.iter().filter(|skipped| skipped.why == Skip::Total).map(|skipped| skipped.lines).sum::<u64>();
        let is_partial = self.layout.says(Quirk::Partial, false);
        match self.said.filter(|said| ![rows, records].contains(said) && !is_partial) {
            _ if records == 0 => Err(KeysError::Empty),
            Some(said) => Err(Doubt::Footer { said, count: rows }.into()),
            None => Ok(Account { lines, ..self.account }),
        }
    }
}
