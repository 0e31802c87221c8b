import java.util.concurrent.locks.LockSupport;

/** Background work that does not keep the rig alive. */
final class Threads {
    interface Work {
        void run() throws Exception;
    }

    private Threads() {}

    static Thread start(String name, Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (Exception failure) {
                throw new IllegalStateException(name, failure);
            }
        }, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void sleep(double ms) {
        long until = System.nanoTime() + (long) (ms * 1e6);
        while (System.nanoTime() < until) {
            LockSupport.parkNanos(until - System.nanoTime());
        }
    }
}
