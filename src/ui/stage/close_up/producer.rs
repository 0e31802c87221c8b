//! Inside a producer.

use crate::explain::Subject;
use crate::explain::close_up::producer::{Batch, InsideProducer, Link, Queue};
use crate::explain::marks::{Tone, key_colour};
use crate::explain::picture;
use crate::explain::working::Working;
use crate::sim::{ProducerId, Throughput};
use crate::ui::components::{Button, Pick, WaitButton, hint, key_class, percent, remark, use_attention};
use crate::ui::stage::RoomProps;
use crate::ui::stage::canvas::{ANSWER, Frame, use_canvas};
use crate::ui::stage::geometry::{Anchor, Geometry, Point, use_geometry};
use crate::ui::stage::links::ProducerLinks;
use crate::ui::state::{Action, State, use_select_with};
use crate::words::{Text, tr};
use std::rc::Rc;
use yew::prelude::*;

/// How much of the way to the broker the queues' wires take to join.
const JOINING: f32 = 0.2;
const REQUESTS_SHOWN: u32 = 5;

#[component]
pub fn ProducerStage(&RoomProps { room }: &RoomProps) -> Html {
    let in_full = use_state_eq(|| false);
    let onmore = use_callback(in_full.setter(), |_, set| set.set(true));
    let inside = use_select_with((room, *in_full), |state: &State, &(room, in_full)| {
        let (sim, producer) = (state.sim(), state.producer()?);
        let working = Working::of(&state.draft(), producer, sim);
        Some((producer.id, Rc::new(InsideProducer::of(sim, producer, &working, room, in_full))))
    });
    (*inside)
        .clone()
        .map_or_else(|| hint(tr!("need-producer")), |(id, inside)| html! { <ProducerView {id} {inside} {onmore} /> })
}

#[derive(Properties, PartialEq)]
struct ProducerViewProps {
    id: ProducerId,
    inside: Rc<InsideProducer>,
    onmore: Callback<MouseEvent>,
}

#[component]
fn ProducerView(ProducerViewProps { id, inside, onmore }: &ProducerViewProps) -> Html {
    let (frame, attention) = (use_node_ref(), use_attention());
    let geometry = use_geometry(frame.clone());
    let (producer, shown, places) = (*id, inside.clone(), geometry.clone());
    let canvas =
        use_canvas(geometry, Box::new(move |state, frame| draw_requests(state, producer, &shown, &places, frame)));
    let cell = |holder: &Option<(u32, bool)>| match holder {
        Some((partition, is_stuck)) => html! { <i class={if *is_stuck { "stuck" } else { "held" }}>{ partition }</i> },
        None => html! { <i /> },
    };
    let blocked = inside.wait.as_ref().map(|_| "trouble");
    html! {
        <div ref={frame} class="inside-producer">
            <div class="own">
                <div class={classes!("card", "application", blocked, attention.class(Subject::Producer(*id)))}>
                    <h2>{ tr!("application") }</h2>
                    <Button class="call" action={Action::Send} disabled={blocked.is_some()}>{ &inside.call }</Button>
                    <p class="status">{ remark(&inside.status) }</p>
                    if let Some(wait) = inside.wait.clone() { <WaitButton {wait} brief=true /> }
                    <ProducerLinks id={*id} />
                </div>
                <div class={classes!("card", attention.spot(&["buffer"]))}>
                    <h2>{ tr!("shared-buffer") }</h2>
                    <p class="muted">{ Text::code("buffer.memory") }</p>
                    <div class="buffer" role="img" aria-label={inside.buffer_free.text.clone()}>
                        { for inside.buffer.iter().map(cell) }
                    </div>
                    <p class="status">{ remark(&inside.buffer_free) }</p>
                </div>
            </div>
            <div class="outgoing">
                <div class="link-row headings">
                    <h2>{ tr!("batches-heading") }</h2>
                    <h2>{ tr!("requests-heading") }</h2>
                </div>
                { for inside.links.iter().map(|link| html! { <LinkView link={link.clone()} /> }) }
                if inside.hidden > 0 {
                    <p>
                        <button type="button" class="link" onclick={onmore.clone()}>
                            { tr!("more-partitions", count = inside.hidden) }
                        </button>
                    </p>
                }
            </div>
            { canvas }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct LinkViewProps {
    link: Link,
}

#[component]
fn LinkView(LinkViewProps { link }: &LinkViewProps) -> Html {
    let (attention, count) = (use_attention(), link.queues.len());
    let joins: String = (0..count)
        .map(|index| {
            let from = Point { x: 0.0, y: (index as f32 + 0.5) * 1000.0 / count as f32 };
            from.path_to(Point { x: 1000.0 * JOINING, y: 500.0 })
        })
        .collect();
    let point = |(second, share): (usize, &f32)| format!("{second},{} ", (100.0 - 100.0 * share) as i32);
    let line: String = link.history.iter().enumerate().map(point).collect();
    let (is_troubled, is_faulty) = (link.traffic.tone == Tone::Bad, link.health.tone == Tone::Bad);
    html! {
        <div class={classes!("link-row", is_troubled.then_some("trouble"))} style={format!("--queues:{count}")}>
            <div class="queues">
                { for link.queues.iter().map(|queue| queue_view(queue, attention.class(Subject::Partition(queue.id)))) }
            </div>
            <div class="wire">
                <svg viewBox="0 0 1000 1000" preserveAspectRatio="none" aria-hidden="true">
                    <path d={joins + "H1000"} />
                </svg>
                <p>{ remark(&link.traffic) }</p>
                <div class="requests">{ for (0..link.unanswered.min(REQUESTS_SHOWN)).map(|_| html! { <i /> }) }</div>
                <div>if let Some(wait) = link.wait.clone() { <WaitButton {wait} brief=true /> }</div>
            </div>
            if let Some(broker) = link.broker {
                <div
                    class={classes!("card", is_faulty.then_some("trouble"), attention.class(Subject::Broker(broker)))}
                    data-anchor={Anchor::Broker(broker)}
                >
                    <Pick class="head" subject={Subject::Broker(broker)}>
                        <strong>{ tr!("broker", broker = broker.0) }</strong>
                        { remark(&link.health) }
                    </Pick>
                    <svg
                        viewBox={format!("0 -6 {} 112", Throughput::SECONDS - 1)}
                        preserveAspectRatio="none"
                        aria-hidden="true"
                    >
                        <polygon points={format!("0,100 {line}{},100", link.history.len().saturating_sub(1))} />
                        <polyline points={line} />
                    </svg>
                    <p class="muted">{ &link.rate }</p>
                </div>
            }
        </div>
    }
}

fn queue_view(queue: &Queue, attention: Classes) -> Html {
    let batch = |Batch { dots, has_left }: &Batch| {
        html! {
            <div class={classes!("batch", has_left.then_some("left"))}>
                { for dots.iter().map(|&colour| html! { <i class={key_class(colour)} /> }) }
            </div>
        }
    };
    let class = classes!("queue", attention, queue.is_stuck.then_some("trouble"), queue.sticky.map(|_| "target"));
    html! {
        <div {class} data-anchor={Anchor::Lane(queue.id)}>
            <Pick class="name" subject={Subject::Partition(queue.id)}>{ &queue.name }</Pick>
            <div class="note">
                { remark(&queue.note) }
                if let Some(share) = queue.sticky {
                    <div class="gauge"><i style={format!("width:{}", percent(share))} /></div>
                }
            </div>
            { for queue.batches.iter().map(batch) }
        </div>
    }
}

/// Requests go out along the wire, and answers come back just under it.
fn draw_requests(state: &State, producer: ProducerId, inside: &InsideProducer, geometry: &Geometry, frame: &mut Frame) {
    let sim = state.sim();
    for link in inside.links.iter().filter(|link| link.unanswered == 0) {
        let Some(broker) = link.broker.and_then(|id| geometry.get(Anchor::Broker(id))) else { continue };
        for queue in link
            .queues
            .iter()
            .filter(|queue| Subject::Partition(queue.id).exists(sim) && !frame.is_still)
            .collect::<Vec<_>>()
        {
            let Some(from) = geometry.get(Anchor::Lane(queue.id)).map(|rect| rect.at(1.0, 0.5)) else { continue };
            let to = broker.at(0.0, 0.5);
            let joint = Point { x: from.x + JOINING * (to.x - from.x), ..to };
            picture::for_each_request(sim, producer, queue.id, |request| match request.progress {
                _ if to.x < from.x => {}
                t if request.is_answer => frame.dot(Point { y: to.y + geometry.em, ..to.bend(joint, t) }, ANSWER),
                t @ ..JOINING => frame.dot(from.bend(joint, t / JOINING), key_colour(request.key)),
                t => frame.dot(joint.bend(to, (t - JOINING) / (1.0 - JOINING)), key_colour(request.key)),
            });
        }
    }
}
