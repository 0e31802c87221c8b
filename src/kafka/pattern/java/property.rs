//! The names that Java takes in `\p{…}`.

use super::Reader;
use crate::kafka::pattern::properties::{category, posix, script};
use crate::kafka::pattern::{CharSet, PatternError, Problem, unsupported};

const POSIX_NAMES: &str = "ASCII Alnum Alpha Blank Cntrl Digit Graph Lower Print Punct Space Upper XDigit";

impl Reader<'_> {
    pub(super) fn property(&mut self) -> Result<CharSet, PatternError> {
        let is_braced = self.eat('{');
        self.peek();
        let start = self.cursor;
        let name = if is_braced {
            self.cursor.take_until("}").unwrap_or_default()
        } else {
            self.cursor.take();
            self.cursor.since(start)
        };
        Ok(self.named(name)?.in_either_case_if(self.flags.ignore_case))
    }

    fn named(&self, name: &str) -> Result<CharSet, PatternError> {
        let invalid = || self.cursor.invalid(Problem::UnknownClass);
        // Java's scripts and blocks grow with each version, so one that is not listed here may well be valid.
        let unlisted = || unsupported(&format!(r"\p{{{name}}}"));
        if let Some((key, value)) = name.split_once('=') {
            match key.to_ascii_lowercase().as_str() {
                "sc" | "script" => any_case_script(value).ok_or_else(unlisted),
                "blk" | "block" => block(value).ok_or_else(unlisted),
                "gc" | "general_category" => self.plain(value).ok_or_else(invalid),
                _ => Err(invalid()),
            }
        } else if let Some(name) = name.strip_prefix("In") {
            block(name).ok_or_else(unlisted)
        } else if let Some(name) = name.strip_prefix("Is") {
            self.binary(name).or_else(|| self.plain(name)).or_else(|| any_case_script(name)).ok_or_else(unlisted)
        } else if self.flags.unicode_classes {
            any_case_posix(name).or_else(|| self.plain(name)).ok_or_else(invalid)
        } else {
            self.plain(name).ok_or_else(invalid)
        }
    }

    /// A name that needs no prefix. Its case matters.
    fn plain(&self, name: &str) -> Option<CharSet> {
        match name {
            "all" | "L1" | "javaDefined" => Some(CharSet::ALL),
            "LC" | "javaLetter" | "javaAlphabetic" | "javaUnicodeIdentifierStart" => Some(CharSet::LETTERS),
            "LD" | "javaLetterOrDigit" => posix("alnum"),
            "Lt" | "javaTitleCase" => Some(self.title_case()),
            "javaLowerCase" => Some(CharSet::LOWER),
            "javaUpperCase" => Some(CharSet::UPPER),
            "javaDigit" => Some(CharSet::DIGITS),
            "javaJavaIdentifierStart" => Some(CharSet::LETTERS | CharSet::of("_")),
            "javaJavaIdentifierPart" | "javaUnicodeIdentifierPart" => posix("word"),
            "Cn" | "javaIdeographic" | "javaIdentifierIgnorable" | "javaMirrored" => Some(CharSet::NONE),
            "javaSpaceChar" | "javaWhitespace" | "javaISOControl" => Some(CharSet::NONE),
            _ if POSIX_NAMES.split(' ').any(|known| known == name) => posix(&name.to_ascii_lowercase()),
            _ => category(name),
        }
    }

    /// A Unicode property, as in `\p{IsAlphabetic}`.
    fn binary(&self, name: &str) -> Option<CharSet> {
        match name.to_ascii_lowercase().as_str() {
            "assigned" => Some(CharSet::ALL),
            "alphabetic" | "letter" => Some(CharSet::LETTERS),
            "lowercase" => Some(CharSet::LOWER),
            "uppercase" => Some(CharSet::UPPER),
            "titlecase" => Some(self.title_case()),
            "punctuation" => Some(CharSet::PUNCTUATION),
            "hexdigit" | "hex_digit" => posix("xdigit"),
            "word" => posix("word"),
            "control" | "ideographic" | "whitespace" | "white_space" => Some(CharSet::NONE),
            "joincontrol" | "join_control" | "noncharactercodepoint" | "noncharacter_code_point" => Some(CharSet::NONE),
            _ => any_case_posix(name),
        }
    }

    fn title_case(&self) -> CharSet {
        if self.flags.ignore_case { CharSet::LETTERS } else { CharSet::NONE }
    }
}

fn any_case_posix(name: &str) -> Option<CharSet> {
    let name = name.to_ascii_lowercase();
    posix(&name).filter(|_| name != "ascii" && name != "word")
}

fn any_case_script(name: &str) -> Option<CharSet> {
    let name = match name.to_ascii_lowercase().as_str() {
        "latn" => "Latin",
        "zyyy" => "Common",
        _ => name,
    };
    script(|known| known.eq_ignore_ascii_case(name))
}

fn block(name: &str) -> Option<CharSet> {
    match name.to_ascii_lowercase().as_str() {
        "basiclatin" | "basic_latin" | "basic latin" => Some(CharSet::ALL),
        "cjkunifiedideographs" | "cjk_unified_ideographs" | "cjk unified ideographs" => Some(CharSet::NONE),
        "arabic" | "cyrillic" | "greek" | "hebrew" | "hiragana" | "katakana" | "thai" => Some(CharSet::NONE),
        _ => None,
    }
}
