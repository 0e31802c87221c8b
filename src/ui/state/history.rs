//! Views, lessons and opened runs are entries of the tab's history, and each comes back as it was left.

use super::opening::{self, Arrival, Entrance};
use super::work::{Place, Work, WorkId};
use super::{Action, Outcome, State, Store, View, key_file, pastes, saving};
use crate::kafka::json;
use crate::scenario::Address;
use crate::ui::browser::address;
use crate::words::Text;
use serde::{Deserialize, Serialize};

/// What an entry holds. Several can lead to the same work, as when another view was visited in between.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub view: View,
    pub presenting: bool,
    pub work: WorkId,
}

impl State {
    /// The fragment of the address bar.
    pub fn hash(&self) -> String {
        match self.course.as_ref().and_then(|course| course.bookmark.address()) {
            _ if self.view != View::Playground => {
                Address { view: Some(self.view.name().into()), ..Address::default() }.to_string()
            }
            Some(address) => address.to_string(),
            None => self.origin.clone(),
        }
    }
}

/// An entry whose work could not be brought back is left as it is. A frame shares its history with the page around
/// it, so it adds nothing there.
pub(super) fn mark(store: &Store, is_new: bool) {
    store.read(|state| {
        let entry = Entry { view: state.view, presenting: state.presenting, work: state.work() };
        let is_new = is_new || present_entry().is_some_and(|present| present.work != entry.work);
        address::mark(&json::write(&entry), &state.hash(), is_new && !state.embedded);
    });
}

fn present_entry() -> Option<Entry> {
    json::from_own(&address::entry()?)
}

/// Opens what the page was loaded for. If that fails, the tab's work is the next best thing.
pub(super) async fn begin(store: &Store) {
    let (entry, hash) = (present_entry(), address::hash());
    let found = Work::present().filter(|_| !store.read(|state| state.embedded));
    let own_work = |work: &Work| if work.lesson.is_some() { work.place.returns_to } else { Some(work.place.id) };
    let place = Place { returns_to: found.as_ref().and_then(own_work), ..Place::new(WorkId::fresh()) };
    store.dispatch(Action::Done(Outcome::Began(place)));
    // An entry names its own work.
    let mut found = found.filter(|_| entry.is_none());
    let addressed = found.take_if(|work| work.hash == hash || hash.is_empty() && work.lesson.is_none());
    let opening = async {
        match addressed {
            Some(work) => opening::reopen(store, work, Entrance::Addressed).await,
            None => follow(store).await,
        }
    };
    let outcome = store.open(Box::pin(opening)).await.unwrap_or(Ok(()));
    if let Some(work) = found.filter(|_| outcome.is_err()) {
        let _ = opening::reopen(store, work, Entrance::Addressed).await;
    }
    key_file::restore(store);
    pastes::restore(store);
    store.dispatch(Action::Done(Outcome::Ready));
    outcome.unwrap_or_else(|why| store.complain(why));
}

/// After Back or Forward, or when the address has been edited.
pub(super) fn go(store: &Store) {
    saving::save(store);
    store.attempt(async |store| {
        let Some(outcome) = store.open(Box::pin(follow(store))).await else { return Ok(()) };
        // An address that led nowhere gives way to that of what is still shown.
        if present_entry().is_none() {
            mark(store, false);
        }
        outcome
    });
}

async fn follow(store: &Store) -> Result<(), Text> {
    let open_address = |entrance| opening::open_address(store, Arrival { entrance, ..Arrival::default() });
    let Some(entry) = present_entry() else { return open_address(Entrance::Addressed).await };
    let (present, embedded) = store.read(|state| (state.work(), state.embedded));
    match Work::find(entry.work).filter(|_| !embedded) {
        _ if entry.work == present => {}
        Some(work) => opening::reopen(store, work, Entrance::Revisited(entry)).await?,
        None => open_address(Entrance::Revisited(entry)).await?,
    }
    store.dispatch(Action::Done(Outcome::Revisited(entry)));
    Ok(())
}
