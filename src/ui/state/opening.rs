//! Opening scenarios, from examples, links, files and lessons. The present work stays until the new one has run up
//! to its moment without error.

use super::course::{self, Bookmark, Passage};
use super::effects::Effect;
use super::{Action, Drawer, Outcome, Parcel, Staging, State, Store, View, clock};
use crate::explain::close_up::Lens;
use crate::explain::draft::Draft;
use crate::explain::marks::Colouring;
use crate::explain::stepping;
use crate::kafka::Worded;
use crate::scenario::{Scenario, Session, SetUp, link};
use crate::sim::Time;
use crate::ui::browser::{address, files, host, patterns};
use crate::words::{Text, tr};
use std::rc::Rc;

/// An example that has a story, and how it is best seen. Any other file in `examples/` opens by its address.
pub struct Example {
    pub name: &'static str,
    lens: Lens,
    colouring: Colouring,
    drawer: Option<Drawer>,
}

const fn example(name: &'static str) -> Example {
    Example { name, lens: Lens::Overview, colouring: Colouring::Key, drawer: None }
}

pub const EXAMPLES: &[Example] = &[
    Example { colouring: Colouring::Owner, ..example("three-consumers") },
    example("two-groups"),
    example("no-key"),
    example("two-clients"),
    Example { drawer: Some(Drawer::Skew), ..example("zodiac") },
    Example { drawer: Some(Drawer::Skew), ..example("surnames") },
    Example { drawer: Some(Drawer::Skew), ..example("hot-key") },
    Example { lens: Lens::Producer, ..example("avalanche") },
    Example { lens: Lens::Producer, ..example("avalanche-no-key") },
    Example { lens: Lens::Replicas, ..example("failover") },
    example("idle-consumers"),
    example("lagging"),
    Example { lens: Lens::Group, colouring: Colouring::Owner, ..example("rebalance") },
    example("share-group"),
];

/// Events spent on looking for a refused command beyond the opening moment.
const LOOK_AHEAD: u64 = 200_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// Whatever the address bar names.
    Address,
    Example(String),
    File(web_sys::File),
    EarlierWork,
    Made(Rc<Scenario>, Rc<Arrival>),
    Lesson(String),
    LessonFile(web_sys::File),
    Step(Bookmark),
}

/// How the page is set up for a run that has opened.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Arrival {
    /// The address that stands for it.
    pub hash: String,
    pub lens: Lens,
    pub colouring: Colouring,
    pub drawer: Option<Drawer>,
    pub draft: Option<Draft>,
    pub example: Option<&'static str>,
    pub start: Start,
    pub lesson: Option<Passage>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Start {
    #[default]
    Playing,
    /// What somebody saved waits at the moment they saved it, unless nothing is going on.
    AsSaved,
    /// This tab's own work, which has nothing before it to undo.
    Restored { playing: bool },
}

impl Arrival {
    /// With the story and the staging of the example that the address names, if it names one.
    pub(super) fn at(hash: &str) -> Self {
        let plain = Self { hash: hash.into(), ..Self::default() };
        match EXAMPLES.iter().find(|example| hash.strip_prefix("#example=") == Some(example.name)) {
            Some(&Example { name, lens, colouring, drawer }) => {
                Self { lens, colouring, drawer, example: Some(name), ..plain }
            }
            None => plain,
        }
    }

    pub fn of(self, scenario: Scenario) -> Action {
        Action::Open(Source::Made(scenario.into(), self.into()))
    }
}

impl State {
    /// Replaces the run, as one step of undo.
    pub(super) fn arrive(&mut self, session: Session, arrival: Arrival) {
        let Arrival { hash, lens, colouring, drawer, draft, example, start, lesson } = arrival;
        self.session.replace(session);
        self.show(View::Playground);
        self.staging = Staging { lens, colouring, drawer, ..Staging::default() };
        (self.typed, self.example, self.replaying, self.is_pristine) = (draft, example, None, false);
        self.clock = clock::Clock::default();
        match lesson {
            Some(passage) => self.enter(passage),
            None => self.course = None,
        }
        match start {
            Start::Playing => {}
            Start::AsSaved => {
                self.clock.playing =
                    self.sim().now() == Time::ZERO || stepping::is_quiet(self.sim()) && !self.session.has_future();
            }
            Start::Restored { playing } => {
                self.clock.playing = playing;
                self.session.forget_history();
            }
        }
        self.effects.extend([Effect::SetHash(hash), Effect::Save]);
    }
}

/// A session at time zero.
pub async fn start(scenario: Scenario) -> Result<Session, Text> {
    if scenario.has_pattern() {
        patterns::load().await?;
    }
    let (mut set_up, mut rested) =
        (SetUp::new(&scenario, patterns::matcher).map_err(|error| error.text())?, host::now());
    while !set_up.advance(clock::SLICE).map_err(|error| error.text())? {
        if host::now() - rested > clock::SEEK_MS {
            host::breathe().await;
            rested = host::now();
        }
    }
    Ok(Session::starting(scenario, set_up.finish().map_err(|error| error.text())?, patterns::matcher))
}

pub async fn open(store: &Store, scenario: Scenario, arrival: Arrival) -> Result<(), Text> {
    store.0.opening.update(|ticket| ticket + 1);
    let ticket = store.0.opening.get();
    store.dispatch(Action::Done(Outcome::Replaying(None)));
    let mut session = start(scenario).await?;
    let outcome = loop {
        let outcome = clock::work(&mut session, clock::SEEK_MS);
        if store.0.opening.get() != ticket {
            return Err(tr!("cancelled"));
        }
        if outcome.is_err() || session.has_arrived() {
            break outcome.and_then(|()| session.look_ahead(LOOK_AHEAD));
        }
        store.dispatch(Action::Done(Outcome::Replaying(Some((session.sim().now(), session.target())))));
        host::breathe().await;
    };
    store.dispatch(Action::Done(match outcome {
        Ok(()) => Outcome::Opened(Parcel::new((session, arrival))),
        Err(_) => Outcome::Replaying(None),
    }));
    outcome.map_err(|error| error.text())
}

pub async fn read(json: &str) -> Result<Scenario, Text> {
    patterns::reading(|rewrite| Scenario::from_json_with(json, rewrite)).await
}

pub(super) async fn open_from(store: &Store, source: Source) -> Result<(), Text> {
    let hash = address::hash();
    let source = match (source, hash.split_once('=')) {
        (Source::Address, Some(("#example", name))) => Source::Example(name.into()),
        (Source::Address, Some(("#lesson", name))) => Source::Lesson(name.into()),
        (source, _) => source,
    };
    let saved = |hash: &str| Arrival { start: Start::AsSaved, ..Arrival::at(hash) };
    let (scenario, arrival) = match source {
        Source::Address => match hash.strip_prefix("#s=") {
            Some(text) => (read(&link::unpack(text).map_err(|error| error.text())?).await?, saved(&hash)),
            None => return Ok(()),
        },
        Source::Example(name) => {
            (files::from_site("examples", &name, read).await?, Arrival::at(&format!("#example={name}")))
        }
        Source::File(file) => (read(&files::text_of(file).await?).await?, saved("")),
        Source::EarlierWork => {
            (read(&store.read(|state| state.earlier_work.clone()).unwrap_or_default()).await?, saved(""))
        }
        Source::Made(scenario, arrival) => (Rc::unwrap_or_clone(scenario), Rc::unwrap_or_clone(arrival)),
        Source::Lesson(name) => {
            files::from_site("lessons", &name, async |text| course::step(Bookmark::new(Some(&name), text)).await)
                .await?
        }
        Source::LessonFile(file) => course::step(Bookmark::new(None, &files::text_of(file).await?)).await?,
        Source::Step(bookmark) => course::step(bookmark).await?,
    };
    open(store, scenario, arrival).await
}
