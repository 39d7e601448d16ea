import java.io.InputStream;
import java.lang.ref.*;
import java.util.*;

/** Objects that are each held in one way only, and that `watched` can name without holding. */
public class Holders {
    record Link(Link next) {}

    public static class Guest {
        public static Object cache;
    }

    static class Loader extends ClassLoader {
        Class<?> copyOfGuest() throws Exception {
            try (InputStream file = getResourceAsStream("Holders$Guest.class")) {
                byte[] bytes = file.readAllBytes();
                return defineClass(null, bytes, 0, bytes.length);
            }
        }
    }

    static final Map<String, WeakReference<Object>> watched = new HashMap<>();
    static final List<Object> plugins = new ArrayList<>();
    static SoftReference<Object> soft;
    static Link far;
    static Object near;

    static <T> T watch(String name, T object) {
        watched.put(name, new WeakReference<>(object));
        return object;
    }

    static void build() throws Exception {
        Class<?> guest = new Loader().copyOfGuest();
        guest.getField("cache").set(null, watch("cache", new int[1]));
        plugins.add(guest.getConstructor().newInstance());
        soft = new SoftReference<>(watch("soft", new BitSet()));
        watch("weak", new BitSet());
        far = watch("end", new Link(null));
        for (int i = 0; i < 200_000; i++) {
            far = new Link(far);
        }
        near = new Object[] {watch("twice", far.next.next.next), null};
        ((Object[]) near)[1] = ((Object[]) near)[0];
    }

    static int stop() {
        return 0;
    }

    static void use(long first, Object second, int third) {}

    public static void main(String[] arguments) throws Exception {
        build();
        Object mine = watch("local", new Object());
        use(1, watch("operand", new Object()), stop());
    }
}
