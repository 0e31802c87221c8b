package org.apache.kafka.clients.producer;

/** Prints the record that it is given. */
public record KafkaProducer<K, V>(java.util.Properties props) implements AutoCloseable {
    public java.util.concurrent.Future<RecordMetadata> send(ProducerRecord<K, V> record) {
        byte[] key = record.key() instanceof byte[] raw ? raw : record.key().toString().getBytes(java.nio.charset.StandardCharsets.UTF_8);
        System.out.println(java.util.HexFormat.of().formatHex(key));
        return java.util.concurrent.CompletableFuture.completedFuture(new RecordMetadata(record.partition(), 0, record.timestamp()));
    }

    public void close() {}
}
