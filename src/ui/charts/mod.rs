//! The drawer under the stage: charts, Kafka's own table, code, and the stage as a table.

mod ownership;
mod skew;
mod text;
mod time;

pub use ownership::ownership_rows;
pub use skew::skew_bars;

use super::dom::{El, el};
use super::lab::Lab;
use super::selection::Selection;
use super::widgets::{button, hint};
use super::words::{self, m, t};
use crate::kafka::choices;
use crate::sim::group::Group;

choices! {
    Chart { Skew, Time, Ownership, Describe, Code, Table }
}

impl Lab {
    /// The selected group, or else the first.
    fn group(&self) -> Option<&Group> {
        match self.selection {
            Selection::Group(id) | Selection::Consumer(id, _) | Selection::Line(id, ..) => Some(&self.sim().groups[id]),
            _ => self.sim().live_groups().next(),
        }
    }
}

pub fn view(lab: &Lab) -> El {
    let tab = |&chart: &Chart| {
        let open = lab.chart == Some(chart);
        button(words::named("chart", chart.name()))
            .class("tab")
            .state("aria-expanded", open)
            .click(move |lab| lab.chart = (!open).then_some(chart))
    };
    let of_group =
        |view: fn(&Lab, &Group) -> El| lab.group().map_or_else(|| hint(m!("why-no-groups")), |group| view(lab, group));
    let content = lab.chart.map(|chart| {
        let content = match chart {
            Chart::Skew => skew::view(lab),
            Chart::Time => time::view(lab),
            Chart::Ownership => of_group(ownership::view),
            Chart::Describe => of_group(text::describe),
            Chart::Code => text::code(lab),
            Chart::Table => text::table(lab),
        };
        el("div.drawer").key(chart as usize).child(content)
    });
    let tabs = el("div.tabs").children(Chart::ALL.iter().map(tab));
    lab.spot(
        "chart",
        el("section.charts")
            .class_if(content.is_some(), "open")
            .attr("aria-label", t!("charts"))
            .child(tabs)
            .maybe(content),
    )
}
