//! Client libraries under their own names, each with the profile that it follows. docs/fidelity.md has the versions.

use super::Client;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Library {
    pub name: &'static str,
    pub language: &'static str,
    pub client: Client,
    pub when: When,
    /// The setting that makes it place keys as Java does, if it takes one.
    pub remedy: &'static str,
    /// A trap of its own: the message `trap-NAME`.
    pub trap: Option<&'static str>,
}

/// When a library follows that profile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum When {
    Default,
    /// It was the default in these versions.
    Formerly(&'static str),
    /// Only with this setting.
    Set(&'static str),
}

const fn library(name: &'static str, language: &'static str, client: Client, remedy: &'static str) -> Library {
    Library { name, language, client, when: When::Default, remedy, trap: None }
}

impl Library {
    const fn when(self, when: When) -> Self {
        Self { when, ..self }
    }

    const fn trap(self, trap: &'static str) -> Self {
        Self { trap: Some(trap), ..self }
    }

    /// Whether each of these words is part of its name or its language.
    pub fn answers_to(&self, query: &str) -> bool {
        let known = format!("{} {} {}", self.name, self.language, self.client).to_lowercase();
        query
            .to_lowercase()
            .replace("confluentinc", "confluent")
            .split([' ', '-', '/', '.', '@'])
            .all(|word| known.contains(word))
    }
}

const MURMUR2: &str = "partitioner=murmur2_random";
const SARAMA: &str = "Producer.Partitioner = NewMurmur2Partitioner";
const KAFKA_GO: &str = "Balancer: Murmur2Balancer{}";

#[rustfmt::skip]
pub const LIBRARIES: &[Library] = &[
    library("kafka-clients", "Java", Client::Java, ""),
    library("Spring for Apache Kafka", "Java", Client::Java, ""),
    library("librdkafka, kcat", "C, C++", Client::Librdkafka, MURMUR2),
    library("librdkafka", "C, C++", Client::LibrdkafkaMurmur2, "").when(When::Set(MURMUR2)),
    library("librdkafka", "C, C++", Client::LibrdkafkaFnv1a, MURMUR2).when(When::Set("partitioner=fnv1a_random")),
    library("confluent-kafka", "Python", Client::Librdkafka, "'partitioner': 'murmur2_random'"),
    library("kafka-python", "Python", Client::KafkaPython, ""),
    library("aiokafka", "Python", Client::KafkaPython, ""),
    library("confluent-kafka-go", "Go", Client::Librdkafka, "\"partitioner\": \"murmur2_random\"").trap("partition-any"),
    library("Sarama", "Go", Client::Sarama, SARAMA),
    library("Sarama", "Go", Client::SaramaReference, SARAMA).when(When::Set("NewReferenceHashPartitioner")),
    library("segmentio/kafka-go", "Go", Client::KafkaGo, KAFKA_GO),
    library("segmentio/kafka-go", "Go", Client::KafkaGoHash, KAFKA_GO).when(When::Set("Balancer: &Hash{}")),
    library("franz-go", "Go", Client::FranzGo, ""),
    library("confluent-kafka-dotnet", ".NET, C#", Client::Librdkafka, "Partitioner = Partitioner.Murmur2Random"),
    library("confluent-kafka-javascript", "JavaScript", Client::Librdkafka, "partitioner: 'murmur2_random'").trap("topic-config"),
    library("confluent-kafka-javascript, KafkaJS API", "JavaScript", Client::LibrdkafkaMurmur2, "").when(When::Set("kafkaJS: {…}")),
    library("node-rdkafka", "JavaScript", Client::Librdkafka, "partitioner: 'murmur2_random'").trap("topic-config"),
    library("KafkaJS", "JavaScript", Client::Kafkajs, ""),
    library("KafkaJS", "JavaScript", Client::KafkajsLegacy, "createPartitioner: Partitioners.DefaultPartitioner").when(When::Formerly("1.x")),
    library("rust-rdkafka", "Rust", Client::Librdkafka, ".set(\"partitioner\", \"murmur2_random\")"),
    library("rdkafka-ruby, Karafka, WaterDrop", "Ruby", Client::Librdkafka, "partitioner: \"murmur2_random\"").trap("partition-key"),
    library("ruby-kafka", "Ruby", Client::RubyKafka, "Kafka::Partitioner.new(hash_function: :murmur2)").trap("partition-key"),
    library("php-rdkafka", "PHP", Client::Librdkafka, "$conf->set('partitioner', 'murmur2_random')"),
    library("KafkaEx", "Elixir", Client::Murmur2Unsigned, "KafkaEx.Producer.Partitioner.Default").when(When::Formerly("0.10")),
];
