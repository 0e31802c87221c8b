use partition_lab::kafka::pattern::{Dialect, MAX_PATTERN_LENGTH, PatternError, Query, matches};
use serde_json::Value;
use wasm_bindgen_test::wasm_bindgen_test;

/// The recorded patterns that the lab declines to evaluate.
const UNSUPPORTED_IN_JAVA: &[&str] = &[
    // An ampersand astray in a class.
    "[a&&]",
    "[a&&&b]",
    "[&&]",
    "[a-c&&[a]&b]",
    // These need Unicode's tables.
    r"\p{InArrows}",
    r"\p{IsAdlam}",
    r"\b{g}a",
    r"\N{HYPHEN-MINUS}",
    "(?c)a",
    // Java's answer comes from how its matcher is built.
    ".*(?<=a.*b.*)",
    r"(?:(?=(a))b|a)\1",
    "(?>(|a)*)a",
    "(^|a){2}",
    ".(?<=(bb+?){0}+a)",
    // Java drops this ampersand.
    "(?x)[a& b]",
];

/// RE2/J mistakes `A` for `[Aa]` at the start of an option.
const UNSUPPORTED_IN_RE2J: &[&str] = &["A.|[Aa]b"];

fn run(pattern: &str, dialect: Dialect, topics: &[String]) -> Result<Vec<String>, PatternError> {
    matches(&Query { pattern: pattern.into(), dialect, topics: topics.into() })
}

#[wasm_bindgen_test(unsupported = test)]
fn both_dialects_match_the_recorded_topics() {
    let recorded: Value = serde_json::from_str(include_str!("../data/conformance/patterns.json")).unwrap();
    let topics: Vec<String> = serde_json::from_value(recorded["topics"].clone()).unwrap();
    for (dialect, listed) in [(Dialect::Java, UNSUPPORTED_IN_JAVA), (Dialect::Re2j, UNSUPPORTED_IN_RE2J)] {
        let mut unsupported = Vec::new();
        for case in recorded["cases"].as_array().unwrap() {
            let pattern = case["pattern"].as_str().unwrap();
            let actual = match run(pattern, dialect, &topics) {
                Ok(matched) => Value::from(matched),
                Err(PatternError::Syntax { .. } | PatternError::NotRe2j) => Value::from("invalid"),
                Err(PatternError::Unsupported { .. }) => {
                    unsupported.push(pattern);
                    continue;
                }
                Err(error) => panic!("{dialect:?} {pattern}: {error}"),
            };
            assert_eq!(actual, case[dialect.name()], "{dialect:?} {pattern}");
        }
        assert_eq!(unsupported, listed);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn counts_are_exact_up_to_the_longest_name() {
    let topics = [248, 249].map(|length| "a".repeat(length));
    for dialect in [Dialect::Java, Dialect::Re2j] {
        for (pattern, expected) in [
            (r"\w{1,248}", &topics[..1]),
            (r"\w{1,249}", &topics[..]),
            (r"\w{249,1000}", &topics[1..]),
            (r"\w{250,}", &[]),
            ("(aa){0,124}", &topics[..1]),
            ("(a{0,8}){31}", &topics[..1]),
            ("((a{0,99}){0,99}){0,99}", &topics[..]),
        ] {
            assert_eq!(run(pattern, dialect, &topics).unwrap(), expected, "{dialect:?} {pattern}");
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn runaway_patterns_are_refused() {
    let topics = ["a".repeat(249)];
    for pattern in [r"(a+)+\1b", r"(b?)(((\1{200}\1){200}\1){200}\1){200}"] {
        assert_eq!(run(pattern, Dialect::Java, &topics), Err(PatternError::TooCostly), "{pattern}");
    }
    for dialect in [Dialect::Java, Dialect::Re2j] {
        let nested = |depth| "(".repeat(depth) + "a*" + &")".repeat(depth);
        assert_eq!(run(&nested(64), dialect, &topics).unwrap(), topics);
        assert!(matches!(run(&nested(65), dialect, &topics), Err(PatternError::Unsupported { .. })));
        assert!(run(&"[".repeat(MAX_PATTERN_LENGTH), dialect, &topics).is_err());
    }
}
