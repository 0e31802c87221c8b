//! A small picture of the stage, from rows of text such as `a>[aa.]A`.
//!
//! Brackets make a lane. `a` to `l` are keys, `n` is no key, `r` a read record, `w` an unread one, `o` an empty place
//! and `x` trouble. Capitals are consumers, `?` is an idle one, `.` is a gap, and anything else stands for itself.

use crate::ui::components::key_class;
use yew::prelude::*;

fn cell(sign: char) -> Html {
    let class = match sign {
        'a'..='l' => classes!("tile", key_class(sign as usize - 'a' as usize)),
        'n' => classes!("tile", key_class(12)),
        'r' => classes!("tile", "read"),
        'w' => classes!("tile", "unread"),
        'o' => classes!("tile", "empty"),
        'x' => classes!("tile", "trouble"),
        '?' => classes!("member", "empty"),
        'A'..='Z' => classes!("member"),
        _ => Classes::new(),
    };
    let text = match sign {
        'a'..='z' | '.' | '?' => None,
        '>' => Some('→'),
        other => Some(other),
    };
    html! { <i {class}>{ text }</i> }
}

pub fn picture<S: AsRef<str>>(rows: &[S]) -> Html {
    let part = |(index, signs): (usize, &str)| {
        html! { <span class={(index % 2 == 1).then_some("log")}>{ for signs.chars().map(cell) }</span> }
    };
    let row = |row: &S| html! { <span>{ for row.as_ref().split(['[', ']']).enumerate().map(part) }</span> };
    html! { <span class="sketch" aria-hidden="true">{ for rows.iter().map(row) }</span> }
}
