//! What a file of keys says about a topic.

use super::origin::OriginView;
use crate::analysis::{Question, Report, Share};
use crate::explain::charts::Bars;
use crate::explain::marks::KEY_COLOURS;
use crate::explain::table::{Cell, Table};
use crate::kafka::Client;
use crate::kafka::partitioner::Categories;
use crate::scenario::Scenario;
use crate::ui::browser::host;
use crate::ui::browser::worker::{self, Request};
use crate::ui::components::{BarChart, Checkbox, DataTable, hint, percent};
use crate::ui::state::key_file::{CHANNEL, Inquiry, KeysAction};
use crate::ui::state::{Action, Arrival, Dispatch, Drawer, use_dispatch};
use crate::ui::views::forms::plan::PlanSummary;
use crate::ui::views::forms::table::TableCode;
use crate::words::{self, Text, tr};
use std::rc::Rc;
use yew::prelude::*;

/// Up to this ratio, the load is called even.
const EVEN: f64 = 1.1;

async fn save_csv(inquiry: Inquiry) -> Result<(), Text> {
    let request = Request::Csv(inquiry.sources(), inquiry.question.clone());
    worker::ask_bytes(CHANNEL, &request, &inquiry.blob(), Box::new(|_| ()))
        .await
        .map(|csv| host::download("keys.csv", &csv))
}

async fn run(inquiry: Inquiry, plan: Categories, with_plan: bool, dispatch: Dispatch) -> Result<(), Text> {
    let request = Request::StandIns(inquiry.sources(), inquiry.question.clone(), plan.clone(), with_plan);
    let weights = worker::ask(CHANNEL, &request, &inquiry.blob(), Box::new(|_| ())).await?;
    let scenario: Scenario = inquiry.question.scenario(weights, plan, with_plan);
    dispatch.send(Arrival { drawer: Some(Drawer::Skew), ..Arrival::default() }.of(scenario));
    Ok(())
}

#[derive(Properties, PartialEq)]
pub struct ReportViewProps {
    pub inquiry: Inquiry,
    pub report: Rc<Report>,
}

#[component]
pub fn ReportView(ReportViewProps { inquiry, report }: &ReportViewProps) -> Html {
    let (dispatch, question, skew) = (use_dispatch(), &inquiry.question, &report.skew);
    let run = |with_plan: bool| {
        let (tasks, inquiry, plan) = (dispatch.clone(), inquiry.clone(), report.plan.categories.clone());
        move |_| tasks.attempt(Box::pin(run(inquiry.clone(), plan.clone(), with_plan, tasks.clone())))
    };
    let (tasks, asked) = (dispatch.clone(), inquiry.clone());
    let save = move |_| tasks.attempt(Box::pin(save_csv(asked.clone())));
    let toggled = Action::Keys(KeysAction::Ask(Question { may_split: !question.may_split, ..question.clone() }));
    let panel =
        |title: Text, content: Html| html! { <section class="panel stack"><h3>{ title }</h3>{ content }</section> };
    let colour = |key: Option<&str>| {
        report.hottest.iter().position(|hot| Some(hot.0.as_deref()) == Some(key)).unwrap_or(KEY_COLOURS)
    };
    let plan = html! {
        <>
            <Checkbox label={tr!("may-split")} checked={question.may_split} onchange={dispatch.on(toggled)} />
            <PlanSummary before={skew.clone()} plan={report.plan.clone()} />
            <div class="row">
                <button type="button" class="small" onclick={run(true)}>{ tr!("drive-with-plan") }</button>
                <TableCode table={Ok(report.plan.categories.clone())} serializer={question.serializer} />
            </div>
        </>
    };
    html! {
        <>
            <section class="panel stack">
                <p class="lead">{ lead(report, question) }</p>
                <header>
                    { figures(report) }
                    <div class="row">
                        <button type="button" class="primary" onclick={run(false)}>{ tr!("drive-playground") }</button>
                        <button type="button" onclick={save}>{ tr!("export-csv") }</button>
                    </div>
                </header>
                <BarChart bars={Bars::of(skew, skew.busiest, &colour)} />
                { hint(remarks(report, question)) }
            </section>
            if let Some(origin) = report.origin.clone() { <OriginView {origin} question={question.clone()} /> }
            <div class="pair">
                { panel(tr!("hottest"), html! { <DataTable table={hottest(report)} /> }) }
                { panel(tr!("by-count"), by_count(report, question.partitions)) }
                { panel(tr!("what-if"), changes(report, question)) }
                { panel(tr!("plan-title"), plan) }
            </div>
        </>
    }
}

/// Which partition is busiest, and because of which keys.
fn lead(report: &Report, question: &Question) -> Text {
    let Some(lane) = report.skew.busiest_lane().filter(|_| report.unhashed < report.records) else {
        return if question.client.ignores_keys() { tr!("lead-ignored") } else { tr!("lead-unhashed") };
    };
    let (partition, ratio, culprits) = (lane.partition, words::ratio(report.skew.ratio()), report.culprits());
    let keys: Vec<String> = culprits.iter().map(|(key, _)| words::quoted(key.as_deref())).collect();
    let share = words::percent(culprits.iter().map(|(_, weight)| weight).sum::<f64>() / report.skew.total);
    match keys.len() {
        _ if report.skew.ratio() <= EVEN => tr!("lead-even", partition, ratio),
        0 => tr!("lead-many", partition, ratio, count = lane.keys - u32::from(report.unhashed > 0)),
        count => tr!("lead-keys", partition, ratio, keys = keys.join(&tr!("comma").plain()), count, share),
    }
}

fn remarks(report: &Report, question: &Question) -> Text {
    let (client, per_bar) = (words::named("client", question.client.name()), report.skew.partitions_per_bar());
    let is_partly_hashed = (1..report.records).contains(&report.unhashed);
    let remarks = [
        is_partly_hashed
            .then(|| tr!("remark-nulls", count = report.unhashed, ratio = words::ratio(report.hashed_ratio))),
        (report.null_keys > 0 && question.serializer.null_bytes().is_some()).then(|| tr!("route-json-null")),
        (report.padded > 0).then(|| tr!("remark-padded", count = report.padded)),
        (per_bar > 1).then(|| tr!("remark-busiest", count = per_bar)),
    ];
    let asked = tr!("remark-asked", count = question.partitions, client, serializer = question.serializer.to_string());
    remarks.iter().flatten().fold(asked, |all, remark| all.then(remark))
}

fn figures(report: &Report) -> Html {
    let counted = |id: &str, count: u64| (words::number(count as i64), tr!(id, count));
    let figures = [
        (words::ratio(report.skew.ratio()), tr!("busiest-over-mean")),
        counted("figure-records", report.records),
        counted("figure-distinct", report.distinct as u64),
        counted("figure-nulls", report.null_keys),
        counted("empty-partitions", report.skew.empty.into()),
    ];
    html! {
        <p class="figures">
            { for figures.into_iter().map(|(value, name)| html! { <span><b>{ value }</b>{ name }</span> }) }
        </p>
    }
}

fn hottest(report: &Report) -> Table {
    let row = |(key, count, partition): &(Option<String>, u64, Option<u32>)| {
        let place = partition.map_or_else(|| tr!("not-hashed").plain(), |partition| partition.to_string());
        let share = words::percent(*count as f64 / report.records as f64);
        [words::quoted(key.as_deref()), words::number(*count as i64), share, place].map(Cell::plain).into()
    };
    Table::new(
        tr!("hottest"),
        &["key", "records", "share", "partition"],
        report.hottest.iter().map(row).collect(),
        report.distinct + usize::from(report.hottest.iter().any(|hot| hot.0.is_none())),
    )
}

fn by_count(report: &Report, current: u32) -> Html {
    let worst = report.by_count.iter().fold(1.0, |worst: f64, &(_, ratio)| worst.max(ratio));
    let row = |&(count, ratio): &(u32, f64)| {
        html! {
            <li class={(count == current).then_some("current")}>
                <small>{ count }</small>
                <span><i style={format!("width:{}", percent(ratio / worst))} /></span>
                <small>{ words::ratio(ratio) }</small>
            </li>
        }
    };
    html! { <ul class="by-count">{ for report.by_count.iter().map(row) }</ul> }
}

fn changes(report: &Report, question: &Question) -> Html {
    let share = |Share { keys, records }: Share| {
        let key_share = words::percent(keys as f64 / report.distinct.max(1) as f64);
        let (total, record_share) =
            (words::number(report.distinct as i64), words::percent(records as f64 / report.records as f64));
        tr!(
            "key-share",
            count = keys,
            total,
            key_share,
            records = tr!("account-records", count = records),
            record_share
        )
    };
    let name = |client: Client| words::named("client", client.name());
    let (from, to) = (question.partitions, question.grown_to);
    html! {
        <>
            if to > from { <p>{ tr!("report-moved", from, to, share = share(report.moved)) }</p> }
            <p>
                { tr!("report-disagree", client = name(question.client), other = name(question.other_client), share = share(report.disagree)) }
            </p>
        </>
    }
}
