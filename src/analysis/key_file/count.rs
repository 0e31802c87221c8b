//! Counts as spreadsheets write them.

/// A whole number, with or without grouping (`1,234`) or a zero fraction (`14.0`). Semicolon files group with points.
#[inline]
pub fn parse(text: &str, separator: &str) -> Option<u64> {
    let text = text.trim();
    text.parse().ok().or_else(|| {
        let whole = [".0", ".00", ",0", ",00"].iter().find_map(|zero| text.strip_suffix(zero)).unwrap_or(text);
        let mark = if separator == ";" { '.' } else { ',' };
        let groups: Vec<&str> = whole.split([mark, ' ', '\'', '\u{a0}', '\u{202f}']).collect();
        let grouped = groups.len() == 1 || groups[0].len() <= 3 && groups[1..].iter().all(|digits| digits.len() == 3);
        groups.concat().parse().ok().filter(|_| grouped)
    })
}

/// Whether a cell is meant as a number, valid as a count or not.
pub fn is_numeric(text: &str) -> bool {
    text.chars().any(|c| c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || ".,'+-%".contains(c))
}

/// The label of a row that adds up the others.
pub fn is_total(label: &str) -> bool {
    let label = label.split(['(', '（']).next().unwrap_or_default().trim().trim_end_matches([':', '：']);
    ["total", "totals", "sum", "grand total", "合计", "总计", "总和"]
        .iter()
        .any(|total| total.eq_ignore_ascii_case(label))
}
