//! The category partitioner's table.

use crate::kafka::partitioner::{Categories, Rule};
use crate::sim::Command;
use crate::sim::producer::Producer;
use crate::ui::dom::{El, el};
use crate::ui::lab::Lab;
use crate::ui::selection::Selection;
use crate::ui::widgets::{button, form, hint, input, parse_list, parse_numbers, show_list, show_numbers, submit};
use crate::ui::words::{Message, m, t};
use yew::virtual_dom::ListenerKind;

/// Blank rows offered below the table's own.
const SPARE_ROWS: usize = 2;

/// The pool, then each row's keys and partitions: as they have been typed, or else as they are.
fn cells(lab: &Lab, table: &Categories) -> Vec<String> {
    if let Some((_, typed)) = lab.draft.cells.as_ref().filter(|(revision, _)| *revision == lab.revision) {
        return typed.clone();
    }
    let rows = table.rules.iter().flat_map(|rule| [show_list(&rule.keys), show_numbers(&rule.partitions)]);
    std::iter::once(show_numbers(&table.others)).chain(rows).chain(vec![String::new(); 2 * SPARE_ROWS]).collect()
}

fn read(cells: &[String]) -> Result<Categories, Message> {
    let rule = |row: &[String]| Ok(Rule { keys: parse_list(&row[0]), partitions: parse_numbers(&row[1])? });
    let mut rules = cells[1..].chunks(2).map(rule).collect::<Result<Vec<Rule>, Message>>()?;
    rules.retain(|rule| *rule != Rule::default());
    Ok(Categories { rules, others: parse_numbers(&cells[0])? })
}

pub fn view(lab: &Lab, producer: &Producer) -> El {
    let (shown, id) = (cells(lab, &producer.categories.table), producer.id);
    let current = move |lab: &Lab| cells(lab, &lab.sim().producers[id].categories.table);
    let cell = |index: usize, label: String| {
        let typed = move |lab: &mut Lab, text: &str| {
            let mut cells = current(lab);
            cells.get_mut(index).into_iter().for_each(|cell| *cell = text.into());
            lab.draft.cells = Some((lab.revision, cells));
        };
        input("text").attr("aria-label", label).value(&shown[index]).on_text(ListenerKind::oninput, Box::new(typed))
    };
    let rows = (1..=shown.len() / 2).map(|row| {
        el("div").child(cell(2 * row - 1, t!("row-keys", row))).child(cell(2 * row, t!("row-partitions", row)))
    });
    let others = cell(0, t!("pool-partitions")).attr("placeholder", t!("all"));
    let name = producer.name.clone();
    let apply = move |lab: &mut Lab| match read(&current(lab)) {
        Ok(categories) => {
            lab.revision += usize::from(lab.act(Command::SetCategories { producer: name.clone(), categories }));
        }
        Err(message) => lab.complain(message),
    };
    let plan = lab.topic().map(|topic| button(m!("plan")).click(move |lab| lab.select(Selection::Plan(topic))));
    form(move |lab, _| apply(lab))
        .class("categories")
        .child(el("p.row").child(submit(m!("apply")).class("small")).maybe(plan.map(|plan| plan.class("small"))))
        .child(el("div.hint").child(el("span").child(m!("head-keys"))).child(el("span").child(m!("head-targets"))))
        .children(rows)
        .child(el("div").child(el("span").child(m!("other-keys"))).child(others))
        .child(hint(m!("categories-hint")))
}
