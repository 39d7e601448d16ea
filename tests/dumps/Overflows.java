import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.*;
import java.util.stream.*;

/** Each argument names a way to overflow. With "caught:" before it, the error is caught. */
public class Overflows {
    static class Node {
        final String name;
        Node next;
        Node(String name) { this.name = name; }
        public String toString() { return name.concat(next.toString()); }
    }

    static final Object LOCK = new Object();
    static IntUnaryOperator step;
    static Object kept;

    static int direct(int n, long total, String label) { return 1 + direct(n + 1, total + n, label); }

    static void load(String name, double ratio) {
        Map<String, List<Integer>> settings = new HashMap<>(Map.of("sizes", List.of(1, 2, 3)));
        float nan = Float.NaN;
        String odd = "nul\0 lone\ud800";
        long[] extremes = {Long.MIN_VALUE, Long.MAX_VALUE};
        synchronized (LOCK) { ping(ring(3)); }
    }

    static void ping(Node node) { pong(node.next); }
    static void pong(Node node) { ping(node); }

    static Node ring(int size) {
        Node first = new Node("n0"), last = first;
        for (int i = 1; i < size; i++) { last = last.next = new Node("n".concat(Integer.toString(i))); }
        return last.next = first;
    }

    public static void reflective(Method self) throws Exception { self.invoke(null, self); }

    static void irregular(Random random) { if (random.nextBoolean()) { irregular(random); } else { detour(random); } }
    static void detour(Random random) { irregular(random); }

    static long varied(int n, long hash, double ratio, Node node) {
        float part = 1f / n;
        synchronized (n % 2 == 0 ? LOCK : node) {
            return hash + (n % 3 == 0 ? aside(n) : varied(n + 1, hash * 6364136223846793005L + 1, ratio * -1.01, node.next));
        }
    }
    static long aside(int n) { return varied(n + 1, Long.MIN_VALUE + n, n, ring(1)); }

    static double payload = Double.longBitsToDouble(0xfff8000000000123L);

    static class Unused { static final int LIMIT = 1; }

    static void odd(float signed, float rounded) {
        Thread.currentThread().setName("lone\ud800beef \ufffdd800 nul\0 \ud83d\ude00");
        direct(Unused.LIMIT, 0, "odd");
    }

    record Link(int number, double half, Object next) { }

    static void holding(Object first, Object second) { direct(0, 0, "holding"); }

    static void fillHeap() {
        Object[] chain = null;
        try {
            for (;;) { chain = new Object[] {chain, new long[100]}; kept = chain; }
        } catch (OutOfMemoryError large) {
            try {
                for (;;) { kept = new Object[] {kept}; }
            } catch (OutOfMemoryError small) {
                // Now nothing fits.
            }
        }
    }

    static void together() throws Exception {
        CyclicBarrier start = new CyclicBarrier(4);
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < start.getParties(); i++) {
            threads.add(new Thread(() -> {
                try { start.await(); } catch (Exception e) { return; }
                direct(0, 0, Thread.currentThread().getName());
            }, "worker-" + i));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) { thread.join(); }
    }

    static void oneAfterAnother(Runnable request) throws Exception {
        for (int i = 0; i < 30; i++) {
            Thread thread = new Thread(request);
            thread.start();
            thread.join();
        }
    }

    static void storing() {
        StackOverflowError stored = null;
        try { direct(0, 0, "stored"); } catch (StackOverflowError e) { stored = e; }
        if (stored != null) { rethrow(stored); }
    }
    static void rethrow(Error error) { throw error; }

    static void withEnvironment(Map<String, String> environment) { direct(0, 0, ""); }

    static void hashItself(List<Object> list) {
        list.add(list);
        Stream.of(list).flatMap(Stream::of).collect(Collectors.toSet()); // the nearest frame
    }

    static void run(String kind) throws Exception {
        switch (kind) {
            case "direct" -> direct(0, 0, "go");
            case "mutual" -> load("config", 0.1);
            case "reflective" -> reflective(Overflows.class.getMethod("reflective", Method.class));
            case "lambda" -> (step = n -> step.applyAsInt(n + 1)).applyAsInt(0);
            case "toString" -> ring(2).toString();
            case "irregular" -> irregular(new Random(1));
            case "varied" -> varied(1, 1, 0.1, ring(3));
            case "odd" -> odd(Float.intBitsToFloat(0xffc00001), Float.intBitsToFloat(0x15ae43fd));
            case "exiting" -> Thread.setDefaultUncaughtExceptionHandler((thread, error) -> System.exit(3));
            case "exhausted" -> { for (;;) { kept = new Object[] {kept}; } }
            case "crowded" -> holding(IntStream.range(0, 3_000_000).mapToObj(i -> new Link(-i, i / 2.0, kind)).toArray(), null);
            case "requests" -> oneAfterAnother(() -> direct(0, 0, kind));
            case "storing" -> oneAfterAnother(Overflows::storing);
            case "failing" -> oneAfterAnother(() -> Integer.parseInt(kind));
            case "handled" -> Thread.setDefaultUncaughtExceptionHandler((thread, error) -> System.err.println("sorry"));
            case "copying" -> kept = new HashMap<>(System.getenv());
            case "environment" -> withEnvironment(System.getenv());
            case "library" -> Stream.of(kind).flatMap(Stream::of).map(name -> new ArrayList<Object>()).sorted(Comparator.comparing(Object::hashCode)).forEach(Overflows::hashItself);
            case "redefining" -> java.lang.invoke.MethodHandles.lookup().defineClass(Overflows.class.getResourceAsStream("Overflows.class").readAllBytes());
            case "threads" -> together();
            case "rethrown" -> { try { direct(0, 0, "again"); } catch (StackOverflowError e) { throw new Error(e); } }
            case "full" -> { fillHeap(); try { direct(0, 0, kind); } finally { kept = null; } }
            case "large" -> holding(new long[9 << 20], ring(2));
            case "cache" -> holding(cache(), null);
            case "leak" -> { kept = new ArrayList<>(List.of(ring(1))); new Node("garbage"); direct(0, 0, "leak"); }
            case "memory" -> { for (List<int[]> all = new LinkedList<>();;) { all.add(new int[10000]); } }
            default -> { int local = 42; throw new IllegalArgumentException(kind); }
        }
    }

    static Map<Integer, String> cache() {
        Map<Integer, String> cache = new HashMap<>();
        IntStream.range(0, 1_000_000).forEach(i -> cache.put(i, "v" + i));
        return cache;
    }

    public static void main(String[] kinds) throws Exception {
        for (String kind : kinds) {
            if (!kind.startsWith("caught:")) {
                run(kind);
                continue;
            }
            try {
                run(kind.substring(7));
            } catch (Throwable e) {
                System.out.println("caught");
            }
        }
    }
}
