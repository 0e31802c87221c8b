//! A lesson that is being taken.

use super::effects::Effect;
use super::opening::{self, Opened, Start};
use super::{Action, Arrival, Notice, Source, State, Store, View};
use crate::explain::draft::Draft;
use crate::explain::{Subject, stepping};
use crate::kafka::json;
use crate::lessons::{Lesson, Part, Reading, Step, StepKind};
use crate::scenario::{Address, Scenario};
use crate::sim::{Sim, Time};
use crate::ui::browser::storage::Storage;
use crate::ui::browser::{files, patterns};
use crate::words::{Text, tr};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// A lesson and the learner's place in it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Bookmark {
    /// `None` for a lesson from a file or a link.
    pub name: Option<String>,
    pub(super) source: Rc<str>,
    pub step: usize,
    /// The choice made at each step.
    pub answers: Vec<Option<usize>>,
    /// The challenges that the learner has met.
    solved: Vec<usize>,
    /// A challenge's step, and the run that the learner had made of it when turning to another step.
    attempt: Option<(usize, Rc<str>)>,
    /// Every challenge has been met.
    is_finished: bool,
    /// The step's challenge, which stays met once it has been.
    pub is_met: bool,
    pub hints_shown: usize,
    /// The run is the lesson's own solution, which earns nothing.
    pub is_shown: bool,
    /// Its maker is trying it.
    pub is_on_trial: bool,
    /// Every control is on the screen, not only those of the step.
    pub is_exploring: bool,
}

pub struct Course {
    pub bookmark: Bookmark,
    pub lesson: Rc<Lesson>,
    /// The scripted run at the start of the step.
    pub start: Sim,
    /// How many of the run's commands are the script's.
    scripted: usize,
    /// The run came with a link, and the learner has not added to it.
    pub(super) is_borrowed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LessonAction {
    /// After the last step comes the next lesson.
    Next,
    Back,
    Again,
    Restart,
    /// By its place on the screen.
    Answer(usize),
    Hint,
    ShowSolution,
    Explore(bool),
}

impl Bookmark {
    pub(super) fn new(name: Option<&str>, source: &str) -> Self {
        Self { name: name.map(str::to_owned), source: source.into(), ..Self::default() }
    }

    pub(super) fn on_trial(source: &str) -> Self {
        Self { is_on_trial: true, ..Self::new(None, source) }
    }

    pub(super) fn at(&self, step: usize) -> Self {
        Self { step, is_met: false, hints_shown: 0, is_shown: false, is_exploring: false, ..self.clone() }
    }

    fn anew(self) -> Self {
        Self { name: self.name, source: self.source, is_on_trial: self.is_on_trial, ..Self::default() }
    }

    /// `None` unless it is one of the site's lessons.
    pub(super) fn address(&self) -> Option<Address> {
        let step = Some(self.step + 1).filter(|&step| step > 1);
        Some(Address { lesson: Some(self.name.clone()?), step, ..Address::default() })
    }

    /// For the browser's next visit. A lesson that was finished begins anew.
    pub(super) fn remember(&self) {
        let Some(key) = self.name.as_ref().map(|name| format!("lesson.{name}")) else { return };
        if self.is_finished {
            Storage::Browser.remove(&key);
        } else {
            Storage::Browser
                .set(&key, &json::write(&Self { source: Rc::default(), attempt: None, ..self.at(self.step) }));
        }
    }

    pub(super) fn recall(name: &str) -> Option<Self> {
        json::from_own(&Storage::Browser.get(&format!("lesson.{name}"))?)
    }
}

async fn read(source: &str) -> Result<Rc<Lesson>, Text> {
    patterns::reading(|rewrite| Lesson::from_json_with(source, rewrite)).await.map(Rc::new)
}

pub(super) async fn read_and_open(
    store: &Store,
    bookmark: Bookmark,
    run: Option<Scenario>,
    arrival: Arrival,
) -> Result<(), Text> {
    open(store, read(&bookmark.source).await?, bookmark, run, arrival).await
}

/// At `step`, counted from 1, or else where it was left.
pub(super) async fn open_named(
    store: &Store,
    name: &str,
    step: Option<usize>,
    run: Option<Scenario>,
    arrival: Arrival,
) -> Result<(), Text> {
    let (lesson, source) = files::from_site("lessons", name, async |text| Ok((read(text).await?, text.into()))).await?;
    let left = Bookmark { source, ..Bookmark::recall(name).unwrap_or_else(|| Bookmark::new(Some(name), "")) };
    open(store, lesson, left.at(step.map_or(left.step, |step| step.saturating_sub(1))), run, arrival).await?;
    if step.is_none() && left.step > 0 {
        let remedy = Some((tr!("start-over"), Action::Lesson(LessonAction::Restart).into()));
        store.dispatch(Action::Notify(Some(Notice { remedy, ..Notice::news(tr!("lesson-resumed")) })));
    }
    Ok(())
}

/// The step begins as the script has it, whatever the learner did before. `run` is what has been made of it since.
pub(super) async fn open(
    store: &Store,
    lesson: Rc<Lesson>,
    mut bookmark: Bookmark,
    run: Option<Scenario>,
    arrival: Arrival,
) -> Result<(), Text> {
    bookmark.step = bookmark.step.min(lesson.steps.len() - 1);
    bookmark.answers.resize(lesson.steps.len(), None);
    let step = &lesson.steps[bookmark.step];
    let mut script = lesson.scenario_at(bookmark.step, &step.commands);
    let mut session = opening::replay(store, script.clone()).await?;
    let start = session.sim().clone();
    if bookmark.is_shown {
        script = lesson.scenario_at(bookmark.step, &step.solution);
    }
    let attempt = bookmark.attempt.take_if(|(step, _)| *step == bookmark.step);
    let run = match attempt.filter(|_| run.is_none()) {
        Some((_, attempt)) => Some(opening::read(&attempt).await?),
        None => run.or_else(|| bookmark.is_shown.then(|| script.clone())),
    };
    if let Some(run) = run {
        session = opening::replay(store, run).await?;
    }
    let course = Course {
        bookmark,
        lesson,
        start,
        scripted: script.commands.len(),
        is_borrowed: arrival.start == Start::AsSaved,
    };
    // Not even acting before the step began takes any of the script away.
    let arrival = Arrival { story: Some(script.commands.into()), ..arrival };
    opening::show(store, Opened { session, arrival, course: Some(course) });
    Ok(())
}

impl Course {
    pub fn step(&self) -> &Step {
        &self.lesson.steps[self.bookmark.step]
    }

    pub fn answer(&self, step: usize) -> Option<usize> {
        self.bookmark.answers.get(step).copied().flatten()
    }

    pub fn is_last(&self) -> bool {
        self.bookmark.step + 1 == self.lesson.steps.len()
    }

    /// `None` for everything.
    pub fn shown(&self) -> Option<Vec<String>> {
        self.step().shown().filter(|_| !self.bookmark.is_exploring)
    }

    pub fn shows(&self, part: Part) -> bool {
        part.is_in(self.shown().as_deref())
    }

    /// A run or a solution plays until then.
    pub(super) fn end(&self) -> Option<Time> {
        (self.step().kind == StepKind::Run || self.bookmark.is_shown).then(|| self.start.now() + self.step().ms)
    }
}

impl State {
    pub(super) fn follow_lesson(&mut self, action: LessonAction) {
        let Some(course) = &mut self.course else { return };
        let (order, hints, is_last) = (course.step().shuffled_choices(), course.step().hints.len(), course.is_last());
        let (bookmark, step) = (course.bookmark.clone(), course.bookmark.step);
        match action {
            LessonAction::Next if is_last => match self.next_lesson() {
                Some(entry) => self.effects.push(Effect::Open(Source::Lesson(entry.name.clone()))),
                None => self.apply(Action::Show(View::Lessons)),
            },
            LessonAction::Next => self.turn_page(step + 1),
            LessonAction::Back if step > 0 => self.turn_page(step - 1),
            LessonAction::Again => self.open_step(Bookmark { is_shown: false, is_met: false, ..bookmark }),
            LessonAction::Restart => self.open_step(bookmark.anew()),
            LessonAction::ShowSolution => self.open_step(Bookmark { is_shown: true, hints_shown: hints, ..bookmark }),
            LessonAction::Answer(place) if place < order.len() && !bookmark.is_met => {
                course.bookmark.answers[step] = Some(order[place]);
                self.effects.push(Effect::Save);
            }
            LessonAction::Back | LessonAction::Answer(_) => {}
            LessonAction::Hint => course.bookmark.hints_shown += 1,
            LessonAction::Explore(on) => course.bookmark.is_exploring = on,
        }
    }

    /// What the learner has made of a challenge waits for their return.
    fn turn_page(&mut self, step: usize) {
        let Some(course) = &self.course else { return };
        let mut bookmark = course.bookmark.at(step);
        if course.step().kind == StepKind::Challenge && self.has_left_script(course) {
            bookmark.attempt = Some((course.bookmark.step, self.session.scenario().to_json().into()));
        }
        self.open_step(bookmark);
    }

    fn open_step(&mut self, bookmark: Bookmark) {
        let lesson = self.course.as_ref().map(|course| course.lesson.clone());
        self.effects.extend(lesson.map(|lesson| Effect::Open(Source::Step(lesson, bookmark))));
    }

    pub fn next_lesson(&self) -> Option<&super::shelf::Entry> {
        let name = self.course.as_ref()?.bookmark.name.as_ref()?;
        self.shelf.iter().skip_while(|entry| entry.name != *name).nth(1)
    }

    /// Whether the run is no longer the script's own, or was paused on its way.
    pub(super) fn has_left_script(&self, course: &Course) -> bool {
        let is_paused = !self.clock.playing && self.clock.stop_at.is_some();
        !course.bookmark.is_shown && (self.session.commands().len() != course.scripted || is_paused)
    }

    /// Sets the stage and the clock for a step whose run has just opened.
    pub(super) fn enter_step(&mut self) {
        let Some(course) = &self.course else { return };
        let (step, end) = (course.step().clone(), course.end());
        let has_setting = course.shown().is_some_and(|shown| shown.iter().any(|name| name.parse::<Part>().is_err()));
        let opens_why = has_setting || course.shows(Part::Why) || course.shows(Part::Form);
        if course.bookmark.name.is_some() && self.shelf.is_empty() {
            self.effects.push(Effect::RefreshShelf);
        }
        self.clock.stop_at = end.filter(|&end| end > self.sim().now());
        if self.clock.stop_at.is_some() {
            self.clock.speed = step.speed.unwrap_or(1.0).clamp(0.1, 100.0);
        } else if step.kind != StepKind::Challenge || step.goal.is_empty() || end.is_some() {
            (self.clock.playing, self.clock.has_landed) = (stepping::is_quiet(self.sim()), true);
        } else if self.typed.is_none() {
            // The learner does not inherit a partition or a timestamp that the script named.
            self.typed = Some(Draft { partition: String::new(), timestamp: String::new(), ..self.draft() });
        }
        if let Some(key) = step.key.clone().filter(|_| self.typed.is_none()) {
            self.typed = Some(Draft { key, no_key: false, ..self.draft() });
        }
        self.stage(&step);
        match self.spotted() {
            spotted if opens_why => self.select(spotted),
            spotted => spotted.into_iter().for_each(|subject| self.focus(subject)),
        }
    }

    fn stage(&mut self, step: &Step) {
        (self.staging.lens, self.staging.colouring) = (step.view, step.colour);
        self.staging.drawer = step.chart.as_deref().and_then(|chart| chart.parse().ok());
    }

    /// The thing that the step's `focus` stands for.
    pub fn spotted(&self) -> Option<Subject> {
        let producer = self.producer().map(|producer| producer.id);
        match self.spot()? {
            "more" | "settings" => producer.map(Subject::Producer),
            "traffic" => producer.map(Subject::Traffic),
            "why" => Some(Subject::Route),
            name => Subject::named(self.sim(), name),
        }
    }

    /// Only what the learner did counts toward finishing the lesson.
    pub(super) fn check_challenge(&mut self) {
        let is_open = |course: &&mut Course| course.step().kind == StepKind::Challenge && !course.bookmark.is_met;
        let Some(course) = self.course.as_mut().filter(is_open) else { return };
        let (step, reading) =
            (&course.lesson.steps[course.bookmark.step], Reading { now: self.session.sim(), start: &course.start });
        let answer = course.answer(course.bookmark.step);
        let is_answered = || step.choices.is_empty() || answer.is_some() && step.right_choice(&reading) == answer;
        course.bookmark.is_met = self.session.has_arrived() && step.is_met(&reading) && is_answered();
        if !course.bookmark.is_met || course.bookmark.is_shown || course.is_borrowed && !step.goal.is_empty() {
            return;
        }
        let bookmark = &mut course.bookmark;
        bookmark.solved.retain(|&index| index != bookmark.step);
        bookmark.solved.push(bookmark.step);
        let is_done =
            |(index, step): (usize, &Step)| step.kind != StepKind::Challenge || bookmark.solved.contains(&index);
        bookmark.is_finished = course.lesson.steps.iter().enumerate().all(is_done);
        let finished = bookmark.name.clone().filter(|_| bookmark.is_finished);
        self.effects.extend(finished.map(Effect::RememberLesson).into_iter().chain([Effect::Save]));
    }
}
