//! Form controls. Each shows its `value`, and tells of a change without making it.

use super::use_attention;
use crate::kafka::ConsumerClient;
use crate::words::{self, Text, tr};
use web_sys::{HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

/// A field's text as a number, or a message that names the field.
pub fn whole_number(label: Text, text: &str) -> Result<u32, Text> {
    text.trim().parse().map_err(|_| tr!("error-field", label, text))
}

#[derive(Properties, PartialEq)]
pub struct FormProps {
    #[prop_or_default]
    pub onsubmit: Callback<()>,
    #[prop_or_else(|| classes!("stack"))]
    pub class: Classes,
    pub children: Html,
}

/// Text goes in by a real submission, so that Enter inside an input method sends nothing.
#[component]
pub fn Form(FormProps { onsubmit, class, children }: &FormProps) -> Html {
    let onsubmit = onsubmit.reform(|event: SubmitEvent| event.prevent_default());
    html! { <form class={class.clone()} {onsubmit}>{ children.clone() }</form> }
}

#[derive(Properties, PartialEq)]
pub struct TextFieldProps {
    pub label: Text,
    pub value: AttrValue,
    /// At every key.
    #[prop_or_default]
    pub oninput: Option<Callback<String>>,
    /// On Enter, or when the field is left. The field then shows `value` again, so a refused text does not stay.
    #[prop_or_default]
    pub onchange: Option<Callback<String>>,
    #[prop_or_default]
    pub id: Option<AttrValue>,
    #[prop_or_default]
    pub placeholder: Option<Text>,
    #[prop_or_default]
    pub suggestions: &'static [&'static str],
    #[prop_or_default]
    pub numeric: bool,
    /// More than one makes it a text area.
    #[prop_or(1)]
    pub rows: u32,
    /// The label is only for screen readers.
    #[prop_or_default]
    pub bare: bool,
}

#[component]
pub fn TextField(props: &TextFieldProps) -> Html {
    let typed = use_state_eq(|| None::<AttrValue>);
    // A text area has `value` just as an input does.
    let text_of = |event: &Event| event.target_unchecked_into::<HtmlInputElement>().value();
    let (live, hold) = (props.oninput.clone(), typed.setter());
    let oninput = Callback::from(move |event: InputEvent| match &live {
        Some(oninput) => oninput.emit(text_of(&event)),
        None => hold.set(Some(text_of(&event).into())),
    });
    let (finished, release) = (props.onchange.clone().unwrap_or_default(), typed.setter());
    let onchange = move |event: Event| {
        finished.emit(text_of(&event));
        release.set(None);
    };
    let value = (*typed).clone().unwrap_or_else(|| props.value.clone());
    let list = (!props.suggestions.is_empty()).then(|| props.label.plain());
    html! {
        <label class="field">
            <span class={props.bare.then_some("unseen")}>{ &props.label }</span>
            if props.rows > 1 {
                <textarea
                    rows={props.rows.to_string()}
                    spellcheck="false"
                    aria-label={props.label.clone()}
                    {value}
                    {oninput}
                />
            } else {
                <input
                    type="text"
                    id={props.id.clone()}
                    inputmode={props.numeric.then_some("numeric")}
                    placeholder={props.placeholder.as_ref().map(Text::plain)}
                    aria-label={props.label.clone()}
                    list={list.clone()}
                    autocomplete="off"
                    autocapitalize="off"
                    spellcheck="false"
                    {value}
                    {oninput}
                    {onchange}
                />
            }
            if list.is_some() {
                <datalist id={list}>
                    { for props.suggestions.iter().map(|&value| html! { <option {value} /> }) }
                </datalist>
            }
        </label>
    }
}

/// Values with their labels.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options(pub Vec<(String, Text)>);

impl Options {
    /// Shown as they are written.
    pub fn plain<S: AsRef<str>>(values: &[S]) -> Self {
        values.iter().map(|value| (value.as_ref().into(), value.as_ref().into())).collect()
    }

    /// Shown as the messages `FAMILY-value`.
    pub fn named(family: &str, values: &[&str]) -> Self {
        values.iter().map(|&value| (value.into(), words::named(family, value))).collect()
    }

    pub fn libraries() -> Self {
        ConsumerClient::ALL.iter().map(|client| (client.name().into(), client.title().into())).collect()
    }
}

impl FromIterator<(String, Text)> for Options {
    fn from_iter<I: IntoIterator<Item = (String, Text)>>(options: I) -> Self {
        Self(options.into_iter().collect())
    }
}

#[derive(Properties, PartialEq)]
pub struct SelectProps {
    pub label: Text,
    pub options: Options,
    /// One that is not among the options is shown as it is written or, if it is empty, as `blank`.
    pub value: AttrValue,
    pub onchange: Callback<String>,
    #[prop_or_default]
    pub blank: Text,
    #[prop_or_default]
    pub bare: bool,
    #[prop_or_default]
    pub class: Classes,
}

#[component]
pub fn Select(SelectProps { label, options, value, onchange, blank, bare, class }: &SelectProps) -> Html {
    let element = use_node_ref();
    let select = element.clone();
    use_effect_with((value.clone(), options.clone()), move |(value, _)| {
        select.cast::<HtmlSelectElement>().inspect(|select| select.set_value(value));
    });
    let current = value.clone();
    let onchange = onchange.reform(move |event: Event| {
        let select: HtmlSelectElement = event.target_unchecked_into();
        let chosen = select.value();
        select.set_value(&current);
        chosen
    });
    let option = |(own, label): &(String, Text)| {
        html! { <option value={own.clone()} selected={*own == **value}>{ label.plain() }</option> }
    };
    html! {
        <label class={classes!("field", class.clone())}>
            <span class={bare.then_some("unseen")}>{ label }</span>
            <select ref={element} aria-label={label.clone()} {onchange}>
                if options.0.iter().all(|(own, _)| *own != **value) {
                    <option value={value.clone()} selected=true disabled=true>
                        { if value.is_empty() { blank.plain() } else { value.to_string() } }
                    </option>
                }
                { for options.0.iter().map(option) }
            </select>
        </label>
    }
}

#[derive(Properties, PartialEq)]
pub struct CheckboxProps {
    pub label: Text,
    pub checked: bool,
    pub onchange: Callback<bool>,
    #[prop_or_default]
    pub id: Option<AttrValue>,
}

#[component]
pub fn Checkbox(CheckboxProps { label, checked, onchange, id }: &CheckboxProps) -> Html {
    let (checked, onchange, render) = (*checked, onchange.clone(), use_force_update());
    let onchange = move |_| {
        onchange.emit(!checked);
        // If the change is refused, this takes the tick back.
        render.force_update();
    };
    html! {
        <label class="check"><input type="checkbox" id={id.clone()} {checked} {onchange} /><span>{ label }</span></label>
    }
}

#[derive(Properties, PartialEq)]
pub struct FoldProps {
    pub summary: Text,
    /// The name under which a lesson opens it.
    #[prop_or_default]
    pub spot: &'static str,
    pub children: Html,
}

/// Stays folded until it is asked for, or a lesson points at it. A step that names its controls leaves it out.
#[component]
pub fn Fold(FoldProps { summary, spot, children }: &FoldProps) -> Html {
    let attention = use_attention();
    let spot = attention.spot(&[spot]);
    let element = use_node_ref();
    let fold = element.clone();
    use_effect_with(spot, move |spot| {
        fold.cast::<web_sys::Element>().filter(|_| spot.is_some()).inspect(|fold| fold.scroll_into_view());
    });
    if attention.trimmed_to().is_some() {
        return Html::default();
    }
    html! {
        <details ref={element} class={classes!("fold", spot)} open={spot.is_some()}>
            <summary>{ summary }</summary>
            <div class="stack">{ children.clone() }</div>
        </details>
    }
}
