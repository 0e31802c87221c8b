//! What one or two describes of a group show, and what would cure it. Start with [`Pastes::diagnose`].
//!
//! The pastes become a [`Case`]. [`findings`] says what stands out in it, [`remedies`] what each change would bring,
//! and [`watch`] makes a run of it.

mod case;
mod findings;
mod remedies;
mod watch;

pub use findings::{Caveat, Finding};
pub use remedies::{Outcome, Remedy};

use super::describe::{self, DescribeError, Description};
use crate::kafka::worded;
use crate::scenario::Scenario;
use case::Case;
use serde::{Deserialize, Serialize};

const TOPICS_SHOWN: usize = 16;
const CELLS_SHOWN: usize = 48;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pastes {
    pub first: String,
    pub second: String,
    /// Between the two.
    pub seconds: Option<f64>,
    /// Otherwise the one with most lag.
    pub group: Option<String>,
}

worded! {
    PasteError "paste", readable {
        First { describe: DescribeError },
        Second { describe: DescribeError },
        GroupMissing { group: String },
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    pub groups: Vec<String>,
    pub group: String,
    pub partitions: usize,
    /// The first matters most.
    pub findings: Vec<Finding>,
    pub caveats: Vec<Caveat>,
    /// In the order of their letters.
    pub members: Vec<Member>,
    pub topics: Vec<TopicLag>,
    pub hidden_topics: usize,
    /// Records a second that a member can finish, if the pastes show that.
    pub capacity: Option<f64>,
    /// The best first.
    pub remedies: Vec<Outcome>,
    /// Whether the Playground can hold the group.
    pub can_watch: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub id: String,
    /// `None` where the paste does not say.
    pub partitions: Option<usize>,
    pub lag: i64,
    /// Records a second.
    pub arriving: Option<f64>,
    pub finishing: Option<f64>,
    /// It had a backlog in both pastes, so it finished all that it could.
    pub is_behind: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TopicLag {
    pub name: String,
    /// Each partition's number, lag and owner. Of very many, those with most lag.
    pub cells: Vec<(u32, Option<i64>, Option<usize>)>,
    pub hidden: usize,
}

impl Pastes {
    fn read(&self) -> Result<(Description, Option<Description>), PasteError> {
        let second = || describe::read(&self.second).map_err(|describe| PasteError::Second { describe });
        if self.first.trim().is_empty() {
            return Ok((second()?, None));
        }
        let first = describe::read(&self.first).map_err(|describe| PasteError::First { describe })?;
        Ok((first, (!self.second.trim().is_empty()).then(second).transpose()?))
    }

    fn case(&self) -> Result<(Case, Vec<String>), PasteError> {
        let (first, second) = self.read()?;
        let name = |group: &describe::Group| group.group.clone().unwrap_or_default();
        let lag = |group: &&describe::Group| {
            group.partitions.iter().flat_map(|partition| partition.lag).fold(0, i64::saturating_add)
        };
        let others = second.iter().flat_map(|second| &second.groups);
        let groups: Vec<_> =
            if first.groups.is_empty() { others.clone().collect() } else { first.groups.iter().collect() };
        let chosen = groups.iter().copied().find(|group| Some(name(group)) == self.group);
        let group = chosen.or_else(|| groups.iter().copied().rev().max_by_key(lag)).cloned().unwrap_or_default();
        let is_same =
            |other: &&describe::Group| other.group == group.group || other.group.is_none() || group.group.is_none();
        let later = others.clone().find(is_same).filter(|_| !first.groups.is_empty());
        if later.is_none() && !first.groups.is_empty() && others.count() > 0 {
            return Err(PasteError::GroupMissing { group: name(&group) });
        }
        let mut topics = first.topics.clone();
        topics.extend(second.iter().flat_map(|second| second.topics.clone()));
        Ok((Case::of(&group, later, self.seconds, topics), groups.into_iter().map(name).collect()))
    }

    pub fn diagnose(&self) -> Result<Diagnosis, PasteError> {
        let (case, groups) = self.case()?;
        let remedies = remedies::ranked(&case);
        let (findings, caveats) = (findings::of(&case), findings::caveats(&case, &remedies));
        let mut topics: Vec<&[case::Partition]> = case.by_topic().collect();
        let hidden_topics = topics.len().saturating_sub(TOPICS_SHOWN);
        keep_most(&mut topics, TOPICS_SHOWN, |topic| topic.iter().map(case::Partition::backlog).sum());
        Ok(Diagnosis {
            groups,
            partitions: case.partitions.len(),
            topics: topics.into_iter().map(topic_lag).collect(),
            capacity: case.usual_capacity(),
            can_watch: watch::fits(&case, Remedy::Nothing),
            group: case.name,
            members: case.members,
            findings,
            caveats,
            hidden_topics,
            remedies,
        })
    }

    /// The group in the Playground, with the remedy five seconds in.
    pub fn watch(&self, remedy: Remedy) -> Result<Scenario, PasteError> {
        Ok(watch::scenario(&self.case()?.0, remedy))
    }
}

/// Keeps the heaviest, in their order.
pub(crate) fn keep_most<T>(items: &mut Vec<T>, most: usize, weight: impl Fn(&T) -> f64) {
    let mut ranked: Vec<(usize, T)> = items.drain(..).enumerate().collect();
    ranked.sort_by_cached_key(|(_, item)| -weight(item) as i64);
    ranked.truncate(most);
    ranked.sort_by_cached_key(|&(place, _)| place as i64);
    items.extend(ranked.into_iter().map(|(_, item)| item));
}

fn topic_lag(partitions: &[case::Partition]) -> TopicLag {
    let mut cells: Vec<_> =
        partitions.iter().map(|partition| (partition.number, partition.lag, partition.owner)).collect();
    keep_most(&mut cells, CELLS_SHOWN, |cell| cell.1.unwrap_or(0) as f64);
    TopicLag { name: partitions[0].topic.to_string(), hidden: partitions.len() - cells.len(), cells }
}
