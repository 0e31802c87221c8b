//! What can be done to a consumer, its settings, and seeking.

use super::command_button;
use super::group::{OffsetForm, PROCESSING, PROTOCOL, processing};
use crate::explain::Subject;
use crate::sim::consumer::Life;
use crate::sim::group::Group;
use crate::sim::{self, Command, ConsumerId, ConsumerSettings, GroupId, Protocol, Sim};
use crate::ui::components::{Button, Fold, Options, Pick, Select, Setting, SettingsForm, hint};
use crate::ui::state::{Action, Addition, use_dispatch};
use crate::words::{self, tr};
use yew::prelude::*;

#[derive(Clone, Properties, PartialEq)]
pub struct ConsumerFormProps {
    pub group: GroupId,
    pub id: ConsumerId,
    pub name: String,
    pub life: Life,
    pub settings: ConsumerSettings,
    /// Its assignment, by topic and number.
    pub partitions: Vec<(String, u32)>,
}

impl ConsumerFormProps {
    pub fn of(sim: &Sim, group: &Group, id: ConsumerId) -> Self {
        let consumer = &group.consumers[id];
        let partitions = consumer.claims().iter().map(|claim| sim.world.cluster.name_of(claim.partition)).collect();
        Self {
            group: group.id,
            id,
            name: consumer.name.clone(),
            life: consumer.life,
            settings: consumer.settings.clone(),
            partitions,
        }
    }
}

#[component]
pub fn ConsumerForm(ConsumerFormProps { group, id, name, life, settings, partitions }: &ConsumerFormProps) -> Html {
    use sim::Action::{Close, Crash, Remove, Restart, Stall, Start};
    let consumer = name.clone();
    let onchange =
        use_dispatch().with(move |config| Command::SetConsumer { consumer: consumer.clone(), config }.into());
    let actions: &[sim::Action] = match life {
        Life::Running => &[Crash, Stall, Close, Restart, Remove],
        Life::Stalled => &[Start, Crash, Remove],
        _ => &[Start, Remove],
    };
    let act = |&action: &sim::Action| {
        let label = if (action, *life) == (Start, Life::Stalled) {
            tr!("resume")
        } else {
            words::named("action", action.name())
        };
        command_button(label, Command::Consumer { consumer: name.clone(), action })
    };
    let all = Setting::list(&[settings], &|name| settings.protocol.takes(name) && name != PROTOCOL);
    let rest: Vec<_> = all.iter().filter(|setting| setting.name != PROCESSING).cloned().collect();
    html! {
        <>
            <div class="row small">
                { for actions.iter().map(act) }
                <Button action={Action::Add(Addition::GroupFor(*group, *id))}>{ tr!("own-group") }</Button>
                <Pick class="button" subject={Subject::Subscription(*group, *id)}>{ tr!("change-subscription") }</Pick>
            </div>
            <Fold summary={tr!("consumer-settings")}>
                { processing(&all, &onchange) }
                { hint(tr!("restarts-hint")) }
                <SettingsForm settings={rest} {onchange} />
            </Fold>
            if settings.protocol != Protocol::Share && !partitions.is_empty() {
                <Fold summary={tr!("seek")}><SeekForm consumer={name.clone()} partitions={partitions.clone()} /></Fold>
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
pub struct SeekFormProps {
    pub consumer: String,
    /// At least one. Kafka lets a consumer seek only in those that it has.
    pub partitions: Vec<(String, u32)>,
}

#[component]
pub fn SeekForm(SeekFormProps { consumer, partitions }: &SeekFormProps) -> Html {
    let chosen = use_state_eq(String::new);
    let names: Vec<String> = partitions.iter().map(|(topic, number)| format!("{topic}-{number}")).collect();
    let place = names.iter().position(|name| *name == *chosen).unwrap_or(0);
    let (name, (topic, partition)) = (consumer.clone(), partitions[place].clone());
    let onoffset = use_dispatch()
        .with(move |to| Command::Seek { consumer: name.clone(), topic: topic.clone(), partition, to }.into());
    html! {
        <>
            <Select
                label={tr!("partition")}
                options={Options::plain(&names)}
                value={names[place].clone()}
                onchange={move |name| chosen.set(name)}
            />
            <OffsetForm name={format!("seek {consumer}")} label={tr!("seek-now")} {onoffset} />
        </>
    }
}
