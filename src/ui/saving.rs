//! Keeps the work across a reload. Each tab has its own copy, so two tabs never overwrite each other; the browser
//! also keeps the last tab's scenario, which the Examples menu offers.

use super::host::{self, Store};
use super::lab::{self, Lab};
use super::opening;
use super::views::lessons::{self, Bookmark};
use super::words::{Message, m, word};
use crate::kafka::json;
use crate::scenario::Scenario;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Work {
    /// The address that the work grew from.
    hash: String,
    scenario: String,
    playing: bool,
    lesson: Option<Bookmark>,
}

pub fn save(lab: &mut Lab) {
    let scenario = lab.session.scenario().to_json();
    host::keep(&scenario);
    // An untouched Playground must not replace work that could not be restored.
    let untouched =
        !lab.session.can_undo() && !lab.session.can_redo() && lab.session.scenario() == Scenario::playground();
    if lab.embedded || lab.opening.is_some() || untouched {
        return;
    }
    if lab.course.is_none() && lab.session.has_acted() {
        Store::Browser.set("last", &scenario);
    }
    let work =
        Work { hash: host::hash(), scenario, playing: lab.playing, lesson: lab.course.as_ref().map(|c| c.bookmark()) };
    if !Store::Tab.set("work", &serde_json::to_string(&work).unwrap_or_default()) {
        lab.complain(m!("error-storage"));
    }
}

/// Restores this tab's work, and then follows the address if it is a new one.
pub async fn restore() -> Result<(), Message> {
    let stored = Store::Tab.get("work").filter(|_| !lab::read(|lab| lab.embedded));
    let Some(work) = stored.and_then(|json| json::from_str::<Work>(&json).ok()) else {
        return opening::open_address().await;
    };
    let same_address = work.hash == host::hash();
    let earlier = lab::with(|lab| lab.earlier_work.replace(work.scenario.clone()));
    let scenario = Scenario::from_json(&work.scenario).map_err(|error| word(&error))?;
    if let Some(bookmark) = work.lesson.filter(|_| same_address) {
        lessons::resume(bookmark).await?;
    }
    let arrange = |lab: &mut Lab| {
        (lab.playing, lab.earlier_work) = (work.playing, earlier.clone());
        lab.tell_story(work.hash.strip_prefix("#example=").unwrap_or_default());
        lessons::stage_step(lab);
        lab.session.forget_history();
    };
    opening::open(scenario, &arrange).await?;
    if same_address { Ok(()) } else { opening::open_address().await }
}

pub async fn open_last() -> Result<(), Message> {
    opening::open_saved(&lab::read(|lab| lab.earlier_work.clone()).unwrap_or_default(), "").await
}
