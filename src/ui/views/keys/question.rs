//! What the report is asked.

use crate::analysis::Question;
use crate::kafka::{Client, MAX_PARTITIONS};
use crate::ui::components::{Form, Options, Select, SerializerField, TextField, whole_number};
use crate::ui::state::key_file::KeysAction;
use crate::ui::state::{Action, use_dispatch};
use crate::words::{Text, tr};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct QuestionFormProps {
    pub question: Question,
}

fn count(label: Text, text: &str) -> Result<u32, Text> {
    let count = Some(whole_number(label, text)?).filter(|count| (1..=MAX_PARTITIONS).contains(count));
    count.ok_or_else(|| tr!("keys-bad-partitions", limit = MAX_PARTITIONS))
}

fn grow(old: Question, text: String) -> Result<Question, Text> {
    let grown_to = Some(count(tr!("grown-to"), &text)?).filter(|&count| count > old.partitions);
    Ok(Question { grown_to: grown_to.ok_or_else(|| tr!("error-shrink", partitions = old.partitions))?, ..old })
}

#[component]
pub fn QuestionForm(QuestionFormProps { question }: &QuestionFormProps) -> Html {
    let (dispatch, old) = (use_dispatch(), question.clone());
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
                onchange={ask(|old, text| Ok(old.with_partitions(count(tr!("head-partitions"), &text)?)))}
            />
            <TextField label={tr!("grown-to")} numeric=true value={question.grown_to.to_string()} onchange={ask(grow)} />
            <Select
                label={tr!("client")}
                options={Options::named("client", Client::NAMES)}
                value={question.client.name()}
                onchange={ask(|old, name| Ok(old.with_client(name.parse().unwrap_or_default())))}
            />
            <Select
                label={tr!("other-client")}
                options={Options::named("client", Client::NAMES)}
                value={question.other_client.name()}
                onchange={ask(|old, name| Ok(Question { other_client: name.parse().unwrap_or_default(), ..old }))}
            />
            <SerializerField
                value={question.serializer}
                onchange={dispatch.with(move |serializer| Action::Keys(KeysAction::Ask(Question { serializer, ..old.clone() })))}
            />
        </Form>
    }
}
