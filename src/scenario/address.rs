//! What follows the `#` of a link.

use percent_encoding::percent_decode_str;
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Address {
    pub view: Option<String>,
    pub example: Option<String>,
    /// One of the site's lessons, by name.
    pub lesson: Option<String>,
    /// A whole lesson, [packed](super::link::pack).
    pub packed_lesson: Option<String>,
    /// From 1.
    pub step: Option<usize>,
    /// A packed scenario. Within a lesson, it is what was made of the step.
    pub run: Option<String>,
    /// What Compare is set up with, packed.
    pub comparison: Option<String>,
}

impl Address {
    /// Mail and chat tools escape a link again, wrap it, and take the end of the sentence or their own tracking
    /// parameters into it. None of that can be part of a name or of base64, so it is left out.
    pub fn read(fragment: &str) -> Self {
        let unescape = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let (text, mut address) = (unescape(&unescape(fragment)).replace("&amp;", "&"), Self::default());
        let own = text.split('?').next().unwrap_or_default();
        for (name, value) in own.split(['#', '&']).filter_map(|part| part.split_once('=')) {
            let word = leading_word(&value.replace(['\r', '\n'], ""));
            let packed = || Some(leading_word(&value.replace(is_wrapping, "")));
            match name.trim() {
                "view" => address.view = Some(word),
                "example" => address.example = Some(word),
                "lesson" => address.lesson = Some(word),
                "step" => address.step = word.parse().ok(),
                "l" => address.packed_lesson = packed(),
                "s" => address.run = address.run.or_else(packed),
                "c" => address.comparison = packed(),
                _ => {}
            }
        }
        address
    }
}

/// A line break, what a quoted mail puts after one, or an invisible place for one.
fn is_wrapping(character: char) -> bool {
    character.is_whitespace() || matches!(character, '>' | '\u{ad}' | '\u{200b}')
}

fn leading_word(text: &str) -> String {
    text.chars().take_while(|&character| character.is_ascii_alphanumeric() || "-_".contains(character)).collect()
}

/// With its `#`, unless it is empty.
impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let step = self.step.map(|step| step.to_string());
        let parts = [
            ("view", &self.view),
            ("example", &self.example),
            ("lesson", &self.lesson),
            ("l", &self.packed_lesson),
            ("step", &step),
            ("s", &self.run),
            ("c", &self.comparison),
        ];
        let mut given = parts.into_iter().filter_map(|(name, value)| Some((name, value.as_ref()?))).enumerate();
        given.try_for_each(|(place, (name, value))| {
            write!(formatter, "{}{name}={value}", if place == 0 { '#' } else { '&' })
        })
    }
}
