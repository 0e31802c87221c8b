//! What follows a backslash in Java.

use super::Reader;
use crate::kafka::pattern::tree::{Anchor, Node};
use crate::kafka::pattern::{CharSet, Cursor, PatternError, Problem, plain_escape, shorthand, unsupported};

/// Java replaces `\Q…\E` before it reads anything else, so a quotation works even in a class or a comment.
pub fn expand_quotes(pattern: &str) -> String {
    let mut cursor = Cursor::new(pattern);
    let mut expanded = String::new();
    while let Some(next) = cursor.take() {
        if next != '\\' {
            expanded.push(next);
        } else if cursor.eat("Q") {
            for (index, quoted) in cursor.take_quoted().chars().enumerate() {
                if index == 0 && quoted.is_ascii_digit() {
                    // In hexadecimal, so that it cannot lengthen a number before the quotation.
                    expanded += r"\x3";
                } else if quoted.is_ascii() && !quoted.is_ascii_alphanumeric() {
                    expanded.push('\\');
                }
                expanded.push(quoted);
            }
        } else {
            expanded.push(next);
            expanded.extend(cursor.take());
        }
    }
    expanded
}

impl Reader<'_> {
    /// An escape outside a class.
    pub(super) fn escape(&mut self) -> Result<Node, PatternError> {
        if let Some(set) = self.escaped_class()? {
            return Ok(Node::Set(set));
        }
        let start = self.cursor;
        Ok(match self.cursor.take() {
            Some('A' | 'G') => Node::Anchor(Anchor::Start),
            Some('z' | 'Z') => Node::Anchor(Anchor::End),
            Some('b') if self.peek().is_some() && self.cursor.eat("{g}") => return Err(unsupported(r"\b{g}")),
            Some('b') => Node::Anchor(Anchor::Boundary),
            Some('B') => Node::Anchor(Anchor::NotBoundary),
            Some('R') => Node::NEVER,
            // A choice of one, since Java does not take a grapheme to have a fixed length.
            Some('X') => Node::Choice(vec![Node::Set(CharSet::ALL)]),
            Some('k') => self.named_reference()?,
            Some(digit @ '1'..='9') => self.numbered_reference(digit as usize - '0' as usize),
            _ => {
                self.cursor = start;
                let code = self.escaped_character()?;
                Node::Set(self.literal(code))
            }
        })
    }

    /// A further digit belongs to the number only if that many groups have been opened.
    fn numbered_reference(&mut self, mut group: usize) -> Node {
        while let Some(digit) = self.peek().and_then(|next| next.to_digit(10))
            && group * 10 + digit as usize <= self.groups.len()
        {
            group = group * 10 + digit as usize;
            self.cursor.take();
        }
        Node::BackReference { group, ignore_case: self.flags.ignore_case }
    }

    fn named_reference(&mut self) -> Result<Node, PatternError> {
        if !self.eat('<') {
            return Err(self.cursor.invalid(Problem::BadEscape));
        }
        let name = Some(self.group_name()?);
        let index = self.groups.iter().position(|known| *known == name);
        let index = index.ok_or_else(|| self.cursor.invalid(Problem::UnknownGroupName))?;
        Ok(Node::BackReference { group: index + 1, ignore_case: self.flags.ignore_case })
    }

    pub(super) fn escaped_class(&mut self) -> Result<Option<CharSet>, PatternError> {
        let set = match self.cursor.peek() {
            Some(letter @ ('p' | 'P')) => {
                self.cursor.take();
                return Ok(Some(self.property()?.negated_if(letter == 'P')));
            }
            Some('h' | 'v') => Some(CharSet::NONE),
            Some('H' | 'V') => Some(CharSet::ALL),
            other => other.and_then(shorthand),
        };
        if set.is_some() {
            self.cursor.take();
        }
        Ok(set)
    }

    pub(super) fn escaped_character(&mut self) -> Result<u32, PatternError> {
        let code = match self.cursor.take() {
            Some('0') => self.octal(),
            Some('x') if self.eat('{') => self.number(16, char::MAX.into()).filter(|_| self.eat('}')),
            Some('x') => self.hexadecimal(2),
            Some('u') => self.utf16(),
            Some('c') => self.take().map(|letter| u32::from(letter) ^ 0x40),
            Some('N') if self.eat('{') && self.cursor.rest().contains('}') => return Err(unsupported(r"\N{…}")),
            Some('e') => Some(0x1B),
            other => other.and_then(plain_escape),
        };
        code.ok_or_else(|| self.cursor.invalid(Problem::BadEscape))
    }

    fn octal(&mut self) -> Option<u32> {
        let first = self.take_digit(8)?;
        let further = if first <= 3 { 2 } else { 1 };
        Some(std::iter::from_fn(|| self.take_digit(8)).take(further).fold(first, |code, digit| code * 8 + digit))
    }

    fn hexadecimal(&mut self, digits: usize) -> Option<u32> {
        (0..digits).try_fold(0, |code, _| Some(code * 16 + self.take_digit(16)?))
    }

    /// Two escapes that make a surrogate pair are one character.
    fn utf16(&mut self) -> Option<u32> {
        let first = self.hexadecimal(4)?;
        let after_first = self.cursor;
        if (0xD800..0xDC00).contains(&first)
            && self.eat('\\')
            && self.eat('u')
            && let second @ 0xDC00..0xE000 = self.hexadecimal(4)?
        {
            return Some(0x10000 + (first - 0xD800) * 0x400 + (second - 0xDC00));
        }
        self.cursor = after_first;
        Some(first)
    }
}
