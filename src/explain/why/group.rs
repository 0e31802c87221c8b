//! Why? for groups, consumers and ownership.

use super::{Block, Explanation, remark};
use crate::explain::Subject;
use crate::explain::marks::{Badge, Tone};
use crate::explain::reasons::{self, CoordinatorState};
use crate::explain::table::{Cell, Table};
use crate::kafka::{ConsumerClient, Worded};
use crate::sim::consumer::{Claim, Consumer};
use crate::sim::coordinator::{ConsumerGroup, GroupState, Roster, ShareGroup};
use crate::sim::group::Group;
use crate::sim::{ConsumerId, ConsumerSettings, OrderBreak, Owner, PartitionId, Protocol, Seen, Sim, Subscription};
use crate::words::{self, Text, tr};

const HOLDERS_SHOWN: usize = 8;

fn or_dash(offset: Option<i64>) -> String {
    offset.map_or("–".into(), |offset| offset.to_string())
}

fn skipped(group: &Group, count: i64) -> Option<Text> {
    (count > 0).then(|| match group.protocol() {
        Protocol::Share => tr!("why-skipped-share", count),
        _ => tr!("why-skipped", count, reset = group.settings.reset.to_string()),
    })
}

fn departure(group: &Group) -> Option<Text> {
    reasons::departure(group).map(|departure| words::named("departure", departure.name()))
}

/// What a library other than Java's does by itself.
fn habits(settings: &ConsumerSettings) -> Option<Text> {
    (settings.client != ConsumerClient::Java && settings.protocol == Protocol::Classic)
        .then(|| words::named("habits", settings.client.name()))
}

fn claimants(group: &Group, id: PartitionId) -> impl Iterator<Item = &Consumer> {
    group
        .live_consumers()
        .map(|(_, consumer)| consumer)
        .filter(move |consumer| consumer.claim(id).is_some() && !consumer.is_expelled())
}

/// The first few consumers that hold a partition, each in a sentence.
pub fn holders(group: &Group, id: PartitionId) -> impl Iterator<Item = (Subject, Text)> {
    let others = claimants(group, id).count().saturating_sub(1);
    let holder = move |consumer: &Consumer| tr!("holder", consumer = consumer.name, group = group.name, count = others);
    claimants(group, id)
        .take(HOLDERS_SHOWN)
        .map(move |consumer| (Subject::Consumer(group.id, consumer.id), holder(consumer)))
}

/// Who in the group holds a partition and why, or why nobody does.
pub fn ownership(sim: &Sim, group: &Group, id: PartitionId) -> Vec<Block> {
    let world = &sim.world;
    let why = |consumer: &Consumer| match reasons::grant(group, consumer.id, id) {
        _ if consumer.uses_assign() => tr!("owner-manual"),
        Some(reason) => reason.text(),
        None => tr!("owner-leaving"),
    };
    // Those who share a partition for one reason have it told once.
    let links =
        holders(group, id).zip(claimants(group, id).map(why)).scan(Text::default(), |told, ((subject, who), why)| {
            let is_new = std::mem::replace(told, why.clone()) != why;
            Some(Block::Link(subject, who, if is_new { why } else { Text::default() }))
        });
    let offsets =
        (group.protocol() != Protocol::Share && group.partitions_of_interest(world).contains(&id)).then(|| {
            let position = or_dash(claimants(group, id).find_map(|consumer| consumer.claim(id)?.position()));
            tr!(
                "offsets-line",
                position,
                committed = or_dash(group.committed(id, world)),
                lag = or_dash(group.lag(id, world))
            )
        });
    let remarks = [
        remark(Tone::Plain, reasons::unread(group, id, world).map(|reason| reason.text())),
        remark(
            Tone::Warn,
            skipped(group, group.progress.cursors[id].skipped.iter().map(|offsets| offsets.end - offsets.start).sum()),
        ),
        remark(Tone::Muted, offsets),
    ];
    links.chain(remarks.into_iter().flatten()).collect()
}

pub fn group(sim: &Sim, group: &Group) -> Explanation {
    let (world, tally) = (&sim.world, &group.progress.tally);
    let coordinator = reasons::coordinator_state(group, &world.cluster);
    let is_well = matches!(coordinator, CoordinatorState::Serving { .. } | CoordinatorState::Unused);
    let mut rows = vec![(tr!("state"), group.state().name().to_owned())];
    match &group.coordinator.roster {
        Roster::Classic(classic) => {
            rows.push((tr!("generation"), classic.generation.to_string()));
            rows.extend(classic.leader().map(|leader| (tr!("group-leader"), leader.profile.client_id.clone())));
        }
        Roster::Consumer(ConsumerGroup { epochs, .. }) | Roster::Share(ShareGroup { epochs, .. }) => {
            rows.extend([
                (tr!("group-epoch"), epochs.group.to_string()),
                (tr!("target-epoch"), epochs.target.to_string()),
            ]);
        }
    }
    let count = |count: u64| words::number(count as i64);
    rows.extend([
        (tr!("unread"), words::number(group.total_unread(world))),
        (tr!("committed-lag"), words::number(group.total_lag(world))),
        (tr!("processed"), count(tally.processed)),
        (tr!("processed-twice"), count(tally.twice)),
        (tr!("skipped"), count(tally.skipped)),
        (tr!("out-of-order"), count(tally.reordered)),
    ]);
    rows.extend((group.protocol() == Protocol::Share).then(|| (tr!("archived"), count(tally.archived))));
    let member = |(id, consumer): (ConsumerId, &Consumer)| {
        let name = format!("{} {}", Badge::of(consumer).letter, consumer.name);
        vec![Cell::linked(name, Subject::Consumer(group.id, id)), Cell::plain(consumer.claims().len().to_string())]
    };
    let members: Vec<_> = group.live_consumers().map(member).collect();
    let breaks = group
        .progress
        .order
        .breaks
        .iter()
        .take(2)
        .filter_map(|broken| remark(Tone::Warn, Some(order_break(sim, group, broken))));
    Explanation::new(group.name.as_str().into())
        .say(Tone::Bad, (!is_well).then(|| coordinator.text()))
        .say(Tone::Warn, (group.state() != GroupState::Stable).then(|| words::named("state", group.state().name())))
        .waiting(sim, Owner::Group(group.id))
        .say(Tone::Bad, reasons::stranded(group, world).map(|(count, total)| tr!("why-stranded", count, total)))
        .say(Tone::Warn, skipped(group, tally.skipped as i64))
        .with(breaks)
        .say(
            Tone::Plain,
            departure(group).or_else(|| Some(words::named("assignor", group.coordinator.assignor()?.name()))),
        )
        .say(Tone::Plain, words::named("protocol", reasons::style(group).name()))
        .say(Tone::Muted, habits(&group.settings))
        .say(Tone::Muted, is_well.then(|| coordinator.text()))
        .facts(rows)
        .table(Table::new(tr!("members"), &["consumer", "partitions"], members, group.live_consumers().count()))
}

pub fn order_break(sim: &Sim, group: &Group, broken: &OrderBreak) -> Text {
    let place = |Seen { partition, offset, .. }| format!("{}@{offset}", sim.world.cluster.list(&[partition]));
    let key = words::quoted(sim.world.texts.spelling(broken.key));
    let cause = words::named("order", reasons::order_cause(group, broken).name());
    tr!("order-broke", key, late = place(broken.late), early = place(broken.early)).then(&cause)
}

pub fn consumer(sim: &Sim, group: &Group, id: ConsumerId) -> Explanation {
    let (world, consumer) = (&sim.world, &group.consumers[id]);
    let first_grant = consumer.claims().first().and_then(|claim| {
        let (subject, name) = (Subject::Ribbon(group.id, id, claim.partition), world.cluster.list(&[claim.partition]));
        Some(Block::Link(subject, format!("{name}:").into(), reasons::grant(group, id, claim.partition)?.text()))
    });
    let assignment = match consumer.subscription.as_deref() {
        Some(Subscription::Assign(topics)) if consumer.is_alive() => Subscription::partition_names(topics).join(", "),
        _ => world.cluster.list(&consumer.partitions()),
    };
    let mut rows = vec![
        (tr!("assignment"), format!("[{assignment}]")),
        (tr!("processed"), words::number(consumer.processed as i64)),
        (tr!("in-hand"), consumer.in_hand().to_string()),
    ];
    if let Some(member) = group.member_of(id) {
        let epoch = if group.protocol() == Protocol::Classic { tr!("generation") } else { tr!("member-epoch") };
        rows.extend([(epoch, member.epoch.to_string()), (tr!("member-id"), member.full_id.clone())]);
    }
    let row = |claim: &Claim| {
        let partition = claim.partition;
        let offsets = [claim.position(), group.committed(partition, world), group.lag(partition, world)];
        let name = Cell::linked(world.cluster.list(&[partition]), Subject::Ribbon(group.id, id, partition));
        [name].into_iter().chain(offsets.map(|offset| Cell::plain(or_dash(offset)))).collect()
    };
    let claims = || consumer.claims().iter().filter(|claim| world.cluster.exists(claim.partition));
    let offsets = claims().map(row).collect();
    Explanation::new(consumer.name.as_str().into())
        .say(Tone::Plain, reasons::situation(group, consumer, world).text())
        .with(first_grant)
        .say(Tone::Plain, departure(group).filter(|_| !consumer.claims().is_empty() && consumer.wants_group()))
        .say(Tone::Bad, consumer.error.as_ref().map(Worded::text))
        .waiting(sim, Owner::Consumer(group.id, id))
        .say(Tone::Muted, habits(&consumer.settings).filter(|_| consumer.settings.client != group.settings.client))
        .table(Table::new(tr!("offsets"), &["partition", "position", "committed", "lag"], offsets, claims().count()))
        .facts(rows)
}
