//! Opening scenarios, from examples, links, files and lessons. The present work stays until the new one has run up
//! to its moment without error.

use super::charts::Chart;
use super::lab::{self, Lab, View};
use super::selection::Selection;
use super::views::lessons;
use super::words::{Message, m, word};
use super::{clock, host, saving, worker};
use crate::explain::stepping;
use crate::scenario::{MAX_BYTES, Scenario, ScenarioError, Session, SetUp};
use crate::sim::Time;
use std::cell::Cell;
use wasm_bindgen::JsCast;

/// The menu of examples, each with the chart that tells its story.
pub const EXAMPLES: &[(&str, Option<Chart>)] = &[
    ("playground", None),
    ("three-consumers", None),
    ("two-groups", None),
    ("no-key", None),
    ("two-clients", None),
    ("zodiac", Some(Chart::Skew)),
    ("surnames", Some(Chart::Skew)),
    ("hot-key", Some(Chart::Skew)),
    ("avalanche", Some(Chart::Time)),
    ("avalanche-no-key", Some(Chart::Time)),
    ("failover", Some(Chart::Time)),
    ("idle-consumers", None),
    ("rebalance", Some(Chart::Ownership)),
    ("share-group", None),
    ("load-1000", None),
    ("load-5000", None),
];

/// Events spent on looking for a refused command beyond the opening moment.
const LOOK_AHEAD: u64 = 200_000;

/// A long replay that is under way.
pub struct Opening {
    pub at: Time,
    pub target: Time,
}

thread_local! {
    /// Rises with each opening, so that an earlier one gives way.
    static TICKET: Cell<u32> = const { Cell::new(0) };
}

pub fn cancel(lab: &mut Lab) {
    TICKET.set(TICKET.get() + 1);
    lab.opening = None;
    lab.session.halt();
}

pub async fn start(scenario: Scenario) -> Result<Session, Message> {
    if scenario.has_pattern() {
        lab::load_patterns().await?;
    }
    let worded = |error| word::<ScenarioError>(&error);
    let (mut set_up, mut rested) = (SetUp::new(&scenario, lab::matcher).map_err(worded)?, host::now());
    while !set_up.advance(clock::SLICE).map_err(worded)? {
        if host::now() - rested > clock::SEEK_MS {
            host::breathe().await;
            rested = host::now();
        }
    }
    Ok(Session::starting(scenario, set_up.finish().map_err(worded)?, lab::matcher))
}

/// Replaces the Playground's run, as one step of undo, and then lets `arrange` set the page up for it.
pub async fn open(scenario: Scenario, arrange: &dyn Fn(&mut Lab)) -> Result<(), Message> {
    let ticket = TICKET.get() + 1;
    TICKET.set(ticket);
    let mut session = start(scenario).await?;
    let outcome = loop {
        let outcome = clock::work(&mut session, clock::SEEK_MS);
        if TICKET.get() != ticket {
            return Err(m!("cancelled"));
        }
        if outcome.is_err() || session.has_arrived() {
            break outcome.and_then(|()| session.look_ahead(LOOK_AHEAD));
        }
        lab::update(&mut |lab| lab.opening = Some(Opening { at: session.sim().now(), target: session.target() }));
        host::breathe().await;
    };
    let mut session = outcome.is_ok().then_some(session);
    lab::update(&mut |lab| {
        lab.opening = None;
        let Some(session) = session.take() else { return };
        lab.travel(|current| current.replace(session));
        lab.select(Selection::Draft);
        lab.show(View::Playground);
        lab.draft.forget_scenario();
        (lab.playing, lab.speed, lab.stop_at, lab.chart, lab.example) = (true, 1.0, None, None, None);
        arrange(lab);
        saving::save(lab);
    });
    outcome.map_err(|error| word(&error))
}

/// Opens something that is not a step of a lesson.
pub async fn open_plain(scenario: Scenario, hash: &str, arrange: &dyn Fn(&mut Lab)) -> Result<(), Message> {
    let arrange = |lab: &mut Lab| {
        lab.course = None;
        host::replace_address(&(host::address() + hash));
        arrange(lab);
    };
    open(scenario, &arrange).await
}

/// What somebody saved waits at the moment they saved it, unless nothing is going on.
pub async fn open_saved(json: &str, hash: &str) -> Result<(), Message> {
    let hold_still = |lab: &mut Lab| {
        lab.playing = lab.sim().now() == Time::ZERO || stepping::is_quiet(lab.sim()) && !lab.session.has_future();
    };
    open_plain(Scenario::from_json(json).map_err(|error| word(&error))?, hash, &hold_still).await
}

/// A file of the site, such as `examples/NAME.json`.
pub async fn fetch(folder: &str, name: &str) -> Result<String, Message> {
    let unknown = || m!("error-unknown", folder, name = name.chars().take(60).collect::<String>());
    if !name.chars().all(|character| character.is_ascii_alphanumeric() || "-_".contains(character)) {
        return Err(unknown());
    }
    let failed = |detail: String| if detail.starts_with("404") { unknown() } else { m!("error-fetch", detail) };
    host::text(&format!("{folder}/{name}.json")).await.map_err(failed)
}

pub async fn open_example(name: &str) -> Result<(), Message> {
    let scenario = Scenario::from_json(&fetch("examples", name).await?).map_err(|error| word(&error))?;
    open_plain(scenario, &format!("#example={name}"), &|lab| lab.tell_story(name)).await
}

impl Lab {
    pub(super) fn tell_story(&mut self, example: &str) {
        if let Some(&(name, chart)) = EXAMPLES[1..].iter().find(|(name, _)| *name == example) {
            (self.example, self.chart) = (Some(name), chart);
        }
    }
}

pub async fn open_address() -> Result<(), Message> {
    let hash = host::hash();
    match hash.split_once('=') {
        Some(("#example", name)) => open_example(name).await,
        Some(("#lesson", name)) => lessons::open_named(name, 0).await,
        Some(("#s", text)) => open_saved(&worker::ask_text(&worker::Request::Unpack(text.into())).await?, &hash).await,
        _ => Ok(()),
    }
}

/// A scenario or lesson file as text. Editors on Windows may save it as UTF-16, with a byte-order mark.
pub async fn read_file(file: &web_sys::File) -> Result<String, Message> {
    if file.size() > MAX_BYTES as f64 {
        return Err(word(&ScenarioError::TooLarge { limit: MAX_BYTES >> 20 }));
    }
    let text = host::read_text(file.unchecked_ref()).await.ok().and_then(|text| text.as_string());
    text.filter(|text| !text.contains(['\u{fffd}', '\0'])).ok_or_else(|| word(&ScenarioError::NotText))
}

pub fn open_file(file: web_sys::File) {
    lab::attempt(async move { open_saved(&read_file(&file).await?, "").await });
}
