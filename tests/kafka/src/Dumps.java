import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** `Dumps FOLDER` writes awkward records, and saves what the real tools print of them beside what the broker took. */
final class Dumps {
    private static final int PARTITIONS = 12;
    private static final int RECORDS = 45;
    private static final List<String> KEYS = Arrays.asList(
            "acme", "王", "Acme, Inc", " padded ", "", "a:b", "\"quoted\"", "key", "007", "{\"id\":1}", "=1+1", "a|b",
            "C:\\temp", "😀", "NULL", null);
    /** The console consumer cannot print these so that they can be told apart. */
    private static final List<String> HARDER_KEYS = Arrays.asList("acme", "a\tb", "two\nlines", "null", "\\N", null);

    private final Cluster cluster;
    private final Path folder;
    private final Map<String, Object> expected = new TreeMap<>();

    private Dumps(Cluster cluster, Path folder) {
        this.cluster = cluster;
        this.folder = folder;
    }

    public static void main(String[] args) throws Exception {
        try (Cluster cluster = new Cluster(1, List.of(0), Map.of("group.initial.rebalance.delay.ms", "0"))) {
            new Dumps(cluster, Files.createDirectories(Path.of(args[0]))).record();
        }
        System.exit(0);
    }

    private void record() throws Exception {
        String[] texts = {"{\"key\":\"other\",\"count\":3}", "a\tb,c|d", null, "", "API key rotated", "17"};
        write("text", KEYS, number -> texts[number % texts.length]);
        write("pretty", KEYS, number -> "{\n\t\"id\": " + number + ",\n\t\"tags\": [\n\t\t\"a\"\n\t]\n}");
        write("avro", KEYS, number -> "\0\0\0\0\25" + (char) number + "paid\n\u00d2\t\u00ff\r" + (char) (number * 5));
        write("prose", KEYS, number -> "Dear customer,\n\norder " + number + " has shipped.");
        write("harder", HARDER_KEYS, number -> "{}");
        for (String topic : List.of("text", "pretty", "avro", "prose")) {
            console(topic, "plain", false);
            console(topic, "everything", true, "print.timestamp=true", "print.partition=true", "print.offset=true",
                    "print.headers=true", "print.epoch=true", "print.delivery=true");
            kcat(topic, "json", "-J");
        }
        console("text", "keys-only", true, "print.value=false", "print.partition=true");
        console("text", "pasted", true);
        console("text", "separator", true, "key.separator= => ", "print.partition=true", "print.offset=true");
        kcat("text", "tab", "-K", "\\t", "-Z");
        kcat("harder", "json", "-J");
        run("text.offsets.txt", false, tool("org.apache.kafka.tools.GetOffsetShell", "text"));
        Files.writeString(folder.resolve("expected.json"), Trace.JSON.writeValueAsString(expected) + "\n");
    }

    /** A value's characters are its bytes. */
    private void write(String topic, List<String> keys, IntFunction<String> values) throws Exception {
        try (Admin admin = cluster.admin()) {
            admin.createTopics(List.of(new NewTopic(topic, PARTITIONS, (short) 1))).all().get();
        }
        int[] perPartition = new int[PARTITIONS];
        int nulls = 0;
        Map<String, Object> settings = Map.of("bootstrap.servers", cluster.bootstrap());
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new ByteArraySerializer())) {
            for (int number = 0; number < RECORDS; number++) {
                String key = keys.get(number < 2 * keys.size() ? number % keys.size() : 0);
                String value = values.apply(number);
                var record = new ProducerRecord<>(topic, key, value == null ? null : value.getBytes(ISO_8859_1));
                if (number % 3 == 0) {
                    record.headers().add("trace", ("t" + number).getBytes(UTF_8));
                }
                int partition = producer.send(record).get().partition();
                perPartition[partition] += key == null ? 0 : 1;
                nulls += key == null ? 1 : 0;
            }
        }
        expected.put(topic, new TreeMap<>(
                Map.of("records", RECORDS, "distinct", keys.size() - 1, "nullKeys", nulls, "perPartition", perPartition)));
    }

    private void console(String topic, String name, boolean withErrors, String... properties) throws Exception {
        List<String> command = tool("org.apache.kafka.tools.consumer.ConsoleConsumer", topic);
        command.addAll(List.of("--from-beginning", "--max-messages", "" + RECORDS, "--property", "print.key=true"));
        Arrays.stream(properties).forEach(property -> command.addAll(List.of("--property", property)));
        run(topic + ".console-" + name + ".txt", withErrors, command);
    }

    private void kcat(String topic, String name, String... options) throws Exception {
        List<String> command = new ArrayList<>(List.of("kcat", "-C", "-e", "-b", cluster.bootstrap(), "-t", topic));
        command.addAll(List.of(options));
        run(topic + ".kcat-" + name + ".txt", true, command);
    }

    private List<String> tool(String main, String topic) {
        return new ArrayList<>(List.of(
                "java", "-cp", System.getProperty("java.class.path"), "-Dorg.slf4j.simpleLogger.defaultLogLevel=off", main,
                "--bootstrap-server", cluster.bootstrap(), "--topic", topic));
    }

    /** With its errors, a tool's output is what a terminal shows. */
    private void run(String file, boolean withErrors, List<String> command) throws Exception {
        ProcessBuilder builder = new ProcessBuilder(command).redirectOutput(folder.resolve(file).toFile());
        if (builder.redirectError(ProcessBuilder.Redirect.DISCARD).redirectErrorStream(withErrors).start().waitFor() != 0) {
            throw new IllegalStateException("Failed: " + command);
        }
    }
}
