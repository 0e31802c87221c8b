//! A partition's replicas.

use crate::explain::Subject;
use crate::explain::close_up::replicas::{ReplicaLog, Replicas};
use crate::explain::marks::Tone;
use crate::ui::components::{Button, Pick, RecordChip, badge, hint, remark, use_attention};
use crate::ui::stage::RoomProps;
use crate::ui::state::{Action, Source, State, use_select_with};
use crate::words::tr;
use std::rc::Rc;
use yew::prelude::*;

#[component]
pub fn ReplicasStage(&RoomProps { room }: &RoomProps) -> Html {
    let replicas = use_select_with(room, |state: &State, &room| {
        Some(Rc::new(Replicas::of(state.sim(), state.partition()?, state.producer(), state.group(), room)))
    });
    (*replicas).clone().map_or_else(|| hint(tr!("need-topic")), |replicas| html! { <ReplicasView {replicas} /> })
}

#[derive(Properties, PartialEq)]
pub struct ReplicasViewProps {
    pub replicas: Rc<Replicas>,
}

#[component]
pub fn ReplicasView(ReplicasViewProps { replicas }: &ReplicasViewProps) -> Html {
    let (attention, logs) = (use_attention(), &replicas.logs);
    let leader = logs.iter().position(|log| log.is_leader);
    // The producer and the consumer stand beside the leader. Grid lines count from 1.
    let beside = format!("--row:{}", leader.unwrap_or(0) + 1);
    let log = |(index, log): (usize, &ReplicaLog)| {
        let subject = Subject::Broker(log.broker);
        let is_troubled = log.health.as_ref().is_some_and(|health| health.tone == Tone::Bad);
        let class = classes!(
            "card",
            "replica",
            log.is_leader.then_some("leader"),
            is_troubled.then_some("trouble"),
            attention.class(subject)
        );
        html! {
            <div {class} style={format!("--row:{}", index + 1)}>
                <Pick class="head" {subject}>
                    <strong>{ tr!("broker", broker = log.broker.0) }</strong>
                    { for log.health.iter().chain([&log.role]).map(remark) }
                </Pick>
                <div class="track">
                    { for log.chips.iter().map(|chip| html! { <RecordChip chip={chip.clone()} /> }) }
                    if let Some(behind) = &log.behind { <span class="behind warn">{ behind }</span> }
                    if let Some((chips, fate)) = &log.cut {
                        <div class="cut" style={format!("--from:{};--to:{}", chips.start, chips.end)}>
                            <b>{ fate }</b>
                        </div>
                    }
                    if let Some(place) = replicas.watermark.filter(|_| log.is_aligned && log.cut.is_none()) {
                        <i class="watermark" style={format!("--to:{place}")} />
                    }
                </div>
            </div>
        }
    };
    let copying = |(index, log): (usize, &ReplicaLog)| {
        let leader = leader.filter(|_| log.is_copying)?;
        let style = format!("--row:{};--rows:{}", index.min(leader) + 1, index.abs_diff(leader) + 1);
        Some(html! {
            <div class={classes!("copying", (index < leader).then_some("upward"))} {style}>
                <span>{ tr!("copies") }</span>
            </div>
        })
    };
    html! {
        <div
            class={classes!("replicas", leader.map(|_| "led"))}
            style={format!("--logs:{};--slots:{}", logs.len(), replicas.slots)}
        >
            if let Some((id, name, acks, status)) = &replicas.producer {
                <div
                    class={classes!("card", "writer", attention.class(Subject::Producer(*id)))}
                    style={beside.clone()}
                >
                    <Pick class="head" subject={Subject::Producer(*id)}><strong>{ name }</strong></Pick>
                    <p>{ acks }</p>
                    <p>{ remark(status) }</p>
                </div>
            }
            { for logs.iter().enumerate().map(log) }
            { for logs.iter().enumerate().filter_map(copying) }
            if let Some((owner, name, progress)) = &replicas.reader {
                <div class="card reader" style={beside}>
                    <strong>{ badge(owner) }{ name }</strong>
                    <p class="muted">{ progress }</p>
                </div>
            }
            <div class="under" style={format!("--to:{}", replicas.watermark.unwrap_or(0))}>
                <p class="watermark-label">
                    { if replicas.watermark.is_some() { tr!("watermark-here") } else { tr!("watermark-earlier") } }
                </p>
                <p class="in-sync">
                    { remark(&replicas.in_sync) }
                    <Pick
                        class={classes!("link", attention.class(Subject::Partition(replicas.id)))}
                        subject={Subject::Partition(replicas.id)}
                    >
                        { tr!("why") }
                    </Pick>
                </p>
                if logs.len() == 1 {
                    <p>
                        { tr!("one-replica") }
                        { " " }
                        <Button class="link" action={Action::Open(Source::Example("failover".into()))}>
                            { tr!("see-failover") }
                        </Button>
                    </p>
                }
            </div>
        </div>
    }
}
