//! The course: the place to start, four chapters, and the glossary.

use super::picture::picture;
use crate::ui::components::{Button, FileButton, Glyph, hint, icon};
use crate::ui::state::making::MakingAction;
use crate::ui::state::shelf::Entry;
use crate::ui::state::work::Recent;
use crate::ui::state::{Action, Source, use_dispatch, use_select};
use crate::words::{self, TERMS, Text, tr};
use yew::prelude::*;

const START: &str = "start";
/// Each with its picture.
const CHAPTERS: [(&str, [&str; 4]); 4] = [
    ("keys", ["..[bb...]", "a>[aaao.]", "..[c....]", "..[ddd..]"]),
    ("skew", ["[aaaaaaa]", "[bc.....]", "[.......]", "[d......]"]),
    ("groups", ["[aa..]>A.", "[b...]>A.", "[ccc.]>B.", "[d...]>C?"]),
    ("failure", ["[aaa..]>A", "[bwwww]>x", "[ccc..]>B", "[xx...].."]),
];

#[component]
pub fn Shelf() -> Html {
    let onfile = use_dispatch().with(|file| Action::Open(Source::File(file)));
    let entries = use_select(|state| state.shelf.clone());
    let unlisted = use_select(|state| {
        let course = state.course.as_ref().filter(|course| course.bookmark.name.is_none());
        course.map(|course| course.lesson.title.get(state.language).to_owned())
    });
    let recent = use_select(|state| state.recent.clone());
    let draft = |draft: &Recent| {
        html! {
            <Button action={Action::Open(Source::Recent(draft.slot.id))}>
                { tr!("making-continue", title = draft.title) }
            </Button>
        }
    };
    let cards = |chapter: &str| {
        let own = entries.iter().filter(|entry| entry.chapter == chapter);
        html! { <ol>{ for own.map(|entry| html! { <Card entry={entry.clone()} /> }) }</ol> }
    };
    let chapter = |((name, rows), number): (&(&str, [&str; 4]), usize)| {
        html! {
            <section class="chapter">
                <header>
                    { picture(rows) }
                    <div>
                        <h3><small>{ tr!("chapter", number) }</small>{ words::named("chapter", name) }</h3>
                        <p>{ words::named("about-chapter", name) }</p>
                    </div>
                </header>
                { cards(name) }
            </section>
        }
    };
    let term =
        |id: &&str| html! { <div><dt>{ words::named("glossary", id) }</dt><dd>{ words::named("term", id) }</dd></div> };
    html! {
        <div class="page shelf">
            <header>
                <div><h2>{ tr!("view-lessons") }</h2>{ hint(tr!("lessons-intro")) }</div>
                <div class="row">
                    if let Some(title) = &*unlisted {
                        <Button class="primary" action={Action::ShowStage}>{ tr!("lesson-resume", title) }</Button>
                    }
                    <Button
                        action={Action::Making(MakingAction::Open)}
                    >
                        { tr!("make-lesson") }
                    </Button>
                    <FileButton label={tr!("open-lesson")} {onfile} />
                </div>
            </header>
            <div class="row drafts">{ for recent.iter().filter(|recent| recent.is_lesson).map(draft) }</div>
            if !entries.is_empty() {
                <div class="first">{ cards(START) }</div>
                { for CHAPTERS.iter().zip(1..).map(chapter) }
            }
            <section
                class="glossary"
            >
                <h3>{ tr!("glossary") }</h3>
                <dl>{ for TERMS.iter().map(term) }</dl>
            </section>
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct CardProps {
    entry: Entry,
}

#[component]
fn Card(CardProps { entry }: &CardProps) -> Html {
    let language = words::language().tag;
    let title = entry.title.get(language);
    html! {
        <li>
            <Button class="cover" action={Action::Open(Source::Lesson(entry.name.clone()))}>
                { picture(&entry.picture) }
                <strong>{ title }</strong>
                <span>{ Text::with_markup(entry.summary.get(language)) }</span>
            </Button>
            <p>
                if entry.left_at > 0 {
                    <b class="accent">{ tr!("lesson-left", step = entry.left_at + 1, count = entry.steps) }</b>
                } else if entry.chapter == START && !entry.is_finished {
                    <b class="start">{ tr!("lesson-start") }</b>
                }
                if entry.is_finished { <b class="good">{ icon(Glyph::Check) }{ tr!("lesson-done") }</b> }
                if let Some(example) = &entry.example {
                    <Button class="link" action={Action::Open(Source::Example(example.clone()))}>
                        { icon(Glyph::Play) }
                        { tr!("just-watch") }
                    </Button>
                }
            </p>
        </li>
    }
}
