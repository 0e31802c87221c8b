//! Checks (`idle billing == 0`), and reading a run through them.

use super::measure::{self, Measure, Value};
use crate::kafka::{choices, json};
use crate::sim::Sim;
use crate::words::{self, Text, tr};

choices! {
    Relation { Equal = "==", Other = "!=", AtMost = "<=", AtLeast = ">=", Below = "<", Above = ">" }
}

impl Relation {
    fn holds(self, left: &Value, right: &Value) -> bool {
        match self {
            Self::Equal => left == right,
            Self::Other => left != right,
            Self::AtMost => left <= right,
            Self::AtLeast => left >= right,
            Self::Below => left < right,
            Self::Above => left > right,
        }
    }

    /// Such as "at most 3".
    pub fn to(self, target: &str) -> Text {
        let id = match self {
            Self::Equal => "relation-equal",
            Self::Other => "relation-other",
            Self::AtMost => "relation-at-most",
            Self::AtLeast => "relation-at-least",
            Self::Below => "relation-below",
            Self::Above => "relation-above",
        };
        tr!(id, target)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Check<'a> {
    pub left: &'a str,
    pub relation: Relation,
    pub right: &'a str,
}

impl<'a> Check<'a> {
    pub fn read(text: &'a str) -> Option<Self> {
        Relation::ALL.iter().find_map(|&relation| {
            let (left, right) = text.split_once(&format!(" {relation} "))?;
            Some(Self { left, relation, right })
        })
    }

    pub fn is_valid(text: &str) -> bool {
        let is_known = |side: &str| measure::literal(side).is_some() || measure_in(side).is_some();
        Check::read(text).is_some_and(|check| is_known(check.left) && is_known(check.right))
    }

    /// What its left side counts, in words.
    pub fn label(self) -> Text {
        let Some((measure, of)) = measure_in(self.left) else { return self.left.into() };
        let label = match of {
            "" => words::named("measure", measure.name()),
            of if measure.needs_argument() => tr!(&format!("measure-{measure}"), of = Text::code(of)),
            of => tr!("measure-with", what = words::named("measure", measure.name()), of = Text::code(of)),
        };
        if self.left.starts_with("new ") { tr!("measure-new", what = label) } else { label }
    }
}

/// With its arguments.
fn measure_in(side: &str) -> Option<(Measure, &str)> {
    let side = side.trim_start_matches("new ");
    let (name, arguments) = side.split_once(' ').unwrap_or((side, ""));
    Some((name.parse().ok()?, arguments))
}

/// Judges a check by these values of its measures.
pub fn holds(check: &str, measure: impl Fn(&str) -> Option<Value>) -> bool {
    let value = |side: &str| measure::literal(side).or_else(|| measure(side));
    let verdict = |check: Check| Some(check.relation.holds(&value(check.left)?, &value(check.right)?));
    Check::read(check).and_then(verdict).unwrap_or(false)
}

/// A part of a goal that does not hold.
#[derive(Clone, Debug, PartialEq)]
pub struct Missing {
    pub text: Text,
    /// Its measure only grows, and is already too large.
    pub is_lost: bool,
}

/// The simulation now, and as it was when the step began.
pub struct Reading<'a> {
    pub now: &'a Sim,
    pub start: &'a Sim,
}

impl Reading<'_> {
    /// `None` where the measure is unknown, or names something that is not there.
    pub fn value(&self, text: &str) -> Option<Value> {
        let in_both = |text| (measure::of(self.now, text), measure::of(self.start, text));
        match text.strip_prefix("new ").map(in_both) {
            Some((Some(Value::Number(now)), Some(Value::Number(start)))) => Some(Value::Number(now - start)),
            Some((now, _)) => now,
            None => measure::literal(text).or_else(|| measure::of(self.now, text)),
        }
    }

    pub fn holds(&self, check: &str) -> bool {
        holds(check, |measure| self.value(measure))
    }

    pub fn missing(&self, check: &str) -> Option<Missing> {
        let check = Check::read(check).filter(|_| !self.holds(check))?;
        let (value, target) = (self.value(check.left), self.value(check.right));
        let is_over = match check.relation {
            Relation::Equal | Relation::AtMost | Relation::Below => target.is_some() && value >= target,
            Relation::Other | Relation::AtLeast | Relation::Above => false,
        };
        let only_grows = measure_in(check.left).is_some_and(|(measure, _)| measure.only_grows());
        let [value, target] = [value, target].map(|side| side.map_or("–".into(), |side| side.to_string()));
        Some(Missing {
            text: tr!("goal-missing", what = check.label(), value, target = check.relation.to(&target)),
            is_lost: is_over && only_grows && json::from_own::<f64>(check.right).is_some(),
        })
    }

    /// Replaces each measure in braces. Other braces are left as they are.
    pub fn fill(&self, text: &str) -> String {
        let mut parts = text.split('{');
        let first = parts.next().unwrap_or_default().to_owned();
        parts.fold(first, |filled, part| {
            match part.split_once('}').and_then(|(name, rest)| Some((self.value(name)?, rest))) {
                Some((value, rest)) => format!("{filled}{value}{rest}"),
                None => format!("{filled}{{{part}"),
            }
        })
    }
}
