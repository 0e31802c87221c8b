//! Making a lesson, beside the stage on which it is acted out.

use super::step_form::StepForm;
use crate::explain::times;
use crate::lessons::{Step, StepKind};
use crate::sim::Time;
use crate::ui::components::{Button, Glyph, Scroller, TextField, hint, icon, paragraph};
use crate::ui::state::making::{Making, MakingAction};
use crate::ui::state::{Action, use_dispatch, use_select};
use crate::words::{self, Text, tr};
use std::rc::Rc;
use yew::prelude::*;

const KINDS: [StepKind; 4] = [StepKind::Explain, StepKind::Predict, StepKind::Run, StepKind::Challenge];

fn button(class: &'static str, label: Text, action: MakingAction) -> Html {
    html! { <Button {class} action={Action::Making(action)}>{ label }</Button> }
}

#[component]
pub fn Maker() -> Html {
    let (dispatch, language) = (use_dispatch(), words::language().tag);
    let making = use_select(|state| state.making.clone());
    let Some(Making { lesson, selected, .. }) = &*making else { return Html::default() };
    let scenarios = || lesson.steps.iter().filter_map(|step| step.scenario.as_ref()).chain([&lesson.scenario]);
    let step = |(index, step): (usize, &Step)| {
        let is_selected = index == *selected;
        html! {
            <li key={index}>
                <Button class="heading" expanded={is_selected} action={Action::Making(MakingAction::Select(index))}>
                    <b>{ index + 1 }{ ". " }{ words::named("making-kind", step.kind.name()) }</b>
                    if !is_selected { <span>{ step.text.get(language) }</span> }
                </Button>
                if is_selected { <StepForm step={Rc::new(step.clone())} can_remove={lesson.can_remove(index)} /> }
            </li>
        }
    };
    let add = |kind: &StepKind| {
        let what = words::named("making-kind", kind.name());
        html! {
            <Button class="add" label={tr!("add", what)} action={Action::Making(MakingAction::Add(*kind))}>
                { what.clone() }
            </Button>
        }
    };
    html! {
        <section class="maker" aria-label={tr!("make-lesson")}>
            <header>
                <h2>{ tr!("make-lesson") }</h2>
                if !lesson.steps.is_empty() { { button("quiet", tr!("making-anew"), MakingAction::BeginAnew) } }
                <Button class="quiet square" action={Action::Making(MakingAction::Close)} label={tr!("close")}>
                    { icon(Glyph::Close) }
                </Button>
            </header>
            <Scroller class="stack" label={tr!("making-steps")}>
                <TextField
                    label={tr!("making-title")}
                    value={lesson.title.get(language).to_owned()}
                    oninput={dispatch.with(|title| Action::Making(MakingAction::Title(title)))}
                />
                if lesson.steps.is_empty() { { hint(tr!("making-intro")) } }
                <ol>{ for lesson.steps.iter().enumerate().map(step) }</ol>
            </Scroller>
            <footer class="stack">
                <Unrecorded />
                <div class="adders">{ for KINDS.iter().map(add) }</div>
                if scenarios().any(|scenario| scenario.imported_keys) {
                    { paragraph("bad note", &tr!("share-imported")) }
                }
                <div
                    class="row"
                >
                    { button("primary", tr!("making-try"), MakingAction::Try) }
                    { button("", tr!("copy-link"), MakingAction::CopyLink) }
                    { button("", tr!("save-file"), MakingAction::SaveFile) }
                </div>
            </footer>
        </section>
    }
}

/// What the next step would take in.
#[component]
fn Unrecorded() -> Html {
    let since = use_select(|state| {
        let (count, time) = state.making.as_ref()?.lesson.unrecorded(&state.session)?;
        Some((count, time.as_ms() as i64 / 1000))
    });
    hint(match *since {
        Some((0, 0)) => tr!("making-nothing-new"),
        Some((count, seconds)) => tr!("making-since", count, time = times::clock(Time::seconds(seconds))),
        None => tr!("making-afresh"),
    })
}
