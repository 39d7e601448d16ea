// sizes: 37 1
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

/** Four threads share a concurrent map, and each has a cache of recent entries. */
public class Caches {
    static final Map<String, String> shared = new ConcurrentHashMap<>();
    static final LongAdder length = new LongAdder();

    static void work(int seed, int count) {
        Map<Integer, String> recent = new LinkedHashMap<>(16, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<Integer, String> eldest) {
                return size() > 5000;
            }
        };
        SplittableRandom random = new SplittableRandom(seed);
        for (int i = 0; i < count; i++) {
            String value = recent.computeIfAbsent(random.nextInt(20_000), key -> shared.computeIfAbsent("key:" + key, name -> name.repeat(3)));
            length.add(value.length());
        }
    }

    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[0]);
        CompletableFuture<?>[] tasks = new CompletableFuture<?>[4];
        Arrays.setAll(tasks, i -> CompletableFuture.runAsync(() -> work(i, rounds * 100_000), task -> new Thread(task).start()));
        CompletableFuture.allOf(tasks).join();
        System.out.println(length);
    }
}
