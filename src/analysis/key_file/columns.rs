//! Which column holds the key, the count and the partition. Only a heading that says so plainly settles that.

use super::count::is_numeric;
use super::rows::Sample;
use super::signature::Head;
use super::{Answers, Doubt, Format, Layout, Quirk, console};
use crate::analysis::chatter::excerpt;

#[derive(Clone, Copy, PartialEq)]
pub enum Name {
    Key,
    Count,
    Partition,
    /// Something that a single record has.
    OfRecord,
}

#[rustfmt::skip]
const NAMES: [(Name, &[&str]); 4] = [
    (Name::Key, &[
        "key", "keys", "record key", "message key", "msg key", "kafka key", "partition key", "键", "键值", "消息键", "分区键",
    ]),
    (Name::Count, &[
        "count", "counts", "cnt", "n", "records", "messages", "events", "frequency", "freq", "occurrences", "count star",
        "record count", "message count", "msg count", "event count", "row count", "num records", "num messages",
        "数量", "消息数", "记录数", "条数", "次数", "计数",
    ]),
    (Name::Partition, &["partition", "partition id", "kafka partition", "分区", "分区号"]),
    (Name::OfRecord, &["offset", "payload", "偏移量"]),
];

/// The last words of many a column's name.
#[rustfmt::skip]
const USUAL_ENDINGS: &[&str] = &[
    "key", "keys", "id", "ids", "name", "value", "total", "amount", "type", "date", "time", "uuid", "no", "number", "code",
    "email", "username", "user", "customer", "account", "tenant", "device", "sku",
];

fn words(cell: &str) -> Vec<String> {
    let parts = cell.split(|character: char| !character.is_alphanumeric());
    parts.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

pub fn name(cell: &str) -> Option<Name> {
    let cell = cell.trim().trim_matches('"');
    if ["count(", "count of "].iter().any(|start| cell.to_lowercase().starts_with(start))
        && !cell.to_lowercase().contains("distinct")
    {
        return Some(Name::Count);
    }
    let plain = words(cell).join(" ");
    let is_bare = !cell.contains(['{', '[', ':']);
    NAMES.iter().find(|(_, names)| is_bare && names.contains(&plain.as_str())).map(|&(name, _)| name)
}

/// Such as `customer_id`, which may also be somebody's key.
fn is_suggestive(cell: &str) -> bool {
    let words = words(cell);
    let ends_as_usual = words.last().is_some_and(|last| USUAL_ENDINGS.contains(&last.as_str()));
    let is_identifier = cell.trim().chars().all(|character| character.is_alphabetic() || " _-:".contains(character));
    name(cell).is_some()
        || ends_as_usual && is_identifier && words.len() <= 3
        || ["Id", "ID", "号", "名"].iter().any(|ending| cell.ends_with(ending))
}

impl Sample {
    fn column(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row.get(column).map_or("", String::as_str))
    }

    fn mostly(&self, column: usize, test: impl Fn(&str) -> bool) -> bool {
        2 * self.column(column).filter(|cell| test(cell)).count() > self.rows.len()
    }

    fn named(&self, wanted: Name) -> Option<usize> {
        let mut columns = (0..self.heading.len()).filter(|&column| name(&self.heading[column]) == Some(wanted));
        columns.next().filter(|_| columns.next().is_none())
    }

    /// The columns that are not empty throughout, nor the count or the partition.
    fn spare(&self, layout: &Layout) -> Vec<usize> {
        let width = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        let is_used = |&column: &usize| self.column(column).any(|cell| !cell.trim().is_empty());
        (0..width).filter(is_used).filter(|&column| ![layout.count, layout.partition].contains(&Some(column))).collect()
    }

    fn is_of_records(&self) -> bool {
        self.heading.iter().any(|cell| name(cell) == Some(Name::OfRecord))
    }

    fn repeats(&self, column: usize) -> bool {
        let mut seen = hashbrown::HashSet::new();
        !self.column(column).all(|cell| seen.insert(cell))
    }

    /// The first row is unlike the others in the way that a heading is.
    fn may_have_heading(&self) -> bool {
        let [first, _, ..] = &self.rows[..] else { return false };
        let stands_out = |(column, cell): (usize, &String)| {
            let below = || self.column(column).skip(1);
            let heads_numbers = !cell.trim().is_empty() && !cell.contains(char::is_numeric) && below().all(is_numeric);
            heads_numbers && !super::tally::may_be_null(cell) || is_suggestive(cell) && !below().any(is_suggestive)
        };
        !first.iter().any(|cell| is_numeric(cell)) && first.iter().enumerate().any(stands_out)
    }
}

/// Where nothing has named the columns, a first row that stands out is shown as their heading.
pub fn propose_heading(layout: &mut Layout, sample: &mut Sample, head: &Head) {
    let is_unsigned = matches!(layout.format, Format::Lines | Format::Table | Format::Console)
        && !layout.is_marked
        && !head.is_console;
    if is_unsigned && !layout.heading && sample.may_have_heading() {
        (layout.heading, layout.has_unsure_top, sample.heading) = (true, true, sample.rows.remove(0));
        layout.key.take_if(|_| layout.format != Format::Lines);
    }
}

/// The console consumer has printed values, and `key` in them is only a field of theirs.
fn is_only_values(layout: &Layout, head: &Head) -> bool {
    console::prints_keys(head) == Some(false)
        || head.is_console && layout.format == Format::Json && console::prints_values(head)
}

/// Each column as the user has said, or else the signature, or else the heading.
pub fn assign(layout: &mut Layout, sample: &Sample, head: &Head, answers: &Answers) {
    let answered = |answer: Option<usize>, otherwise| answer.map_or(otherwise, |column: usize| column.checked_sub(1));
    // A record has one offset, whatever a field of it may count.
    let named_count = sample.named(Name::Count).filter(|_| !sample.is_of_records());
    layout.count = answered(answers.count_column, layout.count.or(named_count));
    layout.partition = answered(answers.partition_column, layout.partition.or(sample.named(Name::Partition)));
    let is_plain =
        matches!(layout.format, Format::Table | Format::Sql) || layout.count.is_some() || layout.fields == [""];
    let only_one = match sample.spare(layout)[..] {
        [only] if is_plain => Some(only),
        _ => None,
    };
    let known = layout.key.or(sample.named(Name::Key)).or(only_one);
    layout.key =
        answered(answers.key_column, known.filter(|_| answers.format.is_some() || !is_only_values(layout, head)));
    layout.count.take_if(|count| Some(*count) == layout.key);
    layout.partition.take_if(|partition| Some(*partition) == layout.key);
}

pub fn first_doubt(layout: &Layout, sample: &Sample, head: &Head, answers: &Answers) -> Option<Doubt> {
    let Some(key) = layout.key else {
        return Some(if is_only_values(layout, head) { Doubt::OnlyValues } else { Doubt::WhichColumn });
    };
    if layout.has_unsure_top {
        return Some(Doubt::Title { text: excerpt(head.lines[0]) });
    }
    // One row a key suggests counts, but does not prove them.
    let is_of_records = head.is_console
        || layout.is_marked
        || layout.partition.is_some()
        || sample.is_of_records()
        || sample.repeats(key);
    let numbers = sample.spare(layout).into_iter().find(|&column| column != key && sample.mostly(column, is_numeric));
    if let Some(column) = numbers.filter(|_| layout.count.is_none() && answers.count_column.is_none() && !is_of_records)
    {
        return Some(Doubt::Numbers { column: column + 1 });
    }
    let is_padded = |cell: &str| cell.trim().len() != cell.len();
    let is_exact = layout.format == Format::Json || head.is_console && layout.separator == "\t";
    let padded = sample.column(key).find(|cell| is_padded(cell)).filter(|_| !is_exact && sample.mostly(key, is_padded));
    padded.and_then(|example| layout.has(Quirk::Trim, 0, example).err())
}
