//! Opening scenarios, from examples, links, files and lessons. The present work stays until the new one has run up
//! to its moment without error.

use super::compare::CompareAction;
use super::course::{self, Bookmark, Course};
use super::effects::Effect;
use super::history::Entry;
use super::making::Making;
use super::saving::Keeping;
use super::work::{Place, Work, WorkId};
use super::{Action, Drawer, Outcome, Parcel, Staging, State, Store, View, clock, saving};
use crate::explain::close_up::Lens;
use crate::explain::draft::Draft;
use crate::explain::marks::Colouring;
use crate::explain::stepping;
use crate::kafka::{Worded, json};
use crate::lessons::Lesson;
use crate::scenario::{Address, Scenario, ScenarioError, Session, SetUp, Timed, link};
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
    example("shop"),
    example("same-key"),
    example("who-decides"),
    example("no-key"),
    example("two-clients"),
    example("timestamps"),
    Example { drawer: Some(Drawer::Skew), ..example("zodiac") },
    Example { drawer: Some(Drawer::Skew), ..example("surnames") },
    Example { drawer: Some(Drawer::Skew), ..example("hot-key") },
    example("more-partitions"),
    example("lagging"),
    example("two-groups"),
    Example { colouring: Colouring::Owner, ..example("three-consumers") },
    Example { colouring: Colouring::Owner, ..example("subscribe") },
    example("idle-consumers"),
    Example { lens: Lens::Group, colouring: Colouring::Owner, ..example("rebalance") },
    example("share-group"),
    example("crash"),
    Example { lens: Lens::Producer, ..example("avalanche") },
    Example { lens: Lens::Producer, ..example("avalanche-no-key") },
    Example { lens: Lens::Replicas, ..example("failover") },
];

/// Events spent on looking for a refused command beyond the opening moment.
const LOOK_AHEAD: u64 = 200_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Example(String),
    /// A scenario or a lesson.
    File(web_sys::File),
    Recent(WorkId),
    /// What the Playground held before a lesson.
    OwnWork,
    Made(Rc<Scenario>, Rc<Arrival>),
    /// Where it was left.
    Lesson(String),
    /// Another step of the lesson that is open.
    Step(Rc<Lesson>, Bookmark),
    /// The lesson that is being made.
    Trial(Bookmark),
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
    pub entrance: Entrance,
    /// `None` for work that is new.
    pub place: Option<Place>,
    pub story: Option<Rc<[Timed]>>,
    pub making: Option<Making>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Start {
    #[default]
    Playing,
    /// What somebody saved waits at the moment they saved it, unless nothing is going on.
    AsSaved,
    /// This browser's own work, which has nothing before it to undo.
    Restored { playing: bool, speed: f64 },
}

/// What an opening means for the tab's history.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Entrance {
    #[default]
    NewEntry,
    /// The browser has already made an entry for its address.
    Addressed,
    /// The same entry and the same work, as in another step of a lesson.
    InPlace,
    Revisited(Entry),
}

impl Arrival {
    /// With the story and the staging of the example that the address names, if it names one.
    fn at(self, hash: &str) -> Self {
        let (plain, named) = (Self { hash: hash.into(), ..self }, Address::read(hash).example);
        match EXAMPLES.iter().find(|example| named.as_deref() == Some(example.name)) {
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

/// A run that is ready to be shown.
pub struct Opened {
    pub session: Session,
    pub arrival: Arrival,
    pub course: Option<Course>,
}

impl State {
    /// Replaces the run. Between two runs of the Playground, that is one step of undo.
    pub(super) fn arrive(&mut self, Opened { mut session, arrival, course }: Opened) {
        let Arrival { hash, lens, colouring, drawer, draft, example, start, entrance, story, making, .. } = arrival;
        let is_own = self.course.is_none() && !self.is_blank;
        let own_work = if is_own { Some(self.work()) } else { self.keeping.place.returns_to };
        let place = arrival.place.unwrap_or(Place::new(self.work()));
        let place = Place { returns_to: place.returns_to.or(own_work), ..place };
        self.keeping = Keeping { place, ..Keeping::default() };
        let is_restored = matches!(start, Start::Restored { .. });
        story.into_iter().for_each(|story| session.set_story(story));
        self.session.replace(session);
        if is_restored || course.is_some() || self.course.is_some() {
            self.session.forget_history();
        }
        // A lesson that is being made goes along to the next run, which becomes its stage.
        let carried = self.making.take().filter(|making| making.is_open && !is_restored && course.is_none());
        (self.making, self.course, self.origin) = (making.or(carried), course, hash);
        (self.view, self.menu, self.notice, self.replaying) = (View::Playground, None, None, None);
        (self.typed, self.example, self.is_pristine) = (draft, example, false);
        self.staging = Staging { lens, colouring, drawer, ..Staging::default() };
        self.clock = clock::Clock::default();
        self.enter_step();
        match start {
            Start::Playing => {}
            Start::AsSaved => {
                self.clock.playing &=
                    self.sim().now() == Time::ZERO || stepping::is_quiet(self.sim()) && !self.session.has_future();
            }
            Start::Restored { playing, speed } => {
                (self.clock.playing, self.clock.speed) = (playing, speed);
                (self.staging.lens, self.staging.colouring, self.staging.drawer) = (lens, colouring, drawer);
            }
        }
        match entrance {
            Entrance::Revisited(entry) => self.revisit(entry),
            entrance => self.effects.push(Effect::Mark { is_new: entrance == Entrance::NewEntry }),
        }
        self.effects.push(Effect::Save);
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

/// Plays a scenario up to its moment.
pub(super) async fn replay(store: &Store, scenario: Scenario) -> Result<Session, Text> {
    let mut session = start(scenario).await?;
    let outcome = loop {
        let outcome = clock::work(&mut session, clock::SEEK_MS);
        if outcome.is_err() || session.has_arrived() {
            break outcome.and_then(|()| session.look_ahead(LOOK_AHEAD));
        }
        store.dispatch(Action::Done(Outcome::Replaying(Some((session.sim().now(), session.target())))));
        host::breathe().await;
    };
    store.dispatch(Action::Done(Outcome::Replaying(None)));
    outcome.map(|()| session).map_err(|error| error.text())
}

/// The work that is left is saved as it is at this very moment, even if it is the untouched first screen.
pub(super) fn show(store: &Store, mut opened: Opened) {
    if opened.arrival.entrance != Entrance::InPlace {
        store.0.state.borrow_mut().is_pristine = false;
        saving::save(store);
        opened.arrival.place.get_or_insert_with(|| Place::new(WorkId::fresh()));
    }
    store.dispatch(Action::Done(Outcome::Opened(Parcel::new(opened))));
}

pub async fn open(store: &Store, scenario: Scenario, arrival: Arrival) -> Result<(), Text> {
    show(store, Opened { session: replay(store, scenario).await?, arrival, course: None });
    Ok(())
}

pub async fn read(json: &str) -> Result<Scenario, Text> {
    patterns::reading(|rewrite| Scenario::from_json_with(json, rewrite)).await
}

pub(super) async fn reopen(store: &Store, work: Work, entrance: Entrance) -> Result<(), Text> {
    let Work { place, hash, scenario, story, playing, speed, lens, colouring, drawer, draft, lesson, making } = work;
    host::keep(&scenario);
    let (scenario, start) = (read(&scenario).await?, Start::Restored { playing, speed: speed.unwrap_or(1.0) });
    let named = Arrival { place: Some(place), ..Arrival::default() }.at(&hash);
    let arrival = Arrival { lens, colouring, drawer, draft, start, entrance, story, making, ..named };
    match lesson {
        Some(bookmark) => course::read_and_open(store, bookmark, Some(scenario), arrival).await,
        None => open(store, scenario, arrival).await,
    }
}

pub(super) async fn open_from(store: &Store, source: Source) -> Result<(), Text> {
    match source {
        Source::Example(name) => open_example(store, name, Arrival::default()).await,
        Source::File(file) => open_file(store, &files::text_of(file).await?).await,
        Source::Recent(id) => {
            let work = Work::recent(id).or_else(|| Work::find(id)).ok_or_else(|| tr!("error-work-gone"))?;
            let is_at_risk = store.read(|state| state.at_risk == Some(work.place.id));
            let place = if is_at_risk { work.place } else { Place { id: WorkId::fresh(), ..work.place } };
            let making = work.making.map(|making| Making { is_open: true, ..making });
            reopen(store, Work { place, making, ..work }, Entrance::NewEntry).await
        }
        Source::OwnWork => match store.read(|state| state.keeping.place.returns_to).and_then(Work::find) {
            Some(work) => reopen(store, work, Entrance::NewEntry).await,
            None => open(store, Scenario::welcome(), Arrival::default()).await,
        },
        Source::Made(scenario, arrival) => {
            open(store, Rc::unwrap_or_clone(scenario), Rc::unwrap_or_clone(arrival)).await
        }
        Source::Lesson(name) => course::open_named(store, &name, None, None, Arrival::default()).await,
        Source::Step(lesson, bookmark) => {
            let hash = store.read(|state| state.origin.clone());
            let arrival = Arrival { hash, entrance: Entrance::InPlace, ..Arrival::default() };
            course::open(store, lesson, bookmark, None, arrival).await
        }
        Source::Trial(bookmark) => course::read_and_open(store, bookmark, None, Arrival::default()).await,
    }
}

async fn open_example(store: &Store, name: String, arrival: Arrival) -> Result<(), Text> {
    let scenario = files::from_site("examples", &name, read).await?;
    open(store, scenario, arrival.at(&Address { example: Some(name), ..Address::default() }.to_string())).await
}

async fn open_file(store: &Store, text: &str) -> Result<(), Text> {
    let content = json::parse(text.trim_start_matches('\u{feff}')).unwrap_or_default();
    if ["steps", "scenario"].iter().any(|field| content.get(field).is_some()) {
        course::read_and_open(store, Bookmark::new(None, text), None, Arrival::default()).await
    } else {
        open(store, read(text).await?, Arrival { start: Start::AsSaved, ..Arrival::default() }).await
    }
}

pub(super) async fn open_address(store: &Store, arrival: Arrival) -> Result<(), Text> {
    let hash = address::hash();
    let Address { view, example, lesson, packed_lesson, step, run, comparison } = Address::read(&hash);
    let unpack = |packed: &str| link::unpack(packed).map_err(|error| error.text());
    let (scenario, arrival) = match &run {
        Some(packed) => (Some(read(&unpack(packed)?).await?), Arrival { start: Start::AsSaved, ..arrival }),
        None => (None, arrival),
    };
    if let Some(name) = lesson {
        course::open_named(store, &name, step, scenario, arrival).await
    } else if let Some(packed) = &packed_lesson {
        let bookmark = Bookmark::new(None, &unpack(packed)?).at(step.unwrap_or(1).saturating_sub(1));
        let hash = Address { packed_lesson, ..Address::default() }.to_string();
        course::read_and_open(store, bookmark, scenario, Arrival { hash, ..arrival }).await
    } else if let Some(scenario) = scenario {
        open(store, scenario, arrival.at(&Address { run, ..Address::default() }.to_string())).await
    } else if let Some(name) = example {
        open_example(store, name, arrival).await
    } else if let Some(packed) = comparison {
        let json = unpack(&packed)?;
        store.dispatch(Action::Done(Outcome::Addressed(View::Compare)));
        store.dispatch(Action::Compare(CompareAction::Link(json.into())));
        Ok(())
    } else {
        open_view(store, &hash, view.and_then(|name| name.parse().ok()), arrival).await
    }
}

/// For an address that names no run.
async fn open_view(store: &Store, hash: &str, view: Option<View>, arrival: Arrival) -> Result<(), Text> {
    let is_pristine = store.read(|state| state.is_pristine);
    let view = match (arrival.entrance, view) {
        // The entry's work is gone, or was never more than the first screen.
        (Entrance::Revisited(_), _) if is_pristine => return Ok(()),
        (Entrance::Revisited(_), _) => return open(store, Scenario::welcome(), arrival).await,
        (_, Some(view)) => view,
        _ if !hash.is_empty() => return Err(ScenarioError::DamagedLink.text()),
        _ if is_pristine => View::Playground,
        _ => return open(store, Scenario::welcome(), arrival).await,
    };
    store.dispatch(Action::Done(Outcome::Addressed(view)));
    Ok(())
}
