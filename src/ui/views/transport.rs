//! The clock's controls and the timeline.

use super::drawer::DrawerButtons;
use crate::explain::{stepping, times};
use crate::scenario::Timed;
use crate::sim::Time;
use crate::ui::components::{Button, Glyph, Options, Select, icon, percent, use_attention};
use crate::ui::state::clock::SPEEDS;
use crate::ui::state::{Action, ClockAction, Menu, State, View, use_dispatch, use_select};
use crate::words::{Text, tr};
use web_sys::HtmlInputElement;
use yew::prelude::*;

/// The timeline is at least this long, so that a new run's thumb has somewhere to go.
const SHORTEST: Time = Time::seconds(5);
const MARK_SLOTS: i64 = 150;

#[component]
pub fn Transport() -> Html {
    let (dispatch, attention) = (use_dispatch(), use_attention());
    let (playing, speed, presenting) = *use_select(|state| (state.clock.playing, state.clock.speed, state.presenting));
    let (can_undo, can_redo) = *use_select(|state| (state.session.can_undo(), state.session.can_redo()));
    let has_wait = *use_select(|state| stepping::next_wait(state.sim()).is_some());
    let square = |glyph, label: Text, action: Action, disabled: bool| {
        html! { <Button class="quiet square" {label} {action} {disabled}>{ icon(glyph) }</Button> }
    };
    let options: Options =
        SPEEDS.iter().enumerate().map(|(index, speed)| (index.to_string(), tr!("times", speed))).collect();
    let value = SPEEDS.iter().rposition(|&other| other <= speed).unwrap_or(0).to_string();
    let onchange = dispatch.with(|index: String| Action::Clock(ClockAction::Speed(SPEEDS[index.parse().unwrap_or(0)])));
    html! {
        <section class="transport" aria-label={tr!("clock")}>
            <Button
                class="primary play"
                action={Action::Clock(ClockAction::Toggle)}
                label={if playing { tr!("pause") } else { tr!("play") }}
            >
                { icon(if playing { Glyph::Pause } else { Glyph::Play }) }
            </Button>
            <Select class="speed" bare=true label={tr!("speed")} {options} {value} {onchange} />
            { square(Glyph::Back, tr!("step-back"), Action::Clock(ClockAction::StepBack), false) }
            <Button class="quiet" action={Action::Clock(ClockAction::StepForward)}>{ tr!("step") }</Button>
            <Button
                class={classes!("quiet", attention.spot(&["next-timer"]))}
                action={Action::Clock(ClockAction::Skip(None))}
                disabled={!has_wait}
            >
                { tr!("next-timer") }
            </Button>
            <Timeline />
            { square(Glyph::Undo, tr!("undo"), Action::Undo, !can_undo) }
            { square(Glyph::Redo, tr!("redo"), Action::Redo, !can_redo) }
            <DrawerButtons />
            if presenting {
                <div class="presenter-tools">
                    <Button class="quiet" action={Action::Show(View::Lessons)}>{ tr!("view-lessons") }</Button>
                    { square(Glyph::QrCode, tr!("qr-code"), Action::OpenMenu(Some(Menu::QrCode)), false) }
                    { square(Glyph::Close, tr!("stop-presenting"), Action::Present(false), false) }
                </div>
            }
        </section>
    }
}

/// Where the commands stand, each with whether one there is a fault.
fn marks(state: &State) -> Vec<(i64, bool)> {
    let end = state.session.end().max(SHORTEST);
    let (mut rest, mut marks) = (state.session.commands(), Vec::new());
    while let Some(first) = rest.first() {
        let slot = |timed: &Timed| timed.0.0 * MARK_SLOTS / end.0;
        let (here, later) = rest.split_at(rest.partition_point(|timed| slot(timed) == slot(first)));
        marks.push((slot(first), here.iter().any(|timed| timed.1.is_fault())));
        rest = later;
    }
    marks
}

#[component]
fn Timeline() -> Html {
    let spot = use_attention().spot(&["timeline"]);
    let (at, end) =
        *use_select(|state| (state.session.target().0 / 100_000, state.session.end().max(SHORTEST).0 / 100_000));
    let (clock, marks) = (*use_select(|state| state.clock), use_select(marks));
    let oninput = use_dispatch().with(|event: InputEvent| {
        Action::Clock(ClockAction::Seek(Time::from_ms(
            event.target_unchecked_into::<HtmlInputElement>().value_as_number(),
        )))
    });
    // Yew sets an input's value before its `max`, against which the browser clamps it.
    let slider = use_node_ref();
    let input = slider.clone();
    use_effect_with((at, end), move |&(at, _)| {
        input.cast::<HtmlInputElement>().inspect(|input| input.set_value_as_number(100.0 * at as f64));
    });
    let status = match clock {
        _ if !clock.playing => tr!("paused"),
        _ if clock.is_slowed => tr!("slowed"),
        _ if clock.is_resting => tr!("resting"),
        _ => Text::default(),
    };
    let mark = |&(slot, is_fault): &(i64, bool)| {
        html! {
            <i
                class={is_fault.then_some("fault")}
                style={format!("left:{}", percent(slot as f64 / MARK_SLOTS as f64))}
            />
        }
    };
    let now = times::clock(Time::ms(100 * at));
    html! {
        <>
            <div class={classes!("timeline", spot)} style={format!("--played:{}", percent(at as f64 / end as f64))}>
                <div class="marks">{ for marks.iter().map(mark) }</div>
                <input
                    ref={slider}
                    type="range"
                    max={(100 * end).to_string()}
                    step="100"
                    aria-label={tr!("timeline")}
                    aria-valuetext={now.clone()}
                    {oninput}
                />
            </div>
            <div class="time"><strong>{ now }</strong><small>{ status }</small></div>
        </>
    }
}
