//! One row of a table. Pastes lose their alignment, so cells are known by their order and their form.

use super::Replicas;
use crate::kafka::names::check_topic_name;

pub enum Row<'a> {
    /// Without a place, it is of a member that has no partition.
    Offsets {
        place: Option<(&'a str, u32)>,
        committed: Option<i64>,
        end: Option<i64>,
        lag: Option<i64>,
        owner: Option<&'a str>,
    },
    /// The assignment is `None` where only its size is printed.
    Member {
        id: &'a str,
        instance: Option<&'a str>,
        assignment: Option<Vec<(&'a str, u32)>>,
        is_moving: bool,
    },
    Replicas {
        topic: &'a str,
        partition: u32,
        replicas: Replicas,
    },
    State(&'a str),
    Assignor(&'a str),
    MemberCount(usize),
    Rebalancing,
    /// Says only that the group exists.
    Mention,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Column {
    Group,
    Topic,
    Partition,
    Committed,
    End,
    Lag,
    /// One that is not needed, such as an epoch.
    Number,
    Member,
    Instance,
    Host,
    Client,
    Count,
    Assignment,
    Target,
    Strategy,
    State,
    Members,
    Other,
}

impl Column {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "GROUP" | "Group" => Self::Group,
            "TOPIC" | "Topic" => Self::Topic,
            "PARTITION" | "Pid" => Self::Partition,
            "CURRENT-OFFSET" | "Offset" => Self::Committed,
            "LOG-END-OFFSET" | "logSize" => Self::End,
            "LAG" | "Lag" => Self::Lag,
            "LOG-START-OFFSET"
            | "LEADER-EPOCH"
            | "CURRENT-EPOCH"
            | "TARGET-EPOCH"
            | "GROUP-EPOCH"
            | "TARGET-ASSIGNMENT-EPOCH" => Self::Number,
            "CONSUMER-ID" | "MEMBER-ID" | "OWNER" | "Owner" => Self::Member,
            "GROUP-INSTANCE-ID" | "INSTANCE-ID" => Self::Instance,
            "HOST" => Self::Host,
            "CLIENT-ID" => Self::Client,
            "#PARTITIONS" => Self::Count,
            "ASSIGNMENT" | "CURRENT-ASSIGNMENT" => Self::Assignment,
            "TARGET-ASSIGNMENT" => Self::Target,
            "ASSIGNMENT-STRATEGY" => Self::Strategy,
            "STATE" => Self::State,
            "#MEMBERS" => Self::Members,
            "COORDINATOR" | "(ID)" | "UPGRADED" | "ERROR" => Self::Other,
            _ => return None,
        })
    }
}

pub enum Table {
    Group {
        columns: Vec<Column>,
        /// Where the second column begins, if the rows are still aligned.
        second: usize,
    },
    Topics,
}

/// A line that stands by itself: a warning, or one of the facts that rpk prints above its table.
pub fn remark(text: &str) -> Option<(Option<&str>, Row<'_>)> {
    let text = text.trim();
    if let Some(rest) = text.trim_start_matches("Warning: ").strip_prefix("Consumer group ") {
        let (name, news) = rest.get(1..)?.rsplit_once(['\'', '`'])?;
        return Some((Some(name), if news.contains("rebalancing") { Row::Rebalancing } else { Row::Mention }));
    }
    let (label, value) = text.split_once([' ', '\t']).map(|(label, value)| (label, value.trim())).unwrap_or((text, ""));
    let is_heading = Column::named(value.split_whitespace().next().unwrap_or_default()).is_some();
    match label {
        _ if is_heading => None,
        "GROUP" if !value.is_empty() => Some((Some(value), Row::Mention)),
        "STATE" if !value.is_empty() => Some((None, Row::State(value))),
        "BALANCER" if !value.is_empty() => Some((None, Row::Assignor(value))),
        "MEMBERS" => Some((None, Row::MemberCount(value.parse().ok()?))),
        "BALANCER" | "COORDINATOR-NODE" | "COORDINATOR-PARTITION" | "TOTAL-LAG" => Some((None, Row::Mention)),
        "COORDINATOR" => value.parse::<i32>().ok().map(|_| (None, Row::Mention)),
        _ => None,
    }
}

/// A word, and where it begins.
type Word<'a> = (usize, &'a str);

fn words(text: &str) -> Vec<Word<'_>> {
    text.split_ascii_whitespace().map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word)).collect()
}

/// The inner `None` is a number that is unknown.
fn number(word: &str) -> Option<Option<i64>> {
    match word.trim_end_matches(',') {
        "-" | "unknown" => Some(None),
        digits => digits.parse().ok().map(Some),
    }
}

fn known(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !["", "-", "none", "unknown"].contains(text))
}

impl Table {
    /// The error is a word that names no column.
    pub fn headed(heading: &str) -> Result<Self, String> {
        // 0.9 has commas, and spaces for hyphens.
        let heading = heading
            .replace("CURRENT OFFSET", "CURRENT-OFFSET")
            .replace("LOG END OFFSET", "LOG-END-OFFSET")
            .replace(',', " ");
        let names = words(&heading);
        let columns = names
            .iter()
            .map(|&(_, name)| Column::named(name).ok_or_else(|| name.to_owned()))
            .collect::<Result<_, _>>()?;
        Ok(Self::Group { columns, second: names.get(1).map_or(0, |&(at, _)| at) })
    }

    pub fn has(&self, column: Column) -> bool {
        matches!(self, Self::Group { columns, .. } if columns.contains(&column))
    }

    pub fn begins_row(&self, text: &str) -> bool {
        match self {
            Self::Group { columns, .. } if self.has(Column::Topic) => topic_at(columns, &words(text), 3).is_some(),
            _ => self.read(text).is_some(),
        }
    }

    /// With the group, if the row names it.
    pub fn read<'a>(&self, text: &'a str) -> Option<(Option<&'a str>, Vec<Row<'a>>)> {
        let Self::Group { columns, second } = self else { return Some((None, replicas(text)?)) };
        let all = words(text);
        let start = match () {
            () if self.has(Column::Topic) => topic_at(columns, &all, usize::MAX)?,
            () if !self.has(Column::Group) => 0,
            () => all
                .iter()
                .position(|&(at, _)| at == *second)
                .filter(|&index| index > 0 && !text[..*second].trim_end().contains("  "))
                .unwrap_or(1),
        };
        let group = Some(text[..all.get(start)?.0].trim().trim_end_matches(',')).filter(|_| start > 0);
        let (columns, words) = (&columns[usize::from(start > 0)..], &all[start..]);
        let rows = match () {
            () if self.has(Column::Topic) => vec![offsets(columns, words, text)?],
            () if self.has(Column::Count) => vec![member(columns, words, text)?],
            () => state(columns, words)?,
        };
        Some((group, rows))
    }
}

fn numbers_after_topic(columns: &[Column]) -> &[Column] {
    let rest = &columns[columns.iter().position(|&column| column == Column::Topic).map_or(0, |at| at + 1)..];
    let is_number = |column: &&Column| {
        matches!(column, Column::Partition | Column::Committed | Column::End | Column::Lag | Column::Number)
    };
    &rest[..rest.iter().take_while(is_number).count()]
}

/// The topic is the word that numbers follow, since a group's name may hold spaces. At most `most` are looked at.
fn topic_at(columns: &[Column], words: &[Word], most: usize) -> Option<usize> {
    let count = numbers_after_topic(columns).len().min(most);
    let is_topic = |&index: &usize| {
        let (topic, numbers) =
            (words[index].1.trim_end_matches(','), words.get(index + 1..=index + count).unwrap_or_default());
        let is_placed = numbers.first().is_some_and(|&(_, partition)| (topic == "-") == (partition == "-"));
        is_placed && numbers.iter().all(|&(_, word)| number(word).is_some()) && check_topic_name(topic).is_ok()
    };
    if columns.first() == Some(&Column::Group) {
        (1..words.len()).find(is_topic)
    } else {
        (0..words.len().min(1)).find(is_topic)
    }
}

fn offsets<'a>(columns: &[Column], words: &[Word<'a>], text: &'a str) -> Option<Row<'a>> {
    let numbered = numbers_after_topic(columns);
    let cell = |wanted| number(words[1 + numbered.iter().position(|&column| column == wanted)?].1)?;
    let place = match cell(Column::Partition) {
        Some(partition) => Some((words[0].1.trim_end_matches(','), u32::try_from(partition).ok()?)),
        None => None,
    };
    let (columns, words) = (&columns[1 + numbered.len()..], &words[1 + numbered.len()..]);
    let rest = words.first().map_or("", |&(at, _)| &text[at..]);
    let owner = match columns {
        [Column::Member, Column::Host, ..] if words.iter().all(|&(_, word)| word == "-") => {
            (words.len() == columns.len()).then_some(None)?
        }
        [Column::Member, Column::Host, ..] => Some(member_id(words, text, columns.len())?.0),
        [Column::Member] => known(rest),
        [] => words.is_empty().then_some(None)?,
        // rpk keeps two spaces between its cells.
        _ if rest.contains("  ") => known(rest.split("  ").next()?),
        _ => words.first().and_then(|&(_, word)| known(word)),
    };
    // The ZooKeeper tools, and rpk, print -1 for an offset that they do not know.
    let offset = |column| cell(column).filter(|&offset| offset >= 0);
    let (committed, end) = (offset(Column::Committed), offset(Column::End));
    Some(Row::Offsets { place, committed, end, lag: cell(Column::Lag), owner })
}

/// All up to the host, and the index of the host's word. An id may hold spaces, and old versions run it into the host.
fn member_id<'a>(words: &[Word<'a>], text: &'a str, columns: usize) -> Option<(&'a str, usize)> {
    let is_address =
        |rest: &str| rest.contains(['.', ':']) && rest.chars().all(|c| c.is_ascii_hexdigit() || ".:".contains(c));
    let by_slash =
        || (1..words.len()).find(|&index| words[index].1.starts_with('/')).map(|index| (words[index].0, index));
    let by_count = || Some((words.get(1)?.0, 1)).filter(|_| words.len() == columns);
    let fused = || {
        words.iter().enumerate().find_map(|(index, &(at, word))| {
            let (before, _) = word.rsplit_once('/').filter(|(_, rest)| is_address(rest))?;
            Some((if before.len() < 36 { at } else { at + before.len() }, index))
        })
    };
    let (end, host) = by_slash().or_else(fused).or_else(by_count)?;
    Some((known(&text[words[0].0..end])?, host))
}

fn member<'a>(columns: &[Column], words: &[Word<'a>], text: &'a str) -> Option<Row<'a>> {
    let (id, host) = member_id(words, text, columns.len())?;
    // A dynamic member's cell is empty, and a member id with spaces ends in a UUID.
    let split = id.rsplit_once(' ').filter(|(first, last)| {
        columns.contains(&Column::Instance) && (first.ends_with(' ') || last.len() < 36 || first.starts_with(last))
    });
    let (id, instance) = split.map_or((id, None), |(id, instance)| (id.trim_end(), known(instance)));
    let after = &columns[columns.iter().position(|&column| column == Column::Count)? + 1..];
    let rest = &words[host + 1..];
    let count_at = match after {
        [Column::Assignment] => rest.iter().rposition(|(_, word)| word.parse::<u32>().is_ok())?,
        _ => rest.len().checked_sub(after.len() + 1)?,
    };
    let count: usize = rest[count_at].1.parse().ok()?;
    let cell = |wanted| match after {
        [only] if *only == wanted => Some(rest.get(count_at + 1).map_or("", |&(at, _)| &text[at..])),
        _ => Some(rest[count_at + 1 + after.iter().position(|&column| column == wanted)?].1),
    };
    let assignment = match cell(Column::Assignment) {
        Some(cell) => Some(assignment(cell).filter(|places| places.len() == count)?),
        None => (count == 0).then(Vec::new),
    };
    let is_moving = cell(Column::Target).and_then(known).is_some_and(|target| Some(target) != cell(Column::Assignment));
    Some(Row::Member { id, instance, assignment, is_moving })
}

/// `a(0,1), b(2)`, or from 4.0 on `a:0,1;b:2`.
fn assignment(cell: &str) -> Option<Vec<(&str, u32)>> {
    let mut places = Vec::new();
    for part in cell.split([')', ';']).filter_map(|part| known(part.trim_start_matches(','))) {
        let (topic, numbers) = part.split_once(['(', ':'])?;
        for number in numbers.split(',') {
            places.push((topic, number.trim().parse().ok()?));
        }
    }
    Some(places)
}

/// Read from the right, since an empty group has no assignor.
fn state<'a>(columns: &[Column], words: &[Word<'a>]) -> Option<Vec<Row<'a>>> {
    let state_at =
        words.len().checked_sub(columns.len() - columns.iter().position(|&column| column == Column::State)?)?;
    let assignor =
        state_at.checked_sub(1).and_then(|before| known(words[before].1)).filter(|word| !word.ends_with(')'));
    let count = words.last()?.1.parse().ok().filter(|_| words[state_at].1.starts_with(char::is_alphabetic))?;
    Some(
        [Row::State(words[state_at].1), Row::MemberCount(count)]
            .into_iter()
            .chain(assignor.map(Row::Assignor))
            .collect(),
    )
}

/// A line of `kafka-topics`. The one that heads a topic gives no row.
fn replicas(text: &str) -> Option<Vec<Row<'_>>> {
    let field = |label: &str| {
        let value = text.split_once(label)?.1.split_whitespace().next().unwrap_or_default();
        // An empty field is followed at once by the next label.
        Some(if value.contains(char::is_uppercase) && label != "Topic:" { "" } else { value })
    };
    if !text.trim_start().starts_with("Topic:") || text.contains("PartitionCount") {
        return text.trim_start().starts_with("Topic:").then(Vec::new);
    }
    let brokers = |label| {
        let mut ids = field(label)?
            .split(',')
            .filter(|id| !id.is_empty())
            .map(|id| id.parse().ok())
            .collect::<Option<Vec<i32>>>()?;
        ids.sort_unstable();
        Some(ids)
    };
    let leader = match field("Leader:")? {
        "none" | "-1" => None,
        id => Some(id.parse().ok()?),
    };
    let replicas = Replicas { leader, replicas: brokers("Replicas:")?, isr: brokers("Isr:")? };
    Some(vec![Row::Replicas { topic: field("Topic:")?, partition: field("Partition:")?.parse().ok()?, replicas }])
}
