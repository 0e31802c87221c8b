//! Groups, their consumers, and the lines from each partition to its owner.

use super::geometry::{Anchor, GEOMETRY};
use super::{Scene, free_name};
use crate::explain::picture;
use crate::sim::consumer::{Consumer, Life};
use crate::sim::coordinator::GroupState;
use crate::sim::group::Group;
use crate::sim::{
    Action, Command, ConsumerId, ConsumerSpec, GroupSpec, OffsetReset, Owner, Protocol, Subscription, Time, World,
};
use crate::ui::dom::{El, el};
use crate::ui::lab::Lab;
use crate::ui::selection::Selection;
use crate::ui::widgets::{add_button, config, icon_button, selects};
use crate::ui::words::{self, Message, m, t};

/// Past this many consumers, cards become chips, then take two columns, then lose their names.
pub const MOST_CARDS: usize = 7;
pub const MOST_IN_ONE_COLUMN: usize = 14;
const MOST_NAMED_CHIPS: usize = 36;
/// With more lines than this, only those of the selection are drawn.
const MOST_LINES: usize = 64;
/// How long a new line stands out.
const FRESH: Time = Time::seconds(2);

/// `7` for `consumer-7`.
pub fn short_name(name: &str) -> String {
    let stem = name.trim_end_matches(|character: char| character.is_ascii_digit());
    if stem.len() < name.len() { name[stem.len()..].into() } else { name.chars().take(2).collect() }
}

fn new_consumer(lab: &Lab) -> ConsumerSpec {
    ConsumerSpec {
        name: free_name("consumer", &|name| lab.sim().consumer_named(name).is_ok()),
        ..ConsumerSpec::default()
    }
}

impl Lab {
    pub fn new_group_name(&self) -> String {
        free_name("group", &|name| self.sim().group_named(name).is_ok())
    }
}

fn drafted_topic(lab: &Lab) -> Option<Subscription> {
    lab.topic().map(|id| Subscription::Topics(vec![lab.sim().world.cluster.topics[id].name.clone()]))
}

pub fn view(scene: &Scene) -> El {
    let add = |lab: &mut Lab| {
        lab.act(Command::AddGroup(GroupSpec {
            name: lab.new_group_name(),
            // Kafka's default, `latest`, would hide what the learner has just sent.
            config: config("auto.offset.reset", "earliest"),
            subscription: drafted_topic(lab),
            consumers: vec![new_consumer(lab)],
            ..GroupSpec::default()
        }));
    };
    let sim = scene.lab.sim();
    let total = sim.live_groups().map(|group| group.live_consumers().count()).sum();
    let boxes =
        sim.live_groups().zip(1..).map(|(group, number)| group_box(scene, group, number, total).key(group.id.index()));
    let cards = el("div.cards").children(boxes).child(add_button(m!("group")).click(add));
    el("div.column.groups").class_if(total > MOST_NAMED_CHIPS, "tiny").child(el("h2").child(m!("groups"))).child(cards)
}

fn group_box(scene: &Scene, group: &Group, number: usize, total: usize) -> El {
    let (lab, id) = (scene.lab, group.id);
    let add = move |lab: &mut Lab| {
        let group = &lab.sim().groups[id];
        let like_others =
            group.live_consumers().find_map(|(_, c)| c.subscription.as_deref().cloned().filter(|_| !c.uses_assign()));
        let subscription = group.subscription.is_none().then(|| like_others.or_else(|| drafted_topic(lab))).flatten();
        lab.act(Command::AddConsumer {
            group: group.name.clone(),
            consumer: ConsumerSpec { subscription, ..new_consumer(lab) },
        });
    };
    let several = lab.sim().live_groups().count() > 1;
    let settled = matches!(group.state(), GroupState::Stable | GroupState::Empty);
    let idle = group.live_consumers().filter(|(_, consumer)| group.is_idle(consumer, &lab.sim().world)).count();
    let title = el("button.title")
        .child(el("strong").maybe(several.then(|| el("i.number").child(number.to_string()))).child(group.name.as_str()))
        .child(
            el("small")
                .class_if(!settled, "warn")
                .child(group.state().name())
                .maybe(group.coordinator.assignor().map(|a| format!(" · {a}"))),
        )
        .maybe((!lab.sim().world.cluster.can_coordinate(&group.name)).then(|| el("b.bad").child(m!("no-coordinator"))))
        .maybe((idle > 1).then(|| el("b.warn").child(m!("idle-count", idle, count = group.live_consumers().count()))));
    let earliest = group.settings.reset == OffsetReset::Earliest && group.protocol() != Protocol::Share;
    let processed =
        if total > MOST_CARDS { vec![0; group.consumers.len()] } else { picture::shown_processed(lab.sim(), id) };
    let cards = group
        .live_consumers()
        .map(|(c, consumer)| card(scene, group, (c, consumer), processed[c], total).key(c.index()));
    let first_waiting =
        group.live_consumers().map(|(c, _)| Owner::Consumer(id, c)).filter(|_| total > MOST_CARDS).find(|&owner| {
            scene.waits.iter().any(|wait| wait.owner == owner && wait.timer != crate::sim::Timer::AutoCommit)
        });
    let tally = &group.progress.tally;
    let count =
        |id: &str, count: u64| (count > 0).then(|| el("small.warn").child(m!(id, count = words::number(count as i64))));
    let counts = [
        count("twice-count", tally.twice),
        count("skipped-count", tally.skipped),
        count("reordered-count", tally.reordered),
    ];
    let frame = el("div.group")
        .child(selects(lab, title, Selection::Group(id)))
        .maybe(earliest.then(|| el("code.note").child("auto.offset.reset=earliest")))
        .child(el("div.counts").children(counts.into_iter().flatten()))
        .child(scene.countdowns(Owner::Group(id)))
        .maybe(first_waiting.map(|owner| scene.countdowns(owner)))
        .child(el("div.members").children(cards))
        .child(add_button(m!("consumer")).click(add));
    lab.spot(&group.name, frame)
}

fn status(group: &Group, consumer: &Consumer, world: &World) -> Option<Message> {
    match consumer.life {
        Life::Running if consumer.is_expelled() => Some(m!("status-evicted")),
        Life::Running if group.is_idle(consumer, world) => Some(m!("status-idle")),
        Life::Running if consumer.claims().is_empty() => Some(m!("status-joining")),
        Life::Running => None,
        life => Some(words::named("life", life.name())),
    }
}

fn card(scene: &Scene, group: &Group, (id, consumer): (ConsumerId, &Consumer), processed: u64, total: usize) -> El {
    let (lab, status) = (scene.lab, status(group, consumer, &scene.lab.sim().world));
    let frame = el("div.card")
        .class_if(status.is_some(), "idle")
        .class_if(consumer.is_expelled() || !matches!(consumer.life, Life::Running | Life::Closed), "trouble")
        .attr("data-anchor", Anchor::Consumer(group.id, id).name());
    let selection = Selection::Consumer(group.id, id);
    if total > MOST_CARDS {
        let holds = status.map_or_else(|| t!("partition-count", count = consumer.claims().len()), String::from);
        let name = if total > MOST_NAMED_CHIPS { short_name(&consumer.name) } else { consumer.name.clone() };
        let face = el("button.face").named(format!("{}: {holds}", consumer.name)).child(el("span").child(name));
        return lab.spot(&consumer.name, frame).child(selects(
            lab,
            face.child(el("b").child(consumer.claims().len().to_string())),
            selection,
        ));
    }
    let cluster = &lab.sim().world.cluster;
    let owned = match cluster.live_topics().count() {
        1 => consumer
            .claims()
            .iter()
            .map(|c| format!("P{}", cluster.partitions[c.partition].number))
            .collect::<Vec<_>>()
            .join(" "),
        _ => cluster.list(&consumer.partitions()),
    };
    let face = el("button.face")
        .child(el("strong").child(consumer.name.as_str()))
        .child(el("span.count").child(m!("read-count", count = words::number(processed as i64))))
        .child(status.map_or_else(|| el("small").child(owned), |status| el("small.state").child(status)));
    let name = consumer.name.clone();
    let remove = icon_button("close", t!("remove-what", what = name.as_str())).class("remove");
    let remove =
        remove.click(move |lab| _ = lab.act(Command::Consumer { consumer: name.clone(), action: Action::Remove }));
    let frame =
        frame.child(selects(lab, face, selection)).child(remove).child(scene.countdowns(Owner::Consumer(group.id, id)));
    lab.spot(&consumer.name, frame)
}

/// Solid where a consumer reads, and dashed where the coordinator only believes so.
pub fn lines(scene: &Scene) -> El {
    let (lab, sim) = (scene.lab, scene.lab.sim());
    let mut ends = Vec::new();
    for group in sim.live_groups() {
        for (id, consumer) in group.live_consumers() {
            ends.extend(consumer.claims().iter().map(|claim| (group, id, claim.partition, claim.reading)));
        }
        for member in group.coordinator.members().filter(|member| !group.is_present(member)) {
            ends.extend(member.assigned.iter().map(|&partition| (group, member.caller.consumer, partition, false)));
        }
    }
    let few = ends.len() <= MOST_LINES && !scene.dense;
    let line = |(group, id, partition, reads): (&Group, ConsumerId, _, bool)| {
        let selection = Selection::Line(group.id, id, partition);
        let lit = lab.lights(partition) || [selection, Selection::Consumer(group.id, id)].contains(&lab.selection);
        let anchors = (Anchor::Lane(partition), Anchor::Consumer(group.id, id));
        let (lane, card) = GEOMETRY.with_borrow(|g| g.get(anchors.0).zip(g.get(anchors.1))).filter(|_| few || lit)?;
        let [x0, y0, x1, y1] = [lane.right, lane.y, card.left, card.y].map(|coordinate| coordinate as i32);
        let path = format!("M{x0} {y0}C{} {y0} {} {y1} {x1} {y1}", (2 * x0 + x1) / 3, (x0 + 2 * x1) / 3);
        let mut recent = group.progress.history.iter().rev().take_while(|handover| handover.at + FRESH > sim.now());
        let fresh = recent.any(|handover| (handover.partition, handover.to) == (partition, Some(id)));
        let stroke = el("path.line")
            .class_if(lit, "lit")
            .class_if(!reads, "broken")
            .class_if(fresh, "fresh")
            .attr("d", path.clone());
        Some(el("g").child(stroke).child(el("path.grip").attr("d", path).click(move |lab| lab.select(selection))))
    };
    el("svg.lines").state("aria-hidden", true).children(ends.into_iter().filter_map(line).take(4 * MOST_LINES))
}
