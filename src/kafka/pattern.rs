//! Pattern subscriptions. Both dialects must match the whole topic name.

use super::choices;
use fancy_regex::{Expr, RegexBuilder};
use serde::{Deserialize, Serialize};

pub const MAX_PATTERN_LENGTH: usize = 1000;
const BACKTRACK_LIMIT: usize = 20_000;

choices! {
    /// `subscribe(Pattern)`, evaluated by the client, or `subscribe(SubscriptionPattern)`, by the broker.
    Dialect { Java, Re2j = "re2j" }
}

super::worded! {
    PatternError "pattern", readable {
        Empty,
        TooLong { limit: usize },
        Syntax { detail: String },
        NotRe2j,
        TooCostly,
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
    if query.pattern.is_empty() {
        return Err(PatternError::Empty);
    }
    if query.pattern.chars().count() > MAX_PATTERN_LENGTH {
        return Err(PatternError::TooLong { limit: MAX_PATTERN_LENGTH });
    }
    let syntax = |error: fancy_regex::Error| PatternError::Syntax { detail: error.to_string() };
    let pattern = expand_quotes(&query.pattern);
    // Parsed alone first, so that `a)|(b` cannot escape the anchors.
    let tree = Expr::parse_tree(&pattern).map_err(syntax)?;
    if query.dialect == Dialect::Re2j && (backtracks(&tree.expr) || tree.expr.has_descendant(backtracks)) {
        return Err(PatternError::NotRe2j);
    }
    let regex = RegexBuilder::new(&format!(r"\A(?:{pattern})\z"))
        .backtrack_limit(BACKTRACK_LIMIT)
        .delegate_size_limit(1 << 20)
        .build()
        .map_err(syntax)?;
    let mut matched = Vec::new();
    for topic in &query.topics {
        if regex.is_match(topic).map_err(|_| PatternError::TooCostly)? {
            matched.push(topic.clone());
        }
    }
    Ok(matched)
}

fn backtracks(expr: &Expr) -> bool {
    matches!(expr, Expr::LookAround(..) | Expr::Backref { .. } | Expr::AtomicGroup(_))
}

/// Both dialects have `\Q…\E`, which `Pattern.quote` writes and Rust's engines lack.
fn expand_quotes(pattern: &str) -> String {
    let (mut expanded, mut rest) = (String::new(), pattern);
    while let Some((before, after)) = rest.split_once('\\') {
        expanded += before;
        let mut characters = after.chars();
        match characters.next() {
            Some('Q') => {
                let (quoted, after) = characters.as_str().split_once(r"\E").unwrap_or((characters.as_str(), ""));
                expanded += &fancy_regex::escape(quoted);
                rest = after;
            }
            escaped => {
                expanded.extend(std::iter::once('\\').chain(escaped));
                rest = characters.as_str();
            }
        }
    }
    expanded + rest
}
