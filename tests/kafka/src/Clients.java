import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * `Clients assignments|defaults FILE GO_PROGRAM` runs the consumers of other libraries against a real broker, and saves
 * what they said to it. A step of `clients/plays.json` has members join, as `+NAME TOPICS [INSTANCE]`, or leave, as `-NAME`.
 */
final class Clients {
    private static final String FOLDER = "tests/kafka/clients/";
    private static final String ALL = "range roundrobin sticky cooperative-sticky";
    private static final int PLAYS_AT_ONCE = 30;
    private static final long QUIET_MS = 1500;
    private static final long PATIENCE_MS = 25_000;
    /** Twice the longest metadata age, since Sarama's refresh and its check for new partitions can miss each other. */
    private static final Duration WATCH = Duration.ofSeconds(1230);
    private static final long RECORD_GAP_MS = 200;

    private final Cluster cluster;
    private final List<Library> libraries;
    private final Generations generations = new Generations();

    private Clients(Cluster cluster, String go) throws Exception {
        this.cluster = cluster;
        String broker = cluster.bootstrap();
        libraries = List.of(
                new Library("librdkafka", "range roundrobin cooperative-sticky", broker, "python3", FOLDER + "consumers.py"),
                new Library("kafka-python", ALL, broker, "python3", FOLDER + "consumers.py"),
                new Library("kafkajs", "roundrobin", broker, "node", FOLDER + "kafkajs.js"),
                new Library("sarama", ALL, broker, go),
                new Library("franz-go", ALL, broker, go),
                new Library("kafka-go", "range roundrobin", broker, go));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> libraries.forEach(Library::close)));
    }

    public static void main(String[] args) {
        try (Cluster cluster = new Cluster(1, List.of(0), Map.of("group.initial.rebalance.delay.ms", "1000"))) {
            Clients clients = new Clients(cluster, args[2]);
            Set<String> lines = args[0].equals("defaults") ? clients.defaults() : clients.assignments();
            clients.libraries.forEach(Library::close);
            Files.writeString(Path.of(args[1]), "[\n" + String.join(",\n", lines) + "\n]\n");
        } catch (Exception failure) {
            failure.printStackTrace();
            System.exit(1);
        }
        System.exit(0);
    }

    /** One consumer of each library, on a topic that has records already, gets more, and then gains a partition. */
    private Set<String> defaults() throws Exception {
        Map<String, Habits> habits = new TreeMap<>();
        Map<String, Object> address = Map.of("bootstrap.servers", cluster.bootstrap());
        try (Admin admin = cluster.admin();
                var producer = new KafkaProducer<>(address, new StringSerializer(), new StringSerializer())) {
            admin.createTopics(List.of(new NewTopic("orders", 1, (short) 1))).all().get();
            var record = new ProducerRecord<>("orders", 0, "key", "value");
            producer.send(record).get();
            libraries.forEach(library -> habits.put(library.name, new Habits()));
            cluster.onlooker = (header, body) -> {
                if (habits.containsKey(header.clientId())) {
                    habits.get(header.clientId()).note(header, body);
                }
                return true;
            };
            for (Library library : libraries) {
                library.join(library.name, library.name, "", List.of("orders"), "");
            }
            long end = System.currentTimeMillis() + WATCH.toMillis();
            for (int sent = 0; System.currentTimeMillis() < end; sent++) {
                producer.send(record);
                Threads.sleep(RECORD_GAP_MS);
                if (sent * RECORD_GAP_MS == 40_000) {
                    admin.createPartitions(Map.of("orders", NewPartitions.increaseTo(2))).all().get();
                }
            }
        }
        Set<String> lines = new TreeSet<>();
        habits.forEach((name, seen) -> lines.add(named(name).put("record_gap_ms", RECORD_GAP_MS).setAll(seen.summary()).toString()));
        return lines;
    }

    private Set<String> assignments() throws Exception {
        JsonNode script = Trace.JSON.readTree(Path.of(FOLDER, "plays.json").toFile());
        try (Admin admin = cluster.admin()) {
            var topics = script.get("topics").propertyStream();
            admin.createTopics(topics.map(each -> new NewTopic(each.getKey(), each.getValue().asInt(), (short) 1)).toList()).all().get();
        }
        // KafkaJS gives up on a topic that the broker has yet to hear of.
        Threads.sleep(5000);
        cluster.onlooker = generations;
        Set<String> cases = new ConcurrentSkipListSet<>();
        var pool = Executors.newFixedThreadPool(PLAYS_AT_ONCE);
        List<Future<?>> plays = new ArrayList<>();
        for (JsonNode steps : script.get("plays")) {
            for (Library library : libraries) {
                for (String assignor : library.assignors) {
                    String group = library.name + "." + assignor + "." + plays.size() + ".";
                    plays.add(pool.submit(() -> cases.addAll(play(library, assignor, group, steps, script.get("topics")))));
                }
            }
        }
        for (Future<?> play : plays) {
            play.get();
        }
        Set<String> lines = new TreeSet<>();
        for (String line : cases) {
            lines.add(withOutcomes((ObjectNode) Trace.JSON.readTree(line)).toString());
        }
        return lines;
    }

    /** One run says little of an assignor that follows Go's map order. */
    private ObjectNode withOutcomes(ObjectNode recorded) throws Exception {
        String client = recorded.get("client").asText();
        String assignor = recorded.get("assignor").asText();
        if (List.of("sarama", "franz-go").contains(client) && assignor.endsWith("sticky")) {
            Library library = libraries.stream().filter(each -> each.name.equals(client)).findAny().orElseThrow();
            recorded.set("counts", library.repeat(assignor, recorded));
        }
        return recorded;
    }

    private List<String> play(Library library, String assignor, String group, JsonNode steps, JsonNode topics) throws Exception {
        Set<String> present = new TreeSet<>();
        for (JsonNode step : steps) {
            for (String move : step.asText().split("; ")) {
                String[] words = move.substring(1).split(" ");
                if (move.startsWith("+")) {
                    String instance = words.length > 2 && library.hasStaticMembers() ? words[2] : "";
                    library.join(group, words[0], assignor, List.of(words[1].split(",")), instance);
                    present.add(words[0]);
                } else {
                    library.leave(group, words[0]);
                    present.remove(words[0]);
                }
            }
            if (!settles(group, present.size())) {
                System.err.println(group + " did not settle after " + step);
                break;
            }
        }
        List<String> cases = new ArrayList<>();
        for (ObjectNode generation : generations.of(group)) {
            Set<String> wanted = new TreeSet<>();
            generation.findValues("topics").forEach(list -> list.forEach(topic -> wanted.add(topic.asText())));
            if (hasStaleClaim(generation) || library.name.equals("kafka-python") && isLeftToChance(generation, wanted)) {
                continue;
            }
            ObjectNode recorded = named(library.name).put("assignor", assignor);
            recorded.set("topics", ((ObjectNode) topics).deepCopy().retain(wanted));
            cases.add(recorded.setAll(generation).toString());
        }
        for (String member : present) {
            library.leave(group, member);
        }
        return cases;
    }

    /** A member that missed a generation claims what another now has. A request to the lab cannot say whose is newer. */
    private static boolean hasStaleClaim(JsonNode generation) {
        List<String> claims = new ArrayList<>();
        for (JsonNode owned : generation.findValues("owned")) {
            owned.forEachEntry((topic, numbers) -> numbers.forEach(number -> claims.add(topic + "-" + number)));
        }
        return new TreeSet<>(claims).size() < claims.size();
    }

    /**
     * A kafka-python leader leaves out topics whose metadata has not arrived, and rejoins when it has. Where static and
     * dynamic members mix, it passes over some, by the order in which the coordinator lists them.
     */
    private static boolean isLeftToChance(JsonNode generation, Set<String> wanted) {
        int statics = generation.findValues("instance_id").size();
        boolean lacksTopic = generation.has("shares")
                && wanted.stream().anyMatch(topic -> generation.get("shares").findValue(topic) == null);
        return lacksTopic || statics > 0 && statics < generation.get("members").size();
    }

    private boolean settles(String group, int members) {
        long began = System.currentTimeMillis();
        for (long now = began; now < began + PATIENCE_MS; now = System.currentTimeMillis()) {
            List<ObjectNode> seen = generations.of(group);
            JsonNode last = seen.isEmpty() ? Trace.JSON.missingNode() : seen.get(seen.size() - 1);
            long stirred = generations.stirredAt.getOrDefault(group, began);
            if (last.has("shares") && last.get("members").size() == members && stirred > began && now > stirred + QUIET_MS) {
                return true;
            }
            Threads.sleep(100);
        }
        return false;
    }

    private static ObjectNode named(String client) {
        return Trace.JSON.createObjectNode().put("client", client);
    }
}
