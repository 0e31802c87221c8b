//! Keyboard shortcuts, and the sheet that lists them.

use super::dom::{El, el, field_of};
use super::lab::{self, Lab, Menu, View};
use super::views::lessons;
use super::{clock, words};
use crate::scenario::Session;
use web_sys::KeyboardEvent;

struct Shortcut {
    /// As `KeyboardEvent.key` gives it, and as the sheet shows it.
    key: &'static str,
    shown: &'static str,
    name: &'static str,
    act: fn(&mut Lab),
}

const fn shortcut(key: &'static str, shown: &'static str, name: &'static str, act: fn(&mut Lab)) -> Shortcut {
    Shortcut { key, shown, name, act }
}

const SHORTCUTS: &[Shortcut] = &[
    shortcut(" ", "Space", "play", |lab| lab.playing = !lab.playing),
    shortcut("ArrowRight", "→", "step", |lab| lab.step(true)),
    shortcut("ArrowLeft", "←", "back", |lab| lab.step(false)),
    shortcut("t", "T", "timer", Lab::skip),
    shortcut("+", "+", "faster", |lab| {
        lab.speed = *clock::SPEEDS.iter().find(|&&s| s > lab.speed).unwrap_or(&lab.speed)
    }),
    shortcut("-", "−", "slower", |lab| {
        lab.speed = *clock::SPEEDS.iter().rfind(|&&s| s < lab.speed).unwrap_or(&lab.speed)
    }),
    shortcut("s", "S", "send", Lab::send),
    shortcut("z", "Z", "undo", |lab| lab.revisit(Session::undo)),
    shortcut("y", "Y", "redo", |lab| lab.revisit(Session::redo)),
    shortcut("PageDown", "Page Down", "next", |lab| page(lab, true)),
    shortcut("PageUp", "Page Up", "previous", |lab| page(lab, false)),
    shortcut("p", "P", "present", Lab::toggle_presenting),
    shortcut("?", "?", "help", |lab| (lab.menu, lab.presenting) = (Some(Menu::Shortcuts), false)),
    shortcut("Escape", "Esc", "close", close),
];

fn page(lab: &mut Lab, forward: bool) {
    if lab.course.is_some() { lessons::turn(lab, forward) } else { lab.step(forward) }
}

fn close(lab: &mut Lab) {
    if lab.menu.take().is_none() && lab.notice.take().is_none() {
        lab.presenting = false;
    }
}

pub fn pressed(event: &KeyboardEvent) {
    let within = |selector| field_of(event).closest(selector).is_ok_and(|found| found.is_some());
    let modified = event.ctrl_key() || event.meta_key();
    let key = match event.key().as_str() {
        "z" | "Z" if modified && event.shift_key() => "y".into(),
        "=" => "+".into(),
        key => key.to_owned(),
    };
    let Some(shortcut) = SHORTCUTS.iter().find(|shortcut| shortcut.key.eq_ignore_ascii_case(&key)) else { return };
    let elsewhere = lab::read(|lab| lab.view != View::Playground);
    let taken = match shortcut.name {
        "close" => false,
        "next" | "previous" => elsewhere || within("textarea, select"),
        _ if within("input, textarea, select") => true,
        "play" => elsewhere || within("button, summary, a"),
        "step" | "back" => elsewhere || within(".scroller"),
        name => elsewhere && name != "help",
    };
    if !taken && !event.is_composing() && !event.alt_key() && (!modified || matches!(shortcut.name, "undo" | "redo")) {
        event.prevent_default();
        lab::update(&mut |lab| (shortcut.act)(lab));
    }
}

pub fn sheet() -> El {
    let row = |shortcut: &Shortcut| {
        el("div")
            .child(el("dt").child(words::named("shortcut", shortcut.name)))
            .child(el("dd").child(el("kbd").child(shortcut.shown)))
    };
    el("div")
        .child(el("dl.facts").children(SHORTCUTS.iter().map(row)))
        .child(super::widgets::hint(words::m!("shortcuts-hint")))
}
