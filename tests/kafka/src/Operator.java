import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.tools.consumer.group.ConsumerGroupCommand;

/** What a scenario does with the Admin client and Kafka's own tools. */
final class Operator implements AutoCloseable {
    private final Cluster cluster;
    private final Trace trace;
    private final Admin admin;
    private final Map<String, JsonNode> topics = new HashMap<>();
    private final Map<String, Integer> firstBrokers = new HashMap<>();
    private final Map<String, Integer> counts = new HashMap<>();

    Operator(Cluster cluster, Trace trace) {
        this.cluster = cluster;
        this.trace = trace;
        admin = cluster.admin();
    }

    /** With every broker up, replicas go where the lab puts them. */
    void createTopic(JsonNode spec, boolean allUp) throws ExecutionException, InterruptedException {
        String name = spec.get("name").asText();
        int count = spec.get("partitions").asInt();
        int replicas = spec.path("replicas").asInt(1);
        topics.put(name, spec);
        firstBrokers.put(name, counts.values().stream().mapToInt(Integer::intValue).sum());
        NewTopic topic = new NewTopic(trace.scope + name, count, (short) replicas);
        if (spec.has("assignment") || allUp && replicas <= cluster.brokers.size()) {
            Map<Integer, List<Integer>> placed = new HashMap<>();
            IntStream.range(0, count).forEach(partition -> placed.put(partition, place(name, partition)));
            topic = new NewTopic(trace.scope + name, placed);
        }
        admin.createTopics(List.of(topic.configs(Play.settings(spec)))).all().get();
        counts.put(name, count);
    }

    private List<Integer> place(String topic, int partition) {
        JsonNode rows = topics.get(topic).path("assignment");
        if (!rows.isEmpty()) {
            return rows.get(partition % rows.size()).valueStream().map(JsonNode::asInt).toList();
        }
        List<Integer> brokers = IntStream.range(0, cluster.brokers.size()).boxed().toList();
        return Cluster.inTurn(brokers, firstBrokers.get(topic) + partition, topics.get(topic).path("replicas").asInt(1));
    }

    void grow(String topic, int count) throws ExecutionException, InterruptedException {
        var placed = IntStream.range(counts.get(topic), count).mapToObj(partition -> place(topic, partition)).toList();
        admin.createPartitions(Map.of(trace.scope + topic, NewPartitions.increaseTo(count, placed))).all().get();
        counts.put(topic, count);
    }

    void deleteTopic(String topic) throws ExecutionException, InterruptedException {
        admin.deleteTopics(List.of(trace.scope + topic)).all().get();
        counts.remove(topic);
    }

    void configure(ConfigResource.Type type, String name, Map<String, String> changes)
            throws ExecutionException, InterruptedException {
        List<AlterConfigOp> operations = new ArrayList<>();
        changes.forEach((key, value) -> operations.add(new AlterConfigOp(new ConfigEntry(key, value), AlterConfigOp.OpType.SET)));
        admin.incrementalAlterConfigs(Map.of(new ConfigResource(type, trace.scope + name), operations)).all().get();
    }

    void electLeaders(String type) throws ExecutionException, InterruptedException {
        admin.electLeaders(ElectionType.valueOf(type.toUpperCase(Locale.ROOT)), null).partitions().get();
    }

    /** Says whether the tool agreed to it. */
    boolean resetOffsets(String group, JsonNode to) {
        String target = to.isTextual() ? "--to-" + to.asText() : "--to-offset=" + to.get("offset");
        return !groupTool(group, "--reset-offsets", "--all-topics", "--execute", target).contains("Error");
    }

    ObjectNode describe(String group, boolean shared) throws InterruptedException {
        String id = trace.scope + group;
        ObjectNode result = Trace.JSON.createObjectNode();
        try {
            if (shared) {
                var found = admin.describeShareGroups(List.of(id)).all().get().get(id);
                result.put("state", found.groupState().toString()).put("epoch", found.groupEpoch());
                found.members().forEach(member -> result.withObject("shares")
                        .set(member.clientId().substring(trace.scope.length()), trace.names(member.assignment().topicPartitions())));
                return result;
            }
            var options = new DescribeConsumerGroupsOptions().timeoutMs(5000);
            var found = admin.describeConsumerGroups(List.of(id), options).all().get().get(id);
            result.put("state", found.groupState().toString()).put("epoch", found.groupEpoch().orElse(null));
            admin.listConsumerGroupOffsets(id).partitionsToOffsetAndMetadata().get()
                    .forEach((partition, offset) -> result.withObject("committed").put(trace.name(partition), offset.offset()));
        } catch (ExecutionException exception) {
            result.put("exception", Trace.nameOf(exception));
        }
        return result.put("describe", groupTool(group, "--describe"));
    }

    /** What kafka-consumer-groups prints, on both streams. */
    private String groupTool(String group, String... arguments) {
        List<String> all = new ArrayList<>(List.of("--bootstrap-server", cluster.bootstrap(), "--group", trace.scope + group));
        all.addAll(List.of(arguments));
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        synchronized (Operator.class) {
            PrintStream out = System.out;
            PrintStream err = System.err;
            System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
            System.setErr(System.out);
            try {
                ConsumerGroupCommand.main(all.toArray(String[]::new));
            } finally {
                System.setOut(out);
                System.setErr(err);
            }
        }
        return printed.toString(StandardCharsets.UTF_8);
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
