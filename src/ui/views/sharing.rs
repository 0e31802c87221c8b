//! Sharing the run, the lesson or the comparison: the menu, and a QR code for the room.

use crate::ui::browser::{address, host};
use crate::ui::components::{Button, FileButton, Fold, Glyph, hint, icon, paragraph};
use crate::ui::state::sharing::{Link, Purpose};
use crate::ui::state::{Action, Menu, Source, State, use_dispatch, use_select};
use crate::words::{Text, tr};
use web_sys::HtmlElement;
use yew::prelude::*;

/// A QR code needs this many blank squares around it.
const QUIET_ZONE: i32 = 4;

#[derive(PartialEq)]
struct Offer {
    /// `None` while it is being made, and if it could not be used.
    link: Option<Link>,
    explanation: Text,
    has_imported_keys: bool,
    /// A file or a picture would be of the run, which Compare does not show.
    is_comparison: bool,
}

impl Offer {
    fn of(state: &State) -> Self {
        let link = state.link.clone().filter(|link| address::can_be_shared(&link.address));
        let is_comparison = state.shares_comparison();
        let explanation = match link {
            Some(_) if is_comparison => tr!("compare-share"),
            None if is_comparison && state.link.is_some() => tr!("compare-no-link"),
            Some(_) if state.course.is_some() => tr!("share-lesson"),
            Some(_) => tr!("share-link"),
            None if address::is_offline_file() => tr!("share-offline"),
            None if state.link.is_none() => tr!("share-making"),
            None => tr!("share-too-long"),
        };
        Self { link, explanation, has_imported_keys: state.shares_own_keys(), is_comparison }
    }
}

#[component]
pub fn OpenFile() -> Html {
    let onfile = use_dispatch().with(|file| Action::Open(Source::File(file)));
    html! { <FileButton label={tr!("open-file")} {onfile} /> }
}

#[component]
pub fn Share() -> Html {
    let (dispatch, offer) = (use_dispatch(), use_select(Offer::of));
    let Offer { link, explanation, has_imported_keys, is_comparison } = &*offer;
    let save_picture = move |_| {
        dispatch.send(Action::ShowStage);
        dispatch.attempt(Box::pin(async {
            host::breathe().await;
            host::save_picture().await.map_err(|error| tr!("error-picture", detail = host::describe(&error)))
        }));
    };
    html! {
        <>
            if *has_imported_keys { { paragraph("bad note", &tr!("share-imported")) } }
            { hint(explanation.clone()) }
            if let Some(link) = link {
                <label class="field">
                    <span>{ tr!("link") }</span>
                    <input type="text" readonly=true value={link.address.clone()} />
                </label>
            }
            <div
                class="row"
            >
                if link.is_some() {
                    <Button class="primary" action={Action::Share(Purpose::Copy)}>{ tr!("copy-link") }</Button>
                    <Button action={Action::OpenMenu(Some(Menu::QrCode))}>{ tr!("qr-code") }</Button>
                }
                if !is_comparison {
                    <Button class={classes!(link.is_none().then_some("primary"))} action={Action::SaveFile}>
                        { tr!("save-file") }
                    </Button>
                    <OpenFile />
                    <button type="button" onclick={save_picture}>{ tr!("save-picture") }</button>
                }
            </div>
        </>
    }
}

#[component]
pub fn RoomCode() -> Html {
    let is_open = *use_select(|state| state.menu == Some(Menu::QrCode));
    html! { if is_open { <CodeDialog /> } }
}

#[component]
fn CodeDialog() -> Html {
    let (close, offer, dialog) = (Action::OpenMenu(None), use_select(Offer::of), use_node_ref());
    let (onclick, element) = (use_dispatch().on(close.clone()), dialog.clone());
    use_effect_with((), move |()| _ = element.cast::<HtmlElement>().map(|dialog| dialog.focus()));
    let code = |(side, path): &(i32, String)| {
        let view_box = format!("{0} {0} {1} {1}", -QUIET_ZONE, side + 2 * QUIET_ZONE);
        html! { <svg viewBox={view_box} role="img" aria-label={tr!("qr-code")}><path d={path.clone()} /></svg> }
    };
    let content = match offer.link.as_ref().map(|link| &link.qr_code) {
        Some(Some(qr_code)) if offer.has_imported_keys => html! {
            <>
                { paragraph("bad note", &tr!("share-imported")) }
                <Fold summary={tr!("qr-anyway")}>{ code(qr_code) }</Fold>
            </>
        },
        Some(Some(qr_code)) => html! { <>{ code(qr_code) }{ hint(offer.explanation.clone()) }</> },
        Some(None) => paragraph("", &tr!("qr-too-long")),
        None => paragraph("", &offer.explanation),
    };
    html! {
        <>
            <div class="backdrop dimmed" {onclick} />
            <div ref={dialog} class="room-code stack" role="dialog" aria-label={tr!("qr-title")} tabindex="-1">
                <div class="row">
                    <h2>{ tr!("qr-title") }</h2>
                    <Button class="quiet square" action={close} label={tr!("close")}>{ icon(Glyph::Close) }</Button>
                </div>
                { content }
                if offer.link.is_some() { <Button action={Action::Share(Purpose::Copy)}>{ tr!("copy-link") }</Button> }
            </div>
        </>
    }
}
