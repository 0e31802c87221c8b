//! A place in a pattern's text.

use super::{PatternError, Problem};

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a str,
    offset: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    /// What has been read since the cursor was at `start`.
    pub fn since(&self, start: Self) -> &'a str {
        &self.text[start.offset..self.offset]
    }

    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn take(&mut self) -> Option<char> {
        let character = self.peek()?;
        self.offset += character.len_utf8();
        Some(character)
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        if found {
            self.offset += prefix.len();
        }
        found
    }

    pub fn take_digit(&mut self, radix: u32) -> Option<u32> {
        let digit = self.peek()?.to_digit(radix)?;
        self.offset += 1;
        Some(digit)
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let start = *self;
        while self.peek().is_some_and(&wanted) {
            self.take();
        }
        self.since(start)
    }

    /// The text before `end`, which is passed too. The cursor stays if there is no `end`.
    pub fn take_until(&mut self, end: &str) -> Option<&'a str> {
        let (before, _) = self.rest().split_once(end)?;
        self.offset += before.len() + end.len();
        Some(before)
    }

    /// The text between `\Q`, which has been read, and `\E` or the end.
    pub fn take_quoted(&mut self) -> &'a str {
        self.take_until(r"\E").unwrap_or_else(|| self.take_while(|_| true))
    }

    /// A syntax error that shows the text leading up to it.
    pub fn invalid(&self, problem: Problem) -> PatternError {
        let read = &self.text[..self.offset];
        let start = read.char_indices().rev().nth(19).map_or(0, |(offset, _)| offset);
        PatternError::Syntax { problem, near: read[start..].into() }
    }
}
