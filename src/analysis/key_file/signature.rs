//! Knows a tool's output by its signature.

use super::{Answers, Format, Layout, console, delimited, json, proposal, rows, sql};
use crate::analysis::chatter::{Chatter, Listener};

/// Lines are looked at until both of these are reached.
const HEAD_LINES: usize = 400;
const HEAD_TEXT: usize = 64 << 10;
/// How far down the records may begin.
const MOST_TITLES: usize = 10;

type Signature = fn(&Head) -> Option<Layout>;

/// The first that fits decides.
const SIGNATURES: [Signature; 10] = [
    console::marked,
    sql::ruled,
    sql::bare,
    uniq_c,
    json::signature,
    labelled,
    delimited::headed,
    console::bare,
    proposal::separated,
    proposal::list,
];

/// The start of a file.
#[derive(Default)]
pub struct Head<'a> {
    /// Neither empty nor chatter.
    pub lines: Vec<&'a str>,
    /// How many of them come before each run of empty lines.
    pub gaps: Vec<usize>,
    /// The commands that were pasted along.
    pub command: String,
    /// The console consumer has made itself known.
    pub is_console: bool,
    /// So the user has said.
    pub has_no_heading: bool,
}

impl<'a> Head<'a> {
    pub fn of(text: &'a str, answers: &Answers) -> Self {
        let mut head = Self { has_no_heading: answers.heading == Some(false), ..Self::default() };
        let mut listener = Listener::default();
        for line in text.lines().flat_map(|line| line.split('\r')) {
            match listener.hear(line).filter(|_| answers.has_chatter()) {
                _ if head.lines.len() >= HEAD_LINES && line.as_ptr().addr() - text.as_ptr().addr() > HEAD_TEXT => break,
                Some(Chatter::Prompt) => head.command.extend([line, " "]),
                Some(_) => {
                    head.is_console |= ["Processed a", "--property", "KIP-848"].iter().any(|sign| line.contains(sign))
                }
                None if rows::is_blank(line) => head.gaps.push(head.lines.len()),
                None => head.lines.push(line),
            }
        }
        head.is_console |= head.command.contains("console-consumer");
        head.gaps.retain(|&gap| gap > 0 && gap < head.lines.len());
        head.gaps.dedup();
        head
    }

    /// The first line of a kind, if nothing but a few titles come before it.
    pub fn first(&self, of_kind: impl Fn(&str) -> bool) -> Option<usize> {
        self.lines.iter().take(MOST_TITLES).position(|line| of_kind(line))
    }

    pub fn mostly(&self, of_kind: impl Fn(&str) -> bool) -> bool {
        2 * self.lines.iter().filter(|line| of_kind(line)).count() > self.lines.len()
    }
}

pub fn recognise(head: &Head, answers: &Answers) -> Layout {
    let is_wanted = |layout: &Layout| answers.format.is_none_or(|format| format == layout.format);
    let found = SIGNATURES.iter().filter_map(|signature| signature(head)).find(is_wanted);
    let mut layout = found.unwrap_or_else(|| match answers.format.unwrap_or_default() {
        Format::UniqC => counted(0),
        Format::Table => Layout::of(Format::Table, ","),
        format => Layout::of(format, "\t"),
    });
    layout.separator = answers.separator.clone().unwrap_or(layout.separator);
    layout.skip = answers.skip.unwrap_or(layout.skip);
    layout.heading = answers.heading.unwrap_or(layout.heading);
    layout.has_unsure_top &= answers.skip.is_none() && answers.heading.is_none();
    layout.nulls.extend(answers.nulls.clone());
    layout.quirks.extend(&answers.quirks);
    layout
}

pub fn counted(skip: usize) -> Layout {
    Layout { skip, key: Some(1), count: Some(0), ..Layout::of(Format::UniqC, "") }
}

/// Where the key begins, in a line that begins with a count.
pub fn after_count(line: &str) -> Option<usize> {
    let (count, key) = line.trim_start().split_once(' ')?;
    count.parse::<u64>().ok().map(|_| line.len() - key.len())
}

/// Counts stand flush right, in seven places or, on a Mac, in four. Longer ones stick out.
fn uniq_c(head: &Head) -> Option<Layout> {
    let skip = head.first(|line| after_count(line).is_some())?;
    let is_flush = |line: &str| after_count(line).is_some_and(|at| matches!(at, 5 | 8) || !line.starts_with(' '));
    let lines = &head.lines[skip..];
    let is_signed = lines.iter().all(|line| is_flush(line)) && lines.iter().any(|line| line.starts_with(' '));
    (is_signed && lines.len() > skip).then(|| counted(skip))
}

/// kcat's `-f` can print anything, so the user confirms.
fn labelled(head: &Head) -> Option<Layout> {
    let has_values = head.lines.iter().any(|line| line.starts_with("Value"));
    head.first(|line| rows::labelled_key(line).is_some())
        .filter(|_| has_values)
        .map(|_| Layout::of(Format::Labelled, ""))
}
