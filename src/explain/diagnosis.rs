//! A diagnosis in words, for the page and for a ticket.

use super::marks::Badge;
use crate::analysis::diagnosis::{Diagnosis, Member, Outcome, Remedy};
use crate::kafka::Worded;
use crate::words::{self, Text, tr};

const MEMBERS_LISTED: usize = 30;

/// A remedy's row.
pub struct Advice {
    pub what: Text,
    pub load: String,
    pub time: Text,
    pub cost: Text,
}

impl Advice {
    pub fn of(outcome: &Outcome) -> Self {
        let moves = tr!("cost-moves", count = outcome.moved);
        let cost = match outcome.remedy {
            Remedy::Nothing => tr!("cost-none"),
            Remedy::Assignor { .. } => tr!("cost-restart").then(&moves),
            Remedy::Consumers { .. } => tr!("cost-no-keys").then(&moves),
            Remedy::Partitions { .. } => tr!("cost-keys"),
            Remedy::SplitKey => tr!("cost-order"),
        };
        let load = format!("{}%", (outcome.load * 100.0).round() as i64);
        Self { what: outcome.remedy.text(), load, time: outcome.seconds.map_or_else(|| tr!("never"), roughly), cost }
    }
}

/// No finer than two pastes can tell.
fn roughly(seconds: f64) -> Text {
    match seconds {
        ..117.5 => tr!("about-seconds", count = ((seconds / 5.0).round() * 5.0).max(5.0)),
        ..7200.0 => tr!("about-minutes", count = (seconds / 60.0).round()),
        ..172_800.0 => tr!("about-hours", count = (seconds / 3600.0).round()),
        _ => tr!("about-days", count = (seconds / 86_400.0).round()),
    }
}

/// Records a second.
pub fn rate(rate: f64) -> String {
    let tenths = (rate * 10.0).round() as i64;
    if tenths < 100 && tenths % 10 != 0 {
        format!("{}.{}", tenths / 10, tenths % 10)
    } else {
        words::number(rate.round() as i64)
    }
}

/// At most this many members with their letters: the busiest, in the order of their letters.
pub fn busiest(diagnosis: &Diagnosis, most: usize) -> Vec<(String, &Member)> {
    let mut members: Vec<(usize, &Member)> = diagnosis.members.iter().enumerate().collect();
    crate::analysis::diagnosis::keep_most(&mut members, most, |(_, member)| member.lag as f64);
    members.into_iter().map(|(index, member)| (Badge::numbered(index as u16).letter, member)).collect()
}

/// The findings, and then who the members in them are.
pub fn sentences(diagnosis: &Diagnosis) -> Vec<Text> {
    let named = busiest(diagnosis, usize::MAX)
        .into_iter()
        .filter(|(letter, _)| diagnosis.findings.iter().any(|finding| finding.member() == Some(letter)));
    let who = named.map(|(member, own)| tr!("member-is", member, id = own.id));
    diagnosis.findings.iter().map(Worded::text).chain(who).collect()
}

/// Pasted names stay text, also in a table, and mention nobody.
fn escaped(text: &str) -> String {
    let escape = |character: char| match character {
        '@' => "@\u{200b}".to_owned(),
        _ if "\\`*_[]<>|#&~!".contains(character) => format!("\\{character}"),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}

fn table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let line = |cells: Vec<String>| {
        format!("| {} |\n", cells.iter().map(|cell| escaped(cell)).collect::<Vec<_>>().join(" | "))
    };
    let names = headings.iter().map(|name| words::named("head", name).plain()).collect();
    format!("\n{}{}|\n{}", line(names), "|---".repeat(headings.len()), rows.map(line).collect::<String>())
}

pub fn members(diagnosis: &Diagnosis, most: usize) -> (&'static [&'static str], Vec<Vec<String>>) {
    let all = &["letter", "member", "partitions", "lag", "arriving", "finishing"];
    let headings = &all[..if diagnosis.members.iter().any(|member| member.arriving.is_some()) { 6 } else { 4 }];
    let row = |(letter, member): (String, &Member)| {
        let partitions = member.partitions.map_or("?".into(), |count| count.to_string());
        let rates = [member.arriving, member.finishing].into_iter().flatten().map(rate);
        [letter, member.id.clone(), partitions, words::number(member.lag)].into_iter().chain(rates).collect()
    };
    (headings, busiest(diagnosis, most).into_iter().map(row).collect())
}

pub fn markdown(diagnosis: &Diagnosis) -> String {
    let list =
        |texts: Vec<Text>| texts.iter().map(|text| format!("- {}\n", escaped(&text.plain()))).collect::<String>();
    let title = tr!("ticket-title", group = diagnosis.group).plain();
    let mut report = format!("## {}\n\n{}", escaped(title.trim()), list(sentences(diagnosis)));
    if !diagnosis.remedies.is_empty() {
        let row = |Advice { what, load, time, cost }| vec![what.plain(), load, time.plain(), cost.plain()];
        report += &table(&["cure", "busiest", "cleared", "cost"], diagnosis.remedies.iter().map(Advice::of).map(row));
    }
    if !diagnosis.members.is_empty() {
        let (headings, rows) = members(diagnosis, MEMBERS_LISTED);
        report += &table(headings, rows.into_iter());
    }
    if diagnosis.members.len() > MEMBERS_LISTED {
        report += &format!("\n{}\n", tr!("and-more", count = diagnosis.members.len() - MEMBERS_LISTED).plain());
    }
    report
        + &format!("\n### {}\n\n{}", tr!("caveats").plain(), list(diagnosis.caveats.iter().map(Worded::text).collect()))
}
