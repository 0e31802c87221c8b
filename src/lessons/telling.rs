//! What a step says to a learner, in the page's language and with the run's numbers filled in.

use super::{Lesson, Missing, Reading, StepKind};
use crate::explain::marks::{Badge, Remark, Tone};
use crate::sim::Sim;
use crate::words::{self, Text, tr};

impl Reading<'_> {
    pub fn tell(&self, text: &super::Text) -> Text {
        Text::with_markup(&self.fill(text.get(words::language().tag)))
    }
}

/// A choice as it is offered.
#[derive(Clone, Debug, PartialEq)]
pub struct Offered {
    pub letter: String,
    pub text: Text,
    pub is_chosen: bool,
}

/// What the script and the learner's answers decide.
#[derive(Clone, Debug, PartialEq)]
pub struct Telling {
    /// On the prediction that the step reveals, and what there is to say about a wrong one.
    pub verdict: Option<(Remark, Text)>,
    pub text: Text,
    pub choices: Vec<Offered>,
}

/// How an open challenge stands.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Standing {
    pub missing: Vec<Missing>,
    /// On the answer that was given.
    pub objection: Option<Text>,
}

impl Lesson {
    fn offered(&self, step: usize, answer: Option<usize>, reading: &Reading) -> Vec<(usize, Offered)> {
        let offer = |(choice, place): (usize, u16)| {
            let text = reading.tell(&self.steps[step].choices[choice].text);
            (choice, Offered { letter: Badge::numbered(place).letter, text, is_chosen: answer == Some(choice) })
        };
        self.steps[step].shuffled_choices().into_iter().zip(0..u16::MAX).map(offer).collect()
    }

    /// `start` is the run at the start of the step, and `answers` has an item for each step.
    pub fn telling(&self, step: usize, start: &Sim, answers: &[Option<usize>]) -> Telling {
        let reading = Reading { now: start, start };
        let verdict = |question: usize| {
            let (right, chosen) = (self.steps[question].right_choice(&reading)?, answers[question]);
            let (_, offered) = self.offered(question, chosen, &reading).into_iter().find(|(own, _)| *own == right)?;
            let (letter, answer) = (offered.letter, offered.text);
            Some(match chosen.and_then(|chosen| self.steps[question].choices.get(chosen)) {
                Some(_) if offered.is_chosen => {
                    (Tone::Good.says(tr!("predicted-right", letter, answer)), Text::default())
                }
                Some(wrong) => (Tone::Warn.says(tr!("predicted-wrong", letter, answer)), reading.tell(&wrong.why)),
                None => (Tone::Plain.says(tr!("predicted-nothing", letter, answer)), Text::default()),
            })
        };
        Telling {
            verdict: self.revealed_at(step).and_then(verdict),
            text: reading.tell(&self.steps[step].text),
            choices: self.offered(step, answers[step], &reading).into_iter().map(|(_, offered)| offered).collect(),
        }
    }

    /// Once the goal is out of reach, only what puts it there is named.
    pub fn standing(&self, step: usize, reading: &Reading, answer: Option<usize>) -> Standing {
        let step = &self.steps[step];
        if step.kind != StepKind::Challenge {
            return Standing::default();
        }
        let mut missing: Vec<Missing> = step.goal.iter().filter_map(|check| reading.missing(check)).collect();
        if let Some(lost) = missing.iter().find(|missing| missing.is_lost) {
            missing = vec![lost.clone()];
        }
        let objection = answer.and_then(|answer| step.choices.get(answer)).map(|choice| match &choice.why {
            _ if !step.is_met(reading) => tr!("challenge-first"),
            why if why.is_empty() => tr!("challenge-wrong").then(&tr!("challenge-look")),
            why => tr!("challenge-wrong").then(&reading.tell(why)),
        });
        Standing { missing, objection }
    }
}
