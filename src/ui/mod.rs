//! The page: the only code that touches the browser. Start with `lab`, the state, and `shell`, the layout.
//!
//! Views are functions from the state to elements. They hold no rule of Kafka's, and change the simulation only
//! through commands.

mod api;
mod charts;
mod clock;
mod compose;
mod dom;
mod host;
mod inspect;
mod lab;
mod menus;
mod opening;
mod region;
mod saving;
mod selection;
mod shell;
mod shortcuts;
mod stage;
mod transport;
mod views;
mod why;
mod widgets;
mod words;
pub mod worker;

use wasm_bindgen::JsCast;

pub fn start() {
    std::panic::set_hook(Box::new(|panic| host::fail(&panic.to_string())));
    lab::spawn(async {
        if let Err(cause) = words::load(words::preferred_language()).await {
            return host::fail(&cause);
        }
        let Some(root) = host::find("#app") else { return };
        let props = region::Props { view: shell::view, pace: region::Pace::Still, after: None };
        yew::Renderer::<region::Region>::with_root_and_props(root, props).render();
        if let Err(message) = saving::restore().await {
            lab::update(&mut |lab| lab.complain(message.clone()));
        }
        host::listen("hashchange", |_| lab::attempt(opening::open_address()));
        host::listen("pagehide", |_| lab::with(saving::save));
        host::listen("keydown", |event| shortcuts::pressed(event.unchecked_ref()));
        host::listen("resize", |_| stage::measure());
        host::breathe().await;
        // A focused field would take a lesson's shortcuts, or pull an embedding page to this frame.
        if let Some(key) = host::find("#key").filter(|_| lab::read(|lab| !lab.embedded && lab.course.is_none())) {
            let _ = key.unchecked_into::<web_sys::HtmlElement>().focus();
        }
        api::expose();
    });
}
