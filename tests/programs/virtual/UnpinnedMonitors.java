// since: 25
// options: -Djdk.virtualThreadScheduler.parallelism=2 -Djdk.virtualThreadScheduler.maxPoolSize=2
import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import kit.VirtualThreads;

/** With two carriers, none of this ends unless monitors and wait give the carrier up. */
public class UnpinnedMonitors {
    static int count;
    int turn;

    static synchronized void addStatically() {
        int before = count;
        Thread.yield();
        count = before + 1;
    }

    synchronized long add(long wide, int depth) {
        if (depth > 0) {
            return add(wide + 1, depth - 1);
        }
        synchronized (UnpinnedMonitors.class) {
            addStatically();
        }
        return Thread.holdsLock(this) ? wide : -1;
    }

    static void contention() throws Exception {
        UnpinnedMonitors shared = new UnpinnedMonitors();
        VirtualThreads.NumberedTask work = id -> {
            for (int i = 0; i < 40; i++) {
                if (shared.add(id, i % 3) != id + i % 3 || Thread.holdsLock(shared)) {
                    throw new AssertionError();
                }
                addStatically();
            }
        };
        List<Thread> threads = VirtualThreads.startAll(20, work);
        work.run(-5);
        VirtualThreads.join(threads);
        System.out.println("count " + count);
    }

    static void turns() throws Exception {
        UnpinnedMonitors shared = new UnpinnedMonitors();
        VirtualThreads.runAll(12, id -> {
            for (int round = 0; round < 20; round++) {
                synchronized (shared) {
                    synchronized (shared) {
                        while (shared.turn % 12 != id) {
                            shared.wait(round % 2 * 100_000);
                        }
                    }
                    shared.turn++;
                    shared.notifyAll();
                }
            }
        });
        System.out.println("turns " + shared.turn);
    }

    static void endsOfWaits() throws Exception {
        Object lock = new Object();
        List<Thread> threads = VirtualThreads.startAll(5, id -> {
            synchronized (lock) {
                lock.wait(1);
                try {
                    for (;;) {
                        lock.wait();
                    }
                } catch (InterruptedException e) {
                    System.out.println(Thread.holdsLock(lock) + " " + Thread.interrupted() + " "
                                       + VirtualThreads.methods(e.getStackTrace()));
                }
            }
        });
        for (Thread thread : threads) {
            VirtualThreads.await(thread, Thread.State.WAITING);
        }
        System.out.println(VirtualThreads.methods(threads.get(0).getStackTrace()));
        synchronized (lock) {
            for (Thread thread : threads) {
                thread.interrupt();
                VirtualThreads.await(thread, Thread.State.BLOCKED);
            }
        }
        VirtualThreads.join(threads);
    }

    static Thread named(String name, Thread.State state, VirtualThreads.Task task) {
        Thread thread = VirtualThreads.start(task);
        thread.setName(name);
        VirtualThreads.await(thread, state);
        return thread;
    }

    static void dump() throws Exception {
        StringBuilder held = new StringBuilder();
        StringBuffer awaited = new StringBuffer();
        CountDownLatch latch = new CountDownLatch(1);
        List<Thread> threads = List.of(named("our-owner", Thread.State.WAITING, () -> {
            synchronized (held) {
                latch.await();
            }
        }), named("our-contender", Thread.State.BLOCKED, () -> {
            synchronized (held) {}
        }), named("our-waiter", Thread.State.WAITING, () -> {
            synchronized (awaited) {
                awaited.wait();
            }
        }));
        Path file = Path.of("threads.txt").toAbsolutePath();
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .dumpThreads(file.toString(), HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        // HotSpot does not say what an unmounted thread waits on.
        List.of(Files.readString(file).split("\n\n")).stream().filter(text -> text.contains("our-"))
                .map(text -> text.replaceAll("#\\d+|@\\p{XDigit}+|\\S+Z|:\\d+| *- waiting on.*\\n", "")).sorted()
                .forEach(System.out::println);
        latch.countDown();
        synchronized (awaited) {
            awaited.notify();
        }
        VirtualThreads.join(threads);
    }

    public static void main(String[] args) throws Exception {
        contention();
        turns();
        endsOfWaits();
        dump();
    }
}
