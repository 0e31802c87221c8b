//! The producers' cards, each with its buffer.

use super::geometry::Anchor;
use super::{Scene, free_name};
use crate::sim::Owner;
use crate::sim::producer::Producer;
use crate::sim::{Command, ProducerSpec};
use crate::ui::dom::{El, el};
use crate::ui::lab::Lab;
use crate::ui::selection::Selection;
use crate::ui::widgets::{add_button, colour, selects, share};
use crate::ui::words::{self, m, t};

pub fn view(scene: &Scene) -> El {
    let add = |lab: &mut Lab| {
        let name = free_name("producer", &|name| lab.sim().producer_named(name).is_ok());
        if lab.act(Command::AddProducer(ProducerSpec { name: name.clone(), ..ProducerSpec::default() })) {
            lab.select(Selection::named(lab.sim(), &name).unwrap_or_default());
        }
    };
    let cards = scene.lab.sim().live_producers().map(|producer| card(scene, producer).key(producer.id.index()));
    let cards = el("div.cards").children(cards).child(add_button(m!("producer")).click(add));
    el("div.column.producers").child(el("h2").child(m!("producers"))).child(cards)
}

fn card(scene: &Scene, producer: &Producer) -> El {
    let lab = scene.lab;
    let count = |count: u64| words::number(count as i64);
    let face = el("button.face")
        .child(el("strong").child(producer.name.as_str()))
        .child(el("small").child(producer.settings.client.name()))
        .child(el("span").child(m!("sent-count", count = count(producer.sent))))
        .maybe((producer.failed > 0).then(|| el("span.bad").child(m!("failed-count", count = count(producer.failed)))))
        .child(gauge(lab, producer))
        .maybe(producer.blocked.as_ref().map(|_| el("b.alarm").child(m!("blocked"))));
    let card = el("div.card")
        .class_if(producer.blocked.is_some(), "trouble")
        .attr("data-anchor", Anchor::Producer(producer.id).name())
        .child(selects(lab, face, Selection::Producer(producer.id)))
        .child(scene.countdowns(Owner::Producer(producer.id)));
    lab.spot(&producer.name, card)
}

/// `buffer.memory`, filled by partition.
fn gauge(lab: &Lab, producer: &Producer) -> El {
    let total = producer.settings.buffer_memory;
    let holders = producer.queues.iter().filter(|(_, queue)| queue.memory * 200 >= total);
    let part = |(id, queue): (crate::sim::PartitionId, &crate::sim::producer::Queue)| {
        let number = lab.sim().world.cluster.partitions[id].number;
        let style =
            format!("width:{};background:{}", share(queue.memory as f64, total as f64), colour(number as usize));
        el("i").attr("style", style).maybe((queue.memory * 5 >= total).then(|| format!("P{number}")))
    };
    let used = (100 * producer.memory_used / total).min(100);
    el("span.buffer")
        .child(el("span.gauge").children(holders.map(part)))
        .child(el("small").child(t!("buffer-used", used)))
}
