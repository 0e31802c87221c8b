//! Your keys: taking files, accounting for them, and the report.

mod account;
mod layout;
mod origin;
mod question;
mod report;

use super::diagnose::Heading;
use crate::kafka::Worded;
use crate::sim::Population;
use crate::ui::browser::files;
use crate::ui::components::{Button, FileButton, Form, TextField, hint};
use crate::ui::state::key_file::{self, Answered, KeysAction};
use crate::ui::state::{Action, View, use_dispatch, use_select};
use crate::words::{Text, tr};
use std::rc::Rc;
use web_sys::File;
use yew::prelude::*;

fn take_files(files: Vec<File>) -> Action {
    Action::Keys(KeysAction::Take(files.into_iter().map(|file| (file.clone().into(), file.name())).collect()))
}

fn take_sample() -> Action {
    let row = |(key, people): (Option<String>, u64)| format!("{},{}\n", key.unwrap_or_default(), people / 1000);
    let rows: String = Population::Surnames.weights().into_iter().map(row).collect();
    Action::Keys(KeysAction::Take(vec![(files::blob_of(&format!("key,count\n{rows}")), tr!("sample-name").plain())]))
}

fn alert(why: &Text) -> Html {
    html! { <p class="bad note" role="alert">{ why }</p> }
}

#[component]
pub fn YourKeys() -> Html {
    let dispatch = use_dispatch();
    let keys = use_select(|state| state.key_file.clone());
    let (sender, inquiry) = (dispatch.clone(), keys.inquiry.clone());
    use_effect_with(keys.due(), |due| {
        due.iter().for_each(move |&job| key_file::work(sender.clone(), job, inquiry.clone()))
    });
    let ondrop = files::dropping(dispatch.with(take_files));
    let is_first = keys.inquiry.files.is_empty();
    let has_keys = keys.answered.as_ref().is_some_and(|answered| answered.analysis.result.is_some());
    let is_busy = keys.progress.is_some();
    html! {
        <div class="page keys" ondragover={|event: DragEvent| event.prevent_default()} {ondrop}>
            <Heading view={View::Keys} intro={tr!("keys-intro")} />
            <div class={classes!("split", is_first.then_some("alone"))}>
                <div class="stack">
                    <Paste {is_first} />
                    if has_keys { <question::QuestionForm question={keys.inquiry.question.clone()} /> }
                </div>
                if !is_first {
                    <div class="results">
                        if let Some(share) = keys.progress {
                            <div class="panel inline progress">
                                <label class="field">
                                    <span>{ if share < 1.0 { tr!("reading") } else { tr!("analysing") } }</span>
                                    <progress max="100" value={((share * 100.0) as u32).to_string()} />
                                </label>
                                <Button action={Action::Keys(KeysAction::Cancel)}>{ tr!("cancel") }</Button>
                            </div>
                        }
                        if let Some(answered) = keys.answered.clone() {
                            <div class="stack" aria-busy={is_busy.to_string()}><Results {answered} /></div>
                        } else if !is_busy {
                            <div class="panel stack">
                                { keys.error.as_ref().map_or_else(|| hint(tr!("cancelled")), alert) }
                                <Button action={Action::Keys(KeysAction::Again)}>{ tr!("read-again") }</Button>
                            </div>
                        }
                    </div>
                }
            </div>
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct ResultsProps {
    answered: Rc<Answered>,
}

#[component]
fn Results(ResultsProps { answered }: &ResultsProps) -> Html {
    let Answered { inquiry, analysis } = &**answered;
    html! {
        <>
            for (place, (file, reading)) in inquiry.files.iter().zip(&analysis.readings).enumerate() {
                <account::FileAccount {place} file={file.clone()} reading={reading.clone()} />
            }
            { match &analysis.result {
                Some(Ok(report)) => html! { <report::ReportView inquiry={inquiry.clone()} report={report.clone()} /> },
                Some(Err(error)) => alert(&error.text()),
                None => Html::default(),
            } }
        </>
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
                rows=3
                label={tr!("paste-keys")}
                value={typed.to_string()}
                oninput={dispatch.with(|text: String| Action::Keys(KeysAction::Type(text.into())))}
            />
            <div class="row">
                <button type="submit" class="primary">{ tr!("analyse") }</button>
                <FileButton label={tr!("choose-file")} onfiles={dispatch.with(take_files)} />
                <button type="button" class="quiet" onclick={dispatch.with(|_| take_sample())}>
                    { tr!("try-sample") }
                </button>
            </div>
            if is_first { { hint(tr!("key-formats")) }{ hint(tr!("key-pairs")) } }
        </Form>
    }
}
