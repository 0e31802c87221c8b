//! Java's classes: `[a-z]`, with unions by nesting and intersections by `&&`.

use super::Reader;
use crate::kafka::pattern::{CharSet, PatternError, Problem, too_deep, unsupported};

const MAX_CLASS_DEPTH: usize = 250;

impl Reader<'_> {
    /// The rest of a class, whose `[` has been read.
    pub(super) fn class(&mut self, depth: usize) -> Result<CharSet, PatternError> {
        let negated = self.cursor.eat("^");
        let members = self.members(depth)?;
        self.cursor.take();
        Ok(members.negated_if(negated))
    }

    /// Everything up to the closing `]`. One that comes first is a member.
    fn members(&mut self, depth: usize) -> Result<CharSet, PatternError> {
        if depth > MAX_CLASS_DEPTH {
            return Err(too_deep());
        }
        let mut members: Option<CharSet> = None;
        loop {
            members = Some(match (self.peek(), members) {
                (Some(']'), Some(members)) => return Ok(members),
                (Some('&'), _) if self.cursor.eat("&&") => members.unwrap_or(CharSet::ALL) & self.right_side(depth)?,
                // Java drops this ampersand.
                (Some('&'), _) if self.is_blank_after_next() => return Err(stray_ampersand()),
                (Some('['), _) => {
                    self.cursor.take();
                    members.unwrap_or(CharSet::NONE) | self.class(depth + 1)?
                }
                _ => members.unwrap_or(CharSet::NONE) | self.class_member()?,
            });
        }
    }

    /// What follows `&&`: nested classes, and then plain members, which take in the rest of the class.
    fn right_side(&mut self, depth: usize) -> Result<CharSet, PatternError> {
        let mut nested = None;
        while self.eat('[') {
            nested = Some(nested.unwrap_or(CharSet::NONE) | self.class(depth + 1)?);
        }
        match self.peek() {
            Some('&') if !self.cursor.rest().starts_with("&&") => Err(stray_ampersand()),
            Some(']' | '&') => nested.ok_or_else(stray_ampersand),
            _ => Ok(nested.unwrap_or(CharSet::NONE) | self.members(depth + 1)?),
        }
    }

    fn is_blank_after_next(&self) -> bool {
        self.flags.comments && matches!(self.cursor.rest().chars().nth(1), Some(' ' | '\t'..='\r' | '#'))
    }

    fn class_member(&mut self) -> Result<CharSet, PatternError> {
        let start = self.cursor;
        // Before a hyphen, `\v` is the vertical tab instead of a class.
        if !self.cursor.rest().starts_with(r"\v-")
            && self.cursor.eat("\\")
            && let Some(set) = self.escaped_class()?
        {
            return Ok(set);
        }
        self.cursor = start;
        let first = self.class_character()?;
        if self.peek() != Some('-') || self.cursor.rest()[1..].starts_with(['[', ']']) {
            return Ok(self.literal(first));
        }
        self.cursor.take();
        let last = self.class_character()?;
        if last < first {
            return Err(self.cursor.invalid(Problem::BackwardRange));
        }
        Ok(CharSet::range(first, last).in_either_case_if(self.flags.ignore_case))
    }

    fn class_character(&mut self) -> Result<u32, PatternError> {
        match self.take() {
            Some('\\') => self.escaped_character(),
            Some(plain) => Ok(plain.into()),
            None => Err(self.cursor.invalid(Problem::UnclosedClass)),
        }
    }
}

/// An `&&` with no right side, or an `&` too many. What Java makes of them differs between its versions.
fn stray_ampersand() -> PatternError {
    unsupported("[…&&]")
}
