//! Plan it for me: a category table for the running traffic, before and after.

use super::table::{TableCode, install};
use crate::analysis::{self, Plan, Skew};
use crate::explain::charts::Bars;
use crate::explain::marks::KEY_COLOURS;
use crate::kafka::{Client, Serializer, Worded};
use crate::sim::{Sim, TopicId, Weights};
use crate::ui::browser::worker::Request;
use crate::ui::components::{BarChart, Button, Checkbox, hint, paragraph, use_kept};
use crate::ui::state::Action;
use crate::ui::state::asking::use_answer;
use crate::words::{self, Text, tr};
use std::rc::Rc;
use yew::prelude::*;

#[derive(Clone, Properties, PartialEq)]
pub struct PlanFormProps {
    /// Those with steady traffic to the topic.
    pub producers: Vec<(String, Client, Serializer)>,
    pub weights: Rc<Weights>,
    pub before: Skew,
}

impl PlanFormProps {
    pub fn of(sim: &Sim, topic: TopicId) -> Self {
        let senders = sim.live_producers().filter(|producer| producer.steady.iter().any(|flow| flow.topic == topic));
        // Rates in billionths, since the planner counts in whole numbers.
        let weights =
            analysis::weights_on(sim, topic).map(|(_, key, rate)| (sim.world.texts.text(key), (rate * 1e9) as u64));
        Self {
            producers: senders
                .map(|producer| (producer.name.clone(), producer.settings.client, producer.settings.serializer))
                .collect(),
            weights: Rc::new(weights.collect()),
            before: Skew::expected(sim, topic),
        }
    }
}

#[component]
pub fn PlanForm(PlanFormProps { producers, weights, before }: &PlanFormProps) -> Html {
    let may_split = use_kept::<bool>("plan");
    let serializer = producers.first().map(|&(.., serializer)| serializer).unwrap_or_default();
    let (weights, partitions) = (weights.clone(), before.partitions);
    let has_keys = weights.iter().any(|(key, _)| key.is_some());
    let plan =
        use_answer::<Plan>(Some(Request::Plan { weights, serializer, partitions, may_split: *may_split })).current();
    if !has_keys {
        return paragraph("", &tr!("plan-needs-traffic"));
    }
    let apply = |plan: &Plan| {
        producers.iter().flat_map(|(name, client, _)| install(name, *client, plan.categories.clone())).collect()
    };
    let commands: Vec<_> = plan.as_deref().and_then(|plan| plan.as_ref().ok()).map(apply).unwrap_or_default();
    html! {
        <>
            <div class="row">
                <Button class="primary" disabled={commands.is_empty()} action={Action::Run(commands.clone())}>
                    { tr!("apply-plan") }
                </Button>
                <Checkbox
                    label={tr!("may-split")}
                    checked={*may_split}
                    onchange={may_split.change(|may, on| *may = on)}
                />
            </div>
            if producers.iter().any(|&(_, client, _)| client != Client::Java) { { hint(tr!("plan-needs-java")) } }
            { match plan.as_deref() {
                None => hint(tr!("planning")),
                Some(Ok(plan)) => html! {
                    <>
                        <PlanSummary before={before.clone()} plan={plan.clone()} />
                        <div class="row"><TableCode table={Ok(plan.categories.clone())} {serializer} /></div>
                    </>
                },
                Some(Err(why)) => paragraph("", why),
            } }
        </>
    }
}

#[derive(Properties, PartialEq)]
pub struct PlanSummaryProps {
    pub before: Skew,
    pub plan: Plan,
}

#[component]
pub fn PlanSummary(PlanSummaryProps { before, plan }: &PlanSummaryProps) -> Html {
    let side = |label: Text, skew: &Skew| {
        html! {
            <figure>
                <figcaption>{ label }{ " " }<b>{ words::ratio(skew.ratio()) }</b></figcaption>
                <BarChart
                    class="mini"
                    bars={Bars::of(skew, skew.mean() * before.ratio().max(plan.after.ratio()), &|_| KEY_COLOURS)}
                />
            </figure>
        }
    };
    let split: Vec<String> = plan.split.iter().take(10).map(|key| words::quoted(Some(key))).collect();
    let order = if split.is_empty() { "plan-keeps-order" } else { "plan-splits" };
    html! {
        <div class="stack">
            <div class="pair">{ side(tr!("before"), before) }{ side(tr!("after"), &plan.after) }</div>
            if let Some(obstacle) = &plan.obstacle { { paragraph("warn note", &obstacle.text()) } }
            <p>{ tr!("plan-shape", alone = plan.alone, sharing = plan.sharing, pooled = plan.pooled) }</p>
            <p>{ tr!(order, count = plan.split.len(), keys = split.join(", ")) }</p>
            { hint(tr!("plan-moves-keys")) }
        </div>
    }
}
