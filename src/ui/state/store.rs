//! Holds the state, applies actions to it, and tells whoever is listening.

use super::clock::{Pacer, SEEK_MS};
use super::{Action, Notice, Outcome, State, effects, history, key_file, pastes, saving};
use crate::words::Text;
use futures_util::future::{AbortHandle, abortable};
use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::Timeout;
use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::rc::{Rc, Weak};

#[derive(Clone)]
pub struct Store(pub(super) Rc<Inner>);

/// Looks at the state. One that paints says whether anything is moving.
pub(super) type Listener = dyn Fn(&State) -> bool;

type Opening<'a> = Pin<Box<dyn Future<Output = Result<(), Text>> + 'a>>;

pub(super) struct Inner {
    pub state: RefCell<State>,
    /// Each lasts as long as its component holds it.
    pub selectors: RefCell<Vec<Weak<Listener>>>,
    pub painters: RefCell<Vec<Weak<Listener>>>,
    pub pacer: RefCell<Pacer>,
    opening: Cell<Option<AbortHandle>>,
    pub pending_save: Cell<Option<Timeout>>,
}

impl PartialEq for Store {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Store {
    pub fn new(state: State) -> Self {
        let (selectors, painters, pacer, opening, pending_save) = Default::default();
        Self(Rc::new(Inner { state: RefCell::new(state), selectors, painters, pacer, opening, pending_save }))
    }

    /// Opens what the address and the tab's storage call for, and follows both from then on.
    pub async fn connect(&self) {
        history::begin(self).await;
        let (window, store) = (gloo::utils::window(), self.clone());
        EventListener::new(&window, "popstate", move |_| history::go(&store)).forget();
        let (store, options) = (self.clone(), EventListenerOptions::enable_prevent_default());
        let ask_first = move |event: &web_sys::Event| {
            saving::save(&store);
            if store.read(|state| state.at_risk.is_some()) {
                event.prevent_default();
            }
        };
        EventListener::new_with_options(&window, "beforeunload", options, ask_first).forget();
        // A phone may discard a hidden tab without another word.
        for event in ["pagehide", "visibilitychange"] {
            let store = self.clone();
            let keep = move |_: &web_sys::Event| {
                saving::save(&store);
                key_file::keep(&store);
                pastes::keep(&store);
            };
            EventListener::new(&window, event, keep).forget();
        }
    }

    pub fn read<T>(&self, look: impl FnOnce(&State) -> T) -> T {
        look(&self.0.state.borrow())
    }

    pub fn dispatch(&self, action: Action) {
        self.0.state.borrow_mut().apply(action);
        self.0.state.borrow_mut().catch_up(SEEK_MS);
        self.publish();
        self.wake();
    }

    /// Brings the components up to date, and carries out what the state has left to do.
    pub(super) fn publish(&self) {
        self.0.state.borrow_mut().tidy();
        self.notify(&self.0.selectors);
        let effects = std::mem::take(&mut self.0.state.borrow_mut().effects);
        effects.into_iter().for_each(|effect| effects::perform(self, effect));
    }

    pub(super) fn notify(&self, listeners: &RefCell<Vec<Weak<Listener>>>) -> bool {
        listeners.borrow_mut().retain(|listener| listener.strong_count() > 0);
        let listeners: Vec<_> = listeners.borrow().iter().filter_map(Weak::upgrade).collect();
        self.read(|state| listeners.iter().filter(|listener| listener(state)).count() > 0)
    }

    pub(super) fn complain(&self, why: Text) {
        self.dispatch(Action::Notify(Some(Notice::error(why))));
    }

    /// Runs an opening, in place of any that is under way. `None` if it has in turn given way.
    pub async fn open(&self, opening: Opening<'_>) -> Option<Result<(), Text>> {
        self.cancel_opening();
        let (opening, handle) = abortable(opening);
        self.0.opening.set(Some(handle));
        opening.await.ok()
    }

    pub(super) fn cancel_opening(&self) {
        self.0.opening.take().inspect(AbortHandle::abort);
        if self.read(|state| state.replaying.is_some()) {
            self.dispatch(Action::Done(Outcome::Replaying(None)));
        }
    }

    /// Runs a task, and shows its error.
    pub(super) fn attempt(&self, task: impl AsyncFnOnce(&Store) -> Result<(), Text> + 'static) {
        let store = self.clone();
        wasm_bindgen_futures::spawn_local(async move { task(&store).await.unwrap_or_else(|why| store.complain(why)) });
    }
}
