//! The parts that every column's scenario is made of.

use super::group::{Change, Group, Member, Topic};
use crate::analysis::stand_ins::key_per_partition;
use crate::kafka::ConsumerClient;
use crate::kafka::assignor::Assignor;
use crate::scenario::{Scenario, Timed};
use crate::sim::{
    Action, Command, Config, ConsumerSettings, ConsumerSpec, GroupSpec, GroupType, KeySource, ProducerSpec,
    Subscription, Time, TopicSpec, Traffic, config,
};

const GROUP: &str = "group";
pub const CHANGE_AT: Time = Time::seconds(5);
/// Four heartbeats of the slowest protocol, which hands a partition over in two.
pub const SETTLE: Time = Time::seconds(20);

/// How long the coordinator waits for a member that has not said goodbye. No library or protocol waits longer.
pub fn session_timeout() -> Time {
    Time::ms(ConsumerSettings::default().session_ms)
}

/// The group at work under an assignor, with nothing happening to it.
pub fn steady(group: &Group, assignor: Assignor) -> Scenario {
    let mut settings = match assignor {
        Assignor::Uniform => config(&[("group.protocol", "consumer")]),
        Assignor::ServerRange => config(&[("group.protocol", "consumer"), ("group.remote.assignor", "range")]),
        Assignor::Share => Config::new(),
        _ => config(&[("partition.assignment.strategy", assignor.name())]),
    };
    if group.client != ConsumerClient::Java {
        settings.extend(config(&[("client", group.client.name())]));
    }
    let kind = if assignor == Assignor::Share { GroupType::Share } else { GroupType::Consumer };
    let subscription = Some(Subscription::Topics(group.topics.iter().map(|topic| topic.name.clone()).collect()));
    let consumers = group.members.iter().map(|member| consumer(member, kind)).collect();
    let traffic = (0..group.topics.len()).filter_map(|place| traffic(&group.topics, place)).collect();
    Scenario {
        topics: group.topics.iter().map(|topic| TopicSpec::new(&topic.name, topic.partitions)).collect(),
        producers: vec![ProducerSpec { name: "producer-1".into(), traffic, ..ProducerSpec::default() }],
        groups: vec![GroupSpec { name: GROUP.into(), kind, config: settings, subscription, consumers }],
        ..Scenario::default()
    }
}

pub fn change(group: &Group, change: &Change) -> Timed {
    match change {
        Change::Join => {
            let consumer = ConsumerSpec { name: group.newcomer().name, ..ConsumerSpec::default() };
            Timed(CHANGE_AT, Command::AddConsumer { group: GROUP.into(), consumer }.into())
        }
        Change::Leave(name) => act(CHANGE_AT, name, Action::Close),
    }
}

pub fn act(at: Time, member: &str, action: Action) -> Timed {
    Timed(at, Command::Consumer { consumer: member.into(), action }.into())
}

fn consumer(member: &Member, kind: GroupType) -> ConsumerSpec {
    let instance = member.instance.as_ref().filter(|_| kind == GroupType::Consumer);
    ConsumerSpec {
        name: member.name.clone(),
        subscription: (!member.topics.is_empty()).then(|| Subscription::Topics(member.topics.clone())),
        config: instance.map_or_else(Config::new, |id| config(&[("group.instance.id", id)])),
        ..ConsumerSpec::default()
    }
}

/// One key for each partition, so that each gets the rate that was asked for.
fn traffic(topics: &[Topic], place: usize) -> Option<Traffic> {
    let topic = topics.get(place).filter(|topic| topic.rate() > 0)?;
    let mut keys = key_per_partition("key", topic.partitions as usize);
    let weight = |rate: &f64| (rate * 1e6).round() as u64;
    let keys = match &topic.rates[..] {
        [_] => {
            // In step, the topics would all reach one member at the same moment.
            keys.rotate_left(topic.partitions as usize * place / topics.len());
            KeySource::List(keys)
        }
        rates => KeySource::Weighted(keys.into_iter().map(Some).zip(rates.iter().map(weight)).collect()),
    };
    Some(Traffic { topic: topic.name.clone(), rate: topic.rate(), value_bytes: 100, keys })
}
