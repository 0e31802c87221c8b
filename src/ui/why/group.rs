//! Why? for groups, consumers and ownership.

use super::{Why, link, waiting};
use crate::kafka::assignor::Reason;
use crate::sim::group::{Group, GroupState, Life, OrderBreak};
use crate::sim::waits::Owner;
use crate::sim::{ConsumerId, PartitionId, Protocol};
use crate::ui::dom::{El, el};
use crate::ui::lab::Lab;
use crate::ui::selection::Selection;
use crate::ui::widgets::{self, facts, headings, paragraph};
use crate::ui::words::{self, Message, m, t, word};

const ROWS_SHOWN: usize = 30;

fn or_dash(offset: Option<i64>) -> String {
    offset.map_or("–".into(), |offset| offset.to_string())
}

fn reason_for(group: &Group, consumer: ConsumerId, partition: PartitionId) -> Option<Reason> {
    let member = group.members.iter().rfind(|member| member.consumer == consumer)?;
    member.target.iter().find(|&&(id, _)| id == partition).map(|&(_, reason)| reason)
}

/// Who in the group reads a partition and why, or why nobody does.
pub fn ownership(lab: &Lab, group: &Group, id: PartitionId) -> El {
    let world = &lab.sim().world;
    let (name, topic) = (group.name.as_str(), &world.cluster.topic_of(id).name);
    let readers = || group.live_consumers().filter(|(_, consumer)| consumer.claim(id).is_some());
    let owner = |(consumer_id, consumer): (ConsumerId, &crate::sim::group::Consumer)| {
        let why = match reason_for(group, consumer_id, id) {
            _ if consumer.uses_assign() => m!("owner-manual"),
            Some(reason) => word(&reason),
            None => m!("owner-leaving"),
        };
        let who = m!("route-reader", consumer = consumer.name.as_str(), group = name);
        el("p").child(link(who, Selection::Consumer(group.id, consumer_id))).child(" ").child(why)
    };
    let absent = group.members.iter().find(|member| !group.is_present(member) && member.assigned.contains(&id));
    let meant_for = group.members.iter().find(|member| member.target.iter().any(|&(other, _)| other == id));
    let wanted_by = |noticed: bool| {
        group.live_consumers().any(|(_, c)| {
            c.is_alive() && !c.uses_assign() && if noticed { &c.topics } else { &c.matching }.contains(topic)
        })
    };
    let nobody = match (absent, meant_for) {
        _ if readers().next().is_some() => None,
        (Some(member), _) => {
            Some(m!("unread-absent", group = name, consumer = group.consumers[member.consumer].name.as_str()))
        }
        _ if !wanted_by(false) => Some(m!("unread-unwanted", group = name, topic = topic.as_str())),
        (_, None) if group.state == GroupState::Stable || !wanted_by(true) => {
            Some(m!("unread-unnoticed", group = name))
        }
        _ => Some(m!("unread-rebalancing", group = name)),
    };
    let gaps: i64 =
        group.cursor(id).iter().flat_map(|cursor| &cursor.skipped).map(|offsets| offsets.end - offsets.start).sum();
    let skipped = (gaps > 0)
        .then(|| el("p.waiting").child(m!("why-skipped", count = gaps, reset = group.settings.reset.to_string())));
    let position = readers().find_map(|(_, consumer)| consumer.claim(id)?.position);
    let offsets =
        (group.protocol() != Protocol::Share && group.partitions_of_interest(world).contains(&id)).then(|| {
            let committed = or_dash(group.cursor(id).and_then(|cursor| cursor.committed));
            widgets::hint(m!(
                "offsets-line",
                position = or_dash(position),
                committed,
                lag = or_dash(group.lag(id, world))
            ))
        });
    el("div").children(readers().take(8).map(owner)).maybe(nobody.map(paragraph)).maybe(skipped).maybe(offsets)
}

fn style(group: &Group) -> &'static str {
    match group.protocol() {
        Protocol::Classic if group.settings.strategies.cooperative() => "cooperative",
        Protocol::Classic => "eager",
        Protocol::Consumer => "kip-848",
        Protocol::Share => "share",
    }
}

pub fn group(lab: &Lab, group: &Group) -> Why {
    let (world, tally) = (&lab.sim().world, &group.tally);
    let unsettled =
        (group.state != GroupState::Stable).then(|| el("p.waiting").child(words::named("state", group.state.name())));
    let reasons = el("div.stack")
        .maybe(unsettled)
        .maybe(group.assignor.map(|assignor| paragraph(words::named("assignor", assignor.name()))))
        .child(paragraph(words::named("protocol", style(group))))
        .child(waiting(lab, Owner::Group(group.id)))
        .maybe((tally.skipped > 0).then(|| {
            el("p.waiting").child(m!("why-skipped", count = tally.skipped, reset = group.settings.reset.to_string()))
        }))
        .children(group.order.breaks.iter().take(3).map(|broken| order_break(lab, broken)));
    let count = |count: u64| words::number(count as i64);
    let mut rows = vec![(m!("state"), group.state.name().to_owned())];
    match group.leader() {
        Some(leader) => rows.extend([
            (m!("generation"), group.epoch.to_string()),
            (m!("group-leader"), group.consumers[leader.consumer].name.clone()),
        ]),
        None if group.protocol() == Protocol::Classic => rows.push((m!("generation"), group.epoch.to_string())),
        None => rows.extend([
            (m!("group-epoch"), group.epoch.to_string()),
            (m!("target-epoch"), group.target_epoch.to_string()),
        ]),
    }
    let lag: i64 = group.partitions_of_interest(world).into_iter().filter_map(|id| group.lag(id, world)).sum();
    rows.extend([
        (m!("unread"), words::number(group.total_unread(world))),
        (m!("committed-lag"), words::number(lag)),
        (m!("processed"), count(tally.processed)),
        (m!("processed-twice"), count(tally.twice)),
        (m!("skipped"), count(tally.skipped)),
        (m!("out-of-order"), count(tally.reordered)),
    ]);
    rows.extend((group.protocol() == Protocol::Share).then(|| (m!("archived"), count(tally.archived))));
    Why::new(group.name.as_str(), reasons).with(facts(rows))
}

pub fn order_break(lab: &Lab, broken: &OrderBreak) -> El {
    let world = &lab.sim().world;
    let place =
        |(partition, offset): (PartitionId, i64)| format!("P{}@{offset}", world.cluster.partitions[partition].number);
    let key = words::key(world.texts.key(broken.key).map(|key| key.text.as_str()));
    let text = m!("order-broke", key, late = place(broken.late), early = place(broken.early));
    el("p.waiting").child(text).child(" ").child(words::named("order", broken.cause.name()))
}

fn situation(lab: &Lab, group: &Group, id: ConsumerId) -> Message {
    let (consumer, cluster) = (&group.consumers[id], &lab.sim().world.cluster);
    let partitions = |topic: &String| cluster.partitions_of(topic).len();
    match consumer.life {
        Life::Running if consumer.lost => m!(
            "why-evicted",
            ms = consumer.settings.max_poll_interval_ms,
            records = consumer.settings.max_poll_records,
            each = consumer.settings.processing_ms
        ),
        Life::Running if consumer.subscription.is_none() => m!("why-unsubscribed"),
        Life::Running if consumer.uses_assign() => m!("why-assign"),
        Life::Running if !consumer.claims.is_empty() => m!("why-owner", count = consumer.claims.len()),
        Life::Running if !group.is_idle(consumer) || group.member_of(id).is_none() => m!("why-joining"),
        Life::Running if consumer.topics.iter().all(|topic| partitions(topic) == 0) => m!("why-no-topics"),
        Life::Running => {
            let rivals = group
                .members
                .iter()
                .filter(|member| member.topics.iter().any(|topic| consumer.topics.contains(topic)))
                .count();
            let (total, most) = (
                consumer.topics.iter().map(partitions).sum::<usize>(),
                consumer.topics.iter().map(partitions).max().unwrap_or(0),
            );
            let by_range = group.assignor.is_some_and(|assignor| assignor.name().ends_with("range"));
            if by_range && total >= rivals {
                m!("why-idle-range", most, rivals, total)
            } else {
                m!("why-idle", total, rivals)
            }
        }
        life => words::named("why", life.name()),
    }
}

pub fn consumer(lab: &Lab, group: &Group, id: ConsumerId) -> Why {
    let (world, consumer) = (&lab.sim().world, &group.consumers[id]);
    let first_reason =
        consumer.claims.first().and_then(|claim| Some((claim.partition, reason_for(group, id, claim.partition)?)));
    let reasons = el("div.stack")
        .child(paragraph(situation(lab, group, id)))
        .maybe(first_reason.map(|(partition, reason)| {
            el("p").child(el("b").child(world.cluster.list(&[partition]))).child(" — ").child(word(&reason))
        }))
        .maybe(consumer.error.as_ref().map(|error| el("p.bad").child(word(error))))
        .child(waiting(lab, Owner::Consumer(group.id, id)));
    let assignment = match &consumer.subscription {
        Some(crate::sim::Subscription::Assign(topics)) if consumer.is_alive() => {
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
        rows.extend([(epoch, member.epoch.to_string()), (m!("member-id"), member.id.clone())]);
    }
    let row = |claim: &crate::sim::group::Claim| {
        let partition = claim.partition;
        let offsets =
            [claim.position, group.cursor(partition).and_then(|cursor| cursor.committed), group.lag(partition, world)];
        let name = link(world.cluster.list(&[partition]), Selection::Line(group.id, id, partition));
        std::iter::once(name.into()).chain(offsets.map(|offset| or_dash(offset).into())).collect()
    };
    let table = std::iter::once(headings(&["partition", "position", "committed", "lag"]))
        .chain(consumer.claims.iter().take(ROWS_SHOWN).map(row));
    let offsets = (!consumer.claims.is_empty()).then(|| widgets::table(t!("offsets"), table.collect()));
    Why::new(consumer.name.as_str(), reasons).with(el("div.stack").maybe(offsets).child(facts(rows)))
}
