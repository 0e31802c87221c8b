//! The characters that a class or an escape of version 1 stood for.

use crate::kafka::pattern::{CharSet, Cursor, category, plain_escape, posix, script, shorthand};

const MAX_CLASS_DEPTH: usize = 250;

/// `written` includes its brackets.
pub fn members_of(written: &str, ignore_case: bool) -> Option<CharSet> {
    let expanded = expand_quotes(written);
    let mut class = OldClass { cursor: Cursor::new(&expanded[1..]), ignore_case };
    let members = class.class(0)?;
    // After a range that ends in `[`, a closing bracket is left over, and no name has one.
    Some(if class.cursor.rest().is_empty() { members } else { CharSet::NONE })
}

/// Moves to the end of a class whose `[` has been read.
pub fn pass_class(cursor: &mut Cursor) -> Option<()> {
    let (mut depth, mut just_opened) = (1, true);
    while depth > 0 {
        if std::mem::take(&mut just_opened) {
            for mark in ["^", "]"] {
                while cursor.eat(r"\Q\E") {}
                cursor.eat(mark);
            }
        }
        match cursor.take()? {
            '\\' if cursor.eat("Q") => _ = cursor.take_quoted(),
            '\\' => _ = cursor.take()?,
            '[' => (depth, just_opened) = (depth + 1, true),
            ']' => depth -= 1,
            _ => {}
        }
    }
    Some(())
}

/// As the old reader did it, which left a quoted `-` free to make a range.
pub fn expand_quotes(text: &str) -> String {
    let mut cursor = Cursor::new(text);
    let mut expanded = String::new();
    while let Some(next) = cursor.take() {
        if next == '\\' && cursor.eat("Q") {
            for quoted in cursor.take_quoted().chars() {
                expanded.extend(r"\.+*?()|[]{}^$#".contains(quoted).then_some('\\'));
                expanded.push(quoted);
            }
        } else {
            expanded.push(next);
            if next == '\\' {
                expanded.extend(cursor.take());
            }
        }
    }
    expanded
}

pub fn with_java_posix(class: &str) -> String {
    let mut class = class.replace("[:word:]", r"\w").replace("[:^word:]", r"\W");
    for name in "ASCII Alnum Alpha Blank Cntrl Digit Graph Lower Print Punct Space Upper XDigit".split(' ') {
        let old = name.to_ascii_lowercase();
        class = class.replace(&format!("[:{old}:]"), &format!(r"\p{{{name}}}"));
        class = class.replace(&format!("[:^{old}:]"), &format!(r"\P{{{name}}}"));
    }
    class
}

pub fn range(first: u32, last: u32, ignore_case: bool) -> CharSet {
    if ignore_case { CharSet::folded_range(first, last) } else { CharSet::range(first, last) }
}

pub enum Item {
    Character(u32),
    Class(CharSet),
}

impl Item {
    pub fn members(self, ignore_case: bool) -> CharSet {
        match self {
            Self::Character(code) => range(code, code, ignore_case),
            Self::Class(members) => members,
        }
    }
}

/// What followed a backslash, both in a class and outside.
pub fn escaped(cursor: &mut Cursor, ignore_case: bool) -> Option<Item> {
    let letter = cursor.take()?;
    Some(match letter {
        'h' | 'H' => Item::Class(posix("xdigit")?.negated_if(letter == 'H')),
        'p' | 'P' => {
            let name = braced_or(cursor, 1)?;
            let members = property(name.trim_start_matches('^'))?.in_either_case_if(ignore_case);
            Item::Class(members.negated_if((letter == 'P') ^ name.starts_with('^') ^ name.contains("!=")))
        }
        'x' => Item::Character(u32::from_str_radix(braced_or(cursor, 2)?, 16).ok()?),
        'u' => Item::Character(u32::from_str_radix(braced_or(cursor, 4)?, 16).ok()?),
        'U' => Item::Character(u32::from_str_radix(braced_or(cursor, 8)?, 16).ok()?),
        'b' => Item::Character(0x08),
        'e' => Item::Character(0x1B),
        _ if "kAzBKGR".contains(letter) => Item::Character(letter.into()),
        _ => plain_escape(letter).map(Item::Character).or_else(|| shorthand(letter).map(Item::Class))?,
    })
}

/// The text in braces, or else so many characters.
fn braced_or<'a>(cursor: &mut Cursor<'a>, length: usize) -> Option<&'a str> {
    if cursor.eat("{") {
        return cursor.take_until("}");
    }
    let start = *cursor;
    for _ in 0..length {
        cursor.take()?;
    }
    Some(cursor.since(start))
}

/// The old reader ignored case, blanks, `_`, `-` and a leading `Is` in a property's name.
fn property(name: &str) -> Option<CharSet> {
    let loosely = |name: &str| name.replace([' ', '_', '-'], "").to_ascii_lowercase();
    let name = loosely(name);
    let value = match name.split_once(['=', ':']) {
        None => &name,
        Some((key, value)) => {
            let keys = ["gc", "generalcategory", "sc", "script", "scx", "scriptextensions"];
            keys.contains(&key.trim_end_matches('!')).then_some(value)?
        }
    };
    let value = value.strip_prefix("is").unwrap_or(value);
    Some(match value {
        "any" | "assigned" => CharSet::ALL,
        "alphabetic" | "letter" | "casedletter" | "lc" | "cased" | "latn" => CharSet::LETTERS,
        "idstart" | "ids" | "xidstart" | "xids" => CharSet::LETTERS,
        "idcontinue" | "idc" | "xidcontinue" | "xidc" => posix("word")?,
        "lowercase" | "lowercaseletter" => CharSet::LOWER,
        "uppercase" | "uppercaseletter" => CharSet::UPPER,
        "number" | "decimalnumber" | "emoji" => CharSet::DIGITS,
        "hex" | "ahex" | "hexdigit" | "asciihexdigit" => posix("xdigit")?,
        "punctuation" => CharSet::PUNCTUATION,
        "dash" | "hyphen" | "dashpunctuation" => CharSet::of("-"),
        "connectorpunctuation" => CharSet::of("_"),
        "otherpunctuation" => CharSet::of("."),
        "zyyy" => !CharSet::LETTERS,
        "whitespace" | "control" | "mark" | "symbol" | "separator" | "other" | "ideographic" => CharSet::NONE,
        "cn" | "unassigned" => CharSet::NONE,
        _ => {
            let capitalised = value.get(..1)?.to_ascii_uppercase() + &value[1..];
            posix(value).or_else(|| category(&capitalised)).or_else(|| script(|known| loosely(known) == value))?
        }
    })
}

/// Works out what an old class matched, with its nested classes and its `&&`, `--` and `~~`.
struct OldClass<'a> {
    cursor: Cursor<'a>,
    ignore_case: bool,
}

impl OldClass<'_> {
    fn class(&mut self, depth: usize) -> Option<CharSet> {
        if depth > MAX_CLASS_DEPTH {
            return None;
        }
        let negated = self.cursor.eat("^");
        let hyphens = self.cursor.take_while(|character| character == '-');
        if hyphens.is_empty() {
            self.cursor.eat("]");
        }
        let mut members = CharSet::of(hyphens) | self.union(depth)?;
        while !self.cursor.eat("]") {
            let operator = self.cursor.take()?;
            self.cursor.take();
            let right = self.union(depth)?;
            members = match operator {
                '&' => members & right,
                '-' => members & !right,
                _ => (members | right) & !(members & right),
            };
        }
        Some(members.negated_if(negated))
    }

    fn union(&mut self, depth: usize) -> Option<CharSet> {
        let mut members = CharSet::NONE;
        while !["]", "&&", "--", "~~"].iter().any(|end| self.cursor.rest().starts_with(end)) {
            let member = match self.posix() {
                Some(member) => member,
                None if self.cursor.eat("[") => self.class(depth + 1)?,
                None => self.range()?,
            };
            members = members | member;
        }
        Some(members)
    }

    fn posix(&mut self) -> Option<CharSet> {
        let mut ahead = self.cursor;
        ahead.eat("[:").then_some(())?;
        let negated = ahead.eat("^");
        let members = posix(ahead.take_until(":]")?)?;
        self.cursor = ahead;
        Some(members.in_either_case_if(self.ignore_case).negated_if(negated))
    }

    fn range(&mut self) -> Option<CharSet> {
        let first = self.item()?;
        if ["-]", "--"].iter().any(|end| self.cursor.rest().starts_with(end)) || !self.cursor.eat("-") {
            return Some(first.members(self.ignore_case));
        }
        match (first, self.item()?) {
            (Item::Character(first), Item::Character(last)) => Some(range(first, last, self.ignore_case)),
            _ => None,
        }
    }

    fn item(&mut self) -> Option<Item> {
        match self.cursor.take()? {
            '\\' => escaped(&mut self.cursor, self.ignore_case),
            plain => Some(Item::Character(plain.into())),
        }
    }
}
