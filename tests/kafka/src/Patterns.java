import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Rewrites patterns.json with the topics that Java's regex engine and the broker's RE2/J match. */
public final class Patterns {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final JsonNode INVALID = TextNode.valueOf("invalid");

    private Patterns() {}

    public static void main(String[] args) throws IOException {
        Path file = Path.of(args[0]);
        JsonNode recorded = JSON.readTree(file.toFile());
        JsonNode topics = recorded.get("topics");
        ObjectNode sources = JSON.createObjectNode()
                .put("java", "java.util.regex " + System.getProperty("java.version"))
                .put("re2j", "com.google.re2j " + re2jVersion());

        List<String> lines = new ArrayList<>();
        for (JsonNode entry : recorded.get("cases")) {
            String pattern = entry.get("pattern").asText();
            ObjectNode line = JSON.createObjectNode().put("pattern", pattern);
            line.set("java", java(pattern, topics));
            line.set("re2j", re2j(pattern, topics));
            lines.add(line.toString());
        }
        // A case a line, so that a changed answer is a one-line diff.
        Files.writeString(file, "{\n\"sources\":" + sources + ",\n\"topics\":" + topics
                + ",\n\"cases\":[\n" + String.join(",\n", lines) + "\n]\n}\n");
    }

    private static JsonNode java(String pattern, JsonNode topics) {
        try {
            return matching(topics, java.util.regex.Pattern.compile(pattern).asMatchPredicate());
        } catch (java.util.regex.PatternSyntaxException refused) {
            return INVALID;
        }
    }

    private static JsonNode re2j(String pattern, JsonNode topics) {
        try {
            com.google.re2j.Pattern compiled = com.google.re2j.Pattern.compile(pattern);
            return matching(topics, topic -> compiled.matcher(topic).matches());
        } catch (com.google.re2j.PatternSyntaxException refused) {
            return INVALID;
        }
    }

    private static JsonNode matching(JsonNode topics, Predicate<String> matches) {
        ArrayNode matched = JSON.createArrayNode();
        for (JsonNode topic : topics) {
            if (matches.test(topic.asText())) {
                matched.add(topic);
            }
        }
        return matched;
    }

    /** The jar's manifest has no version, so it comes from the file's name. */
    private static String re2jVersion() {
        String jar = com.google.re2j.Pattern.class.getProtectionDomain().getCodeSource().getLocation().getPath();
        return jar.replaceAll(".*re2j-(.+)\\.jar", "$1");
    }
}
