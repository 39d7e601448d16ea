import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;

/** Keeps sessions in a static map, in a ThreadLocal, and weakly. */
public class Leak {
    record Session(int number, long[] history) {}

    static final Map<String, Session> sessions = new HashMap<>();
    static final ThreadLocal<Session> local = new ThreadLocal<>();
    static WeakReference<Session> weak;

    static void checkpoint() {
    }

    public static void main(String[] args) {
        sessions.put("user" + sessions.size(), new Session(0, new long[1]));
        checkpoint();
        for (int i = 1; i <= 100; i++) {
            sessions.put("user" + sessions.size(), new Session(i, new long[100]));
        }
        local.set(new Session(-1, null));
        weak = new WeakReference<>(new Session(-2, null));
        checkpoint();
        System.gc();
    }
}
