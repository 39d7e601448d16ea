// since: 21
// options: -Xmx48m
// hotspot: -XX:-TieredCompilation -Xcomp -XX:CompileCommand=quiet -XX:CompileOnly=FrozenFrames::parkOverDeadSlot
// collect-every: 5000
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import kit.VirtualThreads;

/** What the frames of parked threads keep alive, and for how long. */
public class FrozenFrames {
    public static CountDownLatch gate;

    public static class Plugin {
        public static String await() throws InterruptedException {
            gate.await();
            return "the plugin returns";
        }
    }

    static class OwnLoader extends ClassLoader {
        Class<?> definePlugin() throws IOException {
            byte[] bytes = getResourceAsStream("FrozenFrames$Plugin.class").readAllBytes();
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    static WeakReference<Object> loader;

    static void runPlugin() throws Exception {
        Class<?> plugin = new OwnLoader().definePlugin();
        loader = new WeakReference<>(plugin.getClassLoader());
        System.out.println(plugin.getMethod("await").invoke(null));
    }

    static void unloading() throws Exception {
        gate = new CountDownLatch(1);
        Thread thread = VirtualThreads.start(FrozenFrames::runPlugin);
        VirtualThreads.await(thread, Thread.State.WAITING);
        System.gc();
        System.out.println("loaded while parked: " + (loader.get() != null));
        gate.countDown();
        thread.join();
        while (loader.get() != null) {
            try {
                System.out.println(new long[6 << 20].length);
            } catch (OutOfMemoryError e) {
                // which has cleared reflection's soft references
            }
        }
        System.out.println("unloaded, though its thread is " + thread.getState());
    }

    static int parkOverDeadSlot(int size) throws InterruptedException {
        byte[] dead = new byte[size];
        int[] live = {dead.length};
        gate.await();
        return live[0];
    }

    /** Together the arrays are several times the heap. */
    static void deadSlots() throws Exception {
        gate = new CountDownLatch(0);
        parkOverDeadSlot(1);
        gate = new CountDownLatch(1);
        List<Thread> threads = new ArrayList<>();
        int[] sizes = new int[40];
        for (int i = 0; i < sizes.length; i++) {
            int id = i;
            threads.add(VirtualThreads.start(() -> sizes[id] = parkOverDeadSlot((4 << 20) + id)));
            VirtualThreads.await(threads.get(i), Thread.State.WAITING);
        }
        gate.countDown();
        VirtualThreads.join(threads);
        System.out.println(java.util.Arrays.stream(sizes).sum());
    }

    public static void main(String[] args) throws Exception {
        unloading();
        deadSlots();
    }
}
