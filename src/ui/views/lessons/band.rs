//! A lesson's step: its text, its question, and the way on.

use crate::explain::marks::{Remark, Tone};
use crate::lessons::{self, Reading, StepKind};
use crate::ui::components::{Button, Glyph, icon, paragraph};
use crate::ui::state::course::{Course, LessonAction};
use crate::ui::state::{Action, State, View, use_select};
use crate::words::{self, Text, tr};
use yew::prelude::*;

/// What the script alone decides.
#[derive(PartialEq)]
struct Scripted {
    verdict: Option<Remark>,
    text: Text,
    choices: Vec<Text>,
}

#[derive(PartialEq)]
struct Shown {
    title: String,
    index: usize,
    kinds: Vec<StepKind>,
    chosen: Option<usize>,
    hints: Vec<Text>,
    /// What is said once a challenge is met.
    done: Option<Text>,
    mistake: Option<Text>,
    has_hint: bool,
    has_solution: bool,
}

fn filled(text: &lessons::Text, reading: &Reading) -> Text {
    Text::with_markup(&reading.fill(text.get(words::language().tag)))
}

impl Scripted {
    fn of(course: &Course) -> Self {
        let (lesson, reading) = (&course.lesson, Reading { now: &course.start, start: &course.start });
        let verdict = lesson.revealed_at(course.bookmark.step).and_then(|question| {
            let right = lesson.steps[question].right_choice(&reading)?;
            let answer = filled(&lesson.steps[question].choices[right].text, &reading);
            Some(match course.answer(question) {
                Some(chosen) if chosen == right => Tone::Good.says(tr!("predicted-right", answer)),
                Some(_) => Tone::Warn.says(tr!("predicted-wrong", answer)),
                None => Tone::Plain.says(tr!("predicted-nothing", answer)),
            })
        });
        let choices = course.step().choices.iter().map(|choice| filled(&choice.text, &reading)).collect();
        Self { verdict, text: filled(&course.step().text, &reading), choices }
    }
}

impl Shown {
    fn of(state: &State, course: &Course) -> Self {
        let (step, index, live) =
            (course.step(), course.bookmark.step, Reading { now: state.sim(), start: &course.start });
        let (is_open, chosen) = (step.kind == StepKind::Challenge && !course.is_met, course.answer(index));
        Self {
            title: course.lesson.title.get(state.language).into(),
            index,
            kinds: course.lesson.steps.iter().map(|step| step.kind).collect(),
            chosen,
            hints: step
                .hints
                .iter()
                .take(if is_open { course.hints_shown } else { 0 })
                .map(|hint| filled(hint, &live))
                .collect(),
            done: course.is_met.then(|| step.done.as_ref().map(|done| filled(done, &live)).unwrap_or_default()),
            mistake: (is_open && chosen.is_some())
                .then(|| if step.is_met(&live) { tr!("challenge-wrong") } else { tr!("challenge-first") }),
            has_hint: is_open && course.hints_shown < step.hints.len(),
            has_solution: is_open && !step.solution.is_empty(),
        }
    }
}

#[component]
pub fn Band() -> Html {
    let step = use_select(|state| state.course.as_ref().map(|course| (Scripted::of(course), Shown::of(state, course))));
    let Some((Scripted { verdict, text, choices }, shown)) = &*step else { return Html::default() };
    let (index, kind) = (shown.index, shown.kinds[shown.index]);
    let button = |class: &'static str, label: Text, action| {
        html! {
            <Button {class} action={Action::Lesson(action)}>{ label }</Button>
        }
    };
    let choice = |(index, text): (usize, &Text)| {
        html! {
            <Button
                class="choice"
                pressed={shown.chosen == Some(index)}
                action={Action::Lesson(LessonAction::Answer(index))}
            >
                { text }
            </Button>
        }
    };
    let again = if kind == StepKind::Run { tr!("replay") } else { tr!("restart-step") };
    let onward = if kind == StepKind::Challenge && shown.done.is_none() { "" } else { "primary" };
    html! {
        <section
            class={classes!("lesson", (kind != StepKind::Challenge).then_some("watching"))}
            aria-label={tr!("lesson")}
        >
            <header>
                <h2>{ &shown.title }</h2>
                <strong class="accent">{ words::named("kind", kind.name()) }</strong>
                <span
                    class="dots"
                    role="img"
                    aria-label={tr!("lesson-step", step = index + 1, count = shown.kinds.len())}
                >
                    { for (0..shown.kinds.len()).map(|dot| html! { <i class={(dot <= index).then_some("passed")} /> }) }
                </span>
            </header>
            <div class="lesson-text" aria-live="polite">
                <p>
                    if let Some(verdict) = verdict { <b class={verdict.tone.name()}>{ &verdict.text }{ " " }</b> }
                    { text }
                </p>
                <div class="row">{ for choices.iter().enumerate().map(choice) }</div>
                { for shown.hints.iter().map(|hint| paragraph("hint", hint)) }
                { for shown.mistake.iter().map(|mistake| paragraph("warn", mistake)) }
                if let Some(done) = &shown.done {
                    <p class="met"><b class="good">{ icon(Glyph::Check) }{ tr!("challenge-met") }</b>{ " " }{ done }</p>
                }
            </div>
            <div class="row lesson-tools">
                if shown.has_hint { { button("", tr!("hint"), LessonAction::Hint) } }
                if shown.has_solution { { button("", tr!("show-me"), LessonAction::ShowSolution) } }
                { button("quiet", again, LessonAction::Again) }
                <Button action={Action::Lesson(LessonAction::Back)} disabled={index == 0}>{ tr!("back") }</Button>
                { match shown.kinds.get(index + 1) {
                    Some(StepKind::Run) => button(onward, tr!("run-it"), LessonAction::Next),
                    Some(_) => button(onward, tr!("next"), LessonAction::Next),
                    None => button(onward, tr!("all-lessons"), LessonAction::Leave(View::Lessons)),
                } }
                <Button
                    class="quiet square"
                    action={Action::Lesson(LessonAction::Leave(View::Playground))}
                    label={tr!("leave-lesson")}
                >
                    { icon(Glyph::Close) }
                </Button>
            </div>
        </section>
    }
}
