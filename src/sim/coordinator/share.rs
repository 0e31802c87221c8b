//! A share group's coordinator. Its epochs are those of KIP-848, but several members may hold one partition, so each
//! is given its target at once. The record locks are kept by the partitions' leaders.

use super::target::{Counts, Epochs, subscribed};
use super::{Desk, Member};
use crate::kafka::assignor::Assignor;
use crate::sim::protocol::{Caller, GroupError, GroupHeartbeat, Intent, Interest, Standing};
use crate::sim::{Time, World};

#[derive(Clone, Debug, Default)]
pub struct ShareGroup {
    pub epochs: Epochs,
    pub(super) members: Vec<Member>,
    /// A partition is assigned only once its share state has been initialized, which a heartbeat sets off.
    initialized: Counts,
    /// What was initialized when the target was computed.
    assigned: Counts,
}

impl ShareGroup {
    /// `group.share.max.size`.
    pub const MOST_MEMBERS: usize = 200;

    pub(super) fn has_news_for(&self, member: &Member, world: &World) -> bool {
        let counts = world.cluster.counts_as_of(Time::NEVER, |topic| member.topics.contains(topic));
        let deleted = member.assigned.iter().any(|&partition| !world.cluster.exists(partition));
        member.epoch != self.epochs.group || deleted || counts.iter().any(|count| !self.assigned.contains(count))
    }

    /// A member that leaves does not wait for the answer.
    pub(super) fn heartbeat(
        &mut self,
        from: Caller,
        GroupHeartbeat { member: id, intent, profile, interest, .. }: GroupHeartbeat,
        desk: &mut Desk,
    ) -> Option<Result<Standing, GroupError>> {
        let place = match (intent, self.members.iter().position(|member| member.id == id)) {
            (Intent::Leave | Intent::StepOut, known) => {
                self.remove(known?, desk.world);
                return None;
            }
            (_, Some(place)) => place,
            (Intent::Stay, None) => return Some(Err(GroupError::UnknownMemberId)),
            (Intent::Join, None) if self.members.len() == Self::MOST_MEMBERS => {
                return Some(Err(GroupError::GroupMaxSizeReached));
            }
            (Intent::Join, None) => {
                self.members.push(Member::new(id, id.base64(), from, profile));
                self.members.len() - 1
            }
        };
        let Interest::Topics(topics) = interest else { return None };
        let (now, settings) = (desk.world.now, &desk.world.cluster.settings);
        let heartbeat_interval = Time::ms(settings.share_heartbeat_ms);
        let member = &mut self.members[place];
        member.expires = now + Time::ms(settings.share_session_ms);
        let resubscribed = std::mem::replace(&mut member.topics, topics) != member.topics;
        self.update_target(resubscribed, desk);
        let member = &mut self.members[place];
        (member.assigned, member.epoch) = (member.target_partitions(), self.epochs.target);
        Some(Ok(Standing { epoch: member.epoch, assignment: member.assigned.clone(), heartbeat_interval }))
    }

    fn update_target(&mut self, resubscribed: bool, desk: &mut Desk) {
        let counts = subscribed(self.members.iter(), desk.world);
        let ready: Counts =
            self.initialized.iter().copied().filter(|(id, _)| counts.iter().any(|(topic, _)| topic == id)).collect();
        let newly_ready = self.epochs.target == self.epochs.group && ready != self.assigned;
        if resubscribed || newly_ready || counts != self.epochs.counts {
            self.epochs.raise();
            self.epochs.counts.clone_from(&counts);
        }
        if self.epochs.is_due(desk.world.now) {
            self.epochs.compute(Assignor::Share, &ready, self.members.iter_mut().collect(), desk);
            self.assigned = ready;
        }
        self.initialized.retain(|(id, _)| counts.iter().all(|(topic, _)| topic != id));
        self.initialized.extend(counts);
        self.initialized.sort_unstable();
    }

    fn remove(&mut self, place: usize, world: &World) -> Member {
        let member = self.members.remove(place);
        self.epochs.raise();
        self.epochs.counts = subscribed(self.members.iter(), world);
        member
    }

    pub(super) fn load(&mut self, world: &World) {
        let expires = world.now + Time::ms(world.cluster.settings.share_session_ms);
        self.members.iter_mut().for_each(|member| member.expires = expires);
    }

    pub(super) fn expire(&mut self, desk: &mut Desk) {
        while let Some(place) = self.members.iter().position(|member| member.expires <= desk.world.now) {
            let member = self.remove(place, desk.world);
            desk.note_expiry(&member);
        }
    }
}
