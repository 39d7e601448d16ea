import java.io.IOException;
import java.nio.file.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Leaves threads stuck in the way that its argument names, and then calls stuck(). */
public class Waits {
    interface Job {
        void run() throws Exception;
    }

    static Thread start(String name, Job job) {
        Thread thread = new Thread(() -> {
            try {
                job.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** Returns once the thread waits, or has ended. */
    static Thread stall(String name, Job job) {
        Thread thread = start(name, job);
        while (thread.getState() == Thread.State.RUNNABLE) {
            Thread.yield();
        }
        return thread;
    }

    static void forever() {
        while (true) {
            LockSupport.park();
        }
    }

    static void readers() {
        ReadWriteLock lock = new ReentrantReadWriteLock();
        stall("first", () -> { lock.readLock().lock(); forever(); });
        stall("upgrader", () -> { lock.readLock().lock(); lock.writeLock().lock(); });
        stall("late", () -> lock.readLock().lock());
    }

    static void synchronizers() {
        Lock abandoned = new ReentrantLock();
        stall("gone", abandoned::lock);
        stall("heir", abandoned::lock);
        stall("latch", new CountDownLatch(1)::await);
        stall("permit", () -> new Semaphore(0).tryAcquire(1, TimeUnit.DAYS));
        stall("stamp", () -> { StampedLock lock = new StampedLock(); lock.writeLock(); lock.writeLock(); });
        stall("future", new CompletableFuture<>()::join);
        stall("taker", new LinkedBlockingQueue<>()::take);
        Lock lock = new ReentrantLock();
        Condition condition = lock.newCondition();
        Thread signalled = stall("signalled", () -> { lock.lock(); condition.await(); });
        stall("signaller", () -> { lock.lock(); condition.signal(); signalled.join(); });
    }

    /** A thread that waits for a class counts as running, so only the kernel can tell. */
    static class Task extends CompletableFuture<Path> {
        void begin() {
            try {
                complete(Path.of("/proc/thread-self").toRealPath().resolve("status"));
            } catch (IOException e) {
                completeExceptionally(e);
            }
        }

        void awaitStandstill() {
            try {
                for (int asleep = 0; asleep < 20; Thread.sleep(1)) {
                    asleep = Files.readString(join()).contains("(sleeping)") ? asleep + 1 : 0;
                }
            } catch (IOException | InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    static final Task parent = new Task(), child = new Task();

    static void makeChild() {
        child.begin();
        new Child();
    }

    static class Parent {
        static {
            start("child", Waits::makeChild);
            child.awaitStandstill();
            parent.begin();
            new Child();
        }
    }

    static class Child extends Parent {}

    static void classes() {
        start("parent", () -> new Parent());
        parent.awaitStandstill();
        Task byName = new Task();
        start("by name", () -> { byName.begin(); Class.forName("Waits$Parent"); });
        byName.awaitStandstill();
    }

    static final Object monitor = new Object();
    static final Lock lock = new ReentrantLock();
    static final CountDownLatch release = new CountDownLatch(1);

    static int underMonitor() {
        synchronized (monitor) {
            return 1;
        }
    }

    /** The owner lets go of both locks once it can run after `release`. */
    static void owned() {
        stall("owner", () -> {
            lock.lock();
            synchronized (monitor) {
                release.await();
            }
            lock.unlock();
        });
    }

    static final FutureTask<String> task = new FutureTask<>(() -> {
        release.await();
        return "ran";
    });

    static void running() {
        stall("runner", task::run);
    }

    static void stuck() {}

    public static void main(String[] args) throws Exception {
        Waits.class.getDeclaredMethod(args[0]).invoke(null);
        stuck();
        if (args.length > 1) {
            System.out.println("stuck");
            System.in.read();
        }
    }

    static final StampedLock stamped = new StampedLock();

    static synchronized int underClass() {
        return 2;
    }

    static class Guarded {
        static final int VALUE = underMonitor();
    }

    /** The owner keeps its locks until this thread goes on, and another thread then wants them all. */
    static void needed() throws Exception {
        for (int i = 0; i < 100_000; i++) {
            underMonitor();
            underClass();
        }
        stall("owner", () -> underAll(release::await));
        stuck();
        Thread next = stall("next", () -> underAll(() -> System.out.println("next has them")));
        release.countDown();
        next.join();
        System.exit(0);
    }

    static void underAll(Job job) throws Exception {
        lock.lock();
        long stamp = stamped.writeLock();
        synchronized (Waits.class) {
            synchronized (monitor) {
                job.run();
            }
        }
        stamped.unlockWrite(stamp);
        lock.unlock();
    }
}
