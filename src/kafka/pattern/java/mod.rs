//! Reads a pattern as `java.util.regex` does.

mod class;
mod escape;
mod property;
mod quirks;

use super::tree::{Anchor, Count, Node, UNBOUNDED};
use super::{CharSet, Cursor, MAX_DEPTH, PatternError, Problem, too_deep, unsupported};

pub fn read(pattern: &str) -> Result<Node, PatternError> {
    let pattern = escape::expand_quotes(pattern);
    let mut reader = Reader { cursor: Cursor::new(&pattern), flags: Flags::default(), groups: Vec::new(), depth: 0 };
    let tree = reader.choice()?;
    if reader.eat(')') {
        return Err(reader.cursor.invalid(Problem::UnmatchedBracket));
    }
    quirks::check(&tree)?;
    Ok(tree)
}

/// Without `m` and `s`, which are about line breaks in the name.
#[derive(Clone, Copy, Default)]
struct Flags {
    ignore_case: bool,
    unicode_case: bool,
    unicode_classes: bool,
    comments: bool,
    unix_lines: bool,
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    flags: Flags,
    /// The capturing groups opened so far, with their names.
    groups: Vec<Option<String>>,
    depth: usize,
}

impl Reader<'_> {
    /// Under `(?x)`, this passes blanks and comments. The cursor's own methods do not.
    fn peek(&mut self) -> Option<char> {
        let line_ends = if self.flags.unix_lines { "\0\n" } else { "\0\n\r\u{85}\u{2028}\u{2029}" };
        while self.flags.comments {
            self.cursor.take_while(|blank| matches!(blank, ' ' | '\t'..='\r'));
            if !self.cursor.eat("#") {
                break;
            }
            self.cursor.take_while(|character| !line_ends.contains(character));
        }
        self.cursor.peek()
    }

    fn take(&mut self) -> Option<char> {
        self.peek();
        self.cursor.take()
    }

    fn eat(&mut self, wanted: char) -> bool {
        self.peek() == Some(wanted) && self.cursor.take().is_some()
    }

    fn take_digit(&mut self, radix: u32) -> Option<u32> {
        self.peek();
        self.cursor.take_digit(radix)
    }

    /// One digit or more, if they come to at most `limit`.
    fn number(&mut self, radix: u32, limit: u32) -> Option<u32> {
        let mut number = self.take_digit(radix)?;
        while let Some(digit) = self.take_digit(radix) {
            number = number.checked_mul(radix)?.checked_add(digit)?;
        }
        (number <= limit).then_some(number)
    }

    fn choice(&mut self) -> Result<Node, PatternError> {
        let mut options = vec![self.sequence()?];
        while self.eat('|') {
            options.push(self.sequence()?);
        }
        Ok(Node::choice(options))
    }

    fn sequence(&mut self) -> Result<Node, PatternError> {
        let mut parts = Vec::new();
        while let Some(next) = self.peek().filter(|next| !matches!(next, '|' | ')')) {
            if let Some(atom) = self.atom(next)? {
                parts.push(self.quantified(atom)?);
            }
        }
        Ok(Node::sequence(parts))
    }

    /// Flags alone make no node.
    fn atom(&mut self, next: char) -> Result<Option<Node>, PatternError> {
        if next == '{' {
            // A count with nothing before it repeats the empty string, so `a{2}{3}` is `a{2}`.
            return Ok(Some(Node::EMPTY));
        }
        self.cursor.take();
        Ok(Some(match next {
            '(' => return self.group(),
            '[' => Node::Set(self.class(0)?),
            '\\' => self.escape()?,
            '.' => Node::Set(CharSet::ALL),
            '^' => Node::Anchor(Anchor::Start),
            '$' => Node::Anchor(Anchor::End),
            '?' | '*' | '+' => return Err(self.cursor.invalid(Problem::NothingToRepeat)),
            plain => Node::Set(self.literal(plain.into())),
        }))
    }

    fn literal(&self, code: u32) -> CharSet {
        match code {
            _ if !self.flags.ignore_case => CharSet::range(code, code),
            _ if !self.flags.unicode_case => CharSet::range(code, code).in_either_case(),
            // Turkish capital I with a dot, and small i without.
            0x130 | 0x131 => CharSet::of("iI"),
            _ => CharSet::folded_range(code, code),
        }
    }

    fn quantified(&mut self, atom: Node) -> Result<Node, PatternError> {
        let (min, max) = if self.eat('?') {
            (0, 1)
        } else if self.eat('*') {
            (0, UNBOUNDED)
        } else if self.eat('+') {
            (1, UNBOUNDED)
        } else if self.eat('{') {
            self.bounds().ok_or_else(|| self.cursor.invalid(Problem::BadRepeatCount))?
        } else {
            return Ok(atom);
        };
        let count = Count { min, max, lazy: self.eat('?') };
        if !count.lazy && self.eat('+') {
            // Java also never goes back into an earlier round to reach the minimum.
            let round = if min > 1 { Node::Atomic(Box::new(atom)) } else { atom };
            return Ok(Node::Atomic(Box::new(Node::Repeat(Box::new(round), count))));
        }
        Ok(Node::Repeat(Box::new(atom), count))
    }

    fn bounds(&mut self) -> Option<(usize, usize)> {
        let limit = i32::MAX.unsigned_abs();
        self.cursor.peek().filter(char::is_ascii_digit)?;
        let min = self.number(10, limit)? as usize;
        let max = match self.eat(',') {
            false => min,
            true if self.peek() == Some('}') => UNBOUNDED,
            true => self.number(10, limit)? as usize,
        };
        (self.eat('}') && min <= max).then_some((min, max))
    }

    fn group(&mut self) -> Result<Option<Node>, PatternError> {
        let outer_flags = self.flags;
        let group = if !self.eat('?') {
            self.capture(None)?
        } else if self.cursor.eat(">") {
            Node::Atomic(self.body()?)
        } else if let Some(sign @ ('=' | '!')) = self.cursor.peek() {
            self.look(sign, false)?
        } else if self.cursor.eat("<") {
            match self.peek() {
                Some(sign @ ('=' | '!')) => self.look(sign, true)?,
                _ => self.named_capture()?,
            }
        } else {
            self.set_flags(true)?;
            if self.eat('-') {
                self.set_flags(false)?;
            }
            match self.take() {
                Some(')') => return Ok(None),
                Some(':') => Node::Group(self.body()?, None),
                _ => return Err(self.cursor.invalid(Problem::UnknownFlag)),
            }
        };
        self.flags = outer_flags;
        Ok(Some(group))
    }

    /// The inside of a group, and its closing bracket.
    fn body(&mut self) -> Result<Box<Node>, PatternError> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let body = self.choice()?;
        self.depth -= 1;
        if self.eat(')') { Ok(Box::new(body)) } else { Err(self.cursor.invalid(Problem::UnclosedGroup)) }
    }

    fn look(&mut self, sign: char, behind: bool) -> Result<Node, PatternError> {
        self.cursor.take();
        let body = self.body()?;
        if behind && !quirks::has_known_length(&body) {
            return Err(self.cursor.invalid(Problem::UnboundedLookBehind));
        }
        Ok(Node::Look { body, behind, negated: sign == '!' })
    }

    fn capture(&mut self, name: Option<String>) -> Result<Node, PatternError> {
        self.groups.push(name);
        let number = self.groups.len();
        Ok(Node::Group(self.body()?, Some(number)))
    }

    fn named_capture(&mut self) -> Result<Node, PatternError> {
        let name = Some(self.group_name()?);
        if self.groups.contains(&name) {
            Err(self.cursor.invalid(Problem::RepeatedGroupName))
        } else {
            self.capture(name)
        }
    }

    fn group_name(&mut self) -> Result<String, PatternError> {
        let mut name = String::new();
        loop {
            match self.take() {
                Some('>') if !name.is_empty() => return Ok(name),
                Some(letter) if letter.is_ascii_alphabetic() => name.push(letter),
                Some(digit @ '0'..='9') if !name.is_empty() => name.push(digit),
                _ => return Err(self.cursor.invalid(Problem::BadGroupName)),
            }
        }
    }

    fn set_flags(&mut self, on: bool) -> Result<(), PatternError> {
        loop {
            match self.peek() {
                Some('i') => self.flags.ignore_case = on,
                Some('u') => self.flags.unicode_case = on,
                Some('U') => (self.flags.unicode_classes, self.flags.unicode_case) = (on, on),
                Some('x') => self.flags.comments = on,
                Some('d') => self.flags.unix_lines = on,
                Some('c') if on => return Err(unsupported("(?c)")),
                Some('c' | 'm' | 's') => {}
                _ => return Ok(()),
            }
            self.cursor.take();
        }
    }
}
