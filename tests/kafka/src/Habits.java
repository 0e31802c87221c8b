import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.requests.FetchRequest;
import org.apache.kafka.common.requests.JoinGroupRequest;
import org.apache.kafka.common.requests.RequestHeader;

/** What one consumer with default settings shows of them on the wire. */
final class Habits {
    private final long started = System.currentTimeMillis();
    private final ObjectNode seen = Trace.JSON.createObjectNode();
    private final List<Long> heartbeats = new ArrayList<>();
    private final List<Long> commits = new ArrayList<>();

    synchronized void note(RequestHeader header, ByteBuffer body) {
        long now = System.currentTimeMillis() - started;
        switch (header.apiKey()) {
            case JOIN_GROUP -> {
                var join = ((JoinGroupRequest) Generations.parse(header, body)).data();
                var assignors = seen.putArray("assignors");
                join.protocols().forEach(protocol -> assignors.add(protocol.name()));
                seen.put("session_ms", join.sessionTimeoutMs()).put("rebalance_ms", join.rebalanceTimeoutMs());
                if (heartbeats.size() > 1 && !seen.has("noticed_ms")) {
                    seen.put("noticed_ms", now);
                }
            }
            case HEARTBEAT -> heartbeats.add(now);
            case OFFSET_COMMIT -> commits.add(now);
            case FETCH -> {
                var topics = ((FetchRequest) Generations.parse(header, body)).data().topics();
                if (!seen.has("reset") && !topics.isEmpty()) {
                    seen.put("reset", topics.get(0).partitions().get(0).fetchOffset() == 0 ? "earliest" : "latest");
                }
            }
            default -> {}
        }
    }

    /** `noticed_ms` is when it joined again for a partition that was added, and is missing if it never did. */
    synchronized ObjectNode summary() {
        return seen.put("heartbeat_ms", medianGap(heartbeats)).put("commit_ms", medianGap(commits));
    }

    private static long medianGap(List<Long> times) {
        var gaps = IntStream.range(1, times.size()).mapToLong(place -> times.get(place) - times.get(place - 1));
        return gaps.sorted().skip((times.size() - 1) / 2).findFirst().orElseThrow();
    }
}
