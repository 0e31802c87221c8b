import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.internals.AppInfoParser;

/** `Rig OUTPUT_FOLDER RUNS SCENARIO_FILE...` plays each scenario on real clusters, and writes its recording. */
final class Rig {
    /** How many scenarios share a cluster, and how many clusters run, at once. More would disturb each other's times. */
    private static final int PLAYS_AT_ONCE = 16;
    private static final int CLUSTERS_AT_ONCE = 4;
    /** Between two starts, so that their busy moments do not coincide. */
    private static final int STAGGER_MS = 1300;
    private static final Path WARM_UP = Path.of("tests/kafka/warm-up.json");
    private static final ExecutorService POOL = Executors.newCachedThreadPool();
    /** Kafka's tools borrow System.out. */
    private static final PrintStream PROGRESS = System.out;

    private record Job(String name, JsonNode scenario, List<JsonNode> runs) {
        int brokers() {
            return scenario.path("brokers").asInt(3);
        }

        /** Faults and settings of brokers reach every client, and a pattern sees every topic. */
        boolean needsOwnCluster() {
            return brokers() != 3 || scenario.has("config")
                    || List.of("fault", "pattern", "re2j").stream().anyMatch(field -> scenario.findValue(field) != null);
        }

        /** In the lab a slow or hung disk does not hold a group's own log, so the rig keeps that log elsewhere. */
        List<Integer> coordinators() {
            List<Integer> brokers = IntStream.range(0, brokers()).boxed().collect(Collectors.toList());
            for (JsonNode command : scenario.findParents("fault")) {
                if (command.get("fault").has("slow") || command.get("fault").asText().equals("hang")) {
                    brokers.remove(Integer.valueOf(command.get("broker").asInt()));
                }
            }
            return brokers;
        }
    }

    private Rig() {}

    public static void main(String[] args) {
        int status = 0;
        try {
            List<Job> jobs = new ArrayList<>();
            for (String file : List.of(args).subList(2, args.length)) {
                String name = Path.of(file).getFileName().toString();
                jobs.add(new Job(name, Trace.JSON.readTree(Path.of(file).toFile()), new ArrayList<>()));
            }
            record(jobs, Integer.parseInt(args[1]), Path.of(args[0]));
        } catch (Exception failure) {
            failure.printStackTrace();
            status = 1;
        }
        // Each cluster's shutdown hook stops it.
        System.exit(status);
    }

    private static void record(List<Job> jobs, int runs, Path output) throws Exception {
        for (int run = 0; run < runs; run++) {
            List<Job> sharing = jobs.stream().filter(job -> !job.needsOwnCluster()).toList();
            if (!sharing.isEmpty()) {
                try (Cluster cluster = start(sharing.get(0))) {
                    for (List<Job> wave : waves(sharing, PLAYS_AT_ONCE)) {
                        play(wave, wave.stream().map(job -> cluster).toList(), output);
                    }
                }
            }
            for (List<Job> wave : waves(jobs.stream().filter(Job::needsOwnCluster).toList(), CLUSTERS_AT_ONCE)) {
                List<Cluster> clusters = all(wave.stream().<Callable<Cluster>>map(job -> () -> start(job)).toList(), 0);
                play(wave, clusters, output);
                clusters.forEach(Cluster::close);
            }
        }
    }

    /** Scenarios of like length go together. */
    private static List<List<Job>> waves(List<Job> jobs, int size) {
        List<Job> sorted = new ArrayList<>(jobs);
        sorted.sort((a, b) -> Long.compare(b.scenario.get("atMs").asLong(), a.scenario.get("atMs").asLong()));
        return IntStream.iterate(0, first -> first < sorted.size(), first -> first + size)
                .mapToObj(first -> sorted.subList(first, Math.min(first + size, sorted.size())))
                .toList();
    }

    /** A cluster that has served each kind of client once, since a cold JVM is slow to answer. */
    private static Cluster start(Job job) throws Exception {
        Cluster cluster = new Cluster(job.brokers(), job.coordinators(), Play.settings(job.scenario));
        warmUp(cluster);
        return cluster;
    }

    static void warmUp(Cluster cluster) throws Exception {
        new Play(Trace.JSON.readTree(WARM_UP.toFile()), cluster, "__warm-up.", 0).run();
    }

    private static void play(List<Job> wave, List<Cluster> clusters, Path output) throws Exception {
        List<Callable<JsonNode>> plays = new ArrayList<>();
        for (int index = 0; index < wave.size(); index++) {
            Job job = wave.get(index);
            Cluster cluster = clusters.get(index);
            String scope = job.needsOwnCluster() ? "" : job.name.replace("json", "");
            plays.add(() -> new Play(job.scenario, cluster, scope, Trace.WARM_UP_MS).run());
        }
        List<JsonNode> traces = all(plays, STAGGER_MS);
        for (int index = 0; index < wave.size(); index++) {
            wave.get(index).runs.add(traces.get(index));
            write(wave.get(index), output);
        }
    }

    private static <T> List<T> all(List<Callable<T>> tasks, int staggerMs) throws Exception {
        List<Future<T>> futures = new ArrayList<>();
        for (Callable<T> task : tasks) {
            futures.add(POOL.submit(task));
            Threads.sleep(staggerMs);
        }
        List<T> results = new ArrayList<>();
        for (Future<T> future : futures) {
            results.add(future.get());
        }
        return results;
    }

    /** With a line for each event and record. */
    private static void write(Job job, Path output) throws IOException {
        Map<String, Object> recording = new LinkedHashMap<>();
        recording.put("kafka", AppInfoParser.getVersion());
        recording.put("scenario", job.scenario);
        recording.put("runs", job.runs);
        String text = Trace.JSON.writeValueAsString(recording).replaceAll("(\\{\"at\":|\\{\"producer\":|\"end\":|\"runs\":)", "\n$1");
        Files.writeString(output.resolve(job.name), text + "\n");
        PROGRESS.println("Recorded " + job.name + ", run " + job.runs.size());
    }
}
