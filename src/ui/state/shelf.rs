//! The site's lessons in their chapters, and how far this browser has come in each.

use super::course::Bookmark;
use super::{Action, Outcome, Store};
use crate::kafka::{Worded, json};
use crate::lessons;
use crate::ui::browser::files;
use crate::ui::browser::storage::Storage;
use crate::words::Text;
use serde::Deserialize;
use std::rc::Rc;

/// A lesson on the shelf.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Entry {
    pub name: String,
    pub chapter: String,
    pub title: lessons::Text,
    pub summary: lessons::Text,
    pub steps: usize,
    pub example: Option<String>,
    /// In the shorthand of `views/lessons/picture.rs`.
    #[serde(default)]
    pub picture: Vec<String>,
    #[serde(skip)]
    pub is_finished: bool,
    /// The step at which it was left.
    #[serde(skip)]
    pub left_at: usize,
}

fn finished() -> Vec<String> {
    Storage::Browser.get("lessons-done").unwrap_or_default().lines().map(str::to_owned).collect()
}

pub(super) fn remember_finished(name: &str) {
    let others = finished().into_iter().filter(|other| other != name);
    Storage::Browser.set("lessons-done", &others.chain([name.into()]).map(|name| name + "\n").collect::<String>());
}

/// The list is fetched once, and the progress is read each time.
pub(super) async fn refresh(store: &Store) -> Result<(), Text> {
    let mut entries = store.read(|state| state.shelf.to_vec());
    if entries.is_empty() {
        let read = async |text: &str| json::from_str(text).map_err(|error| error.text());
        entries = files::from_site("lessons", "index", read).await?;
    }
    let finished = finished();
    for entry in &mut entries {
        entry.is_finished = finished.contains(&entry.name);
        entry.left_at = Bookmark::recall(&entry.name).map_or(0, |bookmark| bookmark.step);
    }
    store.dispatch(Action::Done(Outcome::Shelf(Rc::from(entries))));
    Ok(())
}
