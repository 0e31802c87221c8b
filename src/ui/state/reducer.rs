//! What each action does to the state.

use super::effects::Effect;
use super::{Action, Menu, Notice, Outcome, State, View};
use crate::explain::Subject;
use crate::explain::draft::Draft;
use crate::kafka::Worded;
use crate::scenario::{ScenarioError, Session};
use crate::sim::{Command, Refusal};
use crate::words::{self, Text, tr};

impl State {
    pub fn apply(&mut self, action: Action) {
        match action {
            Action::Run(commands) => self.run(commands),
            Action::EditDraft(draft) => self.edit_draft(draft),
            Action::Send => self.send(self.draft()),
            Action::SendKey(key) => self.send(Draft { key, no_key: false, ..self.draft() }),
            Action::Add(addition) => self.add(addition),

            Action::Select(subject) => self.select(subject),
            Action::Focus(subject) => self.focus(subject),
            Action::Look(lens) => (self.staging.lens, self.staging.selection) = (lens, None),
            Action::Colour(colouring) => self.staging.colouring = colouring,
            Action::GroupByBroker(on) => self.staging.by_broker = on,
            Action::OpenDrawer(drawer) => self.staging.drawer = drawer,

            Action::Clock(action) => self.wind(action),
            Action::Undo => self.revisit(Session::undo),
            Action::Redo => self.revisit(Session::redo),

            Action::Show(view) => self.show(view),
            Action::OpenMenu(menu) => self.open_menu(menu),
            Action::Present(on) => {
                self.presenting = on;
                self.show(View::Playground);
            }
            Action::Speak(tag) => self.effects.push(Effect::FetchCatalogue(tag)),
            Action::Notify(notice) => self.notice = notice,
            Action::DismissStory => self.example = None,
            Action::Escape => {
                if self.menu.take().is_none() && self.notice.take().is_none() && self.staging.selection.take().is_none()
                {
                    self.presenting = false;
                }
            }

            Action::Open(source) => self.effects.push(Effect::Open(source)),
            Action::CancelOpening => {
                self.replaying = None;
                self.session.halt();
                self.effects.push(Effect::CancelOpening);
            }
            Action::SaveFile => self.effects.push(Effect::SaveFile),
            Action::LoadPatterns => self.effects.push(Effect::LoadPatterns(Vec::new())),
            Action::Lesson(action) => self.follow_lesson(action),
            Action::Keys(action) => self.effects.extend(self.key_file.apply(action)),
            Action::Done(outcome) => self.take_in(outcome),
        }
    }

    fn take_in(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Replaying(progress) => self.replaying = progress,
            Outcome::Opened(parcel) => {
                parcel.take().into_iter().for_each(|(session, arrival)| self.arrive(session, arrival))
            }
            Outcome::Ready { finished_lessons, earlier_work } => {
                self.finished_lessons.extend(finished_lessons);
                (self.is_blank, self.earlier_work) = (false, earlier_work);
            }
            Outcome::Catalogue(tag, catalogue) => {
                words::speak_from(tag, &catalogue);
                (self.language, self.notice) = (tag, None);
                self.effects.push(Effect::RememberLanguage);
            }
            Outcome::PatternsLoaded => self.patterns_loaded = true,
            Outcome::Link(link) => self.link = Some(link),
            Outcome::Shelf(entries) => self.shelf = entries,
        }
    }

    /// After the run has moved, by an action or by the clock.
    pub(super) fn tidy(&mut self) {
        self.staging.selection = self.staging.selection.filter(|subject| subject.exists(self.sim()));
        self.check_challenge();
    }

    pub(super) fn complain(&mut self, text: Text) {
        self.notice = Some(Notice::error(text));
    }

    pub(super) fn run(&mut self, commands: Vec<Command>) {
        if !self.patterns_loaded && commands.iter().any(Command::has_pattern) {
            return self.effects.push(Effect::LoadPatterns(commands));
        }
        let forks = self.session.has_future();
        if let Err(error) = self.session.act(&commands) {
            self.notice = Some(Notice { remedy: remedy(&error, commands), ..Notice::error(error.text()) });
            return;
        }
        self.notice = forks.then(|| Notice::news(tr!("forked")));
        (self.clock.stop_at, self.is_pristine) = (None, false);
        self.effects.push(Effect::Save);
        match &commands[..] {
            [Command::CreateTopic(topic)] => self.select(Subject::named(self.sim(), &topic.name)),
            [Command::AddProducer(producer)] => {
                self.staging.producer = self.sim().producer_named(&producer.name).unwrap_or_default()
            }
            _ => {}
        }
    }

    fn edit_draft(&mut self, draft: Draft) {
        if draft.topic != self.draft().topic {
            self.staging.topic = None;
        }
        self.typed = Some(draft);
    }

    fn send(&mut self, draft: Draft) {
        let send = self
            .producer()
            .ok_or_else(|| tr!("need-producer"))
            .and_then(|producer| draft.to_send(producer, self.sim()));
        self.typed = Some(draft);
        match send {
            Ok(send) => self.run(vec![Command::Send(send)]),
            Err(why) => self.complain(why),
        }
    }

    pub(super) fn select(&mut self, subject: Option<Subject>) {
        self.staging.selection = subject.filter(|subject| subject.exists(self.sim()));
        self.staging.selection.into_iter().for_each(|subject| self.focus(subject));
    }

    pub(super) fn focus(&mut self, subject: Subject) {
        let (partitions, staging) = (&self.session.sim().world.cluster.partitions, &mut self.staging);
        let topic = subject.topic().or(subject.partition().and_then(|id| Some(partitions.get(id.index())?.topic)));
        staging.producer = subject.producer().unwrap_or(staging.producer);
        staging.group = subject.group().unwrap_or(staging.group);
        (staging.topic, staging.partition) = (topic.or(staging.topic), subject.partition().or(staging.partition));
    }

    pub(super) fn show(&mut self, view: View) {
        (self.view, self.menu, self.notice) = (view, None, None);
        if view == View::Lessons && self.shelf.is_empty() {
            self.effects.push(Effect::FetchShelf);
        }
    }

    fn open_menu(&mut self, menu: Option<Menu>) {
        (self.menu, self.link) = (menu, None);
        self.presenting &= menu.is_none();
        if menu == Some(Menu::Share) {
            self.effects.push(Effect::MakeLink);
        }
    }

    /// Undoes or redoes. Going back past an opening also leaves its lesson or example.
    fn revisit(&mut self, revisit: fn(&mut Session)) {
        let set_up = self.session.set_up();
        self.travel(revisit);
        if self.session.set_up() != set_up {
            (self.course, self.example, self.clock.stop_at) = (None, None, None);
            self.effects.push(Effect::SetHash(String::new()));
        }
        self.effects.push(Effect::Save);
    }
}

fn remedy(error: &ScenarioError, mut commands: Vec<Command>) -> Option<(Text, Vec<Command>)> {
    match (error, commands.first()?) {
        (ScenarioError::Refused { refusal: Refusal::MixedSubscription }, Command::Subscribe { consumer, .. }) => {
            commands.insert(0, Command::Subscribe { consumer: consumer.clone(), subscription: None });
            Some((tr!("unsubscribe-first"), commands))
        }
        _ => None,
    }
}
