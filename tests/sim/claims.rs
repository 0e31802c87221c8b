//! What each reason claims, checked against the state. The random runs call this after every step.

use partition_lab::analysis::{Skew, moves};
use partition_lab::explain::charts::{OwnershipChart, SkewChart, TimeCharts};
use partition_lab::explain::close_up::{group::InsideGroup, producer::InsideProducer, replicas::Replicas};
use partition_lab::explain::draft::Draft;
use partition_lab::explain::marks::{Colouring, Room};
use partition_lab::explain::overview::{Look, Overview};
use partition_lab::explain::reasons::{
    self, Blockage, BrokerState, CoordinatorState, Fate, PartitionTrouble, Situation, Style, Unread,
};
use partition_lab::explain::table::Table;
use partition_lab::explain::why::Explanation;
use partition_lab::explain::working::{self, Working};
use partition_lab::explain::{Subject, describe, picture, stepping};
use partition_lab::kafka::ConsumerClient;
use partition_lab::kafka::assignor::Assignor;
use partition_lab::scenario::Session;
use partition_lab::sim::broker::{Cluster, Status};
use partition_lab::sim::consumer::{Consumer, Life};
use partition_lab::sim::group::Group;
use partition_lab::sim::producer::{Producer, Queue};
use partition_lab::sim::{BrokerId, Command, Fault, PartitionId, Protocol, Sim, World};

pub fn check(sim: &Sim, seed: u32) {
    let (world, cluster) = (&sim.world, &sim.world.cluster);
    assert!(!stepping::is_quiet(sim) || sim.waits().is_empty() && picture::in_flight(sim) == 0, "seed {seed}");
    for id in (0..cluster.brokers.len()).map(BrokerId::new) {
        let state = reasons::broker_state(cluster, id);
        assert!(broker_is(&state, cluster, id), "seed {seed}: {state:?}");
    }
    for (id, trouble) in cluster.live_partitions().filter_map(|id| Some((id, reasons::partition_trouble(id, world)?))) {
        assert!(trouble_is(&trouble, cluster, id), "seed {seed}: {trouble:?}");
    }
    for (producer, blockage) in sim.live_producers().filter_map(|p| Some((p, reasons::blockage(p, cluster)?))) {
        assert!(producer_is(&blockage, producer, world), "seed {seed}: {blockage:?}");
    }
    for group in sim.live_groups() {
        let (state, style) = (reasons::coordinator_state(group, cluster), reasons::style(group));
        assert!(coordinator_is(&state, group, cluster), "seed {seed}: {state:?}");
        assert!(style_is(style, group), "seed {seed}: {style:?}");
        for (_, consumer) in group.live_consumers() {
            let situation = reasons::situation(group, consumer, world);
            assert!(consumer_is(&situation, group, consumer, world), "seed {seed}: {situation:?}");
        }
        for id in cluster.live_partitions() {
            if let Some(reason) = reasons::unread(group, id, world) {
                assert!(partition_is(&reason, group, id, world), "seed {seed}: {reason:?}");
            }
            let end = cluster.partitions[id].log.end;
            for (offset, fate) in [0, end / 2, end - 1]
                .into_iter()
                .filter(|at| (0..end).contains(at))
                .filter_map(|at| Some((at, reasons::fate(group, id, at, world)?)))
            {
                assert!(record_is(&fate, group, id, offset), "seed {seed}: {fate:?}");
            }
        }
    }
}

fn broker_is(state: &BrokerState, cluster: &Cluster, id: BrokerId) -> bool {
    let (broker, partitions) = (&cluster.brokers[id], || cluster.live_partitions().map(|id| &cluster.partitions[id]));
    let leads = partitions().any(|partition| partition.leader == Some(id));
    let orphaned = partitions().any(|p| p.leader.is_none() && p.replicas.iter().any(|replica| replica.broker == id));
    match *state {
        BrokerState::Healthy => broker.is_up() && broker.fault == Fault::None,
        BrokerState::Hung => broker.is_up() && broker.fault == Fault::Hang,
        BrokerState::Slow { ms } => broker.is_up() && broker.fault == Fault::Slow(ms),
        BrokerState::Unnoticed => !broker.is_up() && !broker.fault.is_running(),
        BrokerState::LockedOut | BrokerState::Starting => !broker.is_up() && broker.fault.is_running(),
        BrokerState::Fenced | BrokerState::ShutDown => !broker.is_up() && !leads && !orphaned,
        BrokerState::Orphans => !broker.is_up() && orphaned,
    }
}

fn producer_is(blockage: &Blockage, producer: &Producer, world: &World) -> bool {
    let (cluster, Some(blocked)) = (&world.cluster, &producer.blocked) else { return false };
    match blockage {
        Blockage::Memory { hog, .. } => {
            let held = |(id, queue): (PartitionId, &Queue)| (cluster.list(&[id]) == *hog).then_some(queue.memory);
            let most = producer.queues.iter().filter_map(held).max().unwrap_or(0);
            most > 0 && producer.queues.iter().all(|(_, queue)| queue.memory <= most)
        }
        Blockage::Metadata { partition } => {
            let existing = cluster.topics[blocked.topic].partitions.len() as u32;
            *partition >= producer.known_partitions(blocked.topic, world).min(existing)
        }
        Blockage::Brokers => producer.acked + producer.failed < producer.sent,
    }
}

fn trouble_is(trouble: &PartitionTrouble, cluster: &Cluster, id: PartitionId) -> bool {
    let partition = &cluster.partitions[id];
    let trusted = || {
        partition
            .replicas
            .iter()
            .filter(|replica| !matches!(cluster.brokers[replica.broker].status, Status::Fenced { .. }))
    };
    match *trouble {
        PartitionTrouble::Leaderless => partition.leader.is_none(),
        PartitionTrouble::LeaderlessUnclean => {
            partition.leader.is_none() && trusted().count() > 0 && trusted().all(|replica| !replica.in_sync)
        }
        PartitionTrouble::LeaderDown { broker } => {
            partition.leader == Some(BrokerId(broker)) && !cluster.brokers[BrokerId(broker)].is_up()
        }
        PartitionTrouble::UnderMinimum { count, minimum } => count == partition.in_sync().count() && count < minimum,
        PartitionTrouble::Watermark { count } => {
            partition.in_sync().any(|replica| replica.end < partition.log.end)
                && partition.high_watermark + count == partition.log.end
        }
    }
}

fn coordinator_is(state: &CoordinatorState, group: &Group, cluster: &Cluster) -> bool {
    let is_up = |broker: u8| cluster.brokers[usize::from(broker)].is_up();
    match *state {
        CoordinatorState::Serving { broker } => is_up(broker) && cluster.can_coordinate(&group.name),
        CoordinatorState::Blocked { broker } => is_up(broker) && cluster.brokers.iter().any(|other| !other.is_up()),
        CoordinatorState::Unreachable { broker } => !is_up(broker),
        CoordinatorState::Leaderless => !cluster.can_coordinate(&group.name),
        CoordinatorState::Unused => group.coordinator.members().next().is_none(),
    }
}

fn style_is(style: Style, group: &Group) -> bool {
    let members = group.live_consumers().map(|(_, consumer)| consumer).filter(|c| c.is_alive() && c.wants_group());
    let cooperates: Vec<bool> = members.map(|consumer| consumer.settings.strategies.cooperative()).collect();
    match style {
        Style::Eager => group.protocol() == Protocol::Classic && !cooperates.contains(&true),
        Style::Cooperative => group.protocol() == Protocol::Classic && !cooperates.contains(&false),
        Style::Mixed => cooperates.contains(&true) && cooperates.contains(&false),
        Style::Kip848 => group.protocol() == Protocol::Consumer,
        Style::Share => group.protocol() == Protocol::Share,
    }
}

fn is_blind_leader(name: &str, topic: &String, group: &Group) -> bool {
    group.coordinator.members().next().is_some_and(|first| {
        (first.profile.client_id.as_str(), first.profile.library) == (name, ConsumerClient::Kafkajs)
            && !first.topics.contains(topic)
    })
}

fn consumer_is(situation: &Situation, group: &Group, consumer: &Consumer, world: &World) -> bool {
    let (life, held, shares) = (consumer.life, consumer.claims().len(), group.protocol() == Protocol::Share);
    let is_member = group.coordinator.members().any(|member| member.caller.consumer == consumer.id);
    let wanted = || consumer.matching.iter().flat_map(|topic| world.cluster.partitions_of(topic));
    let all_given = wanted().all(|&id| group.coordinator.members().any(|member| member.holds(id)));
    let (runs, is_idle) = (life == Life::Running, life == Life::Running && held == 0 && is_member);
    match *situation {
        Situation::Owner { count } => runs && !shares && count == held && held > 0,
        Situation::Sharer { count } => runs && shares && count == held && held > 0,
        Situation::Assign => runs && consumer.uses_assign() && held > 0,
        Situation::IdleAssign => runs && consumer.uses_assign() && held == 0,
        Situation::Unsubscribed => runs && consumer.subscription.is_none(),
        Situation::Joining => runs && held == 0,
        Situation::NoCoordinator => runs && consumer.lacks_coordinator(),
        Situation::CommitStuck => runs && consumer.retries_commit_until().is_some(),
        Situation::Evicted { ms, records, each } => {
            runs && group.member_of(consumer.id).is_none_or(|_| consumer.is_expelled()) && records * each >= ms
        }
        Situation::Dropped => runs && consumer.is_expelled(),
        Situation::NoTopics => is_idle && wanted().count() == 0,
        Situation::Idle { total, rivals } => is_idle && all_given && total == wanted().count() && total < rivals,
        Situation::IdleRange { most, rivals, total, other } => {
            let assignor = if group.protocol() == Protocol::Classic {
                (Assignor::Range, "roundrobin")
            } else {
                (Assignor::ServerRange, "uniform")
            };
            is_idle
                && all_given
                && most < rivals
                && rivals <= total
                && (group.coordinator.assignor(), other) == (Some(assignor.0), assignor.1)
        }
        Situation::IdleUneven { total, .. } => is_idle && all_given && total == wanted().count(),
        Situation::IdleStale => is_idle && !all_given,
        Situation::IdleUnseen { ref leader } => {
            is_idle && consumer.matching.iter().any(|topic| is_blind_leader(leader, topic, group))
        }
        Situation::StalledSilent => {
            life == Life::Stalled && is_member && consumer.settings.client == ConsumerClient::Kafkajs
        }
        Situation::Stalled => life == Life::Stalled && is_member && !consumer.is_expelled(),
        Situation::StalledStatic => life == Life::Stalled && is_member && consumer.settings.instance().is_some(),
        Situation::StalledOut => life == Life::Stalled && consumer.is_expelled(),
        Situation::StalledAlone => life == Life::Stalled && group.member_of(consumer.id).is_none(),
        Situation::Crashed => life == Life::Crashed && !shares,
        Situation::CrashedSharing => life == Life::Crashed && shares,
        Situation::Closed => !consumer.is_alive() && !is_member,
        Situation::ClosedStatic => !consumer.is_alive() && is_member && consumer.settings.instance().is_some(),
        Situation::ClosedUnheard => !consumer.is_alive() && is_member,
        Situation::Failed => life == Life::Failed && consumer.error.is_some(),
    }
}

fn partition_is(reason: &Unread, group: &Group, id: PartitionId, world: &World) -> bool {
    let holders = || group.coordinator.members().filter(|member| member.holds(id));
    let is_wanted =
        group.live_consumers().any(|(_, c)| c.is_alive() && c.topics().contains(&world.cluster.topic_of(id).name));
    group.progress.cursors[id].readers().is_empty()
        && match reason {
            Unread::Absent { consumer, .. } => {
                holders().any(|member| member.profile.client_id == *consumer && !group.is_present(member))
            }
            Unread::Unwanted { .. } => !group.consumers_want(id, world),
            Unread::NoCoordinator { .. } => group.coordinator.broker.is_none(),
            Unread::Ignored { consumer, topic, .. } => {
                holders().any(|member| member.profile.client_id == *consumer && !member.topics.contains(topic))
            }
            Unread::Overlooked { leader, topic, .. } => {
                holders().next().is_none() && is_blind_leader(leader, topic, group)
            }
            Unread::Unnoticed { .. } | Unread::Unwatched { .. } => {
                group.coordinator.members().all(|member| member.target.iter().all(|&(other, _)| other != id))
            }
            Unread::Rebalancing { .. } => {
                is_wanted || holders().next().is_some() || group.coordinator.members().next().is_some()
            }
        }
}

fn record_is(fate: &Fate, group: &Group, id: PartitionId, offset: i64) -> bool {
    let (cursor, shares) = (&group.progress.cursors[id], group.protocol() == Protocol::Share);
    match fate {
        Fate::Locked { deliveries, .. } | Fate::Archived { deliveries, .. } => shares && *deliveries > 0,
        Fate::Released { .. } => shares,
        Fate::Settled { .. } => shares && cursor.was_processed(offset),
        Fate::Read { .. } => cursor.was_processed(offset),
        Fate::Twice { .. } => cursor.was_repeated(offset),
        Fate::Skipped { .. } | Fate::Unread { .. } => !cursor.was_processed(offset),
    }
}

/// Every view of the stage can be made in any state, and the preview refuses exactly what `send()` refuses.
pub fn check_views(session: &Session, seed: u32) {
    let sim = session.sim();
    let (cluster, first_group) = (&sim.world.cluster, sim.live_groups().next());
    let room = [
        Room::default(),
        Room { width: 26.0, height: 50.0, grows: seed.is_multiple_of(2) },
        Room { width: 70.0, height: 9.0, grows: false },
    ][seed as usize % 3];
    let mut subjects = vec![Subject::Route];
    picture::for_each_flight(sim, |flight| assert!((0.0..1.0).contains(&flight.progress), "seed {seed}"));
    for (colouring, by_broker) in [(Colouring::Key, false), (Colouring::Owner, true)] {
        let overview = Overview::of(
            sim,
            Look {
                room,
                slots: 5,
                colouring,
                by_broker,
                group: first_group.map(|group| group.id),
                has_landed: seed.is_multiple_of(5),
                has_timestamps: seed.is_multiple_of(7),
                has_preview: !seed.is_multiple_of(11),
            },
        );
        assert_eq!(overview.groups.boxes.len(), sim.live_groups().count(), "seed {seed}");
    }
    assert_eq!(Table::of_stage(sim, 2).hidden, cluster.partition_count().saturating_sub(2), "seed {seed}");
    assert!(
        TimeCharts::of(session).is_none_or(|charts| charts.faults.iter().all(|at| (0.0..=1.0).contains(at))),
        "seed {seed}"
    );
    for (id, topic) in cluster.live_topics() {
        assert!(Skew::expected(sim, id).ratio() > 0.99 && Skew::observed(sim, id).ratio() > 0.99, "seed {seed}");
        assert!(SkewChart::of(sim, id).is_none_or(|chart| chart.ratio > 0.99), "seed {seed}");
        assert!(moves(sim, id, 20).iter().all(|key| key.to < 20), "seed {seed}");
        for producer in sim.live_producers() {
            let draft = Draft::keyed(&topic.name, [Some("1"), Some("a"), None][seed as usize % 3].map(Into::into));
            let sent = sim.clone().apply(&Command::Send(draft.to_send(producer, sim).unwrap()));
            assert_eq!(working::preview(&draft, producer, sim).is_ok(), sent.is_ok(), "seed {seed}");
            let inside = InsideProducer::of(sim, producer, &Working::of(&draft, producer, sim), room, false);
            assert_eq!(inside.buffer.iter().any(Option::is_some), producer.memory_used > 0, "seed {seed}");
            subjects.push(Subject::Producer(producer.id));
        }
        subjects.push(Subject::Topic(id));
    }
    for id in cluster.live_partitions() {
        let (partition, replicas) =
            (&cluster.partitions[id], Replicas::of(sim, id, sim.live_producers().next(), first_group, room));
        assert_eq!(
            replicas.logs.iter().find(|log| log.is_leader).map(|log| log.broker),
            partition.leader,
            "seed {seed}"
        );
        subjects.extend([Subject::Partition(id), Subject::Record(id, 0), Subject::Record(id, partition.log.end - 1)]);
        assert!(
            sim.live_groups().all(
                |group| picture::shown_next(sim, sim.now(), group.id, id) <= picture::shown_end(sim, sim.now(), id)
            ),
            "seed {seed}"
        );
    }
    for group in sim.live_groups() {
        assert_eq!(describe::text(group, &sim.world).is_some(), cluster.can_coordinate(&group.name), "seed {seed}");
        let (inside, chart) = (InsideGroup::of(sim, group, room, false), OwnershipChart::recent(sim, group, 4));
        let rows = inside.members.iter().chain(&inside.partitions).chain(&chart.rows).chain([&inside.coordinator]);
        for span in rows.flat_map(|row| &row.spans) {
            assert!([0.0, span.from, span.to, 1.0].is_sorted(), "seed {seed}: {span:?}");
        }
        subjects.extend(
            group.live_consumers().map(|(id, _)| Subject::Consumer(group.id, id)).chain([Subject::Group(group.id)]),
        );
    }
    for subject in
        subjects.into_iter().chain((0..cluster.brokers.len()).map(|index| Subject::Broker(BrokerId::new(index))))
    {
        let explanation = Explanation::of(subject, sim, &Draft::default(), sim.live_producers().next());
        assert!(!format!("{explanation:?}").contains("{$"), "seed {seed}: a variable is missing in {explanation:?}");
    }
}
