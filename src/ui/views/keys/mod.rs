//! Your keys: taking a file, agreeing on how to read it, and the report.

mod reading;
mod report;

use crate::sim::Population;
use crate::ui::components::{Button, FileButton, Form, TextField, hint};
use crate::ui::state::key_file::{KeysAction, blob_of};
use crate::ui::state::{Action, use_dispatch, use_select};
use crate::words::tr;
use std::rc::Rc;
use web_sys::File;
use yew::prelude::*;

fn take_file(file: File) -> Action {
    Action::Keys(KeysAction::Take(file.clone().into(), file.name()))
}

fn take_sample() -> Action {
    let rows = Population::Surnames
        .weights()
        .into_iter()
        .map(|(key, people)| format!("{},{}\n", key.unwrap_or_default(), people / 1000));
    let file = blob_of(&format!("key,count\n{}", rows.collect::<String>()));
    Action::Keys(KeysAction::Take(file, tr!("sample-name").plain()))
}

#[component]
pub fn YourKeys() -> Html {
    let dispatch = use_dispatch();
    let keys = use_select(|state| state.key_file.clone());
    let ondrop = move |event: DragEvent| {
        event.prevent_default();
        event
            .data_transfer()
            .and_then(|data| data.files()?.get(0))
            .into_iter()
            .for_each(|file| dispatch.send(take_file(file)));
    };
    let has_stopped = keys.progress.is_none() && keys.report.is_none() && keys.error.is_none();
    html! {
        <div class="page keys" ondragover={|event: DragEvent| event.prevent_default()} {ondrop}>
            <header><div><h2>{ tr!("view-keys") }</h2>{ hint(tr!("keys-intro")) }</div></header>
            <div class={classes!("split", keys.file.is_none().then_some("alone"))}>
                <div class="stack">
                    <Paste is_first={keys.file.is_none()} />
                    if let Some((_, name)) = keys.file.clone() {
                        <reading::Reading
                            {name}
                            encoding={keys.encoding.clone()}
                            error={keys.error.clone()}
                            preview={keys.preview.clone()}
                        />
                    }
                </div>
                if let Some((file, _)) = keys.file.clone() {
                    <div class="stack results">
                        <report::QuestionForm question={keys.question.clone()} />
                        if let Some(share) = keys.progress {
                            <div class="panel inline">
                                <label class="field">
                                    <span>{ if keys.is_counted { tr!("analysing") } else { tr!("reading") } }</span>
                                    <progress max="100" value={((share * 100.0) as u32).to_string()} />
                                </label>
                                <Button action={Action::Keys(KeysAction::Cancel)}>{ tr!("cancel") }</Button>
                            </div>
                        }
                        if has_stopped && keys.preview.as_ref().is_some_and(|preview| preview.doubt.is_none()) {
                            <p class="panel row">
                                { tr!("cancelled") }
                                <Button action={Action::Keys(KeysAction::Ask(keys.question.clone()))}>
                                    { tr!("read-again") }
                                </Button>
                            </p>
                        }
                        if let Some(report) = keys.report.clone() {
                            <report::ReportView {file} question={keys.question.clone()} {report} />
                        }
                    </div>
                }
            </div>
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct PasteProps {
    is_first: bool,
}

#[component]
fn Paste(&PasteProps { is_first }: &PasteProps) -> Html {
    let dispatch = use_dispatch();
    let typed = use_select(|state| state.key_file.typed.clone());
    let text = Rc::clone(&*typed);
    html! {
        <Form
            class={classes!("stack", "panel", is_first.then_some("welcome"))}
            onsubmit={dispatch.with(move |()| Action::Keys(KeysAction::Paste(text.clone())))}
        >
            <TextField
                rows=5
                label={tr!("paste-keys")}
                value={typed.to_string()}
                oninput={dispatch.with(|text: String| Action::Keys(KeysAction::Type(text.into())))}
            />
            <div class="row">
                <button type="submit" class="primary">{ tr!("analyse") }</button>
                <FileButton label={tr!("choose-file")} onfile={dispatch.with(take_file)} />
                <button type="button" class="quiet" onclick={dispatch.with(|_| take_sample())}>
                    { tr!("try-sample") }
                </button>
            </div>
            if is_first { { hint(tr!("key-formats")) } }
        </Form>
    }
}
