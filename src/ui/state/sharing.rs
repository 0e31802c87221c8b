//! Links to the run, the lesson or the comparison, as they are at the moment of asking.

use super::{Action, Notice, Outcome, State, Store, View};
use crate::scenario::Address;
use crate::ui::browser::worker::{self, Request};
use crate::ui::browser::{address, files};
use crate::words::{Text, tr};

#[derive(Clone, Debug, PartialEq)]
pub enum Purpose {
    /// It is copied at once, unless the user has to be warned first.
    Offer,
    Copy,
    QrCode,
    Window,
    /// To copy a link to this lesson instead.
    Lesson(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub address: String,
    /// The length of its side, and its path.
    pub qr_code: Option<(i32, String)>,
}

impl State {
    /// In Compare, a link leads to the comparison instead of the run.
    pub fn shares_comparison(&self) -> bool {
        self.view == View::Compare
    }

    pub fn shares_own_keys(&self) -> bool {
        !self.shares_comparison() && self.session.has_own_keys()
    }
}

async fn comparison_address(store: &Store) -> Result<Address, Text> {
    let comparing = store.read(|state| state.comparing.clone());
    let comparison = pack(comparing.linked.or(comparing.kept).map(|json| json.to_string())).await?;
    Ok(Address { view: Some(View::Compare.name().into()), comparison, ..Address::default() })
}

async fn pack(json: Option<String>) -> Result<Option<String>, Text> {
    let Some(json) = json else { return Ok(None) };
    worker::ask_text(&Request::Pack(json)).await.map(Some)
}

/// Within a lesson it leads to the step, and holds the run only if that has left the script.
async fn present_address(store: &Store) -> Result<Address, Text> {
    let (bookmark, run) = store.read(|state| {
        let holds_run = state.course.as_ref().is_none_or(|course| state.has_left_script(course));
        let bookmark = state.course.as_ref().map(|course| course.bookmark.clone());
        (bookmark, holds_run.then(|| state.session.scenario().to_json()))
    });
    let (step, lesson) =
        (bookmark.as_ref().map(|mark| mark.step + 1), bookmark.as_ref().and_then(|mark| mark.name.clone()));
    let source = bookmark.filter(|_| lesson.is_none()).map(|bookmark| bookmark.source.to_string());
    Ok(Address { lesson, packed_lesson: pack(source).await?, step, run: pack(run).await?, ..Address::default() })
}

pub(super) async fn share(store: &Store, purpose: Purpose) -> Result<(), Text> {
    let is_comparison = store.read(State::shares_comparison);
    let fragment = match &purpose {
        Purpose::Lesson(json) => Address { packed_lesson: pack(Some(json.clone())).await?, ..Address::default() },
        _ if is_comparison => comparison_address(store).await?,
        _ => present_address(store).await?,
    };
    let link = address::link_to(&fragment.to_string());
    let can_be_shared = address::can_be_shared(&link);
    let qr_code = match purpose {
        Purpose::QrCode if can_be_shared => worker::ask_for(&Request::QrCode(link.clone())).await?,
        _ => None,
    };
    store.dispatch(Action::Done(Outcome::Link(Link { address: link.clone(), qr_code })));
    match purpose {
        Purpose::Window => address::open_window(&link),
        Purpose::QrCode => {}
        Purpose::Offer if !can_be_shared || store.read(State::shares_own_keys) => {}
        _ if !can_be_shared && is_comparison => return Err(tr!("compare-no-link")),
        _ if !can_be_shared => return Err(tr!("share-only-file")),
        _ => {
            files::copy(&link).await?;
            store.dispatch(Action::Notify(Some(Notice::news(tr!("copied")))));
        }
    }
    Ok(())
}
