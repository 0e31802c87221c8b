//! A user's keys and values, as they are shown.

use super::text::FIRST_WIDE;
use super::tr;

/// Text with its spaces and invisible characters made visible, cut to a length.
pub fn visible(text: &str, most: usize) -> String {
    text.chars().take(most).map(show).chain(text.chars().nth(most).map(|_| "…".into())).collect()
}

fn show(character: char) -> String {
    match character {
        ' ' => "␣".into(),
        '\t' => "⇥".into(),
        '\n' => "↵".into(),
        '"' | '\'' | '\\' => character.to_string(),
        _ if character.escape_debug().len() > 1 || character.is_whitespace() => {
            format!("‹U+{:04X}›", u32::from(character))
        }
        _ => character.to_string(),
    }
}

/// A key in a sentence.
pub fn quoted(key: Option<&str>) -> String {
    key.map_or_else(|| tr!("null-key").plain(), |text| format!("\"{}\"", visible(text, 40)))
}

/// Shortens keys that are seen together, keeping the place where each differs from the one most like it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Labels<'a> {
    sorted: Vec<&'a str>,
}

impl<'a> Labels<'a> {
    /// In the widths of Latin letters.
    const WIDTH: usize = 8;

    pub fn among(keys: impl IntoIterator<Item = &'a str>) -> Self {
        let mut sorted: Vec<&str> = keys.into_iter().collect();
        sorted.sort_unstable();
        sorted.dedup();
        Self { sorted }
    }

    pub fn of(&self, key: Option<&str>) -> String {
        let Some(key) = key else { return "∅".into() };
        if key.is_empty() {
            return "\"\"".into();
        }
        if fitting(key.chars(), Self::WIDTH) == key.len() {
            return visible(key, Self::WIDTH);
        }
        let (head, tail) = (fitting(key.chars(), Self::WIDTH - 1), fitting(key.chars().rev(), Self::WIDTH - 3));
        let first = &key[..fitting(key.chars(), 2)];
        let label = match self.first_difference(key) {
            Some(at) if at < head => format!("{}…", &key[..head]),
            Some(at) if at < key.len() - tail => {
                format!("…{}…", &key[at..at + fitting(key[at..].chars(), Self::WIDTH - 2)])
            }
            _ => format!("{first}…{}", &key[key.len() - tail..]),
        };
        visible(&label, Self::WIDTH)
    }

    /// In bytes. `None` for a key that stands alone.
    fn first_difference(&self, key: &str) -> Option<usize> {
        let (before, after) = (self.sorted.partition_point(|&k| k < key), self.sorted.partition_point(|&k| k <= key));
        let neighbours = self.sorted[..before].last().into_iter().chain(self.sorted.get(after));
        let shared =
            |other: &&str| key.chars().zip(other.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum();
        neighbours.map(shared).max().filter(|&shared| shared > 0)
    }
}

/// How many bytes of these characters fit a width.
fn fitting(characters: impl Iterator<Item = char>, width: usize) -> usize {
    let mut used = 0;
    let fits = |character: &char| {
        used += if *character < FIRST_WIDE { 1 } else { 2 };
        used <= width
    };
    characters.take_while(fits).map(char::len_utf8).sum()
}
