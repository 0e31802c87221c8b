use partition_lab::kafka::{Client, Serializer};
use serde_json::Value;
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen_test(unsupported = test)]
fn every_client_routes_every_recorded_key() {
    let recorded: Value = serde_json::from_str(include_str!("../data/conformance/keys.json")).unwrap();
    let counts: Vec<u32> = serde_json::from_value(recorded["partition_counts"].clone()).unwrap();
    assert_eq!(recorded["sources"].as_object().unwrap().len(), Client::ALL.len());
    for case in recorded["cases"].as_array().unwrap() {
        let serializer: Serializer = case["serializer"].as_str().unwrap().parse().unwrap();
        let bytes = serializer.bytes(case["key"].as_str().unwrap()).unwrap();
        assert_eq!(hex::encode(&bytes), case["bytes"], "{case}");
        assert_eq!(Client::Java.hash(&bytes).unwrap().hash, case["murmur2"], "{case}");
        for client in Client::ALL {
            let column = recorded["same_as"][client.name()].as_str().unwrap_or(client.name());
            let expected: Option<Vec<u32>> = serde_json::from_value(case["partitions"][column].clone()).unwrap();
            let actual: Option<Vec<u32>> = counts.iter().map(|&count| client.partition(&bytes, count)).collect();
            assert_eq!(actual, expected, "{client:?} {case}");
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn keys_from_the_field() {
    let route = |client: Client, key: &str, count| client.partition(key.as_bytes(), count).unwrap();
    assert_eq!([Client::Java, Client::Librdkafka, Client::Sarama].map(|c| route(c, "TT0124", 15)), [10, 9, 2]);
    assert_eq!([Client::Java, Client::KafkajsLegacy].map(|c| route(c, "100:48069", 12)), [9, 6]);
    assert_eq!([Client::Sarama, Client::SaramaReference].map(|c| route(c, "1468509572224", 50)), [48, 0]);
    assert_eq!(Client::Java.partition(&Serializer::Int.bytes("42").unwrap(), 12), Some(0));
    let letters = ["A", "B", "C", "D", "E", "F", "G", "H", "I"];
    assert_eq!(letters.map(|key| route(Client::Java, key, 10)), [8, 6, 6, 3, 9, 2, 5, 5, 0]);
}
