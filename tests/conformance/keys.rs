use partition_lab::kafka::libraries::{LIBRARIES, When};
use partition_lab::kafka::{Client, Serializer};
use serde_json::Value;
use wasm_bindgen_test::wasm_bindgen_test;

#[wasm_bindgen_test(unsupported = test)]
fn every_client_routes_every_recorded_key() {
    let recorded: Value = serde_json::from_str(include_str!("../data/conformance/keys.json")).unwrap();
    let counts: Vec<u32> = serde_json::from_value(recorded["partition_counts"].clone()).unwrap();
    let clients: Vec<Client> =
        recorded["sources"].as_object().unwrap().keys().map(|name| name.parse().unwrap()).collect();
    let recorded_elsewhere = Vec::from_iter(Client::ALL.iter().copied().filter(|client| !clients.contains(client)));
    assert_eq!(recorded_elsewhere, [Client::KafkaGo, Client::RubyKafka, Client::Murmur2Unsigned]);
    for case in recorded["cases"].as_array().unwrap() {
        let serializer: Serializer = case["serializer"].as_str().unwrap().parse().unwrap();
        let bytes = serializer.bytes(case["key"].as_str().unwrap()).unwrap();
        assert_eq!(hex::encode(&bytes), case["bytes"], "{case}");
        assert_eq!(Client::Java.hash(&bytes).unwrap().hash, case["murmur2"], "{case}");
        for client in &clients {
            let column = recorded["same_as"][client.name()].as_str().unwrap_or(client.name());
            let expected: Option<Vec<u32>> = serde_json::from_value(case["partitions"][column].clone()).unwrap();
            let actual: Option<Vec<u32>> = counts.iter().map(|&count| client.partition(&bytes, count)).collect();
            assert_eq!(actual, expected, "{client:?} {case}");
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn further_libraries_and_serializers_are_as_recorded() {
    let recorded: Value = serde_json::from_str(include_str!("../data/conformance/libraries.json")).unwrap();
    let counts: Vec<u32> = serde_json::from_value(recorded["partition_counts"].clone()).unwrap();
    for case in recorded["cases"].as_array().unwrap() {
        let bytes = hex::decode(case["bytes"].as_str().unwrap()).unwrap();
        for client in [Client::RubyKafka, Client::Murmur2Unsigned] {
            let actual: Vec<_> = counts.iter().map(|&count| client.partition(&bytes, count)).collect();
            assert_eq!(Value::from(actual), case["partitions"][client.name()], "{client} {case}");
        }
    }
    for case in recorded["serializers"].as_array().unwrap() {
        let serializer: Serializer = case["serializer"].as_str().unwrap().parse().unwrap();
        let key = partition_lab::sim::Key::of(case["key"].as_str(), serializer).unwrap();
        assert_eq!(Value::from(key.map(|key| hex::encode(key.bytes))), case["bytes"], "{case}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_schema_id_moves_a_key_and_hex_may_be_written_in_many_ways() {
    let route = |name: &str| Client::Java.partition(&name.parse::<Serializer>().unwrap().bytes("acct-17").unwrap(), 12);
    assert_eq!(["avro-string:21", "avro-string:22", "string"].map(route), [7, 5, 8].map(Some));
    assert_eq!(
        [Client::Murmur2Unsigned, Client::Java].map(|client| client.partition(b"cart-1", 12)),
        [11, 3].map(Some)
    );
    for name in ["avro-string", "avro-string:", "avro-long:-1", "avro-long:2147483648", "string:1"] {
        assert!(name.parse::<Serializer>().is_err(), "{name}");
    }
    for text in ["00ff2a", "00 FF 2a", "0x00ff2a", "0x00 0xff 0x2a", r"\x00ff2a", r"\x00\xff\x2a", " 00ff 2a "] {
        assert_eq!(Serializer::Hex.bytes(text).as_deref(), Ok(&[0, 255, 42][..]), "{text}");
    }
    assert!(["0 0", "0x0", "00x1", "zz"].iter().all(|text| Serializer::Hex.bytes(text).is_err()));
}

#[wasm_bindgen_test(unsupported = test)]
fn libraries_are_found_by_name_and_labelled_truly() {
    let find = |query| {
        Vec::from_iter(LIBRARIES.iter().filter(|library| library.answers_to(query)).map(|library| library.client))
    };
    assert_eq!(find("Confluent.Kafka .NET"), [Client::Librdkafka]);
    assert_eq!(find("@confluentinc/kafka-javascript"), [Client::Librdkafka, Client::LibrdkafkaMurmur2]);
    assert_eq!(
        [find("spring"), find("aiokafka"), find("rust-rdkafka")],
        [[Client::Java], [Client::KafkaPython], [Client::Librdkafka]]
    );
    assert!(LIBRARIES.iter().all(|library| library.remedy.is_empty() == library.client.agrees_with_java()));
    assert!(Client::ALL.iter().all(|&client| LIBRARIES.iter().any(|library| library.client == client)));
    let is_default =
        |client: &&Client| LIBRARIES.iter().any(|library| (library.client, library.when) == (**client, When::Default));
    let others = Vec::from_iter(Client::ALL.iter().filter(|client| !is_default(client)).map(|client| client.name()));
    assert_eq!(
        others.join(" "),
        "librdkafka-murmur2 librdkafka-fnv1a kafkajs-legacy sarama-reference kafka-go-hash murmur2-unsigned"
    );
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
