//! The shelf of lessons, and the [`Band`] above the stage that leads through one.

mod band;

pub use band::Band;

use crate::ui::components::{Button, FileButton, Glyph, hint, icon};
use crate::ui::state::course::Entry;
use crate::ui::state::{Action, Source, View, use_dispatch, use_select};
use crate::words::{self, Text, tr};
use yew::prelude::*;

#[component]
pub fn Shelf() -> Html {
    let language = words::language().tag;
    let onfile = use_dispatch().with(|file| Action::Open(Source::LessonFile(file)));
    let shelf = use_select(|state| {
        let current = state.course.as_ref().map(|course| course.lesson.title.get(state.language).to_owned());
        (state.shelf.clone(), state.finished_lessons.clone(), current)
    });
    let (entries, finished, current) = &*shelf;
    let card = |(entry, number): (&Entry, usize)| {
        html! {
            <li>
                <Button action={Action::Open(Source::Lesson(entry.name.clone()))}>
                    <span class="number">{ number }</span>
                    <strong>{ entry.title.get(language) }</strong>
                    <span>{ Text::with_markup(entry.summary.get(language)) }</span>
                    if finished.contains(&entry.name) {
                        <small class="good">{ icon(Glyph::Check) }{ tr!("lesson-done") }</small>
                    } else if entry.start {
                        <small class="start">{ tr!("lesson-start") }</small>
                    }
                </Button>
            </li>
        }
    };
    html! {
        <div class="page shelf">
            <header>
                <div><h2>{ tr!("view-lessons") }</h2>{ hint(tr!("lessons-intro")) }</div>
                <div class="row">
                    if let Some(title) = current {
                        <Button class="primary" action={Action::Show(View::Playground)}>
                            { tr!("lesson-resume", title) }
                        </Button>
                    }
                    <FileButton
                        label={tr!("open-lesson")}
                        {onfile}
                    />
                </div>
            </header>
            <ol>{ for entries.iter().zip(1..).map(card) }</ol>
        </div>
    }
}
