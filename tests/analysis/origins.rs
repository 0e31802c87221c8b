//! Which client wrote this?

use partition_lab::analysis::Question;
use partition_lab::analysis::origin::{Origin, Sighting, Verdict, Writer, find, writers};
use partition_lab::kafka::{Client, Serializer};

fn keys(prefix: &str, count: u32) -> Vec<String> {
    (0..count).map(|number| format!("{prefix}{}", 1000 + 37 * number)).collect()
}

fn written(keys: &[String], client: Client, serializer: Serializer, partitions: u32) -> Vec<Sighting<'_>> {
    let place = |key: &str| client.partition(&serializer.bytes(key).unwrap(), partitions).unwrap();
    keys.iter().map(|key| Sighting { key, partition: place(key), records: 1 }).collect()
}

fn origin(mut sightings: Vec<Sighting>, partitions: u32) -> Origin {
    sightings.sort_by_key(|sighting| (sighting.key, sighting.partition));
    sightings.dedup();
    find(&sightings, partitions).unwrap()
}

#[test]
fn every_writer_is_found_among_those_that_agree_with_it() {
    let keys = keys("", 30);
    for &client in Client::ALL.iter().filter(|client| !client.ignores_keys()) {
        for serializer in Serializer::all(100_021).into_iter().filter(|&serializer| serializer != Serializer::Uuid) {
            let sightings = written(&keys, client, serializer, 12);
            let found = writers(&sightings, 12);
            assert!(found.contains(&Writer { client, serializer }), "{client} {serializer}");
            assert!(found.iter().all(|other| written(&keys, other.client, other.serializer, 12) == sightings));
        }
    }
}

#[test]
fn two_producers_a_grown_topic_and_an_ignored_key_are_told_apart() {
    let keys = keys("cart-", 40);
    let by = |client, partitions| written(&keys, client, Serializer::String, partitions);
    let java = || by(Client::Java, 12);
    assert!(matches!(
        origin([java(), by(Client::Librdkafka, 12)[..9].into()].concat(), 12).verdict,
        Verdict::Two { first, second, is_sure: true, .. } if (first[0].client, second[0].client) == (Client::Java, Client::Librdkafka)
    ));
    assert!(matches!(origin([java(), by(Client::Java, 7)].concat(), 12).verdict, Verdict::Grew { from: 7, .. }));
    assert!(matches!(
        origin([6, 12, 24].map(|count| by(Client::Java, count)).concat(), 24).verdict,
        Verdict::Grew { from: 6, to: 24, .. }
    ));
    assert!(matches!(origin([by(Client::Java, 1), java()].concat(), 12).verdict, Verdict::Grew { from: 1, .. }));
    let in_turn = (0..120).map(|turn| Sighting { key: &keys[turn % 7], partition: turn as u32 % 12, records: 1 });
    assert!(matches!(origin(in_turn.collect(), 12).verdict, Verdict::Ignored { partitions: 12, .. }));
    let custom = (0..).zip(&keys).map(|(number, key)| Sighting { key, partition: number % 12, records: 1 });
    assert!(matches!(origin(custom.collect(), 12).verdict, Verdict::Unknown { closest, .. } if closest.is_empty()));
    let mut one_off = java();
    one_off[0].partition = (one_off[0].partition + 1) % 12;
    assert!(
        matches!(origin(one_off, 12).verdict, Verdict::Unknown { closest, missed: 1 } if closest[0].client == Client::Java)
    );
    assert!(matches!(origin(java()[..2].into(), 12).verdict, Verdict::One { is_sure: false, .. }));
}

#[test]
fn a_dump_corrects_the_question() {
    let keys = keys("cart-", 40);
    for partitions in [6, 12, 30, 100] {
        let found = origin(written(&keys, Client::Librdkafka, Serializer::Json, partitions), 12);
        let question = Question::default().corrected_by(&found).unwrap();
        assert_eq!(
            (question.partitions, question.client, question.serializer, question.other_client),
            (partitions, Client::Librdkafka, Serializer::Json, Client::Java)
        );
        assert_eq!(question.corrected_by(&found), None);
    }
}
