//! The page: the only code that touches the browser. Imports run one way:
//! [`views`] → [`stage`] → [`components`] → [`state`] → [`browser`].
//!
//! Start with [`state::Action`], which lists everything that can happen, and [`views::App`].

mod api;
pub mod browser;
pub mod components;
pub mod stage;
pub mod state;
pub mod views;

use browser::{address, host};
use state::{Action, State, Store};
use views::{App, AppProps};

pub fn start(loader: views::later::Loader) {
    // Yew would replace a hook that was set in any other way.
    yew::set_custom_panic_hook(Box::new(|panic| host::fail(&panic.to_string())));
    wasm_bindgen_futures::spawn_local(async {
        let early = host::take_over().await;
        let store = Store::new(State::resumed(&early, address::is_embedded()));
        let Some(root) = gloo::utils::document().get_element_by_id("app") else { return };
        yew::Renderer::<App>::with_root_and_props(
            root,
            AppProps { store: store.clone(), loader: Some(loader.clone()) },
        )
        .render();
        views::shortcuts::listen(store.clone());
        store.connect().await;
        if early.submitted {
            store.dispatch(Action::Send);
        }
        host::breathe().await;
        // A focused field would take a lesson's shortcuts, or pull an embedding page to this frame.
        host::restore_focus(store.read(|state| !state.embedded && !state.presenting && state.course.is_none()));
        api::expose(store);
        views::later::fetch_ahead(loader);
    });
}

/// The first screen as HTML, which the build puts into `index.html`.
#[cfg(feature = "prerender")]
pub fn first_screen(language: &str) -> std::io::Result<String> {
    let store = Store::new(State::new(language));
    let renderer = yew::LocalServerRenderer::<App>::with_props(AppProps { store, loader: None }).hydratable(false);
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    Ok(tokio::task::LocalSet::new().block_on(&runtime, renderer.render()))
}
