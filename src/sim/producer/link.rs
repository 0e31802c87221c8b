//! The connection to one broker: the requests in flight, and the broker working through them in order.

use super::buffer::Batch;
use super::{Producer, SendError};
use crate::sim::agenda::{Event, LATENCY};
use crate::sim::cluster::Verdict;
use crate::sim::{Acks, BrokerId, Fault, Note, Time, World};
use std::collections::VecDeque;

/// Unanswered `acks=0` requests that the network's buffers take before the producer has to wait.
const SOCKET_REQUESTS: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct Link {
    requests: VecDeque<Request>,
    /// Requests that the producer still waits for.
    pub open: u32,
    reconnect_at: Time,
    failures: u32,
    /// When data was last ready for this broker, and when it could last be sent.
    ready_at: Time,
    drained_at: Time,
    served_at: Time,
    serve_at: Time,
}

#[derive(Clone, Debug)]
#[expect(clippy::vec_box, reason = "a batch keeps its box from queue to request and back")]
struct Request {
    batches: Vec<Box<Batch>>,
    sent: Time,
    stage: Stage,
    /// The producer no longer waits for it, but the broker may still write it.
    abandoned: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Unread,
    Replicating,
    Answered(Time),
}

impl Link {
    pub fn batches(&self) -> impl Iterator<Item = &Batch> {
        self.requests.iter().filter(|request| !request.abandoned).flat_map(|request| &request.batches).map(Box::as_ref)
    }

    pub fn batches_mut(&mut self) -> impl Iterator<Item = &mut Box<Batch>> {
        self.requests.iter_mut().filter(|request| !request.abandoned).flat_map(|request| &mut request.batches)
    }

    pub fn oldest_request(&self) -> Option<Time> {
        self.requests.iter().find(|request| !request.abandoned).map(|request| request.sent)
    }

    pub fn stuck_for(&self) -> Time {
        self.ready_at - self.drained_at
    }
}

impl Producer {
    /// Says whether the broker can take a request now.
    #[inline]
    pub(super) fn connect(&mut self, broker: BrokerId, world: &mut World) -> bool {
        if world.cluster.brokers[broker].fault == Fault::Stop && self.links[broker].reconnect_at <= world.now {
            self.disconnect(broker, SendError::Network, world);
        }
        let link = &mut self.links[broker];
        link.ready_at = world.now;
        if link.reconnect_at > world.now {
            self.sender_at = self.sender_at.min(link.reconnect_at);
            return false;
        }
        link.failures = 0;
        let room =
            link.open < self.settings.max_in_flight && link.requests.len() < link.open as usize + SOCKET_REQUESTS;
        if room {
            link.drained_at = world.now;
        }
        room
    }

    #[inline]
    #[expect(clippy::vec_box, reason = "a batch keeps its box from queue to request and back")]
    pub(super) fn send_request(&mut self, broker: BrokerId, batches: Vec<Box<Batch>>, world: &mut World) {
        let abandoned = batches.iter().all(|batch| batch.records[0].acks == Acks::Zero);
        if abandoned {
            for batch in batches.clone() {
                self.queues[batch.partition].in_flight -= 1;
                self.acknowledge(&batch, broker, -1, world);
                self.release(batch);
            }
        } else {
            self.links[broker].open += 1;
            self.timeout_at = self.timeout_at.min(world.now + Time::ms(self.settings.request_timeout_ms));
        }
        self.links[broker].requests.push_back(Request { batches, sent: world.now, stage: Stage::Unread, abandoned });
        world.agenda.send(world.now, Event::Serve(self.id, broker));
    }

    /// The broker's side: one request at a time, each answered once its batches are stored or refused.
    pub(in crate::sim) fn handle_serve(&mut self, broker: BrokerId, world: &mut World) {
        let Some(link) = self.links.get_mut(broker.index()) else { return };
        let now = world.now;
        for index in 0..link.requests.len() {
            let request = &mut link.requests[index];
            if request.stage == Stage::Unread {
                let arrived = request.sent + LATENCY;
                let due = match world.cluster.brokers[broker].fault {
                    _ if arrived > now => return,
                    Fault::None => arrived,
                    Fault::Slow(ms) if world.cluster.settings.slow_overlaps => arrived + Time::ms(ms.into()),
                    Fault::Slow(ms) => arrived.max(link.served_at) + Time::ms(ms.into()),
                    Fault::Hang | Fault::Stop => return,
                };
                if due > now {
                    if std::mem::replace(&mut link.serve_at, due) != due {
                        world.agenda.at(due, Event::Serve(self.id, broker));
                    }
                    return;
                }
                for batch in &mut request.batches {
                    batch.verdict = world.produce(broker, batch.partition, &batch.records, batch.bytes, batch.sequence);
                }
                request.stage = Stage::Replicating;
            }
            if request.stage == Stage::Replicating {
                let mut waiting = false;
                for batch in &mut request.batches {
                    batch.verdict = world.review(batch.partition, batch.verdict, batch.records.len());
                    waiting |= matches!(batch.verdict, Verdict::Replicating { .. });
                }
                if waiting && !request.abandoned {
                    return;
                }
                (request.stage, link.served_at) = (Stage::Answered(now + LATENCY), now);
                world.agenda.send(now, Event::Respond(self.id, broker));
            }
        }
    }

    pub(in crate::sim) fn handle_response(&mut self, broker: BrokerId, world: &mut World) {
        let arrived = |request: &mut Request| matches!(request.stage, Stage::Answered(at) if at <= world.now);
        let link = &mut self.links[broker];
        let was_stuck = link.stuck_for() > Time::ZERO || link.open >= self.settings.max_in_flight;
        let Some(Request { mut batches, abandoned, .. }) = link.requests.pop_front_if(arrived) else { return };
        link.open -= u32::from(!abandoned);
        let mut news = was_stuck || self.blocked.is_some() || world.now >= self.timeout_at;
        for batch in batches.drain(..) {
            news |= self.queues[batch.partition].needs_care();
            match batch.verdict {
                // Under `acks=0` a broker reports an error by closing the connection.
                Verdict::Refused(_) if abandoned => {
                    self.want_metadata(world.now);
                    news = true;
                }
                _ if abandoned => {}
                Verdict::Refused(error) => {
                    self.finish(batch, broker, Err(error), world);
                    news = true;
                }
                Verdict::Stored { base } => self.finish(batch, broker, Ok(base), world),
                Verdict::Unread | Verdict::Replicating { .. } => {
                    self.finish(batch, broker, Err(SendError::Network), world)
                }
            }
        }
        self.spare.lists.push(batches);
        if news {
            self.run_sender(world);
        }
    }

    #[inline]
    fn finish(&mut self, batch: Box<Batch>, broker: BrokerId, result: Result<i64, SendError>, world: &mut World) {
        if !batch.expired {
            self.queues[batch.partition].in_flight -= 1;
            match result {
                Ok(base) => self.acknowledge(&batch, broker, base, world),
                Err(error) => return self.retry(batch, error, world),
            }
        }
        self.release(batch);
    }

    pub(super) fn time_out_requests(&mut self, world: &mut World) {
        let timeout = Time::ms(self.settings.request_timeout_ms);
        self.timeout_at = Time::NEVER;
        for broker in (0..self.links.len()).map(BrokerId::new) {
            match self.links[broker].oldest_request() {
                Some(sent) if sent + timeout <= world.now => {
                    let note = Note::RequestTimedOut { producer: self.name.clone(), broker: broker.0 };
                    world.journal.write_rarely(world.now, note);
                    self.disconnect(broker, SendError::RequestTimeout, world);
                }
                Some(sent) => self.timeout_at = self.timeout_at.min(sent + timeout),
                None => {}
            }
        }
    }

    pub(in crate::sim) fn handle_broker_stopped(&mut self, broker: BrokerId, world: &mut World) {
        if broker.index() < self.links.len() {
            self.disconnect(broker, SendError::Network, world);
            self.sender_at = world.now;
        }
    }

    /// Closes the connection and takes its batches back. A slow broker still writes what it had started on.
    fn disconnect(&mut self, broker: BrokerId, error: SendError, world: &mut World) {
        let link = &mut self.links[broker];
        let requests = std::mem::take(&mut link.requests);
        if let Fault::Slow(_) = world.cluster.brokers[broker].fault {
            let started = if world.cluster.settings.slow_overlaps { SOCKET_REQUESTS / 2 } else { 1 };
            let unread = requests.iter().filter(|request| request.stage == Stage::Unread).take(started);
            link.requests.extend(unread.map(|request| Request { abandoned: true, ..request.clone() }));
        }
        link.reconnect_at = world.now + Self::backoff(&mut self.random, 50, 1000, link.failures);
        (link.open, link.failures) = (0, link.failures + 1);
        for batch in requests.into_iter().filter(|request| !request.abandoned).flat_map(|request| request.batches) {
            self.finish(batch, broker, Err(error), world);
        }
        self.want_metadata(world.now);
    }
}
