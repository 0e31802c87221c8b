//! The Your keys view: taking a file, and agreeing on how to read it. `keys_report` shows the result.

use super::keys_report;
use crate::analysis::key_file::{Format, Layout, Preview};
use crate::analysis::{Question, Report};
use crate::ui::dom::{El, el};
use crate::ui::host;
use crate::ui::lab::{self, Lab};
use crate::ui::widgets::{
    self, button, checkbox, file_button, form, hint, input, labelled, number_input, plain, select, submit, text_area,
    worded,
};
use crate::ui::words::{Message, m, t, word};
use crate::ui::worker::{self, Request};
use wasm_bindgen::JsCast;
use web_sys::Blob;
use yew::Html;
use yew::virtual_dom::ListenerKind;

pub const CHANNEL: &str = "page";
const ENCODINGS: &[&str] =
    &["UTF-8", "GB18030", "Big5", "Shift_JIS", "EUC-KR", "windows-1252", "windows-1251", "UTF-16LE", "UTF-16BE"];

pub struct KeyFile {
    /// The file and its name.
    pub file: Option<(Blob, String)>,
    pasted: String,
    encoding: String,
    preview: Option<Preview>,
    pub question: Question,
    pub report: Option<Report>,
    /// Whether the worker holds this file's counts.
    counted: bool,
    progress: Option<f64>,
    error: Option<Message>,
    /// Rises with each job, so that a late answer to an earlier one is dropped.
    job: u32,
}

impl Default for KeyFile {
    fn default() -> Self {
        Self {
            file: None,
            pasted: String::new(),
            encoding: ENCODINGS[0].into(),
            preview: None,
            question: Question::default(),
            report: None,
            counted: false,
            progress: None,
            error: None,
            job: 0,
        }
    }
}

impl KeyFile {
    fn cancel(&mut self) {
        self.job += 1;
        if self.progress.take().is_some() {
            host::cancel(CHANNEL, "cancelled");
            self.counted = false;
        }
    }

    /// Starts over from the preview, with this layout or a proposed one.
    fn reread(&mut self, layout: Option<Layout>) {
        (self.counted, self.report) = (false, None);
        self.start(Some(layout));
    }

    /// Answers the question again, reading the file first if the worker has not.
    pub fn refresh(&mut self) {
        self.start(None);
    }

    fn start(&mut self, preview_with: Option<Option<Layout>>) {
        self.cancel();
        let Some((file, _)) = self.file.clone() else { return };
        (self.progress, self.error) = (Some(0.0), None);
        if preview_with == Some(None) {
            self.preview = None;
        }
        let job = self.job;
        lab::spawn(async move {
            let outcome = run(&file, preview_with, job).await;
            keep(job, &|state| (state.progress, state.error) = (None, outcome.clone().err()));
        });
    }
}

/// Applies a job's result, unless a later job has started.
fn keep(job: u32, change: &dyn Fn(&mut KeyFile)) -> bool {
    let current = lab::read(|lab| lab.key_file.job == job);
    if current {
        lab::update(&mut |lab| change(&mut lab.key_file));
    }
    current
}

async fn run(file: &Blob, preview_with: Option<Option<Layout>>, job: u32) -> Result<(), Message> {
    let progress = |share: f64| lab::update(&mut |lab| lab.key_file.progress = lab.key_file.progress.map(|_| share));
    let (encoding, question) = lab::read(|lab| (lab.key_file.encoding.clone(), lab.key_file.question.clone()));
    if let Some(layout) = preview_with {
        let preview: Preview =
            worker::ask(CHANNEL, &Request::Preview { encoding: encoding.clone(), layout }, file, progress).await?;
        if !keep(job, &|state| state.preview = Some(preview.clone())) {
            return Ok(());
        }
    }
    let (layout, counted) =
        lab::read(|lab| (lab.key_file.preview.clone().and_then(|p| p.certain().ok()), lab.key_file.counted));
    let Some(layout) = layout else { return Ok(()) };
    if !counted {
        worker::ask::<()>(CHANNEL, &Request::Read { encoding, layout }, file, progress).await?;
        if !keep(job, &|state| (state.counted, state.progress) = (true, Some(1.0))) {
            return Ok(());
        }
    }
    let report: Result<Report, _> = worker::ask(CHANNEL, &Request::Report(question), file, progress).await;
    keep(job, &|state| state.report = report.clone().ok());
    report.map(drop)
}

fn take(lab: &mut Lab, file: Blob, name: String) {
    (lab.key_file.file, lab.key_file.encoding) = (Some((file, name)), ENCODINGS[0].into());
    lab.key_file.reread(None);
    lab.revision += 1;
}

fn take_file(file: web_sys::File) {
    lab::update(&mut |lab| take(lab, file.clone().into(), file.name()));
}

fn take_text(lab: &mut Lab, text: &str, name: String) {
    if let Ok(blob) = Blob::new_with_str_sequence(&js_sys::Array::of1(&text.into())) {
        take(lab, blob, name);
    }
}

fn sample(lab: &mut Lab) {
    let rows = crate::sim::Population::Surnames
        .weights()
        .into_iter()
        .map(|(key, people)| format!("{},{}\n", key.unwrap_or_default(), people / 1000));
    take_text(lab, &format!("key,count\n{}", rows.collect::<String>()), t!("sample-name"));
}

fn source(lab: &Lab) -> El {
    let buttons = el("div.row")
        .child(submit(m!("analyse")))
        .child(file_button(m!("choose-file"), take_file))
        .child(button(m!("try-sample")).class("quiet").click(sample));
    form(|lab, fields| take_text(lab, &fields.text("keys"), t!("pasted")))
        .class("stack panel")
        .class_if(lab.key_file.file.is_none(), "welcome")
        .child(
            text_area(m!("paste-keys"), "keys", &lab.key_file.pasted)
                .on_text(ListenerKind::onchange, Box::new(|lab, text| lab.key_file.pasted = text.into())),
        )
        .child(buttons)
        .maybe(lab.key_file.file.is_none().then(|| hint(m!("key-formats"))))
}

/// A control that changes the layout and reads the file again.
fn relayout(change: impl Fn(&mut Layout, &str) + 'static) -> impl Fn(&mut Lab, &str) {
    move |lab, value| {
        let mut layout = lab.key_file.preview.as_ref().map(|preview| preview.layout.clone()).unwrap_or_default();
        change(&mut layout, value);
        lab.key_file.reread(Some(layout));
    }
}

fn layout_controls(preview: &Preview) -> El {
    let layout = &preview.layout;
    let width = preview.rows.iter().map(Vec::len).max().unwrap_or(1);
    let columns = || (0..width).map(|column| (column.to_string(), t!("column", number = column + 1)));
    let reformat = |layout: &mut Layout, name: &str| *layout = Layout::of(name.parse().unwrap_or_default());
    let separators = [(",", "comma"), (";", "semicolon"), ("\t", "tab"), ("|", "bar"), (":", "colon"), (" ", "space")];
    let separators =
        separators.map(|(text, name)| (text.to_owned(), crate::ui::words::named("separator", name).into())).into();
    let separated = matches!(layout.format, Format::Table | Format::Console);
    let counts = std::iter::once((String::new(), t!("one-record-each"))).chain(columns()).collect();
    let skip = number_input(layout.skip as i64, 0, 1000)
        .on_text(ListenerKind::onchange, Box::new(relayout(|layout, rows| layout.skip = rows.parse().unwrap_or(0))));
    let marked = relayout(|layout, on| layout.null_marker = (on == "true").then(|| "null".into()));
    let marker = |marker: &String| {
        let control = input("text")
            .attr("value", marker)
            .on_text(ListenerKind::onchange, Box::new(relayout(|layout, text| layout.null_marker = Some(text.into()))));
        labelled(m!("null-marker"), control)
    };
    form(|_, _| ())
        .class("pair")
        .child(select(m!("layout"), worded("format", Format::NAMES), layout.format.name(), relayout(reformat)))
        .child(labelled(m!("skip-rows"), skip).key(layout.skip))
        .maybe(separated.then(|| {
            select(
                m!("separator"),
                separators,
                &layout.separator,
                relayout(|layout, text| layout.separator = text.into()),
            )
        }))
        .maybe(separated.then(|| {
            select(
                m!("key-column"),
                columns().collect(),
                &layout.key_column.to_string(),
                relayout(|layout, c| layout.key_column = c.parse().unwrap_or(0)),
            )
        }))
        .maybe(separated.then(|| {
            select(
                m!("count-column"),
                counts,
                &layout.count_column.map_or_else(String::new, |c| c.to_string()),
                relayout(|layout, c| layout.count_column = c.parse().ok()),
            )
        }))
        .child(checkbox(m!("has-nulls"), layout.null_marker.is_some(), move |lab, on| marked(lab, &on.to_string())))
        .maybe(layout.null_marker.as_ref().map(marker))
}

fn preview_table(preview: &Preview) -> El {
    let layout = &preview.layout;
    let heading = |column: usize| match column {
        _ if column == layout.key_column => m!("key"),
        _ if Some(column) == layout.count_column => m!("head-records"),
        _ => m!("column", number = column + 1),
    };
    let head = (0..preview.rows.iter().map(Vec::len).max().unwrap_or(0)).map(|column| heading(column).into()).collect();
    let row = |(index, cells): (usize, &Vec<String>)| {
        let cell = |(column, text): (usize, &String)| -> Html {
            let tag = if index < layout.skip {
                "s"
            } else if column == layout.key_column {
                "mark"
            } else {
                "span"
            };
            el(tag).child(text.as_str()).into()
        };
        cells.iter().enumerate().map(cell).collect()
    };
    widgets::table(t!("preview-title"), std::iter::once(head).chain(preview.rows.iter().enumerate().map(row)).collect())
        .class("preview")
}

fn reading(lab: &Lab, name: &str) -> El {
    let state = &lab.key_file;
    let encoding = select(m!("encoding"), plain(ENCODINGS), &state.encoding, |lab, encoding| {
        lab.key_file.encoding = encoding.into();
        lab.key_file.reread(None);
    });
    let confirm = relayout(|_, _| ());
    let doubt = state.preview.as_ref().and_then(|preview| preview.doubt.as_ref()).map(|doubt| {
        let agree = button(m!("confirm-layout")).class("primary").click(move |lab| confirm(lab, ""));
        el("div.waiting.stack").attr("role", "alert").child(el("p").child(word(doubt))).child(el("p").child(agree))
    });
    el("section.panel.stack")
        .key(lab.revision)
        .child(el("h3").child(name))
        .child(encoding)
        .maybe(state.error.clone().map(|error| el("p.warning").attr("role", "alert").child(error)))
        .maybe(doubt)
        .maybe(state.preview.as_ref().map(preview_table))
        .maybe(state.preview.as_ref().map(layout_controls))
}

pub fn view(lab: &Lab) -> El {
    let state = &lab.key_file;
    let progress = state.progress.map(|share| {
        let bar = el("progress").attr("max", "100").attr("value", ((share * 100.0) as u32).to_string());
        let label = if state.counted { m!("analysing") } else { m!("reading") };
        el("div.panel.inline")
            .child(labelled(label, bar))
            .child(button(m!("cancel")).click(|lab| lab.key_file.cancel()))
    });
    let stopped = state.progress.is_none()
        && state.report.is_none()
        && state.error.is_none()
        && state.preview.as_ref().is_some_and(|p| p.doubt.is_none());
    let again = stopped.then(|| {
        el("p.panel.row").child(m!("cancelled")).child(button(m!("read-again")).click(|lab| lab.key_file.refresh()))
    });
    let left = el("div.stack").child(source(lab)).maybe(state.file.as_ref().map(|(_, name)| reading(lab, name)));
    let right = el("div.stack.results")
        .maybe(state.file.as_ref().map(|_| keys_report::question(state)))
        .maybe(progress)
        .maybe(again);
    let head = el("header").child(el("div").child(el("h2").child(m!("view-keys"))).child(hint(m!("keys-intro"))));
    let dropped = |event: web_sys::Event| {
        event.prevent_default();
        let dropped = event.unchecked_ref::<web_sys::DragEvent>().data_transfer();
        dropped.and_then(|data| data.files()?.get(0)).into_iter().for_each(take_file);
    };
    el("div.page.keys")
        .listen(ListenerKind::ondragover, Box::new(|event| event.prevent_default()))
        .listen(ListenerKind::ondrop, Box::new(dropped))
        .child(head)
        .child(
            el("div.split")
                .class_if(state.file.is_none(), "alone")
                .child(left)
                .child(right.maybe(state.report.as_ref().map(|report| keys_report::view(state, report)))),
        )
}
