//! The script API, `window.partitionLab`: JSON in, JSON out, over the code that the page itself uses.

use super::browser::{host, worker};
use super::state::{Arrival, State, Store, clock, opening};
use crate::analysis::key_file::Answers;
use crate::analysis::origin::{self, Sighting};
use crate::analysis::{Question, describe};
use crate::explain::picture;
use crate::kafka::Worded;
use crate::kafka::assignor::{self, Assignor, Request};
use crate::kafka::json;
use crate::kafka::{Client, ConsumerClient, MAX_PARTITIONS, Serializer};
use crate::scenario::Scenario;
use crate::sim::{Key, Time};
use crate::words::{Text, tr};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wasm_bindgen::prelude::*;
use web_sys::Blob;

/// The meter remembers ten minutes, so a long run is collected in parts.
const SECONDS_PER_PART: i64 = 300;

pub fn expose(store: Store) {
    type Call = dyn Fn(String, String, Option<Blob>) -> Result<JsValue, JsValue>;
    host::expose(
        &Closure::<Call>::new(move |name: String, json, file| call(store.clone(), &name, json, file)).into_js_value(),
    );
}

fn error(message: Text) -> JsValue {
    js_sys::Error::new(&message.plain()).into()
}

fn later(task: impl Future<Output = Result<String, JsValue>> + 'static) -> Result<JsValue, JsValue> {
    let task: std::pin::Pin<Box<dyn Future<Output = _>>> = Box::pin(async { task.await.map(JsValue::from) });
    Ok(wasm_bindgen_futures::future_to_promise(task).into())
}

fn call(store: Store, name: &str, json: String, file: Option<Blob>) -> Result<JsValue, JsValue> {
    let answer = match name {
        "partition" => partition(&json),
        "whichClient" => which_client(&json),
        "readDescribe" => parse(&json).and_then(|text: String| {
            describe::read(&text).map(|found| json::write(&found)).map_err(|error| error.text())
        }),
        "assign" => assign(&json),
        "scenario" => Ok(store.read(|state| state.session.scenario().to_json())),
        "stats" => Ok(store.read(stats).to_string()),
        "load" => return later(async move { load(&store, &json).await.map_err(error) }),
        "simulate" => return later(async move { simulate(&json).await.map_err(error) }),
        _ => return later(async move { analyze_keys(&json, file).await.map_err(error) }),
    };
    answer.map(JsValue::from).map_err(error)
}

fn parse<T: DeserializeOwned>(json: &str) -> Result<T, Text> {
    json::from_str(json).map_err(|error| tr!("error-argument", detail = error.text()))
}

/// The options of `partition`, `whichClient` and `analyzeKeys`.
#[derive(Deserialize)]
struct Routing {
    #[serde(default)]
    client: Client,
    #[serde(default)]
    serializer: Serializer,
    #[serde(default)]
    key: Value,
    partitions: Value,
    encoding: Option<String>,
    #[serde(default)]
    layout: Answers,
    records: Option<Vec<Found>>,
}

#[derive(Deserialize)]
struct Found {
    key: Value,
    partition: u32,
}

impl Routing {
    fn partitions(&self) -> Result<u32, Text> {
        let count = self.partitions.as_u64().and_then(|count| u32::try_from(count).ok());
        count
            .filter(|count| (1..=MAX_PARTITIONS).contains(count))
            .ok_or_else(|| tr!("keys-bad-partitions", limit = MAX_PARTITIONS))
    }
}

fn key(value: &Value) -> Result<Option<String>, Text> {
    match value {
        Value::Null => Ok(None),
        Value::String(key) => Ok(Some(key.clone())),
        // A larger number has already lost digits in JavaScript.
        Value::Number(number) if number.as_i64().is_some_and(|n| n.unsigned_abs() < 1 << 53) => {
            Ok(Some(number.to_string()))
        }
        _ => Err(tr!("error-api-key")),
    }
}

fn partition(json: &str) -> Result<String, Text> {
    let routing: Routing = parse(json)?;
    let partitions = routing.partitions()?;
    let key = Key::of(key(&routing.key)?.as_deref(), routing.serializer).map_err(|refusal| refusal.text())?;
    Ok(Value::from(key.and_then(|key| routing.client.partition(&key.bytes, partitions))).to_string())
}

fn which_client(json: &str) -> Result<String, Text> {
    let routing: Routing = parse(json)?;
    let (partitions, mut pairs) = (routing.partitions()?, std::collections::BTreeSet::new());
    for &Found { key: ref value, partition } in routing.records.as_ref().ok_or_else(|| tr!("error-api-records"))? {
        if partition >= partitions {
            return Err(tr!("error-api-partition", partition, partitions));
        }
        pairs.extend(key(value)?.map(|key| (key, partition)));
    }
    let sightings: Vec<_> =
        pairs.iter().map(|(key, partition)| Sighting { key, partition: *partition, records: 1 }).collect();
    Ok(json::write(&origin::writers(&sightings, partitions)))
}

/// Leaves the assignor's own time in the User Timing entry `partitionLab.assign`.
fn assign(json: &str) -> Result<String, Text> {
    #[derive(Deserialize)]
    struct Input {
        #[serde(default)]
        client: ConsumerClient,
        assignor: Option<Assignor>,
        topics: std::collections::BTreeMap<String, u32>,
        members: Vec<assignor::Member>,
    }
    let Input { client, assignor, topics, members } = parse(json)?;
    let assignor = assignor.unwrap_or(client.default_assignors()[0]);
    let request = Request { topics, members };
    let started = host::now();
    let assignment = assignor::assign_as(client, assignor, &request).map_err(|error| error.text())?;
    host::measure("partitionLab.assign", started, host::now());
    Ok(json::write(&assignment.by_member()))
}

/// A scenario may be given as an object or as its JSON.
async fn scenario(value: &Value) -> Result<Scenario, Text> {
    opening::read(&json::text(value)).await
}

async fn load(store: &Store, json: &str) -> Result<String, Text> {
    let opening = Box::pin(opening::open(store, scenario(&parse(json)?).await?, Arrival::default()));
    store.open(opening).await.unwrap_or_else(|| Err(tr!("cancelled"))).map(|()| "null".into())
}

fn stats(state: &State) -> Value {
    let (sim, total) = (state.sim(), &state.sim().world.meter.total);
    serde_json::json!({
        "timeMs": sim.now().as_ms(),
        "inFlight": if state.clock.has_landed { 0 } else { picture::in_flight(sim) },
        "sent": total.sent,
        "acked": total.acked(),
        "failed": total.failed,
        "consumed": total.consumed,
    })
}

async fn simulate(json: &str) -> Result<String, Text> {
    let input: Value = parse(json)?;
    let longest = Time::LIMIT.0 / 1_000_000;
    let seconds = input["seconds"].as_i64().filter(|seconds| (0..=longest).contains(seconds));
    let seconds = seconds.ok_or_else(|| tr!("error-api-seconds", limit = longest))?;
    let mut session = opening::start(scenario(&input["scenario"]).await?).await?.unseen();
    let mut entries = Vec::new();
    while (entries.len() as i64) < seconds {
        session.seek(Time::seconds(seconds.min(entries.len() as i64 + SECONDS_PER_PART)));
        while !session.has_arrived() {
            clock::work(&mut session, clock::SEEK_MS).map_err(|error| error.text())?;
            host::breathe().await;
        }
        let (world, done) = (&session.sim().world, Time::seconds(entries.len() as i64));
        entries.extend(world.meter.seconds.iter().filter(|second| second.end > done).map(|second| {
            let counts = &second.counts;
            let entry = serde_json::json!({
                "sent": counts.sent,
                "ackedByBroker": &counts.acked_by_broker[..world.cluster.brokers.len()],
                "failed": counts.failed,
                "consumed": counts.consumed,
                "bufferFree": second.buffer_free,
            });
            entry.to_string()
        }));
    }
    Ok(format!("[{}]", entries.join(",")))
}

async fn analyze_keys(json: &str, file: Option<Blob>) -> Result<String, Text> {
    let (file, routing): (_, Routing) = (file.ok_or_else(|| tr!("error-api-blob"))?, parse(json)?);
    let (partitions, Routing { client, serializer, encoding, layout, .. }) = (routing.partitions()?, routing);
    let encoding = encoding.unwrap_or_else(|| "utf-8".into());
    let source = worker::Source { id: 0, size: file.size() as u64, encoding, answers: layout };
    let request = worker::Request::Summary(source, Question { client, serializer, partitions, ..Question::default() });
    worker::ask::<Value>("api", &request, &file, Box::new(|_| ())).await.map(|summary| summary.to_string())
}
