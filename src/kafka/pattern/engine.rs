//! Writes a tree in the syntax of `fancy-regex`, and runs it.

use super::tree::{Anchor, Count, Node, UNBOUNDED};
use super::{CharSet, PatternError, too_deep};
use fancy_regex::{BytesMode, Error, ParseError, RegexOptionsBuilder};

const BACKTRACK_LIMIT: usize = 20_000;
const AUTOMATON_BYTES: usize = 1 << 20;
const IDLE_STEP_LIMIT: usize = 100_000;
/// Steps of an automaton on one name, which take up to a few milliseconds.
const STEP_LIMIT: usize = 500_000;

pub fn is_too_costly(tree: &Node, longest_name: usize) -> bool {
    idle_steps(tree) > IDLE_STEP_LIMIT || states(tree, longest_name).saturating_mul(longest_name) > STEP_LIMIT
}

pub fn matching(tree: &Node, topics: &[String]) -> Result<Vec<String>, PatternError> {
    let mut writer = Writer { text: String::new(), groups: tree.groups() };
    writer.enclosed(r"\A(?:", tree, r")\z");
    let regex = RegexOptionsBuilder::new()
        .bytes_mode(BytesMode::Ascii)
        .build_delegate_prefilter(false)
        .backtrack_limit(BACKTRACK_LIMIT)
        .delegate_size_limit(AUTOMATON_BYTES)
        .build(writer.text)
        .map_err(refusal)?;
    let mut matched = Vec::new();
    for topic in topics {
        if regex.is_match(topic).map_err(refusal)? {
            matched.push(topic.clone());
        }
    }
    Ok(matched)
}

/// How many states can be active at each character of a name. A look-around runs again at each, at about a tenth of
/// the cost.
fn states(node: &Node, length: usize) -> usize {
    let copies = match node {
        Node::Repeat(_, count) if count.max == UNBOUNDED => count.min.clamp(1, length.max(1)),
        Node::Repeat(_, count) => count.max.min(length),
        Node::Look { .. } => 1 + length / 10,
        _ => 1,
    };
    node.children()
        .iter()
        .map(|child| states(child, length))
        .fold(0, usize::saturating_add)
        .max(1)
        .saturating_mul(copies)
}

/// How long the engine can go round nested counts of something empty. It never backtracks there, so its own limit
/// would not stop it.
fn idle_steps(node: &Node) -> usize {
    let rounds = match node {
        Node::Repeat(body, count) if body.shortest() == 0 && count.max == UNBOUNDED => count.min.max(1),
        Node::Repeat(body, count) if body.shortest() == 0 => count.max,
        _ => 1,
    };
    node.children().iter().map(idle_steps).fold(1, usize::saturating_add).saturating_mul(rounds)
}

/// The pattern is known to be valid by now, so the engine can only have reached a limit.
fn refusal(error: Error) -> PatternError {
    match error {
        Error::ParseError(_, ParseError::RecursionExceeded) => too_deep(),
        _ => PatternError::TooCostly,
    }
}

struct Writer {
    text: String,
    /// The pattern's numbers for the groups that are left, which the engine numbers afresh.
    groups: Vec<usize>,
}

impl Writer {
    fn node(&mut self, node: &Node) {
        match node {
            Node::Set(set) => self.set(*set),
            Node::Anchor(Anchor::Start) => self.text += r"\A",
            Node::Anchor(Anchor::End) => self.text += r"\z",
            Node::Anchor(Anchor::Boundary) => self.text += r"\b",
            Node::Anchor(Anchor::NotBoundary) => self.text += r"\B",
            Node::Sequence(parts) => {
                for part in parts {
                    self.bracketed_if(matches!(part, Node::Choice(_)), part);
                }
            }
            Node::Choice(options) => {
                for (index, option) in options.iter().enumerate() {
                    self.enclosed(if index == 0 { "" } else { "|" }, option, "");
                }
            }
            Node::Repeat(body, count) => {
                self.bracketed_if(matches!(**body, Node::Sequence(_) | Node::Choice(_) | Node::Repeat(..)), body);
                self.count(*count);
            }
            Node::Group(body, number) => self.enclosed(if number.is_some() { "(" } else { "(?:" }, body, ")"),
            Node::Atomic(body) => self.enclosed("(?>", body, ")"),
            Node::Look { body, behind, negated } => {
                self.text += if *behind { "(?<" } else { "(?" };
                self.enclosed(if *negated { "!" } else { "=" }, body, ")");
            }
            Node::BackReference { group, ignore_case } => match self.groups.iter().position(|kept| kept == group) {
                Some(index) if *ignore_case => self.text += &format!(r"(?i:\k<{}>)", index + 1),
                Some(index) => self.text += &format!(r"\k<{}>", index + 1),
                None => self.set(CharSet::NONE),
            },
        }
    }

    fn enclosed(&mut self, before: &str, node: &Node, after: &str) {
        self.text += before;
        self.node(node);
        self.text += after;
    }

    fn bracketed_if(&mut self, needed: bool, node: &Node) {
        if needed { self.enclosed("(?:", node, ")") } else { self.node(node) }
    }

    fn set(&mut self, set: CharSet) {
        match set.only() {
            Some('.') => self.text += r"\.",
            Some(character) => self.text.push(character),
            None if set == CharSet::ALL => self.text += ".",
            None => self.text += &set.to_string(),
        }
    }

    fn count(&mut self, Count { min, max, lazy }: Count) {
        self.text += &if max == UNBOUNDED { format!("{{{min},}}") } else { format!("{{{min},{max}}}") };
        if lazy {
            self.text.push('?');
        }
    }
}
