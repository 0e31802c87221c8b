//! The aligned tables of psql, mysql and sqlite.

use super::count::is_numeric;
use super::rows::{Cells, Sink};
use super::signature::Head;
use super::{Format, Layout, Skip};
use crate::analysis::KeysError;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const BARS: [char; 2] = ['|', '│'];
const JOINTS: [char; 11] = ['+', '|', '┌', '┬', '┐', '├', '┼', '┤', '└', '┴', '┘'];

fn is_rule(line: &str) -> bool {
    let is_drawn = line.chars().all(|character| "-─: ".contains(character) || JOINTS.contains(&character));
    is_drawn && !line.starts_with(' ') && (line.contains("---") || line.contains('─'))
}

/// Each character with its byte and the screen column where it stands.
fn places(line: &str) -> impl Iterator<Item = (usize, usize, char)> {
    line.char_indices().scan(0, |column, (byte, character)| {
        let next = *column + character.width().unwrap_or(0);
        Some((byte, std::mem::replace(column, next), character))
    })
}

/// A ruled line above the heading or under it.
pub fn ruled(head: &Head) -> Option<Layout> {
    let at = head.first(is_rule)?;
    let (rule, is_framed) = (head.lines[at], head.lines[at].starts_with(['+', '┌']));
    let skip = if is_framed { at } else { at.checked_sub(1)? };
    // mysql's `-N` prints no heading, and so one rule less.
    let rules_before_end = head.lines[at + 1..head.lines.len().max(at + 2) - 1].iter().any(|line| is_rule(line));
    let is_table = !head.lines.iter().any(|line| line.contains('\t')) || is_framed;
    let has_unsure_top = !is_framed && skip > 0 && !head.lines[skip].starts_with(' ');
    let heading = !is_framed || rules_before_end;
    is_table.then(|| Layout { skip, heading, has_unsure_top, rule: rule.into(), ..Layout::of(Format::Sql, "") })
}

/// `psql -t` prints no heading and no rule, but its bars stand in line.
pub fn bare(head: &Head) -> Option<Layout> {
    let has_bar_at = |line: &str, at| places(line).any(|(_, column, character)| (column, character) == (at, '|'));
    let is_shared = |at| head.lines.iter().all(|line| line.starts_with(' ') && has_bar_at(line, at));
    let draw = |(_, at, character): (usize, usize, char)| {
        if character == '|' && is_shared(at) { "+".into() } else { "-".repeat(character.width().unwrap_or(0)) }
    };
    let rule: String = places(head.lines[0]).take(2000).map(draw).collect();
    rule.contains('+').then(|| Layout { rule, ..Layout::of(Format::Sql, "") })
}

pub struct Sql {
    /// The screen columns at which cells are cut.
    joints: Vec<usize>,
    width: usize,
    /// Otherwise only spaces stand between its columns.
    has_bars: bool,
    is_framed: bool,
    /// How many ruled lines may come before the last row.
    rules_left: isize,
    /// psql ends a line of a cell with `+` if more follows.
    goes_on: bool,
    /// Rows between the first two rules. DuckDB prints its types there, under the heading.
    headings: Option<u32>,
}

impl Sql {
    pub fn new(layout: &Layout) -> Self {
        let rule = &layout.rule;
        let (has_bars, is_framed) = (rule.contains(JOINTS) || !rule.contains(' '), rule.starts_with(JOINTS));
        let is_joint = |&(byte, _, character): &(usize, usize, char)| match has_bars {
            true => JOINTS.contains(&character),
            false => rule[byte..].starts_with(" -"),
        };
        let joints = places(rule).filter(is_joint).map(|(_, column, _)| column).collect();
        let rules_left = 1 + isize::from(rule.starts_with(['+', '┌']));
        Self {
            joints,
            width: rule.width(),
            has_bars,
            is_framed,
            rules_left,
            goes_on: false,
            headings: (layout.heading && rules_left == 2).then_some(0),
        }
    }

    pub fn take_line(&mut self, line: u64, text: &str, sink: &mut impl Sink) -> Result<(), KeysError> {
        if is_rule(text) && (self.rules_left > 0 || !text.starts_with('|')) {
            self.rules_left -= 1;
            sink.skipped(line, Skip::Rule, text);
            return Ok(());
        }
        if self.is_framed && !text.starts_with(BARS) {
            sink.skipped(line, Skip::Rest, text);
            return Ok(());
        }
        // sqlite rules off every row once it has wrapped a cell, and a wrapped key cannot be told from two.
        if self.rules_left < 0 {
            return Err(KeysError::WrappedRows { line });
        }
        if let Some(headings) = self.headings.as_mut().filter(|_| self.rules_left == 1)
            && std::mem::replace(headings, 1) > 0
        {
            sink.skipped(line, Skip::Heading, text);
            return Ok(());
        }
        let cells = self.cut(text);
        let is_last = |index: usize| index + 1 == cells.len();
        let is_psql = !self.is_framed && text.starts_with(' ');
        let is_cut =
            |index: usize| is_psql && cells[index].ends_with('+') && (!is_last(index) || text.width() == self.width);
        if std::mem::replace(&mut self.goes_on, (0..cells.len()).any(is_cut)) {
            sink.skipped(line, Skip::Rest, text);
            return Ok(());
        }
        let content = |index: usize| (!is_cut(index)).then(|| unpadded(cells[index]));
        sink.row(line, Cells::List(&(0..cells.len()).map(content).collect::<Vec<_>>()))
    }

    /// A bar inside a cell does not stand under a joint of the rule.
    fn cut<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let bars: Vec<_> = places(text).filter(|(.., character)| !self.has_bars || BARS.contains(character)).collect();
        let is_unaligned = self.has_bars && bars.len() == self.joints.len();
        let at_joint = |&joint: &usize| bars.iter().find(|&&(_, column, _)| column == joint);
        let cuts: Vec<_> =
            if is_unaligned { bars.iter().collect() } else { self.joints.iter().map_while(at_joint).collect() };
        let (mut cells, mut start) = (Vec::new(), 0);
        for &&(byte, _, character) in &cuts {
            cells.push(&text[std::mem::replace(&mut start, byte + character.len_utf8())..byte]);
        }
        if self.is_framed {
            return cells.into_iter().skip(1).collect();
        }
        cells.extend((!self.has_bars || cuts.len() == self.joints.len()).then(|| &text[start..]));
        cells
    }
}

/// Text stands flush left, after one space, and numbers flush right.
fn unpadded(cell: &str) -> &str {
    let (text, trimmed) = (cell.strip_prefix(' ').unwrap_or(cell).trim_end_matches(' '), cell.trim());
    if is_numeric(trimmed) || trimmed == "NULL" { trimmed } else { text }
}
