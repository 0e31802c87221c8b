//! What floats over every view: a message, a warning about unsaved work, and the progress of a long replay.

use crate::explain::times;
use crate::ui::components::{Button, Glyph, icon};
use crate::ui::state::{Action, Notice, Source, use_select};
use crate::words::tr;
use yew::prelude::*;

#[component]
pub fn Notices() -> Html {
    let shown = use_select(|state| {
        let seeking = (!state.session.has_arrived()).then(|| (state.sim().now(), state.session.target()));
        (state.notice.clone(), state.replaying.or(seeking), state.language)
    });
    let (notice, progress, _) = &*shown;
    let at_risk = *use_select(|state| state.at_risk.map(|work| (work, work == state.work())));
    html! {
        <aside class="notices" aria-label={tr!("notices")}>
            if let Some((work, is_shown)) = at_risk {
                <div class="notice error at-risk" role="alert">
                    <p>{ tr!("error-storage") }</p>
                    if is_shown {
                        <Button action={Action::Rescue}>{ tr!("save-file") }</Button>
                    } else {
                        <Button action={Action::Open(Source::Recent(work))}>{ tr!("open-last") }</Button>
                    }
                </div>
            }
            if let Some((at, target)) = *progress {
                <div class="notice">
                    <label>
                        { tr!("replaying", at = times::clock(at), target = times::clock(target)) }
                        <progress max={target.0.to_string()} value={at.0.to_string()} />
                    </label>
                    <Button action={Action::CancelOpening}>{ tr!("cancel") }</Button>
                </div>
            }
            if let Some(Notice { text, is_error, remedy }) = notice {
                <div
                    class={classes!("notice", is_error.then_some("error"))}
                    role={if *is_error { "alert" } else { "status" }}
                >
                    <p>{ text }</p>
                    if let Some((label, action)) = remedy { <Button action={(**action).clone()}>{ label }</Button> }
                    <Button class="quiet square" action={Action::Notify(None)} label={tr!("dismiss")}>
                        { icon(Glyph::Close) }
                    </Button>
                </div>
            }
        </aside>
    }
}
