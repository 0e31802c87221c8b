//! The parts of the page that the first screen does not need. Their code is downloaded when one is first shown, or
//! at the first sign of a user.

use super::{compare, drawer, group, keys, lessons, why};
use crate::ui::stage::CloseUp;
use crate::ui::state::{Action, Notice, use_dispatch};
use crate::words::tr;
use gloo::events::EventListener;
use std::cell::Cell;
use std::pin::Pin;
use std::rc::Rc;
use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    CloseUp,
    Why,
    Drawer,
    Shelf,
    Maker,
    Compare,
    Group,
    Keys,
}

impl Section {
    /// The build moves whatever only this reaches into a file of its own, so nothing but the [`Loader`] may call it.
    pub fn view(self) -> Html {
        match self {
            Self::CloseUp => html! { <CloseUp /> },
            Self::Why => html! { <why::Why /> },
            Self::Drawer => html! { <drawer::DrawerPanel /> },
            Self::Shelf => html! { <lessons::Shelf /> },
            Self::Maker => html! { <lessons::Maker /> },
            Self::Compare => html! { <compare::Compare /> },
            Self::Group => html! { <group::YourGroup /> },
            Self::Keys => html! { <keys::YourKeys /> },
        }
    }
}

/// Gives a section's view once its code has arrived, or `None` if that cannot be had.
pub type Loader = Callback<Section, Pin<Box<dyn Future<Output = Option<Html>>>>>;

/// So that the code is there by the time of a click. A failure is reported only when the code is needed.
pub fn fetch_ahead(loader: Loader) {
    let is_asked = Rc::new(Cell::new(false));
    for sign in ["pointermove", "pointerdown", "keydown"] {
        let (loader, is_asked) = (loader.clone(), is_asked.clone());
        let fetch = move |_: &Event| {
            if !is_asked.replace(true) {
                wasm_bindgen_futures::spawn_local(async move { _ = loader.emit(Section::Why).await });
            }
        };
        EventListener::once(&gloo::utils::window(), sign, fetch).forget();
    }
}

#[derive(Properties, PartialEq)]
pub struct LaterProps {
    pub section: Section,
}

#[component]
pub fn Later(&LaterProps { section }: &LaterProps) -> Html {
    let (loader, dispatch) = (use_context::<Loader>(), use_dispatch());
    let (loaded, attempt) = (use_state(|| None::<(Section, Option<Html>)>), use_state(|| 0));
    let arrived = loaded.setter();
    use_effect_with((section, *attempt), move |_| {
        let Some(loader) = loader else { return };
        wasm_bindgen_futures::spawn_local(async move {
            let view = loader.emit(section).await;
            if view.is_none() {
                dispatch.send(Action::Notify(Some(Notice::error(tr!("error-fetch", path = "views.wasm")))));
            }
            arrived.set(Some((section, view)));
        });
    });
    match loaded.as_ref().filter(|(own, _)| *own == section) {
        Some((_, Some(view))) => view.clone(),
        Some((_, None)) => html! {
            <p class="opening">
                <button type="button" class="button" onclick={move |_| attempt.set(*attempt + 1)}>
                    { tr!("try-again") }
                </button>
            </p>
        },
        None => html! { <p class="opening">{ tr!("opening") }</p> },
    }
}
