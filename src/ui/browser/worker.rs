//! Both ends of the talk with the worker, which reads key files, plans, packs links and writes exports. It keeps
//! the last file's counts between requests.

use super::host;
use crate::analysis::key_file::{self, HEAD_BYTES, Layout, MAX_FILE_BYTES, Reader};
use crate::analysis::{KeyCounts, KeysError, Question, export, plan};
use crate::kafka::json;
use crate::kafka::partitioner::Categories;
use crate::kafka::{Client, Serializer, Worded};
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
    Preview {
        encoding: String,
        layout: Option<Layout>,
    },
    Read {
        encoding: String,
        layout: Layout,
    },
    Report(Question),
    Csv(Question),
    Weights,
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
    /// Everything at once, for the script API.
    Summary {
        encoding: String,
        client: Client,
        serializer: Serializer,
        partitions: u32,
    },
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
        json::from_own(&detail)
            .map_or_else(|| tr!("error-worker", detail), |Failure { prefix, error }| words::of_kind(&prefix, &error))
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
    static COUNTS: RefCell<KeyCounts> = RefCell::default();
}

/// The worker's side.
pub fn answer(request: &str, size: f64, read: &js_sys::Function) -> Result<Vec<u8>, String> {
    let request = json::from_own(request).ok_or("bad request")?;
    let file = File { size, read };
    COUNTS
        .with_borrow_mut(|counts| file.answer(request, counts))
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
}

impl<T: Worded> From<T> for Failure {
    fn from(error: T) -> Self {
        Self { prefix: T::PREFIX.into(), error: serde_json::to_value(error).unwrap_or_default() }
    }
}

struct File<'a> {
    size: f64,
    read: &'a js_sys::Function,
}

impl File<'_> {
    fn answer(&self, request: Request, counts: &mut KeyCounts) -> Result<Vec<u8>, Failure> {
        if self.size > MAX_FILE_BYTES as f64 {
            return Err(KeysError::FileTooLarge.into());
        }
        Ok(match request {
            Request::Preview { encoding, layout } => json(&self.preview(&encoding, layout)?),
            Request::Read { encoding, layout } => {
                *counts = KeyCounts::default();
                *counts = self.count(&encoding, layout)?;
                json(&())
            }
            Request::Report(question) => json(&counts.report(&question)?),
            Request::Csv(question) => export::csv(counts, &question)?,
            Request::Java(table, serializer) => export::java(&table, serializer).into(),
            Request::Python(table, serializer) => export::python(&table, serializer).into(),
            Request::Pack(scenario) => link::pack(&scenario).into(),
            Request::QrCode(link) => json(&link::qr_code(&link)),
            Request::Plan { weights, serializer, partitions, may_split } => {
                json(&plan(&KeyCounts::from_weights(&weights)?, serializer, partitions, may_split)?)
            }
            Request::Weights => json(&counts.weights()),
            Request::Summary { encoding, client, serializer, partitions } => json(
                &self
                    .count(&encoding, self.preview(&encoding, None)?.certain()?)?
                    .summary(client, serializer, partitions)?,
            ),
        })
    }

    fn chunk(&self, start: usize) -> Result<Vec<u8>, KeysError> {
        let bytes = self.read.call2(&JsValue::NULL, &start.into(), &(start + HEAD_BYTES).into());
        Ok(bytes.or(Err(KeysError::Unreadable))?.unchecked_into::<js_sys::Uint8Array>().to_vec())
    }

    fn preview(&self, encoding: &str, layout: Option<Layout>) -> Result<key_file::Preview, KeysError> {
        key_file::preview(&self.chunk(0)?, self.size <= HEAD_BYTES as f64, encoding, layout)
    }

    fn count(&self, encoding: &str, layout: Layout) -> Result<KeyCounts, KeysError> {
        let mut reader = Reader::new(encoding, layout)?;
        (0..self.size as usize).step_by(HEAD_BYTES).try_for_each(|start| reader.feed(&self.chunk(start)?))?;
        reader.finish()
    }
}
