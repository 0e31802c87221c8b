//! The stage's parts.

use crate::mount::{Mounted, mount, state_after};
use partition_lab::explain::Subject;
use partition_lab::explain::close_up::Lens;
use partition_lab::sim::PartitionId;
use partition_lab::ui::stage::{CloseUp, Stage, StatusLine};
use partition_lab::ui::state::{Action, ClockAction};
use serde_json::{Value, json};
use wasm_bindgen_test::wasm_bindgen_test;
use yew::html;

async fn stage(lens: Lens, commands: Value) -> Mounted {
    let mut state = state_after(commands);
    state.apply(Action::Look(lens));
    mount(state, html! { <><Stage><CloseUp /></Stage><StatusLine /></> }).await
}

fn send(key: &str, value: &str) -> Value {
    json!({"do": "send", "producer": "producer-1", "topic": "orders", "key": key, "value": value})
}

#[wasm_bindgen_test]
async fn the_producer_emits_what_is_typed_and_the_partitioner_shows_its_working() {
    let stage = stage(Lens::Overview, json!([])).await;
    assert_eq!(
        stage.texts(".working > *"),
        ["alice", "murmur2 hash", "1,951,417,749", "remainder of ÷ 6", "partition 3"]
    );
    stage.enter("Key", "牛").await;
    stage.submit("Key");
    assert!(matches!(&stage.emitted()[..], [Action::EditDraft(draft), Action::Send] if draft.key == "牛"));
    stage.enter("Partitioner", "librdkafka").await;
    assert_eq!(
        stage.commands(),
        json!([{"do": "set-producer", "producer": "producer-1", "config": {"client": "librdkafka"}}])
    );
}

#[wasm_bindgen_test]
async fn a_chip_shows_key_and_value_and_asks_why() {
    let stage = stage(Lens::Overview, json!([send("<b>", "login"), send("alice", "pay"), {"do": "add-broker"}])).await;
    assert_eq!(stage.texts(".lane.target .chip > :is(b, span)").last_chunk(), Some(&["alice".into(), "pay".into()]));
    assert!(stage.texts(".tray .chip > b").contains(&"<b>".into()));
    stage.press("alicepay0").await;
    assert_eq!(stage.emitted(), [Subject::Record(PartitionId(3), 0).into()]);
}

#[wasm_bindgen_test]
async fn a_subscription_is_edited_on_its_consumer() {
    let stage = stage(Lens::Overview, json!([{"do": "create-topic", "name": "refunds", "partitions": 1}])).await;
    stage.enter("Subscribe consumer-2 to another topic", "refunds").await;
    let subscription = json!({"topics": ["orders", "refunds"]});
    assert_eq!(stage.commands(), json!([{"do": "subscribe", "consumer": "consumer-2", "subscription": subscription}]));
}

#[wasm_bindgen_test]
async fn the_group_close_up_has_a_row_for_everyone_and_its_wait_can_be_skipped() {
    let stage = stage(Lens::Group, json!([{"do": "consumer", "consumer": "consumer-2", "action": "crash"}])).await;
    assert_eq!(stage.texts(".span-row > .name")[..4], ["Coordinator", "Aconsumer-1", "Bconsumer-2", "Cconsumer-3"]);
    assert_eq!(stage.texts(".members .span.trouble"), ["crashed"]);
    stage.press(&stage.texts(".wait")[0]).await;
    assert!(matches!(stage.emitted()[..], [Action::Clock(ClockAction::Skip(Some(until)))] if until.as_ms() > 40_000.0));
}

#[wasm_bindgen_test]
async fn the_producer_close_up_shows_a_lingering_batch_in_the_buffer() {
    let linger = json!({"do": "set-producer", "producer": "producer-1", "config": {"linger.ms": 9000}});
    let stage = stage(Lens::Producer, json!([linger, send("alice", "a"), send("alice", "b")])).await;
    assert_eq!((stage.texts(".batch:not(.left) i").len(), stage.texts(".buffer .held")), (2, vec!["3".into()]));
}
