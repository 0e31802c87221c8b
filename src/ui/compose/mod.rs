//! The left column: the record being typed, and the producer that will send it.

mod categories;
mod traffic;

use super::dom::{El, el};
use super::lab::Lab;
use super::selection::Selection;
use super::widgets::{
    self, button, checkbox, config, fold, form, hint, input, labelled, plain, select, submit, worded,
};
use super::words::{Message, m, t, word};
use crate::kafka::partitioner::Partitioner;
use crate::kafka::{Client, Serializer};
use crate::sim::producer::{Preview, Producer};
use crate::sim::{Command, Key, ProducerId, Refusal, RoutedBy, Send, TopicId};
use std::rc::Rc;
use yew::virtual_dom::ListenerKind;

const SAMPLES: [&str; 4] = ["user-42", "alice", "bob", "牛"];

#[derive(Default)]
pub struct Draft {
    pub producer: ProducerId,
    pub topic: Option<TopicId>,
    pub key: String,
    pub no_key: bool,
    /// Whether anything has been typed or sent yet.
    pub touched: bool,
    value: String,
    partition: String,
    timestamp: String,
    /// The key source chosen in the traffic form, if not the running one.
    source: Option<String>,
    /// The category table's cells as typed, with the revision that they belong to.
    cells: Option<(usize, Vec<String>)>,
}

impl Draft {
    pub fn switch_to(&mut self, producer: ProducerId) {
        if std::mem::replace(&mut self.producer, producer) != producer {
            (self.source, self.cells) = (None, None);
        }
    }

    pub fn forget_scenario(&mut self) {
        *self = Self { key: std::mem::take(&mut self.key), value: std::mem::take(&mut self.value), ..Self::default() };
    }
}

/// Where the draft would go if it were sent now.
pub struct Destination {
    pub topic: TopicId,
    pub key: Option<Key>,
    pub preview: Preview,
}

impl Lab {
    pub fn producer(&self) -> Option<&Producer> {
        let producers = || self.sim().live_producers();
        producers().find(|producer| producer.id == self.draft.producer).or(producers().next())
    }

    /// The chosen topic, else the one that the producer's traffic goes to, else the first.
    pub fn topic(&self) -> Option<TopicId> {
        let topics = || self.sim().world.cluster.live_topics().map(|(id, _)| id);
        let flowing = self.producer().and_then(|producer| producer.steady.as_ref()).map(|flow| flow.topic);
        topics().find(|&id| Some(id) == self.draft.topic).or(flowing).or(topics().next())
    }

    pub fn drafted(&self) -> Result<Send, Message> {
        fn optional<T: std::str::FromStr>(text: &str) -> Result<Option<T>, Message> {
            let text = Some(text.trim()).filter(|text| !text.is_empty());
            text.map(|text| text.parse().map_err(|_| m!("error-number", text))).transpose()
        }
        let (producer, topic) = self.producer().zip(self.topic()).ok_or_else(|| m!("need-producer"))?;
        Ok(Send {
            producer: producer.name.clone(),
            topic: self.sim().world.cluster.topics[topic].name.clone(),
            key: (!self.draft.no_key).then(|| self.draft.key.clone()),
            value: self.draft.value.clone(),
            partition: optional(&self.draft.partition)?,
            timestamp: optional(&self.draft.timestamp)?,
        })
    }

    pub fn destination(&self) -> Result<Destination, Message> {
        let send = self.drafted()?;
        let (producer, topic) = self.producer().zip(self.topic()).ok_or_else(|| m!("need-producer"))?;
        let key =
            send.key.map(|text| Key::new(&text, producer.settings.serializer)).transpose().map_err(|e| word(&e))?;
        let bytes = key.as_ref().map(|key| &key.bytes[..]);
        let mut preview = producer.preview(topic, bytes, send.value.len() as u32, &self.sim().world);
        if let Some(partition) = send.partition {
            preview.partition = partition.try_into().map_err(|_| word(&Refusal::NegativePartition { partition }))?;
            preview.route.by = RoutedBy::Explicit;
        }
        Ok(Destination { topic, key, preview })
    }

    pub fn send(&mut self) {
        self.touch();
        match self.drafted() {
            Ok(send) => _ = self.act(Command::Send(send)),
            Err(message) => self.complain(message),
        }
    }

    fn touch(&mut self) {
        self.draft.touched = true;
        self.select(Selection::Draft);
    }
}

pub fn view(lab: &Lab) -> El {
    let column = el("section.compose").attr("aria-label", t!("compose"));
    let Some((producer, topic)) = lab.producer().zip(lab.topic()) else {
        return column.child(hint(m!("need-producer")));
    };
    let settings = el("div.stack")
        .key(lab.revision * 256 + producer.id.index())
        .child(routing(lab, producer))
        .child(traffic::view(lab, producer, topic))
        .child(advanced(lab, producer));
    column.child(record(lab, producer, topic)).child(settings)
}

fn text(current: &str, part: fn(&mut Draft) -> &mut String) -> El {
    let change = move |lab: &mut Lab, text: &str| {
        *part(&mut lab.draft) = text.into();
        lab.touch();
    };
    input("text").value(current).on_text(ListenerKind::oninput, Box::new(change))
}

fn record(lab: &Lab, producer: &Producer, topic: TopicId) -> El {
    let draft = &lab.draft;
    let key = text(&draft.key, |draft| &mut draft.key).attr("id", "key").flag("disabled", draft.no_key);
    let no_key = checkbox(m!("no-key"), draft.no_key, |lab, on| {
        lab.draft.no_key = on;
        lab.touch();
    });
    let sample = |key: &'static str| {
        button(key).class("chip").attr("title", t!("try-key")).click(move |lab| {
            (lab.draft.key, lab.draft.no_key) = (key.into(), false);
            lab.send();
        })
    };
    let outcome = match lab.destination() {
        Ok(Destination { key, preview, .. }) => {
            let known = preview.route.partitions;
            let stale = usize::from(known) < lab.sim().world.cluster.topics[topic].partitions.len();
            let empty = key.filter(|key| key.text.is_empty()).map(|_| el("small").child(m!("empty-key")));
            let remark = stale.then(|| el("small.warn").child(m!("preview-stale", known))).or(empty);
            el("output").child(m!("preview", partition = preview.partition)).maybe(remark)
        }
        Err(message) => el("output.invalid").child(message),
    };
    let more = fold(lab, "more", m!("more-fields"))
        .child(labelled(m!("explicit-partition"), text(&draft.partition, |draft| &mut draft.partition)))
        .child(labelled(
            m!("timestamp"),
            text(&draft.timestamp, |draft| &mut draft.timestamp)
                .attr("placeholder", lab.sim().now().timestamp().to_string()),
        ))
        .child(setting(producer, "serializer", m!("serializer"), plain(Serializer::NAMES)));
    form(|lab, _| lab.send())
        .class("stack")
        .maybe(targets(lab, producer, topic))
        .child(
            lab.spot(
                "key",
                el("div.key-field")
                    .child(labelled(m!("key"), key.attr("placeholder", t!("key-placeholder"))))
                    .child(no_key),
            ),
        )
        .child(el("div.row.samples").children(SAMPLES.into_iter().map(sample)))
        .child(labelled(m!("value"), text(&draft.value, |draft| &mut draft.value)))
        .child(el("div.send").child(outcome).child(submit(m!("send"))))
        .maybe((!lab.playing && draft.touched).then(|| hint(m!("send-paused"))))
        .child(more)
}

/// Which producer and topic, once there is a choice.
fn targets(lab: &Lab, producer: &Producer, topic: TopicId) -> Option<El> {
    let producers: Vec<_> = lab.sim().live_producers().map(|p| (p.id.0.to_string(), p.name.clone())).collect();
    let topics: Vec<_> =
        lab.sim().world.cluster.live_topics().map(|(id, t)| (id.0.to_string(), t.name.clone())).collect();
    let choose_producer = |lab: &mut Lab, id: &str| lab.draft.switch_to(ProducerId(id.parse().unwrap_or(0)));
    let producers =
        (producers.len() > 1).then(|| select(m!("producer"), producers, &producer.id.0.to_string(), choose_producer));
    let choose_topic = |lab: &mut Lab, id: &str| lab.draft.topic = id.parse().ok().map(TopicId);
    let topics = (topics.len() > 1).then(|| select(m!("topic"), topics, &topic.0.to_string(), choose_topic));
    (producers.is_some() || topics.is_some()).then(|| el("div.pair").maybe(producers).maybe(topics))
}

fn setting(producer: &Producer, name: &'static str, label: Message, options: Vec<(String, String)>) -> El {
    let producer_name = producer.name.clone();
    select(label, options, &crate::sim::Settings::get(&producer.settings, name), move |lab, value| {
        lab.act(Command::SetProducer { producer: producer_name.clone(), config: config(name, value) });
    })
}

fn controls(producer: &Producer, wanted: &dyn Fn(&str) -> bool) -> El {
    let name = producer.name.clone();
    let to_command = move |config| Command::SetProducer { producer: name.clone(), config };
    widgets::settings(widgets::rows_of(&producer.settings, wanted), Rc::new(to_command))
}

fn routing(lab: &Lab, producer: &Producer) -> El {
    let java = producer.settings.client == Client::Java;
    let client = setting(producer, "client", m!("client"), worded("client", Client::NAMES));
    let partitioner = setting(producer, "partitioner", m!("partitioner"), worded("partitioner", Partitioner::NAMES));
    let uses = |partitioner| java && producer.settings.partitioner == partitioner;
    el("div.stack")
        .child(lab.spot("client", client))
        .child(if java { lab.spot("partitioner", partitioner) } else { hint(m!("java-model")) })
        .maybe(uses(Partitioner::Default).then(|| controls(producer, &|name| name == "partitioner.ignore.keys")))
        .maybe(uses(Partitioner::Category).then(|| categories::view(lab, producer)))
}

fn advanced(lab: &Lab, producer: &Producer) -> El {
    let elsewhere = ["client", "serializer", "partitioner", "partitioner.ignore.keys"];
    let by_time = producer.settings.client.keyless() == crate::kafka::partitioner::Spread::StickyTime;
    let wanted = |name: &str| !elsewhere.contains(&name) && (by_time || !name.starts_with("sticky."));
    let switched_off = producer.settings.idempotence && !producer.settings.idempotent();
    fold(lab, "settings", m!("producer-settings"))
        .maybe(switched_off.then(|| hint(m!("idempotence-off"))))
        .child(controls(producer, &wanted))
}
