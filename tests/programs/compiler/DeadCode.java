// collect-every: 5000
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Classes come, get hot, are inlined into loops that go on running, and are unloaded, on several threads at once. */
public class DeadCode {
    public static class Plugin implements IntUnaryOperator {
        static final int[] WEIGHTS = {3, 5};

        public int applyAsInt(int value) {
            return value * WEIGHTS[value & 1];
        }
    }

    static class Loader extends ClassLoader {
        IntUnaryOperator plugin() throws Exception {
            try (InputStream file = DeadCode.class.getResourceAsStream("DeadCode$Plugin.class")) {
                byte[] bytes = file.readAllBytes();
                return (IntUnaryOperator) defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
            }
        }
    }

    static final List<WeakReference<Loader>> LOADERS = new ArrayList<>();
    static long total;

    static IntUnaryOperator load() throws Exception {
        Loader loader = new Loader();
        synchronized (LOADERS) {
            LOADERS.add(new WeakReference<>(loader));
        }
        return loader.plugin();
    }

    static void work() {
        try {
            long sum = 0;
            IntUnaryOperator plugin = null;
            for (int i = 0; i < 600_000; i++) {
                if (i % 50_000 == 0) {
                    plugin = load();
                    System.gc();
                }
                sum += plugin.applyAsInt(i);
            }
            synchronized (LOADERS) {
                total += sum;
            }
        } catch (Exception unexpected) {
            throw new AssertionError(unexpected);
        }
    }

    public static void main(String[] arguments) throws Exception {
        List<Thread> threads = IntStream.range(0, 3).mapToObj(each -> new Thread(DeadCode::work)).toList();
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
        // A compilation that is under way keeps its classes.
        while (!LOADERS.stream().allMatch(loader -> loader.refersTo(null))) {
            System.gc();
        }
        System.out.println(total + ", and " + LOADERS.size() + " loaders have gone");
    }
}
