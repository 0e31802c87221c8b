use super::class::expand_quotes;
use super::*;
use crate::kafka::pattern::{PatternError, Query, matches};
use fancy_regex::{Expr, RegexBuilder};
use serde_json::Value;

const LONGEST: usize = 40;

/// What version 1 took, and the dialect has no way to say or the lab refuses. These match nothing now.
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
    let backtracks = |expr: &Expr| matches!(expr, Expr::LookAround(..) | Expr::Backref { .. } | Expr::AtomicGroup(_));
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
    let file: Value = serde_json::from_str(include_str!("../../../../tests/data/conformance/patterns.json")).unwrap();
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
            let upgraded = upgrade(pattern, dialect, LONGEST);
            let retired = upgraded.starts_with(RETIRED);
            let expected = if retired { Vec::new() } else { old };
            assert_eq!(
                new_matches(&upgraded, dialect, &topics),
                Ok(expected),
                "{dialect:?} {pattern} became {upgraded}"
            );
            refused.extend(retired.then_some(pattern.as_str()));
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
            if new_matches(pattern, dialect, &topics) == Ok(old) && upgrade(pattern, dialect, LONGEST) != *pattern {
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
        assert_eq!([Dialect::Java, Dialect::Re2j].map(|dialect| upgrade(old, dialect, LONGEST)), [java, re2j]);
    }
}

#[test]
fn a_slip_is_still_refused_and_what_only_java_takes_is_kept() {
    for pattern in ["", "(", "a)", "[a", "a\\", "*.orders", "(*)", r"[\p{L}-.]+", r"\p{javaLowerCase}"] {
        assert_eq!(upgrade(pattern, Dialect::Java, LONGEST), pattern);
    }
    assert_eq!(upgrade("(?!a).*", Dialect::Re2j, LONGEST), "(?!a).*");
}
