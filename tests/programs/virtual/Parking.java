// since: 21
// options: -esa
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.ObjectName;
import kit.VirtualThreads;

/** Virtual threads keep their frames, identity and thread locals from carrier to carrier. */
public class Parking {
    static final ThreadLocal<String> LOCAL = new ThreadLocal<>();

    static int yielding(int value) {
        Thread.yield();
        return value;
    }

    /** Every kind of value waits in slots and on the operand stack, beside an unfinished object. */
    static String kinds(int n) {
        long wide = n * 0x1_0000_0001L;
        double real = n / 4.0;
        float small = -n / 8f;
        int[] array = {n, -n};
        Object none = null;
        return new StringBuilder(yielding(16)).append(wide + (long) yielding(n)).append(' ')
                .append(real * yielding(2)).append(small).append(array[yielding(1)]).append(none)
                .toString();
    }

    static long deep(int depth, Object carried) {
        return depth == 0 ? yielding(carried.toString().length())
                          : depth + deep(depth - 1, depth % 7 == 0 ? "x" + depth : carried);
    }

    static void frames() throws Exception {
        AtomicLong sum = new AtomicLong();
        VirtualThreads.runAll(8, id -> {
            LOCAL.set("thread " + id);
            Thread self = Thread.currentThread();
            for (int i = 0; i < 300; i++) {
                sum.addAndGet(kinds(i + id).hashCode() + deep(i % 40, "start"));
                if (Thread.currentThread() != self || !LOCAL.get().equals("thread " + id)) {
                    throw new AssertionError("lost its identity");
                }
            }
            long total = 0;
            for (int i = 0; i < 50_000; i++) {
                total += i % 5000 == 0 ? yielding(i) : i ^ id;
            }
            sum.addAndGet(total + deep(600, "deep"));
        });
        System.out.println("sum " + sum + ", " + kinds(3));
    }

    static void handlers() throws Exception {
        VirtualThreads.runAll(1, id -> {
            try {
                try {
                    Thread.yield();
                    throw new IllegalStateException("after a yield");
                } finally {
                    Thread.sleep(1);
                    System.out.println("finally, once");
                }
            } catch (IllegalStateException e) {
                System.out.println(e + " " + VirtualThreads.methods(e.getStackTrace()));
            }
            System.out.println(StackWalker.getInstance().walk(frames -> frames.count()) > 0);
        });
    }

    static void interrupts() throws Exception {
        Thread sleeper = Thread.ofVirtual().start(() -> {
            try {
                Thread.sleep(Long.MAX_VALUE);
            } catch (InterruptedException e) {
                System.out.println("interrupted, flag " + Thread.interrupted());
            }
        });
        VirtualThreads.await(sleeper, Thread.State.TIMED_WAITING);
        System.out.println(VirtualThreads.methods(sleeper.getStackTrace()));
        System.out.println("listed: " + Thread.getAllStackTraces().containsKey(sleeper));
        sleeper.interrupt();
        sleeper.join();
        System.out.println(sleeper.getState() + " " + sleeper.getStackTrace().length);
    }

    static volatile boolean spinning;
    static volatile boolean stop;

    static void spin() {
        for (spinning = true; !stop; ) {}
    }

    static void mountedTrace() throws Exception {
        Thread spinner = Thread.ofVirtual().start(Parking::spin);
        while (!spinning) {
            Thread.yield();
        }
        System.out.println(VirtualThreads.methods(spinner.getStackTrace()));
        for (ThreadInfo info : ManagementFactory.getThreadMXBean().dumpAllThreads(false, false)) {
            if (info.getLockOwnerId() == spinner.threadId()) {
                System.out.println("its carrier is " + info.getThreadState());
            }
        }
        Object dump = ManagementFactory.getPlatformMBeanServer().invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"), "threadPrint",
                new Object[] {new String[0]}, new String[] {String[].class.getName()});
        System.out.println(dump.toString().contains("Carrying virtual thread #" + spinner.threadId()));
        stop = true;
        spinner.join();
    }

    public static void parkUntil(CountDownLatch latch) throws InterruptedException {
        latch.await();
    }

    /** There are more threads than the scheduler would ever have carriers. */
    static void reflection() throws Exception {
        CountDownLatch latch = new CountDownLatch(1);
        Method method = Parking.class.getMethod("parkUntil", CountDownLatch.class);
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            threads.add(VirtualThreads.start(() -> method.invoke(null, latch)));
        }
        for (Thread thread : threads) {
            VirtualThreads.await(thread, Thread.State.WAITING);
        }
        latch.countDown();
        VirtualThreads.join(threads);
        System.out.println("reflection does not pin");
    }

    static class Slow {
        static {
            LockSupport.parkNanos(1000);
            Thread.yield();
            System.out.println("pinned in an initialiser: " + Thread.currentThread().isVirtual());
        }
    }

    static void locks() throws Exception {
        ReentrantLock lock = new ReentrantLock();
        SynchronousQueue<Integer> queue = new SynchronousQueue<>();
        int[] count = {0};
        VirtualThreads.runAll(200, id -> {
            lock.lock();
            try {
                count[0] = count[0] + yielding(1);
            } finally {
                lock.unlock();
            }
            if (id % 2 == 0) {
                queue.put(id);
            } else {
                queue.take();
            }
        });
        VirtualThreads.runAll(1, id -> new Slow());
        System.out.println("count " + count[0]);
    }

    static void uncaught() throws Exception {
        Thread.ofVirtual().uncaughtExceptionHandler((thread, e) -> {
            System.out.println(kinds(5) + ", in the handler of " + e);
        }).start(() -> {
            throw new UnsupportedOperationException();
        }).join();
    }

    public static void main(String[] args) throws Exception {
        frames();
        handlers();
        interrupts();
        mountedTrace();
        reflection();
        locks();
        uncaught();
    }
}
