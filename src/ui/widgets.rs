//! Small controls that the views are built from.

use super::dom::{Change, Child, El, el, field_of};
use super::lab::{self, Lab};
use super::words::{self, Message, m, t};
use super::{host, selection::Selection};
use crate::kafka::json;
use crate::sim::{Command, Config, Kind};
use std::rc::Rc;
use wasm_bindgen::{JsCast, JsValue};
use yew::Html;
use yew::virtual_dom::ListenerKind;

pub fn button(label: impl Child) -> El {
    el("button").attr("type", "button").child(label)
}

pub fn submit(label: Message) -> El {
    el("button.primary").attr("type", "submit").child(label)
}

/// A button that issues a command.
pub fn command(label: Message, command: Command) -> El {
    button(label).click(move |lab| _ = lab.act(command.clone()))
}

/// A button that makes something the subject of Why?.
pub fn selects(lab: &Lab, element: El, selection: Selection) -> El {
    element.attr("type", "button").state("aria-pressed", lab.selection == selection).click(move |lab| {
        lab.select(selection);
        // Where the columns are stacked, the explanation is below the stage.
        host::find(".why")
            .filter(|_| host::media("(width < 1000px)") && !lab.embedded)
            .inspect(|why| why.scroll_into_view());
    })
}

pub fn icon(name: &str) -> El {
    let path = match name {
        "play" => "M7 4.5v15l12-7.5z",
        "pause" => "M8 5v14M16 5v14",
        "step" => "M6 6l8 6-8 6zM18 6v12",
        "back" => "M18 6l-8 6 8 6zM6 6v12",
        "timer" => "M12 21a8 8 0 1 0 0-16 8 8 0 0 0 0 16zM12 9v4l2.5 2M9.5 2h5",
        "undo" => "M9 14L4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
        "redo" => "M15 14l5-5-5-5M20 9H10a6 6 0 0 0 0 12h3",
        "present" => "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
        "help" => "M9 9a3 3 0 1 1 4.5 2.6c-1 .6-1.5 1.2-1.5 2.4M12 17.5v.1M12 22a10 10 0 1 0 0-20 10 10 0 0 0 0 20z",
        "plus" => "M12 5v14M5 12h14",
        "check" => "M5 12.5l5 5L19 7",
        "down" => "M6 9l6 6 6-6",
        "logo" => "M3 6h12M3 12h18M3 18h8",
        _ => "M6 6l12 12M18 6L6 18",
    };
    el("svg.icon").attr("viewBox", "0 0 24 24").state("aria-hidden", true).child(el("path").attr("d", path))
}

pub fn icon_button(name: &str, label: String) -> El {
    button(icon(name)).class("quiet square").named(label)
}

pub fn add_button(label: Message) -> El {
    button(icon("plus")).class("add").named(t!("add", what = String::from(label.clone()))).child(label)
}

pub fn paragraph(message: Message) -> El {
    el("p").child(message)
}

pub fn hint(message: Message) -> El {
    el("p.hint").child(message)
}

pub fn labelled(label: impl Child, control: El) -> El {
    el("label.field").child(el("span").child(label)).child(control)
}

pub fn input(kind: &str) -> El {
    el("input").attr("type", kind).attr("autocomplete", "off").attr("autocapitalize", "off").state("spellcheck", false)
}

/// A field that a [`form`] reads by name.
pub fn field(label: Message, name: &str, initial: String) -> El {
    labelled(label, input("text").attr("name", name).attr("value", initial))
}

pub fn number_input(initial: i64, min: i64, max: i64) -> El {
    let limited = input("number").attr("min", min.to_string()).attr("max", max.to_string());
    limited.attr("value", initial.to_string()).flag("required", true)
}

pub fn number_field(label: Message, name: &str, initial: i64) -> El {
    labelled(label, number_input(initial, 0, u32::MAX.into()).attr("name", name))
}

pub fn text_area(label: Message, name: &str, initial: &str) -> El {
    let area = el("textarea").attr("name", name).attr("rows", "5").state("spellcheck", false);
    labelled(label, area.property("defaultValue", initial.into()))
}

pub fn checkbox(label: impl Child, on: bool, change: impl Fn(&mut Lab, bool) + 'static) -> El {
    let control =
        input("checkbox").checked(on).on_text(ListenerKind::onchange, Box::new(move |lab, _| change(lab, !on)));
    el("label.check").child(control).child(el("span").child(label))
}

/// Options are values with their labels. It shows `current` until a change is accepted.
pub fn dropdown(options: Vec<(String, String)>, current: &str, change: Change) -> El {
    let option = |(value, label): (String, String)| {
        el("option").property("selected", JsValue::from(value == current)).attr("value", value).child(label)
    };
    let select = el("select").children(options.into_iter().map(option));
    let current = current.to_owned();
    let handler = move |event| {
        let (field, chosen) = (field_of(&event), field_of(&event).value());
        field.set_value(&current);
        lab::update(&mut |lab| change(lab, &chosen));
    };
    select.listen(ListenerKind::onchange, Box::new(handler))
}

pub fn select(
    label: impl Child,
    options: Vec<(String, String)>,
    current: &str,
    change: impl Fn(&mut Lab, &str) + 'static,
) -> El {
    labelled(label, dropdown(options, current, Box::new(change)))
}

/// Options that are shown as they are written.
pub fn plain(names: &[&str]) -> Vec<(String, String)> {
    names.iter().map(|&name| (name.into(), name.into())).collect()
}

/// Options that the catalogue names.
pub fn worded(family: &str, names: &[&str]) -> Vec<(String, String)> {
    names.iter().map(|&name| (name.into(), words::named(family, name).into())).collect()
}

pub struct Fields {
    data: Option<web_sys::FormData>,
    /// The value of the button that was pressed.
    pub pressed: String,
}

impl Fields {
    pub fn all(&self, name: &str) -> Vec<String> {
        self.data.iter().flat_map(|data| data.get_all(name).to_vec()).filter_map(|value| value.as_string()).collect()
    }

    pub fn text(&self, name: &str) -> String {
        self.all(name).pop().unwrap_or_default()
    }

    /// The browser has checked number fields before it submits.
    pub fn number(&self, name: &str) -> u32 {
        js_sys::parse_float(&self.text(name)) as u32
    }
}

pub fn form(submitted: impl Fn(&mut Lab, &Fields) + 'static) -> El {
    form_with(Box::new(submitted))
}

type Submitted = Box<dyn Fn(&mut Lab, &Fields)>;

fn form_with(submitted: Submitted) -> El {
    let handler = move |event: web_sys::Event| {
        event.prevent_default();
        let data = web_sys::FormData::new_with_form(field_of(&event).unchecked_ref()).ok();
        let pressed = event.unchecked_ref::<web_sys::SubmitEvent>().submitter().and_then(|b| b.get_attribute("value"));
        let fields = Fields { data, pressed: pressed.unwrap_or_default() };
        lab::update(&mut |lab| submitted(lab, &fields));
    };
    el("form").listen(ListenerKind::onsubmit, Box::new(handler))
}

/// Items separated by commas, Chinese ones too. A JSON array gives them exactly.
pub fn parse_list(text: &str) -> Vec<String> {
    let split =
        || text.split([',', '，', '、']).map(str::trim).filter(|item| !item.is_empty()).map(str::to_owned).collect();
    json::from_str(text).unwrap_or_else(|_| split())
}

pub fn show_list(items: &[String]) -> String {
    let simple = items.join(", ");
    let survives = parse_list(&simple) == items && !simple.contains(char::is_control);
    if survives { simple } else { serde_json::to_string(items).unwrap_or_default() }
}

/// Partition numbers and ranges (`0, 3-5`), or the item that is neither.
pub fn parse_numbers(text: &str) -> Result<Vec<u32>, Message> {
    let mut numbers = Vec::new();
    for text in parse_list(&text.replace(' ', ",")) {
        let (first, last) = text.split_once('-').unwrap_or((&text, &text));
        let range = first.parse::<u16>().ok().zip(last.parse::<u16>().ok()).filter(|(first, last)| first <= last);
        let (first, last) = range.ok_or_else(|| m!("error-number", text))?;
        numbers.extend(u32::from(first)..=u32::from(last));
    }
    Ok(numbers)
}

pub fn show_numbers(numbers: &[u32]) -> String {
    let show = |run: &[u32]| match run {
        [first, _, _, .., last] => format!("{first}-{last}"),
        _ => run.iter().map(u32::to_string).collect::<Vec<_>>().join(", "),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(show).collect::<Vec<_>>().join(", ")
}

/// A section that stays folded until it is asked for, or a lesson points at it.
pub fn fold(lab: &Lab, spot: &str, summary: Message) -> El {
    let details = el("details.fold").flag("open", lab.points_at(spot)).child(el("summary").child(summary));
    lab.spot(spot, details)
}

/// Names with their values.
pub fn facts(rows: Vec<(Message, String)>) -> El {
    let row = |(name, value)| el("div").child(el("dt").child(name)).child(el("dd").child(value));
    el("dl.facts").children(rows.into_iter().map(row))
}

/// The first row is the header. A wide table scrolls, by keyboard too.
pub fn table(name: String, rows: Vec<Vec<Html>>) -> El {
    let row = |cells: Vec<Html>, tag| el("tr").children(cells.into_iter().map(|cell| el(tag).child(cell)));
    let mut rows = rows.into_iter();
    let head = el("thead").maybe(rows.next().map(|cells| row(cells, "th")));
    scroller(name).child(el("table").child(head).child(el("tbody").children(rows.map(|cells| row(cells, "td")))))
}

pub fn headings(ids: &[&str]) -> Vec<Html> {
    ids.iter().map(|id| words::named("head", id).into()).collect()
}

pub fn scroller(name: String) -> El {
    el("div.scroller").attr("tabindex", "0").attr("role", "group").attr("aria-label", name)
}

pub fn code_block(title: &str, code: String) -> El {
    let copied = code.clone();
    let copy =
        button(m!("copy")).class("small").named(t!("copy-what", what = title)).click(move |_| copy(copied.clone()));
    let head = el("header").child(el("strong").child(title)).child(copy);
    el("div.code").child(head).child(scroller(title.into()).child(el("pre").child(code)))
}

pub fn copy(text: String) {
    lab::spawn(async move {
        let copied = host::copy(&text).await.is_ok();
        lab::update(&mut |lab| if copied { lab.inform(m!("copied")) } else { lab.complain(m!("error-copy")) });
    });
}

/// A button that opens a file.
pub fn file_button(label: Message, opened: fn(web_sys::File)) -> El {
    let handler = move |event| {
        field_of(&event).files().and_then(|files| files.get(0)).into_iter().for_each(opened);
        field_of(&event).set_value("");
    };
    el("label.button")
        .child(label)
        .child(input("file").class("unseen").listen(ListenerKind::onchange, Box::new(handler)))
}

/// A setting's name, kind and present value.
pub type Row = (&'static str, Kind, String);

pub fn rows_of<S: crate::sim::Settings>(settings: &S, wanted: &dyn Fn(&str) -> bool) -> Vec<Row> {
    S::TABLE.iter().filter(|(name, _)| wanted(name)).map(|&(name, kind)| (name, kind, settings.get(name))).collect()
}

/// A control for each setting, under its Kafka name. A change is applied when its field is left, or on Enter.
pub fn settings(rows: Vec<Row>, to_command: Rc<dyn Fn(Config) -> Command>) -> El {
    let control = |(name, kind, value): Row| {
        let to_command = to_command.clone();
        let change = move |lab: &mut Lab, text: &str| _ = lab.act(to_command(config(name, text.trim())));
        let label = el("code").child(name.replace('.', ".\u{200b}"));
        let control = match kind {
            Kind::Flag => return checkbox(label, value == "true", move |lab, on| change(lab, &on.to_string())),
            Kind::Choice(choices) => dropdown(plain(choices), &value, Box::new(change)),
            Kind::Number { .. } => input("text").attr("value", value).on_text(ListenerKind::onchange, Box::new(change)),
            Kind::Text(_) => {
                input("text").attr("list", name).attr("value", value).on_text(ListenerKind::onchange, Box::new(change))
            }
        };
        let usual = if let Kind::Text(usual) = kind { usual } else { &[] };
        let options = usual.iter().map(|&value| el("option").attr("value", value));
        let suggestions = (!usual.is_empty()).then(|| el("datalist").attr("id", name).children(options));
        labelled(label, control.attr("aria-label", name)).maybe(suggestions)
    };
    form(|_, _| ()).class("settings").children(rows.into_iter().map(control))
}

pub fn config(name: &str, value: &str) -> Config {
    crate::sim::config(&[(name, value)])
}

/// A length as a CSS percentage.
pub fn share(part: f64, whole: f64) -> String {
    words::percent(if whole > 0.0 { (part / whole).clamp(0.0, 1.0) } else { 0.0 })
}

/// Light enough for dark text, and distinct on both themes. The last is for null keys.
pub const COLOURS: [&str; crate::explain::picture::KEY_COLOURS + 1] = [
    "#f7b538", "#62b6f7", "#5ed3a2", "#fb8f8f", "#bb9ff8", "#c6d750", "#f79bdb", "#45d0dc", "#fa9d5c", "#9fb1f9",
    "#b9c0ca",
];

pub fn colour(index: usize) -> &'static str {
    COLOURS[index % (COLOURS.len() - 1)]
}
