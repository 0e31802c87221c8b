//! What each change would do to the busiest member's load, and to the time until the lag is gone.

use super::Member;
use super::case::{Case, Partition};
use crate::kafka::assignor::{Assignor, assign};
use crate::kafka::worded;
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

/// More consumers are added until the busiest is no busier than this.
const COMFORTABLE: f64 = 0.8;
/// A partition is hot if it takes this many times what its topic's middle one does.
const HOT: f64 = 2.0;
/// Partitions and subscriptions, beyond which only a few sizes of the group are tried.
const LARGE: usize = 20_000;

worded! {
    #[derive(Copy)]
    Remedy "remedy", readable {
        Nothing,
        Assignor { assignor: Assignor },
        Consumers { added: usize },
        /// Every topic is doubled.
        Partitions { added: usize },
        SplitKey,
    }
}

impl Remedy {
    /// What it brings rests on a guess about keys, which a describe does not show.
    pub fn depends_on_keys(self) -> bool {
        matches!(self, Self::Partitions { .. } | Self::SplitKey)
    }

    pub(super) fn added(self) -> usize {
        if let Self::Consumers { added } | Self::Partitions { added } = self { added } else { 0 }
    }

    pub(super) fn growth(self) -> u32 {
        if let Self::Partitions { .. } = self { 2 } else { 1 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub remedy: Remedy,
    /// What the busiest member receives, over what it can finish.
    pub load: f64,
    /// `None` for never.
    pub seconds: Option<f64>,
    /// Partitions that change their owner.
    pub moved: usize,
    /// Whether the Playground can hold the group after it.
    pub can_watch: bool,
}

/// What each partition of a topic receives beyond the usual, which is taken to be one hot key's.
pub(super) fn hot_rates(topic: &[Partition]) -> Vec<f64> {
    let mut rates: Vec<f64> = topic.iter().map(|partition| partition.arriving).collect();
    rates.sort_by(f64::total_cmp);
    let usual = rates[(rates.len() - 1) / 2];
    topic
        .iter()
        .map(|partition| if partition.arriving > HOT * usual { partition.arriving - usual } else { 0.0 })
        .collect()
}

/// Each partition's records a second after the remedy. Doubling halves a partition's keys, but a hot key stays whole.
fn arrivals(topic: &[Partition], remedy: Remedy) -> Vec<f64> {
    let hot = hot_rates(topic);
    let usual = || topic.iter().zip(&hot).map(|(partition, hot)| partition.arriving - hot);
    match remedy {
        Remedy::Partitions { .. } => {
            usual().zip(&hot).map(|(usual, hot)| usual / 2.0 + hot).chain(usual().map(|usual| usual / 2.0)).collect()
        }
        Remedy::SplitKey => {
            let share = hot.iter().sum::<f64>() / topic.len() as f64;
            usual().map(|usual| usual + share).collect()
        }
        _ => topic.iter().map(|partition| partition.arriving).collect(),
    }
}

/// Each topic's owners, by partition.
fn owners(case: &Case, remedy: Remedy) -> Option<HashMap<String, Vec<usize>>> {
    let mut request = case.request(case.members.len() + remedy.added(), remedy.growth());
    let assignor = match remedy {
        Remedy::Nothing | Remedy::SplitKey => {
            let own = |topic: &[Partition]| {
                (topic[0].topic.to_string(), topic.iter().flat_map(|partition| partition.owner).collect())
            };
            return Some(case.read_topics().map(own).collect());
        }
        Remedy::Assignor { assignor } => {
            // The members restart for it, and so bring nothing along.
            request.members.iter_mut().for_each(|member| member.owned.clear());
            assignor
        }
        Remedy::Consumers { .. } | Remedy::Partitions { .. } => case.assignor(),
    };
    let mut owners: HashMap<_, _> =
        request.topics.iter().map(|(topic, &count)| (topic.clone(), vec![0; count as usize])).collect();
    for grant in assign(assignor, &request).ok()?.grants() {
        owners.get_mut(grant.topic)?[grant.partition as usize] = grant.member;
    }
    Some(owners)
}

fn time_to_clear(backlog: f64, spare: f64) -> f64 {
    if spare > 0.0 { backlog / spare } else { f64::INFINITY }
}

fn outcome(case: &Case, remedy: Remedy) -> Option<Outcome> {
    let (capacities, owners) = (case.capacities(case.members.len() + remedy.added())?, owners(case, remedy)?);
    let (mut sums, mut moved) = (vec![(0.0, 0.0); capacities.len()], 0);
    for topic in case.read_topics() {
        for (number, (&owner, arriving)) in owners[&*topic[0].topic].iter().zip(arrivals(topic, remedy)).enumerate() {
            // Old records stay in their partition, whatever becomes of their keys.
            sums[owner] = (sums[owner].0 + arriving, sums[owner].1 + topic.get(number).map_or(0.0, Partition::backlog));
            moved += usize::from(topic.get(number).is_some_and(|partition| partition.owner != Some(owner)));
        }
    }
    let (mut load, mut seconds) = (0.0_f64, 0.0_f64);
    for (index, (&(arriving, backlog), capacity)) in sums.iter().zip(capacities).enumerate() {
        // A member that keeps up, and is given no more, goes on keeping up, however near its limit it seems.
        let keeps_up = |member: &Member| backlog <= member.healthy_lag() && Some(arriving - 1e-6) <= member.arriving;
        if case.members.get(index).is_some_and(|member| member.lag as f64 <= member.healthy_lag() && keeps_up(member)) {
            load = load.max((arriving / capacity).min(1.0));
        } else {
            (load, seconds) = (load.max(arriving / capacity), seconds.max(time_to_clear(backlog, capacity - arriving)));
        }
    }
    Some(Outcome {
        remedy,
        load,
        seconds: seconds.is_finite().then_some(seconds),
        moved,
        can_watch: super::watch::fits(case, remedy),
    })
}

/// The fewest new members that make it comfortable or, if none do, that come near the best there is.
fn with_fewest(case: &Case, least: usize, remedy: fn(usize) -> Remedy) -> Option<Outcome> {
    let (members, partitions) = (case.members.len(), case.partitions.len() * remedy(0).growth() as usize);
    let is_large = partitions + members * case.read_topics().count() > LARGE;
    let most = partitions.saturating_sub(members).min(if is_large { members } else { 8 * members }).max(least);
    let next = |added: usize| if is_large { (2 * added).max(members.div_ceil(4)) } else { added + 1 + added / 10 };
    let counts = std::iter::successors(Some(least), |&added| (added < most).then(|| next(added).min(most)));
    let mut tried = Vec::new();
    for outcome in counts.map_while(|added| outcome(case, remedy(added))) {
        if outcome.load <= COMFORTABLE {
            return Some(outcome);
        }
        tried.push(outcome);
    }
    let best = tried.iter().map(|outcome| outcome.load).fold(f64::INFINITY, f64::min);
    tried.into_iter().find(|outcome| outcome.load <= 1.01 * best)
}

/// Those that clear the lag come first, and among them those that need no guess about keys. There are none where the
/// pastes do not show a steady group, each of whose members gets on.
pub fn ranked(case: &Case) -> Vec<Outcome> {
    if !case.is_whole() || case.has_new_owners || case.is_rebalancing || case.members.iter().any(Member::has_stopped) {
        return Vec::new();
    }
    let rank = |outcome: &Outcome| {
        let time = outcome.seconds.map_or(outcome.load * 1000.0, f64::round) as i64;
        (outcome.seconds.is_none(), outcome.seconds.is_some() && outcome.remedy.depends_on_keys(), time)
    };
    let others = [Assignor::CooperativeSticky, Assignor::RoundRobin, Assignor::Range].into_iter().filter(|&assignor| {
        case.may_change_assignor()
            && assignor != case.assignor()
            && (assignor, case.assignor()) != (Assignor::CooperativeSticky, Assignor::Sticky)
    });
    let has_hot_key = case.read_topics().flat_map(hot_rates).any(|rate| rate > 0.0);
    let outcomes = [
        outcome(case, Remedy::Nothing),
        others.filter_map(|assignor| outcome(case, Remedy::Assignor { assignor })).min_by_key(rank),
        with_fewest(case, 1, |added| Remedy::Consumers { added }),
        with_fewest(case, 0, |added| Remedy::Partitions { added }),
        outcome(case, Remedy::SplitKey).filter(|_| has_hot_key),
    ];
    let mut outcomes: Vec<Outcome> = outcomes.into_iter().flatten().collect();
    outcomes.sort_by_key(rank);
    outcomes
}
