//! The record that is being typed.

use crate::scenario::Session;
use crate::sim::producer::Producer;
use crate::sim::{Command, KeySource, Send, Sim, TopicId};
use crate::words::{Text, tr};
use serde::{Deserialize, Serialize};

/// How far back the script is searched for a producer's last record.
const COMMANDS_SEARCHED: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    /// A name that no topic has means the first topic.
    pub topic: String,
    pub key: String,
    pub no_key: bool,
    pub value: String,
    pub partition: String,
    pub timestamp: String,
}

impl Draft {
    /// Until somebody types, the fields show what the producer itself has been sending.
    pub fn suggested(session: &Session, producer: &Producer) -> Self {
        let serializer = producer.settings.serializer;
        let from_command = |command: &Command| match command {
            Command::Send(send) if send.producer == producer.name => Some(Self::repeating(send)),
            Command::Burst { producer: name, topic, keys, .. } if *name == producer.name => {
                Some(Self::keyed(topic, keys.example(serializer)))
            }
            _ => None,
        };
        let from_traffic = producer.steady.first().map(|flow| {
            Self::keyed(
                &flow.traffic.topic,
                flow.keys.first().and_then(|&(key, _)| session.sim().world.texts.text(key)),
            )
        });
        let applied = session.commands()[..session.applied()].iter().rev().take(COMMANDS_SEARCHED);
        from_traffic.or_else(|| applied.into_iter().find_map(|timed| from_command(&timed.1))).unwrap_or_else(|| {
            let key =
                if serializer.takes_text() { Some("alice".into()) } else { KeySource::Users(1).example(serializer) };
            Self::keyed("", key)
        })
    }

    pub fn keyed(topic: &str, key: Option<String>) -> Self {
        Self { topic: topic.into(), no_key: key.is_none(), key: key.unwrap_or_default(), ..Self::default() }
    }

    fn repeating(send: &Send) -> Self {
        Self {
            value: send.value.clone(),
            partition: send.partition.map(|partition| partition.to_string()).unwrap_or_default(),
            timestamp: send.timestamp.map(|timestamp| timestamp.to_string()).unwrap_or_default(),
            ..Self::keyed(&send.topic, send.key.clone())
        }
    }

    pub fn topic_in(&self, sim: &Sim) -> Option<TopicId> {
        let cluster = &sim.world.cluster;
        cluster.topic_named(&self.topic).ok().or(cluster.live_topics().next().map(|(id, _)| id))
    }

    pub fn to_send(&self, producer: &Producer, sim: &Sim) -> Result<Send, Text> {
        let topic = self.topic_in(sim).ok_or_else(|| tr!("need-topic"))?;
        Ok(Send {
            producer: producer.name.clone(),
            topic: sim.world.cluster.topics[topic].name.clone(),
            key: (!self.no_key).then(|| self.key.clone()),
            value: self.value.clone(),
            partition: optional(&self.partition)?,
            timestamp: optional(&self.timestamp)?,
        })
    }
}

fn optional<T: std::str::FromStr>(text: &str) -> Result<Option<T>, Text> {
    let text = Some(text.trim()).filter(|text| !text.is_empty());
    text.map(|text| text.parse().map_err(|_| tr!("error-number", text))).transpose()
}
