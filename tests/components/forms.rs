//! A form shows what is in force.

use crate::mount::{Mounted, mount, state_after};
use partition_lab::explain::Subject;
use partition_lab::sim::{BrokerId, ConsumerId, GroupId, ProducerId};
use partition_lab::ui::state::Action;
use partition_lab::ui::views::forms::Controls;
use serde_json::{Value, json};
use wasm_bindgen_test::wasm_bindgen_test;
use yew::html;

const TRAFFIC: Subject = Subject::Traffic(ProducerId(0));
const GROUP: Subject = Subject::Group(GroupId(0));

async fn controls(subject: Subject, commands: Value) -> Mounted {
    let mut state = state_after(commands);
    state.apply(subject.into());
    mount(state, html! { <Controls /> }).await
}

fn surnames(rate: u32) -> Value {
    let traffic = json!({"topic": "orders", "rate": rate, "valueBytes": 70, "keys": {"population": "surnames"}});
    json!({"do": "set-traffic", "producer": "producer-1", "traffic": traffic})
}

#[wasm_bindgen_test]
async fn stopped_traffic_starts_again_as_it_was() {
    let form = controls(TRAFFIC, json!([surnames(60), {"do": "set-traffic", "producer": "producer-1"}])).await;
    form.press("Start").await;
    assert_eq!(form.commands(), json!([surnames(60)]));
}

#[wasm_bindgen_test]
async fn a_new_rate_leaves_the_traffic_on_its_topic() {
    let form = controls(TRAFFIC, json!([surnames(60), {"do": "create-topic", "name": "later", "partitions": 2}])).await;
    form.enter("Records a second", "9").await;
    assert_eq!(form.texts(".unapplied").len(), 1);
    form.press("Apply").await;
    assert_eq!(form.commands(), json!([surnames(9)]));
}

#[wasm_bindgen_test]
async fn enter_in_the_burst_field_sends_a_burst() {
    let form = controls(TRAFFIC, json!([])).await;
    form.enter("Records at once", "7").await;
    form.submit("Records at once");
    let commands = form.commands();
    assert_eq!((&commands[0]["do"], &commands[0]["count"], commands.get(1)), (&json!("burst"), &json!(7), None));
}

#[wasm_bindgen_test]
async fn a_bad_number_is_named_and_runs_nothing() {
    let form = controls(TRAFFIC, json!([])).await;
    form.enter("Records a second", "many").await;
    form.press("Start").await;
    assert!(matches!(&form.emitted()[..], [Action::Notify(Some(notice))] if notice.text.plain().contains("many")));
}

#[wasm_bindgen_test]
async fn a_value_that_does_not_come_into_force_leaves_its_field() {
    let form = controls(GROUP, json!([])).await;
    form.enter("session.timeout.ms", "1").await;
    form.enter("Assignor", "sticky").await;
    assert_eq!(form.commands()[0]["config"], json!({"session.timeout.ms": "1"}));
    assert_eq!(form.value("session.timeout.ms"), "45000");
    assert_eq!(form.value("Assignor"), form.value("partition.assignment.strategy"));
}

#[wasm_bindgen_test]
async fn the_assignor_list_agrees_with_the_strategy_field() {
    let strategy = json!({"partition.assignment.strategy": "roundrobin,range"});
    let form = controls(GROUP, json!([{"do": "set-group", "group": "billing", "config": strategy}])).await;
    assert_eq!([form.value("Assignor"), form.value("partition.assignment.strategy")], ["roundrobin,range"; 2]);
}

#[wasm_bindgen_test]
async fn no_topic_is_ticked_after_unsubscribing() {
    let subject = Subject::Subscription(GroupId(0), ConsumerId(0));
    assert!(controls(subject, json!([])).await.ticked().contains(&"orders".into()));
    let form = controls(subject, json!([{"do": "subscribe", "consumer": "consumer-1", "subscription": null}])).await;
    assert!(!form.ticked().contains(&"orders".into()));
}

#[wasm_bindgen_test]
async fn a_slowed_broker_shows_its_delay() {
    let form =
        controls(Subject::Broker(BrokerId(1)), json!([{"do": "broker", "broker": 1, "fault": {"slow": 2000}}])).await;
    assert_eq!(form.value("Delay in ms"), "2000");
}

#[wasm_bindgen_test]
async fn a_consumer_seeks_in_one_of_its_own_partitions() {
    let form = controls(Subject::Consumer(GroupId(0), ConsumerId(1)), json!([])).await;
    assert_eq!(form.texts("[aria-label=Partition] option"), ["orders-2", "orders-3"]);
    form.enter("Partition", "orders-3").await;
    form.press("seek()").await;
    assert_eq!(
        form.commands(),
        json!([{"do": "seek", "consumer": "consumer-2", "topic": "orders", "partition": 3, "to": "earliest"}])
    );
}

#[wasm_bindgen_test]
async fn another_spelling_of_what_is_in_force_is_not_unapplied() {
    let form = controls(TRAFFIC, json!([surnames(60)])).await;
    form.enter("Records a second", " 60").await;
    assert_eq!(form.texts(".unapplied").len(), 0);
}
