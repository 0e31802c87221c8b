//! The header, with its menus of examples, sharing and shortcuts.

use super::sharing::{OpenFile, Share};
use super::shortcuts;
use crate::ui::browser::address;
use crate::ui::components::{Button, Glyph, icon};
use crate::ui::state::opening::EXAMPLES;
use crate::ui::state::sharing::Purpose;
use crate::ui::state::work::Recent;
use crate::ui::state::{Action, Menu, Source, State, View, use_dispatch, use_select};
use crate::words::{self, LANGUAGES, Text, tr};
use yew::prelude::*;

#[component]
pub fn Header() -> Html {
    let (open, language, embedded, presenting) =
        *use_select(|state| (state.menu, state.language, state.embedded, state.presenting));
    let current = *use_select(|state| match state.view {
        View::Playground if state.course.is_some() => View::Lessons,
        view => view,
    });
    // Diagnose leads to whichever of its two has something in it.
    let diagnose = *use_select(|state| match state.view {
        view @ (View::Group | View::Keys) => view,
        _ if state.pastes.first.is_empty() && !state.key_file.inquiry.files.is_empty() => View::Keys,
        _ => View::Group,
    });
    let dispatch = use_dispatch();
    let brand = html! { <h1>{ icon(Glyph::Logo) }<span>{ "Partition Lab" }</span></h1> };
    if embedded {
        return html! { <header class="top">{ brand }<FullWindow /></header> };
    }
    let tab = |&view: &View| {
        html! {
            <button
                type="button"
                aria-current={(view == current).then_some("page")}
                onclick={dispatch.on(Action::Show(view))}
            >
                { words::named("view", if view == diagnose { "diagnose" } else { view.name() }) }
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
                            Menu::Share | Menu::QrCode => html! { <Share /> },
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
            <nav aria-label={tr!("views")}>
                { for [View::Playground, View::Lessons, View::Compare, diagnose].iter().map(tab) }
            </nav>
            <div class="tools">
                { menu(Menu::Examples, tr!("examples"), tr!("examples").into()) }
                <Button class="quiet present" action={Action::Present(!presenting)}>
                    { if presenting { tr!("stop-presenting") } else { tr!("present") } }
                </Button>
                { menu(Menu::Share, tr!("share"), tr!("share").into()) }
                { menu(Menu::Shortcuts, tr!("shortcuts"), icon(Glyph::Help)) }
                <button type="button" class="quiet" lang={next.tag} onclick={dispatch.on(Action::Speak(next.tag))}>
                    { next.name }
                </button>
            </div>
        </header>
    }
}

/// Its address leads to what was embedded, and a click takes along what the reader has made of that.
#[component]
fn FullWindow() -> Html {
    let href = address::link_to(&use_select(State::hash));
    let onclick = use_dispatch().with(|click: MouseEvent| {
        click.prevent_default();
        Action::Share(Purpose::Window)
    });
    html! { <a {href} target="_blank" rel="noopener" {onclick}>{ tr!("open-full") }</a> }
}

#[component]
fn Examples() -> Html {
    let recent = use_select(|state| state.recent.clone());
    let item = |name: &str| {
        html! {
            <Button class="quiet" action={Action::Open(Source::Example(name.into()))}>
                { words::named("example", name) }
            </Button>
        }
    };
    let earlier = |Recent { slot, title, commands, is_lesson }: &Recent| {
        let label = if *is_lesson {
            tr!("work-lesson", title)
        } else if *commands + title.len() == 0 {
            tr!("earlier-work")
        } else {
            tr!("work", title, count = commands)
        };
        html! { <Button class="quiet" action={Action::Open(Source::Recent(slot.id))}>{ label }</Button> }
    };
    html! {
        <>
            <div class="menu-list">{ item("playground") }{ for EXAMPLES.iter().map(|example| item(example.name)) }</div>
            <div class="row">
                <OpenFile />
                if let Some(last) = recent.first() {
                    <Button action={Action::Open(Source::Recent(last.slot.id))}>{ tr!("open-last") }</Button>
                }
            </div>
            if recent.len() > 1 {
                <h2>{ tr!("earlier-work") }</h2>
                <div class="menu-list">{ for recent[1..].iter().map(earlier) }</div>
            }
        </>
    }
}
