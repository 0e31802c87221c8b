import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kafka.server.KafkaConfig;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Utils;

/** A KRaft controller and its brokers, as separate processes on loopback. */
final class Cluster implements AutoCloseable {
    private static final int CONTROLLER = 100;
    private static final int OFFSETS_PARTITIONS = 50;
    /** Below the ephemeral range, so that no connection takes a stopped broker's port. */
    private static final AtomicInteger NEXT_PORT =
            new AtomicInteger(10_000 + (int) (ProcessHandle.current().pid() % 100) * 200);

    final List<Broker> brokers = new CopyOnWriteArrayList<>();
    /** By client id. */
    final Map<String, Wiretap> wiretaps = new ConcurrentHashMap<>();
    final int controllerPort = freePort();
    final Path controllerFolder;
    /** Sees every client's requests, and their answers. */
    volatile Proxy.Tap onlooker = (header, body) -> true;
    volatile boolean closed;
    private final Path folder = Files.createTempDirectory("partition-lab-rig");
    private final String id = Uuid.randomUuid().toString();
    private final Map<String, String> settings = new HashMap<>();
    private final Process controller;
    private final Thread onExit = new Thread(this::close);

    /** The groups' logs are placed in turn as the lab places them, but only on `coordinators`. */
    Cluster(int size, List<Integer> coordinators, Map<String, String> overrides) throws Exception {
        settings.putAll(baseSettings(Math.min(3, coordinators.size())));
        settings.putAll(overrides);
        String address = "127.0.0.1:" + controllerPort;
        controllerFolder =
                format(CONTROLLER, address, Map.of("process.roles", "controller", "listeners", "CONTROLLER://" + address));
        controller = launch(controllerFolder);
        Runtime.getRuntime().addShutdownHook(onExit);
        for (int broker = 0; broker < size; broker++) {
            brokers.add(new Broker(this, broker));
        }
        createOffsetsTopic(coordinators);
    }

    private static Map<String, String> baseSettings(int replicas) {
        return Map.of(
                "controller.listener.names", "CONTROLLER",
                "listener.security.protocol.map", "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT",
                "auto.create.topics.enable", "false",
                "share.coordinator.state.topic.replication.factor", String.valueOf(replicas),
                "share.coordinator.state.topic.min.isr", "1",
                "share.coordinator.state.topic.num.partitions", "3",
                "initial.broker.registration.timeout.ms", "900000",
                "log.cleaner.dedupe.buffer.size", "2097152");
    }

    /** Throws what a broker would throw if it were started with these settings too. */
    void check(Map<String, String> changes) {
        Map<String, String> all = new HashMap<>(settings);
        all.putAll(Map.of("process.roles", "broker", "node.id", "0", "controller.quorum.voters", "1@127.0.0.1:1"));
        all.putAll(changes);
        KafkaConfig.fromProps(Utils.mkProperties(all), false);
    }

    private void createOffsetsTopic(List<Integer> coordinators) throws ExecutionException, InterruptedException {
        try (Admin admin = admin()) {
            for (int tries = 0; admin.describeCluster().nodes().get().size() < brokers.size(); tries++) {
                if (tries == 1200) {
                    throw new IllegalStateException("Not every broker started. See the logs in " + folder);
                }
                Threads.sleep(100);
            }
            List<Integer> all = IntStream.range(0, brokers.size()).boxed().toList();
            Map<Integer, List<Integer>> placed = new HashMap<>();
            for (int partition = 0; partition < OFFSETS_PARTITIONS; partition++) {
                placed.put(partition, inTurn(all, partition, Math.min(3, all.size())).stream().filter(coordinators::contains).toList());
            }
            NewTopic topic = new NewTopic("__consumer_offsets", placed).configs(Map.of("cleanup.policy", "compact"));
            admin.createTopics(List.of(topic)).all().get();
        }
    }

    static List<Integer> inTurn(List<Integer> brokers, int first, int count) {
        return IntStream.range(first, first + count).mapToObj(turn -> brokers.get(turn % brokers.size())).toList();
    }

    String bootstrap() {
        return brokers.stream().map(broker -> broker.proxy.address()).collect(Collectors.joining(","));
    }

    Admin admin() {
        return Admin.create(Map.of("bootstrap.servers", bootstrap(), "default.api.timeout.ms", "120000"));
    }

    Path format(int node, String controllerAddress, Map<String, String> own) throws IOException {
        Path home = Files.createDirectory(folder.resolve("node-" + node));
        Properties all = Utils.mkProperties(settings);
        all.putAll(own);
        all.put("node.id", String.valueOf(node));
        all.put("log.dirs", home.resolve("data").toString());
        all.put("controller.quorum.voters", CONTROLLER + "@" + controllerAddress);
        Path file = home.resolve("server.properties");
        try (Writer writer = Files.newBufferedWriter(file)) {
            all.store(writer, null);
        }
        String[] arguments = {"format", "--cluster-id=" + id, "--config", file.toString()};
        StorageTool.execute(arguments, new PrintStream(OutputStream.nullOutputStream()));
        return home;
    }

    static Process launch(Path home) throws IOException {
        List<String> command = new ArrayList<>(List.of(ProcessHandle.current().info().command().orElse("java")));
        command.addAll(List.of("-Xmx400m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"));
        command.addAll(List.of("-Djava.net.preferIPv4Stack=true", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), "Node"));
        command.add(home.resolve("server.properties").toString());
        ProcessBuilder.Redirect log = ProcessBuilder.Redirect.appendTo(home.resolve("log.txt").toFile());
        return new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log).start();
    }

    static int freePort() {
        while (true) {
            try (ServerSocket probe = new ServerSocket(NEXT_PORT.getAndIncrement(), 1, InetAddress.getLoopbackAddress())) {
                return probe.getLocalPort();
            } catch (IOException taken) {
                // The next one, then.
            }
        }
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        try {
            controller.destroyForcibly().onExit().join();
            for (Broker broker : brokers) {
                broker.close();
            }
            Utils.delete(folder.toFile());
        } catch (IOException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
