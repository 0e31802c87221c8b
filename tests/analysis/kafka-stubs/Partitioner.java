package org.apache.kafka.clients.producer;

public interface Partitioner extends java.io.Closeable {
    int partition(String topic, Object key, byte[] keyBytes, Object value, byte[] valueBytes, org.apache.kafka.common.Cluster cluster);

    void configure(java.util.Map<String, ?> configs);

    void close();
}
