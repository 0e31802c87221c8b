//! Guesses a layout from the head of a file, and says so when another reading is plausible too.

use super::count::{self, is_numeric};
use super::rows::{kcat_key, sample};
use super::{Doubt, Format, Layout};

const SAMPLE_ROWS: usize = 400;
/// How far down a header may be.
const TITLE_ROWS: usize = 10;

const KEY_NAMES: &[&str] = &["key", "keys", "键", "键值", "消息键", "分区键"];
const COUNT_NAMES: &[&str] = &[
    "count",
    "counts",
    "cnt",
    "n",
    "records",
    "messages",
    "events",
    "total",
    "frequency",
    "freq",
    "weight",
    "occurrences",
    "数量",
    "消息数",
    "记录数",
    "条数",
    "次数",
    "计数",
    "人数",
    "权重",
];
/// Headings of numbers that are not counts.
const OTHER_NAMES: &[&str] = &["partition", "offset", "timestamp", "ts", "time", "value", "分区", "时间戳"];
const CONSOLE_PREFIXES: &[&str] =
    &["CreateTime:", "LogAppendTime:", "NO_TIMESTAMP", "Partition:", "Offset:", "Delivery:", "Epoch:"];

type Proposal = (Layout, Option<Doubt>);
type Row = Vec<String>;

pub fn propose(text: &str) -> Proposal {
    let lines: Vec<String> = sample(text, &Layout::default(), SAMPLE_ROWS).into_iter().flatten().collect();
    let tables = ["\t", ";", ",", "|"].into_iter().filter_map(|separator| table(text, separator));
    let (layout, doubt) = kcat(&lines)
        .or_else(|| uniq_c(&lines))
        .or_else(|| console(&lines, true))
        .or_else(|| {
            tables
                .min_by_key(|(_, doubt)| doubt.is_some())
                .filter(|(l, doubt)| doubt.is_none() || l.separator != "\t" || l.skip > 0 || l.count_column.is_some())
        })
        .or_else(|| console(&lines, false))
        .or_else(|| spaced(text, &lines))
        .unwrap_or_else(|| one_a_line(text, &lines));
    let rows = sample(text, &layout, SAMPLE_ROWS);
    let keys = || rows.iter().skip(layout.skip).filter_map(|row| row.get(layout.key_column));
    let padded = most(keys().filter(|key| key.trim().len() != key.len()).count(), keys().count());
    let quoted =
        layout.format == Format::Console && most(keys().filter(|key| key.starts_with("\"{")).count(), keys().count());
    let doubt = doubt.or(padded.then_some(Doubt::Spaces)).or(quoted.then_some(Doubt::Quotes));
    (layout, doubt)
}

fn most(some: usize, all: usize) -> bool {
    2 * some > all
}

fn title(line: &str) -> Doubt {
    Doubt::Title { text: line.chars().take(40).collect() }
}

/// Whether a heading is one of these names, or ends or begins with one as a word (`record_key`, `count(*)`).
fn is_named(cell: &str, names: &[&str]) -> bool {
    let cell = cell.to_lowercase();
    let words: Vec<&str> = cell.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.len() <= 3 && !words.iter().any(|word| is_numeric(word)) && words.iter().any(|word| names.contains(word))
}

/// Where the lines of a kind begin, if they make up the file after a few title lines.
fn after_titles(lines: &[String], of_kind: impl Fn(&str) -> bool) -> Option<usize> {
    let first = lines.iter().take(TITLE_ROWS).position(|line| of_kind(line))?;
    let count = lines.iter().filter(|line| of_kind(line)).count();
    (count >= first && 10 * count >= 8 * (lines.len() - first)).then_some(first)
}

fn kcat(lines: &[String]) -> Option<Proposal> {
    let is_record = |line: &str| kcat_key(line).is_some() || line.starts_with('{') && line.contains("\"offset\"");
    Some((Layout { format: Format::Kcat, skip: after_titles(lines, is_record)?, ..Layout::default() }, None))
}

fn uniq_c(lines: &[String]) -> Option<Proposal> {
    let aligned = lines.iter().any(|line| line.starts_with(' '));
    let counted = |line: &str| {
        let parts =
            line.trim_start().split_once(' ').or_else(|| line.strip_prefix(' ').map(|rest| (rest.trim_start(), "")));
        parts.is_some_and(|(count, _)| count.parse::<u64>().is_ok()) && (aligned || !line.contains(['\t', ';']))
    };
    let skip = after_titles(lines, counted)?;
    let layout = Layout { skip, ..Layout::of(Format::UniqC) };
    Some((layout, (!aligned).then_some(Doubt::CountOrKey)))
}

/// The key follows the optional columns, which name themselves, and the headers, which do not.
fn console(lines: &[String], prefixed: bool) -> Option<Proposal> {
    let is_prefix = |cell: &&str| CONSOLE_PREFIXES.iter().any(|prefix| cell.starts_with(prefix));
    let skip = after_titles(lines, |line| line.contains('\t') && (!prefixed || is_prefix(&line)))?;
    let rows: Vec<Vec<&str>> = lines[skip..].iter().map(|line| line.split('\t').collect()).collect();
    let mut key_column = rows[0].iter().take_while(|cell| is_prefix(cell)).count();
    let column = || rows.iter().filter_map(|row| row.get(key_column));
    let wide = rows.iter().all(|row| row.len() > key_column + 2);
    let headers = column().any(|&cell| cell == "NO_HEADERS") || wide && column().all(|cell| cell.contains(':'));
    key_column += usize::from(headers);
    let layout = Layout { skip, key_column, ..Layout::of(Format::Console) };
    // Without a column after it, this may be the value of output that has no `print.key`.
    let unsure = wide && !headers || rows.iter().all(|row| row.len() <= key_column + 1);
    Some((layout, unsure.then_some(Doubt::WhichColumn).or((skip > 0 && !prefixed).then(|| title(&lines[0])))))
}

fn table(text: &str, separator: &str) -> Option<Proposal> {
    let mut layout = Layout { format: Format::Table, separator: separator.into(), ..Layout::default() };
    let rows = sample(text, &layout, SAMPLE_ROWS);
    let filled = |row: &Row| row.iter().filter(|cell| !cell.trim().is_empty()).count();
    let first = rows.iter().take(TITLE_ROWS).position(|row| filled(row) > 1)?;
    if 10 * rows[first..].iter().filter(|row| row.len() > 1).count() < 8 * (rows.len() - first) {
        return None;
    }
    let width = rows.iter().flat_map(|row| row.iter().rposition(|cell| !cell.trim().is_empty())).max()? + 1;
    let cell = |row: usize, column: usize| rows[row].get(column).map_or("", String::as_str);
    let holds = |from: usize, column: usize, test: &dyn Fn(&str) -> bool| {
        most((from..rows.len()).filter(|&row| test(cell(row, column))).count(), rows.len() - from)
    };
    let numbers: Vec<usize> =
        (0..width).filter(|&c| holds((rows.len() / 2).min(TITLE_ROWS).max(first), c, &is_numeric)).collect();
    let is_data = |&row: &usize| !numbers.is_empty() && numbers.iter().all(|&column| is_numeric(cell(row, column)));
    let names = |row: usize, names: &[&str]| (0..width).find(|&column| is_named(cell(row, column), names));

    let top = || (first..rows.len().min(TITLE_ROWS + 1)).filter(|&row| filled(&rows[row]) > 1);
    let is_header = |&row: &usize| names(row, KEY_NAMES).or(names(row, COUNT_NAMES)).is_some() && !is_data(&row);
    let header = match top().find(|row| is_data(row) && (row + 1 == rows.len() || is_data(&(row + 1)))) {
        Some(data) => {
            // A first row whose count is spoiled must fail as data, not pass for the header.
            let spoiled = |row: usize| numbers.iter().any(|&column| count::is_spoiled(cell(row, column)));
            let above = || top().filter(|&row| row < data && !is_data(&row));
            above().rfind(|row| is_header(row) && !spoiled(*row)).or_else(|| above().rfind(|&row| !spoiled(row)))
        }
        None => top().find(|row| is_header(row) && rows[*row].iter().all(|cell| cell.len() < 40)),
    };
    layout.skip = header.map_or_else(|| (0..first).find(is_data).unwrap_or(first), |header| header + 1);
    if header.is_none() && numbers.is_empty() && rows.len() <= 2 * first {
        return None;
    }

    let heading = |wanted: &[&str]| header.and_then(|header| names(header, wanted));
    let heads = |column: usize, wanted: &[&str]| header.is_some_and(|header| is_named(cell(header, column), wanted));
    let used: Vec<usize> =
        (0..width).filter(|&c| holds(layout.skip.min(rows.len() - 1), c, &|cell| !cell.trim().is_empty())).collect();
    let named_count = used.iter().copied().find(|&column| heads(column, COUNT_NAMES) && numbers.contains(&column));
    let named_key = (0..width).find(|&column| heads(column, KEY_NAMES) && Some(column) != named_count);
    let others: Vec<usize> =
        used.iter().copied().filter(|&c| Some(c) != named_count && !heads(c, OTHER_NAMES)).collect();
    let texts: Vec<usize> = others.iter().copied().filter(|column| !numbers.contains(column)).collect();
    layout.key_column = named_key.or(texts.first().copied()).or(others.first().copied()).unwrap_or(0);
    let spare: Vec<usize> =
        others.iter().copied().filter(|&c| c != layout.key_column && numbers.contains(&c)).collect();
    let unnamed_count = spare.first().copied().filter(|_| used.len() == 2);
    layout.count_column =
        named_count.or(unnamed_count).or(heading(COUNT_NAMES).filter(|&c| used.len() == 2 && c != layout.key_column));

    let repeats = |column: usize| {
        let mut seen = hashbrown::HashSet::new();
        !(layout.skip..rows.len()).all(|row| seen.insert(cell(row, column)))
    };
    let skipped_data = (0..layout.skip).find(|row| is_data(row) && header.is_none_or(|header| !is_header(&header)));
    let doubt = if let Some(row) = skipped_data {
        Some(title(&rows[row].join(separator)))
    } else if header.is_none() && numbers.is_empty() {
        Some(Doubt::SeparatorInKeys { separator: separator.into() })
    } else if named_key.is_none()
        && (texts.len() > 1 || texts.is_empty() && others.len() > 1 && (used.len() > 2 || !repeats(others[1])))
    {
        Some(Doubt::WhichColumn)
    } else if named_count.is_some() {
        None
    } else {
        // One row per key suggests counts, and repeated keys suggest one row per record.
        let unclear = |&column: &usize| match unnamed_count {
            Some(_) => repeats(layout.key_column) || count::parse(cell(layout.skip, column), separator) > Some(1 << 39),
            None => !repeats(layout.key_column) && heading(OTHER_NAMES).is_none(),
        };
        spare.iter().copied().find(unclear).map(|column| Doubt::CountOrValue { column: column + 1 })
    };
    Some((layout, doubt))
}

/// `acme 900` may be a key and its count, or one key.
fn spaced(text: &str, lines: &[String]) -> Option<Proposal> {
    after_titles(lines, |line| line.rsplit_once(' ').is_some_and(|(_, last)| last.parse::<u64>().is_ok()))?;
    let unsure = Doubt::SeparatorInKeys { separator: "␣".into() };
    let (layout, doubt) = table(text, " ").unwrap_or_default();
    let headed = layout.skip > 0 && layout.count_column.is_some();
    Some((layout, doubt.or((!headed).then_some(unsure))))
}

fn one_a_line(text: &str, lines: &[String]) -> Proposal {
    let mut layout = Layout::default();
    let Some(first) = lines.first() else { return (layout, None) };
    let quoted =
        |line: &&String| line.len() > 1 && line.starts_with('"') && line.trim_end_matches([',', ';']).ends_with('"');
    // A spreadsheet saves one column with quotes only where they are needed, and pads it if a neighbour was used.
    let padding =
        [",", ";", "\t"].into_iter().find(|separator| lines.len() > 1 && lines.iter().all(|l| l.ends_with(separator)));
    let needs_quotes = |line: &&String| line.trim_matches('"').contains([',', ';', '"', '\t']);
    let quotes = lines.iter().filter(quoted).count();
    let bare_separator = |separator: &&str| lines.iter().any(|line| !quoted(&line) && line.contains(*separator));
    let free_separator = [",", ";", "\t"].into_iter().find(|separator| !bare_separator(separator));
    if let Some(separator) = padding.or(free_separator.filter(|_| quotes > 0)) {
        (layout.format, layout.separator) = (Format::Table, separator.into());
    }
    let is_heading =
        |line: &String| KEY_NAMES.contains(&line.trim_matches(['"', ',', ';', ' ', '\t']).to_lowercase().as_str());
    let header = lines.iter().take(4).position(is_heading).filter(|_| lines.len() > 1);
    layout.skip = header.map_or(0, |header| header + 1);

    let raw: Vec<&str> = text.trim_start().lines().take(12).collect();
    let gaps = raw
        .iter()
        .enumerate()
        .filter(|(_, line)| line.trim_matches([',', ';', ' ', '\t']).is_empty())
        .map(|(row, _)| row);
    let set_apart = gaps
        .clone()
        .next()
        .is_some_and(|gap| gap <= 3 && gaps.clone().all(|row| row <= gap + 1) && lines.len() > gap + 2);
    let doubt = if matches!(first.trim(), "{" | "[") || first.starts_with("[{") {
        Some(Doubt::Json)
    } else if header.map_or(set_apart || first.starts_with('#') && !lines.iter().all(|l| l.starts_with('#')), |row| {
        row > 0 && !set_apart
    }) {
        Some(title(first))
    } else {
        lines.iter().filter(quoted).any(|line| !needs_quotes(&line)).then_some(Doubt::Quotes)
    };
    (layout, doubt)
}
