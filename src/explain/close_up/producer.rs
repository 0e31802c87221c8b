//! Inside a producer: the application, the shared buffer, each partition's batches, and the requests to each broker.
//!
//! A healthy batch is gone within milliseconds, so a partition with none waiting shows the last ones that it sent.

use crate::explain::marks::{self, Remark, Room, Tone, choose, key_colour};
use crate::explain::reasons::{self, PartitionTrouble};
use crate::explain::status::{self, Countdown};
use crate::explain::working::{Rule, Working};
use crate::sim::producer::{BlockedOn, Producer};
use crate::sim::{BrokerId, Owner, PartitionId, Record, Sim, Time, Timer, Wait};
use crate::words::{self, Text, tr};

pub const BUFFER_CELLS: usize = 32;
const DOTS: usize = 15;
/// How long a batch that has left is still shown.
const AFTERGLOW: Time = Time::seconds(4);
/// A request or a batch that is older is in trouble.
const OVERDUE: Time = Time::ms(250);
/// The least width of the roomy layout, and what lies beside the batches in that and in the tighter one.
const ROOMY: f32 = 82.0;
const BESIDE_BATCHES: (f32, f32) = (62.0, 56.0);
/// The width of a batch, and the least height of a queue and of a broker.
const BATCH: f32 = 5.9;
const QUEUE: f32 = 2.5;
const BROKER: f32 = 5.0;

#[derive(Clone, Debug, PartialEq)]
pub struct InsideProducer {
    /// The call that the application is in, or would make next.
    pub call: Text,
    pub status: Remark,
    pub wait: Option<Countdown>,
    /// Each with the partition that holds it, and whether that is stuck.
    pub buffer: Vec<Option<(u32, bool)>>,
    pub buffer_free: Remark,
    pub links: Vec<Link>,
    /// Partitions that are left out.
    pub hidden: usize,
}

/// The partitions that the producer sends to one broker.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// `None` for those that it knows no leader of.
    pub broker: Option<BrokerId>,
    pub health: Remark,
    pub queues: Vec<Queue>,
    /// Requests that are overdue.
    pub unanswered: u32,
    pub traffic: Remark,
    pub wait: Option<Countdown>,
    /// Records acknowledged in each of the last seconds, as shares of the most at any broker.
    pub history: Vec<f32>,
    pub rate: Text,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Queue {
    pub id: PartitionId,
    pub name: String,
    pub note: Remark,
    /// The oldest, which leaves first, is last.
    pub batches: Vec<Batch>,
    pub is_stuck: bool,
    /// How near this sticky partition is to being left for another, from 0 to 1.
    pub sticky: Option<f32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Batch {
    /// The colours of its first records.
    pub dots: Vec<usize>,
    pub has_left: bool,
}

struct Painter<'a> {
    sim: &'a Sim,
    producer: &'a Producer,
    working: &'a Working,
    slots: usize,
}

impl InsideProducer {
    /// With `in_full`, no partition is left out.
    pub fn of(sim: &Sim, producer: &Producer, working: &Working, room: Room, in_full: bool) -> Self {
        let beside = if room.width >= ROOMY { BESIDE_BATCHES.0 } else { BESIDE_BATCHES.1 };
        let slots = if room.is_narrow() { 2 } else { ((room.width - beside) / BATCH).max(1.0) as usize };
        let (painter, cluster) = (Painter { sim, producer, working, slots }, &sim.world.cluster);
        let height = if in_full { f32::INFINITY } else { (room.height - 4.0).max(18.0) };
        let leaders = (0..cluster.brokers.len()).map(|index| Some(BrokerId::new(index))).chain([None]);
        let led = |leader| cluster.live_partitions().filter(move |&id| producer.leader_of(id, &sim.world) == leader);
        let is_notable = |id: PartitionId| painter.is_stuck(id) || working.target == Some(id);
        let leaders = leaders.filter(|&leader| led(leader).next().is_some()).collect();
        let (leaders, _) = choose(leaders, (height / BROKER) as usize, |leader| led(leader).any(is_notable));
        let each = ((height / leaders.len().max(1) as f32 - 0.6) / QUEUE).max(1.0) as usize;
        let links: Vec<Link> = leaders
            .into_iter()
            .map(|leader| painter.link(leader, choose(led(leader).collect(), each, is_notable).0))
            .collect();
        let key = producer.blocked.as_ref().map(|blocked| sim.world.texts.spelling(blocked.record.key));
        let call = match key {
            Some(Some(key)) => format!("send(\"{}\")", words::visible(key, 12)),
            None if working.has_key => format!("send(\"{}\")", working.key.trim_matches('"')),
            _ => "send(null)".into(),
        };
        Self {
            call: Text::code(&call),
            status: status_of(producer),
            wait: producer.blocked.as_ref().map(|blocked| painter.countdown(Timer::MaxBlock, blocked.until)),
            buffer: painter.buffer(),
            buffer_free: buffer_free(producer),
            hidden: cluster.partition_count() - links.iter().map(|link| link.queues.len()).sum::<usize>(),
            links,
        }
    }
}

pub fn status_of(producer: &Producer) -> Remark {
    match producer.blocked.as_ref().map(|blocked| blocked.on) {
        Some(BlockedOn::Memory(_)) => Tone::Bad.says(tr!("blocked-memory")),
        Some(BlockedOn::Metadata(_) | BlockedOn::Brokers(_)) => Tone::Bad.says(tr!("blocked-metadata")),
        None if producer.failed > 0 => Tone::Bad.says(tr!("failed-count", count = producer.failed)),
        None if producer.rate() > 0 => Tone::Muted.says(tr!("sending-rate", count = producer.rate())),
        None => Tone::Muted.says(tr!("sent-count", count = producer.sent)),
    }
}

fn buffer_free(producer: &Producer) -> Remark {
    let settings = &producer.settings;
    let (free, size) = (producer.buffer_free(), i64::from(settings.batch_size));
    let tone = if free < size.max(1) { Tone::Bad } else { Tone::Muted };
    tone.says(match size {
        0 => tr!("buffer-bytes-free", free = words::bytes(free)),
        _ => tr!("buffer-batches-free", free = words::number(free / size), count = settings.buffer_memory / size),
    })
}

impl Painter<'_> {
    fn countdown(&self, timer: Timer, until: Time) -> Countdown {
        Countdown::of(&Wait { owner: Owner::Producer(self.producer.id), timer, until }, self.sim)
    }

    fn is_overdue(&self, broker: BrokerId) -> Option<Time> {
        self.producer.waiting_since(broker).filter(|&sent| sent + OVERDUE < self.sim.now())
    }

    fn is_stuck(&self, id: PartitionId) -> bool {
        let (queue, linger) = (&self.producer.queues[id], Time::ms(self.producer.settings.linger_ms));
        let is_late = queue.waiting().next().is_some_and(|batch| batch.created + linger + OVERDUE < self.sim.now());
        is_late || queue.memory > 0 && queue.leader.and_then(|leader| self.is_overdue(leader)).is_some()
    }

    /// A partition that holds any memory at all gets a cell, the largest holders first.
    fn buffer(&self) -> Vec<Option<(u32, bool)>> {
        let mut holders: Vec<_> = self.producer.queues.iter().filter(|(_, queue)| queue.memory > 0).collect();
        holders.sort_by_cached_key(|(_, queue)| -queue.memory);
        let cells_for =
            |memory: i64| (memory as usize * BUFFER_CELLS).div_ceil(self.producer.settings.buffer_memory as usize);
        let cells = holders.into_iter().flat_map(|(id, queue)| {
            let holder = (self.sim.world.cluster.partitions[id].number, self.is_stuck(id));
            std::iter::repeat_n(Some(holder), cells_for(queue.memory))
        });
        cells.take(cells_for(self.producer.memory_used)).chain(std::iter::repeat(None)).take(BUFFER_CELLS).collect()
    }

    fn link(&self, broker: Option<BrokerId>, partitions: Vec<PartitionId>) -> Link {
        let (world, producer) = (&self.sim.world, self.producer);
        let queues: Vec<Queue> = partitions.into_iter().map(|id| self.queue(id)).collect();
        let seconds = || producer.throughput.seconds.iter();
        let most = seconds().flatten().copied().fold(1, u32::max);
        let acked: Vec<u32> = seconds().map(|second| broker.map_or(0, |id| second[id.index()])).collect();
        let overdue = broker.and_then(|id| self.is_overdue(id));
        let unanswered = broker.filter(|_| overdue.is_some()).map_or(0, |id| producer.in_flight_to(id));
        let rate = acked.last().copied().unwrap_or(0);
        let traffic = match broker {
            _ if unanswered > 0 => Tone::Bad.says(tr!("link-unanswered", count = unanswered)),
            Some(id) if !world.cluster.brokers[id].is_up() => Tone::Bad.says(tr!("link-down")),
            None => Tone::Bad.says(tr!("link-nowhere")),
            Some(_) if rate > 0 => Tone::Muted.says(tr!("link-flowing")),
            Some(_) => Tone::Muted.says(tr!("link-idle")),
        };
        let deadline = overdue.map(|sent| sent + Time::ms(producer.settings.request_timeout_ms));
        let health = broker.map(|id| status::broker_health(&world.cluster.brokers[id])).unwrap_or_default();
        let is_held = |id| matches!(reasons::partition_trouble(id, world), Some(PartitionTrouble::Watermark { .. }));
        let awaits_replica = unanswered > 0 && queues.iter().any(|queue| is_held(queue.id));
        Link {
            broker,
            health: match health {
                Remark { tone: Tone::Good, .. } if awaits_replica => Tone::Warn.says(tr!("link-replicating")),
                health => health,
            },
            queues,
            unanswered,
            traffic,
            wait: deadline.filter(|&until| until > world.now).map(|until| self.countdown(Timer::RequestTimeout, until)),
            history: acked.iter().map(|&count| count as f32 / most as f32).collect(),
            rate: tr!("link-rate", count = rate),
        }
    }

    fn queue(&self, id: PartitionId) -> Queue {
        let (queue, is_stuck) = (&self.producer.queues[id], self.is_stuck(id));
        let dots = |records: &[Record]| records.iter().take(DOTS).map(|record| key_colour(record.key)).collect();
        let mut batches = if is_stuck { Vec::new() } else { self.departed(id) };
        let waiting = queue.waiting().len();
        batches.drain(..(batches.len() + waiting).saturating_sub(self.slots).min(batches.len()));
        batches.extend(
            queue
                .waiting()
                .take(self.slots)
                .map(|batch| Batch { dots: dots(batch.records.detailed()), has_left: false }),
        );
        batches.reverse();
        let sticky = match &self.working.outcome {
            Ok((Rule::Sticky { filled, .. }, _)) if self.working.target == Some(id) => Some(*filled),
            _ => None,
        };
        let note = match sticky {
            _ if waiting > self.slots => Tone::Bad.says(tr!("and-more", count = waiting - self.slots)),
            Some(Some((bytes, quota))) => Tone::Accent.says(tr!(
                "queue-sticky",
                bytes = words::bytes(bytes.into()),
                quota = words::bytes(quota.into())
            )),
            Some(None) => Tone::Accent.says(tr!("queue-sticks")),
            None if batches.is_empty() && is_stuck => Tone::Bad.says(tr!("queue-in-flight")),
            None if waiting == 0 && self.producer.blocked.is_some() && !is_stuck => {
                Tone::Muted.says(tr!("queue-starved"))
            }
            None if batches.is_empty() => Tone::Muted.says(tr!("queue-empty")),
            None => Remark::default(),
        };
        let sticky =
            sticky.map(|filled| filled.map_or(1.0, |(bytes, quota)| (bytes as f32 / quota.max(1) as f32).min(1.0)));
        Queue { id, name: marks::short_name(&self.sim.world.cluster, id), note, batches, is_stuck, sticky }
    }

    /// Oldest first.
    fn departed(&self, id: PartitionId) -> Vec<Batch> {
        if self.producer.blocked.as_ref().is_some_and(|blocked| blocked.since + OVERDUE < self.sim.now()) {
            return Vec::new();
        }
        let log = &self.sim.world.cluster.partitions[id].log;
        let recent = log.records(log.search(|record| record.appended + AFTERGLOW < self.sim.now())..log.end);
        let (mut batches, mut dots) = (Vec::new(), Vec::new());
        for record in recent.rev().filter(|record| record.producer == self.producer.id) {
            dots.push(key_colour(record.key));
            if record.opens_batch {
                batches.insert(0, Batch { dots: dots.drain(..).rev().take(DOTS).collect(), has_left: true });
            }
            if batches.len() == self.slots {
                break;
            }
        }
        batches
    }
}
