//! Under the stage: the brokers, and what Kafka is waiting for.

use crate::explain::Subject;
use crate::explain::marks::{Remark, Tone};
use crate::explain::status::{self, Countdown};
use crate::sim::BrokerId;
use crate::ui::components::{Button, Pick, WaitButton, use_attention};
use crate::ui::state::{Action, Drawer, use_select};
use crate::words::tr;
use yew::prelude::*;

/// The rest are counted, and listed with the log.
const WAITS_SHOWN: usize = 2;

#[component]
pub fn StatusLine() -> Html {
    html! { <div class="status-line"><Brokers /><Waits /></div> }
}

#[component]
fn Brokers() -> Html {
    let attention = use_attention();
    let brokers =
        use_select(|state| state.sim().world.cluster.brokers.iter().map(status::broker_health).collect::<Vec<_>>());
    let broker = |(index, health): (usize, &Remark)| {
        let subject = Subject::Broker(BrokerId::new(index));
        let class = classes!("broker", health.tone.name(), attention.class(subject));
        html! {
            <Pick {subject} {class} label={tr!("broker-is", broker = index, health = health.text)}>
                <b>{ index }</b>
                if health.tone != Tone::Good && brokers.len() <= 6 { { " " }<span>{ &health.text }</span> }
            </Pick>
        }
    };
    html! { <div class="brokers"><span>{ tr!("brokers") }</span>{ for brokers.iter().enumerate().map(broker) }</div> }
}

#[component]
fn Waits() -> Html {
    let waits = use_select(|state| {
        let waits = status::waits(state.sim());
        let shown: Vec<_> = waits.iter().take(WAITS_SHOWN).map(|wait| Countdown::of(wait, state.sim())).collect();
        (shown, waits.len().saturating_sub(WAITS_SHOWN))
    });
    let (shown, hidden) = &*waits;
    html! {
        <div class="waits">
            { for shown.iter().map(|wait| html! { <WaitButton wait={wait.clone()} /> }) }
            if *hidden > 0 {
                <Button class="link" action={Action::OpenDrawer(Some(Drawer::Log))}>
                    { tr!("and-more", count = hidden) }
                </Button>
            }
        </div>
    }
}
