// hotspot: -Xint
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import support.Classes;

/** A class lives exactly as long as something can still use it. */
public class Unloading {
    static final byte[] FILE = Classes.file("Guest", 0);
    static Object holder;

    interface Hold {
        Object of(Class<?> guest) throws Exception;
    }

    static WeakReference<Object> load(Hold hold) throws Exception {
        Class<?> guest = Classes.inOwnLoader(FILE);
        Object inStatic = new Object();
        guest.getField("held").set(null, inStatic);
        holder = hold.of(guest);
        return new WeakReference<>(inStatic);
    }

    static boolean lives(WeakReference<?> reference) {
        System.gc();
        return reference.get() != null;
    }

    static void check(String name, Hold hold) throws Exception {
        WeakReference<Object> inStatic = load(hold);
        boolean held = lives(inStatic);
        holder = null;
        System.out.println(name + ": " + held + ", then " + lives(inStatic));
    }

    static WeakReference<Object> hidden(ClassOption... options) throws Exception {
        Class<?> guest = MethodHandles.lookup().defineHiddenClass(FILE, true, options).lookupClass();
        holder = Array.newInstance(guest, 1, 1);
        return new WeakReference<>(guest);
    }

    static Runnable newGuest() throws Exception {
        return (Runnable) Classes.inOwnLoader(FILE).getConstructor().newInstance();
    }

    /** Its call site has seen, and perhaps inlined, classes that are then unloaded. */
    static void runOften(Runnable guest) {
        for (int i = 0; i < 3000; i++) {
            guest.run();
        }
    }

    public static void main(String[] arguments) throws Exception {
        check("nothing", guest -> null);
        check("class", guest -> guest);
        check("loader", guest -> guest.getClassLoader());
        check("instance", guest -> guest.getConstructor().newInstance());
        check("array", guest -> Array.newInstance(guest, 0, 0));
        check("method", guest -> guest.getMethod("run"));
        check("stack trace", guest -> {
            Throwable[] made = new Throwable[1];
            Runnable inside = () -> made[0] = new Throwable();
            guest.getMethod("call", Runnable.class).invoke(null, inside);
            return made[0];
        });

        WeakReference<Object> weak = hidden();
        System.out.println("hidden with an array: " + lives(weak));
        WeakReference<Object> strong = hidden(ClassOption.STRONG);
        holder = null;
        System.out.println("hidden: " + lives(weak) + ", strong: " + lives(strong));

        long before = ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount();
        for (int i = 0; i < 20; i++) {
            runOften(newGuest());
            System.gc();
        }
        System.out.println(ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount() - before
                >= 20);
    }
}
