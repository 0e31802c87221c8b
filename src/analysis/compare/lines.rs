//! A group as it is typed. A topic is `orders 6`, `orders 6 120/s` or `orders 3 100+10+10/s`. A member is `c1`, or
//! `c1: orders, payments, group.instance.id=pod-1`.

use super::group::{Group, Member, Topic, shortened};
use crate::words::{Text, tr};

const INSTANCE: &str = "group.instance.id=";
const COLONS: [char; 2] = [':', '：'];

#[derive(Clone, Debug, PartialEq)]
pub struct Lines {
    pub topics: String,
    pub members: String,
}

impl Lines {
    pub fn of(group: &Group) -> Self {
        Self {
            topics: group.topics.iter().map(|topic| write_topic(topic) + "\n").collect(),
            members: group.members.iter().map(|member| write_member(member) + "\n").collect(),
        }
    }

    pub fn read(&self) -> Result<Group, Text> {
        let topic = |line| read_topic(line).ok_or_else(|| tr!("compare-bad-topic", text = shortened(line)));
        let topics = filled(&self.topics).map(topic).collect::<Result<_, _>>()?;
        let group = Group { topics, members: filled(&self.members).map(read_member).collect(), ..Group::default() };
        group.check().map(|()| group)
    }
}

fn filled(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| character.is_whitespace() || ",，、:：".contains(character))
        .filter(|word| !word.is_empty())
}

fn write_topic(Topic { name, partitions, rates }: &Topic) -> String {
    let rates: Vec<String> = rates.iter().map(f64::to_string).collect();
    if rates.is_empty() { format!("{name} {partitions}") } else { format!("{name} {partitions} {}/s", rates.join("+")) }
}

fn read_topic(line: &str) -> Option<Topic> {
    let mut words: Vec<&str> = words(line).collect();
    let mut rates = Vec::new();
    if let Some(listed) = words.last().and_then(|word| word.strip_suffix("/s").or(word.strip_suffix("/秒"))) {
        rates = listed.split('+').map(|rate| rate.parse().ok()).collect::<Option<_>>()?;
        words.pop();
    }
    let partitions = words.pop()?.parse().ok()?;
    // A number too many is a mistake in the line. Any other word too many is one in the name, and is refused as that.
    let has_stray_number = words.iter().skip(1).any(|word| word.parse::<f64>().is_ok());
    (!words.is_empty() && !has_stray_number).then(|| Topic { name: words.join(" "), partitions, rates })
}

fn write_member(Member { name, topics, instance }: &Member) -> String {
    let details: Vec<String> =
        topics.iter().cloned().chain(instance.iter().map(|id| format!("{INSTANCE}{id}"))).collect();
    if details.is_empty() && !name.contains(COLONS) { name.clone() } else { format!("{name}: {}", details.join(", ")) }
}

/// A name may hold a colon, and a topic cannot.
fn read_member(line: &str) -> Member {
    let (name, details) = line.rsplit_once(COLONS).unwrap_or((line, ""));
    let mut member = Member { name: name.trim().into(), ..Member::default() };
    for word in words(details) {
        match word.strip_prefix(INSTANCE) {
            Some(id) => member.instance = Some(id.into()),
            None if member.topics.iter().any(|topic| topic == word) => {}
            None => member.topics.push(word.into()),
        }
    }
    member
}
