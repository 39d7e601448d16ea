import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Virtual threads for debuggers to look at. The first argument names a method. */
public class Swarm {
    static final CountDownLatch GATE = new CountDownLatch(1);
    static final Object FIRST = new Object();
    static final ReentrantLock SECOND = new ReentrantLock();
    static Thread chosen;

    static void ready() {
    }

    static void awaitState(Thread thread, Thread.State state) {
        while (thread.getState() != state) {
            Thread.yield();
        }
    }

    static int pass() {
        try {
            GATE.await();
            return 1;
        } catch (InterruptedException e) {
            return -1;
        }
    }

    static void idle(int index) {
        StringBuilder luggage = new StringBuilder("bag");
        int sum = index + pass();
        if (sum != index + 1 || luggage.length() != 3) {
            System.out.println("changed: " + index + " " + sum);
        }
    }

    static List<Thread> parkMany(int count) {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int index = i;
            threads.add(Thread.ofVirtual().name("idler-" + i).start(() -> idle(index)));
        }
        threads.forEach(thread -> awaitState(thread, Thread.State.WAITING));
        chosen = threads.get(count - 1);
        return threads;
    }

    static void joinAll(List<Thread> threads) throws InterruptedException {
        for (Thread thread : threads) {
            thread.join();
        }
    }

    static void crowd(int count) throws InterruptedException {
        List<Thread> threads = parkMany(count);
        ready();
        GATE.countDown();
        joinAll(threads);
    }

    static int twice(int value) {
        return 2 * value;
    }

    static void work(int index) {
        int total = twice(index);
        LockSupport.parkNanos(1_000_000);
        total++;
        Thread.yield();
        System.out.println("total " + total);
    }

    /** With one worker it has no name. */
    static void workers(int count) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int index = i;
            threads.add(Thread.ofVirtual().name(count > 1 ? "worker-" + i : "").unstarted(() -> work(index)));
        }
        chosen = threads.get(0);
        ready();
        threads.forEach(Thread::start);
        joinAll(threads);
    }

    static void cross(ReentrantLock held, ReentrantLock wanted, CountDownLatch both) {
        held.lock();
        both.countDown();
        while (both.getCount() > 0) {
            Thread.yield();
        }
        wanted.lock();
    }

    /** Two threads deadlock, behind a crowd that waits at the very same place. */
    static void tangle(int count) {
        ReentrantLock left = new ReentrantLock(), right = new ReentrantLock();
        CountDownLatch both = new CountDownLatch(2), none = new CountDownLatch(0);
        List<Thread> threads = new ArrayList<>();
        SECOND.lock();
        for (int i = 0; i < count + 2; i++) {
            int rank = i - count;
            ReentrantLock held = rank < 0 ? new ReentrantLock() : rank == 0 ? left : right;
            ReentrantLock wanted = rank < 0 ? SECOND : rank == 0 ? right : left;
            String name = rank < 0 ? "queued-" + i : rank == 0 ? "left" : "right";
            threads.add(Thread.ofVirtual().name(name).start(() -> cross(held, wanted, rank < 0 ? none : both)));
        }
        threads.forEach(thread -> awaitState(thread, Thread.State.WAITING));
        ready();
    }

    /** A monitor and a lock, each held by the thread that wants the other. */
    static void mixed() throws InterruptedException {
        CountDownLatch locked = new CountDownLatch(1);
        Thread locker = Thread.ofVirtual().name("locker").start(() -> {
            SECOND.lock();
            locked.countDown();
            pass();
            synchronized (FIRST) {
                ready();
            }
        });
        locked.await();
        awaitState(Thread.ofVirtual().name("syncer").start(() -> {
            synchronized (FIRST) {
                SECOND.lock();
            }
        }), Thread.State.WAITING);
        GATE.countDown();
        awaitState(locker, Thread.State.BLOCKED);
        ready();
    }

    static void pooled() throws Exception {
        try (ForkJoinPool pool = new ForkJoinPool(1)) {
            CountDownLatch done = new CountDownLatch(1);
            pool.execute(() -> {
                ready();
                done.countDown();
            });
            done.await();
        }
    }

    static int descend(int depth) {
        return descend(depth + 1) + 1;
    }

    public static void main(String[] args) throws Exception {
        int count = args.length > 1 ? Integer.parseInt(args[1]) : 0;
        switch (args[0]) {
            case "crowd" -> crowd(count);
            case "workers" -> workers(count);
            case "tangle" -> tangle(count);
            case "mixed" -> mixed();
            case "pooled" -> pooled();
            default -> {
                parkMany(count);
                Thread.ofVirtual().name("diver").start(() -> descend(0)).join();
            }
        }
    }
}
