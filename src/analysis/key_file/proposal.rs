//! For a file that no tool has signed. Columns are only proposed: they have no key, so the user is asked.

use super::columns::{self, Name};
use super::signature::{Head, after_count, counted};
use super::{Format, Layout, Quirk, console, delimited};

/// Columns that nothing vouches for: the separator may as well be part of every key.
pub fn separated(head: &Head) -> Option<Layout> {
    let before_json = |separator: &&str| {
        head.lines[0].contains(&format!("{separator}{{")) && head.mostly(|line| line.contains(['{', '}', '"']))
    };
    let is_common = |separator: &&str| head.mostly(|line| line.contains(separator) && !delimited::is_quoted(line));
    // In `user:42`, what never changes is a prefix.
    let prefix = head.lines[0].split_inclusive(':').next().unwrap_or_default();
    let is_prefixed = head.lines.iter().all(|line| line.starts_with(prefix) && !line.contains(' '));
    let ends_in_number = |line: &str| line.rsplit_once(' ').is_some_and(|(_, last)| last.parse::<u64>().is_ok());
    let opening = head.lines[0].find('{').and_then(|at| head.lines[0][..at].chars().next_back()).map(String::from);
    if let Some(separator) = opening.as_deref().filter(|&opening| ",;|: -=".contains(opening)).filter(before_json) {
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
pub fn list(head: &Head) -> Option<Layout> {
    let (mut layout, lines) = (Layout::of(Format::Lines, ""), &head.lines);
    // A spreadsheet quotes only the cells that need it.
    let needs_quotes = |line: &&&str| line[1..line.len() - 1].contains([',', ';', '"']);
    let quoted: Vec<_> = lines.iter().filter(|line| delimited::is_quoted(line)).collect();
    let bare = || lines.iter().filter(|line| !delimited::is_quoted(line));
    if !quoted.is_empty() && quoted.iter().all(needs_quotes) && bare().all(|line| !line.contains('"')) {
        layout.quirks.insert(Quirk::Quotes, true);
    }
    if head.is_console {
        // Unless the command rules them out, each line may hold a value too.
        layout.nulls = console::nulls(head);
        return Some(Layout { key: layout.key.filter(|_| !console::prints_values(head)), ..layout });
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
