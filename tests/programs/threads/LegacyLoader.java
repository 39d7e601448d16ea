// until: 17 (later HotSpots wait for ever)
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;

/**
 * A loader that is not parallel capable lets go of its lock in the middle of a load. A second thread
 * that wants the same class wakes the first, and gets its class.
 */
public class LegacyLoader extends ClassLoader {
    public static class Base {}

    public static class Derived extends Base {}

    public static class Leaf extends Derived {}

    final CountDownLatch waiting = new CountDownLatch(1);

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("LegacyLoader$")) {
            return super.loadClass(name, resolve);
        }
        try (InputStream file = getSystemResourceAsStream(name + ".class")) {
            if (name.endsWith("Base") && waiting.getCount() > 0) {
                waiting.countDown();
                wait();
            }
            Class<?> loaded = findLoadedClass(name);
            byte[] bytes = file.readAllBytes();
            return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
        } catch (IOException | InterruptedException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    static void race(String second, boolean interrupted) throws Exception {
        LegacyLoader loader = new LegacyLoader();
        FutureTask<Class<?>> first =
                new FutureTask<>(() -> Class.forName("LegacyLoader$Derived", false, loader));
        new Thread(first).start();
        loader.waiting.await();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        Class<?> found = Class.forName("LegacyLoader$" + second, false, loader);
        System.out.println(second + ": " + Thread.interrupted() + " " + first.get().isAssignableFrom(found));
    }

    public static void main(String[] arguments) throws Exception {
        race("Derived", false);
        race("Derived", true);
        race("Leaf", false);
    }
}
