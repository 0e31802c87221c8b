import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringWriter;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.utils.Utils;

/**
 * Compiles and runs the Java programs of the tests, each with its own thread, class loader and output. They share this
 * JVM, since starting a compiler and a JVM for each would take most of the broker's three minutes.
 */
final class Programs {
    private static final InheritableThreadLocal<ByteArrayOutputStream> OUTPUT = new InheritableThreadLocal<>();
    private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
    private static final StandardJavaFileManager FILES = COMPILER.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    private static final Map<Path, Program> BY_FOLDER = new ConcurrentHashMap<>();

    private static final class Program {
        private final ByteArrayOutputStream output = new ByteArrayOutputStream();
        private final Thread thread;
        private volatile String failure = "";

        Program(Path folder, String mainClass) throws IOException {
            ClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()});
            thread = Threads.start(mainClass, () -> run(loader, mainClass));
        }

        private void run(ClassLoader loader, String mainClass) {
            OUTPUT.set(output);
            // Kafka looks for `partitioner.class` here.
            Thread.currentThread().setContextClassLoader(loader);
            try {
                loader.loadClass(mainClass).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
            } catch (Throwable thrown) {
                failure = Utils.stackTrace(thrown);
            }
        }

        Map<String, Object> status() {
            return Map.of("running", thread.isAlive(), "failure", failure, "output", output.toString(StandardCharsets.UTF_8));
        }
    }

    private Programs() {}

    public static void main(String[] args) throws IOException {
        OutputStream byThread = new OutputStream() {
            @Override
            public void write(int value) {
                OUTPUT.get().write(value);
            }
        };
        System.out.println("Ready");
        System.setOut(new PrintStream(byThread, true, StandardCharsets.UTF_8));
        Serve.answerRequests(Programs::answer);
        System.exit(0);
    }

    private static Object answer(JsonNode request) throws IOException, URISyntaxException, InterruptedException {
        Path folder = Path.of(request.get("folder").asText());
        switch (request.get("do").asText()) {
            case "start" -> {
                compile(folder);
                BY_FOLDER.put(folder, new Program(folder, request.get("main").asText()));
            }
            case "stop" -> {
                BY_FOLDER.get(folder).thread.interrupt();
                BY_FOLDER.get(folder).thread.join();
            }
            case "status" -> { }
            default -> throw new UnsupportedOperationException("request " + request);
        }
        return BY_FOLDER.get(folder).status();
    }

    /** Against kafka-clients alone, which is all that a user has. */
    private static synchronized void compile(Path folder) throws IOException, URISyntaxException {
        File clients = new File(KafkaProducer.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        FILES.setLocation(StandardLocation.CLASS_PATH, List.of(clients));
        var sources = FILES.getJavaFileObjects(folder.toFile().listFiles(file -> file.getName().endsWith(".java")));
        List<String> options = List.of("-Xlint:all,-path,-classfile", "-Werror", "-proc:none");
        StringWriter messages = new StringWriter();
        if (!COMPILER.getTask(messages, FILES, null, options, null, sources).call()) {
            throw new IllegalArgumentException(messages.toString());
        }
    }
}
