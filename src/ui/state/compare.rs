//! Compare's set-up. It is held as JSON, so that the code which reads it stays out of the first download.

use super::Store;
use super::effects::Effect;
use crate::ui::browser::storage::Storage;
use std::rc::Rc;

const STORED_AS: &str = "compare";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comparing {
    /// `None` until Compare is first shown.
    pub kept: Option<Rc<str>>,
    /// What a link has brought. It replaces the other only once the view has found it sound.
    pub linked: Option<Rc<str>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CompareAction {
    Keep(Rc<str>),
    Link(Rc<str>),
}

impl Comparing {
    /// A frame has no part in what its tab keeps.
    pub(super) fn restored(embedded: bool) -> Self {
        Self { kept: Storage::Tab.get(STORED_AS).filter(|_| !embedded).map(Rc::from), linked: None }
    }

    pub(super) fn apply(&mut self, action: CompareAction) -> Option<Effect> {
        match action {
            CompareAction::Keep(json) => *self = Self { kept: Some(json), linked: None },
            CompareAction::Link(json) => self.linked = Some(json),
        }
        self.linked.is_none().then_some(Effect::KeepComparison)
    }
}

pub(super) fn keep(store: &Store) {
    if let Some(json) = store.read(|state| state.comparing.kept.clone().filter(|_| !state.embedded)) {
        Storage::Tab.set(STORED_AS, &json);
    }
}
