//! Both ends of the talk with the worker, which reads key files, plans, packs links and writes exports. It keeps
//! the last files' counts between requests.

use super::host;
use crate::analysis::diagnosis::{Pastes, Remedy};
use crate::analysis::key_file::{self, Answers, HEAD_BYTES, MAX_FILE_BYTES, Reading};
use crate::analysis::{KeyCounts, KeysError, Question, Report, export, plan};
use crate::kafka::json;
use crate::kafka::partitioner::Categories;
use crate::kafka::{Serializer, Worded};
use crate::scenario::link;
use crate::sim::Weights;
use crate::words::{self, Text, tr};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::Blob;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// The answer is an [`Analysis`].
    Report(Vec<Source>, Question),
    /// For the script API, which gets the summary or a failure.
    Summary(Source, Question),
    Csv(Vec<Source>, Question),
    /// The last says whether the run is to start with the plan.
    StandIns(Vec<Source>, Question, Categories, bool),
    Diagnose(Rc<Pastes>),
    Watch(Rc<Pastes>, Remedy),
    Plan {
        weights: Rc<Weights>,
        serializer: Serializer,
        partitions: u32,
        may_split: bool,
    },
    Java(Categories, Serializer),
    Python(Categories, Serializer),
    Pack(String),
    QrCode(String),
}

/// One of the files that stand end to end in a request's blob.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Source {
    /// Tells it from an earlier file of the same size.
    pub id: u32,
    pub size: u64,
    pub encoding: String,
    pub answers: Answers,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    pub readings: Vec<Reading>,
    /// `None` unless every file was read.
    pub result: Option<Result<Rc<Report>, KeysError>>,
}

/// The channel of requests that need no file, so that they do not wait behind one.
const FILELESS: &str = "fileless";
/// What `host.js` answers when the worker's files cannot be had.
const UNAVAILABLE: &str = "unavailable";

/// The page's side. `channel` names a worker, and an error comes back in words.
pub async fn ask_bytes(
    channel: &str,
    request: &Request,
    file: &Blob,
    progress: Box<dyn Fn(f64)>,
) -> Result<js_sys::Uint8Array, Text> {
    let progress = Closure::wrap(progress);
    let answer = host::ask(channel, &json::write(request), file, &progress).await;
    answer.map(JsCast::unchecked_into).map_err(|error| {
        let detail = host::describe(&error);
        if detail == UNAVAILABLE {
            return tr!("error-fetch", path = "keys.wasm");
        }
        json::from_own(&detail).map_or_else(|| tr!("error-worker", detail), Failure::text)
    })
}

pub async fn ask<T: DeserializeOwned>(
    channel: &str,
    request: &Request,
    file: &Blob,
    progress: Box<dyn Fn(f64)>,
) -> Result<T, Text> {
    let bytes = ask_bytes(channel, request, file, progress).await?.to_vec();
    json::from_own(&String::from_utf8_lossy(&bytes)).ok_or_else(|| tr!("error-fetch", path = "keys.wasm"))
}

/// For a request that needs no file.
pub async fn ask_for<T: DeserializeOwned>(request: &Request) -> Result<T, Text> {
    ask(FILELESS, request, &Blob::new().unwrap_throw(), Box::new(|_| ())).await
}

/// The same, where the answer is text.
pub async fn ask_text(request: &Request) -> Result<String, Text> {
    let bytes = ask_bytes(FILELESS, request, &Blob::new().unwrap_throw(), Box::new(|_| ())).await?;
    Ok(String::from_utf8_lossy(&bytes.to_vec()).into())
}

thread_local! {
    static LAST: RefCell<Counted> = RefCell::default();
}

#[derive(Default)]
struct Counted {
    sources: Vec<Source>,
    readings: Vec<Reading>,
    keys: KeyCounts,
}

impl Counted {
    fn keys(&self) -> Result<&KeyCounts, KeysError> {
        let mut errors = self.readings.iter().filter_map(|reading| reading.outcome.clone().err());
        errors.find(|error| !error.is_lack_of_keys() || self.keys.records() == 0).map_or(Ok(&self.keys), Err)
    }
}

/// The worker's side.
pub fn answer(request: &str, size: f64, read: &js_sys::Function) -> Result<Vec<u8>, String> {
    let request = json::from_own(request).ok_or("bad request")?;
    let file = File { size, read };
    LAST.with_borrow_mut(|last| file.answer(request, last))
        .map_err(|error| String::from_utf8_lossy(&json(&error)).into())
}

fn json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).unwrap_or_default()
}

/// An error with the prefix of its messages.
#[derive(Serialize, Deserialize)]
struct Failure {
    prefix: String,
    error: serde_json::Value,
    /// Where it is a question: each answer's name, an example, and the `layout` that a script would pass for it.
    answers: Vec<[String; 3]>,
}

impl Failure {
    fn of_reading(Reading { preview, outcome }: &Reading, given: &Answers) -> Option<Self> {
        let error = outcome.as_ref().err()?;
        let (KeysError::Unsure { doubt }, Some(preview)) = (error, preview) else { return Some(error.clone().into()) };
        let example =
            |column: usize| preview.heading.get(column - 1).or(preview.rows.first()?.get(column - 1)).cloned();
        let answers = doubt.options(preview).into_iter().map(|(name, answers)| {
            [name, answers.key_column.and_then(example).unwrap_or_default(), json::write(&given.clone().and(answers))]
        });
        Some(Self { answers: answers.collect(), ..error.clone().into() })
    }

    fn text(self) -> Text {
        self.answers.iter().fold(words::of_kind(&self.prefix, &self.error), |text, [name, example, layout]| {
            text.then(&tr!("error-api-answer", answer = tr!(&format!("answer-{name}"), example), layout))
        })
    }
}

impl<T: Worded> From<T> for Failure {
    fn from(error: T) -> Self {
        Self { prefix: T::PREFIX.into(), error: serde_json::to_value(error).unwrap_or_default(), answers: Vec::new() }
    }
}

struct File<'a> {
    size: f64,
    read: &'a js_sys::Function,
}

impl File<'_> {
    fn answer(&self, request: Request, last: &mut Counted) -> Result<Vec<u8>, Failure> {
        if self.size > MAX_FILE_BYTES as f64 {
            return Err(KeysError::FileTooLarge.into());
        }
        Ok(match request {
            Request::Report(sources, question) => {
                let counted = self.count(sources, last);
                let result = counted.keys().ok().map(|keys| keys.report(&question).map(Rc::new));
                json(&Analysis { readings: counted.readings.clone(), result })
            }
            Request::Summary(source, Question { client, serializer, partitions, .. }) => {
                let (given, mut counted) = (source.answers.clone(), Counted::default());
                let Counted { readings, keys, .. } = self.count(vec![source], &mut counted);
                Failure::of_reading(&readings[0], &given).map_or(Ok(()), Err)?;
                json(&keys.summary(client, serializer, partitions)?)
            }
            Request::Csv(sources, question) => export::csv(self.count(sources, last).keys()?, &question)?,
            Request::StandIns(sources, question, plan, with_plan) => {
                json(&self.count(sources, last).keys()?.stand_ins(&question, &plan, with_plan)?)
            }
            Request::Diagnose(pastes) => json(&pastes.diagnose()?),
            Request::Watch(pastes, remedy) => json(&pastes.watch(remedy)?),
            Request::Java(table, serializer) => export::java(&table, serializer).into(),
            Request::Python(table, serializer) => export::python(&table, serializer).into(),
            Request::Pack(scenario) => link::pack(&scenario).into(),
            Request::QrCode(link) => json(&link::qr_code(&link)),
            Request::Plan { weights, serializer, partitions, may_split } => {
                json(&plan(&KeyCounts::from_weights(&weights)?, serializer, partitions, may_split)?)
            }
        })
    }

    /// Each call also tells the page how far the reading has come.
    fn chunk(&self, start: usize, end: usize) -> Result<Vec<u8>, KeysError> {
        let bytes = self.read.call2(&JsValue::NULL, &start.into(), &end.into());
        Ok(bytes.or(Err(KeysError::Unreadable))?.unchecked_into::<js_sys::Uint8Array>().to_vec())
    }

    /// Reads the files, unless they are the last ones.
    fn count<'a>(&self, sources: Vec<Source>, last: &'a mut Counted) -> &'a Counted {
        if last.sources != sources {
            *last = Counted::default();
            let mut end = 0;
            for Source { size, encoding, answers, .. } in &sources {
                let start = end;
                end += *size as usize;
                let chunks = (start..end).step_by(HEAD_BYTES).map(|at| self.chunk(at, end.min(at + HEAD_BYTES)));
                last.readings.push(key_file::read(chunks, encoding, answers, &mut last.keys));
            }
            last.sources = sources;
        }
        let _ = self.chunk(self.size as usize, self.size as usize);
        last
    }
}
