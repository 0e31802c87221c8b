//! The page's frame, and the four views in it.

mod compare;
mod diagnose;
mod drawer;
pub mod forms;
mod group;
mod header;
mod keys;
pub mod later;
mod lessons;
mod notices;
mod playground;
mod sharing;
pub mod shortcuts;
mod transport;
mod why;

use super::components::KeptForms;
use super::state::{Provider, Store, View, use_select};
use crate::words::tr;
use later::{Later, Loader, Section};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct AppProps {
    pub store: Store,
    /// The first screen needs none.
    pub loader: Option<Loader>,
}

#[component]
pub fn App(AppProps { store, loader }: &AppProps) -> Html {
    let forms = use_memo((), |()| KeptForms::default());
    let frame = match loader.clone() {
        Some(context) => html! { <ContextProvider<Loader> {context}><Frame /></ContextProvider<Loader>> },
        None => html! { <Frame /> },
    };
    html! {
        <Provider store={store.clone()}>
            <ContextProvider<KeptForms> context={(*forms).clone()}>{ frame }</ContextProvider<KeptForms>>
        </Provider>
    }
}

#[component]
fn Frame() -> Html {
    let (view, language, is_blank) = *use_select(|state| (state.view, state.language, state.is_blank));
    let (presenting, embedded) = *use_select(|state| (state.presenting, state.embedded));
    let in_lesson = *use_select(|state| state.course.is_some()) && view == View::Playground;
    let class = classes!(
        "app",
        presenting.then_some("presenting"),
        embedded.then_some("embedded"),
        in_lesson.then_some("in-lesson"),
        ((in_lesson || embedded || presenting) && view == View::Playground).then_some("fitted"),
    );
    // The language is the key, since a component that is given the same props would keep its old words.
    html! {
        <div {class}>
            <header::Header />
            <main>
                { match view {
                    _ if is_blank => Html::default(),
                    View::Playground => html! { <playground::Playground key={language} /> },
                    View::Lessons => html! { <Later section={Section::Shelf} key={language} /> },
                    View::Compare => html! { <Later section={Section::Compare} key={language} /> },
                    View::Group => html! { <Later section={Section::Group} key={language} /> },
                    View::Keys => html! { <Later section={Section::Keys} key={language} /> },
                } }
                <p class="opening" hidden={!is_blank}>{ tr!("opening") }</p>
            </main>
            <sharing::RoomCode />
            <notices::Notices />
        </div>
    }
}
