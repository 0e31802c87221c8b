//! Version 1 read every pattern in the syntax of `fancy-regex`, plus `\Q…\E`. This rewrites one in its real dialect.

mod class;
#[cfg(test)]
mod tests;

use crate::kafka::pattern::{CharSet, Cursor, Dialect, MAX_PATTERN_LENGTH, PatternError, check, class_members};
use class::{escaped, members_of, pass_class, range, with_java_posix};

/// Longer than any name, and the largest count that RE2/J takes.
const LARGE_COUNT: u64 = 1000;

/// Syntax of version 1 that the rewriter cannot read.
const UNTRANSLATED: [&str; 6] = ["(?(", "(?~", "(?P>", r"\g", r"\p{", r"\P{"];
/// No topic's name has a colon.
const RETIRED: &str = "no-equivalent:";

/// The pattern that means in `dialect` what this one used to. Where there is none, one that quotes it and matches
/// nothing, so that the rest of the file opens. What was never a pattern is left as it is.
pub fn upgrade(pattern: &str, dialect: Dialect, longest_name: usize) -> String {
    let rewritten = rewrite(pattern, dialect).map(|text| (check(&text, dialect, longest_name), text));
    match rewritten {
        _ if pattern.is_empty() || pattern.chars().count() > MAX_PATTERN_LENGTH => pattern.into(),
        Some((Ok(()) | Err(PatternError::NotRe2j), text)) => text,
        None if check(pattern, dialect, longest_name).is_ok() => pattern.into(),
        None if !UNTRANSLATED.iter().any(|syntax| pattern.contains(syntax)) => pattern.into(),
        _ => {
            let quoted = format!(r"{RETIRED}\Q{}", pattern.replace(r"\E", r"\E\\E\Q"));
            quoted.chars().take(MAX_PATTERN_LENGTH).collect::<String>().trim_end_matches('\\').into()
        }
    }
}

fn rewrite(pattern: &str, dialect: Dialect) -> Option<String> {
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
    rewriter.pattern().filter(|()| rewriter.open_groups.is_empty())?;
    // An empty pattern is refused, unlike one that only matches nothing.
    Some(if rewriter.output.is_empty() { "(?:)".into() } else { rewriter.output })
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
            '*' | '+' | '?' => return None,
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
        let members = members_of(written, self.flags.ignore_case)?;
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
