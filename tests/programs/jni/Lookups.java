// until: 21 (JDK 25 has no security manager)
// options: -Djava.security.manager=allow
// collect-every: 3001
import static support.Show.*;

import java.lang.management.*;
import java.security.Permission;
import java.util.*;

/** What JNI finds by name, and what others find of a thread that is still attaching. */
public class Lookups {
    interface Shape {
        int inInterface = 1;
        static void ofInterface() {}
        default void inherited() {}
    }

    static class Base implements Shape {
        int hiddenByStatic;
        static int hiddenByInstance;
        int inInterface;
        private void secret() {}
        static void ofBase() {}
    }

    abstract static class Derived extends Base implements Shape, Runnable {
        static int hiddenByStatic;
        int hiddenByInstance;
    }

    static native Class<?> find(String name);
    static native Object field(Class<?> holder, String name, boolean isStatic);
    static native Object method(Class<?> holder, String name, String descriptor, boolean isStatic);
    static native Object allocate(Class<?> type);
    static native void attachGuest();

    static void members(Class<?> holder, boolean isStatic) {
        String label = holder.getSimpleName() + (isStatic ? " static " : " ");
        for (String name : List.of("hiddenByStatic", "hiddenByInstance", "inInterface")) {
            value(label + name, () -> field(holder, name, isStatic));
        }
        for (String name : List.of("ofInterface", "inherited", "secret", "ofBase", "notify", "<init>")) {
            value(label + name, () -> method(holder, name, "()V", isStatic));
        }
    }

    /** Thread's constructor asks the security manager, on the thread that it is constructing. */
    @SuppressWarnings("removal")
    static void listWhileAttaching() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        int before = threads.getAllThreadIds().length;
        Set<String> seen = new TreeSet<>();
        Runnable look = () -> seen.add("more: " + (threads.getThreadInfo(threads.getAllThreadIds()).length - before));
        look.run();
        System.setSecurityManager(new SecurityManager() {
            public void checkPermission(Permission permission) {}
            public void checkAccess(ThreadGroup group) {
                if (Thread.currentThread().getId() == 0) {
                    seen.add("looked");
                    look.run();
                }
            }
        });
        attachGuest();
        System.out.println(seen);
    }

    public static void main(String[] arguments) {
        System.loadLibrary("Lookups");
        for (String name : List.of("java/lang/String", "Ljava/lang/String;", "LLookups$Base;", "[Ljava/lang/String;",
                "[[I", "no/Such", "I", "")) {
            value("class " + name, () -> find(name));
        }
        for (Class<?> holder : List.of(Derived.class, Shape.class, int[].class)) {
            members(holder, false);
            members(holder, true);
        }
        for (Class<?> type : List.of(Derived.class, Shape.class, int[].class, int.class, Class.class)) {
            value("allocate " + type, () -> allocate(type));
        }
        listWhileAttaching();
    }
}
