//! The producer's connection to one broker, with its requests in flight.

use super::buffer::Batch;
use super::{Producer, SendError};
use crate::sim::agenda::Message;
use crate::sim::protocol::{Part, Produce, Verdict};
use crate::sim::{Acks, BrokerId, Note, Time, World};
use std::collections::VecDeque;

/// Unread `acks=0` requests that the network's buffers take before the producer has to wait.
const SOCKET_REQUESTS: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct Link {
    requests: VecDeque<Request>,
    /// Requests that the producer still waits for.
    pub open: u32,
    /// Rises with each disconnection, so that late answers are dropped.
    connection: u32,
    reconnect_at: Time,
    failures: u32,
    /// When data was last ready for this broker, and when it could last be sent.
    ready_at: Time,
    drained_at: Time,
}

#[derive(Clone, Debug)]
#[expect(clippy::vec_box, reason = "a batch keeps its box from queue to request and back")]
struct Request {
    batches: Vec<Box<Batch>>,
    sent: Time,
    /// Under `acks=0` the producer is through with it, and it only fills the socket.
    forgotten: bool,
}

impl Link {
    pub fn batches(&self) -> impl Iterator<Item = &Batch> {
        self.requests.iter().filter(|request| !request.forgotten).flat_map(|request| &request.batches).map(Box::as_ref)
    }

    pub fn batches_mut(&mut self) -> impl Iterator<Item = &mut Box<Batch>> {
        self.requests.iter_mut().filter(|request| !request.forgotten).flat_map(|request| &mut request.batches)
    }

    pub fn oldest_request(&self) -> Option<Time> {
        self.requests.iter().find(|request| !request.forgotten).map(|request| request.sent)
    }

    pub fn stuck_for(&self) -> Time {
        self.ready_at - self.drained_at
    }
}

impl Producer {
    /// Says whether the broker can take a request now.
    #[inline]
    pub(super) fn connect(&mut self, broker: BrokerId, world: &mut World) -> bool {
        if !world.cluster.brokers[broker].is_up() && self.links[broker].reconnect_at <= world.now {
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
    pub(super) fn send_request(&mut self, broker: BrokerId, mut batches: Vec<Box<Batch>>, world: &mut World) {
        let timeout = Time::ms(self.settings.request_timeout_ms);
        let mut parts = self.spare.parts.pop().unwrap_or_default();
        parts.extend(batches.iter().map(|batch| {
            let Batch { partition, bytes, sequence, ref records, .. } = **batch;
            Part { partition, records: records.clone(), bytes, sequence, verdict: Verdict::Unread }
        }));
        let forgotten = batches.iter().all(|batch| batch.records.first().acks == Acks::Zero);
        if forgotten {
            for batch in &mut batches {
                self.queues[batch.partition].in_flight -= 1;
                self.acknowledge(batch, broker, -1, world);
                self.free_memory(batch);
            }
        } else {
            self.links[broker].open += 1;
            self.timeout_at = self.timeout_at.min(world.now + timeout);
        }
        let link = &mut self.links[broker];
        link.requests.push_back(Request { batches, sent: world.now, forgotten });
        world.send(Message::Produce(Produce {
            producer: self.id,
            broker,
            connection: link.connection,
            timeout,
            parts,
        }));
    }

    pub(in crate::sim) fn handle_response(&mut self, answer: Produce, world: &mut World) {
        let Produce { broker, connection, mut parts, .. } = answer;
        let link = &mut self.links[broker];
        let was_stuck = link.stuck_for() > Time::ZERO || link.open >= self.settings.max_in_flight;
        let Some(Request { mut batches, forgotten, .. }) =
            link.requests.pop_front_if(|_| connection == link.connection)
        else {
            return;
        };
        link.open -= u32::from(!forgotten);
        let mut news = was_stuck || self.blocked.is_some() || world.now >= self.timeout_at;
        for (batch, verdict) in batches.drain(..).zip(parts.drain(..).map(|part| part.verdict)) {
            let result = match verdict {
                Verdict::Stored { base } => Ok(base),
                Verdict::Refused(error) => Err(error),
                Verdict::Unread | Verdict::Replicating { .. } => Err(SendError::Network),
            };
            news |= result.is_err() || self.queues[batch.partition].needs_care();
            if !forgotten {
                self.finish(batch, broker, result, world);
                continue;
            }
            self.release(batch, world);
            // Under `acks=0` a broker reports an error by closing the connection.
            if result.is_err() {
                self.want_metadata(world.now);
            }
        }
        self.spare.lists.push(batches);
        self.spare.parts.push(parts);
        if news || self.removed {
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
        self.release(batch, world);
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

    pub(in crate::sim) fn handle_dropped(&mut self, broker: BrokerId, connection: u32, world: &mut World) {
        if self.links[broker].connection == connection {
            self.disconnect(broker, SendError::Network, world);
            self.sender_at = world.now;
        }
    }

    /// Closes the connection and takes its batches back.
    fn disconnect(&mut self, broker: BrokerId, error: SendError, world: &mut World) {
        let link = &mut self.links[broker];
        link.reconnect_at = world.now + Self::backoff(&mut self.random, 50, 1000, link.failures);
        (link.open, link.failures, link.connection) = (0, link.failures + 1, link.connection + 1);
        if !link.requests.is_empty() {
            world.send(Message::Hangup(self.id, broker));
        }
        for Request { batches, forgotten, .. } in std::mem::take(&mut link.requests) {
            for batch in batches {
                if forgotten { self.release(batch, world) } else { self.finish(batch, broker, Err(error), world) }
            }
        }
        self.want_metadata(world.now);
    }
}
