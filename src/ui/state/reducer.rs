//! What each action does to the state.

use super::effects::Effect;
use super::sharing::Purpose;
use super::{Action, Menu, Notice, Outcome, Source, State, View, history};
use crate::explain::Subject;
use crate::explain::draft::Draft;
use crate::kafka::Worded;
use crate::scenario::{ScenarioError, Session};
use crate::sim::{Command, Refusal};
use crate::words::{self, Text, tr};
use std::rc::Rc;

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
            Action::Undo => self.retrace(Session::undo),
            Action::Redo => self.retrace(Session::redo),

            Action::Show(View::Playground) if self.course.is_some() => self.effects.push(Effect::Open(Source::OwnWork)),
            Action::Show(view) => self.turn_to(view),
            Action::ShowStage => self.turn_to(View::Playground),
            Action::OpenMenu(menu) => self.open_menu(menu),
            Action::Present(on) => self.present(on),
            Action::Speak(tag) => self.effects.push(Effect::FetchCatalogue(tag)),
            Action::Notify(notice) => self.notice = notice,
            Action::DismissStory => self.example = None,
            Action::Escape => {
                if self.menu.take().is_none() && self.notice.take().is_none() && self.staging.selection.take().is_none()
                {
                    self.present(false);
                }
            }

            Action::Open(source) => self.effects.push(Effect::Open(source)),
            Action::CancelOpening => {
                self.notice = self.replaying.map(|_| Notice::news(tr!("cancelled")));
                self.session.halt();
                self.effects.push(Effect::CancelOpening);
            }
            Action::SaveFile => self.download(false),
            Action::Rescue => self.download(true),
            Action::Share(purpose) => self.effects.push(Effect::Share(purpose)),
            Action::LoadPatterns => self.effects.push(Effect::LoadPatterns(Vec::new())),
            Action::Lesson(action) => self.follow_lesson(action),
            Action::Making(action) => self.make(action),
            Action::Compare(action) => self.effects.extend(self.comparing.apply(action)),
            Action::Paste(pastes) => self.pastes = pastes,
            Action::Keys(action) => self.effects.extend(self.key_file.apply(action)),
            Action::Done(outcome) => self.take_in(outcome),
        }
    }

    fn take_in(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Replaying(progress) => self.replaying = progress,
            Outcome::Opened(parcel) => parcel.take().into_iter().for_each(|opened| self.arrive(opened)),
            Outcome::Began(place) => self.keeping.place = place,
            Outcome::Ready => {
                self.is_blank = false;
                self.effects.extend([Effect::Mark { is_new: false }, Effect::Save]);
            }
            Outcome::Revisited(entry) => self.revisit(entry),
            Outcome::Addressed(view) => {
                self.show(view);
                self.effects.push(Effect::Mark { is_new: false });
            }
            Outcome::AtRisk(work) => self.at_risk = work,
            Outcome::Recent(recent) => self.recent = recent,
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
        match self.session.act(&commands) {
            Ok(drops) => self.notice = drops.then(|| Notice::news(tr!("forked"))),
            Err(error) => {
                self.notice = Some(Notice { remedy: remedy(&error, commands), ..Notice::error(error.text()) });
                return;
            }
        }
        // It was not the user who stopped the clock.
        self.clock.playing |= std::mem::take(&mut self.clock.has_landed);
        self.changed();
        match &commands[..] {
            // What has been done with a form is to be seen on the stage, which the form would cover.
            [Command::SetCategories { .. }, ..] if matches!(self.staging.selection, Some(Subject::Plan(_))) => {
                self.select(None)
            }
            [Command::CreateTopic(_) | Command::Broker { .. }] if self.course.is_some() => self.select(None),
            [Command::CreateTopic(topic)] => self.select(Subject::named(self.sim(), &topic.name)),
            [Command::AddProducer(producer)] => {
                self.staging.producer = self.sim().producer_named(&producer.name).unwrap_or_default()
            }
            _ => {}
        }
    }

    pub(super) fn changed(&mut self) {
        (self.is_pristine, self.keeping.is_changed, self.keeping.is_in_file) = (false, true, false);
        self.course.iter_mut().for_each(|course| course.is_borrowed = false);
        self.effects.push(Effect::Save);
    }

    fn download(&mut self, with_lesson: bool) {
        let lesson = self.making.as_ref().filter(|making| !making.lesson.steps.is_empty());
        self.keeping.is_in_file = with_lesson || lesson.is_none();
        let lesson =
            lesson.filter(|_| with_lesson).map(|making| Effect::Download("lesson.json", making.lesson.to_json()));
        self.effects.extend([Effect::Download("scenario.json", self.session.scenario().to_json()), Effect::Save]);
        self.effects.extend(lesson);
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

    fn show(&mut self, view: View) {
        (self.view, self.menu, self.notice) = (view, None, None);
        if view == View::Lessons {
            self.effects.extend([Effect::Save, Effect::RefreshShelf, Effect::ListRecent]);
        }
    }

    /// As an entry of the history.
    pub(super) fn turn_to(&mut self, view: View) {
        self.effects.extend([Effect::CancelOpening, Effect::Mark { is_new: view != self.view }]);
        self.show(view);
    }

    pub(super) fn revisit(&mut self, entry: history::Entry) {
        (self.presenting, self.keeping.place.id) = (entry.presenting, entry.work);
        self.show(entry.view);
    }

    fn present(&mut self, on: bool) {
        (self.presenting, self.menu) = (on, None);
        self.effects.push(Effect::Mark { is_new: false });
    }

    fn open_menu(&mut self, menu: Option<Menu>) {
        (self.menu, self.link) = (menu, None);
        self.effects.extend(match menu {
            Some(Menu::Examples) => Some(Effect::ListRecent),
            Some(Menu::Share) => Some(Effect::Share(Purpose::Offer)),
            Some(Menu::QrCode) => Some(Effect::Share(Purpose::QrCode)),
            Some(Menu::Shortcuts) | None => None,
        });
    }

    /// Undoes or redoes. Going back past an opening also leaves its example.
    fn retrace(&mut self, retrace: fn(&mut Session)) {
        let (set_up, count) = (self.session.set_up(), self.session.commands().len());
        self.travel(retrace);
        if self.session.set_up() != set_up {
            (self.example, self.origin) = (None, String::new());
            self.effects.extend([Effect::Mark { is_new: false }, Effect::Save]);
        } else if self.session.commands().len() != count {
            self.changed();
        }
    }
}

fn remedy(error: &ScenarioError, mut commands: Vec<Command>) -> Option<(Text, Rc<Action>)> {
    match (error, commands.first()?) {
        (ScenarioError::Refused { refusal: Refusal::MixedSubscription }, Command::Subscribe { consumer, .. }) => {
            commands.insert(0, Command::Subscribe { consumer: consumer.clone(), subscription: None });
            Some((tr!("unsubscribe-first"), Action::Run(commands).into()))
        }
        _ => None,
    }
}
