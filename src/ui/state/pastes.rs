//! What has been pasted into Your group outlasts a reload.

use super::{Action, Store};
use crate::kafka::json;
use crate::ui::browser::storage::Storage;

pub(super) fn keep(store: &Store) {
    // Older pastes must not come back in place of those that did not fit.
    if !Storage::Tab.set("pastes", &store.read(|state| json::write(&state.pastes))) {
        Storage::Tab.remove("pastes");
    }
}

pub(super) fn restore(store: &Store) {
    if let Some(pastes) = Storage::Tab.get("pastes").and_then(|json| json::from_own(&json)) {
        store.dispatch(Action::Paste(pastes));
    }
}
