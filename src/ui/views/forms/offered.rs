//! The few settings that a lesson's step offers on the selected thing.

use crate::explain::Subject;
use crate::lessons::Part;
use crate::sim::{Command, Config};
use crate::ui::components::{Setting, SettingsForm};
use crate::ui::state::{State, use_dispatch, use_select_with};
use yew::prelude::*;

/// With the command that changes them.
fn settings(state: &State, names: &[String]) -> Option<(Vec<Setting>, Command)> {
    let (sim, subject, config) = (state.sim(), state.staging.selection?, Config::new());
    let (name, wanted) =
        (subject.name(sim)?, |name: &str| name.parse::<Part>().is_err() && names.iter().any(|own| own == name));
    Some(match subject {
        Subject::Producer(id) => {
            (Setting::list(&[&sim.producers[id].settings], &wanted), Command::SetProducer { producer: name, config })
        }
        Subject::Topic(id) => {
            let settings = &sim.world.cluster.topics[id].settings;
            (Setting::list(&[settings], &wanted), Command::SetTopic { topic: name, config })
        }
        Subject::Consumer(group, id) => {
            let settings = &sim.groups[group].consumers[id].settings;
            (Setting::list(&[settings], &wanted), Command::SetConsumer { consumer: name, config })
        }
        _ => return None,
    })
}

#[derive(Properties, PartialEq)]
pub struct OfferedSettingsProps {
    pub names: Vec<String>,
}

#[component]
pub fn OfferedSettings(OfferedSettingsProps { names }: &OfferedSettingsProps) -> Html {
    let dispatch = use_dispatch();
    let offered = use_select_with(names.clone(), |state: &State, names| settings(state, names));
    let Some((settings, command)) = (*offered).clone().filter(|(settings, _)| !settings.is_empty()) else {
        return Html::default();
    };
    let onchange = dispatch.with(move |changes| {
        let mut command = command.clone();
        if let Command::SetProducer { config, .. }
        | Command::SetTopic { config, .. }
        | Command::SetConsumer { config, .. } = &mut command
        {
            *config = changes;
        }
        command.into()
    });
    html! { <SettingsForm {settings} {onchange} /> }
}
