import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

/** The process in which one library's consumers run. It takes an order as JSON on each line of stdin. */
final class Library implements AutoCloseable {
    final String name;
    final List<String> assignors;
    private final Process process;
    private final Writer orders;
    private final BufferedReader answers;

    Library(String name, String assignors, String broker, String... command) throws IOException {
        this.name = name;
        this.assignors = List.of(assignors.split(" "));
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.command().addAll(List.of(broker, name));
        process = builder.start();
        orders = process.outputWriter(StandardCharsets.UTF_8);
        answers = process.inputReader(StandardCharsets.UTF_8);
    }

    boolean hasStaticMembers() {
        return !List.of("kafkajs", "kafka-go").contains(name);
    }

    /** With an assignor, heartbeats are quick. Without one, every setting is the library's default. */
    void join(String group, String member, String assignor, List<String> topics, String instance) throws IOException {
        send(Map.of("order", "join", "group", group, "name", member, "assignor", assignor, "topics", topics, "instance", instance));
    }

    void leave(String group, String member) throws IOException {
        send(Map.of("order", "leave", "group", group, "name", member));
    }

    /** Every outcome of running a Go library's assignor on the request many times. */
    JsonNode repeat(String assignor, JsonNode request) throws IOException {
        send(Map.of("order", "repeat", "assignor", assignor, "request", request));
        return Trace.JSON.readTree(answers.readLine());
    }

    private synchronized void send(Map<String, Object> order) throws IOException {
        orders.write(Trace.JSON.valueToTree(order) + "\n");
        orders.flush();
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
