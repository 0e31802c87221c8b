//! Groups, and their consumers' cards.

use crate::explain::Subject;
use crate::explain::marks::Tone;
use crate::explain::overview::groups::{Card, GroupBox, Groups, Size, Token, Tokens};
use crate::sim::{Command, Subscription};
use crate::ui::components::{
    Button, Glyph, Options, Pick, RecordChip, Select, badge, icon, owner_class, percent, remark, use_attention,
};
use crate::ui::stage::geometry::Anchor;
use crate::ui::state::{Action, Addition, use_dispatch};
use crate::words::{Text, tr};
use std::rc::Rc;
use yew::prelude::*;

const TOPICS_SHOWN: usize = 2;

#[derive(Properties, PartialEq)]
pub struct GroupListProps {
    pub groups: Groups,
}

#[component]
pub fn GroupList(GroupListProps { groups }: &GroupListProps) -> Html {
    let (attention, size) = (use_attention(), groups.size);
    let add_consumer = |group: &GroupBox| {
        let label = if groups.boxes.len() == 1 {
            tr!("add", what = tr!("consumer"))
        } else {
            tr!("add-consumer-to", group = group.name)
        };
        html! {
            <Button class="add" action={Action::Add(Addition::Consumer(group.id))} {label}>{ tr!("consumer") }</Button>
        }
    };
    let group = |group: &GroupBox| {
        let subject = Subject::Group(group.id);
        let card = |card: &Rc<Card>| html! { <ConsumerCard key={card.id.0} card={card.clone()} {size} /> };
        html! {
            <div key={group.id.0} class="group" style={format!("--cards:{}", group.cards.len())}>
                <h2>
                    <Pick class={attention.class(subject)} {subject}>{ &group.name }</Pick>
                    if groups.boxes.len() > 1 {
                        { add_consumer(group) }
                    } else {
                        <span class="muted">{ &group.kind }</span>
                    }
                </h2>
                <div class="remarks" data-anchor={Anchor::Group(group.id)}>
                    if group.unowned.count > 0 {
                        <span class="unowned bad">{ tr!("unowned") }{ tokens(&group.unowned) }</span>
                    }
                    { for group.remarks.iter().map(remark) }
                    if group.hidden > 0 {
                        <Pick class="link" {subject}>{ tr!("more-consumers", count = group.hidden) }</Pick>
                    }
                </div>
                <div class="members">{ for group.cards.iter().map(card) }</div>
            </div>
        }
    };
    let class = match size {
        Size::Card { .. } => "cards",
        Size::Strip => "cards strip",
        Size::Row { columns: 1 } => "rows",
        Size::Row { .. } => "rows two",
        Size::Tile => "tiles",
    };
    html! {
        <div class={classes!("groups", class)}>
            <>{ for groups.boxes.iter().map(group) }</>
            <div class="foot">
                if let [only] = &groups.boxes[..] { { add_consumer(only) } }
                <Button class="add" action={Action::Add(Addition::Group)} label={tr!("add", what = tr!("group"))}>
                    { tr!("group") }
                </Button>
            </div>
        </div>
    }
}

fn tokens(Tokens { shown, count }: &Tokens) -> Html {
    let token = |Token { name, is_stranded, is_arriving }: &Token| {
        html! {
            <b class={classes!("token", is_stranded.then_some("stranded"), is_arriving.then_some("arriving"))}>
                { name }
            </b>
        }
    };
    html! {
        <span class="tokens" title={tr!("partition-count", count)}>
            { for shown.iter().map(token) }
            if *count > shown.len() { <span>{ if shown.is_empty() { "×" } else { "+" } }{ count - shown.len() }</span> }
        </span>
    }
}

#[derive(Properties, PartialEq)]
pub struct ConsumerCardProps {
    pub card: Rc<Card>,
    pub size: Size,
}

#[component]
pub fn ConsumerCard(ConsumerCardProps { card, size }: &ConsumerCardProps) -> Html {
    let (subject, attention) = (Subject::Consumer(card.group, card.id), use_attention());
    let state = card.status.as_ref().map(|status| if status.tone == Tone::Bad { "trouble" } else { "idle" });
    let class = classes!("card", "consumer", owner_class(card.badge.colour), state, attention.class(subject));
    let (has_subscription, token_line, has_tray) = match *size {
        Size::Card { subscription, token_line, tray } => (subscription, token_line, tray),
        Size::Strip => (false, false, true),
        Size::Row { .. } | Size::Tile => (false, false, false),
    };
    let summary = card
        .status
        .as_ref()
        .map_or_else(|| tr!("partition-count", count = card.tokens.count), |status| status.text.clone());
    let label =
        (*size == Size::Tile).then(|| tr!("consumer-is", consumer = card.name, letter = card.badge.letter, summary));
    let has_room = card.status.is_none() && card.load.is_none() || has_subscription && card.tokens.count < 3;
    let shows_tokens = !token_line && !matches!(size, Size::Tile | Size::Strip) && has_room;
    html! {
        <div {class} data-anchor={Anchor::Consumer(card.group, card.id)}>
            <Pick class="head" {subject} {label}>
                { badge(&card.badge) }
                <strong>{ &card.name }</strong>
                if let Some(status) = card.status.as_ref().filter(|_| *size != Size::Tile && !has_tray) {
                    { remark(status) }
                }
                if let Some(done) = card.done.as_ref().filter(|_| shows_tokens) {
                    <span class="muted">{ done }</span>
                } else if shows_tokens {
                    { tokens(&card.tokens) }
                }
                if let Some(load) = card.load.as_ref().filter(|_| card.status.is_none()) {
                    <span class={classes!("load", load.is_over.then_some("over"))}>
                        <span class="gauge">
                            <i style={format!("width:{}", percent(f64::from(load.percent) / 100.0))} />
                        </span>
                        <span>{ &load.label }</span>
                    </span>
                }
            </Pick>
            if has_subscription { <Subscribed card={card.clone()} /> }
            if token_line {
                <div class="line">
                    <span>{ tr!("owns") }</span>
                    if card.tokens.count > 0 { { tokens(&card.tokens) } } else { { tr!("nothing") } }
                </div>
            }
            if has_tray {
                <div class="tray" title={tr!("tray-title", count = card.processed)}>
                    if let Some(status) = &card.status { <p>{ remark(status) }</p> }
                    <div>{ for card.tray.iter().rev().map(|chip| html! { <RecordChip chip={chip.clone()} /> }) }</div>
                </div>
            }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct SubscribedProps {
    card: Rc<Card>,
}

/// A list of topics is edited right here. Anything else opens its form.
#[component]
fn Subscribed(SubscribedProps { card }: &SubscribedProps) -> Html {
    let (dispatch, subject) = (use_dispatch(), Subject::Subscription(card.group, card.id));
    let subscribe = |consumer: &str, topics| {
        Action::from(Command::Subscribe { consumer: consumer.into(), subscription: Some(Subscription::Topics(topics)) })
    };
    let other = |verb: Text, text: String| {
        html! { <div class="line"><span>{ verb }</span><Pick class="topic" {subject}><code>{ text }</code></Pick></div> }
    };
    let topics = match card.subscription.as_deref() {
        None => Vec::new(),
        Some(Subscription::Topics(topics)) => topics.clone(),
        Some(Subscription::Pattern(pattern) | Subscription::Re2j(pattern)) => {
            return other(tr!("subscribes"), pattern.clone());
        }
        Some(Subscription::Assign(topics)) => {
            return other(Text::code("assign()"), Subscription::partition_names(topics).join(" "));
        }
    };
    let pill = |topic: &String| {
        let rest = topics.iter().filter(|other| *other != topic).cloned().collect();
        html! {
            <span class="topic">
                <Pick {subject}>{ topic }</Pick>
                if topics.len() > 1 {
                    <Button
                        action={subscribe(&card.name, rest)}
                        label={tr!("drop-topic", consumer = card.name, topic)}
                    >
                        { icon(Glyph::Close) }
                    </Button>
                }
            </span>
        }
    };
    let (consumer, listed) = (card.name.clone(), topics.clone());
    let onchange = dispatch.with(move |topic| subscribe(&consumer, listed.iter().cloned().chain([topic]).collect()));
    html! {
        <div class="line">
            <span>{ tr!("subscribes") }</span>
            { for topics.iter().take(TOPICS_SHOWN).map(pill) }
            if topics.len() > TOPICS_SHOWN { <Pick class="link" {subject}>{ "+" }{ topics.len() - TOPICS_SHOWN }</Pick> }
            if topics.len() <= TOPICS_SHOWN && !card.other_topics.is_empty() {
                <Select
                    class="another"
                    bare=true
                    label={tr!("add-topic-to", consumer = card.name)}
                    options={Options::plain(&card.other_topics)}
                    value=""
                    blank={Text::from("+")}
                    {onchange}
                />
            }
        </div>
    }
}
