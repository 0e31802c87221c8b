//! The topics and members that are compared, and the changes that can happen to them.

use crate::analysis::Skew;
use crate::kafka::{ConsumerClient, Worded, names};
use crate::sim::consumer::Consumer;
use crate::sim::{self, Limit, Refusal, Sim};
use crate::words::{Text, tr};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub topics: Vec<Topic>,
    pub members: Vec<Member>,
    #[serde(default)]
    pub client: ConsumerClient,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Topic {
    pub name: String,
    pub partitions: u32,
    /// Records a second: none if that is unknown, one number for the whole topic, or one for each partition.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rates: Vec<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Member {
    pub name: String,
    /// With none listed, it reads them all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub topics: Vec<String>,
    /// Its `group.instance.id`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instance: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    /// A new member, subscribed to every topic.
    Join,
    Leave(String),
}

impl Topic {
    /// Traffic comes in whole records a second.
    pub fn rate(&self) -> u32 {
        self.rates.iter().sum::<f64>().round() as u32
    }

    pub fn partition_rate(&self, number: usize) -> f64 {
        let share = match self.rates[..] {
            _ if self.rate() == 0 => 0.0,
            [_] => 1.0 / f64::from(self.partitions),
            _ => self.rates[number] / self.rates.iter().sum::<f64>(),
        };
        share * f64::from(self.rate())
    }

    fn running(sim: &Sim, id: sim::TopicId) -> Self {
        let (topic, skew) = (&sim.world.cluster.topics[id], Skew::expected(sim, id));
        let rates = match skew.ratio() {
            _ if skew.total == 0.0 => Vec::new(),
            ..1.001 => vec![skew.total.round()],
            _ => skew.lanes.iter().map(|lane| (lane.load * 1000.0).round() / 1000.0).collect(),
        };
        Self { name: topic.name.clone(), partitions: skew.partitions, rates }
    }

    fn check_rates(&self) -> Result<(), Text> {
        let is_listed_well = [0, 1, self.partitions as usize].contains(&self.rates.len());
        let is_rate = |rate: &f64| rate.is_finite() && *rate >= 0.0;
        let is_too_slow = self.rate() == 0 && self.rates.iter().any(|&rate| rate > 0.0);
        match is_listed_well && self.rates.iter().all(is_rate) && !is_too_slow {
            true => Ok(()),
            false => Err(tr!("compare-bad-rates", topic = self.name, count = self.partitions)),
        }
    }
}

impl Member {
    pub fn reads(&self, topic: &Topic) -> bool {
        self.topics.is_empty() || self.topics.contains(&topic.name)
    }

    /// `None` for a consumer that is not running, or that the group could give nothing to.
    fn running(consumer: &Consumer, all: &[Topic]) -> Option<Self> {
        let names = all.iter().map(|topic| &topic.name);
        let topics: Vec<String> = names.filter(|name| consumer.matching.contains(name)).cloned().collect();
        (consumer.is_alive() && consumer.wants_group() && !topics.is_empty()).then(|| Self {
            name: consumer.name.clone(),
            topics: if topics.len() == all.len() { Vec::new() } else { topics },
            instance: consumer.settings.instance().map(str::to_owned),
        })
    }
}

impl Group {
    pub(super) fn running(sim: &Sim, group: Option<&sim::group::Group>) -> Self {
        let topics: Vec<Topic> = sim.world.cluster.live_topics().map(|(id, _)| Topic::running(sim, id)).collect();
        let consumers = group.into_iter().flat_map(|group| &group.consumers);
        let client = consumers.clone().find(|consumer| consumer.is_alive()).map(|first| first.settings.client);
        let mut members: Vec<Member> = consumers.filter_map(|consumer| Member::running(consumer, &topics)).collect();
        // While two processes have one instance id, only one of them is a member.
        let mut instances = BTreeSet::new();
        members.retain(|member| member.instance.clone().is_none_or(|instance| instances.insert(instance)));
        Self { topics, members, client: client.unwrap_or_default() }
    }

    /// More members than any one topic has partitions.
    pub fn wide() -> Self {
        let topic = |number| Topic { name: format!("topic-{number}"), partitions: 10, rates: Vec::new() };
        let member = |number| Member { name: format!("consumer-{number:02}"), ..Member::default() };
        Self { topics: (1..=8).map(topic).collect(), members: (1..=30).map(member).collect(), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.topics.is_empty() || self.members.is_empty()
    }

    pub fn partitions(&self) -> u32 {
        self.topics.iter().map(|topic| topic.partitions).fold(0, u32::saturating_add)
    }

    pub fn rate(&self) -> u32 {
        self.topics.iter().map(Topic::rate).fold(0, u32::saturating_add)
    }

    pub fn member(&self, name: &str) -> Option<&Member> {
        self.members.iter().find(|member| member.name == name)
    }

    /// The member that joins.
    pub fn newcomer(&self) -> Member {
        let mut names = (self.members.len() + 1..).map(|number| format!("consumer-{number}"));
        Member { name: names.find(|name| self.member(name).is_none()).unwrap_or_default(), ..Member::default() }
    }

    /// Refuses what Kafka would, and what the Playground could not run.
    pub fn check(&self) -> Result<(), Text> {
        self.check_sizes().and_then(|()| self.check_names()).map_err(|refusal| refusal.text())?;
        self.topics.iter().try_for_each(Topic::check_rates)?;
        for member in &self.members {
            let is_unlisted = |name: &&String| self.topics.iter().all(|topic| topic.name != **name);
            if let Some(topic) = member.topics.iter().find(is_unlisted) {
                return Err(tr!("compare-unlisted-topic", member = member.name, topic = shortened(topic)));
            }
        }
        Ok(())
    }

    fn check_sizes(&self) -> Result<(), Refusal> {
        Limit::Topics.check(self.topics.len())?;
        Limit::Partitions.check(self.partitions() as usize)?;
        Limit::Consumers.check(self.members.len())?;
        Limit::Rate.check(self.rate() as usize)?;
        if self.topics.iter().any(|topic| topic.partitions == 0) { Err(Refusal::NoPartitions) } else { Ok(()) }
    }

    fn check_names(&self) -> Result<(), Refusal> {
        for (index, Topic { name, .. }) in self.topics.iter().enumerate() {
            names::check_topic_name(name).map_err(|error| bad_name(name, error))?;
            match self.topics[..index].iter().find(|other| names::collide(&other.name, name)) {
                Some(other) if other.name == *name => return Err(Refusal::NameTaken { text: shortened(name) }),
                Some(other) => return Err(Refusal::TopicCollides { text: name.clone(), other: other.name.clone() }),
                None => {}
            }
        }
        check_distinct(self.members.iter().map(|member| &member.name), names::check_label)?;
        check_distinct(self.members.iter().flat_map(|member| &member.instance), names::check_topic_name)
    }
}

impl Change {
    pub(super) fn check(&self, group: &Group) -> Result<(), Text> {
        match self {
            Self::Leave(name) if group.member(name).is_none() => Err(Refusal::Unknown { text: shortened(name) }.text()),
            _ => Ok(()),
        }
    }
}

fn check_distinct<'a>(
    listed: impl Iterator<Item = &'a String>,
    rule: fn(&str) -> Result<(), names::NameError>,
) -> Result<(), Refusal> {
    let mut seen = BTreeSet::new();
    for name in listed {
        rule(name).map_err(|error| bad_name(name, error))?;
        if !seen.insert(name) {
            return Err(Refusal::NameTaken { text: shortened(name) });
        }
    }
    Ok(())
}

fn bad_name(text: &str, name: names::NameError) -> Refusal {
    Refusal::BadName { text: shortened(text), name }
}

pub(super) fn shortened(text: &str) -> String {
    text.chars().take(60).collect()
}
