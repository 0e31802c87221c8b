//! Mounts one component in the browser, and records the actions that it emits.

use partition_lab::kafka::pattern::matches;
use partition_lab::scenario::{Scenario, Session};
use partition_lab::sim::{Command, Time};
use partition_lab::ui::state::{Action, Dispatch, State, Store};
use serde_json::Value;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, HtmlInputElement};
use yew::prelude::*;

/// The page's state after these commands, a second apart, on the empty Playground.
pub fn state_after(commands: Value) -> State {
    let mut session = Session::new(Scenario::playground(), matches).unwrap();
    for command in serde_json::from_value::<Vec<Command>>(commands).unwrap() {
        session.act(&[command]).unwrap();
        session.run_to(session.sim().now() + Time::seconds(1)).unwrap();
    }
    State::showing(session, "en")
}

#[derive(Properties, PartialEq)]
struct HarnessProps {
    store: Store,
    dispatch: Dispatch,
    children: Html,
}

#[component]
fn Harness(HarnessProps { store, dispatch, children }: &HarnessProps) -> Html {
    html! {
        <ContextProvider<Store> context={store.clone()}>
            <ContextProvider<Dispatch> context={dispatch.clone()}>{ children.clone() }</ContextProvider<Dispatch>>
        </ContextProvider<Store>>
    }
}

async fn rendered() {
    gloo::timers::future::TimeoutFuture::new(0).await;
}

pub struct Mounted {
    root: Element,
    actions: Rc<RefCell<Vec<Action>>>,
}

pub async fn mount(state: State, children: Html) -> Mounted {
    let root = gloo::utils::document().create_element("div").unwrap();
    gloo::utils::body().append_child(&root).unwrap();
    let actions = Rc::new(RefCell::new(Vec::new()));
    let record = actions.clone();
    let dispatch = Dispatch(Callback::from(move |action| record.borrow_mut().push(action)));
    yew::Renderer::<Harness>::with_root_and_props(
        root.clone(),
        HarnessProps { store: Store::new(state), dispatch, children },
    )
    .render();
    rendered().await;
    Mounted { root, actions }
}

impl Mounted {
    fn all<T: JsCast>(&self, selector: &str) -> Vec<T> {
        let nodes = self.root.query_selector_all(selector).unwrap();
        (0..nodes.length()).map(|index| nodes.item(index).unwrap().unchecked_into()).collect()
    }

    pub fn texts(&self, selector: &str) -> Vec<String> {
        self.all::<Element>(selector).iter().filter_map(|element| element.text_content()).collect()
    }

    /// A select or a text area, too, has what is used of an input.
    fn field(&self, label: &str) -> HtmlInputElement {
        self.all(&format!("[aria-label='{label}']")).pop().unwrap_or_else(|| panic!("no field {label}"))
    }

    pub fn value(&self, label: &str) -> String {
        self.field(label).value()
    }

    pub fn ticked(&self) -> Vec<String> {
        self.texts("label:has(:checked)")
    }

    pub async fn enter(&self, label: &str, text: &str) {
        self.field(label).set_value(text);
        for kind in ["input", "change"] {
            self.field(label).dispatch_event(&Event::new(kind).unwrap()).unwrap();
            rendered().await;
        }
    }

    /// What Enter does in a field: it presses the first submit button of the field's form.
    pub fn submit(&self, label: &str) {
        let button = self.field(label).closest("form").unwrap().unwrap().query_selector("[type=submit]").unwrap();
        button.unwrap().unchecked_into::<HtmlElement>().click();
    }

    pub async fn press(&self, name: &str) {
        let is_named = |button: &HtmlElement| {
            [button.text_content(), button.get_attribute("aria-label")].contains(&Some(name.into()))
        };
        self.all("button").into_iter().find(is_named).unwrap_or_else(|| panic!("no button {name}")).click();
        rendered().await;
    }

    pub fn emitted(&self) -> Vec<Action> {
        self.actions.take()
    }

    /// The commands that have been emitted, as a scenario would hold them.
    pub fn commands(&self) -> Value {
        let commands = self
            .emitted()
            .into_iter()
            .flat_map(|action| if let Action::Run(commands) = action { commands } else { Vec::new() });
        serde_json::to_value(commands.collect::<Vec<_>>()).unwrap()
    }
}
