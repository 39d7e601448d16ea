// collect-every: 20000
import static support.Show.*;

import java.lang.invoke.*;
import java.lang.reflect.*;

/** However a recursion passes through the VM, its end is a StackOverflowError that can be caught. */
public class Overflows {
    static int depth;
    static MethodHandle handle;
    static Runnable proxy;

    static void plain() {
        depth++;
        plain();
    }

    static synchronized long locked(long a, double b, Object c) {
        synchronized (c) {
            return locked(a + 1, b, c) + 1;
        }
    }

    public static void reflective(Method self) throws Exception {
        self.invoke(null, self);
    }

    static void throughHandle() throws Throwable {
        handle.invokeExact();
    }

    static class Nested {
        final Nested inner = new Nested();
    }

    static class RecursiveInitializer {
        static { plain(); }
    }

    static class Endless extends ClassLoader {
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            return Class.forName(name, true, new Endless());
        }
    }

    static void overflow(String label, Effect action) {
        for (int round = 0; round < 2; round++) {
            try {
                action.run();
            } catch (Throwable thrown) {
                while (thrown instanceof InvocationTargetException) {
                    thrown = thrown.getCause();
                }
                System.out.println(label + ": " + thrown.getClass().getName());
            }
        }
    }

    static void all() throws Exception {
        overflow("plain", Overflows::plain);
        Object lock = new Object();
        overflow("locked", () -> locked(0, 0, lock));
        System.out.println("still locked: " + (Thread.holdsLock(lock) || Thread.holdsLock(Overflows.class)));
        overflow("constructor", Nested::new);
        Method method = Overflows.class.getMethod("reflective", Method.class);
        overflow("reflection", () -> reflective(method));
        overflow("method handle", Overflows::throughHandle);
        overflow("proxy", proxy::run);
        overflow("class loading", () -> new Endless().loadClass("Absent"));
    }

    public static void main(String[] arguments) throws Exception {
        handle = MethodHandles.lookup().findStatic(Overflows.class, "throughHandle", MethodType.methodType(void.class));
        proxy = (Runnable) Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (self, method, values) -> {
            proxy.run();
            return null;
        });
        try {
            plain();
        } catch (StackOverflowError error) {
            System.out.println((depth >= 10_000) + " " + error.getStackTrace().length + " " + error.getStackTrace()[9]);
        }
        all();
        overflow("initialiser", RecursiveInitializer::new);
        Thread small = new Thread(null, () -> effect("small stack", Overflows::all), "small", 200_000);
        small.start();
        small.join();
    }
}
