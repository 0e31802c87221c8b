import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.metadata.BrokerRegistrationChangeRecord;
import org.apache.kafka.common.metadata.PartitionChangeRecord;
import org.apache.kafka.common.metadata.PartitionRecord;
import org.apache.kafka.common.metadata.RemoveTopicRecord;
import org.apache.kafka.common.metadata.TopicRecord;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.metadata.MetadataRecordSerde;
import org.apache.kafka.metadata.PartitionRegistration;

/** Reads what the cluster wrote to disk: the controller's decisions with their times, and the records that it kept. */
final class Logs {
    private final Trace trace;
    private final Map<Uuid, String> topics = new HashMap<>();
    private final Map<TopicPartition, PartitionRegistration> partitions = new HashMap<>();
    private final Map<TopicPartition, Integer> lastLeaders = new HashMap<>();

    Logs(Trace trace) {
        this.trace = trace;
    }

    void read(Cluster cluster) throws IOException {
        for (Record record : records(cluster.controllerFolder, "__cluster_metadata-0")) {
            ApiMessage message = new MetadataRecordSerde().read(new ByteBufferAccessor(record.value()), record.valueSize()).message();
            replay(trace.since(record.timestamp()), message);
        }
        for (var leader : lastLeaders.entrySet()) {
            for (Record record : records(cluster.brokers.get(leader.getValue()).folder, leader.getKey().toString())) {
                int number = Integer.parseInt(new String(record.headers()[0].value(), StandardCharsets.UTF_8));
                trace.stored(number, leader.getKey(), record.offset(), record.timestamp());
            }
        }
    }

    private void replay(long at, ApiMessage message) {
        if (message instanceof TopicRecord topic && topic.name().startsWith(trace.scope) && !topic.name().startsWith("__")) {
            topics.put(topic.topicId(), topic.name());
        } else if (message instanceof RemoveTopicRecord removal) {
            String name = topics.remove(removal.topicId());
            lastLeaders.keySet().removeIf(partition -> partition.topic().equals(name));
        } else if (message instanceof PartitionRecord created && topics.containsKey(created.topicId())) {
            update(at, new TopicPartition(topics.get(created.topicId()), created.partitionId()), new PartitionRegistration(created));
        } else if (message instanceof PartitionChangeRecord change && topics.containsKey(change.topicId())) {
            TopicPartition partition = new TopicPartition(topics.get(change.topicId()), change.partitionId());
            update(at, partition, partitions.get(partition).merge(change));
        } else if (message instanceof BrokerRegistrationChangeRecord change && change.fenced() != 0 && at >= 0) {
            trace.event(at, change.fenced() > 0 ? "fenced" : "unfenced").put("broker", change.brokerId());
        }
    }

    private void update(long at, TopicPartition partition, PartitionRegistration state) {
        partitions.put(partition, state);
        if (state.leader >= 0) {
            lastLeaders.put(partition, state.leader);
        }
        if (at >= 0) {
            ObjectNode event = trace.event(at, "replicas").put("partition", trace.name(partition));
            event.put("leader", state.leader < 0 ? null : state.leader).putPOJO("isr", state.isr).putPOJO("elr", state.elr);
        }
    }

    private static List<Record> records(Path node, String partition) throws IOException {
        List<Record> records = new ArrayList<>();
        try (Stream<Path> files = Files.list(node.resolve("data").resolve(partition))) {
            for (Path segment : files.filter(file -> file.toString().endsWith(".log")).sorted().toList()) {
                for (var batch : MemoryRecords.readableRecords(ByteBuffer.wrap(Files.readAllBytes(segment))).batches()) {
                    if (!batch.isControlBatch()) {
                        batch.forEach(records::add);
                    }
                }
            }
        }
        return records;
    }
}
