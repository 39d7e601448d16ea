import java.util.*;
import java.util.concurrent.*;

/** A run for a debugger to call into. It prints what any such call would have changed. */
public class Untouched {
    static class Never {
        static String name() {
            return "never";
        }
    }

    static class Later {
        static int level = 1;
    }

    static final Object lock = new Object();
    static final List<String> names = new ArrayList<>();
    static int calls;
    static long spins;

    static boolean counts(int wanted) {
        return ++calls == 1 && new Object().hashCode() != 0 && names.size() == wanted;
    }

    static int locked() {
        synchronized (lock) {
            return 1;
        }
    }

    static void add(String name) {
        names.add(name);
    }

    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newSingleThreadExecutor(task -> new Thread(task, "adder"));
        synchronized (lock) {
            for (String name : List.of("a", "b", "c")) {
                pool.submit(() -> add(name)).get();
            }
        }
        pool.shutdown();
        int[] copy = new int[2];
        Later.level = 2;
        System.arraycopy(new int[] {5, 6}, 0, copy, 0, 2);
        System.out.println(calls + " " + names);
        while (args.length > 0) {
            spins++;
        }
    }
}
