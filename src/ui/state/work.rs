//! A run with all that it takes to come back to it, and the two places where such work is kept.
//!
//! The tab keeps every work that its history leads to, so two tabs never overwrite each other. The browser keeps the
//! last few that the user made something of, which the Examples menu offers.

use super::course::Bookmark;
use super::making::Making;
use super::{Drawer, State};
use crate::explain::close_up::Lens;
use crate::explain::draft::Draft;
use crate::explain::marks::Colouring;
use crate::kafka::json;
use crate::scenario::Timed;
use crate::ui::browser::storage::Storage;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// As many as a browser's history holds.
const MOST_PARKED: usize = 50;
const MOST_RECENT: usize = 6;
/// Lessons in the making are counted apart, so that trying a few examples does not push one out.
const MOST_LESSONS: usize = 20;
/// The tab's present work. `boot.js` and `host.js` know this name too.
const PRESENT: &str = "work";

/// Zero is the work that format 1 kept, which had no id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WorkId(u32);

impl WorkId {
    pub fn fresh() -> Self {
        Self(1 + (js_sys::Math::random() * 4e9) as u32)
    }

    fn parked(self) -> String {
        format!("work.{}", self.0)
    }

    fn recent(self) -> String {
        if self.0 == 0 { "last".into() } else { format!("last.{}", self.0) }
    }
}

/// A place among the browser's recent works, and which writing of it is meant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub id: WorkId,
    pub revision: WorkId,
}

/// Where a work is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Place {
    pub id: WorkId,
    /// Among the browser's recent works, once the user has made something of it.
    pub slot: Option<Slot>,
    /// For a lesson: the user's own work, which leaving it returns to.
    pub returns_to: Option<WorkId>,
}

impl Place {
    pub fn new(id: WorkId) -> Self {
        Self { id, ..Self::default() }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Work {
    #[serde(flatten)]
    pub place: Place,
    /// The address that it grew from.
    pub hash: String,
    pub scenario: String,
    pub story: Option<Rc<[Timed]>>,
    pub playing: bool,
    pub speed: Option<f64>,
    pub lens: Lens,
    pub colouring: Colouring,
    pub drawer: Option<Drawer>,
    pub draft: Option<Draft>,
    pub lesson: Option<Bookmark>,
    pub making: Option<Making>,
}

/// How the Examples menu knows a work.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recent {
    pub slot: Slot,
    pub title: String,
    pub is_lesson: bool,
    pub commands: usize,
}

impl Recent {
    pub(super) fn of(state: &State, slot: Slot) -> Self {
        let topics: Vec<&str> =
            state.sim().world.cluster.live_topics().map(|(_, topic)| &*topic.name).take(3).collect();
        let title = state.making.as_ref().map(|making| making.lesson.title.get(state.language).to_owned());
        let title = title.filter(|title| !title.is_empty()).unwrap_or_else(|| topics.join(", "));
        let is_lesson = state.making.as_ref().is_some_and(|making| !making.lesson.steps.is_empty());
        Self { slot, title, is_lesson, commands: state.session.commands().len() }
    }

    /// Newest first.
    pub(super) fn all() -> Vec<Self> {
        let listed = Storage::Browser.get("recent").and_then(|json| json::from_own(&json));
        listed.unwrap_or_else(|| Storage::Browser.get("last").map(|_| Self::default()).into_iter().collect())
    }

    /// False if the browser would not take it.
    pub(super) fn keep(self, work: &str) -> bool {
        let mut all = Self::all();
        all.retain(|other| other.slot.id != self.slot.id);
        let (is_kept, is_lesson) = (Storage::Browser.set(&self.slot.id.recent(), work), self.is_lesson);
        all.insert(0, self);
        let mut alike = (0..all.len()).filter(|&index| all[index].is_lesson == is_lesson);
        // Older work makes way only for work that is safe.
        if let Some(oldest) = alike.nth(if is_lesson { MOST_LESSONS } else { MOST_RECENT }).filter(|_| is_kept) {
            Storage::Browser.remove(&all.remove(oldest).slot.id.recent());
        }
        Storage::Browser.set("recent", &json::write(&all)) && is_kept
    }
}

impl Work {
    pub fn of(state: &State) -> Self {
        Self {
            place: state.keeping.place,
            hash: state.origin.clone(),
            scenario: state.session.scenario().to_json(),
            story: Some(state.session.story()),
            playing: state.clock.playing,
            speed: Some(state.clock.speed),
            lens: state.staging.lens,
            colouring: state.staging.colouring,
            drawer: state.staging.drawer,
            draft: state.typed.clone(),
            lesson: state.course.as_ref().map(|course| course.bookmark.clone()),
            making: state.making.clone(),
        }
    }

    /// Format 1 kept a bare scenario.
    fn read(text: String) -> Self {
        let work = json::from_own::<Self>(&text).filter(|work| !work.scenario.is_empty());
        work.unwrap_or(Self { scenario: text, ..Self::default() })
    }

    pub fn present() -> Option<Self> {
        Storage::Tab.get(PRESENT).map(Self::read)
    }

    /// Where the tab could not take all of a work, the browser may have.
    pub fn find(id: WorkId) -> Option<Self> {
        let parked = || Storage::Tab.get(&id.parked()).map(Self::read);
        Self::present().filter(|work| work.place.id == id).or_else(parked).or_else(|| Self::recent(id))
    }

    pub fn recent(id: WorkId) -> Option<Self> {
        Storage::Browser.get(&id.recent()).map(Self::read)
    }

    /// Keeps it as the tab's present work, and puts aside the one that was.
    pub fn keep_in_tab(id: WorkId, work: &str) {
        let stored = Storage::Tab.get("works").and_then(|json| json::from_own(&json));
        let mut ids: Vec<WorkId> = stored.unwrap_or_else(|| vec![WorkId::default()]);
        if ids.last() != Some(&id) {
            Self::park_present(&mut ids, id);
            Storage::Tab.set("works", &json::write(&ids));
        }
        Storage::Tab.set(PRESENT, work);
    }

    /// `ids` lists the tab's works, with the present one last.
    fn park_present(ids: &mut Vec<WorkId>, next: WorkId) {
        let present = ids.last().zip(Storage::Tab.get(PRESENT));
        Storage::Tab.remove(PRESENT);
        Storage::Tab.remove(&next.parked());
        if let Some((id, text)) = present {
            Storage::Tab.set(&id.parked(), &text);
        }
        ids.retain(|&other| other != next);
        ids.push(next);
        let surplus = ids.len().saturating_sub(MOST_PARKED);
        ids.drain(..surplus).for_each(|old| Storage::Tab.remove(&old.parked()));
    }
}
