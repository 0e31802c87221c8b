//! Running an assignor over real members, and the epochs of the protocols in which the broker does so.

use super::{Desk, Member};
use crate::kafka::ConsumerClient;
use crate::kafka::assignor::{self, AssignError, Assignor, Partitions};
use crate::sim::protocol::{Candidate, Target};
use crate::sim::{Note, Time, TopicId, World};

/// `group.consumer.assignment.interval.ms`, and its twin for share groups.
const ASSIGNMENT_INTERVAL: Time = Time::seconds(1);

/// Partition counts, as some metadata has them.
pub type Counts = Vec<(TopicId, u32)>;

/// Each candidate's target.
pub fn run_assignor(
    client: ConsumerClient,
    assignor: Assignor,
    counts: &Counts,
    candidates: &[Candidate],
    world: &mut World,
) -> Result<Vec<Target>, AssignError> {
    let cluster = &world.cluster;
    let describe = |candidate: &Candidate| {
        let mut owned = Partitions::new();
        for &partition in candidate.owned.iter().filter(|&&partition| cluster.exists(partition)) {
            let (topic, number) = cluster.name_of(partition);
            owned.entry(topic).or_default().push(number);
        }
        let (id, instance_id) = (candidate.sort_key.clone(), candidate.instance_id.clone());
        assignor::Member { id, instance_id, topics: candidate.topics.to_vec(), owned }
    };
    let live = counts.iter().map(|&(id, count)| (&cluster.topics[id], count)).filter(|(t, _)| !t.partitions.is_empty());
    let request = assignor::Request {
        topics: live.map(|(topic, count)| (topic.name.clone(), count)).collect(),
        members: candidates.iter().map(describe).collect(),
    };
    let mut targets = vec![Target::new(); candidates.len()];
    for grant in assignor::assign_as(client, assignor, &request)?.grants() {
        targets[grant.member].push((cluster.partitions_of(grant.topic)[grant.partition as usize], grant.reason));
    }
    targets.iter_mut().for_each(|target| target.sort_by_cached_key(|(partition, _)| i64::from(partition.0)));
    world.effort += (cluster.partition_count() + candidates.len() * counts.len()) as u64;
    Ok(targets)
}

#[derive(Clone, Debug)]
pub struct Epochs {
    /// Rises with each change of members, subscriptions or partitions.
    pub group: u32,
    /// The group epoch that the members' targets were computed for.
    pub target: u32,
    pub assignor: Option<Assignor>,
    /// The subscribed topics, as of the group epoch.
    pub(super) counts: Counts,
    computed_at: Option<Time>,
}

impl Default for Epochs {
    /// A group starts at epoch 1, so its first member makes it 2.
    fn default() -> Self {
        Self { group: 1, target: 1, assignor: None, counts: Counts::new(), computed_at: None }
    }
}

impl Epochs {
    pub(super) fn raise(&mut self) {
        self.group += 1;
    }

    pub(super) fn is_due(&self, now: Time) -> bool {
        self.target < self.group && self.computed_at.is_none_or(|at| now >= at + ASSIGNMENT_INTERVAL)
    }

    pub(super) fn compute(&mut self, assignor: Assignor, counts: &Counts, members: Vec<&mut Member>, desk: &mut Desk) {
        let candidate = |member: &&mut Member| Candidate {
            id: member.id,
            // Only range sorts by member id. The others go by Java's hash order, for which names stand in.
            sort_key: match assignor {
                Assignor::ServerRange => member.full_id.clone(),
                _ => format!("{}-{}", member.profile.client_id, member.full_id),
            },
            instance_id: member.profile.instance_id.clone(),
            topics: member.topics.clone(),
            owned: member.target_partitions(),
        };
        let candidates: Vec<_> = members.iter().map(candidate).collect();
        let targets = run_assignor(ConsumerClient::Java, assignor, counts, &candidates, desk.world).unwrap_or_default();
        members.into_iter().zip(targets).for_each(|(member, target)| member.target = target);
        (self.target, self.assignor, self.computed_at) = (self.group, Some(assignor), Some(desk.world.now));
        desk.count_rebalance();
        desk.world.note(Note::Target { group: desk.name.into(), epoch: self.group, assignor });
    }
}

/// The present partition counts of the members' topics.
pub fn subscribed<'a>(members: impl Iterator<Item = &'a Member> + Clone, world: &World) -> Counts {
    world.cluster.counts_as_of(Time::NEVER, |topic| members.clone().any(|member| member.topics.contains(topic)))
}
