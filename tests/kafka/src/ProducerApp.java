import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RoundRobinPartitioner;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A scenario's producer: one thread that calls send() on the real Java client, or runs kcat for librdkafka. */
final class ProducerApp {
    static final String HEADER = "n";
    /** What the header with the record's number takes. The value gives it up, so that batches fill as in the lab. */
    private static final int HEADER_BYTES = 8;

    private final String name;
    private final Trace trace;
    private final Cluster cluster;
    private final Keys.Draws draws;
    private final BlockingQueue<Threads.Work> jobs = new LinkedBlockingQueue<>();
    private Map<String, String> settings = Map.of();
    private JsonNode table = MissingNode.getInstance();
    private volatile KafkaProducer<byte[], byte[]> producer;
    private JsonNode traffic;
    private Keys keys;
    private double nextAt = Double.MAX_VALUE;

    ProducerApp(JsonNode spec, Keys.Draws draws, Trace trace, Cluster cluster) {
        this.name = spec.get("name").asText();
        this.draws = draws;
        this.trace = trace;
        this.cluster = cluster;
        configure(Play.settings(spec));
        setTraffic(spec.path("traffic"));
        Threads.start(name, this::run);
    }

    /** A real producer reads its settings once, so a new one takes over while the old one finishes. */
    void configure(Map<String, String> changes) {
        Map<String, String> all = new HashMap<>(settings);
        all.putAll(changes);
        Map<String, Object> real = new HashMap<>(all);
        real.keySet().removeIf(key -> key.startsWith("app.") || key.equals("client") || key.equals("partitioner"));
        real.putAll(Map.of("bootstrap.servers", cluster.bootstrap(), "client.id", trace.scope + name));
        real.put(TablePartitioner.TABLE, table);
        switch (all.getOrDefault("partitioner", "default")) {
            case "default" -> { }
            case "round-robin" -> real.put("partitioner.class", RoundRobinPartitioner.class);
            case "random", "category" -> real.put("partitioner.class", TablePartitioner.class);
            default -> throw new UnsupportedOperationException("partitioner " + all.get("partitioner"));
        }
        KafkaProducer<byte[], byte[]> old = producer;
        producer = new KafkaProducer<>(real, new ByteArraySerializer(), new ByteArraySerializer());
        settings = all;
        if (old != null) {
            Threads.start("close", old::close);
        }
    }

    void setCategories(JsonNode categories) {
        table = categories;
        configure(Map.of("partitioner", "category"));
    }

    void setTraffic(JsonNode wanted) {
        jobs.add(() -> {
            traffic = wanted;
            keys = wanted.isObject() ? new Keys(wanted.get("keys")) : null;
            nextAt = wanted.isObject() ? Math.max(0, trace.now()) : Double.MAX_VALUE;
        });
    }

    void send(JsonNode command) {
        Integer partition = command.hasNonNull("partition") ? command.get("partition").asInt() : null;
        int bytes = command.path("value").asText().length();
        jobs.add(() -> send(command.get("topic").asText(), partition, command.path("key").textValue(), bytes));
    }

    void burst(JsonNode command) {
        jobs.add(() -> {
            Keys source = new Keys(command.get("keys"));
            for (int call = 0; call < command.get("count").asInt(); call++) {
                send(command.get("topic").asText(), null, source.next(draws), command.get("valueBytes").asInt());
            }
        });
    }

    private void run() throws Exception {
        try {
            work();
        } catch (KafkaException closed) {
            // The end of the play closes the producer under a send() that is still blocked.
            if (!trace.isOver()) {
                throw closed;
            }
        }
    }

    private void work() throws Exception {
        while (!trace.isOver()) {
            Threads.Work job = jobs.poll((long) Math.min(100, nextAt - trace.now()), TimeUnit.MILLISECONDS);
            if (job != null) {
                job.run();
            } else if (trace.now() >= nextAt && !trace.isOver()) {
                tick();
            }
        }
    }

    /** Ticks that were missed while send() was blocked are not made up. */
    private void tick() throws IOException {
        double interval = 1000.0 / traffic.get("rate").asInt();
        long started = trace.now();
        send(traffic.get("topic").asText(), null, keys.next(draws), traffic.get("valueBytes").asInt());
        long took = trace.now() - started;
        nextAt += interval * (took < 200 ? 1 : Math.floor((trace.now() - nextAt) / interval) + 1);
    }

    private void send(String topic, Integer partition, String key, int valueBytes) throws IOException {
        int number = trace.sent(name, key);
        String header = String.format("%05d", number);
        if (settings.getOrDefault("client", "java").equals("librdkafka")) {
            sendWithKcat(topic, key, header, number);
            return;
        }
        long timestamp = System.currentTimeMillis() + Long.parseLong(settings.getOrDefault("app.clock.skew.ms", "0"));
        byte[] keyBytes = key == null ? null : key.getBytes(StandardCharsets.UTF_8);
        byte[] value = new byte[Math.max(0, valueBytes - HEADER_BYTES)];
        var record = new ProducerRecord<>(trace.scope + topic, partition, timestamp, keyBytes, value);
        record.headers().add(HEADER, header.getBytes(StandardCharsets.UTF_8));
        producer.send(record, (metadata, exception) -> {
            if (metadata.partition() >= 0) {
                trace.routed(number, new TopicPartition(metadata.topic(), metadata.partition()));
            }
            if (exception == null) {
                trace.acked(number);
            } else {
                trace.failed(number, exception);
            }
        });
    }

    private void sendWithKcat(String topic, String key, String header, int number) throws IOException {
        String[] command = {
            "kcat", "-P", "-b", cluster.bootstrap(), "-t", trace.scope + topic, "-k", key, "-H", HEADER + "=" + header
        };
        Process kcat = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        try (OutputStream input = kcat.getOutputStream()) {
            input.write("value\n".getBytes(StandardCharsets.UTF_8));
        }
        kcat.onExit().thenAccept(ended -> {
            if (ended.exitValue() == 0) {
                trace.acked(number);
            }
        });
    }

    void close() {
        producer.close(Duration.ZERO);
    }
}
