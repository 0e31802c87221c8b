import com.fasterxml.jackson.databind.JsonNode;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;

/** A custom partitioner: listed keys go to their row's first partition, and all others anywhere. */
public final class TablePartitioner implements Partitioner {
    static final String TABLE = "rig.table";

    private JsonNode table;

    @Override
    public void configure(Map<String, ?> settings) {
        table = (JsonNode) settings.get(TABLE);
    }

    @Override
    public int partition(String topic, Object key, byte[] keyBytes, Object value, byte[] valueBytes, Cluster cluster) {
        String text = keyBytes == null ? null : new String(keyBytes, StandardCharsets.UTF_8);
        for (JsonNode rule : table.path("rules")) {
            if (rule.get("keys").valueStream().anyMatch(listed -> listed.asText().equals(text))) {
                return rule.get("partitions").get(0).asInt();
            }
        }
        return ThreadLocalRandom.current().nextInt(cluster.partitionCountForTopic(topic));
    }

    @Override
    public void close() {}
}
