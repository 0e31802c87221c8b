//! Inside a group: its coordinator, its members and their messages on one time axis, over who reads each partition.

use super::axis::{Axis, Tick};
use super::locks;
use super::tenures::{self, Look, Row, Span, with_ends};
use crate::explain::marks::{self, Badge, Room, choose};
use crate::explain::{Subject, reasons};
use crate::sim::chronicle::{Activity, Few, Occupation, Periods, Proceedings, Signal};
use crate::sim::coordinator::GroupState;
use crate::sim::group::{Direction, Group};
use crate::sim::{ConsumerId, PartitionId, Protocol, Sim, Time};
use crate::words::{self, Text, tr};

/// The width of the rows' names, the height beside the rows, and the least that each kind of row takes.
const NAMES: f32 = 12.0;
const NARROW_NAMES: f32 = 6.2;
const MARGINS: f32 = 11.0;
const MEMBER_ROW: f32 = 2.7;
const PARTITION_ROW: f32 = 1.7;
/// The width that an exchange of messages needs.
const EXCHANGE: f32 = 9.0;

#[derive(Clone, Debug, PartialEq)]
pub struct InsideGroup {
    pub detail: Text,
    pub repeats: Option<Text>,
    pub coordinator: Row,
    pub members: Vec<Row>,
    pub hidden_members: usize,
    pub arrows: Vec<Arrow>,
    /// Heartbeats that changed nothing, by member row.
    pub heartbeats: Vec<(usize, f32)>,
    /// Over time or, in a share group, over offsets.
    pub partitions: Vec<Row>,
    pub hidden_partitions: usize,
    pub shows_locks: bool,
    pub ticks: Vec<Tick>,
    /// The axis, in multiples of the font size.
    pub width: f32,
}

/// A message between the coordinator and a member, where it arrived.
#[derive(Clone, Debug, PartialEq)]
pub struct Arrow {
    pub at: f32,
    pub member: usize,
    /// Among those that arrived at the same moment.
    pub rank: usize,
    pub is_request: bool,
    pub colour: u16,
    pub label: Text,
    /// Where its label has room.
    pub side: Option<Side>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Before,
    After,
}

impl InsideGroup {
    /// With `in_full`, no row is left out.
    pub fn of(sim: &Sim, group: &Group, room: Room, in_full: bool) -> Self {
        let width = (room.width - if room.is_narrow() { NARROW_NAMES } else { NAMES }).max(2.0 * EXCHANGE);
        let axis = axis(group, sim.now(), (width / EXCHANGE) as usize);
        let consumers: Vec<ConsumerId> =
            group.consumers.iter().map(|consumer| consumer.id).filter(|&id| took_part(group, id, &axis)).collect();
        let height = if in_full { f32::INFINITY } else { (room.height - MARGINS).max(14.0) };
        let wanted_by_partitions =
            (group.partitions_of_interest(&sim.world).len() as f32 * PARTITION_ROW).min(0.45 * height);
        let (shown, hidden_members) =
            choose(consumers, ((height - wanted_by_partitions) / MEMBER_ROW) as usize, |id| {
                is_notable(group, id, &axis)
            });
        let most = ((height - shown.len() as f32 * MEMBER_ROW) / PARTITION_ROW) as usize;
        let shows_locks = group.protocol() == Protocol::Share;
        let (partitions, hidden_partitions) = if shows_locks {
            let is_locked = |id: PartitionId| {
                sim.world.cluster.partitions[id].share(group.id).is_some_and(|share| !share.spans.is_empty())
            };
            let (partitions, hidden) = choose(group.partitions_of_interest(&sim.world), most, is_locked);
            (partitions.into_iter().map(|id| locks::row(sim, group, id)).collect(), hidden)
        } else {
            tenures::rows(sim, group, &axis, axis.end(), most)
        };
        let beats = group
            .exchanges
            .iter()
            .filter(|e| e.at > axis.start() && e.direction == Direction::Request && e.api.ends_with("Heartbeat"));
        Self {
            detail: words::named("style", reasons::style(group).name()),
            repeats: Some(group.progress.tally.twice)
                .filter(|&count| count > 0)
                .map(|count| tr!("repeats-count", count)),
            coordinator: coordinator_row(group, &axis),
            members: shown.iter().map(|&id| member_row(sim, group, id, &axis)).collect(),
            hidden_members,
            arrows: arrows(group, &shown, &axis, width),
            heartbeats: beats
                .filter_map(|e| Some((shown.iter().position(|&id| id == e.consumer)?, axis.place(e.at))))
                .collect(),
            partitions,
            hidden_partitions,
            shows_locks,
            ticks: axis.ticks(4.6 / width),
            width,
        }
    }
}

fn axis(group: &Group, now: Time, exchanges: usize) -> Axis {
    let chronicle = &group.chronicle;
    let of_members = chronicle.consumers.iter().flat_map(|periods| periods.iter().map(|(at, _)| at));
    let moments = chronicle
        .coordinator
        .iter()
        .map(|(at, _)| at)
        .chain(chronicle.signals.iter().map(|&(at, ..)| at))
        .chain(of_members);
    let known =
        chronicle.consumers.iter().map(Periods::known_since).fold(chronicle.coordinator.known_since(), Time::max);
    Axis::widening(moments.collect(), known, now, exchanges)
}

fn last_change(group: &Group, id: ConsumerId) -> Option<(Time, Occupation)> {
    group.chronicle.consumers.get(id.index())?.iter().next_back()
}

/// One that has been removed stays while the axis reaches back to it, or the coordinator still counts on it.
fn took_part(group: &Group, id: ConsumerId, axis: &Axis) -> bool {
    group.live_consumers().any(|(live, _)| live == id)
        || last_change(group, id).is_some_and(|(at, _)| at > axis.start())
        || group.coordinator.members().any(|member| member.caller.consumer == id)
}

fn is_notable(group: &Group, id: ConsumerId, axis: &Axis) -> bool {
    let is_awaited =
        group.chronicle.coordinator.current().is_some_and(|now| now.awaited.count == 1 && now.awaited.first() == [id]);
    let arrived = group
        .chronicle
        .consumers
        .get(id.index())
        .and_then(|periods| periods.iter().next())
        .is_some_and(|(at, _)| at > axis.start());
    is_awaited || arrived || last_change(group, id).is_some_and(|(_, last)| last.activity != Activity::Settled)
}

/// Neighbours that would read the same are one span.
fn spans<T: Copy + PartialEq>(
    periods: &Periods<T>,
    axis: &Axis,
    mut describe: impl FnMut(T) -> (Look, Option<u16>, Vec<Text>),
) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    for (start, end, value) in with_ends(&periods.iter().collect::<Vec<_>>(), axis.end()) {
        let (look, colour, labels) = describe(value);
        match spans.last_mut() {
            _ if end <= axis.start() => {}
            Some(last) if (last.look, &last.labels) == (look, &labels) => last.to = axis.place(end),
            _ => spans.push(Span { from: axis.place(start), to: axis.place(end), look, colour, labels }),
        }
    }
    spans
}

fn listed<T: Copy>(few: Few<T>, name: impl Fn(T) -> String) -> String {
    let names: Vec<String> = few.first().iter().map(|&item| name(item)).collect();
    match usize::from(few.count) - names.len() {
        0 => names.join(", "),
        more => format!("{} +{more}", names.join(", ")),
    }
}

fn coordinator_row(group: &Group, axis: &Axis) -> Row {
    let describe = |Proceedings { state, epoch, awaited }| {
        let Some(state) = state else { return (Look::Trouble, None, vec![tr!("no-coordinator")]) };
        let (name, brief) = (words::named("phase", state.name()), words::named("brief", state.name()));
        let who = listed(awaited, |id| Badge::of(&group.consumers[id]).letter);
        match state {
            GroupState::Stable if group.protocol() == Protocol::Classic => {
                (Look::Calm, None, vec![tr!("phase-generation", epoch), name])
            }
            GroupState::Stable => (Look::Calm, None, vec![tr!("phase-epoch", epoch), name]),
            GroupState::Empty | GroupState::CompletingRebalance => (Look::Calm, None, vec![name, brief]),
            _ if awaited.count > 0 => {
                (Look::Pending, None, vec![tr!("phase-awaiting", phase = name, who), tr!("phase-waiting", who), brief])
            }
            GroupState::PreparingRebalance => (Look::Pending, None, vec![tr!("phase-gathering"), brief]),
            _ => (Look::Pending, None, vec![name, brief]),
        }
    };
    Row {
        subject: Subject::Group(group.id),
        badge: None,
        name: tr!("coordinator"),
        spans: spans(&group.chronicle.coordinator, axis, describe),
    }
}

fn member_row(sim: &Sim, group: &Group, id: ConsumerId, axis: &Axis) -> Row {
    let (consumer, badge) = (&group.consumers[id], Badge::of(&group.consumers[id]));
    // In a share group, to be assigned a partition is not yet to have any of its records.
    let sharing_now = last_change(group, id).map(|(_, now)| now).filter(|_| group.protocol() == Protocol::Share);
    let mut last_read = Few::default();
    let describe = |Occupation { activity, reads }| {
        let name = |few| listed(few, |partition| marks::short_name(&sim.world.cluster, partition));
        let (partitions, before) = (name(reads), last_read);
        if reads.count > 0 || activity == Activity::Settled {
            last_read = reads;
        }
        let gave_up = || (Look::Waiting, vec![tr!("doing-gave-up", partitions = name(before)), tr!("doing-waiting")]);
        let (look, labels) = match activity {
            Activity::Settled if reads.count > 0 && Some(Occupation { activity, reads }) == sharing_now => {
                let count = locks::held_by(sim, group, id);
                let look = if count > 0 { Look::Active } else { Look::Waiting };
                (look, vec![tr!("doing-sharing", partitions, count), tr!("doing-sharing-brief", count)])
            }
            Activity::Settled | Activity::Outside | Activity::Committing if reads.count > 0 => (
                Look::Active,
                vec![
                    tr!("doing-reading-in-full", partitions, count = reads.count),
                    tr!("doing-reading", partitions),
                    partitions.into(),
                ],
            ),
            Activity::Committing if before.count > 0 => gave_up(),
            Activity::Settled | Activity::Committing => (Look::Waiting, vec![tr!("doing-nothing")]),
            Activity::Outside => (Look::Waiting, vec![tr!("doing-outside")]),
            Activity::Busy => (Look::Active, vec![tr!("doing-busy"), tr!("doing-busy-brief")]),
            Activity::Waiting if reads.count > 0 => {
                (Look::Active, vec![tr!("doing-rejoined", partitions), partitions.into()])
            }
            Activity::Waiting if before.count > 0 => gave_up(),
            Activity::Waiting => (Look::Waiting, vec![tr!("doing-joined"), tr!("doing-waiting")]),
            Activity::Assigning => (Look::Waiting, vec![tr!("doing-assigning")]),
            Activity::Evicted => (Look::Trouble, vec![tr!("doing-evicted"), tr!("status-evicted")]),
            Activity::NotRunning(life) if life.is_trouble() => (Look::Trouble, vec![words::named("life", life.name())]),
            Activity::NotRunning(life) => (Look::Calm, vec![words::named("life", life.name())]),
        };
        (look, Some(badge.colour).filter(|_| matches!(look, Look::Active | Look::Waiting)), labels)
    };
    let spans =
        group.chronicle.consumers.get(id.index()).map(|periods| spans(periods, axis, describe)).unwrap_or_default();
    Row { subject: Subject::Consumer(group.id, id), badge: Some(badge), name: consumer.name.as_str().into(), spans }
}

fn arrows(group: &Group, members: &[ConsumerId], axis: &Axis, width: f32) -> Vec<Arrow> {
    let mut arrows: Vec<Arrow> = Vec::new();
    let mut signals = Vec::new();
    for &(at, id, signal) in group.chronicle.signals.iter().filter(|(at, ..)| *at > axis.start()) {
        let Some(member) = members.iter().position(|&shown| shown == id) else { continue };
        let at = axis.place(at);
        let label = match signal {
            Signal::Refused(error) => Text::code(error.into()),
            _ => words::named("signal", signal.into()),
        };
        let (rank, colour) =
            (arrows.iter().rev().take_while(|other| other.at == at).count(), Badge::of(&group.consumers[id]).colour);
        arrows.push(Arrow { at, member, rank, is_request: signal.is_request(), colour, label, side: None });
        signals.push(signal);
    }
    let is_routine = |&index: &usize| matches!(signals[index], Signal::Joined | Signal::Sync | Signal::Refused(_));
    let (routine, mut order): (Vec<usize>, Vec<usize>) = (0..arrows.len()).partition(is_routine);
    order.extend(routine);
    place_labels(&mut arrows, &order, width);
    arrows
}

/// A label stands just above its member's row, which every arrow to that row or a lower one crosses. It covers
/// another row's arrow only where its message would otherwise go unnamed.
fn place_labels(arrows: &mut [Arrow], order: &[usize], width: f32) {
    let mut taken: Vec<(usize, f32, f32)> = Vec::new();
    for (may_cover, &index) in [false, true].into_iter().flat_map(|pass| order.iter().map(move |index| (pass, index))) {
        let Arrow { at, member, ref label, .. } = arrows[index];
        if may_cover && arrows.iter().any(|other| other.side.is_some() && other.label == *label) {
            continue;
        }
        let length = (label.width() + 1.5) / width;
        let is_in_the_way =
            |other: &&Arrow| other.at != at && (other.member == member || other.member > member && !may_cover);
        let is_free = |&(_, from, to): &(Side, f32, f32)| {
            let is_crossed = arrows.iter().filter(is_in_the_way).any(|other| (from..to).contains(&other.at));
            let is_taken = taken.iter().any(|&(row, left, right)| row == member && left < to && from < right);
            from >= 0.0 && to <= 1.0 && !is_crossed && !is_taken
        };
        if let Some((side, from, to)) =
            [(Side::After, at, at + length), (Side::Before, at - length, at)].into_iter().find(is_free)
        {
            arrows[index].side = Some(side);
            taken.push((member, from, to));
        }
    }
}
