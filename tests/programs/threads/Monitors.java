import static support.Show.*;
import static support.Threads.*;

import java.util.*;

public class Monitors {
    static final Object lock = new Object();
    static final Deque<Integer> queue = new ArrayDeque<>();
    static long counter;
    static boolean released;

    static int reenter(int depth) throws InterruptedException {
        synchronized (lock) {
            if (depth == 0) {
                lock.wait(1);
                return System.identityHashCode(lock);
            }
            return reenter(depth - 1);
        }
    }

    static void contend() throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            threads.add(start("adder", () -> {
                for (int n = 0; n < 20_000; n++) {
                    synchronized (lock) {
                        counter++;
                    }
                }
            }));
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    static long handOver() throws InterruptedException {
        start("producer", () -> {
            for (int n = 0; n < 1000; n++) {
                synchronized (queue) {
                    while (queue.size() == 3) queue.wait();
                    queue.add(n);
                    queue.notify();
                }
            }
        });
        long sum = 0;
        for (int n = 0; n < 1000; n++) {
            synchronized (queue) {
                while (queue.isEmpty()) queue.wait();
                sum = sum * 3 + queue.remove();
                queue.notify();
            }
        }
        return sum;
    }

    static int wakeAll() throws InterruptedException {
        List<Thread> waiters = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            waiters.add(start("waiter", () -> {
                synchronized (lock) {
                    while (!released) lock.wait();
                }
            }));
            awaitState(waiters.get(i), Thread.State.WAITING);
        }
        System.gc();
        synchronized (lock) {
            released = true;
            lock.notifyAll();
        }
        for (Thread waiter : waiters) {
            waiter.join();
        }
        return waiters.size();
    }

    public static void main(String[] arguments) throws Exception {
        int hash = lock.hashCode();
        value("deep re-entry keeps the hash", () -> reenter(300) == hash && !Thread.holdsLock(lock));
        contend();
        value("counter", () -> counter);
        value("hand-over", Monitors::handOver);
        value("notifyAll", Monitors::wakeAll);
        effect("wait without the lock", () -> lock.wait());
        effect("notify without the lock", () -> lock.notify());
        synchronized (lock) {
            effect("negative wait", () -> lock.wait(-1));
        }
        value("null", () -> Thread.holdsLock(null));
    }
}
