import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.clients.consumer.RoundRobinAssignor;
import org.apache.kafka.clients.consumer.StickyAssignor;
import org.apache.kafka.clients.consumer.SubscriptionPattern;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** The real KafkaConsumer, under either protocol. */
final class GroupClient implements Client, ConsumerRebalanceListener {
    private static final String STRATEGY = "partition.assignment.strategy";
    private static final Map<String, Class<?>> ASSIGNORS = Map.of(
            "range", RangeAssignor.class,
            "roundrobin", RoundRobinAssignor.class,
            "sticky", StickyAssignor.class,
            "cooperative-sticky", CooperativeStickyAssignor.class);

    private final ConsumerApp app;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final String manualCommit;

    GroupClient(ConsumerApp app, Map<String, String> settings) {
        this.app = app;
        Map<String, Object> real = new HashMap<>(settings);
        if (settings.containsKey(STRATEGY)) {
            real.put(STRATEGY, Arrays.stream(settings.get(STRATEGY).split(",")).map(name -> ASSIGNORS.get(name).getName()).toList());
        }
        boolean automatic = Boolean.parseBoolean(settings.getOrDefault("enable.auto.commit", "true"));
        manualCommit = automatic ? "never" : settings.getOrDefault("app.manual.commit", "after-processing");
        consumer = new KafkaConsumer<>(real, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    @Override
    public void subscribe(JsonNode subscription) {
        if (subscription.has("topics")) {
            consumer.subscribe(app.topics(subscription), this);
        } else if (subscription.has("pattern")) {
            consumer.subscribe(Pattern.compile(subscription.get("pattern").asText()), this);
        } else if (subscription.has("re2j")) {
            consumer.subscribe(new SubscriptionPattern(subscription.get("re2j").asText()), this);
        } else if (subscription.has("assign")) {
            List<TopicPartition> partitions = new ArrayList<>();
            subscription.get("assign").forEachEntry((topic, numbers) ->
                    numbers.forEach(number -> partitions.add(new TopicPartition(app.trace.scope + topic, number.asInt()))));
            consumer.assign(partitions);
            app.owned.clear();
            app.owned.addAll(partitions);
        } else {
            consumer.unsubscribe();
            app.owned.clear();
        }
    }

    @Override
    public List<ConsumerRecord<byte[], byte[]>> poll() {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        consumer.poll(POLL).forEach(records::add);
        if (!records.isEmpty()) {
            commitIf("before-processing");
        }
        return records;
    }

    @Override
    public void finish(List<ConsumerRecord<byte[], byte[]>> unprocessed) {
        for (int index = unprocessed.size() - 1; index >= 0; index--) {
            var record = unprocessed.get(index);
            TopicPartition partition = new TopicPartition(record.topic(), record.partition());
            if (consumer.assignment().contains(partition)) {
                consumer.seek(partition, record.offset());
            }
        }
        commitIf("after-processing");
    }

    private void commitIf(String moment) {
        try {
            if (manualCommit.equals(moment)) {
                consumer.commitSync();
            }
        } catch (CommitFailedException | RebalanceInProgressException | TimeoutException exception) {
            app.threw(exception);
        }
    }

    @Override
    public void seek(JsonNode command) {
        String topic = app.trace.scope + command.get("topic").asText();
        TopicPartition partition = new TopicPartition(topic, command.get("partition").asInt());
        switch (command.get("to").asText()) {
            case "earliest" -> consumer.seekToBeginning(List.of(partition));
            case "latest" -> consumer.seekToEnd(List.of(partition));
            default -> consumer.seek(partition, command.get("to").get("offset").asLong());
        }
    }

    @Override
    public void close(Duration timeout) {
        consumer.close(CloseOptions.timeout(timeout));
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        app.owned.addAll(partitions);
        app.callback("assigned", partitions);
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        app.owned.removeAll(partitions);
        app.callback("revoked", partitions);
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
        app.owned.removeAll(partitions);
        app.callback("lost", partitions);
    }
}
