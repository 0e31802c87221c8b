//! Finds the tables in a paste, among prompts and warnings, and joins the lines that a terminal has wrapped.

use super::DescribeError;
use super::rows::{self, Column, Row, Table};
use crate::analysis::chatter::{Chatter, Listener, excerpt, uncoloured};

/// Takes a row, with its line and its group.
type Visit<'v> = dyn FnMut(usize, Option<&str>, Row) -> Result<(), DescribeError> + 'v;

/// Whether a line begins the output of one of these tools.
pub fn is_heading(line: &str) -> bool {
    if !line.trim_start().starts_with(char::is_uppercase) {
        return false;
    }
    let words: Vec<&str> = line.split([' ', '\t', ',']).filter(|word| !word.is_empty()).take(5).collect();
    let is_of_group =
        words.len() > 2 && words.iter().take(3).all(|word| Column::named(word).is_some()) && !line.contains(';');
    let is_of_topic = line.trim_start().starts_with("Topic:") && line.contains("Partition");
    is_of_group && (words[0] != "Group" || words[2] == "Pid") || is_of_topic || line.starts_with("COORDINATOR-NODE")
}

/// The lines of one heading or row.
struct Pending<'a> {
    line: usize,
    parts: Vec<&'a str>,
}

struct Scanner<'a, 'v> {
    visit: &'v mut Visit<'v>,
    /// The longest line, which is the terminal's width if it has wrapped any.
    width: usize,
    /// From the command, a warning or rpk's first line, for tables that have no such column.
    group: Option<&'a str>,
    table: Option<Table>,
    heading: Option<Pending<'a>>,
    is_wrapped: bool,
    row: Option<Pending<'a>>,
    /// The first word of the table's first row.
    first_word: Option<&'a str>,
}

pub fn for_each_row<'v>(text: &str, visit: &'v mut Visit<'v>) -> Result<(), DescribeError> {
    // Mail and tickets quote lines, and keep columns apart with unbreakable spaces.
    let text = uncoloured(text).trim_start_matches('\u{feff}').replace('\u{a0}', " ");
    let lines: Vec<&str> =
        text.lines().flat_map(|line| line.split('\r')).map(|line| line.trim_start_matches('>')).collect();
    let width = lines.iter().map(|line| line.len()).max().unwrap_or(0);
    let mut scanner = Scanner {
        visit,
        width,
        group: None,
        table: None,
        heading: None,
        is_wrapped: false,
        row: None,
        first_word: None,
    };
    let (mut listener, mut follows_gap) = (Listener::default(), false);
    for (line, text) in (1..).zip(lines) {
        match listener.hear(text) {
            Some(Chatter::Prompt) => {
                scanner.end_table()?;
                scanner.group = option(text, "--group").or(scanner.group);
            }
            _ if text.starts_with("Error:") || text.starts_with("Error while") => {
                return Err(DescribeError::Failed { line, text: excerpt(text) });
            }
            Some(_) => follows_gap = true,
            None if is_filler(text) => follows_gap = true,
            None if follows_gap && scanner.is_prose(text) => {}
            None => {
                follows_gap = false;
                scanner.take(line, text)?;
            }
        }
    }
    scanner.end_table()
}

fn option<'a>(command: &'a str, name: &str) -> Option<&'a str> {
    let rest = command.split_once(name)?.1.strip_prefix([' ', '='])?.trim_start();
    let quoted = rest.strip_prefix(['"', '\'']).and_then(|rest| rest.split(['"', '\'']).next());
    quoted.or(rest.split(' ').next()).filter(|name| !name.is_empty() && !name.starts_with(['$', '\\']))
}

/// Also what `date` prints between two commands.
fn is_filler(text: &str) -> bool {
    let text = text.trim();
    let is_time =
        |word: &str| word.len() == 8 && word.split(':').filter(|part| part.parse::<u8>().is_ok()).count() == 3;
    text.is_empty() || text.starts_with("Note: ") || text.len() < 45 && text.split(' ').any(is_time)
}

impl<'a> Scanner<'a, '_> {
    /// Words that stand apart under a table, such as a question, or what `time` prints.
    fn is_prose(&self, text: &str) -> bool {
        let is_word = |word: &str| {
            Some(word) != self.first_word
                && word.parse::<i64>().is_err()
                && word.len() < 30
                && Column::named(word).is_none()
        };
        let words = || text.split_whitespace();
        self.row.is_some()
            && words().count() > 1
            && words().all(is_word)
            && !text.contains("Topic:")
            && rows::remark(text).is_none()
            && !self.is_wrapped
    }

    fn take(&mut self, line: usize, text: &'a str) -> Result<(), DescribeError> {
        if let Some((group, row)) = rows::remark(text) {
            self.end_table()?;
            self.group = group.or(self.group);
            return (self.visit)(line, self.group, row);
        }
        if let Some(heading) =
            self.heading.as_mut().filter(|_| text.chars().all(|c| c.is_ascii_uppercase() || " \t-#()".contains(c)))
            && text.contains(char::is_alphabetic)
            && Column::named(text.split_whitespace().next().unwrap_or_default())
                .is_none_or(|column| column != Column::Group)
        {
            heading.parts.push(text);
            return Ok(());
        }
        if text.trim_start().starts_with("Topic:") {
            self.end_table()?;
            (self.table, self.is_wrapped) = (Some(Table::Topics), true);
            self.row = Some(Pending { line, parts: vec![text] });
        } else if is_heading(text) || text.split_whitespace().eq(["GROUP", "CONSUMER-ID"]) {
            self.end_table()?;
            self.heading = Some(Pending { line, parts: vec![text] });
        } else {
            self.end_heading()?;
            self.take_part(line, text)?;
        }
        Ok(())
    }

    fn take_part(&mut self, line: usize, text: &'a str) -> Result<(), DescribeError> {
        let Some(table) = &self.table else {
            // Words may lead up to a table, but numbers belong in one.
            let numbers = text.split_whitespace().filter(|word| word.parse::<i64>().is_ok()).count();
            return if numbers < 3 { Ok(()) } else { Err(DescribeError::NoHeading { line, text: excerpt(text) }) };
        };
        let first_word = text.split_whitespace().next();
        let is_same_group =
            table.has(Column::Group) && first_word == self.first_word && text.split_whitespace().nth(1).is_some();
        let begins = is_same_group || table.begins_row(text);
        match &mut self.row {
            Some(row)
                if !begins
                    && (self.is_wrapped
                        || row.parts.last().is_some_and(|last| last.len() == self.width)
                            && !text.trim().contains(' ')) =>
            {
                row.parts.push(text)
            }
            _ => {
                self.end_row()?;
                (self.row, self.first_word) =
                    (Some(Pending { line, parts: vec![text] }), self.first_word.or(first_word));
            }
        }
        Ok(())
    }

    /// A terminal wraps in the middle of a word, and an editor between two. The first that can be read is meant.
    fn joinings(&self, parts: &[&str]) -> [String; 2] {
        let gap = |part: &str| if part.len() == self.width { "" } else { " " };
        [parts.iter().flat_map(|&part| [part, gap(part)]).collect(), parts.join(" ")]
    }

    fn end_heading(&mut self) -> Result<(), DescribeError> {
        let Some(Pending { line, parts }) = self.heading.take() else { return Ok(()) };
        let [tight, loose] = self.joinings(&parts);
        let table = Table::headed(&tight).or_else(|_| Table::headed(&loose));
        self.table = Some(table.map_err(|word| DescribeError::UnknownColumn { line, text: excerpt(&word) })?);
        (self.is_wrapped, self.first_word) = (parts.len() > 1, None);
        Ok(())
    }

    fn end_row(&mut self) -> Result<(), DescribeError> {
        let (Some(Pending { line, parts }), Some(table)) = (self.row.take(), &self.table) else { return Ok(()) };
        let joined = (parts.len() > 1).then(|| self.joinings(&parts));
        let mut texts = joined.iter().flatten().map(String::as_str).chain(joined.is_none().then_some(parts[0]));
        let read = texts.find_map(|text| table.read(text));
        let (group, rows) = read.ok_or_else(|| DescribeError::Unreadable { line, text: excerpt(parts[0].trim()) })?;
        rows.into_iter().try_for_each(|row| (self.visit)(line, group.or(self.group), row))
    }

    fn end_table(&mut self) -> Result<(), DescribeError> {
        self.end_heading()?;
        self.end_row()?;
        self.table = None;
        Ok(())
    }
}
