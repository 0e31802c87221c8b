//! Buttons that emit an action, choose a file, or switch between a few choices.

use crate::ui::browser::files;
use crate::ui::state::{Action, use_dispatch};
use crate::words::Text;
use web_sys::{File, HtmlInputElement};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct ButtonProps {
    pub action: Action,
    #[prop_or_default]
    pub class: Classes,
    /// The accessible name and tooltip, where the content does not say enough.
    #[prop_or_default]
    pub label: Option<Text>,
    #[prop_or_default]
    pub pressed: Option<bool>,
    #[prop_or_default]
    pub expanded: Option<bool>,
    #[prop_or_default]
    pub disabled: bool,
    pub children: Html,
}

#[component]
pub fn Button(props: &ButtonProps) -> Html {
    let label = props.label.as_ref().map(Text::plain);
    let (dispatch, action) = (use_dispatch(), props.action.clone());
    // The first click turns a page, and the second of a double click would land on the next one.
    let turns_page = matches!(action, Action::Lesson(_) | Action::Open(_));
    let onclick = move |click: MouseEvent| {
        if !turns_page || click.detail() == 0 || click.detail() % 2 == 1 {
            dispatch.send(action.clone());
        }
    };
    html! {
        <button
            type="button"
            class={props.class.clone()}
            title={label.clone()}
            aria-label={label}
            aria-pressed={props.pressed.map(|on| on.to_string())}
            aria-expanded={props.expanded.map(|on| on.to_string())}
            disabled={props.disabled}
            {onclick}
        >
            { props.children.clone() }
        </button>
    }
}

#[derive(Properties, PartialEq)]
pub struct FileButtonProps {
    pub label: Text,
    #[prop_or_default]
    pub onfile: Callback<File>,
    /// With this, several may be chosen.
    #[prop_or_default]
    pub onfiles: Option<Callback<Vec<File>>>,
}

#[component]
pub fn FileButton(FileButtonProps { label, onfile, onfiles }: &FileButtonProps) -> Html {
    let (onfile, multiple) = (onfile.clone(), onfiles.is_some());
    let onfiles = onfiles.clone().unwrap_or_default();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let chosen = files::listed(input.files());
        if let Some(first) = chosen.first() {
            onfile.emit(first.clone());
            onfiles.emit(chosen);
        }
        // So that choosing the same file again is a change too.
        input.set_value("");
    };
    html! { <label class="button">{ label }<input type="file" class="unseen" {multiple} {onchange} /></label> }
}

#[derive(Properties, PartialEq)]
pub struct TabsProps {
    pub label: Text,
    pub names: Vec<Text>,
    pub chosen: usize,
    pub onchoose: Callback<usize>,
}

#[component]
pub fn Tabs(TabsProps { label, names, chosen, onchoose }: &TabsProps) -> Html {
    let tab = |(index, name): (usize, &Text)| {
        let onclick = onchoose.reform(move |_| index);
        html! { <button type="button" aria-pressed={(index == *chosen).to_string()} {onclick}>{ name }</button> }
    };
    html! { <div class="tabs" role="group" aria-label={label.clone()}>{ for names.iter().enumerate().map(tab) }</div> }
}
