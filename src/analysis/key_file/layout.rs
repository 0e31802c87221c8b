//! How a file is laid out, what may be in doubt about that, and the user's answers.

use crate::kafka::{choices, worded};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

choices! {
    #[derive(Default)]
    Format {
        #[default]
        Lines,
        /// CSV, with any separator.
        Table,
        /// Cells with nothing quoted, the last of which may be anything.
        Console,
        Json,
        /// Aligned, as psql, mysql and sqlite print.
        Sql,
        UniqC,
        /// `Key: …` on a line of its own.
        Labelled,
    }
}

choices! {
    /// Something about a file that is either so or not.
    Quirk {
        /// Lines without a separator are the rest of a value.
        Multiline,
        /// So are those that look like records but are indented, or follow a binary value.
        LookAlike,
        /// A key runs up to its JSON value, over any separators.
        SeparatorInKey,
        /// Quotes only wrap a cell.
        Quotes,
        /// White space around a key is not part of it.
        Trim,
        /// A row with a label such as `Total` adds up the others.
        Totals,
        /// An empty line is a record with an empty cell for its key.
        EmptyLines,
        /// Lines that look like prompts, notices, log lines or footers are that.
        Chatter,
        /// The file may hold more or fewer records than its footer says.
        Partial,
    }
}

/// Columns are counted from 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    pub format: Format,
    /// In [`Format::Console`], a space stands for any run of them.
    pub separator: String,
    /// Titles. Empty lines and chatter do not count.
    pub skip: usize,
    /// After the titles comes a row that names the columns.
    pub heading: bool,
    pub key: Option<usize>,
    pub count: Option<usize>,
    pub partition: Option<usize>,
    /// For texts such as `NULL`: whether they stand for a null key. Any other raises a doubt when it is met.
    pub nulls: BTreeMap<String, bool>,
    /// The same, for quirks.
    pub quirks: BTreeMap<Quirk, bool>,
    /// Each record of the console consumer begins with a column that names itself.
    pub(super) is_marked: bool,
    /// The ruled line of an SQL table.
    pub(super) rule: String,
    /// The names in JSON objects, which serve as columns. An array of keys has one, without a name.
    pub(super) fields: Vec<String>,
    /// The titles or the heading may be records after all.
    pub(super) has_unsure_top: bool,
}

impl Layout {
    pub(super) fn of(format: Format, separator: &str) -> Self {
        let key = match format {
            Format::Lines => Some(0),
            _ => None,
        };
        Self { format, separator: separator.into(), key, ..Self::default() }
    }

    /// What is known about a quirk, or else `usual`.
    pub fn says(&self, quirk: Quirk, usual: bool) -> bool {
        self.quirks.get(&quirk).copied().unwrap_or(usual)
    }

    /// Whether it is so, or the question to ask about this line.
    pub(super) fn has(&self, quirk: Quirk, line: u64, text: &str) -> Result<bool, Doubt> {
        self.quirks.get(&quirk).copied().ok_or_else(|| Doubt::about(quirk, line, text))
    }
}

/// What the user has said about a file: `layout` in the script API. Columns are counted from 1, and 0 is none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Answers {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<Format>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub separator: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skip: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key_column: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count_column: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partition_column: Option<usize>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub nulls: BTreeMap<String, bool>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub quirks: BTreeMap<Quirk, bool>,
}

impl Answers {
    pub(super) fn has_chatter(&self) -> bool {
        self.quirks.get(&Quirk::Chatter) != Some(&false)
    }

    pub fn format(format: Format) -> Self {
        Self { format: Some(format), ..Self::default() }
    }

    pub fn quirk(quirk: Quirk, is_so: bool) -> Self {
        Self { quirks: [(quirk, is_so)].into(), ..Self::default() }
    }

    pub fn null(text: &str, is_null: bool) -> Self {
        Self { nulls: [(text.into(), is_null)].into(), ..Self::default() }
    }

    /// With `later` on top. Another format starts anew, since the rest was said of other columns.
    pub fn and(mut self, later: Self) -> Self {
        if later.format.is_some() {
            return later;
        }
        self.nulls.extend(later.nulls);
        self.quirks.extend(later.quirks);
        Self {
            separator: later.separator.or(self.separator),
            skip: later.skip.or(self.skip),
            heading: later.heading.or(self.heading),
            key_column: later.key_column.or(self.key_column),
            count_column: later.count_column.or(self.count_column),
            partition_column: later.partition_column.or(self.partition_column),
            ..self
        }
    }
}

worded! {
    Doubt "doubt", readable {
        WhichColumn,
        /// The same question, of a dump that seems to hold only values.
        OnlyValues,
        /// What the numbers in this column are, counted from 1.
        Numbers { column: usize },
        Title { text: String },
        Null { line: u64, text: String },
        Empty { line: u64 },
        Quirk { quirk: Quirk, line: u64, text: String },
        Footer { said: u64, count: u64 },
    }
}

impl Doubt {
    pub(super) fn about(quirk: Quirk, line: u64, text: &str) -> Self {
        Self::Quirk { quirk, line, text: crate::analysis::chatter::excerpt(text) }
    }

    /// The possible answers, each with its message's name after `answer-`.
    pub fn options(&self, preview: &super::Preview) -> Vec<(String, Answers)> {
        let (layout, none) = (&preview.layout, Answers::default);
        let top = |skip, heading| Answers { skip: Some(skip), heading: Some(heading), ..none() };
        let numbers = |count, partition| Answers { count_column: Some(count), partition_column: partition, ..none() };
        let options = match *self {
            Self::WhichColumn | Self::OnlyValues => {
                let columns = (0..preview.columns()).map(|column| ("column", preview.choosing(column)));
                columns.chain([("whole-line", Answers::format(Format::Lines))]).collect()
            }
            Self::Numbers { column } => {
                vec![
                    ("counts", numbers(column, None)),
                    ("partitions", numbers(0, Some(column))),
                    ("neither", numbers(0, None)),
                ]
            }
            Self::Title { .. } => vec![("title", top(layout.skip, layout.heading)), ("no-title", top(0, false))],
            Self::Null { ref text, .. } => {
                vec![("null", Answers::null(text, true)), ("text", Answers::null(text, false))]
            }
            Self::Empty { .. } => vec![("null", Answers::null("", true)), ("text", Answers::null("", false))],
            Self::Footer { .. } => vec![("partial-true", Answers::quirk(Quirk::Partial, true))],
            Self::Quirk { quirk, .. } => {
                return [true, false].map(|is_so| (format!("{quirk}-{is_so}"), Answers::quirk(quirk, is_so))).into();
            }
        };
        options.into_iter().map(|(name, answers)| (name.into(), answers)).collect()
    }
}

impl super::Preview {
    pub fn columns(&self) -> usize {
        self.rows.iter().chain([&self.heading]).map(Vec::len).max().unwrap_or(0)
    }

    /// A click on a column also confirms the heading that was shown above it.
    pub fn choosing(&self, column: usize) -> Answers {
        let (skip, heading) = (Some(self.layout.skip), Some(self.layout.heading));
        Answers { key_column: Some(column + 1), skip, heading, ..Answers::default() }
    }
}
