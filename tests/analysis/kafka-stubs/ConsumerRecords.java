package org.apache.kafka.clients.consumer;

public interface ConsumerRecords<K, V> extends Iterable<ConsumerRecord<K, V>> {}
