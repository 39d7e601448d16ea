import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** Each way in which threads hand over to each other. The output depends on the schedule. */
public class Turns {
    static long trace;
    static int spinFlag; // not volatile, since a preemption must end the loop in any tier

    public static void main(String[] arguments) throws Exception {
        for (String name : arguments) {
            Turns.class.getDeclaredMethod(name).invoke(null);
            System.out.println(name + " " + trace);
        }
    }

    /** Unsynchronised, so the result tells of the order and of each lost update. */
    static void note(long value) {
        trace = trace * 31 + value + Thread.currentThread().getId();
    }

    static void compute() throws Exception {
        Races.Task count = () -> {
            for (int i = 0; i < 3_000_000; i++) {
                trace = trace * 31 + i;
            }
        };
        Races.together(count, count, count);
    }

    static void spin() throws Exception {
        Races.together(() -> {
            while (spinFlag == 0) {
                trace++;
            }
        }, () -> {
            Thread.sleep(2);
            LockSupport.parkUntil(System.currentTimeMillis() + 5); // long past when it is replayed
            spinFlag = 1;
        });
    }

    static void contend(Object monitor, ReentrantLock lock) throws InterruptedException {
        for (int i = 0; i < 20; i++) {
            synchronized (monitor) {
                note(i);
                monitor.notify();
                monitor.wait(0, 1);
            }
            if (lock.tryLock(50, TimeUnit.MICROSECONDS)) {
                Thread.yield();
                lock.unlock();
                note(-i);
            }
            LockSupport.parkNanos(1000);
        }
    }

    static void locks() throws Exception {
        Object monitor = new Object();
        ReentrantLock lock = new ReentrantLock();
        Races.Task task = () -> contend(monitor, lock);
        Races.together(task, task, task);
    }

    static void virtual() throws Exception {
        Object monitor = new Object();
        ReentrantLock lock = new ReentrantLock();
        ExecutorService pool = Runtime.version().feature() < 21 ? Executors.newCachedThreadPool()
            : (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        for (int i = 0; i < 6; i++) {
            pool.submit(() -> {
                contend(monitor, lock);
                return null;
            });
        }
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.HOURS);
    }

    static void queue() throws Exception {
        BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(2);
        Races.Task put = () -> {
            for (int i = 0; i < 200; i++) {
                queue.put(i);
            }
        };
        Races.Task take = () -> {
            for (int i = 0; i < 200; i++) {
                note(queue.take());
            }
        };
        Races.together(put, take, put, take);
    }

    /** Both ends block in native code, which must not keep the other from running. */
    static void pipe() throws Exception {
        var pipe = java.nio.channels.Pipe.open();
        Races.together(() -> {
            var bytes = java.nio.ByteBuffer.allocate(5000);
            for (int count; (count = pipe.source().read(bytes.clear())) >= 0;) {
                note(count);
            }
        }, () -> {
            pipe.sink().write(java.nio.ByteBuffer.allocate(200_000));
            pipe.sink().close();
        });
    }

    static class Slow {
        static {
            LockSupport.parkNanos(2_000_000);
            note(1);
        }
    }

    static void initialize() throws Exception {
        Races.Task use = () -> note(new Slow().hashCode());
        Races.together(use, use, use);
    }

    static void interrupt() throws Exception {
        Thread sleeper = Races.start(() -> {
            try {
                Thread.sleep(Long.MAX_VALUE);
            } catch (InterruptedException expected) {
                note(1);
            }
        });
        Thread.yield();
        sleeper.interrupt();
        note(2);
        sleeper.join();
    }

    static void signal() throws Exception {
        CountDownLatch arrived = new CountDownLatch(1);
        Class<?> signal = Class.forName("sun.misc.Signal");
        Class<?> handler = Class.forName("sun.misc.SignalHandler");
        Object user = signal.getConstructor(String.class).newInstance("USR2");
        signal.getMethod("handle", signal, handler).invoke(null, user,
            java.lang.reflect.Proxy.newProxyInstance(Turns.class.getClassLoader(), new Class<?>[] {handler},
                (proxy, method, values) -> {
                    arrived.countDown();
                    return null;
                }));
        signal.getMethod("raise", signal).invoke(null, user);
        while (arrived.getCount() > 0) {
            trace++;
        }
    }

    /** Only JDK 17 still has Thread.suspend and Thread.stop. */
    static void control() throws Exception {
        if (Runtime.version().feature() > 17) {
            return;
        }
        CountDownLatch running = new CountDownLatch(2);
        List<Thread> victims = new ArrayList<>();
        for (boolean sleeps : new boolean[] {false, true}) {
            victims.add(Races.start(() -> {
                try {
                    running.countDown();
                    while (true) {
                        trace++;
                        if (sleeps) {
                            Thread.sleep(Long.MAX_VALUE);
                        }
                    }
                } catch (Error stopped) {
                    note(3);
                }
            }));
        }
        running.await();
        for (Thread victim : victims) {
            Thread.class.getMethod("suspend").invoke(victim);
        }
        long before = trace;
        Thread.sleep(2);
        Races.check(trace == before, "a suspended thread ran");
        for (Thread victim : victims) {
            Thread.class.getMethod("resume").invoke(victim);
            Thread.class.getMethod("stop").invoke(victim);
            victim.join();
        }
    }

    /** A schedule depends on these, through the ticks that hash tables take. */
    static void orders() {
        System.out.println(new Object() + " " + java.util.Set.of("abcdefghijklmnop".split("")));
    }

    static void hour() throws Exception {
        System.out.println("asleep");
        Thread.sleep(3_600_000);
    }

    static void cycle() throws Exception {
        Object monitor = new Object();
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch taken = new CountDownLatch(1);
        Races.start(Turns::hour); // a deadlock need not involve every thread
        synchronized (monitor) {
            Races.start(() -> {
                lock.lock();
                taken.countDown();
                synchronized (monitor) {
                    note(1);
                }
            });
            taken.await();
            lock.lock();
        }
    }

    static void stall() throws Exception {
        new CountDownLatch(1).await();
    }
}
