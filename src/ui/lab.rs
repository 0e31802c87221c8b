//! All the page's state, and the one place where it changes.

use super::charts::Chart;
use super::compose::Draft;
use super::dom::El;
use super::inspect::Edits;
use super::opening::Opening;
use super::selection::Selection;
use super::views::compare::Comparison;
use super::views::keys::KeyFile;
use super::views::lessons::{Course, Shelf};
use super::words::{Message, m, word};
use super::{clock, host, region, saving};
use crate::kafka::choices;
use crate::kafka::json;
use crate::kafka::pattern::{PatternError, Query};
use crate::scenario::{Scenario, ScenarioError, Session};
use crate::sim::{Command, Sim, Time};
use std::cell::RefCell;
use wasm_bindgen::UnwrapThrowExt;

choices! {
    View { Playground, Lessons, Compare, Keys }
}

choices! {
    Menu { Examples, Share, Shortcuts }
}

pub struct Notice {
    pub message: Message,
    pub is_error: bool,
    /// A way to get what was refused.
    pub remedy: Option<(Message, Vec<Command>)>,
}

pub struct Lab {
    pub session: Session,
    pub opening: Option<Opening>,
    pub playing: bool,
    pub speed: f64,
    /// Where a lesson's run pauses.
    pub stop_at: Option<Time>,
    pub pace: clock::Pace,
    pub view: View,
    pub menu: Option<Menu>,
    /// The link for the moment at which Share was opened.
    pub link: Option<String>,
    pub notice: Option<Notice>,
    pub selection: Selection,
    pub draft: Draft,
    pub edits: Edits,
    pub chart: Option<Chart>,
    pub by_broker: bool,
    pub presenting: bool,
    pub embedded: bool,
    pub example: Option<&'static str>,
    pub course: Option<Course>,
    pub shelf: Shelf,
    pub comparison: Comparison,
    pub key_file: KeyFile,
    /// The scenario that an earlier visit left, which the Examples menu offers.
    pub earlier_work: Option<String>,
    pub patterns_loaded: bool,
    /// Rises when the fields of forms must forget what was typed, since what they edit has been replaced.
    pub revision: usize,
}

thread_local! {
    static LAB: RefCell<Lab> = RefCell::new(Lab::new());
}

pub fn read<T>(look: impl FnOnce(&Lab) -> T) -> T {
    LAB.with_borrow(look)
}

/// Changes the state without telling anyone.
pub fn with<T>(change: impl FnOnce(&mut Lab) -> T) -> T {
    LAB.with_borrow_mut(change)
}

/// Changes the state, and brings the page and the clock up to date.
pub fn update(change: &mut dyn FnMut(&mut Lab)) {
    with(|lab| {
        change(lab);
        lab.catch_up(clock::SEEK_MS);
        lab.tidy();
    });
    region::publish(false);
    clock::wake();
}

pub fn spawn(task: impl Future<Output = ()> + 'static) {
    let task: std::pin::Pin<Box<dyn Future<Output = ()>>> = Box::pin(task);
    wasm_bindgen_futures::spawn_local(task);
}

/// The simulation's pattern matcher. [`load_patterns`] must have finished.
pub fn matcher(query: &Query) -> Result<Vec<String>, PatternError> {
    let answer = host::matches(&serde_json::to_string(query).unwrap_or_default()).ok().flatten();
    answer.and_then(|json| json::from_str(&json).ok()).unwrap_or(Err(PatternError::TooCostly))
}

pub async fn load_patterns() -> Result<(), Message> {
    host::load_patterns().await.map_err(|error| m!("error-fetch", detail = host::describe(&error)))?;
    update(&mut |lab| lab.patterns_loaded = true);
    Ok(())
}

/// Runs a task, and shows its error.
pub fn attempt(task: impl Future<Output = Result<(), Message>> + 'static) {
    attempt_boxed(Box::pin(task));
}

fn attempt_boxed(task: std::pin::Pin<Box<dyn Future<Output = Result<(), Message>>>>) {
    spawn(async {
        if let Err(message) = task.await {
            update(&mut |lab| lab.complain(message.clone()));
        }
    });
}

impl Lab {
    fn new() -> Self {
        Self {
            session: Session::new(Scenario::playground(), matcher).ok().unwrap_throw(),
            opening: None,
            playing: true,
            speed: 1.0,
            stop_at: None,
            pace: clock::Pace::default(),
            view: View::Playground,
            menu: None,
            link: None,
            notice: None,
            selection: Selection::Draft,
            draft: Draft::default(),
            edits: Edits::default(),
            chart: None,
            by_broker: false,
            presenting: false,
            embedded: host::query("embed").is_some_and(|value| value != "0"),
            example: None,
            course: None,
            shelf: Shelf::default(),
            comparison: Comparison::default(),
            key_file: KeyFile::default(),
            earlier_work: host::Store::Browser.get("last"),
            patterns_loaded: false,
            revision: 0,
        }
    }

    pub fn sim(&self) -> &Sim {
        self.session.sim()
    }

    /// Issues a command, and says whether it was carried out.
    pub fn act(&mut self, command: Command) -> bool {
        self.act_all(vec![command])
    }

    pub fn act_all(&mut self, commands: Vec<Command>) -> bool {
        if !self.patterns_loaded && commands.iter().any(Command::has_pattern) {
            attempt(
                async move { load_patterns().await.map(|()| update(&mut |lab| _ = lab.act_all(commands.clone()))) },
            );
            return false;
        }
        let forks = self.session.has_future();
        let outcome = self.session.act(&commands);
        self.notice = None;
        match &outcome {
            Ok(()) => {
                self.stop_at = None;
                if forks {
                    self.inform(m!("forked"));
                }
                saving::save(self);
            }
            Err(error) => self.refuse(error, commands),
        }
        outcome.is_ok()
    }

    fn refuse(&mut self, error: &ScenarioError, mut commands: Vec<Command>) {
        let mixed = *error == ScenarioError::Refused { refusal: crate::sim::Refusal::MixedSubscription };
        let remedy = match commands.first() {
            Some(Command::Subscribe { consumer, .. }) if mixed => {
                commands.insert(0, Command::Subscribe { consumer: consumer.clone(), subscription: None });
                Some((m!("unsubscribe-first"), commands))
            }
            _ => None,
        };
        self.notice = Some(Notice { message: word(error), is_error: true, remedy });
    }

    pub fn complain(&mut self, message: Message) {
        self.notice = Some(Notice { message, is_error: true, remedy: None });
    }

    pub fn inform(&mut self, message: Message) {
        self.notice = Some(Notice { message, is_error: false, remedy: None });
    }

    pub fn select(&mut self, selection: Selection) {
        if std::mem::replace(&mut self.selection, selection) != selection {
            self.edits = Edits { serial: self.edits.serial + 1, ..Edits::default() };
        }
        match selection {
            Selection::Producer(id) => self.draft.switch_to(id),
            Selection::Topic(id) => self.draft.topic = Some(id),
            _ => {}
        }
    }

    pub fn show(&mut self, view: View) {
        (self.view, self.menu, self.notice) = (view, None, None);
        match view {
            View::Lessons => self.shelf.fill(),
            View::Compare => self.comparison.begin(self.session.sim()),
            View::Playground | View::Keys => {}
        }
    }

    /// Moves along the run or its history.
    pub fn travel(&mut self, travel: impl FnOnce(&mut Session)) {
        travel(&mut self.session);
        self.revision += 1;
        self.stop_at = self.stop_at.filter(|&stop| stop > self.session.target());
    }

    /// Undoes or redoes. Going back past an opening also leaves its lesson or example.
    pub fn revisit(&mut self, revisit: fn(&mut Session)) {
        let set_up = self.session.set_up();
        self.travel(revisit);
        if self.session.set_up() != set_up {
            (self.course, self.example, self.stop_at) = (None, None, None);
            host::replace_address(&host::address());
        }
        saving::save(self);
    }

    pub(super) fn tidy(&mut self) {
        if !self.selection.exists(self.sim()) {
            self.select(Selection::Draft);
        }
        if let Some(course) = &mut self.course {
            course.check(self.session.sim());
        }
    }

    pub fn points_at(&self, spot: &str) -> bool {
        self.course.as_ref().is_some_and(|course| course.step().focus.as_deref() == Some(spot))
    }

    /// Highlights the element while a lesson talks about it.
    pub fn spot(&self, spot: &str, element: El) -> El {
        element.class_if(self.points_at(spot), "spot")
    }
}
