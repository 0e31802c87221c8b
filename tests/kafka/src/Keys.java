import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A scenario's source of keys. It makes the lab's draws, so that both send the same keys. */
final class Keys {
    /** PCG32, seeded as `kafka::Random` seeds it. */
    static final class Draws {
        private static final long MULTIPLIER = 6364136223846793005L;
        private final long increment;
        private long state;

        Draws(long seed, long stream) {
            increment = stream << 1 | 1;
            state = (seed * 0x9e3779b97f4a7c15L + increment) * MULTIPLIER + increment;
        }

        long below(long bound) {
            int bits = Integer.rotateRight((int) ((state >>> 18 ^ state) >>> 27), (int) (state >>> 59));
            state = state * MULTIPLIER + increment;
            return Integer.toUnsignedLong(bits) * bound >>> 32;
        }
    }

    private static final long MOST = 0xffffffffL;

    private final List<String> keys = new ArrayList<>();
    private final List<Long> weights = new ArrayList<>();
    private final boolean inTurn;
    private int calls;

    Keys(JsonNode source) throws IOException {
        String kind = source.isTextual() ? source.asText() : source.fieldNames().next();
        JsonNode value = source.path(kind);
        inTurn = kind.equals("list") || kind.equals("cycle");
        switch (kind) {
            case "none" -> add(null, 1);
            case "list" -> value.forEach(key -> add(key.asText(), 1));
            case "cycle" -> numbered("key-", 0, value.asInt());
            case "users" -> numbered("user-", 1, value.asInt());
            case "population" -> surnames(value.asText());
            default -> throw new UnsupportedOperationException("keys " + source);
        }
    }

    private void add(String key, long weight) {
        keys.add(key);
        weights.add(weight);
    }

    private void numbered(String prefix, int first, int count) {
        for (int number = first; number < first + count; number++) {
            add(prefix + number, 1);
        }
    }

    private void surnames(String population) throws IOException {
        Map<String, Long> people = new LinkedHashMap<>();
        for (String line : Files.readAllLines(Path.of("static/data/surnames.csv")).stream().skip(1).toList()) {
            people.put(line.split(",")[0], Long.valueOf(line.split(",")[2]));
        }
        if (population.equals("song")) {
            people.remove("赵");
            add("赵", people.values().stream().mapToLong(Long::longValue).sum() * 3 / 7);
        } else if (!population.equals("surnames")) {
            throw new UnsupportedOperationException("population " + population);
        }
        people.forEach(this::add);
    }

    String next(Draws draws) {
        if (inTurn) {
            return keys.get(calls++ % keys.size());
        }
        if (weights.stream().allMatch(weights.get(0)::equals)) {
            return keys.get((int) draws.below(keys.size()));
        }
        double total = weights.stream().mapToDouble(Long::doubleValue).sum();
        long draw = draws.below(MOST);
        double sum = 0;
        for (int index = 0; index < keys.size(); index++) {
            sum += weights.get(index);
            if (draw < (long) (sum / total * MOST)) {
                return keys.get(index);
            }
        }
        return keys.get(keys.size() - 1);
    }
}
