//! Knows a tool's output by its signature. Where no tool signs a file, a layout is only proposed: it has no key
//! column, so the user is asked.

use super::columns::{self, Name};
use super::{Answers, Format, Layout, Quirk, console, delimited, json, rows, sql};
use crate::analysis::chatter::{Chatter, Listener};

const HEAD_LINES: usize = 400;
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
    separated,
    list,
];

/// The start of a file.
#[derive(Default)]
pub struct Head<'a> {
    /// Neither empty nor chatter.
    pub lines: Vec<&'a str>,
    /// How many of them come before each run of empty lines.
    gaps: Vec<usize>,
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
                _ if head.lines.len() == HEAD_LINES => break,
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

fn counted(skip: usize) -> Layout {
    Layout { skip, key: Some(1), count: Some(0), ..Layout::of(Format::UniqC, "") }
}

/// Where the key begins, in a line that begins with a count.
fn after_count(line: &str) -> Option<usize> {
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

/// Columns that nothing vouches for: the separator may as well be part of every key.
fn separated(head: &Head) -> Option<Layout> {
    let before_json = |separator: &&str| {
        head.lines[0].contains(&format!("{separator}{{")) && head.mostly(|line| line.contains(['{', '}', '"']))
    };
    let is_common = |separator: &&str| head.mostly(|line| line.contains(separator) && !delimited::is_quoted(line));
    // In `user:42`, what never changes is a prefix.
    let prefix = head.lines[0].split_inclusive(':').next().unwrap_or_default();
    let is_prefixed = head.lines.iter().all(|line| line.starts_with(prefix) && !line.contains(' '));
    let ends_in_number = |line: &str| line.rsplit_once(' ').is_some_and(|(_, last)| last.parse::<u64>().is_ok());
    let opening = head.lines[0].find('{').and_then(|at| head.lines[0][..at].chars().next_back()).map(String::from);
    if let Some(separator) = opening.as_deref().filter(|&opening| ",;|: ".contains(opening)).filter(before_json) {
        Some(Layout::of(Format::Console, separator))
    } else if let Some(separator) =
        delimited::steady_separator(head).or(delimited::SEPARATORS.into_iter().find(is_common))
    {
        Some(Layout::of(Format::Table, separator))
    } else if is_common(&":") && !is_prefixed {
        Some(Layout::of(Format::Console, ":"))
    } else if head.mostly(|line| after_count(line).is_some()) {
        Some(Layout { key: None, count: None, ..counted(0) })
    } else {
        // A terminal turns tabs into spaces.
        head.mostly(|line| line.trim().contains("  ") || ends_in_number(line.trim()))
            .then(|| Layout::of(Format::Console, " "))
    }
}

/// One key a line.
fn list(head: &Head) -> Option<Layout> {
    let (mut layout, lines) = (Layout::of(Format::Lines, ""), &head.lines);
    // A spreadsheet quotes only the cells that need it.
    let needs_quotes = |line: &&&str| line[1..line.len() - 1].contains([',', ';', '"']);
    let quoted: Vec<_> = lines.iter().filter(|line| delimited::is_quoted(line)).collect();
    let bare = || lines.iter().filter(|line| !delimited::is_quoted(line));
    if !quoted.is_empty() && quoted.iter().all(needs_quotes) && bare().all(|line| !line.contains('"')) {
        layout.quirks.insert(Quirk::Quotes, true);
    }
    if head.is_console {
        layout.nulls = console::nulls(head);
        return Some(Layout { key: layout.key.filter(|_| console::prints_keys(head) != Some(false)), ..layout });
    }
    let set_apart = matches!(head.gaps[..], [gap] if gap <= 3 && lines.len() > gap + 2).then(|| head.gaps[0]);
    let is_comment = |line: &&&str| line.starts_with('#');
    let comments = Some(lines.iter().take_while(is_comment).count()).filter(|&count| count < lines.len());
    let named = lines.iter().take(4).position(|line| columns::name(line) == Some(Name::Key));
    match named.filter(|&line| line + 1 < lines.len()) {
        Some(skip) => {
            (layout.skip, layout.heading) = (skip, true);
            layout.has_unsure_top = skip > 0 && set_apart != Some(skip) || lines[skip + 1..].contains(&lines[skip]);
        }
        None => {
            layout.skip = set_apart.or(comments).unwrap_or(0);
            layout.has_unsure_top = layout.skip > 0;
        }
    }
    Some(layout)
}
