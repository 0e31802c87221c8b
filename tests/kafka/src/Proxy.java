import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.requests.RequestHeader;

/** Passes Kafka's frames between loopback sockets, and shows each to a {@link Tap}, which may hold it back. */
final class Proxy implements AutoCloseable {
    interface Tap {
        /** Returns false to drop the connection instead. */
        boolean request(RequestHeader header, ByteBuffer body);

        default void response(RequestHeader header, ByteBuffer frame) {}
    }

    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final ServerSocket server = new ServerSocket(0, 512, LOOPBACK);
    private final Set<Connection> connections = ConcurrentHashMap.newKeySet();
    private final int target;
    private final Tap tap;

    Proxy(int target, Tap tap) throws IOException {
        this.target = target;
        this.tap = tap;
        Threads.start("proxy", this::accept);
    }

    String address() {
        return "127.0.0.1:" + server.getLocalPort();
    }

    void disconnect(String clientId) {
        connections.stream().filter(connection -> clientId.equals(connection.clientId)).forEach(Connection::close);
    }

    private void accept() {
        while (!server.isClosed()) {
            Connection connection = new Connection();
            try {
                connection.client = server.accept();
                connection.open();
            } catch (IOException refused) {
                connection.close();
            }
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        connections.forEach(Connection::close);
    }

    private final class Connection {
        private final Map<Integer, RequestHeader> unanswered = new ConcurrentHashMap<>();
        private Socket client = new Socket();
        private Socket node = new Socket();
        private volatile String clientId;

        void open() throws IOException {
            node = new Socket(LOOPBACK, target);
            client.setTcpNoDelay(true);
            node.setTcpNoDelay(true);
            connections.add(this);
            Threads.start("requests", () -> pump(client, node));
            Threads.start("responses", () -> pump(node, client));
        }

        private void pump(Socket from, Socket to) {
            try {
                DataInputStream input = new DataInputStream(new BufferedInputStream(from.getInputStream()));
                while (true) {
                    int size = input.readInt();
                    byte[] frame = ByteBuffer.allocate(size + 4).putInt(size).array();
                    input.readFully(frame, 4, size);
                    if (!passes(ByteBuffer.wrap(frame, 4, size).slice(), from == client)) {
                        break;
                    }
                    to.getOutputStream().write(frame);
                }
            } catch (IOException closed) {
                // One side has gone, and the other learns of it below.
            }
            close();
        }

        private boolean passes(ByteBuffer frame, boolean isRequest) {
            if (!isRequest) {
                tap.response(unanswered.remove(frame.getInt(0)), frame);
                return true;
            }
            RequestHeader header = RequestHeader.parse(frame);
            clientId = header.clientId();
            unanswered.put(header.correlationId(), header);
            return tap.request(header, frame);
        }

        void close() {
            connections.remove(this);
            try {
                client.close();
                node.close();
            } catch (IOException failure) {
                throw new IllegalStateException(failure);
            }
        }
    }
}
