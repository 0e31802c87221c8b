//! What can be done to a broker, and the cluster's settings.

use super::{command_button, election_button};
use crate::sim::{BrokerId, ClusterSettings, Command, Election, Fault, Sim};
use crate::ui::components::{Button, Fold, Form, Setting, SettingsForm, TextField, Unapplied, use_edit, whole_number};
use crate::ui::state::{Action, use_dispatch};
use crate::words::{Text, tr};
use std::rc::Rc;
use yew::prelude::*;

#[derive(Clone, Properties, PartialEq)]
pub struct BrokerFormProps {
    pub broker: u32,
    pub fault: Fault,
    /// It could lead again, and waits for the periodic election.
    pub is_passed_over: bool,
    pub settings: ClusterSettings,
}

impl BrokerFormProps {
    pub fn of(sim: &Sim, id: BrokerId) -> Self {
        let cluster = &sim.world.cluster;
        Self {
            broker: id.0.into(),
            fault: cluster.brokers[id].fault,
            is_passed_over: cluster.is_passed_over(id),
            settings: cluster.settings.clone(),
        }
    }
}

#[component]
pub fn BrokerForm(&BrokerFormProps { broker, fault: present, is_passed_over, ref settings }: &BrokerFormProps) -> Html {
    let dispatch = use_dispatch();
    let delay = use_edit(
        format!("delay {broker}"),
        Rc::new(if let Fault::Slow(ms) = present { ms.to_string() } else { "500".into() }),
    );
    let typed = delay.shown();
    let slow = dispatch.checked(move |()| {
        Ok(Command::Broker { broker, fault: Fault::Slow(whole_number(tr!("slow-ms"), &typed)?) }.into())
    });
    let button = |label: Text, fault: Fault| {
        let disabled = present == fault || !present.is_running() && fault != Fault::None;
        html! { <Button action={Action::from(Command::Broker { broker, fault })} {disabled}>{ label }</Button> }
    };
    html! {
        <>
            <div class="row">
                { button(tr!("hang-disk"), Fault::Hang) }
                { button(tr!("crash-broker"), Fault::Crash) }
                { button(tr!("shut-down-broker"), Fault::Shutdown) }
                { button(tr!("bring-back"), Fault::None) }
            </div>
            if is_passed_over { { election_button(Election::Preferred) } }
            <Form class="inline" onsubmit={slow}>
                <TextField
                    label={tr!("slow-ms")}
                    numeric=true
                    value={(*delay).clone()}
                    oninput={delay.text(|delay| delay)}
                />
                <button type="submit" disabled={!present.is_running()}>{ tr!("slow-down") }</button>
            </Form>
            <Unapplied discard={delay.discard().filter(|_| delay.trim().parse().map(Fault::Slow) != Ok(present))} />
            <Fold summary={tr!("cluster-settings")}>
                { command_button(tr!("add-broker"), Command::AddBroker) }
                <SettingsForm
                    settings={Setting::list(&[settings], &|_| true)}
                    onchange={dispatch.with(|config| Command::SetCluster { config }.into())}
                />
            </Fold>
        </>
    }
}
