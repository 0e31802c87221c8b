//! Saves the work as it changes, and says when that is not possible.

use super::work::{Recent, Work, to_json};
use super::{Action, Outcome, Store};
use crate::ui::browser::host;
use gloo::timers::callback::Timeout;

/// A run of more commands takes too long to write out for that to be done within a click.
const SAVED_AT_ONCE: usize = 2000;
const SAVE_DELAY_MS: u32 = 400;

/// What would become of the user's work if the tab were closed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Safety {
    Kept,
    /// The browser would not take it.
    AtRisk,
    /// It has been downloaded as it is.
    InFile,
}

pub(super) fn save_soon(store: &Store) {
    if store.read(|state| state.session.commands().len()) <= SAVED_AT_ONCE {
        return save(store);
    }
    let later = store.clone();
    store.0.pending_save.set(Some(Timeout::new(SAVE_DELAY_MS, move || save(&later))));
}

pub(super) fn save(store: &Store) {
    let news = store.read(|state| {
        let work = Work::of(state);
        host::keep(&work.scenario);
        if state.embedded || state.is_pristine || state.is_blank {
            return None;
        }
        let text = to_json(&work);
        Work::keep_in_tab(work.id, &text);
        state.course.iter().for_each(|course| course.bookmark.remember());
        let is_kept = (state.is_changed && state.course.is_none()).then(|| Recent::of(state).keep(&text))?;
        let safety = if is_kept { Safety::Kept } else { Safety::AtRisk };
        (state.safety != safety && state.safety != Safety::InFile).then_some(safety)
    });
    news.into_iter().for_each(|safety| store.dispatch(Action::Done(Outcome::Saved(safety))));
}
