//! What an action leaves for the browser to do. News of it comes back as another action.

use super::key_file;
use super::making::MakingAction;
use super::sharing::{self, Purpose};
use super::work::Recent;
use super::{Action, Outcome, Source, Store, compare, history, opening, saving, shelf};
use crate::sim::Command;
use crate::ui::browser::storage::Storage;
use crate::ui::browser::{address, files, host, patterns};

pub(super) enum Effect {
    Save,
    Download(&'static str, String),
    /// Puts the page's place into the history.
    Mark {
        is_new: bool,
    },
    FetchCatalogue(&'static str),
    RememberLanguage,
    RememberLesson(String),
    KeepComparison,
    Open(Source),
    CancelOpening,
    /// And then run these commands, if there are any.
    LoadPatterns(Vec<Command>),
    LeaveLessonToMake,
    Share(Purpose),
    RefreshShelf,
    ListRecent,
    CancelKeys,
}

pub(super) fn perform(store: &Store, effect: Effect) {
    match effect {
        Effect::Save => saving::save_soon(store),
        Effect::Download(name, content) => host::download(name, &content.into()),
        Effect::Mark { is_new } => history::mark(store, is_new),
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
        Effect::RememberLesson(name) => shelf::remember_finished(&name),
        Effect::KeepComparison => compare::keep(store),
        Effect::Open(source) => store.attempt(async move |store| {
            store.open(Box::pin(opening::open_from(store, source))).await.unwrap_or(Ok(()))
        }),
        Effect::CancelOpening => store.cancel_opening(),
        Effect::LoadPatterns(commands) => store.attempt(async move |store| {
            patterns::load().await?;
            store.dispatch(Action::Done(Outcome::PatternsLoaded));
            if !commands.is_empty() {
                store.dispatch(Action::Run(commands));
            }
            Ok(())
        }),
        Effect::LeaveLessonToMake => store.attempt(async |store| {
            let left = store.open(Box::pin(opening::open_from(store, Source::OwnWork))).await.transpose()?;
            left.into_iter().for_each(|()| store.dispatch(Action::Making(MakingAction::Open)));
            Ok(())
        }),
        Effect::Share(purpose) => store.attempt(async move |store| sharing::share(store, purpose).await),
        Effect::RefreshShelf => store.attempt(shelf::refresh),
        Effect::ListRecent => store.dispatch(Action::Done(Outcome::Recent(Recent::all()))),
        Effect::CancelKeys => host::cancel(key_file::CHANNEL, "cancelled"),
    }
}
