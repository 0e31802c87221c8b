//! How components reach the store.

use super::store::Listener;
use super::{Action, Notice, State, Store};
use crate::explain::draft::Draft;
use crate::ui::browser::files;
use crate::words::{Text, tr};
use std::any::Any;
use std::pin::Pin;
use std::rc::Rc;
use wasm_bindgen::UnwrapThrowExt;
use yew::prelude::*;

/// Sends actions. A test can provide one of its own, to see what a component emits.
#[derive(Clone, Default, PartialEq)]
pub struct Dispatch(pub Callback<Action>);

impl Dispatch {
    pub fn send(&self, action: impl Into<Action>) {
        self.0.emit(action.into());
    }

    /// A handler that sends this action, whatever the event.
    pub fn on<E>(&self, action: Action) -> Callback<E> {
        self.0.reform(move |_| action.clone())
    }

    /// A handler that turns its value into an action.
    pub fn with<T>(&self, to_action: impl Fn(T) -> Action + 'static) -> Callback<T> {
        self.0.reform(to_action)
    }

    /// A handler that sends the action, or shows why there is none.
    pub fn checked<T>(&self, to_action: impl Fn(T) -> Result<Action, Text> + 'static) -> Callback<T> {
        self.with(move |input| to_action(input).unwrap_or_else(|why| Action::Notify(Some(Notice::error(why)))))
    }

    /// A handler that changes one field of the record being typed.
    pub fn editing(&self, draft: &Draft, change: fn(Draft, String) -> Draft) -> Callback<String> {
        let draft = draft.clone();
        self.with(move |text| Action::EditDraft(change(draft.clone(), text)))
    }

    /// A handler that copies the text, and says how that went.
    pub fn copy<E>(&self, text: AttrValue) -> Callback<E> {
        let dispatch = self.clone();
        Callback::from(move |_| {
            let (text, done) = (text.clone(), dispatch.on(Action::Notify(Some(Notice::news(tr!("copied"))))));
            dispatch.attempt(Box::pin(async move { files::copy(&text).await.map(|()| done.emit(())) }));
        })
    }

    /// Runs a task, and shows its error.
    pub fn attempt(&self, task: Pin<Box<dyn Future<Output = Result<(), Text>>>>) {
        let complain = self.checked(Err);
        wasm_bindgen_futures::spawn_local(async move { task.await.unwrap_or_else(|why| complain.emit(why)) });
    }
}

#[derive(Properties, PartialEq)]
pub struct ProviderProps {
    pub store: Store,
    pub children: Html,
}

#[component]
pub fn Provider(ProviderProps { store, children }: &ProviderProps) -> Html {
    let dispatch = use_memo(store.clone(), |store| {
        let store = store.clone();
        Dispatch(Callback::from(move |action| store.dispatch(action)))
    });
    html! {
        <ContextProvider<Store> context={store.clone()}>
            <ContextProvider<Dispatch> context={(*dispatch).clone()}>{ children.clone() }</ContextProvider<Dispatch>>
        </ContextProvider<Store>>
    }
}

#[hook]
pub fn use_dispatch() -> Dispatch {
    use_context::<Dispatch>().unwrap_or_default()
}

/// Keeps the latest `listener` in one of the store's lists while the component is mounted.
#[hook]
fn use_listener(store: Store, paints: bool, listener: Box<Listener>) {
    let latest = use_mut_ref(|| None::<Box<Listener>>);
    latest.replace(Some(listener));
    use_memo((), |()| {
        let registered: Rc<Listener> =
            Rc::new(move |state| latest.borrow().as_ref().is_some_and(|listener| listener(state)));
        let list = if paints { &store.0.painters } else { &store.0.selectors };
        list.borrow_mut().push(Rc::downgrade(&registered));
        registered
    });
}

/// Calls `paint` in every frame while it says that something moves, and after every action.
#[hook]
pub fn use_frames(paint: Box<dyn Fn(&State) -> bool>) {
    let store = use_context::<Store>().unwrap_throw();
    use_listener(store.clone(), true, paint);
    use_effect(move || store.wake());
}

/// What `select` makes of the state. The component renders again when that changes.
#[hook]
pub fn use_select<T: PartialEq + 'static>(select: fn(&State) -> T) -> Rc<T> {
    use_select_with((), move |state: &State, (): &()| select(state))
}

/// The same, for a selection that also depends on `input`. An id in there may have ceased to exist.
#[hook]
pub fn use_select_with<I, T, F>(input: I, select: F) -> Rc<T>
where
    I: PartialEq + 'static,
    T: PartialEq + 'static,
    F: Fn(&State, &I) -> T + 'static,
{
    use_selector(Rc::new(Selector { input, select })).downcast().ok().unwrap_throw()
}

struct Selector<I, F> {
    input: I,
    select: F,
}

/// A selector without its types, so that the hook is compiled only once.
trait AnySelector: Any {
    /// `None` if the value is still `old`.
    fn changed(&self, state: &State, old: Option<&dyn Any>) -> Option<Rc<dyn Any>>;
    fn has_input_of(&self, other: &dyn Any) -> bool;
}

impl<I: PartialEq + 'static, T: PartialEq + 'static, F: Fn(&State, &I) -> T + 'static> AnySelector for Selector<I, F> {
    fn changed(&self, state: &State, old: Option<&dyn Any>) -> Option<Rc<dyn Any>> {
        let new = (self.select)(state, &self.input);
        if old.and_then(|old| old.downcast_ref()) == Some(&new) { None } else { Some(Rc::new(new)) }
    }

    fn has_input_of(&self, other: &dyn Any) -> bool {
        other.downcast_ref::<Self>().is_some_and(|other| other.input == self.input)
    }
}

#[derive(Default)]
struct Selected {
    selector: Option<Rc<dyn AnySelector>>,
    value: Option<Rc<dyn Any>>,
}

impl Selected {
    fn refresh(&mut self, state: &State) -> bool {
        let new = self.selector.as_ref().and_then(|selector| selector.changed(state, self.value.as_deref()));
        new.map(|new| self.value = Some(new)).is_some()
    }
}

#[hook]
fn use_selector(selector: Rc<dyn AnySelector>) -> Rc<dyn Any> {
    let store = use_context::<Store>().unwrap_throw();
    let render = use_force_update();
    let selected = use_mut_ref(Selected::default);
    let previous = selected.borrow_mut().selector.replace(selector.clone());
    if !previous.is_some_and(|previous| selector.has_input_of(&*previous)) {
        store.read(|state| selected.borrow_mut().refresh(state));
    }
    let value = selected.borrow().value.clone().unwrap_throw();
    let listener = move |state: &State| selected.borrow_mut().refresh(state).then(|| render.force_update()).is_some();
    use_listener(store, false, Box::new(listener));
    value
}
