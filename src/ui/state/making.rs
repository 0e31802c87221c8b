//! A lesson that is being made on the Playground's run.

use super::course::Bookmark;
use super::effects::Effect;
use super::sharing::Purpose;
use super::{Action, Arrival, Notice, Source, State, View};
use crate::kafka::Worded;
use crate::lessons::{self, Lesson, MOST_STEPS, Reading, Step, StepKind, Value};
use crate::scenario::ScenarioError;
use crate::words::tr;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Making {
    pub lesson: Rc<Lesson>,
    /// The step whose words are being written.
    pub selected: usize,
    /// Closed, it is kept for later.
    pub is_open: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum MakingAction {
    /// Goes on with the lesson that this work holds, or begins one.
    Open,
    Close,
    BeginAnew,
    /// Takes over the lesson that is being taken.
    Adopt,
    Title(String),
    Add(StepKind),
    Select(usize),
    /// The selected step, with other words, choices or goals.
    Rewrite(Rc<Step>),
    /// This measure, at the value that it has now.
    AddGoal(String),
    RecordSolution,
    Remove,
    /// Goes back to the lesson as it was.
    Restore(Making),
    Try,
    CopyLink,
    SaveFile,
}

impl State {
    pub(super) fn make(&mut self, action: MakingAction) {
        match action {
            MakingAction::Open if self.course.is_some() => return self.effects.push(Effect::LeaveLessonToMake),
            MakingAction::Open => {
                self.making.get_or_insert_with(|| Making::of(Lesson::beginning(&self.session))).is_open = true;
                return self.turn_to(View::Playground);
            }
            // As new work, so that the earlier lesson is kept.
            MakingAction::BeginAnew => return self.make_on(Lesson::beginning(&self.session)),
            MakingAction::Adopt => return self.adopt(),
            MakingAction::Try | MakingAction::CopyLink | MakingAction::SaveFile => return self.give(&action),
            _ => {}
        }
        let staged = self.staged_step();
        // An offer to undo would also undo what is written after it.
        self.notice = None;
        let Some(making) = &mut self.making else { return };
        let (lesson, selected) = (Rc::make_mut(&mut making.lesson), making.selected);
        let exists = selected < lesson.steps.len();
        match action {
            MakingAction::Close => making.is_open = false,
            MakingAction::Title(title) => lesson.title.set(self.language, title),
            // A step may bring a run before it and an answer after it.
            MakingAction::Add(_) if 2 * lesson.steps.len() + 4 > MOST_STEPS => {
                return self.complain(ScenarioError::StepCount { limit: MOST_STEPS / 2 }.text());
            }
            MakingAction::Add(kind) => {
                let mut caption = lessons::Text::default();
                caption.set(self.language, tr!("making-watch").plain());
                lesson.record(Step { kind, ..staged }, &self.session, caption);
                // The clock waits while the words are written.
                (making.selected, self.clock.playing, self.clock.has_landed) = (lesson.steps.len() - 1, false, true);
            }
            MakingAction::Select(index) => making.selected = index,
            MakingAction::Rewrite(step) if exists => lesson.steps[selected] = Rc::unwrap_or_clone(step),
            MakingAction::AddGoal(measure) if exists => {
                let value = Reading { now: self.session.sim(), start: self.session.sim() }.value(&measure);
                lesson.steps[selected].goal.push(format!("{measure} == {}", value.unwrap_or(Value::Number(0.0))));
            }
            MakingAction::RecordSolution if exists && !lesson.record_solution(selected, &self.session) => {
                return self.complain(tr!("making-no-solution"));
            }
            MakingAction::Remove if exists && lesson.can_remove(selected) => {
                let before = Making { lesson: lesson.clone().into(), selected, is_open: true };
                lesson.steps.remove(selected);
                making.selected = selected.saturating_sub(1);
                let remedy = Some((tr!("undo"), Action::Making(MakingAction::Restore(before)).into()));
                self.notice = Some(Notice { remedy, ..Notice::news(tr!("making-removed")) });
            }
            MakingAction::Restore(before) => *making = before,
            _ => {}
        }
        self.changed();
    }

    /// A step that looks at the run as the author does now.
    fn staged_step(&self) -> Step {
        Step {
            view: self.staging.lens,
            colour: self.staging.colouring,
            chart: self.staging.drawer.map(|drawer| drawer.name().into()),
            focus: self.staging.selection.and_then(|subject| subject.name(self.sim())),
            ..Step::default()
        }
    }

    fn adopt(&mut self) {
        if let Some(course) = &self.course {
            self.make_on((*course.lesson).clone());
        }
    }

    fn make_on(&mut self, lesson: Lesson) {
        let scenario = lesson.end();
        self.apply(Arrival { making: Some(Making::of(lesson)), ..Arrival::default() }.of(scenario));
    }

    fn give(&mut self, how: &MakingAction) {
        let Some(making) = &self.making else { return };
        let json = match making.lesson.finished() {
            Ok(lesson) => lesson.to_json(),
            Err(flaw) => return self.complain(flaw.text()),
        };
        self.effects.push(match how {
            MakingAction::Try => Effect::Open(Source::Trial(Bookmark::on_trial(&json))),
            MakingAction::CopyLink => Effect::Share(Purpose::Lesson(json)),
            _ => Effect::Download("lesson.json", json),
        });
    }
}

impl Making {
    fn of(lesson: Lesson) -> Self {
        Self { lesson: lesson.into(), selected: 0, is_open: true }
    }
}
