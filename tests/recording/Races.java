import java.text.SimpleDateFormat;
import java.util.ArrayDeque;
import java.util.Date;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** Concurrency bugs that a plain run seldom shows. The argument names one; a failure exits with 1. */
public class Races {
    interface Task {
        void run() throws Exception;
    }

    public static void main(String[] arguments) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, error) -> check(false, error.toString()));
        Races.class.getDeclaredMethod(arguments[0]).invoke(null);
        System.out.println("passed");
    }

    static void check(boolean holds, String failure) {
        if (!holds) {
            System.out.println(failure);
            System.exit(1);
        }
    }

    static Thread start(Task task) {
        Thread thread = new Thread(() -> {
            try {
                task.run();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        });
        thread.start();
        return thread;
    }

    static void together(Task... tasks) throws InterruptedException {
        Thread[] threads = new Thread[tasks.length];
        for (int i = 0; i < tasks.length; i++) {
            threads[i] = start(tasks[i]);
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    static int count;

    static void lostUpdate() throws Exception {
        Task add = () -> count++;
        together(add, add);
        check(count == 2, "lost an update");
    }

    static void lostUpdateInLoop() throws Exception {
        Task add = () -> {
            for (int i = 0; i < 100; i++) {
                count++;
            }
        };
        together(add, add, add);
        check(count == 300, "lost an update");
    }

    /** Nothing but the race follows the start. */
    static void straightAfterStart() throws Exception {
        Thread reader = new Thread(() -> check(count != 1, "saw half of a change"));
        reader.start();
        count = 1;
        count = 2;
        reader.join();
    }

    static void checkThenAct() throws Exception {
        Map<String, Integer> sessions = new ConcurrentHashMap<>();
        AtomicInteger opened = new AtomicInteger();
        Task open = () -> {
            if (!sessions.containsKey("user")) {
                sessions.put("user", opened.incrementAndGet());
            }
        };
        together(open, open);
        check(opened.get() == 1, "opened twice");
    }

    static void lockBoth(Object first, Object second) {
        synchronized (first) {
            synchronized (second) {
                count++;
            }
        }
    }

    static void lockOrder() throws Exception {
        Object left = new Object();
        Object right = new Object();
        together(() -> lockBoth(left, right), () -> lockBoth(right, left));
    }

    static volatile boolean ready;

    static void lostWakeUp() throws Exception {
        Object signal = new Object();
        together(() -> {
            if (!ready) {
                synchronized (signal) {
                    signal.wait();
                }
            }
        }, () -> {
            ready = true;
            synchronized (signal) {
                signal.notifyAll();
            }
        });
    }

    static volatile StringBuilder settings;

    static void earlyPublication() throws Exception {
        Task use = () -> {
            if (settings == null) {
                synchronized (Races.class) {
                    if (settings == null) {
                        settings = new StringBuilder();
                        settings.append("loaded");
                    }
                }
            }
            check(settings.length() > 0, "saw empty settings");
        };
        together(use, use);
    }

    static void sleepAsSynchronization() throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor();
        pool.execute(() -> ready = true);
        Thread.sleep(50);
        check(ready, "the task had not run");
        pool.shutdown();
    }

    static void stolenWakeUp() throws Exception {
        Queue<String> jobs = new ArrayDeque<>();
        Task take = () -> {
            synchronized (jobs) {
                if (jobs.isEmpty()) {
                    jobs.wait();
                }
                jobs.remove();
            }
        };
        Task give = () -> {
            synchronized (jobs) {
                jobs.add("job");
                jobs.notify();
            }
        };
        Thread first = start(take);
        while (first.getState() != Thread.State.WAITING) {
            Thread.yield();
        }
        give.run();
        together(take, give);
        first.join();
    }

    static class Node {
        Node next;
    }

    static final AtomicReference<Node> top = new AtomicReference<>();

    static void push(Node node) {
        do {
            node.next = top.get();
        } while (!top.compareAndSet(node.next, node));
    }

    static Node pop() {
        Node node;
        do {
            node = top.get();
        } while (node != null && !top.compareAndSet(node, node.next));
        return node;
    }

    static void aba() throws Exception {
        for (int i = 0; i < 4; i++) {
            push(new Node());
        }
        together(Races::pop, () -> {
            Node first = pop();
            pop();
            push(first);
        });
        check(pop() != null && pop() != null && pop() == null, "a popped node came back");
    }

    static void sharedFormat() throws Exception {
        SimpleDateFormat year = new SimpleDateFormat("yyyy");
        Date early = new Date(10_000_000_000L);
        Date late = new Date(1_000_000_000_000L);
        year.format(early);
        Thread other = start(() -> year.format(late));
        String text = year.format(early);
        other.join();
        check(text.equals("1970"), "formatted another thread's date");
    }
}
