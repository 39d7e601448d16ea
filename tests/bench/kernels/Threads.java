// sizes: 3000 150
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

/** A pool of threads that share a monitor, a concurrent map, an atomic and a queue. */
public class Threads {
    static final Map<Integer, Integer> counts = new ConcurrentHashMap<>();
    static final AtomicLong total = new AtomicLong();
    static final BlockingQueue<Integer> queue = new LinkedBlockingQueue<>();
    static long guarded;

    static synchronized void add(long amount) {
        guarded += amount;
    }

    static int work(int task) throws InterruptedException {
        StringBuffer uncontended = new StringBuffer();
        for (int i = 0; i < 2000; i++) {
            counts.merge((task * 31 + i) % 5000, 1, Integer::sum);
            uncontended.append('x');
            if (i % 16 == 0) {
                add(i);
                queue.put(i);
                total.addAndGet(queue.take());
            }
        }
        return uncontended.length();
    }

    public static void main(String[] arguments) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(4);
        List<Future<Integer>> results = new ArrayList<>();
        for (int round = Integer.parseInt(arguments[0]); round > 0; round--) {
            int task = round;
            results.add(pool.submit(() -> work(task)));
        }
        long sum = 0;
        for (Future<Integer> result : results) {
            sum += result.get();
        }
        pool.shutdown();
        System.out.println(sum + guarded + total.get() + counts.get(7));
    }
}
