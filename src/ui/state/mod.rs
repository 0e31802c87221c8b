//! The page's state. It changes only through an [`Action`], which a [`Store`] applies. Components read it with
//! [`use_select`], and send actions with [`use_dispatch`].

mod action;
mod additions;
pub mod asking;
pub mod clock;
pub mod compare;
pub mod course;
mod effects;
mod history;
mod hooks;
pub mod key_file;
pub mod making;
pub mod opening;
mod pastes;
mod reducer;
mod saving;
pub mod sharing;
pub mod shelf;
mod store;
pub mod work;

pub use action::{Action, Addition, ClockAction, Outcome, Parcel};
pub use additions::free_name;
pub use hooks::{Dispatch, Provider, use_dispatch, use_frames, use_select, use_select_with};
pub use opening::{Arrival, Source};
pub use store::Store;

use super::browser::host::Early;
use super::browser::patterns;
use crate::analysis::diagnosis::Pastes;
use crate::explain::Subject;
use crate::explain::close_up::Lens;
use crate::explain::draft::Draft;
use crate::explain::marks::Colouring;
use crate::kafka::choices;
use crate::scenario::{Scenario, Session};
use crate::sim::group::Group;
use crate::sim::producer::Producer;
use crate::sim::{GroupId, PartitionId, ProducerId, Sim, Time, TopicId};
use crate::words::{self, Text};
use std::rc::Rc;
use wasm_bindgen::UnwrapThrowExt;

choices! {
    /// The last two share the header's Diagnose.
    View { Playground, Lessons, Compare, Group, Keys }
}

choices! {
    Menu { Examples, Share, QrCode, Shortcuts }
}

choices! {
    /// What is open under the stage.
    Drawer { Skew, Time, Ownership, Describe, Code, Table, Log }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub text: Text,
    pub is_error: bool,
    /// A way to get what was refused, or to have it otherwise.
    pub remedy: Option<(Text, Rc<Action>)>,
}

impl Notice {
    pub fn error(text: Text) -> Self {
        Self { text, is_error: true, remedy: None }
    }

    pub fn news(text: Text) -> Self {
        Self { text, is_error: false, remedy: None }
    }
}

/// How the run is being looked at.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Staging {
    pub lens: Lens,
    pub colouring: Colouring,
    pub by_broker: bool,
    pub drawer: Option<Drawer>,
    pub selection: Option<Subject>,
    /// The last of each kind that was selected, which the close-ups and the drawer are about.
    producer: ProducerId,
    group: GroupId,
    topic: Option<TopicId>,
    partition: Option<PartitionId>,
}

pub struct State {
    pub session: Session,
    pub clock: clock::Clock,
    pub staging: Staging,
    /// `None` until somebody types, while the fields follow the script.
    typed: Option<Draft>,
    pub example: Option<&'static str>,
    pub course: Option<course::Course>,
    pub making: Option<making::Making>,
    keeping: saving::Keeping,
    /// The address that the work grew from.
    origin: String,

    pub view: View,
    pub menu: Option<Menu>,
    pub notice: Option<Notice>,
    pub language: &'static str,
    pub presenting: bool,
    pub embedded: bool,

    /// Nothing is shown until the first thing has been opened.
    pub is_blank: bool,
    /// The run is still the one that the page came with.
    is_pristine: bool,
    /// Work that the browser would not take, and that no file holds either.
    pub at_risk: Option<work::WorkId>,
    /// How far a run that is being opened has been replayed, and its moment.
    pub replaying: Option<(Time, Time)>,
    /// The last one that was asked for.
    pub link: Option<sharing::Link>,
    pub recent: Vec<work::Recent>,
    pub shelf: Rc<[shelf::Entry]>,
    pub key_file: key_file::KeyFile,
    pub comparing: compare::Comparing,
    pub pastes: Rc<Pastes>,
    pub patterns_loaded: bool,
    /// What the last action leaves for the browser to do.
    effects: Vec<effects::Effect>,
}

impl State {
    /// The first screen. It needs no browser.
    pub fn new(language: &str) -> Self {
        let mut session = Session::new(Scenario::welcome(), patterns::matcher).ok().unwrap_throw();
        session.advance(u64::MAX).ok().unwrap_throw();
        let typed = Some(Draft { value: "logout".into(), ..Draft::keyed("", Some("alice".into())) });
        Self { typed, ..Self::showing(session, language) }
    }

    pub fn showing(session: Session, language: &str) -> Self {
        words::speak(language);
        Self {
            session,
            clock: clock::Clock::default(),
            staging: Staging::default(),
            typed: None,
            example: None,
            course: None,
            making: None,
            keeping: saving::Keeping::default(),
            origin: String::new(),
            view: View::Playground,
            menu: None,
            notice: None,
            language: words::language().tag,
            presenting: false,
            embedded: false,
            is_blank: false,
            is_pristine: true,
            at_risk: None,
            replaying: None,
            link: None,
            recent: Vec::new(),
            shelf: Rc::default(),
            key_file: key_file::KeyFile::default(),
            comparing: compare::Comparing::default(),
            pastes: Rc::default(),
            patterns_loaded: false,
            effects: Vec::new(),
        }
    }

    /// Goes on from the first screen as `index.html` had it.
    pub fn resumed(early: &Early, embedded: bool) -> Self {
        words::speak_from(&early.language, &early.catalogue);
        let mut state = Self { is_blank: early.is_opening, embedded, ..Self::new(&early.language) };
        state.comparing = compare::Comparing::restored(embedded);
        if let Some((key, value)) = early.key.clone().zip(early.value.clone()) {
            state.typed = Some(Draft { key, value, no_key: early.no_key, ..Draft::default() });
        }
        state
    }

    pub fn work(&self) -> work::WorkId {
        self.keeping.place.id
    }

    pub fn sim(&self) -> &Sim {
        self.session.sim()
    }

    /// The one whose record is being typed.
    pub fn producer(&self) -> Option<&Producer> {
        let producers = || self.sim().live_producers();
        producers().find(|producer| producer.id == self.staging.producer).or(producers().next())
    }

    pub fn group(&self) -> Option<&Group> {
        let groups = || self.sim().live_groups();
        groups().find(|group| group.id == self.staging.group).or(groups().next())
    }

    pub fn topic(&self) -> Option<TopicId> {
        self.staging
            .topic
            .filter(|&id| Subject::Topic(id).exists(self.sim()))
            .or_else(|| self.draft().topic_in(self.sim()))
    }

    /// The one that was selected, or else the first whose leader has failed, or else the first.
    pub fn partition(&self) -> Option<PartitionId> {
        let cluster = &self.sim().world.cluster;
        let is_troubled = |&id: &PartitionId| cluster.partitions[id].leader_epoch > 0 || !cluster.is_readable(id);
        let chosen = self.staging.partition.filter(|&id| Subject::Partition(id).exists(self.sim()));
        chosen.or_else(|| cluster.live_partitions().find(is_troubled)).or(cluster.live_partitions().next())
    }

    pub fn draft(&self) -> Draft {
        self.typed.clone().or_else(|| Some(Draft::suggested(&self.session, self.producer()?))).unwrap_or_default()
    }

    /// A lesson that colours by owner leaves the producers off the stage.
    pub fn is_about_ownership(&self) -> bool {
        let following = self.course.as_ref().filter(|course| !course.bookmark.is_exploring);
        following.is_some_and(|course| [course.step().colour, self.staging.colouring] == [Colouring::Owner; 2])
    }

    /// What a lesson is pointing at.
    pub fn spot(&self) -> Option<&str> {
        self.course.as_ref()?.step().focus.as_deref()
    }
}
