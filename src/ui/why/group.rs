//! Why? for groups, consumers and ownership.

use super::{Why, link, waiting};
use crate::explain::reasons::{self, CoordinatorState};
use crate::sim::consumer::{Claim, Consumer};
use crate::sim::coordinator::{ConsumerGroup, GroupState, Roster, ShareGroup};
use crate::sim::group::Group;
use crate::sim::{ConsumerId, OrderBreak, Owner, PartitionId, Protocol, Seen, Subscription};
use crate::ui::dom::{El, el};
use crate::ui::lab::Lab;
use crate::ui::selection::Selection;
use crate::ui::widgets::{self, facts, headings, paragraph};
use crate::ui::words::{self, m, t, word};

const ROWS_SHOWN: usize = 30;

fn or_dash(offset: Option<i64>) -> String {
    offset.map_or("–".into(), |offset| offset.to_string())
}

fn skipped(group: &Group, count: i64) -> Option<El> {
    let why = match group.protocol() {
        Protocol::Share => m!("why-skipped-share", count),
        _ => m!("why-skipped", count, reset = group.settings.reset.to_string()),
    };
    (count > 0).then(|| el("p.waiting").child(why))
}

/// Who in the group reads a partition and why, or why nobody does.
pub fn ownership(lab: &Lab, group: &Group, id: PartitionId) -> El {
    let world = &lab.sim().world;
    let readers =
        || group.live_consumers().filter(|(_, consumer)| consumer.claim(id).is_some() && !consumer.is_expelled());
    let owner = |(consumer_id, consumer): (ConsumerId, &Consumer)| {
        let why = match reasons::grant(group, consumer_id, id) {
            _ if consumer.uses_assign() => m!("owner-manual"),
            Some(reason) => word(&reason),
            None => m!("owner-leaving"),
        };
        let who = m!("route-reader", consumer = consumer.name.as_str(), group = group.name.as_str());
        el("p").child(link(who, Selection::Consumer(group.id, consumer_id))).child(" ").child(why)
    };
    let nobody = reasons::unread(group, id, world).map(|reason| word(&reason));
    let skipped =
        skipped(group, group.progress.cursors[id].skipped.iter().map(|offsets| offsets.end - offsets.start).sum());
    let position = readers().find_map(|(_, consumer)| consumer.claim(id)?.position());
    let offsets =
        (group.protocol() != Protocol::Share && group.partitions_of_interest(world).contains(&id)).then(|| {
            let committed = or_dash(group.committed(id, world));
            widgets::hint(m!(
                "offsets-line",
                position = or_dash(position),
                committed,
                lag = or_dash(group.lag(id, world))
            ))
        });
    el("div").children(readers().take(8).map(owner)).maybe(nobody.map(paragraph)).maybe(skipped).maybe(offsets)
}

pub fn group(lab: &Lab, group: &Group) -> Why {
    let (world, tally) = (&lab.sim().world, &group.progress.tally);
    let unsettled = (group.state() != GroupState::Stable)
        .then(|| el("p.waiting").child(words::named("state", group.state().name())));
    let coordinator = reasons::coordinator_state(group, &world.cluster);
    let (is_well, coordinator) =
        (matches!(coordinator, CoordinatorState::Serving { .. } | CoordinatorState::Unused), word(&coordinator));
    let reasons = el("div.stack")
        .maybe((!is_well).then(|| el("p.bad").child(coordinator.clone())))
        .maybe(unsettled)
        .maybe(group.coordinator.assignor().map(|assignor| paragraph(words::named("assignor", assignor.name()))))
        .child(paragraph(words::named("protocol", reasons::style(group).name())))
        .maybe(is_well.then(|| paragraph(coordinator)))
        .child(waiting(lab, Owner::Group(group.id)))
        .maybe(skipped(group, tally.skipped as i64))
        .children(group.progress.order.breaks.iter().take(3).map(|broken| order_break(lab, group, broken)));
    let count = |count: u64| words::number(count as i64);
    let mut rows = vec![(m!("state"), group.state().name().to_owned())];
    match &group.coordinator.roster {
        Roster::Classic(classic) => {
            rows.push((m!("generation"), classic.generation.to_string()));
            rows.extend(classic.leader().map(|leader| (m!("group-leader"), leader.profile.client_id.clone())));
        }
        Roster::Consumer(ConsumerGroup { epochs, .. }) | Roster::Share(ShareGroup { epochs, .. }) => {
            rows.extend([
                (m!("group-epoch"), epochs.group.to_string()),
                (m!("target-epoch"), epochs.target.to_string()),
            ]);
        }
    }
    rows.extend([
        (m!("unread"), words::number(group.total_unread(world))),
        (m!("committed-lag"), words::number(group.total_lag(world))),
        (m!("processed"), count(tally.processed)),
        (m!("processed-twice"), count(tally.twice)),
        (m!("skipped"), count(tally.skipped)),
        (m!("out-of-order"), count(tally.reordered)),
    ]);
    rows.extend((group.protocol() == Protocol::Share).then(|| (m!("archived"), count(tally.archived))));
    Why::new(group.name.as_str(), reasons).with(facts(rows))
}

pub fn order_break(lab: &Lab, group: &Group, broken: &OrderBreak) -> El {
    let world = &lab.sim().world;
    let place = |Seen { partition, offset, .. }| format!("P{}@{offset}", world.cluster.partitions[partition].number);
    let key = words::key(world.texts.key(broken.key).map(|key| key.text.as_str()));
    let text = m!("order-broke", key, late = place(broken.late), early = place(broken.early));
    el("p.waiting").child(text).child(" ").child(words::named("order", reasons::order_cause(group, broken).name()))
}

pub fn consumer(lab: &Lab, group: &Group, id: ConsumerId) -> Why {
    let (world, consumer) = (&lab.sim().world, &group.consumers[id]);
    let first_reason = consumer
        .claims()
        .first()
        .and_then(|claim| Some((claim.partition, reasons::grant(group, id, claim.partition)?)));
    let reasons = el("div.stack")
        .child(paragraph(word(&reasons::situation(group, consumer, world))))
        .maybe(first_reason.map(|(partition, reason)| {
            el("p").child(el("b").child(world.cluster.list(&[partition]))).child(" — ").child(word(&reason))
        }))
        .maybe(consumer.error.as_ref().map(|error| el("p.bad").child(word(error))))
        .child(waiting(lab, Owner::Consumer(group.id, id)));
    let assignment = match consumer.subscription.as_deref() {
        Some(Subscription::Assign(topics)) if consumer.is_alive() => {
            let each = topics
                .iter()
                .flat_map(|(topic, numbers)| numbers.iter().map(move |number| format!("{topic}-{number}")));
            each.take(ROWS_SHOWN).collect::<Vec<_>>().join(", ")
        }
        _ => world.cluster.list(&consumer.partitions()),
    };
    let mut rows = vec![(m!("assignment"), format!("[{assignment}]")), (m!("in-hand"), consumer.in_hand().to_string())];
    if let Some(member) = group.member_of(id) {
        let epoch = if group.protocol() == Protocol::Classic { m!("generation") } else { m!("member-epoch") };
        rows.extend([(epoch, member.epoch.to_string()), (m!("member-id"), member.full_id.clone())]);
    }
    let row = |claim: &Claim| {
        let partition = claim.partition;
        let offsets = [claim.position(), group.committed(partition, world), group.lag(partition, world)];
        let name = link(world.cluster.list(&[partition]), Selection::Line(group.id, id, partition));
        std::iter::once(name.into()).chain(offsets.map(|offset| or_dash(offset).into())).collect()
    };
    let table = std::iter::once(headings(&["partition", "position", "committed", "lag"])).chain(
        consumer.claims().iter().filter(|claim| world.cluster.exists(claim.partition)).take(ROWS_SHOWN).map(row),
    );
    let offsets = (!consumer.claims().is_empty()).then(|| widgets::table(t!("offsets"), table.collect()));
    Why::new(consumer.name.as_str(), reasons).with(el("div.stack").maybe(offsets).child(facts(rows)))
}
