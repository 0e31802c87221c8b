import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.ConsumerGroupHeartbeatResponse;
import org.apache.kafka.common.requests.FindCoordinatorResponse;
import org.apache.kafka.common.requests.JoinGroupResponse;
import org.apache.kafka.common.requests.OffsetCommitRequest;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.ShareGroupHeartbeatResponse;

/** Notes what one consumer and its coordinator say to each other, less what only repeats itself. */
final class Wiretap implements Proxy.Tap {
    private static final Set<ApiKeys> ALWAYS = EnumSet.of(ApiKeys.JOIN_GROUP, ApiKeys.SYNC_GROUP, ApiKeys.LEAVE_GROUP);
    private static final Set<ApiKeys> WITH_NEWS = EnumSet.of(ApiKeys.HEARTBEAT, ApiKeys.OFFSET_COMMIT,
            ApiKeys.CONSUMER_GROUP_HEARTBEAT, ApiKeys.SHARE_GROUP_HEARTBEAT, ApiKeys.FIND_COORDINATOR);

    /** A crashed process has no connections. */
    volatile boolean cut;
    volatile boolean hasCoordinator;
    private final Trace trace;
    private final String consumer;
    private final ObjectNode committed = Trace.JSON.createObjectNode();
    private ObjectNode committing = Trace.JSON.createObjectNode();
    private int epoch;
    private int coordinator = -1;

    Wiretap(Trace trace, String consumer) {
        this.trace = trace;
        this.consumer = consumer;
    }

    @Override
    public synchronized boolean request(RequestHeader header, ByteBuffer body) {
        if (cut) {
            return false;
        }
        if (ALWAYS.contains(header.apiKey())) {
            event("request").put("api", header.apiKey().name);
        } else if (header.apiKey() == ApiKeys.OFFSET_COMMIT) {
            var parsed = AbstractRequest.parseRequest(header.apiKey(), header.apiVersion(), new ByteBufferAccessor(body));
            committing = Trace.JSON.createObjectNode();
            for (var topic : ((OffsetCommitRequest) parsed.request).data().topics()) {
                String name = topic.name().isEmpty() ? topic.topicId().toString() : topic.name();
                topic.partitions().forEach(each -> committing.put(name + "-" + each.partitionIndex(), each.committedOffset()));
            }
        }
        return true;
    }

    @Override
    public synchronized void response(RequestHeader header, ByteBuffer frame) {
        ApiKeys api = header.apiKey();
        if (cut || !ALWAYS.contains(api) && !WITH_NEWS.contains(api)) {
            return;
        }
        AbstractResponse response = AbstractResponse.parseResponse(frame, header);
        Set<Errors> errors = new TreeSet<>(response.errorCounts().keySet());
        errors.remove(Errors.NONE);
        // A commit that names a deleted topic still goes through for the others.
        if (api == ApiKeys.OFFSET_COMMIT && errors.equals(Set.of(Errors.UNKNOWN_TOPIC_OR_PARTITION))) {
            noteCommit();
        }
        if (!errors.isEmpty()) {
            event("error").put("api", api.name).put("error", errors.iterator().next().name());
        } else if (response instanceof JoinGroupResponse joined) {
            noteEpoch(joined.data().generationId());
        } else if (response instanceof ConsumerGroupHeartbeatResponse heartbeat) {
            noteEpoch(heartbeat.data().memberEpoch());
        } else if (response instanceof ShareGroupHeartbeatResponse heartbeat) {
            noteEpoch(heartbeat.data().memberEpoch());
        } else if (response instanceof FindCoordinatorResponse found) {
            noteCoordinator(found.coordinators().get(0).nodeId());
        } else if (api == ApiKeys.OFFSET_COMMIT) {
            noteCommit();
        }
    }

    private void noteEpoch(int current) {
        if (current != epoch) {
            event("epoch").put("epoch", current);
        }
        epoch = current;
    }

    private void noteCoordinator(int broker) {
        if (broker != coordinator) {
            event("coordinator").put("broker", broker);
        }
        coordinator = broker;
        hasCoordinator = true;
    }

    /** Commits name topics by id, so only how far they moved in all is kept. */
    private void noteCommit() {
        if (committing.properties().stream().anyMatch(each -> !each.getValue().equals(committed.get(each.getKey())))) {
            event("committed").put("sum", committing.valueStream().mapToLong(offset -> offset.asLong()).sum());
        }
        committed.setAll(committing);
    }

    private ObjectNode event(String kind) {
        return trace.event(kind).put("consumer", consumer);
    }
}
