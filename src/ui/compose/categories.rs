//! The category partitioner's table.

use crate::kafka::partitioner::{Categories, Rule};
use crate::sim::Command;
use crate::sim::producer::Producer;
use crate::ui::dom::{El, el};
use crate::ui::lab::Lab;
use crate::ui::selection::Selection;
use crate::ui::widgets::{
    Fields, button, form, hint, input, parse_list, parse_numbers, show_list, show_numbers, submit,
};
use crate::ui::words::{Message, m, t};

/// Blank rows offered below the table's own.
const SPARE_ROWS: usize = 2;

fn read(fields: &Fields) -> Result<Categories, Message> {
    let rows = fields.all("keys").into_iter().zip(fields.all("partitions"));
    let rule = |(keys, partitions): (String, String)| {
        Ok(Rule { keys: parse_list(&keys), partitions: parse_numbers(&partitions)? })
    };
    let mut rules = rows.map(rule).collect::<Result<Vec<Rule>, Message>>()?;
    rules.retain(|rule| *rule != Rule::default());
    Ok(Categories { rules, others: parse_numbers(&fields.text("others"))? })
}

pub fn view(lab: &Lab, producer: &Producer) -> El {
    let (table, name) = (&producer.categories.table, producer.name.clone());
    let cell = |name: &str, label: String, value: String| {
        input("text").attr("name", name).attr("aria-label", label).attr("value", value)
    };
    let blank = Rule::default();
    let rows = table.rules.iter().chain([&blank; SPARE_ROWS]).zip(1usize..).map(|(rule, row)| {
        el("div").child(cell("keys", t!("row-keys", row), show_list(&rule.keys))).child(cell(
            "partitions",
            t!("row-partitions", row),
            show_numbers(&rule.partitions),
        ))
    });
    let others = cell("others", t!("pool-partitions"), show_numbers(&table.others)).attr("placeholder", t!("all"));
    let apply = move |lab: &mut Lab, fields: &Fields| match read(fields) {
        Ok(categories) => {
            lab.revision += usize::from(lab.act(Command::SetCategories { producer: name.clone(), categories }))
        }
        Err(message) => lab.complain(message),
    };
    let plan = lab.topic().map(|topic| button(m!("plan")).click(move |lab| lab.select(Selection::Plan(topic))));
    form(apply)
        .class("categories")
        .child(el("div.hint").child(el("span").child(m!("head-keys"))).child(el("span").child(m!("head-targets"))))
        .children(rows)
        .child(el("div").child(el("span").child(m!("other-keys"))).child(others))
        .child(hint(m!("categories-hint")))
        .child(el("p.row").child(submit(m!("apply"))).maybe(plan))
}
