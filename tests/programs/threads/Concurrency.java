// collect-every: 3000
import static support.Show.*;

import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;

/** The library's pools and locks, while other threads allocate and load classes. */
public class Concurrency {
    static int shared;

    public static void main(String[] arguments) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(6);
        Lock lock = new ReentrantLock(true);
        Map<String, Integer> counts = new ConcurrentHashMap<>();
        Callable<Object> task = () -> {
            for (int i = 0; i < 300; i++) {
                counts.merge("key" + i % 7, 1, Integer::sum);
                lock.lock();
                try {
                    shared++;
                } finally {
                    lock.unlock();
                }
            }
            return Class.forName("java.util.concurrent.ConcurrentSkipListMap");
        };
        value("loaded once", () -> pool.invokeAll(Collections.nCopies(12, task)).stream().map(Concurrency::result).distinct().toList());
        value("counts", () -> new TreeMap<>(counts) + " " + shared);
        value("futures", () -> CompletableFuture.supplyAsync(() -> 6, pool).thenCombine(CompletableFuture.supplyAsync(() -> 7), (a, b) -> a * b).get());
        value("failure", () -> pool.submit(() -> Integer.parseInt("x")).get());
        value("time-out", () -> new SynchronousQueue<>().poll(1, TimeUnit.MILLISECONDS));
        value("parallel stream", () -> IntStream.range(0, 5000).parallel().mapToObj(Integer::toString).collect(Collectors.joining()).hashCode());
        pool.shutdown();
        value("terminated", () -> pool.awaitTermination(1, TimeUnit.DAYS));
    }

    static Object result(Future<Object> future) {
        try {
            return future.get();
        } catch (Exception error) {
            return error;
        }
    }
}
