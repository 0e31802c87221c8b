import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListShareGroupOffsetsSpec;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;

/**
 * One real broker for `tests/live`. It prints the bootstrap address, then reads a JSON request from each line of stdin.
 * Requests run at once, so each answer is a line with the request's `id` and a `result` or an `error`.
 */
final class Serve {
    interface Handler {
        Object answer(JsonNode request) throws Exception;
    }

    private static final Duration LIFETIME = Duration.ofMinutes(3);
    /** Not System.out, which Kafka's tools borrow. */
    private static final PrintStream ANSWERS =
            new PrintStream(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.UTF_8);
    /** Lets a group ask for a short lock. Every default stays Kafka's. */
    private static final Map<String, String> SETTINGS = Map.of("group.share.min.record.lock.duration.ms", "1000");

    private final Cluster cluster;
    private final Admin admin;
    private final KafkaProducer<String, String> producer;

    private Serve(Cluster cluster) {
        this.cluster = cluster;
        admin = cluster.admin();
        Map<String, Object> address = Map.of("bootstrap.servers", cluster.bootstrap());
        producer = new KafkaProducer<>(address, new StringSerializer(), new StringSerializer());
    }

    /** However it exits, the cluster's shutdown hook stops the cluster. */
    public static void main(String[] args) {
        System.setOut(System.err);
        Threads.start("lifetime", () -> {
            Threads.sleep(LIFETIME.toMillis());
            System.err.println("The broker's " + LIFETIME.toMinutes() + " minutes are over.");
            System.exit(1);
        });
        try {
            Serve serve = new Serve(new Cluster(1, List.of(0), SETTINGS));
            ANSWERS.println(serve.cluster.bootstrap());
            answerRequests(serve::answer);
            System.exit(0);
        } catch (Exception failure) {
            failure.printStackTrace();
            System.exit(1);
        }
    }

    /** Returns when stdin closes. */
    static void answerRequests(Handler handler) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            JsonNode request = Trace.JSON.readTree(line);
            Threads.start("request", () -> {
                ObjectNode answer = Trace.JSON.createObjectNode().set("id", request.get("id"));
                try {
                    answer.set("result", Trace.JSON.valueToTree(handler.answer(request)));
                } catch (Throwable failure) {
                    answer.put("error", Utils.stackTrace(failure));
                }
                ANSWERS.println(answer);
            });
        }
    }

    private Object answer(JsonNode request) throws Exception {
        String topic = request.path("topic").asText();
        String group = request.path("group").asText();
        switch (request.get("do").asText()) {
            case "play":
                String scope = request.get("scope").asText();
                return new Play(request.get("scenario"), cluster, scope, request.get("warmUpMs").asLong()).run();
            case "create-topic":
                createTopic(topic, request.get("partitions").asInt());
                return null;
            case "write":
                int partition = request.get("partition").asInt();
                return producer.send(new ProducerRecord<>(topic, partition, null, request.get("value").asText())).get().offset();
            case "read":
                return read(topic);
            case "set-group":
                try (Operator operator = new Operator(cluster, new Trace("", 0, 0))) {
                    operator.configure(ConfigResource.Type.GROUP, group, Play.settings(request));
                }
                return null;
            case "describe-group":
                return describeGroup(group);
            case "committed":
                return committed(group);
            case "share-lag":
                return shareLag(group);
            default:
                throw new UnsupportedOperationException("request " + request);
        }
    }

    /** Returns once every partition answers, so that a producer with no retries can write to it. */
    private void createTopic(String topic, int count) throws ExecutionException, InterruptedException {
        admin.createTopics(List.of(new NewTopic(topic, count, (short) 1))).all().get();
        try (KafkaConsumer<byte[], byte[]> consumer = reader()) {
            consumer.endOffsets(partitions(topic, count));
        }
    }

    private static List<TopicPartition> partitions(String topic, int count) {
        return IntStream.range(0, count).mapToObj(number -> new TopicPartition(topic, number)).toList();
    }

    private KafkaConsumer<byte[], byte[]> reader() {
        Map<String, Object> settings = Map.of("bootstrap.servers", cluster.bootstrap(), "fetch.max.wait.ms", "10");
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** Every record of the topic, with its key and value in hex. */
    private ArrayNode read(String topic) {
        ArrayNode records = Trace.JSON.createArrayNode();
        try (KafkaConsumer<byte[], byte[]> consumer = reader()) {
            List<TopicPartition> partitions = partitions(topic, consumer.partitionsFor(topic).size());
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            while (partitions.stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> records.addObject()
                        .put("partition", record.partition())
                        .put("offset", record.offset())
                        .put("timestamp", record.timestamp())
                        .put("key", hex(record.key()))
                        .put("value", hex(record.value())));
            }
        }
        return records;
    }

    private static String hex(byte[] bytes) {
        return bytes == null ? null : HexFormat.of().formatHex(bytes);
    }

    /** Null if the broker has not heard of the group. */
    private ObjectNode describeGroup(String group) throws ExecutionException, InterruptedException {
        try {
            var found = admin.describeConsumerGroups(List.of(group)).all().get().get(group);
            ObjectNode result = Trace.JSON.createObjectNode();
            result.put("type", found.type().toString()).put("assignor", found.partitionAssignor());
            ArrayNode members = result.putArray("members");
            found.members().forEach(member ->
                    members.addObject().put("client", member.clientId()).put("instance", member.groupInstanceId().orElse(null)));
            return result;
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof GroupIdNotFoundException) {
                return null;
            }
            throw failure;
        }
    }

    private ObjectNode committed(String group) throws ExecutionException, InterruptedException {
        ObjectNode offsets = Trace.JSON.createObjectNode();
        admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get()
                .forEach((partition, offset) -> offsets.put(partition.toString(), offset.offset()));
        return offsets;
    }

    /** How many records of each partition a share group has yet to finish with, where the broker knows. */
    private ObjectNode shareLag(String group) throws ExecutionException, InterruptedException {
        ObjectNode lags = Trace.JSON.createObjectNode();
        try {
            var found = admin.listShareGroupOffsets(Map.of(group, new ListShareGroupOffsetsSpec())).all().get().get(group);
            found.forEach((partition, offsets) -> {
                if (offsets != null) {
                    offsets.lag().ifPresent(lag -> lags.put(partition.toString(), lag));
                }
            });
        } catch (ExecutionException failure) {
            if (!(failure.getCause() instanceof GroupIdNotFoundException || failure.getCause() instanceof RetriableException)) {
                throw failure;
            }
        }
        return lags;
    }
}
