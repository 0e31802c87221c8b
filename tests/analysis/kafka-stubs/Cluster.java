package org.apache.kafka.common;

public record Cluster(int partitions) {
    public java.util.List<String> partitionsForTopic(String topic) {
        return java.util.Collections.nCopies(partitions, topic);
    }
}
