//! Steady traffic and bursts, to one topic or several.

use super::lists::{parse_list, parse_weights, show_list, show_weights};
use super::{command_button, submit_button};
use crate::sim::producer::Producer;
use crate::sim::{Command, KeySource, Population, Traffic};
use crate::ui::components::{Form, Options, Select, TextField, Unapplied, hint, use_edit, whole_number};
use crate::ui::state::{Action, State, use_dispatch};
use crate::words::{Text, tr};
use std::rc::Rc;
use yew::prelude::*;

const SOURCES: &[&str] =
    &["users", "zipf", "list", "cycle", "none", "zodiac", "initials", "surnames", "song", "weighted"];

#[derive(Clone, Properties, PartialEq)]
pub struct TrafficFormProps {
    pub producer: String,
    /// What is running or, once that has stopped, what was.
    pub traffic: Vec<Rc<Traffic>>,
    pub is_running: bool,
    pub topics: Vec<String>,
    /// For a producer that has had no traffic yet.
    pub first_topic: String,
}

impl TrafficFormProps {
    pub fn of(state: &State, producer: &Producer) -> Self {
        let (cluster, is_running) = (&state.sim().world.cluster, !producer.steady.is_empty());
        let traffic = producer.last_traffic.iter().filter(|traffic| cluster.topic_named(&traffic.topic).is_ok());
        Self {
            producer: producer.name.clone(),
            traffic: if is_running {
                producer.steady.iter().map(|flow| flow.traffic.clone()).collect()
            } else {
                traffic.cloned().collect()
            },
            is_running,
            topics: cluster.live_topics().map(|(_, topic)| topic.name.clone()).collect(),
            first_topic: state.topic().map(|id| cluster.topics[id].name.clone()).unwrap_or_default(),
        }
    }
}

/// One topic's traffic, as it is typed. `keys` is a count, a list or weights, by the source.
#[derive(Clone, PartialEq)]
struct Stream {
    topic: String,
    source: String,
    keys: String,
    bytes: String,
    rate: String,
}

impl Stream {
    fn to(topic: &str) -> Self {
        Self::of(&Traffic { topic: topic.into(), rate: 5, value_bytes: 100, keys: KeySource::Users(20) })
    }

    fn of(traffic: &Traffic) -> Self {
        let (source, keys) = match &traffic.keys {
            KeySource::None => ("none", String::new()),
            KeySource::List(keys) => ("list", show_list(keys)),
            KeySource::Cycle(count) => ("cycle", count.to_string()),
            KeySource::Users(count) => ("users", count.to_string()),
            KeySource::Zipf(count) => ("zipf", count.to_string()),
            KeySource::Population(population) => (population.name(), show_weights(&population.weights())),
            KeySource::Weighted(weights) => ("weighted", show_weights(weights)),
        };
        let (bytes, rate) = (traffic.value_bytes.to_string(), traffic.rate.to_string());
        Self { topic: traffic.topic.clone(), source: source.into(), keys, bytes, rate }
    }

    fn is_counted(&self) -> bool {
        matches!(self.source.as_str(), "cycle" | "users" | "zipf")
    }

    /// What has been typed stays, if it still means something.
    fn choose(&mut self, source: String) {
        let (was_counted, had_weights) = (self.is_counted(), self.source.parse::<Population>().is_ok());
        self.source = source;
        self.keys = match (self.source.as_str(), self.source.parse::<Population>()) {
            (_, Ok(population)) => show_weights(&population.weights()),
            ("weighted", _) if had_weights => return,
            ("weighted", _) => "A 5\nB 1\n".into(),
            ("list", _) => "A, B, C".into(),
            _ if was_counted && self.is_counted() => return,
            _ => "20".into(),
        };
    }

    fn key_source(&self) -> Result<KeySource, Text> {
        let count = || whole_number(tr!("key-count"), &self.keys);
        Ok(match self.source.as_str() {
            "none" => KeySource::None,
            "list" => KeySource::List(parse_list(&self.keys)),
            "cycle" => KeySource::Cycle(count()?),
            "users" => KeySource::Users(count()?),
            "zipf" => KeySource::Zipf(count()?),
            source => {
                let weights = parse_weights(&self.keys)?;
                let unedited = source.parse().ok().filter(|population: &Population| population.weights() == weights);
                unedited.map_or(KeySource::Weighted(weights), KeySource::Population)
            }
        })
    }

    fn steady(&self) -> Result<Traffic, Text> {
        let (rate, value_bytes) =
            (whole_number(tr!("rate"), &self.rate)?, whole_number(tr!("value-bytes"), &self.bytes)?);
        Ok(Traffic { topic: self.topic.clone(), rate, value_bytes, keys: self.key_source()? })
    }

    fn burst(&self, producer: &str, count: u32) -> Result<Command, Text> {
        let value_bytes = whole_number(tr!("value-bytes"), &self.bytes)?;
        Ok(Command::Burst {
            producer: producer.into(),
            topic: self.topic.clone(),
            count,
            value_bytes,
            keys: self.key_source()?,
        })
    }
}

#[component]
pub fn TrafficForm(TrafficFormProps { producer, traffic, is_running, topics, first_topic }: &TrafficFormProps) -> Html {
    let dispatch = use_dispatch();
    let in_force =
        use_memo(traffic.clone(), |traffic| traffic.iter().map(|traffic| Stream::of(traffic)).collect::<Vec<_>>());
    let form = use_edit(format!("traffic {producer}"), in_force);
    let count = use_edit(format!("burst {producer}"), Rc::new("12".to_owned()));
    let mut streams: Vec<Stream> = form.iter().filter(|stream| topics.contains(&stream.topic)).cloned().collect();
    streams.extend(streams.is_empty().then(|| Stream::to(first_topic)));
    let is_applied =
        streams.iter().map(|stream| stream.steady().ok()).eq(traffic.iter().map(|own| Some((**own).clone())));
    let streams = Rc::new(streams);

    let shown = streams.clone();
    let edit = form.change(move |streams, (index, stream): (usize, Option<Stream>)| {
        streams.clone_from(&shown);
        streams.splice(index..streams.len().min(index + 1), stream);
    });
    let (name, shown) = (producer.clone(), streams.clone());
    let start = dispatch.checked(move |()| {
        let traffic = shown.iter().map(Stream::steady).collect::<Result<_, _>>()?;
        Ok(Command::SetTraffic { producer: name.clone(), traffic }.into())
    });
    let (name, shown, typed) = (producer.clone(), streams.clone(), count.shown());
    let burst = dispatch.checked(move |()| {
        let count = whole_number(tr!("burst-count"), &typed)?;
        shown.iter().map(|stream| stream.burst(&name, count)).collect::<Result<_, _>>().map(Action::Run)
    });
    let fields = |(index, stream): (usize, &Stream)| {
        let onchange = edit.reform(move |stream| (index, stream));
        html! {
            <StreamFields
                stream={stream.clone()}
                topics={topics.clone()}
                is_one_of_several={streams.len() > 1}
                {onchange}
            />
        }
    };
    let stop = Command::SetTraffic { producer: producer.clone(), traffic: Vec::new() };
    let unused = topics.iter().find(|&topic| streams.iter().all(|stream| stream.topic != *topic));
    let another =
        unused.map(|topic| (streams.len(), Some(Stream::to(topic)))).map(|added| edit.reform(move |_| added.clone()));
    html! {
        <>
            <Form onsubmit={start}>
                { for streams.iter().enumerate().map(fields) }
                <div class="row">
                    { submit_button("primary", if *is_running { tr!("apply") } else { tr!("start-traffic") }) }
                    if *is_running { { command_button(tr!("stop-traffic"), stop) } }
                    if another.is_some() {
                        <button type="button" class="add" onclick={another}>{ tr!("another-topic") }</button>
                    }
                </div>
                <Unapplied discard={form.discard().filter(|_| *is_running && !is_applied)} />
            </Form>
            <Form class="inline" onsubmit={burst}>
                <TextField
                    label={tr!("burst-count")}
                    numeric=true
                    value={(*count).clone()}
                    oninput={count.text(|count| count)}
                />
                { submit_button("", tr!("burst")) }
            </Form>
        </>
    }
}

#[derive(Properties, PartialEq)]
struct StreamFieldsProps {
    stream: Stream,
    topics: Vec<String>,
    is_one_of_several: bool,
    /// `None` removes it.
    onchange: Callback<Option<Stream>>,
}

#[component]
fn StreamFields(StreamFieldsProps { stream, topics, is_one_of_several, onchange }: &StreamFieldsProps) -> Html {
    let edit = |change: fn(&mut Stream, String)| {
        let stream = stream.clone();
        onchange.reform(move |text| {
            let mut stream = stream.clone();
            change(&mut stream, text);
            Some(stream)
        })
    };
    let (label, multiline) = match stream.source.as_str() {
        "list" => (tr!("key-list"), false),
        _ if stream.is_counted() => (tr!("key-count"), false),
        _ => (tr!("weights"), true),
    };
    html! {
        <div class={classes!("stack", is_one_of_several.then_some("panel"))}>
            if topics.len() > 1 {
                <div class="inline">
                    <Select
                        label={tr!("to-topic")}
                        options={Options::plain(topics)}
                        value={stream.topic.clone()}
                        onchange={edit(|s, topic| s.topic = topic)}
                    />
                    if *is_one_of_several {
                        <button type="button" onclick={onchange.reform(|_| None)}>{ tr!("action-remove") }</button>
                    }
                </div>
            }
            <Select
                label={tr!("key-source")}
                options={Options::named("source", SOURCES)}
                value={stream.source.clone()}
                onchange={edit(Stream::choose)}
            />
            if stream.source != "none" {
                <TextField
                    {label}
                    rows={if multiline { 5 } else { 1 }}
                    value={stream.keys.clone()}
                    oninput={edit(|s, keys| s.keys = keys)}
                />
            }
            if matches!(stream.source.as_str(), "initials" | "surnames" | "song") {
                { hint(tr!("surnames-approximate")) }
            }
            <div class="pair">
                <TextField
                    label={tr!("rate")}
                    numeric=true
                    value={stream.rate.clone()}
                    oninput={edit(|s, rate| s.rate = rate)}
                />
                <TextField
                    label={tr!("value-bytes")}
                    numeric=true
                    value={stream.bytes.clone()}
                    oninput={edit(|s, bytes| s.bytes = bytes)}
                />
            </div>
        </div>
    }
}
