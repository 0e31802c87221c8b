import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.clients.consumer.AcknowledgeType;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** The real KafkaShareConsumer. It accepts implicitly, and acknowledges explicitly in every other way. */
final class ShareClient implements Client {
    private static final long RENEW_EVERY_MS = 5000;

    private final ConsumerApp app;
    private final KafkaShareConsumer<byte[], byte[]> consumer;
    private final AcknowledgeType outcome;
    private List<ConsumerRecord<byte[], byte[]>> held = List.of();
    private long lockedAt;

    ShareClient(ConsumerApp app, Map<String, String> settings) {
        this.app = app;
        outcome = AcknowledgeType.valueOf(settings.getOrDefault("app.acknowledge", "accept").toUpperCase(Locale.ROOT));
        Map<String, Object> real = new HashMap<>(settings);
        real.put("share.acknowledgement.mode", outcome == AcknowledgeType.ACCEPT ? "implicit" : "explicit");
        consumer = new KafkaShareConsumer<>(real, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    @Override
    public void subscribe(JsonNode subscription) {
        if (subscription.has("topics")) {
            consumer.subscribe(app.topics(subscription));
        } else {
            consumer.unsubscribe();
        }
    }

    @Override
    public List<ConsumerRecord<byte[], byte[]>> poll() {
        held = new ArrayList<>();
        consumer.poll(POLL).forEach(held::add);
        lockedAt = app.trace.now();
        return held;
    }

    /** Renewed records come back from poll(). */
    @Override
    public void working() {
        if (outcome == AcknowledgeType.RENEW && app.trace.now() - lockedAt > RENEW_EVERY_MS) {
            held.forEach(record -> consumer.acknowledge(record, AcknowledgeType.RENEW));
            do {
                poll();
            } while (held.isEmpty() && !app.trace.isOver());
        }
    }

    @Override
    public void finish(List<ConsumerRecord<byte[], byte[]>> unprocessed) {
        if (outcome != AcknowledgeType.ACCEPT && unprocessed.isEmpty()) {
            AcknowledgeType last = outcome == AcknowledgeType.RENEW ? AcknowledgeType.ACCEPT : outcome;
            held.forEach(record -> consumer.acknowledge(record, last));
        }
    }

    @Override
    public void close(Duration timeout) {
        consumer.close(timeout);
    }
}
