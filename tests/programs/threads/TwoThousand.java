// collect-every: 20000
import static support.Show.*;
import static support.Threads.*;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

/** 2,000 live threads, each holding an object across a collection. */
public class TwoThousand {
    public static void main(String[] arguments) throws Exception {
        Thread[] threads = new Thread[2000];
        CountDownLatch alive = new CountDownLatch(threads.length), finish = new CountDownLatch(1);
        AtomicLong sum = new AtomicLong();
        for (int i = 0; i < threads.length; i++) {
            int number = i;
            threads[i] = start("worker", () -> {
                long[] mine = {number};
                alive.countDown();
                finish.await();
                sum.addAndGet(mine[0]);
            });
        }
        alive.await();
        System.gc();
        System.out.println(Thread.activeCount());
        finish.countDown();
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(sum);
    }
}
