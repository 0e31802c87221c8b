//! One key under every client library.

use super::{Part, open_button};
use crate::analysis::compare::KeyQuestion as Question;
use crate::explain::draft::Draft;
use crate::kafka::libraries::{LIBRARIES, Library, When};
use crate::kafka::{Client, MAX_PARTITIONS, Worded};
use crate::scenario::Scenario;
use crate::sim::{Key, config};
use crate::ui::components::{Form, Scroller, SerializerField, TextField, hint, paragraph, use_kept};
use crate::ui::state::{Arrival, Dispatch, State, use_dispatch, use_select};
use crate::words::{self, Text, tr};
use yew::prelude::*;

impl Question {
    fn in_playground(state: &State) -> Self {
        Self {
            key: state.draft().key,
            serializer: state.producer().map(|producer| producer.settings.serializer).unwrap_or_default(),
            partitions: state.topic().map_or(1, |id| state.sim().world.cluster.topics[id].partitions.len()).to_string(),
        }
    }

    fn read(&self) -> Result<(Key, u32), Text> {
        let partitions = self.partitions.trim().parse().ok().filter(|count| (1..=MAX_PARTITIONS).contains(count));
        let partitions = partitions.ok_or_else(|| tr!("keys-bad-partitions", limit = MAX_PARTITIONS))?;
        Ok((Key::new(&self.key, self.serializer).map_err(|refusal| refusal.text())?, partitions))
    }
}

#[derive(Properties, PartialEq)]
pub struct ClientsProps {
    pub question: Part<Question>,
}

#[component]
pub fn Clients(ClientsProps { question }: &ClientsProps) -> Html {
    let dispatch = use_dispatch();
    let query = use_kept::<String>("compare library");
    let found: Vec<_> = LIBRARIES.iter().filter(|library| library.answers_to(&query)).collect();
    let playground = use_select(Question::in_playground);
    let heading = |id: &&str| html! { <th>{ words::named("head", id) }</th> };
    html! {
        <div class="split">
            <Form class="stack panel">
                <TextField
                    label={tr!("find-library")}
                    placeholder={Text::from("Spring, Go, aiokafka…")}
                    value={(*query).clone()}
                    oninput={query.text(|query| query)}
                />
                <TextField
                    label={tr!("key")}
                    value={question.key.clone()}
                    oninput={question.text(|question| &mut question.key)}
                />
                <TextField
                    label={tr!("head-partitions")}
                    numeric=true
                    value={question.partitions.clone()}
                    oninput={question.text(|question| &mut question.partitions)}
                />
                <SerializerField
                    value={question.serializer}
                    onchange={question.change(|question, serializer| question.serializer = serializer)}
                />
                <button type="button" onclick={question.change(move |question, _| question.clone_from(&playground))}>
                    { tr!("from-playground") }
                </button>
            </Form>
            { match question.read() {
                Err(why) => paragraph("warn note", &why),
                Ok(_) if found.is_empty() => paragraph("note", &tr!("no-library", query = query.as_str())),
                Ok((key, partitions)) => html! {
                    <Scroller class="grid libraries" label={tr!("compare-clients")}>
                        <table>
                            <thead><tr>{ for ["library", "partition", "rule", "remedy", "open"].iter().map(heading) }</tr></thead>
                            <tbody>{ for found.iter().map(|library| row(library, &key, partitions, &dispatch)) }</tbody>
                        </table>
                    </Scroller>
                },
            } }
        </div>
    }
}

fn row(library: &Library, key: &Key, partitions: u32, dispatch: &Dispatch) -> Html {
    let &Library { name, language, client, when, remedy, trap } = library;
    let partition = client.partition(&key.bytes, partitions);
    let differs = partition != Client::Java.partition(&key.bytes, partitions);
    let remedy = match client.agrees_with_java() {
        true => tr!("agrees"),
        false if differs => Text::code(remedy),
        false => tr!("agrees-by-chance").then(&Text::code(remedy)),
    };
    let when = match when {
        When::Default => tr!("when-default"),
        When::Formerly(versions) => tr!("when-formerly", versions),
        When::Set(setting) => tr!("when-set", setting = Text::code(setting)),
    };
    let rule = client.hash(&key.bytes).map(|steps| format!("{} · {}", steps.function, steps.sign));
    let rule = rule.or_else(|| client.ignores_keys().then(|| tr!("ignores-key").plain()));
    let (text, serializer) = (key.text.clone(), key.serializer);
    let open = open_button(dispatch, &format!("{name} ({client})").into(), move || {
        let mut scenario = Scenario::playground();
        scenario.topics[0].partitions = partitions;
        scenario.producers[0].config = config(&[("client", client.name()), ("serializer", &serializer.to_string())]);
        (scenario, Arrival { draft: Some(Draft::keyed("", Some(text.clone()))), ..Arrival::default() })
    });
    html! {
        <tr>
            <th scope="row"><b>{ name }</b>{ " " }<small>{ language }</small>{ hint(when) }</th>
            <td>
                <b class={differs.then_some("bad")}>
                    { partition.map_or_else(|| tr!("not-hashed").plain(), |partition| partition.to_string()) }
                    if differs { { " ≠ Java" } }
                </b>
            </td>
            <td>{ rule }</td>
            <td>{ remedy }{ for trap.map(|trap| hint(words::named("trap", trap))) }</td>
            <td>{ open }</td>
        </tr>
    }
}
