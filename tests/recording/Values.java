import java.lang.management.ManagementFactory;
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import sun.misc.Unsafe;

/** Prints what differs from run to run, though the program has no race of its own. */
public class Values {
    static final AtomicInteger finalized = new AtomicInteger();
    static final AtomicInteger cleaned = new AtomicInteger();
    static Object garbage;

    @SuppressWarnings({"deprecation", "removal"})
    static class Finalized {
        @Override
        protected void finalize() {
            finalized.incrementAndGet();
        }
    }

    static class Numbered extends PhantomReference<Object> {
        final int number;

        Numbered(int number, ReferenceQueue<Object> queue) {
            super(new Object(), queue);
            this.number = number;
        }
    }

    static void printMachine() {
        Runtime runtime = Runtime.getRuntime();
        System.out.println(System.nanoTime() + " " + System.currentTimeMillis() + " " + Instant.now());
        System.out.println(runtime.freeMemory() + " " + runtime.totalMemory() + " " + runtime.maxMemory());
        System.out.println(runtime.availableProcessors() + " " + ProcessHandle.current().pid());
        System.out.println(ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage());
        System.out.println(ManagementFactory.getRuntimeMXBean().getInputArguments());
        System.out.println(System.getProperty("java.vm.info") + " " + System.getenv("GREETING"));
        System.out.println(Math.random() + " " + UUID.randomUUID() + " " + Set.of(1, 2, 3, 4, 5));
    }

    static void printIdentities() throws InterruptedException {
        Runnable lambda = () -> System.out.println(new Object());
        Thread other = new Thread(lambda);
        other.start();
        other.join();
        System.out.println(lambda + " " + new int[0] + " " + Values.class.desiredAssertionStatus());
        System.out.println(System.identityHashCode(("in" + finalized).intern()));
        System.gc();
        System.out.println(System.identityHashCode(("in" + finalized).intern()));
        int fresh = 0;
        for (int i = 0; i < 40_000; i++) {
            String text = "x".repeat(1500) + i % (i < 30_000 ? 30_000 : 100);
            fresh += text.intern() == text ? 1 : 0;
        }
        System.out.println(fresh + " were interned anew");
    }

    /** How many allocations a weak referent lasts depends on the heap's size and on the tier. */
    static void printLifetimes() {
        for (int round = 0; round < 3; round++) {
            Reference<Object> weak = new WeakReference<>(new Object());
            int allocations = 0;
            for (; round % 2 == 0 ? weak.get() != null : !weak.refersTo(null); allocations++) {
                garbage = new byte[100];
            }
            System.out.println("a referent lasted " + allocations);
        }
    }

    /** SoftReference.get takes another path when the collector's clock has moved. */
    static void printSoftClock() throws ReflectiveOperationException {
        Field theUnsafe = Unsafe.class.getDeclaredField("theUnsafe");
        theUnsafe.setAccessible(true);
        Unsafe unsafe = (Unsafe) theUnsafe.get(null);
        System.gc();
        long timestamp = unsafe.objectFieldOffset(SoftReference.class.getDeclaredField("timestamp"));
        System.out.println("used at " + unsafe.getLong(new SoftReference<>(unsafe), timestamp));
    }

    static void printQueues() {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Cleaner cleaner = Cleaner.create();
        Map<Object, Integer> map = new WeakHashMap<>();
        List<Reference<?>> kept = new ArrayList<>();
        long order = 0;
        for (int i = 0; i < 20_000; i++) {
            kept.add(new Numbered(i, queue));
            kept.add(new SoftReference<>(new byte[2000]));
            map.put(new Finalized(), i);
            cleaner.register(new Object(), cleaned::incrementAndGet);
            Numbered next = (Numbered) queue.poll();
            order = order * 31 + (next == null ? -1 : next.number) + map.size();
        }
        long cleared = kept.stream().filter(reference -> reference.refersTo(null)).count();
        System.out.println(order + " " + cleared + " " + finalized + " " + cleaned);
    }

    public static void main(String[] arguments) throws Exception {
        printMachine();
        printIdentities();
        printLifetimes();
        printSoftClock();
        printQueues();
    }
}
