//! The stage in text: as Kafka's tool prints it, as code, and as a table.

use crate::analysis::snippet;
use crate::explain::describe;
use crate::sim::group::Group;
use crate::sim::{PartitionId, Protocol};
use crate::ui::dom::{El, el};
use crate::ui::lab::Lab;
use crate::ui::selection::Selection;
use crate::ui::widgets::{self, code_block, headings, hint};
use crate::ui::words::{self, m, t};

const MOST_ROWS: usize = 200;

pub fn describe(lab: &Lab, group: &Group) -> El {
    if group.protocol() == Protocol::Share {
        return hint(m!("describe-share"));
    }
    match describe::text(group, &lab.sim().world) {
        Some(text) => code_block("kafka-consumer-groups --describe", text.trim_start().into()),
        None => hint(m!("describe-no-coordinator")),
    }
}

pub fn code(lab: &Lab) -> El {
    if let Selection::Consumer(group, id) = lab.selection {
        let group = &lab.sim().groups[group];
        let consumer = &group.consumers[id];
        let subscription = consumer.subscription.as_deref();
        let code = snippet::java_consumer(&group.name, &consumer.name, &consumer.settings, subscription);
        return code_block("Consume.java", code);
    }
    match (lab.destination().and_then(|_| lab.drafted()), lab.producer()) {
        (Ok(send), Some(producer)) => el("div.pair")
            .child(code_block("Send.java", snippet::java_send(&send, &producer.settings)))
            .child(code_block("send.py", snippet::python_send(&send, &producer.settings))),
        (error, _) => hint(error.err().unwrap_or_default()),
    }
}

pub fn table(lab: &Lab) -> El {
    let (sim, cluster) = (lab.sim(), &lab.sim().world.cluster);
    let mut head = headings(&["partition", "leader", "records", "newest"]);
    head.extend(sim.live_groups().map(|group| group.name.as_str().into()));
    let row = |id: PartitionId| {
        let (partition, log) = (&cluster.partitions[id], &cluster.partitions[id].log);
        let newest =
            log.records(log.end - 3..log.end).map(|record| words::key(sim.world.texts.text(record.key).as_deref()));
        let reader = |group: &Group| match group.progress.cursor(id).and_then(|cursor| cursor.owner) {
            Some(owner) => t!(
                "table-reader",
                consumer = group.consumers[owner].name.as_str(),
                count = group.unread(id, &sim.world)
            ),
            None => t!("nobody"),
        };
        let leader = partition.leader.map_or_else(|| t!("none"), |broker| t!("broker", broker = broker.0));
        let cells =
            [cluster.list(&[id]), leader, words::number(log.end - log.start), newest.collect::<Vec<_>>().join(", ")];
        cells.into_iter().chain(sim.live_groups().map(reader)).map(Into::into).collect()
    };
    widgets::table(
        t!("chart-table"),
        std::iter::once(head).chain(cluster.live_partitions().take(MOST_ROWS).map(row)).collect(),
    )
}
