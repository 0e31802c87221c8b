//! Keyboard shortcuts, and the sheet that lists them.

use crate::ui::components::hint;
use crate::ui::state::course::LessonAction;
use crate::ui::state::{Action, ClockAction, Menu, View, use_dispatch, use_select};
use crate::words::{self, tr};
use gloo::events::{EventListener, EventListenerOptions};
use std::cell::Cell;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

const ANSWERS: &str = "abcdef";
/// Each as `KeyboardEvent.key` gives it or as its letters, as the sheet shows it, and by the name of its message.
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
    (ANSWERS, "A–F", "answer"),
    ("p", "P", "present"),
    ("l", "L", "lessons"),
    ("q", "Q", "code"),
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

/// How the focus came to where it is. A control keeps its own keys only for somebody who steers by the keyboard.
#[derive(Clone, Copy, Default, PartialEq)]
enum Steering {
    #[default]
    Unknown,
    Pointer,
    Tab,
}

fn action(event: &KeyboardEvent, mode: Mode, steering: Steering) -> Option<Action> {
    let within =
        |selector| event.target_dyn_into::<Element>().and_then(|target| target.closest(selector).ok()?).is_some();
    let modified = event.ctrl_key() || event.meta_key();
    let key = match event.key().as_str() {
        "z" | "Z" if modified && event.shift_key() => "y".into(),
        "=" => "+".into(),
        key => key.to_owned(),
    };
    let letter = ANSWERS.find(&key.to_ascii_lowercase()).filter(|_| key.len() == 1);
    let wanted = if letter.is_some() { ANSWERS } else { &key };
    let &(.., name) = SHORTCUTS.iter().find(|(own, ..)| own.eq_ignore_ascii_case(wanted))?;
    let is_typing = within("textarea, input[type=text]") || steering == Steering::Tab && within("select");
    let is_taken = match name {
        "close" => false,
        "next" | "previous" => !mode.in_playground || is_typing && !within("input"),
        _ if is_typing => true,
        "play" => !mode.in_playground || steering != Steering::Pointer && within("button, summary, a, .check, .button"),
        "step" | "back" => !mode.in_playground || within(".scroller, input, select"),
        "answer" => !mode.in_playground || !mode.in_lesson,
        "present" | "lessons" | "code" | "help" => false,
        _ => !mode.in_playground,
    };
    // A key that is held down would run through a whole lesson.
    let is_held = event.repeat() && mode.in_lesson && matches!(name, "next" | "previous");
    if is_taken || is_held || event.is_composing() || event.alt_key() || modified && !matches!(name, "undo" | "redo") {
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
        "answer" => Action::Lesson(LessonAction::Answer(letter?)),
        "lessons" => Action::Show(View::Lessons),
        "code" => Action::OpenMenu(Some(Menu::QrCode)),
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
    let steering = use_memo((), |()| Cell::new(Steering::default()));
    use_effect_with(*mode, move |&mode| {
        let (window, pointed) = (gloo::utils::window(), steering.clone());
        let pointer = EventListener::new(&window, "pointerdown", move |_| pointed.set(Steering::Pointer));
        let on_key = move |event: &Event| {
            let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
            if event.key() == "Tab" {
                steering.set(Steering::Tab);
            }
            if let Some(action) = action(event, mode, steering.get()) {
                event.prevent_default();
                dispatch.send(action);
            }
        };
        let keys =
            EventListener::new_with_options(&window, "keydown", EventListenerOptions::enable_prevent_default(), on_key);
        move || drop((pointer, keys))
    });
}

pub fn sheet() -> Html {
    let row = |&(_, shown, name): &(&str, &str, &str)| {
        html! { <div><dt>{ words::named("shortcut", name) }</dt><dd><kbd>{ shown }</kbd></dd></div> }
    };
    html! { <><dl class="facts">{ for SHORTCUTS.iter().map(row) }</dl>{ hint(tr!("shortcuts-hint")) }</> }
}
