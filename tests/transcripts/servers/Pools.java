import java.util.concurrent.*;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Hands a task to the pools of two servers, which are not the JDK's. */
public class Pools {
    static void work(String pool) {}

    static void hand(Executor executor, String pool) throws Exception {
        FutureTask<?> task = new FutureTask<>(() -> work(pool), null);
        executor.execute(task);
        task.get();
    }

    public static void main(String[] arguments) throws Exception {
        QueuedThreadPool jetty = new QueuedThreadPool(2, 1);
        jetty.start();
        hand(jetty, "Jetty");
        hand(new org.apache.tomcat.util.threads.ThreadPoolExecutor(
                1, 1, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>()), "Tomcat");
        System.exit(0);
    }
}
