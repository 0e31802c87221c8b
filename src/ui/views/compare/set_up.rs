//! What happens to the group, and how its members are set up.

use super::group_form::GroupForm;
use super::running::Running;
use super::{Part, assignors, protocols};
use crate::analysis::compare::assignors::Assignors;
use crate::analysis::compare::protocols::{Protocols, Rebalancing, Stop};
use crate::analysis::compare::{Change, Comparison, Group, Tab};
use crate::kafka::assignor::Assignor;
use crate::ui::components::{Checkbox, Form, Options, Select, TextField, paragraph, whole_number};
use crate::ui::state::{Dispatch, use_dispatch};
use crate::words::{Text, tr};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct GroupComparisonProps {
    pub comparison: Part<Comparison>,
}

#[component]
pub fn GroupComparison(GroupComparisonProps { comparison }: &GroupComparisonProps) -> Html {
    let (dispatch, group) = (use_dispatch(), &comparison.group);
    let of_protocols = comparison.tab == Tab::Protocols;
    html! {
        <div class="split comparison">
            <div class="stack set-up">
                <Form class="stack panel">
                    <Select
                        label={tr!("client")}
                        options={Options::libraries()}
                        value={group.client.name()}
                        onchange={comparison.change(|all, name: String| all.set_client(name.parse().unwrap_or_default()))}
                    />
                    if of_protocols {
                        { change_field(tr!("change-restart"), group, &comparison.part(|all| &mut all.protocols_change)) }
                        if comparison.protocols_change.is_none() { { deploy_fields(comparison, &dispatch) } }
                        { application_fields(comparison, &dispatch) }
                    } else {
                        { change_field(tr!("change-none"), group, &comparison.part(|all| &mut all.assignors_change)) }
                    }
                </Form>
                <GroupForm comparison={comparison.clone()} />
            </div>
            if group.is_empty() {
                { paragraph("warn note", &tr!("compare-empty")) }
            } else if of_protocols {
                <Running<Protocols>
                    name="compare protocols"
                    experiment={comparison.protocols()}
                    show={Callback::from(protocols::show)}
                />
            } else {
                <Running<Assignors>
                    name="compare assignors"
                    experiment={comparison.assignors()}
                    show={Callback::from(assignors::show)}
                />
            }
        </div>
    }
}

/// `usual` names what is compared when no change is chosen.
fn change_field(usual: Text, group: &Group, change: &Part<Option<Change>>) -> Html {
    let leaving = group.members.iter().map(|member| Some(Change::Leave(member.name.clone())));
    let changes: Vec<_> = [None, Some(Change::Join)].into_iter().chain(leaving).collect();
    let label = |change: &Option<Change>| match change {
        None => usual.clone(),
        Some(Change::Join) => tr!("change-join"),
        Some(Change::Leave(member)) => tr!("change-leave", member),
    };
    let options: Options = changes.iter().enumerate().map(|(index, each)| (index.to_string(), label(each))).collect();
    let value = changes.iter().position(|each| each == &**change).unwrap_or(0).to_string();
    let onchange =
        change.onchange.reform(move |index: String| changes.get(index.parse().unwrap_or(0)).cloned().flatten());
    html! { <Select label={tr!("change")} {options} {value} {onchange} /> }
}

fn deploy_fields(comparison: &Part<Comparison>, dispatch: &Dispatch) -> Html {
    let deploy = comparison.part(|all| &mut all.deploy);
    html! {
        <div class="pair">
            { number_field(tr!("deploy-down"), deploy.part(|deploy| &mut deploy.down_seconds), dispatch) }
            { number_field(tr!("deploy-wait"), deploy.part(|deploy| &mut deploy.wait_seconds), dispatch) }
            <Select
                class="whole"
                label={tr!("deploy-stop")}
                options={Options::named("deploy-stop", Stop::NAMES)}
                value={deploy.stop.name()}
                onchange={deploy.change(|deploy, name: String| deploy.stop = name.parse().unwrap_or(deploy.stop))}
            />
        </div>
    }
}

fn application_fields(comparison: &Part<Comparison>, dispatch: &Dispatch) -> Html {
    let own = comparison.part(|all| &mut all.application);
    let client = comparison.group.client;
    let assignors =
        Assignor::ALL.iter().filter(|&&assignor| Rebalancing::of(assignor).is_some() && client.has(assignor));
    let names: Vec<&str> = assignors.map(|assignor| assignor.name()).collect();
    html! {
        <>
            <div class="pair">
                <Select
                    label={tr!("compare-own-assignor")}
                    options={Options::plain(&names)}
                    value={own.assignor.name()}
                    onchange={own.change(|own, name: String| own.assignor = name.parse().unwrap_or(own.assignor))}
                />
                { number_field(tr!("compare-processing"), own.part(|own| &mut own.processing_ms), dispatch) }
            </div>
            if client.has_static_members() {
                <Checkbox
                    label={tr!("compare-static")}
                    checked={own.is_static}
                    onchange={own.change(|own, is_static| own.is_static = is_static)}
                />
            }
        </>
    }
}

fn number_field(label: Text, number: Part<u32>, dispatch: &Dispatch) -> Html {
    let (value, name, complain) = (number.to_string(), label.clone(), dispatch.checked(Err));
    let onchange = move |text: String| match whole_number(name.clone(), &text) {
        Ok(typed) => number.onchange.emit(typed),
        Err(why) => complain.emit(why),
    };
    html! { <TextField {label} numeric=true {value} onchange={Callback::from(onchange)} /> }
}
