//! The list of lessons, and the band above the stage that leads through one.

use crate::explain::stepping;
use crate::kafka::json;
use crate::lessons::{Lesson, Reading, Step, StepKind, Text};
use crate::scenario::Timed;
use crate::sim::Sim;
use crate::ui::dom::{El, el};
use crate::ui::host::{self, Store};
use crate::ui::lab::{self, Lab, View};
use crate::ui::opening;
use crate::ui::selection::Selection;
use crate::ui::widgets::{button, file_button, hint, icon, icon_button};
use crate::ui::words::{self, Message, m, t, word};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use yew::Html;

#[derive(Default)]
pub struct Shelf {
    entries: Vec<Entry>,
}

#[derive(Clone, Deserialize)]
struct Entry {
    name: String,
    title: Text,
    summary: Text,
    start: bool,
}

/// A lesson and the learner's place in it, as kept across a reload.
#[derive(Clone, Serialize, Deserialize)]
pub struct Bookmark {
    /// `None` for a lesson from a file.
    name: Option<String>,
    source: Rc<str>,
    step: usize,
    /// The choice made at each step.
    answers: Vec<Option<usize>>,
}

pub struct Course {
    place: Bookmark,
    lesson: Rc<Lesson>,
    /// The scripted run at the start of the step.
    start: Sim,
    hints: usize,
    met: bool,
}

/// The names of finished lessons, one a line.
fn finished() -> String {
    Store::Browser.get("lessons-done").unwrap_or_default()
}

impl Shelf {
    pub fn fill(&self) {
        if self.entries.is_empty() {
            lab::attempt(async {
                let entries: Vec<Entry> =
                    json::from_str(&opening::fetch("lessons", "index").await?).unwrap_or_default();
                lab::update(&mut |lab| lab.shelf.entries = entries.clone());
                Ok(())
            });
        }
    }
}

impl Course {
    pub fn step(&self) -> &Step {
        &self.lesson.steps[self.place.step]
    }

    pub fn bookmark(&self) -> Bookmark {
        self.place.clone()
    }

    fn answer(&self, step: usize) -> Option<usize> {
        self.place.answers.get(step).copied().flatten()
    }

    fn is_last(&self) -> bool {
        self.place.step + 1 == self.lesson.steps.len()
    }

    /// A challenge stays met once it has been.
    pub fn check(&mut self, sim: &Sim) {
        let (step, reading) = (self.step(), Reading { now: sim, start: &self.start });
        let answered = || {
            step.choices.is_empty()
                || self.answer(self.place.step).is_some_and(|a| step.right_choice(&reading) == Some(a))
        };
        if self.met || step.kind != StepKind::Challenge || !step.is_met(&reading) || !answered() {
            return;
        }
        self.met = true;
        if let Some(name) =
            self.place.name.as_ref().filter(|&name| self.is_last() && !finished().lines().any(|done| done == name))
        {
            Store::Browser.set("lessons-done", &format!("{}{name}\n", finished()));
        }
    }
}

pub async fn open_named(name: &str, step: usize) -> Result<(), Message> {
    let source = opening::fetch("lessons", name).await?.into();
    resume(Bookmark { name: Some(name.into()), source, step, answers: Vec::new() }).await
}

fn open_file(file: web_sys::File) {
    lab::attempt(async move {
        resume(Bookmark { name: None, source: opening::read_file(&file).await?.into(), step: 0, answers: Vec::new() })
            .await
    });
}

/// Puts the Playground where the script has it at the start of the step, whatever the learner did in between.
pub async fn resume(mut place: Bookmark) -> Result<(), Message> {
    let lesson = Rc::new(Lesson::from_json(&place.source).map_err(|error| word(&error))?);
    place.step = place.step.min(lesson.steps.len() - 1);
    place.answers.resize(lesson.steps.len(), None);
    let arrange = |lab: &mut Lab| {
        host::replace_address(
            &(host::address() + &place.name.as_ref().map_or_else(String::new, |name| format!("#lesson={name}"))),
        );
        lab.course = Some(Course {
            place: place.clone(),
            lesson: lesson.clone(),
            start: lab.sim().clone(),
            hints: 0,
            met: false,
        });
        stage_step(lab);
        let step = &lesson.steps[place.step];
        match step.kind {
            StepKind::Run => play(lab, step),
            StepKind::Challenge => {}
            StepKind::Predict | StepKind::Explain => lab.playing = stepping::is_quiet(lab.sim()),
        }
    };
    opening::open(lesson.scenario_at(place.step, &lesson.steps[place.step].commands), &arrange).await
}

fn play(lab: &mut Lab, step: &Step) {
    (lab.stop_at, lab.speed) = (Some(lab.sim().now() + step.ms), step.speed.unwrap_or(1.0).clamp(0.1, 100.0));
}

/// Selects what the step talks about, and opens its chart.
pub fn stage_step(lab: &mut Lab) {
    let Some(step) = lab.course.as_ref().map(Course::step) else { return };
    // Why? would give a prediction away.
    let selection = step
        .focus
        .as_deref()
        .filter(|_| step.kind != StepKind::Predict)
        .and_then(|name| Selection::named(lab.sim(), name));
    lab.chart = step.chart.as_deref().and_then(|chart| chart.parse().ok());
    lab.select(selection.unwrap_or_default());
    lab::spawn(async {
        host::breathe().await;
        host::find(".compose .fold.spot")
            .filter(|_| !host::media("(width < 1000px)"))
            .inspect(|fold| fold.scroll_into_view());
    });
}

pub fn turn(lab: &mut Lab, forward: bool) {
    let Some(course) = &lab.course else { return };
    let step = if forward { Some(course.place.step + 1) } else { course.place.step.checked_sub(1) };
    if let Some(step) = step.filter(|&step| step < course.lesson.steps.len()) {
        lab::attempt(resume(Bookmark { step, ..course.bookmark() }));
    }
}

fn show_solution(lab: &mut Lab) {
    let Some(course) = &mut lab.course else { return };
    let (lesson, index) = (course.lesson.clone(), course.place.step);
    course.hints = course.step().hints.len();
    lab::attempt(async move {
        let step = &lesson.steps[index];
        let solution: &[Timed] = &step.solution;
        let arrange = |lab: &mut Lab| {
            stage_step(lab);
            play(lab, step);
        };
        opening::open(lesson.scenario_at(index, solution), &arrange).await
    });
}

fn leave(lab: &mut Lab) {
    (lab.course, lab.stop_at, lab.presenting) = (None, None, false);
    host::replace_address(&host::address());
}

pub fn shelf(lab: &Lab) -> El {
    let (language, finished) = (words::language(), finished());
    let card = |(entry, number): (&Entry, usize)| {
        let (name, done) = (entry.name.clone(), finished.lines().any(|name| name == entry.name));
        let badge = match (done, entry.start) {
            (true, _) => Some(el("small.good").child(icon("check")).child(m!("lesson-done"))),
            (false, start) => start.then(|| el("small.start").child(m!("lesson-start"))),
        };
        let face = button(el("span.number").child(number.to_string()))
            .child(el("strong").child(entry.title.get(language)))
            .child(el("span").child(words::with_code(entry.summary.get(language), '`')))
            .maybe(badge);
        el("li").child(face.click(move |_| {
            let name = name.clone();
            lab::attempt(async move { open_named(&name, 0).await });
        }))
    };
    let resume = lab.course.as_ref().map(|course| {
        button(m!("lesson-resume", title = course.lesson.title.get(language)))
            .class("primary")
            .click(|lab| lab.show(View::Playground))
    });
    let intro = el("div").child(el("h2").child(m!("view-lessons"))).child(hint(m!("lessons-intro")));
    let head =
        el("header").child(intro).child(el("div.row").maybe(resume).child(file_button(m!("open-lesson"), open_file)));
    el("div.page.shelf").child(head).child(el("ol").children(lab.shelf.entries.iter().zip(1..).map(card)))
}

pub fn band(lab: &Lab) -> El {
    let Some(course) = &lab.course else { return el("div") };
    let (lesson, index, step) = (&course.lesson, course.place.step, course.step());
    let scripted = Reading { now: &course.start, start: &course.start };
    let live = Reading { now: lab.sim(), start: &course.start };
    let text = |text: &Text, reading: &Reading| words::with_code(&reading.fill(text.get(words::language())), '`');

    let verdict = lesson.revealed_at(index).and_then(|question| {
        let right = lesson.steps[question].right_choice(&scripted)?;
        let answer = scripted.fill(lesson.steps[question].choices[right].text.get(words::language())).replace('`', "");
        Some(match course.answer(question) {
            Some(chosen) if chosen == right => el("b.good").child(m!("predicted-right", answer)),
            Some(_) => el("b.warn").child(m!("predicted-wrong", answer)),
            None => el("b").child(m!("predicted-nothing", answer)),
        })
    });
    let chosen = course.answer(index);
    let choices = step.choices.iter().enumerate().map(|(choice, option)| {
        button(text(&option.text, &scripted)).class("choice").state("aria-pressed", chosen == Some(choice)).click(
            move |lab| {
                lab.course.iter_mut().for_each(|course| course.place.answers[index] = Some(choice));
            },
        )
    });
    let feedback: Option<Html> = match step.kind {
        StepKind::Challenge if course.met => {
            let done = step.done.as_ref().map(|done| text(done, &live));
            Some(
                el("p.met")
                    .child(el("b.good").child(icon("check")).child(m!("challenge-met")))
                    .child(" ")
                    .maybe(done)
                    .into(),
            )
        }
        StepKind::Challenge if chosen.is_some() => Some(
            el("p.warn").child(if step.is_met(&live) { m!("challenge-wrong") } else { m!("challenge-first") }).into(),
        ),
        _ => None,
    };
    let hints = step
        .hints
        .iter()
        .take(if course.met { 0 } else { course.hints })
        .map(|hint| el("p.hint").child(text(hint, &live)));
    let body = el("div.lesson-text")
        .attr("aria-live", "polite")
        .child(el("p").maybe(verdict).child(" ").child(text(&step.text, &scripted)))
        .child(el("div.row").children(choices))
        .children(hints)
        .maybe(feedback);

    let dots = (0..lesson.steps.len()).map(|dot| el("i").class_if(dot <= index, "passed"));
    let position = t!("lesson-step", step = index + 1, count = lesson.steps.len());
    let head = el("header")
        .child(el("h2").child(lesson.title.get(words::language())))
        .child(el("strong.kind").child(words::named("kind", step.kind.name())))
        .child(el("span.dots").attr("role", "img").named(position).children(dots));
    let tools = controls(course);
    el("section.lesson").attr("aria-label", t!("lesson")).child(head).child(body).child(tools)
}

fn controls(course: &Course) -> El {
    let (index, step) = (course.place.step, course.step());
    let open = step.kind == StepKind::Challenge && !course.met;
    let more_hints = (open && course.hints < step.hints.len())
        .then(|| button(m!("hint")).click(|lab| lab.course.iter_mut().for_each(|course| course.hints += 1)));
    let show_me = (open && !step.solution.is_empty()).then(|| button(m!("show-me")).click(show_solution));
    let label = if step.kind == StepKind::Run { m!("replay") } else { m!("restart-step") };
    let again = button(label)
        .class("quiet")
        .click(|lab| lab.course.iter().for_each(|course| lab::attempt(resume(course.bookmark()))));
    let next = match course.lesson.steps.get(index + 1).map(|next| next.kind) {
        Some(StepKind::Run) => button(m!("run-it")).click(|lab| turn(lab, true)),
        Some(_) => button(m!("next")).click(|lab| turn(lab, true)),
        None => button(m!("all-lessons")).click(|lab| {
            leave(lab);
            lab.show(View::Lessons);
        }),
    };
    el("div.row.lesson-tools")
        .maybe(more_hints)
        .maybe(show_me)
        .child(again)
        .child(button(m!("back")).flag("disabled", index == 0).click(|lab| turn(lab, false)))
        .child(next.class_if(!open, "primary"))
        .child(icon_button("close", t!("leave-lesson")).click(leave))
}
