import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;

/** Starts virtual threads until all are parked at once, then wakes and joins each. */
public class Million {
    static volatile boolean released;

    public static void main(String[] args) throws InterruptedException {
        Thread[] threads = new Thread[Integer.parseInt(args[0])];
        CountDownLatch started = new CountDownLatch(threads.length);
        LongAdder finished = new LongAdder();
        Runnable task = () -> {
            started.countDown();
            while (!released) {
                LockSupport.park();
            }
            finished.increment();
        };
        for (int i = 0; i < threads.length; i++) {
            threads[i] = Thread.startVirtualThread(task);
        }
        started.await();
        released = true;
        for (Thread thread : threads) {
            LockSupport.unpark(thread);
        }
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(finished);
    }
}
