//! The header, with its menus of examples, sharing and shortcuts.

use super::shortcuts;
use crate::ui::browser::{address, host};
use crate::ui::components::{Button, FileButton, Glyph, hint, icon, paragraph};
use crate::ui::state::opening::EXAMPLES;
use crate::ui::state::{Action, Menu, Source, View, use_dispatch, use_select};
use crate::words::{self, LANGUAGES, Text, tr};
use yew::prelude::*;

#[component]
pub fn Header() -> Html {
    let (current, open, language, embedded) =
        *use_select(|state| (state.view, state.menu, state.language, state.embedded));
    let dispatch = use_dispatch();
    let brand = html! { <h1>{ icon(Glyph::Logo) }<span>{ "Partition Lab" }</span></h1> };
    if embedded {
        let full =
            html! { <a href={address::with("embed", "0")} target="_blank" rel="noopener">{ tr!("open-full") }</a> };
        return html! { <header class="top">{ brand }{ full }</header> };
    }
    let tab = |&view: &View| {
        html! {
            <button
                type="button"
                aria-current={(view == current).then_some("page")}
                onclick={dispatch.on(Action::Show(view))}
            >
                { words::named("view", view.name()) }
            </button>
        }
    };
    let menu = |menu: Menu, label: Text, face: Html| {
        let is_open = open == Some(menu);
        html! {
            <div class={classes!("menu", menu.name())}>
                <Button class="quiet" {label} expanded={is_open} action={Action::OpenMenu((!is_open).then_some(menu))}>
                    { face }
                </Button>
                if is_open {
                    <div class="backdrop" onclick={dispatch.on(Action::OpenMenu(None))} />
                    <div class="popup stack">
                        { match menu {
                            Menu::Examples => html! { <Examples /> },
                            Menu::Share => html! { <Share /> },
                            Menu::Shortcuts => shortcuts::sheet(),
                        } }
                    </div>
                }
            </div>
        }
    };
    let next =
        &LANGUAGES[(LANGUAGES.iter().position(|other| other.tag == language).unwrap_or(0) + 1) % LANGUAGES.len()];
    html! {
        <header class="top">
            { brand }
            <nav aria-label={tr!("views")}>{ for View::ALL.iter().map(tab) }</nav>
            <div class="tools">
                { menu(Menu::Examples, tr!("examples"), tr!("examples").into()) }
                <Button class="quiet present" action={Action::Present(true)}>{ tr!("present") }</Button>
                { menu(Menu::Share, tr!("share"), tr!("share").into()) }
                { menu(Menu::Shortcuts, tr!("shortcuts"), icon(Glyph::Help)) }
                <button type="button" class="quiet" lang={next.tag} onclick={dispatch.on(Action::Speak(next.tag))}>
                    { next.name }
                </button>
            </div>
        </header>
    }
}

#[component]
fn OpenFile() -> Html {
    let onfile = use_dispatch().with(|file| Action::Open(Source::File(file)));
    html! { <FileButton label={tr!("open-file")} {onfile} /> }
}

#[component]
fn Examples() -> Html {
    let has_earlier_work = *use_select(|state| state.earlier_work.is_some());
    let item = |name: &str| {
        html! {
            <Button class="quiet" action={Action::Open(Source::Example(name.into()))}>
                { words::named("example", name) }
            </Button>
        }
    };
    html! {
        <>
            <div class="menu-list">{ item("playground") }{ for EXAMPLES.iter().map(|example| item(example.name)) }</div>
            <div class="row">
                <OpenFile />
                if has_earlier_work { <Button action={Action::Open(Source::EarlierWork)}>{ tr!("open-last") }</Button> }
            </div>
        </>
    }
}

#[component]
fn Share() -> Html {
    let dispatch = use_dispatch();
    let made = use_select(|state| state.link.clone());
    let has_imported_keys = *use_select(|state| state.session.set_up().imported_keys);
    let link = (*made).clone().filter(|link| address::can_be_shared(link));
    let explanation = match link {
        Some(_) => tr!("share-link"),
        None if address::is_offline_file() => tr!("share-offline"),
        None if made.is_none() => tr!("share-making"),
        None => tr!("share-too-long"),
    };
    let camera = dispatch.clone();
    let save_picture = move |_| {
        camera.send(Action::Show(View::Playground));
        camera.attempt(Box::pin(async {
            host::breathe().await;
            host::save_picture().await.map_err(|error| tr!("error-picture", detail = host::describe(&error)))
        }));
    };
    html! {
        <>
            if has_imported_keys { { paragraph("bad note", &tr!("share-imported")) } }
            { hint(explanation) }
            if let Some(link) = link.clone() {
                <label class="field"><span>{ tr!("link") }</span><input type="text" readonly=true value={link} /></label>
            }
            <div
                class="row"
            >
                if let Some(link) = link.clone() {
                    <button type="button" class="primary" onclick={dispatch.copy(link.into())}>
                        { tr!("copy-link") }
                    </button>
                }
                <Button
                    class={classes!(link.is_none().then_some("primary"))}
                    action={Action::SaveFile}
                >
                    { tr!("save-file") }
                </Button>
                <OpenFile />
                <button type="button" onclick={save_picture}>{ tr!("save-picture") }</button>
            </div>
        </>
    }
}
