//! One group under every assignor and every protocol. A [`Comparison`] is what the user has set up. Each of its
//! [`Experiment`]s makes a scenario per column, and [`Trials`] reads the column off that scenario's run.

pub mod assignors;
mod group;
mod lines;
pub mod protocols;
mod script;
mod trials;

pub use group::{Change, Group, Member, Topic};
pub use lines::Lines;
pub use trials::{Column, Experiment, Observer, Trials};

use crate::kafka::{ConsumerClient, Serializer, Worded, choices};
use crate::scenario::{read_versioned, to_json};
use crate::sim::{self, Sim};
use crate::words::Text;
use assignors::Assignors;
use protocols::{Application, Deploy, Protocols};
use serde::{Deserialize, Serialize};
use std::rc::Rc;

const VERSION: u32 = 1;

choices! {
    #[derive(Default)]
    Tab { #[default] Assignors, Protocols, Clients }
}

/// The form in which it is kept and shared.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Comparison {
    version: u32,
    pub tab: Tab,
    pub group: Rc<Group>,
    /// What assignors are compared on. Without one, it is the group as it stands.
    pub assignors_change: Option<Change>,
    /// What protocols are compared on. Without one, it is the rolling deploy.
    pub protocols_change: Option<Change>,
    pub application: Application,
    pub deploy: Deploy,
    pub key: KeyQuestion,
}

/// What clients are compared on, as it is typed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KeyQuestion {
    pub key: String,
    pub serializer: Serializer,
    pub partitions: String,
}

impl Default for KeyQuestion {
    fn default() -> Self {
        Self { key: "TT0124".into(), serializer: Serializer::String, partitions: "15".into() }
    }
}

impl Comparison {
    pub fn from_json(text: &str) -> Result<Self, Text> {
        let comparison: Self = read_versioned(text, VERSION, |_| ()).map_err(|error| error.text())?;
        comparison.check().map(|()| comparison)
    }

    pub fn to_json(&self) -> String {
        to_json(&Self { version: VERSION, ..self.clone() })
    }

    pub fn check(&self) -> Result<(), Text> {
        self.group.check()?;
        self.application.check()?;
        self.deploy.check()?;
        self.assignors_change.iter().chain(&self.protocols_change).try_for_each(|change| change.check(&self.group))
    }

    /// A member that is no longer listed cannot be the one that leaves.
    pub fn set_group(&mut self, group: Group) {
        for change in [&mut self.assignors_change, &mut self.protocols_change] {
            change.take_if(|change| change.check(&group).is_err());
        }
        self.group = group.into();
    }

    /// What the library lacks gives way to its default.
    pub fn set_client(&mut self, client: ConsumerClient) {
        Rc::make_mut(&mut self.group).client = client;
        if !client.has(self.application.assignor) {
            self.application.assignor = client.default_assignors()[0];
        }
        self.application.is_static &= client.has_static_members();
    }

    /// Takes the topics, the members and their settings from a run.
    pub fn copy_from(&mut self, sim: &Sim, group: Option<&sim::group::Group>) {
        self.set_group(Group::running(sim, group));
        self.application = group.map(Application::running).unwrap_or_default();
        self.set_client(self.group.client);
    }

    pub fn assignors(&self) -> Assignors {
        Assignors { group: self.group.clone(), change: self.assignors_change.clone() }
    }

    pub fn protocols(&self) -> Protocols {
        let Self { application, deploy, .. } = *self;
        Protocols { group: self.group.clone(), change: self.protocols_change.clone(), application, deploy }
    }
}
