//! The choice of a key's serializer, with its schema id where it takes one.

use super::{Options, Select, TextField};
use crate::kafka::Serializer;
use crate::ui::state::{Action, Notice, use_dispatch};
use crate::words::tr;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct SerializerFieldProps {
    pub value: Serializer,
    pub onchange: Callback<Serializer>,
    #[prop_or_default]
    pub class: Classes,
}

#[component]
pub fn SerializerField(&SerializerFieldProps { value, ref onchange, ref class }: &SerializerFieldProps) -> Html {
    let all = Serializer::all(value.schema_id().unwrap_or(1));
    let choose =
        onchange.reform(move |name: String| all.into_iter().find(|one| one.name() == name).unwrap_or_default());
    let (dispatch, onchange) = (use_dispatch(), onchange.clone());
    let set_id = move |text: String| match format!("{}:{}", value.name(), text.trim()).parse() {
        Ok(serializer) => onchange.emit(serializer),
        Err(_) => {
            dispatch.send(Action::Notify(Some(Notice::error(tr!("error-field", label = tr!("schema-id"), text)))))
        }
    };
    html! {
        <>
            <Select
                class={class.clone()}
                label={tr!("serializer")}
                options={Options::named("serializer-name", Serializer::NAMES)}
                value={value.name()}
                onchange={choose}
            />
            if let Some(id) = value.schema_id() {
                <TextField
                    label={tr!("schema-id")}
                    numeric=true
                    value={id.to_string()}
                    onchange={Callback::from(set_id)}
                />
            }
        </>
    }
}
