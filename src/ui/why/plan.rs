//! Plan it for me: a category table for the running traffic, before and after.

use super::Why;
use crate::analysis::{self, KeyCounts, Plan, Skew};
use crate::kafka::partitioner::Categories;
use crate::kafka::{Client, Serializer};
use crate::sim::{Command, TopicId};
use crate::ui::dom::{El, el};
use crate::ui::lab::{self, Lab};
use crate::ui::widgets::{button, checkbox, config, hint, paragraph};
use crate::ui::words::{self, m, t, word};
use crate::ui::worker::{self, Request};
use crate::ui::{charts, host};

pub fn view(lab: &Lab, topic: TopicId) -> Why {
    let sim = lab.sim();
    let flows =
        || sim.live_producers().filter(|producer| producer.steady.as_ref().is_some_and(|flow| flow.topic == topic));
    let Some(serializer) = flows().next().map(|producer| producer.settings.serializer) else {
        return Why::new(m!("plan"), paragraph(m!("plan-needs-traffic")));
    };
    // Rates in billionths, since the planner counts in whole numbers.
    let weights: Vec<_> = analysis::weights_on(sim, topic)
        .map(|(_, key, rate)| (sim.world.texts.text(key), (rate * 1e9) as u64))
        .collect();
    let partitions = sim.world.cluster.topics[topic].partitions.len() as u32;
    let planned = KeyCounts::from_weights(&weights)
        .and_then(|keys| analysis::plan(&keys, serializer, partitions, lab.edits.may_split));
    let plan = match planned {
        Ok(plan) => plan,
        Err(error) => return Why::new(m!("plan"), paragraph(word(&error))),
    };
    let mut commands = Vec::new();
    for producer in flows() {
        let to_java =
            Command::SetProducer { producer: producer.name.clone(), config: config("client", Client::Java.name()) };
        commands.extend((producer.settings.client != Client::Java).then_some(to_java));
        commands.push(Command::SetCategories { producer: producer.name.clone(), categories: plan.categories.clone() });
    }
    let apply = button(m!("apply-plan"))
        .class("primary")
        .click(move |lab| lab.revision += usize::from(lab.act_all(commands.clone())));
    let controls = el("div.row")
        .child(apply)
        .child(checkbox(m!("may-split"), lab.edits.may_split, |lab, on| lab.edits.may_split = on));
    Why::new(
        m!("plan"),
        el("div.stack")
            .child(controls)
            .maybe(
                flows().any(|producer| producer.settings.client != Client::Java).then(|| hint(m!("plan-needs-java"))),
            )
            .child(plan_summary(&Skew::expected(sim, topic), &plan, serializer)),
    )
}

pub fn plan_summary(before: &Skew, plan: &Plan, serializer: Serializer) -> El {
    let side = |label, skew: &Skew| {
        let title = el("figcaption").child(label).child(" ").child(el("b").child(words::ratio(skew.ratio())));
        el("figure")
            .child(title)
            .child(charts::skew_bars(skew, skew.mean() * before.ratio().max(plan.after.ratio()), &|_| 1).class("mini"))
    };
    let split: Vec<String> = plan.split.iter().take(10).map(|key| words::key(Some(key))).collect();
    let order = if split.is_empty() { m!("plan-keeps-order") } else { m!("plan-splits", keys = split.join(", ")) };
    let save = |label, name: &'static str, request: fn(Categories, Serializer) -> Request| {
        let table = plan.categories.clone();
        button(label).class("small").click(move |_| {
            let request = request(table.clone(), serializer);
            lab::attempt(
                async move { worker::ask_text(&request).await.map(|code| host::download(name, &code.into())) },
            );
        })
    };
    el("div.stack")
        .child(el("div.pair").child(side(m!("before"), before)).child(side(m!("after"), &plan.after)))
        .maybe(plan.obstacle.as_ref().map(|obstacle| el("p.waiting").child(word(obstacle))))
        .child(paragraph(m!("plan-shape", alone = plan.alone, sharing = plan.sharing, pooled = plan.pooled)))
        .child(paragraph(order))
        .child(hint(m!("plan-moves-keys")))
        .child(el("div.row").child(save(t!("export-java"), "CategoryPartitioner.java", Request::Java)).child(save(
            t!("export-python"),
            "category_partitioner.py",
            Request::Python,
        )))
}
