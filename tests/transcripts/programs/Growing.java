import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;

/** Leaks in the way that its argument names, beside a large heap that only churns. */
public class Growing {
    static class Client {
        final List<byte[]> history = new ArrayList<>();
    }

    record Link(Link next, long[] payload) {}

    static final Map<Integer, Client> sessions = new ConcurrentHashMap<>();
    static final byte[][] recent = new byte[1000][];
    static final ThreadLocal<List<int[]>> scratch = ThreadLocal.withInitial(LinkedList::new);
    static final StringBuilder log = new StringBuilder();
    static final List<Object> plugins = new ArrayList<>();
    static Link chain;
    static WeakReference<Object> weak;

    static void work(String leak, int number) {
        recent[number % recent.length] = new byte[4000];
        switch (leak) {
            case "sessions" -> sessions.computeIfAbsent(number, k -> new Client()).history.add(new byte[500]);
            case "history" -> sessions.get(number % 100).history.add(new byte[500]);
            case "local" -> scratch.get().add(new int[100]);
            case "chain" -> chain = new Link(chain, new long[50]);
            case "log" -> log.append("x".repeat(500));
            case "loaders" -> {
                if (number % 200 == 0) plugins.add(newPlugin());
            }
            default -> {}
        }
    }

    static void checkpoint() {}

    public static void main(String[] arguments) {
        for (int i = 0; i < 100; i++) {
            sessions.put(i, new Client());
        }
        for (int i = 0; i < 3000; i++) {
            if (i == 1000) {
                checkpoint();
            }
            work(arguments[0], i);
        }
        weak = new WeakReference<>(recent.clone());
        checkpoint();
    }

    public static class Plugin {
        static final Object[] parts = new Object[500];

        public Plugin() {
            Arrays.setAll(parts, i -> new long[10]);
        }
    }

    /** Each is of a class of its own. */
    static Object newPlugin() {
        try (var file = Growing.class.getResourceAsStream("Growing$Plugin.class")) {
            byte[] bytes = file.readAllBytes();
            var loader = new ClassLoader() {
                final Class<?> defined = defineClass(null, bytes, 0, bytes.length);
            };
            return loader.defined.getConstructor().newInstance();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
