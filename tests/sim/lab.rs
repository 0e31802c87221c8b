//! Shorthand for setting up and driving a run.

use partition_lab::kafka::pattern::matches;
use partition_lab::scenario::{Scenario, ScenarioError, Session};
use partition_lab::sim::consumer::Consumer;
use partition_lab::sim::group::Group;
use partition_lab::sim::{Command, Note, Refusal, Sim, Time};
use serde_json::{Value, json};

pub struct Lab(pub Session);

/// The Playground's set-up, with these fields replaced.
pub fn scenario(fields: Value) -> Scenario {
    let mut all = serde_json::to_value(Scenario::playground()).unwrap();
    all.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    Scenario::from_json(&all.to_string()).unwrap()
}

/// The group `billing`, with consumers `c1` and up on `orders`.
pub fn group(consumers: u32, config: Value) -> Value {
    let consumers: Vec<Value> = (1..=consumers).map(|n| json!({"name": format!("c{n}")})).collect();
    json!([{"name": "billing", "config": config, "subscription": {"topics": ["orders"]}, "consumers": consumers}])
}

pub fn producer(config: Value, rate: u32, keys: Value) -> Value {
    let traffic = (rate > 0).then(|| json!({"topic": "orders", "rate": rate, "valueBytes": 100, "keys": keys}));
    json!([{"name": "producer-1", "config": config, "traffic": traffic}])
}

impl Lab {
    pub fn new(fields: Value) -> Self {
        Self(Session::new(scenario(fields), matches).unwrap())
    }

    pub fn sim(&self) -> &Sim {
        self.0.sim()
    }

    pub fn try_act(&mut self, command: Value) -> Result<(), Refusal> {
        let command: Command = serde_json::from_value(command).unwrap();
        self.0.act(&[command]).map(drop).map_err(|error| match error {
            ScenarioError::Refused { refusal } => refusal,
            other => panic!("{other}"),
        })
    }

    pub fn act(&mut self, command: Value) -> &mut Self {
        self.try_act(command).unwrap();
        self
    }

    pub fn wait(&mut self, seconds: f64) -> &mut Self {
        self.0.run_to(self.sim().now() + Time::from_ms(seconds * 1000.0)).unwrap();
        self
    }

    pub fn send(&mut self, key: Option<&str>) -> &mut Self {
        self.act(
            json!({"do": "send", "producer": "producer-1", "topic": "orders", "key": key, "value": "v".repeat(100)}),
        )
    }

    pub fn burst(&mut self, count: u32, keys: Value) -> &mut Self {
        self.act(json!({"do": "burst", "producer": "producer-1", "topic": "orders", "count": count, "valueBytes": 100, "keys": keys}))
    }

    pub fn consumer_does(&mut self, consumer: &str, action: &str) -> &mut Self {
        self.act(json!({"do": "consumer", "consumer": consumer, "action": action}))
    }

    pub fn broker(&mut self, broker: u32, fault: Value) -> &mut Self {
        self.act(json!({"do": "broker", "broker": broker, "fault": fault}))
    }

    /// Records per partition of `orders`.
    pub fn sizes(&self) -> Vec<i64> {
        let cluster = &self.sim().world.cluster;
        cluster.partitions_of("orders").iter().map(|&id| cluster.partitions[id].log.end).collect()
    }

    pub fn group(&self) -> &Group {
        &self.sim().groups[0]
    }

    pub fn consumer(&self, name: &str) -> &Consumer {
        let (group, id) = self.sim().consumer_named(name).unwrap();
        &self.sim().groups[group].consumers[id]
    }

    pub fn assignment(&self, name: &str) -> String {
        self.sim().world.cluster.list(&self.consumer(name).partitions())
    }

    pub fn saw(&self, wanted: impl Fn(&Note) -> bool) -> bool {
        self.sim().world.journal.entries().any(|entry| wanted(&entry.note))
    }
}
