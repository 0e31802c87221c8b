import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.utils.Utils;

/** Use with partitioner.class=CategoryPartitioner. A key with several partitions takes turns, and loses its order. */
public class CategoryPartitioner implements Partitioner {
    private record Row(int[] partitions, AtomicLong turn) {}

    /** All other keys are hashed over these partitions, or over all if there are none. */
    private final int[] pool = to(/*POOL*/);
    /** Whether null keys take all partitions in turn, and not only the pool's. */
    private final boolean spreadsNulls = /*SPREADS*/;
    private final AtomicLong keylessTurn = new AtomicLong();
    private final Map<ByteBuffer, Row> table = new HashMap<>();

    public CategoryPartitioner() {
        /*ROWS*/
    }

    @Override
    public int partition(String topic, Object key, byte[] keyBytes, Object value, byte[] valueBytes, Cluster cluster) {
        Row row = keyBytes == null ? null : table.get(ByteBuffer.wrap(keyBytes));
        if (row != null) {
            return row.partitions[(int) (row.turn.getAndIncrement() % row.partitions.length)];
        }
        long number = keyBytes == null ? keylessTurn.getAndIncrement() : Utils.toPositive(Utils.murmur2(keyBytes));
        if (pool.length == 0 || keyBytes == null && spreadsNulls) {
            return (int) (number % cluster.partitionsForTopic(topic).size());
        }
        return pool[(int) (number % pool.length)];
    }

    private void row(int[] partitions, byte[]... keys) {
        Row row = new Row(partitions, new AtomicLong());
        for (byte[] key : keys) {
            table.put(ByteBuffer.wrap(key), row);
        }
    }

    private static int[] to(String... list) {
        return Arrays.stream(String.join("", list).split(", ")).filter(n -> !n.isEmpty()).mapToInt(Integer::parseInt).toArray();
    }

    private static byte[] text(String... parts) {
        return String.join("", parts).getBytes(StandardCharsets.UTF_8);
    }

    private static byte[] hex(String... parts) {
        return HexFormat.of().parseHex(String.join("", parts));
    }

    @Override
    public void configure(Map<String, ?> configs) {}

    @Override
    public void close() {}
}
