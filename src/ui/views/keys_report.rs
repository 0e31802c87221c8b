//! What a file of keys says about a topic.

use super::keys::{CHANNEL, KeyFile};
use crate::analysis::{Question, Report};
use crate::kafka::{Client, MAX_PARTITIONS, Serializer};
use crate::scenario::Scenario;
use crate::sim::{KeySource, Traffic};
use crate::ui::dom::{El, el};
use crate::ui::lab::{self, Lab};
use crate::ui::widgets::{
    self, button, checkbox, config, form, headings, hint, labelled, number_input, paragraph, plain, select, share,
    worded,
};
use crate::ui::words::{self, Message, m, t};
use crate::ui::worker::{self, Request};
use crate::ui::{charts, host, opening, why};
use yew::virtual_dom::ListenerKind;

fn asking(change: fn(&mut Question, &str)) -> impl Fn(&mut Lab, &str) {
    move |lab, value| {
        change(&mut lab.key_file.question, value);
        lab.key_file.refresh();
    }
}

fn count_field(label: Message, count: u32, change: fn(&mut Question, &str)) -> El {
    labelled(
        label,
        number_input(count.into(), 1, MAX_PARTITIONS.into()).on_text(ListenerKind::onchange, Box::new(asking(change))),
    )
}

pub fn question(state: &KeyFile) -> El {
    let question = &state.question;
    let clients = || worded("client", Client::NAMES);
    form(|_, _| ())
        .class("panel question")
        .child(count_field(m!("head-partitions"), question.partitions, |q, count| {
            q.partitions = count.parse().unwrap_or(0)
        }))
        .child(select(
            m!("client"),
            clients(),
            question.client.name(),
            asking(|q, name| q.client = name.parse().unwrap_or_default()),
        ))
        .child(select(
            m!("serializer"),
            plain(Serializer::NAMES),
            question.serializer.name(),
            asking(|q, name| q.serializer = name.parse().unwrap_or_default()),
        ))
        .child(count_field(m!("grown-to"), question.grown_to, |q, count| q.grown_to = count.parse().unwrap_or(0)))
        .child(select(
            m!("other-client"),
            clients(),
            question.other_client.name(),
            asking(|q, name| q.other_client = name.parse().unwrap_or_default()),
        ))
}

fn export_csv(lab: &mut Lab) {
    let Some((file, _)) = lab.key_file.file.clone() else { return };
    let request = Request::Csv(lab.key_file.question.clone());
    lab::attempt(async move {
        worker::ask_bytes(CHANNEL, &request, &file, |_| ()).await.map(|csv| host::download("keys.csv", &csv))
    });
}

fn drive_playground(lab: &mut Lab) {
    let Some((file, _)) = lab.key_file.file.clone() else { return };
    let question = lab.key_file.question.clone();
    lab::attempt(async move {
        let keys = KeySource::Weighted(worker::ask(CHANNEL, &Request::Weights, &file, |_| ()).await?);
        let mut scenario = Scenario { imported_keys: true, ..Scenario::playground() };
        scenario.topics[0].partitions = question.partitions;
        let producer = &mut scenario.producers[0];
        producer.config = config("client", question.client.name());
        producer.config.extend(config("serializer", question.serializer.name()));
        producer.traffic = Some(Traffic { topic: scenario.topics[0].name.clone(), rate: 24, value_bytes: 100, keys });
        opening::open_plain(scenario, "", &|lab| lab.chart = Some(charts::Chart::Skew)).await
    });
}

fn panel(title: Message) -> El {
    el("section.panel.stack").child(el("h3").child(title))
}

pub fn view(state: &KeyFile, report: &Report) -> El {
    let (question, skew) = (&state.question, &report.skew);
    let figure = |(value, name): (String, Message)| el("span").child(el("b").child(value)).child(name);
    let figures = [
        (words::ratio(skew.ratio()), m!("busiest-over-mean")),
        (words::number(report.records as i64), m!("figure-records")),
        (words::number(report.distinct as i64), m!("figure-distinct")),
        (words::number(report.null_keys as i64), m!("figure-nulls")),
        (words::number(skew.empty.into()), m!("empty-partitions")),
    ];
    let colour = |key: Option<&str>| {
        report.hottest.iter().position(|hot| Some(hot.0.as_str()) == key).unwrap_or(widgets::COLOURS.len() - 1)
    };
    let remarks = [
        (report.null_keys > 0).then(|| m!("remark-nulls")),
        report.null_as_text.then(|| m!("remark-null-text")),
        (report.padded > 0).then(|| m!("remark-padded", count = report.padded)),
        (skew.lanes.len() < skew.partitions as usize).then(|| m!("remark-busiest", count = skew.lanes.len())),
    ];
    let actions = el("div.row")
        .child(button(m!("drive-playground")).class("primary").click(drive_playground))
        .child(button(m!("export-csv")).click(export_csv));
    let load = el("section.panel.stack")
        .child(el("header").child(el("p.figures").children(figures.into_iter().map(figure))).child(actions))
        .child(charts::skew_bars(skew, skew.busiest, &colour))
        .children(remarks.into_iter().flatten().map(hint));

    let hot = |(key, count, partition): &(String, u64, Option<u32>)| {
        let place = partition.map_or_else(|| t!("not-hashed"), |partition| partition.to_string());
        [
            words::key(Some(key)),
            words::number(*count as i64),
            words::percent(*count as f64 / report.records as f64),
            place,
        ]
        .map(Into::into)
        .into()
    };
    let hottest =
        std::iter::once(headings(&["key", "records", "share", "partition"])).chain(report.hottest.iter().map(hot));
    let worst = report.by_count.iter().fold(1.0, |worst: f64, &(_, ratio)| worst.max(ratio));
    let by_count = report.by_count.iter().map(|&(count, ratio)| {
        let bar = el("span").child(el("i").attr("style", format!("width:{}", share(ratio, worst))));
        el("li")
            .class_if(count == question.partitions, "current")
            .child(el("small").child(count.to_string()))
            .child(bar)
            .child(el("small").child(words::ratio(ratio)))
    });
    let shares = |(keys, records): (f64, f64)| (words::percent(keys), words::percent(records));
    let ((moved, moved_records), (differ, differ_records)) = (shares(report.moved), shares(report.disagree));
    let changes = panel(m!("what-if"))
        .child(paragraph(m!(
            "report-moved",
            from = question.partitions,
            to = question.grown_to,
            keys = moved,
            records = moved_records
        )))
        .child(paragraph(m!(
            "report-disagree",
            client = question.client.name(),
            other = question.other_client.name(),
            keys = differ,
            records = differ_records
        )));
    let may_split = checkbox(m!("may-split"), question.may_split, |lab, on| {
        lab.key_file.question.may_split = on;
        lab.key_file.refresh();
    });
    el("div.stack").child(load).child(
        el("div.pair")
            .child(panel(m!("hottest")).child(widgets::table(t!("hottest"), hottest.collect())))
            .child(panel(m!("by-count")).child(el("ul.by-count").children(by_count)))
            .child(changes)
            .child(panel(m!("plan-title")).child(may_split).child(why::plan_summary(
                skew,
                &report.plan,
                question.serializer,
            ))),
    )
}
