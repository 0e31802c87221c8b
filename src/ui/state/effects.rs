//! What an action leaves for the browser to do. News of it comes back as another action.

use super::key_file::{self, Job};
use super::{Action, Notice, Outcome, Source, Store, opening, saving};
use crate::kafka::{Worded, json};
use crate::sim::Command;
use crate::ui::browser::storage::Storage;
use crate::ui::browser::worker::{self, Request};
use crate::ui::browser::{address, files, host, patterns};
use crate::words::{Text, tr};

pub(super) enum Effect {
    Save,
    SaveFile,
    SetHash(String),
    FetchCatalogue(&'static str),
    RememberLanguage,
    RememberLesson(String),
    Open(Source),
    CancelOpening,
    /// And then run these commands, if there are any.
    LoadPatterns(Vec<Command>),
    MakeLink,
    FetchShelf,
    ReadKeys(Job),
    CancelKeys,
}

pub(super) fn perform(store: &Store, effect: Effect) {
    match effect {
        Effect::Save => saving::save_soon(store),
        Effect::SaveFile => {
            host::download("scenario.json", &store.read(|state| state.session.scenario().to_json()).into())
        }
        Effect::SetHash(hash) => address::set_hash(&hash),
        Effect::FetchCatalogue(tag) => store.attempt(async move |store| {
            store.dispatch(Action::Done(Outcome::Catalogue(tag, files::catalogue(tag).await?)));
            Ok(())
        }),
        Effect::RememberLanguage => {
            let tag = store.read(|state| state.language);
            Storage::Browser.set("language", tag);
            address::set_language(tag);
            let _ = gloo::utils::document_element().set_attribute("lang", tag);
        }
        Effect::RememberLesson(name) => saving::remember_lesson(&name),
        Effect::Open(source) => store.attempt(async move |store| opening::open_from(store, source).await),
        Effect::CancelOpening => store.0.opening.update(|ticket| ticket + 1),
        Effect::LoadPatterns(commands) => store.attempt(async move |store| {
            patterns::load().await?;
            store.dispatch(Action::Done(Outcome::PatternsLoaded));
            if !commands.is_empty() {
                store.dispatch(Action::Run(commands));
            }
            Ok(())
        }),
        Effect::MakeLink => store.attempt(make_link),
        Effect::FetchShelf => store.attempt(async |store| {
            let entries =
                files::from_site("lessons", "index", async |text| json::from_str(text).map_err(|error| error.text()));
            store.dispatch(Action::Done(Outcome::Shelf(entries.await?)));
            Ok(())
        }),
        Effect::ReadKeys(job) => wasm_bindgen_futures::spawn_local(key_file::work(store.clone(), job)),
        Effect::CancelKeys => host::cancel(key_file::CHANNEL, "cancelled"),
    }
}

/// Copies the link at once, unless the user has to be warned first.
async fn make_link(store: &Store) -> Result<(), Text> {
    let scenario = store.read(|state| state.session.scenario());
    let link = format!("{}#s={}", address::base(), worker::ask_text(&Request::Pack(scenario.to_json())).await?);
    store.dispatch(Action::Done(Outcome::Link(link.clone())));
    if address::can_be_shared(&link) && !scenario.imported_keys {
        files::copy(&link).await?;
        store.dispatch(Action::Notify(Some(Notice::news(tr!("copied")))));
    }
    Ok(())
}
