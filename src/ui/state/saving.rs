//! Saves the work as it changes, and says when that is not possible.

use super::work::{Place, Recent, Slot, Work, WorkId};
use super::{Action, Outcome, State, Store};
use crate::kafka::json;
use crate::ui::browser::host;
use gloo::timers::callback::Timeout;

/// A run of more commands takes too long to write out for that to be done within a click.
const SAVED_AT_ONCE: usize = 2000;
const SAVE_DELAY_MS: u32 = 400;

/// How the present work is kept. An opening starts it anew.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Keeping {
    pub place: Place,
    /// Since it was last saved.
    pub is_changed: bool,
    /// It has been downloaded as it is.
    pub is_in_file: bool,
}

pub(super) fn save_soon(store: &Store) {
    if store.read(|state| state.session.commands().len()) <= SAVED_AT_ONCE {
        return save(store);
    }
    let later = store.clone();
    store.0.pending_save.set(Some(Timeout::new(SAVE_DELAY_MS, move || save(&later))));
}

pub(super) fn save(store: &Store) {
    let at_risk = store.0.state.borrow_mut().save();
    if store.read(|state| state.at_risk != at_risk) {
        store.dispatch(Action::Done(Outcome::AtRisk(at_risk)));
    }
}

impl State {
    /// Returns the work that is at risk after this.
    fn save(&mut self) -> Option<WorkId> {
        if self.embedded || self.is_pristine || self.is_blank {
            host::keep(&self.session.scenario().to_json());
            return self.at_risk;
        }
        let slot = self.next_slot();
        (self.keeping.place.slot, self.keeping.is_changed) = (slot.or(self.keeping.place.slot), false);
        let work = Work::of(self);
        let text = json::write(&work);
        host::keep(&work.scenario);
        Work::keep_in_tab(work.place.id, &text);
        self.course.iter().for_each(|course| course.bookmark.remember());
        match slot.map(|slot| Recent::of(self, slot).keep(&text)) {
            Some(false) if !self.keeping.is_in_file => Some(work.place.id),
            Some(_) => self.at_risk.filter(|&id| id != work.place.id),
            None => self.at_risk,
        }
    }

    /// `None` if the browser need not keep it. Another tab may have gone on with a copy, which is not overwritten.
    fn next_slot(&self) -> Option<Slot> {
        let Keeping { place: Place { id, slot, .. }, is_changed, .. } = self.keeping;
        let wanted = slot.map_or(id, |slot| slot.id);
        let is_taken = || Recent::all().iter().any(|recent| recent.slot.id == wanted && Some(recent.slot) != slot);
        match is_changed {
            _ if self.course.is_some() => None,
            true => Some(Slot { id: if is_taken() { WorkId::fresh() } else { wanted }, revision: WorkId::fresh() }),
            false => slot.filter(|_| !is_taken()),
        }
    }
}
