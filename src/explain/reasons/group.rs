//! Reasons about a group: its coordinator, its consumers, and what it has read.

use crate::kafka::assignor::{Assignor, Reason};
use crate::kafka::{ConsumerClient, choices, worded};
use crate::sim::broker::{Cluster, Span, SpanState};
use crate::sim::consumer::{Consumer, Life};
use crate::sim::coordinator::{GroupState, Member, Roster};
use crate::sim::group::Group;
use crate::sim::{ConsumerId, ConsumerSettings, OrderBreak, PartitionId, Protocol, RoutedBy, World};

worded! {
    CoordinatorState "coordinator" {
        Serving { broker: u8 },
        /// Its answers wait for a follower of the group's log that has crashed.
        Blocked { broker: u8 },
        /// Its broker has crashed, and the controller has not missed it.
        Unreachable { broker: u8 },
        Leaderless,
        Unused,
    }
}

pub fn coordinator_state(group: &Group, cluster: &Cluster) -> CoordinatorState {
    match cluster.coordinator_of(&group.name) {
        None if cluster.can_coordinate(&group.name) => CoordinatorState::Unused,
        None => CoordinatorState::Leaderless,
        Some(broker) if !cluster.brokers[broker].is_up() => CoordinatorState::Unreachable { broker: broker.0 },
        Some(broker) if cluster.can_replicate_for(&group.name) => CoordinatorState::Serving { broker: broker.0 },
        Some(broker) => CoordinatorState::Blocked { broker: broker.0 },
    }
}

choices! {
    /// How a group's members hand partitions over.
    Style { Eager, Cooperative, Mixed, Kip848 = "kip-848", Share }
}

pub fn style(group: &Group) -> Style {
    let members = || group.live_consumers().map(|(_, consumer)| consumer).filter(|c| c.is_alive() && c.wants_group());
    let cooperative = members().filter(|consumer| consumer.settings.strategies.cooperative()).count();
    match group.protocol() {
        Protocol::Classic => match (cooperative, members().count()) {
            (0, 0) if group.settings.strategies.cooperative() => Style::Cooperative,
            (0, _) => Style::Eager,
            (some, all) if some < all => Style::Mixed,
            _ => Style::Cooperative,
        },
        Protocol::Consumer => Style::Kip848,
        Protocol::Share => Style::Share,
    }
}

worded! {
    Situation "why" {
        Owner { count: usize },
        Sharer { count: usize },
        Assign,
        Unsubscribed,
        Joining,
        NoCoordinator,
        /// Its commit before a rebalance fails, and it goes on trying.
        CommitStuck,
        Evicted { ms: i64, records: i64, each: i64 },
        /// It is out of the group, though not for polling too slowly.
        Dropped,
        NoTopics,
        Idle { total: usize, rivals: usize },
        IdleRange { most: usize, rivals: usize, total: usize, other: &'static str },
        /// There would be enough, but the assignor has given them to others.
        IdleUneven { total: usize, rivals: usize },
        /// It named only partitions that do not exist.
        IdleAssign,
        IdleStale,
        /// Its KafkaJS leader subscribes to none of its topics.
        IdleUnseen { leader: String },
        Stalled,
        /// Its library sends no heartbeats meanwhile.
        StalledSilent,
        /// It is in no group, or its group has gone on without it.
        StalledAlone,
        StalledOut,
        /// It has stopped its heartbeats, but as a static member it has not left.
        StalledStatic,
        Crashed,
        CrashedSharing,
        Closed,
        /// It is still a member: a static one, or one whose goodbye reached no coordinator.
        ClosedStatic,
        ClosedUnheard,
        Failed,
    }
}

pub fn situation(group: &Group, consumer: &Consumer, world: &World) -> Situation {
    let (settings, count, shares) = (&consumer.settings, consumer.claims().len(), group.protocol() == Protocol::Share);
    let keeps_place = || group.coordinator.members().any(|member| member.caller.consumer == consumer.id);
    let can_overrun = settings.max_poll_records.saturating_mul(settings.processing_ms) >= settings.poll_limit_ms();
    match consumer.life {
        Life::Closed | Life::Removed if !keeps_place() => Situation::Closed,
        Life::Closed | Life::Removed if settings.instance().is_some() => Situation::ClosedStatic,
        Life::Closed | Life::Removed => Situation::ClosedUnheard,
        Life::Failed => Situation::Failed,
        Life::Crashed if shares => Situation::CrashedSharing,
        Life::Crashed => Situation::Crashed,
        Life::Stalled if consumer.is_expelled() && keeps_place() && settings.instance().is_some() => {
            Situation::StalledStatic
        }
        Life::Stalled if consumer.is_expelled() => Situation::StalledOut,
        Life::Stalled if group.member_of(consumer.id).is_some() && !settings.client.heartbeats_in_background() => {
            Situation::StalledSilent
        }
        Life::Stalled if group.member_of(consumer.id).is_some() => Situation::Stalled,
        Life::Stalled => Situation::StalledAlone,
        Life::Running if consumer.is_expelled() && !(can_overrun && consumer.is_overdue(world)) => Situation::Dropped,
        Life::Running if consumer.is_expelled() => Situation::Evicted {
            ms: settings.max_poll_interval_ms,
            records: settings.max_poll_records,
            each: settings.processing_ms,
        },
        Life::Running if consumer.subscription.is_none() => Situation::Unsubscribed,
        Life::Running if consumer.lacks_coordinator() => Situation::NoCoordinator,
        Life::Running if consumer.uses_assign() && count == 0 => Situation::IdleAssign,
        Life::Running if consumer.uses_assign() => Situation::Assign,
        Life::Running if consumer.retries_commit_until().is_some() => Situation::CommitStuck,
        Life::Running if count > 0 && shares => Situation::Sharer { count },
        Life::Running if count > 0 => Situation::Owner { count },
        Life::Running if group.is_idle(consumer, world) => why_idle(group, consumer, world),
        Life::Running => Situation::Joining,
    }
}

fn why_idle(group: &Group, consumer: &Consumer, world: &World) -> Situation {
    let topics = &consumer.matching;
    let partitions = || topics.iter().map(|topic| world.cluster.partitions_of(topic));
    let (total, most) = (partitions().map(<[_]>::len).sum(), partitions().map(<[_]>::len).max().unwrap_or(0));
    let rivals = group.coordinator.members().filter(|m| m.topics.iter().any(|topic| topics.contains(topic))).count();
    let unassigned = |&id: &PartitionId| !group.coordinator.members().any(|member| member.holds(id));
    let subscribers =
        |topic: &String| group.coordinator.members().filter(|member| member.topics.contains(topic)).count();
    let each_too_small =
        topics.iter().all(|topic| world.cluster.partitions_of(topic).len() < subscribers(topic).max(1));
    if let Some(leader) = topics.iter().find_map(|topic| overlooker(group, topic)).filter(|_| total > 0) {
        return Situation::IdleUnseen { leader: leader.profile.client_id.clone() };
    }
    match group.coordinator.assignor() {
        _ if total == 0 => Situation::NoTopics,
        _ if partitions().flatten().any(unassigned) => Situation::IdleStale,
        _ if total < rivals && group.protocol() != Protocol::Share => Situation::Idle { total, rivals },
        Some(Assignor::Range) if each_too_small && assigning_library(group) != ConsumerClient::KafkaGo => {
            Situation::IdleRange { most, rivals, total, other: "roundrobin" }
        }
        Some(Assignor::ServerRange) if each_too_small => Situation::IdleRange { most, rivals, total, other: "uniform" },
        _ => Situation::IdleUneven { total, rivals },
    }
}

fn leader(group: &Group) -> Option<&Member> {
    if let Roster::Classic(classic) = &group.coordinator.roster { classic.leader() } else { None }
}

/// The library whose assignor runs: the leader's, or Java for the broker.
pub fn assigning_library(group: &Group) -> ConsumerClient {
    leader(group).map_or(ConsumerClient::Java, |leader| leader.profile.library)
}

/// The KafkaJS leader that does not assign the topic, because it does not subscribe to it.
fn overlooker<'a>(group: &'a Group, topic: &String) -> Option<&'a Member> {
    leader(group).filter(|leader| leader.profile.library == ConsumerClient::Kafkajs && !leader.topics.contains(topic))
}

choices! {
    /// How a library's assignor departs from Java's of the same name.
    Departure { WholeTopics, LastTopics, ByChance, Chains, LeadersTopics, LastGetMore, PerTopic, TextOrder, NoPassing }
}

pub fn departure(group: &Group) -> Option<Departure> {
    use ConsumerClient::{FranzGo, KafkaGo, KafkaPython, Kafkajs, Librdkafka, Sarama};
    let assignor = group.coordinator.assignor()?;
    Some(
        match (
            assigning_library(group),
            if assignor == Assignor::CooperativeSticky { Assignor::Sticky } else { assignor },
        ) {
            (Librdkafka, Assignor::Sticky) => Departure::WholeTopics,
            (KafkaPython, Assignor::Sticky) => Departure::LastTopics,
            (KafkaPython, Assignor::RoundRobin) => Departure::NoPassing,
            (Sarama, Assignor::Sticky) => Departure::ByChance,
            (Sarama, Assignor::RoundRobin) => Departure::TextOrder,
            (FranzGo, Assignor::Sticky) => Departure::Chains,
            (Kafkajs, _) => Departure::LeadersTopics,
            (KafkaGo, Assignor::Range) => Departure::LastGetMore,
            (KafkaGo, _) => Departure::PerTopic,
            _ => return None,
        },
    )
}

/// How many partitions a KafkaJS leader has left without a reader, and of how many that are wanted.
pub fn stranded(group: &Group, world: &World) -> Option<(usize, usize)> {
    if assigning_library(group) != ConsumerClient::Kafkajs {
        return None;
    }
    let wanted = || world.cluster.live_partitions().filter(|&id| group.consumers_want(id, world));
    let is_stranded = |&id: &PartitionId| {
        matches!(unread(group, id, world), Some(Unread::Ignored { .. } | Unread::Overlooked { .. }))
    };
    Some((wanted().filter(is_stranded).count(), wanted().count())).filter(|&(count, _)| count > 0)
}

/// The member that is gone, and for which the coordinator still keeps the partition.
pub fn holder(group: &Group, id: PartitionId) -> Option<&Member> {
    group.coordinator.members().find(|member| member.holds(id) && !group.is_present(member))
}

/// Why the assignor gave a consumer a partition.
pub fn grant(group: &Group, consumer: ConsumerId, partition: PartitionId) -> Option<Reason> {
    let member = group.coordinator.members().filter(|member| member.caller.consumer == consumer).last()?;
    member.target.iter().find(|&&(id, _)| id == partition).map(|&(_, reason)| reason)
}

worded! {
    Unread "unread" {
        Absent { group: String, consumer: String },
        Unwanted { group: String, topic: String },
        Unnoticed { group: String },
        /// Its leader's library does not look for new partitions.
        Unwatched { group: String },
        /// A KafkaJS leader gave it to a member that does not subscribe to its topic.
        Ignored { group: String, consumer: String, topic: String },
        /// A KafkaJS leader does not subscribe to its topic.
        Overlooked { group: String, leader: String, topic: String },
        Rebalancing { group: String },
        NoCoordinator { group: String },
    }
}

/// Why no consumer of the group has the partition, if none has.
pub fn unread(group: &Group, id: PartitionId, world: &World) -> Option<Unread> {
    let (name, topic) = (group.name.clone(), &world.cluster.topic_of(id).name);
    let consumers = || group.live_consumers().map(|(_, consumer)| consumer);
    let subscribers = || consumers().filter(|consumer| consumer.is_alive() && consumer.wants_group());
    let is_meant = group.coordinator.members().any(|member| member.target.iter().any(|&(other, _)| other == id));
    let settled =
        group.state() == GroupState::Stable || !subscribers().any(|consumer| consumer.topics().contains(topic));
    let ignorer = group.coordinator.members().find(|member| member.target.contains(&(id, Reason::Ignored)));
    let never_looks =
        |leader: &Member| group.consumer_of(leader).settings.metadata_age_ms == ConsumerSettings::NEVER_MS;
    Some(match holder(group, id) {
        _ if consumers().any(|consumer| consumer.claim(id).is_some() && !consumer.is_expelled()) => return None,
        Some(member) => Unread::Absent { group: name, consumer: member.profile.client_id.clone() },
        None if !group.consumers_want(id, world) => Unread::Unwanted { group: name, topic: topic.clone() },
        None if group.coordinator.broker.is_none() => Unread::NoCoordinator { group: name },
        None => match (ignorer, overlooker(group, topic)) {
            (Some(member), _) if settled => {
                Unread::Ignored { group: name, consumer: member.profile.client_id.clone(), topic: topic.clone() }
            }
            _ if !settled || is_meant => Unread::Rebalancing { group: name },
            (_, Some(leader)) => {
                Unread::Overlooked { group: name, leader: leader.profile.client_id.clone(), topic: topic.clone() }
            }
            _ if leader(group).is_some_and(never_looks) => Unread::Unwatched { group: name },
            _ => Unread::Unnoticed { group: name },
        },
    })
}

worded! {
    Fate "fate" {
        Locked { group: String, consumer: String, deliveries: u8 },
        Released { group: String, deliveries: u8 },
        Archived { group: String, deliveries: u8 },
        Settled { group: String },
        Skipped { group: String },
        Twice { group: String },
        Read { group: String },
        Unread { group: String },
    }
}

/// What a group has done with a record, if it has to do with the partition at all.
pub fn fate(group: &Group, partition: PartitionId, offset: i64, world: &World) -> Option<Fate> {
    let (cursor, share) = (group.progress.cursor(partition)?, world.cluster.partitions[partition].share(group.id));
    let name = group.name.clone();
    Some(match share.and_then(|share| share.span(offset)) {
        Some(&Span { state: SpanState::Acquired { by, .. }, deliveries, .. }) => {
            Fate::Locked { group: name, consumer: group.consumers[by].name.clone(), deliveries }
        }
        Some(&Span { state: SpanState::Available, deliveries, .. }) => Fate::Released { group: name, deliveries },
        Some(&Span { state: SpanState::Archived, deliveries, .. }) => Fate::Archived { group: name, deliveries },
        _ if !cursor.was_processed(offset) => {
            let has_passed = share.map_or(cursor.was_skipped(offset), |share| offset < share.start);
            if has_passed { Fate::Skipped { group: name } } else { Fate::Unread { group: name } }
        }
        Some(_) => Fate::Settled { group: name },
        None if share.is_some_and(|share| offset < share.start) => Fate::Settled { group: name },
        None if cursor.was_repeated(offset) => Fate::Twice { group: name },
        None => Fate::Read { group: name },
    })
}

choices! {
    OrderCause { Split, Spread, AddedPartitions, Explicit, RouteChanged, Retried, Shared, Reread }
}

pub fn order_cause(group: &Group, &OrderBreak { early, late, .. }: &OrderBreak) -> OrderCause {
    let one_partition = early.partition == late.partition;
    match (early.route.by, late.route.by) {
        _ if one_partition && early.offset < late.offset => OrderCause::Retried,
        _ if one_partition && matches!(group.coordinator.roster, Roster::Share(_)) => OrderCause::Shared,
        _ if one_partition => OrderCause::Reread,
        (RoutedBy::Explicit, _) | (_, RoutedBy::Explicit) => OrderCause::Explicit,
        (RoutedBy::Split, RoutedBy::Split) => OrderCause::Split,
        (RoutedBy::Spread(_), _) | (_, RoutedBy::Spread(_)) => OrderCause::Spread,
        _ if early.route.partitions != late.route.partitions => OrderCause::AddedPartitions,
        _ => OrderCause::RouteChanged,
    }
}
