//! A control for each setting, under its Kafka name.

use super::{Checkbox, Form, Options, Select, TextField};
use crate::sim::{Config, Kind, Settings, config};
use crate::words::{Text, tr};
use yew::prelude::*;

#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub name: &'static str,
    pub kind: Kind,
    /// `None` where several owners are set together, and theirs differ.
    pub value: Option<String>,
}

impl Setting {
    /// The wanted settings, as these owners have them. There must be at least one.
    pub fn list<S: Settings>(owners: &[&S], wanted: &dyn Fn(&str) -> bool) -> Vec<Self> {
        let setting = |&(name, kind): &(&'static str, Kind)| {
            let others = || owners[1..].iter().filter(|&other| *other != owners[0]);
            let value = Some(owners[0].get(name)).filter(|first| others().all(|other| other.get(name) == *first));
            Self { name, kind, value }
        };
        S::TABLE.iter().filter(|(name, _)| wanted(name)).map(setting).collect()
    }
}

#[derive(Properties, PartialEq)]
pub struct SettingsFormProps {
    pub settings: Vec<Setting>,
    pub onchange: Callback<Config>,
}

#[component]
pub fn SettingsForm(SettingsFormProps { settings, onchange }: &SettingsFormProps) -> Html {
    let control = |Setting { name, kind, value }: &Setting| {
        let (name, label) = (*name, Text::code(name));
        let onchange = onchange.reform(move |text: String| config(&[(name, text.trim())]));
        let (placeholder, shown) = (value.is_none().then(|| tr!("differs")), value.clone().unwrap_or_default());
        match (*kind, value) {
            (Kind::Flag, Some(value)) => {
                let onchange = onchange.reform(|on: bool| on.to_string());
                html! { <Checkbox key={name} {label} checked={value == "true"} {onchange} /> }
            }
            (Kind::Flag | Kind::Choice(_), _) => {
                let options =
                    Options::plain(if let Kind::Choice(choices) = kind { choices } else { &["true", "false"] });
                html! { <Select key={name} {label} {options} value={shown} blank={tr!("differs")} {onchange} /> }
            }
            (Kind::Number { .. } | Kind::Text(_), _) => {
                let suggestions = if let Kind::Text(usual) = *kind { usual } else { &[] };
                html! { <TextField key={name} {label} value={shown} {placeholder} {suggestions} {onchange} /> }
            }
        }
    };
    html! { <Form class="settings">{ for settings.iter().map(control) }</Form> }
}
