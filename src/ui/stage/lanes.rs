//! Brokers, topics, and each partition's log.

use super::Scene;
use super::geometry::{Anchor, GEOMETRY};
use crate::explain::picture;
use crate::sim::Owner;
use crate::sim::broker::{Broker, Replica, Topic};
use crate::sim::group::Group;
use crate::sim::{BrokerId, Fault, PartitionId, Sim, TimestampType, TopicId};
use crate::ui::dom::{El, el};
use crate::ui::lab::Lab;
use crate::ui::selection::Selection;
use crate::ui::widgets::{COLOURS, add_button, checkbox, icon, selects, share};
use crate::ui::words::{self, m, t};

/// Records a second in one lane above which single records cannot be read, and it becomes a bar.
const FASTEST_CELLS: usize = 3;
/// Past this many brokers, their names are shortened.
const MOST_NAMED_BROKERS: usize = 6;

/// What all lanes of one render share.
struct Lanes<'a> {
    scene: &'a Scene<'a>,
    sim: &'a Sim,
    slots: i64,
    /// The partition that the record being typed would go to.
    target: Option<PartitionId>,
    /// The groups that want each topic, and its longest log.
    topics: Vec<(Vec<&'a Group>, i64)>,
}

/// The offset in a lane's first slot.
pub fn first_shown(sim: &Sim, id: PartitionId, slots: i64) -> i64 {
    (picture::shown_end(sim, id) - slots).max(sim.world.cluster.partitions[id].log.start)
}

pub fn view(scene: &Scene) -> El {
    let (lab, sim) = (scene.lab, scene.lab.sim());
    let cluster = &sim.world.cluster;
    let destination = lab.destination().ok().filter(|_| lab.draft.touched && lab.selection == Selection::Draft);
    let describe = |topic: &Topic| {
        let wants =
            |group: &&Group| group.live_consumers().any(|(_, consumer)| consumer.matching.contains(&topic.name));
        let longest =
            topic.partitions.iter().map(|&id| &cluster.partitions[id].log).map(|log| log.end - log.start).max();
        (sim.live_groups().filter(wants).collect(), longest.unwrap_or(0))
    };
    let lanes = Lanes {
        scene,
        sim,
        slots: GEOMETRY.with_borrow(|geometry| geometry.slots()),
        target: destination
            .and_then(|to| cluster.topics[to.topic].partitions.get(to.preview.partition as usize).copied()),
        topics: cluster.topics.iter().map(describe).collect(),
    };
    let brokers = || cluster.brokers.iter().enumerate().map(|(index, broker)| (BrokerId::new(index), broker));
    let body = if lab.by_broker {
        let leaderless: Vec<_> =
            cluster.live_partitions().filter(|&id| cluster.partitions[id].leader.is_none()).collect();
        let orphans = (!leaderless.is_empty())
            .then(|| lanes.block(el("header").child(el("b.bad").child(m!("no-leader"))), &leaderless));
        el("div.blocks").children(brokers().map(|(id, broker)| lanes.of_broker(id, broker))).maybe(orphans)
    } else {
        el("div.blocks").children(cluster.live_topics().map(|(id, topic)| lanes.of_topic(id, topic).key(id.index())))
    };
    let broker_row =
        (!lab.by_broker).then(|| el("div.brokers").children(brokers().map(|(id, broker)| lanes.broker(id, broker))));
    let named_for = sim.live_groups().next().filter(|_| scene.dense && !scene.vast);
    let foot = el("div.row.foot")
        .maybe(
            lab.topic().map(|topic| add_button(m!("partition")).click(move |lab| lab.select(Selection::Topic(topic)))),
        )
        .child(add_button(m!("topic")).click(|lab| lab.select(Selection::NewTopic)))
        .child(checkbox(m!("by-broker"), lab.by_broker, |lab, on| lab.by_broker = on));
    el("div.column.logs")
        .attr("style", format!("--slots:{}", lanes.slots))
        .child(el("h2").child(m!("topics")))
        .maybe(broker_row)
        .child(body)
        .maybe(named_for.map(|group| el("p.hint").child(m!("heat-legend", group = group.name.as_str()))))
        .child(foot)
}

impl Lanes<'_> {
    fn broker(&self, id: BrokerId, broker: &Broker) -> El {
        let lab = self.scene.lab;
        let many = self.sim.world.cluster.brokers.len() > MOST_NAMED_BROKERS;
        let name = if many { format!("B{}", id.0) } else { t!("broker", broker = id.0) };
        let state = match broker.fault {
            fault if fault.is_running() && !broker.is_up() => Some(m!("fault-starting")),
            Fault::None => None,
            Fault::Hang => Some(m!("fault-hang")),
            Fault::Slow(ms) => Some(m!("fault-slow", ms)),
            Fault::Crash => Some(m!("fault-crash")),
            Fault::Shutdown => Some(m!("fault-shutdown")),
        };
        let face = el("button.broker").class_if(state.is_some(), "trouble").child(el("i")).child(name);
        let face = selects(lab, face.maybe(state.map(|state| el("b").child(state))), Selection::Broker(id));
        el("div").child(lab.spot(&format!("broker-{}", id.0), face)).child(self.scene.countdowns(Owner::Broker(id)))
    }

    fn of_topic(&self, id: TopicId, topic: &Topic) -> El {
        let lab = self.scene.lab;
        let count = el("small").child(m!("partition-count", count = topic.partitions.len()));
        let name = selects(
            lab,
            el("button.title").child(el("strong").child(topic.name.as_str())).child(count),
            Selection::Topic(id),
        );
        let stamps = topic.settings.timestamp_type == TimestampType::LogAppendTime;
        let head = el("header")
            .child(lab.spot(&topic.name, name))
            .maybe(stamps.then(|| el("code").child("LogAppendTime")))
            .child(self.scene.countdowns(Owner::Topic(id)));
        self.block(head, &topic.partitions)
    }

    fn of_broker(&self, id: BrokerId, broker: &Broker) -> El {
        let cluster = &self.sim.world.cluster;
        let led: Vec<_> = cluster.live_partitions().filter(|&p| cluster.partitions[p].leader == Some(id)).collect();
        let copies = cluster.live_partitions().filter(|p| !led.contains(p) && !self.scene.dense).filter_map(|p| {
            let replica = cluster.partitions[p].replicas.iter().find(|replica| replica.broker == id)?;
            Some(self.follower(p, replica, self.name(p)))
        });
        self.block(el("header").child(self.broker(id, broker)).child(el("span.followers").children(copies)), &led)
    }

    fn block(&self, head: El, partitions: &[PartitionId]) -> El {
        let lane = |&id: &PartitionId| if self.scene.dense { self.heat(id) } else { self.lane(id) }.key(id.index());
        let rows = el("div.lanes").children(partitions.iter().map(lane));
        el("div.block").attr("style", format!("--lanes:{}", partitions.len())).child(head).child(rows)
    }

    /// `P4`, or with the topic where lanes of several topics are mixed.
    fn name(&self, id: PartitionId) -> String {
        let (topic, number) = self.sim.world.cluster.name_of(id);
        let mixed = self.scene.lab.by_broker && self.sim.world.cluster.live_topics().count() > 1;
        if mixed { format!("{topic}-{number}") } else { format!("P{number}") }
    }

    fn follower(&self, id: PartitionId, replica: &Replica, name: String) -> El {
        let behind = self.sim.world.cluster.partitions[id].log.end - replica.end;
        let stale = self.sim.now() - replica.caught_up > crate::sim::Time::ms(100) && behind > 0;
        el("span.follower").class_if(!replica.in_sync, "out").child(name).maybe(stale.then(|| format!("−{behind}")))
    }

    fn marked(&self, id: PartitionId, element: El) -> El {
        let cluster = &self.sim.world.cluster;
        let troubled = !cluster.is_readable(id)
            || cluster.partitions[id].leader.is_some_and(|leader| cluster.brokers[leader].fault != Fault::None);
        let (topic, number) = cluster.name_of(id);
        let element = element.class_if(self.target == Some(id), "target").class_if(troubled, "trouble");
        self.scene.lab.spot(&format!("{topic}-{number}"), element.attr("data-anchor", Anchor::Lane(id).name()))
    }

    fn heat(&self, id: PartitionId) -> El {
        let (lab, cluster) = (self.scene.lab, &self.sim.world.cluster);
        let (partition, (topic, number)) = (&cluster.partitions[id], cluster.name_of(id));
        let size = picture::shown_end(self.sim, id) - partition.log.start;
        let owner = self
            .sim
            .live_groups()
            .next()
            .filter(|_| !self.scene.vast)
            .and_then(|g| Some(&g.consumers[g.progress.cursor(id)?.owner?]));
        let mine = matches!(lab.selection, Selection::Consumer(g, c) if partition.readers.contains(&(g, c)));
        let cell = el("button.heat")
            .class_if(mine, "mine")
            .attr("style", format!("--heat:{}%", 10 * (10 * size / self.topics[partition.topic].1.max(1))))
            .named(format!("{topic}-{number}"))
            .maybe(owner.map(|consumer| super::short_name(&consumer.name)));
        self.marked(id, selects(lab, cell, Selection::Partition(id)))
    }

    fn lane(&self, id: PartitionId) -> El {
        let (lab, sim) = (self.scene.lab, self.sim);
        let partition = &sim.world.cluster.partitions[id];
        let (groups, longest) = &self.topics[partition.topic];
        let (start, end) = (partition.log.start, picture::shown_end(sim, id));
        let flows = sim.live_producers().filter_map(|p| p.steady.as_ref()).filter(|flow| flow.topic == partition.topic);
        let rate: usize = flows.map(|flow| flow.traffic.rate as usize).sum();
        let as_bar = rate > FASTEST_CELLS * sim.world.cluster.topic_of(id).partitions.len();
        let first = first_shown(sim, id, self.slots);

        let nexts: Vec<i64> = groups.iter().map(|group| picture::shown_next(sim, group.id, id)).collect();
        let position = |offset: i64| match as_bar {
            true => share((offset - start) as f64, *longest as f64),
            false => share((offset - first) as f64, self.slots as f64),
        };
        let marker = |(group, &next): (&&Group, &i64)| {
            let number = sim.live_groups().position(|other| other.id == group.id).filter(|_| groups.len() > 1);
            el("i.marker")
                .attr("style", format!("left:{};--row:{}", position(next), number.unwrap_or(0)))
                .maybe(number.map(|n| (n + 1).to_string()))
        };
        let least = nexts.iter().copied().min().unwrap_or(end);
        let length = |to: i64| format!("width:{}", share((to - start) as f64, *longest as f64));
        let bar = (as_bar || *longest > self.slots).then(|| {
            el("span.bar").child(el("i.unread").attr("style", length(end))).child(el("i").attr("style", length(least)))
        });
        let cells = (first..end).filter(|_| !as_bar).map(|offset| self.cell(id, offset).key(offset as usize));
        let track = el("div.track")
            .class_if(as_bar, "busy")
            .attr("data-anchor", Anchor::Track(id).name())
            .maybe(bar)
            .children(cells)
            .children(groups.iter().zip(&nexts).map(marker));

        let followers =
            partition.replicas.iter().filter(|replica| Some(replica.broker) != partition.leader && !lab.by_broker);
        let leader = partition.leader.map_or_else(|| t!("no-leader-short"), |broker| format!("B{}", broker.0));
        let replicas =
            el("small").child(leader).children(followers.map(|r| self.follower(id, r, format!("B{}", r.broker.0))));
        let name = selects(
            lab,
            el("button.name").child(el("strong").child(self.name(id))).child(replicas),
            Selection::Partition(id),
        );
        let unread = end.min(partition.high_watermark) - least;
        let unread = (unread > 0 && groups.iter().any(|group| group.unread(id, &sim.world) > 0)).then_some(unread);
        let note = match (partition.lost, unread) {
            (0, None) => None,
            (0, Some(count)) => Some(el("small.warn").child(m!("unread-count", count = words::number(count)))),
            (count, _) => Some(el("small.bad").child(m!("lost-count", count))),
        };
        let tally = el("span.tally").child(el("b").child(words::number(end - start))).maybe(note);
        self.marked(
            id,
            el("div.lane")
                .class_if(partition.replicas.len() > 1 && !lab.by_broker, "replicated")
                .child(name)
                .child(track)
                .child(tally),
        )
    }

    fn cell(&self, id: PartitionId, offset: i64) -> El {
        let partition = &self.sim.world.cluster.partitions[id];
        let Some(record) = partition.log.get(offset) else { return el("span") };
        let key = self.sim.world.texts.key(record.key).map(|key| key.text.as_str());
        let cursors = || self.topics[partition.topic].0.iter().filter_map(|group| group.progress.cursor(id));
        let spans =
            || self.topics[partition.topic].0.iter().filter_map(|group| partition.share(group.id)?.span(offset));
        let twice = cursors().any(|cursor| cursor.was_repeated(offset)) || spans().any(|span| span.deliveries > 1);
        let face = el("button.record")
            .class_if(offset >= partition.high_watermark, "uncommitted")
            .class_if(cursors().any(|cursor| cursor.was_skipped(offset)), "skipped")
            .class_if(spans().any(|span| span.locked_until().is_some()), "locked")
            .attr("style", format!("--key:{}", COLOURS[picture::colour(record.key)]))
            .attr("title", t!("record-title", key = words::key(key), offset))
            .child(el("b").child(words::label(key)))
            .child(
                el("small")
                    .child(offset.to_string())
                    .maybe(twice.then_some(" ×2"))
                    .maybe((record.clock == TimestampType::LogAppendTime).then(|| icon("timer"))),
            );
        selects(self.scene.lab, face, Selection::Record(id, offset))
    }
}

impl Lab {
    pub(super) fn lights(&self, partition: PartitionId) -> bool {
        matches!(self.selection, Selection::Partition(id) | Selection::Record(id, _) if id == partition)
    }
}
