//! Every step of a group's consumers and coordinator passes through here, so that the chronicle misses none.

use super::Group;
use crate::sim::chronicle::{Occupation, Proceedings, Signal};
use crate::sim::consumer::{Consumer, Surroundings};
use crate::sim::coordinator::{Coordinator, Desk};
use crate::sim::protocol::{GroupError, Intent, Request, Response};
use crate::sim::{ConsumerId, World};

impl Group {
    #[inline]
    pub(super) fn with_consumer<T>(
        &mut self,
        id: ConsumerId,
        world: &mut World,
        step: impl FnOnce(&mut Consumer, &mut Surroundings) -> T,
    ) -> T {
        let consumer = &mut self.consumers[id];
        let outcome = step(consumer, &mut Surroundings { group: self.id, world, progress: &mut self.progress });
        let (activity, periods) = (consumer.activity(), self.chronicle.of(id));
        let reassigned = std::mem::take(&mut self.progress.reassigned);
        if reassigned || periods.current().is_none_or(|last| last.activity != activity) {
            let reads = consumer.claims().iter().filter(|claim| claim.reading).map(|claim| claim.partition).collect();
            periods.note(world.now, Occupation { activity, reads });
        }
        outcome
    }

    pub(super) fn with_coordinator(&mut self, world: &mut World, step: impl FnOnce(&mut Coordinator, &mut Desk)) {
        let (coordinator, tally) = (&mut self.coordinator, &mut self.progress.tally);
        step(coordinator, &mut Desk { group: self.id, name: &self.name, world, tally, answers: Vec::new() });
        let proceedings = Proceedings {
            state: coordinator.broker.map(|_| coordinator.state()),
            epoch: coordinator.epoch(),
            awaited: coordinator.awaited().map(|member| member.caller.consumer).collect(),
        };
        self.chronicle.coordinator.note(world.now, proceedings);
    }

    /// Before the coordinator has seen the request.
    pub(super) fn news_in_request(&self, request: &Request) -> Option<Signal> {
        let heartbeat = match request {
            Request::JoinGroup(_) => return Some(Signal::Join),
            Request::SyncGroup { .. } => return Some(Signal::Sync),
            Request::LeaveGroup { .. } => return Some(Signal::Leave),
            Request::ConsumerGroupHeartbeat(heartbeat) | Request::ShareGroupHeartbeat(heartbeat) => heartbeat,
            _ => return None,
        };
        match heartbeat.intent {
            Intent::Join => Some(Signal::Hello),
            Intent::Leave | Intent::StepOut => Some(Signal::Goodbye),
            Intent::Stay => {
                let asked = &self.coordinator.member(heartbeat.member)?.revoking;
                let released = !asked.is_empty() && !asked.iter().any(|partition| heartbeat.owned.contains(partition));
                released.then_some(Signal::Released)
            }
        }
    }

    /// Before the consumer has seen the response.
    pub(super) fn news_in_response(&self, to: ConsumerId, response: &Response) -> Option<Signal> {
        match response {
            Response::OffsetCommit(..) => None,
            Response::Heartbeat(Err(GroupError::RebalanceInProgress)) => Some(Signal::Rejoin),
            Response::JoinGroup(Ok(_)) => Some(Signal::Joined),
            Response::SyncGroup(Ok(_)) => Some(Signal::Synced),
            Response::ConsumerGroupHeartbeat(Ok(standing)) | Response::ShareGroupHeartbeat(Ok(standing)) => {
                (self.consumers[to].last_told() != standing.assignment).then_some(Signal::Assignment)
            }
            _ => response.error().map(Signal::Refused),
        }
    }
}
