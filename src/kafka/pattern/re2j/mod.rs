//! Reads a pattern as the broker's RE2/J does.

mod quirks;

use super::properties::{category, posix, script, shorthand};
use super::tree::{Anchor, Count, Node, UNBOUNDED};
use super::{CharSet, Cursor, MAX_DEPTH, PatternError, Problem, plain_escape, too_deep};

const MAX_COUNT: usize = 1000;

pub fn read(pattern: &str) -> Result<Node, PatternError> {
    let mut reader = Reader { cursor: Cursor::new(pattern), ignore_case: false, names: Vec::new(), depth: 0 };
    let tree = reader.choice()?;
    if reader.cursor.eat(")") {
        return Err(reader.cursor.invalid(Problem::UnmatchedBracket));
    }
    quirks::check(&tree)?;
    Ok(tree)
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    /// The only flag that can change whether a whole name matches.
    ignore_case: bool,
    names: Vec<&'a str>,
    depth: usize,
}

impl Reader<'_> {
    fn choice(&mut self) -> Result<Node, PatternError> {
        let mut options = vec![self.sequence()?];
        while self.cursor.eat("|") {
            options.push(self.sequence()?);
        }
        Ok(Node::choice(options))
    }

    fn sequence(&mut self) -> Result<Node, PatternError> {
        let mut parts = Vec::new();
        let mut after_quantifier = false;
        while let Some(next) = self.cursor.peek().filter(|next| !matches!(next, '|' | ')')) {
            match (self.count()?, after_quantifier) {
                (None, _) => self.atom(&mut parts)?,
                (Some(_), true) if next == '+' => return Err(PatternError::NotRe2j),
                (Some(_), true) => return Err(self.cursor.invalid(Problem::RepeatedQuantifier)),
                (Some(count), false) => {
                    let body = parts.pop().ok_or_else(|| self.cursor.invalid(Problem::NothingToRepeat))?;
                    parts.push(Node::Repeat(Box::new(body), count));
                }
            }
            // Even a brace that stands for itself cannot be followed by a quantifier.
            after_quantifier = "*+?{".contains(next);
        }
        Ok(Node::sequence(parts))
    }

    fn count(&mut self) -> Result<Option<Count>, PatternError> {
        let mut ahead = self.cursor;
        let bounds = match ahead.take() {
            Some('?') => Some((0, 1)),
            Some('*') => Some((0, UNBOUNDED)),
            Some('+') => Some((1, UNBOUNDED)),
            Some('{') => ahead.take_until("}").and_then(bounds),
            _ => None,
        };
        let Some((min, max)) = bounds else { return Ok(None) };
        self.cursor = ahead;
        if min > max.min(MAX_COUNT) || (max > MAX_COUNT && max != UNBOUNDED) {
            return Err(self.cursor.invalid(Problem::BadRepeatCount));
        }
        self.cursor.eat("?");
        Ok(Some(Count { min, max, lazy: false }))
    }

    /// Adds to `parts`, since flags make no node and a quotation makes many.
    fn atom(&mut self, parts: &mut Vec<Node>) -> Result<(), PatternError> {
        for (text, anchor) in [
            ("^", Anchor::Start),
            (r"\A", Anchor::Start),
            ("$", Anchor::End),
            (r"\z", Anchor::End),
            (r"\b", Anchor::Boundary),
            (r"\B", Anchor::NotBoundary),
        ] {
            if self.cursor.eat(text) {
                parts.push(Node::Anchor(anchor));
                return Ok(());
            }
        }
        if self.cursor.eat("(") {
            parts.extend(self.group()?);
        } else if self.cursor.eat("[") {
            parts.push(Node::Set(self.class()?));
        } else if self.cursor.eat(".") {
            parts.push(Node::Set(CharSet::ALL));
        } else if self.cursor.eat(r"\Q") {
            let quoted = self.cursor.take_quoted();
            parts.extend(quoted.chars().map(|character| Node::Set(self.range(character.into(), character.into()))));
        } else if let Some(set) = self.escaped_class()? {
            parts.push(Node::Set(set));
        } else {
            let code = self.character()?;
            parts.push(Node::Set(self.range(code, code)));
        }
        Ok(())
    }

    fn group(&mut self) -> Result<Option<Node>, PatternError> {
        let outer_case = self.ignore_case;
        let mut captures = true;
        if ["?=", "?!", "?<=", "?<!", "?>", "?P="].iter().any(|opening| self.cursor.eat(opening)) {
            return Err(PatternError::NotRe2j);
        } else if self.cursor.eat("?P<") || self.cursor.eat("?<") {
            self.group_name()?;
        } else if self.cursor.eat("?") {
            self.flags()?;
            match self.cursor.take() {
                Some(')') => return Ok(None),
                Some(':') => captures = false,
                _ => return Err(self.cursor.invalid(Problem::UnknownFlag)),
            }
        }
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let body = self.choice()?;
        self.depth -= 1;
        self.ignore_case = outer_case;
        if !self.cursor.eat(")") {
            return Err(self.cursor.invalid(Problem::UnclosedGroup));
        }
        // Nothing can refer to a group, so it needs no number.
        Ok(Some(if captures { Node::Group(Box::new(body), None) } else { body }))
    }

    fn group_name(&mut self) -> Result<(), PatternError> {
        let name = self.cursor.take_while(|character| character.is_ascii_alphanumeric() || character == '_');
        if name.is_empty() || !self.cursor.eat(">") || self.names.contains(&name) {
            return Err(self.cursor.invalid(Problem::BadGroupName));
        }
        self.names.push(name);
        Ok(())
    }

    fn flags(&mut self) -> Result<(), PatternError> {
        let is_flag = |letter| "imsU".contains(letter);
        self.ignore_case |= self.cursor.take_while(is_flag).contains('i');
        if self.cursor.eat("-") {
            let cleared = self.cursor.take_while(is_flag);
            if cleared.is_empty() {
                return Err(self.cursor.invalid(Problem::NoFlagToClear));
            }
            self.ignore_case &= !cleared.contains('i');
        }
        Ok(())
    }

    fn class(&mut self) -> Result<CharSet, PatternError> {
        let negated = self.cursor.eat("^");
        // The first member comes before the test for the end, so it can be `]`.
        let mut members = self.class_member()?;
        while !self.cursor.eat("]") {
            members = members | self.class_member()?;
        }
        Ok(members.negated_if(negated))
    }

    fn class_member(&mut self) -> Result<CharSet, PatternError> {
        if self.cursor.rest().starts_with("[:")
            && let Some(opening) = self.cursor.take_until(":]")
        {
            let name = opening.strip_prefix("[:").unwrap_or_default();
            return self.named(name, posix);
        }
        if let Some(set) = self.escaped_class()? {
            return Ok(set);
        }
        let first = self.character()?;
        let is_range = !self.cursor.rest().starts_with("-]") && self.cursor.eat("-");
        let last = if is_range { self.character()? } else { first };
        if last < first { Err(self.cursor.invalid(Problem::BackwardRange)) } else { Ok(self.range(first, last)) }
    }

    fn escaped_class(&mut self) -> Result<Option<CharSet>, PatternError> {
        let mut ahead = self.cursor;
        let (Some('\\'), Some(letter)) = (ahead.take(), ahead.take()) else { return Ok(None) };
        if let Some(set) = shorthand(letter) {
            self.cursor = ahead;
            return Ok(Some(set));
        }
        if !matches!(letter, 'p' | 'P') {
            return Ok(None);
        }
        self.cursor = ahead;
        let name = match self.cursor.take() {
            Some('{') => self.cursor.take_until("}").unwrap_or_default(),
            _ => self.cursor.since(ahead),
        };
        Ok(Some(self.named(name, property)?.negated_if(letter == 'P')))
    }

    fn named(&self, name: &str, find: fn(&str) -> Option<CharSet>) -> Result<CharSet, PatternError> {
        let bare = name.strip_prefix('^').unwrap_or(name);
        let set = match find(bare).ok_or_else(|| self.cursor.invalid(Problem::UnknownClass))? {
            // RE2/J's table of the other cases of `Ll` has only these two ASCII capitals.
            set if self.ignore_case && bare == "Ll" => set | CharSet::of("KS"),
            set => set.in_either_case_if(self.ignore_case),
        };
        Ok(set.negated_if(bare != name))
    }

    fn range(&self, first: u32, last: u32) -> CharSet {
        if self.ignore_case { CharSet::folded_range(first, last) } else { CharSet::range(first, last) }
    }

    /// The code of one character, plain or escaped.
    fn character(&mut self) -> Result<u32, PatternError> {
        match self.cursor.take() {
            None => return Err(self.cursor.invalid(Problem::UnclosedClass)),
            Some('\\') => {}
            Some(plain) => return Ok(plain.into()),
        }
        let code = match self.cursor.take() {
            Some('0') => Some(self.octal(0)),
            Some(digit @ '1'..='7') if self.cursor.peek().is_some_and(|next| next.is_digit(8)) => {
                digit.to_digit(8).map(|first| self.octal(first))
            }
            Some('1'..='9' | 'k') => return Err(PatternError::NotRe2j),
            Some('x') => self.hexadecimal(),
            other => other.and_then(plain_escape),
        };
        code.ok_or_else(|| self.cursor.invalid(Problem::BadEscape))
    }

    fn octal(&mut self, first: u32) -> u32 {
        std::iter::from_fn(|| self.cursor.take_digit(8)).take(2).fold(first, |code, digit| code * 8 + digit)
    }

    fn hexadecimal(&mut self) -> Option<u32> {
        if !self.cursor.eat("{") {
            return Some(self.cursor.take_digit(16)? * 16 + self.cursor.take_digit(16)?);
        }
        let code = u32::from_str_radix(self.cursor.take_while(|digit| digit.is_ascii_hexdigit()), 16).ok()?;
        (self.cursor.eat("}") && code <= char::MAX.into()).then_some(code)
    }
}

fn property(name: &str) -> Option<CharSet> {
    if name == "Any" { Some(CharSet::ALL) } else { category(name).or_else(|| script(|known| known == name)) }
}

/// What stands between the braces of a count. Anything else there makes the braces plain text.
fn bounds(text: &str) -> Option<(usize, usize)> {
    match text.split_once(',') {
        None => number(text).map(|count| (count, count)),
        Some((min, "")) => Some((number(min)?, UNBOUNDED)),
        Some((min, max)) => number(min).zip(number(max)),
    }
}

fn number(text: &str) -> Option<usize> {
    let is_padded = text.len() > 1 && text.starts_with('0');
    let is_number = !text.is_empty() && !is_padded && text.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| text.parse::<u16>().unwrap_or(u16::MAX).into())
}
