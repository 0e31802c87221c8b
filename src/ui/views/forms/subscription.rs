//! A consumer's subscription: a list of topics, a pattern, or `assign()`.

use super::lists::parse_list;
use super::submit_button;
use crate::kafka::Worded;
use crate::kafka::names::split_partition;
use crate::sim::consumer::Consumer;
use crate::sim::{Command, ConsumerSettings, Sim, Subscription};
use crate::ui::components::{Button, Checkbox, Form, Options, Select, TextField, Unapplied, hint, paragraph, use_edit};
use crate::ui::state::{Action, State, use_dispatch, use_select_with};
use crate::words::{Text, tr};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use yew::prelude::*;

const KINDS: &[&str] = &["topics", "pattern", "re2j", "assign"];

#[derive(Clone, Properties, PartialEq)]
pub struct SubscriptionFormProps {
    pub consumer: String,
    pub subscription: Option<Rc<Subscription>>,
    pub settings: ConsumerSettings,
    /// Those that exist.
    pub topics: Vec<String>,
}

impl SubscriptionFormProps {
    pub fn of(sim: &Sim, consumer: &Consumer) -> Self {
        let topics = sim.world.cluster.live_topics().map(|(_, topic)| topic.name.clone()).collect();
        Self {
            consumer: consumer.name.clone(),
            subscription: consumer.subscription.clone(),
            settings: consumer.settings.clone(),
            topics,
        }
    }
}

#[derive(Clone, PartialEq)]
struct Fields {
    kind: String,
    topics: Vec<String>,
    /// A pattern, or partitions.
    text: String,
}

impl Fields {
    fn of(subscription: Option<&Subscription>) -> Self {
        let (kind, topics, text) = match subscription {
            None => ("topics", Vec::new(), String::new()),
            Some(Subscription::Topics(topics)) => ("topics", topics.clone(), String::new()),
            Some(Subscription::Pattern(pattern)) => ("pattern", Vec::new(), pattern.clone()),
            Some(Subscription::Re2j(pattern)) => ("re2j", Vec::new(), pattern.clone()),
            Some(Subscription::Assign(topics)) => {
                ("assign", Vec::new(), Subscription::partition_names(topics).join(", "))
            }
        };
        Self { kind: kind.into(), topics, text }
    }

    fn read(&self) -> Result<Subscription, Text> {
        Ok(match self.kind.as_str() {
            "pattern" => Subscription::Pattern(self.text.clone()),
            "re2j" => Subscription::Re2j(self.text.clone()),
            "assign" if self.text.trim().is_empty() => return Err(tr!("error-partition-name", text = self.text)),
            "assign" => {
                let mut partitions = BTreeMap::<String, BTreeSet<u32>>::new();
                for text in parse_list(&self.text) {
                    let (topic, number) = split_partition(&text).ok_or_else(|| tr!("error-partition-name", text))?;
                    partitions.entry(topic.into()).or_default().insert(number);
                }
                Subscription::Assign(partitions)
            }
            _ => Subscription::Topics(self.topics.clone()),
        })
    }
}

#[component]
pub fn SubscriptionForm(
    SubscriptionFormProps { consumer, subscription, settings, topics }: &SubscriptionFormProps,
) -> Html {
    let dispatch = use_dispatch();
    let in_force = Rc::new(Fields::of(subscription.as_deref()));
    let form = use_edit(format!("subscription {consumer}"), in_force.clone());
    let (name, typed) = (consumer.clone(), form.shown());
    let onsubmit = dispatch
        .checked(move |()| Ok(Command::Subscribe { consumer: name.clone(), subscription: Some(typed.read()?) }.into()));
    let tick =
        |topic: &String| {
            let name = topic.clone();
            let onchange = form.change(move |form, on: bool| {
                if on { form.topics.push(name.clone()) } else { form.topics.retain(|other| *other != name) }
            });
            html! { <Checkbox label={Text::from(topic.as_str())} checked={form.topics.contains(topic)} {onchange} /> }
        };
    let missing = in_force.topics.iter().filter(|topic| !topics.contains(topic));
    let (value, oninput) = (form.text.clone(), form.text(|form| &mut form.text));
    let unsubscribe = Action::from(Command::Subscribe { consumer: consumer.clone(), subscription: None });
    html! {
        <Form {onsubmit}>
            <Select
                label={tr!("subscription")}
                options={Options::named("subscription", KINDS)}
                value={form.kind.clone()}
                onchange={form.text(|form| &mut form.kind)}
            />
            if form.kind != in_force.kind && subscription.is_some() { { hint(tr!("mixing-hint")) } }
            { match form.read() {
                _ if form.kind == "assign" => html! { <TextField label={tr!("assign-partitions")} {value} {oninput} /> },
                Ok(subscription) if subscription.pattern().is_some() => html! {
                    <div>
                        <TextField label={tr!("pattern")} {value} {oninput} />
                        <Matches {subscription} settings={settings.clone()} />
                    </div>
                },
                _ => html! { <div class="row">{ for topics.iter().chain(missing).map(tick) }</div> },
            } }
            <div class="row">
                { submit_button("primary", tr!(if form.kind == "assign" { "call-assign" } else { "call-subscribe" })) }
                <Button action={unsubscribe} disabled={subscription.is_none()}>{ tr!("unsubscribe") }</Button>
            </div>
            <Unapplied discard={form.discard().filter(|_| form.read().ok().as_ref() != subscription.as_deref())} />
        </Form>
    }
}

#[derive(Properties, PartialEq)]
struct MatchesProps {
    subscription: Subscription,
    settings: ConsumerSettings,
}

/// What a pattern matches, while it is typed.
#[component]
fn Matches(MatchesProps { subscription, settings }: &MatchesProps) -> Html {
    let dispatch = use_dispatch();
    use_effect_with((), move |()| dispatch.send(Action::LoadPatterns));
    let matches =
        use_select_with((subscription.clone(), settings.clone()), |state: &State, (subscription, settings)| {
            let is_typed = subscription.pattern().is_some_and(|(pattern, _)| !pattern.is_empty());
            (is_typed && state.patterns_loaded).then(|| state.sim().world.resolve(Some(subscription), settings))
        });
    match &*matches {
        None => hint(tr!("pattern-hint")),
        Some(Ok(topics)) if topics.is_empty() => hint(tr!("pattern-matches-none")),
        Some(Ok(topics)) => hint(tr!("pattern-matches", topics = topics.join(", "))),
        Some(Err(refusal)) => paragraph("bad", &refusal.text()),
    }
}
