//! A lesson's step: its text, its question or how its challenge stands, and the way on.

use crate::lessons::{Offered, Reading, Standing, StepKind, Telling};
use crate::ui::components::{Button, Glyph, icon, paragraph};
use crate::ui::state::course::{Course, LessonAction};
use crate::ui::state::making::MakingAction;
use crate::ui::state::{Action, State, View, use_select};
use crate::words::{self, Text, tr};
use yew::prelude::*;

fn button(class: &'static str, label: Text, action: LessonAction) -> Html {
    html! { <Button {class} action={Action::Lesson(action)}>{ label }</Button> }
}

#[component]
pub fn Band() -> Html {
    let place = use_select(|state| Some(BarProps::of(state, state.course.as_ref()?)));
    let telling = use_select(|state| {
        let Course { lesson, bookmark, start, .. } = state.course.as_ref()?;
        Some(lesson.telling(bookmark.step, start, &bookmark.answers))
    });
    let progress = use_select(|state| Some(Progress::of(state, state.course.as_ref()?)));
    let (Some(place), Some(Telling { verdict, text, choices }), Some(progress)) = (&*place, &*telling, &*progress)
    else {
        return Html::default();
    };
    let choice = |(place, Offered { letter, text, is_chosen }): (usize, &Offered)| {
        html! {
            <Button class="choice" pressed={*is_chosen} action={Action::Lesson(LessonAction::Answer(place))}>
                <b class="letter" aria-hidden="true">{ letter }</b>
                <span>{ text }</span>
            </Button>
        }
    };
    html! {
        <section class={classes!("lesson", place.kind.name())} aria-label={tr!("lesson")}>
            <Bar ..place.clone() />
            <div class="sheet">
                <div class="lesson-text" aria-live="polite">
                    if let Some((verdict, why)) = verdict {
                        <p class="verdict"><b class={verdict.tone.name()}>{ &verdict.text }</b>{ " " }{ why }</p>
                    }
                    if !text.is_empty() {
                        <p><b class="kind">{ words::named("kind", place.kind.name()) }</b>{ " " }{ text }</p>
                    }
                    <div class="row">{ for choices.iter().enumerate().map(choice) }</div>
                    { progress.remarks() }
                </div>
                <div class="row lesson-tools">
                    // It stays when it has no more to give, or Show me would slide under the pointer.
                    if let Some(has_more) = progress.has_hint {
                        <Button action={Action::Lesson(LessonAction::Hint)} disabled={!has_more}>
                            { tr!("hint") }
                        </Button>
                    }
                    if progress.has_solution {
                        { button("", tr!("show-me"), LessonAction::ShowSolution) }
                    }
                    <Button action={Action::Lesson(LessonAction::Back)} disabled={place.index == 0}>
                        { tr!("back") }
                    </Button>
                    { button(if progress.may_go_on { "primary onward" } else { "onward" }, progress.onward.clone(), LessonAction::Next) }
                </div>
            </div>
        </section>
    }
}

/// What changes as the learner works.
#[derive(PartialEq)]
struct Progress {
    standing: Standing,
    /// Only the latest, since each gives more away than the one before.
    hint: Option<Text>,
    /// What is said once a challenge is met.
    done: Option<Text>,
    is_shown: bool,
    has_hint: Option<bool>,
    has_solution: bool,
    may_go_on: bool,
    onward: Text,
}

impl Progress {
    fn of(state: &State, course: &Course) -> Self {
        let (step, bookmark, live) =
            (course.step(), &course.bookmark, Reading { now: state.sim(), start: &course.start });
        let is_open = step.kind == StepKind::Challenge && !bookmark.is_met;
        let hint = bookmark.hints_shown.checked_sub(1).and_then(|last| step.hints.get(last));
        let onward = match (course.lesson.steps.get(bookmark.step + 1), state.next_lesson()) {
            (Some(next), _) if next.kind == StepKind::Run && step.kind == StepKind::Predict => tr!("run-it"),
            (Some(_), _) => tr!("next"),
            (None, Some(_)) if is_open => tr!("skip-lesson"),
            (None, Some(entry)) => tr!("next-lesson", title = entry.title.get(state.language)),
            (None, None) => tr!("all-lessons"),
        };
        Self {
            standing: match is_open {
                true => course.lesson.standing(bookmark.step, &live, course.answer(bookmark.step)),
                false => Standing::default(),
            },
            hint: hint.filter(|_| is_open).map(|hint| live.tell(hint)),
            done: bookmark.is_met.then(|| step.done.as_ref().map(|done| live.tell(done)).unwrap_or_default()),
            is_shown: bookmark.is_shown,
            has_hint: (is_open && !step.hints.is_empty() && !bookmark.is_shown)
                .then_some(bookmark.hints_shown < step.hints.len()),
            has_solution: is_open && !step.solution.is_empty() && !bookmark.is_shown,
            may_go_on: !is_open,
            onward,
        }
    }

    fn remarks(&self) -> Html {
        let Standing { missing, objection } = &self.standing;
        let is_lost = missing.iter().any(|missing| missing.is_lost);
        html! {
            <>
                { for self.hint.iter().map(|hint| paragraph("hint", hint)) }
                { for objection.iter().map(|objection| paragraph("warn", objection)) }
                if let (Some(done), false) = (&self.done, self.is_shown) {
                    <p class="met"><b class="good">{ icon(Glyph::Check) }{ tr!("challenge-met") }</b>{ " " }{ done }</p>
                } else if self.is_shown {
                    <p class="shown">
                        <b>{ if self.done.is_some() { tr!("challenge-shown") } else { tr!("challenge-showing") } }</b>
                        { " " }
                        { self.done.clone() }
                        { " " }
                        { button("link", tr!("try-yourself"), LessonAction::Again) }
                    </p>
                } else if !missing.is_empty() {
                    // Its numbers change all the time, which a screen reader is spared.
                    <p
                        class={classes!("missing", is_lost.then_some("bad"))}
                        aria-live={if is_lost { "polite" } else { "off" }}
                    >
                        <b>{ if is_lost { tr!("challenge-lost") } else { tr!("challenge-missing") } }</b>
                        { for missing.iter().map(|missing| html! { <>{ " " }<span>{ &missing.text }</span></> }) }
                        if is_lost { { " " }{ button("link", tr!("start-again"), LessonAction::Again) } }
                    </p>
                }
            </>
        }
    }
}

#[derive(Clone, Properties, PartialEq)]
struct BarProps {
    title: String,
    kind: StepKind,
    index: usize,
    count: usize,
    is_exploring: bool,
    /// For a lesson that is not one of the site's: whether it is being tried by its maker.
    is_on_trial: Option<bool>,
}

impl BarProps {
    fn of(state: &State, course: &Course) -> Self {
        Self {
            title: course.lesson.title.get(state.language).into(),
            kind: course.step().kind,
            index: course.bookmark.step,
            count: course.lesson.steps.len(),
            is_exploring: course.bookmark.is_exploring,
            is_on_trial: course.bookmark.name.is_none().then_some(course.bookmark.is_on_trial),
        }
    }
}

#[component]
fn Bar(&BarProps { ref title, kind, index, count, is_exploring, is_on_trial }: &BarProps) -> Html {
    let step = tr!("lesson-step", step = index + 1, count);
    let again = if kind == StepKind::Run { tr!("replay") } else { tr!("restart-step") };
    html! {
        <header>
            <Button class="quiet square" action={Action::Show(View::Lessons)} label={tr!("all-lessons")}>
                { icon(Glyph::Previous) }
            </Button>
            <h2>{ title }</h2>
            <span class="dots" role="img" aria-label={step}>
                { for (0..count).map(|dot| html! { <i class={(dot <= index).then_some("passed")} /> }) }
                <span>{ tr!("lesson-place", step = index + 1, count) }</span>
            </span>
            { match is_on_trial {
                Some(true) => html! { <Button class="quiet" action={Action::Making(MakingAction::Open)}>{ tr!("making-back") }</Button> },
                Some(false) => html! { <Button class="quiet" action={Action::Making(MakingAction::Adopt)}>{ tr!("making-adopt") }</Button> },
                None => Html::default(),
            } }
            <Button class="quiet tool" action={Action::Lesson(LessonAction::Again)} label={again.clone()}>
                { icon(Glyph::Undo) }
                <span>{ again }</span>
            </Button>
            <Button
                class="quiet tool"
                pressed={is_exploring}
                action={Action::Lesson(LessonAction::Explore(!is_exploring))}
                label={tr!("all-controls")}
            >
                { icon(Glyph::Sliders) }
                <span>{ tr!("all-controls") }</span>
            </Button>
            <Button class="quiet square leave" action={Action::Show(View::Playground)} label={tr!("leave-lesson")}>
                { icon(Glyph::Close) }
            </Button>
        </header>
    }
}
