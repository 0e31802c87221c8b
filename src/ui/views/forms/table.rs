//! The category partitioner's table.

use super::lists::{parse_list, parse_numbers, show_list};
use super::submit_button;
use crate::explain::Subject;
use crate::explain::working::ranges;
use crate::kafka::partitioner::{Categories, CategoryIndex, Rule};
use crate::kafka::{Client, MAX_PARTITIONS, Serializer, Worded};
use crate::sim::producer::Producer;
use crate::sim::{Command, TopicId, config};
use crate::ui::browser::host;
use crate::ui::browser::worker::{self, Request};
use crate::ui::components::{Checkbox, Form, Pick, TextField, Unapplied, hint, paragraph, use_edit};
use crate::ui::state::{Action, State, use_dispatch};
use crate::words::{Text, tr};
use yew::prelude::*;

#[derive(Clone, Properties, PartialEq)]
pub struct TableFormProps {
    pub producer: String,
    pub client: Client,
    pub serializer: Serializer,
    pub table: Categories,
    pub is_in_use: bool,
    /// The one to plan for.
    pub topic: Option<TopicId>,
}

impl TableFormProps {
    pub fn of(state: &State, producer: &Producer) -> Self {
        Self {
            producer: producer.name.clone(),
            client: producer.settings.client,
            serializer: producer.settings.serializer,
            table: producer.categories.table.clone(),
            is_in_use: producer.settings.uses_table(),
            topic: state.topic(),
        }
    }
}

/// Only Java's partitioner can be replaced here, so another client becomes Java.
pub fn install(producer: &str, client: Client, categories: Categories) -> Vec<Command> {
    let to_java =
        Command::SetProducer { producer: producer.into(), config: config(&[("client", Client::Java.name())]) };
    [Command::SetCategories { producer: producer.into(), categories }]
        .into_iter()
        .chain((client != Client::Java).then_some(to_java))
        .collect()
}

/// Each row's keys and partitions, and the pool.
#[derive(Clone, PartialEq)]
struct Cells {
    rows: Vec<[String; 2]>,
    others: String,
    spreads_nulls: bool,
}

impl Cells {
    fn of(table: &Categories) -> Self {
        let rows = table.rules.iter().map(|rule| [show_list(&rule.keys), ranges(&rule.partitions)]);
        Self {
            rows: rows.collect(),
            others: ranges(&table.others),
            spreads_nulls: table.spreads_nulls || table.others.is_empty(),
        }
    }

    fn read(&self) -> Result<Categories, Text> {
        let rule = |[keys, partitions]: &[String; 2]| {
            Ok(Rule { keys: parse_list(keys), partitions: parse_numbers(partitions)? })
        };
        let mut rules = self.rows.iter().map(rule).collect::<Result<Vec<Rule>, Text>>()?;
        rules.retain(|rule| *rule != Rule::default());
        let others = parse_numbers(&self.others)?;
        Ok(Categories { rules, spreads_nulls: self.spreads_nulls && !others.is_empty(), others })
    }
}

#[component]
pub fn TableForm(TableFormProps { producer, client, serializer, table, is_in_use, topic }: &TableFormProps) -> Html {
    let in_force = use_memo(table.clone(), Cells::of);
    let cells = use_edit(format!("table {producer}"), in_force);
    let (name, client, shown) = (producer.clone(), *client, cells.shown());
    let onsubmit = use_dispatch().checked(move |()| Ok(Action::Run(install(&name, client, shown.read()?))));
    let edit = cells.change(|cells, (row, column, text): (usize, usize, String)| {
        cells.rows.resize(cells.rows.len().max(row + 1), Default::default());
        cells.rows[row][column] = text;
    });
    let cell = |row: usize, column: usize, id: &str| {
        let value = cells.rows.get(row).map(|row| row[column].clone()).unwrap_or_default();
        html! {
            <TextField
                bare=true
                label={tr!(id, row = row + 1)}
                {value}
                oninput={edit.reform(move |text| (row, column, text))}
            />
        }
    };
    let row = |row: usize| html! { <>{ cell(row, 0, "row-keys") }{ cell(row, 1, "row-partitions") }</> };
    html! {
        <Form class="stack categories" {onsubmit}>
            if !is_in_use { { paragraph("warn note", &tr!("table-off")) } }
            <div class="row">
                { submit_button("primary", tr!("apply")) }
                if let Some(topic) = *topic {
                    <Pick class="button" subject={Subject::Plan(topic)}>{ tr!("plan") }</Pick>
                }
            </div>
            <Unapplied discard={cells.discard().filter(|_| cells.read().as_ref() != Ok(table))} />
            <div class="cells">
                <span>{ tr!("head-keys") }</span>
                <span>{ tr!("head-partitions") }</span>
                <>{ for (0..=cells.rows.len()).map(row) }</>
                <span>{ tr!("other-keys") }</span>
                <TextField
                    bare=true
                    label={tr!("pool-partitions")}
                    placeholder={tr!("all")}
                    value={cells.others.clone()}
                    oninput={cells.text(|cells| &mut cells.others)}
                />
            </div>
            if !cells.others.trim().is_empty() {
                <Checkbox
                    label={tr!("spreads-nulls")}
                    checked={cells.spreads_nulls}
                    onchange={cells.change(|cells, on| cells.spreads_nulls = on)}
                />
            }
            { hint(tr!("categories-hint")) }
            <div
                class="row extra"
            >
                <TableCode table={cells.read()} serializer={*serializer} />
            </div>
        </Form>
    }
}

#[derive(Properties, PartialEq)]
pub struct TableCodeProps {
    /// As it is shown, or why that is no table.
    pub table: Result<Categories, Text>,
    pub serializer: Serializer,
}

/// Buttons that save a table as code.
#[component]
pub fn TableCode(TableCodeProps { table, serializer }: &TableCodeProps) -> Html {
    let dispatch = use_dispatch();
    let button = |label: Text, name: &'static str, request: fn(Categories, Serializer) -> Request| {
        let (table, serializer, dispatch) = (table.clone(), *serializer, dispatch.clone());
        let onclick = move |_| {
            let table = table.clone();
            dispatch.attempt(Box::pin(async move {
                let table = table?;
                let checked = table.check(MAX_PARTITIONS).and_then(|()| CategoryIndex::new(table, serializer));
                let code = worker::ask_text(&request(checked.map_err(|error| error.text())?.table, serializer)).await?;
                host::download(name, &code.into());
                Ok(())
            }));
        };
        html! { <button type="button" class="small" {onclick}>{ label }</button> }
    };
    html! {
        <>
            { button(tr!("export-java"), "CategoryPartitioner.java", Request::Java) }
            { button(tr!("export-python"), "category_partitioner.py", Request::Python) }
        </>
    }
}
