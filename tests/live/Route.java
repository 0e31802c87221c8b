import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Sends each key in `keys.txt` through the exported partitioner, with the number of its line as the value. */
public class Route {
    public static void main(String[] args) throws Exception {
        Path file = Path.of(Route.class.getResource("keys.txt").toURI());
        String topic = file.getParent().getFileName().toString();
        Map<String, Object> settings = Map.of("bootstrap.servers", "localhost:9092", "partitioner.class", "CategoryPartitioner");
        try (var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            byte number = 0;
            for (String line : Files.readAllLines(file)) {
                byte[] key = line.equals("null") ? null : HexFormat.of().parseHex(line);
                producer.send(new ProducerRecord<>(topic, key, new byte[] {number++})).get();
            }
        }
    }
}
