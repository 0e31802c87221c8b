//! Groups, and a card for each consumer: what it subscribes to, what it holds, and what it has just processed.

use super::Look;
use crate::explain::marks::{self, Badge, Chip, Colouring, Remark, Room, Tone, Trait};
use crate::explain::picture::{self, HOP};
use crate::explain::reasons;
use crate::kafka::ConsumerClient;
use crate::sim::consumer::{Consumer, Life};
use crate::sim::coordinator::GroupState;
use crate::sim::group::Group;
use crate::sim::progress::{Processed, TRAY_KEPT};
use crate::sim::{ConsumerId, GroupId, PartitionId, Protocol, Sim, Subscription, Time};
use crate::words::{self, Labels, Text, tr};
use std::rc::Rc;

const TRAY_SHOWN: usize = 4;
/// A consumer's load is measured over this long.
const LOAD_WINDOW: Time = Time::seconds(10);
// Heights, with their gaps.
const GROUP_HEADING: f32 = 3.3;
const FOOT: f32 = 2.0;
const CARD_HEAD: f32 = 3.3;
const CARD_LINE: f32 = 2.0;
const CARD_TRAY: f32 = 3.2;
const ROW: f32 = 1.55;
const STRIP_CARD: f32 = 5.0;
/// Under the lanes, headings are one line, and there is no foot.
const STRIP_SAVES: f32 = 3.0;
const STRIP_COLUMNS: usize = 3;
const TILES_PER_ROW: usize = 6;

#[derive(Clone, Debug, PartialEq)]
pub struct Groups {
    pub size: Size,
    pub boxes: Vec<GroupBox>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    /// With the lines that there is room for. Tokens that name their topic need one of their own.
    Card {
        subscription: bool,
        token_line: bool,
        tray: bool,
    },
    /// Side by side under the lanes, with only their trays.
    Strip,
    Row {
        columns: usize,
    },
    Tile,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GroupBox {
    pub id: GroupId,
    pub name: String,
    pub kind: Text,
    pub remarks: Vec<Remark>,
    /// Its partitions that nobody holds.
    pub unowned: Tokens,
    pub cards: Vec<Rc<Card>>,
    /// Consumers that are left out.
    pub hidden: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Card {
    pub group: GroupId,
    pub id: ConsumerId,
    pub name: String,
    pub badge: Badge,
    pub status: Option<Remark>,
    pub subscription: Option<Rc<Subscription>>,
    /// Topics that could be added to its list.
    pub other_topics: Vec<String>,
    pub tokens: Tokens,
    /// Oldest first.
    pub tray: Vec<Chip>,
    pub processed: u64,
    /// In place of its partitions, which in a share group say little.
    pub done: Option<Text>,
    pub load: Option<Load>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tokens {
    pub shown: Vec<Token>,
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub name: String,
    /// The coordinator still counts it as this consumer's, but nobody reads it.
    pub is_stranded: bool,
    /// It is flying here.
    pub is_arriving: bool,
}

/// What arrives for a consumer, against what it can process or, if that takes no time, against the busiest.
#[derive(Clone, Debug, PartialEq)]
pub struct Load {
    pub percent: u32,
    pub is_over: bool,
    pub label: Text,
}

/// A consumer's partitions, each with whether it reads it. One that is gone keeps them until the coordinator knows.
pub(super) fn holdings(group: &Group, id: ConsumerId) -> impl Iterator<Item = (PartitionId, bool)> {
    let claims = group.consumers[id].claims();
    let members = group.coordinator.members().take_while(|_| claims.is_empty());
    let lingering = members.filter(move |member| member.caller.consumer == id && !group.is_present(member));
    let stranded = lingering.flat_map(|member| member.assigned.iter().map(|&partition| (partition, false)));
    claims.iter().map(|claim| (claim.partition, claim.reading)).chain(stranded)
}

impl Groups {
    pub(super) fn of(sim: &Sim, look: Look, beside_grid: bool, labels: &Labels) -> Self {
        let (size, most) = fit(sim, look, beside_grid);
        let at = look.moment(sim);
        let group_box = |group: &Group| {
            let arriving = picture::tokens(group, at).iter().map(|token| token.partition).collect();
            let painter = Painter { sim, at, group, size, labels, arriving };
            painter.group_box(if look.group == Some(group.id) { most.0 } else { most.1 })
        };
        Self { size, boxes: sim.live_groups().map(group_box).collect() }
    }
}

/// The size, and how many consumers are shown of the group that is being looked at and of each other.
fn fit(sim: &Sim, look: Look, beside_grid: bool) -> (Size, (usize, usize)) {
    let counts = || sim.live_groups().map(|group| group.live_consumers().count());
    let is_strip = look.room.is_narrow() && !look.room.grows;
    let height = match look.room {
        Room { grows: true, .. } => 50.0,
        room if is_strip => room.height - super::lanes::least_height(sim, beside_grid) + STRIP_SAVES,
        room => room.height,
    };
    let height = height - GROUP_HEADING * counts().count() as f32 - FOOT;
    let rows = |columns: usize| counts().map(|count| count.div_ceil(columns)).sum::<usize>().max(1) as f32;
    let token_line = sim.world.cluster.live_topics().nth(1).is_some() || look.colouring == Colouring::Owner;
    if is_strip && !token_line && !beside_grid && rows(STRIP_COLUMNS) * STRIP_CARD <= height.min(2.0 * STRIP_CARD) {
        return (Size::Strip, (usize::MAX, usize::MAX));
    }
    let mut spare = height / rows(1) - CARD_HEAD - if token_line { CARD_LINE } else { 0.0 };
    if spare >= 0.0 && !beside_grid {
        let mut take = |need: f32| (spare >= need).then(|| spare -= need).is_some();
        let subscription_first = token_line && take(CARD_LINE);
        let tray = look.colouring == Colouring::Key && take(CARD_TRAY);
        let subscription = subscription_first || take(CARD_LINE);
        return (Size::Card { subscription, token_line, tray }, (usize::MAX, usize::MAX));
    }
    let widest = if is_strip || beside_grid && !look.room.is_narrow() { 2 } else { 1 };
    match (1..=widest).find(|&columns| rows(columns) * ROW <= height) {
        Some(columns) => (Size::Row { columns }, (usize::MAX, usize::MAX)),
        None if rows(TILES_PER_ROW) * ROW <= height => (Size::Tile, (usize::MAX, usize::MAX)),
        None => (Size::Tile, (TILES_PER_ROW * (height / ROW).max(2.0) as usize, 0)),
    }
}

struct Painter<'a> {
    sim: &'a Sim,
    at: Time,
    group: &'a Group,
    size: Size,
    labels: &'a Labels<'a>,
    arriving: Vec<PartitionId>,
}

impl Painter<'_> {
    fn group_box(&self, most: usize) -> GroupBox {
        let (group, world) = (self.group, &self.sim.world);
        let consumers = || group.live_consumers().take(most).map(|(_, consumer)| consumer);
        let rates: Vec<f64> = consumers().map(|consumer| self.arrival_rate(consumer)).collect();
        let busiest = rates.iter().copied().fold(0.0, f64::max);
        let processed = if matches!(self.size, Size::Card { .. } | Size::Strip) {
            picture::shown_processed(self.sim, self.at, group.id)
        } else {
            Vec::new()
        };
        let card = |(consumer, &rate): (&Consumer, &f64)| {
            self.card(consumer, load(consumer, rate, busiest), processed.get(consumer.id.index()).copied().unwrap_or(0))
        };
        let cards: Vec<_> = consumers().zip(&rates).map(card).collect();
        let is_unowned = |&id: &PartitionId| {
            group.progress.cursors[id].owner.is_none()
                && reasons::holder(group, id).is_none()
                && group.consumers_want(id, world)
        };
        let unowned = group.partitions_of_interest(world).into_iter().filter(is_unowned).map(|id| (id, true));
        let legend = cards.iter().any(|card| card.load.is_some()).then(|| Tone::Muted.says(tr!("load-legend")));
        GroupBox {
            id: group.id,
            name: group.name.clone(),
            kind: words::named("group-kind", group.settings.group_type().name()),
            remarks: self.remarks().into_iter().chain(legend).collect(),
            unowned: self.tokens(unowned, 3),
            hidden: group.live_consumers().count() - cards.len(),
            cards,
        }
    }

    fn remarks(&self) -> Vec<Remark> {
        let (group, world, tally) = (self.group, &self.sim.world, &self.group.progress.tally);
        let idle = group.live_consumers().filter(|(_, consumer)| group.is_idle(consumer, world)).count();
        let counted = |id: &str, count: u64| (count > 0).then(|| Tone::Warn.says(tr!(id, count)));
        let news = [
            (!world.cluster.can_coordinate(&group.name)).then(|| Tone::Bad.says(tr!("no-coordinator"))),
            (!matches!(group.state(), GroupState::Stable | GroupState::Empty))
                .then(|| Tone::Warn.says(tr!("rebalancing"))),
            (idle > 1).then(|| Tone::Warn.says(tr!("idle-count", idle, count = group.live_consumers().count()))),
            counted("twice-count", tally.twice),
            counted("skipped-count", tally.skipped),
            counted("reordered-count", tally.reordered),
        ];
        let mut remarks: Vec<Remark> = news.into_iter().flatten().collect();
        if let Some(assignor) =
            group.coordinator.assignor().filter(|_| remarks.is_empty() && group.protocol() != Protocol::Share)
        {
            remarks.push(Tone::Muted.says(match reasons::assigning_library(group) {
                ConsumerClient::Java => tr!("assigned-by", assignor = assignor.name()),
                other => tr!("assigned-by-library", assignor = assignor.name(), library = other.title()),
            }));
        }
        remarks
    }

    fn card(&self, consumer: &Consumer, load: Option<Load>, processed: u64) -> Rc<Card> {
        let cluster = &self.sim.world.cluster;
        let (is_listed, most_tokens, has_tray) = match self.size {
            Size::Card { subscription, token_line, tray } => (subscription, if token_line { 6 } else { 3 }, tray),
            Size::Strip => (false, 0, true),
            Size::Row { columns: 1 } => (false, 2, false),
            Size::Row { .. } | Size::Tile => (false, 0, false),
        };
        let others = cluster
            .live_topics()
            .map(|(_, topic)| &topic.name)
            .filter(|name| is_listed && !consumer.matching.contains(name));
        Rc::new(Card {
            group: self.group.id,
            id: consumer.id,
            name: consumer.name.clone(),
            badge: Badge::of(consumer),
            status: self.status(consumer),
            subscription: consumer.subscription.clone(),
            other_topics: others.cloned().collect(),
            tokens: self.tokens(holdings(self.group, consumer.id), most_tokens),
            tray: if has_tray { self.tray(consumer) } else { Vec::new() },
            processed,
            done: (self.group.protocol() == Protocol::Share
                && matches!(self.size, Size::Card { token_line: false, .. }))
            .then(|| tr!("done-count", count = processed)),
            load,
        })
    }

    fn status(&self, consumer: &Consumer) -> Option<Remark> {
        Some(match consumer.life {
            Life::Running if consumer.is_expelled() => Tone::Bad.says(tr!("status-evicted")),
            Life::Running if self.group.is_idle(consumer, &self.sim.world) => Tone::Warn.says(tr!("status-idle")),
            Life::Running if consumer.claims().is_empty() => Tone::Muted.says(tr!("status-joining")),
            Life::Running => return None,
            Life::Closed => Tone::Muted.says(tr!("life-closed")),
            life => Tone::Bad.says(words::named("life", life.name())),
        })
    }

    /// A token that names its topic takes the room of three.
    fn tokens(&self, held: impl Iterator<Item = (PartitionId, bool)>, room: usize) -> Tokens {
        let cluster = &self.sim.world.cluster;
        let held: Vec<_> = held.filter(|&(id, _)| cluster.exists(id)).collect();
        let names_topics = cluster.live_topics().nth(1).is_some();
        let most = if names_topics { room / 2 } else { room };
        let follows_own_topic = |place: usize| {
            place > 0 && cluster.partitions[held[place - 1].0].topic == cluster.partitions[held[place].0].topic
        };
        let token = |(place, &(id, reads)): (usize, &(PartitionId, bool))| Token {
            name: if follows_own_topic(place) && names_topics {
                cluster.name_of(id).1.to_string()
            } else {
                marks::short_name(cluster, id)
            },
            is_stranded: !reads,
            is_arriving: self.arriving.contains(&id),
        };
        // One more takes no more room than counting it would.
        let most = if most > 1 && held.len() == most + 1 { held.len() } else { most };
        Tokens { shown: held.iter().take(most).enumerate().map(token).collect(), count: held.len() }
    }

    /// What has landed. Under heavy traffic that has already been forgotten, so the oldest that is remembered stands in.
    fn tray(&self, consumer: &Consumer) -> Vec<Chip> {
        let (world, progress) = (&self.sim.world, &self.group.progress);
        let all: Vec<&Processed> = progress.tray(consumer.id).collect();
        let landed = all.partition_point(|record| record.taken_up + HOP + HOP <= self.at);
        let end = if all.len() == TRAY_KEPT { landed.max(TRAY_SHOWN) } else { landed };
        let trays = self.group.live_consumers().flat_map(|(id, _)| progress.tray(id));
        let late: Vec<&Processed> = trays.filter(|record| record.overtaken_by.is_some()).collect();
        let stream = |record: &Processed| (world.cluster.partitions[record.partition].topic, record.key);
        let overtook = |record: &Processed| {
            let passed = |late: &&Processed| late.id < record.id && Some(record.id) <= late.overtaken_by;
            record.overtaken_by.is_none() && late.iter().any(|late| passed(late) && stream(late) == stream(record))
        };
        let chip = |record: &&Processed| {
            let traits = [
                (Trait::Again, record.again),
                (Trait::Late, record.overtaken_by.is_some()),
                (Trait::Overtook, overtook(record)),
            ];
            Chip::new(record.key, record.typed, record.offset, self.labels, world).with(traits)
        };
        let in_hand = consumer.at_work_on().filter(|&(_, _)| end == all.len()).and_then(|(id, offset)| {
            let has_landed = progress.cursors[id]
                .deliveries
                .iter()
                .rfind(|d| d.consumer == consumer.id)
                .is_none_or(|d| d.at + HOP + HOP <= self.at);
            let record = world.cluster.partitions[id].log.get(offset).filter(|_| has_landed)?;
            Some(Chip::new(record.key, record.typed, offset, self.labels, world).with([(Trait::InHand, true)]))
        });
        all[end.saturating_sub(TRAY_SHOWN)..end].iter().map(chip).chain(in_hand).collect()
    }

    /// Records a second, over the partitions that it reads.
    fn arrival_rate(&self, consumer: &Consumer) -> f64 {
        let (world, now) = (&self.sim.world, self.sim.now());
        let of_partition = |id: PartitionId| {
            let log = &world.cluster.partitions[id].log;
            let first = log.search(|record| record.appended + LOAD_WINDOW < now);
            let is_cut_short = first == log.detailed().start && first > log.start;
            let span =
                log.get(first).filter(|_| is_cut_short).map_or(LOAD_WINDOW.min(now), |record| now - record.appended);
            let sharers = self.group.progress.cursors[id].readers().len().max(1) as f64;
            let sharers = if self.group.protocol() == Protocol::Share { sharers } else { 1.0 };
            (log.end - first) as f64 * 1000.0 / span.as_ms().max(if is_cut_short { 1.0 } else { 1000.0 }) / sharers
        };
        let is_measured = !matches!(self.size, Size::Card { .. } | Size::Strip);
        consumer
            .claims()
            .iter()
            .filter(|claim| is_measured && claim.reading)
            .map(|claim| of_partition(claim.partition))
            .sum()
    }
}

fn load(consumer: &Consumer, rate: f64, busiest: f64) -> Option<Load> {
    let is_timed = consumer.settings.processing_ms > 0;
    let share = if is_timed { rate * consumer.settings.processing_ms as f64 / 1000.0 } else { rate / busiest };
    let percent = (share * 100.0).round() as u32;
    let label = if is_timed {
        format!("{percent}%").into()
    } else {
        tr!("per-second", rate = words::compact(rate.round() as i64))
    };
    (busiest >= 1.0).then_some(Load { percent, is_over: is_timed && percent > 100, label })
}
