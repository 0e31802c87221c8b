//! Why?: a subject explained in its own numbers.

mod cluster;
mod group;
mod route;

pub use group::order_break;

use super::Subject;
use super::draft::Draft;
use super::marks::{Remark, Tone};
use super::status::Countdown;
use super::table::Table;
use crate::sim::producer::Producer;
use crate::sim::{Owner, Sim};
use crate::words::{Text, tr};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Explanation {
    pub title: Text,
    /// These come first. The subject's controls go between them and the details.
    pub reasons: Vec<Block>,
    pub details: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    Remark(Remark),
    /// The first text leads to the subject, and the second follows it.
    Link(Subject, Text, Text),
    Wait(Countdown),
    /// From a key to its partition.
    Steps(Vec<(Text, String)>, Text),
    Facts(Vec<(Text, String)>),
    Table(Table),
}

impl Explanation {
    /// `producer` is the one whose record is being typed.
    pub fn of(subject: Subject, sim: &Sim, draft: &Draft, producer: Option<&Producer>) -> Self {
        let titled = |title, reason| Self::new(title).say(Tone::Plain, reason);
        match subject {
            Subject::Route => producer.map_or_else(Self::default, |producer| route::next(sim, draft, producer)),
            Subject::Record(partition, offset) => route::stored(sim, partition, offset),
            Subject::Receipt(producer, id) => route::receipt(sim, &sim.producers[producer], id),
            Subject::Producer(id) => cluster::producer(sim, &sim.producers[id]),
            Subject::Traffic(id) => titled(tr!("traffic-of", producer = sim.producers[id].name), tr!("why-traffic")),
            Subject::Table(_) => titled(tr!("category-table"), tr!("why-table")),
            Subject::Partition(id) => cluster::partition(sim, id),
            Subject::Topic(id) => cluster::topic(sim, id),
            Subject::NewTopic => titled(tr!("new-topic"), tr!("why-new-topic")),
            Subject::Plan(_) => Self::new(tr!("plan-title")),
            Subject::Broker(id) => cluster::broker(sim, id),
            Subject::Group(id) => group::group(sim, &sim.groups[id]),
            Subject::Consumer(group, id) => group::consumer(sim, &sim.groups[group], id),
            Subject::Subscription(group, id) => {
                titled(sim.groups[group].consumers[id].name.as_str().into(), tr!("why-subscription"))
            }
            Subject::Ribbon(group, _, id) => {
                Self::new(sim.world.cluster.list(&[id]).into()).with(group::ownership(sim, &sim.groups[group], id))
            }
        }
    }

    fn new(title: Text) -> Self {
        Self { title, ..Self::default() }
    }

    fn say(self, tone: Tone, text: impl Into<Option<Text>>) -> Self {
        self.with(remark(tone, text.into()))
    }

    fn with(mut self, blocks: impl IntoIterator<Item = Block>) -> Self {
        self.reasons.extend(blocks);
        self
    }

    /// What the owner's timers are waiting for.
    fn waiting(self, sim: &Sim, owner: Owner) -> Self {
        self.with(
            sim.waits().iter().filter(|wait| wait.owner == owner).map(|wait| Block::Wait(Countdown::of(wait, sim))),
        )
    }

    fn facts(mut self, rows: Vec<(Text, String)>) -> Self {
        self.details.push(Block::Facts(rows));
        self
    }

    fn table(mut self, table: Table) -> Self {
        self.details.extend((!table.rows.is_empty()).then_some(Block::Table(table)));
        self
    }
}

fn remark(tone: Tone, text: Option<Text>) -> Option<Block> {
    text.map(|text| Block::Remark(tone.says(text)))
}

fn list_or_none(names: Vec<String>) -> String {
    if names.is_empty() { tr!("none").plain() } else { names.join(", ") }
}
