//! A record's chip, a consumer's letter, a remark, and a countdown.

use super::{Glyph, icon, use_attention};
use crate::explain::marks::{Badge, Chip, Remark, Trait};
use crate::explain::status::Countdown;
use crate::ui::state::{Action, ClockAction, use_dispatch};
use crate::words::{self, tr};
use yew::prelude::*;

pub fn key_class(colour: usize) -> String {
    format!("key-{colour}")
}

pub fn owner_class(colour: u16) -> String {
    format!("owner-{colour}")
}

pub fn badge(Badge { letter, colour }: &Badge) -> Html {
    html! { <b class={classes!("badge", owner_class(*colour))}>{ letter }</b> }
}

pub fn remark(Remark { tone, text }: &Remark) -> Html {
    html! { <span class={tone.name()}>{ text }</span> }
}

#[derive(Properties, PartialEq)]
pub struct RecordChipProps {
    pub chip: Chip,
}

/// The style sheet shows the key and caption, or the offset, by the colouring. A trait worth a word becomes a flag.
#[component]
pub fn RecordChip(RecordChipProps { chip }: &RecordChipProps) -> Html {
    let (attention, dispatch) = (use_attention(), use_dispatch());
    let flag = [Trait::Overtook, Trait::Late, Trait::Again, Trait::Skipped]
        .into_iter()
        .find(|mark| chip.traits.contains(mark));
    let traits: Classes = chip.traits.iter().map(|mark| mark.name()).collect();
    let class = classes!(
        "chip",
        key_class(chip.colour),
        traits,
        chip.has_value.then_some("valued"),
        chip.subject.map(|subject| attention.class(subject))
    );
    html! {
        <@{if chip.subject.is_some() { "button" } else { "span" }}
            {class}
            title={chip.title.clone()}
            onclick={chip.subject.map(|subject| dispatch.on(subject.into()))}
        >
            <b>{ &chip.key }</b>
            <span>if chip.traits.contains(&Trait::Stamped) { { icon(Glyph::Timer) } }{ &chip.caption }</span>
            <i>{ chip.offset }</i>
            if let Some(mark) = flag { <em>{ words::named("trait", mark.name()) }</em> }
        </@>
    }
}

#[derive(Properties, PartialEq)]
pub struct WaitButtonProps {
    pub wait: Countdown,
    /// It stands on the thing that waits, so its setting is enough.
    #[prop_or_default]
    pub brief: bool,
}

/// Skips to the end of the wait.
#[component]
pub fn WaitButton(WaitButtonProps { wait, brief }: &WaitButtonProps) -> Html {
    let onclick = use_dispatch().on(Action::Clock(ClockAction::Skip(Some(wait.until))));
    html! {
        <button
            type="button"
            class={classes!("wait", brief.then_some("brief"))}
            title={tr!("skip-wait", what = wait.explanation)}
            {onclick}
        >
            { icon(Glyph::Timer) }
            <b>{ &wait.left }</b>
            if !brief { <span>{ &wait.what }</span> }
            <code>{ wait.setting }</code>
        </button>
    }
}
