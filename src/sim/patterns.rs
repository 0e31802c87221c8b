//! Which topics a subscription covers. Each pattern in use meets each topic's name once.

use super::protocol::Topics;
use super::{ConsumerSettings, Limit, Protocol, Refusal, Subscription, World};
use crate::kafka::names;
use crate::kafka::pattern::{Dialect, Matcher, Query};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Evaluating a pattern is reckoned as this many events.
const PATTERN_EFFORT: u64 = 2000;

#[derive(Clone, Debug)]
pub struct Patterns {
    matcher: Matcher,
    matches: BTreeMap<(Dialect, Rc<str>), Matches>,
}

#[derive(Clone, Debug)]
struct Matches {
    topics: Topics,
    /// The last new topic that it was tried on, and whether it matched.
    tried: Option<(Rc<str>, bool)>,
}

impl Patterns {
    pub fn new(matcher: Matcher) -> Self {
        Self { matcher, matches: BTreeMap::new() }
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
        if let Some(matches) = self.patterns.matches.get(&(dialect, pattern.into())) {
            return Ok(matches.topics.clone());
        }
        let topics = self.cluster.live_topics().map(|(_, topic)| topic.name.clone()).collect();
        let matched = (self.patterns.matcher)(&Query { pattern: pattern.into(), dialect, topics });
        matched.map(Topics::from).map_err(|pattern| Refusal::BadPattern { pattern })
    }

    /// Keeps the matches of a subscription's pattern, if it has one, up to date from now on.
    pub(super) fn track_pattern(&mut self, subscription: Option<&Subscription>) {
        let Some((pattern, dialect)) = subscription.and_then(Subscription::pattern) else { return };
        if let Ok(topics) = self.matching(pattern, dialect) {
            self.patterns.matches.insert((dialect, pattern.into()), Matches { topics, tried: None });
            self.effort += PATTERN_EFFORT;
        }
    }

    pub(super) fn keep_patterns<'a>(&mut self, in_use: impl Iterator<Item = (&'a str, Dialect)>) {
        let mut known = std::mem::take(&mut self.patterns.matches);
        self.patterns.matches =
            in_use.filter_map(|(pattern, dialect)| known.remove_entry(&(dialect, pattern.into()))).collect();
    }

    /// Tries the patterns on a new topic's name until the effort reaches `limit`. Says whether it got through them.
    pub(super) fn try_patterns(&mut self, topic: &str, limit: u64) -> bool {
        let (Patterns { matcher, matches }, name) = (&mut self.patterns, Rc::<str>::from(topic));
        for ((dialect, pattern), Matches { tried, .. }) in matches {
            if tried.as_ref().is_none_or(|(last, _)| *last != name) {
                if self.effort >= limit {
                    return false;
                }
                let matched =
                    matcher(&Query { pattern: pattern.to_string(), dialect: *dialect, topics: vec![topic.into()] });
                *tried = Some((name.clone(), matched.is_ok_and(|topics| !topics.is_empty())));
                self.effort += PATTERN_EFFORT;
            }
        }
        true
    }

    /// After a topic was created or deleted.
    pub(super) fn update_patterns(&mut self, topic: &str) {
        let exists = self.cluster.topic_named(topic).is_ok() && self.try_patterns(topic, u64::MAX);
        for Matches { topics, tried } in self.patterns.matches.values_mut() {
            let new = (exists && matches!(tried, Some((_, true)))).then(|| topic.to_owned());
            *topics = topics.iter().filter(|name| *name != topic).cloned().chain(new).collect();
            self.effort += 1 + topics.len() as u64;
        }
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
