import com.fasterxml.jackson.databind.JsonNode;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** A scenario's consumer: one thread that polls a real client, spends time on each record, and obeys commands. */
final class ConsumerApp {
    private static final long RESTART_MS = 2000;

    final Trace trace;
    final String group;
    final Set<TopicPartition> owned = ConcurrentHashMap.newKeySet();
    private final String name;
    private final boolean shared;
    private final Cluster cluster;
    private final Wiretap wiretap;
    private final BlockingQueue<Runnable> commands = new LinkedBlockingQueue<>();
    private final Deque<ConsumerRecord<byte[], byte[]>> inHand = new ArrayDeque<>();
    private final Map<String, String> settings;
    private JsonNode subscription;
    private volatile Client client;
    private volatile boolean removed;
    private boolean stalled;
    private double doneAt;

    ConsumerApp(JsonNode spec, JsonNode groupSpec, Trace trace, Cluster cluster) {
        this.trace = trace;
        this.cluster = cluster;
        name = spec.get("name").asText();
        group = groupSpec.get("name").asText();
        shared = groupSpec.path("type").asText().equals("share");
        settings = new HashMap<>(Play.settings(groupSpec));
        settings.putAll(Play.settings(spec));
        subscription = spec.has("subscription") ? spec.get("subscription") : groupSpec.path("subscription");
        wiretap = new Wiretap(trace, name);
        cluster.wiretaps.put(trace.scope + name, wiretap);
        start();
        Threads.start(name, this::run);
    }

    /** Gives it the time to ask to join, so that consumers join in the order of the scenario. */
    void awaitJoin() {
        for (int waited = 0; waited < 100 && !wiretap.hasCoordinator; waited++) {
            Threads.sleep(1);
        }
        Threads.sleep(10);
    }

    List<String> topics(JsonNode wanted) {
        return wanted.get("topics").valueStream().map(topic -> trace.scope + topic.asText()).toList();
    }

    void callback(String kind, Collection<TopicPartition> partitions) {
        if (!wiretap.cut && !partitions.isEmpty()) {
            trace.event(kind).put("consumer", name).set("partitions", trace.names(partitions));
        }
    }

    void threw(RuntimeException exception) {
        if (!wiretap.cut) {
            trace.event("threw").put("consumer", name).put("exception", Trace.nameOf(exception));
        }
    }

    void act(String action) {
        if (action.equals("crash")) {
            wiretap.cut = true;
            cluster.brokers.forEach(broker -> broker.proxy.disconnect(trace.scope + name));
        }
        commands.add(() -> {
            switch (action) {
                case "start" -> start();
                case "stall" -> stalled = true;
                case "crash" -> end(Duration.ZERO);
                default -> close();
            }
            removed = action.equals("remove");
            if (action.equals("restart")) {
                Threads.sleep(RESTART_MS);
                start();
            }
        });
    }

    void configure(Map<String, String> changes) {
        commands.add(() -> {
            settings.putAll(changes);
            if (client != null && !changes.keySet().stream().allMatch(setting -> setting.startsWith("app."))) {
                close();
                start();
            }
        });
    }

    void subscribe(JsonNode wanted, Runnable refused) {
        command(refused, () -> {
            if (!wanted.isObject()) {
                putBack();
            }
            if (client != null) {
                client.subscribe(wanted);
            }
            subscription = wanted;
        });
    }

    void seek(JsonNode command, Runnable refused) {
        command(refused, () -> client.seek(command));
    }

    private void command(Runnable refused, Runnable call) {
        commands.add(() -> {
            try {
                call.run();
            } catch (IllegalStateException | IllegalArgumentException | UnsupportedOperationException exception) {
                refused.run();
            }
        });
    }

    private void start() {
        stalled = false;
        doneAt = trace.now() + processingMs();
        if (client != null) {
            return;
        }
        Map<String, String> real = new HashMap<>(settings);
        real.remove(Play.SHARE_RESET);
        real.putAll(Map.of("bootstrap.servers", cluster.bootstrap()));
        real.putAll(Map.of("group.id", trace.scope + group, "client.id", trace.scope + name));
        real.computeIfPresent("group.instance.id", (setting, id) -> trace.scope + id);
        wiretap.cut = false;
        client = shared ? new ShareClient(this, real) : new GroupClient(this, real);
        if (subscription.isObject()) {
            client.subscribe(subscription);
        }
    }

    private void close() {
        if (client != null) {
            putBack();
            end(Duration.ofSeconds(30));
        }
    }

    private void putBack() {
        if (!inHand.isEmpty()) {
            client.finish(List.copyOf(inHand));
            inHand.clear();
        }
    }

    private void end(Duration timeout) {
        try {
            if (client != null) {
                client.close(timeout);
            }
        } catch (KafkaException exception) {
            // A client that has failed or is cut off cannot close cleanly, and its process ends all the same.
        }
        client = null;
        inHand.clear();
        owned.clear();
    }

    private long processingMs() {
        return Long.parseLong(settings.getOrDefault("app.processing.ms", "0"));
    }

    private void run() throws InterruptedException {
        while (!removed) {
            boolean active = client != null && !stalled && subscription.isObject();
            long wait = !active ? 100 : inHand.isEmpty() ? 0 : (long) Math.min(100, doneAt - trace.now());
            Runnable command = commands.poll(wait, TimeUnit.MILLISECONDS);
            try {
                if (command != null) {
                    command.run();
                } else if (active) {
                    work();
                }
            } catch (KafkaException exception) {
                threw(exception);
                end(Duration.ofSeconds(30));
            }
        }
    }

    private void work() {
        if (inHand.isEmpty()) {
            inHand.addAll(client.poll());
            doneAt = trace.now() + processingMs();
        } else if (trace.now() < doneAt) {
            client.working();
        } else {
            byte[] number = inHand.remove().headers().lastHeader(ProducerApp.HEADER).value();
            if (!wiretap.cut) {
                trace.processed(Integer.parseInt(new String(number, StandardCharsets.UTF_8)), name);
            }
            doneAt += processingMs();
            if (inHand.isEmpty()) {
                client.finish(List.of());
            }
        }
    }

    /** Ends the process for good, without a word to the cluster. */
    void discard() {
        wiretap.cut = true;
        commands.add(() -> {
            end(Duration.ZERO);
            removed = true;
        });
    }
}
