import java.net.URI;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;
import javax.tools.*;

/** Subject ACCOUNTS DEPTH THREADS [javac]: the program that CommandBench debugs. */
public class Subject {
    record Account(String owner, long balance, List<String> tags) {}

    static final List<Account> accounts = new ArrayList<>();
    static final Map<String, Account> byOwner = new HashMap<>();
    static final Map<Integer, String> sorted = new TreeMap<>();
    static final Object lock = new Object();
    static int[] numbers;
    static String text;
    static Account last;
    static int ticks;

    public static void main(String[] arguments) throws Exception {
        fill(Integer.parseInt(arguments[0]));
        startThreads(Integer.parseInt(arguments[2]));
        int depth = Integer.parseInt(arguments[1]);
        if (arguments.length > 3) {
            insideJavac(() -> descend(depth, "deep"));
        }
        descend(depth, "deep");
    }

    static void fill(int count) {
        for (int i = 0; i < count; i++) {
            last = new Account("owner " + i, i, List.of("new", "gold"));
            accounts.add(last);
            byOwner.put(last.owner(), last);
            sorted.put(i, last.owner());
        }
        numbers = new Random(1).ints(count * 10L).toArray();
        text = "some words ".repeat(count);
    }

    static void startThreads(int count) throws InterruptedException {
        CountDownLatch started = new CountDownLatch(count);
        ExecutorService pool = Executors.newFixedThreadPool(count);
        for (int i = 0; i < count; i++) {
            pool.submit(started::countDown);
        }
        started.await();
    }

    /** Runs the action where javac finds a mistake at the bottom of nested statements. */
    static void insideJavac(Runnable action) {
        String source = "class Nest { void f(int n) {" + "if (n > 0) {".repeat(40) + "missing();" + "}".repeat(42);
        JavaFileObject file = new SimpleJavaFileObject(URI.create("Nest.java"), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean lenient) {
                return source;
            }
        };
        ToolProvider.getSystemJavaCompiler()
            .getTask(null, null, mistake -> action.run(), List.of("-proc:none", "-cp", ""), null, List.of(file))
            .call();
    }

    static void descend(int depth, String label) {
        if (depth > 0) {
            descend(depth - 1, label);
        }
        synchronized (lock) {
            for (int round = 0; round < 1000; round++) {
                work(round, accounts, byOwner);
            }
        }
        // Once vdb has detached, there is time to attach again.
        LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(10));
        System.exit(1);
    }

    static int work(int round, List<Account> list, Map<String, Account> map) {
        Account young = new Account("edition-1", round, List.of());
        int total = add(round, 1);
        total += add(total, 2);
        total += add(total, 3);
        total += add(total, 4);
        total += add(total, 5);
        ticks = total;
        return total + young.tags().size();
    }

    static int add(int a, int b) {
        return a + b;
    }
}
