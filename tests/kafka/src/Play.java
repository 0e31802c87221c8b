import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigResource;

/** Plays one scenario on a real cluster, from its set-up to its `atMs`. */
final class Play {
    /** A setting of the group on the broker, which scenarios keep among the consumers' own. */
    static final String SHARE_RESET = "share.auto.offset.reset";

    private final JsonNode scenario;
    private final Cluster cluster;
    private final Trace trace;
    private final Operator operator;
    private final Map<String, ProducerApp> producers = new HashMap<>();
    private final Map<String, ConsumerApp> consumers = new LinkedHashMap<>();
    private final Map<String, ObjectNode> groups = new LinkedHashMap<>();
    private final Set<Integer> brokersDown = new HashSet<>();

    Play(JsonNode scenario, Cluster cluster, String scope, long warmUpMs) {
        this.scenario = scenario;
        this.cluster = cluster;
        trace = new Trace(scope, warmUpMs, scenario.get("atMs").asLong());
        operator = new Operator(cluster, trace);
    }

    static Map<String, String> settings(JsonNode spec) {
        Map<String, String> settings = new HashMap<>();
        spec.path("config").forEachEntry((name, value) -> settings.put(name, value.asText()));
        return settings;
    }

    JsonNode run() throws Exception {
        try (operator) {
            for (JsonNode topic : scenario.path("topics")) {
                operator.createTopic(topic, true);
            }
            scenario.path("producers").forEach(this::addProducer);
            for (JsonNode group : scenario.path("groups")) {
                addGroup(group);
            }
            int number = 0;
            for (JsonNode timed : scenario.path("commands")) {
                Threads.sleep(timed.get(0).asDouble() - trace.now());
                attempt(timed.get(1), ++number);
            }
            Threads.sleep(scenario.get("atMs").asDouble() - trace.now());
            return finish();
        } finally {
            producers.values().forEach(ProducerApp::close);
            consumers.values().forEach(ConsumerApp::discard);
        }
    }

    private JsonNode finish() throws Exception {
        ObjectNode end = Trace.JSON.createObjectNode().put("scope", trace.scope);
        consumers.forEach((name, consumer) -> end.withObject("owners").set(name, trace.names(consumer.owned)));
        consumers.forEach((name, consumer) -> end.withObject("consumers").put(name, consumer.group));
        for (var group : groups.entrySet()) {
            boolean shared = group.getValue().path("type").asText().equals("share");
            end.withObject("groups").set(group.getKey(), operator.describe(group.getKey(), shared));
        }
        new Logs(trace).read(cluster);
        return trace.finish(end);
    }

    private void attempt(JsonNode command, int number) throws InterruptedException {
        try {
            apply(command, () -> trace.event("refused").put("command", number));
        } catch (KafkaException | ExecutionException | IllegalArgumentException refusal) {
            trace.event("refused").put("command", number).put("exception", Trace.nameOf(refusal));
        }
    }

    private void apply(JsonNode command, Runnable refused) throws ExecutionException, InterruptedException {
        ProducerApp producer = producers.get(command.path("producer").asText());
        ConsumerApp consumer = consumers.get(command.path("consumer").asText());
        String topic = command.path("topic").asText();
        String group = command.path("group").asText();
        switch (command.get("do").asText()) {
            case "send" -> producer.send(command);
            case "burst" -> producer.burst(command);
            case "set-traffic" -> producer.setTraffic(command.path("traffic"));
            case "set-categories" -> producer.setCategories(command.get("categories"));
            case "add-producer" -> addProducer(command);
            case "set-producer" -> producer.configure(settings(command));
            case "create-topic" -> operator.createTopic(command, brokersDown.isEmpty());
            case "set-partitions" -> operator.grow(topic, command.get("partitions").asInt());
            case "set-topic" -> operator.configure(ConfigResource.Type.TOPIC, topic, settings(command));
            case "delete-topic" -> operator.deleteTopic(topic);
            // Running brokers cannot take these, so they are only checked.
            case "set-cluster" -> cluster.check(settings(command));
            case "broker" -> setFault(command.get("broker").asInt(), command.get("fault"));
            case "elect-leaders" -> operator.electLeaders(command.get("type").asText());
            case "add-group" -> addGroup(command);
            case "set-group" -> setGroup(group, command);
            case "reset-offsets" -> {
                if (!operator.resetOffsets(group, command.get("to"))) {
                    refused.run();
                }
            }
            case "add-consumer" -> addConsumer(command.get("consumer"), group);
            case "set-consumer" -> consumer.configure(settings(command));
            case "subscribe" -> consumer.subscribe(command.path("subscription"), refused);
            case "seek" -> consumer.seek(command, refused);
            case "consumer" -> consumer.act(command.get("action").asText());
            default -> throw new UnsupportedOperationException("command " + command);
        }
    }

    private void setFault(int broker, JsonNode fault) {
        brokersDown.remove(broker);
        if (Set.of("stop", "shutdown").contains(fault.asText())) {
            brokersDown.add(broker);
        }
        cluster.brokers.get(broker).setFault(fault);
    }

    private void addProducer(JsonNode spec) {
        Keys.Draws draws = new Keys.Draws(scenario.path("seed").asLong(1), producers.size());
        producers.put(spec.get("name").asText(), new ProducerApp(spec, draws, trace, cluster));
    }

    private void addGroup(JsonNode spec) throws ExecutionException, InterruptedException {
        String name = spec.get("name").asText();
        if (settings(spec).containsKey(SHARE_RESET)) {
            operator.configure(ConfigResource.Type.GROUP, name, Map.of(SHARE_RESET, settings(spec).get(SHARE_RESET)));
        }
        groups.put(name, spec.deepCopy());
        spec.path("consumers").forEach(consumer -> addConsumer(consumer, name));
    }

    private void setGroup(String group, JsonNode command) {
        groups.get(group).withObject("config").setAll((ObjectNode) command.get("config"));
        consumers.values().stream().filter(each -> each.group.equals(group)).forEach(each -> each.configure(settings(command)));
    }

    private void addConsumer(JsonNode spec, String group) {
        ConsumerApp consumer = new ConsumerApp(spec, groups.get(group), trace, cluster);
        consumers.put(spec.get("name").asText(), consumer);
        if (trace.now() < 0) {
            consumer.awaitJoin();
        }
    }
}
