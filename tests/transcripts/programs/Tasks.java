import java.util.List;
import java.util.concurrent.*;

/** Has a worker that goes idle after one task, and a stream between two frames of its own. */
public class Tasks {
    static final CountDownLatch closing = new CountDownLatch(1);

    static void task() {
        throw new IllegalStateException();
    }

    static int twice(int n) {
        return 2 * n;
    }

    public static void main(String[] arguments) throws Exception {
        List.of(1).stream().filter(n -> n > 0).map(n -> twice(n)).toList();
        ExecutorService pool = Executors.newSingleThreadExecutor();
        pool.submit(Tasks::task);
        closing.await();
        pool.shutdown();
    }
}
