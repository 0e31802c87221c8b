//! Making a lesson from a session.

use crate::course::{at_start, attempt};
use partition_lab::kafka::Random;
use partition_lab::kafka::pattern::matches;
use partition_lab::lessons::making::Flaw;
use partition_lab::lessons::{Lesson, Step, StepKind, Text};
use partition_lab::scenario::{Scenario, Session};
use partition_lab::sim::{Command, Send, Sim, Time};

fn text(text: &str) -> Text {
    Text([("en".into(), text.into())].into())
}

fn session(scenario: Scenario) -> Session {
    let mut session = Session::new(scenario, matches).unwrap();
    session.advance(u64::MAX).unwrap();
    session
}

fn send(session: &mut Session, key: &str) {
    let send = Send { producer: "producer-1".into(), topic: "orders".into(), key: Some(key.into()), ..Send::default() };
    session.act(&[Command::Send(send)]).unwrap();
    session.run_to(session.sim().now() + Time::ms(1500)).unwrap();
}

fn add(lesson: &mut Lesson, kind: StepKind, session: &Session) {
    lesson.record(Step { kind, text: text("…"), ..Step::default() }, session, text("Watch."));
}

fn sizes(sim: &Sim) -> Vec<i64> {
    sim.world.cluster.live_partitions().map(|id| sim.world.cluster.partitions[id].log.end).collect()
}

#[test]
fn each_step_opens_on_what_its_author_saw() {
    for seed in 0..60 {
        let (mut random, mut run) = (Random::new(seed, 0), session(Scenario::playground()));
        let (mut lesson, mut seen) = (Lesson::beginning(&run), Vec::new());
        for turn in 0..12 {
            match random.below(8) {
                0..3 => send(&mut run, &format!("key-{turn}")),
                3 => run.undo(),
                4 => run = session(Scenario::welcome()),
                kind => {
                    run.advance(u64::MAX).unwrap();
                    add(&mut lesson, [StepKind::Explain, StepKind::Challenge, StepKind::Run][kind as usize - 5], &run);
                    seen.push((lesson.steps.len(), sizes(run.sim())));
                }
            }
            run.advance(u64::MAX).unwrap();
        }
        for (count, sizes_then) in seen {
            let mut so_far = Lesson { steps: lesson.steps[..count].to_vec(), ..lesson.clone() };
            so_far.steps.push(Step::default());
            let reread = Lesson::from_json(&so_far.to_json()).unwrap();
            assert_eq!(sizes(&at_start(&reread, count)), sizes_then, "seed {seed}, step {count}");
        }
    }
}

#[test]
fn a_question_gets_its_run_and_its_answer_and_a_challenge_its_solution() {
    let mut run = session(Scenario::playground());
    let mut lesson = Lesson::beginning(&run);
    assert_eq!(lesson.finished(), Err(Flaw::NoSteps));
    add(&mut lesson, StepKind::Predict, &run);
    assert_eq!(lesson.finished(), Err(Flaw::FewChoices { number: 1 }));
    (lesson.steps[0].choices[0].text, lesson.steps[0].choices[1].text) = (text("One"), text("Two"));
    assert_eq!(lesson.finished(), Err(Flaw::NoRightChoice { number: 1 }));
    lesson.steps[0].choices[1].right = true;
    send(&mut run, "alice");
    add(&mut lesson, StepKind::Challenge, &run);
    assert_eq!(lesson.finished(), Err(Flaw::NoGoal { number: 3 }));
    lesson.steps[2].goal = vec!["used >= many".into()];
    assert_eq!(lesson.finished(), Err(Flaw::BadGoal { number: 3 }));
    lesson.steps[2].goal = vec!["used >= 2".into()];
    assert!(!lesson.record_solution(2, &run));
    send(&mut run, "user-42");
    assert!(lesson.record_solution(2, &run));
    assert_eq!(lesson.finished(), Err(Flaw::NoTitle));
    lesson.title = text("Keys");

    let given = Lesson::from_json(&lesson.finished().unwrap().to_json()).unwrap();
    let kinds: Vec<_> = given.steps.iter().map(|step| step.kind.name()).collect();
    assert_eq!((kinds, given.revealed_at(2)), (vec!["predict", "run", "explain", "challenge"], Some(0)));
    assert!(attempt(&given, 3, &[]).is_none() && attempt(&given, 3, &given.steps[3].solution).is_some());
    let (verdict, _) = given.telling(2, &at_start(&given, 2), &[Some(1), None, None, None]).verdict.unwrap();
    assert!(verdict.text.plain().starts_with("You were right"));
}
