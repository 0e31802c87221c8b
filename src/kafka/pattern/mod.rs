//! Pattern subscriptions. Both dialects must match the whole topic name.
//!
//! Each dialect has a reader that turns a pattern into one kind of tree, over the 65 characters that a topic name can
//! have. The tree is simplified, written out in plain ASCII syntax, and matched by `fancy-regex`.

mod char_set;
mod cursor;
mod engine;
mod java;
mod properties;
mod re2j;
mod simplify;
mod tree;

pub(crate) use char_set::CharSet;
pub(crate) use cursor::Cursor;
pub(crate) use properties::{category, posix, script, shorthand};

use super::choices;
use serde::{Deserialize, Serialize};
use tree::Node;

pub const MAX_PATTERN_LENGTH: usize = 1000;

choices! {
    /// `subscribe(Pattern)`, evaluated by the client, or `subscribe(SubscriptionPattern)`, by the broker.
    Dialect { Java, Re2j = "re2j" }
}

super::worded! {
    PatternError "pattern", readable {
        Empty,
        TooLong { limit: usize },
        Syntax { problem: Problem, near: String },
        NotRe2j,
        TooCostly,
        Unsupported { syntax: String },
    }
}

super::worded! {
    Problem "problem", readable {
        BackwardRange,
        BadEscape,
        BadGroupName,
        BadRepeatCount,
        NoFlagToClear,
        NothingToRepeat,
        RepeatedGroupName,
        RepeatedQuantifier,
        UnboundedLookBehind,
        UnclosedClass,
        UnclosedGroup,
        UnknownClass,
        UnknownFlag,
        UnknownGroupName,
        UnmatchedBracket,
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Query {
    pub pattern: String,
    pub dialect: Dialect,
    pub topics: Vec<String>,
}

/// The simulation is handed its matcher, so that the page can load the regex engine only when it needs one.
pub type Matcher = fn(&Query) -> Result<Vec<String>, PatternError>;

/// The topics that the pattern matches.
pub fn matches(query: &Query) -> Result<Vec<String>, PatternError> {
    let longest_name = query.topics.iter().map(String::len).max().unwrap_or(0);
    engine::matching(&checked(&query.pattern, query.dialect, longest_name)?, &query.topics)
}

/// Whether the pattern can be used on names up to this length, as far as that can be told without the engine.
pub(crate) fn check(pattern: &str, dialect: Dialect, longest_name: usize) -> Result<(), PatternError> {
    checked(pattern, dialect, longest_name).map(drop)
}

fn checked(pattern: &str, dialect: Dialect, longest_name: usize) -> Result<Node, PatternError> {
    if pattern.is_empty() {
        return Err(PatternError::Empty);
    }
    if pattern.chars().count() > MAX_PATTERN_LENGTH {
        return Err(PatternError::TooLong { limit: MAX_PATTERN_LENGTH });
    }
    let tree = simplify::simplify(read(pattern, dialect)?);
    if engine::is_too_costly(&tree, longest_name) { Err(PatternError::TooCostly) } else { Ok(tree) }
}

/// What a class such as `[a-z]` or `\p{L}` matches, if the dialect reads the text as one. It needs no engine.
pub(crate) fn class_members(class: &str, dialect: Dialect) -> Option<CharSet> {
    match read(class, dialect) {
        Ok(Node::Set(members)) => Some(members),
        _ => None,
    }
}

fn read(pattern: &str, dialect: Dialect) -> Result<Node, PatternError> {
    match dialect {
        Dialect::Java => java::read(pattern),
        Dialect::Re2j => re2j::read(pattern),
    }
}

/// The limit on nested groups, which keeps the readers' recursion within a small stack.
const MAX_DEPTH: usize = 64;

fn unsupported(syntax: &str) -> PatternError {
    PatternError::Unsupported { syntax: syntax.into() }
}

fn too_deep() -> PatternError {
    unsupported("((((…))))")
}

/// What a backslash makes of a control letter or a sign, in both dialects.
pub(crate) fn plain_escape(character: char) -> Option<u32> {
    match character {
        'a' => Some(0x07),
        't' => Some(0x09),
        'n' => Some(0x0A),
        'v' => Some(0x0B),
        'f' => Some(0x0C),
        'r' => Some(0x0D),
        _ => (!character.is_ascii_alphanumeric()).then_some(character.into()),
    }
}
