//! Version 1 read every pattern in the syntax of `fancy-regex`, plus `\Q…\E`. This rewrites one in its real dialect.

use crate::kafka::pattern::{CharSet, Cursor, Dialect, category, class_members, posix, script, shorthand};

/// Longer than any name, and the largest count that RE2/J takes.
const LARGE_COUNT: u64 = 1000;
const MAX_CLASS_DEPTH: usize = 250;

/// The pattern that means in `dialect` what this one used to. Syntax with no equivalent there is left as it is.
pub fn upgrade(pattern: &str, dialect: Dialect) -> String {
    let mut rewriter = Rewriter {
        cursor: Cursor::new(pattern),
        dialect,
        output: String::new(),
        flags: Flags::default(),
        open_groups: Vec::new(),
        captures: Vec::new(),
        atom_start: None,
        has_atomic: ["(?>", "?+", "*+", "++", "}+"].iter().any(|syntax| pattern.contains(syntax)),
    };
    match rewriter.pattern() {
        // An empty pattern is refused, unlike one that only matches nothing.
        Some(()) if rewriter.output.is_empty() && !pattern.is_empty() => "(?:)".into(),
        Some(()) => rewriter.output,
        None => pattern.into(),
    }
}

#[derive(Clone, Copy, Default)]
struct Flags {
    ignore_case: bool,
    comments: bool,
    swap_greed: bool,
    unicode: bool,
}

struct Capture<'a> {
    name: &'a str,
    /// Whether the dialect takes that name.
    keeps_name: bool,
}

/// Its methods give `None` for text that they cannot read.
struct Rewriter<'a> {
    cursor: Cursor<'a>,
    dialect: Dialect,
    output: String,
    flags: Flags,
    /// Where each starts in the output, and the flags outside it.
    open_groups: Vec<(usize, Flags)>,
    captures: Vec<Capture<'a>>,
    /// Where in the output the thing starts that a quantifier would repeat.
    atom_start: Option<usize>,
    /// Without atomic groups, greed cannot change whether a whole name matches.
    has_atomic: bool,
}

impl<'a> Rewriter<'a> {
    fn is_java(&self) -> bool {
        self.dialect == Dialect::Java
    }

    fn pattern(&mut self) -> Option<()> {
        loop {
            let blanks = self.blanks()?;
            self.output += &blanks;
            if self.cursor.peek().is_none() {
                return Some(());
            }
            match self.atom_start.take().zip(quantifier(self.cursor, self.flags.comments)) {
                Some((atom_start, quantifier)) => self.repeat(atom_start, quantifier)?,
                None => self.atom()?,
            }
        }
    }

    /// Passes blanks and comments, and gives those that the dialect can keep.
    fn blanks(&mut self) -> Option<String> {
        let mut kept = String::new();
        loop {
            let start = self.cursor;
            if self.cursor.eat("(?#") {
                while !self.cursor.eat(")") {
                    self.cursor.eat("\\");
                    self.cursor.take()?;
                }
                continue;
            }
            if self.flags.comments && self.cursor.take_while(is_blank).is_empty() && self.cursor.eat("#") {
                self.cursor.take_while(|character| character != '\n');
            }
            match self.cursor.since(start) {
                "" => return Some(kept),
                blanks if self.is_java() => kept += blanks,
                _ => {}
            }
        }
    }

    fn repeat(&mut self, atom_start: usize, Quantifier { min, max, end }: Quantifier<'a>) -> Option<()> {
        let written = end.since(self.cursor);
        self.cursor = end;
        let blanks = self.blanks()?;
        let lazy = self.cursor.eat("?") != (self.flags.swap_greed && self.has_atomic);
        let possessive = self.cursor.eat("+");

        let least = min.min(LARGE_COUNT);
        let plain = match max {
            _ if written.len() == 1 => written.into(),
            None => format!("{{{least},}}"),
            Some(_) if !written.contains(',') => format!("{{{least}}}"),
            Some(max) => format!("{{{least},{}}}", max.min(LARGE_COUNT)),
        };
        let java_takes_it = written[1..].starts_with(|first: char| first.is_ascii_digit())
            && max.unwrap_or(min) <= i32::MAX.unsigned_abs().into();
        // Java's possessive count commits to each round, and the old one only to the whole.
        let rounds_can_vary =
            min > 1 && self.output[atom_start..].replace("(?", "(").contains(['|', '?', '*', '+', '{']);
        self.output += if self.is_java() && java_takes_it { written } else { &plain };
        self.output += &blanks;
        if lazy {
            self.output.push('?');
        }
        if possessive && (lazy || rounds_can_vary) {
            self.output.insert_str(atom_start, "(?>");
            self.output.push(')');
        } else if possessive {
            self.output.push('+');
        }
        Some(())
    }

    fn atom(&mut self) -> Option<()> {
        let start = self.cursor;
        self.atom_start = Some(self.output.len());
        let text = match self.cursor.take()? {
            '(' => return self.group(start),
            ')' => {
                let (group_start, outer_flags) = self.open_groups.pop()?;
                (self.atom_start, self.flags) = (Some(group_start), outer_flags);
                ")".into()
            }
            '|' => {
                self.atom_start = None;
                "|".into()
            }
            '[' => self.class(start)?,
            '\\' => self.escape(start)?,
            '{' if self.brace_needs_escape() => r"\{".into(),
            plain if plain.is_ascii() => plain.into(),
            plain => {
                let members = range(plain.into(), plain.into(), self.flags.ignore_case);
                self.first_meaning(members, &[self.cursor.since(start)])
            }
        };
        self.output += &text;
        Some(())
    }

    /// RE2/J too takes a stray brace as itself, unless it looks like a count or is followed by one.
    fn brace_needs_escape(&self) -> bool {
        let mut ahead = self.cursor;
        let is_count = !ahead.take_while(|next| next.is_ascii_digit() || next == ',').is_empty() && ahead.eat("}");
        // Text that is dropped can bring the parts of a count together.
        let drops_text = self.flags.comments || self.cursor.rest().contains("(?#");
        self.is_java() || is_count || drops_text || self.cursor.rest().starts_with(['?', '*', '+', '{'])
    }

    /// The first of the spellings that the dialect reads as these characters, or else a list of them.
    fn first_meaning(&self, members: CharSet, spellings: &[&str]) -> String {
        let Flags { ignore_case, comments, swap_greed, unicode } = self.flags;
        let java = self.is_java();
        let flags = [("i", ignore_case), ("U", swap_greed), ("x", comments && java), ("u", unicode && java)];
        let flags: String = flags.iter().filter(|(_, on)| *on).map(|(letter, _)| *letter).collect();
        let means_it = |text: &&&str| class_members(&format!("(?{flags}){text}"), self.dialect) == Some(members);
        spellings.iter().find(means_it).map_or_else(|| members.to_string(), |text| text.to_string())
    }

    fn group(&mut self, start: Cursor<'a>) -> Option<()> {
        if self.cursor.eat("?P=") {
            let name = self.cursor.take_until(")")?;
            let reference = self.reference(name)?;
            self.output += &reference;
            return Some(());
        }
        if self.cursor.eat("*FAIL)") || self.cursor.eat("*F)") {
            self.output += &CharSet::NONE.to_string();
            return Some(());
        }
        self.open_groups.push((self.output.len(), self.flags));
        self.atom_start = None;
        let blanks = self.blanks()?;
        let opening = if ["?=", "?!", "?<=", "?<!", "?>"].iter().any(|opening| self.cursor.eat(opening)) {
            self.cursor.since(start).into()
        } else if self.cursor.eat("?P<") {
            self.named_group(if self.is_java() { "(?<" } else { "(?P<" }, ">")?
        } else if self.cursor.eat("?<") {
            self.named_group("(?<", ">")?
        } else if self.cursor.eat("?'") {
            self.named_group("(?<", "'")?
        } else if self.cursor.eat("?") {
            self.flag_group()?.replacen('(', &format!("({blanks}"), 1)
        } else {
            self.captures.push(Capture { name: "", keeps_name: false });
            format!("({blanks}")
        };
        self.output += &opening;
        Some(())
    }

    fn named_group(&mut self, opening: &str, name_end: &str) -> Option<String> {
        let name = self.cursor.take_until(name_end)?;
        let is_legal = if self.is_java() {
            name.starts_with(|first: char| first.is_ascii_alphabetic())
                && name.bytes().all(|b| b.is_ascii_alphanumeric())
        } else {
            name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        };
        let keeps_name = is_legal && self.captures.iter().all(|earlier| earlier.name != name);
        self.captures.push(Capture { name, keeps_name });
        Some(if keeps_name { format!("{opening}{name}>") } else { "(".into() })
    }

    fn flag_group(&mut self) -> Option<String> {
        let letters = self.cursor.take_while(|letter| "imsxuRU- ".contains(letter));
        let mut on = true;
        for letter in letters.chars() {
            match letter {
                '-' => on = false,
                'i' => self.flags.ignore_case = on,
                'x' => self.flags.comments = on,
                'U' => self.flags.swap_greed = on,
                'u' => self.flags.unicode = on,
                _ => {}
            }
        }
        let known = if self.is_java() { "imsxuU-" } else { "imsU-" };
        let kept: String = letters.chars().filter(|letter| known.contains(*letter)).collect();
        let kept = if kept == letters && self.is_java() { &kept } else { kept.trim_end_matches('-') };
        if self.cursor.eat(":") {
            return Some(format!("(?{kept}:"));
        }
        self.cursor.eat(")").then_some(())?;
        self.open_groups.pop();
        Some(if kept.is_empty() { String::new() } else { format!("(?{kept})") })
    }

    /// A back-reference by name, by number, or by a distance such as `-1`.
    fn reference(&self, target: &str) -> Option<String> {
        let number = match target.parse::<isize>() {
            Ok(back) if back < 0 => self.captures.len().checked_add_signed(back + 1)?,
            Ok(ahead) if target.starts_with('+') => self.captures.len().checked_add_signed(ahead)?,
            Ok(number) => number.unsigned_abs(),
            Err(_) => {
                let index = self.captures.iter().rposition(|capture| capture.name == target)?;
                if self.captures[index].keeps_name {
                    return Some(format!(r"\k<{target}>"));
                }
                index + 1
            }
        };
        Some(format!(r"(?:\{number})"))
    }

    fn escape(&mut self, start: Cursor<'a>) -> Option<String> {
        for (old, java, re2j) in RESPELLED {
            if self.cursor.eat(old) {
                return Some(if self.is_java() { java } else { re2j }.into());
            }
        }
        if self.cursor.eat("Q") {
            self.cursor.take_quoted();
            let quotation = self.cursor.since(start);
            // Blanks were skipped even in a quotation.
            return Some(if self.flags.comments { quotation.replace(is_blank, "") } else { quotation.into() });
        }
        for (opening, closing) in [("k<", ">"), ("k'", "'")] {
            if self.cursor.eat(opening) {
                let target = self.cursor.take_until(closing)?;
                return self.reference(target);
            }
        }
        let digits = self.cursor.take_while(|digit| digit.is_ascii_digit());
        if digits.starts_with('0') || (!digits.is_empty() && self.cursor.rest().starts_with("(?#")) {
            return self.reference(digits);
        }
        if !digits.is_empty() || ["A", "z", "b", "B"].iter().any(|anchor| self.cursor.eat(anchor)) {
            return Some(self.cursor.since(start).into());
        }
        let members = escaped(&mut self.cursor, self.flags.ignore_case)?.members(self.flags.ignore_case);
        let written = self.cursor.since(start);
        Some(self.first_meaning(members, &[written, &written.replacen('{', "{Is", 1)]))
    }

    fn class(&mut self, start: Cursor<'a>) -> Option<String> {
        pass_class(&mut self.cursor)?;
        let written = self.cursor.since(start);
        let expanded = expand_quotes(written);
        let mut class = OldClass { cursor: Cursor::new(&expanded[1..]), ignore_case: self.flags.ignore_case };
        let members = class.class(0)?;
        // After a range that ends in `[`, a closing bracket is left over, and no name has one.
        let members = if class.cursor.rest().is_empty() { members } else { CharSet::NONE };
        Some(self.first_meaning(members, &[written, &with_java_posix(written)]))
    }
}

/// An old escape without its backslash, and what to write for Java and for RE2/J. RE2/J cannot tell a word's start
/// from its end, but the text beside the boundary nearly always does.
const RESPELLED: [(&str, &str, &str); 12] = [
    ("<", r"(?:\b(?=\w))", r"\b"),
    (">", r"(?:\b(?<=\w))", r"\b"),
    ("b{start}", r"(?:\b(?=\w))", r"\b"),
    ("b{end}", r"(?:\b(?<=\w))", r"\b"),
    ("b{start-half}", r"(?<!\w)", r"\b"),
    ("b{end-half}", r"(?!\w)", r"\b"),
    ("G", r"\G", r"\A"),
    ("Z", r"\Z", r"\z"),
    ("R", r"\R", r"\n"),
    ("K", "(?:)", "(?:)"),
    ("N", ".", "."),
    ("O", ".", "."),
];

fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\n' | '\r')
}

#[derive(Clone, Copy)]
struct Quantifier<'a> {
    min: u64,
    max: Option<u64>,
    end: Cursor<'a>,
}

fn quantifier(mut cursor: Cursor, comments: bool) -> Option<Quantifier> {
    let (min, max) = match cursor.take()? {
        '?' => (0, Some(1)),
        '*' => (0, None),
        '+' => (1, None),
        '{' => {
            let bounds = cursor.take_until("}")?.replace(|blank| comments && is_blank(blank), "");
            let number = |digits: &str| digits.parse::<u64>().ok().filter(|_| !digits.starts_with('+'));
            let (min, max) = bounds.split_once(',').unwrap_or((&bounds, &bounds));
            let min = if bounds.starts_with(',') { 0 } else { number(min)? };
            (min, if max.is_empty() { None } else { Some(number(max)?) })
        }
        _ => return None,
    };
    Some(Quantifier { min, max, end: cursor })
}

/// Moves to the end of a class whose `[` has been read.
fn pass_class(cursor: &mut Cursor) -> Option<()> {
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
fn expand_quotes(text: &str) -> String {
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

fn with_java_posix(class: &str) -> String {
    let mut class = class.replace("[:word:]", r"\w").replace("[:^word:]", r"\W");
    for name in "ASCII Alnum Alpha Blank Cntrl Digit Graph Lower Print Punct Space Upper XDigit".split(' ') {
        let old = name.to_ascii_lowercase();
        class = class.replace(&format!("[:{old}:]"), &format!(r"\p{{{name}}}"));
        class = class.replace(&format!("[:^{old}:]"), &format!(r"\P{{{name}}}"));
    }
    class
}

fn range(first: u32, last: u32, ignore_case: bool) -> CharSet {
    if ignore_case { CharSet::folded_range(first, last) } else { CharSet::range(first, last) }
}

enum Item {
    Character(u32),
    Class(CharSet),
}

impl Item {
    fn members(self, ignore_case: bool) -> CharSet {
        match self {
            Self::Character(code) => range(code, code, ignore_case),
            Self::Class(members) => members,
        }
    }
}

/// What followed a backslash, both in a class and outside.
fn escaped(cursor: &mut Cursor, ignore_case: bool) -> Option<Item> {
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
        'a' | 'b' | 't' | 'n' | 'v' | 'f' | 'r' => Item::Character(0x07 + "abtnvfr".find(letter)? as u32),
        'e' => Item::Character(0x1B),
        _ if !letter.is_ascii_alphanumeric() || "kAzBKGR".contains(letter) => Item::Character(letter.into()),
        _ => Item::Class(shorthand(letter)?),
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kafka::pattern::{PatternError, Query, matches};
    use fancy_regex::{Expr, RegexBuilder};
    use serde_json::Value;

    /// What version 1 took, and the dialect has no way to say or the lab refuses.
    const NO_EQUIVALENT: &[&str] = &[
        r"\p{IsAdlam}",
        r"(a)(b)?\g<1>",
        "(a)?(?(1)b|c)",
        "(?~b)",
        ".*(?<=a.*b.*)",
        ".*(?<=(a|b)+)",
        ".*(?<=(a|b){2})",
        r"(a).*(?<=\1)",
        r"(?:(?=(a))b|a)\1",
        "(?>(|a)*)a",
        "(^|a){2}",
        "a{2,1}",
        "A.|[Aa]b",
        ".(?<=(bb+?){0}+a)",
    ];

    /// These are rewritten, though they happen to match the same names, or none, either way.
    const ALIKE_BY_CHANCE: &[&str] = &["[a-c&&[a]b&&c]", r"\<?a", "{2}", "[A-[^a]]"];

    /// The names that version 1 matched, if it took the pattern.
    fn old_matches(pattern: &str, dialect: Dialect, topics: &[String]) -> Option<Vec<String>> {
        let backtracks =
            |expr: &Expr| matches!(expr, Expr::LookAround(..) | Expr::Backref { .. } | Expr::AtomicGroup(_));
        let pattern = expand_quotes(pattern);
        let tree = Expr::parse_tree(&pattern).ok()?;
        if dialect == Dialect::Re2j && (backtracks(&tree.expr) || tree.expr.has_descendant(backtracks)) {
            return None;
        }
        let mut builder = RegexBuilder::new(&format!(r"\A(?:{pattern})\z"));
        let regex = builder.backtrack_limit(20_000).delegate_size_limit(1 << 20).build().ok()?;
        let mut matched = Vec::new();
        for topic in topics {
            if regex.is_match(topic).ok()? {
                matched.push(topic.clone());
            }
        }
        Some(matched)
    }

    fn recording() -> (Vec<String>, Vec<String>) {
        let file: Value = serde_json::from_str(include_str!("../../../tests/data/conformance/patterns.json")).unwrap();
        let patterns = file["cases"].as_array().unwrap().iter().map(|case| case["pattern"].as_str().unwrap().into());
        (patterns.collect(), serde_json::from_value(file["topics"].clone()).unwrap())
    }

    fn new_matches(pattern: &str, dialect: Dialect, topics: &[String]) -> Result<Vec<String>, PatternError> {
        matches(&Query { pattern: pattern.into(), dialect, topics: topics.into() })
    }

    #[test]
    fn every_recorded_pattern_keeps_its_old_meaning() {
        let (patterns, topics) = recording();
        let mut refused = Vec::new();
        for pattern in &patterns {
            for &dialect in Dialect::ALL.iter() {
                let Some(old) = old_matches(pattern, dialect, &topics) else { continue };
                let upgraded = upgrade(pattern, dialect);
                match new_matches(&upgraded, dialect, &topics) {
                    Ok(new) => assert_eq!(new, old, "{dialect:?} {pattern} became {upgraded}"),
                    Err(_) => refused.push(pattern.as_str()),
                }
            }
        }
        refused.dedup();
        assert_eq!(refused, NO_EQUIVALENT);
    }

    #[test]
    fn a_pattern_that_means_the_same_is_untouched() {
        let (patterns, topics) = recording();
        let mut changed = Vec::new();
        for pattern in &patterns {
            for &dialect in Dialect::ALL.iter() {
                let Some(old) = old_matches(pattern, dialect, &topics) else { continue };
                if new_matches(pattern, dialect, &topics) == Ok(old) && upgrade(pattern, dialect) != *pattern {
                    changed.push(pattern.as_str());
                }
            }
        }
        changed.dedup();
        assert_eq!(changed, ALIKE_BY_CHANCE);
    }

    #[test]
    fn old_syntax_is_respelled() {
        for (old, java, re2j) in [
            ("(?P<x>a)", "(?<x>a)", "(?P<x>a)"),
            ("(?P<my_env>a)", "(a)", "(?P<my_env>a)"),
            ("[[:alpha:]]+", r"[\p{Alpha}]+", "[[:alpha:]]+"),
            ("[a-f--c]", "[a-bd-f]", "[a-bd-f]"),
            ("[a-f&&[^c]]", "[a-f&&[^c]]", "[a-bd-f]"),
            (r"\p{Greek}", r"\p{IsGreek}", r"\p{Greek}"),
            (r"\h{,8}", "[0-9A-Fa-f]{0,8}", "[0-9A-Fa-f]{0,8}"),
            ("(?x) a b # c", "(?x) a b # c", "ab"),
            ("a(?#note){env}", r"a\{env}", "a{env}"),
        ] {
            assert_eq!([upgrade(old, Dialect::Java), upgrade(old, Dialect::Re2j)], [java, re2j]);
        }
    }
}
