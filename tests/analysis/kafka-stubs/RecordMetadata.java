package org.apache.kafka.clients.producer;

public record RecordMetadata(int partition, long offset, long timestamp) {}
