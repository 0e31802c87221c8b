//! Why?: the selected thing explained in its own numbers and, apart from that, its controls.

use super::forms::Controls;
use crate::explain::Subject;
use crate::explain::close_up::Lens;
use crate::explain::marks::{Remark, Tone};
use crate::explain::why::{Block, Explanation};
use crate::lessons::Part;
use crate::ui::components::{Button, DataTable, Glyph, Pick, Scroller, facts, icon, use_attention};
use crate::ui::state::{Action, use_select};
use crate::words::{Text, tr};
use web_sys::HtmlElement;
use yew::prelude::*;

const ROWS_AT_FIRST: usize = 12;

/// The panel floats over the partitioner, between the producer and the logs. Where that would hide its subject, or be
/// far from it, it takes room at the side.
fn is_docked(subject: Subject, lens: Lens) -> bool {
    lens != Lens::Overview || subject.group().is_some() || matches!(subject, Subject::Route | Subject::Table(_))
}

fn closer_look(subject: Subject) -> Option<Lens> {
    match subject {
        Subject::Producer(_) => Some(Lens::Producer),
        Subject::Partition(_) => Some(Lens::Replicas),
        Subject::Group(_) => Some(Lens::Group),
        _ => None,
    }
}

#[component]
pub fn Why() -> Html {
    let attention = use_attention();
    let (lens, readers_only) = *use_select(|state| (state.staging.lens, state.is_about_ownership()));
    let shown = use_select(|state| {
        let subject = state.staging.selection?;
        Some((subject, Explanation::of(subject, state.sim(), &state.draft(), state.producer())))
    });
    let panel = use_node_ref();
    use_keyboard_focus(panel.clone(), attention.selected.filter(|_| attention.spot.is_none()));
    let Some((subject, Explanation { title, reasons, details })) = &*shown else { return Html::default() };
    let has_reasons = attention.trimmed_to().is_none() || attention.shows(Part::Why);
    let is_leftward = lens == Lens::Overview && !readers_only && subject.group().is_some();
    let is_docked = readers_only || is_docked(*subject, lens);
    html! {
        <section
            ref={panel}
            class={classes!("why", is_docked.then_some("docked"), is_leftward.then_some("leftward"), (!has_reasons).then_some("bench"))}
            aria-label={tr!("why")}
            tabindex="-1"
        >
            <header>
                <h2>{ title }</h2>
                if let Some(closer) = closer_look(*subject).filter(|&closer| closer != lens && attention.trimmed_to().is_none()) { <Button class="link" action={Action::Look(closer)}>{ tr!("look-inside") }</Button> }
                <Button class="quiet square" action={Action::Select(None)} label={tr!("close")}>
                    { icon(Glyph::Close) }
                </Button>
            </header>
            <Scroller key={format!("{subject:?}")} label={tr!("explanation")}>
                if has_reasons { <div class="reasons stack">{ for reasons.iter().map(block) }</div> }
                <Controls />
                if has_reasons { <div class="details stack">{ for details.iter().map(block) }</div> }
            </Scroller>
        </section>
    }
}

/// The keyboard goes into the panel when it opens, and back to where it was when it closes.
#[hook]
fn use_keyboard_focus(panel: NodeRef, subject: Option<Subject>) {
    use_effect_with(subject, move |subject| {
        let focused =
            || gloo::utils::document().active_element().map(wasm_bindgen::JsCast::unchecked_into::<HtmlElement>);
        let opener =
            focused().filter(|opener| subject.is_some() && !matches!(opener.tag_name().as_str(), "SELECT" | "INPUT"));
        panel.cast::<HtmlElement>().filter(|_| opener.is_some()).inspect(|panel| _ = panel.focus());
        move || _ = opener.filter(|_| focused() == Some(gloo::utils::body())).map(|opener| opener.focus())
    });
}

fn block(block: &Block) -> Html {
    match block {
        Block::Remark(Remark { tone, text }) => {
            let is_noted = matches!(tone, Tone::Warn | Tone::Bad);
            html! { <p class={classes!(tone.name(), is_noted.then_some("note"))}>{ text }</p> }
        }
        Block::Link(subject, name, rest) => {
            html! { <p><Pick class="link" subject={*subject}>{ name }</Pick>{ " " }{ rest }</p> }
        }
        Block::Wait(wait) => html! { <p class="warn note"><b>{ &wait.left }</b>{ " " }{ &wait.explanation }</p> },
        Block::Steps(steps, result) => {
            let step = |(name, value): &(Text, String)| html! { <li><span>{ name }</span><code>{ value }</code></li> };
            html! { <ol class="steps">{ for steps.iter().map(step) }<li class="result">{ result }</li></ol> }
        }
        Block::Facts(rows) => facts(rows),
        Block::Table(table) => html! { <DataTable table={table.clone()} folded_at={ROWS_AT_FIRST} /> },
    }
}
