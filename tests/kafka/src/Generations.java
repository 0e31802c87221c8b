import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.internals.ConsumerProtocol;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.JoinGroupRequest;
import org.apache.kafka.common.requests.JoinGroupResponse;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.SyncGroupRequest;

/** Reads each generation off the wire: the members that a leader is told of, and the shares that it answers with. */
final class Generations implements Proxy.Tap {
    private static final int UUID_SUFFIX = 37;

    /** When each group last asked to join or to sync, in milliseconds. */
    final Map<String, Long> stirredAt = new ConcurrentHashMap<>();
    private final Map<String, List<ObjectNode>> byGroup = new HashMap<>();
    private final Map<RequestHeader, String> joining = Collections.synchronizedMap(new IdentityHashMap<>());

    static AbstractRequest parse(RequestHeader header, ByteBuffer body) {
        return AbstractRequest.parseRequest(header.apiKey(), header.apiVersion(), new ByteBufferAccessor(body.duplicate())).request;
    }

    /** A generation has no `shares` until its leader has assigned. */
    synchronized List<ObjectNode> of(String group) {
        return byGroup.getOrDefault(group, List.of()).stream().map(ObjectNode::deepCopy).toList();
    }

    @Override
    public boolean request(RequestHeader header, ByteBuffer body) {
        if (header.apiKey() == ApiKeys.JOIN_GROUP) {
            String group = ((JoinGroupRequest) parse(header, body)).data().groupId();
            joining.put(header, group);
            stirredAt.put(group, System.currentTimeMillis());
        } else if (header.apiKey() == ApiKeys.SYNC_GROUP) {
            noteShares((SyncGroupRequest) parse(header, body));
        }
        return true;
    }

    @Override
    public void response(RequestHeader header, ByteBuffer frame) {
        String group = joining.remove(header);
        if (group != null) {
            noteMembers(group, ((JoinGroupResponse) AbstractResponse.parseResponse(frame.duplicate(), header)).data());
        }
    }

    private synchronized void noteMembers(String group, JoinGroupResponseData joined) {
        if (joined.members().isEmpty()) {
            return;
        }
        ObjectNode generation = Trace.JSON.createObjectNode();
        ArrayNode members = generation.putArray("members");
        var leaderFirst = Comparator.comparing((JoinGroupResponseData.JoinGroupResponseMember member) ->
                member.memberId().equals(joined.leader()) ? "" : member.memberId());
        for (var member : joined.members().stream().sorted(leaderFirst).toList()) {
            ByteBuffer metadata = ByteBuffer.wrap(member.metadata());
            short version = ConsumerProtocol.deserializeVersion(metadata);
            // kafka-go claims version 1, and leaves out what that adds.
            boolean cooperates = joined.protocolName().equals("cooperative-sticky");
            var subscription = ConsumerProtocol.deserializeSubscription(metadata, cooperates ? version : 0);
            ObjectNode described = members.addObject().put("id", name(member.memberId()));
            if (member.groupInstanceId() != null) {
                described.put("instance_id", member.groupInstanceId());
            }
            subscription.topics().forEach(described.putArray("topics")::add);
            boolean remembers = joined.protocolName().equals("sticky");
            described.set("owned", byTopic(remembers ? remembered(subscription.userData()) : subscription.ownedPartitions()));
        }
        byGroup.computeIfAbsent(group, key -> new ArrayList<>()).add(generation);
    }

    private synchronized void noteShares(SyncGroupRequest sync) {
        stirredAt.put(sync.data().groupId(), System.currentTimeMillis());
        if (sync.data().assignments().isEmpty()) {
            return;
        }
        Map<String, ObjectNode> shares = new TreeMap<>();
        for (var share : sync.data().assignments()) {
            var assignment = ConsumerProtocol.deserializeAssignment(ByteBuffer.wrap(share.assignment()));
            if (!assignment.partitions().isEmpty()) {
                shares.put(name(share.memberId()), byTopic(assignment.partitions()));
            }
        }
        List<ObjectNode> generations = byGroup.get(sync.data().groupId());
        generations.get(generations.size() - 1).putObject("shares").setAll(shares);
    }

    /** An eager sticky member carries its last share in its user data. */
    private static List<TopicPartition> remembered(ByteBuffer data) {
        List<TopicPartition> partitions = new ArrayList<>();
        if (data == null || !data.hasRemaining()) {
            return partitions;
        }
        // kafka-python puts a version in front.
        if (data.getShort(data.position()) == 1) {
            data.getShort();
        }
        for (int topics = data.getInt(); topics > 0; topics--) {
            byte[] topic = new byte[data.getShort()];
            data.get(topic);
            for (int count = data.getInt(); count > 0; count--) {
                partitions.add(new TopicPartition(new String(topic, StandardCharsets.UTF_8), data.getInt()));
            }
        }
        return partitions;
    }

    private static ObjectNode byTopic(List<TopicPartition> partitions) {
        Map<String, TreeSet<Integer>> numbers = new TreeMap<>();
        partitions.forEach(each -> numbers.computeIfAbsent(each.topic(), key -> new TreeSet<>()).add(each.partition()));
        return Trace.JSON.valueToTree(numbers);
    }

    private static String name(String memberId) {
        return memberId.substring(0, memberId.length() - UUID_SUFFIX);
    }
}
