//! The Playground: a sentence or a lesson, the stage with Why? beside it, the drawer, and the clock.

use super::drawer::DrawerPanel;
use super::lessons::Band;
use super::transport::Transport;
use super::why::Why;
use crate::explain::{Subject, event_log};
use crate::kafka::Worded;
use crate::sim::Time;
use crate::ui::components::{Attention, Button, Glyph, icon};
use crate::ui::stage::{Stage, StatusLine, Toolbar};
use crate::ui::state::{Action, Source, State, use_select};
use crate::words::{self, tr};
use yew::prelude::*;

const FIRST_LESSON: &str = "same-key";
/// A screen reader is told the latest event at most this often.
const ANNOUNCE_EVERY: Time = Time::seconds(4);

fn attention(state: &State) -> Attention {
    let spotted = state.spot().and_then(|name| Subject::named(state.sim(), name));
    Attention { selected: state.staging.selection, spot: state.spot().map(Into::into), spotted }
}

#[component]
pub fn Playground() -> Html {
    let attention = use_select(attention);
    let in_lesson = *use_select(|state| state.course.is_some());
    html! {
        <ContextProvider<Attention> context={(*attention).clone()}>
            <div class="playground">
                if in_lesson { <Band /> } else { <Story /> }
                <Toolbar />
                <div class="theatre"><Stage /><Why /></div>
                <StatusLine />
                <DrawerPanel />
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
