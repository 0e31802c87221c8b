//! A consumer on the stage, as a `KafkaConsumer` or a `KafkaShareConsumer`.

use super::template::fill;
use super::{Properties, java_properties, overrides};
use crate::analysis::export::java_string;
use crate::kafka::ConsumerClient;
use crate::sim::{Acknowledge, ConsumerSettings, ManualCommit, Protocol, Subscription};

/// A setting of the group, kept on the broker. A client that is given it ignores it.
const SHARE_RESET: &str = "share.auto.offset.reset";

pub fn java_consumer(
    group_id: &str,
    client_id: &str,
    settings: &ConsumerSettings,
    subscription: Option<&Subscription>,
) -> String {
    let shared = settings.protocol == Protocol::Share;
    let body = match subscription.and_then(subscribing_call) {
        None => include_str!("../templates/unsubscribed.java.in").into(),
        Some(call) if shared => format!("consumer.{call};\n{}", share_loop(settings)),
        Some(call) => format!("consumer.{call};\n{}", group_loop(settings)),
    };
    let sleep = match settings.processing_ms {
        0 => String::new(),
        ms => format!("Thread.sleep({ms});"),
    };
    let commits = !settings.auto_commit && settings.manual_commit != ManualCommit::Never;
    let template = if shared {
        include_str!("../templates/ShareConsume.java.in")
    } else {
        include_str!("../templates/Consume.java.in")
    };
    let program = fill(
        template,
        &[
            ("properties", &java_properties(&properties(group_id, client_id, settings))),
            ("reset", &java_string(&settings.share_reset.to_string())),
            ("body", &body),
            ("sleep", &sleep),
            ("commit", if commits { include_str!("../templates/commit.java.in") } else { "" }),
        ],
    );
    match settings.client {
        ConsumerClient::Java => program,
        other => format!(
            "// The Java client with the settings of {0}. It assigns as Java does, not as {0}.\n{program}",
            other.title()
        ),
    }
}

fn properties(group_id: &str, client_id: &str, settings: &ConsumerSettings) -> Properties {
    let shared = settings.protocol == Protocol::Share;
    let mut properties = vec![
        ("group.id".into(), group_id.into()),
        ("client.id".into(), client_id.into()),
        ("key.deserializer".into(), "org.apache.kafka.common.serialization.ByteArrayDeserializer".into()),
        ("value.deserializer".into(), "org.apache.kafka.common.serialization.StringDeserializer".into()),
    ];
    let on_client = |name: &str| match name {
        SHARE_RESET => false,
        // A share consumer is a class of its own, which refuses this setting.
        "group.protocol" => !shared,
        _ => settings.protocol.takes(name),
    };
    properties.extend(overrides(settings, on_client));
    if let Some((_, value)) = properties.iter_mut().find(|(name, _)| name == "partition.assignment.strategy") {
        let classes = settings.strategies.0.iter();
        let classes = classes.map(|assignor| format!("org.apache.kafka.clients.consumer.{assignor:?}Assignor"));
        *value = classes.collect::<Vec<_>>().join(",");
    }
    if shared && settings.acknowledge != Acknowledge::Accept {
        properties.push(("share.acknowledgement.mode".into(), "explicit".into()));
    }
    properties
}

/// `None` for an empty list, which Kafka takes as `unsubscribe()`.
fn subscribing_call(subscription: &Subscription) -> Option<String> {
    match subscription {
        Subscription::Topics(topics) => call_with_list("subscribe", topics.iter().map(|t| java_string(t)).collect()),
        Subscription::Pattern(pattern) => {
            Some(format!("subscribe(java.util.regex.Pattern.compile({}))", java_string(pattern)))
        }
        Subscription::Re2j(pattern) => Some(format!("subscribe(new SubscriptionPattern({}))", java_string(pattern))),
        Subscription::Assign(topics) => {
            let mut partitions = Vec::new();
            for (topic, numbers) in topics {
                let topic = java_string(topic);
                partitions.extend(numbers.iter().map(|number| format!("new TopicPartition({topic}, {number})")));
            }
            call_with_list("assign", partitions)
        }
    }
}

fn call_with_list(method: &str, items: Vec<String>) -> Option<String> {
    (!items.is_empty()).then(|| format!("{method}(List.of({}))", items.join(", ")))
}

fn group_loop(settings: &ConsumerSettings) -> String {
    let commit_if = |moment| if settings.commits(moment) { "commit(consumer);" } else { "" };
    poll_loop(commit_if(ManualCommit::BeforeProcessing), "", commit_if(ManualCommit::AfterProcessing))
}

fn share_loop(settings: &ConsumerSettings) -> String {
    match settings.acknowledge {
        Acknowledge::Accept => poll_loop("", "", "// The next poll() accepts these records."),
        Acknowledge::Release => poll_loop("", "consumer.acknowledge(record, AcknowledgeType.RELEASE);", ""),
        Acknowledge::Reject => poll_loop("", "consumer.acknowledge(record, AcknowledgeType.REJECT);", ""),
        Acknowledge::Renew => include_str!("../templates/renew-loop.java.in").into(),
    }
}

fn poll_loop(before_all: &str, after_each: &str, after_all: &str) -> String {
    let values = [("before_all", before_all), ("after_each", after_each), ("after_all", after_all)];
    fill(include_str!("../templates/poll-loop.java.in"), &values)
}
