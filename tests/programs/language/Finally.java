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
        value("overriding", Finally::overriding);
        value("value", Finally::keepsItsValue);
        value("loops", Finally::loops);
        Object lock = new Object();
        effect("monitors", () -> throwWhileLocked(lock));
        value("released", () -> Thread.holdsLock(lock) || Thread.holdsLock(Finally.class));
        effect("null", () -> {
            throw null;
        });
        value("cast", () -> (String) lock);
        value("cast of ours", () -> (Finally) (Object) new Resource(""));
        try {
            recurse(2);
        } catch (RuntimeException error) {
            error.printStackTrace();
        }
    }
}
