//! The exported CSV. `tests/live` runs the exported code.

use partition_lab::analysis::{KeyCounts, Question, export};
use partition_lab::kafka::{Client, Serializer};

#[path = "../data/hostile.rs"]
mod hostile;
use hostile::HOSTILE;

#[test]
fn csv_holds_no_formula_and_every_key_exactly() {
    let keys = KeyCounts::from_weights(
        &[&HOSTILE[..], &["@a", "-1", " +b"]].concat().iter().map(|key| (Some(key.to_string()), 1)).collect::<Vec<_>>(),
    )
    .unwrap();
    let question = Question {
        client: Client::Java,
        serializer: Serializer::String,
        partitions: 12,
        grown_to: 24,
        other_client: Client::Sarama,
        may_split: false,
    };
    let bytes = export::csv(&keys, &question).unwrap();
    let rows: Vec<csv::StringRecord> = csv::Reader::from_reader(&bytes[..]).records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), keys.distinct());
    for (row, key) in rows.iter().zip(keys.keys()) {
        assert!(!row[0].trim_start().starts_with(['=', '+', '-', '@']));
        assert_eq!(
            (row[2].parse().ok(), &row[5][2..]),
            (Client::Java.partition(key.as_bytes(), 12), &hex::encode(key)[..])
        );
    }
}
