//! A row per partition: who read it when, and when nobody did.

use crate::sim::group::Group;
use crate::sim::{PartitionId, Sim, Time};
use crate::ui::dom::{El, el};
use crate::ui::lab::Lab;
use crate::ui::stage::short_name;
use crate::ui::widgets::{colour, hint, scroller, share};
use crate::ui::words::{self, m, t};

const SHORTEST: Time = Time::seconds(30);
const LONGEST: Time = Time::seconds(120);
const MOST_ROWS: usize = 48;

pub fn ownership_rows(sim: &Sim, group: &Group, from: Time, to: Time) -> El {
    let along = |time: Time| share(time.as_ms(), (to - from).as_ms());
    let row = |id: PartitionId| {
        let tenures = group.progress.tenures(id, from);
        let ends = tenures.iter().skip(1).map(|&(start, _)| start).chain([sim.now()]);
        let span = |(&(start, owner), end): (&(Time, Option<_>), Time)| {
            let place = format!("left:{};width:{}", along(start - from), along(end - start));
            let seconds = (end - start).as_ms() / 1000.0;
            match owner.map(|id: crate::sim::ConsumerId| (id, &group.consumers[id].name)) {
                Some((id, name)) => {
                    let label = if (end - start).0 * 5 > (to - from).0 * 2 { name.clone() } else { short_name(name) };
                    el("i")
                        .attr("style", format!("{place};background:{}", colour(id.index())))
                        .attr("title", name)
                        .child(label)
                }
                None => el("i.gap").attr("style", place).attr("title", t!("nobody-for", seconds)),
            }
        };
        let name = el("small").child(sim.world.cluster.list(&[id]));
        el("div").child(name).child(el("span").children(tenures.iter().zip(ends).map(span)))
    };
    let axis = el("p.axis").child(el("small").child(words::clock(from))).child(el("small").child(words::clock(to)));
    el("div.tenures")
        .children(group.partitions_of_interest(&sim.world).into_iter().take(MOST_ROWS).map(row))
        .child(axis)
}

pub fn view(lab: &Lab, group: &Group) -> El {
    let (now, tally) = (lab.sim().now(), &group.progress.tally);
    let seconds = group.progress.seconds_unread(now);
    let summary =
        m!("ownership-summary", group = group.name.as_str(), moved = tally.moved, paused = tally.paused, seconds);
    let rows = ownership_rows(lab.sim(), group, (now - LONGEST).max(Time::ZERO), now.max(SHORTEST));
    scroller(t!("chart-ownership")).child(hint(summary)).child(rows)
}
