//! The page's frame, and the four views in it.

mod compare;
mod drawer;
pub mod forms;
mod header;
mod keys;
mod lessons;
mod notices;
mod playground;
mod shortcuts;
mod transport;
mod why;

use super::components::KeptForms;
use super::state::{Provider, Store, View, use_select};
use crate::words::tr;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct AppProps {
    pub store: Store,
}

#[component]
pub fn App(AppProps { store }: &AppProps) -> Html {
    let forms = use_memo((), |()| KeptForms::default());
    html! {
        <Provider store={store.clone()}>
            <ContextProvider<KeptForms> context={(*forms).clone()}><Frame /></ContextProvider<KeptForms>>
        </Provider>
    }
}

#[component]
fn Frame() -> Html {
    shortcuts::use_shortcuts();
    let (view, language, is_blank) = *use_select(|state| (state.view, state.language, state.is_blank));
    let (presenting, embedded) = *use_select(|state| (state.presenting, state.embedded));
    // The language is the key, since a component that is given the same props would keep its old words.
    html! {
        <div class={classes!("app", presenting.then_some("presenting"), embedded.then_some("embedded"))}>
            <header::Header />
            <main>
                { match view {
                    _ if is_blank => Html::default(),
                    View::Playground => html! { <playground::Playground key={language} /> },
                    View::Lessons => html! { <lessons::Shelf key={language} /> },
                    View::Compare => html! { <compare::Compare key={language} /> },
                    View::Keys => html! { <keys::YourKeys key={language} /> },
                } }
                <p class="opening" hidden={!is_blank}>{ tr!("opening") }</p>
            </main>
            <notices::Notices />
        </div>
    }
}
