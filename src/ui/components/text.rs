//! A message as elements or as an attribute, and the terms in it that open their definitions.

use crate::words::{self, Piece, Text};
use yew::html::IntoPropValue;
use yew::prelude::*;

pub fn paragraph(class: &'static str, text: &Text) -> Html {
    html! { <p {class}>{ text }</p> }
}

pub fn hint(text: Text) -> Html {
    paragraph("hint", &text)
}

impl From<&Text> for Html {
    fn from(text: &Text) -> Self {
        let show = |piece| match piece {
            Piece::Plain(text) => Html::from(text),
            // A setting's name may break after any of its dots.
            Piece::Code(code) => {
                let parts =
                    code.split_inclusive('.').map(|part| html! { <>{ part }if part.ends_with('.') { <wbr /> }</> });
                html! { <code>{ for parts }</code> }
            }
            Piece::Term { shown, id } => {
                html! { <Term shown={shown.to_owned()} id={id.to_owned()} /> }
            }
        };
        match text.pieces()[..] {
            [only] => show(only),
            ref pieces => pieces.iter().copied().map(show).collect(),
        }
    }
}

impl From<Text> for Html {
    fn from(text: Text) -> Self {
        Self::from(&text)
    }
}

impl IntoPropValue<Html> for Text {
    fn into_prop_value(self) -> Html {
        self.into()
    }
}

impl IntoPropValue<Html> for &Text {
    fn into_prop_value(self) -> Html {
        self.into()
    }
}

impl IntoPropValue<Option<AttrValue>> for Text {
    fn into_prop_value(self) -> Option<AttrValue> {
        Some(self.plain().into())
    }
}

#[derive(Properties, PartialEq)]
struct TermProps {
    shown: AttrValue,
    id: AttrValue,
}

/// While it is open, the style sheet points at its object on the stage.
#[component]
fn Term(TermProps { shown, id }: &TermProps) -> Html {
    let is_open = use_state_eq(|| false);
    let (toggle, close) = (is_open.clone(), is_open.setter());
    html! {
        <span class="term" data-open={is_open.then(|| id.clone())}>
            <button
                type="button"
                aria-expanded={is_open.to_string()}
                onclick={move |_| toggle.set(!*toggle)}
                onblur={move |_| close.set(false)}
            >
                { shown }
            </button>
            if *is_open { <span role="note">{ words::named("term", id) }</span> }
        </span>
    }
}
