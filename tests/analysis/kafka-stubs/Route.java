/** Prints the exported partitioner's answer for each key, given in hex. */
public class Route {
    public static void main(String[] keys) {
        var partitioner = new CategoryPartitioner();
        for (String key : keys) {
            byte[] bytes = key.equals("null") ? null : java.util.HexFormat.of().parseHex(key);
            System.out.println(partitioner.partition("t", null, bytes, null, null, new org.apache.kafka.common.Cluster(12)));
        }
    }
}
