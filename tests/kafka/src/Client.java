import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** The calls that a scenario's consumer makes, on a KafkaConsumer or a KafkaShareConsumer. */
interface Client {
    /** Short, since the application takes its commands between two polls. */
    Duration POLL = Duration.ofMillis(100);

    /** No subscription is unsubscribe(). */
    void subscribe(JsonNode subscription);

    List<ConsumerRecord<byte[], byte[]>> poll();

    /** Called often while a record is being processed. */
    default void working() {}

    /** The application is through with the last poll, and gives up these records of it. */
    void finish(List<ConsumerRecord<byte[], byte[]>> unprocessed);

    default void seek(JsonNode command) {
        throw new UnsupportedOperationException("seek");
    }

    void close(Duration timeout);
}
