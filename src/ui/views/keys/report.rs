//! What a file of keys says about a topic.

use crate::analysis::{Question, Report};
use crate::explain::charts::Bars;
use crate::explain::marks::KEY_COLOURS;
use crate::explain::table::{Cell, Table};
use crate::kafka::{Client, Serializer};
use crate::scenario::Scenario;
use crate::sim::{KeySource, Traffic, config};
use crate::ui::browser::host;
use crate::ui::browser::worker::{self, Request};
use crate::ui::components::{
    BarChart, Checkbox, DataTable, Form, Options, Select, TextField, hint, percent, whole_number,
};
use crate::ui::state::key_file::{CHANNEL, KeysAction};
use crate::ui::state::{Action, Arrival, Dispatch, Drawer, use_dispatch};
use crate::ui::views::forms::plan::PlanSummary;
use crate::words::{self, Text, tr};
use std::rc::Rc;
use web_sys::Blob;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct QuestionFormProps {
    pub question: Question,
}

#[component]
pub fn QuestionForm(QuestionFormProps { question }: &QuestionFormProps) -> Html {
    let dispatch = use_dispatch();
    let ask = |change: fn(Question, String) -> Result<Question, Text>| {
        let question = question.clone();
        dispatch.checked(move |text| Ok(Action::Keys(KeysAction::Ask(change(question.clone(), text)?))))
    };
    html! {
        <Form class="panel question">
            <TextField
                label={tr!("head-partitions")}
                numeric=true
                value={question.partitions.to_string()}
                onchange={ask(|old, text| Ok(Question { partitions: whole_number(tr!("head-partitions"), &text)?, ..old }))}
            />
            <Select
                label={tr!("client")}
                options={Options::named("client", Client::NAMES)}
                value={question.client.name()}
                onchange={ask(|old, name| Ok(Question { client: name.parse().unwrap_or_default(), ..old }))}
            />
            <Select
                label={tr!("serializer")}
                options={Options::plain(Serializer::NAMES)}
                value={question.serializer.name()}
                onchange={ask(|old, name| Ok(Question { serializer: name.parse().unwrap_or_default(), ..old }))}
            />
            <TextField
                label={tr!("grown-to")}
                numeric=true
                value={question.grown_to.to_string()}
                onchange={ask(|old, text| Ok(Question { grown_to: whole_number(tr!("grown-to"), &text)?, ..old }))}
            />
            <Select
                label={tr!("other-client")}
                options={Options::named("client", Client::NAMES)}
                value={question.other_client.name()}
                onchange={ask(|old, name| Ok(Question { other_client: name.parse().unwrap_or_default(), ..old }))}
            />
        </Form>
    }
}

async fn save_csv(file: Blob, question: Question) -> Result<(), Text> {
    worker::ask_bytes(CHANNEL, &Request::Csv(question), &file, Box::new(|_| ()))
        .await
        .map(|csv| host::download("keys.csv", &csv))
}

async fn drive_playground(file: Blob, question: Question, dispatch: Dispatch) -> Result<(), Text> {
    let keys = KeySource::Weighted(worker::ask(CHANNEL, &Request::Weights, &file, Box::new(|_| ())).await?);
    let mut scenario = Scenario { imported_keys: true, ..Scenario::playground() };
    scenario.topics[0].partitions = question.partitions;
    let producer = &mut scenario.producers[0];
    producer.config = config(&[("client", question.client.name()), ("serializer", question.serializer.name())]);
    producer.traffic = vec![Traffic { topic: scenario.topics[0].name.clone(), rate: 24, value_bytes: 100, keys }];
    dispatch.send(Arrival { drawer: Some(Drawer::Skew), ..Arrival::default() }.of(scenario));
    Ok(())
}

#[derive(Properties, PartialEq)]
pub struct ReportViewProps {
    pub file: Blob,
    pub question: Question,
    pub report: Rc<Report>,
}

#[component]
pub fn ReportView(ReportViewProps { file, question, report }: &ReportViewProps) -> Html {
    let dispatch = use_dispatch();
    let (tasks, blob, asked) = (dispatch.clone(), file.clone(), question.clone());
    let drive = move |_| tasks.attempt(Box::pin(drive_playground(blob.clone(), asked.clone(), tasks.clone())));
    let (tasks, blob, asked) = (dispatch.clone(), file.clone(), question.clone());
    let save = move |_| tasks.attempt(Box::pin(save_csv(blob.clone(), asked.clone())));
    let toggled = Action::Keys(KeysAction::Ask(Question { may_split: !question.may_split, ..question.clone() }));
    let (skew, panel) = (
        &report.skew,
        |title: Text, content: Html| html! { <section class="panel stack"><h3>{ title }</h3>{ content }</section> },
    );
    let colour =
        |key: Option<&str>| report.hottest.iter().position(|hot| Some(hot.0.as_str()) == key).unwrap_or(KEY_COLOURS);
    let remarks = [
        (report.null_keys > 0).then(|| tr!("remark-nulls")),
        report.null_as_text.then(|| tr!("remark-null-text")),
        (report.padded > 0).then(|| tr!("remark-padded", count = report.padded)),
        (skew.lanes.len() < skew.partitions as usize).then(|| tr!("remark-busiest", count = skew.lanes.len())),
    ];
    html! {
        <>
            <section class="panel stack">
                <header>
                    { figures(report) }
                    <div class="row">
                        <button type="button" class="primary" onclick={drive}>{ tr!("drive-playground") }</button>
                        <button type="button" onclick={save}>{ tr!("export-csv") }</button>
                    </div>
                </header>
                <BarChart bars={Bars::of(skew, skew.busiest, &colour)} />
                { for remarks.into_iter().flatten().map(hint) }
            </section>
            <div class="pair">
                { panel(tr!("hottest"), html! { <DataTable table={hottest(report)} /> }) }
                { panel(tr!("by-count"), by_count(report, question.partitions)) }
                { panel(tr!("what-if"), changes(report, question)) }
                { panel(tr!("plan-title"), html! {
                    <>
                        <Checkbox label={tr!("may-split")} checked={question.may_split} onchange={dispatch.on(toggled)} />
                        <PlanSummary before={skew.clone()} plan={report.plan.clone()} serializer={question.serializer} />
                    </>
                }) }
            </div>
        </>
    }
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
    let row = |(key, count, partition): &(String, u64, Option<u32>)| {
        let place = partition.map_or_else(|| tr!("not-hashed").plain(), |partition| partition.to_string());
        let share = words::percent(*count as f64 / report.records as f64);
        [words::quoted(Some(key)), words::number(*count as i64), share, place].map(Cell::plain).into()
    };
    Table::new(
        tr!("hottest"),
        &["key", "records", "share", "partition"],
        report.hottest.iter().map(row).collect(),
        report.distinct,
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
    let [moved, disagree] =
        [report.moved, report.disagree].map(|(keys, records)| (words::percent(keys), words::percent(records)));
    let (client, other) = (question.client.name(), question.other_client.name());
    html! {
        <>
            <p>
                { tr!("report-moved", from = question.partitions, to = question.grown_to, keys = moved.0, records = moved.1) }
            </p>
            <p>{ tr!("report-disagree", client, other, keys = disagree.0, records = disagree.1) }</p>
        </>
    }
}
