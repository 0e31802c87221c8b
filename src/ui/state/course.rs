//! A lesson that is being taken.

use super::effects::Effect;
use super::{Arrival, Source, State, View};
use crate::explain::close_up::Lens;
use crate::explain::draft::Draft;
use crate::explain::{Subject, stepping};
use crate::lessons::{self, Lesson, Reading, Step, StepKind};
use crate::scenario::Scenario;
use crate::sim::Sim;
use crate::ui::browser::patterns;
use crate::words::Text;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// A lesson on the shelf.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Entry {
    pub name: String,
    pub title: lessons::Text,
    pub summary: lessons::Text,
    pub start: bool,
}

/// A lesson and the learner's place in it, as kept across a reload.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    /// `None` for a lesson from a file.
    name: Option<String>,
    source: Rc<str>,
    pub step: usize,
    /// The choice made at each step.
    answers: Vec<Option<usize>>,
}

pub struct Course {
    pub bookmark: Bookmark,
    pub lesson: Rc<Lesson>,
    /// The scripted run at the start of the step.
    pub start: Sim,
    pub hints_shown: usize,
    pub is_met: bool,
}

/// Why a run is being opened within a lesson.
#[derive(Clone, Debug, PartialEq)]
pub enum Passage {
    Step(Bookmark, Rc<Lesson>),
    Solution,
    /// What the learner had made of the step before a reload.
    Resumed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LessonAction {
    Next,
    Back,
    Again,
    Answer(usize),
    Hint,
    ShowSolution,
    Leave(View),
}

impl Bookmark {
    pub(super) fn new(name: Option<&str>, source: &str) -> Self {
        Self { name: name.map(str::to_owned), source: source.into(), step: 0, answers: Vec::new() }
    }

    fn hash(&self) -> String {
        self.name.as_ref().map(|name| format!("#lesson={name}")).unwrap_or_default()
    }
}

/// The run as the script has it at the start of the step, whatever the learner did in between.
pub(super) async fn step(mut bookmark: Bookmark) -> Result<(Scenario, Arrival), Text> {
    let lesson = Rc::new(patterns::reading(|rewrite| Lesson::from_json_with(&bookmark.source, rewrite)).await?);
    bookmark.step = bookmark.step.min(lesson.steps.len() - 1);
    bookmark.answers.resize(lesson.steps.len(), None);
    let scenario = lesson.scenario_at(bookmark.step, &lesson.steps[bookmark.step].commands);
    Ok((
        scenario,
        Arrival { hash: bookmark.hash(), lesson: Some(Passage::Step(bookmark, lesson)), ..Arrival::default() },
    ))
}

impl Course {
    pub fn step(&self) -> &Step {
        &self.lesson.steps[self.bookmark.step]
    }

    pub fn answer(&self, step: usize) -> Option<usize> {
        self.bookmark.answers.get(step).copied().flatten()
    }
}

impl State {
    pub(super) fn follow_lesson(&mut self, action: LessonAction) {
        let Some(course) = &mut self.course else { return };
        let index = course.bookmark.step;
        let turn_to = |step: Option<usize>| {
            let step = step.filter(|&step| step < course.lesson.steps.len())?;
            Some(Effect::Open(Source::Step(Bookmark { step, ..course.bookmark.clone() })))
        };
        match action {
            LessonAction::Next => self.effects.extend(turn_to(Some(index + 1))),
            LessonAction::Back => self.effects.extend(turn_to(index.checked_sub(1))),
            LessonAction::Again => self.effects.extend(turn_to(Some(index))),
            LessonAction::Answer(choice) => course.bookmark.answers[index] = Some(choice),
            LessonAction::Hint => course.hints_shown += 1,
            LessonAction::ShowSolution => {
                course.hints_shown = course.step().hints.len();
                let scenario = course.lesson.scenario_at(index, &course.step().solution);
                let arrival =
                    Arrival { hash: course.bookmark.hash(), lesson: Some(Passage::Solution), ..Arrival::default() };
                self.apply(arrival.of(scenario));
            }
            LessonAction::Leave(view) => {
                (self.course, self.clock.stop_at, self.presenting) = (None, None, false);
                self.effects.push(Effect::SetHash(String::new()));
                self.show(view);
            }
        }
    }

    /// Sets the stage and the clock for a step whose run has just opened.
    pub(super) fn enter(&mut self, passage: Passage) {
        if let Passage::Step(bookmark, lesson) = passage.clone() {
            self.course = Some(Course { bookmark, lesson, start: self.sim().clone(), hints_shown: 0, is_met: false });
        }
        let Some(step) = self.course.as_ref().map(|course| course.step().clone()) else { return };
        self.stage(&step);
        match (passage, step.kind) {
            (Passage::Solution, _) | (Passage::Step(..), StepKind::Run) => {
                self.clock.stop_at = Some(self.sim().now() + step.ms);
                self.clock.speed = step.speed.unwrap_or(1.0).clamp(0.1, 100.0);
            }
            (_, StepKind::Predict | StepKind::Explain) => self.clock.playing = stepping::is_quiet(self.sim()),
            // The learner does not inherit a partition or a timestamp that the script named.
            (_, StepKind::Challenge) => {
                self.typed = Some(Draft { partition: String::new(), timestamp: String::new(), ..self.draft() })
            }
            (Passage::Resumed, StepKind::Run) => {}
        }
    }

    fn stage(&mut self, step: &Step) {
        (self.staging.lens, self.staging.colouring) = (step.view, step.colour);
        self.staging.drawer = step.chart.as_deref().and_then(|chart| chart.parse().ok());
        let producer = self.producer().map(|producer| producer.id);
        let subject = match step.focus.as_deref() {
            None => None,
            Some("more" | "settings") => producer.map(Subject::Producer),
            Some("traffic") => producer.map(Subject::Traffic),
            Some("why") => Some(Subject::Route),
            Some(name) => Subject::named(self.sim(), name),
        };
        // Why? would give a prediction away, and take room from a run or a close-up.
        match (subject, step.kind) {
            (Some(_), StepKind::Challenge) => self.select(subject),
            (Some(_), StepKind::Explain) if step.view == Lens::Overview => self.select(subject),
            (Some(subject), _) => self.focus(subject),
            (None, _) => {}
        }
    }

    /// A challenge stays met once it has been.
    pub(super) fn check_challenge(&mut self) {
        let Some(course) = self.course.as_mut().filter(|course| !course.is_met) else { return };
        let (step, reading) = (course.step(), Reading { now: self.session.sim(), start: &course.start });
        let answer = course.answer(course.bookmark.step);
        let is_answered = || step.choices.is_empty() || answer.is_some() && step.right_choice(&reading) == answer;
        course.is_met = step.kind == StepKind::Challenge && step.is_met(&reading) && is_answered();
        let is_last = course.bookmark.step + 1 == course.lesson.steps.len();
        if let Some(name) = course.bookmark.name.clone().filter(|_| course.is_met && is_last) {
            self.finished_lessons.push(name.clone());
            self.effects.push(Effect::RememberLesson(name));
        }
    }
}
