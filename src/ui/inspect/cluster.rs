//! Controls for brokers and topics.

use crate::analysis::{Move, moves};
use crate::sim::{BrokerId, Command, Election, Fault, Owner, TopicId, TopicSpec};
use crate::ui::dom::{El, el};
use crate::ui::lab::Lab;
use crate::ui::selection::Selection;
use crate::ui::widgets::{
    self, command, field, fold, form, hint, labelled, number_field, number_input, rows_of, submit,
};
use crate::ui::words::{self, m};
use std::rc::Rc;
use yew::virtual_dom::ListenerKind;

const MOVES_SHOWN: usize = 12;

pub fn broker(lab: &Lab, id: BrokerId) -> El {
    let (cluster, broker) = (&lab.sim().world.cluster, id.0.into());
    let present = cluster.brokers[id].fault;
    let fault = |label, fault| {
        let pointless = present == fault || !present.is_running() && fault != Fault::None;
        command(label, Command::Broker { broker, fault }).flag("disabled", pointless)
    };
    let slow =
        form(move |lab, fields| _ = lab.act(Command::Broker { broker, fault: Fault::Slow(fields.number("ms")) }))
            .class("inline")
            .child(number_field(m!("slow-ms"), "ms", 500))
            .child(widgets::button(m!("slow-down")).attr("type", "submit").flag("disabled", !present.is_running()));
    let settings =
        widgets::settings(rows_of(&cluster.settings, &|_| true), Rc::new(|config| Command::SetCluster { config }));
    el("div.stack")
        .child(
            el("div.row")
                .child(fault(m!("hang-disk"), Fault::Hang))
                .child(fault(m!("crash-broker"), Fault::Crash))
                .child(fault(m!("shut-down-broker"), Fault::Shutdown))
                .child(fault(m!("bring-back"), Fault::None)),
        )
        .maybe(election(lab, Owner::Broker(id)))
        .child(slow)
        .child(
            fold(lab, "cluster", m!("cluster-settings"))
                .child(el("p").child(command(m!("add-broker"), Command::AddBroker)))
                .child(settings),
        )
}

/// Kafka's election tool, where it would do something for this broker or topic.
pub fn election(lab: &Lab, owner: Owner) -> Option<El> {
    let cluster = &lab.sim().world.cluster;
    let (label, election) = match owner {
        Owner::Broker(id) if cluster.is_passed_over(id) => (m!("elect-preferred"), Election::Preferred),
        Owner::Topic(id) if cluster.topics[id].partitions.iter().any(|&p| cluster.awaits_unclean_election(p)) => {
            (m!("elect-unclean"), Election::Unclean)
        }
        _ => return None,
    };
    Some(el("p").child(command(label, Command::ElectLeaders { election })))
}

pub fn new_topic() -> El {
    let create = |lab: &mut Lab, fields: &widgets::Fields| {
        let name = fields.text("name");
        if lab.act(Command::CreateTopic(TopicSpec {
            replicas: fields.number("replicas"),
            ..TopicSpec::new(&name, fields.number("partitions"))
        })) {
            lab.select(Selection::named(lab.sim(), &name).unwrap_or_default());
        }
    };
    form(create)
        .class("stack")
        .child(field(m!("topic-name"), "name", String::new()))
        .child(el("div.pair").child(number_field(m!("head-partitions"), "partitions", 3)).child(number_field(
            m!("replicas"),
            "replicas",
            1,
        )))
        .child(el("p").child(submit(m!("create-topic"))))
}

pub fn topic(lab: &Lab, id: TopicId) -> El {
    let topic = &lab.sim().world.cluster.topics[id];
    let count = topic.partitions.len() as u32;
    let wanted = lab.edits.partitions.unwrap_or(count + 1);
    let name = topic.name.clone();
    let grow = move |lab: &mut Lab, fields: &widgets::Fields| {
        if lab.act(Command::SetPartitions { topic: name.clone(), partitions: fields.number("partitions") }) {
            (lab.edits.partitions, lab.edits.serial) = (None, lab.edits.serial + 1);
        }
    };
    let typed = Box::new(|lab: &mut Lab, text: &str| lab.edits.partitions = text.parse().ok());
    let count_field = number_input((count + 1).into(), 0, u32::MAX.into())
        .attr("name", "partitions")
        .on_text(ListenerKind::oninput, typed);
    let growth =
        form(grow).class("inline").child(labelled(m!("grow-to"), count_field)).child(submit(m!("add-partitions")));
    let name = topic.name.clone();
    let settings = widgets::settings(
        rows_of(&topic.settings, &|_| true),
        Rc::new(move |config| Command::SetTopic { topic: name.clone(), config }),
    );
    el("div.stack")
        .maybe(election(lab, Owner::Topic(id)))
        .child(growth)
        .child(if wanted > count { moving(&moves(lab.sim(), id, wanted), wanted) } else { hint(m!("cannot-shrink")) })
        .child(fold(lab, "topic-settings", m!("topic-settings")).child(settings))
        .child(el("p").child(command(m!("delete-topic"), Command::DeleteTopic { topic: topic.name.clone() })))
}

/// Which keys would move, and where.
fn moving(keys: &[Move], partitions: u32) -> El {
    let moved = || keys.iter().filter(|key| key.from != key.to);
    if keys.is_empty() {
        return hint(m!("moves-unknown"));
    }
    let share = words::percent(moved().count() as f64 / keys.len() as f64);
    let item = |key: &Move| el("li").child(format!("{} P{} → P{}", words::label(Some(&key.key)), key.from, key.to));
    el("div")
        .child(widgets::paragraph(m!("moves", partitions, moved = moved().count(), count = keys.len(), share)))
        .child(el("ul.moves").children(moved().take(MOVES_SHOWN).map(item)))
}
