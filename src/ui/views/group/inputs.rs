//! The two pastes, and the time between them.

use crate::analysis::diagnosis::Pastes;
use crate::kafka::json;
use crate::ui::browser::files;
use crate::ui::components::{Button, FileButton, Form, TextField, hint, use_edit};
use crate::ui::state::{Action, use_dispatch};
use crate::words::{Text, tr};
use std::rc::Rc;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, File};
use yew::prelude::*;

const COMMAND: &str = "kafka-consumer-groups.sh --bootstrap-server HOST:9092 --describe --group NAME";
/// A text area that held more would take seconds to lay out.
const MOST_SHOWN: usize = 200_000;

#[derive(Properties, PartialEq)]
pub struct InputsProps {
    pub pastes: Rc<Pastes>,
    pub is_first: bool,
}

fn text_at(pastes: &mut Pastes, place: usize) -> &mut String {
    if place == 0 { &mut pastes.first } else { &mut pastes.second }
}

/// `60`, `90 s` or `2 min`.
fn seconds(text: &str) -> Option<f64> {
    let (number, unit) =
        text.trim().split_at(text.trim().find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.trim().len()));
    let factor = match unit.trim() {
        "" | "s" | "秒" => 1.0,
        "m" | "min" | "分" | "分钟" => 60.0,
        _ => return None,
    };
    serde_json::from_str(number).ok().map(|number: f64| number * factor).filter(|&seconds| seconds > 0.0)
}

#[component]
pub fn Inputs(InputsProps { pastes, is_first }: &InputsProps) -> Html {
    let dispatch = use_dispatch();
    let typed = use_edit("seconds between".into(), Rc::new(String::new()));
    let set = |place: usize| {
        let pastes = pastes.clone();
        dispatch.with(move |text| {
            let mut pastes = (*pastes).clone();
            *text_at(&mut pastes, place) = text;
            Action::Paste(pastes.into())
        })
    };
    let take = |place: usize| {
        let (pastes, dispatch) = (pastes.clone(), dispatch.clone());
        Callback::from(move |files: Vec<File>| {
            let (mut pastes, sender) = ((*pastes).clone(), dispatch.clone());
            dispatch.attempt(Box::pin(async move {
                for (place, file) in (if files.len() > 1 { 0 } else { place }..2).zip(files) {
                    *text_at(&mut pastes, place) = files::paste_of(file.into()).await?;
                }
                sender.send(Action::Paste(pastes.into()));
                Ok(())
            }));
        })
    };
    let field = |place: usize, label: Text, text: &String| {
        let (onfiles, set) = (take(place), set(place));
        let (ondrop, set_long) = (files::dropping(onfiles.clone()), set.clone());
        let onpaste = move |event: Event| {
            let pasted =
                event.unchecked_ref::<ClipboardEvent>().clipboard_data().and_then(|data| data.get_data("text").ok());
            if let Some(text) = pasted.filter(|text| text.len() > MOST_SHOWN) {
                event.prevent_default();
                set_long.emit(text);
            }
        };
        html! {
            <div class="paste" ondragover={|event: DragEvent| event.prevent_default()} {ondrop} {onpaste}>
                if text.len() > MOST_SHOWN {
                    <p class="field"><span>{ &label }</span>{ tr!("account-lines", count = text.lines().count()) }</p>
                    <button type="button" class="link" onclick={set.reform(|_| String::new())}>{ tr!("clear") }</button>
                } else {
                    <TextField rows=2 {label} value={text.clone()} oninput={set} />
                    <FileButton label={tr!("or-file")} {onfiles} />
                }
            </div>
        }
    };
    let (current, keep, sender) = (pastes.clone(), typed.text(|text| text), dispatch.clone());
    let time = Callback::from(move |text: String| {
        sender.send(Action::Paste(Pastes { seconds: seconds(&text), ..(*current).clone() }.into()));
        keep.emit(text);
    });
    let shown = match pastes.seconds {
        known if seconds(&typed) == known => (*typed).clone(),
        known => known.map(|seconds| json::write(&seconds).trim_end_matches(".0").into()).unwrap_or_default(),
    };
    let sender = dispatch.clone();
    let sample = move |_| {
        let arrived = sender.with(Action::Paste);
        sender.attempt(Box::pin(async move {
            let read = async |text: &str| json::from_own(text).ok_or_else(Text::default);
            files::from_site("samples", "group", read).await.map(|pastes| arrived.emit(pastes))
        }));
    };
    html! {
        <Form class={classes!("panel", "pastes", is_first.then_some("welcome"))}>
            if *is_first {
                <div class="stack how">
                    <p class="lead">{ tr!("group-how") }</p>
                    <p>{ Text::code(COMMAND) }</p>
                    { hint(tr!("group-formats")) }
                </div>
            }
            { field(0, tr!("first-paste"), &pastes.first) }
            { field(1, tr!("second-paste"), &pastes.second) }
            <div
                class="apart"
            >
                <TextField label={tr!("seconds-between")} numeric=true value={shown} oninput={time} />
                if *is_first {
                    <button type="button" class="primary" onclick={sample}>{ tr!("try-sample") }</button>
                } else {
                    <Button class="link" action={Action::Paste(Rc::default())}>{ tr!("clear") }</Button>
                }
            </div>
        </Form>
    }
}
