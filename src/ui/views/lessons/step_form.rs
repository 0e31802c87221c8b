//! The words, the choices and the goal of a step that is being made.

use crate::explain::marks::Tone;
use crate::lessons::{self, Check, Choice, Measure, Reading, Relation, Step, StepKind};
use crate::ui::components::{Button, Checkbox, Glyph, Options, Select, TextField, hint, icon, remark};
use crate::ui::state::making::MakingAction;
use crate::ui::state::{Action, Dispatch, State, use_dispatch, use_select, use_select_with};
use crate::words::{self, Text, tr};
use std::rc::Rc;
use yew::prelude::*;

const MOST_CHOICES: usize = 6;

/// Turns changes to a step into actions.
#[derive(Clone, PartialEq)]
struct Editor {
    step: Rc<Step>,
    dispatch: Dispatch,
}

impl Editor {
    fn action(&self, change: &dyn Fn(&mut Step)) -> Action {
        let mut step = (*self.step).clone();
        change(&mut step);
        Action::Making(MakingAction::Rewrite(step.into()))
    }

    fn handler(&self, change: impl Fn(&mut Step, &str) + 'static) -> Callback<String> {
        let editor = self.clone();
        self.dispatch.with(move |text: String| editor.action(&|step| change(step, &text)))
    }

    /// A field for one of the step's texts, in the page's language.
    fn field(&self, label: Text, rows: u32, text: impl Fn(&mut Step) -> &mut lessons::Text + 'static) -> Html {
        let language = words::language().tag;
        let value = text(&mut (*self.step).clone()).get(language).to_owned();
        let oninput = self.handler(move |step, typed| text(step).set(language, typed.into()));
        html! { <TextField {label} {rows} {value} {oninput} /> }
    }
}

#[derive(Properties, PartialEq)]
pub struct StepFormProps {
    pub step: Rc<Step>,
    pub can_remove: bool,
}

#[component]
pub fn StepForm(StepFormProps { step, can_remove }: &StepFormProps) -> Html {
    let (editor, form) = (Editor { step: step.clone(), dispatch: use_dispatch() }, use_node_ref());
    let element = form.clone();
    use_effect_with((), move |()| {
        let text = element.cast::<web_sys::Element>().and_then(|form| form.query_selector("textarea").ok()?);
        text.map(wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlElement>).inspect(|text| _ = text.focus());
    });
    let is_challenge = step.kind == StepKind::Challenge;
    html! {
        <div ref={form} class="stack">
            { editor.field(words::named("making-text", step.kind.name()), 2, |step| &mut step.text) }
            if step.kind == StepKind::Run {
                { hint(tr!("making-plays", count = step.commands.len(), seconds = step.ms.as_ms() / 1000.0)) }
            }
            if !step.choices.is_empty() {
                { choices(&editor) }
            }
            if is_challenge {
                <Goal editor={editor.clone()} />
                { editor.field(tr!("making-hint"), 1, first_hint) }
                <Button action={Action::Making(MakingAction::RecordSolution)}>{ tr!("making-solution") }</Button>
                if !step.solution.is_empty() { { hint(tr!("making-solved", count = step.solution.len())) } }
            }
            if *can_remove {
                <Button class="link" action={Action::Making(MakingAction::Remove)}>{ tr!("making-remove") }</Button>
            } else {
                { hint(tr!("making-needed")) }
            }
        </div>
    }
}

fn first_hint(step: &mut Step) -> &mut lessons::Text {
    step.hints.resize(step.hints.len().max(1), lessons::Text::default());
    &mut step.hints[0]
}

fn choices(editor: &Editor) -> Html {
    let choice = |(index, choice): (usize, &Choice)| {
        let mark = editor.action(&|step| {
            for (place, choice) in step.choices.iter_mut().enumerate() {
                (choice.right, choice.when) = (place == index, None);
            }
        });
        html! {
            <div class="choice-form">
                { editor.field(tr!("making-choice", number = index + 1), 1, move |step| &mut step.choices[index].text) }
                <Checkbox label={tr!("making-right")} checked={choice.right} onchange={editor.dispatch.on(mark)} />
                if !choice.right && editor.step.choices.iter().any(|other| other.right || other.when.is_some()) {
                    { editor.field(tr!("making-why", number = index + 1), 1, move |step| &mut step.choices[index].why) }
                }
            </div>
        }
    };
    html! {
        <>
            { for editor.step.choices.iter().enumerate().map(choice) }
            if editor.step.choices.len() < MOST_CHOICES {
                <Button class="add" action={editor.action(&|step| step.choices.push(Choice::default()))}>
                    { tr!("making-another-choice") }
                </Button>
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
struct GoalProps {
    editor: Editor,
}

#[component]
fn Goal(GoalProps { editor }: &GoalProps) -> Html {
    let values = use_select_with(editor.step.goal.clone(), |state: &State, goal| {
        let reading = Reading { now: state.sim(), start: state.sim() };
        let value = |check: &String| Some((reading.value(Check::read(check)?.left)?.to_string(), reading.holds(check)));
        goal.iter().map(value).collect::<Vec<_>>()
    });
    let is_untouched = *use_select(|state| {
        state
            .making
            .as_ref()
            .and_then(|making| making.lesson.unrecorded(&state.session))
            .is_some_and(|(done, _)| done == 0)
    });
    let status = |(value, holds): &(String, bool)| match holds {
        true if is_untouched => Tone::Warn.says(tr!("making-already", value)),
        true => Tone::Good.says(tr!("making-holds", value)),
        false => Tone::Muted.says(tr!("making-now", value)),
    };
    let relations: Options = Relation::ALL.iter().map(|relation| (relation.name().into(), relation.to(""))).collect();
    let row = |(index, check): (usize, &String)| {
        let Some(check) = Check::read(check) else { return Html::default() };
        let (left, relation, right) = (check.left.to_owned(), check.relation, check.right.to_owned());
        let (measure, target) = (left.clone(), right.clone());
        let onchange =
            editor.handler(move |step, relation| step.goal[index] = format!("{measure} {relation} {target}"));
        let oninput =
            editor.handler(move |step, target| step.goal[index] = format!("{left} {relation} {}", target.trim()));
        let remove = editor.action(&|step| _ = step.goal.remove(index));
        html! {
            <div class="goal-form">
                <p><b>{ check.label() }</b>{ " " }{ for values[index].iter().map(|now| remark(&status(now))) }</p>
                <Select
                    bare=true
                    label={tr!("making-relation")}
                    options={relations.clone()}
                    value={relation.name()}
                    {onchange}
                />
                <TextField bare=true label={tr!("making-target")} value={right} {oninput} />
                <Button class="quiet square" action={remove} label={tr!("making-remove-goal")}>
                    { icon(Glyph::Close) }
                </Button>
            </div>
        }
    };
    let simple: Vec<&str> =
        Measure::ALL.iter().filter(|measure| measure.is_simple()).map(|measure| measure.name()).collect();
    let onchange = editor.dispatch.with(|measure| Action::Making(MakingAction::AddGoal(measure)));
    html! {
        <>
            { for editor.step.goal.iter().enumerate().map(row) }
            <Select
                label={tr!("making-goal")}
                options={Options::named("measure", &simple)}
                value=""
                blank={tr!("making-pick")}
                {onchange}
            />
        </>
    }
}
