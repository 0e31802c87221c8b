//! One group under every assignor and every protocol. Each column comes with the scenario that shows it running.

use crate::kafka::assignor::{AssignError, Assignor, Member, Partitions, Reason, Request, assign};
use crate::kafka::choices;
use crate::scenario::{Scenario, Timed};
use crate::sim::group::Group;
use crate::sim::protocol::MemberId;
use crate::sim::{
    Action, Command, Config, ConsumerId, ConsumerSpec, GroupId, GroupSpec, GroupType, KeySource, ProducerSpec, Sim,
    Subscription, Time, TopicSpec, Traffic, config,
};
use std::collections::BTreeMap;
use std::rc::Rc;

const GROUP: &str = "group";
/// When a comparison's change happens, and how long is left for each change to settle.
pub const CHANGE_AT: Time = Time::seconds(5);
const SETTLE: Time = Time::seconds(25);
/// A busy member takes three polls for each of two cooperative rounds, and may have just begun one.
const POLLS_TO_SETTLE: i64 = 7;
/// A rolling restart stops after this many members.
pub const MOST_RESTARTS: usize = 6;

pub type Shares = BTreeMap<String, Partitions>;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Change {
    #[default]
    None,
    /// A new member, subscribed to every topic.
    Join,
    Leave(usize),
    RollingRestart,
}

choices! {
    Rebalancing { Eager, Cooperative, Kip848 = "kip-848" }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub before: Shares,
    pub after: Shares,
    pub least: usize,
    pub most: usize,
    pub idle: usize,
    /// Partitions that a member gained, and how many of those were taken from a member that is still there.
    pub moved: usize,
    pub taken: usize,
    pub rounds: usize,
}

pub fn request_of(sim: &Sim, group: &Group) -> Request {
    let mut request = Request::default();
    request.topics.extend(sim.world.cluster.live_topics().map(|(_, t)| (t.name.clone(), t.partitions.len() as u32)));
    request.members.extend(group.live_consumers().filter(|(_, c)| !c.uses_assign()).map(|(_, consumer)| Member {
        id: consumer.name.clone(),
        instance_id: consumer.settings.instance().map(str::to_owned),
        topics: consumer.matching.to_vec(),
        owned: Partitions::new(),
    }));
    request
}

pub fn newcomer(request: &Request) -> Member {
    let names = (request.members.len() + 1..).map(|number| format!("consumer-{number}"));
    let id = names.into_iter().find(|name| request.members.iter().all(|member| member.id != *name)).unwrap_or_default();
    Member { id, topics: request.topics.keys().cloned().collect(), ..Member::default() }
}

pub fn holds(shares: &Shares, member: &str, topic: &str, partition: u32) -> bool {
    shares.get(member).and_then(|share| share.get(topic)).is_some_and(|numbers| numbers.contains(&partition))
}

/// Assigns again until nothing is withheld, and counts the rounds.
fn settle(assignor: Assignor, request: &mut Request) -> Result<(Shares, usize), AssignError> {
    let mut rounds = 0;
    loop {
        let assignment = assign(assignor, request)?;
        let (shares, withheld) = (assignment.by_member(), assignment.grants().any(|g| g.reason == Reason::Withheld));
        request.members.iter_mut().for_each(|member| member.owned = shares[&member.id].clone());
        rounds += 1;
        if !withheld || rounds == 10 {
            return Ok((shares, rounds));
        }
    }
}

/// The broker's range goes by member id, which is chance. This gives a member the place that the scenario's run will.
fn seat_as_in_the_run(member: &mut Member, index: usize) {
    let id = MemberId::chosen(Scenario::default().seed, GroupId(0), ConsumerId::new(index), 1);
    // Static members sit first, and no instance id has a `~`.
    member.instance_id.get_or_insert_with(|| format!("~{}", id.base64()));
}

pub fn outcome(assignor: Assignor, request: &Request, change: &Change) -> Result<Outcome, AssignError> {
    let mut request = request.clone();
    request.members.push(newcomer(&request));
    if assignor == Assignor::ServerRange {
        request.members.iter_mut().enumerate().for_each(|(index, member)| seat_as_in_the_run(member, index));
    }
    let newcomer = request.members.pop();
    let (before, _) = settle(assignor, &mut request)?;
    match *change {
        Change::Join => request.members.extend(newcomer),
        Change::Leave(index) if index < request.members.len() => drop(request.members.remove(index)),
        _ => {}
    }
    let (after, rounds) = if *change == Change::None { (before.clone(), 1) } else { settle(assignor, &mut request)? };
    let missing_from = |shares: &Shares, others: &Shares| {
        let present = shares.iter().filter(|(member, _)| after.contains_key(*member));
        let held =
            present.flat_map(|(member, share)| share.iter().map(move |(topic, numbers)| (member, topic, numbers)));
        held.map(|(member, topic, numbers)| numbers.iter().filter(|&&p| !holds(others, member, topic, p)).count()).sum()
    };
    let loads = || after.values().map(|share| share.values().map(Vec::len).sum::<usize>());
    Ok(Outcome {
        least: loads().min().unwrap_or(0),
        most: loads().max().unwrap_or(0),
        idle: loads().filter(|&load| load == 0).count(),
        moved: missing_from(&after, &before),
        taken: missing_from(&before, &after),
        rounds,
        before,
        after,
    })
}

impl Rebalancing {
    /// Each protocol with its sticky assignor, so that only the protocol differs.
    pub fn assignor(self) -> Assignor {
        match self {
            Self::Eager => Assignor::Sticky,
            Self::Cooperative => Assignor::CooperativeSticky,
            Self::Kip848 => Assignor::Uniform,
        }
    }
}

/// The group running under an assignor, with the change after five seconds. With `busy_ms`, the first member needs
/// that long between two polls.
pub fn scenario(assignor: Assignor, request: &Request, change: &Change, busy_ms: u32) -> Scenario {
    let settings = match assignor {
        Assignor::Uniform => config(&[("group.protocol", "consumer")]),
        Assignor::ServerRange => config(&[("group.protocol", "consumer"), ("group.remote.assignor", "range")]),
        Assignor::Share => Config::new(),
        _ => config(&[("partition.assignment.strategy", assignor.name())]),
    };
    let kind = if assignor == Assignor::Share { GroupType::Share } else { GroupType::Consumer };
    let consumer = |member: &Member| ConsumerSpec {
        name: member.id.clone(),
        subscription: Some(Subscription::Topics(member.topics.clone())),
        owned: Partitions::new(),
        config: member
            .instance_id
            .as_ref()
            .filter(|_| assignor != Assignor::Share)
            .map_or_else(Config::new, |id| config(&[("group.instance.id", id)])),
    };
    let mut consumers: Vec<ConsumerSpec> = request.members.iter().map(consumer).collect();
    let mut producer = ProducerSpec { name: "producer-1".into(), ..ProducerSpec::default() };
    let busy_topic =
        request.members.first().and_then(|m| m.topics.iter().find(|topic| request.topics.contains_key(*topic)));
    if let Some(topic) = busy_topic.filter(|_| busy_ms > 0) {
        consumers[0].config.extend(config(&[("app.processing.ms", &busy_ms.to_string()), ("max.poll.records", "1")]));
        let rate = (2 * request.topics[topic]).min(200);
        producer.traffic = vec![Traffic { topic: topic.clone(), rate, value_bytes: 100, keys: KeySource::Users(1000) }];
    }
    let act = |member: &Member, action| Command::Consumer { consumer: member.id.clone(), action };
    let commands: Vec<Command> = match *change {
        Change::None => Vec::new(),
        Change::Join => vec![Command::AddConsumer { group: GROUP.into(), consumer: consumer(&newcomer(request)) }],
        Change::Leave(index) => {
            request.members.get(index).map(|member| act(member, Action::Close)).into_iter().collect()
        }
        Change::RollingRestart => request.members.iter().take(MOST_RESTARTS).map(|m| act(m, Action::Restart)).collect(),
    };
    let topic = |(name, &partitions): (&String, &u32)| TopicSpec::new(name, partitions);
    let subscription = Some(Subscription::Topics(request.topics.keys().cloned().collect()));
    Scenario {
        topics: request.topics.iter().map(topic).collect(),
        producers: vec![producer],
        groups: vec![GroupSpec { name: GROUP.into(), kind, config: settings, subscription, consumers }],
        commands: (0..)
            .zip(commands)
            .map(|(index, c)| Timed(CHANGE_AT + Time(time_to_settle(busy_ms).0 * index), Rc::new(c)))
            .collect(),
        ..Scenario::default()
    }
}

fn time_to_settle(busy_ms: u32) -> Time {
    SETTLE + Time::ms(POLLS_TO_SETTLE * i64::from(busy_ms))
}

/// When a comparison's scenario has settled.
pub fn end_of(scenario: &Scenario, busy_ms: u32) -> Time {
    scenario.commands.last().map_or(CHANGE_AT, |timed| timed.0) + time_to_settle(busy_ms)
}
