//! Everything that can happen to the page.

use super::compare::CompareAction;
use super::course::LessonAction;
use super::key_file::KeysAction;
use super::making::MakingAction;
use super::opening::{Opened, Source};
use super::sharing::{Link, Purpose};
use super::work::{Place, Recent, WorkId};
use super::{Drawer, Menu, Notice, View, history, shelf};
use crate::analysis::diagnosis::Pastes;
use crate::explain::Subject;
use crate::explain::close_up::Lens;
use crate::explain::draft::Draft;
use crate::explain::marks::Colouring;
use crate::sim::{Command, ConsumerId, GroupId, Time};
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// All of the commands as one step of undo or, if one is refused, none.
    Run(Vec<Command>),
    EditDraft(Draft),
    Send,
    /// Types a key, and sends it.
    SendKey(String),
    Add(Addition),

    /// Opens Why? on something, or closes it.
    Select(Option<Subject>),
    /// Turns the stage toward something without opening Why?.
    Focus(Subject),
    Look(Lens),
    Colour(Colouring),
    GroupByBroker(bool),
    OpenDrawer(Option<Drawer>),

    Clock(ClockAction),
    Undo,
    Redo,

    /// The Playground is the user's own, so going there leaves a lesson.
    Show(View),
    /// Whatever is on it.
    ShowStage,
    OpenMenu(Option<Menu>),
    Present(bool),
    Speak(&'static str),
    Notify(Option<Notice>),
    DismissStory,
    /// Closes whatever is on top.
    Escape,

    Open(Source),
    CancelOpening,
    SaveFile,
    /// Downloads all that the browser would not keep.
    Rescue,
    Share(Purpose),
    LoadPatterns,
    Lesson(LessonAction),
    Making(MakingAction),
    Compare(CompareAction),
    Keys(KeysAction),
    /// Changes what is in Your group.
    Paste(Rc<Pastes>),

    /// A task that took a while has news.
    Done(Outcome),
}

/// Things whose names and settings the page chooses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Addition {
    Producer,
    Group,
    Consumer(GroupId),
    /// The same application, started again under a new `group.id`.
    GroupFor(GroupId, ConsumerId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClockAction {
    Toggle,
    Speed(f64),
    Faster,
    Slower,
    StepForward,
    StepBack,
    Seek(Time),
    /// To the end of this wait, or of the next.
    Skip(Option<Time>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// How far a long replay has come toward its moment.
    Replaying(Option<(Time, Time)>),
    Opened(Parcel<Opened>),
    /// The first screen's run has an id now, and the tab may have work from before.
    Began(Place),
    /// The page has opened what its address and its storage call for.
    Ready,
    /// The browser has gone to this entry of its history, or made one for this view's address.
    Revisited(history::Entry),
    Addressed(View),
    AtRisk(Option<WorkId>),
    Recent(Vec<Recent>),
    /// A language's messages have arrived.
    Catalogue(&'static str, String),
    PatternsLoaded,
    Link(Link),
    Shelf(Rc<[shelf::Entry]>),
}

/// Carries something too large to copy or compare, once.
pub struct Parcel<T>(Rc<RefCell<Option<T>>>);

impl<T> Parcel<T> {
    pub fn new(content: T) -> Self {
        Self(Rc::new(RefCell::new(Some(content))))
    }

    pub fn take(&self) -> Option<T> {
        self.0.take()
    }
}

impl<T> Clone for Parcel<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Parcel<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> std::fmt::Debug for Parcel<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Parcel")
    }
}

impl From<Command> for Action {
    fn from(command: Command) -> Self {
        Self::Run(vec![command])
    }
}

impl From<Subject> for Action {
    fn from(subject: Subject) -> Self {
        Self::Select(Some(subject))
    }
}
