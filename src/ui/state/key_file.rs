//! Files of keys, and the worker's progress in reading them. It goes on while another view is shown.

use super::effects::Effect;
use super::{Action, Dispatch, Store};
use crate::analysis::key_file::{Answers, Reading};
use crate::analysis::{KeysError, Question};
use crate::kafka::json;
use crate::ui::browser::files;
use crate::ui::browser::storage::Storage;
use crate::ui::browser::worker::{self, Analysis, Request, Source};
use crate::words::{Text, tr};
use std::rc::Rc;
use web_sys::Blob;

pub const CHANNEL: &str = "page";
pub const ENCODINGS: &[&str] =
    &["UTF-8", "GB18030", "Big5", "Shift_JIS", "EUC-KR", "windows-1252", "windows-1251", "UTF-16LE", "UTF-16BE"];

#[derive(Clone, Debug, PartialEq)]
pub struct File {
    pub name: String,
    pub blob: Blob,
    pub source: Source,
}

/// Files, and what is asked about them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inquiry {
    pub files: Vec<File>,
    pub question: Question,
}

/// An analysis never parts from its inquiry.
#[derive(Debug, PartialEq)]
pub struct Answered {
    pub inquiry: Inquiry,
    pub analysis: Analysis,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct KeyFile {
    /// What is in the field for pasting, and what was last read from there. Unlike a file, they outlast a reload.
    pub typed: Rc<String>,
    pasted: Rc<String>,
    pub inquiry: Inquiry,
    /// Until the user chooses, a dump that shows who wrote it sets the question.
    is_question_chosen: bool,
    /// While there is progress, this is of an earlier inquiry about the same files.
    pub answered: Option<Rc<Answered>>,
    pub progress: Option<f64>,
    pub error: Option<Text>,
    /// Rises with each job, so that a late answer to an earlier one is dropped.
    job: u32,
    has_begun: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum KeysAction {
    /// With their names.
    Take(Vec<(Blob, String)>),
    Type(Rc<String>),
    Paste(Rc<String>),
    /// These two are about the file at this place.
    Decode(usize, String),
    Answer(usize, Answers),
    Ask(Question),
    Again,
    Cancel,
    Begun,
    /// From the job with this number.
    Progress(u32, f64),
    Finished(u32, Result<Rc<Answered>, Text>),
}

impl Inquiry {
    pub fn sources(&self) -> Vec<Source> {
        self.files.iter().map(|file| file.source.clone()).collect()
    }

    pub fn blob(&self) -> Blob {
        files::joined(self.files.iter().map(|file| &file.blob))
    }
}

impl KeyFile {
    pub(super) fn apply(&mut self, action: KeysAction) -> Vec<Effect> {
        match action {
            KeysAction::Take(files) => self.take(files, Rc::default()),
            KeysAction::Paste(text) => self.take(vec![(files::blob_of(&text), tr!("pasted").plain())], text),
            KeysAction::Decode(place, encoding) => self.amend(place, |source| source.encoding.clone_from(&encoding)),
            KeysAction::Answer(place, answers) => {
                self.amend(place, |source| source.answers = source.answers.clone().and(answers.clone()))
            }
            KeysAction::Ask(question) => (self.inquiry.question, self.is_question_chosen) = (question, true),
            KeysAction::Again => {}
            KeysAction::Type(text) => {
                self.typed = text;
                return Vec::new();
            }
            KeysAction::Cancel => {
                self.answered.iter().for_each(|answered| self.inquiry = answered.inquiry.clone());
                return self.stop().into_iter().collect();
            }
            KeysAction::Begun => {
                self.has_begun = true;
                return Vec::new();
            }
            KeysAction::Progress(job, share) => {
                self.progress = if job == self.job { Some(share) } else { self.progress };
                return Vec::new();
            }
            KeysAction::Finished(job, outcome) => {
                if job != self.job || self.finish(outcome) {
                    return Vec::new();
                }
            }
        }
        let stopped = self.stop();
        (self.progress, self.error, self.has_begun) = (Some(0.0), None, false);
        stopped.into_iter().collect()
    }

    /// The job that waits for [`work`]. The view begins it, so that the first load need not know what a report is.
    pub fn due(&self) -> Option<u32> {
        self.progress.filter(|_| !self.has_begun).map(|_| self.job)
    }

    fn take(&mut self, files: Vec<(Blob, String)>, pasted: Rc<String>) {
        if !self.is_question_chosen {
            self.inquiry.question = Question::default();
        }
        let file = |(blob, name): (Blob, String)| {
            let source =
                Source { id: self.job, size: blob.size() as u64, encoding: ENCODINGS[0].into(), ..Source::default() };
            File { name, blob, source }
        };
        (self.inquiry.files, self.pasted, self.answered) = (files.into_iter().map(file).collect(), pasted, None);
    }

    /// Files that are laid out alike, and have stopped for the same reason, take the same change.
    fn amend(&mut self, place: usize, change: impl Fn(&mut Source)) {
        let readings = self.answered.as_ref().map_or(&[][..], |answered| &answered.analysis.readings);
        let is_alike =
            |other: usize| readings.get(place).zip(readings.get(other)).is_some_and(|(a, b)| stop_alike(a, b));
        let files = self.inquiry.files.iter_mut().enumerate();
        files.filter(|&(other, _)| other == place || is_alike(other)).for_each(|(_, file)| change(&mut file.source));
    }

    fn stop(&mut self) -> Option<Effect> {
        self.job += 1;
        self.progress.take().map(|_| Effect::CancelKeys)
    }

    /// False if the answer has changed the question.
    fn finish(&mut self, outcome: Result<Rc<Answered>, Text>) -> bool {
        (self.progress, self.error) = (None, outcome.clone().err());
        let report = outcome.as_ref().ok().and_then(|answered| answered.analysis.result.as_ref()?.as_ref().ok());
        let better = report.and_then(|report| self.inquiry.question.corrected_by(report.origin.as_ref()?));
        match better.filter(|_| !self.is_question_chosen) {
            Some(question) => self.inquiry.question = question,
            None => self.answered = outcome.clone().ok(),
        }
        outcome.ok().is_none_or(|answered| answered.inquiry == self.inquiry)
    }
}

fn stop_alike(one: &Reading, other: &Reading) -> bool {
    let shape =
        |reading: &Reading| reading.preview.as_ref().map(|preview| (preview.layout.clone(), preview.heading.clone()));
    let options = |reading: &Reading| match (&reading.outcome, &reading.preview) {
        (Err(KeysError::Unsure { doubt }), Some(preview)) => doubt.options(preview),
        _ => Vec::new(),
    };
    one.outcome.is_err() && other.outcome.is_err() && shape(one) == shape(other) && options(one) == options(other)
}

pub(super) fn keep(store: &Store) {
    let KeyFile { typed, pasted, inquiry, is_question_chosen, .. } = store.read(|state| state.key_file.clone());
    let answers = inquiry.files.first().map(|file| &file.source.answers);
    Storage::Tab.set("keys", &json::write(&(typed, pasted, &inquiry.question, is_question_chosen, answers)));
}

pub(super) fn restore(store: &Store) {
    let kept: Option<(_, Rc<String>, _, _, Option<_>)> =
        Storage::Tab.get("keys").and_then(|json| json::from_own(&json));
    let Some((typed, pasted, question, is_question_chosen, answers)) = kept else { return };
    let mut keys =
        KeyFile { typed, is_question_chosen, inquiry: Inquiry { question, files: Vec::new() }, ..KeyFile::default() };
    let was_read = !pasted.is_empty();
    if was_read {
        keys.take(vec![(files::blob_of(&pasted), tr!("pasted").plain())], pasted);
    }
    store.0.state.borrow_mut().key_file = keys;
    if was_read {
        store.dispatch(Action::Keys(KeysAction::Answer(0, answers.unwrap_or_default())));
    }
}

pub fn work(dispatch: Dispatch, job: u32, inquiry: Inquiry) {
    dispatch.send(Action::Keys(KeysAction::Begun));
    let listener = dispatch.clone();
    let progress = Box::new(move |share| listener.send(Action::Keys(KeysAction::Progress(job, share))));
    wasm_bindgen_futures::spawn_local(async move {
        let request = Request::Report(inquiry.sources(), inquiry.question.clone());
        let analysis = worker::ask(CHANNEL, &request, &inquiry.blob(), progress).await;
        let outcome = analysis.map(|analysis| Rc::new(Answered { inquiry, analysis }));
        dispatch.send(Action::Keys(KeysAction::Finished(job, outcome)));
    });
}
