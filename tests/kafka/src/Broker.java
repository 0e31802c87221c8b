import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.FetchResponse;
import org.apache.kafka.common.requests.RequestHeader;

/** One real broker, with the proxies that give it the faults of a scenario. */
final class Broker implements Proxy.Tap {
    private static final Pattern FOLLOWER = Pattern.compile("broker-(\\d+)-fetcher.*");

    final Proxy proxy;
    final Path folder;
    private final Proxy toController;
    private final Cluster cluster;
    private volatile Process process;
    private volatile boolean down;
    private volatile boolean heldBack;
    private volatile boolean hung;
    private volatile int slowMs;

    Broker(Cluster cluster, int id) throws IOException {
        this.cluster = cluster;
        int port = Cluster.freePort();
        proxy = new Proxy(port, this);
        toController = new Proxy(cluster.controllerPort, (header, body) -> {
            while (heldBack) {
                Threads.sleep(5);
            }
            return true;
        });
        Map<String, String> settings = new HashMap<>();
        settings.put("process.roles", "broker");
        settings.put("listeners", "PLAINTEXT://127.0.0.1:" + port);
        settings.put("advertised.listeners", "PLAINTEXT://" + proxy.address());
        folder = cluster.format(id, toController.address(), settings);
        process = Cluster.launch(folder);
    }

    void setFault(JsonNode fault) {
        hung = fault.asText().equals("hang");
        slowMs = fault.path("slow").asInt();
        switch (fault.asText()) {
            case "stop" -> end(true);
            case "shutdown" -> end(false);
            default -> {
                down = false;
                heldBack = false;
            }
        }
    }

    /**
     * The next process starts at once, and is kept from the controller until the scenario brings it back, so that the
     * JVM's start-up is not part of the recording.
     */
    private void end(boolean kill) {
        down = true;
        // Through the handle, since Process.destroy() also closes the pipe that Node watches.
        if (kill) {
            process.toHandle().destroyForcibly();
        } else {
            process.toHandle().destroy();
        }
        Threads.start("restart", () -> {
            process.waitFor();
            heldBack = down;
            relaunch();
        });
    }

    private synchronized void relaunch() throws IOException {
        if (!cluster.closed) {
            process = Cluster.launch(folder);
        }
    }

    private void waitForDisk() {
        long started = System.nanoTime();
        while (hung || System.nanoTime() - started < slowMs * 1_000_000L) {
            Threads.sleep(2);
        }
    }

    @Override
    public boolean request(RequestHeader header, ByteBuffer body) {
        Wiretap wiretap = cluster.wiretaps.get(header.clientId());
        if (header.apiKey() == ApiKeys.PRODUCE) {
            waitForDisk();
        }
        return !heldBack && cluster.onlooker.request(header, body) && (wiretap == null || wiretap.request(header, body));
    }

    /** A follower's disk delays what it has fetched from this broker. */
    @Override
    public void response(RequestHeader header, ByteBuffer frame) {
        Wiretap wiretap = cluster.wiretaps.get(header.clientId());
        cluster.onlooker.response(header, frame);
        Matcher follower = FOLLOWER.matcher(header.clientId());
        if (wiretap != null) {
            wiretap.response(header, frame);
        } else if (header.apiKey() == ApiKeys.FETCH && follower.matches()) {
            FetchResponse fetched = (FetchResponse) AbstractResponse.parseResponse(frame, header);
            var partitions = fetched.data().responses().stream().flatMap(topic -> topic.partitions().stream());
            if (partitions.anyMatch(partition -> FetchResponse.recordsSize(partition) > 0)) {
                cluster.brokers.get(Integer.parseInt(follower.group(1))).waitForDisk();
            }
        }
    }

    synchronized void close() throws IOException {
        process.destroyForcibly().onExit().join();
        hung = false;
        heldBack = false;
        proxy.close();
        toController.close();
    }
}
