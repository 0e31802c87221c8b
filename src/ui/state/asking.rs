//! A question for the worker, as a hook.

use crate::ui::browser::worker::{self, Request};
use crate::words::Text;
use serde::de::DeserializeOwned;
use std::rc::Rc;
use yew::prelude::*;

/// The worker's last answer.
pub struct Answer<T> {
    pub last: Option<Rc<Result<T, Text>>>,
    /// Otherwise it is to an earlier request.
    pub is_current: bool,
}

impl<T> Answer<T> {
    pub fn current(self) -> Option<Rc<Result<T, Text>>> {
        self.last.filter(|_| self.is_current)
    }
}

/// One request is under way at a time, so those that typing overtakes are never made.
#[hook]
pub fn use_answer<T: DeserializeOwned + 'static>(request: Option<Request>) -> Answer<T> {
    let answered = use_state(|| None::<(Request, Rc<Result<T, Text>>)>);
    let is_busy = use_mut_ref(|| false);
    let is_current = answered.as_ref().map(|(asked, _)| asked) == request.as_ref();
    let (answer, wanted) = (answered.setter(), request.clone().filter(|_| !is_current));
    use_effect(move || {
        if let Some(request) = wanted.filter(|_| !is_busy.replace(true)) {
            wasm_bindgen_futures::spawn_local(async move {
                let result = worker::ask_for(&request).await;
                is_busy.replace(false);
                answer.set(Some((request, result.into())));
            });
        }
    });
    Answer { last: answered.as_ref().filter(|_| request.is_some()).map(|(_, result)| result.clone()), is_current }
}
