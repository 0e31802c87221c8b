//! Adding a producer, a group or a consumer at one click, with a free name and the settings that would be expected.

use super::{Addition, State};
use crate::explain::Subject;
use crate::sim::consumer::Consumer;
use crate::sim::group::Group;
use crate::sim::{Action, Command, ConsumerSpec, GroupSpec, ProducerSpec, Subscription, config};

/// The first of `prefix-1`, `prefix-2`, … that is free.
pub fn free_name(prefix: &str, is_taken: &dyn Fn(&str) -> bool) -> String {
    (1..).map(|number| format!("{prefix}-{number}")).find(|name| !is_taken(name)).unwrap_or_default()
}

impl State {
    pub(super) fn add(&mut self, addition: Addition) {
        let sim = self.sim();
        let commands = match addition {
            Addition::Producer => {
                let name = free_name("producer", &|name| sim.producer_named(name).is_ok());
                vec![Command::AddProducer(ProducerSpec { name, ..ProducerSpec::default() })]
            }
            Addition::Group => vec![Command::AddGroup(self.new_group())],
            Addition::Consumer(id) if Subject::Group(id).exists(sim) => vec![self.add_to(&sim.groups[id])],
            Addition::GroupFor(group, id) if Subject::Consumer(group, id).exists(sim) => {
                self.move_out(&sim.groups[group].consumers[id])
            }
            Addition::Consumer(_) | Addition::GroupFor(..) => return,
        };
        self.run(commands);
    }

    fn new_consumer(&self) -> ConsumerSpec {
        ConsumerSpec {
            owned: Default::default(),
            name: free_name("consumer", &|name| self.sim().consumer_named(name).is_ok()),
            ..ConsumerSpec::default()
        }
    }

    fn to_current_topic(&self) -> Option<Subscription> {
        self.topic().map(|id| Subscription::Topics(vec![self.sim().world.cluster.topics[id].name.clone()]))
    }

    fn new_group(&self) -> GroupSpec {
        GroupSpec {
            name: free_name("group", &|name| self.sim().group_named(name).is_ok()),
            // Kafka's default, `latest`, would hide what the learner has just sent.
            config: config(&[("auto.offset.reset", "earliest")]),
            subscription: self.to_current_topic(),
            consumers: vec![self.new_consumer()],
            ..GroupSpec::default()
        }
    }

    fn add_to(&self, group: &Group) -> Command {
        let member = group.live_consumers().find(|(_, consumer)| consumer.wants_group());
        let like_others = member.and_then(|(_, consumer)| consumer.subscription.as_deref().cloned());
        let subscription = like_others.or_else(|| self.to_current_topic()).filter(|_| group.subscription.is_none());
        Command::AddConsumer {
            group: group.name.clone(),
            consumer: ConsumerSpec { subscription, ..self.new_consumer() },
        }
    }

    fn move_out(&self, Consumer { name, subscription, settings, .. }: &Consumer) -> Vec<Command> {
        let mut config = settings.chosen();
        config.retain(|setting, _| settings.protocol.takes(setting) && setting != "group.instance.id");
        let group = GroupSpec {
            kind: settings.group_type(),
            config,
            subscription: subscription.as_deref().cloned(),
            consumers: vec![ConsumerSpec { name: name.clone(), ..ConsumerSpec::default() }],
            ..self.new_group()
        };
        vec![Command::Consumer { consumer: name.clone(), action: Action::Remove }, Command::AddGroup(group)]
    }
}
