//! Sets of the characters that a topic name can have. No other character can affect a match.

use std::fmt::{self, Write};
use std::ops::{BitAnd, BitOr, Not};

/// A bit for each ASCII code.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CharSet(u128);

impl CharSet {
    pub const NONE: Self = Self(0);
    pub const UPPER: Self = Self::ascii(b'A', b'Z');
    pub const LOWER: Self = Self::ascii(b'a', b'z');
    pub const DIGITS: Self = Self::ascii(b'0', b'9');
    pub const LETTERS: Self = Self(Self::UPPER.0 | Self::LOWER.0);
    pub const PUNCTUATION: Self = Self(1 << b'-' | 1 << b'.' | 1 << b'_');
    pub const ALL: Self = Self(Self::LETTERS.0 | Self::DIGITS.0 | Self::PUNCTUATION.0);

    const fn ascii(first: u8, last: u8) -> Self {
        Self((u128::MAX << first) & (u128::MAX >> (127 - last)))
    }

    /// By code, since both dialects can name surrogates, which are not `char`s.
    pub fn range(first: u32, last: u32) -> Self {
        if first > 127 { Self::NONE } else { Self::ascii(first as u8, last.min(127) as u8) & Self::ALL }
    }

    pub fn of(characters: &str) -> Self {
        characters.chars().fold(Self::NONE, |set, character| set | Self::range(character.into(), character.into()))
    }

    /// A range under Unicode's case folding, by which the Kelvin sign is a `k` and the long s is an `s`.
    pub fn folded_range(first: u32, last: u32) -> Self {
        let mut set = Self::range(first, last);
        for (code, letter) in [(0x212A, "k"), (0x17F, "s")] {
            if (first..=last).contains(&code) {
                set = set | Self::of(letter);
            }
        }
        set.in_either_case()
    }

    pub fn in_either_case(self) -> Self {
        let distance = b'a' - b'A';
        self | Self((self & Self::UPPER).0 << distance) | Self((self & Self::LOWER).0 >> distance)
    }

    pub fn in_either_case_if(self, ignore_case: bool) -> Self {
        if ignore_case { self.in_either_case() } else { self }
    }

    pub fn negated_if(self, negated: bool) -> Self {
        if negated { !self } else { self }
    }

    /// Its member, if it has exactly one.
    pub fn only(self) -> Option<char> {
        self.0.is_power_of_two().then(|| char::from(self.0.trailing_zeros() as u8))
    }
}

impl BitOr for CharSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for CharSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Not for CharSet {
    type Output = Self;

    fn not(self) -> Self {
        Self(Self::ALL.0 & !self.0)
    }
}

/// A class that both dialects and the engine read alike.
impl fmt::Display for CharSet {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if *self == Self::NONE {
            // An empty class is not valid, and no name has a tilde.
            return formatter.write_str("[~]");
        }
        formatter.write_char('[')?;
        let mut rest = self.0 & !(1 << b'-');
        while rest != 0 {
            let first = rest.trailing_zeros() as u8;
            let last = first + (rest >> first).trailing_ones() as u8 - 1;
            formatter.write_char(first.into())?;
            if last > first {
                write!(formatter, "-{}", char::from(last))?;
            }
            rest &= !Self::ascii(first, last).0;
        }
        formatter.write_str(if self.0 & 1 << b'-' == 0 { "]" } else { r"\-]" })
    }
}
