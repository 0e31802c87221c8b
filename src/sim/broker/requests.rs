//! A broker serving producers. It takes each connection's requests one at a time, and answers each once its batches
//! are stored or refused.

use crate::sim::agenda::{Alarm, Message};
use crate::sim::producer::SendError;
use crate::sim::protocol::{Produce, Verdict};
use crate::sim::{BrokerId, Fault, ProducerId, Time, World};
use std::collections::VecDeque;
use std::rc::Rc;

/// How many requests a slow network still delivers after their connection has closed.
const LATE_REQUESTS: usize = 10;

#[derive(Clone, Debug, Default)]
pub struct Connection {
    requests: VecDeque<Pending>,
    /// The producer's number for it, while it is open.
    number: Option<u32>,
    answered_at: Time,
    alarm_at: Time,
}

#[derive(Clone, Debug)]
struct Pending {
    request: Produce,
    arrived: Time,
    written: Option<Time>,
    /// Its connection has closed, so nobody waits for the answer.
    orphaned: bool,
}

impl World {
    #[inline]
    pub(in crate::sim) fn receive(&mut self, request: Produce) {
        let Produce { producer, broker, connection: number, .. } = request;
        if !self.cluster.brokers[broker].is_up() {
            return self.send(Message::Dropped(producer, broker, number));
        }
        let connections = &mut self.cluster.brokers[broker].connections;
        if connections.len() <= producer.index() {
            connections.resize_with(producer.index() + 1, Connection::default);
        }
        connections[producer].number = Some(number);
        connections[producer].requests.push_back(Pending {
            request,
            arrived: self.now,
            written: None,
            orphaned: false,
        });
        self.serve(broker, producer);
    }

    /// A slow broker still writes what it had started on.
    pub(in crate::sim) fn hang_up(&mut self, producer: ProducerId, broker: BrokerId) {
        let started = match self.cluster.brokers[broker].fault {
            Fault::Slow(_) if self.cluster.settings.slow_overlaps => LATE_REQUESTS,
            Fault::Slow(_) => 1,
            _ => 0,
        };
        let Some(connection) = self.cluster.brokers[broker].connections.get_mut(producer.index()) else { return };
        connection.number = None;
        connection.requests.retain(|pending| pending.written.is_none());
        connection.requests.truncate(started);
        for pending in connection.requests.iter_mut().filter(|pending| !pending.orphaned) {
            pending.orphaned = true;
            pending.request.parts.iter_mut().for_each(|part| part.records = Rc::new(part.records.abridged()));
        }
        self.serve(broker, producer);
    }

    pub(super) fn drop_connections(&mut self, broker: BrokerId) {
        for (index, connection) in std::mem::take(&mut self.cluster.brokers[broker].connections).into_iter().enumerate()
        {
            if let Some(number) = connection.number {
                self.send(Message::Dropped(ProducerId::new(index), broker, number));
            }
        }
    }

    #[inline]
    pub(in crate::sim) fn serve_all(&mut self, broker: BrokerId) {
        for index in 0..self.cluster.brokers[broker].connections.len() {
            self.serve(broker, ProducerId::new(index));
        }
    }

    #[inline]
    pub(in crate::sim) fn serve(&mut self, broker: BrokerId, producer: ProducerId) {
        while let Some(connection) = self.cluster.brokers[broker].connections.get_mut(producer.index()) {
            let Some(mut pending) = connection.requests.pop_front() else { return };
            let answered_at = connection.answered_at;
            let waits_until = self.work_on(&mut pending, answered_at);
            let connection = &mut self.cluster.brokers[broker].connections[producer];
            if let Some(until) = waits_until {
                connection.requests.push_front(pending);
                // An earlier alarm leads here again, so healthy traffic sets few.
                if until != Time::NEVER && !(self.now + Time::TICK..=until).contains(&connection.alarm_at) {
                    connection.alarm_at = until;
                    self.agenda.at(until, Alarm::Serve(broker, producer));
                }
                return;
            }
            connection.answered_at = self.now;
            if !pending.orphaned {
                self.send(Message::Produced(pending.request));
            }
        }
    }

    /// Returns until when the request has to wait, unless it can be answered.
    #[inline]
    fn work_on(&mut self, pending: &mut Pending, answered_at: Time) -> Option<Time> {
        let Produce { broker, timeout, ref mut parts, .. } = pending.request;
        if pending.written.is_none() {
            let due = match self.cluster.brokers[broker].fault {
                Fault::None => pending.arrived,
                Fault::Slow(ms) if self.cluster.settings.slow_overlaps => pending.arrived + Time::ms(ms.into()),
                Fault::Slow(ms) => pending.arrived.max(answered_at) + Time::ms(ms.into()),
                Fault::Hang | Fault::Crash | Fault::Shutdown => Time::NEVER,
            };
            if due > self.now {
                return Some(due);
            }
            parts.iter_mut().for_each(|part| part.verdict = self.produce(broker, part));
        }
        let deadline = *pending.written.get_or_insert(self.now) + timeout;
        let mut waiting = false;
        for part in parts {
            part.verdict = match self.review(part) {
                Verdict::Replicating { .. } if self.now >= deadline => Verdict::Refused(SendError::RequestTimeout),
                verdict => verdict,
            };
            waiting |= matches!(part.verdict, Verdict::Replicating { .. });
        }
        (waiting && !pending.orphaned).then_some(deadline)
    }
}
