//! Keyboard shortcuts, and the sheet that lists them.

use crate::ui::components::hint;
use crate::ui::state::course::LessonAction;
use crate::ui::state::{Action, ClockAction, Menu, State, Store, View};
use crate::words::{self, tr};
use gloo::events::{EventListener, EventListenerOptions};
use std::cell::Cell;
use std::rc::Rc;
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

/// How the focus came to where it is. A control keeps its own keys only for somebody who steers by the keyboard.
#[derive(Clone, Copy, Default, PartialEq)]
enum Steering {
    #[default]
    Unknown,
    Pointer,
    Tab,
}

fn action(event: &KeyboardEvent, state: &State, steering: Steering) -> Option<Action> {
    let (in_playground, in_lesson) = (state.view == View::Playground, state.course.is_some());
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
        "next" | "previous" => !in_playground || is_typing && !within("input"),
        _ if is_typing => true,
        "play" => !in_playground || steering != Steering::Pointer && within("button, summary, a, .check, .button"),
        "step" | "back" => !in_playground || within(".scroller, input, select"),
        "answer" => !in_playground || !in_lesson,
        "present" | "lessons" | "code" | "help" => false,
        _ => !in_playground,
    };
    // A key that is held down would run through a whole lesson.
    let is_held = event.repeat() && in_lesson && matches!(name, "next" | "previous");
    if is_taken || is_held || event.is_composing() || event.alt_key() || modified && !matches!(name, "undo" | "redo") {
        return None;
    }
    Some(match name {
        "play" => Action::Clock(ClockAction::Toggle),
        "next" if in_lesson => Action::Lesson(LessonAction::Next),
        "previous" if in_lesson => Action::Lesson(LessonAction::Back),
        "step" | "next" => Action::Clock(ClockAction::StepForward),
        "back" | "previous" => Action::Clock(ClockAction::StepBack),
        "timer" => Action::Clock(ClockAction::Skip(None)),
        "faster" => Action::Clock(ClockAction::Faster),
        "slower" => Action::Clock(ClockAction::Slower),
        "send" => Action::Send,
        "undo" => Action::Undo,
        "redo" => Action::Redo,
        "present" => Action::Present(!state.presenting),
        "answer" => Action::Lesson(LessonAction::Answer(letter?)),
        "lessons" => Action::Show(View::Lessons),
        "code" => Action::OpenMenu(Some(Menu::QrCode)),
        "help" => Action::OpenMenu(Some(Menu::Shortcuts)),
        _ => Action::Escape,
    })
}

/// A key means what the state says when it is pressed, which may be ahead of what has been rendered.
pub fn listen(store: Store) {
    let (window, steering) = (gloo::utils::window(), Rc::new(Cell::new(Steering::default())));
    let pointed = steering.clone();
    EventListener::new(&window, "pointerdown", move |_| pointed.set(Steering::Pointer)).forget();
    let on_key = move |event: &Event| {
        let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
        if event.key() == "Tab" {
            steering.set(Steering::Tab);
        }
        if let Some(action) = store.read(|state| action(event, state, steering.get())) {
            event.prevent_default();
            store.dispatch(action);
        }
    };
    EventListener::new_with_options(&window, "keydown", EventListenerOptions::enable_prevent_default(), on_key)
        .forget();
}

pub fn sheet() -> Html {
    let row = |&(_, shown, name): &(&str, &str, &str)| {
        html! { <div><dt>{ words::named("shortcut", name) }</dt><dd><kbd>{ shown }</kbd></dd></div> }
    };
    html! { <><dl class="facts">{ for SHORTCUTS.iter().map(row) }</dl>{ hint(tr!("shortcuts-hint")) }</> }
}
