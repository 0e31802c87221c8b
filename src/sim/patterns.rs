//! Which topics a subscription covers. Each pattern in use meets each topic's name once.

use super::protocol::Topics;
use super::{ConsumerSettings, Limit, Protocol, Refusal, Subscription, World};
use crate::kafka::names;
use crate::kafka::pattern::{Dialect, Matcher, PatternError, Query};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Evaluating a pattern is reckoned as this many events.
const PATTERN_EFFORT: u64 = 2000;

#[derive(Clone, Debug)]
pub struct Patterns {
    matcher: Matcher,
    matches: BTreeMap<(Dialect, Rc<str>), Topics>,
}

impl Patterns {
    pub fn new(matcher: Matcher) -> Self {
        Self { matcher, matches: BTreeMap::new() }
    }

    fn evaluate(&self, pattern: &str, dialect: Dialect, topics: Vec<String>) -> Result<Vec<String>, PatternError> {
        (self.matcher)(&Query { pattern: pattern.into(), dialect, topics })
    }
}

impl World {
    /// The topics that a subscription covers now, or why a consumer with these settings cannot have it.
    pub fn resolve(&self, subscription: Option<&Subscription>, settings: &ConsumerSettings) -> Result<Topics, Refusal> {
        match subscription {
            None => Ok(Topics::default()),
            Some(Subscription::Topics(topics)) => checked_names(topics.as_slice().into()),
            Some(_) if settings.protocol == Protocol::Share => Err(Refusal::ShareTopicsOnly),
            Some(Subscription::Assign(partitions)) => checked_names(partitions.keys().cloned().collect()),
            Some(Subscription::Re2j(_)) if settings.protocol == Protocol::Classic => Err(Refusal::Re2jNeedsNewProtocol),
            Some(Subscription::Re2j(pattern)) => self.matching(pattern, Dialect::Re2j),
            Some(Subscription::Pattern(pattern)) => {
                let shown = |topic: &&String| !(settings.exclude_internal && names::is_internal(topic));
                Ok(self.matching(pattern, Dialect::Java)?.iter().filter(shown).cloned().collect())
            }
        }
    }

    pub(super) fn matching(&self, pattern: &str, dialect: Dialect) -> Result<Topics, Refusal> {
        if let Some(topics) = self.patterns.matches.get(&(dialect, pattern.into())) {
            return Ok(topics.clone());
        }
        let topics = self.cluster.live_topics().map(|(_, topic)| topic.name.clone()).collect();
        let matched = self.patterns.evaluate(pattern, dialect, topics);
        matched.map(Topics::from).map_err(|pattern| Refusal::BadPattern { pattern })
    }

    /// Keeps the matches of a subscription's pattern, if it has one, up to date from now on.
    pub(super) fn track_pattern(&mut self, subscription: Option<&Subscription>) {
        let Some((pattern, dialect)) = subscription.and_then(Subscription::pattern) else { return };
        if let Ok(topics) = self.matching(pattern, dialect) {
            self.patterns.matches.insert((dialect, pattern.into()), topics);
            self.effort += PATTERN_EFFORT;
        }
    }

    pub(super) fn keep_patterns<'a>(&mut self, in_use: impl Iterator<Item = (&'a str, Dialect)>) {
        let mut known = std::mem::take(&mut self.patterns.matches);
        self.patterns.matches =
            in_use.filter_map(|(pattern, dialect)| known.remove_entry(&(dialect, pattern.into()))).collect();
    }

    /// After a topic was created or deleted.
    pub(super) fn update_patterns(&mut self, topic: &str) {
        let exists = self.cluster.topic_named(topic).is_ok();
        let mut matches = std::mem::take(&mut self.patterns.matches);
        for ((dialect, pattern), topics) in &mut matches {
            let new = exists.then(|| self.patterns.evaluate(pattern, *dialect, vec![topic.into()]).unwrap_or_default());
            *topics = topics.iter().filter(|name| *name != topic).cloned().chain(new.unwrap_or_default()).collect();
            self.effort += PATTERN_EFFORT;
        }
        self.patterns.matches = matches;
    }
}

fn checked_names(topics: Topics) -> Result<Topics, Refusal> {
    Limit::Topics.check(topics.len())?;
    if topics.iter().any(|topic| topic.trim().is_empty()) {
        return Err(Refusal::BlankTopic);
    }
    for topic in topics.iter() {
        names::check_topic_name(topic).map_err(|name| Refusal::BadName { text: topic.clone(), name })?;
    }
    Ok(topics)
}
