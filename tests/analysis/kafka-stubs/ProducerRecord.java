package org.apache.kafka.clients.producer;

public record ProducerRecord<K, V>(String topic, Integer partition, Long timestamp, K key, V value) {}
