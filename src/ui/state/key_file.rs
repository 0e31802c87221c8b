//! A file of keys, and the worker's progress in reading it. It goes on while another view is shown.

use super::effects::Effect;
use super::{Action, Store};
use crate::analysis::key_file::{Layout, Preview};
use crate::analysis::{Question, Report};
use crate::kafka::json;
use crate::ui::browser::storage::Storage;
use crate::ui::browser::worker::{self, Request};
use crate::words::{Text, tr};
use std::rc::Rc;
use wasm_bindgen::UnwrapThrowExt;
use web_sys::Blob;

pub const CHANNEL: &str = "page";
pub const ENCODINGS: &[&str] =
    &["UTF-8", "GB18030", "Big5", "Shift_JIS", "EUC-KR", "windows-1252", "windows-1251", "UTF-16LE", "UTF-16BE"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct KeyFile {
    /// The file and its name.
    pub file: Option<(Blob, String)>,
    /// What is in the field for pasting, and what was last read from there. Unlike a file, they outlast a reload.
    pub typed: Rc<String>,
    pasted: Rc<String>,
    pub encoding: String,
    pub preview: Option<Rc<Preview>>,
    pub question: Question,
    pub report: Option<Rc<Report>>,
    /// Whether the worker holds this file's counts.
    pub is_counted: bool,
    pub progress: Option<f64>,
    pub error: Option<Text>,
    /// Rises with each job, so that a late answer to an earlier one is dropped.
    job: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum KeysAction {
    Take(Blob, String),
    Type(Rc<String>),
    Paste(Rc<String>),
    Decode(String),
    Arrange(Layout),
    Ask(Question),
    Cancel,
    /// From the job with this number.
    News(u32, News),
}

#[derive(Clone, Debug, PartialEq)]
pub enum News {
    Progress(f64),
    Previewed(Rc<Preview>),
    Counted,
    Finished(Result<Option<Rc<Report>>, Text>),
}

pub(super) struct Job {
    number: u32,
    from: Stage,
}

/// Where a job starts.
#[derive(PartialEq)]
enum Stage {
    /// With this layout, or a proposed one.
    Preview(Option<Layout>),
    Question,
}

impl KeyFile {
    pub(super) fn apply(&mut self, action: KeysAction) -> Vec<Effect> {
        let from = match action {
            KeysAction::Take(file, name) => {
                (self.file, self.encoding, self.pasted) = (Some((file, name)), ENCODINGS[0].into(), Rc::default());
                Stage::Preview(None)
            }
            KeysAction::Paste(text) => {
                let file = (blob_of(&text), tr!("pasted").plain());
                (self.file, self.encoding, self.pasted) = (Some(file), ENCODINGS[0].into(), text);
                Stage::Preview(None)
            }
            KeysAction::Type(text) => {
                self.typed = text;
                return Vec::new();
            }
            KeysAction::Decode(encoding) => {
                self.encoding = encoding;
                Stage::Preview(None)
            }
            KeysAction::Arrange(layout) => Stage::Preview(Some(layout)),
            KeysAction::Ask(question) => {
                self.question = question;
                Stage::Question
            }
            KeysAction::Cancel => return self.cancel().into_iter().collect(),
            KeysAction::News(job, news) => {
                if job == self.job {
                    self.take_in(news);
                }
                return Vec::new();
            }
        };
        let cancelled = self.cancel();
        if from != Stage::Question {
            (self.is_counted, self.report) = (false, None);
        }
        self.preview.take_if(|_| from == Stage::Preview(None));
        (self.progress, self.error) = (Some(0.0), None);
        cancelled.into_iter().chain([Effect::ReadKeys(Job { number: self.job, from })]).collect()
    }

    /// A report must not outlive its question, so it goes with a cancelled job.
    fn cancel(&mut self) -> Option<Effect> {
        self.job += 1;
        self.progress.take()?;
        (self.is_counted, self.report) = (false, None);
        Some(Effect::CancelKeys)
    }

    fn take_in(&mut self, news: News) {
        match news {
            News::Progress(share) => self.progress = Some(share),
            News::Previewed(preview) => self.preview = Some(preview),
            News::Counted => (self.is_counted, self.progress) = (true, Some(1.0)),
            News::Finished(outcome) => {
                (self.progress, self.error, self.report) = (None, outcome.clone().err(), outcome.ok().flatten())
            }
        }
    }
}

pub fn blob_of(text: &str) -> Blob {
    Blob::new_with_str_sequence(&js_sys::Array::of1(&text.into())).unwrap_throw()
}

pub(super) fn keep(store: &Store) {
    let KeyFile { typed, pasted, question, .. } = store.read(|state| state.key_file.clone());
    Storage::Tab.set("keys", &json::write(&(typed, pasted, question)));
}

pub(super) fn restore(store: &Store) {
    let Some((typed, pasted, question)) = Storage::Tab.get("keys").and_then(|json| json::from_own(&json)) else {
        return;
    };
    store.0.state.borrow_mut().key_file = KeyFile { typed, question, ..KeyFile::default() };
    if !String::is_empty(&pasted) {
        store.dispatch(Action::Keys(KeysAction::Paste(Rc::new(pasted))));
    }
}

pub(super) async fn work(store: Store, job: Job) {
    let number = job.number;
    let outcome = read(&store, job).await;
    store.dispatch(Action::Keys(KeysAction::News(number, News::Finished(outcome))));
}

/// `None` if the file raises a question, or a later job has started.
async fn read(store: &Store, Job { number, from }: Job) -> Result<Option<Rc<Report>>, Text> {
    let current = || store.read(|state| Some(state.key_file.clone()).filter(|keys| keys.job == number));
    let tell = |news| store.dispatch(Action::Keys(KeysAction::News(number, news)));
    let progress = || {
        let store = store.clone();
        Box::new(move |share| store.dispatch(Action::Keys(KeysAction::News(number, News::Progress(share)))))
    };
    let Some(KeyFile { file: Some((file, _)), encoding, question, .. }) = current() else { return Ok(None) };
    if let Stage::Preview(layout) = from {
        tell(News::Previewed(
            worker::ask(CHANNEL, &Request::Preview { encoding: encoding.clone(), layout }, &file, progress()).await?,
        ));
    }
    let Some(KeyFile { preview: Some(preview), is_counted, .. }) = current() else { return Ok(None) };
    let Ok(layout) = Rc::unwrap_or_clone(preview).certain() else { return Ok(None) };
    if !is_counted {
        worker::ask::<()>(CHANNEL, &Request::Read { encoding, layout }, &file, progress()).await?;
        tell(News::Counted);
    }
    if current().is_none() {
        Ok(None)
    } else {
        worker::ask(CHANNEL, &Request::Report(question), &file, progress()).await
    }
}
