//! What stands out in a case, and what its pastes cannot tell.

use super::case::{COMMIT_SECONDS, Case, Partition, Rates};
use super::{Member, Outcome, Remedy};
use crate::explain::marks::Badge;
use crate::kafka::assignor::Assignor;
use crate::kafka::worded;
use std::collections::{BTreeMap, BTreeSet};

/// Lag has gathered where this much of it is.
const MOST: f64 = 0.8;
/// A partition lags if it has this much of the largest lag.
const NOTABLE: f64 = 0.25;
/// Less lag than this is not said to have gathered anywhere.
const SLIGHT: f64 = 100.0;

worded! {
    /// A `member` is named by its letter, and rates are records a second.
    Finding "finding", readable {
        Rebalancing,
        NoMembers { count: i64 },
        Stopped { member: String, count: i64 },
        Frozen { partition: String, member: String, count: i64 },
        Slow { member: String, finishing: f64, usual: f64 },
        Overloaded { member: String, arriving: f64, finishing: f64, others: usize },
        CatchingUp { member: String, arriving: f64, finishing: f64 },
        KeepingUp,
        Growing { count: i64 },
        Unowned { partitions: usize, count: i64 },
        OnPartition { partition: String, percent: u32, count: i64 },
        OnMember { member: String, percent: u32 },
        OnBroker { broker: i32, percent: u32 },
        Scattered { partitions: usize, members: usize, count: i64 },
        NoLag,
        Idle { idle: usize, members: usize, partitions: usize },
        Leaderless { count: usize },
        UnderReplicated { count: usize },
        Replicated { count: usize },
        State { state: String, count: usize },
        Stated { assignor: String },
        Layout { assignors: String },
        RangeLayout { least: usize, most: usize },
        OwnTopics { assignors: String },
        StrangeLayout,
    }
}

impl Finding {
    /// The letter of the member that it is about.
    pub fn member(&self) -> Option<&str> {
        use Finding::*;
        match self {
            Stopped { member, .. }
            | Frozen { member, .. }
            | Slow { member, .. }
            | Overloaded { member, .. }
            | CatchingUp { member, .. }
            | OnMember { member, .. } => Some(member),
            _ => None,
        }
    }

    pub fn is_trouble(&self) -> bool {
        use Finding::*;
        !matches!(
            self,
            KeepingUp
                | CatchingUp { .. }
                | NoLag
                | Replicated { .. }
                | State { .. }
                | Stated { .. }
                | Layout { .. }
                | Scattered { .. }
        )
    }
}

worded! {
    Caveat "caveat", readable {
        NoOffsets,
        OnePaste,
        NoTime,
        Unchanged,
        Reset,
        NewOwners,
        UnknownLag { count: usize },
        HiddenIdle,
        NoCapacity,
        NotWhole,
        Pace { capacity: f64, seconds: f64, percent: u32 },
        Assignor { assignor: String },
        Keys,
        Subscriptions,
    }
}

fn letter(index: usize) -> String {
    Badge::numbered(index as u16).letter
}

fn rounded(rate: Option<f64>) -> f64 {
    rate.map_or(0.0, |rate| if rate < 10.0 { rate } else { rate.round() })
}

fn total<'a>(partitions: impl Iterator<Item = &'a Partition>) -> f64 {
    partitions.map(Partition::backlog).sum()
}

pub fn of(case: &Case) -> Vec<Finding> {
    let unowned = || case.partitions.iter().filter(|partition| partition.owner.is_none());
    let (has_members, count) = (case.member_count > 0, total(unowned()) as i64);
    let is_empty = !has_members
        && !case.is_rebalancing
        && (!case.partitions.is_empty() || case.state.is_none() && !case.name.is_empty());
    let findings = [
        case.is_rebalancing.then_some(Finding::Rebalancing),
        is_empty.then_some(Finding::NoMembers { count }),
        replication(case).filter(|finding| matches!(finding, Finding::Leaderless { .. })),
        frozen(case),
        pace(case),
        (has_members && !case.is_rebalancing && unowned().count() > 0)
            .then(|| Finding::Unowned { partitions: unowned().count(), count }),
        idle(case),
        gathering(case).filter(|_| has_members),
        replication(case).filter(|finding| !matches!(finding, Finding::Leaderless { .. })),
        case.state
            .clone()
            .filter(|_| case.partitions.is_empty())
            .map(|state| Finding::State { state, count: case.member_count }),
        layout(case),
    ];
    let mut findings: Vec<Finding> = findings.into_iter().flatten().collect();
    findings.sort_by_key(|finding| !finding.is_trouble());
    findings
}

/// A partition that waits while its owner gets on with others.
fn frozen(case: &Case) -> Option<Finding> {
    let gets_on = |owner: &usize| case.members[*owner].finishing > Some(0.0);
    let frozen = case
        .partitions
        .iter()
        .filter(|own| own.has_stopped())
        .filter_map(|own| Some((own, own.owner.filter(gets_on)?)));
    let (worst, owner) = frozen.max_by(|a, b| a.0.backlog().total_cmp(&b.0.backlog()))?;
    Some(Finding::Frozen { partition: worst.name(), member: letter(owner), count: worst.backlog() as i64 })
}

/// From the rates, the member that is worst off.
fn pace(case: &Case) -> Option<Finding> {
    let Rates::Known { seconds } = case.rates else { return None };
    let growth = |member: &Member| member.arriving.unwrap_or(0.0) - member.finishing.unwrap_or(0.0);
    let behind = || case.members.iter().enumerate().filter(|(_, member)| member.is_behind);
    let stopped = behind().find(|(_, member)| member.has_stopped());
    let Some((index, worst)) = stopped.or_else(|| behind().max_by(|a, b| growth(a.1).total_cmp(&growth(b.1)))) else {
        let grown = |member: &&Member| growth(member) * seconds > member.healthy_lag();
        let count: f64 = case.members.iter().filter(grown).map(|member| growth(member) * seconds).sum();
        return (!case.members.is_empty()).then_some(if count > 0.0 {
            Finding::Growing { count: count as i64 }
        } else {
            Finding::KeepingUp
        });
    };
    let (member, arriving, finishing) = (letter(index), rounded(worst.arriving), rounded(worst.finishing));
    Some(match case.usual_capacity() {
        _ if stopped.is_some() => Finding::Stopped { member, count: worst.lag },
        Some(usual) if Case::is_slow(worst, usual) => Finding::Slow { member, finishing, usual: rounded(Some(usual)) },
        _ if growth(worst) >= 0.0 => Finding::Overloaded {
            member,
            arriving,
            finishing,
            others: behind().filter(|(_, other)| growth(other) >= 0.0).count() - 1,
        },
        _ => Finding::CatchingUp { member, arriving, finishing },
    })
}

fn idle(case: &Case) -> Option<Finding> {
    let listed = case.members.iter().filter(|member| member.partitions == Some(0)).count();
    let unlisted = if case.members.is_empty() { 0 } else { case.member_count - case.members.len() };
    let partitions = case.read_topics().map(<[_]>::len).sum();
    (listed + unlisted > 0 && !case.is_rebalancing).then_some(Finding::Idle {
        idle: listed + unlisted,
        members: case.member_count,
        partitions,
    })
}

/// Among the partitions that have an owner.
fn gathering(case: &Case) -> Option<Finding> {
    let owned = || case.partitions.iter().filter(|partition| partition.owner.is_some() && partition.lag.is_some());
    let worst = owned().max_by(|a, b| a.backlog().total_cmp(&b.backlog()))?;
    let all = total(owned());
    let percent = |part: f64| (100.0 * part / all).round() as u32;
    let lagging: Vec<_> = owned().filter(|partition| partition.backlog() >= NOTABLE * worst.backlog()).collect();
    let owners: BTreeSet<_> = lagging.iter().flat_map(|partition| partition.owner).collect();
    let leader =
        |partition: &Partition| case.replicas.get(&*partition.topic)?.get(partition.number as usize)?.as_ref()?.leader;
    let (mut by_broker, member) = (BTreeMap::<i32, f64>::new(), worst.owner?);
    owned()
        .filter_map(|partition| Some((leader(partition)?, partition)))
        .for_each(|(id, partition)| *by_broker.entry(id).or_default() += partition.backlog());
    // A broker that leads most partitions has most of the lag anyway.
    let leads_few = |id| 3 * owned().filter(|partition| leader(partition) == Some(id)).count() <= 2 * owned().count();
    let broker = by_broker.iter().find(|&(&id, &lag)| lag >= MOST * all && owners.len() > 1 && leads_few(id));
    let scattered = Finding::Scattered { partitions: lagging.len(), members: owners.len(), count: all as i64 };
    let own = case.members[member].lag as f64;
    Some(match broker {
        _ if all == 0.0 => Finding::NoLag,
        _ if matches!(pace(case), Some(Finding::KeepingUp)) => return None,
        _ if all < SLIGHT => scattered,
        _ if worst.backlog() >= MOST * all && owned().count() > 1 => Finding::OnPartition {
            partition: worst.name(),
            percent: percent(worst.backlog()),
            count: worst.backlog() as i64,
        },
        _ if own >= MOST * all && owned().any(|partition| partition.owner != Some(member)) => {
            Finding::OnMember { member: letter(member), percent: percent(own) }
        }
        Some((&broker, &lag)) => Finding::OnBroker { broker, percent: percent(lag) },
        None => scattered,
    })
}

fn replication(case: &Case) -> Option<Finding> {
    let all = || case.replicas.values().flatten().flatten();
    match (
        all().filter(|own| own.leader.is_none()).count(),
        all().filter(|own| own.isr.len() < own.replicas.len()).count(),
    ) {
        (0, 0) => {
            (all().count() > 0 && case.partitions.is_empty()).then(|| Finding::Replicated { count: all().count() })
        }
        (0, count) => Some(Finding::UnderReplicated { count }),
        (count, _) => Some(Finding::Leaderless { count }),
    }
}

fn layout(case: &Case) -> Option<Finding> {
    let counts = || case.members.iter().flat_map(|member| member.partitions);
    let (least, most) = (counts().min().unwrap_or(0), counts().max().unwrap_or(0));
    let name = |assignor: &Assignor| {
        if *assignor == Assignor::Sticky { "sticky, cooperative-sticky, uniform" } else { assignor.name() }
    };
    let assignors = case.assignors.iter().map(name).collect::<Vec<_>>().join(", ");
    Some(match case.stated_assignor.clone() {
        _ if case.assignors == [Assignor::Range] && most > least + 1 && !case.has_own_topics => {
            Finding::RangeLayout { least, most }
        }
        Some(assignor) if !case.has_own_topics => Finding::Stated { assignor },
        _ if !case.is_whole() || case.is_rebalancing || case.members.len() < 2 => return None,
        _ if case.has_own_topics => Finding::OwnTopics { assignors },
        _ if assignors.is_empty() => Finding::StrangeLayout,
        _ => Finding::Layout { assignors },
    })
}

/// Whether some member holds nothing of a topic that has enough partitions for all.
fn lacks_a_topic(case: &Case) -> bool {
    let owners = |topic: &[Partition]| topic.iter().map(|partition| partition.owner).collect::<BTreeSet<_>>().len();
    case.read_topics().any(|topic| owners(topic) < topic.len().min(case.members.len()))
}

pub fn caveats(case: &Case, remedies: &[Outcome]) -> Vec<Caveat> {
    let unknown = case.partitions.iter().filter(|partition| partition.lag.is_none()).count();
    if unknown == case.partitions.len() {
        return vec![Caveat::NoOffsets];
    }
    let is_behind = case.members.iter().any(|member| member.is_behind);
    let rates = match (case.rates, case.usual_capacity()) {
        (Rates::OnePaste, _) => Some(Caveat::OnePaste),
        (Rates::NoTime, _) => Some(Caveat::NoTime),
        (Rates::Unchanged, _) => Some(Caveat::Unchanged),
        (Rates::Reset, _) => Some(Caveat::Reset),
        _ if case.has_new_owners => Some(Caveat::NewOwners),
        _ if is_behind && !case.is_whole() => Some(Caveat::NotWhole),
        (_, None) => (!is_behind && !case.members.is_empty()).then_some(Caveat::NoCapacity),
        (Rates::Known { seconds }, capacity) => Some(Caveat::Pace {
            capacity: rounded(capacity),
            seconds,
            percent: (100.0 * COMMIT_SECONDS / seconds).ceil() as u32,
        }),
    };
    let keeps_assignor =
        remedies.iter().any(|outcome| matches!(outcome.remedy, Remedy::Consumers { .. } | Remedy::Partitions { .. }));
    let caveats = [
        rates,
        (unknown > 0).then_some(Caveat::UnknownLag { count: unknown }),
        (keeps_assignor && case.stated().is_none())
            .then(|| Caveat::Assignor { assignor: case.assignor().name().into() }),
        (!remedies.is_empty() && !case.has_own_topics && lacks_a_topic(case)).then_some(Caveat::Subscriptions),
        remedies.iter().any(|outcome| outcome.remedy.depends_on_keys()).then_some(Caveat::Keys),
        (!case.members.is_empty() && case.state.is_none() && idle(case).is_none()).then_some(Caveat::HiddenIdle),
    ];
    caveats.into_iter().flatten().collect()
}
