//! What has been pasted into Your group outlasts a reload.

use super::{Action, Store};
use crate::kafka::json;
use crate::ui::browser::storage::Storage;

pub(super) fn keep(store: &Store) {
    Storage::Tab.set("pastes", &store.read(|state| json::write(&state.pastes)));
}

pub(super) fn restore(store: &Store) {
    if let Some(pastes) = Storage::Tab.get("pastes").and_then(|json| json::from_own(&json)) {
        store.dispatch(Action::Paste(pastes));
    }
}
