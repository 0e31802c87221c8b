//! The Playground: a sentence or a lesson, the stage with Why? beside it, the drawer, and the clock.

use super::later::{Later, Section};
use super::lessons::Band;
use super::transport::Transport;
use crate::explain::event_log;
use crate::kafka::Worded;
use crate::lessons::Part;
use crate::sim::Time;
use crate::ui::components::{Attention, Button, Glyph, icon};
use crate::ui::stage::{Stage, StatusLine, Toolbar};
use crate::ui::state::{Action, Source, State, use_select};
use crate::words::{self, tr};
use yew::prelude::*;

const FIRST_LESSON: &str = "why-partitions";
/// A screen reader is told the latest event at most this often.
const ANNOUNCE_EVERY: Time = Time::seconds(4);

fn attention(state: &State) -> Attention {
    Attention {
        selected: state.staging.selection,
        spot: state.spot().map(Into::into),
        spotted: state.spotted(),
        shown: state.course.as_ref().and_then(|course| course.shown()),
    }
}

#[component]
pub fn Playground() -> Html {
    let attention = use_select(attention);
    let in_lesson = *use_select(|state| state.course.is_some());
    let has_drawer = *use_select(|state| state.staging.drawer.is_some());
    let is_making = *use_select(|state| state.making.as_ref().is_some_and(|making| making.is_open));
    // The style sheet leaves out what a lesson's step does not show.
    let left_out =
        Part::ALL.iter().filter(|&&part| in_lesson && !attention.shows(part)).map(|part| format!("no-{part}"));
    let class = classes!("playground", is_making.then_some("making"), left_out.collect::<Classes>());
    html! {
        <ContextProvider<Attention> context={(*attention).clone()}>
            <div {class}>
                if in_lesson { <Band /> } else if is_making { <Later section={Section::Maker} /> } else { <Story /> }
                <Toolbar />
                <div class="theatre">
                    <Stage><Later section={Section::CloseUp} /></Stage>
                    if attention.selected.is_some() { <Later section={Section::Why} /> }
                </div>
                <StatusLine />
                if has_drawer { <Later section={Section::Drawer} /> }
                <Transport />
                <Announcer />
            </div>
        </ContextProvider<Attention>>
    }
}

#[component]
fn Story() -> Html {
    let (example, lens) = *use_select(|state| (state.example, state.staging.lens));
    html! {
        <div class="story">
            if let Some(name) = example {
                <p><strong>{ words::named("example", name) }</strong>{ " " }{ words::named("story", name) }</p>
                <Button class="quiet square" action={Action::DismissStory} label={tr!("dismiss")}>
                    { icon(Glyph::Close) }
                </Button>
            } else {
                <p class="welcome">{ words::named("welcome", lens.name()) }</p>
                <Button class="start" action={Action::Open(Source::Lesson(FIRST_LESSON.into()))}>
                    { tr!("start-here") }
                </Button>
            }
        </div>
    }
}

#[component]
fn Announcer() -> Html {
    let latest = use_select(|state| {
        let (now, is_calm) = (state.sim().now(), state.clock.is_resting);
        let until = if is_calm { now } else { Time(now.0 / ANNOUNCE_EVERY.0 * ANNOUNCE_EVERY.0) };
        event_log::latest(state.sim(), until).cloned()
    });
    html! { <p class="unseen" aria-live="polite">{ (*latest).as_ref().map(|note| note.text().plain()) }</p> }
}
