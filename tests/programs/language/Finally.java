import static support.Show.*;

public class Finally {
    record Resource(String name) implements AutoCloseable {
        public void close() {
            throw new IllegalStateException(name);
        }
    }

    static int overriding() {
        try {
            throw new Error("lost");
        } finally {
            return 2;
        }
    }

    static long keepsItsValue() {
        long value = 1;
        try {
            return value;
        } finally {
            value = 5;
        }
    }

    static String loops() {
        StringBuilder log = new StringBuilder();
        outer:
        for (int i = 0; i < 5; i++) {
            try {
                try {
                    if (i == 1) continue;
                    if (i == 2) throw new ArithmeticException();
                    if (i == 3) break outer;
                    log.append("body ");
                } finally {
                    log.append("inner").append(i).append(' ');
                }
            } catch (ArrayStoreException | ArithmeticException error) {
                log.append("caught ");
            } finally {
                log.append("outer ");
            }
        }
        return log.toString();
    }

    static synchronized void throwWhileLocked(Object lock) {
        synchronized (lock) {
            throw new UnsupportedOperationException("locked");
        }
    }

    static void recurse(int depth) {
        if (depth == 0) {
            try (Resource first = new Resource("first"); Resource second = new Resource("second")) {
                throw new RuntimeException("body", new Exception("cause"));
            }
        }
        recurse(depth - 1);
    }

    public static void main(String[] arguments) {
        show("overriding", Finally::overriding);
        show("value", Finally::keepsItsValue);
        show("loops", Finally::loops);
        Object lock = new Object();
        attempt("monitors", () -> throwWhileLocked(lock));
        show("released", () -> Thread.holdsLock(lock) || Thread.holdsLock(Finally.class));
        attempt("null", () -> {
            throw null;
        });
        show("cast", () -> (String) lock);
        show("cast of ours", () -> (Finally) (Object) new Resource(""));
        try {
            recurse(2);
        } catch (RuntimeException error) {
            error.printStackTrace();
        }
    }
}
