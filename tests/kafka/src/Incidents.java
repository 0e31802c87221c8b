import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.clients.consumer.RoundRobinAssignor;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.tools.TopicCommand;
import org.apache.kafka.tools.consumer.group.ConsumerGroupCommand;

/**
 * `Incidents FOLDER REMEDY_PROGRAM` lets real groups fall behind, describes each twice with the real tool, applies the
 * remedy that the program ranks first, and times how long the lag then lasts.
 */
final class Incidents {
    private static final int BEFORE_MS = 45_000;
    private static final int BETWEEN_MS = 60_000;
    private static final int LONGEST_MS = 400_000;
    private static final Map<String, Class<?>> ASSIGNORS = Map.of(
            "range", RangeAssignor.class, "roundrobin", RoundRobinAssignor.class, "cooperative-sticky", CooperativeStickyAssignor.class);

    /** `rates` are records a second, and each member finishes `pace` a second. */
    private record Incident(String group, List<String> topics, int members, int pace, ToDoubleFunction<TopicPartition> rates) {
        List<TopicPartition> partitions() {
            return topics.stream().flatMap(topic -> IntStream.range(0, 12).mapToObj(number -> new TopicPartition(topic, number))).toList();
        }
    }

    private static final List<Incident> INCIDENTS = List.of(
            new Incident("billing", List.of("charges", "ledger", "payouts", "refunds"), 10, 66,
                    place -> place.partition() == 1 && !place.topic().equals("refunds") ? 27 : 4),
            new Incident("shipping", List.of("parcels"), 3, 50, place -> 17));

    private final Cluster cluster;
    private final Incident incident;
    private final Map<TopicPartition, AtomicLong> unread = new ConcurrentHashMap<>();
    private final List<Member> members = new ArrayList<>();

    private Incidents(Cluster cluster, Incident incident) {
        this.cluster = cluster;
        this.incident = incident;
    }

    public static void main(String[] args) throws Exception {
        Path folder = Files.createDirectories(Path.of(args[0]));
        try (Cluster cluster = new Cluster(1, List.of(0), Map.of())) {
            List<Thread> threads = new ArrayList<>();
            for (Incident incident : INCIDENTS) {
                threads.add(Threads.start(incident.group(), () -> new Incidents(cluster, incident).record(folder, args[1])));
                Threads.sleep(10_000);
            }
            for (Thread thread : threads) {
                thread.join();
            }
        }
        System.exit(0);
    }

    private void record(Path folder, String program) {
        try {
            try (Admin admin = cluster.admin()) {
                admin.createTopics(incident.topics().stream().map(topic -> new NewTopic(topic, 12, (short) 1)).toList()).all().get();
            }
            incident.partitions().forEach(place -> unread.put(place, new AtomicLong()));
            start(incident.members(), "range");
            Threads.start("producer", this::produce);
            Threads.sleep(BEFORE_MS / 2);
            for (String options : List.of("--members --verbose", "--members", "--state", "--state --verbose", "--verbose")) {
                describe(folder.resolve(incident.group() + options.replace(" ", "").replace("--", "-") + ".txt"), options);
            }
            String topics = String.join("|", incident.topics());
            new ProcessBuilder("java", "-cp", System.getProperty("java.class.path"), TopicCommand.class.getName(),
                    "--bootstrap-server", cluster.bootstrap(), "--describe", "--topic", topics)
                    .redirectOutput(folder.resolve(incident.group() + "-topics.txt").toFile()).start().waitFor();
            Threads.sleep(BEFORE_MS / 2);
            Path first = folder.resolve(incident.group() + "-1.txt");
            Path second = folder.resolve(incident.group() + "-2.txt");
            long earlier = describe(first, "--offsets");
            Threads.sleep(BETWEEN_MS);
            long later = describe(second, "--offsets");
            long seconds = Math.round((later - earlier) / 1000.0);
            Process ranking = new ProcessBuilder(program, first.toString(), second.toString(), "" + seconds).start();
            JsonNode remedy = Trace.JSON.readTree(ranking.getInputStream()).get("remedy");
            apply(remedy);
            while (!isClear() && System.currentTimeMillis() - later < LONGEST_MS) {
                Threads.sleep(200);
            }
            Map<String, Object> result = Map.of(
                    "secondsBetween", seconds, "remedy", remedy, "secondsToClear", (System.currentTimeMillis() - later) / 1000.0);
            Files.writeString(folder.resolve(incident.group() + ".json"), Trace.JSON.writeValueAsString(new TreeMap<>(result)) + "\n");
        } catch (Exception failure) {
            failure.printStackTrace();
            System.exit(1);
        }
    }

    private void apply(JsonNode remedy) throws InterruptedException {
        switch (remedy.get("kind").asText()) {
            case "consumers" -> start(remedy.get("added").asInt(), "range");
            case "assignor" -> {
                members.forEach(member -> member.isStopping = true);
                for (Member member : members) {
                    member.thread.join();
                }
                members.clear();
                start(incident.members(), remedy.get("assignor").asText());
            }
            default -> throw new UnsupportedOperationException("remedy " + remedy);
        }
    }

    /** No partition holds more than a second of its own traffic, by the records themselves and not by commits. */
    private boolean isClear() {
        return unread.entrySet().stream().allMatch(own -> own.getValue().get() <= Math.max(5, incident.rates().applyAsDouble(own.getKey())));
    }

    private void produce() {
        Map<String, Object> settings = Map.of("bootstrap.servers", cluster.bootstrap(), "linger.ms", 50);
        Map<TopicPartition, Long> sent = new HashMap<>();
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            for (long began = System.currentTimeMillis(); !cluster.closed; Threads.sleep(100)) {
                for (TopicPartition place : incident.partitions()) {
                    double due = incident.rates().applyAsDouble(place) * (System.currentTimeMillis() - began) / 1000;
                    for (; sent.getOrDefault(place, 0L) < due; sent.merge(place, 1L, Long::sum)) {
                        unread.get(place).incrementAndGet();
                        producer.send(new ProducerRecord<>(place.topic(), place.partition(), null, "record"));
                    }
                }
            }
        }
    }

    private void start(int count, String assignor) {
        for (int added = 0; added < count; added++) {
            members.add(new Member(String.format("%s-%02d", incident.group(), members.size() + 1), assignor));
        }
    }

    private final class Member {
        private final Thread thread;
        private volatile boolean isStopping;

        Member(String name, String assignor) {
            Map<String, Object> settings = Map.of(
                    "bootstrap.servers", cluster.bootstrap(), "group.id", incident.group(), "client.id", name,
                    "partition.assignment.strategy", ASSIGNORS.get(assignor).getName(), "auto.offset.reset", "earliest",
                    "max.poll.records", 20, "auto.commit.interval.ms", 1000);
            thread = Threads.start(name, () -> consume(settings));
        }

        /** A record's work ends a fixed time after the last one's, however late this thread is woken. */
        private void consume(Map<String, Object> settings) {
            try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
                consumer.subscribe(incident.topics());
                double doneAt = 0;
                while (!isStopping && !cluster.closed) {
                    for (var record : consumer.poll(Duration.ofMillis(200))) {
                        doneAt = Math.max(doneAt, System.currentTimeMillis() - 200) + 1000.0 / incident.pace();
                        Threads.sleep(Math.max(0, (long) doneAt - System.currentTimeMillis()));
                        unread.get(new TopicPartition(record.topic(), record.partition())).decrementAndGet();
                    }
                }
            }
        }
    }

    /** Returns when the tool had finished. */
    private long describe(Path file, String options) throws Exception {
        String command = "--bootstrap-server " + cluster.bootstrap() + " --describe --group " + incident.group() + " " + options;
        Files.writeString(file, output(command.split(" ")));
        return System.currentTimeMillis();
    }

    /** Kafka's tools print to System.out. */
    private static synchronized String output(String[] arguments) {
        PrintStream usual = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
        try {
            ConsumerGroupCommand.main(arguments);
        } finally {
            System.setOut(usual);
        }
        return printed.toString(StandardCharsets.UTF_8);
    }
}
