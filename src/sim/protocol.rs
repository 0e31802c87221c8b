//! The messages between clients and brokers, under Kafka's names and with the fields that the lab needs.

use super::producer::{Records, SendError};
use super::{BrokerId, ConsumerId, GroupId, PartitionId, ProducerId, RemoteAssignor, Strategies, Time};
use crate::kafka::ConsumerClient;
use crate::kafka::Random;
use crate::kafka::assignor::{Assignor, Reason};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use std::rc::Rc;

/// A Produce request, with at most one batch per partition.
#[derive(Clone, Debug)]
pub struct Produce {
    pub producer: ProducerId,
    pub broker: BrokerId,
    /// Counts the producer's connections to this broker.
    pub connection: u32,
    /// How long the broker may wait for the followers.
    pub timeout: Time,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug)]
pub struct Part {
    pub partition: PartitionId,
    pub records: Rc<Records>,
    pub bytes: u32,
    pub sequence: Option<Sequence>,
    pub verdict: Verdict,
}

/// Kafka numbers records; numbering batches tells the same repeats and gaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sequence {
    pub epoch: u32,
    pub number: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Unread,
    /// Appended, and waiting for the followers.
    Replicating {
        base: i64,
        leader_epoch: u32,
    },
    Stored {
        base: i64,
    },
    Refused(SendError),
}

pub type Topics = Rc<[String]>;
/// What an assignor means one member to have, ascending.
pub type Target = Vec<(PartitionId, Reason)>;

/// The random part of a member's id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MemberId(uuid::Uuid);

impl MemberId {
    /// The id that a coordinator gives its `number`th member.
    pub(super) fn granted(seed: u32, group: GroupId, number: u32) -> Self {
        Self::draw(Random::new(seed, 1 << 30 | u32::from(group.0) << 20 | number))
    }

    /// The id that a consumer makes up for itself, outside the classic protocol, when it starts for the `start`th time.
    pub fn chosen(seed: u32, group: GroupId, consumer: ConsumerId, start: u32) -> Self {
        let stream = 1 << 31 | u32::from(group.0) << 16 | u32::from(consumer.0);
        Self::draw(Random::new(seed ^ start.reverse_bits(), stream))
    }

    fn draw(mut random: Random) -> Self {
        loop {
            let id = Self(uuid::Builder::from_random_bytes(std::array::from_fn(|_| random.bits() as u8)).into_uuid());
            // Kafka draws again, so that no id looks like a command-line option.
            if !id.base64().starts_with('-') {
                return id;
            }
        }
    }

    /// As the classic protocol writes it, after the instance id or else the client id.
    pub fn prefixed(self, prefix: &str) -> String {
        format!("{prefix}-{}", self.0)
    }

    pub fn base64(self) -> String {
        URL_SAFE_NO_PAD.encode(self.0)
    }
}

/// Where an answer goes: a consumer, on one of its connections.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Caller {
    pub consumer: ConsumerId,
    pub connection: u32,
}

/// What a member tells the coordinator about itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    pub client_id: String,
    /// Decides what its strategies are called on the wire.
    pub library: ConsumerClient,
    pub instance_id: Option<String>,
    pub strategies: Strategies,
    pub remote_assignor: RemoteAssignor,
    pub session_timeout: Time,
    pub rebalance_timeout: Time,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub from: Caller,
    /// `None` for FindCoordinator, which any broker answers.
    pub to: Option<BrokerId>,
    pub request: Request,
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub to: Caller,
    pub response: Response,
}

#[derive(Clone, Debug, strum::IntoStaticStr)]
pub enum Request {
    FindCoordinator,
    JoinGroup(Join),
    /// The leader's holds everyone's share.
    SyncGroup {
        member: MemberId,
        generation: u32,
        shares: Vec<(MemberId, Target)>,
    },
    Heartbeat {
        member: MemberId,
        generation: u32,
    },
    LeaveGroup {
        member: MemberId,
    },
    ConsumerGroupHeartbeat(GroupHeartbeat),
    ShareGroupHeartbeat(GroupHeartbeat),
    OffsetCommit {
        committer: Committer,
        purpose: Purpose,
        offsets: Vec<(PartitionId, i64)>,
    },
    OffsetFetch {
        partitions: Vec<PartitionId>,
    },
}

#[derive(Clone, Debug)]
pub struct Join {
    /// `None` for a consumer that is not a member yet.
    pub member: Option<MemberId>,
    pub profile: Rc<Profile>,
    pub topics: Topics,
    pub owned: Vec<PartitionId>,
}

#[derive(Clone, Debug)]
pub struct GroupHeartbeat {
    pub member: MemberId,
    pub intent: Intent,
    pub profile: Rc<Profile>,
    pub interest: Interest,
    /// The last assignment that it has applied in full.
    pub owned: Rc<[PartitionId]>,
}

/// What the member epoch of a heartbeat says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Intent {
    /// Epoch 0.
    Join,
    Stay,
    /// Epoch -1.
    Leave,
    /// Epoch -2: a static member, whose place is to be kept.
    StepOut,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Interest {
    Topics(Topics),
    /// RE2/J, which the broker evaluates.
    Regex(Rc<str>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Committer {
    /// Generation -1, which only an empty group accepts.
    Outsider,
    Member {
        id: MemberId,
        epoch: u32,
    },
}

/// Why a commit was made. The answer repeats it, in place of Kafka's correlation id.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Automatic,
    BeforeRebalance,
    Application,
}

#[derive(Clone, Debug, strum::IntoStaticStr)]
pub enum Response {
    FindCoordinator(Option<BrokerId>),
    JoinGroup(Result<Joined, GroupError>),
    SyncGroup(Result<Vec<PartitionId>, GroupError>),
    Heartbeat(Result<(), GroupError>),
    ConsumerGroupHeartbeat(Result<Standing, GroupError>),
    ShareGroupHeartbeat(Result<Standing, GroupError>),
    OffsetCommit(Purpose, Result<(), GroupError>),
    OffsetFetch(Vec<(PartitionId, Option<i64>)>),
    /// A closed connection, NOT_COORDINATOR or COORDINATOR_NOT_AVAILABLE: the consumer must look for it again.
    NotCoordinator,
}

#[derive(Clone, Debug)]
pub struct Joined {
    pub member: MemberId,
    pub generation: u32,
    pub assignor: Assignor,
    /// Empty for all but the leader.
    pub members: Vec<Candidate>,
    /// A static leader has returned to a group that keeps its assignment.
    pub skip_assignment: bool,
}

/// A member as an assignor sees it.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub id: MemberId,
    /// What the assignor sorts by.
    pub sort_key: String,
    pub instance_id: Option<String>,
    pub topics: Topics,
    pub owned: Vec<PartitionId>,
}

#[derive(Clone, Debug)]
pub struct Standing {
    pub epoch: u32,
    pub assignment: Vec<PartitionId>,
    pub heartbeat_interval: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum GroupError {
    /// A dynamic member joins again with this id, so that a lost answer leaves no member behind.
    MemberIdRequired(MemberId),
    RebalanceInProgress,
    UnknownMemberId,
    IllegalGeneration,
    FencedInstanceId,
    UnreleasedInstanceId,
    InconsistentGroupProtocol,
    GroupMaxSizeReached,
    UnknownTopicOrPartition,
}

impl Response {
    /// The generation or member epoch that it gives.
    pub fn epoch(&self) -> Option<u32> {
        match self {
            Self::JoinGroup(Ok(joined)) => Some(joined.generation),
            Self::ConsumerGroupHeartbeat(Ok(standing)) | Self::ShareGroupHeartbeat(Ok(standing)) => {
                Some(standing.epoch)
            }
            _ => None,
        }
    }

    pub fn error(&self) -> Option<GroupError> {
        match *self {
            Self::JoinGroup(Err(error))
            | Self::SyncGroup(Err(error))
            | Self::Heartbeat(Err(error))
            | Self::ConsumerGroupHeartbeat(Err(error))
            | Self::ShareGroupHeartbeat(Err(error))
            | Self::OffsetCommit(_, Err(error)) => Some(error),
            _ => None,
        }
    }
}
