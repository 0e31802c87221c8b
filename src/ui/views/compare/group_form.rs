//! The topics and members, as lines of text.

use super::Part;
use crate::analysis::compare::{Comparison, Group, Lines};
use crate::ui::components::{Form, TextField, Unapplied, hint, use_edit};
use crate::ui::state::{Store, use_dispatch};
use crate::words::tr;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct GroupFormProps {
    pub comparison: Part<Comparison>,
}

#[component]
pub fn GroupForm(GroupFormProps { comparison }: &GroupFormProps) -> Html {
    let (store, complain) = (use_context::<Store>(), use_dispatch().checked(Err));
    let in_force = use_memo(comparison.group.clone(), |group| Lines::of(group));
    let lines = use_edit("compare group".into(), in_force);
    let discard = lines.discard().unwrap_or_default();
    let adopt = comparison.change(move |comparison, group: Group| {
        discard.emit(());
        comparison.set_group(Group { client: comparison.group.client, ..group });
    });
    let discard = lines.discard().unwrap_or_default();
    let copy_playground = comparison.change(move |comparison, _| {
        discard.emit(());
        store.iter().for_each(|store| store.read(|state| comparison.copy_from(state.sim(), state.group())));
    });
    let (typed, apply) = (lines.shown(), adopt.clone());
    let onsubmit = move |()| typed.read().map_or_else(|why| complain.emit(why), |group| apply.emit(group));
    html! {
        <Form class="stack panel group-form" {onsubmit}>
            <TextField
                rows=3
                label={tr!("compare-topics")}
                value={lines.topics.clone()}
                oninput={lines.text(|lines| &mut lines.topics)}
            />
            { hint(tr!("compare-topics-hint")) }
            <TextField
                rows=3
                label={tr!("compare-members")}
                value={lines.members.clone()}
                oninput={lines.text(|lines| &mut lines.members)}
            />
            { hint(tr!("compare-members-hint")) }
            <div class="row">
                <button type="submit" class="primary">{ tr!("apply") }</button>
                <button type="button" onclick={copy_playground}>{ tr!("from-playground") }</button>
                <button type="button" class="link" onclick={adopt.reform(|_| Group::wide())}>
                    { tr!("wide-group") }
                </button>
            </div>
            <Unapplied discard={lines.discard()} />
        </Form>
    }
}
