//! A finished message, with the catalogue's markup in a form that a user's text cannot be mistaken for.

use std::borrow::Cow;
use std::rc::Rc;

// Unicode sets these noncharacters aside for a program's own use.
const CODE: char = '\u{fdd0}';
const TERM: char = '\u{fdd1}';

/// Characters from the CJK blocks on take twice the room of a Latin letter.
pub(super) const FIRST_WIDE: char = '\u{2e80}';

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text(Rc<str>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece<'a> {
    Plain(&'a str),
    Code(&'a str),
    Term { shown: &'a str, id: &'a str },
}

pub(super) fn protect_markup(source: &str) -> Cow<'_, str> {
    let protect = |character| match character {
        '`' => CODE,
        '⟨' | '⟩' => TERM,
        other => other,
    };
    if source.contains(['`', '⟨', '⟩']) {
        source.chars().map(protect).collect::<String>().into()
    } else {
        source.into()
    }
}

impl Text {
    /// From a lesson, which has the same markup as a catalogue.
    pub fn with_markup(source: &str) -> Self {
        Self::from(&*protect_markup(source))
    }

    pub fn code(code: &str) -> Self {
        format!("{CODE}{code}{CODE}").into()
    }

    /// This text and another, with a space unless Chinese punctuation brings its own.
    pub fn then(&self, next: &Self) -> Self {
        format!("{}{}{}", self.0, if self.0.ends_with(['。', '：']) { "" } else { " " }, next.0).into()
    }

    pub(super) fn marked(&self) -> &str {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn pieces(&self) -> Vec<Piece<'_>> {
        let mut pieces = Vec::new();
        for (index, part) in self.0.split(TERM).enumerate() {
            match part.split_once('|').filter(|_| index % 2 == 1) {
                Some((shown, id)) => pieces.push(Piece::Term { shown, id }),
                None => {
                    let runs = part.split(CODE).enumerate().filter(|(_, run)| !run.is_empty());
                    pieces.extend(
                        runs.map(|(index, run)| if index % 2 == 1 { Piece::Code(run) } else { Piece::Plain(run) }),
                    );
                }
            }
        }
        pieces
    }

    /// A generous guess, in multiples of the font size.
    pub fn width(&self) -> f32 {
        self.plain().chars().map(|character| if character < FIRST_WIDE { 0.52 } else { 1.0 }).sum()
    }

    /// Without markup.
    pub fn plain(&self) -> String {
        let shown = |(Piece::Plain(shown) | Piece::Code(shown) | Piece::Term { shown, .. })| shown;
        self.pieces().into_iter().map(shown).collect()
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}
