package org.apache.kafka.clients.consumer;

public record ConsumerRecord<K, V>(int partition, long offset, V value) {}
