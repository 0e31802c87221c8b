//! The same change under each rebalance protocol.

use super::open_button;
use crate::analysis::compare::{self, Change, Rebalancing};
use crate::explain::charts::OwnershipChart;
use crate::explain::close_up::Lens;
use crate::explain::times;
use crate::kafka::Worded;
use crate::kafka::assignor::Request;
use crate::scenario::{Run, Scenario, ScenarioError};
use crate::sim::Time;
use crate::ui::browser::patterns;
use crate::ui::components::{facts, hint, paragraph};
use crate::ui::state::{Arrival, use_dispatch};
use crate::ui::views::drawer::ownership_rows;
use crate::words::{self, Text, tr};
use std::rc::Rc;
use yew::prelude::*;

const ROWS_SHOWN: usize = 24;

struct Column {
    protocol: Rebalancing,
    scenario: Scenario,
    figures: Vec<(Text, String)>,
    chart: OwnershipChart,
}

impl Column {
    fn run(protocol: Rebalancing, request: &Request, change: &Change, busy_ms: u32) -> Result<Self, ScenarioError> {
        let scenario = compare::scenario(protocol.assignor(), request, change, busy_ms);
        let end = compare::end_of(&scenario, busy_ms);
        let Run { sim, .. } = Run::until(&scenario, patterns::matcher, end)?;
        let (group, tally) = (&sim.groups[0], &sim.groups[0].progress.tally);
        let figures = vec![
            (tr!("partitions-moved"), tally.moved.to_string()),
            (tr!("partitions-paused"), tally.paused.to_string()),
            (tr!("time-unread"), times::duration(group.progress.time_unread(end)).plain()),
            (tr!("rebalances"), tally.rebalances.to_string()),
        ];
        Ok(Self {
            protocol,
            scenario,
            figures,
            chart: OwnershipChart::between(&sim, group, Time::ZERO, end, ROWS_SHOWN),
        })
    }
}

#[derive(Properties, PartialEq)]
pub struct ProtocolsProps {
    pub request: Rc<Request>,
    pub change: Change,
    pub busy_ms: u32,
}

#[component]
pub fn Protocols(ProtocolsProps { request, change, busy_ms }: &ProtocolsProps) -> Html {
    let dispatch = use_dispatch();
    let columns = use_memo((request.clone(), change.clone(), *busy_ms), |(request, change, busy_ms)| {
        Rebalancing::ALL
            .iter()
            .map(|&protocol| Column::run(protocol, request, change, *busy_ms))
            .collect::<Result<Vec<_>, _>>()
    });
    let column = |Column { protocol, scenario, figures, chart }: &Column| {
        let (name, scenario) = (words::named("rebalancing", protocol.name()), scenario.clone());
        let open = open_button(&dispatch, &name, move || {
            (scenario.clone(), Arrival { lens: Lens::Group, ..Arrival::default() })
        });
        html! {
            <section class="panel stack">
                <header><h3>{ name }</h3>{ open }</header>
                { facts(figures) }
                { ownership_rows(chart, 13.0, false) }
                if chart.hidden > 0 { { hint(tr!("more-partitions", count = chart.hidden)) } }
                <p>{ words::named("protocol", protocol.name()) }</p>
            </section>
        }
    };
    match &*columns {
        Ok(columns) => html! {
            <>
                <div class="three">{ for columns.iter().map(column) }</div>
                { hint(tr!("protocols-legend", most = compare::MOST_RESTARTS)) }
            </>
        },
        Err(error) => paragraph("warn note", &error.text()),
    }
}
