//! The group that assignors and protocols are compared on, and what happens to it.

use super::{assignors::Assignors, protocols::Protocols};
use crate::analysis::compare::{Change, request_of};
use crate::kafka::Worded;
use crate::kafka::assignor::{Member, Request};
use crate::sim::Limit;
use crate::ui::components::{Form, Options, Select, TextField, Unapplied, hint, paragraph, use_edit, use_kept};
use crate::ui::state::{Action, use_dispatch, use_select};
use crate::ui::views::forms::lists::parse_list;
use crate::words::{Text, tr};
use std::rc::Rc;
use yew::prelude::*;

const BUSY_MS: [u32; 4] = [0, 2000, 7000, 13_000];

#[derive(Clone, PartialEq)]
struct SetUp {
    /// `None` follows the Playground.
    request: Option<Rc<Request>>,
    change: Change,
    busy_ms: u32,
}

impl Default for SetUp {
    fn default() -> Self {
        Self { request: None, change: Change::None, busy_ms: BUSY_MS[2] }
    }
}

#[derive(Properties, PartialEq)]
pub struct GroupComparisonProps {
    pub of_protocols: bool,
}

#[component]
pub fn GroupComparison(&GroupComparisonProps { of_protocols }: &GroupComparisonProps) -> Html {
    let set_up = use_kept::<SetUp>("compare");
    let playground = use_select(|state| state.group().map(|group| request_of(state.sim(), group)).unwrap_or_default());
    let request = set_up.request.clone().unwrap_or(playground);
    // Protocols need something to happen, and assignors know nothing of restarts.
    let first =
        if of_protocols { (Change::RollingRestart, tr!("change-restart")) } else { (Change::None, tr!("change-none")) };
    let leaving = request
        .members
        .iter()
        .enumerate()
        .map(|(index, member)| (Change::Leave(index), tr!("change-leave", member = member.id)));
    let changes: Vec<_> = [first, (Change::Join, tr!("change-join"))].into_iter().chain(leaving).collect();
    let chosen = changes.iter().position(|(change, _)| *change == set_up.change).unwrap_or(usize::from(of_protocols));
    let options: Options =
        changes.iter().enumerate().map(|(index, (_, label))| (index.to_string(), label.clone())).collect();
    let change = changes[chosen].0.clone();
    let onchange =
        set_up.change(move |set_up, index: String| set_up.change = changes[index.parse().unwrap_or(0)].0.clone());
    let paces: Options = BUSY_MS.iter().map(|ms| (ms.to_string(), tr!("busy-for", seconds = ms / 1000))).collect();
    html! {
        <div class="split">
            <div class="stack panel">
                <Select label={tr!("change")} {options} value={chosen.to_string()} {onchange} />
                if of_protocols {
                    <Select
                        label={tr!("busy")}
                        options={paces}
                        value={set_up.busy_ms.to_string()}
                        onchange={set_up.change(|set_up, ms: String| set_up.busy_ms = ms.parse().unwrap_or(0))}
                    />
                }
                <RequestForm
                    request={request.clone()}
                    onchange={set_up.change(|set_up, request: Option<Request>| set_up.request = request.map(Rc::new))}
                />
            </div>
            <div class="stack results">
                if request.members.is_empty() {
                    { paragraph("warn note", &tr!("compare-empty")) }
                } else if of_protocols {
                    <Protocols {request} {change} busy_ms={set_up.busy_ms} />
                } else {
                    <Assignors {request} {change} />
                }
            </div>
        </div>
    }
}

/// Topics are `name partitions`, and members `name: topics`, where no topics means all.
#[derive(Clone, PartialEq)]
struct Lines {
    topics: String,
    members: String,
}

impl Lines {
    fn of(request: &Rc<Request>) -> Self {
        let member = |member: &Member| match member.topics.iter().eq(request.topics.keys()) {
            true => format!("{}\n", member.id),
            false => format!("{}: {}\n", member.id, member.topics.join(", ")),
        };
        let topics = request.topics.iter().map(|(name, count)| format!("{name} {count}\n")).collect();
        Self { topics, members: request.members.iter().map(member).collect() }
    }

    fn read(&self) -> Result<Request, Text> {
        let mut request = Request::default();
        for text in self.topics.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let parts = text
                .rsplit_once([' ', ':', '\t', ',', '：', '，'])
                .and_then(|(name, count)| Some((name, count.parse().ok()?)));
            let (name, count) = parts.filter(|&(_, count)| count > 0).ok_or_else(|| tr!("error-topic-line", text))?;
            request.topics.insert(name.trim_end_matches([' ', ':', ',']).into(), count);
        }
        for text in self.members.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let (id, topics) = text.split_once([':', '：']).unwrap_or((text, ""));
            let listed = parse_list(&topics.replace(' ', ","));
            let topics = if listed.is_empty() { request.topics.keys().cloned().collect() } else { listed };
            request.members.push(Member { id: id.trim().into(), topics, ..Member::default() });
        }
        let partitions = request.topics.values().fold(0usize, |sum, &count| sum.saturating_add(count as usize));
        let within = Limit::Topics.check(request.topics.len()).and(Limit::Partitions.check(partitions));
        within.and(Limit::Consumers.check(request.members.len())).map(|()| request).map_err(|refusal| refusal.text())
    }
}

fn wide_group() -> Request {
    let mut request = Request::default();
    request.topics.extend((1..=8).map(|number| (format!("topic-{number}"), 10)));
    let topics: Vec<&str> = request.topics.keys().map(String::as_str).collect();
    request.members = (1..=30).map(|number| Member::new(&format!("consumer-{number:02}"), &topics)).collect();
    request
}

#[derive(Properties, PartialEq)]
struct RequestFormProps {
    request: Rc<Request>,
    /// `None` asks for the Playground's group.
    onchange: Callback<Option<Request>>,
}

#[component]
fn RequestForm(RequestFormProps { request, onchange }: &RequestFormProps) -> Html {
    let in_force = use_memo(request.clone(), Lines::of);
    let lines = use_edit("compare group".into(), in_force);
    let (dispatch, discard, onchange) = (use_dispatch(), lines.discard().unwrap_or_default(), onchange.clone());
    let complain = dispatch.checked(Err);
    let adopt = Callback::from(move |request| {
        discard.emit(());
        onchange.emit(request);
        dispatch.send(Action::Notify(None));
    });
    let (typed, apply) = (lines.shown(), adopt.clone());
    let onsubmit = move |()| typed.read().map_or_else(|why| complain.emit(why), |request| apply.emit(Some(request)));
    html! {
        <Form {onsubmit}>
            <TextField
                rows=5
                label={tr!("compare-topics")}
                value={lines.topics.clone()}
                oninput={lines.text(|lines| &mut lines.topics)}
            />
            <TextField
                rows=5
                label={tr!("compare-members")}
                value={lines.members.clone()}
                oninput={lines.text(|lines| &mut lines.members)}
            />
            { hint(tr!("compare-members-hint")) }
            <div class="row">
                <button type="submit" class="primary">{ tr!("apply") }</button>
                <button type="button" onclick={adopt.reform(|_| None)}>{ tr!("from-playground") }</button>
                <button type="button" onclick={adopt.reform(|_| Some(wide_group()))}>{ tr!("wide-group") }</button>
            </div>
            <Unapplied discard={lines.discard()} />
        </Form>
    }
}
