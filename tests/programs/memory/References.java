// options: -Xmx32m
// hotspot: -Xint
import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.*;
import support.Collect;

/** Each strength of reference, Cleaner and finalizers, in the order that the library promises. */
public class References {
    static final BlockingQueue<String> events = new LinkedBlockingQueue<>();
    static volatile Object revived;

    static class Finalizable implements Cloneable {
        final String name;
        Object other;

        Finalizable(String name) {
            this.name = name;
        }

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            revived = name.equals("phoenix") ? this : revived;
            events.add(name);
            throw new IllegalStateException("ignored");
        }

        Object copy() throws CloneNotSupportedException {
            return clone();
        }
    }

    static void weak() throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Object kept = new Object();
        WeakReference<Object> toKept = new WeakReference<>(kept, queue);
        WeakReference<Object> toLost = new WeakReference<>(new Object(), queue);
        SoftReference<Object> soft = new SoftReference<>(new int[10]);
        WeakReference<Object> toSoft = new WeakReference<>(soft.get());
        System.gc();
        System.out.println("kept " + toKept.refersTo(kept) + ", lost " + toLost.get());
        System.out.println("queued " + (queue.remove() == toLost) + ", then " + queue.poll());
        System.out.println("soft " + (soft.get() != null && toSoft.get() == soft.get()));
    }

    static void weakInMinorCollections() {
        Collect.minor();
        Object kept = new Object();
        WeakReference<Object> toKept = new WeakReference<>(kept);
        WeakReference<Object> toLost = new WeakReference<>(new Object());
        Collect.minor();
        System.out.println("minor: lost " + toLost.get());
        for (int i = 0; i < 17; i++) {
            Collect.minor();
        }
        System.out.println("minor: kept " + (toKept.get() == kept));
    }

    static void resurrection() throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Object phoenix = new Finalizable("phoenix");
        WeakReference<Object> weak = new WeakReference<>(phoenix);
        PhantomReference<Object> phantom = new PhantomReference<>(phoenix, queue);
        phoenix = null;
        System.gc();
        System.out.println(events.take() + ": weak " + weak.get() + ", phantom "
                + phantom.refersTo(revived));
        revived = null;
        while (!phantom.refersTo(null)) {
            System.gc();
        }
        System.out.println("queued " + (queue.remove() == phantom) + ", again " + events.poll());
    }

    static void cycleAndClone() throws Exception {
        Finalizable first = new Finalizable("first");
        Finalizable second = new Finalizable("second");
        first.other = second;
        second.other = first;
        first.copy();
        first = second = null;
        System.gc();
        System.out.println(
                Arrays.toString(java.util.stream.Stream.of(events.take(), events.take(),
                        events.take()).sorted().toArray()));
    }

    static void cleaner() throws Exception {
        Cleaner.create().register(new Object(), () -> events.add("cleaned"));
        System.gc();
        System.out.println(events.take());
    }

    static void softBeforeOutOfMemory() {
        List<SoftReference<byte[]>> cache = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            cache.add(new SoftReference<>(new byte[1 << 20]));
        }
        System.out.println("first soft " + cache.get(0).get());
    }

    static void internedStringsAreWeak() {
        WeakReference<String> weak = new WeakReference<>(("x" + System.nanoTime()).intern());
        String kept = ("y" + System.nanoTime()).intern();
        System.gc();
        System.out.println("interned " + weak.get() + ", " + (new String(kept).intern() == kept));
    }

    public static void main(String[] arguments) throws Exception {
        weak();
        weakInMinorCollections();
        resurrection();
        cycleAndClone();
        cleaner();
        softBeforeOutOfMemory();
        internedStringsAreWeak();
    }
}
