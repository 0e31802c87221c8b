//! Keeps the work across a reload. Each tab has its own copy, so two tabs never overwrite each other; the browser
//! also keeps the last tab's scenario, which the Examples menu offers.

use super::course::{Bookmark, Passage};
use super::opening::{self, Start};
use super::{Action, Arrival, Outcome, Source, Store};
use crate::kafka::json;
use crate::ui::browser::storage::Storage;
use crate::ui::browser::{address, host};
use crate::words::{Text, tr};
use gloo::timers::callback::Timeout;
use serde::{Deserialize, Serialize};

/// A run of more commands takes too long to write out for that to be done within a click.
const SAVED_AT_ONCE: usize = 2000;
const SAVE_DELAY_MS: u32 = 400;

#[derive(Serialize, Deserialize)]
struct Work {
    /// The address that the work grew from.
    hash: String,
    scenario: String,
    playing: bool,
    lesson: Option<Bookmark>,
}

pub(super) fn save_soon(store: &Store) {
    if store.read(|state| state.session.commands().len()) <= SAVED_AT_ONCE {
        return save(store);
    }
    let later = store.clone();
    store.0.pending_save.set(Some(Timeout::new(SAVE_DELAY_MS, move || save(&later))));
}

pub(super) fn save(store: &Store) {
    let fits = store.read(|state| {
        let scenario = state.session.scenario().to_json();
        host::keep(&scenario);
        // An untouched Playground must not replace work that could not be restored.
        if state.embedded || state.replaying.is_some() || state.is_pristine || state.is_blank {
            return true;
        }
        if state.course.is_none() && state.session.has_acted() {
            Storage::Browser.set("last", &scenario);
        }
        let lesson = state.course.as_ref().map(|course| course.bookmark.clone());
        let work = Work { hash: address::hash(), scenario, playing: state.clock.playing, lesson };
        Storage::Tab.set("work", &serde_json::to_string(&work).unwrap_or_default())
    });
    if !fits {
        store.complain(tr!("error-storage"));
    }
}

fn finished_lessons() -> Vec<String> {
    Storage::Browser.get("lessons-done").unwrap_or_default().lines().map(str::to_owned).collect()
}

pub(super) fn remember_lesson(name: &str) {
    let others = finished_lessons().into_iter().filter(|other| other != name);
    Storage::Browser.set("lessons-done", &others.chain([name.into()]).map(|name| name + "\n").collect::<String>());
}

/// Restores this tab's work, and then follows the address if it is a new one.
pub(super) async fn restore(store: &Store) {
    let (hash, mut earlier_work) = (address::hash(), Storage::Browser.get("last"));
    let stored = Storage::Tab.get("work").filter(|_| !store.read(|state| state.embedded));
    let work = stored.and_then(|json| json::from_own::<Work>(&json));
    let is_elsewhere = work.as_ref().is_none_or(|work| work.hash != hash);
    let mut outcome = Ok(());
    if let Some(work) = work {
        outcome = reopen(store, &work, is_elsewhere).await;
        match outcome {
            Ok(()) => address::set_hash(&hash),
            Err(_) => earlier_work = Some(work.scenario),
        }
    }
    if is_elsewhere {
        outcome = outcome.and(opening::open_from(store, Source::Address).await);
    }
    let earlier_work = earlier_work.map(Into::into);
    store.dispatch(Action::Done(Outcome::Ready { finished_lessons: finished_lessons(), earlier_work }));
    match outcome {
        Ok(()) => save_soon(store),
        Err(why) => store.complain(why),
    }
}

async fn reopen(store: &Store, work: &Work, is_elsewhere: bool) -> Result<(), Text> {
    let scenario = opening::read(&work.scenario).await?;
    let mut arrival = Arrival { start: Start::Restored { playing: work.playing }, ..Arrival::at(&work.hash) };
    if let Some(bookmark) = work.lesson.clone().filter(|_| !is_elsewhere) {
        opening::open_from(store, Source::Step(bookmark)).await?;
        arrival.lesson = Some(Passage::Resumed);
    }
    opening::open(store, scenario, arrival).await
}
