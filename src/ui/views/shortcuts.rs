//! Keyboard shortcuts, and the sheet that lists them.

use crate::ui::components::hint;
use crate::ui::state::course::LessonAction;
use crate::ui::state::{Action, ClockAction, Menu, View, use_dispatch, use_select};
use crate::words::{self, tr};
use gloo::events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

/// Each as `KeyboardEvent.key` gives it, as the sheet shows it, and by the name of its message.
const SHORTCUTS: &[(&str, &str, &str)] = &[
    (" ", "Space", "play"),
    ("ArrowRight", "→", "step"),
    ("ArrowLeft", "←", "back"),
    ("t", "T", "timer"),
    ("+", "+", "faster"),
    ("-", "−", "slower"),
    ("s", "S", "send"),
    ("z", "Z", "undo"),
    ("y", "Y", "redo"),
    ("PageDown", "Page Down", "next"),
    ("PageUp", "Page Up", "previous"),
    ("p", "P", "present"),
    ("?", "?", "help"),
    ("Escape", "Esc", "close"),
];

/// What a key's meaning depends on.
#[derive(Clone, Copy, PartialEq)]
struct Mode {
    in_playground: bool,
    in_lesson: bool,
    presenting: bool,
}

fn action(event: &KeyboardEvent, mode: Mode) -> Option<Action> {
    let within =
        |selector| event.target_dyn_into::<Element>().and_then(|target| target.closest(selector).ok()?).is_some();
    let modified = event.ctrl_key() || event.meta_key();
    let key = match event.key().as_str() {
        "z" | "Z" if modified && event.shift_key() => "y".into(),
        "=" => "+".into(),
        key => key.to_owned(),
    };
    let &(.., name) = SHORTCUTS.iter().find(|(own, ..)| own.eq_ignore_ascii_case(&key))?;
    let is_taken = match name {
        "close" => false,
        "next" | "previous" => !mode.in_playground || within("textarea, select"),
        _ if within("input, textarea, select") => true,
        "play" => !mode.in_playground || within("button, summary, a"),
        "step" | "back" => !mode.in_playground || within(".scroller"),
        name => !mode.in_playground && name != "help",
    };
    if is_taken || event.is_composing() || event.alt_key() || modified && !matches!(name, "undo" | "redo") {
        return None;
    }
    Some(match name {
        "play" => Action::Clock(ClockAction::Toggle),
        "next" if mode.in_lesson => Action::Lesson(LessonAction::Next),
        "previous" if mode.in_lesson => Action::Lesson(LessonAction::Back),
        "step" | "next" => Action::Clock(ClockAction::StepForward),
        "back" | "previous" => Action::Clock(ClockAction::StepBack),
        "timer" => Action::Clock(ClockAction::Skip(None)),
        "faster" => Action::Clock(ClockAction::Faster),
        "slower" => Action::Clock(ClockAction::Slower),
        "send" => Action::Send,
        "undo" => Action::Undo,
        "redo" => Action::Redo,
        "present" => Action::Present(!mode.presenting),
        "help" => Action::OpenMenu(Some(Menu::Shortcuts)),
        _ => Action::Escape,
    })
}

#[hook]
pub fn use_shortcuts() {
    let dispatch = use_dispatch();
    let mode = use_select(|state| Mode {
        in_playground: state.view == View::Playground,
        in_lesson: state.course.is_some(),
        presenting: state.presenting,
    });
    use_effect_with(*mode, move |&mode| {
        let options = EventListenerOptions::enable_prevent_default();
        let listener = EventListener::new_with_options(&gloo::utils::window(), "keydown", options, move |event| {
            if let Some(action) = event.dyn_ref().and_then(|event| action(event, mode)) {
                event.prevent_default();
                dispatch.send(action);
            }
        });
        move || drop(listener)
    });
}

pub fn sheet() -> Html {
    let row = |&(_, shown, name): &(&str, &str, &str)| {
        html! { <div><dt>{ words::named("shortcut", name) }</dt><dd><kbd>{ shown }</kbd></dd></div> }
    };
    html! { <><dl class="facts">{ for SHORTCUTS.iter().map(row) }</dl>{ hint(tr!("shortcuts-hint")) }</> }
}
