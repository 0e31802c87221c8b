//! Assignors, protocols and clients side by side.

use super::compare::Comparison;
use crate::analysis::compare::{self, Change, Outcome, Rebalancing, holds};
use crate::kafka::assignor::Assignor;
use crate::kafka::{Client, MAX_PARTITIONS};
use crate::scenario::{Run, Scenario};
use crate::sim::{Key, Time};
use crate::ui::dom::{El, el};
use crate::ui::widgets::{self, button, config, facts, headings, hint, paragraph, share};
use crate::ui::words::{self, Message, m, t, word};
use crate::ui::{charts, lab, opening};
use yew::Html;

/// Past these, a column shows a bar per member instead of each partition.
const MOST_LISTED_MEMBERS: usize = 10;
const MOST_LISTED_PARTITIONS: u32 = 36;

fn open_button(what: &str, scenario: impl Fn() -> Scenario + 'static, arrange: fn(&mut lab::Lab)) -> El {
    button(m!("open")).class("small").named(t!("open-what", what)).click(move |_| {
        let scenario = scenario();
        lab::attempt(async move { opening::open_plain(scenario, "", &arrange).await });
    })
}

pub fn assignors(comparison: &Comparison) -> Result<El, Message> {
    let (request, change) = (&comparison.request, comparison.change());
    let outcomes = Assignor::ALL.iter().map(|&assignor| compare::outcome(assignor, request, &change));
    let outcomes = outcomes.collect::<Result<Vec<Outcome>, _>>().map_err(|error| word(&error))?;
    let row = |name: Html, cell: &dyn Fn(Assignor, &Outcome) -> Html| -> Vec<Html> {
        std::iter::once(name)
            .chain(Assignor::ALL.iter().zip(&outcomes).map(|(&assignor, outcome)| cell(assignor, outcome)))
            .collect()
    };
    let figure = |number: String, bad: bool| el("b").class_if(bad, "warn").child(number).into();
    let mut rows = vec![
        row(m!("assignor").into(), &|assignor, _| {
            el("span").attr("title", words::named("assignor", assignor.name())).child(assignor.name()).into()
        }),
        row(m!("load-range").into(), &|_, o| {
            figure(
                if o.least == o.most { o.most.to_string() } else { format!("{}–{}", o.least, o.most) },
                o.most > o.least + 1,
            )
        }),
        row(m!("idle-members").into(), &|_, outcome| figure(outcome.idle.to_string(), outcome.idle > 0)),
    ];
    if change != Change::None {
        let fewest = outcomes.iter().map(|outcome| outcome.moved).min().unwrap_or(0);
        rows.push(row(m!("partitions-moved").into(), &|_, outcome| {
            figure(outcome.moved.to_string(), outcome.moved > fewest)
        }));
        rows.push(row(m!("rounds").into(), &|_, outcome| outcome.rounds.to_string().into()));
    }
    let members: Vec<&String> = outcomes[0].after.keys().collect();
    if members.len() <= MOST_LISTED_MEMBERS && request.topics.values().sum::<u32>() <= MOST_LISTED_PARTITIONS {
        let topics = request.topics.len();
        rows.extend(
            members
                .iter()
                .map(|member| row(member.as_str().into(), &|_, outcome| holdings(member, outcome, topics > 1).into())),
        );
    } else {
        let top = outcomes.iter().map(|outcome| outcome.most).max().unwrap_or(0);
        rows.push(row(m!("member-bars").into(), &|_, outcome| loads(outcome, top).into()));
    }
    rows.push(row(m!("view-playground").into(), &|assignor, _| {
        let (request, change) = (request.clone(), change.clone());
        open_button(assignor.name(), move || compare::scenario(assignor, &request, &change, 0), |_| ()).into()
    }));
    let legend = (change != Change::None).then(|| hint(m!("moved-legend")));
    Ok(el("div.stack").child(widgets::table(t!("compare-assignors"), rows).class("grid")).maybe(legend))
}

fn holdings(member: &str, outcome: &Outcome, name_topics: bool) -> El {
    let topic = |(topic, numbers): (&String, &Vec<u32>)| {
        let chip = |&number: &u32| match holds(&outcome.before, member, topic, number) {
            true => el("i").child(number.to_string()),
            false => el("i.gained").child(format!("+{number}")),
        };
        el("div.holding")
            .maybe(name_topics.then(|| el("small").child(topic.as_str())))
            .children(numbers.iter().map(chip))
    };
    let share = &outcome.after[member];
    if share.is_empty() {
        el("span.warn").child(m!("status-idle"))
    } else {
        el("div").children(share.iter().map(topic))
    }
}

fn loads(outcome: &Outcome, top: usize) -> El {
    el("div.loads").children(outcome.after.iter().map(|(member, held)| {
        let load: usize = held.values().map(Vec::len).sum();
        el("i")
            .class_if(load == 0, "none")
            .attr("title", format!("{member}: {load}"))
            .attr("style", format!("width:{}", share(load as f64, top as f64)))
    }))
}

pub fn protocols(comparison: &Comparison) -> Result<El, Message> {
    let change = comparison.change();
    let column = |&protocol: &Rebalancing| {
        let scenario = compare::scenario(protocol.assignor(), &comparison.request, &change, comparison.busy_ms);
        let end = compare::end_of(&scenario, comparison.busy_ms);
        let Run { sim, .. } = Run::until(&scenario, lab::matcher, end).map_err(|error| word(&error))?;
        let (group, name) = (&sim.groups[0], String::from(words::named("rebalancing", protocol.name())));
        let seconds = |time: Time| t!("seconds", seconds = (time.as_ms() / 100.0).round() / 10.0);
        let figures = facts(vec![
            (m!("partitions-moved"), group.progress.tally.moved.to_string()),
            (m!("partitions-paused"), group.progress.tally.paused.to_string()),
            (m!("time-unread"), seconds(group.progress.time_unread(end))),
            (m!("rebalances"), group.progress.tally.rebalances.to_string()),
        ]);
        let open = open_button(&name, move || scenario.clone(), |lab| lab.chart = Some(charts::Chart::Ownership));
        Ok(el("section.panel.stack")
            .child(el("header").child(el("h3").child(name)).child(open))
            .child(figures)
            .child(charts::ownership_rows(&sim, group, Time::ZERO, end))
            .child(paragraph(words::named("protocol", protocol.name()))))
    };
    let columns = Rebalancing::ALL.iter().map(column).collect::<Result<Vec<El>, Message>>()?;
    Ok(el("div.stack")
        .child(el("div.three").children(columns.into_iter()))
        .child(hint(m!("protocols-legend", most = compare::MOST_RESTARTS))))
}

pub fn clients(comparison: &Comparison) -> Result<El, Message> {
    let (partitions, serializer) = (comparison.partitions, comparison.serializer);
    if !(1..=MAX_PARTITIONS).contains(&partitions) {
        return Err(m!("keys-bad-partitions", limit = MAX_PARTITIONS));
    }
    let key = Key::new(&comparison.key, serializer).map_err(|refusal| word(&refusal))?;
    let javas = Client::Java.partition(&key.bytes, partitions);
    let row = |&client: &Client| {
        let partition = client.partition(&key.bytes, partitions);
        let place = el("b")
            .class_if(partition != javas, "bad")
            .child(partition.map_or_else(|| t!("not-hashed"), |p| p.to_string()));
        let rule =
            client.hash(&key.bytes).map_or_else(String::new, |steps| format!("{} · {}", steps.function, steps.sign));
        let remedy: Html = match client.to_agree_with_java() {
            Some(setting) if partition == javas => {
                el("span").child(m!("agrees-by-chance")).child(" ").child(el("code").child(setting)).into()
            }
            Some(setting) => el("code").child(setting).into(),
            None => m!("agrees").into(),
        };
        let scenario = move || {
            let mut scenario = Scenario::playground();
            scenario.topics[0].partitions = partitions;
            scenario.producers[0].config = config("client", client.name());
            scenario.producers[0].config.extend(config("serializer", serializer.name()));
            scenario
        };
        let open = open_button(client.name(), scenario, |lab| {
            (lab.draft.key, lab.draft.touched) = (lab.comparison.key.clone(), true)
        });
        vec![
            words::named("client", client.name()).into(),
            place.maybe((partition != javas).then_some(" ≠ Java")).into(),
            rule.into(),
            remedy,
            open.into(),
        ]
    };
    let rows = std::iter::once(headings(&["client", "partition", "rule", "remedy", "open"]))
        .chain(Client::ALL.iter().map(row));
    Ok(widgets::table(t!("compare-clients"), rows.collect()).class("grid"))
}
