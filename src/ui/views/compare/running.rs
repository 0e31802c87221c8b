//! Runs an experiment between the page's frames, and keeps what it found while other things are looked at.

use crate::analysis::compare::{Column, Experiment, Observer, Trials};
use crate::kafka::Worded;
use crate::scenario::ScenarioError;
use crate::ui::browser::{host, patterns};
use crate::ui::components::{paragraph, use_kept};
use crate::words::{Text, tr};
use futures_util::future::abortable;
use gloo::render::request_animation_frame;
use std::rc::Rc;
use yew::prelude::*;

/// Work between two chances for the browser to answer a click.
const SLICE_MS: f64 = 6.0;

pub struct Findings<E: Experiment> {
    pub experiment: E,
    pub columns: Vec<Column<E>>,
}

/// The same experiment always finds the same.
impl<E: Experiment> PartialEq for Findings<E> {
    fn eq(&self, other: &Self) -> bool {
        self.experiment == other.experiment
    }
}

impl<E: Experiment> Findings<E> {
    /// The columns that could be run.
    pub fn found(&self) -> Vec<(E::Variant, &<E::Observer as Observer>::Finding)> {
        self.columns.iter().filter_map(|column| Some((column.variant, column.finding.as_ref().ok()?))).collect()
    }

    /// Why the others could not. One reason is given once.
    pub fn refusals(&self, name: fn(E::Variant) -> Text) -> Html {
        let refused = self.columns.iter().filter_map(|column| Some((column.variant, column.finding.as_ref().err()?)));
        let refused: Vec<_> = refused.collect();
        let notes = refused.chunk_by(|a, b| a.1 == b.1).map(|alike| {
            let names = super::verdicts::list(alike.iter().map(|&(variant, _)| name(variant).plain()));
            paragraph("warn note", &tr!("compare-refused", names, why = reason(alike[0].1)))
        });
        notes.collect()
    }
}

/// The user wrote no scenario, so its parts go unmentioned.
fn reason(error: &ScenarioError) -> Text {
    match error {
        ScenarioError::BadSetUp { refusal } | ScenarioError::BadCommand { refusal, .. } => refusal.text(),
        _ => error.text(),
    }
}

#[derive(Properties, PartialEq)]
pub struct RunningProps<E: Experiment> {
    /// Under which its findings are kept.
    pub name: &'static str,
    pub experiment: E,
    pub show: Callback<Rc<Findings<E>>, Html>,
}

#[component]
pub fn Running<E: Experiment>(RunningProps { name, experiment, show }: &RunningProps<E>) -> Html {
    let latest = use_kept::<Option<Rc<Findings<E>>>>(name);
    let (percent, cancelled) = (use_state_eq(|| 0), use_state(|| None::<E>));
    let is_cancelled = cancelled.as_ref() == Some(experiment);
    let is_stale = latest.as_ref().is_none_or(|findings| findings.experiment != *experiment);
    let (keep, report) = (latest.clone(), percent.setter());
    use_effect_with((is_stale && !is_cancelled).then(|| experiment.clone()), move |wanted| {
        let wanted = wanted.clone();
        let (task, handle) = abortable(async move {
            let Some(experiment) = wanted else { return };
            keep.set(Some(Rc::new(run(experiment, &report).await)));
        });
        wasm_bindgen_futures::spawn_local(async move { _ = task.await });
        move || handle.abort()
    });
    let is_shown = use_after_first_frame() && !(is_stale && is_cancelled);
    let (toggle, next) = (cancelled.setter(), (!is_cancelled).then(|| experiment.clone()));
    html! {
        <div class="results">
            if is_stale {
                <div class="progress panel stack">
                    <p>{ if is_cancelled { tr!("cancelled") } else { tr!("compare-running") } }</p>
                    <progress
                        max="100"
                        value={percent.to_string()}
                        aria-label={tr!("compare-running")}
                        hidden={is_cancelled}
                    />
                    <button type="button" onclick={move |_| toggle.set(next.clone())}>
                        { if is_cancelled { tr!("compare-run-again") } else { tr!("cancel") } }
                    </button>
                </div>
            }
            if let Some(findings) = latest.as_ref().filter(|_| is_shown) {
                <div class="stack" aria-busy={is_stale.to_string()}>{ show.emit(findings.clone()) }</div>
            }
        </div>
    }
}

/// A large group's form and its findings together take longer to draw than a click may.
#[hook]
fn use_after_first_frame() -> bool {
    let has_passed = use_state_eq(|| false);
    let pass = has_passed.setter();
    use_effect_with((), move |()| {
        let frame = request_animation_frame(move |_| {
            wasm_bindgen_futures::spawn_local(async move {
                host::breathe().await;
                pass.set(true);
            })
        });
        move || drop(frame)
    });
    *has_passed
}

async fn run<E: Experiment>(experiment: E, percent: &UseStateSetter<u32>) -> Findings<E> {
    let (mut trials, mut is_done) = (Trials::new(experiment.clone(), patterns::matcher), false);
    while !is_done {
        percent.set((100.0 * trials.progress()) as u32);
        host::breathe().await;
        let began = host::now();
        while !is_done && host::now() - began < SLICE_MS {
            is_done = trials.advance();
        }
    }
    host::breathe().await;
    Findings { experiment, columns: trials.finish() }
}
