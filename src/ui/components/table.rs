//! Tables, and lists of facts.

use super::{Pick, hint};
use crate::explain::table::{Cell, Table};
use crate::words::{Text, tr};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct ScrollerProps {
    pub label: Text,
    #[prop_or_default]
    pub class: Classes,
    pub children: Html,
}

/// What does not fit scrolls, by keyboard too.
#[component]
pub fn Scroller(ScrollerProps { label, class, children }: &ScrollerProps) -> Html {
    html! {
        <div class={classes!("scroller", class.clone())} tabindex="0" role="group" aria-label={label.clone()}>
            { children.clone() }
        </div>
    }
}

#[derive(Properties, PartialEq)]
pub struct DataTableProps {
    pub table: Table,
    /// Rows past this many are shown once they are asked for.
    #[prop_or(usize::MAX)]
    pub folded_at: usize,
    /// Asks for the rows that the table leaves out.
    #[prop_or_default]
    pub onmore: Option<Callback<MouseEvent>>,
}

#[component]
pub fn DataTable(DataTableProps { table, folded_at, onmore }: &DataTableProps) -> Html {
    let unfolded = use_state_eq(|| false);
    let rows = &table.rows[..if *unfolded { table.rows.len() } else { table.rows.len().min(*folded_at) }];
    let hidden = table.hidden + table.rows.len() - rows.len();
    let onmore = if hidden > table.hidden { Some(Callback::from(move |_| unfolded.set(true))) } else { onmore.clone() };
    let cell = |Cell { text, link }: &Cell| match link {
        Some(subject) => html! { <td><Pick class="link" subject={*subject}>{ text }</Pick></td> },
        None => html! { <td>{ text }</td> },
    };
    let more = tr!("and-more", count = hidden);
    html! {
        <Scroller label={table.name.clone()}>
            <table>
                <thead><tr>{ for table.headings.iter().map(|heading| html! { <th>{ heading }</th> }) }</tr></thead>
                <tbody>{ for rows.iter().map(|row| html! { <tr>{ for row.iter().map(cell) }</tr> }) }</tbody>
            </table>
            if hidden > 0 && onmore.is_some() {
                <button type="button" class="link" onclick={onmore}>{ more }</button>
            } else if hidden > 0 {
                { hint(more) }
            }
        </Scroller>
    }
}

/// Names with their values.
pub fn facts(rows: &[(Text, String)]) -> Html {
    let row = |(name, value): &(Text, String)| html! { <div><dt>{ name }</dt><dd>{ value }</dd></div> };
    html! { <dl class="facts">{ for rows.iter().map(row) }</dl> }
}
