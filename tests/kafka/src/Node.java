import java.io.IOException;
import java.io.OutputStream;

/** The process of one broker or controller. It ends with the rig, however the rig ends. */
final class Node {
    private Node() {}

    public static void main(String[] args) {
        Thread watchdog = new Thread(() -> {
            try {
                System.in.transferTo(OutputStream.nullOutputStream());
            } catch (IOException closed) {
                // The pipe from the rig is gone either way.
            }
            Runtime.getRuntime().halt(1);
        });
        watchdog.setDaemon(true);
        watchdog.start();
        kafka.Kafka.main(args);
    }
}
