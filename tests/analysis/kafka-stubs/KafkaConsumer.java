package org.apache.kafka.clients.consumer;

public record KafkaConsumer<K, V>(java.util.Properties props) implements AutoCloseable {
    public void subscribe(java.util.regex.Pattern pattern) {}

    public ConsumerRecords<K, V> poll(java.time.Duration timeout) {
        return null;
    }

    public void commitSync() {}

    public void close() {}
}
