package org.apache.kafka.common.utils;

public class Utils {
    public static int toPositive(int number) {
        return number & 0x7fffffff;
    }

    public static int murmur2(byte[] data) {
        final int m = 0x5bd1e995;
        int hash = 0x9747b28c ^ data.length;
        for (int start = 0; start < data.length; start += 4) {
            int word = 0;
            for (int at = Math.min(start + 4, data.length) - 1; at >= start; at--) {
                word = word << 8 | data[at] & 0xff;
            }
            hash = start + 4 > data.length ? (hash ^ word) * m : hash * m ^ (word * m ^ word * m >>> 24) * m;
        }
        hash = (hash ^ hash >>> 13) * m;
        return hash ^ hash >>> 15;
    }
}
