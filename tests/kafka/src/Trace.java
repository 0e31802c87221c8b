import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** What happened in one run, in milliseconds from the scenario's time zero. docs/recordings.md gives the format. */
final class Trace {
    static final ObjectMapper JSON = new ObjectMapper();
    /** As in the lab, the set-up is made this long before time zero. */
    static final long WARM_UP_MS = 30_000;

    /** Put before every name, so that several runs can share a cluster. */
    final String scope;
    private final long zero;
    private final long endMs;
    private final List<ObjectNode> events = new ArrayList<>();
    private final List<ObjectNode> records = new ArrayList<>();

    Trace(String scope, long warmUpMs, long endMs) {
        this.scope = scope;
        this.zero = System.currentTimeMillis() + warmUpMs;
        this.endMs = endMs;
    }

    long now() {
        return since(System.currentTimeMillis());
    }

    long since(long timestamp) {
        return timestamp - zero;
    }

    boolean isOver() {
        return now() > endMs;
    }

    ObjectNode event(String kind) {
        return event(now(), kind);
    }

    synchronized ObjectNode event(long at, String kind) {
        ObjectNode event = JSON.createObjectNode().put("at", at).put("event", kind);
        if (at <= endMs) {
            events.add(event);
        }
        return event;
    }

    /** Returns the record's number, which travels with it in a header. */
    synchronized int sent(String producer, String key) {
        records.add(JSON.createObjectNode().put("producer", producer).put("key", key).put("sent", now()));
        return records.size() - 1;
    }

    synchronized void acked(int record) {
        if (!isOver()) {
            records.get(record).put("acked", now());
        }
    }

    synchronized void failed(int record, Throwable exception) {
        if (!isOver()) {
            records.get(record).put("failed", now()).put("exception", nameOf(exception));
        }
    }

    synchronized void routed(int record, TopicPartition partition) {
        records.get(record).put("partition", name(partition));
    }

    synchronized void processed(int record, String consumer) {
        if (!isOver()) {
            records.get(record).withArray("processed").addArray().add(consumer).add(now());
        }
    }

    synchronized void stored(int record, TopicPartition partition, long offset, long timestamp) {
        routed(record, partition);
        records.get(record).put("timestamp", since(timestamp)).withArray("offsets").add(offset);
    }

    String name(TopicPartition partition) {
        return partition.toString().substring(scope.length());
    }

    ArrayNode names(Collection<TopicPartition> partitions) {
        var order = Comparator.comparing(TopicPartition::topic).thenComparing(TopicPartition::partition);
        return JSON.valueToTree(partitions.stream().sorted(order).map(this::name).toList());
    }

    /** The exception that Kafka names, without the wrappers that carry it. */
    static String nameOf(Throwable exception) {
        boolean wraps = exception instanceof ExecutionException || exception.getClass() == KafkaException.class;
        return wraps && exception.getCause() != null ? nameOf(exception.getCause()) : exception.getClass().getSimpleName();
    }

    synchronized JsonNode finish(JsonNode end) {
        events.sort(Comparator.comparingLong(event -> event.get("at").asLong()));
        ObjectNode run = JSON.createObjectNode();
        run.putArray("events").addAll(events);
        run.putArray("records").addAll(records);
        return run.set("end", end).deepCopy();
    }
}
