//! The Compare view: its set-up and its three tabs. `compare_results` draws the answers.

use super::compare_results;
use crate::analysis::compare::{Change, request_of};
use crate::kafka::assignor::{Member, Request};
use crate::kafka::{MAX_PARTITIONS, Serializer, choices};
use crate::sim::{Limit, Sim};
use crate::ui::dom::{El, el};
use crate::ui::lab::Lab;
use crate::ui::widgets::{
    self, Fields, button, form, hint, input, labelled, number_input, plain, select, submit, text_area,
};
use crate::ui::words::{self, Message, m, t, word};
use yew::virtual_dom::ListenerKind;

const BUSY_MS: [u32; 4] = [0, 2000, 7000, 13_000];

choices! {
    Tab { Assignors, Protocols, Clients }
}

pub struct Comparison {
    tab: Tab,
    /// Whether the set-up has been changed here. Until then it follows the Playground.
    edited: bool,
    pub request: Request,
    pub change: Change,
    pub busy_ms: u32,
    pub key: String,
    pub serializer: Serializer,
    pub partitions: u32,
}

impl Default for Comparison {
    fn default() -> Self {
        Self {
            tab: Tab::Assignors,
            edited: false,
            request: Request::default(),
            change: Change::None,
            busy_ms: BUSY_MS[2],
            key: "TT0124".into(),
            serializer: Serializer::String,
            partitions: 15,
        }
    }
}

impl Comparison {
    pub fn begin(&mut self, sim: &Sim) {
        if !self.edited {
            self.request = sim.live_groups().next().map(|group| request_of(sim, group)).unwrap_or_default();
        }
    }

    /// Protocols need something to happen, and assignors know nothing of restarts.
    pub fn change(&self) -> Change {
        match (self.tab, &self.change) {
            (Tab::Protocols, Change::None) => Change::Join,
            (Tab::Assignors, Change::RollingRestart) => Change::None,
            (_, &Change::Leave(index)) if index >= self.request.members.len() => Change::Join,
            (_, change) => change.clone(),
        }
    }
}

fn set_up(lab: &mut Lab, request: Request) {
    (lab.comparison.request, lab.comparison.edited, lab.notice) = (request, true, None);
    lab.revision += 1;
}

fn wide_group() -> Request {
    let mut request = Request::default();
    request.topics.extend((1..=8).map(|number| (format!("topic-{number}"), 10)));
    let topics: Vec<&str> = request.topics.keys().map(String::as_str).collect();
    request.members = (1..=30).map(|number| Member::new(&format!("consumer-{number:02}"), &topics)).collect();
    request
}

/// Topics are `name partitions`, and members `name: topics`, where no topics means all.
fn parse(fields: &Fields) -> Result<Request, Message> {
    let lines = |name| {
        fields.text(name).lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect::<Vec<_>>()
    };
    let mut request = Request::default();
    for text in lines("topics") {
        let parts = text
            .rsplit_once([' ', ':', '\t', ',', '：', '，'])
            .and_then(|(name, count)| Some((name, count.parse().ok()?)));
        let (name, count) =
            parts.filter(|&(_, count)| count > 0).ok_or_else(|| m!("error-topic-line", text = text.as_str()))?;
        request.topics.insert(name.trim_end_matches([' ', ':', ',']).into(), count);
    }
    for text in lines("members") {
        let (id, topics) = text.split_once([':', '：']).unwrap_or((&text, ""));
        let listed = widgets::parse_list(&topics.replace(' ', ","));
        let topics = if listed.is_empty() { request.topics.keys().cloned().collect() } else { listed };
        request.members.push(Member { id: id.trim().into(), topics, ..Member::default() });
    }
    let partitions = request.topics.values().fold(0usize, |sum, &count| sum.saturating_add(count as usize));
    let within = Limit::Topics.check(request.topics.len()).and(Limit::Partitions.check(partitions));
    within.and(Limit::Consumers.check(request.members.len())).map(|()| request).map_err(|refusal| word(&refusal))
}

fn group_form(lab: &Lab) -> El {
    let Comparison { request, tab, busy_ms, .. } = &lab.comparison;
    let topics: String = request.topics.iter().map(|(name, count)| format!("{name} {count}\n")).collect();
    let member = |member: &Member| match member.topics.iter().eq(request.topics.keys()) {
        true => format!("{}\n", member.id),
        false => format!("{}: {}\n", member.id, member.topics.join(", ")),
    };
    let submitted = |lab: &mut Lab, fields: &Fields| match parse(fields) {
        Ok(request) => set_up(lab, request),
        Err(message) => lab.complain(message),
    };
    let from_playground = |lab: &mut Lab| {
        lab.comparison.edited = false;
        lab.comparison.begin(lab.session.sim());
        lab.revision += 1;
    };
    let editor = form(submitted)
        .class("stack")
        .key(lab.revision)
        .child(text_area(m!("compare-topics"), "topics", &topics))
        .child(text_area(m!("compare-members"), "members", &request.members.iter().map(member).collect::<String>()))
        .child(hint(m!("compare-members-hint")))
        .child(
            el("div.row")
                .child(submit(m!("apply")))
                .child(button(m!("from-playground")).click(from_playground))
                .child(button(m!("wide-group")).click(|lab| set_up(lab, wide_group()))),
        );

    let mut changes = vec![
        (if *tab == Tab::Protocols {
            (Change::RollingRestart, t!("change-restart"))
        } else {
            (Change::None, t!("change-none"))
        }),
    ];
    changes.push((Change::Join, t!("change-join")));
    changes.extend(
        request
            .members
            .iter()
            .enumerate()
            .map(|(index, m)| (Change::Leave(index), t!("change-leave", member = m.id.as_str()))),
    );
    let current = changes.iter().position(|(change, _)| *change == lab.comparison.change()).unwrap_or(0).to_string();
    let options = changes.iter().enumerate().map(|(index, (_, label))| (index.to_string(), label.clone())).collect();
    let change = select(m!("change"), options, &current, move |lab, index| {
        lab.comparison.change = changes[index.parse().unwrap_or(0)].0.clone()
    });
    let paces = BUSY_MS.map(|ms| (ms.to_string(), t!("busy-for", seconds = ms / 1000))).into();
    let busy =
        select(m!("busy"), paces, &busy_ms.to_string(), |lab, ms| lab.comparison.busy_ms = ms.parse().unwrap_or(0));
    el("div.stack").child(change).maybe((*tab == Tab::Protocols).then_some(busy)).child(editor)
}

fn key_form(lab: &Lab) -> El {
    let Comparison { key, serializer, partitions, .. } = &lab.comparison;
    let key =
        input("text").value(key).on_text(ListenerKind::oninput, Box::new(|lab, key| lab.comparison.key = key.into()));
    let typed = Box::new(|lab: &mut Lab, count: &str| lab.comparison.partitions = count.parse().unwrap_or(0));
    let count = number_input((*partitions).into(), 1, MAX_PARTITIONS.into()).on_text(ListenerKind::oninput, typed);
    let from_playground = |lab: &mut Lab| {
        lab.comparison.key = lab.draft.key.clone();
        lab.comparison.serializer = lab.producer().map(|producer| producer.settings.serializer).unwrap_or_default();
        lab.comparison.partitions =
            lab.topic().map_or(1, |id| lab.sim().world.cluster.topics[id].partitions.len() as u32);
        lab.revision += 1;
    };
    form(|_, _| ())
        .class("stack")
        .child(labelled(m!("key"), key))
        .child(labelled(m!("head-partitions"), count).key(lab.revision))
        .child(select(m!("serializer"), plain(Serializer::NAMES), serializer.name(), |lab, name| {
            lab.comparison.serializer = name.parse().unwrap_or_default()
        }))
        .child(el("p").child(button(m!("from-playground")).click(from_playground)))
}

pub fn view(lab: &Lab) -> El {
    let comparison = &lab.comparison;
    let tab = |&tab: &Tab| {
        let face =
            button(words::named("compare", tab.name())).class("tab").state("aria-pressed", comparison.tab == tab);
        face.click(move |lab| lab.comparison.tab = tab)
    };
    let (controls, results) = match comparison.tab {
        Tab::Clients => (key_form(lab), compare_results::clients(comparison)),
        _ if comparison.request.members.is_empty() => (group_form(lab), Err(m!("compare-empty"))),
        Tab::Assignors => (group_form(lab), compare_results::assignors(comparison)),
        Tab::Protocols => (group_form(lab), compare_results::protocols(comparison)),
    };
    let results = results.unwrap_or_else(|message| el("p.waiting").child(message));
    let head =
        el("header").child(el("h2").child(m!("view-compare"))).child(el("div.tabs").children(Tab::ALL.iter().map(tab)));
    let main = el("div.stack.results").child(hint(words::named("compare-intro", comparison.tab.name()))).child(results);
    el("div.page.compare").child(head).child(el("div.split").child(controls.class("panel")).child(main))
}
